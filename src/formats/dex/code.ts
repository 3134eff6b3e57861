import type { Cursor } from './cursor.ts';
import { type Instruction, readInstructions } from './instructions.ts';

export interface TryBlock {
  start: number;
  /** Exclusive. */
  end: number;
  /** Where each handler starts, the catch-all last. */
  handlers: number[];
}

export interface Position {
  offset: number;
  line: number;
}

export interface Local {
  offset: number;
  register: number;
  /** Indices of a string and of a type. */
  name: number;
  type: number;
}

/** A code_item. Only its header is read up front. */
export class DexCode {
  readonly registers: number;
  /** How many of the last registers hold the arguments. */
  readonly ins: number;
  /** In 16-bit units. */
  readonly size: number;
  private readonly tryCount: number;
  private readonly debugOffset: number;
  private readonly body: Cursor;

  constructor(cursor: Cursor) {
    this.registers = cursor.u16();
    this.ins = cursor.u16();
    cursor.u16();
    this.tryCount = cursor.u16();
    this.debugOffset = cursor.u32();
    this.size = cursor.u32();
    this.body = cursor;
  }

  instructions(): Instruction[] {
    return readInstructions(this.body.at(this.body.position), this.size);
  }

  /** The code as it is stored, for a reader that cannot afford an object for each instruction. */
  units(): Uint16Array {
    const { bytes, position } = this.body;
    this.body.expect(this.size * 2);
    const start = bytes.byteOffset + position;
    if (start % 2 === 0) return new Uint16Array(bytes.buffer, start, this.size);
    return new Uint16Array(bytes.buffer.slice(start, start + this.size * 2));
  }

  tries(): TryBlock[] {
    if (this.tryCount === 0) return [];
    const cursor = this.body.at(this.body.position + (this.size + (this.size % 2)) * 2);
    const handlerList = cursor.position + this.tryCount * 8;
    return cursor.list(this.tryCount, () => {
      const start = cursor.u32();
      return { start, end: start + cursor.u16(), handlers: readHandlers(cursor.at(handlerList + cursor.u16())) };
    });
  }

  /** The line table, by rising offset. */
  positions(): Position[] {
    return this.debugInfo().positions;
  }

  /** The local variables that a debug build names, by rising offset. */
  locals(): Local[] {
    return this.debugInfo().locals;
  }

  private debugInfo(): { positions: Position[]; locals: Local[] } {
    const positions: Position[] = [];
    const locals: Local[] = [];
    if (this.debugOffset === 0) return { positions, locals };
    const cursor = this.body.at(this.debugOffset);
    let line = cursor.uleb();
    let offset = 0;
    cursor.list(cursor.uleb(), () => cursor.uleb());
    for (let step = cursor.u8(); step !== END_SEQUENCE; step = cursor.u8()) {
      if (step === ADVANCE_PC) offset += cursor.uleb();
      else if (step === ADVANCE_LINE) line += cursor.sleb();
      else if (step < FIRST_SPECIAL) {
        const [register, name, type] = cursor.list(DEBUG_OPERANDS[step], () => cursor.uleb());
        // Only the start of a local has these operands. Each is an index plus one, or zero for none.
        if (name > 0 && type > 0) locals.push({ offset, register, name: name - 1, type: type - 1 });
      } else {
        line += LINE_BASE + ((step - FIRST_SPECIAL) % LINE_RANGE);
        offset += Math.floor((step - FIRST_SPECIAL) / LINE_RANGE);
        positions.push({ offset, line });
      }
    }
    return { positions, locals };
  }
}

const END_SEQUENCE = 0;
const ADVANCE_PC = 1;
const ADVANCE_LINE = 2;
const FIRST_SPECIAL = 10;
const LINE_BASE = -4;
const LINE_RANGE = 15;
/** How many operands each debug opcode below FIRST_SPECIAL has. */
const DEBUG_OPERANDS = [0, 1, 1, 3, 4, 1, 1, 0, 0, 1];

function readHandlers(cursor: Cursor): number[] {
  const count = cursor.sleb();
  const handlers = cursor.list(Math.abs(count), () => {
    cursor.uleb();
    return cursor.uleb();
  });
  return count > 0 ? handlers : [...handlers, cursor.uleb()];
}
