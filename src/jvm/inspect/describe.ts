// Says what an event did in the program's terms: "read note.txt, 36 bytes", and not "FileDispatcherImpl.read0".
import { getSystemErrorMap } from 'node:util';
import { plural } from '../../base/text.ts';
import type { Call, Event } from '../recording/entries.ts';
import { renderThrown, renderValue, renderValues } from '../recording/render.ts';
import { isKind, type ValueOf } from '../recording/values.ts';
import { firstOf, type Subject } from './subjects.ts';

export interface Description {
  /** The input's action (`open`, `read`, `connect` and so on), `clock`, or `reference`. */
  action: string;
  summary: string;
  /** How much was read or written. */
  bytes: number;
  /** The start of what was read, or of what was written to standard output or error. */
  data?: Buffer;
  /** Why the call failed. */
  error?: string;
}

const OTHER_EVENTS: Record<Exclude<Event['kind'], 'call'>, Description> = {
  millis: { action: 'clock', summary: 'read the clock', bytes: 0 },
  instant: { action: 'clock', summary: 'read the clock', bytes: 0 },
  nanos: { action: 'clock', summary: 'read the nanosecond timer', bytes: 0 },
  cleared: { action: 'reference', summary: 'found a weak reference cleared', bytes: 0 },
  contended: { action: 'lock', summary: 'looked at a lock that threads compete for', bytes: 0 },
  polled: { action: 'reference', summary: 'took a reference from its queue', bytes: 0 },
};

const VERBS: Record<string, string> = {
  open: 'open',
  close: 'close',
  stat: 'check',
  list: 'list',
  seek: 'seek in',
  bind: 'listen on',
  connect: 'connect to',
  accept: 'accept',
  lookup: 'look up',
  poll: 'wait for',
  option: 'configure',
  process: 'run',
};

const CHANGES: readonly [RegExp, string][] = [
  [/unlink|delete|rmdir/, 'delete'],
  [/mkdir|create|link|mknod/, 'create'],
  [/rename/, 'rename'],
  [/sync|force/, 'flush'],
  [/lock/, 'lock'],
  [/release/, 'unlock'],
  [/transfer|Copy/, 'copy'],
  [/truncate|setLength/, 'resize'],
];

const SYSTEM_ERRORS = getSystemErrorMap();

function errorText(thrown: ValueOf<'thrown'>): string {
  return SYSTEM_ERRORS.get(-thrown.errno)?.[1] ?? renderThrown(thrown);
}

export function transferSummary(action: string, name: string, bytes: number): string {
  if (action === 'read' && bytes === 0) return `read ${name}, nothing more`;
  return `${action} ${name}, ${plural(bytes, 'byte')}`;
}

function describeTransfer({ input: { action }, arguments: args, outcome }: Call, name: string): Description {
  const [result] = outcome;
  if (action === 'write') {
    const shown = firstOf(args, 'bytes');
    const bytes = typeof result === 'number' ? Math.max(result, 0) : ((shown ?? firstOf(args, 'digest'))?.length ?? 0);
    return { action, summary: transferSummary(action, name, bytes), bytes, data: shown?.head };
  }
  // A datagram's sender comes before its data, and the read of one byte has it as its result.
  const data = outcome.findLast((value) => isKind(value, 'bytes'));
  const single = !data && typeof result === 'number' && result >= 0 ? Buffer.of(result) : undefined;
  const bytes = data?.length ?? single?.length ?? 0;
  return { action, summary: transferSummary(action, name, bytes), bytes, data: data?.head ?? single };
}

function summarise({ input: { action, name }, arguments: args, outcome: [result = null] }: Call, subject?: Subject): string {
  const method = name.replace(/0$/, '');
  if (subject && action === 'change')
    return `${CHANGES.find(([pattern]) => pattern.test(name))?.[1] ?? 'change'} ${subject.name}`;
  if (subject && Object.hasOwn(VERBS, action)) return `${VERBS[action]} ${subject.name}`;
  switch (action) {
    case 'env':
      return `read the variable ${renderValues(args).replaceAll('"', '')}${result === null ? ', not set' : ''}`;
    case 'envNames':
      return 'list the names of the variables';
    case 'random':
      return name.startsWith('SecureRandom') ? 'draw secure random bytes' : 'seed a random generator';
    case 'socket':
      return 'create a socket or selector';
    case 'failure':
      return `fail with ${typeof args[1] === 'string' ? args[1] : 'an exception'}`;
    case 'exit':
      return `exit with code ${renderValues(args)}`;
    case 'visit':
      return 'begin work for the JVM';
    case 'wait':
      return method;
    default:
      return isKind(result, 'thrown') || result === null ? method : `${method} gave ${renderValue(result)}`;
  }
}

export function describe(event: Event, subject: Subject | undefined): Description {
  if (event.kind !== 'call') return OTHER_EVENTS[event.kind];
  const { action } = event.input;
  const [result] = event.outcome;
  const isTransfer = action === 'read' || action === 'write' || action === 'map';
  const name = subject?.name ?? 'a descriptor';
  if (isKind(result, 'thrown')) {
    const error = errorText(result);
    return { action, summary: `${isTransfer ? `${action} ${name}` : summarise(event, subject)}: ${error}`, bytes: 0, error };
  }
  if (isTransfer) return describeTransfer(event, name);
  const listed = action === 'env' || action === 'envNames' || action === 'list' || action === 'lookup';
  const data = listed && result !== null && typeof result !== 'number' ? Buffer.from(renderValue(result)) : undefined;
  return { action, summary: summarise(event, subject), bytes: 0, data };
}
