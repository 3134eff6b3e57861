/**
 * Stands for the Compose runtime and its component libraries while a screen is solved.
 *
 * None of their code is analysed, and in a minified app none of it has a name. So what happens to a lambda that the app
 * hands over is decided by the lambda. One that takes a Composer is content, and runs as the screen is created. One that
 * a composable makes, and that returns nothing, is a handler, which the user sets off. Any other is an ordinary callback.
 *
 * `remember` is always inlined, as a read of the Composer's slot and, if that was empty, a write. The read gives nothing
 * here, which leaves the value that was calculated, and the write is noted.
 */
import { CONTENTS, NOTHING, numbersOf, objectsOf, type Step, type Thing, type Things } from '../../flow/heap.ts';
import { OBJECT } from '../../flow/names.ts';
import type { MethodRef, Type } from '../../flow/program.ts';
import type { Solver } from '../../flow/solver.ts';
import {
  COMPOSER,
  COMPOSER_IMPL,
  CONTINUATION,
  isComposable,
  isComposer,
  RESULT_TYPES,
  TEXT_FIELD_VALUE,
} from '../../platform/jetpack.ts';
import type { AppCode } from '../code.ts';
import type { GestureKind } from '../finding.ts';
import { type Callbacks, overridesOf } from '../screen/callbacks.ts';
import type { Entry } from '../screen/entry.ts';
import { boundStates, gestureOfComponent, setterBody } from './bindings.ts';
import { isComposing, isInvoke, signatureOf } from './lambdas.ts';

/** Functions whose lambdas look like handlers, and that the user does not set off. */
const NOT_FOR_EVENTS = /^(SideEffect|onSizeChanged|onGloballyPositioned|onPlaced|onFocusChanged|animate\w+)(-\w+)?(\$default)?$/;

/** The functions that `pointerInput` runs. */
const DETECTORS: [RegExp, GestureKind][] = [
  [/^detectTapGestures/, 'click'],
  [/^detect\w*DragGestures/, 'touch'],
];

/** The gesture behind a handler, by the class of its parameter. */
const GESTURES: Record<string, GestureKind | undefined> = {
  'java.lang.String': 'text',
  [TEXT_FIELD_VALUE]: 'text',
  'java.lang.Boolean': 'check',
  'java.lang.Number': 'slide',
  'java.lang.Float': 'slide',
  ...Object.fromEntries(RESULT_TYPES.map((name) => [name, 'activity-result'])),
};

/** A value that the composition keeps. `retain` keeps it through a configuration change, and `remember` does not. */
export interface Slot {
  step: Step;
  retained: boolean;
}

export class Composition {
  readonly slots = new Map<Thing, Slot>();
  /** The lambdas that run as content or as handlers, and the states that components set by themselves. */
  readonly entries = new Map<Thing, Entry>();
  private readonly code: AppCode;
  private readonly solver: Solver;
  private readonly callbacks: Callbacks;
  private readonly isPresent: boolean;
  private readonly waiting = new Set<Thing>();
  /** Constant lambdas, with the steps that wrap them. */
  private readonly unused = new Map<Thing, Step>();

  constructor(code: AppCode, solver: Solver, callbacks: Callbacks) {
    this.code = code;
    this.solver = solver;
    this.callbacks = callbacks;
    this.isPresent = [COMPOSER, COMPOSER_IMPL].some((name) => code.program.type(name).definition);
  }

  /** Whether the composition runs this lambda, so that the call that it is passed to must not. */
  runs(lambda: Thing): boolean {
    return this.entries.has(lambda) || this.waiting.has(lambda) || this.unused.has(lambda);
  }

  /** Takes over the lambdas among a call's arguments. Returns the call's result, if Compose decides it. */
  call(step: Step, method: MethodRef): Things | undefined {
    if (!this.isPresent) return undefined;
    const { name, owner, parameters, returns } = method;
    if (!step.isStatic && isComposer(owner.name)) {
      if (method.descriptor === '(Ljava/lang/Object;)V') this.keep(step, step.argument(0), false);
      return NOTHING;
    }
    // The lambda that restarts a composable only calls it again.
    if (name === 'updateScope') return NOTHING;
    if (!step.isStatic && step.receivers.length === 0)
      return returns === 'void' && parameters.length === 1 && isComposing(step.frame) ? NOTHING : undefined;
    const hasKey = parameters.includes('int');
    const given = parameters.flatMap((type, index) => (type !== OBJECT || hasKey ? objectsOf(step.argument(index)) : NOTHING));
    if (this.isConstantLambda(step, method)) {
      for (const lambda of given) if (!this.runs(lambda)) this.unused.set(lambda, step);
      return this.wrap(step, returns, given);
    }
    for (const thing of given) this.adopt(step, thing, name);
    const contents = given.filter((thing) => this.entries.get(thing)?.phase === 'create');
    if (contents.length > 0 && (name === '<init>' || (step.isStatic && returns !== 'void')))
      return this.wrap(step, returns, contents);
    if (!isComposable(method)) return undefined;
    for (const state of boundStates(step, method)) this.bind(step, state, gestureOfComponent(method));
    if (/^retain(Impl)?(\$default)?$/.test(name)) return this.retain(step, given);
    const hasCallback = given.some((thing) => !this.runs(thing) && overridesOf(this.code, thing.type).length > 0);
    if (returns === 'void' && !hasCallback) return NOTHING;
    return returns === 'java.lang.String' ? this.stringResource(step) : undefined;
  }

  /** Takes over a lambda that is stored in a library's object, which is what is left of a call that R8 has inlined. */
  store(step: Step, things: Things): void {
    if (this.isPresent) for (const thing of things) this.adopt(step, thing);
  }

  /** Takes over the constant lambdas that the screen has come to use. */
  settle(): void {
    if (this.unused.size === 0) return;
    const used = new Set(
      [...this.solver.statics.cells.values()].flatMap(({ reads, things }) => (reads.length > 0 ? things : [])),
    );
    for (const [lambda, step] of this.unused) {
      if (!used.has(step.made!)) continue;
      this.unused.delete(lambda);
      this.adopt(step, lambda);
    }
  }

  /** One class initialiser makes the content of a whole file that captures nothing, previews and other screens' included. */
  private isConstantLambda({ frame }: Step, { name }: MethodRef): boolean {
    return name === 'composableLambdaInstance' && frame.body.method.name === '<clinit>';
  }

  private bind(step: Step, state: Thing, gesture: GestureKind): void {
    this.solver.read(step, state.cell(CONTENTS));
    if (this.entries.has(state)) return;
    const frame = this.solver.enterBody(setterBody(step, state), [[state], this.solver.unknown]);
    const entry: Entry = { frame, phase: 'event', gesture, origins: new Set([step]), sources: new Set(), isComposed: true };
    this.callbacks.entries.push(entry);
    this.entries.set(state, entry);
  }

  /** `taker` is the function that the lambda is passed to. */
  private adopt(step: Step, lambda: Thing, taker: string = ''): void {
    this.entries.get(lambda)?.origins.add(step);
    if (lambda.opaque || this.entries.has(lambda) || lambda.type.is(CONTINUATION)) return;
    const invoke = overridesOf(this.code, lambda.type).find(({ method }) => isInvoke(method))?.method;
    if (!invoke) return;
    const signature = signatureOf(this.solver, step, lambda, invoke);
    if (!signature) return void this.waiting.add(lambda);
    this.waiting.delete(lambda);
    const isContent = signature.parameters.some(({ name }) => isComposer(name));
    const detected = DETECTORS.find(([detector]) => detector.test(taker))?.[1];
    const isHandler = signature.returnsUnit && lambda.origin !== undefined && (detected || isComposing(lambda.origin.frame));
    if ((!isContent && !isHandler) || !this.code.analyses(invoke, lambda)) return;
    const gesture = isContent || NOT_FOR_EVENTS.test(taker) ? undefined : (detected ?? this.gestureOf(signature.parameters[0]));
    const entry = this.callbacks.enter(invoke, lambda, isContent ? 'create' : gesture ? 'event' : 'other', gesture);
    if (!entry) return;
    entry.origins.add(step);
    entry.isComposed = true;
    this.entries.set(lambda, entry);
  }

  /** A parameter of a library's class is a scope to build in, or a measurement. */
  private gestureOf(parameter: Type | undefined): GestureKind | undefined {
    if (!parameter) return 'click';
    const isOwn = parameter.isInterface ? this.code.implementationsOf(parameter).length > 0 : this.code.isOwn(parameter);
    const isData = !parameter.definition || isOwn || parameter.is('java.lang.Enum');
    return GESTURES[parameter.name] ?? (isData ? 'pick' : undefined);
  }

  private keep(step: Step, things: Things, retained: boolean): void {
    for (const thing of objectsOf(things)) if (!this.slots.has(thing)) this.slots.set(thing, { step, retained });
  }

  private wrap(step: Step, type: string, contents: Things): Things {
    const wrappers = step.isStatic ? [this.solver.make(step, this.code.program.type(type), true)] : objectsOf(step.receivers);
    for (const wrapper of wrappers) this.solver.store(wrapper.cell(CONTENTS), contents);
    return step.isStatic ? wrappers : NOTHING;
  }

  private retain(step: Step, calculations: Things): Things {
    const values = calculations.flatMap((lambda) =>
      overridesOf(this.code, lambda.type).flatMap(({ method }) => this.solver.invoke(step, method, lambda, [])),
    );
    this.keep(step, values, true);
    return values;
  }

  private stringResource(step: Step): Things | undefined {
    const ids = numbersOf(step.inputs);
    const text = ids.map((id) => this.code.app.resources.string(id)).find((each) => each !== undefined);
    return text === undefined ? undefined : this.solver.constant(text);
  }
}
