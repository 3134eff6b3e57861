import type { Duplex } from 'node:stream';
import { systemErrorCode } from '../../base/errors.ts';
import type { Survey } from '../recording/entries.ts';
import { MAIN_STREAM, type Stream } from '../recording/notes.ts';
import type { Recording } from '../recording/recording.ts';
import { NO_POSITION } from '../recording/slots.ts';
import type { Items } from '../recording/values.ts';
import { receive, send, type Answer } from './protocol.ts';

/** The JVM asks for the ids of the queued references as if they were this stream. */
const QUEUED_IDS = -1;

/** Serves a recording to one replaying JVM, which never opens the file itself. */
export class RecordingServer {
  readonly #recording: Recording;
  readonly #survey: Survey;
  readonly #settings: Record<string, Answer>;
  readonly #opened = new Map<number, Iterator<Buffer, void>>();
  readonly #usedUp = new Set<number>();
  /** By name, the side streams not yet handed out, with the next one last. */
  readonly #sideStreams = new Map<string, Stream[]>();

  /** `settings` add to the recording's header, or replace parts of it. */
  constructor(recording: Recording, survey: Survey, settings: Record<string, Answer>) {
    this.#recording = recording;
    this.#survey = survey;
    this.#settings = settings;
    for (const stream of [...recording.streams.values()].reverse()) {
      if (stream.kind !== 'init' && stream.kind !== 'aside') continue;
      const named = this.#sideStreams.get(stream.name) ?? [];
      named.push(stream);
      this.#sideStreams.set(stream.name, named);
    }
  }

  /** Returns the JVM's last message, or nothing if it died without one. */
  async serve(pipe: Duplex): Promise<Items | undefined> {
    try {
      for await (const message of receive(pipe, this.#recording.path)) {
        const question = message.text();
        if (question === 'start') send(pipe, this.#start());
        else if (question === 'next') this.#sendNext(pipe, message.number());
        else if (question === 'find') send(pipe, this.#find(message.text()));
        else return message;
      }
    } catch (error) {
      if (systemErrorCode(error) !== 'ECONNRESET' && systemErrorCode(error) !== 'EPIPE') throw error;
    }
    return undefined;
  }

  /** A recorded thread or initialiser that never ran in this replay. */
  missedStream(): Stream | undefined {
    return this.#survey.required.find(({ id }) => !this.#opened.has(id));
  }

  /** The JVM asks for more of a stream only when it has replayed all that it was given. */
  isUsedUp(): boolean {
    return this.#survey.required.every(({ id }) => this.#usedUp.has(id));
  }

  /** Until a second thread has run, nothing depends on the schedule. */
  hasRunThreads(): boolean {
    return this.#survey.required.some(({ id, kind }) => kind === 'thread' && id !== MAIN_STREAM && this.#opened.has(id));
  }

  #start(): Answer[] {
    const { header, streams, resources, unordered, natives, inputs } = this.#recording;
    const settings = {
      visitors: [...streams.values()].filter(({ kind }) => kind === 'visitor').map(({ id }) => id),
      resources: [...resources],
      unordered: [...unordered],
      natives: [...natives],
      inputs: [...inputs].flatMap(([id, { action }]) => [id, action]),
      ...this.#settings,
    };
    return [...new Map<string, Answer>([...header.raw, ...Object.entries(settings)])].flat(1);
  }

  #sendNext(pipe: Duplex, stream: number): void {
    if (stream === QUEUED_IDS) {
      const ids = Buffer.from(BigInt64Array.from(this.#survey.queued).sort().buffer);
      return send(pipe, [ids.length], ids);
    }
    const { container, finalPositions } = this.#recording;
    const pieces = this.#opened.get(stream) ?? container.pieces(stream, this.#survey.sizes.get(stream) ?? 0);
    this.#opened.set(stream, pieces);
    const piece = pieces.next();
    if (!piece.done) return send(pipe, [piece.value.length], piece.value);
    this.#usedUp.add(stream);
    const { site, count } = finalPositions.get(stream) ?? container.layout.streams.get(stream)?.finalPosition ?? NO_POSITION;
    send(pipe, [null, site, count]);
  }

  #find(name: string): Answer[] {
    const stream = this.#sideStreams.get(name)?.pop();
    return stream ? [stream.id, stream.kind, stream.owner] : [null];
  }
}
