import { join } from 'node:path';
import { writeFileWhole } from '../../base/files.ts';
import type { Scratch } from '../../base/scratch.ts';

/** Linux refuses an argument of 128 KiB, which a class path of a thousand jars can reach. */
const LONGEST_ARGUMENT = 100_000;
const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r' };

/** Moves each of the launcher's options that is too long for a command line into an @argfile. */
export function withArgumentFiles(options: string[], scratch: Scratch): string[] {
  return options.map((option, index) => {
    if (Buffer.byteLength(option) <= LONGEST_ARGUMENT) return option;
    const file = join(scratch(), `option-${index}`);
    writeFileWhole(file, `"${option.replace(/[\\"\r\n]/g, (char) => `\\${ESCAPES[char] ?? char}`)}"\n`);
    return `@${file}`;
  });
}
