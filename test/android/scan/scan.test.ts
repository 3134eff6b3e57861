// `reenact scan` as a user runs it. The rules have tests of their own.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUNDLE_MAPPING } from '../../../src/android/app/archive.ts';
import type { AppScan } from '../../../src/android/scan/result.ts';
import { InputError, scan } from '../../../src/index.ts';
import { buildApk } from '../../support/apk.ts';
import { writeFiles, type Files } from '../../support/files.ts';
import { reenact, scratchFolder } from '../../support/cli.ts';
import { bundleModule, splitOff, writeArchive } from '../../support/packaging.ts';
import { validSarif } from '../../support/sarif.ts';

const SOURCE = 'app/src/main/java/com/tally/MainActivity.java';
const LAYOUT = `<Button xmlns:android="http://schemas.android.com/apk/res/android"
  android:id="@+id/add" android:text="Add" android:onClick="add" />`;

const R8_MARKER = 'static final String MARKER = "~~R8{\\"pg-map-id\\":\\"1a2b3c\\"}";';

/** A counter that is lost. The names and `blankLines` stand for what a minifier and an edit change. */
function tally({ field = 'count', blankLines = 0, change = '++' } = {}): Files {
  const source = `package com.tally;${'\n'.repeat(blankLines)}
    public class MainActivity extends android.app.Activity {
      ${field === 'count' ? '' : R8_MARKER}
      int ${field};
      protected void onCreate(android.os.Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.main);
      }
      public void add(android.view.View button) {
        ${change && field + change};
        ${change && `((android.widget.Button) button).setText("Total: " + ${field})`};
      }
    }`;
  return { [SOURCE]: source, 'res/layout/main.xml': LAYOUT, 'res/layout-land/main.xml': LAYOUT };
}

function mappingFor(field: string, id = '1a2b3c'): string {
  const members = `    int count -> ${field}\r\n    10:11:void add(android.view.View):50:51 -> add\r\n`;
  return `\ufeff# pg_map_id: ${id}\r\ncom.tally.MainActivity -> com.tally.MainActivity:\r\n${members}`;
}

async function scanJson(args: string[], cwd?: string): Promise<AppScan> {
  return JSON.parse((await reenact(['scan', ...args, '--format', 'json'], { cwd })).stdout);
}

test('a loss is reported in text, with its source line, and fails the scan', async () => {
  const project = scratchFolder();
  writeFiles(project, tally());
  copyFileSync(await buildApk(tally()), join(project, 'my app.apk'));
  const { code, stdout, stderr } = await reenact(['scan', 'my app.apk', '--source-root', 'app'], { cwd: project });
  expect([code, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(/^com\.tally \(my app\.apk\)\n\nerror /);
  expect(stdout).toContain(`MainActivity.add (${SOURCE}:10)\n             count++;\n`);
  expect(stdout).toContain('2. Tap "Add" (add)\n');
  expect(stdout).toMatch(/\n1 error, 0 warnings\.\n$/);
});

test('an app that loses nothing passes', async () => {
  const apk = await buildApk(tally({ change: '' }));
  expect(await reenact(['scan', apk])).toEqual({ code: 0, stdout: `com.tally (${apk})\n\nNo errors or warnings.\n`, stderr: '' });
});

test('SARIF and HTML go to a file', async () => {
  const [apk, cwd] = [await buildApk(tally()), scratchFolder()];
  for (const format of ['sarif', 'html']) {
    const outcome = await reenact(['scan', apk, '--format', format, '-o', format], { cwd });
    expect(outcome).toEqual({ code: 1, stdout: '', stderr: `reenact: Wrote ${format}: 1 new error or warning.\n` });
  }
  expect(validSarif(readFileSync(join(cwd, 'sarif'), 'utf8')).results).toMatchObject([
    { ruleId: 'unsaved-field', level: 'error' },
  ]);
  expect(readFileSync(join(cwd, 'html'), 'utf8')).toContain('com.tally.MainActivity.count');
});

test('a bundle, a set and split files give the findings of the APK', async () => {
  const apk = await buildApk(tally());
  const [base, land] = await splitOff(apk, 'land');
  const set = writeArchive('app.xapk', { 'base.apk': readFileSync(base), 'land.apk': readFileSync(land) });
  const bundle = writeArchive('app.aab', await bundleModule(apk, 'base'));
  const { findings } = (await scan(apk)).apps[0];
  expect(findings).toHaveLength(1);
  for (const input of [bundle, set, [land, base]])
    expect((await scan(input)).apps.map((app) => app.findings)).toEqual([findings]);
});

describe('a folder', () => {
  async function folderOf(apk: string): Promise<string> {
    const [base, land] = (await splitOff(apk, 'land')).map((path) => readFileSync(path));
    const folder = scratchFolder();
    writeFiles(folder, {
      'a.apk': base,
      'cut.apk': base.subarray(0, 999),
      'sub/base.APK': base,
      'sub/land.apk': land,
      'a.txt': '',
    });
    return folder;
  }

  test('is scanned with progress, past a bad file', async () => {
    const cwd = await folderOf(await buildApk(tally()));
    const { code, stdout, stderr } = await reenact(['scan', '.', '--format', 'json'], { cwd });
    expect(code).toBe(1);
    expect(stderr.match(/\[\d\/3\]/g)).toEqual(['[1/3]', '[2/3]', '[3/3]']);
    expect(JSON.parse(stdout)).toMatchObject([
      { app: { files: ['a.apk'] }, findings: { length: 1 } },
      { app: { files: ['sub/base.APK', 'sub/land.apk'], format: 'splits' }, findings: { length: 1 } },
      { app: { files: ['cut.apk'] }, error: 'cut.apk is damaged: it is cut short.' },
    ]);
  });

  test('is incomplete when only a bad file is wrong with it', async () => {
    expect((await reenact(['scan', await folderOf(await buildApk(tally({ change: '' })))])).code).toBe(3);
  });
});

describe('a minified app', () => {
  test("gets its names, lines and id back from a mapping, or from its bundle's", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'mapping.txt'), mappingFor('a'));
    const apk = await buildApk(tally({ field: 'a' }));
    const bundle = writeArchive('app.aab', { ...(await bundleModule(apk, 'base')), [BUNDLE_MAPPING]: mappingFor('a') });
    const [{ id }] = (await scan(await buildApk(tally()))).apps[0].findings;
    for (const args of [[apk, '--mapping', 'mapping.txt'], [bundle]]) {
      expect(await scanJson(args, cwd)).toMatchObject({
        app: { mapped: true },
        findings: [{ id, state: { name: 'com.tally.MainActivity.count' }, location: { method: 'add', line: 50 } }],
      });
    }
  });

  test("is not read through another build's mapping", async () => {
    const mapping = join(scratchFolder(), 'mapping.txt');
    writeFileSync(mapping, mappingFor('a', 'ffffff'));
    const apk = await buildApk(tally({ field: 'a' }));
    await expect(scan(apk, { mapping })).rejects.toEqual(
      new InputError(`${mapping} is the mapping of another build: its pg_map_id is ffffff, and ${apk} needs 1a2b3c.`),
    );
  });
});

test('a baseline survives moved lines and new minified names, and goes stale with the fix', async () => {
  const cwd = scratchFolder();
  const check = async (files: Files, ...args: string[]) =>
    reenact(['scan', await buildApk(files), '--baseline', 'known.json', ...args], { cwd });
  const created = await check(tally({ field: 'a' }), '--update-baseline');
  expect(created).toMatchObject({ code: 0, stderr: 'reenact: Wrote known.json: 1 finding.\n' });
  const rebuilt = await check(tally({ field: 'b', blankLines: 7 }));
  expect(rebuilt).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No new errors or warnings. Also 1 in the baseline'),
  });
  expect(await check(tally({ change: '' }))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 stale baseline entry'),
  });
  await check(tally({ change: '' }), '--update-baseline');
  expect((await check(tally())).code).toBe(1);
});

test('the config file in the working folder suppresses a finding', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'reenact.config.json'), JSON.stringify({ suppress: [{ state: '*.count', reason: 'A toy.' }] }));
  const apk = await buildApk(tally());
  expect((await reenact(['scan', apk], { cwd })).code).toBe(0);
  expect((await scanJson([apk], cwd)).findings).toMatchObject([{ status: 'suppressed', suppressedBecause: 'A toy.' }]);
});

test.each([
  ['absent.apk', 'Cannot read absent.apk: no such file or folder.'],
  ['empty.apk', 'empty.apk is empty.'],
  ['page.apk', 'page.apk is not a zip archive.'],
  ['codeless.apk', 'codeless.apk has no code to scan: it holds no classes.dex.'],
  ['docs', 'docs holds no APK, AAB, APKS or XAPK file.'],
  ['empty.apk page.apk', 'empty.apk is empty.\npage.apk is not a zip archive.'],
  ['app.apk --mapping page.apk', 'page.apk is not an R8 or ProGuard mapping: line 1 is not "original -> renamed:".'],
  ['app.apk page.apk --mapping m.txt', 'A mapping belongs to one app, and 2 were given. Scan each alone.'],
  ['app.apk --baseline b.json', 'The baseline b.json does not exist. Create it with --update-baseline.'],
  ['app.apk --update-baseline', 'Updating a baseline needs its file name: add --baseline reenact-baseline.json.'],
  ['app.apk --baseline docs/a.json --update-baseline', 'docs/a.json is not a valid baseline: baselineVersion is missing.'],
  ['app.apk --config c.json', 'Cannot read c.json: no such file or folder.'],
])('scan %s is refused', async (args, message) => {
  const cwd = scratchFolder();
  const [app, codeless] = [await buildApk(tally()), await buildApk({})].map((path) => readFileSync(path));
  writeFiles(cwd, { 'app.apk': app, 'codeless.apk': codeless, 'empty.apk': '', 'page.apk': '<html>', 'docs/a.json': '{}' });
  const { code, stdout, stderr } = await reenact(['scan', ...args.split(' '), '-o', 'report'], { cwd });
  expect([code, stdout, stderr.replace(/^reenact: \[.*\n/gm, '')]).toEqual([2, '', `reenact: ${message}\n`]);
  expect(existsSync(join(cwd, 'report'))).toBe(false);
});
