/** Jetpack Navigation: which fragments a graph starts with, and which call leads to each of the others. */
import type { Destination } from '../../app/model.ts';
import { numbersOf, objectsOf, type Step } from '../../flow/heap.ts';

/** The ids that a call is given, or that the `NavDirections` which it is given returns. */
function idsOf(step: Step): number[] {
  const given = step.inputs;
  const wrapped = objectsOf(given).flatMap(({ origin }) => (origin?.node.kind === 'new' ? origin.input(0) : []));
  return numbersOf([...given, ...wrapped, ...step.callees.flatMap(({ result }) => result)]);
}

export class Navigation {
  private readonly destinations = new Map<number | undefined, Destination>();
  private readonly actions = new Map<number | undefined, number | undefined>();

  /** Takes note of a graph, which comes first among its destinations. Returns the class of the one where it starts. */
  add(graph: readonly Destination[]): string | undefined {
    for (const destination of graph) {
      this.destinations.set(destination.id, destination);
      for (const action of destination.actions) this.actions.set(action.id, action.destination);
    }
    return graph.length > 0 ? this.classAt(graph[0].start) : undefined;
  }

  /** The classes that a call opens. An action's id is used for nothing else, so the call's name does not matter there. */
  targetsOf(step: Step): string[] {
    if (this.destinations.size === 0 || step.external!.name === '<init>') return [];
    const isNavigate = step.external!.name.startsWith('navigate');
    return idsOf(step).flatMap((id) => {
      const target = this.actions.get(id) ?? (isNavigate ? id : undefined);
      return target === undefined ? [] : (this.classAt(target) ?? []);
    });
  }

  /** A nested graph leads on to its own start. */
  private classAt(id: number | undefined): string | undefined {
    const visited = new Set([this.destinations.get(id)]);
    for (const destination of visited)
      if (destination?.start !== undefined) visited.add(this.destinations.get(destination.start));
    return [...visited].at(-1)?.className;
  }
}
