/**
 * Reads what a method's code refers to, with the constants that each call is given.
 *
 * This runs over every method of a minified app, so it works on the code units themselves and makes no object for an
 * instruction. It visits each instruction once: one path to it is enough, as a constant that matters is the same on all.
 */
import { type Opcode, OPCODES } from '../../formats/dex/opcodes.ts';

/** A register's constant: a number, `STRING_BASE` plus the index of a string, or `FIELD_BASE` plus that of a static field. */
export type Constant = number | undefined;
export const STRING_BASE: number = -(2 ** 40);
export const FIELD_BASE: number = 2 ** 40;

export interface Visitor {
  /** Called with a `const`, a `const-string`, an `sget` or an instruction that names a class. */
  value(offset: number, opcode: Opcode, operand: number): void;
  /** `registers` are those of the arguments. Returns the constant that stands for the result. */
  call(offset: number, opcode: Opcode, method: number, registers: number[], constants: Constant[]): Constant;
}

export interface Switch {
  offset: number;
  /** The field that the tested register was last loaded from. */
  field: number;
  /** The default's offset has no key. */
  cases: { key: number | undefined; target: number }[];
}

const PACKED_SWITCH = 0x100;
const NIBBLE_FORMATS = new Set(['12x', '11n', '22t', '22s', '22c']);

const short = (unit: number): number => (unit << 16) >> 16;
const int = (code: Uint16Array, offset: number): number => code[offset] | (code[offset + 1] << 16);

/** By opcode: the bits of the first unit's high byte that hold the first register. */
const REGISTER_MASKS = OPCODES.map((opcode) => (opcode && NIBBLE_FORMATS.has(opcode.format) ? 0xf : 0xff));
const firstRegister = (unit: number): number => (unit >> 8) & REGISTER_MASKS[unit & 0xff];

function casesAt(code: Uint16Array, offset: number): Switch['cases'] {
  const table = offset + int(code, offset + 1);
  const count = code[table + 1] ?? 0;
  const isPacked = code[table] === PACKED_SWITCH;
  const targets = table + (isPacked ? 4 : 2 + count * 2);
  return Array.from({ length: count }, (_, index) => ({
    key: isPacked ? int(code, table + 2) + index : int(code, table + 2 + index * 2),
    target: offset + int(code, targets + index * 2),
  }));
}

function literalAt(code: Uint16Array, offset: number, { format }: Opcode): number {
  if (format === '11n') return short(code[offset]) >> 12;
  if (format === '21s') return short(code[offset + 1]);
  return format === '21h' ? code[offset + 1] << 16 : int(code, offset + 1);
}

function jumpAt(code: Uint16Array, offset: number, { format }: Opcode): number {
  if (format === '10t') return offset + (short(code[offset]) >> 8);
  return offset + (format === '30t' ? int(code, offset + 1) : short(code[offset + 1]));
}

function argumentsAt(code: Uint16Array, offset: number, { format }: Opcode, registers: number[]): number[] {
  const isRange = format === '3rc' || format === '4rcc';
  const packed = code[offset + 2] | ((code[offset] & 0xf00) << 8);
  registers.length = code[offset] >> (isRange ? 8 : 12);
  for (let index = 0; index < registers.length; index++) {
    registers[index] = isRange ? code[offset + 2] + index : (packed >> (index * 4)) & 0xf;
  }
  return registers;
}

/** The registers whose values an instruction passes on, stores or returns. */
function usedAt(code: Uint16Array, offset: number, opcode: Opcode): number[] {
  if (opcode.family === 'invoke' || opcode.family === 'filled-new-array') return argumentsAt(code, offset, opcode, []);
  return /^([ais]put|return)$/.test(opcode.family) ? [firstRegister(code[offset])] : [];
}

/** The switch that a method starts with, if it tests a field. R8 hoists the loads that the cases share above it. */
export function leadingSwitch(code: Uint16Array): Switch | undefined {
  const fields: (number | undefined)[] = [];
  for (let offset = 0, opcode; (opcode = OPCODES[code[offset] & 0xff]) && offset < code.length; offset += opcode.size) {
    const register = firstRegister(code[offset]);
    if (opcode.family === 'switch') {
      const field = fields[register];
      const cases = [{ key: undefined, target: offset + opcode.size }, ...casesAt(code, offset)];
      return field === undefined ? undefined : { offset, field, cases };
    }
    if (opcode.family === 'if' || opcode.family === 'return' || opcode.family === 'goto') break;
    if (opcode.family !== 'invoke') fields[register] = opcode.family === 'iget' ? code[offset + 1] : undefined;
  }
  return undefined;
}

/** Where each static field is set, in the order of the code. */
export function staticWrites(code: Uint16Array): { offset: number; field: number }[] {
  const writes: { offset: number; field: number }[] = [];
  for (let offset = 0, opcode; (opcode = OPCODES[code[offset] & 0xff]) && offset < code.length; offset += opcode.size) {
    if (opcode.family === 'sput') writes.push({ offset, field: code[offset + 1] });
    // The data tables come last, and start as a nop does.
    if (opcode.family === 'nop' && code[offset] !== 0) break;
  }
  return writes;
}

/**
 * With `only`, the switch at that offset goes to that target alone. R8 hoists a value that several cases share above the
 * switch, so such a value counts only where this case uses it. Exception handlers are left out.
 */
export function visitReferences(code: Uint16Array, visitor: Visitor, only?: { offset: number; target: number }): void {
  const hoisted = only && new Map<Constant, () => void>();
  const load = (offset: number, opcode: Opcode, operand: number, constant: number): number => {
    if (only && offset < only.offset) hoisted!.set(constant, () => visitor.value(offset, opcode, operand));
    else visitor.value(offset, opcode, operand);
    return constant;
  };
  const visited = new Uint8Array(code.length);
  const pending = [{ start: 0, constants: [] as Constant[] }];
  const registers: number[] = [];
  for (const { start, constants } of pending) {
    let result: Constant;
    for (let offset = start; visited[offset] === 0;) {
      visited[offset] = 1;
      const unit = code[offset];
      const opcode = OPCODES[unit & 0xff];
      if (!opcode) break;
      const target = opcode.format === '32x' ? code[offset + 1] : firstRegister(unit);
      if (hoisted?.size) for (const register of usedAt(code, offset, opcode)) hoisted.get(constants[register])?.();
      if (opcode.family === 'return' || opcode.family === 'throw') break;
      let next = offset + opcode.size;
      switch (opcode.family) {
        case 'invoke':
          result = visitor.call(offset, opcode, code[offset + 1], argumentsAt(code, offset, opcode, registers), constants);
          break;
        case 'move-result':
          constants[target] = result;
          break;
        case 'move':
          constants[target] = constants[opcode.size === 1 ? unit >> 12 : code[next - 1]];
          break;
        case 'const':
          constants[target] = literalAt(code, offset, opcode);
          load(offset, opcode, constants[target], constants[target]);
          break;
        case 'const-string': {
          const index = opcode.size === 2 ? code[offset + 1] : int(code, offset + 1);
          constants[target] = load(offset, opcode, index, STRING_BASE + index);
          break;
        }
        case 'goto':
          next = jumpAt(code, offset, opcode);
          break;
        case 'if': {
          const taken = jumpAt(code, offset, opcode);
          if (visited[taken] === 0) pending.push({ start: taken, constants: constants.slice() });
          break;
        }
        case 'switch':
          if (offset === only?.offset) next = only.target;
          else for (const each of casesAt(code, offset)) pending.push({ start: each.target, constants: constants.slice() });
          break;
        case 'sget':
          constants[target] = load(offset, opcode, code[offset + 1], FIELD_BASE + code[offset + 1]);
          break;
        case 'new-instance':
        case 'const-class':
        case 'check-cast':
        case 'instance-of':
          visitor.value(offset, opcode, code[offset + 1]);
          constants[target] = undefined;
          break;
        case 'iget':
        case 'aget':
          constants[target] = undefined;
          break;
        default:
          result = undefined;
      }
      offset = next;
    }
  }
}
