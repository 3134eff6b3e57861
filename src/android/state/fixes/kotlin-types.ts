import { capitalised } from '../../../base/text.ts';
import { bodyOf } from '../../flow/body.ts';
import { isPrimitive, simpleName } from '../../flow/names.ts';
import type { Type } from '../../flow/program.ts';
import type { AppCode } from '../code.ts';

const MAX_RENAMED_LENGTH = 3;
export const FIRST_VALUE = '/* its first value */';
export const LIST_SAVER = 'listSaver(save = { it.toList() }, restore = { it.toMutableStateList() })';

const BUNDLED = [
  'java.io.Serializable',
  'android.os.Parcelable',
  'java.lang.String',
  'java.lang.Number',
  'java.lang.Boolean',
  'android.net.Uri',
];

export const fitsBundle = (type: Type | undefined): boolean =>
  type !== undefined && (isPrimitive(type.name) || type.isAny(BUNDLED));

/** A data class spells out its name in `toString`, where no minifier changes it. */
function dataClassName(type: Type): string | undefined {
  const method = type.methods.get('toString()Ljava/lang/String;');
  const body = method?.code && bodyOf(method);
  const texts =
    body && !(body instanceof Error) ? body.nodes.map(({ operand }) => (typeof operand === 'string' ? operand : '')) : [];
  return texts.map((text) => /^([A-Z]\w+)\(\w+=/.exec(text)?.[1]).find(Boolean);
}

/** As Kotlin spells it. Nothing for a class whose name a minifier has taken. */
export function kotlinType(code: AppCode, type: Type | undefined): string | undefined {
  if (!type) return undefined;
  if (!code.hasNames && simpleName(type.name).length <= MAX_RENAMED_LENGTH && type.definition) return dataClassName(type);
  const name = simpleName(type.name)
    .replaceAll('$', '.')
    .replace(/^Integer$/, 'int');
  return capitalised(name);
}
