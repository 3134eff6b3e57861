// Each program prints what one family of inputs gave it. Replay must print the same with those inputs gone.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../../src/base/paths.ts';
import { run, scratchFolder } from '../../support/cli.ts';
import { fixtureSources } from '../../support/fixtures.ts';
import { classesOf, expectReproduced, mainClass, recordJava, replayJava } from '../../support/java.ts';
import { JDKS, jdkTool, testJdk } from '../../support/jdks.ts';

const classes = await classesOf(fixtureSources('inputs'));

/** By program: its exit code, and a part of what it must have printed. */
const PROGRAMS = {
  StreamFiles: [1, /a note\ntyped\n[^]*FileNotFoundException: absent.txt/],
  ChannelFiles: [1, /true a note[^]*DirectoryNotEmptyException[^]*NoSuchFileException/],
  Randomness: [0, /Randomness\$\$Lambda/],
  Collected: [0, /true true\n[^]*finalized a note/],
  Sockets: [1, /SocketTimeoutException[^]*ConnectException/],
  Https: [0, /^(\d+\n){4}$/],
  Subprocesses: [0, /extra\npiped 3\n143\n[^]*no-such-program/],
  Appends: [0, /^at 14\n/],
  FlightEvents: [0, /^true\nfalse false\n$/],
  Drawing: [0, /^-?\d+\n$/],
  Plugins: [0, /^(\d+\n){2}$/],
};

describe.each(JDKS)('Java $feature', (jdk) => {
  test.each(Object.entries(PROGRAMS))('%s', async (main, [code, output]) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'note.txt'), 'a note\n');
    if (main === 'Https') {
      const key = '-genkeypair -keyalg EC -keystore keys.p12 -storepass password -dname CN=test -ext san=ip:127.0.0.1';
      execFileSync(jdkTool(testJdk(17), 'keytool'), key.split(' '), { cwd, stdio: 'ignore' });
    }
    const recorded = await recordJava(['-cp', classes, main], { jdk, cwd, input: 'typed\n' });
    expect([recorded.code, recorded.stdout + recorded.stderr]).toEqual([code, expect.stringMatching(output)]);

    for (const name of readdirSync(cwd)) rmSync(join(cwd, name), { recursive: true });
    await expectReproduced(recorded, jdk);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('arguments, environment, properties, locale, time zone and the management beans', async () => {
    const flags = ['-Dsetting=on', '-Duser.language=de', '-Duser.country=DE', '-XX:ActiveProcessorCount=7'];
    const env = { GREETING: 'grüß dich', OTHER: 'other', TZ: 'Asia/Tokyo', LC_ALL: 'C.UTF-8' };
    const recorded = await recordJava([...flags, '-cp', classes, 'Surroundings', 'two words', '', 'é'], { jdk, env });
    expect(recorded.stdout).toMatch(/^\[two words, , é\] grüß dich other\non .*\nde_DE Asia\/Tokyo 1.234,50 .*\n7 /);
    await expectReproduced(recorded, jdk);
  });

  test("the JVM's notifications and figures, with the collector of a small machine", async () => {
    const recorded = await recordJava(
      ['-XX:+NeverActAsServerClassMachine', '-XX:+TieredCompilation', '-cp', classes, 'Monitored'],
      { jdk },
    );
    expect(recorded.stdout).toMatch(
      /MarkSweepCompact System.gc[^]*collection.threshold.exceeded|threshold.exceeded[^]*System.gc/,
    );
    expect(recorded.messages).not.toContain('native');
    await expectReproduced(recorded, jdk);
  });

  test('reflection, serialisation and stack traces show no rewrite', async () => {
    const stock = await run(jdkTool(jdk, 'java'), ['-cp', classes, 'Reflected']);
    const recorded = await recordJava(['-cp', classes, 'Reflected'], { jdk });
    // A wrapped native method is the one thing that reflection can tell.
    const withoutNative = (text) => text.replaceAll(' native ', ' ').split('\n').sort();
    expect(withoutNative(recorded.stdout)).toEqual(withoutNative(stock.stdout));
    expect(recorded.stderr).toBe(stock.stderr);
    await expectReproduced(recorded, jdk);
  });
});

test('standard output that appends to a file', async () => {
  const cwd = scratchFolder();
  const record = [process.execPath, packagePath('dist/cli.js'), 'record', '--', jdkTool(testJdk(17), 'java')];
  const program = await classesOf(mainClass('System.out.println("one");'));
  expect(await run('sh', ['-c', '"$@" >> log', 'sh', ...record, '-cp', program, 'Main'], { cwd })).toMatchObject({ code: 0 });
  expect(await replayJava(join(cwd, 'run.reenact'))).toMatchObject({ code: 0, stdout: 'one\n' });
});
