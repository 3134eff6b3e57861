/** Works back from a step to what the user does to run it. */
import { equalityOf } from '../../flow/control.ts';
import { classesOf, CONTENTS, numbersOf, objectsOf, type Step, type Thing } from '../../flow/heap.ts';
import { guardsAlong, pathTo } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { DIALOG_BUTTONS } from '../../platform/events.ts';
import { labelOfHandler } from '../compose/labels.ts';
import type { Gesture, Transition, Trigger, Widget } from '../finding.ts';
import type { Entry } from './entry.ts';
import { type Occurrence, type Screen, STARTUP } from './screen.ts';

const MAX_GESTURES = 5;

export function widgetOf(screen: Screen, view: Thing): Widget {
  const { id, declaration } = screen.framework.views.facts.get(view) ?? {};
  const text = declaration?.text ?? declaration?.hint ?? declaration?.contentDescription;
  const coded = view.cells.get('text')?.writes.find((step) => screen.runsIn(step, ['create']));
  return {
    ...idOf(screen, id),
    class: view.type.name,
    text: text ?? (coded && screen.framework.resources.textOf(coded.argument(0))),
  };
}

function idOf(screen: Screen, id: number | undefined): Widget {
  return { id, idName: id === undefined ? undefined : screen.code.app.resources.name(id)?.name };
}

/** The id that a shared callback tests for on the way to the step, as in `switch (item.getItemId())`. */
function testedId({ entry, step }: Occurrence): number | undefined {
  for (const { frame, ...guard } of guardsAlong(pathTo(entry.frame, step))) {
    const equality = equalityOf(guard);
    if (!equality) continue;
    const { value, equals } = equality;
    const sides = Array.isArray(equals) ? [value] : [value, equals];
    const { steps } = sliceBack(sides.map((side) => frame.step(side)));
    if (![...steps].some(({ external }) => external?.name === 'getId' || external?.name === 'getItemId')) continue;
    const ids = Array.isArray(equals) ? equals : sides.flatMap((side) => numbersOf(frame.values[side.id]));
    if (ids.length > 0) return ids[0];
  }
  return undefined;
}

function widgetFor(screen: Screen, occurrence: Occurrence): Widget | undefined {
  const { framework } = screen;
  const { gesture, sources, origins } = occurrence.entry;
  if (occurrence.entry.isComposed) return { text: labelOfHandler(framework.composition, occurrence) };
  const [origin] = origins;
  if (gesture === 'dialog-button') {
    return {
      ...DIALOG_BUTTONS[origin.external!.name],
      text: framework.resources.textOf(origin.argument(origin.node.inputs.length - 3)),
    };
  }
  const id = testedId(occurrence);
  if (id !== undefined && framework.resources.menuTitles.has(id) && gesture?.endsWith('-item')) {
    return { ...idOf(screen, id), text: framework.resources.menuTitles.get(id) };
  }
  const views = [...sources].filter(({ type }) => type.is('android.view.View'));
  const view = views.find((each) => id === undefined || framework.views.facts.get(each)?.id === id);
  if (view) return widgetOf(screen, view);
  return id === undefined ? undefined : idOf(screen, id);
}

/** The event that must come first for this callback to exist, if any: the one that opens its dialog or its fragment. */
function openerOf(screen: Screen, { origins }: Entry, seen: Set<Entry>): Occurrence | undefined {
  const steps = [...origins];
  const atStart = screen.occurrences(steps, STARTUP);
  return (atStart.length > 0 ? atStart : screen.occurrences(steps, ['event'])).find(({ entry }) => !seen.has(entry));
}

export function triggerOf(screen: Screen, last: Occurrence): Trigger {
  const gestures: Gesture[] = [];
  const seen = new Set<Entry>();
  for (
    let next: Occurrence | undefined = last;
    next && gestures.length < MAX_GESTURES;
    next = openerOf(screen, next.entry, seen)
  ) {
    const { gesture, frame } = next.entry;
    const { owner, name, descriptor } = frame.body.method;
    seen.add(next.entry);
    if (gesture)
      gestures.unshift({
        kind: gesture,
        callback: { class: owner.name, method: name, descriptor },
        widget: widgetFor(screen, next),
      });
  }
  return { screen: screen.name, gestures };
}

function targetsOf(screen: Screen, step: Step): string[] {
  const intents = objectsOf(step.inputs);
  const classes = intents.flatMap((intent) => classesOf(intent.cells.get(CONTENTS)?.things ?? []));
  return classes.map(({ name }) => name).filter((name) => screen.code.app.manifest.activities.some((each) => each.name === name));
}

export function transitionsOf(screen: Screen): Transition[] {
  const starts = screen.callsTo(({ name }) => /^(startActivit|launch$)/.test(name));
  return screen
    .occurrences(starts, ['event', ...STARTUP])
    .flatMap((occurrence) => targetsOf(screen, occurrence.step).map((target) => ({ ...triggerOf(screen, occurrence), target })));
}
