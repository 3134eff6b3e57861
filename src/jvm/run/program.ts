// Decides which code a replay runs, and how the launcher is told so.
import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { InputError } from '../../base/errors.ts';
import type { Scratch } from '../../base/scratch.ts';
import { withZip } from '../../formats/zip/zip.ts';
import { expandWildcards, manifestAttribute, requireCodeFiles, unlessUnreadable } from '../classpath/locations.ts';
import { damaged } from '../recording/limits.ts';
import type { Header } from '../recording/notes.ts';
import type { Recording } from '../recording/recording.ts';
import { bundledFiles, pathInBundle, unpackBundle } from './bundle.ts';
import { usualPlaces } from './code-search.ts';
import { codeUnits, describeMissing, isCopyOf, locateCode, type CodeUnit } from './locate.ts';
import { recordedNameOf } from './resources.ts';

export interface CodeOptions {
  /** Another build of the program to replay on, as `java -cp` takes it. For a module launch it is the module path. */
  classpath?: string;
  /** More folders in which to look for the recorded jars and classes. */
  search?: string[];
  /** Runs the code that is bundled in the recording, where this machine has no copy. */
  trustBundled?: boolean;
}

/** How the JVM is launched. The paths are those that the program sees. */
type Launch = Pick<Header, 'mode' | 'main' | 'classPath' | 'modulePath'>;

export interface Program extends Launch {
  /** Where each of those paths really is. */
  locations: Map<string, string>;
  isChanged: boolean;
}

const MAIN_NAME = /^[\p{L}_$][\p{L}\p{N}_$./]*$/u;
const MAX_LISTED = 8;

function missingCode(recording: Recording, missing: CodeUnit[], couldTrust: boolean): InputError {
  const lines = missing.slice(0, MAX_LISTED).map((unit) => `  ${describeMissing(unit)}`);
  if (missing.length > MAX_LISTED) lines.push(`  and ${missing.length - MAX_LISTED} more`);
  const cure = couldTrust
    ? 'The recording has its own copy. That code runs with your rights: if you trust its sender, add --trust-bundled.'
    : 'Name a folder that holds it with --search DIR, or replay on a changed build with --classpath.';
  return new InputError([`${recording.path} needs the code that it was recorded with:`, ...lines, cure].join('\n'));
}

async function recordedProgram(recording: Recording, options: CodeOptions, scratch: Scratch): Promise<Program> {
  const located = locateCode(codeUnits(recording), [...(options.search ?? []), ...usualPlaces(recording.path)]);
  const isBundled = bundledFiles(recording).length > 0;
  if (located.missing.length > 0 && isBundled && options.trustBundled) {
    const folder = await unpackBundle(recording, join(scratch(), 'bundle'));
    for (const { path } of located.missing) located.locations.set(path, pathInBundle(folder, path));
    located.missing = located.missing.filter((unit) => !isCopyOf(unit, pathInBundle(folder, unit.path)));
  }
  if (located.missing.length > 0) throw missingCode(recording, located.missing, isBundled && !options.trustBundled);
  return { ...recording.header, locations: located.locations, isChanged: false };
}

function entriesOf(classpath: string): string[] {
  const given = classpath.split(delimiter).filter((entry) => entry !== '');
  requireCodeFiles(given);
  return expandWildcards(given).flatMap((entry) => unlessUnreadable(() => realpathSync(entry)) ?? []);
}

function changedLaunch(recording: Recording, entries: string[]): Launch {
  const { mode, main, classPath, modulePath } = recording.header;
  if (mode === 'module' && modulePath.length > 0) return { mode, main, classPath, modulePath: entries };
  if (mode !== 'jar') return { mode, main, classPath: entries, modulePath };
  const startsWithRunnableJar = unlessUnreadable(() => withZip(entries[0], (jar) => manifestAttribute(jar, 'Main-Class')));
  if (startsWithRunnableJar || recording.mainClass === null) return { mode, main: entries[0], classPath: entries, modulePath };
  return { mode: 'class', main: recording.mainClass, classPath: entries, modulePath };
}

function givenProgram(recording: Recording, classpath: string): Program {
  const entries = entriesOf(classpath);
  const units = codeUnits(recording);
  const { classPath } = recording.header;
  const copies = new Map(classPath.map((path, index) => [path, entries[index]]));
  const isSame =
    entries.length === classPath.length && units.every((unit) => copies.has(unit.path) && isCopyOf(unit, copies.get(unit.path)!));
  if (isSame) return { ...recording.header, locations: copies, isChanged: false };

  const renamed = new Map<string, string>();
  for (const entry of entries) {
    const name = recordedNameOf(recording, entry);
    renamed.set(name === undefined || renamed.has(name) || entries.includes(name) ? entry : name, entry);
  }
  const names = [...renamed.keys()];
  const launch = changedLaunch(recording, names);
  const kept = launch.classPath === names ? launch.modulePath : launch.classPath;
  const keptUnits = units.filter(({ path }) => kept.includes(path) || kept.includes(dirname(path)));
  const { locations, missing } = locateCode(keptUnits, usualPlaces(recording.path));
  if (missing.length > 0) throw missingCode(recording, missing, false);
  return { ...launch, locations: new Map([...locations, ...renamed]), isChanged: true };
}

export async function findProgram(recording: Recording, options: CodeOptions, scratch: Scratch): Promise<Program> {
  return options.classpath === undefined
    ? recordedProgram(recording, options, scratch)
    : givenProgram(recording, options.classpath);
}

/** The launcher's arguments, from the class path on. */
export function launchArguments({ path, header }: Recording, program: Program): string[] {
  const { mode, main, locations } = program;
  const classPath = program.classPath.flatMap((entry) => locations.get(entry) ?? []);
  const modulePath = [...locations].flatMap(([recorded, present]) =>
    program.modulePath.includes(recorded) || program.modulePath.includes(dirname(recorded)) ? present : [],
  );
  const isSafeMain = mode === 'jar' ? classPath[0]?.startsWith('/') : MAIN_NAME.test(main) && !main.endsWith('.java');
  if (!isSafeMain) throw damaged(path, 'its main class is malformed');
  // The runtime replaces each argument by the recorded one, so the launcher never sees those.
  const placeholders = header.arguments.map(() => '_');

  const args = modulePath.length > 0 ? ['--module-path', modulePath.join(delimiter)] : [];
  if (mode === 'jar') return [...args, '-jar', classPath[0], ...placeholders];
  if (program.classPath.length > 0) args.push('-cp', classPath.join(delimiter) || '/dev/null/absent');
  if (mode === 'module' || (mode === 'source' && main.includes('/'))) args.push('-m');
  return [...args, main, ...placeholders];
}
