package java.lang.reenact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import jdk.internal.misc.VM;

/** How the recorded JVM was started: the recording's header. */
final class Launch {
  /** By the launcher's number for each. */
  private static final String[] MODES = {"class", "class", "jar", "module", "source"};

  private static final int FIRST_THREADS = 8;

  /** Alternating names and values, without Reenact's own. */
  final Object[] properties;

  private final String mode;
  private final String main;
  private final String[] classPath =
      entries(System.getProperty("java.class.path"), "jdk.module.main");
  private final String[] modulePath = entries(System.getProperty("jdk.module.path"), "java.home");
  private final String[] canonicalClassPath = canonical(classPath);
  private final String[] canonicalModulePath = canonical(modulePath);

  Launch(int launchMode, String main) throws IOException {
    mode = MODES[launchMode];
    this.main = main;
    ArrayList<Object> pairs = new ArrayList<>();
    for (Map.Entry<Object, Object> property : System.getProperties().entrySet()) {
      if (property.getKey() instanceof String name && property.getValue() instanceof String value) {
        if (name.startsWith(Session.OPTION_PREFIX)) continue;
        pairs.add(name);
        pairs.add(value);
      }
    }
    properties = pairs.toArray();
  }

  /** An empty path means the working directory, unless the given property is set. */
  private static String[] entries(String path, String unless) {
    return path == null || path.isEmpty() && System.getProperty(unless) != null
        ? new String[0]
        : path.split(":", -1);
  }

  private static String[] canonical(String[] paths) throws IOException {
    String[] canonical = new String[paths.length];
    for (int i = 0; i < paths.length; i++) canonical[i] = new File(paths[i]).getCanonicalPath();
    return canonical;
  }

  Object[] header() throws IOException {
    Runtime runtime = Runtime.getRuntime();
    return new Object[] {
      "runtime", Format.RUNTIME_VERSION,
      "started", Links.currentTimeMillis(),
      "pid", Long.valueOf(pid()),
      "threads", Session.ordersThreads,
      "swapped", ApplicationClasses.hasPack(),
      "encrypted", Encryption.isOn(),
      "processors", runtime.availableProcessors(),
      "maxMemory", runtime.maxMemory(),
      "g1", usesG1(),
      "appending", Appending.ofStandardStreams(),
      "mode", mode,
      "main", main,
      "arguments", arguments(),
      "vmArguments", vmArguments(),
      "properties", properties,
      "classPath", canonicalClassPath,
      "modulePath", canonicalModulePath,
      "failOn", Failures.watched(),
      "packed", Session.listOption("packed"),
      "orderFields", Session.listOption("orderFields")
    };
  }

  /** G1 starts its threads before any other. */
  private static boolean usesG1() {
    String[] tasks = new File("/proc/self/task").list();
    for (int i = 0; tasks != null && i < Math.min(tasks.length, FIRST_THREADS); i++) {
      try {
        if (read("/proc/self/task/" + tasks[i] + "/comm").startsWith("G1 ")) return true;
      } catch (IOException justEnded) {
        continue;
      }
    }
    return false;
  }

  static String pid() {
    try {
      return new File("/proc/self").getCanonicalFile().getName();
    } catch (IOException e) {
      return "0";
    }
  }

  private static String read(String path) throws IOException {
    try (FileInputStream in = new FileInputStream(path)) {
      Encoder all = new Encoder();
      byte[] buffer = new byte[4096];
      for (int count; (count = in.read(buffer)) > 0; ) all.raw(buffer, Memory.BYTES, count);
      return new String(all.bytes, 0, all.size, UTF_8);
    }
  }

  /**
   * The launcher gives them joined by spaces, so they are found at the end of the process's command
   * line.
   */
  private Object[] arguments() throws IOException {
    String command = System.getProperty("sun.java.command");
    if (command == null || command.length() <= main.length()) return new Object[0];
    String joined = command.substring(main.length() + 1);
    String line = read("/proc/self/cmdline");
    String[] words = line.substring(0, line.length() - 1).split("\0", -1);
    int length = -1;
    for (int first = words.length - 1; first > 0 && length < joined.length(); first--) {
      length += words[first].length() + 1;
      String[] tail = Arrays.copyOfRange(words, first, words.length);
      if (length == joined.length() && String.join(" ", tail).equals(joined)) return tail;
    }
    // They came from an @argfile, or are not UTF-8. Only their number matters, since each is an
    // input too.
    return joined.split(" ", -1);
  }

  private static Object[] vmArguments() {
    ArrayList<String> kept = new ArrayList<>();
    String[] all = VM.getRuntimeArguments();
    for (String argument : all == null ? new String[0] : all) {
      if (!argument.startsWith(Session.OPTION_PREFIX, "-D".length())) kept.add(argument);
    }
    return kept.toArray();
  }

  void noteCode() {
    String home = System.getProperty("java.home");
    CodeFiles.start(System.getProperty("user.dir"), home, home);
    for (int i = 0; i < classPath.length; i++) noteCode(classPath[i], canonicalClassPath[i]);
    for (int i = 0; i < modulePath.length; i++) {
      noteCode(modulePath[i], canonicalModulePath[i]);
      String[] names = new File(modulePath[i]).list();
      for (String name : names == null ? new String[0] : names) {
        if (name.endsWith(".jar"))
          noteCode(modulePath[i] + "/" + name, canonicalModulePath[i] + "/" + name);
      }
    }
  }

  private static void noteCode(String path, String canonical) {
    File file = new File(canonical);
    if (file.isFile()) CodeFiles.addJar(path, canonical);
    else CodeFiles.addFolder(canonical);
  }
}
