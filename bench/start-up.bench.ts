// What is added to every start. The targets are 30 ms on top of Node's, and 15 ms on top of the JVM's.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findJdk, javaPath } from '../src/jvm/jdk/jdk.ts';
import { prepare } from '../src/jvm/prepare.ts';
import type { Bench } from './harness/bench.ts';
import { measure, measureReenact, type Sample } from './harness/measure.ts';
import { compileWorkload } from './jvm/workload.ts';

const HELLO = 'Hello world';

export default async function startUp(bench: Bench): Promise<void> {
  const help = {
    'bare Node': () => measure(process.execPath, ['-e', '']),
    'reenact --help': () => measureReenact(['--help']),
  };
  await bench.compare('Starting the command line', help, 31);
  if (!bench.wants(HELLO)) return;

  const jdk = await findJdk(bench.options.jdk);
  const [classes, prepared, recording] = ['classes', 'jdk', 'run.reenact'].map((name) => join(bench.scratch, name));
  await compileWorkload(jdk, { sources: ['Hello'] }, classes);
  await prepare({ output: prepared, jdk: jdk.home, classpath: classes, recordTo: recording });
  const args = ['-cp', classes, 'Hello'];
  const hello = {
    [`stock JDK ${jdk.feature}`]: () => measure(javaPath(jdk.home), args),
    'prepared JDK': (): Promise<Sample> => {
      rmSync(recording, { force: true });
      return measure(javaPath(prepared), args);
    },
    'reenact record': () => measureReenact(['record', '--force', '-o', recording, '--', javaPath(jdk.home), ...args]),
  };
  await bench.compare(HELLO, hello, 41);
}
