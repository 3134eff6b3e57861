import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyBaseline, readBaseline, updateBaseline } from '../../../src/android/scan/baseline.ts';
import type { ScanFinding } from '../../../src/android/scan/result.ts';
import { packagePath } from '../../../src/base/paths.ts';
import { scratchFolder } from '../../support/cli.ts';
import { appScan, at, finding } from './samples.ts';

const VERSION_1 = packagePath('test/android/scan/fixtures/baseline-1.json');

function field(name: string, button = 'add'): ScanFinding {
  const triggers = [{ screen: 'com.notes.EditActivity', gestures: [{ kind: 'click' as const, widget: { idName: button } }] }];
  return finding({ id: `id of ${name}`, state: { kind: 'field', name }, triggers });
}

/** The status of each finding of a later build, and then the stale entries. */
function compare(earlier: ScanFinding[], later: ScanFinding[]): string[] {
  const path = join(scratchFolder(), 'baseline.json');
  updateBaseline(path, [], [appScan(earlier)]);
  const scan = appScan(later);
  applyBaseline(readBaseline(path), scan);
  return [...later.map(({ status }) => status), ...scan.staleBaseline.map(({ state }) => `stale ${state}`)];
}

test('a finding is known after its lines move and its button changes', () => {
  const moved = { ...field('com.notes.Edit.draft', 'other'), location: at('onClick', 99) };
  expect(compare([field('com.notes.Edit.draft')], [moved])).toEqual(['baselined']);
});

test('a new finding is not taken for a fixed one that looks alike', () => {
  expect(compare([field('com.notes.Edit.draft')], [field('com.notes.Edit.title')])).toEqual([
    'new',
    'stale com.notes.Edit.draft',
  ]);
});

test('a finding is known by its id if its wording changes, and by its name if its id does', () => {
  const known = field('com.notes.Edit.draft');
  expect(compare([known], [{ ...field('com.notes.Edit.title', 'other'), id: known.id }])).toEqual(['baselined']);
  expect(compare([known], [{ ...known, id: 'another' }])).toEqual(['baselined']);
});

test('minified findings are known under new names, each entry once', () => {
  const earlier = [field('com.notes.Edit.a'), field('k3.b.c', 'clear')];
  const later = [field('j7.aa.d', 'clear'), field('com.notes.Edit.b'), field('com.notes.Edit.c')];
  expect(compare(earlier, later)).toEqual(['baselined', 'baselined', 'new']);
});

test('minified Compose state is known by its description', () => {
  const remembered = (label: string, owner: string) =>
    finding({
      id: owner,
      state: { kind: 'compose', name: `remembered String near "${label}"` },
      location: at('l', 1, { class: owner }),
    });
  expect(compare([remembered('Note', 'M1.m')], [remembered('Title', 'M1.m'), remembered('Note', 'K2.a')])).toEqual([
    'new',
    'baselined',
  ]);
});

test('a minified name that passed to another field proves nothing', () => {
  const later = [field('com.notes.Edit.a', 'share'), field('com.notes.Edit.b')];
  expect(compare([field('com.notes.Edit.a')], later)).toEqual(['new', 'baselined']);
});

test("a debug build's baseline serves the minified build", () => {
  expect(compare([field('com.notes.Edit.draft')], [field('com.notes.Edit.a')])).toEqual(['baselined']);
});

test('a note that became an error is new', () => {
  expect(compare([finding({ severity: 'note' })], [finding()])).toEqual(['new']);
});

test("an update keeps other apps' entries, and does not depend on order", () => {
  const path = join(scratchFolder(), 'baseline.json');
  const scans = [
    appScan([field('com.notes.Edit.title'), field('com.notes.Edit.body')]),
    appScan([finding()], { package: 'com.a' }),
  ];
  updateBaseline(path, [], scans);
  const text = readFileSync(path, 'utf8');
  updateBaseline(path, readBaseline(path), [appScan(scans[0].findings.toReversed())]);
  expect(readFileSync(path, 'utf8')).toBe(text);
  updateBaseline(path, readBaseline(path), [appScan([])]);
  expect(readBaseline(path).map((entry) => entry.package)).toEqual(['com.a']);
});

test('a version 1 baseline still matches, also as Notepad saves it', () => {
  const windows = join(scratchFolder(), 'baseline.json');
  writeFileSync(windows, `\ufeff${readFileSync(VERSION_1, 'utf8').replaceAll('\n', '\r\n')}`);
  for (const path of [VERSION_1, windows]) {
    const fields = [{ class: 'q2.e', name: 'b', type: 'java.lang.String', static: false }];
    const scan = appScan([finding(), finding({ id: 'other', state: { kind: 'field', name: 'q2.e.b', fields } })]);
    applyBaseline(readBaseline(path), scan);
    expect(scan.findings.map(({ status }) => status)).toEqual(['baselined', 'baselined']);
  }
});

test.each([
  ['', 'it is empty'],
  ['{\n"baselineVersion": 1,\n}', 'Expected double-quoted property name in JSON at line 3'],
  ['{ "baselineVersion": 2 }', 'baselineVersion is newer than this release reads. Upgrade reenact'],
  ['{ "schemaVersion": 1, "findings": [] }', 'baselineVersion is missing'],
  ['{ "baselineVersion": 1, "findings": [{ "package": 1 }] }', 'findings[0].package should be string, not 1'],
  ['{\n<<<<<<< HEAD\n', 'it holds a merge conflict'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'it is not UTF-8 text. Save it as UTF-8'],
])('a bad baseline is refused: %#', (contents, cause) => {
  const path = join(scratchFolder(), 'baseline.json');
  writeFileSync(path, contents);
  expect(() => readBaseline(path)).toThrow(`${path} is not a valid baseline: ${cause}.`);
});
