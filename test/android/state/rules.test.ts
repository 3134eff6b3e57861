import { beforeAll, describe, expect, test } from 'vitest';
import type { Analysis, Finding } from '../../../src/android/state/finding.ts';
import { analyseFiles, fixture, LAUNCHER, screenOf, screensOf, summaries } from './fixture.ts';

const RESTART = 'config-change,process-death';

describe('in Java', () => {
  let analysis: Analysis;
  const on = (screen: string): Finding => analysis.findings.find((finding) => screenOf(finding) === screen)!;
  beforeAll(async () => {
    analysis = await analyseFiles(fixture('java'));
  });

  test('each faulty screen has one finding', () => {
    expect(summaries(analysis)).toEqual([
      `ConditionalSave$Lost: error conditional-save 2 count ${RESTART}`,
      'ConditionalSave$LostOnExit: error conditional-save 2 count process-death',
      `LostDialog$Lost: warning lost-dialog 3 ask ${RESTART}`,
      `LostSetting$Lost: warning lost-setting 3 torch pause,stop,${RESTART}`,
      `MismatchedKey$LostByKey: error mismatched-key null count ${RESTART}`,
      `MismatchedKey$LostByType: error mismatched-key null count ${RESTART}`,
      `MissingSuper$Lost: error missing-super 3 name ${RESTART}`,
      `OverwrittenView$Lost: error overwritten-view 3 name pause,stop,${RESTART}`,
      `ReplacedFragment$Lost: warning replaced-fragment null ReplacedFragment$Inbox ${RESTART}`,
      `ResetOnResume$Lost: warning reset-on-resume 3 count pause,stop,${RESTART}`,
      `RestoredNotSaved$Lost: error restored-not-saved 4 count ${RESTART}`,
      `RestoredNotSaved$LostFromPreferences: error restored-not-saved 4 count ${RESTART}`,
      `SavedNotRestored$Lost: error saved-not-restored null count ${RESTART}`,
      'UnreliableSave$LostDraftOnBack: note unreliable-save 1 name back',
      'UnreliableSave$LostInOnDestroy: error unreliable-save 1 count process-death',
      'UnreliableSave$LostOnBack: note unreliable-save 1 count back',
      `UnsavedField$Lost: error unsaved-field 3 count ${RESTART}`,
      `UnsavedField$LostFromMenu: error unsaved-field 3 count ${RESTART}`,
      `UnsavedField$LostInFragment: error unsaved-field 3 count ${RESTART}`,
      `UnsavedField$LostInHelper: error unsaved-field 3 count ${RESTART}`,
      `UnsavedField$LostInView: error unsaved-field 3 count ${RESTART}`,
      `UnsavedField$LostResult: error unsaved-field 3 picked ${RESTART}`,
      `UnsavedField$LostThroughAlias: error unsaved-field 3 names ${RESTART}`,
      'UnsavedField$LostWhenRetained: error unsaved-field 3 count process-death',
      `UnsavedView$LostPage: warning unsaved-view 3 WebView ${RESTART}`,
      `UnsavedView$LostSharedId: error unsaved-view 3 cell ${RESTART}`,
      `UnsavedView$LostText: warning unsaved-view 3 greeting ${RESTART}`,
      `UnsavedView$LostVideo: warning unsaved-view 3 VideoView ${RESTART}`,
      `UnsavedView$LostVisibility: warning unsaved-view 3 rows ${RESTART}`,
      `UnsavedView$LostWithoutId: error unsaved-view 3 EditText ${RESTART}`,
    ]);
    expect(analysis.incomplete).toEqual([]);
  });

  test('no correct twin has a finding', () => {
    const faulty = screensOf(fixture('java')).filter((screen) => screen.includes('$Lost'));
    expect(analysis.findings.map(screenOf).sort()).toEqual(faulty.sort());
  });

  test('a trace runs from the gesture to the exit', () => {
    const { trace, location } = on('UnsavedField$LostThroughAlias');
    expect(trace.map(({ kind }) => kind)).toEqual(['event', 'call', 'change', 'use', 'exit']);
    const lines = String(fixture('java')['UnsavedField.java']).split('\n');
    expect(location).toMatchObject({ method: 'append', file: 'UnsavedField.java' });
    expect(lines[location.line! - 1]).toContain('list.add(');
  });

  test('triggers and transitions name the widget that a shared callback tests for', () => {
    const widgets = on('UnsavedField$LostFromMenu').triggers.flatMap(({ gestures }) => gestures.map(({ widget }) => widget));
    expect(widgets).toMatchObject([{ idName: 'more', text: 'More' }]);
    expect(analysis.transitions).toMatchObject([
      { target: 'com.example.kr.UnsavedField$Lost', gestures: [{ kind: 'options-item', widget: { text: 'About' } }] },
    ]);
  });

  test('the manifest decides which restarts can happen, and ids outlast moved lines', async () => {
    const files = fixture('java');
    const handles = 'android:configChanges="orientation|screenSize|uiMode|locale"';
    const manifest = String(files['AndroidManifest.xml']).replaceAll('<activity ', `<activity ${handles} `);
    const moved = `\n\n${String(files['UnsavedField.java'])}`;
    const { findings } = await analyseFiles({ ...files, 'AndroidManifest.xml': manifest, 'UnsavedField.java': moved });
    expect(findings.flatMap(({ lostOn }) => lostOn)).not.toContain('config-change');
    expect(findings.find(({ rule }) => rule === 'lost-dialog')!.severity).toBe('note');
    expect(findings.map(({ id }) => id).sort()).toEqual(analysis.findings.map(({ id }) => id).sort());
  });
});

test('in Kotlin, each faulty screen has one finding and its twins have none', async () => {
  expect(summaries(await analyseFiles(fixture('kotlin')))).toEqual([
    `Screens$LostDelegate: error unsaved-field 3 count ${RESTART}`,
    `Screens$LostInHelper: error unsaved-field 3 count ${RESTART}`,
    `Screens$LostInView: error unsaved-field 3 count ${RESTART}`,
    `Screens$LostLateinit: error unsaved-field 3 title ${RESTART}`,
    `Screens$LostLazily: error unsaved-field 3 stamps ${RESTART}`,
    `Screens$LostList: error unsaved-field 3 names ${RESTART}`,
    `Screens$LostLocal: error unsaved-field 3 count ${RESTART}`,
    `Screens$LostProperty: error unsaved-field 3 count ${RESTART}`,
  ]);
});

test('everyday idioms are reported when they lose state, and only then', async () => {
  const found = summaries(await analyseFiles(fixture('idioms')));
  expect(found.filter((summary) => summary.startsWith('Platform'))).toEqual([
    `Platform$LostFromXml: error unsaved-field 3 count ${RESTART}`,
    'Platform$LostInManagedDialog: note unreliable-save 1 time back',
    'Platform$LostInRetainedFragment: error unsaved-field 3 count process-death',
    `Platform$LostNeverLoaded: warning saved-not-restored null count ${RESTART}`,
    `Platform$LostPreferenceKey: error mismatched-key null count ${RESTART}`,
    `Platform$LostTaskResult: warning unsaved-field 3 answer ${RESTART}`,
    `Platform$LostThroughHandler: warning unsaved-field 3 count ${RESTART}`,
  ]);
  expect(found.filter((summary) => /^(Holders|NotInput)/.test(summary))).toEqual([
    `Holders$LostFromArguments: error unsaved-field 3 count ${RESTART}`,
    `Holders$LostFromDatabase: error unsaved-field 3 count ${RESTART}`,
    `Holders$LostFromFile: error unsaved-field 3 count ${RESTART}`,
    `Holders$LostFromIntent: error unsaved-field 3 count ${RESTART}`,
    'Holders$LostInIntent: error unsaved-field 3 count process-death',
    'Holders$LostInStatic: error lost-singleton 3 count process-death',
    `NotInput$FolderChooser: warning lost-dialog 3 lambda$onCreate$2 ${RESTART}`,
  ]);
  expect(found.filter((summary) => summary.startsWith('Openers'))).toEqual([
    `Openers$LostCountInDialog: error unsaved-field 3 total ${RESTART}`,
    `Openers$LostCountInDialog: warning lost-dialog 3 lambda$onCreate$1 ${RESTART}`,
    `Openers$LostInConstructor: error unsaved-field 3 name ${RESTART}`,
    `Openers$LostOutputFile: error unsaved-field 3 output ${RESTART}`,
  ]);
  expect(found.filter((summary) => summary.startsWith('Idioms'))).toEqual(
    [
      'LostChoice: warning unsaved-field 3 size',
      'LostDate: error unsaved-field 3 due',
      'LostDice: warning unsaved-field 3 face',
      'LostDraft: error unsaved-field 3 draft',
      'LostHalfOfModel: error unsaved-field 3 game',
      'LostIfFlag: warning conditional-save 2 count',
      'LostInView: error unsaved-field 3 turns',
      'LostListBehindAdapter: error unsaved-field 3 items',
      'LostMode: error unsaved-field 3 mode',
      'LostModel: error unsaved-field 3 game',
      'LostOneOfTwo: error unsaved-field 3 losses',
      'LostPhotoPath: error unsaved-field 3 path',
      'LostQuiz: error unsaved-field 3 index',
      'LostRows: error unsaved-field 3 rows',
      'LostSaveOff: error unsaved-view 3 name',
      'LostStopwatch: warning unsaved-field 3 running',
    ].map((summary) => `Idioms$${summary} ${RESTART}`),
  );
});

test('an app whose launcher has no code is incomplete, not clean', async () => {
  const manifest = `<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.example.kr">
    <application><activity android:name=".Packed" android:exported="true">${LAUNCHER}</activity></application></manifest>`;
  const { incomplete } = await analyseFiles({ 'AndroidManifest.xml': manifest, 'Stub.java': 'class Stub {}' });
  expect(incomplete).toEqual([{ method: 'com.example.kr.Packed.onCreate', reason: expect.stringContaining('packed') }]);
});
