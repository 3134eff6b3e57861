import { closeSync, readSync } from 'node:fs';
import { InputError, withFile } from '../base/errors.ts';
import { openPlainFile } from '../base/files.ts';

/** Random access to an archive, in a file or in memory. */
export interface ByteSource {
  /** Names the archive in messages. */
  readonly label: string;
  readonly size: number;
  /** A range that does not lie inside the source is reported as damage. */
  read(offset: number, length: number): Buffer;
  close(): void;
}

export function damaged(source: ByteSource, cause: string): InputError {
  return new InputError(`${source.label} is damaged: ${cause}.`);
}

function checkRange(source: ByteSource, offset: number, length: number): void {
  if (offset + length > source.size) throw damaged(source, 'it is cut short');
}

/** Keeps the file open until `close`. */
export function fileSource(path: string): ByteSource {
  const { descriptor, size } = openPlainFile(path);
  return {
    label: path,
    size,
    read(offset, length) {
      checkRange(this, offset, length);
      const bytes = Buffer.allocUnsafe(length);
      const count = withFile('read', path, () => readSync(descriptor, bytes, 0, length, offset));
      if (count < length) throw damaged(this, 'it shrank while it was being read');
      return bytes;
    },
    close: () => closeSync(descriptor),
  };
}

export function memorySource(bytes: Uint8Array, label: string): ByteSource {
  return {
    label,
    size: bytes.length,
    read(offset, length) {
      checkRange(this, offset, length);
      return Buffer.from(bytes.buffer, bytes.byteOffset + offset, length);
    },
    close: () => {},
  };
}

/** A part of `whole`, which must stay open. */
export function windowSource(whole: ByteSource, start: number, size: number, label: string): ByteSource {
  return {
    label,
    size,
    read(offset, length) {
      checkRange(this, offset, length);
      return whole.read(start + offset, length);
    },
    close: () => {},
  };
}

/** Gives `source` to `open`, and closes it if that fails. */
export function openSource<T>(source: ByteSource, open: (source: ByteSource) => T): T {
  try {
    return open(source);
  } catch (error) {
    source.close();
    throw error;
  }
}
