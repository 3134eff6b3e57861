package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.lang.invoke.MethodType;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * An object gets its identity hash from the first thread that asks, so threads that share it race
 * for that. The thread that draws a hash leaves its ticket, and one with an older ticket that asks
 * for the same hash renews its own.
 */
public final class SharedHashes {
  private static final int BY_IDENTITY = 1;
  private static final int BY_VALUE = 2;

  private SharedHashes() {}

  private static final class Draws {
    /** The newest ticket that drew a hash with these low bits. */
    static final long[] TICKETS = new long[1 << 10];

    /** By the site of the object's class. */
    static final long[] LOCKS = new long[Track.SITES];

    static long placeOf(Object object) {
      return offsetOf(System.identityHashCode(object) & TICKETS.length - 1);
    }

    static long lockOf(int site) {
      return offsetOf(site);
    }

    private static long offsetOf(int index) {
      return Unsafe.ARRAY_LONG_BASE_OFFSET + (long) index * Long.BYTES;
    }
  }

  /** Precedes a call of {@code hashCode}. */
  @ForceInline
  public static void hashing(Object object) {
    if (Order.active) orderIfByIdentity(object);
  }

  /** Precedes a call of {@code System.identityHashCode}. */
  @ForceInline
  public static void identifying(Object object) {
    if (Order.active) order(object);
  }

  @DontInline
  private static void orderIfByIdentity(Object object) {
    if (object == null) return;
    int kind = Links.hashKind(object.getClass());
    if (kind == BY_VALUE || Order.track() == null) return;
    if (kind == BY_IDENTITY || findKind(object.getClass()) == BY_IDENTITY) order(object);
  }

  /**
   * Reflection would load the classes of every method's parameters, so this resolves the one
   * method.
   */
  private static int findKind(Class<?> type) {
    Regions.mute();
    try {
      boolean inherits =
          type.isArray()
              || Links.declarerOf(type, "hashCode", MethodType.methodType(int.class))
                  == Object.class;
      Links.setHashKind(type, inherits ? BY_IDENTITY : BY_VALUE);
      return Links.hashKind(type);
    } finally {
      Regions.leave();
    }
  }

  @DontInline
  private static void order(Object object) {
    Track track = Order.track();
    if (track == null || object == null) return;
    int site = Identities.kindOf(object) & Track.SITES - 1;
    if (track instanceof ReplayedTrack replayed) {
      replayed.arrive(site);
      System.identityHashCode(object);
      replayed.completed(site);
      return;
    }
    RecordedTrack recorded = (RecordedTrack) track;
    if (!recorded.hasValidTicket(site)) return;
    if (Words.hasHash(object)) Order.unlockedWord(Draws.LOCKS, Draws.lockOf(site));
    else draw(recorded, object, site);
    long drawnAt = UNSAFE.getLongVolatile(Draws.TICKETS, Draws.placeOf(object));
    if (drawnAt <= recorded.ticket() || recorded.renewTicket(site)) recorded.completed(site);
  }

  /** The lock keeps others from drawing too, and from seeing the hash before its ticket. */
  private static void draw(RecordedTrack track, Object object, int site) {
    Order.lockWord(Draws.LOCKS, Draws.lockOf(site));
    try {
      if (!Hashes.wasJustDrawn(System.identityHashCode(object))) return;
      long place = Draws.placeOf(object);
      long older;
      do {
        older = UNSAFE.getLongVolatile(Draws.TICKETS, place);
      } while (older < track.ticket()
          && !UNSAFE.compareAndSetLong(Draws.TICKETS, place, older, track.ticket()));
    } finally {
      UNSAFE.putLongRelease(Draws.LOCKS, Draws.lockOf(site), 0);
    }
  }
}
