package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashSet;
import sun.nio.ch.DirectBuffer;

/**
 * Swaps in the rewritten form of each application class as it is defined. The pack finds it by the
 * original's checksums, so jars, signatures and class loaders stay as they are. {@code
 * src/jvm/classpath} writes the pack.
 */
public final class ApplicationClasses {
  private static final int SLOT_SIZE = 20;
  private static final int HIDDEN_CLASS = 2;

  private static MappedByteBuffer pack;
  private static long address;

  /** The classes that the recorded run did not swap, which replay must not swap either. */
  private static HashSet<Object> leftAlone;

  private ApplicationClasses() {}

  static void open(Object[] unordered) throws IOException {
    leftAlone = new HashSet<>(Arrays.asList(unordered));
    String path = Session.option("classes");
    if (path == null) return;
    File file =
        path.startsWith("/") ? new File(path) : new File(System.getProperty("java.home"), path);
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      pack = in.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, in.length());
    }
    address = ((DirectBuffer) pack).address();
  }

  static boolean hasPack() {
    return pack != null;
  }

  /** Returns the bytes to define: new ones, or the same array. */
  public static byte[] swap(
      ClassLoader loader, String name, byte[] bytes, int offset, int length, int flags) {
    if (!Session.started || loader == null || (flags & HIDDEN_CLASS) != 0) return bytes;
    if (!Effects.fits(bytes, offset, length) || length == 0 || leftAlone.contains(name))
      return bytes;
    long slot = pack == null ? 0 : find(bytes, offset, length);
    if (slot == 0) {
      noteUnordered(name, null);
      return bytes;
    }
    int newLength = UNSAFE.getInt(slot + 16);
    return newLength == 0
        ? bytes
        : Memory.copy(null, address + Integer.toUnsignedLong(UNSAFE.getInt(slot + 12)), newLength);
  }

  /** The offset or the length that goes with what {@link #swap} returned. */
  public static int offset(byte[] swapped, byte[] original, int offset) {
    return swapped == original ? offset : 0;
  }

  public static int length(byte[] swapped, byte[] original, int length) {
    return swapped == original ? length : swapped.length;
  }

  /**
   * Notes a class that is defined as it is. Those of the JDK's image, and its generated glue, need
   * no swap.
   */
  public static void noteUnordered(String name, String source) {
    if (!Session.started || Session.isReplaying() || !Session.ordersThreads || name == null) return;
    if (source != null && source.startsWith("jrt:")
        || name.contains(".$Proxy")
        || name.replace('/', '.').startsWith("jdk.internal.")) return;
    Notes.writeOnce("unordered", name);
  }

  private static long find(byte[] bytes, int offset, int length) {
    int mask = UNSAFE.getInt(address) - 1;
    int crc = Links.crc(0, bytes, offset, length);
    int half = length >> 1;
    for (int index = crc & mask; ; index = index + 1 & mask) {
      long slot = address + Integer.BYTES + (long) index * SLOT_SIZE;
      int slotLength = UNSAFE.getInt(slot + 8);
      if (slotLength == 0) return 0;
      if (slotLength != length || UNSAFE.getInt(slot) != crc) continue;
      if (UNSAFE.getInt(slot + 4) == Links.crc(0, bytes, offset + half, length - half)) return slot;
    }
  }
}
