/** Names the methods of landmarks that the platform tables mention. R8 drops unused parameters, so shapes are loose. */
import { ACCESS } from '../../formats/dex/dex-file.ts';
import { bodyOf } from '../flow/body.ts';
import { OBJECT } from '../flow/names.ts';
import type { Method, Type } from '../flow/program.ts';
import { BUNDLE, CONTEXT, DIALOG, FRAGMENT, INTENT, VIEW } from '../platform/classes.ts';
import { COMPOSE_STATES, LIVE_DATA, STATE_FLOW_IMPL } from '../platform/jetpack.ts';
import { ALERT_BUILDER, ALERT_DIALOG, DIALOG_FRAGMENT, type Landmarks, takesComposer } from './landmarks.ts';
import { isStatic, type Unit, type Units } from './units.ts';

export type MethodNames = Map<Method, string>;

/** In 16-bit units. */
const MAX_FACTORY_SIZE = 40;
const SUPER_NOT_CALLED = /did not call through to super\.(\w+)\(\)/;
/** The start of a message that a fragment's method throws, and the method. */
const FRAGMENT_MESSAGES = [
  ['Fragment already a', 'setArguments'],
  [' does not have any arguments', 'requireArguments'],
];
const LIVE_DATA_METHODS = ['observe', 'observeForever', 'setValue'];

const instanceMethods = (type: Type | undefined): Method[] =>
  [...(type?.methods.values() ?? [])].filter((method) => !isStatic(method) && method.name !== '<init>');

/** The manager clears a flag, calls the callback, and throws with the callback's name unless the flag is set again. */
function nameCheckedCallbacks(units: Units, fragment: Type, names: MethodNames): void {
  for (const { method, strings } of units.all) {
    const body = strings.some((text) => SUPER_NOT_CALLED.test(text)) && bodyOf(method);
    if (!body || body instanceof Error) continue;
    for (const node of body.nodes) {
      const name = node.kind === 'constant' && SUPER_NOT_CALLED.exec(String(node.operand))?.[1];
      const test = name && node.block.predecessors[0];
      if (!test) continue;
      const call = test.nodes.findLast((each) => each.kind === 'call');
      const callback = call?.kind === 'call' && fragment.methods.get(call.operand.method.key);
      if (callback && call.operand.method.owner === fragment && !(callback.access & ACCESS.final)) names.set(callback, name);
    }
  }
}

function callbackByShape({ parameters, returns }: Method): string | undefined {
  const [first] = parameters;
  if (returns === VIEW && parameters.includes('android.view.LayoutInflater')) return 'onCreateView';
  if (returns === DIALOG) return 'onCreateDialog';
  if (parameters.includes('android.view.MenuItem')) return 'onOptionsItemSelected';
  if (parameters.includes('android.view.MenuInflater')) return 'onCreateOptionsMenu';
  if (returns !== 'void') return undefined;
  if (parameters.includes(VIEW)) return 'onViewCreated';
  if (parameters.includes(INTENT) && parameters.includes('int')) return 'onActivityResult';
  if (first === CONTEXT) return 'onAttach';
  // The other callbacks that take only a Bundle are all checked for their super call.
  return first === BUNDLE && parameters.length === 1 ? 'onSaveInstanceState' : undefined;
}

function nameFragment(units: Units, landmarks: Landmarks, names: MethodNames): void {
  const fragment = landmarks.get(FRAGMENT);
  if (!fragment) return;
  nameCheckedCallbacks(units, fragment, names);
  for (const method of [fragment, landmarks.get(DIALOG_FRAGMENT)].flatMap(instanceMethods)) {
    const { strings } = units.of(method)[0] ?? { strings: [] };
    const isInherited = method.owner !== fragment && fragment.methods.has(method.key);
    if (names.has(method) || isInherited) continue;
    const byMessage = FRAGMENT_MESSAGES.find(([message]) => strings.some((text) => text.startsWith(message)))?.[1];
    const name = byMessage ?? (!(method.access & ACCESS.final) && callbackByShape(method));
    if (name) names.set(method, name);
  }
}

function nameLiveData(units: Units, liveData: Type | undefined, names: MethodNames): void {
  for (const method of instanceMethods(liveData)) {
    const strings = units.of(method)[0]?.strings ?? [];
    const name = LIVE_DATA_METHODS.find((each) => strings.includes(each));
    if (name) names.set(method, name);
    else if (method.descriptor === '()Ljava/lang/Object;') names.set(method, 'getValue');
    else if (method.descriptor === '(Ljava/lang/Object;)V') names.set(method, 'postValue');
  }
}

function nameBuilder(units: Units, landmarks: Landmarks, names: MethodNames): void {
  const dialog = landmarks.get(ALERT_DIALOG);
  for (const method of instanceMethods(landmarks.get(ALERT_BUILDER))) {
    const body = method.code && bodyOf(method);
    if (!body || body instanceof Error) continue;
    if (body.nodes.some((node) => node.kind === 'call' && node.operand.method.name === 'show')) names.set(method, 'show');
    else if (units.of(method)[0].classes.includes(dialog!)) names.set(method, 'create');
  }
}

/** A factory is a static method that returns the state which it, or a factory that it calls, makes. */
function nameFactories(units: Units, landmarks: Landmarks, name: string, className: string, names: MethodNames): void {
  const state = landmarks.get(className);
  if (!state) return;
  const returnsState = ({ method }: Unit): boolean =>
    isStatic(method) && method.returns !== OBJECT && state.is(method.returns) && !takesComposer(method, landmarks);
  const isSmall = ({ method }: Unit): boolean => method.code!.size <= MAX_FACTORY_SIZE;
  const constructors = [...state.methods.values()].filter((method) => method.name === '<init>');
  const makers = constructors.length > 0 ? constructors.flatMap((method) => units.of(method)[0].usedBy) : units.all;
  const factories = new Set(makers.filter((unit) => returnsState(unit) && isSmall(unit) && unit.classes.includes(state)));
  for (const factory of factories) {
    names.set(factory.method, name);
    for (const caller of factory.usedBy) if (returnsState(caller) && isSmall(caller)) factories.add(caller);
  }
}

export function nameMethods(units: Units, landmarks: Landmarks): MethodNames {
  const names: MethodNames = new Map();
  nameFragment(units, landmarks, names);
  nameLiveData(units, landmarks.get(LIVE_DATA), names);
  nameBuilder(units, landmarks, names);
  nameFactories(units, landmarks, 'MutableStateFlow', STATE_FLOW_IMPL, names);
  for (const [name, state] of Object.entries(COMPOSE_STATES)) nameFactories(units, landmarks, name, state, names);
  return names;
}
