import type { KeyOptions } from '../recording/encryption.ts';
import { endingOf, type Ending } from '../recording/ending.ts';
import { checkedStreams, EventReader } from '../recording/entries.ts';
import { MAIN_STREAM, type Header, type Stream } from '../recording/notes.ts';
import { withRecording, type Recording } from '../recording/recording.ts';
import { describe, transferSummary, type Description } from './describe.ts';
import { HoldingsCollector, type Holdings } from './holdings.ts';
import { Subjects, type Subject } from './subjects.ts';

export interface InputEvent extends Description {
  /** The `id` of its thread. */
  stream: number;
  /** Counted from 1 in that thread. */
  index: number;
  /** Since the start of the run. A clock or a reference has the time of the thread's previous call. */
  micros: number;
  subject?: Subject;
}

export interface InspectOptions extends KeyOptions {
  /** Gets every event, thread by thread. */
  onEvent?: (event: InputEvent) => void;
  /** How many bytes of each event's data `onEvent` gets. The default is 4096. */
  dataBytes?: number;
}

export interface Inspection extends Holdings {
  schemaVersion: 1;
  recording: { path: string; bytes: number; encrypted: boolean };
  /** In ISO 8601. */
  started: string | null;
  durationMillis: number;
  jdk: string;
  command: string[];
  workingDirectory: string | null;
  threadsOrdered: boolean;
  ending: Ending;
  events: { total: number; byAction: Record<string, number> };
  /** The threads and side streams that have events. */
  threads: (Pick<Stream, 'id' | 'kind' | 'name'> & { events: number })[];
  /** What led up to the first failure in its thread, or else to the end of the main thread. */
  lastInputs: { thread: string; steps: string[] };
  properties: Record<string, string>;
  code: { jars: { path: string; bytes: number }[]; classFiles: number; bundled: boolean };
  natives: string[];
  unordered: string[];
}

const LAST_STEPS = 15;
/** What the recording JDK adds to a command. */
const ADDED_FLAGS = /^-XX:(-OmitStackTraceInFastThrow|\+UnlockDiagnosticVMOptions|DisableIntrinsic=|CompileCommand=)/;
/** Steps that tell a reader little, unless they fail. */
const ROUTINE = new Set(['close', 'stat', 'seek', 'option', 'poll', 'socket', 'reference', 'lock', 'visit', 'wait']);

/** The last steps of a thread. A run of reads or writes of one thing is one step. */
class Trail {
  readonly #steps: (Pick<InputEvent, 'action' | 'subject' | 'summary' | 'bytes'> & { times: number })[] = [];

  add({ action, subject, summary, bytes, error }: InputEvent): void {
    if (ROUTINE.has(action) && error === undefined) return;
    const last = this.#steps.at(-1);
    const isTransfer = (action === 'read' || action === 'write') && error === undefined;
    if (isTransfer && subject && last?.action === action && last.subject?.name === subject.name) {
      last.bytes += bytes;
      last.summary = transferSummary(action, subject.name, last.bytes);
    } else if (last?.summary === summary) {
      last.times++;
    } else if (this.#steps.push({ action, subject, summary, bytes, times: 1 }) > LAST_STEPS) {
      this.#steps.shift();
    }
  }

  lines(): string[] {
    return this.#steps.map(({ summary, times }) => (times > 1 ? `${summary} (${times} times)` : summary));
  }
}

function commandOf({ mode, main, vmArguments, properties, arguments: args }: Header): string[] {
  const classPath = mode === 'class' ? ['-cp', properties.get('java.class.path') || '.'] : [];
  const launch = { class: [main], jar: ['-jar', main], module: ['-m', main], source: [] }[mode];
  const given = vmArguments.filter((flag) => !ADDED_FLAGS.test(flag) && !flag.startsWith('-Djdk.module.main='));
  return ['java', ...given, ...classPath, ...launch, ...args];
}

function readEvents(
  recording: Recording,
  options: InspectOptions,
): Holdings & Pick<Inspection, 'durationMillis' | 'events' | 'threads' | 'lastInputs'> {
  const streams = checkedStreams(recording);
  const subjects = new Subjects(recording, streams);
  const collector = new HoldingsCollector();
  const counts = new Map<string, number>();
  const threads: Inspection['threads'] = [];
  const { stream: followed = MAIN_STREAM, thread = 'main' } = recording.failures.at(0) ?? {};
  const trail = new Trail();
  let micros = 0;
  for (const { id, kind, name } of streams) {
    const reader = new EventReader(recording, id, options.dataBytes ?? 4096);
    let isFollowed = id === followed;
    let index = 0;
    for (let event = reader.next(); event; event = reader.next()) {
      const subject = event.kind === 'call' ? subjects.of(event, reader.time) : undefined;
      const description = describe(event, subject);
      index++;
      counts.set(description.action, (counts.get(description.action) ?? 0) + 1);
      if (event.kind === 'call') collector.add(event, subject, description);
      if (!isFollowed && !options.onEvent) continue;
      const described = { stream: id, index, micros: reader.time, subject, ...description };
      options.onEvent?.(described);
      if (isFollowed) trail.add(described);
      if (description.action === 'failure') isFollowed = false;
    }
    if (index > 0) threads.push({ id, kind, name, events: index });
    micros = Math.max(micros, reader.time);
  }
  return {
    durationMillis: Math.round(micros / 1000),
    events: { total: threads.reduce((sum, { events }) => sum + events, 0), byAction: Object.fromEntries(counts) },
    threads,
    lastInputs: { thread, steps: trail.lines() },
    ...collector.holdings,
  };
}

export function inspectRecording(recording: Recording, options: InspectOptions): Inspection {
  const { path, header, container, jars, classes, streams } = recording;
  return {
    schemaVersion: 1,
    recording: { path, bytes: container.size, encrypted: container.layout.wrappedKey !== undefined },
    started: new Date(header.started).toJSON(),
    jdk: header.jdk,
    command: commandOf(header),
    workingDirectory: header.properties.get('user.dir') ?? null,
    threadsOrdered: header.threads,
    ending: endingOf(recording),
    ...readEvents(recording, options),
    properties: Object.fromEntries(header.properties),
    code: {
      jars: [...jars.values()].map((jar) => ({ path: jar.path, bytes: jar.size })),
      classFiles: classes.size,
      bundled: [...streams.values()].some(({ kind }) => kind === 'file'),
    },
    natives: [...recording.natives],
    unordered: [...recording.unordered],
  };
}

/** Checks a whole recording, and says how the run ended and what the recording holds. It needs no Java. */
export function inspect(path: string, options: InspectOptions = {}): Promise<Inspection> {
  return withRecording(path, options, (recording) => inspectRecording(recording, options));
}
