import type { Value } from '../../formats/resources/model.ts';
import { childrenOf } from './element.ts';
import type { Activity, Element, Manifest } from './model.ts';
import type { AppResources } from './resources.ts';

/** The bits of `android:configChanges`. */
const CONFIG_CHANGES = {
  mcc: 0x0001,
  mnc: 0x0002,
  locale: 0x0004,
  touchscreen: 0x0008,
  keyboard: 0x0010,
  keyboardHidden: 0x0020,
  navigation: 0x0040,
  orientation: 0x0080,
  screenLayout: 0x0100,
  uiMode: 0x0200,
  screenSize: 0x0400,
  smallestScreenSize: 0x0800,
  density: 0x1000,
  layoutDirection: 0x2000,
  colorMode: 0x4000,
  grammaticalGender: 0x8000,
  fontWeightAdjustment: 0x10000000,
  fontScale: 0x40000000,
};

/** The values of `android:screenOrientation`, from 0. */
const ORIENTATIONS = `landscape portrait user behind sensor nosensor sensorLandscape sensorPortrait reverseLandscape
  reversePortrait fullSensor userLandscape userPortrait fullUser locked`.split(/\s+/);

/** `Build.VERSION_CODES.CUR_DEVELOPMENT`, which stands for a preview's code name. */
const PREVIEW_SDK = 10_000;

/** The manifest may write ".Editor" or "Editor" for a class in its own package. */
function fullClassName(name: string, packageName: string): string {
  if (name.startsWith('.')) return packageName + name;
  return name.includes('.') ? name : `${packageName}.${name}`;
}

class ManifestReader {
  readonly #resources: AppResources;
  readonly #root: Element;
  readonly #package: string;
  /** The base's first. A feature split declares its own components. */
  readonly #applications: Element[];

  constructor(roots: readonly Element[], resources: AppResources) {
    this.#resources = resources;
    this.#root = roots[0];
    this.#package = resources.text(this.#root.attributes.get('package')) ?? '';
    this.#applications = roots.flatMap((root) => childrenOf(root, 'application'));
  }

  read(): Manifest {
    const root = this.#root;
    const [application] = this.#applications;
    const [usesSdk] = childrenOf(root, 'uses-sdk');
    const minSdk = this.#sdk(usesSdk, 'minSdkVersion') ?? 1;
    return {
      package: this.#package,
      versionName: this.#text(root, 'versionName'),
      versionCode: this.#number(root, 'versionCode'),
      label: this.#text(application, 'label'),
      minSdk,
      targetSdk: this.#sdk(usesSdk, 'targetSdkVersion') ?? minSdk,
      application: this.#class(application, 'name'),
      activities: this.#activities(),
      permissions: this.#names(root, 'uses-permission'),
    };
  }

  #activities(): Activity[] {
    // An activity's doors are its own element and its aliases.
    const doors = new Map<string, Element[]>();
    for (const element of this.#components('activity')) {
      const name = this.#class(element, 'name');
      if (name !== undefined && !doors.has(name)) doors.set(name, [element]);
    }
    for (const alias of this.#components('activity-alias')) doors.get(this.#class(alias, 'targetActivity') ?? '')?.push(alias);
    return Array.from(doors, ([name, elements]) => this.#activity(name, elements));
  }

  #activity(name: string, doors: Element[]): Activity {
    const [element] = doors;
    const open = doors.filter((door) => this.#value(door, 'enabled') !== false);
    const handled = this.#number(element, 'configChanges') ?? 0;
    const launcher = open.find((door) => childrenOf(door, 'intent-filter').some((filter) => this.#isLauncher(filter)));
    const isExported = (this.#value(element, 'exported') ?? childrenOf(element, 'intent-filter').length > 0) === true;
    return {
      name,
      launcher: this.#class(launcher, 'name'),
      isExported: open.includes(element) && isExported && this.#value(element, 'permission') === undefined,
      configChanges: Object.entries(CONFIG_CHANGES).flatMap(([change, bit]) => (handled & bit ? [change] : [])),
      screenOrientation: ORIENTATIONS[this.#number(element, 'screenOrientation') ?? -1] ?? 'unspecified',
      noHistory: this.#value(element, 'noHistory') === true,
    };
  }

  #isLauncher(filter: Element): boolean {
    const isMain = this.#names(filter, 'action').includes('android.intent.action.MAIN');
    return isMain && this.#names(filter, 'category').some((name) => /\.(LEANBACK_)?LAUNCHER$/.test(name));
  }

  #components(tag: string): Element[] {
    return this.#applications.flatMap((application) => childrenOf(application, tag));
  }

  #names(parent: Element, tag: string): string[] {
    return childrenOf(parent, tag).flatMap((child) => this.#text(child, 'name') ?? []);
  }

  #class(element: Element | undefined, attribute: string): string | undefined {
    const name = this.#text(element, attribute);
    return name ? fullClassName(name, this.#package) : undefined;
  }

  #sdk(usesSdk: Element | undefined, attribute: string): number | undefined {
    const text = this.#text(usesSdk, attribute);
    return text === undefined ? undefined : Number(text) || PREVIEW_SDK;
  }

  #number(element: Element, attribute: string): number | undefined {
    const value = this.#value(element, attribute);
    return typeof value === 'number' ? value : undefined;
  }

  #text(element: Element | undefined, attribute: string): string | undefined {
    return this.#resources.text(this.#value(element, attribute));
  }

  #value(element: Element | undefined, attribute: string): Value | undefined {
    return this.#resources.resolve(element?.attributes.get(`android:${attribute}`));
  }
}

/** `roots` are the manifests of the app's modules, the base's first. */
export function readManifest(roots: readonly Element[], resources: AppResources): Manifest {
  return new ManifestReader(roots, resources).read();
}
