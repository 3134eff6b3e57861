package java.lang.reenact;

import java.lang.reenact.Track.Kind;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.HashMap;
import jdk.internal.access.SharedSecrets;

/**
 * The JVM's own threads call into the program for signals, finalizers, cleaners, notifications and
 * the shutdown. Each such <em>visit</em> is logged in a stream of that thread. At replay the real
 * ones never come, and a stand-in thread makes the same visits at the recorded tickets.
 */
public final class Visits {
  private static final int SIGNAL = 0;
  private static final int FINALIZER = 1;
  private static final int CLEANER = 2;
  private static final int SHUTDOWN = 3;
  static final int NOTIFICATION = 4;
  private static final int SIGNAL_EXIT_BASE = 128;

  /** The track of each visiting thread, by the thread's name. */
  private static HashMap<String, RecordedTrack> tracks;

  private Visits() {}

  public static void signal(int number) {
    if (Session.isReplaying() && Track.current() == null) Links.halt(SIGNAL_EXIT_BASE + number);
    if (enter(SIGNAL, number)) Notes.write("signal", signalName(number));
  }

  private static String signalName(int number) {
    return switch (number) {
      case 1 -> "SIGHUP";
      case 2 -> "SIGINT";
      case 15 -> "SIGTERM";
      default -> "signal " + number;
    };
  }

  public static void finalizer(Reference<?> finalizer) {
    enterFor(FINALIZER, finalizer);
  }

  public static void cleaner(Reference<?> cleanable) {
    enterFor(CLEANER, cleanable);
  }

  private static void enterFor(int kind, Reference<?> reference) {
    if (!Session.started) return;
    long id = References.idOf(reference);
    if (id != 0) enter(kind, id);
    // The JDK's own cleaning stays on the thread that runs it.
    else if (Track.current() != null) Track.current().inlined++;
  }

  public static void shutdown() {
    if (Session.isReplaying() && Track.current() == null) Runner.current().freeze();
    enter(SHUTDOWN, 0);
  }

  /** Returns whether a visit was logged. {@link #leave} ends it either way. */
  static boolean enter(int kind, long subject) {
    if (!Session.started) return false;
    Track current = Track.current();
    if (current != null) current.inlined++;
    if (current != null || Session.isReplaying()) return false;
    RecordedTrack track = trackOf(Thread.currentThread());
    track.push();
    track.waitsForQuiet = Threads.unordered;
    exchange(new long[] {kind, subject});
    return true;
  }

  private static synchronized RecordedTrack trackOf(Thread thread) {
    if (tracks == null) tracks = new HashMap<>();
    String key = thread.getName() + System.identityHashCode(thread);
    if (!tracks.containsKey(key))
      tracks.put(key, new RecordedTrack(Kind.VISITOR, thread.getName()));
    return tracks.get(key);
  }

  private static long[] exchange(long[] visit) {
    Call call = Call.begin("Thread.visit", "visit");
    Thread thread = Thread.currentThread();
    Object[] values =
        call.exchange(new Object[] {visit[0], visit[1], thread.getName()}, Object[].class);
    if (!Session.isReplaying()) return visit;
    if (values == null
        || values.length != 3
        || !(values[0] instanceof Long kind && values[1] instanceof Long subject)) {
      throw Verdict.damaged("a visit is malformed");
    }
    Links.setThreadName(thread, String.valueOf(values[2]));
    return new long[] {kind, subject};
  }

  public static void leave() {
    Track track = Track.current();
    if (track == null) return;
    if (track.inlined > 0) track.inlined--;
    else track.pop();
  }

  static void startStandIn(int stream) {
    ReplayedTrack track = new ReplayedTrack(Kind.VISITOR, "a call from the JVM");
    track.follow(stream);
    Thread thread =
        Watchdog.newThread(
            "Reenact stand-in",
            new Runnable() {
              @Override
              public void run() {
                track.push();
                while (true) visit(exchange(new long[2]));
              }
            });
    new Runner(thread, track);
    thread.start();
  }

  private static void visit(long[] visit) {
    Regions.pause();
    Reference<?> reference = References.byId(visit[1]);
    Regions.resume();
    try {
      if (visit[0] == SIGNAL) Links.dispatchSignal((int) visit[1]);
      else if (visit[0] == SHUTDOWN) Links.shutdown();
      else if (visit[0] == NOTIFICATION) Notifications.replay(visit[1]);
      else if (reference instanceof Cleaner.Cleanable cleanable) cleanable.clean();
      else if (reference != null) Links.runFinalizer(reference, SharedSecrets.getJavaLangAccess());
    } catch (Throwable ignored) {
      // As the JVM's own threads do.
    }
  }
}
