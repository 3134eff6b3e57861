// Sends what `ReentrantLock` and its conditions ask of their synchronizer to the runtime's `Locks`, `Conditions` and
// `LockAnswers`, which order such a lock whole.
import { Asm } from '../../formats/classfile/asm.ts';
import type { CodeEditor } from '../../formats/classfile/code-editor.ts';
import { isReference, parseMethodType } from '../../formats/classfile/descriptors.ts';
import type { InvokeInstruction } from '../../formats/classfile/instructions.ts';
import { editCalls, self, type JdkEditors } from './jdk-editors.ts';
import { hook, OBJECT } from './runtime.ts';

export const SYNCHRONIZER = 'java/util/concurrent/locks/AbstractQueuedSynchronizer';
export const CONDITION = `${SYNCHRONIZER}$ConditionObject`;
const LOCK = 'java/util/concurrent/locks/ReentrantLock';
export const LOCK_SYNC = `${LOCK}$Sync`;
const SYNC = `L${SYNCHRONIZER};`;

const OPERATIONS = /^(lock|lockInterruptibly|tryLock|tryLockNanos|release)$/;
const QUESTIONS = /^(isLocked|getOwner|hasQueuedThreads|isQueued|getQueueLength|getQueuedThreads)$/;

/** Leaves a copy of the synchronizer under the receiver. */
const asking = (): Asm => new Asm().op('dup', 'dup').append(hook('LockAnswers.asking', `(${SYNC})V`));

function hookOperation(code: CodeEditor, call: InvokeInstruction): void {
  code.replace(call, hook(`Locks.${call.ref.name}`, call.ref.descriptor.replace('(', `(${SYNC}`)));
}

function hookQuestion(code: CodeEditor, call: InvokeInstruction): void {
  const { parameters, returns } = parseMethodType(call.ref.descriptor);
  if (parameters.length === 0) {
    code.before(call, asking());
  } else {
    // A null thread must throw before the track is paused.
    const thread = code.scratchLocals(OBJECT);
    const checked = new Asm().op('dup').invokeStatic('java/util/Objects', 'requireNonNull', `(${OBJECT})${OBJECT}`).op('pop');
    code.before(call, checked.store(OBJECT, thread).append(asking()).load(OBJECT, thread));
  }
  const answer = isReference(returns) ? returns : 'I';
  code.after(call, new Asm().op('swap').append(hook('LockAnswers.answered', `(${answer}${SYNC})${answer}`)));
}

function hookConditionStep(code: CodeEditor, call: InvokeInstruction): void {
  const reacquire = hook('Conditions.reacquire', `(${SYNC}${OBJECT}I)V`);
  switch (call.ref.name) {
    case 'release':
      return hookOperation(code, call);
    case 'enqueue':
      return code.replace(call, hook('Conditions.enqueue', `(${SYNC}${OBJECT})V`));
    case 'canReacquire':
      code.before(call, self().getField(CONDITION, 'this$0', SYNC));
      return code.replace(call, hook('Conditions.canReacquire', `(${OBJECT}${OBJECT}${SYNC})Z`));
    case 'reacquire':
      return code.replace(call, reacquire);
    case 'acquire':
      // Older JDKs pass three flags and a time, all zero, and ignore the result.
      return code.replace(call, new Asm().op('pop2', 'pop2', 'pop').append(reacquire).push(1));
    case 'tryInitializeHead':
      code.before(call, asking());
      return code.after(call, new Asm().op('swap').append(hook('LockAnswers.asked', `(${SYNC})V`)));
  }
}

export function hookLocks(jdk: JdkEditors): void {
  const lock = jdk.edit(LOCK);
  editCalls(lock, ({ owner, name }) => owner === LOCK_SYNC && OPERATIONS.test(name), hookOperation);
  editCalls(lock, ({ owner, name }) => owner === LOCK_SYNC && QUESTIONS.test(name), hookQuestion);
  editCalls(jdk.edit(CONDITION), ({ owner }) => owner === SYNCHRONIZER || owner === CONDITION, hookConditionStep);
}
