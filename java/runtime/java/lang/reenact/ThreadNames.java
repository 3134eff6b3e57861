package java.lang.reenact;

import java.util.HashMap;

/**
 * How a logged list of threads names each: {@code "STREAM NAME"}, or {@code "0#ID#HASH NAME"} for
 * one of the JVM's own. Runtime 1 left those two out.
 */
final class ThreadNames {
  private static final String UNRECORDED = "0#";
  private static final HashMap<String, Thread> STAND_INS = new HashMap<>();

  private ThreadNames() {}

  static String describe(Thread thread) {
    int stream = Threads.streamOf(thread);
    if (stream != 0) return stream + " " + thread.getName();
    String identity = Links.threadId(thread) + "#" + System.identityHashCode(thread);
    return UNRECORDED + identity + " " + thread.getName();
  }

  /** The JVM's own threads differ at replay, so each gets a stand-in that never starts. */
  static synchronized Thread find(String description) {
    int space = description.indexOf(' ');
    String name = description.substring(space + 1);
    Thread namesake = null;
    for (Thread thread : Links.allThreads()) {
      if (!thread.getName().equals(name)) continue;
      if (description.equals(Threads.streamOf(thread) + " " + name)) return thread;
      if (Links.track(thread) == null) namesake = thread;
    }
    if (!description.startsWith(UNRECORDED)) return Watchdog.newThread(name, null);
    if (!STAND_INS.containsKey(description)) {
      Thread standIn = namesake == null ? Watchdog.newThread(name, null) : copyOf(namesake);
      String[] identity = description.substring(0, space).split("#");
      Links.setThreadId(standIn, Long.parseLong(identity[1]));
      EarlyHashes.set(standIn, Integer.parseInt(identity[2]));
      STAND_INS.put(description, standIn);
    }
    return STAND_INS.get(description);
  }

  private static Thread copyOf(Thread thread) {
    Thread copy = new Thread(thread.getThreadGroup(), thread.getName());
    copy.setDaemon(thread.isDaemon());
    copy.setPriority(thread.getPriority());
    copy.setContextClassLoader(thread.getContextClassLoader());
    return copy;
  }
}
