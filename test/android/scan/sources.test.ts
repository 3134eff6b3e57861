import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { SourceLocation } from '../../../src/android/scan/result.ts';
import { SourceTree } from '../../../src/android/scan/sources.ts';
import { writeFiles } from '../../support/files.ts';
import { scratchFolder } from '../../support/cli.ts';
import { at, finding } from './samples.ts';

const PROJECT = {
  '.git/HEAD': '',
  'my app/build.gradle.kts': '',
  'my app/build/generated/Binding.java': 'package com.notes;',
  'my app/src/debug/kotlin/EditActivity.kt': 'package com.notes\n',
  'my app/src/main/kotlin/a/EditActivity.kt': 'package com.other\n',
  'my app/src/main/kotlin/edit/EditActivity.kt': '\ufeffpackage com.notes\r\n\r\n    draft += text\r\n',
  'my app/src/main/java/com/notes/build/Info.java': 'package com.notes.build;',
};
const EDIT = 'my app/src/main/kotlin/edit/EditActivity.kt';

test.each<[string, Partial<SourceLocation>, Partial<SourceLocation>]>([
  ['by its declared package, in the main source set', {}, { path: EDIT, snippet: 'draft += text' }],
  ['by its class when the name is minified', { file: 'SourceFile' }, { path: EDIT, snippet: 'draft += text' }],
  ['without a line that lies past its end', { line: 70 }, { path: EDIT, line: undefined }],
  ['nowhere if it is generated', { class: 'com.notes.Binding', file: 'Binding.java' }, {}],
  [
    'in a package named build',
    { class: 'com.notes.build.Info$1', file: undefined, line: undefined },
    { path: 'my app/src/main/java/com/notes/build/Info.java' },
  ],
])('a file is found %s', (_, given, added) => {
  const project = scratchFolder();
  writeFiles(project, PROJECT);
  const location = at('append', 3, given);
  const found = finding({ location, trace: [{ kind: 'change', message: '', location }] });
  new SourceTree(join(project, 'my app')).annotate(found);
  expect([found.location, found.trace[0].location]).toEqual(Array(2).fill({ ...location, ...added }));
});

test('a root without sources is refused', () => {
  const folder = scratchFolder();
  expect(() => new SourceTree(folder)).toThrow(`${folder} holds no Java or Kotlin files.`);
  expect(() => new SourceTree(join(folder, 'absent'))).toThrow('no such file or folder');
});
