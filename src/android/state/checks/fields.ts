/** Reports the variables that a restart loses. Those of one class that one event changes make one finding. */
import { ACCESS } from '../../../formats/dex/dex-file.ts';
import type { Thing } from '../../flow/heap.ts';
import { descriptorOf, outerName, simpleName, sourceName } from '../../flow/names.ts';
import type { Field } from '../../flow/program.ts';
import { isAdapter, isComponent } from '../../platform/classes.ts';
import { changeOf, type Draft, placeOf, point } from '../draft.ts';
import { SEVERITIES, type Severity, type State } from '../finding.ts';
import { fieldFix } from '../fixes/field-fix.ts';
import { localHolding } from '../locals.ts';
import { isReset } from '../makeup.ts';
import { once, type Screen } from '../screen/screen.ts';
import { widgetOf } from '../screen/triggers.ts';
import { type Variable, variablesOf } from '../variables.ts';
import type { Fate } from './field-evidence.ts';
import { fateOf } from './field-fate.ts';
import { severityOf, viewsOf } from './field-severity.ts';

export interface Loss {
  variable: Variable;
  fate: Fate;
  severity: Severity;
}

const CAPTURED = /^f\$\d/;

/** The worst first. */
export const lossesOf = once((screen: Screen): Loss[] => {
  const losses = variablesOf(screen).flatMap((variable) => {
    const fate = fateOf(screen, variable);
    return fate ? [{ variable, fate, severity: severityOf(screen, variable, fate) }] : [];
  });
  const order = ({ severity }: Loss): number => SEVERITIES.indexOf(severity);
  return losses.sort((a, b) => order(a) - order(b) || (a.variable.field.name < b.variable.field.name ? -1 : 1));
});

/** An adapter, a listener or a presenter. That the screen does not save it is one cause, whatever it holds. */
const isHelper = ({ type }: Thing): boolean => !isComponent(type);

function sharesCause(screen: Screen, first: Loss, second: Loss): boolean {
  if (first.fate.rule !== second.fate.rule || first.fate.lostOn.join() !== second.fate.lostOn.join()) return false;
  if (first.variable.field === second.variable.field) return true;
  if (first.variable.holder === second.variable.holder && isHelper(first.variable.holder)) return true;
  // An adapter often has a copy of what its screen holds.
  const holders = [first.variable.holder, second.variable.holder];
  if (holders[0] !== holders[1] && !holders.some(({ type }) => isAdapter(type))) {
    return first.fate.changes[0].step === second.fate.changes[0].step;
  }
  const steps = second.fate.changes.map(({ step }) => step);
  return first.fate.changes.some((change) => !isReset(change.step) && screen.runsWith(change, steps));
}

export function stateField({ owner, declarer, name, type, access }: Field): NonNullable<State['fields']>[number] {
  return { class: declarer ?? owner.name, name, type, static: (access & ACCESS.static) !== 0 };
}

/** A variable that a lambda captures has no name of its own, and goes by its type. */
function fieldName({ name, type }: Field): string {
  return CAPTURED.test(name) ? simpleName(type) : sourceName(name);
}

/** A debug build names a captured variable where its object is made. */
function nameOf({ field, cells }: Variable): string {
  const origin = CAPTURED.test(field.name) ? cells[0].things[0]?.origin : undefined;
  const isOfType = (descriptor: string): boolean => descriptor === descriptorOf(field.type);
  return (origin && localHolding(origin.frame.body.method, origin.node, isOfType)) ?? fieldName(field);
}

function draftOf(screen: Screen, group: Loss[]): Draft {
  const [{ variable, fate, severity }] = group;
  const fields = [...new Set(group.map((loss) => loss.variable.field))];
  const names = fields.map((field) => nameOf(group.find((loss) => loss.variable.field === field)!.variable));
  const { owner } = variable.field;
  const name = `${outerName(owner.name)}.${names[0]}`;
  const changes = fate.changes.toSorted((a, b) => Number(isReset(a.step)) - Number(isReset(b.step)));
  const change = changeOf(screen, changes, `${names[0]} changes`);
  const use = screen.code.owns(variable.use.step.frame) ? [variable.use.step] : [];
  const others = [...new Set(names)].slice(1).join(', ');
  return {
    cause:
      isHelper(variable.holder) && owner.name === outerName(owner.name)
        ? owner.name
        : `${outerName(owner.name)}.${fieldName(variable.field)}`,
    rule: fate.rule,
    krType: fate.krType,
    severity,
    state: {
      kind: 'field',
      name,
      fields: fields.map(stateField),
      views: viewsOf(variable).map((view) => widgetOf(screen, view)),
    },
    lostOn: fate.lostOn,
    message: `The user's change to ${simpleName(outerName(owner.name))}.${names[0]} is lost${others && `, along with ${others}`}.`,
    reason: fate.reason,
    ...change,
    trace: [...change.trace, ...use.map((step) => point(screen, 'use', step, `${placeOf(step)} uses it later`)), ...fate.points],
    fix: fieldFix(screen, variable.holder, fields, fate),
  };
}

export function checkFields(screen: Screen): Draft[] {
  const groups: Loss[][] = [];
  for (const loss of lossesOf(screen)) {
    const group = groups.find(([first]) => sharesCause(screen, first, loss));
    if (group) group.push(loss);
    else groups.push([loss]);
  }
  return groups.map((group) => draftOf(screen, group));
}
