// Every atomic of the JDK, and every `VarHandle`, ends in a call of its internal `Unsafe`. Those calls are sent to a
// generated class, which puts the hooks of `Order` around them.
import { Asm } from '../../formats/classfile/asm.ts';
import { ClassEditor } from '../../formats/classfile/class-editor.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import { parseMethodType, slotCount } from '../../formats/classfile/descriptors.ts';
import { DONT_INLINE, FORCE_INLINE, HIDDEN, hook, OBJECT, RUNTIME } from './runtime.ts';
import { askOrder, ifOrdering, readUntilItCounts } from './volatiles.ts';

export const UNSAFE = 'jdk/internal/misc/Unsafe';
const READ = /^get(?!And)\w+(Volatile|Acquire|Opaque)$/;
const WRITE = /^(put\w+(Volatile|Release|Opaque)|(weakC|c)ompareAnd\w+|getAnd\w+)$/;

const PLAIN = /^(get|put)(Reference|Int|Long)$/;

export function isAtomic({ owner, name }: MemberRef, orPlain: boolean): boolean {
  return owner === UNSAFE && (READ.test(name) || WRITE.test(name) || (orPlain && PLAIN.test(name)));
}

export class OrderedAtomics {
  readonly editor: ClassEditor = ClassEditor.create(ACC.public | ACC.final | ACC.super, `${RUNTIME}OrderedAtomics`);

  /** The code that replaces a call for which `isAtomic` holds. */
  call(ref: MemberRef, site: number): Asm {
    const descriptor = ref.descriptor.replace('(', `(L${UNSAFE};`).replace(')', 'I)');
    if (!this.editor.findMethod(ref.name, descriptor)) this.#add(ref, descriptor);
    return new Asm().push(site).invokeStatic(this.editor.name, ref.name, descriptor);
  }

  #add(ref: MemberRef, descriptor: string): void {
    const { parameters, returns } = parseMethodType(descriptor);
    const access = (name: string): Asm =>
      new Asm().loadAll(parameters.slice(0, -1), 0).invokeVirtual(UNSAFE, name, ref.descriptor);
    const place = new Asm().loadAll([OBJECT, 'J'], 1).load('I', slotCount(parameters) - 1);
    const order = (method: string): Asm => new Asm().append(place).append(hook(`Order.${method}`, `(${OBJECT}JI)V`));
    // A weak compare-and-set may fail for no reason, which replay could not repeat.
    const strong = access(ref.name.replace(/^weakC(ompareAndSet\w+?)(Plain|Acquire|Release)?$/, 'c$1'));
    const isWrite = WRITE.test(ref.name) || ref.name.startsWith('put');
    const body = isWrite
      ? order('writing').append(strong).append(order('written')).return(returns)
      : readUntilItCounts(strong, new Asm().append(place).append(askOrder('read')), returns);
    const ordered = this.editor.addMethod(ACC.private | ACC.static, `${ref.name}InOrder`, descriptor, body);
    const callOrdered = new Asm().loadAll(parameters, 0).invokeStatic(this.editor.name, ordered.name, descriptor);
    const gate = this.editor.addMethod(
      ACC.public | ACC.static,
      ref.name,
      descriptor,
      ifOrdering(callOrdered, access(ref.name), returns),
    );
    for (const annotation of [HIDDEN, DONT_INLINE]) ordered.addAnnotation(annotation);
    for (const annotation of [HIDDEN, FORCE_INLINE]) gate.addAnnotation(annotation);
  }
}
