// The ways to start a program, and what `record` does around it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/base/paths.ts';
import { parseJavaCommand } from '../../../src/jvm/run/java-command.ts';
import { reenact, scratchFolder } from '../../support/cli.ts';
import { classesOf, expectReproduced, mainClass, recordJava } from '../../support/java.ts';
import { JDKS, jdkTool, testJdk } from '../../support/jdks.ts';

const BODY =
  'System.out.println(java.util.List.of(args) + System.getProperty("mood") + new java.io.File("x").getAbsolutePath());';
const APP = {
  'module-info.java': 'module app {}',
  'app/Main.java': `package app; public class Main {
    static long start = System.nanoTime();
    public static void main(String[] args) { ${BODY} assert false : "on"; }
  }`,
};
const JAVA = jdkTool(testJdk(17), 'java');

async function appFolder(): Promise<string> {
  const cwd = scratchFolder();
  cpSync(await classesOf(APP), join(cwd, 'my classes'), { recursive: true });
  execFileSync(jdkTool(testJdk(17), 'jar'), ['-c', '-f', 'app.jar', '-e', 'app.Main', '-C', 'my classes', '.'], { cwd });
  writeFileSync(join(cwd, 'options'), '# the class path\r\n-cp "my classes"\r\napp.Main\r\n');
  return cwd;
}

test.each(
  [
    ['-cp', 'absent.jar:my classes', 'app.Main'],
    ['-cp', '*', 'app.Main'],
    ['-jar', 'app.jar'],
    ['-p', 'app.jar', '-m', 'app/app.Main'],
    ['--module-path=my classes', '-m', 'app/app.Main'],
    ['-p', '.', '-m', 'app'],
    ['@options'],
    ['Hello.java'],
  ].map((launch, index) => ({ launch, jdk: JDKS[index % JDKS.length] })),
)('java $launch replays after its folder has moved', async ({ launch, jdk }) => {
  const cwd = await appFolder();
  if (launch.includes('.')) rmSync(join(cwd, 'my classes'), { recursive: true });
  writeFileSync(join(cwd, 'Hello.java'), APP['app/Main.java']);
  const recorded = await recordJava(['-ea', '-Dmood=fine', ...launch, 'é b', '', '@c'], { cwd, jdk, env: { LC_ALL: 'C.UTF-8' } });
  expect(recorded).toMatchObject({
    code: 1,
    stdout: `[é b, , @c]fine${cwd}/x\n`,
    stderr: expect.stringContaining('AssertionError: on'),
  });
  const moved = join(scratchFolder(), 'moved');
  rmSync(join(cwd, 'Hello.java'));
  renameSync(cwd, moved);
  await expectReproduced(recorded, jdk, ['--search', moved]);
});

test.each(JDKS)('on Java $feature, a run beside Flight Recorder and an agent replays without them', async (jdk) => {
  const cwd = scratchFolder();
  const exitHook = (text) => `Runtime.getRuntime().addShutdownHook(new Thread(() -> ${text}));`;
  const classes = await classesOf({
    ...mainClass(
      `java.util.logging.Logger.getGlobal().info("main " + Main.class.getResourceAsStream("/Main.class").read()); ${exitHook('System.out.println(Math.random())')}`,
    ),
    'Agent.java': `public class Agent { public static void premain(String options) {
      ${exitHook('new java.io.File("report").mkdir()')} } }`,
  });
  writeFileSync(join(cwd, 'manifest'), 'Premain-Class: Agent\n');
  execFileSync(jdkTool(jdk, 'jar'), ['cfm', 'agent.jar', 'manifest', '-C', classes, '.'], { cwd });
  const tools = ['-javaagent:agent.jar', '-XX:StartFlightRecording=filename=run.jfr', '-Xlog:jfr+startup=off'];
  const recorded = await recordJava([...tools, '-cp', 'agent.jar', 'Main'], { jdk, cwd });
  expect(readdirSync(cwd)).toEqual(expect.arrayContaining(['report', 'run.jfr']));
  await expectReproduced(recorded, jdk);
});

test('a class path that is too long for one argument', async () => {
  const cwd = await appFolder();
  const lib = join(cwd, `a "quoted" \\ ${'long'.repeat(50)}`);
  mkdirSync(lib);
  for (let index = 0; index < 700; index++) cpSync(join(cwd, 'app.jar'), join(lib, `${index}.jar`));
  const jars = join(lib, '*');
  const recorded = await recordJava(['-cp', jars, 'app.Main'], { options: ['--classpath', jars] });
  expect(recorded.code).toBe(0);
  await expectReproduced(recorded);
});

test.each([
  [['Main', '-cp', 'a'], {}, ['.']],
  [['Main'], { CLASSPATH: 'a:b' }, ['a', 'b']],
  [['Main'], { JDK_JAVA_OPTIONS: '-cp "a b"' }, ['a b']],
  [['--add-opens', 'java.base/java.lang=ALL-UNNAMED', '--class-path=a', 'Main', '@absent'], {}, ['a']],
  [['-jar', '-Xmx1g', '-cp', 'ignored', 'a.jar'], {}, ['a.jar']],
  [['-p', 'm:n', '-cp', 'a', '--module=app/Main'], {}, ['m', 'n', 'a']],
])('the code of java %j is found', (args, env, code) => {
  expect(parseJavaCommand(['java', ...args], env).code).toEqual(code);
});

test.each([
  [['--', 'mvn', 'test'], 'The command must start with java'],
  [['--', 'java', '-version'], 'names no program to run'],
  [['-o', 'absent/run.reenact', '--', 'java', 'Main'], 'Cannot write absent/run.reenact: no such file or folder'],
  [['--max-size', 'lots', '--', 'java', 'Main'], '--max-size takes a size'],
  [['--encrypt-to', '/dev/null', '--', 'java', 'Main'], '/dev/null is not an RSA public key'],
])('record %j is refused', async (args, message) => {
  const outcome = await reenact(['record', ...args], { cwd: scratchFolder() });
  expect(outcome).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a recording is private, and is replaced only on request', async () => {
  const cwd = scratchFolder();
  const command = ['--', JAVA, '-cp', await classesOf(mainClass('System.exit(Integer.parseInt(args[0]));')), 'Main'];
  expect(await reenact(['record', ...command, '7'], { cwd })).toMatchObject({ code: 7 });
  const file = join(cwd, 'run.reenact');
  const first = readFileSync(file);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await reenact(['record', ...command, '8'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(readFileSync(file).equals(first)).toBe(true);
  expect(await reenact(['record', '--force', ...command, '8'], { cwd })).toMatchObject({ code: 8 });
  expect((await reenact(['inspect', file])).stdout).toContain('exit code 8');

  rmSync(file);
  expect(await reenact(['record', '--keep', 'failure', ...command, '0'], { cwd })).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(existsSync(file)).toBe(false);
  await reenact(['record', '--keep', 'failure', '-o', 'run-%t-%p.reenact', ...command, '1'], { cwd });
  expect(readdirSync(cwd)).toEqual([expect.stringMatching(/^run-\d+-\d+\.reenact$/)]);
});

test('a signal to record reaches the program', async () => {
  const cwd = scratchFolder();
  const hook = 'Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("bye")));';
  const classes = await classesOf(mainClass(`${hook} System.out.println("up"); Thread.sleep(600_000);`));
  const child = spawn(process.execPath, [packagePath('dist/cli.js'), 'record', '--', JAVA, '-cp', classes, 'Main'], { cwd });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([143, null]);
  expect(await reenact(['replay', 'run.reenact'], { cwd })).toMatchObject({ code: 0, stdout: 'up\nbye\n' });
});

test('a main class that cannot be loaded leaves no recording', async () => {
  const cwd = scratchFolder();
  const outcome = await reenact(['record', '--', JAVA, 'Absent'], { cwd });
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining('the program did not start') });
  expect(readdirSync(cwd)).toEqual([]);
});

test('a jar that the program loads by itself is rewritten at replay too, wherever it lies', async () => {
  const cwd = await appFolder();
  const loader = 'new URLClassLoader(new URL[] {new File("app.jar").toURI().toURL()})';
  const classes = await classesOf(
    mainClass(`${loader}.loadClass("app.Main").getMethod("main", args.getClass()).invoke(null, (Object) args);`),
  );
  const recorded = await recordJava(['-cp', classes, 'Main'], { cwd, options: ['--classpath', 'app.jar'] });
  const moved = join(scratchFolder(), 'moved');
  renameSync(cwd, moved);
  await expectReproduced(recorded, undefined, ['--search', moved]);
  const inspection = JSON.parse((await reenact(['inspect', recorded.recording, '--format', 'json'])).stdout);
  expect(inspection.unordered).not.toContain('app/Main');
});

test('a race on a plain field replays with --order-fields', async () => {
  const source = readFileSync(packagePath('test/jvm/fixtures/threads/DataRace.java'), 'utf8');
  const classes = await classesOf({ 'DataRace.java': source });
  await expectReproduced(await recordJava(['-cp', classes, 'DataRace'], { options: ['--order-fields', 'DataRace'] }));
});
