/** Jetpack's ways into the saved instance state: a SavedStateHandle, and providers in the saved-state registry. */
import type { Step, Thing } from '../../flow/heap.ts';
import type { MethodRef } from '../../flow/program.ts';
import { BUNDLE } from '../../platform/classes.ts';
import { isComposeState, SAVED_STATE_HANDLE } from '../../platform/jetpack.ts';

const LAMBDA_DEPTH = 2;

const takesHandle = ({ owner, parameters }: MethodRef): boolean =>
  owner.name === SAVED_STATE_HANDLE || parameters.includes(SAVED_STATE_HANDLE);

/** A LiveData, a flow or a state whose value a handle saves: it gave it out, or its `saveable` asked for it. */
export function isBackedByHandle({ origin, type }: Thing): boolean {
  const callsHandle = ({ external }: Step): boolean => external !== undefined && takesHandle(external);
  if (!origin) return false;
  // A lambda's body is a call or two away from the method that the library calls.
  const isAskedFor = ({ frame }: Step, depth: number): boolean =>
    frame.callers.some((call) => callsHandle(call) || (depth > 0 && !call.external && isAskedFor(call, depth - 1)));
  return callsHandle(origin) || (isComposeState(type) && isAskedFor(origin, LAMBDA_DEPTH));
}

/** By shape, since R8 renames the methods: only a write has no result. */
export function handleAccess({ external, writes }: Step): 'read' | 'write' | undefined {
  if (writes.some(({ owner }) => isBackedByHandle(owner))) return 'write';
  if (external?.owner.name !== SAVED_STATE_HANDLE || external.name === '<init>') return undefined;
  return external.returns === 'void' ? 'write' : 'read';
}

/** Whether a callback has the shape of a provider's `saveState`. */
export function providesState(callback: MethodRef): boolean {
  return callback.parameters.length === 0 && callback.returns === BUNDLE;
}

/** Whether a call is the registry's `consumeRestoredStateForKey`. */
export function consumesState(method: MethodRef | undefined): boolean {
  return method?.owner.definition !== undefined && method.descriptor === '(Ljava/lang/String;)Landroid/os/Bundle;';
}
