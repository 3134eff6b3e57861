import { closeSync, readSync } from 'node:fs';
import { withFile } from '../../base/errors.ts';
import { openPlainFile } from '../../base/files.ts';
import { ByteReader } from './byte-reader.ts';
import { decrypter, type Decrypt, type KeyOptions } from './encryption.ts';
import { readLayout, readPiece, type Layout, type Source } from './layout.ts';
import { damaged } from './limits.ts';

/** A recording file as a set of byte streams. Each piece is checked and decrypted as it is read. */
export class Container {
  readonly path: string;
  readonly size: number;
  readonly layout: Layout;
  readonly #descriptor: number;
  readonly #source: Source;
  readonly #decrypt: Decrypt | undefined;

  /** Keeps the file open until `close`. */
  constructor(path: string, options: KeyOptions) {
    this.path = path;
    const { descriptor, size } = openPlainFile(path);
    this.#descriptor = descriptor;
    this.size = size;
    try {
      this.#source = { path, size: this.size, read: (start, length) => this.#read(start, length) };
      this.layout = readLayout(this.#source);
      this.#decrypt = this.layout.wrappedKey && decrypter(path, this.layout.wrappedKey, options);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  sizeOf(stream: number): number {
    return this.layout.streams.get(stream)?.size ?? 0;
  }

  /** The first `size` bytes of a stream. */
  *pieces(stream: number, size: number = this.sizeOf(stream)): Generator<Buffer, void> {
    let offset = 0;
    for (const piece of this.layout.streams.get(stream)?.pieces ?? []) {
      if (offset >= size) return;
      const bytes = readPiece(this.#source, piece).subarray(0, size - offset);
      yield this.#decrypt ? this.#decrypt(stream, offset, bytes) : bytes;
      offset += piece.length;
    }
  }

  reader(stream: number): ByteReader {
    return new ByteReader(this.path, this.sizeOf(stream), this.pieces(stream));
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #read(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    const count = withFile('read', this.path, () => readSync(this.#descriptor, bytes, 0, length, start));
    if (count < length) throw damaged(this.path, 'it ends before its data does');
    return bytes;
  }
}
