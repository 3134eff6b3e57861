/** Decides what a remembered state is to the user, from the values that the user's changes give it. */
import { CONTENTS } from '../../flow/heap.ts';
import type { Type } from '../../flow/program.ts';
import { sliceBack } from '../../flow/slice.ts';
import { CONTINUATION, TEXT_FIELD_STATE, TEXT_FIELD_VALUE } from '../../platform/jetpack.ts';
import { ownPath } from '../draft.ts';
import { makeupOf, readsClock } from '../makeup.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import type { Remembered } from './remembered.ts';
import { isFixed, literalOf, valueTypeOf, writtenValues } from './values.ts';

/** The worst to lose first. */
const ROLES = ['text', 'choice', 'progress', 'visibility', 'status'] as const;
export type Role = (typeof ROLES)[number];

/** Running work, which a restart ends whatever holds it. */
const HANDLES = ['kotlinx.coroutines.Job', 'java.util.concurrent.Future', 'java.util.Timer', 'android.os.CountDownTimer'];

export interface Loss extends Remembered {
  role: Role;
  type: Type | undefined;
  initial: string | undefined;
}

function roleOfChange(screen: Screen, { state }: Remembered, type: Type | undefined, change: Occurrence): Role {
  const { steps, cells, isInput } = makeupOf(screen, change);
  const { entry } = change;
  if (type?.name === 'java.lang.Boolean') return isInput && entry.gesture === 'check' ? 'choice' : 'status';
  if (entry.gesture === 'text' && isInput && type?.isAny(['java.lang.String', TEXT_FIELD_VALUE, TEXT_FIELD_STATE])) return 'text';
  if (entry.gesture === 'touch') return 'progress';
  if (cells.has(state.cell(CONTENTS)) || type === state.type) return isInput ? 'choice' : 'progress';
  if (isInput) return 'choice';
  // A string that is computed is a message more often than not. One that was captured is an option in a list.
  const isComputed = steps.some(({ external }) => external && external.name !== 'valueOf');
  return isFixed(steps) || (type?.name === 'java.lang.String' && isComputed) ? 'status' : 'choice';
}

/** A job whose class has been renamed is known as the result of the call that starts a coroutine. */
function keepsJob({ step }: Occurrence): boolean {
  return writtenValues(step).some(
    ({ external, callees }) => external && callees.some(({ receiver }) => receiver?.type.is(CONTINUATION)),
  );
}

/** How far a drag has got, unless it draws; or the time of a tap, if it only decides what the next one does. */
function isBookkeeping(screen: Screen, { state }: Remembered, type: Type | undefined, change: Occurrence): boolean {
  if (change.entry.gesture === 'touch') return !type?.is('java.util.List');
  return (
    type?.name === 'java.lang.Long' &&
    readsClock(screen, change) &&
    !state.cell(CONTENTS).reads.some((read) => screen.runsIn(read, STARTUP))
  );
}

/** A flag that an effect takes down again, and that the user cannot, shows that work is going on. */
function showsWork(screen: Screen, { state, creation, changes }: Remembered, isReset: (write: Occurrence) => boolean): boolean {
  const onlyResets = ({ entry }: Occurrence): boolean => changes.every((other) => other.entry !== entry || isReset(other));
  if (changes.some((change) => onlyResets(change) || makeupOf(screen, change).isInput)) return false;
  const atStart = screen.occurrences(state.cell(CONTENTS).writes, STARTUP);
  return atStart.some((write) => !screen.isImmediate(write) && write.step !== creation && isReset(write));
}

/** Nothing, if the user only ever puts the state back to its first value. */
export function lossOf(screen: Screen, remembered: Remembered): Loss | undefined {
  const type = valueTypeOf(remembered.state);
  if (type?.isAny(HANDLES) || remembered.changes.some(keepsJob)) return undefined;
  const initial = remembered.creation && literalOf(remembered.creation, type);
  const isReset = ({ step }: Occurrence): boolean => initial !== undefined && literalOf(step, type) === initial;
  const real = remembered.changes.filter(
    (change) => !isReset(change) && ownPath(screen, change).length > 0 && !isBookkeeping(screen, remembered, type, change),
  );
  const roles = real.map((change) => roleOfChange(screen, remembered, type, change));
  const role = ROLES.find((each) => roles.includes(each));
  if (!role) return undefined;
  // The field that holds a text comes before one that also fills it in.
  const distance = ({ step }: Occurrence): number =>
    sliceBack(writtenValues(step), { within: ({ frame }) => frame === step.frame }).steps.size;
  const changes = real.filter((_, index) => roles[index] === role).sort((a, b) => distance(a) - distance(b));
  // A dialog's subject is null while it is closed, and a menu is closed by a tap, whatever opens it.
  const isDismissed = (initial === 'null' || initial === 'false') && remembered.changes.some(isReset);
  const isFlag = type?.name === 'java.lang.Boolean';
  if (isFlag && showsWork(screen, remembered, isReset)) return undefined;
  const isShowing = isDismissed && (role === 'choice' || (role === 'status' && isFlag));
  const isPicked = changes.some(({ entry }) => entry.gesture === 'activity-result');
  return { ...remembered, changes, type, initial, role: isShowing && !isPicked ? 'visibility' : role };
}
