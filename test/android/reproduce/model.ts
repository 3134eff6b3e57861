// An in-memory Android, for testing the reproducer's logic apart from any real device.
// An activity is a function that draws widgets from its state, which sits in holders with Android's lifetimes.
import { AppCrash, type Device } from '../../../src/android/reproduce/device.ts';
import { inquire } from '../../../src/android/reproduce/inquiry.ts';
import { planSteps } from '../../../src/android/reproduce/plan.ts';
import { describeStep } from '../../../src/android/reproduce/steps.ts';
import { verdictsOf } from '../../../src/android/reproduce/verdicts.ts';

export const label = (id, text) => ({ type: 'android.widget.TextView', id, text: String(text) });
export const button = (text, act, id?) => ({ type: 'android.widget.Button', id, text, gestures: ['tap'], act });
export const input = (id, holder) => ({
  type: 'android.widget.EditText',
  id,
  text: holder[id] ?? '',
  gestures: ['type'],
  act: (event) => (holder[id] = event.text),
});

/** `activities` has `Main`. Each gets `{ memory, saved, statics, disk, start, finish, show, dismiss, run, on }`. */
function modelDevice(activities, { probe = true } = {}): Device {
  let stack, statics, disk, widgets, entrance;
  let ran = [];
  let ticks = 0;
  let recreations = 0;
  const top = () => stack.at(-1);
  const start = (name) => stack.push({ name, memory: {}, saved: {} });
  const context = (hooks = {}) => ({
    ...top(),
    statics,
    disk,
    ticks,
    start,
    finish: () => stack.pop(),
    show: (dialog, holder = top().memory) => (holder.dialog = dialog),
    dismiss: () => delete top().memory.dialog && delete top().saved.dialog,
    run: (method) => ran.push(method),
    on: (name, hook) => (hooks[name] = hook),
  });
  const screen = () => {
    ticks++;
    if (!top()) return { window: 'activity', widgets: [] };
    const dialog = top().memory.dialog ?? top().saved.dialog;
    widgets = (dialog ?? activities[top().name])(context());
    return { activity: top().name, window: dialog ? 'dialog' : 'activity', widgets };
  };
  const field = (name) => {
    const [owner, key] = name.split('.');
    const activity = stack.find((entry) => entry.name === owner);
    return activity
      ? { value: String(activity.memory[key] ?? activity.saved[key] ?? statics[key] ?? disk[key] ?? 0), owner: recreations }
      : null;
  };
  return {
    name: 'model',
    probe: probe ? { methodsRun: async () => ran.splice(0), readFields: async (names) => names.map(field) } : undefined,
    async launch(activity = 'Main') {
      [stack, statics, disk, ran, entrance] = [[], {}, {}, [], activity];
      return this.reopen();
    },
    async reopen() {
      if (!top()) start(entrance);
      return screen();
    },
    async perform(event) {
      if ('widget' in event) widgets[event.widget].act(event);
      if (event.kind === 'back') {
        if (top().memory.dialog ?? top().saved.dialog) context().dismiss();
        else stack.pop();
      }
      return screen();
    },
    async interrupt(interruption) {
      const hooks = {};
      activities[top().name](context(hooks));
      hooks['pause']?.();
      if (interruption !== 'pause') hooks['stop']?.();
      if (interruption === 'process-death') statics = {};
      if (interruption !== 'pause' && interruption !== 'stop') {
        recreations++;
        for (const activity of stack) activity.memory = {};
      }
      return screen();
    },
    screenshot: async () => undefined,
    close: async () => {},
  };
}

export function crash(message) {
  throw new AppCrash(`java.lang.IllegalStateException: ${message}\n\tat Main.onCreate(Main.java:1)`);
}

export function manifestOf(names, overrides = {}) {
  const activity = (name) => ({ name, configChanges: [], screenOrientation: 'unspecified', ...overrides });
  return {
    package: 'com.example',
    targetSdk: 34,
    permissions: [],
    activities: names.map((name) => ({ ...activity(name), launcher: name === names[0] ? name : undefined })),
  };
}

/** A finding on a field such as `Main.count`, which `Main.change` writes. */
export function fieldFinding(name, lostOn, rest = {}) {
  const [owner, field] = name.split('.');
  return {
    id: name,
    severity: 'error',
    screens: [owner],
    state: { kind: 'field', name, fields: [{ class: owner, name: field, type: 'I', static: false }] },
    lostOn,
    location: { class: owner, method: 'change' },
    triggers: [],
    ...rest,
  };
}

/** The results for a model app, with their steps as text. */
export async function reproduceModel(activities, findings, { survey = false, probe = true, seed = 1, activity = {} } = {}) {
  const manifest = manifestOf(Object.keys(activities), activity);
  const analysis = { findings, transitions: [] };
  const outcome = await inquire(modelDevice(activities, { probe }), {
    manifest,
    analysis,
    survey,
    budget: { seconds: 60 },
    seed,
  });
  const results = verdictsOf(outcome, { manifest, device: 'model', plans: planSteps({ manifest }, analysis) });
  return results.map((result) => ({ ...result, steps: result.steps.map(describeStep) }));
}
