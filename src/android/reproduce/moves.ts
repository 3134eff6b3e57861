/** What the explorer can do on a screen. */
import type { Gesture, Screen, Widget } from './device.ts';
import { SAMPLE_TEXT, SLIDE_FRACTION } from './plan.ts';
import { ancestorsOf, isTextField, locate, rowLabelOf, targetOf } from './screen.ts';
import { type Action, opensOptionsMenu, type Target } from './steps.ts';
import type { Moment } from './walk.ts';

export interface Move {
  action: Action;
  /** A move is tried once for each key. Most have one key for the whole window. */
  key: string;
  /** Shared by moves that probably do alike, such as the taps on the rows of one list. */
  family: string;
  /** The ids of the enclosing widgets, and the classes that handle the move. */
  context: string[];
  /** How much it is worth trying, other things being equal: about 1 for a tap. */
  appeal: number;
  /** Whether it may submit a form. */
  submits: boolean;
}

const SAMPLE_INPUT = {
  number: '7',
  phone: '5550100',
  email: 'user@example.com',
  uri: 'https://example.com',
  password: 'Reenact-7',
};
const APPEAL: Record<Gesture, number> = { type: 1.6, select: 1.2, slide: 1.1, tap: 1, 'long-press': 0.8, scroll: 0.7 };
const CREATE_APPEAL = 1.15;
const RETREAT = /^(cancel|close|no|back|navigate up|dismiss|exit|quit|not now|later|log ?out|sign ?out)$/i;
const DESTROY = /\b(delete|remove|clear|reset|erase)\b/i;
const CREATE = /(\b|_)(add|new|create|save|ok|done|next|start|continue|accept|agree|skip|fab)(\b|_)/i;
const MAX_FORM_FIELDS = 8;
const MAX_PAGES = 5;

/** Text that the field accepts and does not hold already. */
function textFor({ input, text, id, hint }: Widget): string {
  const purpose = `${id} ${hint}`;
  const kind = input ?? (/url|website/i.test(purpose) ? 'uri' : /mail/i.test(purpose) ? 'email' : undefined);
  const sample = kind ? SAMPLE_INPUT[kind] : SAMPLE_TEXT;
  return text === sample ? `${sample}2` : sample;
}

function actionFor(gesture: Gesture, widget: Widget, target: Target): Action | undefined {
  switch (gesture) {
    case 'type':
      return { kind: 'type', target, text: textFor(widget) };
    case 'slide':
      return { kind: 'slide', target, fraction: SLIDE_FRACTION };
    case 'select': {
      const options = widget.options ?? [];
      const current = Math.max(0, options.indexOf(widget.value ?? widget.text ?? ''));
      return options.length > 1 ? { kind: 'select', target, option: options[(current + 1) % options.length] } : undefined;
    }
    default:
      return { kind: gesture, target };
  }
}

function appealOf(gesture: Gesture, widget: Widget, { label = '', id = '' }: Target): number {
  // Most views that handle touches themselves are only buttons.
  if (gesture === 'slide' && widget.gestures?.includes('tap')) return 0.75;
  if (gesture !== 'tap') return APPEAL[gesture];
  if (widget.checked !== undefined) return 1.2;
  if (RETREAT.test(label)) return 0.3;
  if (DESTROY.test(label)) return 0.7;
  return CREATE.test(`${label} ${id.replace(/[A-Z]/g, ' $&')}`) ? CREATE_APPEAL : APPEAL.tap;
}

export function movesOn({ screen, window, page, place }: Moment): Move[] {
  const moves = screen.widgets.flatMap((widget, index): Move[] => {
    if (!widget.gestures?.length || widget.disabled) return [];
    const target = targetOf(screen, index);
    const ancestors = ancestorsOf(screen, index);
    const enclosingIds = ancestors.flatMap(({ id }) => id ?? []);
    const context = [...enclosingIds, ...(widget.handlers ?? []), ...(ancestors[0]?.handlers ?? [])];
    const hasOwnId = widget.id !== undefined && screen.widgets.every((other) => other === widget || other.id !== widget.id);
    const gestures = isTextField(widget) ? widget.gestures.filter((gesture) => gesture === 'type') : widget.gestures;
    return gestures.flatMap((gesture) => {
      const action = actionFor(gesture, widget, target);
      if (!action || (gesture === 'scroll' && page >= MAX_PAGES)) return [];
      const family = `${window} ${gesture} ${target.type} ${widget.id} ${enclosingIds[0]}`;
      const appeal = appealOf(gesture, widget, target);
      // A form that would not be saved may be once it has another field, and each page of a list scrolls to a new one.
      const scope = gesture === 'scroll' || appeal === CREATE_APPEAL ? place : '';
      const key = `${family} ${hasOwnId ? '' : `${target.label} ${target.index}`} ${scope}`;
      const isButton = widget.checked === undefined && (widget.id !== undefined || rowLabelOf(screen, index) === undefined);
      return [{ action, key, family, context, appeal, submits: gesture === 'tap' && isButton && appeal >= APPEAL.tap }];
    });
  });
  const general = (kind: 'open-menu' | 'open-drawer' | 'back' | 'wait', appeal: number): Move => {
    const key = `${window} ${kind}`;
    return { action: { kind }, key, family: key, context: [], appeal, submits: false };
  };
  if (moves.length === 0) moves.push(general('wait', 1));
  if (screen.window === 'activity') {
    if (!moves.some(({ action }) => opensOptionsMenu(action))) moves.push(general('open-menu', 1.05));
    moves.push(general('open-drawer', 1.05));
  }
  return [...moves, general('back', 0.2)];
}

/** The action, with other text if it would type what its field has come to hold. */
export function afresh(action: Action, screen: Screen): Action {
  if (action.kind !== 'type') return action;
  const field = locate(screen, action.target);
  return field === undefined ? action : { ...action, text: textFor(screen.widgets[field]) };
}

/** Fills the empty text fields, since a form's buttons usually do nothing until they are filled. */
export function formFilling(screen: Screen): Action[] {
  const empty = screen.widgets.flatMap((widget, index) =>
    isTextField(widget) && !widget.text && !widget.disabled ? [index] : [],
  );
  return empty
    .slice(0, MAX_FORM_FIELDS)
    .map((index) => ({ kind: 'type', target: targetOf(screen, index), text: textFor(screen.widgets[index]) }));
}
