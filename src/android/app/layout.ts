// Expands a layout as LayoutInflater does: an <include> becomes the root of the layout that it names, under the include's id
// and visibility, and a <merge> becomes its children.
import { InputError } from '../../base/errors.ts';
import { checkDepth } from '../../formats/resources/limits.ts';
import type { Value } from '../../formats/resources/model.ts';
import { referenceId, resolveAll } from './element.ts';
import type { Attributes, Element, Layout, View } from './model.ts';
import type { AppResources } from './resources.ts';
import type { XmlFile, XmlFiles } from './xml-files.ts';

/** Includes multiply, so a few small files could make a tree of any size. Large real layouts have about 1,000 views. */
const MAX_VIEWS = 100_000;
const NOT_VIEWS = new Set(['requestFocus', 'tag']);
const IN_VIEW_PACKAGE = new Set(['View', 'ViewGroup', 'ViewStub', 'SurfaceView', 'TextureView']);
const OVERRIDDEN_BY_INCLUDE = ['android:id', 'android:visibility'];

function viewClass(tag: string): string {
  if (tag.includes('.') || tag === 'fragment') return tag;
  if (IN_VIEW_PACKAGE.has(tag)) return `android.view.${tag}`;
  return tag === 'WebView' ? 'android.webkit.WebView' : `android.widget.${tag}`;
}

interface Place {
  /** The layouts that are being expanded, the outermost first. */
  readonly layouts: readonly number[];
  readonly depth: number;
}

/** Expands one variant of a layout. */
class Inflater {
  readonly #resources: AppResources;
  readonly #files: XmlFiles;
  readonly #file: XmlFile;
  readonly #label: string;
  #elements = 0;

  constructor(resources: AppResources, files: XmlFiles, file: XmlFile, appLabel: string) {
    this.#resources = resources;
    this.#files = files;
    this.#file = file;
    this.#label = `${file.path} in ${appLabel}`;
  }

  inflate(element: Element, place: Place, overrides: Attributes = new Map()): View[] {
    checkDepth(place.depth, this.#label);
    if (++this.#elements > MAX_VIEWS) {
      throw new InputError(`${this.#label} has more than the limit of ${MAX_VIEWS.toLocaleString('en-US')} views.`);
    }
    if (NOT_VIEWS.has(element.tag)) return [];
    if (element.tag === 'include') {
      const own = [...element.attributes].filter(([key]) => OVERRIDDEN_BY_INCLUDE.includes(key));
      return this.#include(element.attributes.get('layout'), place, new Map([...own, ...overrides]));
    }
    const children = element.children.flatMap((child) => this.inflate(child, { ...place, depth: place.depth + 1 }));
    return element.tag === 'merge' ? children : [this.#view(element, place, overrides, children)];
  }

  #include(layout: Value | undefined, place: Place, overrides: Attributes): View[] {
    const id = referenceId(layout);
    if (id === undefined || place.layouts.includes(id)) return [];
    const { orientation, minWidth } = this.#file.config;
    const variants = this.#files(id);
    const qualified = orientation !== '' || minWidth !== 0;
    const alike = variants.find(({ config }) => qualified && config.orientation === orientation && config.minWidth === minWidth);
    const file = alike ?? variants[0];
    return file ? this.inflate(file.root, { layouts: [...place.layouts, id], depth: place.depth + 1 }, overrides) : [];
  }

  #view(element: Element, place: Place, overrides: Attributes, children: View[]): View {
    const resources = this.#resources;
    const style = resources.style(referenceId(element.attributes.get('style')) ?? 0);
    const attributes = resolveAll([...style, ...element.attributes, ...overrides], resources);
    const text = (key: string): string | undefined => resources.text(attributes.get(key));
    const className = viewClass((element.tag === 'view' && text('class')) || element.tag);
    const holdsFragment = className === 'fragment' || className.endsWith('.FragmentContainerView');
    if (className === 'android.view.ViewStub') {
      const inflatedId = attributes.get('android:inflatedId');
      children = this.#include(attributes.get('android:layout'), place, new Map(inflatedId ? [['android:id', inflatedId]] : []));
    }
    return {
      className,
      id: referenceId(attributes.get('android:id')),
      fragment: holdsFragment ? (text('class') ?? text('android:name')) : undefined,
      onClick: text('android:onClick'),
      text: text('android:text'),
      hint: text('android:hint'),
      contentDescription: text('android:contentDescription'),
      attributes,
      children,
    };
  }
}

export function readLayouts(id: number, resources: AppResources, files: XmlFiles, appLabel: string): Layout[] {
  if (resources.name(id)?.type !== 'layout') return [];
  return files(id).map((file) => ({
    roots: new Inflater(resources, files, file, appLabel).inflate(file.root, { layouts: [id], depth: 1 }),
  }));
}
