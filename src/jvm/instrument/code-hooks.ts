// The hooks through which the runtime sees code arrive: classes as they are defined or reflected on, and native code.
import { Asm } from '../../formats/classfile/asm.ts';
import type { ClassEditor } from '../../formats/classfile/class-editor.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import type { CodeEditor } from '../../formats/classfile/code-editor.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import { parseMethodType, slotCount } from '../../formats/classfile/descriptors.ts';
import type { InvokeInstruction } from '../../formats/classfile/instructions.ts';
import { atEntry, beforeReturns, editCalls, self, type JdkEditors } from './jdk-editors.ts';
import { hook, OBJECT, STRING } from './runtime.ts';

const CLASS_LOADER = 'java/lang/ClassLoader';

export function definesClass({ owner, name }: MemberRef): boolean {
  return owner === CLASS_LOADER && /^defineClass\d$/.test(name);
}

/** The three natives take a loader first, then a name, the bytes, an offset and a length. */
export function swapClass(code: CodeEditor, call: InvokeInstruction): void {
  const { parameters } = parseMethodType(call.ref.descriptor);
  const first = code.newLocals(...parameters);
  const name = first + parameters.indexOf(STRING);
  const [bytes, offset, length] = [name + 1, name + 2, name + 3];
  const swap = new Asm().storeAll(parameters, first);
  if (parameters.includes('[B')) {
    const flags = call.ref.name === 'defineClass0' ? new Asm().load('I', first + slotCount(parameters) - 2) : new Asm().push(0);
    swap.load(OBJECT, first).loadAll([STRING, '[B', 'I', 'I'], name).append(flags);
    swap.append(hook('ApplicationClasses.swap', `(L${CLASS_LOADER};${STRING}[BIII)[B`));
    for (const [part, slot] of Object.entries({ offset, length })) {
      swap
        .op('dup')
        .load('[B', bytes)
        .load('I', slot)
        .append(hook(`ApplicationClasses.${part}`, '([B[BI)I'))
        .store('I', slot);
    }
    swap.store('[B', bytes);
  } else {
    const source = first + slotCount(parameters) - 1;
    swap
      .load(STRING, name)
      .load(STRING, source)
      .append(hook('ApplicationClasses.noteUnordered', `(${STRING}${STRING})V`));
  }
  code.before(call, swap.loadAll(parameters, first));
}

export function noteNative(code: CodeEditor, call: InvokeInstruction): void {
  const name = `${call.ref.owner.replaceAll('/', '.')}.${call.ref.name}`;
  code.before(call, new Asm().push(name).append(hook('Natives.reached', `(${STRING})V`)));
}

function hookNativeLibraries(jdk: JdkEditors): void {
  const load = hook('Natives.load', `(Ljava/lang/Class;${OBJECT})Ljdk/internal/loader/NativeLibrary;`);
  editCalls(
    jdk.edit('java/lang/Runtime'),
    ({ owner, name }) => owner === CLASS_LOADER && name === 'loadLibrary',
    (code, call) => code.replace(call, load),
  );
  const findNative = jdk.edit(CLASS_LOADER).method('findNative');
  const symbol = parseMethodType(findNative.descriptor).parameters.indexOf(STRING);
  const bound = hook('Natives.bound', `(JL${CLASS_LOADER};${STRING})V`);
  beforeReturns(findNative, new Asm().op('dup2').load(OBJECT, 0).load(STRING, symbol).append(bound));
}

function hookReflection(jdk: JdkEditors): void {
  for (const kind of ['Field', 'Method']) {
    const members = `[Ljava/lang/reflect/${kind};`;
    const filter = new Asm()
      .load(members, 1)
      .append(hook('Members.original', `(${members})${members}`))
      .store(members, 1);
    atEntry(jdk.edit('jdk/internal/reflect/Reflection').method(`filter${kind}s`), filter);
  }
  const named = new Asm().op('aload_0').append(hook('Identities.name', `(${STRING}Ljava/lang/Class;)${STRING}`));
  editCalls(
    jdk.edit('java/lang/Class'),
    ({ name }) => name === 'initClassName',
    (code, call) => code.after(call, named),
  );
  for (const owner of ['java/lang/Class', 'java/lang/Enum']) {
    const editor = jdk.edit(owner);
    const hashCode = editor.findMethod('hashCode') ?? editor.addMethod(ACC.public, 'hashCode', '()I');
    hashCode.setCode(
      new Asm()
        .op('aload_0')
        .append(hook('Identities.hash', `(L${owner};)I`))
        .return('I'),
    );
  }
}

function hookModules(module: ClassEditor): void {
  const made = self().append(self().getField(module.name, 'name', STRING));
  made.append(self().getField(module.name, 'loader', `L${CLASS_LOADER};`));
  made.append(hook('EarlyHashes.moduleMade', `(L${module.name};${STRING}L${CLASS_LOADER};)V`));
  for (const constructor of module.methods.filter(({ name }) => name === '<init>')) beforeReturns(constructor, made);
}

export function hookCode(jdk: JdkEditors): void {
  hookModules(jdk.edit('java/lang/Module'));
  hookNativeLibraries(jdk);
  hookReflection(jdk);
}
