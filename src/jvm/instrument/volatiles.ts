// Adds the hooks of the runtime's `Order` to volatile fields. The original instruction stays in place, so a null
// receiver throws what it threw before.
//
//   write:  Order.writing(object); object.field = value; Order.written(object)
//   read:   value = object.field; if (Order.isActive()) do value = object.field while (!Order.read(object))
//
// The test and the loop are methods of their own, since a branch in the middle of a method would need its stack-map frame inferred.
import { Asm } from '../../formats/classfile/asm.ts';
import type { ClassEditor, MethodEditor } from '../../formats/classfile/class-editor.ts';
import { ACC, type ClassFile, type Member } from '../../formats/classfile/class-file.ts';
import type { CodeEditor } from '../../formats/classfile/code-editor.ts';
import type { FieldInstruction, Instruction } from '../../formats/classfile/instructions.ts';
import type { DeclaredField, Hierarchy } from './hierarchy.ts';
import { isOrderedField } from './ordered.ts';
import { hook, INJECTED, INJECTED_FIELD, OBJECT } from './runtime.ts';
import { siteOf } from './sites.ts';

const FIRST_WITH_INTERFACE_CODE = 52;
const PUSHES_ONE_VALUE = /^([ailfd]load(_\d)?|[ailfd]const_.+|[bs]ipush|ldc.*)$/;

const WORD = `${INJECTED}word`;
const READ_LOOP = `${INJECTED}loop$`;

/** The JVM heeds no annotation in an application's classes, so a flag keeps the loops from being inlined. */
export const READ_LOOP_FLAGS: readonly string[] = ['-XX:CompileCommand=quiet', `-XX:CompileCommand=dontinline,*.${READ_LOOP}*`];

export interface FieldContext {
  readonly hierarchy: Hierarchy;
  /** The packages and classes of `--order-fields`. */
  readonly orderFields: readonly string[];
}

/** A method body that returns the result of `ordered` once threads are being ordered, and that of `plain` until then. */
export function ifOrdering(ordered: Asm, plain: Asm, returns: string): Asm {
  const isActive = Symbol();
  return hook('Order.isActive', '()Z')
    .jump('ifne', isActive)
    .append(plain)
    .return(returns)
    .label(isActive, {})
    .append(ordered)
    .return(returns);
}

/** Takes an object, an offset or a word, and a site. */
export const askOrder = (method: 'read' | 'readWithWord'): Asm => hook(`Order.${method}`, `(${OBJECT}JI)Z`);

/** A method body. `counts` ends with `askOrder`. */
export function readUntilItCounts(read: Asm, counts: Asm, type: string): Asm {
  const [again, done] = [Symbol(), Symbol()];
  const code = new Asm().label(again, {}).append(read).append(counts).jump('ifne', done);
  return code
    .pop(type)
    .jump('goto', again)
    .label(done, { stack: [type] })
    .return(type);
}

const packageOf = (name: string): string => name.slice(0, name.lastIndexOf('/') + 1);

function needsWord(owner: ClassFile, orderFields: readonly string[]): boolean {
  const isOrdered = ({ name, flags }: Member): boolean => isOrderedField({ declaredIn: owner.name, name, flags }, orderFields);
  return owner.fields.some((field) => !field.is(ACC.static) && isOrdered(field));
}

/** Gives a class that declares ordered fields the word in which `Order` keeps the state of each instance. */
export function addOrderWord(editor: ClassEditor, orderFields: readonly string[]): void {
  if (needsWord(editor.original, orderFields)) editor.addField(ACC.private | INJECTED_FIELD, WORD, 'J');
}

/** Code that asks whether a read of `field` counts. A class can spare the runtime the search for its own word. */
function readCounts(editor: ClassEditor, field: DeclaredField, { hierarchy, orderFields }: FieldContext): Asm {
  const site = siteOf(editor.name, field.name);
  if (field.flags & ACC.static) return new Asm().op('aconst_null').push(0n).push(site).append(askOrder('read'));
  const object = new Asm().load(OBJECT, 0);
  const isOwn = field.declaredIn === editor.name && (field.flags & ACC.volatile) !== 0;
  return isOwn && !hierarchy.superclasses(editor.name).some((found) => needsWord(found, orderFields))
    ? object.op('dup').getField(editor.name, WORD, 'J').push(site).append(askOrder('readWithWord'))
    : object.push(0n).push(site).append(askOrder('read'));
}

function orderedRead(editor: ClassEditor, instruction: FieldInstruction, field: DeclaredField, context: FieldContext): Asm {
  const { owner, name, descriptor: type } = instruction.ref;
  const isStatic = instruction.op === 'getstatic';
  // The verifier allows a protected field of another package only through the current class.
  const isForeign = (field.flags & ACC.protected) !== 0 && packageOf(field.declaredIn) !== packageOf(editor.name);
  const receiver = isStatic ? [] : [`L${isForeign ? editor.name : owner};`];
  const suffix = `${field.declaredIn.replaceAll('/', '$')}$${name}`;
  const [gate, loop] = [`${INJECTED}read$${suffix}`, READ_LOOP + suffix];
  const [gateType, loopType] = [`(${receiver.join('')}${type})${type}`, `(${receiver.join('')})${type}`];
  const call = (method: string, descriptor: string): Asm =>
    new Asm().invokeStatic(editor.name, method, descriptor, editor.original.is(ACC.interface));
  if (!editor.findMethod(gate, gateType)) {
    const flags = ACC.private | ACC.static | ACC.synthetic;
    const read = new Asm().loadAll(receiver, 0).member(instruction);
    editor.addMethod(flags, loop, loopType, readUntilItCounts(read, readCounts(editor, field, context), type));
    const ordered = new Asm().loadAll(receiver, 0).append(call(loop, loopType));
    editor.addMethod(flags, gate, gateType, ifOrdering(ordered, new Asm().load(type, receiver.length), type));
  }
  return call(gate, gateType);
}

function orderWrite(code: CodeEditor, instruction: FieldInstruction, site: number): void {
  const type = instruction.ref.descriptor;
  const call = (method: string): Asm => new Asm().push(site).append(hook(method, `(${OBJECT}I)V`));
  if (instruction.op === 'putstatic') {
    // Reading the field first runs its class's initialiser, which must not run while the word is locked.
    const initialise = new Asm().member({ op: 'getstatic', ref: instruction.ref }).pop(type);
    code.before(instruction, initialise.op('aconst_null').append(call('Order.writing')));
    code.after(instruction, new Asm().op('aconst_null').append(call('Order.written')));
    return;
  }
  const value = code.scratchLocals(type);
  code.before(instruction, new Asm().store(type, value).op('dup', 'dup').append(call('Order.writingField')).load(type, value));
  code.after(instruction, call('Order.written'));
}

/** Whether a constructor's write is to its own object, which no other thread knows yet, and which may be no `Object` yet. */
function initialisesOwnField(editor: ClassEditor, instructions: readonly Instruction[], index: number): boolean {
  let pendingObjects = 0;
  const superCall = instructions.findIndex((instruction) => {
    if (instruction.op === 'new') pendingObjects++;
    return instruction.kind === 'invoke' && instruction.ref.name === '<init>' && pendingObjects-- === 0;
  });
  const { ref } = instructions[index] as FieldInstruction;
  const isPlainAssignment = instructions[index - 2]?.op === 'aload_0' && PUSHES_ONE_VALUE.test(instructions[index - 1].op);
  return ref.owner === editor.name && (index < superCall || isPlainAssignment);
}

export function orderVolatile(
  editor: ClassEditor,
  method: MethodEditor,
  code: CodeEditor,
  index: number,
  field: DeclaredField,
  context: FieldContext,
): void {
  const instruction = code.instructions[index] as FieldInstruction;
  if (instruction.op === 'putfield' && method.name === '<init>' && initialisesOwnField(editor, code.instructions, index)) return;
  if (instruction.op === 'putfield' || instruction.op === 'putstatic') {
    orderWrite(code, instruction, siteOf(editor.name, method.name, instruction.offset));
  } else if (!editor.original.is(ACC.interface) || editor.original.majorVersion >= FIRST_WITH_INTERFACE_CODE) {
    if (instruction.op === 'getfield') code.before(instruction, new Asm().op('dup'));
    code.after(instruction, orderedRead(editor, instruction, field, context));
  }
}

/** An element's type is not known here, so a read cannot loop. It locks the word as a write does. */
export function orderElement(code: CodeEditor, instruction: Instruction, site: number): void {
  const operands = instruction.op === 'aastore' ? [OBJECT, 'I', OBJECT] : [OBJECT, 'I'];
  const first = code.scratchLocals(...operands);
  const call = (method: string): Asm =>
    new Asm()
      .loadAll([OBJECT, 'I'], first)
      .push(site)
      .append(hook(`Order.${method}`, `(${OBJECT}II)V`));
  code.before(instruction, new Asm().storeAll(operands, first).append(call('usingElement')).loadAll(operands, first));
  code.after(instruction, call('usedElement'));
}
