package java.lang.reenact;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reenact.Track.Kind;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import jdk.internal.loader.ClassLoaders;

/** Starts a replay, and holds its settings. */
final class Replay {
  /** Threads that the log does not know get ids from here on, far from the recorded ones. */
  private static final long FIRST_LIVE_THREAD_ID = 1L << 40;

  private static final HashMap<String, Object> SETTINGS = new HashMap<>();
  private static final HashMap<Long, String> ACTIONS = new HashMap<>();

  /** The recorded run's native code, by its name without the package. */
  private static final HashMap<String, String> NATIVES = new HashMap<>();

  /** Whether the program is another build than the recorded one. */
  static boolean isChanged;

  static boolean isDebugged;
  static boolean allowsNative;
  static long attempt;
  static long patienceNanos;

  /** The exit code, once the replay has reached the recorded exit. */
  static volatile Integer exitStatus;

  private Replay() {}

  static String start(String main) {
    Object[] settings = Server.ask("start");
    for (int i = 0; i + 1 < settings.length; i += 2)
      SETTINGS.put((String) settings[i], settings[i + 1]);
    Object[] inputs = list("inputs");
    for (int i = 0; i + 1 < inputs.length; i += 2)
      ACTIONS.put((Long) inputs[i], (String) inputs[i + 1]);
    for (Object item : list("natives")) {
      String name = (String) item;
      NATIVES.put(name.substring(name.lastIndexOf('.', name.lastIndexOf('.') - 1) + 1), name);
    }
    isChanged = number("changed") != 0;
    Session.replaysRuntime1 = number("runtime") == 1;
    EarlyHashes.ofMainThread();
    isDebugged = number("debug") != 0;
    allowsNative = number("allowNative") != 0;
    attempt = number("attempt");
    patienceNanos = number("patience") * 1_000_000;
    Session.ordersThreads = number("threads") != 0;
    Appending.setStandardStreams(SETTINGS.containsKey("appending") ? number("appending") : 0);
    Failures.watch(list("failOn"));
    Links.setNextThreadId(FIRST_LIVE_THREAD_ID);
    if (isDebugged) Debugger.load();
    try {
      if (number("encrypted") != 0) Encryption.rehearse();
      ApplicationClasses.open(list("unordered"));
    } catch (IOException | GeneralSecurityException e) {
      throw new InternalError(e);
    }
    locateCode();
    KnownReferences.start();

    ReplayedTrack track = new ReplayedTrack(Kind.THREAD, "main");
    track.follow(Format.MAIN_STREAM);
    new Runner(Session.mainThread, track);
    Session.begin(track, list("properties"));
    for (Object stream : list("visitors")) Visits.startStandIn(((Long) stream).intValue());
    Watchdog.start();
    Object[] classPath = list("classPath");
    if (classPath.length > 0) {
      StringBuilder joined = new StringBuilder();
      for (Object entry : classPath) joined.append(entry).append(':');
      Links.setClassPath(
          ClassLoaders.appClassLoader(), Links.newClassPath(joined.toString(), true));
    }
    return SETTINGS.get("mode").equals("jar") ? (String) classPath[0] : main;
  }

  private static long number(String name) {
    return (Long) SETTINGS.get(name);
  }

  private static Object[] list(String name) {
    return (Object[]) SETTINGS.get(name);
  }

  private static String recordedProperty(String name) {
    Object[] properties = list("properties");
    for (int i = 0; i + 1 < properties.length; i += 2) {
      if (name.equals(properties[i])) return (String) properties[i + 1];
    }
    return "";
  }

  private static void locateCode() {
    CodeFiles.start(
        recordedProperty("user.dir"),
        System.getProperty("java.home"),
        recordedProperty("java.home"));
    Object[] classPath = list("classPath");
    for (Object entry : classPath)
      CodeFiles.relocate((String) entry, isChanged ? (String) entry : null);
    for (Object path : list("resources")) CodeFiles.addRecordedResource((String) path);
    HashMap<Object, String> present = new HashMap<>();
    Object[] locations = list("locations");
    for (int i = 0; i + 1 < locations.length; i += 2) {
      CodeFiles.relocate((String) locations[i], (String) locations[i + 1]);
      present.put(locations[i], (String) locations[i + 1]);
    }
    String[] given = recordedProperty("java.class.path").split(":", -1);
    for (int i = 0; i < classPath.length; i++) {
      String canonical = (String) classPath[i];
      boolean isJar =
          new File(present.getOrDefault(canonical, isChanged ? canonical : "")).isFile();
      if (isJar) CodeFiles.addJar(isChanged || i >= given.length ? canonical : given[i], canonical);
    }
    // Modules were resolved before the runtime started, so the JVM knows their jars by their
    // present paths.
    if (list("modulePath").length == 0) return;
    for (String path : present.values()) {
      if (new File(path).isFile()) CodeFiles.addJar(path, path);
    }
  }

  /** The action of a recorded input, by its id. */
  static String actionOf(long input) {
    return ACTIONS.getOrDefault(input, "");
  }

  static String nativeNamed(String input) {
    return NATIVES.get(input);
  }

  /** Prints what the program wrote to descriptor 1 or 2. */
  static void show(int descriptor, byte[] bytes, int length) {
    Regions.mute();
    Watchdog.beginBlockingCall();
    try {
      new FileOutputStream(Server.descriptor(descriptor)).write(bytes, 0, length);
    } catch (IOException closed) {
      // Nobody is reading, which changes nothing for the program.
    } finally {
      Watchdog.endBlockingCall();
      Regions.leave();
    }
  }

  /** Does not return, unless a real signal is ending the replay. The watchdog gives the verdict. */
  static void exit(int status) {
    Track track = Track.logging();
    if (track == null) return;
    Session.logExit(status);
    exitStatus = status;
    track.pause();
    Runner.current().freeze();
  }
}
