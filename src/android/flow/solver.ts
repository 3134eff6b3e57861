/**
 * Builds the call graph and a field-sensitive points-to solution together, from the frames that a model enters.
 *
 * A frame is evaluated from top to bottom, and a node again whenever an input, a callee's result or a cell that it reads
 * grows. Numbers and strings flow as things too, so a model sees the ids and keys that reach a call, and a branch on a
 * constant argument or final field runs one way only. That is what takes apart the lambdas that R8 merges.
 *
 * Each call gets its own frame until the callee's budget is spent; later calls share one frame for each receiver. With
 * the caps on allocations and on sets, this keeps the work linear in the code reached.
 *
 * When nothing more changes, fields and casts that stayed empty get stand-ins from the model, since unanalysed code
 * (injection, reflection, another entry point) must have filled them, and solving goes on.
 */
import { ACCESS } from '../../formats/dex/dex-file.ts';
import { bodyOf } from './body.ts';
import { type Cell, CONTENTS, Frame, NOTHING, numbersOf, objectsOf, type Step, Thing, type Things } from './heap.ts';
import type { Block, Body, Node, NodeOf } from './ir.ts';
import { isPrimitive } from './names.ts';
import type { Field, Method, MethodRef, Program, Type } from './program.ts';

/** Stands for the code that is not analysed. Each method may be called many times for one step. */
export interface Model {
  analyses(method: Method): boolean;
  /** Applies the effects of an external call, and returns its result. */
  call(step: Step, method: MethodRef): Things;
  /** What `new` gives, if not a thing of the step's own. */
  allocate(step: Step, type: Type): Thing | undefined;
  /** Notices a write to a field, which may hand an object to unanalysed code. */
  put(step: Step, field: Field): void;
  /** What a value of this type may be, when no analysed code says. */
  standIns(type: Type): Things;
  /** Called when nothing changes any more, to supply what the model was waiting for. */
  settle(): void;
}

/** How much code, in 16-bit units, the frames of one method may hold before calls share them. */
const UNITS_PER_METHOD = 320;
/** What a frame costs beyond its code, in the same units. */
const UNITS_PER_FRAME = 16;
/** Past this many frames in all, calls and allocations are no longer told apart. */
const PRECISE_FRAMES = 2000;
/** Past this many, receivers are not told apart either, and each further method has one frame. */
const RECEIVER_FRAMES = 8000;
/** Solving gives up after evaluating this many nodes. */
const MAX_WORK = 20_000_000;
const MIN_FRAMES_PER_METHOD = 3;
const THINGS_PER_ALLOCATION = 4;
const THINGS_PER_SET = 32;

export class Solver {
  readonly program: Program;
  readonly frames: Frame[] = [];
  /** The methods whose code could not be read. Calls to them are external. */
  readonly failures = new Map<Method, Error>();
  /** Its cells are the static fields. */
  readonly statics: Thing;
  /** Any number or string that is not a known constant. */
  readonly unknown: Things;
  private readonly model: Model;
  private readonly pending = new Set<Frame>();
  private readonly constants = new Map<number | string | Type, Things>();
  private readonly allocations = new Map<Node, Thing[]>();
  private readonly frameCounts = new Map<Method, number>();
  private readonly sharedFrames = new Map<Method, Map<Thing | undefined, Frame>>();
  private readonly initialised = new Set<Type>();
  private readonly unfilled = new Set<Step>();
  private work = 0;

  constructor(program: Program, model: Model) {
    this.program = program;
    this.model = model;
    this.statics = new Thing(program.type('void'), undefined, false);
    this.unknown = [new Thing(program.type('void'), undefined, false)];
  }

  solve(): void {
    while (this.pending.size > 0) {
      for (const frame of this.pending) {
        this.pending.delete(frame);
        this.work += frame.values.length;
        if (this.work > MAX_WORK) throw new Error('it reaches more code than a scan follows from one screen');
        this.evaluate(frame);
      }
      // Each of these may fill what the next would have guessed at.
      this.model.settle();
      if (this.pending.size === 0) for (const step of this.unfilled) if (step.reads.length > 0) this.fill(step);
      if (this.pending.size === 0) for (const step of this.unfilled) if (step.node.kind === 'cast') this.fill(step);
    }
  }

  /** A new frame that nothing calls. The arguments do not include the receiver. */
  enter(method: Method, receiver: Thing | undefined, args: Things[]): Frame | undefined {
    const frame = this.newFrame(method, receiver);
    if (frame) this.pass(frame, args);
    return frame;
  }

  /** A new frame for code that a model has made up, with a value for each parameter. */
  enterBody(body: Body, args: Things[]): Frame {
    const frame = this.addFrame(body, undefined);
    body.parameters.forEach(({ id }, index) => (frame.values[id] = args[index]));
    return frame;
  }

  /** Makes `step` call a method, and returns the result so far. */
  invoke(step: Step, method: Method, receiver: Thing | undefined, args: Things[]): Things {
    let frame = step.callees.find((callee) => callee.receiver === receiver && callee.body.method === method);
    if (!frame) {
      frame = this.calleeFrame(method, receiver);
      if (!frame) return NOTHING;
      if (frame.receiver !== receiver && receiver && this.grow(frame, frame.body.parameters[0], [receiver]))
        this.pending.add(frame);
      if (!step.callees.includes(frame)) {
        step.callees = [...step.callees, frame];
        frame.callers.push(step);
      }
    }
    this.pass(frame, args);
    return frame.result;
  }

  /** Adds to a frame's arguments, which do not include the receiver. */
  pass(frame: Frame, args: Things[]): void {
    const { parameters, method } = frame.body;
    const first = parameters.length - method.parameters.length;
    for (let index = 0; index < method.parameters.length; index++) {
      if (this.grow(frame, parameters[first + index], args[index] ?? NOTHING)) this.pending.add(frame);
    }
  }

  read(step: Step, cell: Cell): Things {
    if (!step.reads.includes(cell)) {
      step.reads = [...step.reads, cell];
      cell.reads.push(step);
    }
    return cell.things;
  }

  write(step: Step, cell: Cell, things: Things): void {
    if (!step.writes.includes(cell)) {
      step.writes = [...step.writes, cell];
      cell.writes.push(step);
    }
    this.store(cell, things);
  }

  /** Adds to a cell without counting as a write. */
  store(cell: Cell, things: Things): void {
    const grown = this.union(cell.things, things);
    if (grown === cell.things) return;
    cell.things = grown;
    for (const reader of cell.reads) this.revisit(reader);
  }

  /** The thing that a step makes. */
  make(step: Step, type: Type, opaque: boolean): Thing {
    if (step.made) return step.made;
    let made = this.allocations.get(step.node);
    if (!made) this.allocations.set(step.node, (made = []));
    if (made.length < (this.frames.length < PRECISE_FRAMES ? THINGS_PER_ALLOCATION : 1)) made.push(new Thing(type, step, opaque));
    return (step.made = made.at(-1)!);
  }

  constant(value: number | string | Type): Things {
    let things = this.constants.get(value);
    if (!things) {
      const type = typeof value === 'number' ? 'int' : typeof value === 'string' ? 'java.lang.String' : 'java.lang.Class';
      this.constants.set(value, (things = [new Thing(this.program.type(type), undefined, false, value)]));
    }
    return things;
  }

  /** Returns `known` itself if `more` adds nothing. A full set takes only the unknown value. */
  union(known: Things, more: Things): Things {
    if (known === more || more.length === 0) return known;
    if (known.length === 0) return more;
    for (const thing of more) {
      if (known.includes(thing)) continue;
      if (known.length >= THINGS_PER_SET) return known.includes(this.unknown[0]) ? known : [...known, this.unknown[0]];
      known = [...known, thing];
    }
    return known;
  }

  private newFrame(method: Method, receiver: Thing | undefined): Frame | undefined {
    const body = bodyOf(method);
    if (body instanceof Error) {
      this.failures.set(method, body);
      return undefined;
    }
    return this.addFrame(body, receiver);
  }

  private addFrame(body: Body, receiver: Thing | undefined): Frame {
    const frame = new Frame(body, receiver);
    if (receiver && !(body.method.access & ACCESS.static)) frame.values[0] = [receiver];
    this.frames.push(frame);
    this.pending.add(frame);
    return frame;
  }

  private calleeFrame(method: Method, receiver: Thing | undefined): Frame | undefined {
    const count = this.frameCounts.get(method) ?? 0;
    this.frameCounts.set(method, count + 1);
    const budget = this.frames.length < PRECISE_FRAMES ? UNITS_PER_METHOD : 0;
    const isCoarse = this.frames.length >= RECEIVER_FRAMES;
    const isAffordable = (count < MIN_FRAMES_PER_METHOD && !isCoarse) || count * (method.code!.size + UNITS_PER_FRAME) < budget;
    if (isAffordable) return this.newFrame(method, receiver);
    let shared = this.sharedFrames.get(method);
    if (!shared) this.sharedFrames.set(method, (shared = new Map()));
    const frame =
      shared.get(receiver) ?? (isCoarse ? shared.values().next().value : undefined) ?? this.newFrame(method, receiver);
    if (frame) shared.set(receiver, frame);
    return frame;
  }

  private revisit({ frame, node }: Step): void {
    frame.settled[node.id] = false;
    this.pending.add(frame);
  }

  private grow(frame: Frame, node: Node, things: Things): boolean {
    const known = frame.values[node.id];
    if ((frame.values[node.id] = this.union(known, things)) === known) return false;
    for (const use of node.uses) frame.settled[use.id] = false;
    return true;
  }

  private evaluate(frame: Frame): void {
    for (const block of frame.body.blocks) {
      if (!frame.live[block.id]) continue;
      for (const node of block.nodes) {
        if (frame.settled[node.id]) continue;
        frame.settled[node.id] = true;
        if (!this.grow(frame, node, this.valueOf(frame, node))) continue;
        if (node.uses.some((use) => use.kind === 'merge' && use.block.id <= block.id)) this.pending.add(frame);
      }
      for (const next of this.successorsOf(frame, block)) {
        if (!frame.live[next.id] && next.id < block.id) this.pending.add(frame);
        frame.live[next.id] = true;
      }
      for (const handler of block.handlers) frame.live[handler.id] = true;
    }
  }

  private successorsOf(frame: Frame, block: Block): Block[] {
    const { successors } = block;
    const test = block.nodes.at(-1);
    if (test?.kind !== 'if' && test?.kind !== 'switch') return successors;
    if (!this.knownNumbers(frame, test.inputs[0])) return successors;
    const sides = test.inputs.map((input) => this.knownNumbers(frame, input));
    if (sides.includes(undefined)) return successors;
    const [left, right = [0]] = sides as number[][];
    if (test.kind === 'switch') {
      const targets = left.map((value) => test.operand.find(({ key }) => key === value)?.target ?? successors[0].offset);
      return successors.filter(({ offset }) => targets.includes(offset));
    }
    const holds = COMPARISONS[test.operand.slice(3, 5)];
    return left.flatMap((a) => right.map((b) => (holds(a, b) ? successors.at(-1)! : successors[0])));
  }

  /** Every value that an integer can have, if it is a constant, an argument or a final field. */
  private knownNumbers(frame: Frame, node: Node): number[] | undefined {
    const { method, parameters } = frame.body;
    const type =
      (node.kind === 'constant' && 'int') ||
      (node.kind === 'parameter' && method.parameters[node.operand - parameters.length + method.parameters.length]) ||
      (node.kind === 'get' && node.operand.type);
    if (type !== 'int' && type !== 'boolean' && type !== 'byte') return undefined;
    const numbers = numbersOf(frame.values[node.id]);
    return numbers.length === frame.values[node.id].length ? numbers : undefined;
  }

  private valueOf(frame: Frame, node: Node): Things {
    switch (node.kind) {
      case 'constant':
      case 'class':
        return frame.values[node.id].length > 0 ? NOTHING : this.constant(node.operand);
      case 'compute':
        return this.unknown;
      case 'merge':
        return node.inputs.reduce((things, input) => this.union(things, frame.values[input.id]), NOTHING);
      case 'new':
        return this.allocate(frame.step(node), node.operand);
      case 'cast':
        return this.cast(frame.step(node), node.operand);
      case 'get':
        return this.get(frame.step(node), node.operand);
      case 'array-get':
        return this.readAll(frame.step(node), objectsOf(frame.values[node.inputs[0].id]), CONTENTS, this.unknown);
      case 'put':
      case 'array-put':
        this.put(frame.step(node), node.operand ?? CONTENTS);
        return NOTHING;
      case 'call':
        return this.call(frame.step(node), node);
      case 'return':
        if (node.inputs.length > 0) this.addResult(frame, frame.values[node.inputs[0].id]);
        return NOTHING;
      default:
        return NOTHING;
    }
  }

  private addResult(frame: Frame, things: Things): void {
    const result = this.union(frame.result, things);
    if (result === frame.result) return;
    frame.result = result;
    for (const caller of frame.callers) this.revisit(caller);
  }

  private allocate(step: Step, type: Type): Things {
    const thing = (step.made ??= this.model.allocate(step, type)) ?? this.make(step, type, false);
    if (type.name.endsWith('[]'))
      step.node.inputs.forEach((_, index) => this.write(step, thing.cell(CONTENTS), step.input(index)));
    return [thing];
  }

  private cast(step: Step, type: Type): Things {
    let result = NOTHING;
    for (const thing of step.input(0)) {
      if (thing.constant !== undefined || thing.type.is(type.name) || thing.type.name.endsWith('[]')) {
        result = this.union(result, [thing]);
      } else if (thing.opaque && !this.holdsCode(type) && (type.is(thing.type.name) || type.isInterface)) {
        if (type.is(thing.type.name)) thing.type = type;
        result = this.union(result, [thing]);
      }
    }
    if (objectsOf(result).length === 0) this.unfilled.add(step);
    return result;
  }

  private holdsCode(type: Type): boolean {
    const method = type.methods.values().next().value;
    return method !== undefined && this.model.analyses(method);
  }

  private get(step: Step, field: Field): Things {
    const isStatic = step.node.inputs.length === 0;
    if (isStatic && field.initial !== undefined && (field.access & ACCESS.final || field.owner.name.includes('.R$'))) {
      return this.constant(field.initial);
    }
    if (isStatic) this.initialise(field.owner);
    const owners = isStatic ? [this.statics] : objectsOf(step.input(0));
    const isFixed = !isStatic && field.access & ACCESS.final;
    const things = this.readAll(step, owners, field, isPrimitive(field.type) && !isFixed ? this.unknown : NOTHING);
    if (things.length === 0 || (!isPrimitive(field.type) && objectsOf(things).length === 0)) this.unfilled.add(step);
    return things;
  }

  private readAll(step: Step, owners: Things, key: Field | string, initial: Things): Things {
    let things = initial;
    for (const owner of owners) things = this.union(things, this.read(step, owner.cell(key)));
    return things;
  }

  private put(step: Step, key: Field | string): void {
    const owners = step.node.inputs.length === 1 ? [this.statics] : objectsOf(step.input(1));
    for (const owner of owners) this.write(step, owner.cell(key), step.input(0));
    if (typeof key !== 'string' && owners.length > 0) this.model.put(step, key);
  }

  private initialise(type: Type): void {
    if (this.initialised.has(type)) return;
    this.initialised.add(type);
    const initialiser = type.methods.get('<clinit>()V');
    if (initialiser?.code && this.model.analyses(initialiser)) this.enter(initialiser, undefined, []);
  }

  private call(step: Step, node: NodeOf<'call'>): Things {
    const { method: ref, dispatch } = node.operand;
    const args = (): Things[] => ref.parameters.map((_, index) => step.argument(index));
    const declared = ref.owner.findMethod(ref.key);
    const receivers = dispatch === 'static' ? [undefined] : objectsOf(step.input(0));
    let result = isPrimitive(ref.returns) ? this.unknown : NOTHING;
    if (receivers.length === 0 && !(declared && this.model.analyses(declared))) step.external = ref;
    for (const receiver of receivers) {
      const isVirtual = dispatch === 'virtual' && receiver !== undefined;
      if (isVirtual && !receiver.opaque && ref.owner.definition && !receiver.type.is(ref.owner.name)) continue;
      const target = (isVirtual ? receiver.type.findMethod(ref.key) : undefined) ?? declared;
      if (target?.code && this.model.analyses(target)) result = this.union(result, this.invoke(step, target, receiver, args()));
      else step.external = ref;
    }
    return step.external ? this.union(result, this.model.call(step, ref)) : result;
  }

  private fill(step: Step): void {
    const { frame, node } = step;
    this.unfilled.delete(step);
    if (node.kind !== 'get' && node.kind !== 'cast') return;
    const known = frame.values[node.id];
    const type = node.kind === 'get' ? this.program.type(node.operand.type) : node.operand;
    if (isPrimitive(type.name) ? known.length > 0 : objectsOf(known).length > 0) return;
    const standIns = (): Things => (isPrimitive(type.name) ? this.unknown : this.model.standIns(type));
    for (const cell of step.reads) if (objectsOf(cell.things).length === 0) this.store(cell, standIns());
    if (step.reads.length === 0 && this.grow(frame, node, standIns())) this.pending.add(frame);
  }
}

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  ge: (a, b) => a >= b,
  gt: (a, b) => a > b,
  le: (a, b) => a <= b,
};
