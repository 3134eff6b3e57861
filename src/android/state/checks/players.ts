/** Reports web and video views, which start from the beginning in each new instance unless the app saves their place. */
import { objectsOf, stringsOf } from '../../flow/heap.ts';
import { PLAYERS, type Player } from '../../platform/views.ts';
import { changeOf, type Draft, ownPath, recreation } from '../draft.ts';
import { playerFix } from '../fixes/view-fixes.ts';
import { type Screen, STARTUP } from '../screen/screen.ts';
import { widgetOf } from '../screen/triggers.ts';
import { livesWithScreen } from '../variables.ts';
import { describeView, viewName } from './views.ts';

function draftsOf(screen: Screen, player: Player): Draft[] {
  const { className, loads, readsPlace, place } = player;
  const callsTo = (names: RegExp): ReturnType<Screen['callsTo']> =>
    screen.callsTo(({ owner, name }) => names.test(name) && owner.is(className));
  if (callsTo(readsPlace).some((step) => screen.runsIn(step, ['save', 'retain', 'pause', 'stop']))) return [];
  return screen.occurrences(callsTo(loads), STARTUP).flatMap((load) => {
    const view = objectsOf(load.step.receivers).find((each) => livesWithScreen(screen, each));
    if (!view || ownPath(screen, load).length === 0) return [];
    const change = changeOf(screen, [load], 'The view is loaded from the beginning');
    const name = viewName(screen, view, change.location.class);
    // The app's own pages, such as its help, lose only how far they were scrolled.
    const isBundled =
      load.step.external!.name.startsWith('loadData') || stringsOf(load.step.argument(0)).some((url) => url.startsWith('file:'));
    return {
      cause: `${name} place`,
      rule: 'unsaved-view',
      krType: 3,
      severity: screen.restartsOnRotation && !isBundled ? 'warning' : 'note',
      state: { kind: 'view', name, views: [widgetOf(screen, view)] },
      lostOn: screen.restarts,
      message: `The ${place} of ${describeView(screen, view)} is lost.`,
      reason: 'The platform does not save it, and the new instance loads the view from the beginning.',
      ...change,
      trace: [...change.trace, recreation(screen)],
      fix: playerFix(screen, view, player, change.location.class),
    };
  });
}

export function checkPlayers(screen: Screen): Draft[] {
  return screen.restarts.length > 0 ? PLAYERS.flatMap((player) => draftsOf(screen, player)) : [];
}
