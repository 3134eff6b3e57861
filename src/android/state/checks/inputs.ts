/** Reports what the user enters directly into a view, when the platform's own saving of it fails or is undone. */
import type { View } from '../../app/model.ts';
import { reaches } from '../../flow/control.ts';
import type { Cell, Step, Thing } from '../../flow/heap.ts';
import { outerName, simpleName } from '../../flow/names.ts';
import { guardsAlong, pathTo } from '../../flow/order.ts';
import { sliceForward } from '../../flow/slice.ts';
import { ACTIVITY, isDialogOrBuilder } from '../../platform/classes.ts';
import { backFinishes } from '../../platform/lifecycle.ts';
import { inputViewOf } from '../../platform/views.ts';
import { isInAdapter, isInManagedDialog, opensDialog } from '../changes.ts';
import { type Draft, locate, ownPath, placeOf, point, recreation } from '../draft.ts';
import type { Fix, GestureKind } from '../finding.ts';
import { superFix } from '../fixes/screen-fixes.ts';
import { draftFix, inputFix, overwriteFix } from '../fixes/view-fixes.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import { triggerOf, widgetOf } from '../screen/triggers.ts';
import { isDurable, survivalOf } from '../survival.ts';
import { livesWithScreen } from '../variables.ts';
import { describeView, viewName } from './views.ts';

/** An input view whose value the app reads. */
interface Input {
  view: Thing;
  cell: Cell;
  property: string;
  made: Occurrence[];
  /** Where the app's own code makes the view, and where it reads it. */
  site: Step;
  read: Step;
}

type Fault = Pick<Draft, 'rule' | 'krType' | 'severity' | 'lostOn' | 'reason'> & { at: Step; what: string; fix: Fix };

const GESTURES: Record<string, GestureKind> = { text: 'text', checked: 'check', selection: 'item-select' };
const NOUNS: Record<string, string> = { text: 'The text typed into', checked: 'The state of', selection: 'The choice in' };

function isReadOnly({ attributes }: View): boolean {
  const values = ['enabled', 'focusable', 'editable'].map((name) => attributes.get(`android:${name}`));
  return values.includes(false) || values.includes(0);
}

function inputsOf(screen: Screen): Input[] {
  const views = new Set(screen.externalCalls.flatMap(({ reads }) => reads.map(({ owner }) => owner)));
  const dialogViews = screen.callsTo(({ name, owner }) => /^set(Content)?View$/.test(name) && isDialogOrBuilder(owner));
  return [...views].flatMap((view) => {
    const property = inputViewOf(view.type)?.property;
    const cell = property === undefined ? undefined : view.cells.get(property);
    const { declaration, inflation } = screen.framework.views.facts.get(view) ?? {};
    if (!cell || !view.origin || (!inflation && view.origin.node.kind !== 'new')) return [];
    if (declaration && isReadOnly(declaration)) return [];
    const made = screen.occurrences([...(inflation?.steps ?? [view.origin])], ['event', ...STARTUP]);
    const site = made[0] && ownPath(screen, made[0]).at(-1);
    const read = screen.occurrences(cell.reads, ['event']).flatMap((each) => ownPath(screen, each).slice(-1))[0];
    // A row belongs to its adapter, and a dialog's views go with the dialog.
    const isGivenToDialog = dialogViews.some((step) => step.argument(0).includes(view));
    const isElsewhere = (each: Occurrence): boolean =>
      isInAdapter(each) || isInManagedDialog(each) || (each.entry.phase === 'event' && opensDialog(screen, each));
    const owner = made[0]?.entry.frame.receiver;
    if (!site || !read || isGivenToDialog || made.some(isElsewhere)) return [];
    if (made[0].entry.phase !== 'event' && !livesWithScreen(screen, owner!)) return [];
    return [{ view, cell, property: property!, made, site, read }];
  });
}

/** Whether the app keeps the value itself: as the screen is left, or as soon as it changes. */
function isKeptByApp(screen: Screen, { view, cell }: Input): boolean {
  const survival = survivalOf(screen);
  if (survival.savesOf([cell]).length > 0 || survival.restoresOf([cell]).some(({ keeper }) => keeper === 'bundle')) return true;
  // Some apps carry the views themselves over to the new instance.
  const carried = screen
    .occurrences(screen.externalCalls, ['save', 'retain'])
    .flatMap(({ step }) => step.reads.flatMap(({ things }) => things));
  if (carried.some((thing) => thing === view || thing === view.origin?.frame.receiver)) return true;
  const listeners = screen.entries.filter(({ sources }) => sources.has(view));
  return listeners.some((entry) => survival.stores.some(({ frame }) => screen.framesOf(entry).has(frame)));
}

/** Why the platform does not bring the view's value back, if it does not. */
function whyUnsaved(screen: Screen, { view, made }: Input): string | undefined {
  const { facts } = screen.framework.views;
  const { id, declaration, inflation } = facts.get(view) ?? {};
  if (!inputViewOf(view.type)!.saved) return `A ${simpleName(view.type.name)} does not save its value`;
  if (made.every(({ entry }) => entry.phase === 'event'))
    return 'An event adds the view, and the new instance does not add it again';
  if (id === undefined && !view.cells.has('id')) return 'The view has no id, so the platform does not save it';
  const isOff = (thing: Thing, name: string): boolean =>
    facts.get(thing)?.declaration?.attributes.get(`android:${name}`) === false ||
    (thing.cells.get(name)?.writes.some((step) => step.argument(0).every(({ constant }) => constant === 0)) ?? false);
  if (isOff(view, 'saveEnabled')) return 'The view turns saveEnabled off';
  for (let each: Thing | undefined = view; each; each = facts.get(each)?.parent) {
    if (isOff(each, 'saveFromParentEnabled')) return 'The view or one of its parents turns saveFromParentEnabled off';
  }
  const atStart = made.filter(({ entry }) => entry.phase !== 'event');
  if (atStart.every(({ entry }) => /^on(Post)?Resume/.test(entry.frame.body.method.name))) {
    return 'The view is made in onResume, after the platform has restored the views';
  }
  const isRepeated = atStart.some(({ entry, step }) => pathTo(entry.frame, step).some(({ node }) => reaches(node, node)));
  const hasTwin = inflation?.views.some((other) => other !== view && facts.get(other)!.id === id && other.type === view.type);
  return declaration && !view.cells.has('id') && (isRepeated || hasTwin)
    ? 'Several views share its id, so the platform gives them all the value of the last'
    : undefined;
}

function overwriteOf(screen: Screen, { cell }: Input): Occurrence | undefined {
  return screen.occurrences(cell.writes, ['resume']).find((write) => {
    if (!screen.isImmediate(write) || !/Resume/.test(write.entry.frame.body.method.name)) return false;
    // A test of a flag or of the view's own value is how apps load a form only once.
    const guards = guardsAlong(pathTo(write.entry.frame, write.step));
    const isNullCheck = guards.every(
      ({ frame, test }) => test.inputs.length === 1 && frame.values[test.inputs[0].id].some(({ origin }) => origin),
    );
    return isNullCheck && ownPath(screen, write).length > 0;
  });
}

/** The activity's own override that never reaches the framework's. */
function missingSuper(screen: Screen): Step | undefined {
  const { activity } = screen.framework;
  const entry = screen.entries.find(({ frame }) => {
    const { name, parameters, owner } = frame.body.method;
    if (frame.receiver !== activity || !/^on(Save|Restore)InstanceState$/.test(name) || parameters.length !== 1) return false;
    return screen.code.isOwn(owner) && screen.callsTo((method) => method.name === name && method.owner.is(ACTIVITY)).length === 0;
  });
  return entry?.frame.step(entry.frame.body.nodes[0]);
}

/** Whether the value is stored when the user asks, and so is a draft until then. */
function isDraft(screen: Screen, { cell, property }: Input): boolean {
  const isReadOnBack = screen.occurrences(cell.reads, ['event']).some(({ entry }) => entry.gesture === 'back');
  if (property !== 'text' || isReadOnBack) return false;
  const survival = survivalOf(screen);
  const { steps } = sliceForward(cell.reads, { through: ({ owner }) => !inputViewOf(owner.type) });
  return [...steps].some((step) => isDurable(survival.keeperWritten(step) ?? 'memory'));
}

function faultOf(screen: Screen, input: Input): Fault | undefined {
  if (isKeptByApp(screen, input)) return undefined;
  const { code, restarts } = screen;
  const lost = { krType: 3, severity: 'error', lostOn: restarts } as const;
  const unsaved = whyUnsaved(screen, input);
  if (unsaved) {
    const fix = inputFix(screen, input.view, unsaved, input.read.frame.body.method.owner.name);
    return { ...lost, rule: 'unsaved-view', reason: `${unsaved}.`, at: input.site, what: 'The view is made here', fix };
  }
  const override = missingSuper(screen);
  if (override) {
    const { method } = override.frame.body;
    const reason = `${placeOf(override)} does not call super, which is what saves and restores the views.`;
    return {
      ...lost,
      rule: 'missing-super',
      reason,
      at: override,
      what: 'There is no super call here',
      fix: superFix(code, method),
    };
  }
  const overwrite = overwriteOf(screen, input);
  if (overwrite) {
    const at = ownPath(screen, overwrite).at(-1)!;
    const reason = 'onResume sets the view each time, after the platform has restored it.';
    const fix = overwriteFix(code, at.frame.body.method.owner);
    return {
      ...lost,
      lostOn: ['pause', 'stop', ...restarts],
      rule: 'overwritten-view',
      reason,
      at,
      what: 'The view is overwritten here',
      fix,
    };
  }
  if (!backFinishes(screen.activity, code.app.manifest) || !isDraft(screen, input)) return undefined;
  const reason = 'Only the platform saves it, in onSaveInstanceState, which does not run when the user leaves with Back.';
  return {
    rule: 'unreliable-save',
    krType: 1,
    severity: 'note',
    lostOn: ['back'],
    reason,
    at: input.site,
    what: 'The view is made here',
    fix: draftFix(screen, input.view, input.read.frame.body.method.owner.name),
  };
}

function draftOf(screen: Screen, inputs: Input[], { at, what, ...fault }: Fault): Draft {
  const [{ view, property, read, made }] = inputs;
  const location = locate(screen, at);
  const name = viewName(screen, view, location.class);
  const { gestures } = triggerOf(screen, made[0]);
  const others =
    inputs.length > 1 ? `, along with ${inputs.length === 2 ? 'another input' : `${inputs.length - 1} other inputs`}` : '';
  const exit = fault.lostOn.includes('back') ? ({ kind: 'exit', message: 'The user presses Back' } as const) : recreation(screen);
  return {
    ...fault,
    cause: fault.rule === 'missing-super' ? outerName(location.class) : `${name} ${property}`,
    state: { kind: 'view', name, views: inputs.map((input) => widgetOf(screen, input.view)), property },
    message: `${NOUNS[property] ?? 'The value of'} ${describeView(screen, view)} is lost${others}.`,
    location,
    trace: [point(screen, 'change', at, what), point(screen, 'use', read, `${placeOf(read)} reads what the user entered`), exit],
    triggers: [
      { screen: screen.name, gestures: [...gestures, { kind: GESTURES[property] ?? 'slide', widget: widgetOf(screen, view) }] },
    ],
  };
}

export function checkInputs(screen: Screen): Draft[] {
  const groups = new Map<string, { fault: Fault; inputs: Input[] }>();
  for (const input of inputsOf(screen).sort((a, b) => Number(b.property === 'text') - Number(a.property === 'text'))) {
    const fault = faultOf(screen, input);
    if (!fault || fault.lostOn.length === 0) continue;
    if (!groups.has(fault.reason)) groups.set(fault.reason, { fault, inputs: [] });
    groups.get(fault.reason)!.inputs.push(input);
  }
  return [...groups.values()].map(({ fault, inputs }) => draftOf(screen, inputs, fault));
}
