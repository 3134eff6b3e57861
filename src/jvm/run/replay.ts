import { statSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { InputError, withFile } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { withScratch, type Scratch } from '../../base/scratch.ts';
import { classPack } from '../classpath/pack.ts';
import { withDebugger, type DebugOptions } from '../debug/session.ts';
import { recordingJdk } from '../image/recording-jdk.ts';
import { javaPath } from '../jdk/jdk.ts';
import type { KeyOptions } from '../recording/encryption.ts';
import { endingOf, hasStarted, type Ending } from '../recording/ending.ts';
import { survey } from '../recording/entries.ts';
import { withRecording, type Recording } from '../recording/recording.ts';
import { runAttempt, serverFor, type Setup } from './attempt.ts';
import { usualPlaces } from './code-search.ts';
import { locateCode, otherPackedJars } from './locate.ts';
import { withArgumentFiles } from './long-options.ts';
import { matchingJdk } from './matching-jdk.ts';
import { ProgramOutput, shareDestination } from './output.ts';
import { findProgram, launchArguments, type CodeOptions } from './program.ts';
import { droppedFlags, replayFlags } from './replay-flags.ts';
import { standIns } from './resources.ts';
import type { Verdict } from './verdict.ts';

export interface ReplayOptions extends KeyOptions, CodeOptions, DebugOptions {
  /** The JDK to replay on. By default the recorded build is looked for among those installed. */
  jdk?: string;
  /** Lets the program load its own native libraries, which replay cannot confine. */
  allowNative?: boolean;
  /** Where the program's output goes. By default, to the streams of this process. */
  stdout?: Writable;
  stderr?: Writable;
  progress?: Progress;
  /** Called when the preparations are over, and the program is about to run. */
  onStart?: () => void;
}

export type ReplayResult = Verdict & {
  /** How the recorded run ended. */
  recorded: Ending;
  events: number;
  attempts: number;
  /** Native code that ran in the recorded run, and whose inputs are not in the recording. */
  natives: string[];
  /** Classes whose locks and volatile fields were not ordered. Empty unless the run had several threads. */
  unordered: string[];
  /** Recorded flags that add or replace code, which replay never takes from a recording. */
  droppedFlags: string[];
  /** Jars that were rewritten for the recording and are not on this machine. Replay needs them if the program loaded them. */
  missingJars: string[];
};

/** The version of the instrumentation, which decides what a stream's entries mean. */
const RUNTIME_VERSION = 2;
const MAX_ATTEMPTS = 4;

async function setUp(recording: Recording, options: ReplayOptions, scratch: Scratch): Promise<Setup> {
  const { path, header } = recording;
  const measures = survey(recording);
  if (header.runtime > RUNTIME_VERSION) throw new InputError(`${path} was recorded by a later Reenact. Upgrade Reenact.`);
  if (!hasStarted(recording)) throw new InputError(`${path} has nothing to replay: the JVM could not load its main class.`);
  const { progress = (): void => {}, stdout = process.stdout, stderr = process.stderr } = options;
  const jdk = await matchingJdk(recording, options.jdk);
  const program = await findProgram(recording, options, scratch);
  const launch = launchArguments(recording, program);
  const command = [javaPath(await recordingJdk(jdk, progress)), ...replayFlags(recording, program.isChanged)];
  const packed = locateCode(otherPackedJars(recording), [...(options.search ?? []), ...usualPlaces(path)]);
  if (header.swapped) {
    const listed = [...program.modulePath, ...program.classPath].flatMap((entry) => program.locations.get(entry) ?? []);
    const code = [...listed, ...program.locations.values(), ...packed.locations.values()];
    command.push(`-Dreenact.classes=${await classPack(jdk, code, progress, header.orderFields)}`);
  }
  const outputs = (shareDestination(stdout, stderr) ? [stdout] : [stdout, stderr]).map((target) => new ProgramOutput(target));
  return {
    recording,
    measures,
    program,
    isDebugged: options.debug !== undefined,
    allowsNative: options.allowNative ?? false,
    command: withArgumentFiles([...command, ...launch], scratch),
    outputs,
    standIns: standIns(recording, program.locations, scratch),
    missingJars: packed.missing.map((jar) => jar.path),
  };
}

/** A race on plain fields is not ordered by the recording, so a threaded run that diverges is tried on other schedules. */
async function runAttempts(setup: Setup): Promise<ReplayResult> {
  const { recording, measures } = setup;
  const server = serverFor(setup, 0);
  const first = await runAttempt(setup, server);
  const isThreaded = server.hasRunThreads();
  // A debugger stays with one JVM.
  const mayRetry = isThreaded && !setup.isDebugged;
  const mayBeRace = ({ verdict }: Verdict): boolean => mayRetry && (verdict === 'diverged' || verdict === 'stalled');
  let latest = first;
  let attempts = 1;
  while (mayBeRace(latest) && attempts < MAX_ATTEMPTS) latest = await runAttempt(setup, serverFor(setup, attempts++));
  return {
    ...(mayBeRace(latest) ? first : latest),
    recorded: endingOf(recording),
    events: measures.events,
    attempts,
    natives: [...recording.natives],
    unordered: isThreaded ? [...recording.unordered] : [],
    missingJars: setup.missingJars,
    droppedFlags: droppedFlags(recording.header),
  };
}

/** Runs the recorded program again on the recorded inputs, and checks every call and every write. */
export async function replay(path: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  for (const place of options.search ?? []) withFile('read', place, () => statSync(place));
  return withScratch((scratch) =>
    withRecording(path, options, async (recording) => {
      const setup = await setUp(recording, options, scratch);
      options.onStart?.();
      if (options.debug === undefined) return runAttempts(setup);
      return withDebugger(options, (flag) => runAttempts({ ...setup, command: setup.command.toSpliced(1, 0, flag) }));
    }),
  );
}
