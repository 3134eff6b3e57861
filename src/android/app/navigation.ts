import { childrenOf, referenceId } from './element.ts';
import type { Destination, Element } from './model.ts';
import type { AppResources } from './resources.ts';
import type { XmlFiles } from './xml-files.ts';

const NOT_DESTINATIONS = new Set(['action', 'argument', 'deepLink']);

function toDestination(element: Element, resources: AppResources, packageName: string): Destination {
  const name = resources.text(element.attributes.get('android:name'));
  return {
    id: referenceId(element.attributes.get('android:id')),
    className: name?.startsWith('.') ? packageName + name : name,
    start: referenceId(element.attributes.get('app:startDestination')),
    actions: childrenOf(element, 'action').map(({ attributes }) => ({
      id: referenceId(attributes.get('android:id')),
      destination: referenceId(attributes.get('app:destination')),
    })),
  };
}

/** The graph itself comes first. A graph that is included twice, or by itself, is read once. */
export function readNavigation(id: number, resources: AppResources, files: XmlFiles, packageName: string): Destination[] {
  const destinations: Destination[] = [];
  const graphs = new Set([id]);
  function visit(element: Element): void {
    if (element.tag === 'include') {
      graphs.add(referenceId(element.attributes.get('app:graph')) ?? id);
    } else if (!NOT_DESTINATIONS.has(element.tag)) {
      destinations.push(toDestination(element, resources, packageName));
      element.children.forEach(visit);
    }
  }
  for (const graph of graphs) {
    const [file] = files(graph);
    if (file?.root.tag === 'navigation') visit(file.root);
  }
  return destinations;
}
