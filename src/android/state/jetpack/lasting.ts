/** Finds the user's changes to objects that outlive the activity, and that end with the process all the same. */
import { type Cell, fieldOf, type Step, stringsOf, type Thing } from '../../flow/heap.ts';
import { testsBefore } from '../../flow/order.ts';
import { sliceBack, sliceForward } from '../../flow/slice.ts';
import { CONTINUATION, isObservable, isViewModel } from '../../platform/jetpack.ts';
import { runsBeforeKill } from '../../platform/lifecycle.ts';
import { isFixed, valueTypeOf, writtenValues } from '../compose/values.ts';
import type { Severity } from '../finding.ts';
import { isAddition, isPlainChange, isReset, isSum, makeupOf } from '../makeup.ts';
import { type Occurrence, once, type Screen, STARTUP } from '../screen/screen.ts';
import { survivalOf } from '../survival.ts';
import { type Variable, variableOf } from '../variables.ts';
import { isBackedByHandle } from './saved-state.ts';

export interface LastingLoss {
  variable: Variable;
  changes: Occurrence[];
  severity: Severity;
}

/** Whether the same event writes to something that outlives the process. */
export function isStoredToo(screen: Screen, change: Occurrence): boolean {
  return screen.runsWith(change, survivalOf(screen).storesBeyondProcess);
}

/** Whether a new process fills the cells from somewhere, as opposed to giving them a fixed first value. */
export function isLoaded(screen: Screen, cells: readonly Cell[]): boolean {
  const atStart = (step: Step): boolean => screen.runsIn(step, STARTUP) || screen.entriesOf(step).length === 0;
  const values = ({ frame, node, external, isStatic }: Step): Step[] =>
    (external ? node.inputs.slice(isStatic ? 0 : 1) : node.inputs.slice(0, 1)).map((input) => frame.step(input));
  const within = (step: Step): boolean => atStart(step) && !step.writes.some((cell) => cells.includes(cell));
  return cells.some(({ writes }) => writes.some((step) => atStart(step) && !isFixed(sliceBack(values(step), { within }).steps)));
}

/** Whether an observer puts each new value in a SavedStateHandle or in preferences. */
function isStoredByObserver(screen: Screen, cells: readonly Cell[]): boolean {
  const within = (step: Step): boolean => screen.runsIn(step, STARTUP);
  const reads = cells.flatMap((cell) => (isObservable(cell.owner.type) ? cell.reads.filter(within) : []));
  const told = reads.flatMap(({ callees }) =>
    callees.flatMap((frame) => frame.body.parameters.slice(1).map((node) => frame.step(node))),
  );
  const { steps } = sliceForward([...reads, ...told], { within, through: ({ owner }) => owner.type.is(CONTINUATION) });
  return [...steps].some((step) => /^(arguments|preferences)$/.test(survivalOf(screen).keeperWritten(step) ?? ''));
}

function isSaved(screen: Screen, { cells }: Variable): boolean {
  const { manifest } = screen.code.app;
  const saves = survivalOf(screen).savesOf(cells);
  return (
    cells.some(({ owner }) => isBackedByHandle(owner)) ||
    saves.some(({ keeper, entry }) => keeper !== 'memory' && runsBeforeKill(entry.phase, manifest))
  );
}

/** A coroutine or a task may store the value through a library that has lost its name. */
const workStarts = once((screen: Screen) => screen.externalCalls.filter(({ callees }) => callees.length > 0));

/** `if (!map.containsKey(key)) map.put(key, …)`, in any of its spellings. */
export function fillsCache({ entry, step }: Occurrence, cells: readonly Cell[]): boolean {
  if (!isAddition(step)) return false;
  const tests = testsBefore(entry.frame, step);
  return [...sliceBack(tests).cells].some((cell) => cells.includes(cell) && cell.owner.type.is('java.util.Map'));
}

/** What a coroutine works out is a result, and what it only passes on is the user's. */
const isPrompt = (screen: Screen, change: Occurrence): boolean => screen.isImmediate(change) || isPlainChange(screen, change);

/** One of a few fixed texts, such as what is wrong with the input. */
function isMessage(write: Step): boolean {
  const values = write.external ? writtenValues(write).flatMap(({ frame, node }) => frame.values[node.id]) : write.input(0);
  // An inlined StateFlow puts an object of its own in the place of null.
  const isFixedValue = ({ constant, origin, type }: Thing): boolean =>
    constant !== undefined || (!origin && type.definition !== undefined);
  return !isAddition(write) && stringsOf(values).length > 0 && values.every(isFixedValue);
}

/** Whether a change is the user's input or progress, as opposed to a status or the bookkeeping of a gesture. */
export function isEntered(screen: Screen, change: Occurrence, cells: readonly Cell[]): boolean {
  if (!isPrompt(screen, change) || isMessage(change.step) || /^(touch|key|back|other)$/.test(change.entry.gesture!)) return false;
  const makeup = makeupOf(screen, change);
  return makeup.isInput || isAddition(change.step) || (makeup.steps.some(isSum) && cells.some((cell) => makeup.cells.has(cell)));
}

function lossOf(screen: Screen, variable: Variable): LastingLoss | undefined {
  const { cells, field } = variable;
  if (isSaved(screen, variable)) return undefined;
  const isReloaded = isLoaded(screen, cells);
  if (isReloaded && isStoredByObserver(screen, cells)) return undefined;
  const changes = variable.changes
    .filter((change) => isPrompt(screen, change) && !isReset(change.step) && !fillsCache(change, cells))
    .filter((change) => !isStoredToo(screen, change) && !(isReloaded && screen.runsWith(change, workStarts(screen))));
  if (changes.length === 0) return undefined;
  const entered = changes.filter((change) => isEntered(screen, change, cells));
  const navigations = screen.callsTo(({ name }) => /^navigate(\$default)?$/.test(name));
  const isHandedOver = (change: Occurrence): boolean =>
    !isViewModel(variable.holder.type) && screen.runsWith(change, navigations);
  if (entered.length === 0) return { variable, changes, severity: changes.some(isHandedOver) ? 'warning' : 'note' };
  const box = cells.find(({ owner }) => isObservable(owner.type))?.owner;
  const isFlag = field.type === 'boolean' || (box && valueTypeOf(box)?.name === 'java.lang.Boolean');
  return { variable, changes: entered, severity: isFlag ? 'warning' : 'error' };
}

/** One for each of a holder's fields that loses a change. Fields that share an observable count once. */
export function lastingLosses(screen: Screen, holder: Thing): LastingLoss[] {
  if (!screen.restarts.includes('process-death')) return [];
  const losses = [...holder.cells.values()].flatMap((cell) => {
    const field = fieldOf(cell);
    const variable = field && variableOf(screen, holder, field, cell);
    return (variable && lossOf(screen, variable)) ?? [];
  });
  const sharesBox = (a: LastingLoss, b: LastingLoss): boolean => a.variable.cells.some((cell) => b.variable.cells.includes(cell));
  return losses.filter((loss, index) => !losses.slice(0, index).some((earlier) => sharesBox(earlier, loss)));
}
