// Finds the jars and class files that a JVM could load from a class path or a module path.
import { existsSync, opendirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError, systemErrorCode, withFile } from '../../base/errors.ts';
import { withZip, type Zip } from '../../formats/zip/zip.ts';

const MANIFEST = 'META-INF/MANIFEST.MF';
/** Only a folder with such a name can be a package. That keeps `-cp .` out of most of a home folder. */
const PACKAGE_NAME = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
/** The search of one folder stops after this many names. Classes that it misses run as they are, without thread order. */
const MAX_NAMES_PER_FOLDER = 500_000;

export interface CodeFile {
  readonly kind: 'jar' | 'class';
  readonly path: string;
}

/** The JVM passes over what it cannot read on a class path. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError || systemErrorCode(error) !== undefined) return undefined;
    throw error;
  }
}

export function manifestAttribute(jar: Zip, name: 'Class-Path' | 'Main-Class'): string | undefined {
  if (!jar.has(MANIFEST)) return undefined;
  const lines = jar.read(MANIFEST).toString('latin1').replace(/\r\n?/g, '\n');
  // A long line is folded at a byte, which may lie inside a character.
  const [mainSection] = Buffer.from(lines.replaceAll('\n ', ''), 'latin1').toString().split('\n\n');
  return new RegExp(`^${name}: (.*)$`, 'im').exec(mainSection)?.[1].trim();
}

function manifestClassPath(jar: Zip): string[] {
  const urls = manifestAttribute(jar, 'Class-Path')?.split(' ').filter(Boolean) ?? [];
  return urls.flatMap((url) => unlessUnreadable(() => fileURLToPath(new URL(url, pathToFileURL(jar.label)))) ?? []);
}

function isWildcard(path: string): boolean {
  return basename(path) === '*';
}

function namesIn(folder: string): string[] {
  return unlessUnreadable(() => readdirSync(folder).sort()) ?? [];
}

/** In the file system's own order, which is how the launcher expands a wildcard. `readdirSync` sorts. */
function unsortedNamesIn(folder: string): string[] {
  const directory = opendirSync(folder);
  try {
    const names: string[] = [];
    for (let entry = directory.readSync(); entry; entry = directory.readSync()) names.push(entry.name);
    return names;
  } finally {
    directory.closeSync();
  }
}

function jarsAmong(folder: string, names: string[]): string[] {
  return names.flatMap((name) => (/\.jar$/i.test(name) ? join(folder, name) : []));
}

/** A class path's entries, with each `folder/*` replaced by the jars in that folder. */
export function expandWildcards(paths: readonly string[]): string[] {
  return paths.flatMap((path) =>
    isWildcard(path) ? jarsAmong(dirname(path), unlessUnreadable(() => unsortedNamesIn(dirname(path))) ?? []) : path,
  );
}

function modulesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (existsSync(join(folder, name, 'module-info.class')) ? join(folder, name) : []));
}

function classFilesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = new Set([root]);
  let names = 0;
  for (const folder of folders) {
    for (const entry of unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++names > MAX_NAMES_PER_FOLDER) return files.sort();
      const path = join(folder, entry.name);
      if (entry.name.endsWith('.class')) files.push(path);
      else if (!entry.isFile() && PACKAGE_NAME.test(entry.name)) unlessUnreadable(() => folders.add(realpathSync(path)));
    }
  }
  return files.sort();
}

/**
 * In the order in which the JVM searches. A path is a jar, a folder of classes, a folder of modules, or `folder/*`.
 * Manifests' Class-Path lines are followed, and paths that do not exist are passed over.
 */
export function findCodeFiles(paths: readonly string[]): CodeFile[] {
  const found = new Map<string, CodeFile>();
  const visited = new Set<string>();
  const visit = (given: string): void => {
    const path = unlessUnreadable(() => realpathSync(given || '.'));
    if (path === undefined || visited.has(path)) return;
    visited.add(path);
    const stats = statSync(path);
    if (stats.isDirectory()) {
      for (const file of classFilesUnder(path)) if (existsSync(file)) found.set(file, { kind: 'class', path: file });
      [...jarsAmong(path, namesIn(path)), ...modulesIn(path)].forEach(visit);
    } else if (stats.isFile()) {
      found.set(path, { kind: path.endsWith('.class') ? 'class' : 'jar', path });
      unlessUnreadable(() => withZip(path, manifestClassPath))?.forEach(visit);
    }
  };
  expandWildcards(paths).forEach(visit);
  return [...found.values()];
}

/** Like `findCodeFiles`, for paths that a user gave to Reenact itself: a wrong one is an error. */
export function requireCodeFiles(paths: readonly string[]): CodeFile[] {
  for (const path of paths.filter((given) => given !== '' && !isWildcard(given))) {
    if (!withFile('read', path, () => statSync(path)).isDirectory() && !path.endsWith('.class')) withZip(path, () => {});
  }
  const files = findCodeFiles(paths);
  if (files.length === 0) throw new InputError(`There are no jars or classes in ${paths.join(delimiter)}.`);
  return files;
}
