package java.lang.reenact;

import java.util.HashSet;

/** Stream 0 of a recording: facts about the run that belong to no thread. */
final class Notes {
  private static final StreamWriter WRITER = new StreamWriter(true);
  private static final Encoder NOTE = new Encoder();
  private static final HashSet<String> WRITTEN_ONCE = new HashSet<>();

  /** The inputs that have been defined, by open addressing. It is read without the lock. */
  private static final String[] INPUTS = new String[2048];

  private Notes() {}

  static synchronized void write(Object... note) {
    if (WRITER.enter()) append(note);
  }

  /** The one note that follows a stop. */
  static synchronized void writeStop(String reason) {
    append(new Object[] {"stopped", reason});
  }

  private static void append(Object[] note) {
    WRITER.append(NOTE.clear().value(note));
    WRITER.commit(0, 0);
  }

  static synchronized void writeOnce(String kind, String name) {
    if (WRITTEN_ONCE.add(kind.concat(name))) write(kind, name);
  }

  /**
   * Names an input before its first use. {@code name} is a constant, so it is the same object on
   * every call.
   */
  static void defineInput(String name, String action) {
    if (INPUTS[placeOf(name)] == null) writeInput(name, action);
  }

  private static synchronized void writeInput(String name, String action) {
    int place = placeOf(name);
    if (INPUTS[place] != null) return;
    write("input", Format.inputId(name), name, action);
    INPUTS[place] = name;
  }

  private static int placeOf(String name) {
    int place = name.hashCode() & INPUTS.length - 1;
    while (INPUTS[place] != null && INPUTS[place] != name) place = place + 1 & INPUTS.length - 1;
    return place;
  }

  static StreamWriter writer() {
    return WRITER;
  }
}
