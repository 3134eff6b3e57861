package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

/**
 * Makes identity hashes repeat without logging them.
 *
 * <p>HotSpot draws each new hash from a xorshift generator in the thread's native structure. A
 * track seeds it after every entry, from its stream and the entry's number, and sets it aside while
 * unlogged code runs.
 */
final class Hashes {
  static final int HASH_BITS = 0x7fffffff;
  private static final int SEARCHED_BYTES = 2048;

  /** Where the generator's four words lie, in the order w, x, y, z. */
  private static long offset;

  private Hashes() {}

  /**
   * Finds the generator by the hash that it last gave, and proves the find by predicting the next
   * one.
   */
  static boolean locate() {
    long thread = Links.vmThread(Thread.currentThread());
    // Loading a class may draw a hash, so all that the search uses is loaded before it.
    UNSAFE.getInt(thread);
    int hash = new Object().hashCode();
    for (offset = 0; offset < SEARCHED_BYTES; offset += Integer.BYTES) {
      if ((UNSAFE.getInt(thread + offset) & HASH_BITS) == hash)
        return predictsNextHash(thread + offset);
    }
    return false;
  }

  private static boolean predictsNextHash(long generator) {
    int w = UNSAFE.getInt(generator);
    int x = UNSAFE.getInt(generator + Integer.BYTES);
    x ^= x << 11;
    return new Object().hashCode() == ((w ^ w >>> 19 ^ x ^ x >>> 8) & HASH_BITS);
  }

  /** The generator of the current thread, or of its carrier. */
  static long address() {
    return Links.vmThread(Links.carrierThread()) + offset;
  }

  static boolean wasJustDrawn(int hash) {
    return (UNSAFE.getInt(address()) & HASH_BITS) == hash;
  }

  static void seed(long seed) {
    long address = address();
    UNSAFE.putLong(address, seed);
    UNSAFE.putLong(address + Long.BYTES, secondWord(seed));
  }

  static long secondWord(long seed) {
    return seed * 0x9e3779b97f4a7c15L | 1;
  }

  /** Exchanges the generator's state with two words of {@code state}. */
  static void swap(long[] state) {
    long address = address();
    for (int i = 0; i < 2; i++) {
      long word = UNSAFE.getLong(address + i * Long.BYTES);
      UNSAFE.putLong(address + i * Long.BYTES, state[i]);
      state[i] = word;
    }
  }
}
