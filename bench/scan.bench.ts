import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openApp } from '../src/android/app/open.ts';
import { buildFolderOnce } from '../src/base/cache.ts';
import { API_DEMOS } from '../test/support/android-tools.ts';
import { toolsFolder } from '../test/support/tools.ts';
import { generatedApp } from './android/generated-app.ts';
import { printTable, type Bench } from './harness/bench.ts';
import { measure, measureReenact, type Sample } from './harness/measure.ts';
import { geometricMean, median } from './harness/statistics.ts';

const ANDROGUARD = 'androguard==4.1.4';
/** Its debug log is on by default, and would be most of its time. */
const ANALYZE_APK = `
import sys
from loguru import logger
logger.remove()
from androguard.misc import AnalyzeAPK
AnalyzeAPK(sys.argv[1])`;
const LARGE_DEX_BYTES = 2_000_000;

function scanCommand(input: string, ...options: string[]): Promise<Sample> {
  return measureReenact(['scan', input, ...options], { exitCodes: [0, 1, 3] });
}

async function androguardPython(): Promise<string> {
  const folder = await buildFolderOnce(join(toolsFolder, ANDROGUARD), (scratch) => {
    execFileSync('python3', ['-m', 'venv', scratch]);
    execFileSync(join(scratch, 'bin/python'), ['-m', 'pip', 'install', '--quiet', ANDROGUARD]);
  });
  return join(folder, 'bin/python');
}

function dexBytes(apk: string): number {
  const app = openApp([apk]);
  const size = app.dexFiles.reduce((sum, { bytes }) => sum + bytes.length, 0);
  app.close();
  return size;
}

type Cost = Record<'wallMs' | 'cpuMs' | 'peakMb', number>;

function costOf(samples: Sample[]): Cost {
  const middle = (figure: keyof Cost): number => median(samples.map((sample) => sample[figure] ?? NaN));
  return { wallMs: middle('wallMs'), cpuMs: middle('cpuMs'), peakMb: middle('peakMb') };
}

function formatCost(cost: Cost | undefined): string[] {
  return [cost?.wallMs, cost?.cpuMs, cost?.peakMb].map((figure) => figure?.toFixed(0) ?? '');
}

/** Androguard takes minutes over a corpus, so it runs once on each large app, straight after the scans of that app. */
async function besideAndroguard(title: string, apks: string[], rounds: number): Promise<void> {
  const python = await androguardPython();
  await measure(python, ['-c', 'import androguard.misc']);
  const runs: { apk: string; size: number; ours: Cost; theirs?: Cost }[] = [];
  for (const apk of apks) {
    const size = dexBytes(apk);
    const scans: Sample[] = [];
    for (let round = 0; round < rounds; round++) scans.push(await scanCommand(apk));
    const theirs = size < LARGE_DEX_BYTES ? undefined : costOf([await measure(python, ['-c', ANALYZE_APK, apk])]);
    runs.push({ apk, size, ours: costOf(scans), theirs });
  }
  console.log(`### ${title} (${rounds} rounds)\n`);
  printTable([
    ['App', 'DEX MB', 'Wall ms', 'CPU ms', 'Peak MB', 'Androguard: wall ms', 'CPU ms', 'Peak MB'],
    ...runs.map((run) => [basename(run.apk), (run.size / 1e6).toFixed(1), ...formatCost(run.ours), ...formatCost(run.theirs)]),
  ]);
  console.log(`The median scan takes ${median(runs.map(({ ours }) => ours.wallMs)).toFixed(0)} ms.\n`);
  printTable([
    ['Androguard over Reenact, from 2 MB of DEX', 'Geometric mean', 'Lowest'],
    ...Object.entries({ wallMs: 'Wall time', cpuMs: 'CPU time', peakMb: 'Peak memory' }).map(([key, name]) => {
      const figure = key as keyof Cost;
      const ratios = runs.flatMap(({ ours, theirs }) => (theirs ? theirs[figure] / ours[figure] : []));
      return [name, geometricMean(ratios).toFixed(1), Math.min(...ratios).toFixed(1)];
    }),
  ]);
}

export default async function scanBench(bench: Bench): Promise<void> {
  const { corpus, rounds = 3 } = bench.options;

  await bench.compare('Scanning ApiDemos in each format', {
    text: () => scanCommand(API_DEMOS),
    ...Object.fromEntries(['json', 'sarif', 'html'].map((format) => [format, () => scanCommand(API_DEMOS, '--format', format)])),
  });

  const growth = 'Scanning generated apps of growing size';
  if (bench.wants(growth)) {
    const variants: Record<string, () => Promise<Sample>> = {};
    for (const screens of [20, 200, 2000]) {
      const apk = await generatedApp(screens);
      variants[`${screens} screens`] = () => scanCommand(apk);
    }
    await bench.compare(growth, variants, 3);
  }

  const versus = "Scanning beside androguard's AnalyzeAPK";
  const inCorpus = (folder: string): string[] =>
    readdirSync(folder).flatMap((name) => (name.endsWith('.apk') ? join(folder, name) : []));
  if (bench.wants(versus)) await besideAndroguard(versus, corpus === undefined ? [API_DEMOS] : inCorpus(corpus), rounds);
  if (corpus !== undefined) await bench.compare('Scanning the corpus as one folder', { folder: () => scanCommand(corpus) }, 3);
}
