/** Writes the fix for a ViewModel's field, for its own type and language. */
import type { Thing } from '../../flow/heap.ts';
import { sourceName } from '../../flow/names.ts';
import type { Type } from '../../flow/program.ts';
import { isComposeState, isObservable, LIVE_DATA, TEXT_FIELD_STATE } from '../../platform/jetpack.ts';
import type { AppCode } from '../code.ts';
import { itemTypeOf, literalOf, valueTypeOf } from '../compose/values.ts';
import type { Fix } from '../finding.ts';
import type { Variable } from '../variables.ts';
import { FIRST_VALUE, fitsBundle, kotlinType, LIST_SAVER } from './kotlin-types.ts';
import { type Language, literal, statements } from './snippets.ts';

/** A variable, with the observable that its field holds, at once or lazily, and the type of its values. */
type Held = Variable & { box: Thing | undefined; type: Type | undefined };

function heldIn(variable: Variable): Held {
  const { field, cells } = variable;
  const things = cells.slice(0, field.type === 'kotlin.Lazy' ? 2 : 1).flatMap((cell) => cell.things);
  const box = things.find(({ type }) => isObservable(type));
  return { ...variable, box, type: box ? valueTypeOf(box) : field.owner.program.type(field.type) };
}

function withHandle(language: Language, name: string, key: string, { field, cells, box, type }: Held, code: AppCode): string[] {
  const first = box
    ? box.origin && cells.find(({ owner }) => owner === box)?.writes.find(({ frame }) => frame === box.origin!.frame)
    : undefined;
  const initial = (first && literalOf(first, type)) ?? defaultOf(field.type);
  const [given, typeName] = [initial ?? FIRST_VALUE, kotlinType(code, type) ?? 'Any'];
  if (box?.type.is(LIVE_DATA)) {
    if (language === 'java')
      return [
        '// In the constructor, in place of the new LiveData:',
        `${name} = state.getLiveData(${key}${initial ? `, ${initial}` : ''});`,
      ];
    return [
      `// In place of the declaration:`,
      `val ${name} = state.getLiveData<${typeName}>(${key}${initial ? `, ${initial}` : ''})`,
    ];
  }
  const saveable = (saver: string, made: string): string[] => [
    '// In place of the declaration:',
    `val ${name} = state.saveable(${key}, saver = ${saver}) { ${made} }`,
  ];
  if (box?.type.is(TEXT_FIELD_STATE)) return saveable('TextFieldState.Saver', 'TextFieldState()');
  if (box?.type.is('java.util.List'))
    return saveable(LIST_SAVER, `mutableStateListOf<${kotlinType(code, itemTypeOf(box)) ?? 'Item'}>()`);
  if (box && isComposeState(box.type))
    return ['// In place of the declaration:', `var ${name} by state.saveable { mutableStateOf(${given}) }`];
  if (box) {
    return [
      '// In place of the declaration:',
      `val ${name} = state.getStateFlow(${key}, ${given})`,
      `// In place of each ${name}.value = value:`,
      `state[${key}] = value`,
    ];
  }
  const restore =
    language === 'java' ? `if (state.contains(${key})) ${name} = state.get(${key})` : `${name} = state[${key}] ?: ${name}`;
  const save = language === 'java' ? `state.set(${key}, ${name})` : `state[${key}] = ${name}`;
  return [
    language === 'java' ? '// In the constructor:' : '// In init:',
    statements(language, [restore]),
    '// After each change:',
    statements(language, [save]),
  ];
}

function defaultOf(type: string): string | undefined {
  return type === 'boolean' ? 'false' : type === 'int' ? '0' : undefined;
}

export function viewModelFix(code: AppCode, variable: Variable): Fix {
  const held = heldIn(variable);
  const { field, type } = held;
  const language = code.languageOf(field.owner);
  const name = code.hasNames ? sourceName(field.name) : 'kept';
  const parameter = language === 'java' ? 'SavedStateHandle state' : 'private val state: SavedStateHandle';
  const lines = withHandle(language, name, literal(language, name.replace(/^_/, '')), held, code);
  const needsAdvice = type !== undefined && code.isAnalysed(type) && !fitsBundle(type);
  const advice = needsAdvice
    ? ' A Bundle must be able to hold it: make its class Parcelable, or keep only what the user enters.'
    : '';
  return {
    summary: `Give the ViewModel a SavedStateHandle, and keep ${code.hasNames ? name : 'the value'} in it.${advice}`,
    language,
    code: [`// As a parameter of the constructor:`, parameter, ...lines].join('\n'),
  };
}
