import { createHash } from 'node:crypto';
import { InputError, messageOf } from '../../base/errors.ts';
import type { App } from '../app/model.ts';
import type { Method } from '../flow/program.ts';
import { ACTIVITY } from '../platform/classes.ts';
import { checkCompose } from './checks/compose.ts';
import { checkDialogs } from './checks/dialogs.ts';
import { checkFields } from './checks/fields.ts';
import { checkFragments } from './checks/fragments.ts';
import { checkInputs } from './checks/inputs.ts';
import { checkPlayers } from './checks/players.ts';
import { checkSettings } from './checks/settings.ts';
import { Singletons } from './checks/singletons.ts';
import { checkViewModels } from './checks/view-models.ts';
import { checkViews } from './checks/views.ts';
import { AppCode } from './code.ts';
import type { Check, Draft } from './draft.ts';
import { type Analysis, type Finding, SEVERITIES, type Transition } from './finding.ts';
import { Nameless } from './nameless.ts';
import { Screen } from './screen/screen.ts';
import { transitionsOf } from './screen/triggers.ts';

const CHECKS: Check[] = [
  checkFields,
  checkInputs,
  checkViews,
  checkPlayers,
  checkFragments,
  checkDialogs,
  checkSettings,
  checkCompose,
  checkViewModels,
];
const MAX_TRIGGERS = 8;
const NO_CLASS = 'the launcher has no code in these files, so the app is packed or a split is missing';

const rankOf = ({ severity }: Pick<Finding, 'severity'>): number => SEVERITIES.indexOf(severity);

/** Adds what one screen says to the finding with the same cause. The screen where it is worst gives the wording. */
function addDraft(findings: Map<string, Finding>, screen: string, { cause, ...draft }: Draft): void {
  const id = createHash('sha256').update(`${draft.rule} ${cause}`).digest('hex').slice(0, 10);
  const known = findings.get(id);
  const [worse, other] = !known || rankOf(draft) < rankOf(known) ? [draft, known] : [known, draft];
  findings.set(id, {
    id,
    ...worse,
    screens: [...new Set([...(known?.screens ?? []), screen])],
    lostOn: [...new Set([...worse.lostOn, ...(other?.lostOn ?? [])])],
    triggers: [...worse.triggers, ...(other?.triggers ?? [])].slice(0, MAX_TRIGGERS),
  });
}

/** Finds the state that an app loses on restart. Each activity is solved and checked on its own. */
export function analyse(app: App): Analysis {
  const code = new AppCode(app);
  const findings = new Map<string, Finding>();
  const transitions = new Map<string, Transition>();
  const incomplete = new Map<string, string>();
  const reached = new Set<Method>();
  const singletons = new Singletons(code);
  const nameless = code.hasNames ? undefined : new Nameless();
  const report = (screen: string, draft: Draft): void => addDraft(findings, screen, nameless?.restate(draft) ?? draft);
  for (const activity of app.manifest.activities) {
    const type = code.classNamed(activity.name);
    if (!type.definition && activity.launcher !== undefined && !type.is(ACTIVITY))
      incomplete.set(`${type.name}.onCreate`, NO_CLASS);
    if (!code.isAnalysed(type)) continue;
    try {
      const screen = new Screen(code, activity);
      const { frames, failures } = screen.framework.solver;
      for (const { body } of frames) reached.add(body.method);
      for (const [{ owner, name }, error] of failures) incomplete.set(`${owner.name}.${name}`, error.message);
      for (const transition of transitionsOf(screen)) transitions.set(JSON.stringify(transition), transition);
      for (const check of CHECKS) for (const draft of check(screen)) report(screen.name, draft);
      for (const draft of singletons.check(screen)) report(screen.name, draft);
    } catch (error) {
      if (error instanceof InputError) throw error;
      incomplete.set(`${type.name}.onCreate`, messageOf(error));
    }
  }
  for (const { screen, draft } of singletons.handOvers()) report(screen, draft);
  return {
    findings: [...findings.values()].sort((a, b) => rankOf(a) - rankOf(b) || (a.state.name < b.state.name ? -1 : 1)),
    transitions: [...transitions.values()],
    incomplete: [...incomplete].map(([method, reason]) => ({ method, reason })),
    reachedMethods: reached.size,
  };
}
