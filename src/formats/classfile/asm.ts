import type { MemberRef } from './constant-pool.ts';
import { isReference, slotCount, slotSize } from './descriptors.ts';
import type { FieldInstruction, InvokeInstruction } from './instructions.ts';
import { OPCODE_OF, OPCODES, type Op } from './opcodes.ts';
import type { Literal } from './pool-builder.ts';

/** A place in a piece of code. Make one with `Symbol()`. */
export type Label = symbol;

/**
 * The types at a branch target, as descriptors or `top`, with a long or double as one item. The locals are the method's
 * parameters unless given; `moreLocals` follow them. The stack is empty unless given.
 */
export interface FrameSpec {
  readonly locals?: readonly string[];
  readonly moreLocals?: readonly string[];
  readonly stack?: readonly string[];
}

export type AsmStep =
  | { kind: 'plain'; op: Op; operands: number[] }
  | { kind: 'local'; op: Op; slot: number; size: number }
  | { kind: 'literal'; value: Literal }
  | { kind: 'classLiteral'; className: string }
  | { kind: 'type'; op: Op<'type'>; className: string }
  | { kind: 'member'; op: Op<'field' | 'invoke'>; ref: MemberRef }
  | { kind: 'jump'; op: Op<'jump'>; target: Label }
  | { kind: 'label'; label: Label; frame: FrameSpec | undefined }
  | { kind: 'handler'; start: Label; end: Label; handler: Label; className: string | undefined };

/** The variant for `type` of an instruction that comes in the order int, long, float, double, reference. */
function variant(intOp: Op, type: string): Op {
  return OPCODES[OPCODE_OF[intOp] + (isReference(type) ? 4 : Math.max(0, 'IJFD'.indexOf(type)))].op;
}

/**
 * Symbolic code, built by chained calls. It belongs to no class, so one piece can be inserted in many places.
 * A `type` is a descriptor, and a `className` an internal name.
 */
export class Asm {
  readonly steps: AsmStep[] = [];

  #add(step: AsmStep): this {
    this.steps.push(step);
    return this;
  }

  #plain(op: Op, ...operands: number[]): this {
    return this.#add({ kind: 'plain', op, operands });
  }

  append(other: Asm): this {
    this.steps.push(...other.steps);
    return this;
  }

  /** Instructions without operands. */
  op(...ops: Op<'none'>[]): this {
    for (const op of ops) this.#plain(op);
    return this;
  }

  /** Pushes an int (a number), a long (a bigint) or a string. */
  push(value: Literal): this {
    if (value === 0n || value === 1n) return this.op(value === 0n ? 'lconst_0' : 'lconst_1');
    if (typeof value !== 'number' || value < -0x8000 || value > 0x7fff) return this.#add({ kind: 'literal', value });
    if (value >= -1 && value <= 5) return this.#plain(OPCODES[OPCODE_OF.iconst_0 + value].op);
    return value >= -0x80 && value <= 0x7f ? this.#plain('bipush', value) : this.#plain('sipush', value >> 8, value);
  }

  /** Pushes zero or null, and nothing for `V`. */
  pushDefault(type: string): this {
    const zeros: Record<string, Op<'none'>> = { J: 'lconst_0', F: 'fconst_0', D: 'dconst_0' };
    return type === 'V' ? this : this.op(isReference(type) ? 'aconst_null' : (zeros[type] ?? 'iconst_0'));
  }

  pushClass(className: string): this {
    return this.#add({ kind: 'classLiteral', className });
  }

  load(type: string, slot: number): this {
    return this.#add({ kind: 'local', op: variant('iload', type), slot, size: slotSize(type) });
  }

  store(type: string, slot: number): this {
    return this.#add({ kind: 'local', op: variant('istore', type), slot, size: slotSize(type) });
  }

  /** Loads consecutive locals, such as a method's parameters. */
  loadAll(types: readonly string[], firstSlot: number): this {
    types.forEach((type, index) => this.load(type, firstSlot + slotCount(types.slice(0, index))));
    return this;
  }

  /** Moves the top of the stack into consecutive locals, so that `loadAll` puts it back. */
  storeAll(types: readonly string[], firstSlot: number): this {
    for (let index = types.length - 1; index >= 0; index--)
      this.store(types[index], firstSlot + slotCount(types.slice(0, index)));
    return this;
  }

  /** Does nothing for `V`. */
  dup(type: string): this {
    return type === 'V' ? this : this.op(slotSize(type) === 2 ? 'dup2' : 'dup');
  }

  /** Does nothing for `V`. */
  pop(type: string): this {
    return type === 'V' ? this : this.op(slotSize(type) === 2 ? 'pop2' : 'pop');
  }

  return(type: string): this {
    return this.#plain(type === 'V' ? 'return' : variant('ireturn', type));
  }

  new(className: string): this {
    return this.#add({ kind: 'type', op: 'new', className });
  }

  checkCast(className: string): this {
    return this.#add({ kind: 'type', op: 'checkcast', className });
  }

  instanceOf(className: string): this {
    return this.#add({ kind: 'type', op: 'instanceof', className });
  }

  /** Any field access or call, such as a copy of an instruction that was read. */
  member({ op, ref }: Pick<FieldInstruction | InvokeInstruction, 'op' | 'ref'>): this {
    return this.#add({ kind: 'member', op, ref });
  }

  getStatic(owner: string, name: string, descriptor: string): this {
    return this.member({ op: 'getstatic', ref: { owner, name, descriptor } });
  }

  putStatic(owner: string, name: string, descriptor: string): this {
    return this.member({ op: 'putstatic', ref: { owner, name, descriptor } });
  }

  getField(owner: string, name: string, descriptor: string): this {
    return this.member({ op: 'getfield', ref: { owner, name, descriptor } });
  }

  putField(owner: string, name: string, descriptor: string): this {
    return this.member({ op: 'putfield', ref: { owner, name, descriptor } });
  }

  invokeStatic(owner: string, name: string, descriptor: string, isInterface: boolean = false): this {
    return this.member({ op: 'invokestatic', ref: { owner, name, descriptor, isInterface } });
  }

  invokeSpecial(owner: string, name: string, descriptor: string, isInterface: boolean = false): this {
    return this.member({ op: 'invokespecial', ref: { owner, name, descriptor, isInterface } });
  }

  invokeVirtual(owner: string, name: string, descriptor: string): this {
    return this.member({ op: 'invokevirtual', ref: { owner, name, descriptor } });
  }

  jump(op: Op<'jump'>, target: Label): this {
    return this.#add({ kind: 'jump', op, target });
  }

  /** A branch target or handler needs a frame. The bounds of a `tryCatch` do not. */
  label(label: Label, frame?: FrameSpec): this {
    return this.#add({ kind: 'label', label, frame });
  }

  /** Catches everything unless a class is given. Earlier calls take precedence. */
  tryCatch(start: Label, end: Label, handler: Label, className?: string): this {
    return this.#add({ kind: 'handler', start, end, handler, className });
  }
}
