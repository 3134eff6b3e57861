/** The properties of views, and which of them the platform saves. */
import type { Type } from '../flow/program.ts';

/** Methods that do not name their property as `setX`, `getX` and `isX` do. */
const ALIASES: [RegExp, string][] = [
  [/^(append|setTextKeepState|getEditableText|length)$/, 'text'],
  [/^(toggle|check|clearCheck|getCheckedRadioButtonId)$/, 'checked'],
  [/^(setImage(Resource|Drawable|Bitmap|URI)|getDrawable)$/, 'image'],
  [/^(setSelection|getSelectedItem\w*)$/, 'selection'],
  [/^(addView|removeView|removeViewAt|removeAllViews)$/, 'children'],
  [/^(showNext|showPrevious|[sg]etDisplayedChild|[sg]etCurrentTab\w*)$/, 'page'],
  [/^([sg]etRating|incrementProgressBy)$/, 'progress'],
  [/^setBackground/, 'background'],
  [/^([sg]et(Current)?(Hour|Minute)|updateDate|get(Year|Month|DayOfMonth))$/, 'value'],
];

/** The property that a view's method sets or gets. */
export function propertyOf(method: string): { name: string; writes: boolean } | undefined {
  const accessor = /^(?:set|get|is)([A-Z])(\w*)$/.exec(method);
  const name = ALIASES.find(([names]) => names.test(method))?.[1] ?? (accessor && accessor[1].toLowerCase() + accessor[2]);
  return name ? { name, writes: !/^(get|is|length)/.test(method) } : undefined;
}

/** A view that the user edits directly. */
export interface InputView {
  className: string;
  property: string;
  /** Whether the platform saves it, given an id. */
  saved: boolean;
}

const INPUT_VIEWS: InputView[] = [
  { className: 'android.widget.EditText', property: 'text', saved: true },
  { className: 'android.widget.CompoundButton', property: 'checked', saved: true },
  { className: 'android.widget.AbsSeekBar', property: 'progress', saved: true },
  { className: 'android.widget.Spinner', property: 'selection', saved: true },
  { className: 'android.widget.DatePicker', property: 'value', saved: true },
  { className: 'android.widget.TimePicker', property: 'value', saved: true },
  { className: 'android.widget.NumberPicker', property: 'value', saved: false },
];

export function inputViewOf(type: Type): InputView | undefined {
  return INPUT_VIEWS.find(({ className }) => type.is(className));
}

/** Properties that no view saves, other than an input view's own, and whether losing one is plain to see. */
export const UNSAVED_PROPERTIES: ReadonlyMap<string, 'plain' | 'subtle'> = new Map([
  ['text', 'plain'],
  ['image', 'plain'],
  ['visibility', 'plain'],
  ['page', 'plain'],
  ['children', 'plain'],
  ['base', 'plain'],
  ['enabled', 'subtle'],
  ['background', 'subtle'],
]);

/** A view that the user moves through, and whose place the platform does not save. */
export interface Player {
  className: string;
  loads: RegExp;
  /** The methods by which an app can save the place itself. */
  readsPlace: RegExp;
  place: string;
  cure: string;
  /** The fix's lines, for an expression that gives the view. `end` ends a statement. */
  save: (view: string) => string;
  restore: (view: string, end: string) => string;
}

export const PLAYERS: Player[] = [
  {
    className: 'android.webkit.WebView',
    loads: /^load(Url|Data)/,
    readsPlace: /^(saveState|getUrl|getScrollY)$/,
    place: 'current page',
    cure: "Call the view's saveState in onSaveInstanceState, and restoreState instead of loading when there is saved state.",
    save: (view) => `${view}.saveState(outState)`,
    restore: (view) =>
      `// In front of the line that loads it:\nif (savedInstanceState == null || ${view}.restoreState(savedInstanceState) == null)`,
  },
  {
    className: 'android.widget.VideoView',
    loads: /^setVideo(URI|Path)$/,
    readsPlace: /^getCurrentPosition$/,
    place: 'playback position',
    cure: "Save the view's getCurrentPosition() in onSaveInstanceState, and pass it to seekTo after loading.",
    save: (view) => `outState.putInt("position", ${view}.getCurrentPosition())`,
    restore: (view, end) =>
      `// After the line that loads it:\nif (savedInstanceState != null) ${view}.seekTo(savedInstanceState.getInt("position"))${end}`,
  },
];
