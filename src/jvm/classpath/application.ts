import { readFileSync } from 'node:fs';
import { memoize } from '../../base/memo.ts';
import { ClassFile } from '../../formats/classfile/class-file.ts';
import { withZip, type Zip } from '../../formats/zip/zip.ts';
import { unlessUnreadable, type CodeFile } from './locations.ts';

/** An ear holds wars, which hold jars. */
const MAX_NESTING = 3;
const NESTED_ARCHIVE = /\.(jar|war)$/i;

export interface ApplicationClass {
  /** Absent if the bytes cannot be read as a class. */
  readonly name: string | undefined;
  readonly bytes: Buffer;
  /** The jar or class file that holds it. A nested jar is named as `app.jar!/lib/inner.jar`. */
  readonly origin: string;
}

function describe(bytes: Buffer, origin: string): ApplicationClass {
  return { name: unlessUnreadable(() => new ClassFile(bytes).name), bytes, origin };
}

/** What cannot be read at all counts as one class without a name. */
function orUnreadable(origin: string, read: () => ApplicationClass[]): ApplicationClass[] {
  return unlessUnreadable(read) ?? [{ name: undefined, bytes: Buffer.alloc(0), origin }];
}

function classesInJar(jar: Zip, depth: number): ApplicationClass[] {
  const read = (name: string): ApplicationClass[] => {
    if (name.endsWith('.class')) return [describe(jar.read(name), jar.label)];
    return depth < MAX_NESTING && NESTED_ARCHIVE.test(name) ? classesInJar(jar.nested(name), depth + 1) : [];
  };
  return [...jar.entries.keys()].flatMap((name) => orUnreadable(jar.label, () => read(name)));
}

/** Every class in a file, with those of nested jars and every version in a multi-release jar. */
export function readClasses({ kind, path }: CodeFile): ApplicationClass[] {
  return orUnreadable(path, () =>
    kind === 'class' ? [describe(readFileSync(path), path)] : withZip(path, (jar) => classesInJar(jar, 0)),
  );
}

export type ClassLookup = (name: string) => ClassFile | undefined;

/** Finds a class as the application's loader does: in the JDK, and then the first of that name among `classes`. */
export function classLookup(classes: readonly ApplicationClass[], inJdk: ClassLookup): ClassLookup {
  const bytesOf = new Map(classes.toReversed().map(({ name, bytes }) => [name, bytes]));
  return memoize((name) => {
    const bytes = bytesOf.get(name);
    return inJdk(name) ?? (bytes && new ClassFile(bytes));
  });
}
