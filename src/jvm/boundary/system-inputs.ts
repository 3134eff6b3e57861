// The inputs of the process and of the JVM: randomness, the environment, subprocesses, threads and the management beans.
import { fills, fillsFields, fillsItems, named, unchecked, type InputGroup } from './roles.ts';

export const SYSTEM_INPUTS: readonly InputGroup[] = [
  {
    classes: ['java/security/SecureRandom'],
    methods: { nextBytes: ['random', fills(0), unchecked(1)], generateSeed: ['random'] },
  },
  { classes: ['java/util/Random'], methods: { seedUniquifier: ['random'] } },
  // Single variables are logged, so that a recording holds only those that were read. See also `Environment`.
  { classes: ['java/lang/ProcessEnvironment'], methods: { 'getenv(Ljava/lang/String;)': ['env'] } },
  { classes: ['sun/launcher/LauncherHelper'], methods: { makePlatformString: ['thread', unchecked(0, 1)] } },
  {
    classes: ['java/util/TimeZone'],
    natives: { getSystemTimeZoneID: ['system', unchecked(0)], getSystemGMTOffsetID: ['system'] },
  },
  {
    classes: ['java/io/Console', 'jdk/internal/io/JdkConsoleImpl'],
    natives: { ...named('encoding istty ttyStatus', ['system']), echo: ['option'] },
  },
  { classes: ['java/lang/Runtime'], natives: named('availableProcessors freeMemory totalMemory maxMemory', ['system']) },
  { classes: ['jdk/internal/misc/VM'], natives: named('getuid geteuid getgid getegid getRuntimeArguments', ['system']) },
  { classes: ['jdk/internal/misc/Unsafe'], methods: { getLoadAverage: ['system', fills(0)] } },
  {
    classes: ['jdk/internal/platform/CgroupMetrics'],
    natives: named('isUseContainerSupport isContainerized getTotalMemorySize getTotalSwapSize', ['system']),
  },
  { classes: ['com/sun/security/auth/module/UnixSystem'], natives: { getUnixInfo: ['system', fillsFields('this')] } },
  { classes: ['sun/rmi/transport/GC'], natives: { maxObjectInspectionAge: ['system'] } },
  // The fonts themselves are read as files.
  {
    classes: ['sun/font/FontConfigManager', 'sun/awt/FcFontManager'],
    natives: {
      ...named('getFontConfigVersion getFontConfigAASettings getFontPathNative', ['system']),
      getFontConfig: ['system', fillsFields(1), fillsItems(2)],
    },
  },
  { classes: ['jdk/internal/misc/Signal'], natives: named('handle raise', ['option']) },

  // The helper's path lies in the JDK, and the environment is not the program's to give away.
  { classes: ['java/lang/ProcessImpl'], natives: { forkAndExec: ['process', unchecked(1, 5, 6), fills(8)] } },
  {
    classes: ['java/lang/ProcessHandleImpl'],
    natives: {
      ...named('waitForProcessExit destroy', ['process']),
      ...named('getCurrentPid parent isAlive', ['system']),
      getProcessPids: ['system', fills(1), fills(2), fills(3)],
    },
  },
  { classes: ['java/lang/ProcessHandleImpl$Info'], natives: { info: ['system', fillsFields('this')] } },

  // Threads that the log does not know take ids and numbers too.
  { classes: ['java/lang/Thread$ThreadIdentifiers', 'java/lang/Thread$ThreadNumbering'], methods: { next: ['thread'] } },
  {
    classes: ['java/lang/Thread'],
    methods: {
      ...named('nextThreadID nextThreadNum', ['thread']),
      ...named('isAlive getState', ['wait']),
      asyncGetStackTrace: ['system'],
    },
    registered: { getThreads: ['system'], dumpThreads: ['system', unchecked(0)] },
  },
  { classes: ['java/lang/VirtualThread'], methods: { joinNanos: ['wait'], 'toString()': ['system'] } },
  {
    classes: ['java/lang/ThreadGroup'],
    methods: { activeCount: ['system'], 'enumerate([Ljava/lang/Thread;': ['system', fillsItems(0)] },
  },

  {
    classes: ['sun/management/ThreadImpl'],
    natives: {
      getThreadInfo1: ['system', fillsItems(2)],
      ...named('getThreadTotalCpuTime1 getThreadUserCpuTime1 getThreadAllocatedMemory1', ['system', fills(1)]),
      '*': ['system'],
    },
    methods: named('getAllThreadIds findDeadlockedThreads findMonitorDeadlockedThreads', ['system']),
  },
  {
    classes: ['VMManagement', 'Memory', 'MemoryPool', 'GarbageCollector', 'ClassLoading']
      .map((bean) => `sun/management/${bean}Impl`)
      .concat('com/sun/management/internal/OperatingSystemImpl'),
    natives: { '*': ['system'] },
  },
  // The beans of the buffer pools, which count the runtime's own buffers too.
  {
    classes: ['sun/management/ManagementFactoryHelper$1'],
    methods: named('getCount getTotalCapacity getMemoryUsed', ['system']),
  },
  {
    classes: ['com/sun/management/internal/VirtualThreadSchedulerImpls$VirtualThreadSchedulerImpl'],
    methods: {
      ...named('getParallelism getPoolSize getMountedVirtualThreadCount getQueuedVirtualThreadCount', ['system']),
      setParallelism: ['option'],
    },
  },
  { classes: ['com/sun/management/internal/HotSpotDiagnostic'], methods: { getVMOption: ['system'] } },
  { classes: ['com/sun/management/internal/GcInfoBuilder'], natives: { getLastGcInfo: ['system', unchecked(0, 2, 3, 4, 5)] } },
  {
    classes: ['DiagnosticCommandImpl', 'GarbageCollectorExtImpl', 'HotSpotDiagnostic'].map(
      (bean) => `com/sun/management/internal/${bean}`,
    ),
    natives: {
      ...named('executeDiagnosticCommand dumpHeap', ['option']),
      'setNotificationEnabled(Z)': ['option'],
      setNotificationEnabled: ['option', unchecked(0)],
    },
  },
];

/** Natives of the classes above that `*` does not mean: they link the class, or deal in the JVM's own objects. */
export const NOT_MEANT_BY_STAR: RegExp =
  /^init|^getVersion0|Sensor$|^getMemory(Pools|Managers)0|^getThreads$|DeadlockedThreads0$/;
