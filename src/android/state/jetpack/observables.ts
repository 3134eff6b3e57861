/**
 * LiveData, StateFlow and Compose's states. Each is a box whose contents are its value, and a view of one, such as
 * `asStateFlow()` or `collectAsState()`, is the box itself. Where R8 has renamed their methods, the shape tells a write.
 */
import { CONTENTS, NOTHING, objectsOf, type Step, type Thing, type Things } from '../../flow/heap.ts';
import { isPrimitive, isRenamed, OBJECT } from '../../flow/names.ts';
import type { Field, MethodRef, Type } from '../../flow/program.ts';
import type { Solver } from '../../flow/solver.ts';
import {
  COMPOSE_STATES,
  isComposable,
  isComposeState,
  isObservable,
  LIVE_DATA,
  STATE_FLOW_IMPL,
} from '../../platform/jetpack.ts';

const FACTORIES = new Map(Object.entries({ ...COMPOSE_STATES, MutableStateFlow: STATE_FLOW_IMPL }));
/** A state stands for its own setter too, so it can be invoked. */
const WRITES = /^(set\w*Value|postValue|emit|tryEmit|compareAndSet|invoke)$/;
const VIEWS = /^(as(StateFlow|SharedFlow|Flow|LiveData)|(collect|observe)AsState\w*)(\$default)?$/;

const isCollection = (type: Type): boolean => type.is('java.util.Collection') || type.is('java.util.Map');

/** Which argument is the new value, if the call sets one. */
function writtenArgument(method: MethodRef): number | undefined {
  const { name, parameters, returns } = method;
  const isValue = parameters.length > 0 && parameters.every((type) => type === OBJECT || isPrimitive(type));
  const isSetter = isValue && returns === (parameters.length === 1 ? 'void' : 'boolean');
  if (!WRITES.test(name) && !(isRenamed(method) && isSetter)) return undefined;
  return isValue ? parameters.length - 1 : 0;
}

function givesSetter(method: MethodRef): boolean {
  const { name, owner, parameters, returns } = method;
  const isShaped =
    isRenamed(method) && parameters.length === 0 && isComposeState(owner) && owner.program.type(returns).isInterface;
  return name === 'component2' || isShaped;
}

function create(solver: Solver, step: Step, method: MethodRef, className: string): Things {
  const { program } = solver;
  const type = program.type(className).definition ? program.type(className) : program.type(method.returns);
  const box = solver.make(step, type, true);
  solver.write(step, box.cell(CONTENTS), isCollection(type) ? NOTHING : step.argument(0));
  return [box];
}

/** The result of a call that makes, sets or views an observable. Any other is left to the model of library calls. */
export function observableCall(solver: Solver, step: Step, method: MethodRef): Things | undefined {
  const boxes = (index: number): Thing[] => objectsOf(step.input(index)).filter(({ type }) => isObservable(type));
  if (step.isStatic) {
    const className = FACTORIES.get(method.name.replace('$default', ''));
    if (className) return create(solver, step, method, className);
    const returned = solver.program.type(method.returns);
    const isView = VIEWS.test(method.name) || (isComposable(method) && isComposeState(returned));
    const viewed = isView ? step.node.inputs.flatMap((_, index) => boxes(index)) : NOTHING;
    return viewed.length > 0 ? viewed : undefined;
  }
  const receivers = boxes(0).filter(({ type }) => !isCollection(type));
  if (receivers.length > 0 && givesSetter(method)) return receivers;
  const index = method.name === '<init>' && method.parameters.length > 0 ? 0 : writtenArgument(method);
  if (receivers.length === 0 || index === undefined) return undefined;
  for (const box of receivers) solver.write(step, box.cell(CONTENTS), step.argument(index));
  return NOTHING;
}

/** R8 inlines `postValue`, which leaves the value going into a field of the LiveData. */
export function observablePut(solver: Solver, step: Step, field: Field): void {
  if (field.type !== OBJECT || !field.owner.is(LIVE_DATA) || step.frame.body.method.name === '<init>') return;
  for (const box of objectsOf(step.input(1))) solver.write(step, box.cell(CONTENTS), step.input(0));
}
