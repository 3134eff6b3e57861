package java.lang.reenact;

import static java.lang.reenact.Hashes.HASH_BITS;
import static java.lang.reenact.Memory.UNSAFE;

import jdk.internal.misc.VM;

/**
 * Gives class loaders, modules and the main thread their identity hashes at once. Programs print
 * those, as in "unnamed module @1f3c9391", and otherwise the JVM's start, its class-data archive or
 * the loading of a class would be the first to draw them.
 */
public final class EarlyHashes {
  /** With the bit of a biased lock, whose header has no room for a hash. */
  private static final int LOCK_BITS = 7;

  private static final int UNLOCKED = 1;

  private EarlyHashes() {}

  /** Ends each constructor of a module. A loader makes its unnamed one in its own constructor. */
  public static void moduleMade(Module module, String name, ClassLoader loader) {
    // The first modules are made before Unsafe works.
    if (name == null && loader == null) return;
    if (!VM.isBooted()) {
      if (loader != null) set(loader, loader.getClass().getName().hashCode());
      set(module, name != null ? name.hashCode() : ~System.identityHashCode(loader));
    } else if (Session.started && !Session.replaysRuntime1) {
      System.identityHashCode(loader);
      System.identityHashCode(module);
    }
  }

  static void ofMainThread() {
    if (!Session.replaysRuntime1) set(Session.mainThread, "main".hashCode());
  }

  /** Writes the hash into the header of an object that has none. */
  static void set(Object object, int hash) {
    Object probe = new Object();
    int probeHash = probe.hashCode();
    int shift = 0;
    while ((UNSAFE.getLong(probe, 0) >>> shift & HASH_BITS) != probeHash) shift++;
    long header = UNSAFE.getLong(object, 0);
    if ((header & LOCK_BITS) == UNLOCKED && (header >>> shift & HASH_BITS) == 0)
      UNSAFE.compareAndSetLong(object, 0, header, header | (long) (hash & HASH_BITS) << shift);
  }
}
