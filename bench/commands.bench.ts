// Every command and its exported function, cold and warm, on a small input and on one of ten times the usual size.
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cachePath, packagePath } from '../src/base/paths.ts';
import { findJdk, javaPath, type Jdk } from '../src/jvm/jdk/jdk.ts';
import { mavenJars } from '../test/support/tools.ts';
import { generatedApp } from './android/generated-app.ts';
import type { Bench, Variants } from './harness/bench.ts';
import { measure, measureFunction, measureReenact, type Sample } from './harness/measure.ts';

const SIZES = {
  small: { libraries: [], orders: 10, scannedScreens: 10, drivenScreens: 1 },
  large: {
    /** About 90 MB of jars. */
    libraries: ['org.jetbrains.kotlin:kotlin-compiler-embeddable:2.2.0', 'org.jruby:jruby-complete:9.4.14.0'],
    orders: 1_000_000,
    scannedScreens: 1000,
    drivenScreens: 10,
  },
};

type Size = (typeof SIZES)[keyof typeof SIZES];

/** A use of one command. `output` is a path that does not exist yet. */
interface Job {
  readonly command: (output: string) => string[];
  readonly call: (output: string) => [name: string, ...args: unknown[]];
  readonly exitCode?: number;
  /** Whether it builds anything in Reenact's cache. */
  readonly caches?: true;
}

/** The README's example, which crashes on its last order, with the libraries on its class path. */
async function jvmJobs({ libraries, orders }: Size, jdk: Jdk, folder: string): Promise<Record<string, Job>> {
  const [classes, csv, recording] = ['classes', 'orders.csv', 'run.reenact'].map((name) => join(folder, name));
  await measure(join(jdk.home, 'bin', 'javac'), ['-d', classes, packagePath('examples/invoice/Invoice.java')]);
  writeFileSync(csv, `${'tea;4.50\n'.repeat(orders)}cake;3,20\n`);
  const paths = [classes, ...(libraries.length > 0 ? await mavenJars(...libraries) : [])];
  const classpath = paths.join(delimiter);
  const java = [javaPath(jdk.home), '-cp', classpath, 'Invoice', csv];
  await measureReenact(['record', '-o', recording, '--', ...java], { exitCodes: [1] });
  return {
    record: {
      command: (output) => ['record', '-o', output, '--', ...java],
      call: (output) => ['record', java, { output }],
      exitCode: 1,
      caches: true,
    },
    replay: {
      command: () => ['replay', recording, '--jdk', jdk.home],
      call: () => ['replay', recording, { jdk: jdk.home }],
      caches: true,
    },
    inspect: { command: () => ['inspect', recording], call: () => ['inspect', recording] },
    'inspect as HTML': { command: () => ['inspect', recording, '--format', 'html'], call: () => ['recordingHtml', recording] },
    export: {
      command: (junit) => ['export', recording, '--junit', junit],
      call: (junit) => ['exportTest', recording, { junit }],
    },
    prepare: {
      command: (output) => ['prepare', '-o', output, '--jdk', jdk.home, '--classpath', classpath],
      call: (output) => ['prepare', { output, jdk: jdk.home, classpath }],
      caches: true,
    },
    inputs: { command: () => ['inputs', '--jdk', jdk.home, ...paths], call: () => ['inputs', { jdk: jdk.home, paths }] },
  };
}

async function androidJobs({ scannedScreens, drivenScreens }: Size): Promise<Record<string, Job>> {
  const [scanned, driven] = [await generatedApp(scannedScreens), await generatedApp(drivenScreens)];
  return {
    scan: { command: () => ['scan', scanned], call: () => ['scan', scanned], exitCode: 1 },
    reproduce: { command: () => ['reproduce', driven], call: () => ['reproduce', driven], exitCode: 1, caches: true },
  };
}

/** A cache that holds only the sandbox's downloads, so that the network is not measured. */
function coldCache(folder: string): string {
  mkdirSync(join(folder, 'sandbox'), { recursive: true });
  mkdirSync(cachePath('sandbox'), { recursive: true });
  for (const name of readdirSync(cachePath('sandbox')).filter((entry) => entry.startsWith('libraries-'))) {
    symlinkSync(cachePath('sandbox', name), join(folder, 'sandbox', name));
  }
  return folder;
}

function variantsOf({ command, call, exitCode = 0, caches }: Job, folder: string): Variants {
  const [output, secondOutput, cache] = ['output', 'second-output', 'cache'].map((name) => join(folder, name));
  const afresh = (run: () => Promise<Sample>) => (): Promise<Sample> => {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    return run();
  };
  const runCommand = (env?: Record<string, string>): Promise<Sample> =>
    measureReenact(command(output), { env, exitCodes: [exitCode] });
  const [[name, ...args], [, ...secondArgs]] = [call(output), call(secondOutput)];
  return {
    command: afresh(() => runCommand()),
    ...(caches && { 'command, empty cache': afresh(() => runCommand({ REENACT_CACHE: coldCache(cache) })) }),
    [`${name}(), first call`]: afresh(() => measureFunction(name, [args])),
    [`${name}(), second call`]: afresh(() => measureFunction(name, [args, secondArgs])),
  };
}

export default async function commands(bench: Bench): Promise<void> {
  const compare = async (title: string, job: Job): Promise<void> => {
    if (!bench.wants(title)) return;
    const variants = variantsOf(job, join(bench.scratch, 'run'));
    await variants['command']();
    await bench.compare(title, variants, 3, { warmsUp: false });
  };
  await compare('doctor', { command: () => ['doctor'], call: () => ['doctor'] });
  const jdk = await findJdk(bench.options.jdk);
  for (const [name, size] of Object.entries(SIZES)) {
    const jobs = { ...(await jvmJobs(size, jdk, join(bench.scratch, name))), ...(await androidJobs(size)) };
    for (const [command, job] of Object.entries(jobs)) await compare(`${command}, ${name}`, job);
  }
}
