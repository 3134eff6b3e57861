import { OBJECT } from '../flow/names.ts';
import type { ExternalClass } from '../flow/program.ts';
import table from './framework-classes.json' with { type: 'json' };

const ROWS: Record<string, string | undefined> = table;
const parsed = new Map<string, ExternalClass>();

/** A class of Android or of Java's library. A row reads `I if an interface|superclass interfaces|callbacks`. */
export function frameworkClass(name: string): ExternalClass | undefined {
  if (!parsed.has(name) && Object.hasOwn(ROWS, name)) {
    const [kind, parents, callbacks] = ROWS[name]!.split('|');
    const supertypes = parents.split(' ').map((parent) => parent || OBJECT);
    parsed.set(name, { supertypes, isInterface: kind === 'I', callbacks: callbacks.split(' ') });
  }
  return parsed.get(name);
}
