import type { Step, Thing } from '../../flow/heap.ts';
import { isRenamed } from '../../flow/names.ts';
import type { Method } from '../../flow/program.ts';
import type { Solver } from '../../flow/solver.ts';
import { RESULT_TYPES } from '../../platform/jetpack.ts';
import { signatureOf } from '../compose/lambdas.ts';

/** Whether a call registers an `ActivityResultCallback` whose name is gone. What the callback casts its argument to tells. */
export function receivesResult(solver: Solver, step: Step, thing: Thing, callback: Method): boolean {
  // Where R8 has inlined the registration, the callback goes to the constructor of the registry's observer.
  const isNameless = isRenamed(step.external!) || step.external!.name === '<init>';
  if (!isNameless || !isRenamed(callback) || callback.descriptor !== '(Ljava/lang/Object;)V') return false;
  const result = signatureOf(solver, step, thing, callback)?.parameters[0];
  return result !== undefined && RESULT_TYPES.includes(result.name);
}
