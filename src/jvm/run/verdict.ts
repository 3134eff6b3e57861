// Turns the replaying JVM's last message into a verdict.
import { ByteReader } from '../recording/byte-reader.ts';
import { holdsFailure } from '../recording/ending.ts';
import { damaged } from '../recording/limits.ts';
import { readFailure, type Failure, type Stream } from '../recording/notes.ts';
import type { Recording } from '../recording/recording.ts';
import { renderValues } from '../recording/render.ts';
import { Items, readValues } from '../recording/values.ts';

/** The first place where a replay left the recording. */
export interface Divergence {
  thread: string;
  /** Counted from 1 in that thread. */
  event: number;
  expected: string;
  actual: string;
  stack: string;
}

export type Verdict =
  /** Every call and every write matched. `deadlock` shows the threads of a recorded deadlock. */
  | { verdict: 'reproduced'; deadlock: string | null }
  | { verdict: 'diverged'; divergence: Divergence }
  /** No thread could go on. `report` says who waits for whom. */
  | { verdict: 'stalled'; report: string }
  /** The replay could not be run to its end. */
  | { verdict: 'incomplete'; reason: string }
  /** On a changed build: it fails as recorded. `failure` is null if the recorded failure is not an exception. */
  | { verdict: 'same-failure'; failure: Failure | null }
  | { verdict: 'other-failure'; failure: Failure }
  /** On a changed build: it got past the place of the recorded failure, or ran to the end of a run that had none. */
  | { verdict: 'no-failure' };

const SHOWN_FRAMES = 2;

function renderCall(path: string, name: string, args: Buffer): string {
  const values = readValues(ByteReader.of(path, args), args.length, args.length);
  if (name !== 'Thread.fail') return values.length === 0 ? name : `${name}(${renderValues(values)})`;
  const { kind, exception, message, stack } = readFailure(path, new Items(path, values));
  const frames = stack.split('\n\t').slice(1, 1 + SHOWN_FRAMES);
  return [`${kind} ${exception}${message === null ? '' : `: ${message}`}`, ...frames].join(' ').trimEnd();
}

function readDivergence({ path, inputs }: Recording, message: Items): Divergence {
  message.number();
  const [thread, event, expectedInput] = [message.text(), message.number(), message.numberOrNull()];
  const [expectedArguments, expectedText] = [message.bytes(), message.textOrNull()];
  const expectedName = expectedInput === null ? expectedText : inputs.get(expectedInput)?.name;
  return {
    thread,
    event,
    expected: renderCall(path, expectedName ?? 'an unknown call', expectedArguments),
    actual: renderCall(path, message.text(), message.bytes()),
    stack: message.text(),
  };
}

function missed({ kind, name }: Stream): Verdict {
  const expected = kind === 'thread' ? 'the start of this thread' : 'the start of this initialiser';
  return { verdict: 'diverged', divergence: { thread: name, event: 1, expected, actual: 'it never ran', stack: '' } };
}

/** The innermost method outside the JDK, without its line, which any edit may move. */
function origin({ stack }: Failure): string | undefined {
  return /^\tat (?!(?:java|jdk)\.)(?:\S*\/)?([^\s/(]+)\(/m.exec(stack)?.[1];
}

function judgeFailure(recording: Recording, failure: Failure): Verdict {
  const isSame = recording.failures.some(
    (recorded) => recorded.exception === failure.exception && origin(recorded) === origin(failure),
  );
  return { verdict: isSame ? 'same-failure' : 'other-failure', failure };
}

const CANNOT_TELL: Verdict = {
  verdict: 'incomplete',
  reason: 'the changed build ran to the end of the recording, which was cut off from outside and holds no failure to get past.',
};

function judgeWholeRun(recording: Recording, deadlock: string | null): Verdict {
  if (deadlock !== null || holdsFailure(recording)) return { verdict: 'same-failure', failure: recording.failures[0] ?? null };
  return recording.exitCode === 0 ? { verdict: 'no-failure' } : CANNOT_TELL;
}

export function readVerdict(recording: Recording, message: Items, isChanged: boolean, missedStream?: Stream): Verdict {
  const kind = message.text();
  switch (kind) {
    case 'done': {
      const [exitCode, deadlock] = [message.numberOrNull(), message.textOrNull()];
      if (missedStream && (!isChanged || missedStream.kind === 'thread')) return missed(missedStream);
      if (recording.exitCode !== null && exitCode !== recording.exitCode)
        return { verdict: 'incomplete', reason: 'the recorded run was ended by code that is not recorded.' };
      return isChanged ? judgeWholeRun(recording, deadlock) : { verdict: 'reproduced', deadlock };
    }
    case 'diverged':
      return { verdict: 'diverged', divergence: readDivergence(recording, message) };
    case 'stalled':
      return { verdict: 'stalled', report: message.text() };
    case 'native':
      return {
        verdict: 'incomplete',
        reason:
          `the program needs native code, which replay cannot confine: ${message.text()}. ` +
          '--allow-native runs it, if its library is on this machine.',
      };
    case 'failed':
      return judgeFailure(recording, readFailure(recording.path, message));
    case 'passed':
      return holdsFailure(recording) ? { verdict: 'no-failure' } : CANNOT_TELL;
    default:
      throw damaged(recording.path, message.textOrNull() ?? kind);
  }
}
