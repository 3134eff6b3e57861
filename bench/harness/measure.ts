import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packagePath } from '../../src/base/paths.ts';

export interface Sample {
  readonly wallMs: number;
  /** The time of a late part of the work, by when the JIT has warmed up. */
  readonly warmMs?: number;
  /** User and system time, with that of child processes. */
  readonly cpuMs?: number;
  /** Resident memory of the largest process. */
  readonly peakMb?: number;
  /** Other figures by their names, such as `log bytes`. The median of each is shown. */
  readonly extra?: Readonly<Record<string, number>>;
}

interface Run extends Sample {
  readonly stdout: string;
  readonly stderr: string;
}

export interface MeasureOptions {
  readonly cwd?: string;
  readonly env?: Record<string, string | undefined>;
  /** Any other exit code stops the suite, since a failed run is no measurement. The default is 0 alone. */
  readonly exitCodes?: readonly number[];
}

/** Runs a program under GNU time. */
export async function measure(command: string, args: string[], options: MeasureOptions = {}): Promise<Run> {
  const usageFile = join(tmpdir(), `reenact-bench-${process.pid}.time`);
  const start = performance.now();
  const child = spawn('/usr/bin/time', ['--quiet', '-o', usageFile, '-f', '%U %S %M', command, ...args], {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = new Promise<number | null>((resolve, reject) => child.on('close', resolve).on('error', reject));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  const wallMs = performance.now() - start;
  const [user, system, peakKb] = readFileSync(usageFile, 'utf8').split(' ').map(Number);
  rmSync(usageFile);
  if (!(options.exitCodes ?? [0]).includes(code ?? -1)) {
    throw new Error(`${command} ${args.join(' ')} exited with ${code}:\n${stderr.slice(-4000)}`);
  }
  return { wallMs, cpuMs: 1000 * (user + system), peakMb: peakKb / 1024, stdout, stderr };
}

/** Runs the built executable. */
export function measureReenact(args: string[], options?: MeasureOptions): Promise<Run> {
  return measure(process.execPath, [packagePath('dist/cli.js'), ...args], options);
}

const CALL_IN_TURN = `
  const [name, calls] = JSON.parse(process.argv[1]);
  let start;
  for (const args of calls) {
    start = performance.now();
    await (await import('reenact'))[name](...args);
  }
  console.error('\\n' + (performance.now() - start));`;

/** Calls an exported function in a new process, once with each list of arguments, and times the last call. */
export async function measureFunction(name: string, calls: unknown[][]): Promise<Sample> {
  const args = ['--input-type=module', '-e', CALL_IN_TURN, JSON.stringify([name, calls])];
  const { peakMb, stderr } = await measure(process.execPath, args, { cwd: packagePath() });
  return { wallMs: Number(stderr.trimEnd().split('\n').at(-1)), peakMb };
}
