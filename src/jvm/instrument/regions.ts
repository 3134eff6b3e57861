// Brackets the code whose timing the program does not control, with the hooks of the runtime's `Regions`.
import { Asm } from '../../formats/classfile/asm.ts';
import type { ClassEditor, MethodEditor } from '../../formats/classfile/class-editor.ts';
import { ACC } from '../../formats/classfile/class-file.ts';
import type { Hierarchy } from './hierarchy.ts';
import { editCalls, type JdkEditors } from './jdk-editors.ts';
import { hook, STRING } from './runtime.ts';

/** The JDK's methods that stay out of the log, by class. Replay runs them live. */
const UNLOGGED: Readonly<Record<string, RegExp>> = {
  // Finding and loading code.
  'jdk/internal/loader/BuiltinClassLoader': /^(loadClassOrNull|findClass|findResources?|findResourceAsStream)$/,
  'jdk/internal/loader/BuiltinClassLoader$1': /^(hasNext|next)$/,
  'jdk/internal/loader/BootLoader': /^(load(Library|Class\w*)|findResource\w*|definePackage|getDefinedPackage)$/,
  'jdk/internal/jimage/ImageReader': /^open$/,
  'java/lang/ClassLoader': /^(findNative|loadLibrary|checkPackageAccess|getClassLoadingLock|definePackage)$/,
  // Linking and reflection, whose caches fill when the JIT or the collector decides.
  'java/lang/invoke/MethodHandleNatives': /^(link(CallSite|DynamicConstant|Method|MethodHandleConstant)|findMethodHandleType)$/,
  'java/lang/invoke/MethodType': /^makeImpl$/,
  'java/lang/invoke/LambdaForm': /^compileToBytecode$/,
  'java/lang/invoke/LambdaFormEditor': /^(getInCache|putInCache)$/,
  'java/lang/invoke/MethodTypeForm': /^setCached\w+$/,
  'java/lang/invoke/ClassSpecializer': /^findSpecies$/,
  'jdk/internal/reflect/MethodAccessorGenerator': /^generate$/,
  'sun/reflect/annotation/AnnotationParser': /^parse(Parameter|Select)?Annotations$/,
  'java/lang/Class': /^(newReflectionData|createAnnotationData)$/,
  // The collector's side.
  'java/nio/Bits': /^(un)?reserveMemory$/,
  'java/lang/ref/ReferenceQueue': /^(enqueue|reenact\$poll)$/,
  'jdk/internal/ref/CleanerImpl': /^start$/,
  'com/sun/management/internal/GarbageCollectorExtImpl': /^getGcInfoBuilder$/,
  // Scheduling virtual threads.
  'java/lang/VirtualThread': /^(unpark|tryYield|\w*[sS]ubmitRunContinuation\w*)$/,
  'sun/nio/ch/Poller': /^stopPoll$/,
  // Its numbers are an input of their own.
  'java/security/SecureRandom': /^(getDefaultPRNG|reseed)$/,
};

/** Caches of the JDK that may read input, and that unlogged code or a racing thread may be the first to fill. */
const ASIDES: Readonly<Record<string, RegExp>> = {
  'java/lang/ClassValue': /^getFromHashMap$/,
  'java/util/TimeZone': /^setDefaultZone$/,
  'java/util/ResourceBundle': /^findBundle(Of)?$/,
  'sun/security/jca/ProviderConfig': /^doLoadProvider$/,
};

/** Calls that neither read input nor synchronise: all that the initialiser of an assertion flag or a switch has. */
const PLAIN_CALLS = new Set(['desiredAssertionStatus', 'values', 'ordinal']);

function bracket(method: MethodEditor, enter: Asm, leave: Asm): boolean {
  return method.editCode((code) => {
    code.atEntry(enter);
    code.finally(leave);
  });
}

function asRegion(method: MethodEditor, name: Asm, enter: string): boolean {
  return bracket(method, name.append(hook(enter, `(${STRING})V`)), hook('Regions.leave'));
}

function doesAnything(initialiser: MethodEditor): boolean {
  const instructions = initialiser.readCode()?.instructions ?? [];
  return instructions.some((step) => step.kind === 'dynamic' || (step.kind === 'invoke' && !PLAIN_CALLS.has(step.ref.name)));
}

/** Gives the class's initialiser, and a class loader's `loadClass`, streams of their own. Returns whether it has any. */
export function bracketLoading(editor: ClassEditor, hierarchy: Hierarchy, origin: 'jdk' | 'application'): boolean {
  const bracketed = editor.methods.filter((method) => {
    if (method.name === '<clinit>') {
      const name = new Asm().push(`${editor.name.replaceAll('/', '.')}.<clinit>`);
      return doesAnything(method) && asRegion(method, name, `Regions.enter${origin === 'jdk' ? 'Jdk' : ''}Initialiser`);
    }
    const loadsClass = method.name === 'loadClass' && method.descriptor.startsWith(`(${STRING}`) && !method.is(ACC.static);
    if (!loadsClass || !hierarchy.extends(editor.name, 'java/lang/ClassLoader')) return false;
    return asRegion(method, new Asm().load(STRING, 1), 'Regions.enterAside');
  });
  return bracketed.length > 0;
}

function methodsIn(jdk: JdkEditors, owner: string, names: RegExp): MethodEditor[] {
  return jdk.editIfPresent(owner)?.methods.filter(({ name }) => names.test(name)) ?? [];
}

function bracketSinceRuntime2(jdk: JdkEditors): void {
  const [pause, resume] = [hook('Regions.pauseSinceRuntime2'), hook('Regions.resumeSinceRuntime2')];
  // A virtual thread looks for a spare carrier before it blocks.
  for (const owner of ['Blocker', 'CarrierThread']) {
    for (const method of methodsIn(jdk, `jdk/internal/misc/${owner}$ForkJoinPools`, /CompensatedBlock$/))
      bracket(method, pause, resume);
  }
  // Threads race to fill reflection's cache of callers. Made in a pause, its references are read unseen.
  for (const owner of ['AccessibleObject', 'AccessibleObject$Cache']) {
    editCalls(
      jdk.edit(`java/lang/reflect/${owner}`),
      (ref) => ref.owner === 'java/lang/ref/WeakReference' && ref.name === '<init>',
      (code, call) => {
        code.before(call, pause);
        code.after(call, resume);
      },
    );
  }
}

export function bracketCaches(jdk: JdkEditors): void {
  for (const [owner, names] of Object.entries(UNLOGGED)) {
    for (const method of methodsIn(jdk, owner, names)) bracket(method, hook('Regions.pause'), hook('Regions.resume'));
  }
  for (const [owner, names] of Object.entries(ASIDES)) {
    for (const method of methodsIn(jdk, owner, names))
      asRegion(method, new Asm().push(owner.replaceAll('/', '.')), 'Regions.enterAside');
  }
  bracketSinceRuntime2(jdk);
  const findClass = jdk.edit('java/net/URLClassLoader').method('findClass');
  asRegion(findClass, new Asm().load(STRING, 1), 'Regions.enterFindClass');
}
