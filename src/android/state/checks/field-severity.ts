/** Grades a lost variable by what it holds: the user's input or progress, something visible, or mere bookkeeping. */
import type { Step, Thing } from '../../flow/heap.ts';
import { isPrimitive } from '../../flow/names.ts';
import { VIEW } from '../../platform/classes.ts';
import { UNSAVED_PROPERTIES } from '../../platform/views.ts';
import { actionModeStarts, opensDialog } from '../changes.ts';
import type { Severity } from '../finding.ts';
import { isAddition, isReset, makeupOf, readsClock } from '../makeup.ts';
import type { Occurrence, Screen } from '../screen/screen.ts';
import { survivalOf } from '../survival.ts';
import type { Variable } from '../variables.ts';
import type { Fate } from './field-evidence.ts';

/** The views that show a variable. */
export function viewsOf({ effects }: Variable): Thing[] {
  const cells = [...effects].flatMap(({ writes }) => writes);
  const shown = cells.filter(({ owner, key }) => owner.type.is(VIEW) && typeof key === 'string' && UNSAVED_PROPERTIES.has(key));
  return [...new Set(shown.map(({ owner }) => owner))];
}

function isShown(variable: Variable): boolean {
  const isPainted = [...variable.effects].some(({ external }) => external && /^(draw|setMessage)/.test(external.name));
  return isPainted || viewsOf(variable).length > 0;
}

/** Whether a change builds on the old value, as a counter or a list does. */
function accumulates(screen: Screen, { cells }: Variable, change: Occurrence): boolean {
  return isAddition(change.step) || cells.some((cell) => makeupOf(screen, change).cells.has(cell));
}

/** A time stamp, the progress of a gesture, or something that a timer or the lifecycle takes back by itself. */
function isBookkeeping(screen: Screen, variable: Variable, changes: Occurrence[]): boolean {
  const { field, cells } = variable;
  const isTimed = changes.every((change) => readsClock(screen, change));
  if (isTimed && isPrimitive(field.type) && !isShown(variable)) return true;
  const undoings = cells.flatMap(({ writes }) => writes).filter((step) => isReset(step) || step.external?.name === 'remove');
  const isTakenBack = screen.occurrences(undoings, ['event']).some((undoing) => !screen.isImmediate(undoing));
  if (changes.every(({ entry }) => entry.gesture === 'touch' || entry.gesture === 'other' || entry.gesture === 'back')) {
    const isPerStroke = screen.occurrences(undoings, ['event']).some(({ entry }) => entry.gesture === 'touch');
    return (
      isTakenBack || isPerStroke || isPrimitive(field.type) || !changes.some((change) => accumulates(screen, variable, change))
    );
  }
  return (
    field.type === 'boolean' &&
    (isTakenBack || undoings.some((step) => screen.runsIn(step, ['resume', 'pause', 'stop', 'destroy'])))
  );
}

/** Whether a change only moves about, by raw keys or touches, or notes what a dialog or an action bar is about. */
function isIncidental(screen: Screen, change: Occurrence): boolean {
  const { entry, step } = change;
  if (entry.gesture === 'key') return true;
  if (isAddition(step)) return false;
  if (entry.gesture === 'touch' || entry.frame.body.method.name === 'onCreateActionMode') return true;
  const isSubject = opensDialog(screen, change) || screen.runsWith(change, actionModeStarts(screen));
  return isSubject && !makeupOf(screen, change).steps.some(({ reads }) => reads.some((cell) => step.writes.includes(cell)));
}

/** Whether the value is set as another app is asked for a result, which is of no use without it: the file of a photo, say. */
function awaitsResult(screen: Screen, uses: Step[], changes: Occurrence[]): boolean {
  const requests = screen.callsTo(
    ({ name, owner }) => name === 'startActivityForResult' || (name === 'launch' && !owner.name.startsWith('kotlin')),
  );
  const isOnResult = screen.occurrences(uses, ['event']).some(({ entry }) => entry.gesture === 'activity-result');
  return isOnResult && changes.some((change) => screen.runsWith(change, requests));
}

/** Whether the value is on its way to storage or to another screen, or is input or progress that the screen shows or acts on. */
function holdsInput(screen: Screen, variable: Variable, changes: Occurrence[]): boolean {
  const calls = [...variable.effects].filter(({ external }) => external);
  const direct = changes.filter((change) => screen.isImmediate(change) && !isIncidental(screen, change));
  if (direct.length === 0) return false;
  if (calls.some((step) => survivalOf(screen).keeperWritten(step) || step.external!.name === 'putExtra')) return true;
  if (awaitsResult(screen, calls, direct)) return true;
  const isEntered = direct.some((change) => makeupOf(screen, change).isInput);
  if (isShown(variable)) return isEntered || direct.some((change) => accumulates(screen, variable, change));
  return isEntered && calls.some((step) => !/^(java|kotlin)\./.test(step.external!.owner.name) && screen.runsIn(step, ['event']));
}

export function severityOf(screen: Screen, variable: Variable, { changes: all, lostOn, isUncertain }: Fate): Severity {
  const isFlag = variable.field.type === 'boolean';
  const changes = all.filter(({ step }) => isFlag || !isReset(step));
  if (lostOn.every((restart) => restart === 'back') || isBookkeeping(screen, variable, changes)) return 'note';
  return !isUncertain && !isFlag && holdsInput(screen, variable, changes) ? 'error' : 'warning';
}
