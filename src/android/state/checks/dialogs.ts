/** Reports dialogs and popups that the app shows itself, and that a new instance does not show again. */
import { requiresZero } from '../../flow/control.ts';
import { objectsOf, type Step } from '../../flow/heap.ts';
import { outerName, simpleName } from '../../flow/names.ts';
import { guardsAlong, pathTo, testsBefore } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { isPopup } from '../../platform/classes.ts';
import { accessOf } from '../../platform/storage.ts';
import { actionModeStarts, isInManagedDialog, plainShows } from '../changes.ts';
import { changeOf, type Draft, ownPath, placeOf, recreation } from '../draft.ts';
import { dialogFix } from '../fixes/screen-fixes.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import { keysOf, survivalOf } from '../survival.ts';

const OBSERVES = /^(observe|collect|subscribe|onEach)/;

/** Whether a dialog shown at start is shown on the first start only: without saved state, or until a flag is stored. */
function isShownOnce(screen: Screen, show: Occurrence): boolean {
  const survival = survivalOf(screen);
  const stored = screen.alongside(show, survival.stores).flatMap(keysOf);
  return guardsAlong(pathTo(show.entry.frame, show.step)).some((guard) => {
    const { frame, test } = guard;
    if (requiresZero(guard) && survival.isSavedState(frame.step(test.inputs[0]))) return true;
    const { steps } = sliceBack([frame.step(test)], { through: () => true, within: (step) => screen.runsIn(step, STARTUP) });
    return [...steps].some(
      (step) => step.external && !accessOf(step.external)?.writes && keysOf(step).some((key) => stored.includes(key)),
    );
  });
}

/** Whether a new instance decides from saved or lasting state to show the dialog. */
function isShownAgain(screen: Screen, show: Occurrence): boolean {
  if (isShownOnce(screen, show)) return false;
  const tests = testsBefore(show.entry.frame, show.step);
  const { steps, cells } = sliceBack(tests, { through: () => true, within: (step) => screen.runsIn(step, STARTUP) });
  const survival = survivalOf(screen);
  const isRemembered = [...cells].some(
    ({ owner, writes }) => survival.lasting.has(owner) && writes.some((step) => screen.runsIn(step, ['event'])),
  );
  const isObserved = pathTo(show.entry.frame, show.step).some(({ external }) => OBSERVES.test(external?.name ?? ''));
  return isRemembered || isObserved || [...steps].some((step) => survival.isSavedState(step));
}

function titleOf(screen: Screen, show: Occurrence): string | undefined {
  for (const setter of [/^(setTitle|title)$/, /^(setMessage|content)$/]) {
    const calls = screen.callsTo(({ name }) => setter.test(name)).filter(({ frame }) => frame === show.step.frame);
    const call = screen.alongside(show, calls).findLast(({ node }) => node.offset < show.step.node.offset);
    const text = call && screen.framework.resources.textOf(call.argument(0));
    if (text) return text.length > 40 ? `${text.slice(0, 39).trimEnd()}…` : text;
  }
  return undefined;
}

/** Tells apart the dialogs of one class without line numbers or the numbers of anonymous classes. */
function causeOf(screen: Screen, site: Step, title: string | undefined): string {
  const { method, nodes } = site.frame.body;
  const calls = nodes.filter(
    (node) => node.kind === 'call' && site.node.kind === 'call' && node.operand.method.name === site.node.operand.method.name,
  );
  const name = method.name.replace(/\$(lambda[$-])?\d+/g, '');
  const [label = ''] = nodes.flatMap(({ kind, operand }) => {
    if (kind !== 'constant') return [];
    return typeof operand === 'string' ? operand : (screen.code.app.resources.name(operand)?.name ?? []);
  });
  return `${outerName(method.owner.name)}.${name} ${title ?? `${label} ${calls.indexOf(site.node)}`}`;
}

function draftOf(screen: Screen, site: Step, shows: Occurrence[]): Draft {
  const [show] = shows;
  const types = [show.step.external!.owner, ...objectsOf(show.step.receivers).map(({ type }) => type)];
  const isMenu = types.some(isPopup);
  const isProgress = types.some((type) => type.is('android.app.ProgressDialog'));
  const titles = new Set(shows.map((each) => titleOf(screen, each)));
  const title = titles.size === 1 ? [...titles][0] : undefined;
  const isActionMode = show.step.external!.name.endsWith('ActionMode');
  const noun = isMenu ? 'popup' : isActionMode ? 'contextual action bar' : isProgress ? 'progress dialog' : 'dialog';
  const change = changeOf(screen, shows, `The ${noun} is shown`);
  const { owner, name } = site.frame.body.method;
  return {
    cause: causeOf(screen, site, title),
    rule: 'lost-dialog',
    krType: 3,
    severity: isMenu || !screen.restartsOnRotation ? 'note' : 'warning',
    state: { kind: 'dialog', name: `${owner.name}.${name}` },
    lostOn: screen.restarts,
    message: `The ${noun} ${title ? `"${title}" ` : ''}that ${placeOf(site)} shows vanishes.`,
    reason: `It belongs to the old ${simpleName(screen.name)}, and nothing shows it again in the new one.`,
    ...change,
    trace: [...change.trace, recreation(screen)],
    fix:
      isMenu || isActionMode
        ? {
            summary: 'Note in onSaveInstanceState that it is open, and open it again at start.',
            language: screen.code.languageOf(owner),
          }
        : dialogFix(screen.code, owner, title),
  };
}

export function checkDialogs(screen: Screen): Draft[] {
  if (screen.restarts.length === 0) return [];
  const shows = screen
    .occurrences([...plainShows(screen), ...actionModeStarts(screen)], ['event', ...STARTUP])
    .filter((show) => !isInManagedDialog(show));
  const sites = new Map<Step['node'], { site: Step; lost: Occurrence[]; returns: boolean }>();
  for (const show of shows) {
    const site = ownPath(screen, show).at(-1);
    if (!site) continue;
    if (!sites.has(site.node)) sites.set(site.node, { site, lost: [], returns: false });
    const known = sites.get(site.node)!;
    if (show.entry.phase === 'event' || isShownOnce(screen, show)) known.lost.push(show);
    else if (isShownAgain(screen, show)) known.returns = true;
  }
  return [...sites.values()]
    .filter(({ lost, returns }) => lost.length > 0 && !returns)
    .map(({ site, lost }) => draftOf(screen, site, lost));
}
