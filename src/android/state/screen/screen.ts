/** One activity, solved with everything that it shows: its callbacks, and which of them run each step. */
import type { Activity } from '../../app/model.ts';
import type { Frame, Step } from '../../flow/heap.ts';
import type { Block, Body } from '../../flow/ir.ts';
import { allFramesFrom, companionTest, framesFrom, type Lineage, lineageOf } from '../../flow/order.ts';
import type { MethodRef } from '../../flow/program.ts';
import { ACTIVITY } from '../../platform/classes.ts';
import { configurationRestarts, type Phase, rotationRestarts } from '../../platform/lifecycle.ts';
import type { AppCode } from '../code.ts';
import type { Restart } from '../finding.ts';
import type { Entry } from './entry.ts';
import { Framework } from './framework.ts';

/** A step, as one callback reaches it. */
export interface Occurrence {
  entry: Entry;
  step: Step;
}

/** The phases that a new instance goes through before the user can touch it. */
export const STARTUP: readonly Phase[] = ['create', 'resume', 'other'];

export class Screen {
  readonly code: AppCode;
  readonly activity: Activity;
  readonly name: string;
  readonly framework: Framework;
  readonly entries: readonly Entry[];
  /** Every call to unanalysed code. */
  readonly externalCalls: Step[] = [];
  private readonly entriesByFrame = new Map<Frame, Entry[]>();
  private readonly immediateFrames = new Map<Entry, Set<Frame>>();
  private readonly framesByBody = new Map<Body, Frame[]>();
  private readonly callsByMethod = new Map<MethodRef, Step[]>();
  private readonly blocksAtStart = new Set<Block>();
  private readonly companionTests = new Map<Entry, Map<Step, (other: Step) => boolean>>();
  private finishes: Step[] | undefined;

  constructor(code: AppCode, activity: Activity) {
    this.code = code;
    this.activity = activity;
    const type = code.classNamed(activity.name);
    this.name = type.name;
    this.framework = new Framework(code, type);
    this.framework.solver.solve();
    this.entries = this.framework.callbacks.entries;
    for (const entry of this.entries) {
      for (const frame of this.framesOf(entry)) append(this.entriesByFrame, frame, entry);
    }
    for (const [frame, entries] of this.entriesByFrame) {
      append(this.framesByBody, frame.body, frame);
      for (const step of frame.steps) if (step?.external) this.externalCalls.push(step);
      if (!entries.some(({ phase }) => STARTUP.includes(phase))) continue;
      for (const block of frame.body.blocks) if (frame.live[block.id]) this.blocksAtStart.add(block);
    }
    for (const step of this.externalCalls) append(this.callsByMethod, step.external!, step);
  }

  get restartsOnRotation(): boolean {
    return rotationRestarts(this.activity, this.code.app.manifest);
  }

  /** The restarts that the user does not ask for and that make a new instance of this screen. */
  get restarts(): Restart[] {
    const onChange: Restart[] = configurationRestarts(this.activity, this.code.app.manifest) ? ['config-change'] : [];
    return this.activity.noHistory ? onChange : [...onChange, 'process-death'];
  }

  callsTo(matches: (method: MethodRef) => unknown): Step[] {
    return [...this.callsByMethod.keys()].filter(matches).flatMap((method) => this.callsByMethod.get(method)!);
  }

  framesOf(entry: Entry): ReadonlySet<Frame> {
    return allFramesFrom(entry.frame);
  }

  entriesOf(step: Step): readonly Entry[] {
    return this.entriesByFrame.get(step.frame) ?? [];
  }

  runsIn(step: Step, phases: readonly Phase[]): boolean {
    return this.entriesOf(step).some(({ phase }) => phases.includes(phase));
  }

  occurrences(steps: readonly Step[], phases: readonly Phase[]): Occurrence[] {
    return steps.flatMap((step) =>
      this.entriesOf(step).flatMap((entry) => (phases.includes(entry.phase) ? [{ entry, step }] : [])),
    );
  }

  /** Whether the callback runs the step itself, and not through a task, an observer or an adapter. */
  isImmediate({ entry, step }: Occurrence): boolean {
    if (!this.immediateFrames.has(entry)) this.immediateFrames.set(entry, framesFrom(entry.frame, runsCalleesAtOnce));
    return this.immediateFrames.get(entry)!.has(step.frame);
  }

  /** Whether a new instance can run the step's instruction, in whichever frame. */
  runsAtStart({ node }: Step): boolean {
    return this.blocksAtStart.has(node.block);
  }

  /** The same instruction in every frame that can run it. */
  copiesOf({ frame, node }: Step): Step[] {
    const frames = this.framesByBody.get(frame.body) ?? [];
    return frames.filter(({ live }) => live[node.block.id]).map((other) => other.step(node));
  }

  lineage(entry: Entry, steps: readonly Step[]): Lineage {
    return lineageOf(steps, this.framesOf(entry));
  }

  /** Those of `others` that one run of the callback can take along with the step. */
  alongside(occurrence: Occurrence, others: readonly Step[]): Step[] {
    return others.length === 0 ? [] : others.filter(this.companionTest(occurrence));
  }

  /** Whether one run of the callback can take one of `others` along with the step. */
  runsWith(occurrence: Occurrence, others: readonly Step[]): boolean {
    if (others.length === 0) return false;
    return others.some(this.companionTest(occurrence));
  }

  private companionTest({ entry, step }: Occurrence): (other: Step) => boolean {
    if (!this.companionTests.has(entry)) this.companionTests.set(entry, new Map());
    const tests = this.companionTests.get(entry)!;
    if (!tests.has(step)) tests.set(step, companionTest(step, this.framesOf(entry)));
    return tests.get(step)!;
  }

  /** Whether the callback also closes the screen, which leaves nothing to lose. */
  closesScreen(occurrence: Occurrence): boolean {
    this.finishes ??= this.callsTo(({ name, owner }) => /^(finish|recreate$|onBackPressed$)/.test(name) && owner.is(ACTIVITY));
    return this.runsWith(occurrence, this.finishes);
  }
}

/** Layouts construct their views at once, and Kotlin's and Java's collection functions call their lambdas at once. */
function runsCalleesAtOnce({ external }: Step): boolean {
  return (
    !external ||
    /^(inflate|setContentView|bind|forEach)$/.test(external.name) ||
    /^kotlin\.[a-z]+\.\w+Kt$/.test(external.owner.name)
  );
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/**
 * Computes a value once for each screen, or for each `key`. `compute` takes the key first, which without one is the screen:
 * `once((screen: Screen) => …)` is called as `f(screen)`, and `once((entry: Entry, screen) => …)` as `f(screen, entry)`.
 */
export function once<Key extends object, Value>(
  compute: (key: Key, screen: Screen) => Value,
): (screen: Screen, key?: Key) => Value {
  const values = new WeakMap<object, Value>();
  return (screen, key = screen as Key) => {
    if (!values.has(key)) values.set(key, compute(key, screen));
    return values.get(key)!;
  };
}
