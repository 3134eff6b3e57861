// Replaces each call of the runtime's `Links` by the access that it stands for: to an injected field, or to a member
// that javac would not let the runtime name. A member that is not public is reached through a bridge in its class.
import { Asm } from '../../formats/classfile/asm.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import { classNameOf, parseMethodType, slotCount } from '../../formats/classfile/descriptors.ts';
import { UNSAFE } from './atomics.ts';
import { rawClockName } from './clocks.ts';
import { editCalls, type JdkEditors } from './jdk-editors.ts';
import { CONDITION, LOCK_SYNC, SYNCHRONIZER } from './locks.ts';
import { DONT_INLINE, entryTypes, FORCE_INLINE, HIDDEN, INJECTED, INJECTED_FIELD, OBJECT, RUNTIME, STRING } from './runtime.ts';

const LINKS = `${RUNTIME}Links`;
const THREAD = 'java/lang/Thread';
const CLASS = 'java/lang/Class';
const FILE_DESCRIPTOR = 'java/io/FileDescriptor';
const COLLECTIONS = 'java/util/ImmutableCollections';
const LOOKUP = 'java/lang/invoke/MethodHandles$Lookup';
const MEMBER_NAME = 'java/lang/invoke/MemberName';
const REF_GET_FIELD = 1;
const REF_INVOKE_VIRTUAL = 5;
const REFERENCE = 'java/lang/ref/Reference';
const OWNABLE = 'java/util/concurrent/locks/AbstractOwnableSynchronizer';
const NODE = `${SYNCHRONIZER}$Node`;

/** In bytes of bytecode. */
const LONGEST_INLINED = 35;

/** Given the link's descriptor, returns the code that takes its arguments from the stack and leaves its result. */
type Link = (descriptor: string) => Asm;

function loadAs(parameters: readonly string[], types: readonly string[]): Asm {
  const code = new Asm();
  parameters.forEach((type, index) => {
    code.load(type, slotCount(parameters.slice(0, index)));
    if (index < types.length && types[index] !== type) code.checkCast(classNameOf(types[index]));
  });
  return code;
}

/** `IMPL_LOOKUP.resolveOrNull(kind, new MemberName(owner, name, type, kind))?.getDeclaringClass()`. */
function resolveDeclarer(kind: number, type: string): Asm {
  const [parameters, absent] = [[`L${CLASS};`, STRING, type], Symbol()];
  const code = new Asm().op('pop2', 'pop').getStatic(LOOKUP, 'IMPL_LOOKUP', `L${LOOKUP};`).push(kind);
  code.new(MEMBER_NAME).op('dup').loadAll(parameters, 0).push(kind);
  code.invokeSpecial(MEMBER_NAME, '<init>', `(${parameters.join('')}B)V`);
  code.invokeVirtual(LOOKUP, 'resolveOrNull', `(BL${MEMBER_NAME};)L${MEMBER_NAME};`).op('dup').jump('ifnull', absent);
  code.invokeVirtual(MEMBER_NAME, 'getDeclaringClass', `()L${CLASS};`).return(OBJECT);
  return code.label(absent, { stack: [`L${MEMBER_NAME};`] }).op('pop', 'aconst_null');
}

function linksOf(jdk: JdkEditors): Record<string, Link> {
  const hasVirtualThreads = jdk.classes.find('java/lang/VirtualThread') !== undefined;

  /** `body` gets the arguments on its stack, cast to `types` where the link cannot name those. */
  const bridge =
    (owner: string, name: string, body: Asm, types: readonly string[] = []): Link =>
    (descriptor) => {
      const editor = jdk.edit(owner);
      if (!editor.findMethod(INJECTED + name, descriptor)) {
        const { parameters, returns } = parseMethodType(descriptor);
        const code = loadAs(parameters, types).append(body).return(returns);
        const method = editor.addMethod(ACC.public | ACC.static | ACC.synthetic, INJECTED + name, descriptor, code);
        method.addAnnotation(HIDDEN);
        method.addAnnotation(FORCE_INLINE);
        editor.flags |= ACC.public;
      }
      return new Asm().invokeStatic(owner, INJECTED + name, descriptor);
    };

  const call = (owner: string, name: string, descriptor?: string): Link => {
    const method = jdk.edit(owner).method(name, descriptor);
    const isStatic = method.is(ACC.static);
    const ref = { owner, name, descriptor: method.descriptor };
    const body = new Asm().member({ op: isStatic ? 'invokestatic' : 'invokespecial', ref });
    return bridge(owner, `call$${name}`, body, entryTypes(owner, method));
  };

  const field = (owner: string, name: string, access: 'get' | 'put'): Link => {
    const member = jdk.edit(owner).findField(name);
    if (!member) throw new Error(`${owner} has no field ${name}.`);
    const ref = { owner, name, descriptor: member.descriptor };
    if (access === 'put') member.flags &= ~ACC.final;
    const isStatic = member.is(ACC.static);
    const body = new Asm().member({ op: `${access}${isStatic ? 'static' : 'field'}`, ref });
    return bridge(owner, `${access}$${name}`, body, [...(isStatic ? [] : [`L${owner};`]), member.descriptor]);
  };

  const injected = (owner: string, getter: string, setter: string, type: string): Record<string, Link> => {
    jdk.edit(owner).addField(ACC.public | INJECTED_FIELD, INJECTED + getter, type);
    return {
      [getter]: () => new Asm().getField(owner, INJECTED + getter, type),
      [setter]: () => new Asm().putField(owner, INJECTED + getter, type),
    };
  };

  const setIdCounter = new Asm().op('pop2').invokeStatic(UNSAFE, 'getUnsafe', `()L${UNSAFE};`);
  setIdCounter.invokeStatic(THREAD, 'getNextThreadIdOffset', '()J').load('J', 0).invokeVirtual(UNSAFE, 'putLong', '(JJ)V');
  const classPath = 'jdk/internal/loader/URLClassPath';
  const newClassPath = new Asm().op('pop2').new(classPath).op('dup').loadAll([STRING, 'Z'], 0);
  const crcOfArray = call('java/util/zip/CRC32', 'updateBytes0');
  const crcOfMemory = call('java/util/zip/CRC32', 'updateByteBuffer0');
  const oldReacquire = new Asm()
    .push(0)
    .push(0)
    .push(0)
    .push(0n)
    .invokeVirtual(SYNCHRONIZER, 'acquire', `(L${NODE};IZZZJ)I`)
    .op('pop');
  const removeWithTimeout = call('java/lang/ref/ReferenceQueue', `${INJECTED}remove`, `(J)L${REFERENCE};`);

  return {
    ...injected(THREAD, 'track', 'setTrack', `L${RUNTIME}Track;`),
    ...injected(THREAD, 'orderedTrack', 'setOrderedTrack', `L${RUNTIME}Track;`),
    ...injected(CLASS, 'classHash', 'setClassHash', 'I'),
    ...injected(CLASS, 'wordOffset', 'setWordOffset', 'I'),
    ...injected(CLASS, 'holderOffset', 'setHolderOffset', 'I'),
    ...injected(CLASS, 'referenceKind', 'setReferenceKind', 'I'),
    ...injected(CLASS, 'hashKind', 'setHashKind', 'I'),
    declarerOf: bridge(LOOKUP, 'declarerOf', resolveDeclarer(REF_INVOKE_VIRTUAL, 'Ljava/lang/invoke/MethodType;')),
    declarerOfField: bridge(LOOKUP, 'declarerOfField', resolveDeclarer(REF_GET_FIELD, `L${CLASS};`)),
    ...injected(FILE_DESCRIPTOR, 'isLive', 'setLive', 'Z'),
    setClassName: field(CLASS, 'name', 'put'),
    number: field(FILE_DESCRIPTOR, 'fd', 'get'),
    setNumber: field(FILE_DESCRIPTOR, 'fd', 'put'),
    appends: field(FILE_DESCRIPTOR, 'append', 'get'),
    setAppends: field(FILE_DESCRIPTOR, 'append', 'put'),
    loadLibrary: (descriptor) => call('java/lang/ClassLoader', 'loadLibrary', descriptor)(descriptor),
    nanoTime: () => new Asm().invokeStatic('java/lang/System', rawClockName('nanoTime'), '()J'),
    currentTimeMillis: () => new Asm().invokeStatic('java/lang/System', rawClockName('currentTimeMillis'), '()J'),
    crc: (descriptor) => (descriptor.startsWith('(I[B') ? crcOfArray : crcOfMemory)(descriptor),
    carrierThread: hasVirtualThreads
      ? call(THREAD, 'currentCarrierThread')
      : () => new Asm().invokeStatic(THREAD, 'currentThread', `()L${THREAD};`),
    isVirtual: () => (hasVirtualThreads ? new Asm().invokeVirtual(THREAD, 'isVirtual', '()Z') : new Asm().op('pop', 'iconst_0')),
    vmThread: field(THREAD, 'eetop', 'get'),
    randomProbe: field(THREAD, 'threadLocalRandomProbe', 'get'),
    setRandomProbe: field(THREAD, 'threadLocalRandomProbe', 'put'),
    randomSeed: field(THREAD, 'threadLocalRandomSeed', 'get'),
    setRandomSeed: field(THREAD, 'threadLocalRandomSeed', 'put'),
    secondaryRandomSeed: field(THREAD, 'threadLocalRandomSecondarySeed', 'get'),
    setSecondaryRandomSeed: field(THREAD, 'threadLocalRandomSecondarySeed', 'put'),
    threadLocals: field(THREAD, 'threadLocals', 'get'),
    setThreadLocals: field(THREAD, 'threadLocals', 'put'),
    allThreads: call(THREAD, 'getThreads'),
    threadId: field(THREAD, 'tid', 'get'),
    setThreadId: field(THREAD, 'tid', 'put'),
    setThreadName: field(THREAD, 'name', 'put'),
    setNextThreadId: hasVirtualThreads ? bridge(THREAD, 'setNextId', setIdCounter) : field(THREAD, 'threadSeqNumber', 'put'),
    setCollectionSalt: field(COLLECTIONS, 'SALT32L', 'put'),
    setCollectionsReversed: field(COLLECTIONS, 'REVERSE', 'put'),
    newClassPath: bridge(classPath, 'new', newClassPath.invokeSpecial(classPath, '<init>', `(${STRING}Z)V`)),
    setClassPath: call('jdk/internal/loader/BuiltinClassLoader', 'setClassPath'),
    poll: call('sun/nio/ch/PollSelectorImpl', 'poll'),
    runFinalizer: call('java/lang/ref/Finalizer', 'runFinalizer'),
    clear: call(REFERENCE, 'clear'),
    remove: removeWithTimeout,
    ...injected(SYNCHRONIZER, 'releasedAt', 'setReleasedAt', 'J'),
    isReentrantLock: bridge(LOCK_SYNC, 'isInstance', new Asm().instanceOf(LOCK_SYNC)),
    lockOwner: field(OWNABLE, 'exclusiveOwnerThread', 'get'),
    setLockOwner: field(OWNABLE, 'exclusiveOwnerThread', 'put'),
    lock: call(LOCK_SYNC, 'lock'),
    lockInterruptibly: call(LOCK_SYNC, 'lockInterruptibly'),
    tryLock: call(LOCK_SYNC, 'tryLock'),
    tryLockNanos: call(LOCK_SYNC, 'tryLockNanos'),
    signalNext: call(SYNCHRONIZER, 'signalNext'),
    enqueue: call(SYNCHRONIZER, 'enqueue'),
    nodeStatus: field(NODE, 'status', 'get'),
    canReacquire: call(CONDITION, 'canReacquire'),
    reacquire: jdk.edit(SYNCHRONIZER).findMethod('reacquire')
      ? call(SYNCHRONIZER, 'reacquire')
      : bridge(SYNCHRONIZER, 'reacquire', oldReacquire, [`L${SYNCHRONIZER};`, `L${NODE};`]),
    dispatchSignal: call('jdk/internal/misc/Signal', 'dispatch'),
    shutdown: call('java/lang/Shutdown', 'shutdown'),
    halt: call('java/lang/Shutdown', 'halt0'),
  };
}

/**
 * Also hides the runtime's frames from stack traces, and has the JIT compile each of its methods once. Left alone, the JIT
 * copies them into the program and into each other, which costs far more than the calls.
 */
export function linkRuntime(jdk: JdkEditors): void {
  const links = linksOf(jdk);
  for (const name of jdk.classes.names('java.base').filter((name) => name.startsWith(RUNTIME))) {
    const editor = jdk.edit(name);
    editCalls(
      editor,
      ({ owner }) => owner === LINKS,
      (code, call) => code.replace(call, links[call.ref.name](call.ref.descriptor)),
    );
    for (const method of editor.methods) {
      method.addAnnotation(HIDDEN);
      const isSmall = !method.is(ACC.public) && (method.readCode()?.bytecode.length ?? 0) <= LONGEST_INLINED;
      if (!isSmall && !method.annotations.includes(FORCE_INLINE)) method.addAnnotation(DONT_INLINE);
    }
  }
}
