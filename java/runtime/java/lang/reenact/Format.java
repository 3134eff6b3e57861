package java.lang.reenact;

/** The numbers of the recording format, which {@code docs/recording-format.md} describes. */
final class Format {
  static final int VERSION = 1;

  /** Changes whenever the same program would log different entries. */
  static final int RUNTIME_VERSION = 2;

  // The tags of values. END also stands for the end of a stream.
  static final int END = 0;
  static final int NULL = 1;
  static final int INT = 2;
  static final int STRING = 3;
  static final int BYTES = 4;
  static final int LIST = 5;
  static final int OBJECT = 6;
  static final int DIGEST = 7;
  static final int THROWN = 8;
  static final int DESCRIPTOR = 9;
  static final int PATH = 10;
  static final int ADDRESS = 11;

  // The tags of entries.
  static final int SWITCH = 1;
  static final int CLEARED = 2;
  static final int POLLED = 3;
  static final int PARK = 4;
  static final int MILLIS = 5;
  static final int NANOS = 6;
  static final int INSTANT = 7;
  static final int CALL = 8;

  static final int NOTES_STREAM = 0;
  static final int MAIN_STREAM = 1;
  static final int SLOTS_CHUNK = -1;
  static final int KEY_CHUNK = -2;
  static final int CHUNK_HEADER_SIZE = 24;

  private Format() {}

  static int inputId(String name) {
    return name.hashCode() & 0x1fffff;
  }
}
