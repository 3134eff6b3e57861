import type { Device, DeviceEvent, Screen } from './device.ts';
import { differences, isInput, type Reading, type Readings, readScreen } from './readings.ts';
import { controlsOf, locate, windowOf } from './screen.ts';
import type { Action, Step } from './steps.ts';

const INTERRUPTIONS = new Set<Step['kind']>(['pause', 'stop', 'rotate', 'dark-mode', 'process-death']);

/** One stay on an activity. It goes on when the user returns from the activities that it started. */
interface Visit {
  activity: string | undefined;
  /** The index in the trail of its first moment. */
  start: number;
  caller: Visit | undefined;
}

/** The app just after a step. */
export interface Moment {
  step: Step;
  screen: Screen;
  /** Names the activity, with the dialog or menu that is open on it. */
  window: string;
  /** How often this window has been scrolled. */
  page: number;
  /** Equal for moments that offer the same kinds of things to do in the same window. */
  place: string;
  readings: Readings;
  /** The watched methods that the step ran. Absent on a device that cannot tell. */
  ran: string[] | undefined;
  visit: Visit;
}

function eventFor(action: Action, screen: Screen): DeviceEvent | undefined {
  if (!('target' in action)) return action;
  const widget = locate(screen, action.target);
  if (widget === undefined || screen.widgets[widget].disabled) return undefined;
  switch (action.kind) {
    case 'type':
      return { kind: 'type', widget, text: action.text };
    case 'slide':
      return { kind: 'slide', widget, fraction: action.fraction };
    case 'select': {
      const option = screen.widgets[widget].options?.findIndex((text) => text === action.option) ?? -1;
      return option < 0 ? undefined : { kind: 'select', widget, option };
    }
    default:
      return { kind: action.kind, widget };
  }
}

/** Takes steps on a device, and keeps the trail of what was seen since the app was launched. */
export class Walk {
  readonly device: Device;
  trail: Moment[] = [];
  /** Whether the trail leads to where the app is. A crash, or a restart that leaves its mark, ends that until a launch. */
  isOnTrack: boolean = false;
  stepsTaken: number = 0;
  readonly activitiesSeen: Set<string> = new Set();
  readonly #fields: string[];

  /** `fields` are read after each step, where the device can. */
  constructor(device: Device, fields: string[]) {
    this.device = device;
    this.#fields = fields;
  }

  get now(): Moment {
    return this.trail[this.trail.length - 1];
  }

  /** Returns false, having done nothing, if the step's widget is not on the screen. */
  async take(step: Step): Promise<boolean> {
    const pending = this.#send(step);
    if (!pending) return false;
    this.stepsTaken++;
    const wasOnTrack = this.isOnTrack;
    this.isOnTrack = false;
    const screen = await pending;
    const readings = await this.#read(screen);
    const ran = await this.device.probe?.methodsRun();
    if (step.kind === 'launch') this.trail = [];
    if (screen.activity !== undefined) this.activitiesSeen.add(screen.activity);
    const isPlain = this.#record({ step, screen, readings, ran, ...this.#whereabouts(step, screen) });
    this.isOnTrack = isPlain && (wasOnTrack || step.kind === 'launch');
    return true;
  }

  /** Takes the steps, closing any dialog that comes up in their way. Returns false at the first that cannot be taken. */
  async follow(steps: readonly Step[]): Promise<boolean> {
    for (const step of steps) {
      if (await this.take(step)) continue;
      const isCovered = this.now.screen.window !== 'activity';
      if (!isCovered || !(await this.take({ kind: 'back' })) || !(await this.take(step))) return false;
    }
    return true;
  }

  #send(step: Step): Promise<Screen> | undefined {
    switch (step.kind) {
      case 'launch':
        return this.device.launch(step.activity);
      case 'reopen':
        return this.device.reopen();
      case 'pause':
      case 'stop':
      case 'rotate':
      case 'dark-mode':
      case 'process-death':
        return this.device.interrupt(step.kind);
      case 'reach':
        return undefined;
      default: {
        const event = this.now.screen.activity === undefined ? undefined : eventFor(step, this.now.screen);
        return event && this.device.perform(event);
      }
    }
  }

  async #read(screen: Screen): Promise<Readings> {
    const readings = readScreen(screen);
    const fields = this.#fields.length > 0 ? await this.device.probe?.readFields(this.#fields) : undefined;
    fields?.forEach((field, index) => {
      if (field !== null) readings.set(this.#fields[index], { property: 'field', ...field });
    });
    return readings;
  }

  /** Returns false if the moment is one that no user's steps lead to. */
  #record(moment: Moment): boolean {
    const { step, screen, place, readings, visit } = moment;
    const last = this.now;
    const isInterruption = INTERRUPTIONS.has(step.kind);
    const isTest = isInterruption || step.kind === 'wait';
    if (isTest && place === last.place && differences(readings, last.readings).length === 0) {
      // It had no effect, so it is no part of the way here. The values are the same, but their owners may be new.
      this.trail[this.trail.length - 1] = { ...last, screen, readings };
      return true;
    }
    const actsLikeBack =
      isInterruption && last.screen.window !== 'activity' && screen.window === 'activity' && visit === last.visit;
    this.trail.push(actsLikeBack ? { ...moment, step: { kind: 'back' } } : moment);
    return actsLikeBack || !isInterruption;
  }

  #whereabouts(step: Step, screen: Screen): Pick<Moment, 'visit' | 'window' | 'page' | 'place'> {
    const visit = this.#visitOf(screen.activity);
    const window = this.#windowAfter(step, screen);
    // An activity stays scrolled under a dialog, and a dialog opens at its top again.
    const lastTime = this.trail.findLast(
      (moment) => moment.visit === visit && (moment.window === window || moment.screen.window === 'activity'),
    );
    const page = (lastTime?.window === window ? lastTime.page : 0) + (step.kind === 'scroll' ? 1 : 0);
    return { visit, window, page, place: `${window}, page ${page}: ${controlsOf(screen)}` };
  }

  /** A dialog keeps its name when its title only follows the value that the user is setting. */
  #windowAfter(step: Step, screen: Screen): string {
    const last = this.trail.at(-1);
    const mayClose = step.kind === 'back' || (step.kind === 'tap' && /Button|TextView/.test(step.target.type ?? ''));
    const isSameDialog =
      last?.screen.window === 'dialog' && screen.window === 'dialog' && last.screen.activity === screen.activity;
    return isSameDialog && !mayClose && controlsOf(last.screen) === controlsOf(screen) ? last.window : windowOf(screen);
  }

  #visitOf(activity: string | undefined): Visit {
    const last = this.trail.at(-1)?.visit;
    for (let visit = last; visit; visit = visit.caller) if (visit.activity === activity) return visit;
    return { activity, start: this.trail.length, caller: activity === undefined ? undefined : last };
  }
}

/**
 * What the current window and the fields held before the user changed anything: the window as it first appeared on this
 * visit, and each field and each later input as it was first read. A dialog or a menu itself counts as a change.
 */
export function initialReadings(trail: readonly Moment[]): Readings {
  const now = trail[trail.length - 1];
  const visit = trail.filter((moment) => moment.visit === now.visit);
  const isSameWindow = (moment: Moment): boolean => moment.window === now.window && moment.page === now.page;
  const window =
    now.screen.window === 'activity'
      ? visit.filter(isSameWindow)
      : visit.slice(visit.findLastIndex((moment) => !isSameWindow(moment)) + 1);
  const initial = new Map<string, Reading>(window[0].readings);
  initial.delete(now.screen.window);
  for (const { readings } of window.toReversed()) {
    for (const [name, reading] of readings) if (isInput(reading) && now.readings.has(name)) initial.set(name, reading);
  }
  for (const { readings } of visit.toReversed()) {
    for (const [name, reading] of readings) {
      if (reading.property === 'field' && reading.owner === now.readings.get(name)?.owner) initial.set(name, reading);
    }
  }
  return initial;
}
