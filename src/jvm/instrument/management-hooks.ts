// The hooks of the runtime's `Notifications`. A JDK may lack the management modules.
import { Asm } from '../../formats/classfile/asm.ts';
import type { MethodEditor } from '../../formats/classfile/class-editor.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import { atEntry, type JdkEditors } from './jdk-editors.ts';
import { hook, OBJECT, STRING } from './runtime.ts';

function asNotification(method: MethodEditor | undefined, name: string, parameters: string[]): void {
  method?.editCode((code) => {
    const enter = hook(`Notifications.${name}`, `(${parameters.join('')})V`);
    code.atEntry(new Asm().loadAll(parameters, method.is(ACC.static) ? 0 : 1).append(enter));
    code.finally(hook('Notifications.leave'));
  });
}

export function hookManagement(jdk: JdkEditors): void {
  const emitter = jdk.editIfPresent('sun/management/NotificationEmitterSupport');
  if (!emitter) return;
  atEntry(emitter.method('addNotificationListener'), hook('Notifications.listening'));
  const threshold = jdk.edit('sun/management/MemoryImpl').method('createNotification');
  asNotification(threshold, 'thresholdPassed', [STRING, STRING, OBJECT, 'J']);
  const collection = jdk.editIfPresent('com/sun/management/internal/GarbageCollectorExtImpl')?.method('createGCNotification');
  asNotification(collection, 'collected', ['J', STRING, STRING, STRING, OBJECT]);
}
