// Writing, inspecting and replaying large recordings. The target is under 256 MB of added memory for each, at 2 GB.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { findJdk, javaPath } from '../src/jvm/jdk/jdk.ts';
import type { Bench } from './harness/bench.ts';
import { measure, measureReenact } from './harness/measure.ts';
import { compileWorkload } from './jvm/workload.ts';

const SHAPES = [
  { title: 'A recording of a million events', reads: 1_000_000, bytes: 16, rounds: 3 },
  { title: 'A recording of 2 GB', reads: 2 ** 15, bytes: 2 ** 16, rounds: 3 },
];

export default async function largeRecordings(bench: Bench): Promise<void> {
  const jdk = await findJdk(bench.options.jdk);
  const classes = await compileWorkload(jdk, { sources: ['Inputs'] }, join(bench.scratch, 'classes'));
  const recording = join(bench.scratch, 'run.reenact');
  for (const { title, reads, bytes, rounds } of SHAPES.filter((shape) => bench.wants(shape.title))) {
    const args = ['-cp', classes, 'Inputs', String(reads), String(bytes)];
    const record = ['record', '--force', '-o', recording, '--', javaPath(jdk.home), ...args];
    await measureReenact(record);
    await bench.compare(
      title,
      {
        [`stock JDK ${jdk.feature}`]: () => measure(javaPath(jdk.home), args),
        'reenact record': async () => ({ ...(await measureReenact(record)), extra: { 'log bytes': statSync(recording).size } }),
        'reenact inspect': () => measureReenact(['inspect', recording]),
        'reenact replay': () => measureReenact(['replay', recording, '--jdk', jdk.home]),
      },
      rounds,
    );
  }
}
