// The few hooks that inputs need beside the table's wrappers.
import { Asm } from '../../formats/classfile/asm.ts';
import type { ClassEditor } from '../../formats/classfile/class-editor.ts';
import { setAside } from './input-wrappers.ts';
import { atEntry, beforeReturns, editCalls, self, type JdkEditors } from './jdk-editors.ts';
import { hook } from './runtime.ts';

const MAP = 'Ljava/util/Map;';
const FILE_DESCRIPTOR = 'Ljava/io/FileDescriptor;';
const RANDOM_ACCESS = 'java/io/RandomAccessFile';
const FILE_OUTPUT = 'java/io/FileOutputStream';

/** The collector decides when a file is unmapped, so that is no event. At replay the mapping is plain memory. */
function hookUnmap(editor: ClassEditor): void {
  const { wrapper, callOriginal } = setAside(editor, editor.method('unmap0'));
  const isReal = Symbol();
  const code = new Asm().load('J', 0).append(hook('Effects.freeMapping', '(J)Z')).jump('ifeq', isReal).push(0).return('I');
  wrapper.setCode(code.label(isReal, {}).append(callOriginal).return('I'));
}

export function hookInputs(jdk: JdkEditors): void {
  beforeReturns(jdk.edit('java/lang/System').method('getenv', `()${MAP}`), hook('Environment.ofSystem', `(${MAP})${MAP}`));
  const environment = jdk.edit('java/lang/ProcessBuilder').method('environment', `()${MAP}`);
  beforeReturns(environment, hook('Environment.ofProcessBuilder', `(${MAP})${MAP}`));

  const assigned = self()
    .load('I', 1)
    .append(hook('CodeFiles.assigned', `(${FILE_DESCRIPTOR}I)V`));
  atEntry(jdk.edit('java/io/FileDescriptor').method('set', '(I)V'), assigned);

  const early = self().getField(RANDOM_ACCESS, 'fd', FILE_DESCRIPTOR);
  beforeReturns(jdk.edit(RANDOM_ACCESS).method('open'), early.append(hook('CodeFiles.openedEarly', `(${FILE_DESCRIPTOR})V`)));

  const opened = self().getField(FILE_OUTPUT, 'fd', FILE_DESCRIPTOR).load('Z', 2);
  beforeReturns(jdk.edit(FILE_OUTPUT).method('open'), opened.append(hook('Appending.opened', `(${FILE_DESCRIPTOR}Z)V`)));

  editCalls(
    jdk.edit('sun/nio/fs/UnixFileSystem'),
    ({ name }) => name === 'getcwd',
    (code, call) => code.after(call, hook('Session.workingDirectory', '([B)[B')),
  );
  hookUnmap(jdk.editIfPresent('sun/nio/ch/UnixFileDispatcherImpl') ?? jdk.edit('sun/nio/ch/FileChannelImpl'));
}
