import { childrenOf, referenceId, resolveAll } from './element.ts';
import type { Element, MenuItem } from './model.ts';
import type { AppResources } from './resources.ts';

function itemsOf(parent: Element, resources: AppResources): MenuItem[] {
  return childrenOf(parent, 'item', 'group').flatMap((element) => {
    if (element.tag === 'group') return itemsOf(element, resources);
    const attributes = resolveAll(element.attributes, resources);
    return {
      id: referenceId(attributes.get('android:id')),
      title: resources.text(attributes.get('android:title')),
      onClick: resources.text(attributes.get('android:onClick')),
      submenu: childrenOf(element, 'menu').flatMap((menu) => itemsOf(menu, resources)),
    };
  });
}

/** The items of a menu's first variant, and those that only a later one has. */
export function readMenu(variants: readonly Element[], resources: AppResources): MenuItem[] {
  const items: MenuItem[] = [];
  for (const root of variants) {
    const known = new Set(items.map((item) => item.id ?? item.title));
    for (const item of itemsOf(root, resources)) if (!known.has(item.id ?? item.title)) items.push(item);
  }
  return items;
}
