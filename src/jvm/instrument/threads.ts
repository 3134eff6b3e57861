// The rewrite that JDK and application classes share: the hooks that order threads.
import type { ClassEditor, MethodEditor } from '../../formats/classfile/class-editor.ts';
import { ACC, type ClassFile } from '../../formats/classfile/class-file.ts';
import type { CodeEditor } from '../../formats/classfile/code-editor.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import type { InvokeInstruction } from '../../formats/classfile/instructions.ts';
import { isAtomic, type OrderedAtomics } from './atomics.ts';
import { callHook } from './call-hooks.ts';
import type { DeclaredField, Hierarchy } from './hierarchy.ts';
import { finishMonitors, isSynchronized, orderMonitors } from './monitors.ts';
import { isFence, isOrderedField, isOrderedMethod, isRacyClass } from './ordered.ts';
import { hook } from './runtime.ts';
import { siteOf } from './sites.ts';
import { addOrderWord, orderElement, orderVolatile, type FieldContext } from './volatiles.ts';

const THREAD = 'java/lang/Thread';
const MONITORENTER = 0xc2;
const MONITOREXIT = 0xc3;

export interface ThreadContext extends FieldContext {
  /** Only the JDK can call its internal `Unsafe`. */
  readonly atomics?: OrderedAtomics;
}

function orderedField({ hierarchy, orderFields }: ThreadContext, ref: MemberRef, isFenced: boolean): DeclaredField | undefined {
  const field = hierarchy.field(ref);
  return field && (isOrderedField(field, orderFields) || (isFenced && !(field.flags & ACC.final))) ? field : undefined;
}

function isHookedMember(context: ThreadContext, ref: MemberRef): boolean {
  if (!ref.descriptor.startsWith('(')) return orderedField(context, ref, false) !== undefined;
  return isAtomic(ref, false) || isFence(ref) || callHook(context.hierarchy, ref, false) !== undefined;
}

function hookCall(code: CodeEditor, call: InvokeInstruction, hierarchy: Hierarchy, isOrdered: boolean): void {
  const found = callHook(hierarchy, call.ref, call.op === 'invokespecial');
  if (!found || !(isOrdered || found.isAlwaysNeeded)) return;
  if (found.place === 'instead') code.replace(call, found.code);
  else code[found.place](call, found.code);
}

function hookInstructions(editor: ClassEditor, method: MethodEditor, code: CodeEditor, context: ThreadContext): void {
  const isOrdered = isOrderedMethod(editor.name, method.name);
  const isRacy = isRacyClass(editor.name, context.orderFields);
  const isFenced = !context.atomics && code.instructions.some((step) => step.kind === 'invoke' && isFence(step.ref));
  code.instructions.forEach((instruction, index) => {
    const site = (): number => siteOf(editor.name, method.name, instruction.offset);
    if (instruction.kind === 'field') {
      const field = isOrdered && orderedField(context, instruction.ref, isFenced);
      if (field) orderVolatile(editor, method, code, index, field, context);
    } else if (instruction.kind !== 'invoke') {
      if (isRacy && (instruction.op === 'aaload' || instruction.op === 'aastore')) orderElement(code, instruction, site());
    } else if (context.atomics && isOrdered && isAtomic(instruction.ref, isRacy)) {
      code.replace(instruction, context.atomics.call(instruction.ref, site()));
    } else {
      hookCall(code, instruction, context.hierarchy, isOrdered);
    }
  });
}

/** Looks at bytes, which is far quicker than decoding the code, and errs on the side of yes. */
function mayLock(method: MethodEditor): boolean {
  const bytecode = method.readCode()?.bytecode;
  return isSynchronized(method) || (bytecode !== undefined && bytecode.includes(MONITORENTER) && bytecode.includes(MONITOREXIT));
}

function startsThread(original: ClassFile, method: MethodEditor, hierarchy: Hierarchy): boolean {
  const isRun = method.name === 'run' && method.descriptor === '()V' && !method.is(ACC.static);
  return isRun && hierarchy.extends(original.name, THREAD);
}

/** Returns whether the class changed. */
export function orderThreads(editor: ClassEditor, context: ThreadContext): boolean {
  const { original } = editor;
  const hasHookedMembers = original.pool.members().some((ref) => isHookedMember(context, ref));
  let changed = false;
  for (const method of editor.methods.slice()) {
    const mayTakeMonitor = isOrderedMethod(editor.name, method.name) && mayLock(method);
    const isThreadBody = startsThread(original, method, context.hierarchy);
    if (!hasHookedMembers && !mayTakeMonitor && !isThreadBody) continue;
    let locks = false;
    const edited = method.editCode((code) => {
      if (isThreadBody) code.atEntry(hook('Threads.running'));
      hookInstructions(editor, method, code, context);
      locks = mayTakeMonitor && orderMonitors(editor, method, code);
    });
    if (locks) finishMonitors(editor, method);
    changed ||= edited;
  }
  addOrderWord(editor, context.orderFields);
  return changed || editor.fields.length > original.fields.length;
}
