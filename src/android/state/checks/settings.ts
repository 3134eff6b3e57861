/** Reports device settings that the user changes and that the app does not put back when it takes the device again. */
import type { Step } from '../../flow/heap.ts';
import { outerName } from '../../flow/names.ts';
import { testsBefore } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { releasesDevice, settingOf } from '../../platform/settings.ts';
import { changeOf, type Draft, ownPath, placeOf, point, recreation } from '../draft.ts';
import type { Restart } from '../finding.ts';
import { settingFix } from '../fixes/screen-fixes.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import { survivalOf } from '../survival.ts';

/** Whether the screen applies the setting at start from something that the event changes. */
function isPutBack(screen: Screen, change: Occurrence, calls: Step[]): boolean {
  const starts = screen.occurrences(calls, STARTUP);
  if (starts.length > 0 && screen.alongside(change, survivalOf(screen).stores).some(({ external }) => external)) return true;
  const tests = starts.flatMap(({ entry, step }) => testsBefore(entry.frame, step));
  const values = starts.map(({ step }) => step.frame.step(step.node.inputs[1]));
  const { cells } = sliceBack([...values, ...tests], { within: (step) => screen.runsIn(step, STARTUP) });
  const fieldWrites = [...cells].flatMap(({ writes }) => writes.filter(({ external }) => !external));
  return screen.runsWith(change, fieldWrites);
}

function draftOf(screen: Screen, setting: string, changes: Occurrence[]): Draft {
  const release = screen
    .occurrences(screen.callsTo(releasesDevice), ['pause', 'stop'])
    .find((each) => ownPath(screen, each).length > 0);
  const early: Restart[] = !release ? [] : release.entry.phase === 'pause' ? ['pause', 'stop'] : ['stop'];
  const change = changeOf(screen, changes, `The ${setting} is set`);
  const name = `${outerName(change.location.class)}.${setting}`;
  const releaser = release && ownPath(screen, release).at(-1)!;
  return {
    cause: name,
    rule: 'lost-setting',
    krType: 3,
    severity: 'warning',
    state: { kind: 'setting', name },
    lostOn: [...early, ...screen.restarts],
    message: `The ${setting} goes back to its default.`,
    reason: 'The setting ends when the app lets go of the camera, and nothing sets it again when the app takes the camera back.',
    ...change,
    trace: [
      ...change.trace,
      releaser ? point(screen, 'exit', releaser, `${placeOf(releaser)} releases the camera`) : recreation(screen),
    ],
    fix: settingFix(screen.code, settingOf(changes[0].step.external!)!, change.location.class),
  };
}

export function checkSettings(screen: Screen): Draft[] {
  const calls = screen.callsTo(settingOf);
  return [...new Set(calls.map((step) => settingOf(step.external!)!.name))].flatMap((setting) => {
    const own = calls.filter((step) => settingOf(step.external!)!.name === setting);
    const changes = screen
      .occurrences(own, ['event'])
      .filter((change) => ownPath(screen, change).length > 0 && !screen.closesScreen(change) && !isPutBack(screen, change, own));
    return changes.length > 0 ? [draftOf(screen, setting, changes)] : [];
  });
}
