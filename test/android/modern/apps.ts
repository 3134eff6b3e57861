import { join } from 'node:path';
import { expect } from 'vitest';
import { readMappingFile } from '../../../src/android/app/mapping-file.ts';
import { openApp } from '../../../src/android/app/open.ts';
import { analyse } from '../../../src/android/state/analyse.ts';
import type { Finding } from '../../../src/android/state/finding.ts';
import { type ApkOptions, buildApk, mappingOf } from '../../support/apk.ts';
import { type Files, readFiles } from '../../support/files.ts';

export const fixture = (name: string): Files => readFiles(join(import.meta.dirname, 'fixtures', name));

export async function findingsOf(files: Files, options: ApkOptions & { mapped?: true } = {}): Promise<Finding[]> {
  const { mapped, ...build } = options;
  const apk = await buildApk(files, build);
  const app = openApp([apk], mapped && readMappingFile(mappingOf(apk)));
  try {
    const { findings, incomplete } = analyse(app);
    expect(incomplete).toEqual([]);
    return findings;
  } finally {
    app.close();
  }
}

/** The lines of a fix, by the comment that says where they go. */
export function sectionsOf({ fix }: Finding): Record<string, string> {
  const sections = fix.code!.split(/^\/\/ /m).slice(1);
  return Object.fromEntries(
    sections.map((section) =>
      /^(.*):\n([^]*)/
        .exec(section)!
        .slice(1)
        .map((part) => part.trim()),
    ),
  );
}

/** Replaces the first `old` that follows `anchor`. */
export function edit(files: Files, path: string, anchor: string, old: string, replacement: string): void {
  const text = String(files[path]);
  const start = text.indexOf(old, text.indexOf(anchor));
  expect([text.includes(anchor), start >= 0], `${old} after ${anchor}`).toEqual([true, true]);
  files[path] = text.slice(0, start) + replacement + text.slice(start + old.length);
}
