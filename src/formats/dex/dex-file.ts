/**
 * A lazy view of a DEX file. Opening one reads the header alone; strings, classes and code are decoded from their offsets
 * when asked for. Types are descriptors, such as `Ljava/lang/String;`. Anything out of bounds is an InputError.
 */
import { InputError } from '../../base/errors.ts';
import { DexCode } from './code.ts';
import { Cursor } from './cursor.ts';

export const ACCESS = { private: 0x2, static: 0x8, final: 0x10, interface: 0x200, abstract: 0x400, synthetic: 0x1000 } as const;

export interface FieldId {
  owner: string;
  name: string;
  type: string;
}

export interface MethodId {
  owner: string;
  name: string;
  parameters: string[];
  returns: string;
}

export interface ClassDef {
  type: string;
  access: number;
  superclass: string | undefined;
  interfaces: string[];
  sourceFile: string | undefined;
}

export interface ClassMembers {
  /** `value` is a static field's initial value, if it is an integer or a string. */
  fields: { index: number; access: number; value: number | string | undefined }[];
  methods: { index: number; access: number; codeOffset: number }[];
}

/** An `invoke-custom` site that makes a lambda. */
export interface LambdaSite {
  /** The interface's method. Its owner is the interface. */
  implemented: MethodId;
  captured: string[];
  /** The index of the method that holds the lambda's code, and the kind of its handle. */
  target: number;
  handleKind: number;
}

/** An encoded value: an integer or an index. */
interface Constant {
  type: number;
  value: number;
}

interface Table {
  name: string;
  count: number;
  offset: number;
  itemSize: number;
}

const FIRST_VERSION = 35;
/** From this version on, one file may hold several DEX files that share its offsets. */
const CONTAINER_VERSION = 41;
const HEADER_SIZE = 0x70;
const ENDIAN_CONSTANT = 0x12345678;
const NO_INDEX = 0xffffffff;
const SOURCE_MAP = 'Ldalvik/annotation/SourceDebugExtension;';
const MAP_TYPES = { callSite: 0x7, methodHandle: 0x8 } as const;
const VALUE = { int: 0x04, methodType: 0x15, methodHandle: 0x16, string: 0x17, array: 0x1c, annotation: 0x1d } as const;

/** Opens the DEX files in `bytes`: one, or all that a version 041 container holds. */
export function openDex(name: string, bytes: Uint8Array): DexFile[] {
  const file = new Cursor(name, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const files = [new DexFile(name, file, 0)];
  for (let last = files[0]; last.version === CONTAINER_VERSION && last.end < bytes.length; files.push(last)) {
    last = new DexFile(name, file, last.end);
  }
  return files;
}

export class DexFile {
  readonly version: number;
  readonly end: number;
  private readonly file: Cursor;
  private readonly strings: Table;
  private readonly types: Table;
  private readonly protos: Table;
  private readonly fields: Table;
  private readonly methods: Table;
  private readonly classes: Table;
  private readonly mapOffset: number;
  private readonly decoded = new Map<number, string>();
  /** For each type, one more than the index of the class that defines it. */
  private definitions: Uint32Array | undefined;

  constructor(name: string, file: Cursor, start: number) {
    this.file = file;
    const magic = /^dex\n(\d{3})\0$/.exec(file.bytes.toString('latin1', start, start + 8));
    if (!magic) throw file.damaged('it does not start as a DEX file does');
    this.version = Number(magic[1]);
    if (this.version < FIRST_VERSION || this.version > CONTAINER_VERSION) {
      throw new InputError(`${name} is DEX version ${magic[1]}, and only 035 to 041 can be read.`);
    }
    this.end = start + file.at(start + 32).u32();
    if (this.end < start + HEADER_SIZE || this.end > file.bytes.length) throw file.damaged('it is cut short');
    if (file.at(start + 40).u32() !== ENDIAN_CONSTANT) throw file.damaged('its byte order is wrong');
    const header = file.at(start + 52);
    this.mapOffset = header.u32();
    const table = (tableName: string, itemSize: number): Table => {
      const count = header.u32();
      const offset = header.u32();
      file.at(offset).expect(count * itemSize);
      return { name: tableName, count, offset, itemSize };
    };
    this.strings = table('string', 4);
    this.types = table('type', 4);
    this.protos = table('prototype', 12);
    this.fields = table('field', 8);
    this.methods = table('method', 8);
    this.classes = table('class', 32);
  }

  get classCount(): number {
    return this.classes.count;
  }

  string(index: number): string {
    let text = this.decoded.get(index);
    if (text === undefined) this.decoded.set(index, (text = this.file.at(this.item(this.strings, index).u32()).string()));
    return text;
  }

  type(index: number): string {
    return this.string(this.item(this.types, index).u32());
  }

  field(index: number): FieldId {
    const item = this.item(this.fields, index);
    return { owner: this.type(item.u16()), type: this.type(item.u16()), name: this.string(item.u32()) };
  }

  method(index: number): MethodId {
    const item = this.item(this.methods, index);
    const owner = this.type(item.u16());
    const { returns, parameters } = this.proto(item.u16());
    return { owner, name: this.string(item.u32()), returns, parameters };
  }

  /** Nothing if the call site is not in the form that LambdaMetafactory takes. */
  lambda(callSite: number): LambdaSite | undefined {
    const [, name, factory, signature, handle] = this.values(this.item(this.mapped('callSite', 4), callSite).u32());
    if (signature?.type !== VALUE.methodType || handle?.type !== VALUE.methodHandle) return undefined;
    const { returns: owner, parameters: captured } = this.proto(factory.value);
    const item = this.item(this.mapped('methodHandle', 8), handle.value);
    const [handleKind, , target] = item.list(3, () => item.u16());
    return {
      implemented: { owner, name: this.string(name.value), ...this.proto(signature.value) },
      captured,
      target,
      handleKind,
    };
  }

  /** The index of the class that defines a type, found by bisection: the format keeps types sorted. */
  findClass(type: string): number | undefined {
    let low = 0;
    let high = this.types.count;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const found = this.type(middle);
      if (found === type) return this.definitionOf(middle);
      if (found < type) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  classType(index: number): string {
    return this.type(this.item(this.classes, index).u32());
  }

  classDef(index: number): ClassDef {
    const item = this.item(this.classes, index);
    const [type, access, superclass, interfaces, sourceFile] = item.list(5, () => item.u32());
    return {
      type: this.type(type),
      access,
      superclass: superclass === NO_INDEX ? undefined : this.type(superclass),
      interfaces: this.typeList(interfaces),
      sourceFile: sourceFile === NO_INDEX ? undefined : this.string(sourceFile),
    };
  }

  members(classIndex: number): ClassMembers {
    const item = this.item(this.classes, classIndex, 24);
    const dataOffset = item.u32();
    if (dataOffset === 0) return { fields: [], methods: [] };
    const values = this.values(item.u32()).map(({ type, value }) =>
      type === VALUE.string ? this.string(value) : type === VALUE.int ? value : undefined,
    );
    const data = this.file.at(dataOffset);
    const [staticFields, instanceFields, directMethods, virtualMethods] = data.list(4, () => data.uleb());
    const readFields = (count: number, initial: typeof values): ClassMembers['fields'] => {
      let index = 0;
      let position = 0;
      return data.list(count, () => ({ index: (index += data.uleb()), access: data.uleb(), value: initial[position++] }));
    };
    const readMethods = (count: number): ClassMembers['methods'] => {
      let index = 0;
      return data.list(count, () => ({ index: (index += data.uleb()), access: data.uleb(), codeOffset: data.uleb() }));
    };
    return {
      fields: readFields(staticFields, values).concat(readFields(instanceFields, [])),
      methods: readMethods(directMethods).concat(readMethods(virtualMethods)),
    };
  }

  /** The source map of a class, which a debug build keeps as an annotation. */
  sourceMap(classIndex: number): string | undefined {
    const directory = this.item(this.classes, classIndex, 20).u32();
    const setOffset = directory === 0 ? 0 : this.file.at(directory).u32();
    if (setOffset === 0) return undefined;
    const set = this.file.at(setOffset);
    // Each annotation starts with a byte for its visibility.
    const annotations = set.list(set.u32(), () => this.file.at(set.u32() + 1));
    const annotation = annotations.find((each) => this.type(each.uleb()) === SOURCE_MAP);
    if (annotation?.uleb() !== 1) return undefined;
    annotation.uleb();
    const { type, value } = readValue(annotation);
    return type === VALUE.string ? this.string(value) : undefined;
  }

  code(offset: number): DexCode {
    return new DexCode(this.file.at(offset));
  }

  private item(table: Table, index: number, skip: number = 0): Cursor {
    if (index >= table.count) throw this.file.damaged(`${table.name} ${index} does not exist`);
    return this.file.at(table.offset + index * table.itemSize + skip);
  }

  private proto(index: number): Pick<MethodId, 'returns' | 'parameters'> {
    const item = this.item(this.protos, index, 4);
    return { returns: this.type(item.u32()), parameters: this.typeList(item.u32()) };
  }

  /** A table that only the map list locates. */
  private mapped(name: keyof typeof MAP_TYPES, itemSize: number): Table {
    const map = this.file.at(this.mapOffset);
    const sections = map.list(map.u32(), () => ({ type: map.u32() & 0xffff, count: map.u32(), offset: map.u32() }));
    const { count, offset } = sections.find(({ type }) => type === MAP_TYPES[name]) ?? { count: 0, offset: 0 };
    return { name, count, offset, itemSize };
  }

  private typeList(offset: number): string[] {
    if (offset === 0) return [];
    const cursor = this.file.at(offset);
    return cursor.list(cursor.u32(), () => this.type(cursor.u16()));
  }

  private definitionOf(typeIndex: number): number | undefined {
    if (!this.definitions) {
      this.definitions = new Uint32Array(this.types.count);
      const { count, offset, itemSize } = this.classes;
      for (let index = 0; index < count; index++)
        this.definitions[this.file.bytes.readUInt32LE(offset + index * itemSize)] = index + 1;
    }
    return this.definitions[typeIndex] === 0 ? undefined : this.definitions[typeIndex] - 1;
  }

  /** An encoded array of constants. */
  private values(offset: number): Constant[] {
    if (offset === 0) return [];
    const cursor = this.file.at(offset);
    return cursor.list(cursor.uleb(), () => readValue(cursor));
  }
}

function readValue(cursor: Cursor): Constant {
  const header = cursor.u8();
  const type = header & 0x1f;
  if (type === VALUE.array || type === VALUE.annotation) throw cursor.damaged('a constant is not a plain value');
  // Null and booleans have no bytes of their own.
  const size = type > VALUE.annotation ? 0 : (header >> 5) + 1;
  const value = cursor.list(size, () => cursor.u8()).reduceRight((sum, byte) => (sum << 8) | byte, 0);
  return { type, value: type === VALUE.int ? (value << (32 - size * 8)) >> (32 - size * 8) : value >>> 0 };
}
