import { openSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { InputError, withFile } from './errors.ts';

/** Opens a file to read anywhere in it. A pipe does not allow that, and opening one would wait for its writer. */
export function openPlainFile(path: string): { descriptor: number; size: number } {
  return withFile('read', path, () => {
    const status = statSync(path);
    if (status.isFile()) return { descriptor: openSync(path, 'r'), size: status.size };
    throw new InputError(`Cannot read ${path}: it is ${status.isDirectory() ? 'a folder' : 'a pipe or a device'}, not a file.`);
  });
}

/** Replaces a file in one step, so that a failure leaves the old contents and never half of the new. */
export function writeFileWhole(path: string, data: string | Uint8Array, mode?: number): void {
  withFile('write', path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    // Devices and pipes, such as /dev/stdout, cannot be replaced.
    if (existing && !existing.isFile()) return writeFileSync(path, data);
    const target = existing ? realpathSync(path) : path;
    const scratch = `${target}.${process.pid}.tmp`;
    try {
      writeFileSync(scratch, data, { mode: mode ?? existing?.mode });
      renameSync(scratch, target);
    } finally {
      rmSync(scratch, { force: true });
    }
  });
}
