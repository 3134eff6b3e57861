// A thread leaves its `StructuredTaskScope` after its last line, and a virtual one does so on its carrier, where nothing is
// recorded. The scope's owner waits for that, so these rewrites make the thread leave while it still has its track.
import { Asm } from '../../formats/classfile/asm.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import { atEntry, self, type JdkEditors } from './jdk-editors.ts';
import { INJECTED, OBJECT } from './runtime.ts';

const THREAD = 'java/lang/Thread';
const FLOCK = 'jdk/internal/misc/ThreadFlock';
const CONTAINER = 'jdk/internal/vm/ThreadContainer';
const LEAVE = `${INJECTED}leaveScope`;

/** The JDK's own call then comes second, and must do nothing. */
function ignoreSecondExit(jdk: JdkEditors): void {
  const isMember = Symbol();
  const test = self().getField(FLOCK, 'threads', 'Ljava/util/Set;').load(OBJECT, 1);
  test
    .member({
      op: 'invokeinterface',
      ref: { owner: 'java/util/Set', name: 'contains', descriptor: `(${OBJECT})Z`, isInterface: true },
    })
    .jump('ifne', isMember)
    .return('V');
  atEntry(jdk.edit(FLOCK).method('onExit'), test.label(isMember, {}));
}

/** Returns the code that makes the current thread leave its scope, if it has one. */
export function leaveTaskScope(jdk: JdkEditors): Asm {
  if (!jdk.classes.find(FLOCK)) return new Asm();
  ignoreSecondExit(jdk);
  const done = Symbol();
  const container = self().getField(THREAD, 'container', `L${CONTAINER};`);
  const code = new Asm().append(container).jump('ifnull', done);
  code.append(container).invokeVirtual(CONTAINER, 'owner', `()L${THREAD};`).jump('ifnull', done);
  const exit = jdk.classes.get(CONTAINER).findMethod('remove', `(L${THREAD};)V`) ? 'remove' : 'onExit';
  code.append(container).append(self()).invokeVirtual(CONTAINER, exit, `(L${THREAD};)V`);
  jdk.edit(THREAD).addMethod(ACC.final | ACC.synthetic, LEAVE, '()V', code.label(done, {}).return('V'));
  return new Asm().invokeStatic(THREAD, 'currentThread', `()L${THREAD};`).invokeVirtual(THREAD, LEAVE, '()V');
}
