// The hooks at which a run, and each of its threads, starts, fails and ends.
import { Asm } from '../../formats/classfile/asm.ts';
import type { ClassEditor } from '../../formats/classfile/class-editor.ts';
import { atEntry, beforeReturns, editCalls, self, type JdkEditors } from './jdk-editors.ts';
import { callOwn, entryTypes, HIDDEN, hook, INJECTED, STRING, THROWABLE } from './runtime.ts';
import { leaveTaskScope } from './task-scopes.ts';

const THREAD = 'java/lang/Thread';
const starting = hook('Threads.starting', `(L${THREAD};)V`);

function hookRun(jdk: JdkEditors): void {
  jdk
    .edit('sun/launcher/LauncherHelper')
    .method('checkAndLoadMain')
    .editCode((code) => {
      code.atEntry(
        new Asm()
          .loadAll(['I', STRING], 1)
          .append(hook('Session.start', `(I${STRING})${STRING}`))
          .store(STRING, 2),
      );
      code.beforeReturns(new Asm().op('dup').append(hook('Session.mainClassLoaded', '(Ljava/lang/Class;)V')));
      code.finally(hook('Regions.resume'));
    });
  const shutdown = jdk.edit('java/lang/Shutdown');
  atEntry(shutdown.method('halt'), new Asm().load('I', 0).append(hook('Session.exiting', '(I)V')));
  atEntry(shutdown.method('shutdown'), hook('Visits.shutdown'));
  beforeReturns(shutdown.method('shutdown'), hook('Session.ended'));

  const signal = jdk.edit('jdk/internal/misc/Signal');
  signal.method('dispatch').editCode((code) => {
    code.atEntry(new Asm().load('I', 0).append(hook('Visits.signal', '(I)V')));
    code.finally(hook('Visits.leave'));
  });
  // From here on a second thread can start at any moment.
  atEntry(signal.method('handle'), hook('Order.activate'));

  const hooks = jdk.edit('java/lang/ApplicationShutdownHooks');
  atEntry(hooks.method('add'), new Asm().load(`L${THREAD};`, 0).append(hook('ShutdownHooks.adding', `(L${THREAD};)V`)));
  editCalls(
    hooks,
    ({ owner, name }) => owner === THREAD && (name === 'start' || name === 'join'),
    (code, call) => code.replace(call, hook(`ShutdownHooks.${call.ref.name}`, `(L${THREAD};)V`)),
  );

  const throwable = jdk.edit('java/lang/Throwable');
  const created = self().op('dup').getField(throwable.name, 'detailMessage', STRING);
  created.append(hook('Failures.created', `(${THROWABLE}${STRING})V`));
  for (const constructor of throwable.methods.filter(({ name }) => name === '<init>')) beforeReturns(constructor, created);
}

function hookPlatformThreads(thread: ClassEditor, ending: Asm): void {
  editCalls(
    thread,
    ({ name }) => name === 'start0',
    (code, call) => code.before(call, new Asm().op('dup').append(starting)),
  );
  atEntry(thread.method('exit'), ending);
  atEntry(
    thread.method('dispatchUncaughtException'),
    new Asm().load(THROWABLE, 1).append(hook('Failures.uncaught', `(${THROWABLE})V`)),
  );
}

function hookVirtualThreads(jdk: JdkEditors, thread: ClassEditor, ending: Asm): void {
  editCalls(
    thread,
    ({ name }) => name === 'inheritScopedValueBindings',
    (code, call) => code.after(call, self().append(starting)),
  );
  thread.method('run', '(Ljava/lang/Runnable;)V').editCode((code) => {
    code.atEntry(hook('Threads.running'));
    code.finally(ending);
  });
  for (const park of [thread.method('park'), thread.method('parkNanos')]) {
    const original = park.moveCodeTo(INJECTED + park.name);
    original.addAnnotation(HIDDEN);
    const returned = Symbol();
    const code = hook('Waits.parking', '()Z')
      .jump('ifeq', returned)
      .append(callOwn(thread.name, park, original));
    park.setCode(
      code
        .append(hook('Waits.parked'))
        .label(returned, { locals: entryTypes(thread.name, park) })
        .return('V'),
    );
  }
  editCalls(
    thread,
    ({ name, descriptor }) => name === 'getProperty' && descriptor === `(${STRING})${STRING}`,
    (code, call) => code.replace(call, hook('Threads.schedulerProperty', call.ref.descriptor)),
  );
  // A virtual thread would share its carrier's random probe, and carriers differ at replay.
  editCalls(
    jdk.edit('java/util/concurrent/ThreadLocalRandom'),
    ({ name }) => name === 'currentCarrierThread',
    (code, call) => code.replace(call, new Asm().op('pop').invokeStatic(THREAD, 'currentThread', `()L${THREAD};`)),
  );
}

function keepRandomSeeds(jdk: JdkEditors): void {
  const isUnseeded = Symbol();
  const test = hook('Threads.isSeeded', '()Z').jump('ifeq', isUnseeded).return('V').label(isUnseeded, {});
  atEntry(jdk.edit('java/util/concurrent/ThreadLocalRandom').method('localInit'), test);
}

export function hookLifecycle(jdk: JdkEditors): void {
  hookRun(jdk);
  keepRandomSeeds(jdk);
  const ending = leaveTaskScope(jdk).append(hook('Threads.ending'));
  hookPlatformThreads(jdk.edit(THREAD), ending);
  const virtualThread = jdk.editIfPresent('java/lang/VirtualThread');
  if (virtualThread) hookVirtualThreads(jdk, virtualThread, ending);
}
