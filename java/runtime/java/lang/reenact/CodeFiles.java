package java.lang.reenact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.util.HashMap;
import java.util.HashSet;

/**
 * The files that are the program and not its input: the jars that the built-in class loaders read,
 * and the JDK's own. Caches and other threads decide when they are read, so reading them is never
 * logged.
 *
 * <p>At replay the JVM is given the recorded paths, so that the program sees them. Live calls are
 * redirected to where the files lie now.
 */
public final class CodeFiles {
  private static final String NOWHERE = "/dev/null/absent";

  /** By absolute path, with the canonical one. */
  private static final HashMap<String, String> JARS = new HashMap<>();

  private static final HashSet<String> FOLDERS = new HashSet<>();
  private static final HashSet<String> NOTED = new HashSet<>();

  /** What the built-in loaders found in folders, other than classes. */
  private static final HashSet<String> RESOURCES = new HashSet<>();

  /** Where each recorded jar and folder is now. */
  private static final HashMap<String, String> LOCATIONS = new HashMap<>();

  private static String workingDirectory;
  private static String javaHome;
  private static String recordedJavaHome;

  private CodeFiles() {}

  static void start(String directory, String home, String recordedHome) {
    workingDirectory = directory.endsWith("/") ? directory : directory.concat("/");
    javaHome = home.concat("/");
    recordedJavaHome = recordedHome.concat("/");
  }

  static synchronized void addJar(String path, String canonical) {
    JARS.put(absolute(path), canonical);
    JARS.put(canonical, canonical);
    if (!Session.isReplaying() && NOTED.add(canonical)) Fingerprints.note("jar", canonical);
  }

  static synchronized void addFolder(String canonical) {
    FOLDERS.add(canonical);
  }

  /**
   * With no present path, the recorded one must lead nowhere: a recording does not choose the code
   * that runs.
   */
  static synchronized void relocate(String recorded, String present) {
    LOCATIONS.put(recorded, present == null ? NOWHERE : present);
  }

  private static String absolute(String path) {
    if (path.startsWith("/")) return path;
    return workingDirectory.concat(path.startsWith("./") ? path.substring(2) : path);
  }

  static synchronized boolean isCode(String path) {
    String file = asRecorded(absolute(path));
    // Trusted certificates differ between machines, so they are input.
    if (file.startsWith(recordedJavaHome)) {
      return file.startsWith("lib/", recordedJavaHome.length())
          && !file.startsWith("lib/security/", recordedJavaHome.length());
    }
    if (JARS.containsKey(file)) return true;
    // The JDK opens these once, for SecureRandom, which is an input of its own.
    return !Track.current().isStrict()
        && (file.equals("/dev/random") || file.equals("/dev/urandom"));
  }

  /** The JDK's own code knows the real {@code java.home}, which the recording does not. */
  static String asRecorded(String path) {
    return Session.isReplaying() && path.startsWith(javaHome)
        ? recordedJavaHome.concat(path.substring(javaHome.length()))
        : path;
  }

  /** Where a live call finds the file. */
  static synchronized String locate(String path) {
    if (!Session.isReplaying()) return path;
    String file = canonical(path);
    if (file.startsWith(recordedJavaHome))
      return javaHome.concat(file.substring(recordedJavaHome.length()));
    for (int end = file.length(); end > 0; end = file.lastIndexOf('/', end - 1)) {
      String present = LOCATIONS.get(file.substring(0, end));
      if (present != null) return present.concat(file.substring(end));
    }
    return file;
  }

  private static String canonical(String path) {
    String file = absolute(path);
    return JARS.getOrDefault(file, file);
  }

  /**
   * What resolving the links in {@code path} gave in the recorded run, in the form of the live
   * result.
   */
  static synchronized Object resolvedAsRecorded(String path, Object result) {
    String file = canonical(path);
    if (locate(path).equals(file)) return result;
    return result instanceof String ? file : file.getBytes(UTF_8);
  }

  /**
   * Learns of a file that a live call opened: a jar that a manifest names, or a class in a folder.
   */
  static synchronized void opened(String path) {
    String file = absolute(path);
    if (JARS.containsKey(file) || file.startsWith(javaHome) || file.startsWith(recordedJavaHome))
      return;
    if (file.endsWith(".jar") || file.endsWith(".zip")) {
      addJar(file, file);
    } else if (!Session.isReplaying()
        && (file.endsWith(".class") || RESOURCES.contains(file) || isInFolder(file))
        && NOTED.add(file)) {
      Fingerprints.note("class", file);
    }
  }

  static synchronized void addRecordedResource(String path) {
    RESOURCES.add(path);
  }

  /**
   * Learns that a live call found a file. A loader only looks a resource up, and the program reads
   * it as input, so replay must know that it existed. One that only a changed build has in a folder
   * is not in the log, and is read as code.
   */
  static synchronized void found(String path) {
    String file = absolute(path);
    if (file.endsWith(".class")
        || JARS.containsKey(file)
        || asRecorded(file).startsWith(recordedJavaHome)) return;
    if (!RESOURCES.add(file)) return;
    if (!Session.isReplaying()) Notes.write("resource", file);
    else if (Replay.isChanged) JARS.put(file, file);
  }

  private static boolean isInFolder(String file) {
    for (File folder = new File(file).getParentFile();
        folder != null;
        folder = folder.getParentFile()) {
      if (FOLDERS.contains(folder.getPath())) return true;
    }
    return false;
  }

  /** Follows the opening of a {@code RandomAccessFile}. An agent may have jars opened early. */
  public static void openedEarly(FileDescriptor descriptor) {
    if (!Session.started) Links.setLive(descriptor, true);
  }

  /** NIO opens a file first, and gives its number a {@code FileDescriptor} afterwards. */
  public static void assigned(FileDescriptor descriptor, int number) {
    if (!Session.started || number < 0) return;
    Track track = Track.current();
    boolean isLive =
        track == null || track.isPaused() || track.runsLive() || number == track.liveDescriptor;
    Links.setLive(descriptor, isLive);
    if (track != null) track.liveDescriptor = -1;
  }
}
