/**
 * What the reproducer needs from something that runs an app. A device only acts and observes: which events to send,
 * and what a difference between two screens means, is decided once, for all devices.
 */

/** What a user can do with a widget. */
export type Gesture = 'tap' | 'long-press' | 'type' | 'select' | 'slide' | 'scroll';

/** A view, a menu item or a node of a Compose semantics tree. */
export interface Widget {
  /** The nearest framework class, such as `android.widget.EditText`. */
  type: string;
  /** The index in `Screen.widgets` of the enclosing widget. */
  parent?: number;
  /** The entry name of its resource id, without the package: `title` for `@id/title`. For Compose, its test tag. */
  id?: string;
  /** Its own text, never its hint. */
  text?: string;
  hint?: string;
  /** Its content description. */
  description?: string;
  /** Present on what can be checked. */
  checked?: boolean;
  selected?: boolean;
  disabled?: boolean;
  /** What a slider, a picker or a pager shows: its progress, number, date or page. */
  value?: string;
  /** Names its picture or background, where the device can tell: equal pictures have equal names. */
  image?: string;
  /** The caret or selection of the focused text field, as `start-end`. */
  caret?: string;
  /** What a text field accepts, if not any text. */
  input?: 'number' | 'phone' | 'email' | 'uri' | 'password';
  /** The choices of a widget that takes `select`: a spinner's items, a picker's values, a pager's pages. */
  options?: string[];
  /** Absent if there are none. A row of a list takes the gestures that the list handles for it. */
  gestures?: Gesture[];
  /** The app's classes that handle its events: its listeners, and its own class if that is the app's. */
  handlers?: string[];
}

/** The window that has the focus, once the app is idle. */
export interface Screen {
  /** The class of the app's top activity. Absent when the app is not in front. */
  activity?: string;
  /** A `menu` is an options, context or popup menu, or a drop-down list. */
  window: 'activity' | 'dialog' | 'menu';
  /** The shown widgets, parents first. Those that scrolling would reveal are included where the device can see them. */
  widgets: Widget[];
  /** The parameters of the open camera that the app has changed, such as `flash-mode`, where the device can tell. */
  camera?: Record<string, string>;
}

/** `widget` is an index into the widgets of the screen that the device returned last. */
export type DeviceEvent =
  | { kind: 'tap' | 'long-press'; widget: number }
  /** Moves a list on by a page. */
  | { kind: 'scroll'; widget: number }
  /** Focuses the field and replaces its text. */
  | { kind: 'type'; widget: number; text: string }
  /** `option` is an index into the widget's `options`. */
  | { kind: 'select'; widget: number; option: number }
  /** Drags a slider, or a view that handles touches itself, from its middle to `fraction` of its width. */
  | { kind: 'slide'; widget: number; fraction: number }
  /** Opens the options menu or the navigation drawer; does nothing if there is none. */
  | { kind: 'open-menu' | 'open-drawer' }
  /** The Back key, with the keyboard already closed. The sandbox finishes a root activity too, as Android 11 does. */
  | { kind: 'back' }
  /** Lets as much time pass for the app as an interruption takes. */
  | { kind: 'wait' };

/**
 * What the system does to an app. Each ends with the app in front again and the device as it was, so that screens compare:
 * `rotate` turns the device and turns it back, and `dark-mode` switches it on and off. An activity is recreated only if its
 * manifest entry lets that happen. The remaining restart, leaving with Back, is made of `back` events and `reopen`.
 */
export type Interruption = 'pause' | 'stop' | 'rotate' | 'dark-mode' | 'process-death';

/** A look inside the running app. Classes have their binary names, such as `com.app.Editor$1`. */
export interface Probe {
  /** Which of the watched methods (`com.app.Editor$1.onClick`, all overloads) have run since the last call. */
  methodsRun(): Promise<string[]>;
  /**
   * The value of each field (`com.app.Editor.draft`), as text that is equal for equal contents: no identity hashes.
   * An instance field is read from the nearest owner that the top activity or its windows reach; null if there is none.
   * `owner` tells one such object from another within a process, and is 0 for a static field.
   */
  readFields(fields: string[]): Promise<({ value: string; owner: number } | null)[]>;
}

/** Any call may throw `AppCrash` or `DeviceFailure`. After either, `launch` makes the device usable again. */
export interface Device {
  /** `sandbox`, or the serial of an adb device. */
  readonly name: string;
  readonly probe?: Probe;
  /**
   * Starts the app as if newly installed: a new process, no data, and its permissions granted. It starts from the launcher,
   * or at an exported `activity`, as another app would start that.
   */
  launch(activity?: string): Promise<Screen>;
  /** Opens the app as the last launch did, after the user has left it. The process and the data are kept. */
  reopen(): Promise<Screen>;
  perform(event: DeviceEvent): Promise<Screen>;
  interrupt(interruption: Interruption): Promise<Screen>;
  /** A PNG of the display, if one can be taken. */
  screenshot(): Promise<Uint8Array | undefined>;
  /** Puts back what was changed, and leaves no process behind. */
  close(): Promise<void>;
}

/** The app threw an exception that it did not catch. The message is the exception's first line. */
export class AppCrash extends Error {
  override readonly name: string = 'AppCrash';
  readonly trace: string;

  constructor(trace: string) {
    super(trace.split('\n', 1)[0]);
    this.trace = trace;
  }
}

/** The app hung or exited, or the device cannot do what was asked. The message names the cause. */
export class DeviceFailure extends Error {
  override readonly name: string = 'DeviceFailure';
}
