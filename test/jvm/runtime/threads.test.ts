import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run, scratchFolder } from '../../support/cli.ts';
import { packagePath } from '../../../src/base/paths.ts';
import { fixtureSources } from '../../support/fixtures.ts';
import { classesOf, expectReproduced, mainClass, recordJava, replayJava } from '../../support/java.ts';
import { JDKS, jdkTool, testJdk } from '../../support/jdks.ts';
import { SERVERS, serving } from '../../support/servers.ts';

const classes = await classesOf(fixtureSources('threads'));
const endedBy = (signal) => ({ ready: /^ready\n/, act: () => signal });

describe.each(JDKS)('Java $feature', (jdk) => {
  test.each([
    ['Interleavings', 0],
    ['Waiting', 0],
    ['Locking', 0],
    ['Fences', 0],
    ['Pools', 4],
    ['Initialisers', 0],
  ])('%s replays in its recorded order', async (main, code) => {
    const recorded = await recordJava(['-cp', classes, main], { jdk });
    expect([recorded.code, recorded.stderr]).toEqual([code, '']);
    await expectReproduced(recorded, jdk);
  });

  test('a signal runs the shutdown hook at the recorded moment', async () => {
    const recorded = await recordJava(['-cp', classes, 'Signalled'], { jdk, stopping: endedBy('SIGTERM') });
    expect([recorded.code, recorded.stdout]).toEqual([143, expect.stringMatching(/rounds\nhook at/)]);
    await expectReproduced(recorded, jdk);
  });

  test.each(['SIGKILL', 'SIGTERM'])('a deadlock that ends with %s is shown', async (signal) => {
    const recorded = await recordJava(['-cp', classes, 'Deadlock'], { jdk, stopping: endedBy(signal) });
    // A kill can fall between the last write and its entry, so the output is not compared.
    const { code, messages } = await replayJava(recorded.recording, [], jdk);
    expect(code).toBe(0);
    expect(messages).toMatch(/"left" waits for \S+ReentrantLock\S+, which "right" holds\n(\tat .*\n)*\tat Deadlock/);
    expect(messages).toMatch(/"right" waits for java.lang.Object\S+, which "left" holds\n\tat Deadlock/);
  });
});

test.each([21, 25].map(testJdk))('virtual threads replay on Java $feature', async (jdk) => {
  const folder = scratchFolder();
  await run(jdkTool(jdk, 'javac'), ['-d', folder, packagePath('test/jvm/fixtures/virtual/VirtualThreads.java')]);
  const recorded = await recordJava(['-cp', folder, 'VirtualThreads'], { jdk });
  expect([recorded.code, recorded.stderr]).toEqual([0, expect.stringContaining('on a virtual thread')]);
  await expectReproduced(recorded, jdk);
});

test('task scopes replay, with their scoped values, timeouts and cancellations', async () => {
  const [jdk, folder] = [testJdk(25), scratchFolder()];
  const source = packagePath('test/jvm/fixtures/virtual/Scopes.java');
  await run(jdkTool(jdk, 'javac'), ['--enable-preview', '--release', '25', '-d', folder, source]);
  const recorded = await recordJava(['--enable-preview', '-cp', folder, 'Scopes'], { jdk });
  expect([recorded.code, recorded.stdout]).toEqual([0, expect.stringContaining('user 19')]);
  await expectReproduced(recorded, jdk);
});

test('a bug that needs a rare order, once recorded, fails in every replay', async () => {
  const recorded = await recordJava(['-cp', classes, 'CheckThenAct', '2000000']);
  expect(recorded.stderr).toContain('overdrawn');
  for (let replays = 0; replays < 3; replays++) await expectReproduced(recorded);
});

test('the threads of a signed jar are ordered', async () => {
  const cwd = scratchFolder();
  const key = '-keystore keys.p12 -storepass password';
  const tools = {
    keytool: `-genkeypair -keyalg EC ${key} -dname CN=test -alias test`.split(' '),
    jar: ['cfe', 'signed.jar', 'Interleavings', '-C', classes, '.'],
    jarsigner: `${key} signed.jar test`.split(' '),
  };
  for (const [tool, args] of Object.entries(tools)) expect((await run(jdkTool(testJdk(17), tool), args, { cwd })).code).toBe(0);
  await expectReproduced(await recordJava(['-jar', join(cwd, 'signed.jar')]));
});

test('a data race that changes the run is a divergence, after a few attempts', async () => {
  const { recording } = await recordJava(['-cp', classes, 'DataRace']);
  expect(await replayJava(recording)).toMatchObject({
    code: 1,
    stdout: '',
    messages: expect.stringMatching(/--order-fields[^]*^reenact: diverged.*attempts/m),
  });
});

test('a replay that cannot go on says who waits for whom', async () => {
  // The changed build asks for a lock that the recorded run never wanted.
  const build = (locks) =>
    classesOf(
      mainClass(
        `Object lock = new Object();
    Thread other = new Thread(() -> { synchronized (lock) { while (true) java.util.concurrent.locks.LockSupport.park(); } }, "other");
    other.setDaemon(true);
    other.start();
    Thread.sleep(300);
    if (${locks}) synchronized (lock) { System.out.println("never"); }
    System.out.println("done");`,
      ),
    );
  const { recording, stdout } = await recordJava(['-cp', await build(false), 'Main']);
  expect(stdout).toBe('done\n');
  const { code, messages } = await replayJava(recording, ['--classpath', await build(true)]);
  expect([code, messages]).toEqual([
    1,
    expect.stringMatching(/stalled[^]*"main" waits for java.lang.Object\S+, which "other" holds/),
  ]);
});

test('--threads off replays threads that do not depend on their order', async () => {
  const program = mainClass(`
    FutureTask<Long> task = new FutureTask<>(() -> { Thread.sleep(50); return System.nanoTime(); });
    new Thread(task).start();
    System.out.println(task.get() + " " + Math.random());`);
  await expectReproduced(await recordJava(['-cp', await classesOf(program), 'Main'], { options: ['--threads', 'off'] }));
});

describe.each(Object.entries(SERVERS))('%s', (_name, javaArguments) => {
  test.each([17, 25].map(testJdk))('replays with no client on Java $feature', async (jdk) => {
    const recorded = await recordJava(await javaArguments(), { jdk, stopping: serving(200) });
    expect(recorded.stdout + recorded.stderr).toMatch(/IllegalStateException: request \d+ failed/);
    await expectReproduced(recorded, jdk);
  });
});
