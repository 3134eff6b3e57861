/**
 * Kotlin's coroutines. A suspending lambda copies itself for each run and passes itself to whatever it waits for, so that it
 * can be resumed. Its code is solved once for all its runs and resumptions, so both are left out.
 */
import type { Step, Thing } from '../../flow/heap.ts';
import { OBJECT } from '../../flow/names.ts';
import type { Method, Type } from '../../flow/program.ts';
import { CONTINUATION } from '../../platform/jetpack.ts';

/** The lambda itself, if `step` allocates a copy of it. */
export function copiedCoroutine({ frame: { receiver, body } }: Step, type: Type): Thing | undefined {
  const isCreate = body.method.returns !== OBJECT && body.method.name !== '<init>';
  return receiver?.type === type && type.is(CONTINUATION) && isCreate ? receiver : undefined;
}

/** Whether a callback of an object that `step` passes on would only resume a coroutine. */
export function onlyResumes(step: Step, thing: Thing, callback: Method): boolean {
  if (!thing.type.is(CONTINUATION)) return false;
  return thing === step.frame.receiver || thing.type.program.type(CONTINUATION).methods.has(callback.key);
}
