/** Flattens a screen into named values, so that two screens compare value by value. */
import type { Screen, Widget } from './device.ts';
import { ancestorsOf, isTextField, titleOf, typeOf } from './screen.ts';

const PROPERTIES = ['text', 'checked', 'selected', 'disabled', 'value', 'image', 'caret'] as const;

export interface Reading {
  /** `window` is an open dialog or menu, `field` a field of the app's code, `setting` the camera's, and the rest are `widget`'s. */
  property: (typeof PROPERTIES)[number] | 'visibility' | 'window' | 'field' | 'setting';
  value: string;
  widget?: Widget;
  /** For a field, the identity of the object that has it. */
  owner?: number;
}

/** By a name for people, such as `text of EditText title`. */
export type Readings = ReadonlyMap<string, Reading>;

/** The reading that is gone when a restart brings the user back to another activity. */
export const SCREEN = 'screen';

/** `EditText title`, or without an id of its own, `TextView 2 in list`. */
function widgetNames(screen: Screen): string[] {
  const counts = new Map<string, number>();
  return screen.widgets.map((widget, index) => {
    const anchor = widget.id === undefined ? ancestorsOf(screen, index).find(({ id }) => id !== undefined)?.id : undefined;
    const kind = isTextField(widget) && widget.id === undefined ? 'text field' : typeOf(widget);
    const name = widget.id === undefined ? kind : `${kind} ${widget.id}`;
    const within = anchor === undefined ? '' : ` in ${anchor}`;
    const count = (counts.get(name + within) ?? 0) + 1;
    counts.set(name + within, count);
    return `${name}${count > 1 ? ` ${count}` : ''}${within}`;
  });
}

export function readScreen(screen: Screen): Map<string, Reading> {
  const readings = new Map<string, Reading>();
  if (screen.activity === undefined) return readings;
  readings.set(SCREEN, { property: 'window', value: screen.activity });
  if (screen.window !== 'activity') readings.set(screen.window, { property: 'window', value: titleOf(screen) || 'open' });
  for (const [name, value] of Object.entries(screen.camera ?? {})) {
    readings.set(`${name} of the camera`, { property: 'setting', value });
  }
  const where = screen.window === 'activity' ? '' : ` in the ${screen.window}`;
  widgetNames(screen).forEach((name, index) => {
    const widget = screen.widgets[index];
    // A snackbar goes away by itself.
    if (widget.id?.startsWith('snackbar_')) return;
    if (widget.id !== undefined)
      readings.set(`visibility of ${name}${where}`, { property: 'visibility', value: 'shown', widget });
    for (const property of PROPERTIES) {
      const value = property === 'text' && isTextField(widget) ? (widget.text ?? '') : widget[property];
      const isDefault = value === undefined || (value === false && property !== 'checked');
      if (!isDefault) readings.set(`${property} of ${name}${where}`, { property, value: String(value), widget });
    }
  });
  return readings;
}

export function valueIn(readings: Readings, name: string): string | null {
  return readings.get(name)?.value ?? null;
}

/** The names whose values differ, those that only one side has included. */
export function differences(a: Readings, b: Readings): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((name) => valueIn(a, name) !== valueIn(b, name));
}

/** Whether the user entered the value, rather than the app. */
export function isInput({ property, widget }: Reading): boolean {
  if (!widget) return false;
  return property === 'checked' || property === 'value' || (property === 'text' && isTextField(widget));
}
