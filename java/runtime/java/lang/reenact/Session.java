package java.lang.reenact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Properties;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * The start and the end of a recording or a replay. Without the properties that ask for one,
 * nothing starts.
 */
public final class Session {
  static final String OPTION_PREFIX = "reenact.";

  @Stable static boolean started;

  static boolean ordersThreads;

  /** {@code docs/recording-format.md} says what differs in such a recording. */
  static boolean replaysRuntime1;

  static Thread mainThread;
  static Track mainTrack;

  /**
   * The JIT folds a stable field only once it is not zero, so this is no boolean: 1 to record, and
   * 2 to replay.
   */
  @Stable private static int direction;

  private Session() {}

  @ForceInline
  static boolean isReplaying() {
    return direction == 2;
  }

  /**
   * Called as the launcher begins to load the main class, which stays out of the log until {@link
   * Regions#resume}. Returns what to launch.
   */
  public static String start(int launchMode, String main) {
    boolean replaying = isReplay();
    // The JDK's tools, such as jcmd, share a prepared JDK's options, and only they have this
    // property.
    boolean isTool = System.getProperty("application.home") != null;
    if (!replaying && (option("output") == null || isTool)) return main;
    if (!Hashes.locate())
      throw new InternalError("Reenact cannot control the identity hashes of this JVM");
    direction = replaying ? 2 : 1;
    mainThread = Thread.currentThread();
    Order.oldestValidTicket = 1;
    return replaying ? Replay.start(main) : Recording.start(launchMode, main);
  }

  private static boolean isReplay() {
    return isReplaying() || option("replay") != null;
  }

  static String option(String name) {
    return System.getProperty(OPTION_PREFIX.concat(name));
  }

  static String[] listOption(String name) {
    return option(name) == null ? new String[0] : option(name).split(",");
  }

  /**
   * Turns the hooks on. The properties are built anew, so that they iterate in the same order in
   * both directions.
   */
  static void begin(Track track, Object[] properties) {
    Properties fresh = new Properties();
    // Copies, since serialisation shows which strings are one object.
    for (int i = 0; i + 1 < properties.length; i += 2)
      fresh.put(new String((String) properties[i]), new String((String) properties[i + 1]));
    System.setProperties(fresh);
    mainTrack = track;
    started = true;
    Links.setTrack(mainThread, track);
    Track.logging();
    // Set.of and Map.of vary their order from run to run by this salt.
    long salt = Memory.mix(Threads.randomSeed);
    Links.setCollectionSalt(salt >>> 32);
    Links.setCollectionsReversed((salt & 1) == 0);
    track.pause();
  }

  /** A jar's main class is in its manifest, which a changed build's class folders lack. */
  public static void mainClassLoaded(Class<?> main) {
    if (started && !isReplaying()) Notes.write("main", main.getName());
  }

  /**
   * NIO passes relative paths to the system only if this equals {@code user.dir}, so replay makes
   * it so.
   */
  public static byte[] workingDirectory(byte[] real) {
    return isReplay() ? System.getProperty("user.dir").getBytes(UTF_8) : real;
  }

  /** Called when the last thread that is no daemon has ended, and the shutdown hooks have run. */
  public static void ended() {
    exiting(Failures.mainThreadFailed ? 1 : 0);
  }

  public static void exiting(int status) {
    if (!started) return;
    if (isReplaying()) Replay.exit(status);
    else Recording.finish(status);
  }

  static void logExit(int status) {
    Call call = Call.begin("Runtime.halt", "exit");
    if (call == null) return;
    call.number(status);
    call.exchange(0);
  }
}
