// Runs `reproduce` once on each APK of --corpus, with warm caches, and counts the verdicts.
// It runs those apps' code, in the sandbox, so the folder should hold only apps that may be run.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Reproduction, ReproduceResult, Verdict } from '../src/android/reproduce/result.ts';
import { type Bench, printTable } from './harness/bench.ts';
import { measureReenact } from './harness/measure.ts';
import { median } from './harness/statistics.ts';

const EXIT_CODES = [0, 1, 3];

function count(results: Reproduction[], verdict: Verdict): number {
  return results.filter((result) => result.finding !== null && result.verdict === verdict).length;
}

export default async function reproduceBench(bench: Bench): Promise<void> {
  const { corpus } = bench.options;
  if (corpus === undefined) return console.log('This suite needs --corpus.\n');
  const rows = [['App', 'Seconds', 'Peak MB', 'Screens', 'Confirmed', 'Refuted', 'Unreached', 'Seen on the way']];
  const seconds: number[] = [];
  const errors: Reproduction[] = [];
  for (const name of readdirSync(corpus).filter((file) => file.endsWith('.apk') && bench.wants(`reproduce ${file}`))) {
    const run = (...args: string[]): ReturnType<typeof measureReenact> =>
      measureReenact(['reproduce', join(corpus, name), '--format', 'json', ...args], { exitCodes: EXIT_CODES });
    await run('--seconds', '0.001');
    const { wallMs, peakMb = NaN, stdout } = await run();
    const { results, screensVisited, failure } = JSON.parse(stdout) as ReproduceResult;
    if (failure !== undefined) {
      console.log(`${name} could not be run: ${failure.split('\n', 1)[0]}\n`);
      continue;
    }
    seconds.push(wallMs / 1000);
    errors.push(...results.filter(({ severity }) => severity === 'error'));
    const verdicts = (['confirmed', 'refuted', 'unreached'] as const).map((verdict) => count(results, verdict));
    const others = results.filter(({ finding }) => finding === null).length;
    rows.push([name, ...[wallMs / 1000, peakMb, screensVisited.length, ...verdicts, others].map((figure) => figure.toFixed(0))]);
  }
  if (seconds.length === 0) return;
  printTable(rows);
  const [confirmed, refuted] = [count(errors, 'confirmed'), count(errors, 'refuted')];
  console.log(
    `Median ${median(seconds).toFixed(0)} s. Of ${confirmed + refuted} errors with a verdict, ${confirmed} are confirmed.\n`,
  );
}
