/** Reports an activity that puts in a new fragment each time it is created, over the one that the platform has restored. */
import { objectsOf, type Step, type Thing } from '../../flow/heap.ts';
import { outerName, simpleName } from '../../flow/names.ts';
import { testsBefore } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { inputViewOf } from '../../platform/views.ts';
import { changeOf, type Draft, ownPath, point, recreation } from '../draft.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import { triggerOf, widgetOf } from '../screen/triggers.ts';
import { survivalOf } from '../survival.ts';
import { livesWithScreen } from '../variables.ts';

/** Whether the saved state, a restored fragment or stored data has a say in the replacement. */
function isInformed(screen: Screen, { entry, step }: Occurrence): boolean {
  const survival = survivalOf(screen);
  const tests = testsBefore(entry.frame, step);
  const fragment = step.frame.step(step.node.inputs[2]);
  const { steps } = sliceBack([fragment, ...tests], { through: () => true, within: (each) => screen.runsIn(each, STARTUP) });
  const asksManager = ({ external }: Step): boolean =>
    /^(findFragment|getFragment$|getFragments|getBackStack)/.test(external?.name ?? '');
  return [...steps].some(
    (each) => asksManager(each) || survival.isSavedState(each) || ![undefined, 'arguments'].includes(survival.keeperRead(each)),
  );
}

/** The text fields of a fragment's own layout, unless the app stores them as it goes. */
function fieldsOf(screen: Screen, fragment: Thing): Thing[] {
  const isOwn = (view: Thing): boolean => view.origin?.frame.receiver === fragment && livesWithScreen(screen, view);
  return [...screen.framework.views.facts.keys()].filter((view) => {
    const text = isOwn(view) && inputViewOf(view.type)?.property === 'text' ? view.cells.get('text') : undefined;
    if (!text || screen.entries.some(({ sources, gesture }) => gesture === 'text' && sources.has(view))) return false;
    return (
      text.reads.length > 0 &&
      survivalOf(screen)
        .savesOf([text])
        .every(({ keeper }) => keeper === 'bundle')
    );
  });
}

function draftOf(screen: Screen, start: Occurrence, replacements: Step[]): Draft | undefined {
  const site = ownPath(screen, start).at(0);
  const [fragment] = objectsOf(start.step.argument(1));
  if (!site || !fragment) return undefined;
  const isOther = (step: Step): boolean =>
    step.argument(0)[0] === start.step.argument(0)[0] && objectsOf(step.argument(1)).some((other) => other !== fragment);
  const moves = screen.occurrences(replacements.filter(isOther), ['event']).filter((move) => ownPath(screen, move).length > 0);
  const views = fieldsOf(screen, fragment).map((view) => widgetOf(screen, view));
  if (moves.length === 0 && views.length === 0) return undefined;

  const { owner } = site.frame.body.method;
  const language = screen.code.languageOf(owner);
  const name = simpleName(fragment.type.name);
  const replaced = point(screen, 'restore', site, `onCreate puts a new ${name} in the place of the restored fragment`);
  const typing = [{ ...triggerOf(screen, start), gestures: [{ kind: 'text' as const, widget: views[0] }] }];
  const change = views.length > 0 ? { trace: [], triggers: typing } : changeOf(screen, moves, 'Another fragment is shown');
  return {
    cause: outerName(owner.name),
    rule: 'replaced-fragment',
    krType: null,
    severity: views.length > 0 ? 'error' : 'warning',
    state: { kind: 'view', name: fragment.type.name, views, property: views.length > 0 ? 'text' : undefined },
    lostOn: screen.restarts,
    message:
      views.length > 0
        ? `The text typed into ${name} is lost.`
        : 'The screen goes back to its first fragment from the one that the user is on.',
    reason: 'onCreate replaces the fragment every time, which throws away the one that the platform has restored.',
    location: replaced.location!,
    ...change,
    trace: [...change.trace, recreation(screen), replaced],
    fix: {
      summary: 'Put in the first fragment only when there is no saved state.',
      language,
      code: '// In onCreate, in front of the transaction:\nif (savedInstanceState == null)',
    },
  };
}

export function checkFragments(screen: Screen): Draft[] {
  if (screen.restarts.length === 0) return [];
  const replacements = screen.callsTo(({ name, owner }) => name === 'replace' && owner.name.endsWith('.FragmentTransaction'));
  const starts = screen
    .occurrences(replacements, ['create'])
    .filter((start) => start.entry.frame.receiver === screen.framework.activity && screen.isImmediate(start));
  if (starts.some((start) => isInformed(screen, start))) return [];
  return starts.flatMap((start) => draftOf(screen, start, replacements) ?? []);
}
