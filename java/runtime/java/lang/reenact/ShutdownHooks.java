package java.lang.reenact;

import java.util.ArrayList;

/**
 * Keeps out of the log the shutdown hooks that unrecorded code registered, such as those of an
 * agent or of Flight Recorder. Replay has other such hooks, and runs none.
 */
public final class ShutdownHooks {
  private static ArrayList<Thread> unrecorded;

  private ShutdownHooks() {}

  public static void adding(Thread hook) {
    // From here on a second thread can start at any moment.
    Order.activate();
    Track track = Track.logging();
    if (track != null && !track.runsLive()) return;
    synchronized (ShutdownHooks.class) {
      if (unrecorded == null) unrecorded = new ArrayList<>();
      unrecorded.add(hook);
    }
  }

  private static synchronized boolean isUnrecorded(Thread hook) {
    if (!Session.started || unrecorded == null) return false;
    for (Thread other : unrecorded) {
      if (other == hook) return true;
    }
    return false;
  }

  public static void start(Thread hook) {
    if (!isUnrecorded(hook)) {
      hook.start();
    } else if (!Session.isReplaying()) {
      Regions.pause();
      try {
        hook.start();
      } finally {
        Regions.resume();
      }
    }
  }

  public static void join(Thread hook) throws InterruptedException {
    if (!isUnrecorded(hook)) {
      hook.join();
      return;
    }
    Regions.pause();
    try {
      hook.join();
    } finally {
      Regions.resume();
    }
  }
}
