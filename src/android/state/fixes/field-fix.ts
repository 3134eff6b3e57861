/** Writes the fix for lost fields, in the language of their class and for their own types. */
import type { Thing } from '../../flow/heap.ts';
import { isPrimitive, sourceName } from '../../flow/names.ts';
import type { Field, Type } from '../../flow/program.ts';
import { ACTIVITY, isFragment } from '../../platform/classes.ts';
import type { Fate } from '../checks/field-evidence.ts';
import type { Fix } from '../finding.ts';
import type { Screen } from '../screen/screen.ts';
import { keysOf, type Transfer } from '../survival.ts';
import { holdsUnfit, linesFor, plainKind } from './field-lines.ts';
import { partCode } from './part-code.ts';
import { AT_START, bundleCode, callbackSection, className, type Language, literal, statements, takesBundle } from './snippets.ts';

const CAPTURED_LOCAL = /^(f|val)?\$/;
const namesOf = (fields: Field[]): string => fields.map(({ name }) => sourceName(name)).join(', ');

function inBundle(screen: Screen, thing: Thing, holder: Type, fields: Field[], { rule, save, restore }: Fate): Fix {
  const language = screen.code.languageOf(fields[0].owner);
  const isScreen = takesBundle(holder);
  const known = rule === 'saved-not-restored' ? save : restore?.keeper === 'bundle' ? restore : undefined;
  // The parts of a screen share its Bundle.
  const prefix = isScreen ? '' : `${className(holder)}.`;
  const keys = fields.map(({ name }, index) =>
    literal(language, (index === 0 && known && keysOf(known.step)[0]) || prefix + sourceName(name)),
  );
  const lines = fields.map((field, index) => (holdsUnfit(thing, field) ? undefined : linesFor(language, field, keys[index])));
  const names = namesOf(fields);
  const unfit = namesOf(fields.filter((_, index) => !lines[index]));
  const rest = unfit && ` A Bundle cannot take ${unfit} as declared: save the values or the id inside.`;
  const saves = rule === 'saved-not-restored' ? [] : lines.flatMap((each) => each?.saves ?? []);
  const restores = known && rule === 'restored-not-saved' ? [] : lines.flatMap((each) => each?.restores ?? []);
  const pronoun = fields.length > 1 ? 'them' : 'it';
  if (!isScreen) {
    const { place, code } = partCode(screen, thing, fields[0].owner, { saves, restores }, keys[lines.findIndex(Boolean)]);
    return { summary: `Save ${names} ${place}, and read ${pronoun} back.${rest}`, language, code };
  }
  const saving = `Save ${names} in onSaveInstanceState${known ? '' : ` and restore ${pronoun} in onCreate`}`;
  return {
    summary: `${rule === 'saved-not-restored' ? `Restore ${names} in onCreate` : saving}.${rest}`,
    language,
    code: bundleCode(language, holder, AT_START, { saves, restores }) || undefined,
  };
}

/** Stores the fields that preferences can hold as the screen is left. */
function inPreferences(language: Language, holder: Type, fields: Field[]): Fix {
  const summary = `If ${namesOf(fields)} should outlast Back, also store it in onPause, and load it at start.`;
  const storable = fields.filter(({ type }) => /^(int|long|float|boolean|java\.lang\.String)$/.test(type));
  if (storable.length < fields.length || !holder.is(ACTIVITY)) return { summary, language };
  const call = (verb: string, { name, type }: Field): string => `${verb}${plainKind(type)}(${literal(language, name)}, ${name})`;
  const preferences = 'getPreferences(MODE_PRIVATE)';
  const store = `${preferences}.edit().${fields.map((field) => call('put', field)).join('.')}.apply()`;
  const loads = fields.map((field) => {
    const fallback = language === 'kotlin' && !isPrimitive(field.type) ? ` ?: ${field.name}` : '';
    return `${field.name} = ${preferences}.${call('get', field)}${fallback}`;
  });
  const code = `${callbackSection(language, holder, 'onPause', [store])}\n\n// In ${AT_START}:\n${statements(language, loads)}`;
  return { summary, language, code };
}

function matchingRead(language: Language, { name }: Field, save: Transfer, restore: Transfer): Fix {
  const key = literal(language, keysOf(save.step)[0]);
  const getter = `get${save.step.external!.name.slice('put'.length)}`;
  const read = save.keeper === 'bundle' ? `savedInstanceState.${getter}(${key})` : `preferences.${getter}(${key}, ${name})`;
  const { method } = restore.step.frame.body;
  const code = `// In place of the read in ${method.name}:\n${statements(language, [`${name} = ${read}`])}`;
  return { summary: 'Read it back with the key and the type that it is saved with.', language, code };
}

export function fieldFix(screen: Screen, holder: Thing, fields: Field[], fate: Fate): Fix {
  const { owner } = fields[0];
  const language = screen.code.languageOf(owner);
  const { rule, save, restore, lostOn, exit } = fate;
  const names = namesOf(fields);
  const home = takesBundle(owner) ? owner : holder.type;
  if (isFragment(holder.type) && !holder.type.methods.has('<init>()V')) {
    const summary = `Pass ${names} in the fragment's arguments. The system makes it again with an empty constructor, which it lacks.`;
    return { summary, language };
  }
  if (CAPTURED_LOCAL.test(fields[0].name)) {
    const summary =
      'Make the local variable a field of the screen, save that in onSaveInstanceState, and restore it in onCreate.';
    return { summary, language };
  }
  if (rule === 'mismatched-key') return matchingRead(language, fields[0], save!, restore!);
  if (lostOn.includes('back')) return inPreferences(language, home, fields);
  if (rule === 'saved-not-restored' && save!.keeper === 'preferences') {
    return { summary: `Load ${names} in onCreate, from the preference that it is stored in.`, language };
  }
  if (rule === 'reset-on-resume') {
    const code = `// Remove from ${exit!.frame.body.method.name} the line that starts:\n${fields[0].name} =`;
    return { summary: `Give ${names} its first value where it is declared, and leave it alone after that.`, language, code };
  }
  if (exit?.external) {
    const code = `// In place of ${exit.external.name}():\n${statements(language, ['finishAffinity()'])}`;
    return { summary: 'Finish the activities instead of ending the process, so that their callbacks run.', language, code };
  }
  if (rule === 'conditional-save' && save!.keeper === 'bundle') {
    return { summary: `Save ${names} on every path through onSaveInstanceState.`, language };
  }
  const fix = inBundle(screen, holder, home, fields, fate);
  return rule === 'unreliable-save' ? { ...fix, summary: `${fix.summary} Or move the save to onPause.` } : fix;
}
