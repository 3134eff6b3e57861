/** Writes the fix for lost fields, in the language of their class and for their own types. */
import { ACCESS } from '../../../formats/dex/dex-file.ts';
import { CONTENTS, objectsOf, type Thing } from '../../flow/heap.ts';
import { isPrimitive, simpleName } from '../../flow/names.ts';
import type { Field, Type } from '../../flow/program.ts';
import { ACTIVITY, isFragment } from '../../platform/classes.ts';
import type { Fate } from '../checks/field-evidence.ts';
import type { Fix } from '../finding.ts';
import type { Screen } from '../screen/screen.ts';
import { keysOf, type Transfer } from '../survival.ts';
import { bundleCode, type BundleLines, callbackSection, type Language, literal, statements, takesBundle } from './snippets.ts';

const capitalised = (name: string): string => name[0].toUpperCase() + name.slice(1);
const namesOf = (fields: Field[]): string => fields.map(({ name }) => name).join(', ');
const AT_START = 'onCreate, after any first value and before the screen is filled';
const COLLECTION_COPIES = { 'java.util.List': 'ArrayList', 'java.util.Set': 'LinkedHashSet', 'java.util.Map': 'LinkedHashMap' };

/** The part of a Bundle's method names that stands for a type, if the Bundle returns it without a cast. */
export function plainKind(type: string): string | undefined {
  const element = type.replace(/\[\]$/, '');
  if (!isPrimitive(element) && !/^java\.lang\.(String|CharSequence)$/.test(element)) return undefined;
  return capitalised(simpleName(element)) + (element === type ? '' : 'Array');
}

function sourceType(language: Language, type: Type): string {
  const name = simpleName(type.name).replaceAll('$', '.');
  return language === 'kotlin' && name === 'Integer' ? 'Int' : name;
}

/** Nothing, if a Bundle cannot hold the field as it is. */
export function linesFor(language: Language, field: Field, key: string, name: string = field.name): BundleLines | undefined {
  const type = field.owner.program.type(field.type);
  const isKotlin = language === 'kotlin';
  const put = (kind: string, value: string): string[] => [`outState.put${kind}(${key}, ${value})`];
  const get = (kind: string): string => `savedInstanceState.get${kind}(${key})`;
  if (!/^[\w.]+$/.test(name) || field.name.includes('$')) return undefined;

  const copy = Object.entries(COLLECTION_COPIES).find(([collection]) => type.is(collection))?.[1];
  if (copy) {
    const addAll = copy === 'LinkedHashMap' ? 'putAll' : 'addAll';
    const shape = copy === 'LinkedHashMap' ? 'Map<Nothing, Nothing>' : 'Collection<Nothing>';
    const saved = isKotlin ? `${get('Serializable')} as ${shape}` : `(${copy}) ${get('Serializable')}`;
    return {
      saves: put('Serializable', isKotlin ? `${copy}(${name})` : `new ${copy}<>(${name})`),
      restores: [`${name}.clear()`, `${name}.${addAll}(${saved})`],
    };
  }
  if (type.is('java.util.Calendar') && field.access & ACCESS.final) {
    return { saves: put('Long', `${name}.getTimeInMillis()`), restores: [`${name}.setTimeInMillis(${get('Long')})`] };
  }
  const plain = plainKind(field.type);
  const isParcelable =
    type.is('android.os.Parcelable') || /^android\.(net\.Uri|graphics\.Bitmap|location\.Location)$/.test(type.name);
  const kind = plain ?? (isParcelable ? 'Parcelable' : type.is('java.io.Serializable') ? 'Serializable' : undefined);
  if (!kind || field.access & ACCESS.final) return undefined;
  const cast = kind === 'Serializable' ? sourceType(language, type) : undefined;
  if (!isKotlin) return { saves: put(kind, name), restores: [`${name} = ${cast ? `(${cast}) ` : ''}${get(kind)}`] };
  const fallback = isPrimitive(field.type) ? '' : ` ?: ${name}`;
  return { saves: put(kind, name), restores: [`${name} = ${get(kind)}${cast ? ` as? ${cast}` : ''}${fallback}`] };
}

/** Whether a collection holds objects that a Bundle would fail on as it is written out. */
function holdsUnfit(holder: Thing, field: Field): boolean {
  const elements = objectsOf(holder.cell(field).things).flatMap((box) => objectsOf(box.cells.get(CONTENTS)?.things ?? []));
  return elements.some(
    ({ type }) => !type.isAny(['java.io.Serializable', 'android.os.Parcelable']) && !type.name.startsWith('java.'),
  );
}

function inBundle(language: Language, thing: Thing, holder: Type, fields: Field[], { rule, save, restore }: Fate): Fix {
  const known = rule === 'saved-not-restored' ? save : restore?.keeper === 'bundle' ? restore : undefined;
  const keyOf = (field: Field, index: number): string =>
    literal(language, (index === 0 && known && keysOf(known.step)[0]) || field.name);
  const lines = fields.map((field, index) =>
    holdsUnfit(thing, field) ? undefined : linesFor(language, field, keyOf(field, index)),
  );
  const names = namesOf(fields);
  const unfit = fields.filter((_, index) => !lines[index]).map(({ name }) => name);
  const rest = unfit.length > 0 ? ` A Bundle cannot take ${unfit.join(', ')} as declared: save the values or the id inside.` : '';
  if (!takesBundle(holder)) {
    const owner =
      holder.is('android.view.View') || holder.is('android.app.Dialog') ? `${simpleName(holder.name)}'s` : "the screen's";
    return { summary: `Save ${names} in ${owner} onSaveInstanceState, and read the saved state back.`, language };
  }
  const saves = rule === 'saved-not-restored' ? [] : lines.flatMap((each) => each?.saves ?? []);
  const restores = known && rule === 'restored-not-saved' ? [] : lines.flatMap((each) => each?.restores ?? []);
  const pronoun = fields.length > 1 ? 'them' : 'it';
  const saving = `Save ${names} in onSaveInstanceState${known ? '' : ` and restore ${pronoun} in onCreate`}`;
  const code = bundleCode(language, holder, AT_START, { saves, restores });
  return {
    summary: `${rule === 'saved-not-restored' ? `Restore ${names} in onCreate` : saving}.${rest}`,
    language,
    code: code || undefined,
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
  const fix = inBundle(language, holder, home, fields, fate);
  return rule === 'unreliable-save' ? { ...fix, summary: `${fix.summary} Or move the save to onPause.` } : fix;
}
