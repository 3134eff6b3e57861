import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { zipSync } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import { ClassEditor } from '../../src/formats/classfile/class-editor.ts';
import { ACC } from '../../src/formats/classfile/class-file.ts';
import { classLookup, readClasses } from '../../src/jvm/classpath/application.ts';
import { findCodeFiles, requireCodeFiles } from '../../src/jvm/classpath/locations.ts';
import { classPack } from '../../src/jvm/classpath/pack.ts';
import { run, scratchFolder } from '../support/cli.ts';
import { jdkTool, testJdk } from '../support/jdks.ts';

afterEach(() => void vi.unstubAllEnvs());

const classNamed = (name: string, superName?: string) => ClassEditor.create(ACC.public, name, superName).toBytes();
const jarOf = (name: string) => zipSync({ [`${name}.class`]: classNamed(name) });

function folderWith(files: Record<string, Uint8Array | string>): string {
  const folder = scratchFolder();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

test('finds code through folders, wildcards, module paths and manifests', () => {
  const manifest =
    'Manifest-Version: 1.0\r\nClass-Path: deps/with%20spa\r\n ce.jar gone.jar http://host/x.jar app.jar more/\r\n\r\n';
  const folder = folderWith({
    'app.jar': zipSync({ 'META-INF/MANIFEST.MF': Buffer.from(manifest) }),
    'deps/with space.jar': jarOf('Dep'),
    'more/More.class': classNamed('More'),
    'classes/a/b/C.class': classNamed('a/b/C'),
    'classes/not-a-package/D.class': classNamed('D'),
    'lib/ONE.JAR': jarOf('One'),
    'lib/Loose.class': classNamed('Loose'),
    'mods/com.app/module-info.class': '',
    'mods/library.jar': jarOf('Library'),
  });
  symlinkSync(join(folder, 'classes'), join(folder, 'classes/a/loop'));
  const found = findCodeFiles(['app.jar', 'classes', 'lib/*', 'mods', 'absent'].map((path) => join(folder, path)));
  expect(found.map(({ path }) => relative(folder, path))).toEqual([
    'app.jar',
    'deps/with space.jar',
    'more/More.class',
    'classes/a/b/C.class',
    'lib/ONE.JAR',
    'mods/library.jar',
    'mods/com.app/module-info.class',
  ]);
});

test("expands a wildcard in the launcher's order", async () => {
  const folder = folderWith(Object.fromEntries('hcafbged'.split('').map((name) => [`${name}.jar`, jarOf(name)])));
  const wildcard = join(folder, '*');
  const { stderr } = await run(jdkTool(testJdk(17), 'java'), ['-cp', wildcard, '-XshowSettings:properties', '-version']);
  expect(findCodeFiles([wildcard]).map(({ path }) => basename(path))).toEqual(stderr.match(/\b[a-h]\.jar/g));
});

test('reads nested jars, notes damage, and finds the first class of a name', () => {
  const boot = zipSync({
    'BOOT-INF/classes/App.class': classNamed('App', 'First'),
    'BOOT-INF/lib/in.jar': zipSync({ 'App.class': classNamed('App', 'Second'), 'Bad.class': Buffer.from('bad') }),
    'BOOT-INF/lib/broken.jar': Buffer.from('broken'),
  });
  const folder = folderWith({ 'boot.jar': boot, 'text.jar': 'text' });
  const classes = findCodeFiles([folder]).flatMap(readClasses);
  expect(classes.map(({ name, origin }) => [name, relative(folder, origin)])).toEqual([
    ['App', 'boot.jar'],
    ['App', 'boot.jar!/BOOT-INF/lib/in.jar'],
    [undefined, 'boot.jar!/BOOT-INF/lib/in.jar'],
    [undefined, 'boot.jar'],
    [undefined, 'text.jar'],
  ]);
  expect(classLookup(classes, () => undefined)('App')?.superName).toBe('First');
});

test("a wrong path in Reenact's own options is an error", () => {
  const folder = folderWith({ 'text.jar': 'text', 'empty/readme': '' });
  expect(() => requireCodeFiles([join(folder, 'absent.jar')])).toThrow('absent.jar: no such file or folder.');
  expect(() => requireCodeFiles([join(folder, 'text.jar')])).toThrow('text.jar is not a zip archive.');
  expect(() => requireCodeFiles([join(folder, 'empty')])).toThrow('There are no jars or classes in');
});

test('the pack is kept until a class changes', async () => {
  vi.stubEnv('REENACT_CACHE', scratchFolder());
  const folder = folderWith({ 'A.class': classNamed('A') });
  const pack = () => classPack(testJdk(17), [folder]);
  const first = await pack();
  expect(await pack()).toBe(first);
  writeFileSync(join(folder, 'A.class'), classNamed('A', 'java/lang/Exception'));
  expect(readFileSync(await pack())).not.toEqual(readFileSync(first));
});
