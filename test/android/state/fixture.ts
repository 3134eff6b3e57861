import { join } from 'node:path';
import { openApp } from '../../../src/android/app/open.ts';
import { analyse } from '../../../src/android/state/analyse.ts';
import type { Analysis, Finding } from '../../../src/android/state/finding.ts';
import { buildApk } from '../../support/apk.ts';
import { type Files, readFiles } from '../../support/files.ts';

export const LAUNCHER = `<intent-filter><action android:name="android.intent.action.MAIN"/>
  <category android:name="android.intent.category.LAUNCHER"/></intent-filter>`;

/**
 * A fixture has a file for each rule, with a nested class for each screen. Those named `Lost…` lose their state, and the
 * rest are their correct twins. Back leaves a launcher activity alive, so all are launchers but those named `…OnBack`.
 */
export function fixture(name: 'java' | 'kotlin' | 'idioms'): Files {
  const read = (folder: string): Files => readFiles(join(import.meta.dirname, 'fixtures', folder));
  const borrowed = name === 'idioms' ? Object.entries(read('java')).filter(([path]) => /^(res|Base)/.test(path)) : [];
  const files = { ...Object.fromEntries(borrowed), ...read(name) };
  const activities = screensOf(files).map(
    (name) => `<activity android:name=".${name}" android:exported="true">${name.endsWith('OnBack') ? '' : LAUNCHER}</activity>`,
  );
  const manifest = `<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.example.kr">
    <application>${activities.join('\n')}</application></manifest>`;
  return { ...files, 'AndroidManifest.xml': manifest };
}

export function screensOf(files: Files): string[] {
  return Object.entries(files).flatMap(([path, text]) =>
    [...String(text).matchAll(/class (\w+) (?:extends|:) Base\b/g)].map(([, name]) => `${path.split('.')[0]}$${name}`),
  );
}

export async function analyseFiles(files: Files): Promise<Analysis> {
  const app = openApp([await buildApk(files)]);
  try {
    return analyse(app);
  } finally {
    app.close();
  }
}

export const screenOf = ({ screens }: Finding): string => screens.join().replaceAll('com.example.kr.', '');

export function summaries({ findings }: Analysis): string[] {
  const stateOf = ({ state }: Finding): string => state.name.split('.').at(-1)!;
  return findings
    .map((each) => `${screenOf(each)}: ${each.severity} ${each.rule} ${each.krType} ${stateOf(each)} ${each.lostOn.join()}`)
    .sort();
}

/** Follows one section of a fix within the text of a class, as a developer would. Its first line says where it goes. */
function applySection(source: string, section: string, { location }: Finding, lines: string[]): string {
  const [place, ...rest] = section.split('\n');
  const code = rest.join('\n');
  const after = (anchor: RegExp): string => source.replace(anchor, (found) => `${found}\n${code}\n`);
  const reported = lines[(location.line ?? 0) - 1];
  if (place === '// In the class:') return after(/\{/);
  if (place.startsWith('// In the class ')) return after(new RegExp(`${place.slice('// In the '.length, -1)}\\b.*\\{`));
  if (place.startsWith('// The rest is for')) return source;
  if (place.startsWith('// In place of the read')) return source.replace(/\w+ = savedInstanceState\.get.*/, () => code);
  if (place === '// In place of show():') return source.replace(reported, () => code);
  if (/^\/\/ After the (view|line)/.test(place)) return source.replace(reported, () => `${reported}\n${code}`);
  if (place.startsWith('// In front of the line')) return source.replace(reported, () => `${code}\n${reported}`);
  if (place === '// At the end of onResume:') return after(/void onResume[^]*?(?=\n {4}\})/);
  if (place === '// After the camera is opened:') return after(/Camera\.open\(\);/);
  if (place === '// In place of exit():') return source.replace(/System\.exit\(0\)/, code.replace(';', ''));
  if (place.endsWith('in front of the transaction:')) return source.replace('getFragmentManager', `${code} $&`);
  if (place.startsWith('// Remove from')) return source.replace(new RegExp(`^ *${code} .*`, 'm'), '');
  const method = /^\/\/ In (\w+)/.exec(place)![1];
  // The fixtures give their fields a first value in the lines that lead up to the first use of a view.
  if (method === 'onCreate') return after(/super\.onCreate\(.*\)[^]*?(?=\n\s*(show|onTap|binding|EditText)|\n\s*\})/);
  return after(new RegExp(`${method}\\(.*\\{(\\s*super\\.${method}.*)?`));
}

/** The fixture with the code of each finding's fix added to the class that it is about. */
export function withFixes(files: Files, findings: Finding[]): Files {
  const fixed = { ...files };
  for (const finding of findings) {
    const { code, language } = finding.fix;
    if (code === undefined) continue;
    if (language === 'xml') {
      const id = `android:id="@+id/${finding.state.views![0].idName}"`;
      const path = Object.keys(fixed).find((name) => String(fixed[name]).includes(id))!;
      fixed[path] = String(fixed[path]).replace(id, `${id} ${code.split('\n').at(-1)}`);
      continue;
    }
    // A view that `Base` inflates is fixed in its screen.
    const [, outer, nested] = /(\w+)\$(\w+)/.exec(`${finding.location.class} ${finding.screens[0]}`)!;
    const path = `${outer}.${language === 'java' ? 'java' : 'kt'}`;
    const lines = String(files[path]).split('\n');
    const classText = new RegExp(`^( +)(?:public static )?class ${nested} [^]*?^\\1\\}`, 'm');
    fixed[path] = String(fixed[path]).replace(classText, (source) =>
      code.split('\n\n').reduce((text, section) => applySection(text, section, finding, lines), source),
    );
  }
  return fixed;
}
