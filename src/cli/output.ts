import { writeFileWhole } from '../base/files.ts';
import type { Progress } from '../base/progress.ts';
import { printable, printableLines } from '../base/text.ts';

export const EXIT = { done: 0, found: 1, badInput: 2, incomplete: 3 } as const;

/** Writes a command's result to the file of `-o`, or to standard output. */
export function writeResult(text: string, file: string | undefined, mode?: number): void {
  if (file === undefined) process.stdout.write(text);
  else writeFileWhole(file, text, mode);
}

export function jsonText(result: unknown): string {
  return `${JSON.stringify(result, null, 2)}\n`;
}

export function say(message: string): void {
  process.stderr.write(`reenact: ${printableLines(message)}\n`);
}

/**
 * Runs `job` with its progress on standard error: a spinner on a terminal, and otherwise a line per step.
 * A job that hands the terminal to another program calls `stop` first.
 */
export async function withProgress<T>(job: (progress: Progress, stop: () => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return job(say, () => {});
  const { default: createSpinner } = await import('yocto-spinner');
  const spinner = createSpinner();
  try {
    return await job(
      (step) => {
        spinner.text = printable(step);
        if (!spinner.isSpinning) spinner.start();
      },
      () => spinner.stop(),
    );
  } finally {
    spinner.stop();
  }
}
