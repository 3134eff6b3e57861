// oxlint-disable no-new-array -- an array that starts at its full size is never copied to grow.
import { ByteReader } from './bytes.ts';
import { ClassFormatError } from './errors.ts';
import { decodeModifiedUtf8 } from './modified-utf8.ts';

export const TAG = {
  utf8: 1,
  integer: 3,
  float: 4,
  long: 5,
  double: 6,
  class: 7,
  string: 8,
  field: 9,
  method: 10,
  interfaceMethod: 11,
  nameAndType: 12,
  methodHandle: 15,
  methodType: 16,
  dynamic: 17,
  invokeDynamic: 18,
  module: 19,
  package: 20,
} as const;

/** The bytes that follow each tag. Utf8 has a length of its own, and zero marks a tag that does not exist. */
const PAYLOAD_SIZES = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

export interface NameAndType {
  readonly name: string;
  readonly descriptor: string;
}

/** A field or method as an instruction names it. `owner` may inherit the member rather than declare it. */
export interface MemberRef extends NameAndType {
  readonly owner: string;
  /** Whether `owner` is an interface. Only methods say so. */
  readonly isInterface?: boolean;
}

/** Where each constant's tag lies. Index 0, and the index after a long or a double, hold 0. */
export function scanConstants(reader: ByteReader): number[] {
  const count = reader.u2();
  const offsets = new Array<number>(count).fill(0);
  for (let index = 1; index < count; index++) {
    offsets[index] = reader.at;
    const tag = reader.u1();
    if (tag === TAG.utf8) reader.skip(reader.u2());
    else if (PAYLOAD_SIZES[tag]) reader.skip(PAYLOAD_SIZES[tag]);
    else throw new ClassFormatError(`The class file has a constant of the unknown kind ${tag}.`);
    if (tag === TAG.long || tag === TAG.double) index++;
  }
  return offsets;
}

/** Decodes constants on demand, and remembers them. */
export class ConstantPool {
  /** The class file up to the end of its last constant. */
  bytes: Buffer;
  offsets: number[];
  decoded: (string | MemberRef | undefined)[];

  constructor(bytes: Buffer, offsets: number[], decoded: ConstantPool['decoded'] = new Array(offsets.length)) {
    this.bytes = bytes;
    this.offsets = offsets;
    this.decoded = decoded;
  }

  /** Zero for an index that holds no constant. */
  tag(index: number): number {
    const offset = this.offsets[index];
    return offset ? this.bytes[offset] : 0;
  }

  /** The u2 at byte `position` of a constant that must have the given tag. */
  #u2(index: number, tag: number, position: number = 0): number {
    if (this.tag(index) !== tag) throw new ClassFormatError(`The class file refers to constant ${index} as the wrong kind.`);
    const at = this.offsets[index] + 1 + position;
    return (this.bytes[at] << 8) | this.bytes[at + 1];
  }

  utf8(index: number): string {
    const length = this.#u2(index, TAG.utf8);
    const start = this.offsets[index] + 3;
    return (this.decoded[index] ??= decodeModifiedUtf8(this.bytes, start, start + length)) as string;
  }

  /** The text of a constant that only points to some: a class, string, module or package. */
  text(index: number, tag: number): string {
    return this.utf8(this.#u2(index, tag));
  }

  className(index: number): string {
    return this.text(index, TAG.class);
  }

  #nameAndType(index: number): NameAndType {
    return { name: this.utf8(this.#u2(index, TAG.nameAndType)), descriptor: this.utf8(this.#u2(index, TAG.nameAndType, 2)) };
  }

  #isMember(index: number): boolean {
    const tag = this.tag(index);
    return tag >= TAG.field && tag <= TAG.interfaceMethod;
  }

  member(index: number): MemberRef {
    const known = this.decoded[index];
    if (typeof known === 'object') return known;
    const tag = this.#isMember(index) ? this.tag(index) : TAG.method;
    const owner = this.className(this.#u2(index, tag));
    const { name, descriptor } = this.#nameAndType(this.#u2(index, tag, 2));
    return (this.decoded[index] = { owner, name, descriptor, isInterface: tag === TAG.interfaceMethod });
  }

  /** The member behind a method handle. */
  handleTarget(index: number): MemberRef {
    return this.member(this.#u2(index, TAG.methodHandle, 1));
  }

  /** `bootstrap` is an index into the class's bootstrap methods. */
  callSite(index: number): NameAndType & { bootstrap: number } {
    return { bootstrap: this.#u2(index, TAG.invokeDynamic), ...this.#nameAndType(this.#u2(index, TAG.invokeDynamic, 2)) };
  }

  /** Every field and method that the class refers to. Much cheaper than decoding its code. */
  members(): MemberRef[] {
    const members: MemberRef[] = [];
    for (let index = 1; index < this.offsets.length; index++) {
      if (this.#isMember(index)) members.push(this.member(index));
    }
    return members;
  }
}
