import { InputError } from '../../base/errors.ts';
import { encodePublicKey } from './encryption.ts';

/** How to record. `record` and `prepare` take the same options. */
export interface RecordingOptions {
  /** `off` records inputs only, and not the order of threads. The default is `on`. */
  threads?: 'on' | 'off';
  /** Recording stops at this size: bytes, or a text such as `500M`. */
  maxSize?: number | string;
  /** `failure` deletes the recording after a run that did not fail. The default is `always`. */
  keep?: 'always' | 'failure';
  /** Exception classes that count as a failure when they are thrown, even if the program catches them. */
  failOn?: string[];
  /** Packages or classes whose plain fields are ordered too, so that their data races replay. It slows them down. */
  orderFields?: string[];
  /** A PEM file with the RSA public key to encrypt to. */
  encryptTo?: string;
  /** Puts the program's jars and classes into the recording. */
  bundle?: boolean;
}

const MIN_SIZE = 2 ** 20;
const JAVA_NAME = /^[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$][\p{L}\p{N}_$]*)*$/u;

function parseSize(size: number | string): number {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmgt])?i?b?$/i.exec(String(size)) ?? [];
  const bytes = Math.floor(Number(digits) * 1024 ** ['', 'k', 'm', 'g', 't'].indexOf(unit.toLowerCase()));
  if (!Number.isSafeInteger(bytes) || bytes < MIN_SIZE) {
    throw new InputError(`--max-size takes a size of 1M or more, such as 500M or 2G, not "${size}".`);
  }
  return bytes;
}

function className(name: string): string {
  if (JAVA_NAME.test(name) && name.includes('.')) return name;
  throw new InputError(`--fail-on takes the full name of a class, such as java.lang.NullPointerException, not "${name}".`);
}

function packageName(name: string): string {
  if (JAVA_NAME.test(name)) return name;
  throw new InputError(`--order-fields takes names of packages or classes, such as com.example.cache, not "${name}".`);
}

/** The system properties that give these options to the runtime. */
export function recordingProperties(options: RecordingOptions): Record<string, string> {
  const properties: Record<string, string> = {};
  if (options.threads) properties['reenact.threads'] = options.threads;
  if (options.maxSize !== undefined) properties['reenact.maxSize'] = String(parseSize(options.maxSize));
  if (options.keep) properties['reenact.keep'] = options.keep;
  if (options.failOn?.length) properties['reenact.failOn'] = options.failOn.map(className).join();
  if (options.orderFields?.length) {
    if (options.threads === 'off') throw new InputError('--order-fields cannot be used with --threads off.');
    properties['reenact.orderFields'] = options.orderFields.map(packageName).join();
  }
  if (options.encryptTo !== undefined) properties['reenact.encryptTo'] = encodePublicKey(options.encryptTo);
  if (options.bundle) properties['reenact.bundle'] = 'true';
  return properties;
}
