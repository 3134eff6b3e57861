package java.lang.reenact;

import java.lang.reenact.Track.Kind;

/**
 * The start and the end of recorded threads. A thread is recorded if a recorded thread starts it.
 */
public final class Threads {
  /**
   * Replay must never run out of carriers, however many virtual threads wait for their turn while
   * pinned.
   */
  private static final String CARRIERS_AT_REPLAY = "256";

  /** Set when a second thread starts under {@code --threads off}. From then on threads run free. */
  static boolean unordered;

  /** The main thread's. */
  static long randomSeed;

  private Threads() {}

  public static void starting(Thread thread) {
    Track parent = Track.logging();
    if (parent == null || parent.kind == Kind.JDK_INIT || Links.track(thread) != null) return;
    if (parent.runsLive() || !Session.isReplaying() && RecordingFile.closed) return;
    Order.activate();
    Call call = Call.begin("Thread.start", "thread");
    Track child = Track.create(Kind.THREAD, thread.getName());
    if (child instanceof RecordedTrack recorded) {
      call.exchange(recorded.writer().stream);
    } else {
      int stream = (int) call.exchange(0);
      if (stream == 0) return;
      parent.pause();
      ((ReplayedTrack) child).follow(stream);
      new Runner(thread, (ReplayedTrack) child);
      parent.resume();
    }
    if (!Session.ordersThreads) unordered = true;
    Links.setTrack(thread, child);
  }

  /** Called where a thread's own code starts, so that it runs none before its turn. */
  public static void running() {
    Track.logging();
  }

  static void begin(Track track) {
    track.begun = true;
    track.start();
    long seed = track.logBeginning("Thread.begin");
    if (track == Session.mainTrack) randomSeed = seed;
  }

  /**
   * Whether {@code ThreadLocalRandom} keeps the seed that the log gave this thread. A new one would
   * come from counters that unrecorded threads use too.
   */
  public static boolean isSeeded() {
    return !Session.replaysRuntime1
        && Track.logging() != null
        && Links.randomProbe(Thread.currentThread()) != 0;
  }

  /**
   * Makes sure that a run which lost events cannot be called reproduced: the two directions log
   * different marks.
   */
  static void checkNothingLost(boolean isExpected) {
    if (!Track.closeLeftoverRegions() || isExpected) return;
    Call.mark(
        Session.isReplaying() ? "StackOverflow.inReplay" : "StackOverflow.lostEvents", "system");
  }

  public static void ending() {
    checkNothingLost(false);
    Track track = Track.current();
    if (track == null || track.kind != Kind.THREAD) return;
    Call.mark("Thread.end", "thread");
    track.pause();
    track.close();
    Links.setTrack(Thread.currentThread(), null);
  }

  static int streamOf(Thread thread) {
    Track track = Links.track(thread);
    while (track != null && track.outer != null) track = track.outer;
    return track == null || track.kind != Kind.THREAD ? 0 : track.stream;
  }

  /** Stands in for {@code System.getProperty} where the scheduler of virtual threads is set up. */
  public static String schedulerProperty(String name) {
    boolean isPoolSize =
        name.endsWith("Scheduler.parallelism") || name.endsWith("Scheduler.maxPoolSize");
    return Session.isReplaying() && isPoolSize ? CARRIERS_AT_REPLAY : System.getProperty(name);
  }
}
