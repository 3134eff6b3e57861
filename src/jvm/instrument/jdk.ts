// Rewrites a JDK into one that can record and replay. The runtime's hooks do nothing until it is asked to.
import { inTurns } from '../../base/turns.ts';
import { ClassEditor } from '../../formats/classfile/class-editor.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import { classify } from '../boundary/classify.ts';
import { hasInputs } from '../boundary/inputs.ts';
import type { Instrumented } from '../image/assemble.ts';
import type { JdkClasses } from '../jdk/classes.ts';
import { OrderedAtomics } from './atomics.ts';
import { CLOCK_FLAGS_FOR_17, interceptClocks, renameClocksInLibjava } from './clocks.ts';
import { definesClass, hookCode, noteNative, swapClass } from './code-hooks.ts';
import { Hierarchy } from './hierarchy.ts';
import { hookInputs } from './input-hooks.ts';
import { wrapInputs } from './input-wrappers.ts';
import { editCalls, JdkEditors } from './jdk-editors.ts';
import { hookLifecycle } from './lifecycle-hooks.ts';
import { linkRuntime } from './links.ts';
import { hookLocks } from './locks.ts';
import { hookManagement } from './management-hooks.ts';
import { hookReferences } from './reference-hooks.ts';
import { bracketCaches, bracketLoading } from './regions.ts';
import { hook } from './runtime.ts';
import { shortenFirstMapping } from './start-up.ts';
import { orderThreads } from './threads.ts';
import { READ_LOOP_FLAGS } from './volatiles.ts';

/** The JIT would drop the message and stack trace of a frequent exception, at a moment that replay cannot repeat. */
const FLAGS = ['-XX:-OmitStackTraceInFastThrow', ...READ_LOOP_FLAGS];

const isInstantClock = ({ owner, name }: MemberRef): boolean =>
  owner === 'jdk/internal/misc/VM' && name === 'getNanoTimeAdjustment';

/** The natives that are neither inputs nor on the stop list, by class. None of them may run unnoticed. */
function unsupportedNatives(classes: JdkClasses): Map<string, Set<string>> {
  const found = new Map<string, Set<string>>();
  for (const owner of classes.all()) {
    const natives = owner.methods.filter((member) => member.is(ACC.native) && classify(owner, member)?.status === 'unsupported');
    if (natives.length > 0) found.set(owner.name, new Set(natives.map(({ name }) => name)));
  }
  return found;
}

/** The rewrites that look at every class. The runtime's own are not there when they start. */
async function rewriteAll(jdk: JdkEditors, hierarchy: Hierarchy): Promise<void> {
  const atomics = new OrderedAtomics();
  const unsupported = unsupportedNatives(jdk.classes);
  const isUnsupported = ({ owner, name }: MemberRef): boolean => unsupported.get(owner)?.has(name) === true;
  for await (const original of inTurns(jdk.classes.all())) {
    const editor = new ClassEditor(original);
    const members = original.pool.members();
    const calls = (matches: (ref: MemberRef) => boolean, edit: Parameters<typeof editCalls>[2]): boolean => {
      const isCalled = members.some(matches);
      if (isCalled) editCalls(editor, matches, edit);
      return isCalled;
    };
    const changes = [
      orderThreads(editor, { hierarchy, atomics, orderFields: [] }),
      bracketLoading(editor, hierarchy, 'jdk'),
      calls(isInstantClock, (code, call) => code.replace(call, hook('Clocks.getNanoTimeAdjustment', '(J)J'))),
      calls(definesClass, swapClass),
      calls(isUnsupported, noteNative),
      hasInputs(original.name),
    ];
    if (changes.includes(true)) jdk.changed.set(original.name, editor);
  }
  jdk.changed.set(atomics.editor.name, atomics.editor);
}

export async function instrumentJdk(classes: JdkClasses, compiled: Promise<void>): Promise<Instrumented> {
  const lookup = classes.find.bind(classes);
  const jdk = new JdkEditors(classes);
  await rewriteAll(jdk, new Hierarchy(lookup));
  await compiled;
  for (const editor of jdk.changed.values()) wrapInputs(editor, lookup);
  for (const addHooks of [
    interceptClocks,
    hookInputs,
    hookLifecycle,
    hookReferences,
    hookLocks,
    hookManagement,
    hookCode,
    bracketCaches,
    linkRuntime,
  ]) {
    addHooks(jdk);
  }
  shortenFirstMapping(jdk);
  return {
    classes: new Map([...jdk.changed].map(([name, editor]) => [name, editor.toBytes()])),
    flags: classes.jdk.feature === 17 ? [...FLAGS, ...CLOCK_FLAGS_FOR_17] : FLAGS,
    libraries: new Map([['libjava.so', renameClocksInLibjava]]),
  };
}
