import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildFolderOnce } from '../../src/base/cache.ts';
import { writeFileWhole } from '../../src/base/files.ts';
import { printable, printableLines, withCommas } from '../../src/base/text.ts';
import { scratchFolder } from '../support/cli.ts';

test('two builds of one cache folder leave one whole result', async () => {
  const root = scratchFolder();
  const build = (name) => buildFolderOnce(join(root, 'entry'), async (scratch) => writeFileSync(join(scratch, name), ''));
  await Promise.all([build('first'), build('second')]);
  expect(readdirSync(root, { recursive: true })).toEqual(['entry', 'entry/first']);
});

test('a failed build leaves nothing', async () => {
  const root = scratchFolder();
  await expect(buildFolderOnce(join(root, 'entry'), () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(readdirSync(root)).toEqual([]);
});

test('a file is replaced whole, and a bad path is named', () => {
  const root = scratchFolder();
  writeFileWhole(join(root, 'out'), 'old');
  writeFileWhole(join(root, 'out'), 'new');
  expect(readFileSync(join(root, 'out'), 'utf8')).toBe('new');
  expect(() => writeFileWhole(join(root, 'absent', 'out'), '')).toThrow(/Cannot write .*absent.*no such file/);
});

test('control characters cannot reach a terminal', () => {
  expect(printable('a\x1b[2J\u202e\n')).toBe('a\\u001b[2J\\u202e\\u000a');
  expect(printableLines('a\r\n\tb')).toBe('a\\u000d\n\tb');
});

test('numbers are grouped as in English', () => {
  const numbers = [0, 999, 1000, 123_456, 1_004_050];
  expect(numbers.map(withCommas)).toEqual(numbers.map((number) => number.toLocaleString('en-US')));
});
