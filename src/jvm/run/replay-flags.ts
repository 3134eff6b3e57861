// The flags and environment of a replaying JVM. A recording may come from a stranger, so only what is listed here is taken
// from it: nothing that loads an agent, runs a command or names a file to write.
import type { Header, Notes } from '../recording/notes.ts';

const COLLECTOR_FLAG = /^-XX:\+Use(Serial|Parallel|G1|Z|Shenandoah)GC$/;

const ALLOWED_FLAGS: readonly RegExp[] = [
  /^-(ea|da|enableassertions|disableassertions)(:[\w.$]+)?$/,
  /^-(esa|dsa|enablesystemassertions|disablesystemassertions)$/,
  /^-X(ss|mx)\d+[kmgt]?$/i,
  /^-XX:(ThreadStackSize|MaxHeapSize|MaxDirectMemorySize|MaxMetaspaceSize|AutoBoxCacheMax)=\d+[kKmMgGtT]?$/,
  /^-XX:MaxJavaStackTraceDepth=\d+$/,
  /^-XX:[+-](OmitStackTraceInFastThrow|StackTraceInThrowable|ShowCodeDetailsInExceptionMessages|CompactStrings)$/,
  /^--(add-(opens|exports|reads|modules)|limit-modules|enable-native-access)=[\w.,/=-]+$/,
  /^--(illegal-native-access|sun-misc-unsafe-memory-access|finalization)=\w+$/,
  COLLECTOR_FLAG,
  /^-XX:[+-](UseCompressed(ClassPointers|Oops)|UseCompactObjectHeaders|ZGenerational)$/,
  /^-XX:ObjectAlignmentInBytes=\d+$/,
  // These decide which memory pools a program sees.
  /^-XX:(ReservedCodeCacheSize=\d+[kKmMgG]?|TieredStopAtLevel=\d|[+-](TieredCompilation|SegmentedCodeCache))$/,
  /^(--enable-preview|-Xshare:off)$/,
  /^-Djava\.security\.manager=(allow|disallow)$/,
  /^-Djava\.lang\.Integer\.IntegerCache\.high=\d+$/,
];

const ADDS_CODE =
  /^(-javaagent|-agent(lib|path)|-Xbootclasspath|--patch-module|--upgrade-module-path|-Djava\.system\.class\.loader)/;

/** The JVM reads these before the runtime can put the recorded properties in place. */
const EARLY_PROPERTIES: readonly RegExp[] = [
  /^user\.(dir|home|name)$/,
  /^user\.(language|country|variant|script|region|extensions)(\.(format|display))?$/,
  /^(file|native|sun\.jnu|(sun\.)?std(out|err|in))\.encoding$/,
  /^(java\.io\.tmpdir|line\.separator|os\.(name|version)|java\.locale\.providers)$/,
];

const LEAVE_NO_FILES = [
  '-XX:-UsePerfData',
  '-XX:+SuppressFatalErrorMessage',
  '-XX:-CreateCoredumpOnCrash',
  '-XX:+DisableAttachMechanism',
];

const MAX_PROCESSORS = 1024;
const HEAP_BYTES = { least: 2 ** 24, most: 2 ** 40 };

const SPARE = { heapFactor: 1.25, heapBytes: 2 ** 24, stack: '-Xss64m' };

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** Room to spare, so that a replay does not run out before the recorded run did. The runtime ends it there. */
function headroom({ header, failures }: Notes): string[] {
  const ranOut = (error: string): boolean => failures.some(({ exception }) => exception === `java.lang.${error}`);
  const heap = clamp(Math.ceil(header.maxMemory * SPARE.heapFactor) + SPARE.heapBytes, HEAP_BYTES.least, HEAP_BYTES.most);
  return [...(ranOut('OutOfMemoryError') ? [`-Xmx${heap}`] : []), ...(ranOut('StackOverflowError') ? [SPARE.stack] : [])];
}

/** Left to itself, the JVM picks one of two collectors by the size of the machine. Its beans and some hashes show which. */
function pickedCollector({ usesG1, vmArguments }: Header): string[] {
  if (usesG1 === undefined || vmArguments.some((flag) => COLLECTOR_FLAG.test(flag))) return [];
  return [usesG1 ? '-XX:+UseG1GC' : '-XX:+UseSerialGC'];
}

export function replayFlags(notes: Notes, isChanged: boolean): string[] {
  const { header } = notes;
  const properties = [...header.properties].filter(
    ([name, value]) => EARLY_PROPERTIES.some((pattern) => pattern.test(name)) && !value.includes('\0'),
  );
  return [
    `-XX:ActiveProcessorCount=${clamp(header.processors, 1, MAX_PROCESSORS)}`,
    `-Xmx${clamp(header.maxMemory, HEAP_BYTES.least, HEAP_BYTES.most)}`,
    ...header.vmArguments.filter((flag) => ALLOWED_FLAGS.some((pattern) => pattern.test(flag))),
    ...pickedCollector(header),
    ...(isChanged ? [] : headroom(notes)),
    ...properties.map(([name, value]) => `-D${name}=${value}`),
    ...LEAVE_NO_FILES,
    '-Dreenact.replay=true',
  ];
}

export function droppedFlags(header: Header): string[] {
  return header.vmArguments.filter((flag) => ADDS_CODE.test(flag));
}

/** The program sees the recorded variables, so the JVM gets none of this user's. The locale decides how it encodes paths. */
export function replayEnvironment(header: Header): NodeJS.ProcessEnv {
  const isUtf8 = header.properties.get('sun.jnu.encoding') === 'UTF-8';
  return { LC_ALL: isUtf8 ? 'C.UTF-8' : 'C', LD_LIBRARY_PATH: process.env['LD_LIBRARY_PATH'] };
}
