import { isReference, type Value, type XmlAttribute, type XmlNode } from '../../formats/resources/model.ts';
import type { Attributes, Element } from './model.ts';
import { frameworkName, type AppResources } from './resources.ts';

const ANDROID_NAMESPACE = 'http://schemas.android.com/apk/res/android';

/** Android knows an attribute by its id, so shrinkers are free to drop its name and namespace. */
function keyOf({ namespace, name, id }: XmlAttribute, resources: AppResources): string {
  if (id >>> 24 === 1) return `android:${frameworkName(id)?.name ?? name}`;
  if (id !== 0) return `app:${name || resources.name(id)?.name}`;
  if (namespace === '') return name;
  return `${namespace === ANDROID_NAMESPACE ? 'android' : 'app'}:${name}`;
}

export function toElement(node: XmlNode, resources: AppResources): Element {
  return {
    tag: node.name,
    attributes: new Map(node.attributes.map((attribute) => [keyOf(attribute, resources), attribute.value])),
    children: node.children.map((child) => toElement(child, resources)),
  };
}

export function childrenOf(element: Element, ...tags: string[]): Element[] {
  return element.children.filter((child) => tags.includes(child.tag));
}

/** The resource that a value names, unless it names it through the theme. */
export function referenceId(value: Value | undefined): number | undefined {
  return isReference(value) && !value.theme ? value.id : undefined;
}

export function resolveAll(attributes: Iterable<readonly [string, Value]>, resources: AppResources): Attributes {
  return new Map(Array.from(attributes, ([key, value]) => [key, resources.resolve(value) ?? null]));
}
