/** The statements that put one field in a Bundle and take it out again, for its own type. */
import { capitalised } from '../../../base/text.ts';
import { ACCESS } from '../../../formats/dex/dex-file.ts';
import { CONTENTS, objectsOf, type Thing } from '../../flow/heap.ts';
import { isPrimitive, simpleName, sourceName } from '../../flow/names.ts';
import type { Field, Method, Type } from '../../flow/program.ts';
import type { BundleLines, Language } from './snippets.ts';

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

/** A field as its source declares it. Only the accessors of a delegated property tell its type. */
function declarationOf({ owner, name, type, access }: Field): { type: Type; isFinal: boolean } | undefined {
  if (!name.includes('$')) return { type: owner.program.type(type), isFinal: (access & ACCESS.final) !== 0 };
  const accessor = (verb: string): Method | undefined =>
    [...owner.methods.values()].find((method) => `${method.name}$delegate` === verb + capitalised(name));
  const getter = accessor('get');
  return getter && { type: owner.program.type(getter.returns), isFinal: !accessor('set') };
}

/** Nothing, if a Bundle cannot hold the field as it is. */
export function linesFor(
  language: Language,
  field: Field,
  key: string,
  name: string = sourceName(field.name),
): BundleLines | undefined {
  const declaration = declarationOf(field);
  if (!declaration || !/^[\w.]+$/.test(name)) return undefined;
  const { type, isFinal } = declaration;
  const isKotlin = language === 'kotlin';
  const put = (kind: string, value: string): string[] => [`outState.put${kind}(${key}, ${value})`];
  const get = (kind: string): string => `savedInstanceState.get${kind}(${key})`;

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
  if (type.is('java.util.Calendar') && isFinal) {
    return { saves: put('Long', `${name}.getTimeInMillis()`), restores: [`${name}.setTimeInMillis(${get('Long')})`] };
  }
  const plain = plainKind(type.name);
  const isParcelable =
    type.is('android.os.Parcelable') || /^android\.(net\.Uri|graphics\.Bitmap|location\.Location)$/.test(type.name);
  const kind = plain ?? (isParcelable ? 'Parcelable' : type.is('java.io.Serializable') ? 'Serializable' : undefined);
  if (!kind || isFinal) return undefined;
  const cast = kind === 'Serializable' ? sourceType(language, type) : undefined;
  if (!isKotlin) return { saves: put(kind, name), restores: [`${name} = ${cast ? `(${cast}) ` : ''}${get(kind)}`] };
  const fallback = isPrimitive(type.name) ? '' : ` ?: ${name}`;
  return { saves: put(kind, name), restores: [`${name} = ${get(kind)}${cast ? ` as? ${cast}` : ''}${fallback}`] };
}

/** Whether a collection holds objects that a Bundle would fail on as it is written out. */
export function holdsUnfit(holder: Thing, field: Field): boolean {
  const elements = objectsOf(holder.cell(field).things).flatMap((box) => objectsOf(box.cells.get(CONTENTS)?.things ?? []));
  const fits = ({ type }: Thing): boolean =>
    type.isAny(['java.io.Serializable', 'android.os.Parcelable']) || type.name.startsWith('java.');
  // A delegate is given its owner with each value.
  return elements.some((element) => element !== holder && !fits(element));
}
