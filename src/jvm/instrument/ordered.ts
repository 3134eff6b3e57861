// Which memory accesses are ordered between threads.
import { ACC } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import type { DeclaredField } from './hierarchy.ts';

/**
 * Classes whose synchronisation is left alone. They run the JVM's own machinery, mostly unlogged, and guard caches
 * whose order no program can see.
 */
const UNORDERED = new RegExp(
  [
    '^java/lang/(ref|reflect)/',
    '^java/lang/invoke/(?!VarHandle\\w+s\\$)',
    '^java/lang/(Class|ClassLoader|ClassValue|Module\\w*|Package|NamedPackage|Object|String|System|Throwable|Stack\\w+)\\b',
    '^java/lang/(Thread|VirtualThread|ThreadGroup|ThreadLocal)\\b',
    '^java/nio/Bits$',
    '^jdk/internal/(loader|module|ref|reflect|vm|perf|jimage)/',
    '^jdk/internal/misc/(Unsafe|VM|CDS|CarrierThread|InnocuousThread|Blocker)\\b',
    '^(sun/invoke|sun/reflect|jdk/jfr|jdk/vm/ci|sun/jvm/hotspot)/',
  ].join('|'),
);

/** All that is ordered of the thread classes: interrupts, and the monitor of `join`. */
const THREAD_METHODS = /^(interrupt|interrupted|isInterrupted|getAndClearInterrupt|blockedOn|join)$/;

/** Lock-free classes that race on plain fields and array elements by design, and rely on fences. */
const RACY = /^java\/util\/concurrent\/(ForkJoinPool|ConcurrentSkipListMap|Exchanger|SubmissionPublisher|atomic\/Striped64)\b/;

/** Schedulers of popular libraries, which by design pick the next worker through a plain counter. */
const RACY_IN_LIBRARIES = /^(reactor\/core\/scheduler\/ParallelScheduler|(io\/reactivex|rx)\/.*\$FixedSchedulerPool)$/;

export function isOrderedMethod(owner: string, method: string): boolean {
  // From JDK 24 on, every plain access through this class first reads a volatile flag.
  if (owner === 'sun/misc/Unsafe' && method === 'isMemoryAccessWarned') return false;
  if (owner === 'java/lang/Object') return method === 'toString';
  return !UNORDERED.test(owner) || (/^java\/lang\/(Virtual)?Thread$/.test(owner) && THREAD_METHODS.test(method));
}

/** `named` lists the packages and classes, by binary name, whose plain fields the user wants ordered too. */
export function isRacyClass(owner: string, named: readonly string[]): boolean {
  const isNamed = (name: string): boolean =>
    /^([/$]|$)/.test(owner.slice(name.length)) && owner.startsWith(name.replaceAll('.', '/'));
  return /^(java|jdk|sun)\//.test(owner) ? RACY.test(owner) : RACY_IN_LIBRARIES.test(owner) || named.some(isNamed);
}

/** An application's method that calls a fence synchronises through the plain fields that it uses. */
export function isFence({ owner, name }: MemberRef): boolean {
  return name.endsWith('Fence') && (owner === 'java/lang/invoke/VarHandle' || owner === 'sun/misc/Unsafe');
}

export function isOrderedField({ declaredIn, name, flags }: DeclaredField, named: readonly string[]): boolean {
  if (flags & ACC.volatile) return !UNORDERED.test(declaredIn) || name === 'interrupted';
  return !(flags & ACC.final) && isRacyClass(declaredIn, named);
}
