import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reproduce } from '../../../src/android/reproduce/reproduce.ts';
import { scan } from '../../../src/android/scan/scan.ts';
import type { Finding } from '../../../src/android/state/finding.ts';
import { buildApk } from '../../support/apk.ts';
import { scratchFolder } from '../../support/cli.ts';
import type { Files } from '../../support/files.ts';
import { edit, findingsOf, fixture, sectionsOf } from './apps.ts';
import { withFixes } from './jetpack.ts';

const TIME_OUT = 900_000;
const DEBUG = { jetpack: 'compose' } as const;
const RELEASE = { ...DEBUG, minify: true } as const;

const remembered = (findings: Finding[]) => findings.filter(({ state }) => state.kind === 'compose');
const summaries = (findings: Finding[]) =>
  findings
    .map(({ severity, state, lostOn, message }) => `${severity} ${state.name} (${lostOn.join()})\n  ${message}`)
    .sort()
    .join('\n');

/** R8 takes a minute for each build, so only debug builds have the idioms. */
const sources = (): Files => ({ ...fixture('compose'), ...fixture('compose-idioms') });
const on = (activity: string, findings: Finding[]) => findings.filter(({ screens }) => screens[0].endsWith(`.${activity}`));
const isFixed = ({ state }: Finding) => state.kind === 'compose' || state.name.includes('.ListModel.');

/** The declaration that each fix replaces, where that is not a plain variable's. */
const DECLARATIONS: Record<string, RegExp> = {
  'Form.street': /remember \{ Form\(\) \}/,
  'Unhandled: remembered String near "City"': /remember \{ mutableStateOf\(""\) \}/,
};

async function fixedSources(): Promise<Files> {
  const files = sources();
  const findings = (await findingsOf(files, DEBUG)).filter(isFixed);
  for (const finding of remembered(findings)) {
    const { name } = finding.state;
    const declaration = DECLARATIONS[name] ?? new RegExp(`va[lr] ${name.split('.')[1]} (by|=) .*`);
    const fix = sectionsOf(finding)['In place of the remember'].replace('/* its first value */', 'saved');
    const { file } = finding.location;
    edit(files, file!, '@Composable', declaration.exec(String(files[file!]))![0], fix);
  }
  return withFixes(
    files,
    findings.filter(({ state }) => state.kind === 'field'),
  );
}

test('reports remembered state that the user changes, and none that comes back', { timeout: TIME_OUT }, async () => {
  const findings = on('MainActivity', await findingsOf(sources(), DEBUG));
  expect(summaries(findings)).toMatchInlineSnapshot(`
    "error Basket.apples (config-change,process-death)
      What the user has added or counted with "One more" is lost (Basket.apples).
    error Basket.gifts (config-change,process-death)
      What the user has added or counted with "Add a gift" is lost (Basket.gifts).
    error Comment.comment (config-change,process-death)
      The text that the user types in "评论" is lost (Comment.comment).
    error Editor.title (config-change,process-death)
      The text that the user types in "Title" is lost (Editor.title).
    error Editor.urgent (config-change,process-death)
      The user's choice near "Urgent" is lost (Editor.urgent).
    error Form.street (config-change,process-death)
      The text that the user types in "Street" is lost (Form.street).
    error Nickname.nickname (config-change,process-death)
      The text that the user types in "Nickname" is lost (Nickname.nickname).
    error Search.query (process-death)
      The text that the user types in "Search" is lost (Search.query).
    error com.example.modern.OrderModel._state (process-death)
      The user's change to OrderModel._state is lost.
    error com.example.modern.OrderModel.coupon$delegate (process-death)
      The user's change to OrderModel.coupon is lost.
    warning Editor.confirming (config-change,process-death)
      An open dialog, menu or section near "Discard the note?" is lost (Editor.confirming)."
  `);
  expect(on('KeptActivity', await findingsOf(sources(), DEBUG))).toEqual([]);
  const title = findings.find(({ state }) => state.name === 'Editor.title')!;
  expect(title.location).toMatchObject({ file: 'Lost.kt', line: 36 });
  expect(title.triggers[0].gestures).toMatchObject([{ kind: 'text', widget: { text: 'Title' } }]);
});

test('everyday idioms are reported when they lose state, and only then', { timeout: TIME_OUT }, async () => {
  const findings = on('IdiomsActivity', await findingsOf(sources(), DEBUG));
  expect(summaries(findings)).toMatchInlineSnapshot(`
    "error Sketch.points (config-change,process-death)
      What the user has added or counted is lost (Sketch.points).
    error Sketch.taps (config-change,process-death)
      What the user has added or counted is lost (Sketch.taps).
    error Unhandled.remark (config-change,process-death)
      The text that the user types is lost (Unhandled.remark).
    error Unhandled: remembered String near "City" (config-change,process-death)
      The text that the user types in "City" is lost.
    error com.example.modern.ListModel.filter (process-death)
      The user's change to ListModel.filter is lost.
    error com.example.modern.ListModel.query (process-death)
      The user's change to ListModel.query is lost.
    error com.example.modern.ListModel.tags (process-death)
      The user's change to ListModel.tags is lost.
    error com.example.modern.ListModel.title$delegate (process-death)
      The user's change to ListModel.title is lost.
    error com.example.modern.TallyModel.count$delegate (process-death)
      The user's change to TallyModel.count is lost.
    error com.example.modern.UnmanagedModel.memo$delegate (config-change,process-death)
      The user's change to UnmanagedModel.memo is lost.
    error com.example.modern.Visitor.name (process-death)
      The user's change to Visitor.name is lost.
    note com.example.modern.KeptModel.problem (process-death)
      The user's change to KeptModel.problem is lost.
    note com.example.modern.Player.speed (process-death)
      The user's change to Player.speed is lost.
    warning Renaming.renaming (config-change,process-death)
      An open dialog, menu or section near "New name" is lost (Renaming.renaming)."
  `);
});

test('inlined code has the line that it was written or called at', { timeout: TIME_OUT }, async () => {
  const { trace } = (await findingsOf(sources(), DEBUG)).find(({ state }) => state.name === 'Editor.title')!;
  const { file, line } = trace.find(({ kind }) => kind === 'restore')!.location!;
  expect(String(sources()[file!]).split('\n')[line! - 1]).toContain('var title by remember');
});

test('each fix compiles, and removes its finding', { timeout: TIME_OUT }, async () => {
  expect((await findingsOf(await fixedSources(), DEBUG)).filter(isFixed)).toEqual([]);
});

test('the running app keeps the typed title once it is fixed', { timeout: TIME_OUT }, async () => {
  const { id } = (await findingsOf(sources(), DEBUG)).find(({ state }) => state.name === 'Editor.title')!;
  const [before, after] = [await buildApk(sources(), DEBUG), await buildApk(await fixedSources(), DEBUG)];
  const { results } = await reproduce(after, { before, finding: id, seconds: 600 });
  expect(results).toMatchObject([{ verdict: 'refuted' }]);
  expect(Object.values(results[0].before)).toContain('Reenact');
  expect(results[0].after).toEqual(results[0].before);
});

test('a release build is driven through its semantics tree to the loss', { timeout: TIME_OUT }, async () => {
  const { id } = (await findingsOf(fixture('compose'), RELEASE)).find(({ message }) => message.includes('"One more"'))!;
  const { results } = await reproduce(await buildApk(fixture('compose'), RELEASE), { finding: id, seconds: 600 });
  const [{ verdict, steps, before, after }] = results;
  expect([verdict, Object.values(before), Object.values(after)]).toEqual([
    'confirmed',
    ['2 apples and 0 gifts'],
    ['1 apples and 0 gifts'],
  ]);
  expect(steps).toMatchObject([{ kind: 'launch' }, { kind: 'tap', target: { label: 'One more' } }, { kind: 'rotate' }]);
});

test("R8's mapping leads to the lines of the debug build", { timeout: TIME_OUT }, async () => {
  const lines = (findings: Finding[]) => findings.map(({ location }) => `${location.file}:${location.line}`).sort();
  const mapped = await findingsOf(fixture('compose'), { ...RELEASE, mapped: true });
  const debug = lines(on('MainActivity', await findingsOf(sources(), DEBUG)));
  // One change is inside Kotlin's inline `update`. Only a debug build says where that was called.
  expect(lines(mapped)).toEqual(debug.map((line) => (line === 'More.kt:32' ? 'More.kt:48' : line)).sort());
  expect(debug).toContain('More.kt:32');
});

test('names minified state by its label, with ids and a baseline that outlast other names', { timeout: TIME_OUT }, async () => {
  const findings = await findingsOf(fixture('compose'), RELEASE);
  expect(summaries(findings)).toMatchInlineSnapshot(`
    "error c1.w.c (process-death)
      The user's change to w.c is lost. The user gets there with "Note".
    error c1.w.d (process-death)
      The user's change to w.d is lost. The user gets there with "Coupon".
    error remembered Boolean near "Urgent" (config-change,process-death)
      The user's choice near "Urgent" is lost.
    error remembered Int near "One more" (config-change,process-death)
      What the user has added or counted with "One more" is lost.
    error remembered SnapshotStateList near "Add a gift" (config-change,process-death)
      What the user has added or counted with "Add a gift" is lost.
    error remembered String near "Nickname" (config-change,process-death)
      The text that the user types in "Nickname" is lost.
    error remembered String near "Search" (config-change,process-death)
      The text that the user types in "Search" is lost.
    error remembered String near "Street" (config-change,process-death)
      The text that the user types in "Street" is lost.
    error remembered String near "Title" (config-change,process-death)
      The text that the user types in "Title" is lost.
    error remembered String near "评论" (config-change,process-death)
      The text that the user types in "评论" is lost.
    warning remembered Boolean near "Discard the note?" (config-change,process-death)
      An open dialog, menu or section near "Discard the note?" is lost."
  `);

  // R8 hands out names in order, so more lambdas move those of the app's classes.
  const files = fixture('compose');
  const added = '@Composable fun Added() = Row { Button({ System.gc() }) { Text("Help") } }';
  files['Added.kt'] = String(files['Lost.kt']).replace(/class MainActivity[^]*/, added);
  edit(files, 'Lost.kt', 'setContent {', 'Editor()', 'Added()\nEditor()');
  const again = await findingsOf(files, RELEASE);
  expect(again.map(({ location }) => location.class)).not.toEqual(findings.map(({ location }) => location.class));
  expect(again.map(({ id }) => id).sort()).toEqual(findings.map(({ id }) => id).sort());

  const baseline = join(scratchFolder(), 'baseline.json');
  await scan(await buildApk(fixture('compose'), RELEASE), { baseline, updateBaseline: true });
  const [rebuilt] = (await scan(await buildApk(files, RELEASE), { baseline })).apps;
  expect([new Set(rebuilt.findings.map(({ status }) => status)), rebuilt.staleBaseline]).toEqual([new Set(['baselined']), []]);
});
