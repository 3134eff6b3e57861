/** What kind of value a write gives: the user's input, a count, a reset, the time, or a permission. */
import { reaches } from '../flow/control.ts';
import { type Cell, type Step, stringsOf } from '../flow/heap.ts';
import { isPrimitive } from '../flow/names.ts';
import { sliceBack } from '../flow/slice.ts';
import { VIEW } from '../platform/classes.ts';
import { CONTINUATION } from '../platform/jetpack.ts';
import { inputViewOf } from '../platform/views.ts';
import { type Occurrence, once, type Screen, STARTUP } from './screen/screen.ts';

/** What a written value is made from, within its callback. */
interface Makeup {
  steps: Step[];
  cells: Set<Cell>;
  /** It comes from the event's arguments or from what a view holds. */
  isInput: boolean;
}

export const BOXING: RegExp = /^(valueOf|box[A-Z]\w+|\w+Value)$/;
const PERMISSION_CHECKS = new Set([
  'checkSelfPermission',
  'areNotificationsEnabled',
  'canDrawOverlays',
  'canScheduleExactAlarms',
  'isExternalStorageManager',
  'isIgnoringBatteryOptimizations',
]);
const CLOCKS = /^(currentTimeMillis|uptimeMillis|elapsedRealtime|nanoTime|getEventTime)$/;
const ADDS = /^(add|put|append|push|offer|insert|lineTo|quadTo)/;
const CLEARS = /^(clear|reset|removeAll)/;

export const makeupOf = once(({ entry, step }: Occurrence, screen): Makeup => {
  const frames = screen.framesOf(entry);
  // The receiver of a library call is the box that is written to, and no part of the value.
  const values = step.external && !step.isStatic ? step.node.inputs.slice(1).map((input) => step.frame.step(input)) : [step];
  // A coroutine captures a handler's argument, and a Compose handler often wraps it in an event object.
  const isWrapper = ({ owner: { origin } }: Cell): boolean => origin !== undefined && frames.has(origin.frame);
  const through = (cell: Cell): boolean => isWrapper(cell) && (entry.isComposed || cell.owner.type.is(CONTINUATION));
  const { steps, cells } = sliceBack(values, { within: ({ frame }) => frames.has(frame), through });
  const isArgument = ({ frame, node }: Step): boolean => frame === entry.frame && node.kind === 'parameter' && node.operand > 0;
  const isEntered = ({ owner, key }: Cell): boolean => owner.type.is(VIEW) && inputViewOf(owner.type)?.property === key;
  return { steps: [...steps], cells, isInput: [...steps].some(isArgument) || [...cells].some(isEntered) };
});

/** Whether a write takes the handler's argument through nothing but arithmetic and coroutines, or counts one step. */
export function isPlainChange(screen: Screen, change: Occurrence): boolean {
  const { steps, isInput } = makeupOf(screen, change);
  const { node, writes } = change.step;
  const isOldValue = ({ reads }: Step): boolean => reads.some((cell) => writes.includes(cell));
  const isPlain = ({ external, callees }: Step): boolean =>
    !external ||
    callees.length > 0 ||
    BOXING.test(external.name) ||
    (isPrimitive(external.returns) && external.parameters.every(isPrimitive));
  const counts = steps.some(isOldValue) && steps.some(isSum) && !reaches(node, node);
  return (isInput || counts) && steps.every(isPlain);
}

export const isSum = ({ node }: Step): boolean => node.kind === 'compute' && /^(add|sub)/.test(node.operand);

/** Whether a new instance sets the cell by asking the system what the app is allowed. The system keeps that. */
export function mirrorsPermission(screen: Screen, { writes }: Cell): boolean {
  const within = (step: Step): boolean => screen.runsIn(step, STARTUP);
  const asks = ({ external, inputs }: Step): boolean =>
    external !== undefined &&
    (PERMISSION_CHECKS.has(external.name) || stringsOf(inputs).some((text) => text.startsWith('android.permission.')));
  return [...sliceBack(writes.filter(within), { within }).steps].some(asks);
}

export function readsClock(screen: Screen, change: Occurrence): boolean {
  return makeupOf(screen, change).steps.some(({ external }) => CLOCKS.test(external?.name ?? ''));
}

/** Whether a step writes null, zero or false, or empties a collection. */
export function isReset({ node, external }: Step): boolean {
  if (external) return CLEARS.test(external.name);
  return node.inputs[0]?.kind === 'constant' && !node.inputs[0].operand;
}

/** Whether a step adds to a collection, a text or a path. */
export function isAddition({ external }: Step): boolean {
  return ADDS.test(external?.name ?? '');
}
