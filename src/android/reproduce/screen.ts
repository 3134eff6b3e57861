/** Names for the widgets of a screen, and for the screen itself, that hold from one run of the app to the next. */
import type { Screen, Widget } from './device.ts';
import type { Target } from './steps.ts';

const MAX_LABEL = 60;

export function typeOf(widget: Widget): string {
  return widget.type.replace(/.*[.$]/, '');
}

export function isTextField(widget: Widget): boolean {
  return widget.gestures?.includes('type') ?? false;
}

/** The widgets that enclose the one at `index`, the nearest first. */
export function ancestorsOf({ widgets }: Screen, index: number): Widget[] {
  const ancestors: Widget[] = [];
  for (let at = widgets[index].parent; at !== undefined; at = widgets[at].parent) ancestors.push(widgets[at]);
  return ancestors;
}

/** The label of the list row that holds the widget. */
export function rowLabelOf(screen: Screen, index: number): string | undefined {
  const line = [screen.widgets[index], ...ancestorsOf(screen, index)];
  const list = line.findIndex(({ type }) => /(List|Grid|Recycler)View$/.test(type));
  return list > 0 ? labelOf(screen, screen.widgets.indexOf(line[list - 1])) : undefined;
}

/** What a person would call the widget. The text of a field, a picker, a slider or a list is what changes, so it is no name. */
function labelOf({ widgets }: Screen, index: number): string | undefined {
  if (isTextField(widgets[index])) {
    // A Compose field holds its label as a child.
    const child = widgets.find(({ parent, text }) => parent === index && text);
    return widgets[index].hint || widgets[index].description || child?.text?.slice(0, MAX_LABEL);
  }
  const isSlider = widgets[index].id === undefined && widgets[index].gestures?.includes('slide');
  if (widgets[index].options || isSlider || widgets[index].gestures?.includes('scroll'))
    return widgets[index].description || undefined;
  // Descendants follow their ancestor, up to the first widget whose parent comes before it.
  for (let at = index; at < widgets.length && (at === index || (widgets[at].parent ?? -1) >= index); at++) {
    // The glyphs of icon fonts say nothing.
    const label = widgets[at].text?.replace(/\p{Co}/gu, '').trim() || widgets[at].description?.trim();
    if (label && !isTextField(widgets[at])) return label.split('\n', 1)[0].slice(0, MAX_LABEL);
  }
  return undefined;
}

/** The first text of a dialog or a menu, other than a button's. */
export function titleOf(screen: Screen): string {
  const index = screen.widgets.findIndex(
    (widget) => widget.text?.trim() && !isTextField(widget) && !typeOf(widget).endsWith('Button'),
  );
  return index < 0 ? '' : (labelOf(screen, index) ?? '');
}

/** Dates, times and counts differ between runs. */
function withoutNumbers(text: string | undefined): string | undefined {
  return text?.replace(/\d+/g, '#');
}

function matching(screen: Screen, { id, type }: Target, acceptsLabel: (label: string | undefined) => boolean): number[] {
  return screen.widgets.flatMap((widget, index) => {
    const same = widget.gestures?.length && widget.id === id && typeOf(widget) === type;
    return same && acceptsLabel(labelOf(screen, index)) ? [index] : [];
  });
}

export function targetOf(screen: Screen, widget: number): Target {
  const { id } = screen.widgets[widget];
  const label = labelOf(screen, widget);
  const target = { ...(id !== undefined && { id }), ...(label !== undefined && { label }), type: typeOf(screen.widgets[widget]) };
  const index = matching(screen, target, (other) => other === label).indexOf(widget);
  return index > 0 ? { ...target, index } : target;
}

/** Finds what `targetOf` named, even if the numbers in its label have changed, or all of the label when its id is enough. */
export function locate(screen: Screen, target: Target): number | undefined {
  const index = target.index ?? 0;
  const exact = matching(screen, target, (label) => label === target.label).at(index);
  if (exact !== undefined) return exact;
  const alike = matching(screen, target, (label) => withoutNumbers(label) === withoutNumbers(target.label)).at(index);
  const sameId = target.id === undefined ? [] : matching(screen, target, () => true);
  return alike ?? (sameId.length === 1 ? sameId[0] : undefined);
}

/** The activity, and the dialog or menu that is open on it. */
export function windowOf(screen: Screen): string {
  const title = screen.window === 'activity' ? '' : withoutNumbers(titleOf(screen));
  return `${screen.activity} ${screen.window} ${title}`;
}

/** The kinds of things that there are to do on a screen, whatever data it shows. */
export function controlsOf(screen: Screen): string {
  const controls = screen.widgets.flatMap((widget, index) => {
    if (!widget.gestures?.length || widget.disabled) return [];
    // Without ids, as in menus and in Compose, only labels tell controls apart. Those of rows are data.
    const isControl = /(Button|^View)$/.test(typeOf(widget)) && rowLabelOf(screen, index) === undefined;
    const isFixed = widget.id === undefined && (screen.window === 'menu' || isControl);
    return [`${widget.id ?? typeOf(widget)}${isFixed ? `:${withoutNumbers(labelOf(screen, index))}` : ''}`];
  });
  return [...new Set(controls)].sort().join();
}
