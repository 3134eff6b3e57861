/** Finds the user's changes to objects that outlive the activity, and that end with the process all the same. */
import { type Cell, fieldOf, type Step, type Thing } from '../../flow/heap.ts';
import { testsBefore } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { isObservable } from '../../platform/jetpack.ts';
import { runsBeforeKill } from '../../platform/lifecycle.ts';
import { isAddition, isReset, makeupOf } from '../changes.ts';
import { isFixed, valueTypeOf } from '../compose/values.ts';
import type { Severity } from '../finding.ts';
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

/** Whether a change is the user's input or progress, as opposed to a status or the bookkeeping of a gesture. */
export function isEntered(screen: Screen, change: Occurrence, cells: readonly Cell[]): boolean {
  if (!screen.isImmediate(change) || /^(touch|key|back|other)$/.test(change.entry.gesture!)) return false;
  const makeup = makeupOf(screen, change);
  const counts = makeup.steps.some(({ node }) => node.kind === 'compute' && /^(add|sub)/.test(node.operand));
  return makeup.isInput || isAddition(change.step) || (counts && cells.some((cell) => makeup.cells.has(cell)));
}

function lossOf(screen: Screen, variable: Variable): LastingLoss | undefined {
  const { cells, field } = variable;
  if (isSaved(screen, variable)) return undefined;
  const isReloaded = isLoaded(screen, cells);
  const changes = variable.changes
    .filter((change) => screen.isImmediate(change) && !isReset(change.step) && !fillsCache(change, cells))
    .filter((change) => !isStoredToo(screen, change) && !(isReloaded && screen.runsWith(change, workStarts(screen))));
  if (changes.length === 0) return undefined;
  const entered = changes.filter((change) => isEntered(screen, change, cells));
  if (entered.length === 0) return { variable, changes, severity: 'note' };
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
