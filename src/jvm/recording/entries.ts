// Reads what the threads logged. Entries that only order threads are passed over, and the rest are events.
import { EndOfData, type ByteReader } from './byte-reader.ts';
import { damaged } from './limits.ts';
import { NOTES_STREAM, type Input, type Stream } from './notes.ts';
import type { Recording } from './recording.ts';
import { readValues, readValuesToEnd, type Value } from './values.ts';

const ENTRY = { switch: 1, cleared: 2, polled: 3, park: 4, millis: 5, nanos: 6, instant: 7, call: 8 } as const;
const REFERENCE_ID_BYTES = 8;

export interface Call {
  kind: 'call';
  input: Input;
  arguments: Value[];
  /** The result or exception, then the effects: the data that was read, a new descriptor, a peer's address. */
  outcome: Value[];
}

export type Event =
  | Call
  | { kind: 'millis' | 'nanos' | 'instant'; change: number | bigint }
  /** The program saw that the collector had cleared a reference, or took one from a queue. */
  | { kind: 'cleared' | 'polled'; id: bigint }
  /** The program tried a lock that was busy, or asked who holds it or waits for it. */
  | { kind: 'contended' };

function skipPosition(reader: ByteReader): void {
  reader.byte();
  reader.varint();
}

/** The events of one stream, in order. */
export class EventReader {
  /** Microseconds from the start of the run to the latest call. */
  time = 0;
  /** The bytes of whole entries read so far. */
  size = 0;
  readonly #recording: Recording;
  readonly #reader: ByteReader;
  readonly #keep: number;

  /** Keeps at most `keep` bytes of each piece of data. */
  constructor(recording: Recording, stream: number, keep: number) {
    this.#recording = recording;
    this.#reader = recording.container.reader(stream);
    this.#keep = keep;
  }

  next(): Event | undefined {
    try {
      while (this.#reader.remaining > 0) {
        const event = this.#entry();
        this.size = this.#reader.position;
        if (event) return event;
      }
    } catch (error) {
      if (this.#recording.container.layout.finished || !(error instanceof EndOfData)) throw error;
      this.#reader.skip(this.#reader.remaining);
    }
    return undefined;
  }

  #entry(): Event | undefined {
    const reader = this.#reader;
    const tag = reader.byte();
    const ticketChange = reader.varint();
    if (ticketChange !== 0) skipPosition(reader);
    switch (tag) {
      case ENTRY.switch:
        skipPosition(reader);
        return undefined;
      case ENTRY.park:
        return undefined;
      case ENTRY.cleared:
      case ENTRY.polled: {
        skipPosition(reader);
        const id = reader.bytes(REFERENCE_ID_BYTES).readBigInt64LE();
        if (tag === ENTRY.cleared) return { kind: 'cleared', id };
        return id & 1n ? { kind: 'contended' } : { kind: 'polled', id };
      }
      case ENTRY.millis:
        return { kind: 'millis', change: reader.zigzag() };
      case ENTRY.nanos:
        return { kind: 'nanos', change: reader.zigzag() };
      case ENTRY.instant:
        return { kind: 'instant', change: reader.zigzag() };
      case ENTRY.call:
        return this.#call();
      default:
        throw damaged(reader.path, `an entry has the unknown tag ${tag}`);
    }
  }

  #call(): Call | undefined {
    const reader = this.#reader;
    const input = this.#recording.inputs.get(reader.varint());
    if (!input) throw damaged(reader.path, 'a call names an input that the notes do not list');
    this.time += reader.varint();
    const args = readValues(reader, reader.varint(), this.#keep);
    const outcome = readValuesToEnd(reader, this.#keep);
    return input.action === 'thread' ? undefined : { kind: 'call', input, arguments: args, outcome };
  }
}

/** The streams that hold entries. Those of bundled files are read through, so that every byte gets checked. */
export function checkedStreams(recording: Recording): Stream[] {
  const { container, streams } = recording;
  for (const [id, { size }] of container.layout.streams) {
    if (streams.get(id)?.kind === 'file') container.reader(id).skip(size);
    else if (id !== NOTES_STREAM && size > 0 && !streams.has(id)) throw damaged(recording.path, `stream ${id} has no name`);
  }
  return [...streams.values()].filter((stream) => stream.kind !== 'file');
}

export interface Survey {
  events: number;
  microseconds: number;
  /** By stream, the bytes of its whole entries. */
  sizes: Map<number, number>;
  /** The streams that a faithful replay must read: those of threads, and of application initialisers that make calls. */
  required: Stream[];
  /** The ids of the references that came out of a queue. */
  queued: bigint[];
}

function dequeuedBy(event: Event): bigint | undefined {
  if (event.kind === 'polled') return event.id;
  const id = event.kind === 'call' && event.input.name === 'ReferenceQueue.remove' && event.outcome[0];
  return typeof id === 'bigint' || typeof id === 'number' ? BigInt(id) : undefined;
}

/** Checks the whole recording, and measures it. */
export function survey(recording: Recording): Survey {
  const result: Survey = { events: 0, microseconds: 0, sizes: new Map(), required: [], queued: [] };
  for (const stream of checkedStreams(recording)) {
    const reader = new EventReader(recording, stream.id, 0);
    let hasCalls = false;
    for (let event = reader.next(); event; event = reader.next()) {
      result.events++;
      hasCalls ||= event.kind === 'call';
      const id = dequeuedBy(event);
      if (id) result.queued.push(id);
    }
    if (stream.kind === 'thread' ? reader.size > 0 : stream.kind === 'init' && hasCalls) result.required.push(stream);
    result.microseconds = Math.max(result.microseconds, reader.time);
    result.sizes.set(stream.id, reader.size);
  }
  return result;
}
