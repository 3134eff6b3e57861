/** What the solver builds: abstract objects and their cells, and the frames and steps that read and write them. */
import type { Body, Node } from './ir.ts';
import type { Field, MethodRef, Type } from './program.ts';

/** The key of the cell that holds an array's elements, or whatever an object of an unanalysed class holds. */
export const CONTENTS = 'contents';

/** An object, a constant, or a stand-in for objects that unanalysed code made. */
export class Thing {
  /** That of an opaque thing narrows as casts reveal it. */
  type: Type;
  /** The step that made it or returned it. */
  readonly origin: Step | undefined;
  /** Whether its class may be a subclass of `type`. */
  readonly opaque: boolean;
  /** A number, a string, or the type of a class literal. */
  readonly constant: number | string | Type | undefined;
  readonly cells = new Map<Field | string, Cell>();

  constructor(type: Type, origin: Step | undefined, opaque: boolean, constant?: number | string | Type) {
    this.type = type;
    this.origin = origin;
    this.opaque = opaque;
    this.constant = constant;
  }

  cell(key: Field | string): Cell {
    let cell = this.cells.get(key);
    if (!cell) this.cells.set(key, (cell = { owner: this, key, things: NOTHING, reads: [], writes: [] }));
    return cell;
  }
}

/** A field of one thing, or a named part of it that a model keeps, such as one key of a map. */
export interface Cell {
  readonly owner: Thing;
  readonly key: Field | string;
  things: Things;
  readonly reads: Step[];
  readonly writes: Step[];
}

/** A small set. It is replaced and never changed, so it can be shared. */
export type Things = readonly Thing[];

export const NOTHING: Things = [];
const NONE: readonly never[] = [];

/** One node in one frame. */
export class Step {
  readonly frame: Frame;
  readonly node: Node;
  /** The frames that a call runs. For an external call, they are the callbacks that it runs now or later. */
  callees: readonly Frame[] = NONE;
  reads: readonly Cell[] = NONE;
  writes: readonly Cell[] = NONE;
  /** Set if the call may run a method that is not analysed. */
  external: MethodRef | undefined;
  /** The thing that it allocates, or that stands for its result. */
  made: Thing | undefined;

  constructor(frame: Frame, node: Node) {
    this.frame = frame;
    this.node = node;
  }

  input(index: number): Things {
    const input = this.node.inputs[index];
    return input ? this.frame.values[input.id] : NOTHING;
  }

  /** What any of its inputs may be. */
  get inputs(): Things {
    return this.node.inputs.flatMap(({ id }) => this.frame.values[id]);
  }

  /** A call's receiver. Empty if the call is static. */
  get receivers(): Things {
    return this.isStatic ? NOTHING : this.input(0);
  }

  /** A call's argument, not counting the receiver. */
  argument(index: number): Things {
    return this.input(this.isStatic ? index : index + 1);
  }

  get isStatic(): boolean {
    return this.node.kind === 'call' && this.node.operand.dispatch === 'static';
  }
}

/** A method, analysed for one receiver and, while its budget lasts, for one call. */
export class Frame {
  readonly body: Body;
  readonly receiver: Thing | undefined;
  /** By node id. */
  readonly values: Things[];
  /** By block id: whether the block can run with this frame's constants. */
  readonly live: boolean[];
  /** By node id: whether the node has been evaluated since anything that it depends on last grew. */
  readonly settled: boolean[];
  readonly callers: Step[] = [];
  result: Things = NOTHING;
  /** By node id. It has gaps. */
  readonly steps: (Step | undefined)[];

  constructor(body: Body, receiver: Thing | undefined) {
    this.body = body;
    this.receiver = receiver;
    this.values = body.nodes.map(() => NOTHING);
    this.settled = body.nodes.map(() => false);
    this.steps = body.nodes.map(() => undefined);
    this.live = body.blocks.map(({ id }) => id === 0);
  }

  step(node: Node): Step {
    return (this.steps[node.id] ??= new Step(this, node));
  }
}

export function fieldOf(cell: Cell): Field | undefined {
  return typeof cell.key === 'string' ? undefined : cell.key;
}

export function numbersOf(things: Things): number[] {
  return things.map(({ constant }) => constant).filter((constant) => typeof constant === 'number');
}

export function stringsOf(things: Things): string[] {
  return things.map(({ constant }) => constant).filter((constant) => typeof constant === 'string');
}

export function classesOf(things: Things): Type[] {
  return things.map(({ constant }) => constant).filter((constant) => typeof constant === 'object');
}

/** Leaves out the constants, null among them, and the unknown value. */
export function objectsOf(things: Things): Things {
  return things.every(isObject) ? things : things.filter(isObject);
}

function isObject(thing: Thing): boolean {
  return thing.constant === undefined && thing.type.name !== 'void';
}
