/**
 * Reads the source map (JSR 45) that Kotlin gives a class. Inlined code has line numbers past the end of its file. The
 * stratum `Kotlin` maps them to where the code was written, and `KotlinDebug` to the call that brought it in.
 */

export interface SourceLine {
  /** The binary name of a class of that file, with dots. */
  class: string;
  file: string;
  line: number;
}

const FILE = /^\+ (\d+) (.+)\n(.+)$/gm;
/** The first input line, its file, how many follow, the first output line, and how many output lines each one takes. */
const RANGE = /^(\d+)#(\d+)(?:,(\d+))?:(\d+)(?:,(\d+))?$/gm;

function lineIn(stratum: string, output: number): SourceLine | undefined {
  const files = new Map(Array.from(stratum.matchAll(FILE), ([, id, file, path]) => [id, { file, path }]));
  for (const [, input, id, count = '1', first, width = '1'] of stratum.matchAll(RANGE)) {
    const step = Math.floor((output - Number(first)) / Number(width));
    const source = step >= 0 && step < Number(count) ? files.get(id) : undefined;
    if (source) return { class: source.path.replaceAll('/', '.'), file: source.file, line: Number(input) + step };
  }
  return undefined;
}

/** Where a line of the class comes from, the innermost place first. */
export function sourceLinesOf(smap: string, line: number): SourceLine[] {
  return smap.split(/^\*S /m).flatMap((stratum) => lineIn(stratum, line) ?? []);
}
