package java.lang.reenact;

import java.util.HashMap;

/**
 * How a logged list of threads names each: {@code "STREAM NAME"}, or {@code "0#ID NAME"} for one of
 * the JVM's own. Runtime 1 left that id out.
 */
final class ThreadNames {
  private static final String UNRECORDED = "0#";
  private static final HashMap<String, Thread> STAND_INS = new HashMap<>();

  private ThreadNames() {}

  static String describe(Thread thread) {
    int stream = Threads.streamOf(thread);
    return (stream == 0 ? UNRECORDED + Links.threadId(thread) : stream) + " " + thread.getName();
  }

  /**
   * The JVM's own threads differ at replay, so one that is missing, or has another id, gets a
   * stand-in that never starts.
   */
  static synchronized Thread find(String description) {
    int space = description.indexOf(' ');
    String name = description.substring(space + 1);
    Thread namesake = null;
    for (Thread thread : Links.allThreads()) {
      if (describe(thread).equals(description)) return thread;
      if (thread.getName().equals(name) && description.startsWith("0")) namesake = thread;
    }
    if (!description.startsWith(UNRECORDED))
      return namesake != null ? namesake : Watchdog.newThread(name, null);
    if (!STAND_INS.containsKey(description)) {
      Thread standIn = namesake == null ? Watchdog.newThread(name, null) : copyOf(namesake);
      Links.setThreadId(standIn, Long.parseLong(description, UNRECORDED.length(), space, 10));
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
