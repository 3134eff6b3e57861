// What every command does with a file or an option that it cannot use.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/base/paths.ts';
import { reenact, run, scratchFolder } from './support/cli.ts';

test.each([
  [['inputs', 'pipe'], 'Cannot read pipe: it is a pipe or a device, not a file.'],
  [['inspect', 'pipe'], 'Cannot read pipe: it is a pipe or a device, not a file.'],
  [['scan', 'pipe'], 'Cannot read pipe: it is a pipe or a device, not a file.'],
  [['inputs', ''], 'A file name is empty.'],
  [['record', '-o', '', '--', 'java', 'Main'], 'The value of --output is empty.'],
  [['record', '-o', 'text/run', '--', 'java', 'Main'], 'Cannot write text/run: a file is where a folder should be.'],
  [['replay', 'run', '--search', 'absent'], 'Cannot read absent: no such file or folder.'],
  [['export', 'run', '--junit', '.', '--name', 'a.int.B'], 'not "a.int.B".'],
  [['export', 'run', '--junit', '.', '--name', 'Test'], 'not "Test".'],
  [['inputs'], "JAVA_HOME is absent, which does not exist. Set it to a JDK's folder."],
  [['nonsense'], "unknown command 'nonsense'"],
])('reenact %j is refused', async (args, message) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'text'), 'text');
  execFileSync('mkfifo', ['pipe'], { cwd });
  const outcome = await reenact(args, { cwd, env: { JAVA_HOME: 'absent' } });
  expect(outcome).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(`${message}\n`) });
  expect(readdirSync(cwd)).toEqual(['pipe', 'text']);
});

test('a full disk under standard output is one message', async () => {
  const outcome = await run('sh', ['-c', '"$@" doctor > /dev/full', 'sh', process.execPath, packagePath('dist/cli.js')]);
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringMatching(/^reenact: Cannot write to standard output: .*\n$/) });
});
