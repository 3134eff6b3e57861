/** Java and Kotlin lines that save values in a Bundle and restore them. Each section starts with a comment on where it goes. */
import { fieldOf, type Thing } from '../../flow/heap.ts';
import { simpleName } from '../../flow/names.ts';
import type { Type } from '../../flow/program.ts';
import { ACTIVITY, hasAncestor, isFragment } from '../../platform/classes.ts';

export type Language = 'java' | 'kotlin';

/** Statements, without their semicolons, over `outState` and `savedInstanceState`. */
export interface BundleLines {
  saves: string[];
  restores: string[];
}

export const AT_START = 'onCreate, after any first value and before the screen is filled';

/** As its source declares it, without the classes around it. */
export function className({ name }: Type): string {
  return simpleName(name).split('$').at(-1)!;
}

/** The field by which a class refers to an object. */
export function fieldHolding(holder: Thing | undefined, held: Thing): string | undefined {
  const cells = [...(holder?.cells.values() ?? [])].filter(({ things }) => things.includes(held));
  return cells.map((cell) => fieldOf(cell)?.name).find((name) => name && !name.includes('$'));
}

export function statements(language: Language, lines: string[], indent: string = ''): string {
  return lines.map((line) => `${indent}${line}${language === 'java' ? ';' : ''}`).join('\n');
}

/** Text from the app as a string literal. */
export function literal(language: Language, text: string): string {
  const quoted = JSON.stringify(text);
  return language === 'kotlin' ? quoted.replaceAll('$', '\\$') : quoted;
}

export function takesBundle(type: Type): boolean {
  return type.is(ACTIVITY) || isFragment(type);
}

/** A fragment on the back stack is saved while it has no view. A dialog's fragment may never have one. */
export function whileShown(holder: Type, statement: string): string {
  const mayBeHidden = isFragment(holder) && !hasAncestor(holder, /\.DialogFragment$/);
  return mayBeHidden ? `if (getView() != null) ${statement}` : statement;
}

/** Lines for a callback: to add to the class's own override, or as a whole new one. */
export function callbackSection(
  language: Language,
  holder: Type,
  name: 'onPause' | 'onSaveInstanceState',
  lines: string[],
): string {
  if ([...holder.methods.values()].some((method) => method.name === name))
    return `// In ${name}:\n${statements(language, lines)}`;
  const [argument, java, kotlin] = name === 'onPause' ? ['', '', ''] : ['outState', 'Bundle outState', 'outState: Bundle'];
  const header = language === 'kotlin' ? `override fun ${name}(${kotlin}) {` : `@Override\npublic void ${name}(${java}) {`;
  return `// In the class:\n${header}\n${statements(language, [`super.${name}(${argument})`, ...lines], '    ')}\n}`;
}

function restoreSection(language: Language, place: string, lines: string[]): string {
  return `// In ${place}:\nif (savedInstanceState != null) {\n${statements(language, lines, '    ')}\n}`;
}

export function bundleCode(language: Language, holder: Type, place: string, { saves, restores }: BundleLines): string {
  const sections = [
    saves.length > 0 && callbackSection(language, holder, 'onSaveInstanceState', saves),
    restores.length > 0 && restoreSection(language, place, restores),
  ];
  return sections.filter(Boolean).join('\n\n');
}
