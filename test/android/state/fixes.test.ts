import { expect, test } from 'vitest';
import type { Finding } from '../../../src/android/state/finding.ts';
import { analyseFiles, fixture, screenOf, withFixes } from './fixture.ts';

const hasCode = ({ fix }: Finding): boolean => fix.code !== undefined;

test('applying the suggested Java and XML removes each finding that comes with code', async () => {
  const files = fixture('java');
  const { findings } = await analyseFiles(files);
  const after = await analyseFiles(withFixes(files, findings));
  expect(after.findings.map(screenOf)).toEqual(findings.filter((finding) => !hasCode(finding)).map(screenOf));
  expect(after.findings.map(({ rule }) => rule)).toEqual(['unsaved-view']);
});

test('applying the suggested Kotlin removes each finding that comes with code', async () => {
  const files = fixture('kotlin');
  const { findings } = await analyseFiles(files);
  expect(findings.map(({ fix }) => fix.language)).toEqual(findings.map(() => 'kotlin'));
  const after = await analyseFiles(withFixes(files, findings));
  expect(after.findings.map(screenOf)).toEqual(['Screens$LostLocal']);
});
