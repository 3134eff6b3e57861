package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Finds the word in which {@link Order} keeps an object's state. A class with volatile fields has
 * one injected. All else shares the stripes of a table, which can only add switches and never lose
 * one.
 */
final class Words {
  static final int ABSENT = -1;

  private static final long[] STRIPES = new long[1 << 14];

  /** Bits of an object's header that hold its identity hash, in every supported JDK. */
  private static final long HEADER_HASH = 0x7f_ffff_f800L;

  private static final long HEADER_LOCK = 3;
  private static final long UNLOCKED = 1;

  private Words() {}

  /** The offset of the injected word, or {@link #ABSENT}. */
  @ForceInline
  static int fieldOffset(Object object) {
    if (object == null) return ABSENT;
    int offset = Links.wordOffset(object.getClass());
    return offset != 0 ? offset : findWord(object.getClass());
  }

  @DontInline
  private static int findWord(Class<?> type) {
    int offset = findInjected(type, "reenact$word", long.class);
    Links.setWordOffset(type, offset);
    return offset;
  }

  /**
   * Where several classes of a hierarchy have the field, the topmost counts. {@code Unsafe} must
   * not be asked for one that is absent: its error makes the JVM drop the thread's scoped values.
   */
  static int findInjected(Class<?> type, String field, Class<?> fieldType) {
    Regions.mute();
    try {
      int offset = ABSENT;
      for (Class<?> below = type; below != null && !below.isArray(); ) {
        Class<?> owner = Links.declarerOfField(below, field, fieldType);
        if (owner == null) break;
        offset = (int) UNSAFE.objectFieldOffset(owner, field);
        below = owner.getSuperclass();
      }
      return offset;
    } finally {
      Regions.leave();
    }
  }

  @DontInline
  static void reset(Object object) {
    // The search for a word clones too.
    if (Track.current() != null && Track.current().kind == Track.Kind.MUTED) return;
    int at = fieldOffset(object);
    if (at > 0) UNSAFE.putLong(object, at, 0);
  }

  static long elementOffset(int index) {
    return Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) index * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
  }

  static Object holder(Object object) {
    return fieldOffset(object) > 0 ? object : STRIPES;
  }

  static long offset(Object object, long offset) {
    int at = fieldOffset(object);
    return at > 0 ? at : stripeOffset(object, offset);
  }

  static long stripe(Object object, long offset) {
    return UNSAFE.getLongVolatile(STRIPES, stripeOffset(object, offset));
  }

  static void setStripe(Object object, long offset, long word) {
    UNSAFE.putLongRelease(STRIPES, stripeOffset(object, offset), word);
  }

  @ForceInline
  private static long stripeOffset(Object object, long offset) {
    int key;
    if (object == null) key = (int) (offset >>> 3);
    else if (object instanceof Class) key = 0; // Unsafe's name for a static field.
    else if (object instanceof Object[]) key = arrayHash(object) + (int) (offset >>> 2);
    else if (object.getClass().isArray()) key = Identities.kindOf(object) + (int) (offset >>> 3);
    else key = Identities.kindOf(object); // The hooks of a field do not know its offset.
    return Unsafe.ARRAY_LONG_BASE_OFFSET + (long) (key & STRIPES.length - 1) * Long.BYTES;
  }

  /** Replay makes no such hash, so a new one must not come from the program's generator. */
  private static int arrayHash(Object array) {
    return hasHash(array) ? System.identityHashCode(array) : newHash(array);
  }

  /** False too where the header cannot tell. */
  @ForceInline
  static boolean hasHash(Object object) {
    long header = UNSAFE.getLongAcquire(object, 0);
    return (header & HEADER_LOCK) == UNLOCKED && (header & HEADER_HASH) != 0;
  }

  @DontInline
  private static int newHash(Object array) {
    Track track = Order.track();
    track.pause();
    int hash = System.identityHashCode(array);
    track.resume();
    return hash;
  }
}
