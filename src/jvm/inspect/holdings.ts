import { memoize } from '../../base/memo.ts';
import type { Call } from '../recording/entries.ts';
import type { Description } from './describe.ts';
import type { Subject } from './subjects.ts';

/** What a run did with one file, host, subprocess or standard stream. */
export interface Use {
  name: string;
  /** These bytes are in the recording. */
  bytesRead: number;
  /** Of these the recording holds only a checksum, unless they went to standard output or error. */
  bytesWritten: number;
  actions: string[];
  /** Why the latest failed call failed. */
  error: string | null;
}

/** What a recording holds of the machine that it was made on. */
export interface Holdings {
  files: Use[];
  /** Hosts that were looked up or connected to, clients by address, and local addresses that were listened on. */
  hosts: Use[];
  processes: Use[];
  standardStreams: Use[];
  /** The environment variables that the program asked for. The value is null if it was not set. */
  variables: { name: string; value: string | null }[];
  /** Whether the program listed the environment, which puts the names of all variables into the recording. */
  holdsVariableNames: boolean;
}

const LISTS = {
  file: 'files',
  host: 'hosts',
  client: 'hosts',
  listener: 'hosts',
  process: 'processes',
  standard: 'standardStreams',
} as const;

type List = (typeof LISTS)[keyof typeof LISTS];

export class HoldingsCollector {
  readonly holdings: Holdings = {
    files: [],
    hosts: [],
    processes: [],
    standardStreams: [],
    variables: [],
    holdsVariableNames: false,
  };
  readonly #usesIn = memoize((list: List) =>
    memoize((name: string): Use => {
      const use = { name, bytesRead: 0, bytesWritten: 0, actions: [], error: null };
      this.holdings[list].push(use);
      return use;
    }),
  );
  readonly #variables = new Set<string>();

  add(call: Call, subject: Subject | undefined, { action, bytes, error }: Description): void {
    if (action === 'env') this.#addVariable(call);
    if (action === 'envNames') this.holdings.holdsVariableNames = true;
    if (!subject || subject.kind === 'other') return;
    const use = this.#usesIn(LISTS[subject.kind])(subject.kind === 'client' ? subject.name.replace(/:\d+$/, '') : subject.name);
    if (action === 'write') use.bytesWritten += bytes;
    else use.bytesRead += bytes;
    // A listener's `accept` is one that found no client.
    if (subject.kind === 'listener' && action === 'accept') return;
    if (!use.actions.includes(action)) use.actions.push(action);
    use.error = error ?? use.error;
  }

  #addVariable({ arguments: [name], outcome: [value] }: Call): void {
    if (typeof name !== 'string' || this.#variables.has(name)) return;
    this.#variables.add(name);
    this.holdings.variables.push({ name, value: typeof value === 'string' ? value : null });
  }
}
