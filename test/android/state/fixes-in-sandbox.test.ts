import { expect, test } from 'vitest';
import { reproduce } from '../../../src/android/reproduce/reproduce.ts';
import { buildApk } from '../../support/apk.ts';
import type { Files } from '../../support/files.ts';
import { analyseFiles, fixture, LAUNCHER, screenOf, withFixes } from './fixture.ts';

/** A screen for each rule, and for each kind of fix of a field. Those of Compose, ViewModels and singletons are in ../modern. */
const SCREENS = [
  'ConditionalSave$Lost',
  'LostDialog$Lost',
  'LostSetting$Lost',
  'MismatchedKey$LostByKey',
  'MissingSuper$Lost',
  'OverwrittenView$Lost',
  'ReplacedFragment$Lost',
  'ResetOnResume$Lost',
  'RestoredNotSaved$Lost',
  'SavedNotRestored$Lost',
  'UnreliableSave$LostDraftOnBack',
  'UnreliableSave$LostInOnDestroy',
  'UnsavedField$Lost',
  'UnsavedField$LostInHelper',
  'UnsavedField$LostInView',
  'UnsavedView$LostText',
];

const ANDROID = 'xmlns:android="http://schemas.android.com/apk/res/android"';

/** A launcher with a button for each screen, and a manifest with those screens alone. */
function menu(): Files {
  const size = 'android:layout_width="match_parent" android:layout_height="wrap_content"';
  const buttons = SCREENS.map((_, index) => `<Button android:id="@+id/open${index}" android:onClick="open${index}" ${size}/>`);
  const methods = SCREENS.map((screen, index) => {
    const intent = `new android.content.Intent(this, ${screen.replace('$', '.')}.class)`;
    return `public void open${index}(android.view.View view) { startActivity(${intent}); }`;
  });
  return {
    'res/layout/menu.xml': `<LinearLayout ${ANDROID} android:orientation="vertical" ${size}>${buttons.join('')}</LinearLayout>`,
    'Launcher.java': `package com.example.kr;
      public class Launcher extends android.app.Activity {
        public void onCreate(android.os.Bundle state) { super.onCreate(state); setContentView(R.layout.menu); }
        ${methods.join('\n')}
      }`,
    'AndroidManifest.xml': `<manifest ${ANDROID} package="com.example.kr"><application>
      <activity android:name=".Launcher" android:exported="true">${LAUNCHER}</activity>
      ${SCREENS.map((screen) => `<activity android:name=".${screen}"/>`).join('')}</application></manifest>`,
  };
}

test('with the suggested fixes applied, the running app keeps its state', { timeout: 900_000 }, async () => {
  const files = { ...fixture('java'), ...menu() };
  const { findings } = await analyseFiles(files);
  const { results } = await reproduce(await buildApk(withFixes(files, findings)), {
    before: await buildApk(files),
    seconds: 600,
  });
  const verdicts = findings.map((finding) => [
    screenOf(finding),
    results.find((result) => result.finding === finding.id)?.verdict,
  ]);
  expect(Object.fromEntries(verdicts)).toEqual(Object.fromEntries(SCREENS.map((screen) => [screen, 'refuted'])));
});
