import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { accessSync, constants as files, lstatSync, rmSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isatty } from 'node:tty';
import { InputError, withFile } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { withScratch } from '../../base/scratch.ts';
import { requireCodeFiles } from '../classpath/locations.ts';
import { classPack } from '../classpath/pack.ts';
import { recordingJdk } from '../image/recording-jdk.ts';
import { findJdk, javaPath } from '../jdk/jdk.ts';
import { packedProperty } from '../recording/code-files.ts';
import { endingOf, hasStarted, type Ending } from '../recording/ending.ts';
import { recordingProperties, type RecordingOptions } from '../recording/options.ts';
import { withRecording } from '../recording/recording.ts';
import { parseJavaCommand } from './java-command.ts';
import { withArgumentFiles } from './long-options.ts';

export interface RecordOptions extends RecordingOptions {
  /** The default is `run.reenact`. `%p` stands for the JVM's process id, and `%t` for the time in milliseconds. */
  output?: string;
  /** Replaces a file that is already there. */
  force?: boolean;
  /** Jars that the program loads by itself, such as plug-ins, so that their locks are ordered too. */
  classpath?: string;
  /** The program's standard streams. By default they are those of this process. */
  stdio?: StdioOptions;
  progress?: Progress;
  /** Called once the JVM has been started. */
  onStart?: (jvm: ChildProcess) => void;
}

export interface RecordResult {
  /** The program's own. After a fatal signal it is 128 plus the signal's number. */
  exitCode: number;
  /** Null if the program never started, or did not fail and `keep` is `failure`. */
  recording: {
    path: string;
    bytes: number;
    /** Null if the recording is encrypted. */
    ending: Ending | null;
    /** Native code that ran, whose inputs are not recorded. */
    natives: string[];
  } | null;
}

const FORWARDED_SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

function checkOutput(output: string, force: boolean): void {
  const existing = withFile('write', output, () => lstatSync(output, { throwIfNoEntry: false }));
  if (existing && !existing.isFile()) throw new InputError(`Cannot write ${output}: it exists, and is not a plain file.`);
  if (existing && !force)
    throw new InputError(`${output} already exists. Name another file with -o, or replace it with --force.`);
  withFile('write', output, () => accessSync(dirname(output), files.W_OK));
}

/** Waits for the JVM, and passes signals on to it. A terminal sends Ctrl-C and Ctrl-\ to the JVM by itself. */
async function exitCodeOf(jvm: ChildProcess): Promise<number> {
  const forward = (signal: NodeJS.Signals): void => {
    if (!isatty(0) || (signal !== 'SIGINT' && signal !== 'SIGQUIT')) jvm.kill(signal);
  };
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    return await new Promise((done, fail) => {
      jvm.on('error', fail).on('exit', (code, signal) => done(code ?? 128 + constants.signals[signal!]));
    });
  } finally {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}

async function describe(path: string, isEncrypted: boolean): Promise<RecordResult['recording']> {
  const bytes = statSync(path, { throwIfNoEntry: false })?.size;
  if (bytes === undefined) return null;
  const unread = { path, bytes, ending: null, natives: [] };
  if (isEncrypted) return unread;
  try {
    return await withRecording(path, {}, (opened) => {
      if (hasStarted(opened)) return { path, bytes, ending: endingOf(opened), natives: [...opened.natives] };
      rmSync(path);
      return null;
    });
  } catch (error) {
    // The JVM died before it had written the header. The program's exit code still stands.
    if (error instanceof InputError) return unread;
    throw error;
  }
}

/** Runs a command such as `['java', '-jar', 'app.jar']` and records it. */
export async function record(command: string[], options: RecordOptions = {}): Promise<RecordResult> {
  const java = parseJavaCommand(command, process.env);
  const output = (options.output ?? 'run.reenact').replaceAll('%t', String(Date.now()));
  const loadedJars = options.classpath?.split(delimiter) ?? [];
  if (loadedJars.length > 0) requireCodeFiles(loadedJars);
  // The pack also takes in the jars that lie in a folder of the class path.
  const packed = packedProperty([...loadedJars, ...java.code.map((entry) => join(entry, '*'))]);
  const properties = { ...recordingProperties(options), ...packed };
  checkOutput(output, options.force ?? false);
  const progress = options.progress ?? ((): void => {});
  const jdk = await findJdk(java.launcher);
  const home = await recordingJdk(jdk, progress);
  properties['reenact.classes'] = await classPack(jdk, [...java.code, ...loadedJars], progress, options.orderFields);
  properties['reenact.output'] = resolve(output);

  if (options.force) rmSync(output, { force: true });
  const flags = Object.entries(properties).map(([name, value]) => `-D${name}=${value}`);
  return withScratch(async (scratch) => {
    const jvm = spawn(javaPath(home), [...withArgumentFiles(flags, scratch), ...java.arguments], {
      stdio: options.stdio ?? 'inherit',
    });
    const exited = exitCodeOf(jvm);
    options.onStart?.(jvm);
    const exitCode = await exited;
    return { exitCode, recording: await describe(output.replaceAll('%p', String(jvm.pid)), options.encryptTo !== undefined) };
  });
}
