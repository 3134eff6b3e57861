/** Ties a finding to what can be seen of it in a running app. */
import type { Finding, Gesture, Widget as FoundWidget } from '../state/finding.ts';
import type { Widget } from './device.ts';
import { differences, type Reading, type Readings, SCREEN } from './readings.ts';
import { locate, titleOf } from './screen.ts';
import type { Step } from './steps.ts';
import { initialReadings, type Moment } from './walk.ts';

/** How many widgets away from a text field its label may be. */
const NEARBY = 6;
const DISPATCHED = new Set<Gesture['kind']>(['click', 'options-item', 'context-item', 'menu-item']);

export function fieldsOf({ state }: Finding): string[] {
  return (state.fields ?? []).map((field) => `${field.class}.${field.name}`);
}

function nameOf(method: { class: string; method: string }): string {
  return `${method.class}.${method.method}`;
}

/** The gestures that run the change point, without those that only lead up to them. */
function finalGestures({ triggers }: Finding): Gesture[] {
  return triggers.flatMap(({ gestures }) => gestures.slice(-1));
}

export function methodsToWatch(finding: Finding): string[] {
  const callbacks = finding.state.kind === 'compose' ? finalGestures(finding).flatMap(({ callback }) => callback ?? []) : [];
  return [finding.location, ...callbacks].map(nameOf);
}

/** Whether the step acts on the widget that the analysis found for the gesture. */
export function makesGesture(step: Step, { widget }: Gesture): boolean {
  if (!widget || !('target' in step)) return false;
  if (widget.idName !== undefined && widget.idName === step.target.id) return true;
  return Boolean(widget.text) && widget.text?.toLowerCase() === step.target.label?.toLowerCase();
}

/** A Compose text field may have no label of its own, and then goes by a text that is close to it in the tree. */
function typesNear(label: string | undefined, { screen }: Moment, step: Step): boolean {
  const field = step.kind === 'type' ? locate(screen, step.target) : undefined;
  if (field === undefined) return false;
  return screen.widgets.slice(Math.max(0, field - NEARBY), field + NEARBY).some(({ text }) => text === label);
}

/** R8 merges many lambdas into one method, so in Compose the label of what was used or opened must agree too. */
function changesComposeState(finding: Finding, previous: Moment, { step, screen, window, ran }: Moment): boolean {
  const isMade = (gesture: Gesture): boolean => {
    if (ran && gesture.callback && !ran.includes(nameOf(gesture.callback))) return false;
    // A field with another label may still be the one, but only a callback that ran can tell.
    const mayBeNear = step.kind === 'type' && (step.target.label === undefined || (ran && gesture.callback));
    return (
      makesGesture(step, gesture) ||
      Boolean(mayBeNear && gesture.kind === 'text' && typesNear(gesture.widget?.text, previous, step))
    );
  };
  if (finalGestures(finding).some(isMade)) return true;
  if (ran && !methodsToWatch(finding).some((method) => ran.includes(method))) return false;
  const labels = (finding.state.views ?? []).flatMap(({ text }) => text ?? []);
  const isOpened = screen.window !== 'activity' && window !== previous.window;
  return labels.length === 0 ? ran !== undefined : isOpened && labels.includes(titleOf(screen));
}

/** Whether the step that led to the trail's moment at `index` ran the change point. */
function runsChangePoint(finding: Finding, trail: readonly Moment[], index: number): boolean {
  const { step, ran } = trail[index];
  if (finding.state.kind === 'compose') return index > 0 && changesComposeState(finding, trail[index - 1], trail[index]);
  const gestures = finalGestures(finding);
  const isNamedStep = gestures.some((gesture) => makesGesture(step, gesture));
  if (!ran) return isNamedStep;
  // A callback that serves many widgets, such as onOptionsItemSelected, also runs for the others.
  const changePoint = nameOf(finding.location);
  const isOwnBranch = ({ kind, callback, widget }: Gesture): boolean =>
    DISPATCHED.has(kind) && callback !== undefined && nameOf(callback) === changePoint && widget?.idName !== undefined;
  return ran.includes(changePoint) && (isNamedStep || gestures.length === 0 || !gestures.every(isOwnBranch));
}

/** Whether the change point has run since the user came to this activity. Typing needs none of the app's code. */
export function changePointRan(finding: Finding, trail: readonly Moment[]): boolean {
  if (finalGestures(finding).some(({ callback }) => callback === undefined)) return true;
  const { start } = trail[trail.length - 1].visit;
  return trail.some((_, index) => index >= start && runsChangePoint(finding, trail, index));
}

function isView(widget: Widget, view: FoundWidget): boolean {
  if (view.idName !== undefined) return view.idName === widget.id;
  return view.class !== undefined && [widget.type, ...(widget.handlers ?? [])].includes(view.class) && widget.id === undefined;
}

/** Whether the reading belongs to one of the views whose state the finding says is lost. */
export function namesView({ state, screens }: Finding, { screen, readings }: Moment, name: string): boolean {
  const widget = readings.get(name)?.widget;
  if (state.kind !== 'view' || !widget || !screens.includes(screen.activity ?? '')) return false;
  return state.views?.some((view) => isView(widget, view)) ?? false;
}

/** The readings that show a property as the scanner names it. Any other property may show in any reading. */
const SHOWN_IN: Record<string, Reading['property'][] | undefined> = {
  text: ['text'],
  checked: ['checked'],
  visibility: ['visibility'],
  enabled: ['disabled'],
  image: ['image'],
};

/** A field that goes from null to empty has nothing to lose. */
function isEmpty(value: string | undefined): boolean {
  return value === undefined || ['null', '""', '[]', '{}'].includes(value);
}

function changedFields(finding: Finding, trail: readonly Moment[], initial: Readings): string[] {
  const { readings } = trail[trail.length - 1];
  return (finding.state.fields ?? []).flatMap((field) => {
    const name = `${field.class}.${field.name}`;
    // A static field may have been set on any earlier screen.
    const first = (field.static ? trail.find((moment) => moment.readings.has(name))?.readings : initial)?.get(name)?.value;
    const value = readings.get(name)?.value;
    return value === undefined || value === first || (isEmpty(value) && isEmpty(first)) ? [] : [name];
  });
}

/** The names of the readings that hold the finding's state and that differ from their initial values at the trail's end. */
export function changedState(finding: Finding, trail: readonly Moment[]): string[] {
  const { state, screens } = finding;
  const now = trail[trail.length - 1];
  const previous = trail.at(-2);
  if (now.screen.activity === undefined) return [];
  // An object's field is the same state wherever the object is used, also on a screen that the scanner did not name.
  const isReadable = fieldsOf(finding).some((field) => now.readings.has(field));
  const isOnObject = isReadable && state.fields?.every((field) => !field.static);
  if (!isOnObject && !screens.includes(now.screen.activity)) return [];
  const isJustChanged = runsChangePoint(finding, trail, trail.length - 1);
  if (state.kind === 'dialog') {
    return isJustChanged && now.screen.window !== 'activity' && now.place !== previous?.place ? [now.screen.window] : [];
  }
  const initial = initialReadings(trail);
  if (isReadable) return changedFields(finding, trail, initial);

  const changed = differences(initial, now.readings);
  const readingOf = (name: string): Reading | undefined => now.readings.get(name) ?? initial.get(name);
  const views = state.views ?? [];
  const shown = changed.filter((name) => {
    const { widget, property } = readingOf(name) ?? {};
    if (!widget || !property || !views.some((view) => isView(widget, view))) return false;
    return SHOWN_IN[state.property ?? '']?.includes(property) ?? property !== 'caret';
  });
  if (state.kind === 'view' && views.length > 0) return shown;

  // Nothing names the state's own value, so it is whatever changed on the screen when the change point ran.
  if (previous?.visit !== now.visit || !isJustChanged) return [];
  if (shown.length > 0) return shown;
  const effects = new Set(differences(previous.readings, now.readings));
  return changed.filter(
    (name) => effects.has(name) && name !== SCREEN && !['field', 'disabled'].includes(readingOf(name)?.property ?? ''),
  );
}
