// Replay on other code, of altered recordings, and of recordings from strangers.
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { zipSync, type Zippable } from 'fflate';
import { describe, expect, test } from 'vitest';
import { replay } from '../../../src/index.ts';
import { ProgramOutput } from '../../../src/jvm/run/output.ts';
import { readFiles } from '../../support/files.ts';
import { reenact, scratchFolder } from '../../support/cli.ts';
import { forge, forgeHeader, streamsOf } from '../../support/forge.ts';
import { classesOf, expectReproduced, mainClass, recordJava, replayJava, type Recorded } from '../../support/java.ts';
import { JDKS, jdkTool } from '../../support/jdks.ts';

const READ = 'String text = Files.readString(Path.of("count.txt"));';
const CRASHING = `${READ} System.out.println("read " + text); System.out.println(Integer.parseInt(text));`;

async function recordCrash(...options: string[]): Promise<Recorded & { classes: string }> {
  const cwd = scratchFolder();
  const classes = join(cwd, 'classes');
  cpSync(await classesOf(mainClass(CRASHING)), classes, { recursive: true });
  writeFileSync(join(cwd, 'count.txt'), 'twelve!');
  const recorded = await recordJava(['-cp', 'classes', 'Main'], { cwd, options, env: { UNREAD_SECRET: 'swordfish' } });
  rmSync(join(cwd, 'count.txt'));
  expect(recorded.code).toBe(1);
  return { ...recorded, classes };
}

test('changed or missing code is named, and nothing runs', async () => {
  const { recording, classes } = await recordCrash();
  cpSync(await classesOf(mainClass(CRASHING.replace('read ', 'READ '))), classes, { recursive: true });
  expect(await replayJava(recording)).toMatchObject({
    code: 2,
    stdout: '',
    messages: expect.stringContaining('Main.class differs'),
  });
  rmSync(classes, { recursive: true });
  expect(await replayJava(recording)).toMatchObject({ code: 2, messages: expect.stringContaining('Main.class is missing') });
});

test('a changed byte is refused, and changed data under a valid checksum diverges', async () => {
  const { recording } = await recordCrash();
  const streams = streamsOf(recording);
  const bytes = readFileSync(recording);
  bytes[bytes.indexOf('twelve!')] = 0x54;
  writeFileSync(recording, bytes);
  expect(await replayJava(recording)).toMatchObject({ code: 2, stdout: '', messages: expect.stringContaining('is damaged') });

  streams.get(1)!.write('T', streams.get(1)!.indexOf('twelve!'));
  writeFileSync(recording, forge(streams));
  expect(await replay(recording)).toMatchObject({
    verdict: 'diverged',
    attempts: 1,
    divergence: {
      thread: 'main',
      expected: expect.stringContaining('standard output, "read twelve!'),
      actual: expect.stringContaining('standard output, "read Twelve!'),
      stack: expect.stringContaining('at Main.main(Main.java:2)'),
    },
  });
  expect(await replayJava(recording)).toMatchObject({
    code: 1,
    messages: expect.stringMatching(/^reenact: diverged: thread "main", event \d/),
  });
});

test.each([
  ['the same code', CRASHING, 'reproduced', 0, 1],
  ['added log lines', `System.err.println("at " + System.currentTimeMillis());\n${CRASHING}`, 'same failure', 0, 1],
  [
    'a fix',
    CRASHING.replace('Integer.parseInt(text)', 'text.matches("[0-9]+") ? Integer.parseInt(text) : 0'),
    'no failure',
    1,
    0,
  ],
  ['another bug', CRASHING.replace('Integer.parseInt(text)', 'text.charAt(99)'), 'another failure', 1, 1],
  ['other inputs', CRASHING.replace('count.txt', 'other.txt'), 'diverged', 1, 1],
])('--classpath with %s', async (_, source, verdict, code, codeIfFixExpected) => {
  const { recording, classes } = await recordCrash();
  rmSync(classes, { recursive: true });
  const options = ['--classpath', await classesOf(mainClass(source))];
  expect(await replayJava(recording, options)).toMatchObject({ code, messages: expect.stringMatching(`^reenact: ${verdict}`) });
  expect(await replayJava(recording, [...options, '--expect', 'fixed'])).toMatchObject({ code: codeIfFixExpected });
});

test.each([
  ['ended well', '', 2, 'holds no failure that could be fixed'],
  ['was killed', 'new ProcessBuilder("sh", "-c", "sleep 1; kill -9 $PPID").start(); while (true) {}', 3, 'reenact: incomplete'],
])('a run that %s is never called fixed', async (_, end, code, message) => {
  const recorded = await recordJava(['-cp', await classesOf(mainClass(`System.out.println("one"); ${end}`)), 'Main']);
  const changed = await classesOf(mainClass(`System.out.println("two"); ${end}`));
  const replayed = await replayJava(recorded.recording, ['--classpath', changed, '--expect', 'fixed']);
  expect(replayed).toMatchObject({ code, messages: expect.stringContaining(message) });
});

function writeKeyPair(path: string) {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(`${path}.pub`, publicKey.export({ type: 'spki', format: 'pem' }));
  writeFileSync(path, privateKey.export({ type: 'pkcs8', format: 'pem' }));
}

test('an encrypted recording opens with its key alone', async () => {
  const folder = scratchFolder();
  for (const name of ['right', 'wrong']) writeKeyPair(join(folder, name));
  const recorded = await recordCrash('--encrypt-to', join(folder, 'right.pub'));
  expect(readFileSync(recorded.recording, 'latin1')).not.toMatch(/twelve|count\.txt|java\.version/);
  const inspect = (...options: string[]) => reenact(['inspect', recorded.recording, ...options], { cwd: folder });
  expect(await inspect()).toMatchObject({ code: 2, stderr: expect.stringContaining('is encrypted') });
  expect(await inspect('--key', 'wrong')).toMatchObject({ code: 2, stderr: expect.stringContaining('to another key') });
  expect(await inspect('--key', 'right')).toMatchObject({ code: 0, stdout: expect.stringContaining('read count.txt, 7 bytes') });
  await expectReproduced(recorded, undefined, ['--key', join(folder, 'right')]);
});

test.each(JDKS)('on Java $feature, a program that uses cryptography replays from an encrypted recording', async (jdk) => {
  const cwd = scratchFolder();
  writeKeyPair(join(cwd, 'key'));
  const program = mainClass(`
    var cipher = javax.crypto.Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(1, javax.crypto.KeyGenerator.getInstance("AES").generateKey());
    System.out.println(Arrays.toString(cipher.doFinal(new byte[3])) + new Object() + UUID.randomUUID());
    System.out.println(Main.class.getResourceAsStream("Main.class").readAllBytes().length);
    java.security.Security.removeProvider("SunJCE");
    new Thread(() -> System.out.println(System.nanoTime())).start();`);
  execFileSync(jdkTool(jdk, 'jar'), ['cf', 'app.jar', '-C', await classesOf(program), '.'], { cwd });
  const recorded = await recordJava(['-cp', 'app.jar', 'Main'], { jdk, cwd, options: ['--encrypt-to', 'key.pub'] });
  expect([recorded.code, recorded.stderr]).toEqual([0, '']);
  await expectReproduced(recorded, jdk, ['--key', join(cwd, 'key')]);
});

test('a variable that the program never read is not in the recording', async () => {
  expect(readFileSync((await recordCrash()).recording, 'latin1')).not.toMatch(/UNREAD_SECRET|swordfish/);
});

describe("a stranger's recording", () => {
  test('runs its bundled code only when trusted', async () => {
    const recorded = await recordCrash('--bundle');
    rmSync(recorded.classes, { recursive: true });
    expect(await replayJava(recorded.recording)).toMatchObject({
      code: 2,
      stdout: '',
      messages: expect.stringContaining('--trust-bundled'),
    });
    await expectReproduced(recorded, undefined, ['--trust-bundled']);
  });

  test('cannot pass flags that write files or load agents', async () => {
    const recorded = await recordCrash();
    const target = scratchFolder();
    const flags = [
      `-Xlog:gc:file=${target}/gc.log`,
      `-XX:DumpLoadedClassList=${target}/list`,
      `-javaagent:${target}/a.jar`,
      `@${target}/args`,
    ];
    const properties = ['java.system.class.loader', 'Absent', 'reenact.output', `${target}/again.reenact`];
    const edits = { vmArguments: () => flags, properties: (all: unknown) => [...(all as string[]), ...properties] };
    writeFileSync(recorded.recording, forgeHeader(recorded.recording, edits));
    await expectReproduced(recorded);
    expect(readdirSync(target)).toEqual([]);
  });

  test.each(['-version', '@options', 'Script.java'])('cannot name %s as its main class', async (main) => {
    const { recording } = await recordCrash();
    writeFileSync(recording, forgeHeader(recording, { main: () => main }));
    expect(await replayJava(recording)).toMatchObject({
      code: 2,
      messages: expect.stringContaining('its main class is malformed'),
    });
  });

  test('names the JDK that it needs', async () => {
    const { recording } = await recordCrash();
    const properties = (all: unknown) => [...(all as string[]), 'java.runtime.version', '17.0.0+1', 'java.vendor', 'Nobody'];
    writeFileSync(recording, forgeHeader(recording, { properties }));
    expect(await replayJava(recording)).toMatchObject({
      code: 2,
      messages: expect.stringContaining('needs the JDK 17.0.0+1 (Nobody'),
    });
  });
});

test('a terminal gets colours but no other control codes, and a second attempt shows only what is new', async () => {
  const terminal = Object.assign(new PassThrough(), { isTTY: true });
  const output = new ProgramOutput(terminal);
  for (const printed of ['\x1b[31mred\n', '\x1b[31mred\n\x1b]0;title\x07']) await output.show(new PassThrough().end(printed));
  expect(await text(terminal.end())).toBe('\x1b[31mred\n\\u001b]0;title\\u0007');
});

describe('a resource', () => {
  const SHOW = 'System.out.write(Main.class.getResourceAsStream("/app.conf").readAllBytes());';

  async function folderWith(source: string): Promise<string> {
    const folder = join(scratchFolder(), 'classes');
    cpSync(await classesOf(mainClass(source)), folder, { recursive: true });
    writeFileSync(join(folder, 'app.conf'), 'setting\n');
    return folder;
  }

  test("in a folder of the user's is not needed at replay", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'app.conf'), 'setting\n');
    const recorded = await recordJava(['-cp', `.:${await classesOf(mainClass(SHOW))}`, 'Main'], { cwd });
    expect(recorded.stdout).toBe('setting\n');
    rmSync(cwd, { recursive: true });
    await expectReproduced(recorded);
  });

  test.each(['jar', 'folder'])("may move from a %s into a changed build's folder", async (kind) => {
    const cwd = await folderWith(`${SHOW} Integer.parseInt(args[0]);`);
    if (kind === 'jar') writeFileSync(join(cwd, 'app.jar'), zipSync(readFiles(cwd) as Zippable));
    const { recording } = await recordJava(['-cp', kind === 'jar' ? 'app.jar' : '.', 'Main', 'x'], { cwd });
    rmSync(cwd, { recursive: true });
    const replayed = await replayJava(recording, ['--classpath', await folderWith(SHOW)]);
    expect(replayed).toMatchObject({ stdout: 'setting\n', messages: expect.stringMatching(/^reenact: no failure/) });
  });
});
