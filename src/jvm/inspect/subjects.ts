// Calls name descriptors, and people want files and hosts. A descriptor's number is reused, and one thread may open what
// another reads, so a first pass collects when each number got each meaning, and a call is then looked up by its time.
import { join } from 'node:path';
import { EventReader, type Call } from '../recording/entries.ts';
import type { Stream } from '../recording/notes.ts';
import type { Recording } from '../recording/recording.ts';
import { renderAddress, STANDARD_STREAMS } from '../recording/render.ts';
import { isKind, type Compound, type Value, type ValueOf } from '../recording/values.ts';

/** What a call acts on. A `client` is the far end of an accepted connection, and a `listener` a local address. */
export interface Subject {
  kind: 'file' | 'host' | 'client' | 'listener' | 'process' | 'standard' | 'other';
  name: string;
}

/** From `time` on, a descriptor means `subject`, or else what `parent` meant then, with `path` appended. */
interface Meaning {
  time: number;
  subject?: Subject;
  parent?: number;
  path?: string;
}

/** Enough for a subprocess's command line. */
const KEPT_BYTES = 4096;
const MAX_PARENTS = 64;

export function firstOf<Kind extends Compound['kind']>(values: Value[], kind: Kind): ValueOf<Kind> | undefined {
  return values.find((value) => isKind(value, kind));
}

/** The address in a call's arguments, with the port that follows it. */
function addressIn(values: Value[]): string | undefined {
  const address = firstOf(values, 'address');
  if (!address) return undefined;
  const next = values[values.indexOf(address) + 1];
  return renderAddress(address.port < 0 && typeof next === 'number' ? { ...address, port: next } : address);
}

function commandOf({ input, arguments: args }: Call): string | undefined {
  if (!input.name.endsWith('.forkAndExec')) return undefined;
  const parts = args.filter((value) => isKind(value, 'bytes')).slice(0, 2);
  return Buffer.concat(parts.map(({ head }) => head))
    .toString()
    .replaceAll('\0', ' ')
    .trim();
}

/** An open directory is known by a handle, which is used here as if it were a descriptor. */
function descriptorOf({ input, arguments: args }: Call): number | undefined {
  return firstOf(args, 'descriptor')?.number ?? (input.action === 'list' && typeof args[0] === 'number' ? args[0] : undefined);
}

function meaningsFrom(call: Call): [descriptor: number | undefined, meaning: Omit<Meaning, 'time'>][] {
  const { input, arguments: args, outcome } = call;
  const opened = firstOf(outcome, 'descriptor')?.number;
  const place = { parent: descriptorOf(call), path: firstOf(args, 'path')?.path };
  switch (input.action) {
    case 'open':
      return [[opened, place]];
    case 'list':
      return typeof outcome[0] === 'number' ? [[outcome[0], place]] : [];
    case 'socket':
      return [[opened, { subject: { kind: 'other', name: 'a socket' } }]];
    case 'bind':
    case 'connect': {
      const name = addressIn(args) ?? firstOf(args, 'bytes')?.head.toString();
      return name === undefined
        ? []
        : [[place.parent, { subject: { kind: input.action === 'bind' ? 'listener' : 'host', name } }]];
    }
    case 'accept': {
      const peer = firstOf(outcome.flat(), 'address');
      return [[opened, { subject: { kind: 'client', name: peer ? renderAddress(peer) : 'a local client' } }]];
    }
    case 'process': {
      const [name, pipes] = [commandOf(call), firstOf(outcome, 'bytes')?.head];
      if (name === undefined || pipes?.length !== 12) return [];
      return [0, 4, 8].map((offset) => [pipes.readInt32LE(offset), { subject: { kind: 'process', name } }]);
    }
    default:
      return [];
  }
}

export class Subjects {
  readonly #meanings = new Map<number, Meaning[]>();

  constructor(recording: Recording, streams: Stream[]) {
    for (const { id } of streams) {
      const reader = new EventReader(recording, id, KEPT_BYTES);
      for (let event = reader.next(); event; event = reader.next()) {
        if (event.kind !== 'call') continue;
        for (const [descriptor = -1, meaning] of meaningsFrom(event)) {
          if (descriptor < STANDARD_STREAMS.length) continue;
          if (!this.#meanings.has(descriptor)) this.#meanings.set(descriptor, []);
          this.#meanings.get(descriptor)!.push({ time: reader.time, ...meaning });
        }
      }
    }
    for (const meanings of this.#meanings.values()) meanings.sort((one, other) => one.time - other.time);
  }

  of(call: Call, time: number): Subject | undefined {
    const { input, arguments: args, outcome } = call;
    if (input.action === 'lookup') return { kind: 'host', name: typeof args[0] === 'string' ? args[0] : 'an address' };
    const command = commandOf(call);
    if (command !== undefined) return { kind: 'process', name: command };
    const datagramPeer = input.action === 'write' ? addressIn(args) : undefined;
    if (datagramPeer !== undefined) return { kind: 'host', name: datagramPeer };
    const accepted = input.action === 'accept' ? firstOf(outcome, 'descriptor')?.number : undefined;
    const parent = accepted !== undefined && accepted >= 0 ? accepted : descriptorOf(call);
    return this.#resolve({ time, parent, path: firstOf(args, 'path')?.path }, 0);
  }

  #resolve({ time, subject, parent, path }: Meaning, depth: number): Subject | undefined {
    if (subject) return subject;
    if (parent === undefined || path?.startsWith('/')) return path === undefined ? undefined : { kind: 'file', name: path };
    if (parent in STANDARD_STREAMS) return { kind: 'standard', name: STANDARD_STREAMS[parent] };
    const meaning = depth < MAX_PARENTS ? this.#meaningAt(parent, time) : undefined;
    const base = (meaning && this.#resolve(meaning, depth + 1)) ?? { kind: 'other', name: `descriptor ${parent}` };
    return path === undefined ? base : { kind: 'file', name: base.kind === 'file' ? join(base.name, path) : path };
  }

  #meaningAt(descriptor: number, time: number): Meaning | undefined {
    const meanings = this.#meanings.get(descriptor) ?? [];
    let [low, high] = [0, meanings.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (meanings[middle].time <= time) low = middle + 1;
      else high = middle;
    }
    return meanings[low - 1];
  }
}
