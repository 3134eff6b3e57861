/** Finds the states that a screen remembers, and the user's changes to them that a new composition does not get back. */
import { type Cell, CONTENTS, objectsOf, type Step, type Thing } from '../../flow/heap.ts';
import { sliceBack, sliceForward } from '../../flow/slice.ts';
import { CONTINUATION, isComposer, isComposeState, isObservable, isViewModel } from '../../platform/jetpack.ts';
import { BOXING, isPlainChange, mirrorsPermission } from '../makeup.ts';
import type { Entry } from '../screen/entry.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import { survivalOf } from '../survival.ts';
import type { Slot } from './composition.ts';
import { isFixed, valueTypeOf, writtenValues } from './values.ts';

export interface Remembered {
  state: Thing;
  slot: Slot;
  /** The object that is remembered, if the state is one of its properties. */
  holder: Thing | undefined;
  /** The write of its first value. */
  creation: Step | undefined;
  changes: Occurrence[];
}

/** The states of a plain holder class are those that its constructor makes. The others it was only given. */
function statesIn(thing: Thing): Thing[] {
  if (isObservable(thing.type)) return [thing];
  if (isViewModel(thing.type)) return [];
  const held = [...thing.cells.values()].flatMap(({ things }) => objectsOf(things));
  return held.filter(
    ({ type, origin }) => isObservable(type) && origin?.frame.receiver === thing && origin.frame.body.method.name === '<init>',
  );
}

/** Whether an event hands a value on to something that the composition does not own, now or in a coroutine. */
function handsOn(screen: Screen, change: Occurrence, remembered: ReadonlySet<Thing>): boolean {
  const frames = [...screen.framesOf(change.entry)];
  const calls = frames.flatMap(({ steps }) => steps.filter((step) => step?.external !== undefined)) as Step[];
  const leaves = (step: Step): boolean =>
    step.callees.length > 0 || step.writes.some(({ owner }) => isComposeState(owner.type) && !remembered.has(owner));
  const stores = survivalOf(screen).stores.filter(({ writes }) => !writes.some(({ owner }) => remembered.has(owner)));
  return screen.runsWith(change, [...stores, ...calls.filter(leaves)]);
}

/** The writes by which a new composition takes a value from elsewhere: as the first value, or in an effect. */
function loadsOf(screen: Screen, state: Thing): Step[] {
  return state
    .cell(CONTENTS)
    .writes.filter((step) => screen.runsIn(step, STARTUP) && !isFixed(sliceBack(writtenValues(step)).steps));
}

/** Where a state's value goes. To be the key of an effect, or of a `remember`, does not count. */
function usesOf(screen: Screen, state: Thing, within: (step: Step) => boolean): Step[] {
  const cell = state.cell(CONTENTS);
  const takesKey = ({ frame, node, external }: Step): boolean =>
    external !== undefined &&
    (isComposer(external.owner.name) || node.inputs.some(({ id }) => frame.values[id].some(({ type }) => type.is(CONTINUATION))));
  const startsEffect = ({ frame, node }: Step): boolean => node.kind === 'parameter' && frame.callers.some(takesKey);
  const isUse = (step: Step): boolean => within(step) && !takesKey(step) && !startsEffect(step) && !step.writes.includes(cell);
  const isCapture = ({ owner }: Cell): boolean => !survivalOf(screen).lasting.has(owner) && !isComposeState(owner.type);
  const { steps } = sliceForward(cell.reads.filter(within), { within: isUse, through: isCapture });
  return [...steps].filter(
    ({ reads }) => !reads.includes(cell) || state.type.is('java.util.Collection') || state.type.is('java.util.Map'),
  );
}

/** A counter that only restarts an effect, as for a retry, holds nothing of the user's. */
function matters(screen: Screen, state: Thing): boolean {
  if (screen.framework.composition.entries.has(state)) return true;
  return usesOf(screen, state, () => true).some(({ node, external }) => {
    if (!external) return node.kind === 'if' || node.kind === 'switch';
    return !BOXING.test(external.name) || external.returns === 'java.lang.String' || isComposeState(external.owner);
  });
}

function isStoredByEffect(screen: Screen, state: Thing): boolean {
  const survival = survivalOf(screen);
  return usesOf(screen, state, (step) => screen.runsIn(step, STARTUP)).some((step) => survival.keeperWritten(step));
}

/** Whether a slider's second handler, for when the user lets go, takes the value from the state. */
function isTakenAfterSlide(screen: Screen, state: Thing, { entry }: Occurrence): boolean {
  if (entry.gesture !== 'slide') return false;
  const reads = screen.occurrences(state.cell(CONTENTS).reads, ['event']);
  // Where R8 has inlined the slider, its handlers go into the fields of one object.
  const componentsOf = ({ origins }: Entry): (Step | Thing)[] =>
    [...origins].flatMap((origin): readonly (Step | Thing)[] => (origin.node.kind === 'put' ? origin.input(1) : [origin]));
  const sliders = componentsOf(entry);
  return reads.some((read) => read.entry !== entry && componentsOf(read.entry).some((component) => sliders.includes(component)));
}

function changesOf(screen: Screen, state: Thing, remembered: ReadonlySet<Thing>): Occurrence[] {
  const writes = screen.occurrences(state.cell(CONTENTS).writes, ['event']);
  // What a coroutine works out is a result or a sign of progress, and the restart cancels the work too.
  const working = new Set(writes.filter((write) => !screen.isImmediate(write)).map(({ entry }) => entry));
  const changes = writes.filter(
    (write) => (!working.has(write.entry) || isPlainChange(screen, write)) && !screen.closesScreen(write),
  );
  if (changes.length === 0 || !matters(screen, state)) return [];
  if (loadsOf(screen, state).length === 0) return changes;
  const isFlag = valueTypeOf(state)?.name === 'java.lang.Boolean';
  if (isStoredByEffect(screen, state) || (isFlag && mirrorsPermission(screen, state.cell(CONTENTS)))) return [];
  return changes.filter((change) => !handsOn(screen, change, remembered) && !isTakenAfterSlide(screen, state, change));
}

export function rememberedOf(screen: Screen): Remembered[] {
  const { composition, solver, supplied } = screen.framework;
  // To remember a singleton, or what a ViewModel holds, does not shorten its life.
  const shared = new Set(
    [solver.statics, ...supplied].flatMap(({ cells }) => [...cells.values()].flatMap(({ things }) => things)),
  );
  const kept = [...composition.slots].flatMap(([thing, slot]) =>
    (shared.has(thing) ? [] : statesIn(thing)).map((state) => ({ state, slot, holder: state === thing ? undefined : thing })),
  );
  const remembered = new Set(kept.map(({ state }) => state));
  return kept
    .filter(({ state, slot }) => screen.code.owns(slot.step.frame) && state.cell(CONTENTS).reads.length > 0)
    .map((each) => ({
      ...each,
      creation: each.state.cell(CONTENTS).writes.find(({ frame }) => frame === each.state.origin?.frame),
      changes: changesOf(screen, each.state, remembered),
    }));
}
