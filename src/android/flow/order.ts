/** Questions about the order of steps in different frames. Two steps are compared in a frame that leads to both. */
import { dominates, type Guard, guardsOf, reaches } from './control.ts';
import type { Frame, Step } from './heap.ts';
import type { Node } from './ir.ts';

/** For each frame on the way to some steps, the nodes in it that are those steps or call toward them. */
export type Lineage = Map<Frame, Node[]>;

/** The frames that one frame runs, and the shortest chains of calls to those that have been asked for. */
interface Calls {
  frames: Set<Frame>;
  chains: Map<Frame, Step[]>;
}

const callsByRoot = new WeakMap<Frame, Calls>();

export function lineageOf(steps: Iterable<Step>, within?: ReadonlySet<Frame>): Lineage {
  const lineage: Lineage = new Map();
  const pending = new Set(steps);
  for (const { frame, node } of pending) {
    if (within && !within.has(frame)) continue;
    const nodes = lineage.get(frame);
    if (nodes) nodes.push(node);
    else {
      lineage.set(frame, [node]);
      for (const caller of frame.callers) pending.add(caller);
    }
  }
  return lineage;
}

/** Returns a test of whether one run, through the frames `within`, can take both `step` and another, in either order. */
export function companionTest(step: Step, within: ReadonlySet<Frame>): (other: Step) => boolean {
  const lineage = lineageOf([step], within);
  const calledAlongside = new Map<Frame, boolean>();
  const isCompanion = ({ frame, node }: Step): boolean => {
    if (!within.has(frame)) return false;
    if (lineage.get(frame)?.some((own) => own !== node && (reaches(own, node) || reaches(node, own)))) return true;
    if (!calledAlongside.has(frame)) {
      calledAlongside.set(frame, false);
      calledAlongside.set(frame, frame.callers.some(isCompanion));
    }
    return calledAlongside.get(frame)!;
  };
  return (other) => other === step || isCompanion(other);
}

/** Whether, in the frame of `step` itself, a step of `earlier` or a call toward one comes first on every path. */
export function isDominatedBy({ frame, node }: Step, earlier: Lineage): boolean {
  return earlier.get(frame)?.some((other) => dominates(frame.body, other, node)) ?? false;
}

/** The frames that `root` runs, itself included, through the calls that `follows` accepts. */
export function framesFrom(root: Frame, follows?: (call: Step) => boolean): Set<Frame> {
  const frames = new Set([root]);
  for (const frame of frames) {
    for (const step of frame.steps) {
      if (step && step.callees.length > 0 && (!follows || follows(step))) for (const callee of step.callees) frames.add(callee);
    }
  }
  return frames;
}

/** All the frames that `root` runs. This and `pathTo` keep their answers, so solving must be over. */
export function allFramesFrom(root: Frame): ReadonlySet<Frame> {
  return callsFrom(root).frames;
}

/** The shortest chain of calls from `root` to `target`, ending with `target`. Empty if there is none. */
export function pathTo(root: Frame, target: Step): Step[] {
  const { frames, chains } = callsFrom(root);
  if (!frames.has(target.frame)) return [];
  if (!chains.has(target.frame)) chains.set(target.frame, chainTo(root, target.frame, frames));
  return [...chains.get(target.frame)!, target];
}

function callsFrom(root: Frame): Calls {
  if (!callsByRoot.has(root)) callsByRoot.set(root, { frames: framesFrom(root), chains: new Map() });
  return callsByRoot.get(root)!;
}

function chainTo(root: Frame, target: Frame, within: ReadonlySet<Frame>): Step[] {
  const onward = new Map<Frame, { call: Step; callee: Frame } | undefined>([[target, undefined]]);
  for (const callee of onward.keys()) {
    if (onward.has(root)) break;
    for (const call of callee.callers)
      if (within.has(call.frame) && !onward.has(call.frame)) onward.set(call.frame, { call, callee });
  }
  const chain: Step[] = [];
  for (let link = onward.get(root); link; link = onward.get(link.callee)) chain.push(link.call);
  return chain;
}

/** The tests that decide whether `root` gets to `target`, the nearest first. */
export function testsBefore(root: Frame, target: Step): Step[] {
  return guardsAlong(pathTo(root, target)).map(({ frame, test }) => frame.step(test));
}

/** The tests that decide whether the steps of a path run, those nearest its end first. */
export function guardsAlong(path: Step[]): (Guard & { frame: Frame })[] {
  return path.toReversed().flatMap(({ frame, node }) => guardsOf(frame.body, node.block).map((guard) => ({ ...guard, frame })));
}
