import { inflateSync } from 'node:zlib';
import { InputError } from '../../base/errors.ts';
import { damaged, fileSource, memorySource, openSource, type ByteSource } from '../byte-source.ts';
import { decodeModifiedUtf8, encodeModifiedUtf8 } from '../classfile/modified-utf8.ts';
import { ATTRIBUTES, emptyLocation, hashName, HEADER_SIZE, MAGIC, VERSION, type Location } from './layout.ts';

const COMPRESSED = { magic: 0xcafefafa, headerSize: 29, compressorOffset: 20 };
const LIMITS = { indexBytes: 256 * 2 ** 20, resourceBytes: 2 ** 30, nameBytes: 0xffff };

export interface JimageEntry {
  /** Such as `/java.base/java/lang/Object.class`. Under `/modules` and `/packages` lie the jrt file system's folders. */
  readonly name: string;
  readonly location: Location;
  /** Where the location lies, which is how folders refer to it. */
  readonly locationOffset: number;
}

/** A jimage. Opening reads only its index, and finding a resource decodes only that resource's location. */
export class Jimage {
  source: ByteSource;
  readonly strings: Buffer;
  /** Where the contents start. */
  readonly indexSize: number;
  readonly #slots: number;
  readonly #tables: Buffer;
  readonly #locations: Buffer;

  constructor(source: ByteSource) {
    const header = source.read(0, HEADER_SIZE);
    if (header.readUInt32LE(0) !== MAGIC || header.readUInt32LE(4) !== VERSION) {
      throw new InputError(`${source.label} is not a little-endian jimage of version 1.0.`);
    }
    this.source = source;
    this.#slots = header.readUInt32LE(16);
    const locationsStart = HEADER_SIZE + 8 * this.#slots;
    const stringsStart = locationsStart + header.readUInt32LE(20);
    this.indexSize = stringsStart + header.readUInt32LE(24);
    if (this.#slots === 0 || this.indexSize > LIMITS.indexBytes) throw damaged(source, 'its index has an impossible size');
    const index = source.read(0, this.indexSize);
    this.#tables = index.subarray(HEADER_SIZE, locationsStart);
    this.#locations = index.subarray(locationsStart, stringsStart);
    this.strings = index.subarray(stringsStart);
  }

  /** Keeps the file open until `close`. */
  static open(path: string): Jimage {
    return openSource(fileSource(path), (source) => new Jimage(source));
  }

  /** For a reader of most resources. One large buffer costs the collector far less than thousands of small ones. */
  loadWhole(): void {
    const file = this.source;
    this.source = memorySource(file.read(0, file.size), file.label);
    file.close();
  }

  close(): void {
    this.source.close();
  }

  string(offset: number): string {
    const end = this.strings.indexOf(0, offset);
    if (end < 0 || end - offset > LIMITS.nameBytes) throw damaged(this.source, 'a name lies outside its strings');
    return decodeModifiedUtf8(this.strings, offset, end);
  }

  #entryInSlot(slot: number): JimageEntry {
    if (slot >= this.#slots) throw damaged(this.source, 'its hash table points outside itself');
    const locationOffset = this.#tables.readUInt32LE(4 * (this.#slots + slot));
    const location = emptyLocation();
    const bytes = this.#locations;
    for (let at = locationOffset, count = 0; bytes[at] >> 3 !== 0; count++) {
      const attribute = ATTRIBUTES[(bytes[at] >> 3) - 1];
      const end = at + 2 + (bytes[at] & 7);
      if (!attribute || end > bytes.length || count === ATTRIBUTES.length) throw damaged(this.source, 'a location is unreadable');
      for (at++; at < end; at++) location[attribute] = location[attribute] * 256 + bytes[at];
    }
    const part = (before: string, offset: number, after: string): string => (offset ? before + this.string(offset) + after : '');
    const folder = part('/', location.module, '/') + part('', location.parent, '/');
    return { name: folder + part('', location.base, '') + part('.', location.extension, ''), location, locationOffset };
  }

  /** Every entry, in no useful order. */
  entries(): JimageEntry[] {
    return Array.from({ length: this.#slots }, (_, slot) => this.#entryInSlot(slot)).filter(({ name }) => name !== '');
  }

  find(name: string): JimageEntry | undefined {
    const key = encodeModifiedUtf8(name);
    const redirect = this.#tables.readInt32LE(4 * (hashName(key) % this.#slots));
    if (redirect === 0) return undefined;
    const entry = this.#entryInSlot(redirect < 0 ? -1 - redirect : hashName(key, redirect) % this.#slots);
    return entry.name === name ? entry : undefined;
  }

  read({ name, location }: JimageEntry): Buffer {
    const { offset, compressedSize, size } = location;
    if (Math.max(size, compressedSize) > LIMITS.resourceBytes) throw damaged(this.source, `${name} has an impossible size`);
    const stored = this.source.read(this.indexSize + offset, compressedSize || size);
    if (compressedSize === 0) return stored;
    if (stored.length < COMPRESSED.headerSize || stored.readUInt32LE(0) !== COMPRESSED.magic) {
      throw damaged(this.source, `${name} has no compression header`);
    }
    if (this.string(stored.readUInt32LE(COMPRESSED.compressorOffset)) !== 'zip') {
      throw new InputError(`${this.source.label} is not compressed with zip. Link it with zip compression, or with none.`);
    }
    try {
      return inflateSync(stored.subarray(COMPRESSED.headerSize), { maxOutputLength: size + 1 });
    } catch {
      throw damaged(this.source, `${name} cannot be inflated`);
    }
  }

  /** The contents of a resource, if there is one of that name. */
  resource(name: string): Buffer | undefined {
    const entry = this.find(name);
    return entry && this.read(entry);
  }
}
