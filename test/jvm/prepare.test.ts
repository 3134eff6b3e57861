import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { javaPath } from '../../src/jvm/jdk/jdk.ts';
import { reenact, run, scratchFolder } from '../support/cli.ts';
import { classesOf, expectReproduced, mainClass } from '../support/java.ts';
import { compileJava, JDKS, testJdk } from '../support/jdks.ts';

const APP = `public class App { public static void main(String[] args) {
  synchronized (App.class) { System.out.print(System.getProperty("java.home") + " " + System.getProperty("java.vm.info")); }
  System.exit(args.length);
} }`;

test.each(JDKS)('a prepared JDK $feature is self-contained, and records after a move with an empty PATH', async (jdk) => {
  const cwd = scratchFolder();
  compileJava(join(cwd, 'classes'), { 'App.java': APP });
  const options = ['--classpath', 'classes', '--record-to', 'failed run-%p.reenact', '--keep', 'failure'];
  expect(await reenact(['prepare', '-o', 'out/jdk', '--jdk', jdk.home, ...options], { cwd })).toMatchObject({ code: 0 });
  const home = join(cwd, 'moved');
  renameSync(join(cwd, 'out/jdk'), home);
  const paths = ['.', ...readdirSync(home, { recursive: true, encoding: 'utf8' })].map((name) => join(home, name));
  expect(paths.filter((path) => lstatSync(path).isSymbolicLink())).toEqual([]);
  expect(
    paths.filter((path) => (statSync(path).mode & 0o004) === 0),
    'hidden from other users',
  ).toEqual([]);

  const recordings = () => readdirSync(cwd).filter((name) => /^failed run-\d+\.reenact$/.test(name));
  const runApp = (...args: string[]) => run(javaPath(home), ['-cp', 'classes', 'App', ...args], { cwd, env: { PATH: '' } });
  expect(await runApp()).toEqual({ code: 0, stdout: `${home} mixed mode, sharing`, stderr: '' });
  expect(recordings()).toEqual([]);
  expect(await runApp('fail')).toMatchObject({ code: 1, stderr: '' });
  expect(recordings()).toHaveLength(1);
});

test.each(JDKS)("hashes of the JVM's own objects replay from a prepared JDK $feature on a small machine", async (jdk) => {
  const cwd = scratchFolder();
  const classes = await classesOf(
    mainClass(`Runnable linked = () -> {};
      for (Object object : List.of(Main.class.getModule(), Main.class.getClassLoader(), Thread.currentThread(), 1, ""))
        System.out.println(System.identityHashCode(object));
      String.class.getDeclaredField("value").setAccessible(true);`),
  );
  await reenact(['prepare', '-o', 'jdk', '--jdk', jdk.home, '--record-to', 'run.reenact'], { cwd });
  const args = ['-XX:+NeverActAsServerClassMachine', '-cp', classes, 'Main'];
  const recorded = await run(javaPath(join(cwd, 'jdk')), args, { cwd });
  expect(recorded.stderr).toContain('to unnamed module @');
  await expectReproduced({ ...recorded, messages: '', recording: join(cwd, 'run.reenact') }, jdk);
});

test('bad options are refused before anything is written, and a folder in use is left alone', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'used'));
  writeFileSync(join(cwd, 'used/notes'), '');
  const refusal = async (...args: string[]) => {
    const { code, stderr } = await reenact(['prepare', '--jdk', testJdk(17).home, ...args], { cwd });
    return `${code} ${stderr}`;
  };
  expect(await refusal('-o', 'used')).toBe(`2 reenact: ${cwd}/used is not empty. Remove it, or choose another folder.\n`);
  expect(await refusal('-o', 'new', '--classpath', 'app.jar')).toBe('2 reenact: Cannot read app.jar: no such file or folder.\n');
  expect(await refusal('-o', 'new', '--max-size', 'lots')).toMatch(/^2 reenact: --max-size takes/);
  expect([existsSync(join(cwd, 'new')), readdirSync(join(cwd, 'used'))]).toEqual([false, ['notes']]);
});
