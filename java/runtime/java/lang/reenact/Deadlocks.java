package java.lang.reenact;

import static java.lang.reenact.Management.call;

import java.util.concurrent.locks.LockSupport;

/** Asks the JVM which threads wait for which. */
final class Deadlocks {
  private static final String BEAN = "java.lang.management.ThreadMXBean";
  private static final String INFO = "java.lang.management.ThreadInfo";
  private static final long SETTLE_NANOS = 2_000_000_000L;

  private Deadlocks() {}

  /** Describes the deadlock in which the replay has ended, or returns null. */
  static String find() {
    if (!releaseFrozen()) return null;
    try {
      long[] ids = (long[]) call(BEAN, threadBean(), "findDeadlockedThreads");
      if (ids == null) return null;
      StringBuilder report = new StringBuilder();
      for (Runner runner : Runner.all()) {
        for (long id : ids) {
          if (id != Links.threadId(runner.thread)) continue;
          report
              .append(Verdict.quote(runner.thread))
              .append(describeWait(runner.thread))
              .append('\n');
          report.append(Verdict.stackOf(runner.thread.getStackTrace()));
        }
      }
      return report.toString();
    } catch (ReflectiveOperationException noManagementModule) {
      return null;
    }
  }

  /**
   * Lets threads try the monitors before which their logs ended. Returns whether two or more wait
   * for a lock.
   */
  private static boolean releaseFrozen() {
    Watchdog.isOver = true;
    int waiting = 0;
    long start = Links.nanoTime();
    for (Runner runner : Runner.all()) {
      if (runner.isFrozen && runner.isAtMonitor) {
        LockSupport.unpark(runner.thread);
        while (!runner.hasTriedMonitor() && Links.nanoTime() - start < SETTLE_NANOS) Thread.yield();
      }
      Object blocker = LockSupport.getBlocker(runner.thread);
      boolean waitsForLock =
          blocker instanceof java.util.concurrent.locks.AbstractOwnableSynchronizer;
      if (waitsForLock || runner.thread.getState() == Thread.State.BLOCKED) waiting++;
    }
    return waiting >= 2;
  }

  /** Such as {@code waits for java.lang.Object@1b6d3586, which "main" holds}. */
  static String describeWait(Thread thread) {
    try {
      Class<?> bean = Management.type(BEAN);
      Object info =
          bean.getMethod("getThreadInfo", long.class).invoke(threadBean(), Links.threadId(thread));
      Object lock = info == null ? null : call(INFO, info, "getLockName");
      if (lock != null) {
        Object owner = call(INFO, info, "getLockOwnerName");
        return " waits for " + lock + (owner == null ? "" : ", which \"" + owner + "\" holds");
      }
    } catch (ReflectiveOperationException noManagementModule) {
      // The state alone will do.
    }
    return thread.getState() == Thread.State.RUNNABLE ? " is running" : " is blocked";
  }

  private static Object threadBean() throws ReflectiveOperationException {
    return call(Management.FACTORY, null, "getThreadMXBean");
  }
}
