import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../base/errors.ts';
import { type Shelf, takeFromShelf } from '../../../base/shelf.ts';
import { withZip } from '../../../formats/zip/zip.ts';
import { openArchive, splitName } from '../../app/archive.ts';
import type { App } from '../../app/model.ts';
import { digest } from './digest.ts';

const UNPACKED: Shelf = { name: 'sandbox/apks', capacity: 5, graceHours: 24 };

/** The APK files to install, the base first. Those of an `.apks` or `.xapk` file are unpacked into the cache. */
export async function apksOf(app: App): Promise<string[]> {
  const [first] = app.paths;
  if (app.format === 'bundle') {
    throw new InputError(`${first} is a bundle, which Android cannot run. Give its APKs, from \`bundletool build-apks\`.`);
  }
  if (app.format === 'apk' || app.paths.length > 1) return app.paths.map((path) => realpathSync(path));
  const apks = readSet(first);
  const folder = await takeFromShelf(UNPACKED, digest(apks), (scratch) => {
    apks.forEach((bytes, index) => writeFileSync(join(scratch, `${index}.apk`), bytes));
  });
  return apks.map((_, index) => join(folder, `${index}.apk`));
}

function readSet(path: string): Uint8Array[] {
  return withZip(path, (zip) => {
    const { modules } = openArchive(zip);
    return modules
      .toSorted((a, b) => Number(splitName(a) !== undefined) - Number(splitName(b) !== undefined))
      .map((module) => zip.read(module.label.slice(`${zip.label}!/`.length)));
  });
}
