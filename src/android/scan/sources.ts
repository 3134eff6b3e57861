import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { InputError, withFile } from '../../base/errors.ts';
import { memoize } from '../app/memo.ts';
import { packageName } from '../flow/names.ts';
import type { CodeLocation } from '../state/finding.ts';
import type { ScanFinding, SourceLocation } from './result.ts';
import { findFiles } from './walk.ts';

const SOURCE_FILE = /\.(java|kt)$/;
const MAX_SNIPPET = 200;

/** The name of a location's source file. Minifiers replace it, and then the outer class is the best guess. */
export function sourceNames({ class: className, file }: CodeLocation): string[] {
  if (file !== undefined && SOURCE_FILE.test(file)) return [file];
  // Older versions of D8 name a lambda "-$$Lambda$Outer$hash".
  const [outer] = className.replace(/^.*\.(?:-\$\$Lambda\$)?/, '').split('$');
  return outer.endsWith('Kt') ? [`${outer.slice(0, -2)}.kt`] : [`${outer}.java`, `${outer}.kt`];
}

/** Code scanning wants paths from the top of the repository. Outside one, they start at the working folder or the root. */
function baseFolder(root: string): string {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return root.startsWith(process.cwd() + sep) ? process.cwd() : root;
}

/** Gradle's output, as opposed to a package that happens to be called "build". */
function isBuildOutput(folder: string): boolean {
  return (
    basename(folder) === 'build' && ['build.gradle', 'build.gradle.kts'].some((name) => existsSync(join(folder, '..', name)))
  );
}

/** Finds source files by their name and the package that they declare, since Kotlin's folders need not follow packages. */
export class SourceTree {
  readonly #base: string;
  readonly #byName = new Map<string, string[]>();

  constructor(root: string) {
    const files = findFiles(root, SOURCE_FILE, isBuildOutput).map((file) => resolve(file));
    if (files.length === 0) throw new InputError(`${root} holds no Java or Kotlin files. Give the project's folder as the root.`);
    this.#base = baseFolder(resolve(root));
    // Of the source sets that have a file, main is the likeliest.
    const rank = (file: string): number => (file.includes(`${sep}main${sep}`) ? 0 : 1);
    for (const file of files.sort((a, b) => rank(a) - rank(b))) {
      this.#byName.set(basename(file), [...(this.#byName.get(basename(file)) ?? []), file]);
    }
  }

  readonly #read = memoize((file: string) => {
    const text = new TextDecoder().decode(withFile('read', file, () => readFileSync(file)));
    const declared = /^[ \t]*package\s+([^\s;]+)/m.exec(text)?.[1] ?? '';
    return { package: declared.replaceAll('`', ''), lines: text.split(/\r\n?|\n/) };
  });

  /** Adds paths and snippets to a finding's locations. */
  annotate(finding: ScanFinding): void {
    finding.location = this.#locate(finding.location);
    finding.trace = finding.trace.map((point) => (point.location ? { ...point, location: this.#locate(point.location) } : point));
  }

  #locate(location: CodeLocation): SourceLocation {
    const candidates = sourceNames(location).flatMap((name) => this.#byName.get(name) ?? []);
    const file = candidates.find((candidate) => this.#read(candidate).package === packageName(location.class));
    if (file === undefined) return location;
    const path = relative(this.#base, file).replaceAll(sep, '/');
    const text: string | undefined = this.#read(file).lines[(location.line ?? 0) - 1];
    // Kotlin numbers the lines of inlined functions past the end of the file.
    if (text === undefined) return { ...location, path, line: undefined };
    return { ...location, path, snippet: text.trim().slice(0, MAX_SNIPPET) };
  }
}
