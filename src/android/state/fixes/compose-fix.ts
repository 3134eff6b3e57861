/** Writes the fix for a remembered state, for its own variable and type. */
import { capitalised } from '../../../base/text.ts';
import { simpleName } from '../../flow/names.ts';
import type { Type } from '../../flow/program.ts';
import { COMPOSE_STATES, TEXT_FIELD_STATE, TEXT_FIELD_VALUE } from '../../platform/jetpack.ts';
import type { AppCode } from '../code.ts';
import type { Fix } from '../finding.ts';
import { FIRST_VALUE, fitsBundle, kotlinType, LIST_SAVER } from './kotlin-types.ts';

export interface ComposeVariable {
  variable: string | undefined;
  initial: string | undefined;
  /** The class of its values, and its own. */
  type: Type | undefined;
  state: Type;
  /** For a list, the class of its items. */
  item: Type | undefined;
  holder: Type | undefined;
  /** As in `val (value, setValue) = …`, which leaves only the call to replace. */
  isDestructured: boolean;
}

export function composeFix(
  code: AppCode,
  { variable = 'state', initial = FIRST_VALUE, type, state, item, holder, isDestructured }: ComposeVariable,
): Fix {
  const fix = (summary: string, line: string): Fix => ({
    summary,
    language: 'kotlin',
    code: `// In place of the remember:\n${line}`,
  });
  if (holder) {
    const name = kotlinType(code, holder) ?? 'Holder';
    const restore = `${name}().apply { ${variable} = it as ${kotlinType(code, type) ?? 'Any'} }`;
    const saver = `Saver<${name}, Any>(save = { it.${variable} }, restore = { ${restore} })`;
    return fix(
      `Keep the ${name} in rememberSaveable, with a Saver for ${variable}.`,
      `rememberSaveable(saver = ${saver}) { ${name}() }`,
    );
  }
  if (state.is(TEXT_FIELD_STATE)) return fix('Use rememberTextFieldState.', `val ${variable} = rememberTextFieldState()`);
  if (state.is('java.util.List')) {
    return fix(
      'Use rememberSaveable, with a saver for the items.',
      `val ${variable} = rememberSaveable(saver = ${LIST_SAVER}) { mutableStateListOf<${kotlinType(code, item) ?? 'Item'}>() }`,
    );
  }
  if (state.is('java.util.Map')) return { summary: 'Use rememberSaveable, with a mapSaver for the entries.', language: 'kotlin' };
  const factory = Object.entries(COMPOSE_STATES).find(
    ([name, className]) => state.is(className) || simpleName(state.name) === capitalised(name.slice(0, -2)),
  )?.[0];
  const nullable = initial === 'null' ? `<${kotlinType(code, type) ?? 'Item'}?>` : '';
  const saver = type?.name === TEXT_FIELD_VALUE ? '(stateSaver = TextFieldValue.Saver)' : '';
  const advice =
    saver || fitsBundle(type)
      ? ''
      : ' A Bundle must be able to hold the value: make it Parcelable, pass a stateSaver, or keep its id.';
  return fix(
    `Use rememberSaveable.${advice}`,
    `${isDestructured ? '' : `var ${variable} by `}rememberSaveable${saver} { ${factory ?? 'mutableStateOf'}${nullable}(${initial}) }`,
  );
}
