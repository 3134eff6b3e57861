import type { Element, Preference } from './model.ts';
import type { AppResources } from './resources.ts';

const NOT_PREFERENCES = new Set(['intent', 'extra']);

export function readPreferences(parent: Element, resources: AppResources): Preference[] {
  return parent.children.flatMap((element) => {
    if (NOT_PREFERENCES.has(element.tag)) return [];
    const fragment = resources.text(element.attributes.get('app:fragment') ?? element.attributes.get('android:fragment'));
    return [{ tag: element.tag, fragment }, ...readPreferences(element, resources)];
  });
}
