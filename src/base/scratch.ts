import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from './cleanup.ts';
import { withFile } from './errors.ts';

/** Gives a temporary folder, which is made on the first call. */
export type Scratch = () => string;

/** Removes the folder when `job` ends, or when the process does. */
export async function withScratch<T>(job: (scratch: Scratch) => Promise<T>): Promise<T> {
  let folder: string | undefined;
  const remove = (): void => {
    if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
  };
  const forget = onExit(remove);
  try {
    return await job(() => (folder ??= withFile('write', tmpdir(), () => mkdtempSync(join(tmpdir(), 'reenact-')))));
  } finally {
    forget();
    remove();
  }
}
