// Stream 0 holds notes: what is known about the run as a whole.
import { jdkBuild } from '../jdk/jdk.ts';
import { EndOfData } from './byte-reader.ts';
import { readPacked, type CodeFile } from './code-files.ts';
import type { Container } from './container.ts';
import { damaged, LIMITS, overLimit } from './limits.ts';
import type { Position } from './slots.ts';
import { Items, readValue, type Value } from './values.ts';

export const NOTES_STREAM = 0;
export const MAIN_STREAM = 1;

const LAUNCH_MODES = ['class', 'jar', 'module', 'source'] as const;
const STREAM_KINDS = ['thread', 'init', 'aside', 'visitor', 'file'] as const;

export interface Header {
  /** Every key as it was recorded, for the runtime. */
  raw: Map<string, Value>;
  /** The version of the instrumentation. */
  runtime: number;
  /** The build of the JDK. */
  jdk: string;
  /** Milliseconds since the epoch. */
  started: number;
  threads: boolean;
  /** Whether application classes were replaced by rewritten ones. */
  swapped: boolean;
  processors: number;
  maxMemory: number;
  /** Whether the collector was G1. Runtime 1 does not say. */
  usesG1: boolean | undefined;
  mode: (typeof LAUNCH_MODES)[number];
  main: string;
  arguments: string[];
  vmArguments: string[];
  properties: Map<string, string>;
  classPath: string[];
  modulePath: string[];
  /** Jars whose classes were rewritten, though they may not be on those paths. */
  packed: CodeFile[];
  /** Packages and classes whose plain fields are ordered. */
  orderFields: string[];
}

export interface Stream {
  id: number;
  kind: (typeof STREAM_KINDS)[number];
  name: string;
  /** For a class initialiser, the stream of the thread that ran it. Otherwise 0. */
  owner: number;
}

/** A JDK method that brings in input, and the kind of thing that it does. */
export interface Input {
  name: string;
  action: string;
}

export interface Failure {
  /** `thrown` if the exception is of a class that the recording was told to treat as a failure. */
  kind: 'uncaught' | 'thrown';
  exception: string;
  message: string | null;
  stack: string;
}

export interface RecordedFailure extends Failure {
  stream: number;
  thread: string;
}

export interface Notes {
  header: Header;
  streams: Map<number, Stream>;
  inputs: Map<number, Input>;
  jars: Map<string, CodeFile>;
  /** Files in the folders of the class path and module path. */
  classes: Map<string, CodeFile>;
  /** Other files that were found there. The program reads those as input. */
  resources: Set<string>;
  unordered: Set<string>;
  natives: Set<string>;
  failures: RecordedFailure[];
  signals: string[];
  finalPositions: Map<number, Position>;
  /** The class whose `main` ran. */
  mainClass: string | null;
  exitCode: number | null;
  /** Why recording stopped before the program did. */
  stopped: 'size' | 'disk' | 'stack' | null;
}

function oneOf<T extends string>(path: string, choices: readonly T[], text: string): T {
  const choice = choices.find((candidate) => candidate === text);
  if (choice === undefined) throw damaged(path, `a note is none of ${choices.join(', ')}`);
  return choice;
}

function pairs<T>(list: Items, takeValue: () => T): Map<string, T> {
  const map = new Map<string, T>();
  while (!list.done) map.set(list.text(), takeValue());
  return map;
}

function readHeader(path: string, note: Items): Header {
  if (note.text() !== 'header') throw damaged(path, 'its header is missing');
  const list = note.list();
  const raw = pairs(list, () => list.any());
  const field = (key: string): Items => new Items(path, [raw.get(key) ?? null]);
  const optionalTexts = (key: string): string[] => (raw.has(key) ? field(key).texts() : []);
  const propertyList = field('properties').list();
  const properties = pairs(propertyList, () => propertyList.text());
  const [vendor, version, arch] = ['java.vendor', 'java.runtime.version', 'os.arch'].map((key) => properties.get(key) ?? '?');
  return {
    raw,
    runtime: field('runtime').number(),
    jdk: jdkBuild(vendor, version, arch),
    started: field('started').number(),
    threads: field('threads').number() === 1,
    swapped: field('swapped').number() === 1,
    processors: field('processors').number(),
    maxMemory: field('maxMemory').number(),
    usesG1: raw.has('g1') ? field('g1').number() === 1 : undefined,
    mode: oneOf(path, LAUNCH_MODES, field('mode').text()),
    main: field('main').text(),
    arguments: field('arguments').texts(),
    vmArguments: field('vmArguments').texts(),
    properties,
    classPath: field('classPath').texts(),
    modulePath: field('modulePath').texts(),
    packed: optionalTexts('packed').map(readPacked),
    orderFields: optionalTexts('orderFields'),
  };
}

export function readFailure(path: string, items: Items): Failure {
  const kind = oneOf(path, ['uncaught', 'thrown'], items.text());
  return { kind, exception: items.text(), message: items.textOrNull(), stack: items.text() };
}

function addNote(path: string, notes: Notes, note: Items): void {
  const kind = note.text();
  switch (kind) {
    case 'stream': {
      const id = note.number();
      const streamKind = oneOf(path, STREAM_KINDS, note.text());
      notes.streams.set(id, { id, kind: streamKind, name: note.text(), owner: note.numberOrNull() ?? 0 });
      break;
    }
    case 'input':
      notes.inputs.set(note.number(), { name: note.text(), action: note.text() });
      break;
    case 'jar':
    case 'class': {
      const file = { path: note.text(), size: note.number(), crc: note.number() >>> 0 };
      (kind === 'jar' ? notes.jars : notes.classes).set(file.path, file);
      break;
    }
    case 'resource':
      notes.resources.add(note.text());
      break;
    case 'unordered':
      notes.unordered.add(note.text());
      break;
    case 'native':
      notes.natives.add(note.text());
      break;
    case 'failure':
      notes.failures.push({ stream: note.number(), thread: note.text(), ...readFailure(path, note) });
      break;
    case 'main':
      notes.mainClass = note.text();
      break;
    case 'exit':
      notes.exitCode = note.number();
      break;
    case 'signal':
      notes.signals.push(note.text());
      break;
    case 'stopped':
      notes.stopped = oneOf(path, ['size', 'disk', 'stack'], note.text());
      break;
    case 'stop':
      notes.finalPositions.set(note.number(), { site: note.number(), count: note.number() });
      break;
    // Notes of other kinds come from a later release, and mean nothing to this one.
  }
}

function* noteLists(container: Container): Generator<Items, void> {
  const reader = container.reader(NOTES_STREAM);
  if (reader.remaining > LIMITS.noteBytes) throw overLimit(container.path, LIMITS.noteBytes, 'bytes of notes');
  try {
    while (reader.remaining > 0) yield new Items(container.path, readValue(reader, 0));
  } catch (error) {
    if (container.layout.finished || !(error instanceof EndOfData)) throw error;
  }
}

export function readNotes(container: Container): Notes {
  const lists = noteLists(container);
  const first = lists.next();
  if (first.done) throw damaged(container.path, 'it ends before its header does');
  const notes: Notes = {
    header: readHeader(container.path, first.value),
    streams: new Map(),
    inputs: new Map(),
    jars: new Map(),
    classes: new Map(),
    resources: new Set(),
    unordered: new Set(),
    natives: new Set(),
    failures: [],
    signals: [],
    finalPositions: new Map(),
    mainClass: null,
    exitCode: null,
    stopped: null,
  };
  for (const note of lists) addNote(container.path, notes, note);
  return notes;
}
