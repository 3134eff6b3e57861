/** Reports what an event does to a view when the platform does not save it and a new instance does not do it again. */
import { type Cell, objectsOf, type Thing } from '../../flow/heap.ts';
import { outerName, simpleName } from '../../flow/names.ts';
import { testsBefore } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { inputViewOf, UNSAVED_PROPERTIES } from '../../platform/views.ts';
import { isWrittenThrough, userChanges } from '../changes.ts';
import { changeOf, type Draft, recreation } from '../draft.ts';
import { SEVERITIES, type Severity } from '../finding.ts';
import { viewFix } from '../fixes/view-fixes.ts';
import { makeupOf } from '../makeup.ts';
import { type Occurrence, once, type Screen, STARTUP } from '../screen/screen.ts';
import { widgetOf } from '../screen/triggers.ts';
import { survivalOf } from '../survival.ts';
import { livesWithScreen, variablesOf } from '../variables.ts';
import { lossesOf } from './fields.ts';

interface ViewLoss {
  cell: Cell;
  property: string;
  changes: Occurrence[];
  severity: Severity;
}

const NOUNS: Record<string, string> = { children: 'added content', page: 'current page', base: 'time', enabled: 'enabled state' };

/** Such as `the TextView total`. */
export function describeView(screen: Screen, view: Thing): string {
  const { idName, text } = widgetOf(screen, view);
  return `the ${simpleName(view.type.name)}${idName ? ` ${idName}` : text ? ` "${text}"` : ''}`;
}

/** Names a view by its id and the class that uses it, which unrelated edits leave alone. */
export function viewName(screen: Screen, view: Thing, userClass: string): string {
  return `${outerName(userClass)}.${widgetOf(screen, view).idName ?? simpleName(view.type.name)}`;
}

/** Whether a new instance sets the property from something that the event changes too, or from the saved state. */
function followsOtherState(screen: Screen, cell: Cell, change: Occurrence): boolean {
  const { isRestored, isGuarded, sourceWrites } = startOf(screen, cell);
  const { cells } = makeupOf(screen, change);
  const showsVariable = variablesOf(screen).some((variable) => cells.has(variable.cells[0]));
  if (showsVariable && cell.writes.some((step) => screen.runsIn(step, STARTUP))) return true;
  if (isRestored || (isGuarded && screen.runsWith(change, survivalOf(screen).stores))) return true;
  return screen.runsWith(change, sourceWrites);
}

/** What a new instance sets a property from. */
const startOf = once((cell: Cell, screen) => {
  const starts = screen.occurrences(cell.writes, STARTUP);
  const tests = starts.flatMap(({ entry, step }) => testsBefore(entry.frame, step));
  const values = starts.flatMap(({ step }) => step.node.inputs.slice(1).map((input) => step.frame.step(input)));
  const { steps, cells } = sliceBack([...values, ...tests], {
    within: (step) => screen.runsIn(step, STARTUP),
    through: () => true,
  });
  const sources = [...cells].filter((other) => other !== cell);
  return {
    isRestored:
      [...steps].some((step) => survivalOf(screen).isSavedState(step)) ||
      sources.some(({ owner, key }) => inputViewOf(owner.type)?.property === key),
    isGuarded: tests.length > 0,
    sourceWrites: sources.flatMap(({ writes }) => writes).filter((step) => screen.runsIn(step, ['event'])),
  };
});

/** Whether the restore of an input view sets the property again, through that view's listener. */
function isReplayed(screen: Screen, cell: Cell): boolean {
  return screen.occurrences(cell.writes, ['event']).some(({ entry }) => /^(text|check|item-select|slide)$/.test(entry.gesture!));
}

function severityOf(screen: Screen, cell: Cell, property: string, changes: Occurrence[]): Severity {
  if (
    UNSAVED_PROPERTIES.get(property) === 'subtle' ||
    changes.every(({ entry }) => /^(touch|other|key|back)$/.test(entry.gesture!))
  )
    return 'note';
  const isReadBack = cell.reads.some((step) => screen.runsIn(step, ['event']));
  const isEntered = changes.some((change) => makeupOf(screen, change).isInput);
  if (property === 'text' && isReadBack && isEntered) return 'error';
  return screen.restartsOnRotation ? 'warning' : 'note';
}

function lossOf(screen: Screen, view: Thing, property: string, cell: Cell): ViewLoss | undefined {
  const survival = survivalOf(screen);
  const freezes = screen.framework.views.facts.get(view)?.declaration?.attributes.get('android:freezesText') === true;
  if (property === 'text' && (freezes || view.cells.has('freezesText') || view.type.is('android.widget.EditText')))
    return undefined;
  if (view.type.is('android.widget.ProgressBar') || isReplayed(screen, cell)) return undefined;
  let changes = userChanges(screen, [cell]).filter((change) => screen.isImmediate(change) && !isBlanking(change, property));
  if (changes.length === 0 || survival.savesOf([cell]).length > 0) return undefined;
  const restores = survival.restoresOf([cell]);
  const lostWrites = lossesOf(screen).flatMap(({ fate, severity }) =>
    severity === 'note' ? [] : fate.changes.map(({ step }) => step),
  );
  const isPassing = (change: Occurrence): boolean =>
    screen.alongside(change, cell.writes).some((step) => !screen.isImmediate({ entry: change.entry, step }));
  changes = changes.filter(
    (change) =>
      !isPassing(change) &&
      !(screen.runsAtStart(change.step) && property !== 'children') &&
      !isWrittenThrough(screen, change, [cell], restores) &&
      !followsOtherState(screen, cell, change) &&
      !screen.runsWith(change, lostWrites),
  );
  return changes.length > 0 ? { cell, property, changes, severity: severityOf(screen, cell, property, changes) } : undefined;
}

/** Emptying a view leaves nothing to lose. */
function isBlanking({ step }: Occurrence, property: string): boolean {
  if (property === 'children')
    return step.external!.name !== 'addView' || objectsOf(step.argument(0)).some(({ type }) => inputViewOf(type));
  return (
    (property === 'text' || property === 'image') && step.argument(0).every(({ constant }) => constant === '' || constant === 0)
  );
}

function draftOf(screen: Screen, group: ViewLoss[]): Draft {
  const [{ cell, property, changes, severity }] = group;
  const noun = NOUNS[property] ?? property;
  const described = describeView(screen, cell.owner);
  const change = changeOf(screen, changes, `The ${noun} of ${described} changes`);
  const views = [...new Set(group.map((loss) => loss.cell.owner))];
  const name = viewName(screen, cell.owner, change.location.class);
  const others =
    views.length > 1 ? `, along with changes to ${views.length === 2 ? 'another view' : `${views.length - 1} other views`}` : '';
  return {
    cause: `${name} ${property}`,
    rule: 'unsaved-view',
    krType: 3,
    severity,
    state: { kind: 'view', name, views: views.map((view) => widgetOf(screen, view)), property },
    lostOn: screen.restarts,
    message: `The ${noun} of ${described} is lost${others}.`,
    reason: `The platform does not save a view's ${noun}, and the new instance does not set it again.`,
    ...change,
    trace: [...change.trace, recreation(screen)],
    fix: viewFix(screen, cell.owner, property, change.location.class),
  };
}

export function checkViews(screen: Screen): Draft[] {
  if (screen.restarts.length === 0) return [];
  const losses: ViewLoss[] = [];
  for (const [view, { inflation }] of screen.framework.views.facts) {
    for (const [property, cell] of view.cells) {
      if (typeof property !== 'string' || !UNSAVED_PROPERTIES.has(property) || !inflation) continue;
      const loss =
        screen.occurrences(cell.writes, ['event']).length > 0 &&
        livesWithScreen(screen, view) &&
        lossOf(screen, view, property, cell);
      if (loss) losses.push(loss);
    }
  }
  const rank = ({ severity, property }: ViewLoss): number => SEVERITIES.indexOf(severity) * 2 + Number(property !== 'text');
  const groups: ViewLoss[][] = [];
  for (const loss of losses.sort((a, b) => rank(a) - rank(b))) {
    const steps = loss.changes.map(({ step }) => step);
    const group = groups.find(([first]) => first.changes.some((change) => screen.runsWith(change, steps)));
    if (group) group.push(loss);
    else groups.push([loss]);
  }
  return groups.map((group) => draftOf(screen, group));
}
