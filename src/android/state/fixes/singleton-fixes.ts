/** Writes the fixes for state that a static field or a singleton holds. */
import { ACCESS } from '../../../formats/dex/dex-file.ts';
import { isPrimitive, simpleName, sourceName } from '../../flow/names.ts';
import type { Field } from '../../flow/program.ts';
import type { AppCode } from '../code.ts';
import type { Fix } from '../finding.ts';
import type { Screen } from '../screen/screen.ts';
import { linesFor, plainKind } from './field-lines.ts';
import { bundleCode, literal, statements } from './snippets.ts';

/** How code in another class names the field. */
function pathOf({ owner, declarer, name, access }: Field): string {
  const holder = simpleName(declarer ?? owner.name).replaceAll('$', '.');
  return `${access & ACCESS.static ? holder : holder[0].toLowerCase() + holder.slice(1)}.${sourceName(name)}`;
}

export function singletonFix({ code, framework }: Screen, field: Field): Fix {
  const screen = framework.activity.type;
  const language = code.languageOf(screen);
  const lines = linesFor(language, field, literal(language, field.name), pathOf(field));
  return {
    summary: `Save ${pathOf(field)} in onSaveInstanceState and restore it in onCreate, or store it as it changes.`,
    language,
    code: lines && bundleCode(language, screen, 'onCreate, before the screen is filled', lines),
  };
}

export function handOverFix(code: AppCode, field: Field, from: string, to: string): Fix {
  const language = code.languageOf(code.program.type(to));
  const [path, key] = [pathOf(field), literal(language, field.name)];
  const summary = `Pass ${path}, or its id, in the Intent that starts ${simpleName(to)}. The system keeps the Intent.`;
  const kind = plainKind(field.type);
  if (!kind) return { summary, language };
  const fallback = isPrimitive(field.type) ? `, ${path}` : '';
  const read =
    language === 'java'
      ? `getIntent().get${kind}Extra(${key}${fallback})`
      : `intent.get${kind}Extra(${key}${fallback})${fallback ? '' : ` ?: ${path}`}`;
  const sections = [
    `// In ${simpleName(from)}, before startActivity:\n${statements(language, [`intent.putExtra(${key}, ${path})`])}`,
    `// In ${simpleName(to)}.onCreate, before it is read:\n${statements(language, [`${path} = ${read}`])}`,
  ];
  return { summary, language, code: sections.join('\n\n') };
}
