// Values as people read them.
import { SocketAddress } from 'node:net';
import { plural } from '../../base/text.ts';
import type { Value, ValueOf } from './values.ts';

export const STANDARD_STREAMS: readonly string[] = ['standard input', 'standard output', 'standard error'];
const SHOWN = { characters: 300, items: 20 };

export function renderAddress({ ip, host, port }: ValueOf<'address'>): string {
  let name = host ?? ip.join('.');
  if (host === null && ip.length === 16) {
    const { address } = new SocketAddress({ family: 'ipv6', address: ip.toString('hex').replace(/(.{4})(?!$)/g, '$1:') });
    name = /^::ffff:([\d.]+)$/.exec(address)?.[1] ?? (port < 0 ? address : `[${address}]`);
  }
  return port < 0 ? name : `${name}:${port}`;
}

export function renderThrown({ type, message, errno }: ValueOf<'thrown'>): string {
  return message ? `${type}: ${message}` : errno ? `error ${errno}` : type;
}

function quote(text: string, isPart = false): string {
  return JSON.stringify(text.slice(0, SHOWN.characters)) + (isPart || text.length > SHOWN.characters ? '…' : '');
}

export function renderValues(values: Value[]): string {
  return values.slice(0, SHOWN.items).map(renderValue).join(', ') + (values.length > SHOWN.items ? ', …' : '');
}

export function renderValue(value: Value): string {
  if (typeof value === 'string') return quote(value);
  if (value === null || typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${renderValues(value)}]`;
  switch (value.kind) {
    case 'bytes':
      return quote(value.head.toString('utf8', 0, 4 * SHOWN.characters), value.head.length < value.length);
    case 'object':
      return `${value.type}(${renderValues(value.fields)})`;
    case 'digest':
      return `${plural(value.length, 'byte')} with checksum ${(value.crc >>> 0).toString(16).padStart(8, '0')}`;
    case 'thrown':
      return renderThrown(value);
    case 'descriptor':
      return STANDARD_STREAMS[value.number] ?? `descriptor ${value.number}`;
    case 'path':
      return value.path;
    case 'address':
      return renderAddress(value);
  }
}
