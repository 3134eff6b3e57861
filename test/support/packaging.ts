// Repackages an APK in the other forms that apps ship in.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { tool } from './android-tools.ts';
import type { Files } from './files.ts';
import { scratchFolder } from './cli.ts';

export function entriesOf(archive: string): Record<string, Uint8Array> {
  return unzipSync(readFileSync(archive));
}

/** Writes a zip archive into a scratch folder. */
export function writeArchive(name: string, files: Files): string {
  const path = join(scratchFolder(), name);
  const entries = Object.entries(files).map(([entry, contents]) => [entry, Buffer.from(contents)]);
  writeFileSync(path, zipSync(Object.fromEntries(entries), { level: 0 }));
  return path;
}

/** Runs `aapt2 convert` or `aapt2 optimize`. */
export async function transform(apk: string, ...args: string[]): Promise<string> {
  const output = join(scratchFolder(), 'app.apk');
  await tool('aapt2', [...args, '-o', output, apk]);
  return output;
}

/** The entries that a bundle has for an APK, as the module `name`. */
export async function bundleModule(apk: string, name: string): Promise<Files> {
  const entries = Object.entries(entriesOf(await transform(apk, 'convert', '--output-format', 'proto')));
  const folderOf = (entry: string): string =>
    entry === 'AndroidManifest.xml' ? 'manifest/' : entry.endsWith('.dex') ? 'dex/' : '';
  return Object.fromEntries(entries.map(([entry, bytes]) => [`${name}/${folderOf(entry)}${entry}`, bytes]));
}

/** A base APK, and a split with the resources of a configuration, such as "land". */
export async function splitOff(apk: string, config: string): Promise<[base: string, split: string]> {
  const split = join(scratchFolder(), `config.${config}.apk`);
  return [await transform(apk, 'optimize', '--split', `${split}:${config}`), split];
}
