/**
 * Finds the library classes that the platform tables name, in a program where they have been renamed.
 *
 * A minifier must keep what the framework sees, and has no cause to touch string literals. So each class is known by the
 * framework's types and methods that it implements, or by a message or key in its own instance code.
 */
import type { Method, MethodRef, Type } from '../flow/program.ts';
import { ACTIVITY, DIALOG, FRAGMENT } from '../platform/classes.ts';
import * as jetpack from '../platform/jetpack.ts';
import { isStatic, type Units } from './units.ts';

export const DIALOG_FRAGMENT = 'androidx.fragment.app.DialogFragment';
export const ALERT_DIALOG = 'androidx.appcompat.app.AlertDialog';
export const ALERT_BUILDER = `${ALERT_DIALOG}$Builder`;
const RECYCLER_VIEW = 'androidx.recyclerview.widget.RecyclerView';

/** The classes found, by their real names. */
export type Landmarks = Map<string, Type>;

const { COMPOSE_STATES } = jetpack;

/** The start of a string that only this class's instance code holds. */
const BY_STRING: Record<string, string> = {
  'android:savedDialogState': DIALOG_FRAGMENT,
  'android:preferences': 'androidx.preference.PreferenceFragmentCompat',
  'Cannot add the same observer with': jetpack.LIVE_DATA,
  'ActivityResult{resultCode=': jetpack.ACTIVITY_RESULT,
  'A call to createNode(), emitNode() or useNode() expected': jetpack.COMPOSER_IMPL,
  "TextFieldValue(text='": jetpack.TEXT_FIELD_VALUE,
  'TextFieldState(selection=': jetpack.TEXT_FIELD_STATE,
  'MutableState(value=': COMPOSE_STATES.mutableStateOf,
  'MutableIntState(value=': COMPOSE_STATES.mutableIntStateOf,
  'MutableLongState(value=': COMPOSE_STATES.mutableLongStateOf,
  'MutableFloatState(value=': COMPOSE_STATES.mutableFloatStateOf,
  'MutableDoubleState(value=': COMPOSE_STATES.mutableDoubleStateOf,
  'SnapshotStateList(value=': COMPOSE_STATES.mutableStateListOf,
  'SnapshotStateMap(value=': COMPOSE_STATES.mutableStateMapOf,
  'Continuation at ': jetpack.CONTINUATION,
  'kotlin.Unit': jetpack.UNIT,
};
const STRING_MARK = new RegExp(`^(${Object.keys(BY_STRING).join('|').replaceAll(/[(){]/g, '\\$&')})`);

const methodsOf = (type: Type): Method[] => [...type.methods.values()];
const superclassOf = (type: Type): Type => [...type.ancestors][1];
const declares = (type: Type, ...names: string[]): boolean =>
  names.every((name) => methodsOf(type).some((method) => method.name === name));
const implementsItself = (type: Type, descriptor: string): boolean => type.definition!.interfaces.includes(descriptor);

const BY_SHAPE: Record<string, (type: Type) => boolean> = {
  'androidx.appcompat.app.AppCompatActivity': (type) => type.is(ACTIVITY) && declares(type, 'getMenuInflater', 'onTitleChanged'),
  'androidx.fragment.app.FragmentActivity': (type) => type.is(ACTIVITY) && declares(type, 'dump', 'onStateNotSaved'),
  'androidx.activity.ComponentActivity': (type) =>
    type.is(ACTIVITY) && declares(type, 'onRetainNonConfigurationInstance', 'onBackPressed', 'onSaveInstanceState'),
  [FRAGMENT]: (type) =>
    implementsItself(type, 'Landroid/content/ComponentCallbacks;') &&
    implementsItself(type, 'Landroid/view/View$OnCreateContextMenuListener;'),
  [ALERT_DIALOG]: (type) => type.is(DIALOG) && declares(type, 'onKeyDown', 'onKeyUp', 'setTitle'),
  'com.google.android.material.bottomsheet.BottomSheetDialog': (type) =>
    type.is(DIALOG) && declares(type, 'setCanceledOnTouchOutside', 'setCancelable', 'setContentView'),
  [jetpack.STATE_FLOW_IMPL]: (type) =>
    type.definition!.interfaces.length > 1 &&
    [...type.fields.values()].some(({ name }) => name.startsWith('_state')) &&
    methodsOf(type).some(({ descriptor }) => descriptor === '(Ljava/lang/Object;Ljava/lang/Object;)Z') &&
    [...type.fields.values()].some((field) => field.type === 'int'),
};

/** What a factory interface makes from a class, and what closes its resources when it is cleared. */
function findViewModel(units: Units): Type | undefined {
  const factories = units.types.filter((type) => type.isInterface).flatMap(methodsOf);
  return factories
    .filter(({ parameters }) => parameters.includes('java.lang.Class'))
    .map(({ owner, returns }) => owner.program.type(returns))
    .find((type) => units.ofInstances(type).some(({ classes }) => classes.some(({ name }) => name.endsWith('Closeable'))));
}

/** R8 often inlines its setter, and the message with it. What is left is the class that the same code reads fields of. */
function findSavedStateHandle(units: Units, viewModel: Type): Type | undefined {
  const given = units.types
    .filter((type) => type.ancestors.has(viewModel))
    .flatMap(methodsOf)
    .flatMap(({ name, owner, parameters }) => (name === '<init>' ? parameters.map((type) => owner.program.type(type)) : []));
  const restorers = units.all.filter(({ strings }) => strings.includes('Invalid bundle passed as restored state'));
  const restored = new Set(restorers.flatMap(({ classes }) => classes));
  const made = units.all.filter(({ strings }) => strings.some((text) => text.includes('`SAVED_STATE_REGISTRY_OWNER_KEY`')));
  for (const { method } of made) restored.add(method.owner.program.type(method.returns));
  return given.find((type) => type.definition && restored.has(type));
}

function findAlertBuilder(units: Units, dialog: Type): Type | undefined {
  const creates = (method: Method): boolean => !isStatic(method) && method.parameters.length === 0;
  return units.all.find(({ method, classes }) => creates(method) && method.returns === dialog.name && classes.includes(dialog))
    ?.method.owner;
}

/** The interface that declares `getValue`. */
function findValueInterface(holder: Type): Type | undefined {
  const interfaces = [...holder.ancestors].filter((type) => type.isInterface);
  return interfaces.findLast((type) => methodsOf(type).some(({ descriptor }) => descriptor === '()Ljava/lang/Object;'));
}

/** `isRenamed` tells the classes that may be landmarks. */
export function findLandmarks(units: Units, isRenamed: (type: Type) => boolean): Landmarks {
  const { program } = units;
  const landmarks: Landmarks = new Map();
  const add = (name: string, type: Type | undefined): void => {
    const kept = program.type(name);
    if (kept.definition) landmarks.set(name, kept);
    else if (type && !landmarks.has(name) && isRenamed(type) && ![...landmarks.values()].includes(type))
      landmarks.set(name, type);
  };
  const renamed = units.types.filter(isRenamed);
  for (const [name, matches] of Object.entries(BY_SHAPE)) add(name, renamed.find(matches));
  for (const { method, strings } of units.all) {
    if (isStatic(method) || units.selectorOf(method.owner)) continue;
    for (const text of strings) {
      const mark = STRING_MARK.exec(text);
      if (mark) add(BY_STRING[mark[1]], method.owner);
    }
  }
  add(jetpack.VIEW_MODEL, findViewModel(units));

  const beside = (name: string, landmark: string, find: (type: Type) => Type | undefined): void => {
    const type = landmarks.get(landmark);
    if (type) add(name, find(type));
  };
  beside(jetpack.SAVED_STATE_HANDLE, jetpack.VIEW_MODEL, (viewModel) => findSavedStateHandle(units, viewModel));
  beside(ALERT_BUILDER, ALERT_DIALOG, (dialog) => findAlertBuilder(units, dialog));
  beside(jetpack.COMPOSER, jetpack.COMPOSER_IMPL, (impl) => [...impl.ancestors].find((type) => type.isInterface));
  // Unless R8 merges the two, the class with the message is the parent of the one that apps make.
  for (const name of Object.values(COMPOSE_STATES)) {
    const parent = landmarks.get(name);
    const child = parent && renamed.find((type) => superclassOf(type) === parent);
    if (child) landmarks.set(name, child);
  }
  beside(jetpack.STATE, COMPOSE_STATES.mutableStateOf, findValueInterface);
  beside(jetpack.STATE_FLOW, jetpack.STATE_FLOW_IMPL, findValueInterface);
  const adapter = methodsOf(program.type(RECYCLER_VIEW)).find(({ name }) => name === 'setAdapter');
  if (adapter) add(`${RECYCLER_VIEW}$Adapter`, program.type(adapter.parameters[0]));
  return landmarks;
}

/** Whether a method of the program in which the landmarks were found is a composable. */
export function takesComposer({ parameters }: MethodRef, landmarks: Landmarks): boolean {
  const names = [jetpack.COMPOSER, jetpack.COMPOSER_IMPL].map((name) => landmarks.get(name)?.name ?? name);
  return parameters.some((type) => names.includes(type));
}
