/** Tells the writes that are the user's changes from those that only reload, reset or pass on a value. */
import { guardsOf, requiresZero } from '../flow/control.ts';
import { type Cell, objectsOf, type Step, type Thing } from '../flow/heap.ts';
import { uncast } from '../flow/ir.ts';
import { pathTo } from '../flow/order.ts';
import { sliceBack } from '../flow/slice.ts';
import { isDialogOrBuilder, isFragment, isPopup, VIEW } from '../platform/classes.ts';
import { REPLAYED_GESTURES } from '../platform/events.ts';
import { accessOf } from '../platform/storage.ts';
import { inputViewOf } from '../platform/views.ts';
import { ownPath } from './draft.ts';
import { isAddition, isReset, makeupOf } from './makeup.ts';
import type { Entry } from './screen/entry.ts';
import { type Occurrence, once, type Screen, STARTUP } from './screen/screen.ts';
import { isDurable, keysOf, putsIntoArguments, survivalOf, type Transfer } from './survival.ts';

const MAX_CHANGES_PER_CELL = 16;
const MAX_CHANGES = 48;
const ROW_CALLBACKS = /^(get(Child|Group|DropDown)?View|newView|onCreateViewHolder|onCreateDialogView)$/;
const RANDOM = /Random\S*\.next|\.Math\.random$/;

/** `if (x == null) x = …` */
export function isLazyInitialisation({ frame, node }: Step): boolean {
  return guardsOf(frame.body, node.block).some((guard) => {
    const tested = uncast(guard.test.inputs[0]);
    return requiresZero(guard) && tested.kind === 'get' && tested.operand === node.operand && tested.operand.type.includes('.');
  });
}

/** Whether a new instance computes the value just as the event does, so that it follows from other state. */
function isRecomputed(screen: Screen, change: Occurrence, cells: readonly Cell[]): boolean {
  if (!screen.runsAtStart(change.step)) return false;
  // An app would not save what it can compute.
  if (cells[0].reads.some((read) => screen.runsIn(read, ['save'])) && survivalOf(screen).isRestoredFromBundle(cells))
    return false;
  const makeup = makeupOf(screen, change);
  if (makeup.steps.some(({ external }) => external && RANDOM.test(`${external.owner.name}.${external.name}`))) return false;
  // Coming back from a settings screen, apps run their start-up code again.
  if (change.entry.gesture === 'activity-result' && !makeup.isInput) return true;
  if (makeup.steps.some((step) => isOnlyInEvent(screen, change.entry, step, makeup.isInput))) return false;
  if (!isAddition(change.step) && !cells.some((cell) => makeup.cells.has(cell))) return true;
  const restarts = cells
    .flatMap(({ writes }) => writes)
    .filter((step) => step !== change.step && (isReset(step) || !step.external));
  const reloads = makeup.steps.some(({ external }) => external && accessOf(external));
  return reloads || screen.alongside(change, restarts).some((step) => screen.runsAtStart(step));
}

/** Whether a step brings in something that only the event has: one of its arguments, a constant, or a view's value. */
function isOnlyInEvent(screen: Screen, entry: Entry, step: Step, isInput: boolean): boolean {
  const { frame, node } = step;
  if (node.kind === 'parameter') return frame === entry.frame && node.operand > 0;
  const isSource = node.kind === 'constant' ? node.uses.some((use) => use.kind !== 'if') : isInput && step.external !== undefined;
  return isSource && !screen.runsAtStart(step);
}

/** Whether the framework calls the listener again as it restores the view. */
const isReplayed = once(({ gesture, sources, frame, isComposed }: Entry, screen): boolean => {
  if (isComposed || !REPLAYED_GESTURES.includes(gesture!)) return false;
  const isInLayout = (view: Thing): boolean => screen.framework.views.facts.has(view);
  if (frame.body.method.name === 'onQueryTextChange') return [...sources].some(isInLayout);
  const isInRow = ({ origin }: Thing): boolean =>
    origin !== undefined && screen.occurrences([origin], ['event', ...STARTUP]).some(isInAdapter);
  return ![...sources].some((view) => inputViewOf(view.type)?.saved === false || isInRow(view));
});

/** Whether a step helps to make a row of a list, which the platform does not save. */
export function isInAdapter({ entry, step }: Occurrence): boolean {
  return pathTo(entry.frame, step).some(({ frame }) => ROW_CALLBACKS.test(frame.body.method.name));
}

/** Whether the framework keeps the dialog that a step helps to build, and builds it again in a new instance. */
export function isInManagedDialog(occurrence: Occurrence): boolean {
  const path = pathTo(occurrence.entry.frame, occurrence.step);
  return path.some(({ frame }) => /^on(Create|Prepare)Dialog$/.test(frame.body.method.name));
}

/** The calls that show a dialog or a popup that the framework does not keep. */
export const plainShows = once((screen: Screen) =>
  screen.callsTo(({ name, owner }) => /^show(As|At|$)/.test(name) && (isDialogOrBuilder(owner) || isPopup(owner))),
);

export const actionModeStarts = once((screen: Screen) => screen.callsTo(({ name }) => /^start(Support)?ActionMode$/.test(name)));

/** Whether the same run of the callback shows a plain dialog. */
export function opensDialog(screen: Screen, occurrence: Occurrence): boolean {
  return screen.runsWith(occurrence, plainShows(screen));
}

/** The events that open the plain dialog that a listener belongs to. None if it belongs to the screen itself. */
export const dialogOpeners = once(({ origins }: Entry, screen) =>
  screen.occurrences([...origins], ['event']).filter((opener) => opensDialog(screen, opener) && !isInManagedDialog(opener)),
);

/** The writes to `cells` that the user causes, that the screen outlasts, and that a new instance does not repeat. */
export function userChanges(screen: Screen, cells: readonly Cell[]): Occurrence[] {
  const sizeOf = ({ entry }: Occurrence): number => screen.framesOf(entry).size;
  // Small callbacks come first: the others mostly reach the same writes by longer ways.
  const writes = cells.flatMap((cell) =>
    screen
      .occurrences(cell.writes, ['event'])
      .filter((change) => !isReplayed(screen, change.entry) && !isMadeIn(screen, cell, change.entry))
      .sort((a, b) => sizeOf(a) - sizeOf(b))
      .slice(0, MAX_CHANGES_PER_CELL),
  );
  return writes
    .slice(0, MAX_CHANGES)
    .filter((change) => !isLazyInitialisation(change.step) && !isInManagedDialog(change))
    .filter(
      (change) => !isRecomputed(screen, change, cells) && !screen.closesScreen(change) && ownPath(screen, change).length > 0,
    );
}

/** Filling in an object that the same event made changes nothing yet. A fragment, though, is made again without that. */
function isMadeIn(screen: Screen, { owner }: Cell, entry: Entry): boolean {
  if (!owner.origin || isFragment(owner.type)) return false;
  return screen.copiesOf(owner.origin).some(({ frame }) => screen.framesOf(entry).has(frame));
}

/** Whether a new instance loads the state from where the event stores it, or from where the event itself loads it. */
export function isWrittenThrough(screen: Screen, change: Occurrence, cells: readonly Cell[], restores: Transfer[]): boolean {
  const survival = survivalOf(screen);
  // Once R8 has been over `by navArgs()`, the load from a fragment's arguments cannot be seen.
  const loadsArguments = (): boolean =>
    !cells[0].writes.every((step) => isReset(step) || !screen.runsIn(step, STARTUP)) &&
    screen.alongside(change, survival.stores).some(putsIntoArguments);
  if (restores.length === 0 && !loadsArguments()) return false;
  const { steps, isInput } = makeupOf(screen, change);
  const isLoaded = ({ external }: Step): boolean =>
    external !== undefined && restores.some(({ keeper }) => isDurable(keeper) && keeper === accessOf(external)?.store);
  const frames = screen.framesOf(change.entry);
  const within = ({ frame }: Step): boolean => frames.has(frame);
  // Back from a settings screen, a loaded value may get here by way of another field.
  const isResult = change.entry.gesture === 'activity-result';
  const sources = isResult ? [...sliceBack([change.step], { within, through: (cell) => !cells.includes(cell) }).steps] : steps;
  if (!isInput && sources.some(isLoaded)) return true;
  const stores = screen.alongside(change, survival.stores);
  if (stores.length === 0) return false;
  const isLoadedFrom = (store: Step, { keeper, step }: Transfer): boolean => {
    const [written, read] = [keysOf(store), keysOf(step)];
    return (
      keeper === survival.keeperWritten(store) &&
      (written.length * read.length === 0 || written.some((key) => read.includes(key)))
    );
  };
  if (stores.some((store) => restores.some((restore) => isLoadedFrom(store, restore)))) return true;
  const stored = sliceBack(stores, { within, through: () => true });
  const sharesValue = (step: Step): boolean => stored.steps.has(step) && step.node.kind !== 'constant' && !isObject(step);
  const isObject = ({ frame, node }: Step): boolean =>
    objectsOf(frame.values[node.id]).some(({ type }) => type.is(VIEW) || screen.code.isAnalysed(type));
  return cells.some((cell) => stored.cells.has(cell)) || steps.some(sharesValue);
}
