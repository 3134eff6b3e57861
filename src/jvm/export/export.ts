import { constants, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import { InputError, withFile } from '../../base/errors.ts';
import { writeFileWhole } from '../../base/files.ts';
import { capitalised } from '../../base/text.ts';
import type { KeyOptions } from '../recording/encryption.ts';
import { survey } from '../recording/entries.ts';
import { holdsFailure } from '../recording/ending.ts';
import { withRecording, type Recording } from '../recording/recording.ts';
import { isTestName, junitSource } from './junit-source.ts';

const BUILD_FILES = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

export interface ExportOptions extends KeyOptions {
  /** The root of the test sources, or a Maven or Gradle project, which stands for its `src/test/java`. */
  junit: string;
  /** The test class, with its package if it has one. By default it is named after the recording. */
  name?: string;
}

export interface ExportResult {
  test: string;
  /** The copy that the test replays. */
  recording: string;
}

function isProject(folder: string): boolean {
  return BUILD_FILES.some((name) => existsSync(join(folder, name)));
}

/** Maven and Gradle run tests in the folder of the nearest build file. */
function projectAround(folder: string): string | undefined {
  if (isProject(folder)) return folder;
  return dirname(folder) === folder ? undefined : projectAround(dirname(folder));
}

/** `null-order.reenact` gives `NullOrderReplayTest`. */
function defaultName(recording: string): string {
  const words = parse(recording).name.match(/[A-Za-z][A-Za-z\d]*/g) ?? [];
  return `${words.map(capitalised).join('')}ReplayTest`;
}

function recordedFailure(recording: Recording): string {
  const { path, failures, exitCode } = recording;
  if (failures.length > 0) return failures[0].stack.split('\n')[0].slice(0, 200);
  if (holdsFailure(recording)) return `exit code ${exitCode}`;
  throw new InputError(`${path} holds no failure that a test could check. For a caught exception, record with --fail-on.`);
}

/** Writes a JUnit 5 test that fails while the recorded failure recurs, and puts a copy of the recording beside it. */
export async function exportTest(path: string, options: ExportOptions): Promise<ExportResult> {
  const { name = defaultName(path) } = options;
  const parts = name.split('.');
  if (!isTestName(parts)) {
    throw new InputError(`--name takes a class name, such as com.shop.CheckoutReplayTest, not "${name}".`);
  }
  const facts = await withRecording(path, options, (recording) => {
    // Reads it all, so that a damaged recording is refused now and not in some later build.
    survey(recording);
    return { failure: recordedFailure(recording), isEncrypted: recording.container.layout.wrappedKey !== undefined };
  });

  const stem = resolve(options.junit, isProject(options.junit) ? 'src/test/java' : '.', ...parts);
  const [test, recording] = [`${stem}.java`, `${stem}.reenact`];
  const taken = [test, recording].find((file) => existsSync(file));
  if (taken) throw new InputError(`${taken} exists. Remove it, or choose another class with --name.`);
  withFile('write', recording, () => {
    mkdirSync(dirname(stem), { recursive: true });
    copyFileSync(path, recording, constants.COPYFILE_EXCL);
  });
  const project = projectAround(dirname(stem));
  const names = { packageName: parts.slice(0, -1).join('.'), className: parts[parts.length - 1] };
  writeFileWhole(test, junitSource({ ...names, ...facts, recording: project ? relative(project, recording) : recording }));
  return { test, recording };
}
