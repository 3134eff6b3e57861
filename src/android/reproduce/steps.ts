import { printable } from '../../base/text.ts';
import type { Interruption } from './device.ts';

/** Names a widget in a way that holds across runs. Every part that is given must match. */
export interface Target {
  id?: string;
  /** Its text, hint or content description, or for a row the first text inside it. */
  label?: string;
  /** The simple name of its class, such as `EditText`. */
  type?: string;
  /** Which of several matches, from 0. */
  index?: number;
}

/** Something that a user does inside the app. */
export type Action =
  | { kind: 'tap' | 'long-press' | 'scroll'; target: Target }
  | { kind: 'type'; target: Target; text: string }
  /** A plan leaves `option` out when any other choice will do. */
  | { kind: 'select'; target: Target; option?: string }
  | { kind: 'slide'; target: Target; fraction: number }
  | { kind: 'open-menu' | 'open-drawer' | 'back' | 'wait' };

export type Step =
  | Action
  /** With `activity`, the app is started there and not from the launcher. */
  | { kind: 'launch'; activity?: string }
  | { kind: 'reopen' | Interruption }
  /** A part of a plan for which no event is known. */
  | { kind: 'reach'; screen: string };

export function opensOptionsMenu(step: Step): boolean {
  return step.kind === 'open-menu' || (step.kind === 'tap' && step.target.label === 'More options');
}

const PLAIN_STEPS = {
  reopen: 'Open the app again from the launcher',
  'open-menu': 'Open the options menu',
  'open-drawer': 'Open the navigation drawer',
  back: 'Press Back',
  wait: 'Wait a moment',
  pause: 'Cover the app with another window, then return',
  stop: 'Press Home, then return to the app',
  rotate: 'Rotate the device, and rotate it back',
  'dark-mode': 'Switch dark mode on, and off again',
  'process-death': 'Press Home, let the system kill the process, then return to the app',
} as const;

function describeTarget({ id, label, type, index }: Target): string {
  const name = label === undefined ? `the ${type ?? 'view'}` : `"${label}"`;
  const details = [id, index ? `number ${index + 1}` : undefined].filter((detail) => detail !== undefined);
  return printable(details.length > 0 ? `${name} (${details.join(', ')})` : name);
}

/** One line that tells a person what to do. It is safe to print. */
export function describeStep(step: Step): string {
  switch (step.kind) {
    case 'tap':
      return `Tap ${describeTarget(step.target)}`;
    case 'long-press':
      return `Long-press ${describeTarget(step.target)}`;
    case 'scroll':
      return `Scroll ${describeTarget(step.target)} down by a page`;
    case 'type':
      return `Type "${printable(step.text)}" into ${describeTarget(step.target)}`;
    case 'select': {
      const option = step.option === undefined ? 'another item' : `"${printable(step.option)}"`;
      return `Choose ${option} in ${describeTarget(step.target)}`;
    }
    case 'slide':
      return `Drag ${describeTarget(step.target)} to ${Math.round(step.fraction * 100)}% of its width`;
    case 'launch':
      return step.activity === undefined ? 'Launch the app' : `Start the exported activity ${printable(step.activity)}`;
    case 'reach':
      return `Go to ${printable(step.screen)}`;
    default:
      return PLAIN_STEPS[step.kind];
  }
}
