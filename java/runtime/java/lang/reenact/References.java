package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/**
 * Replays what the collector did to references. A reference that a recorded thread makes gets an
 * id. At replay its referent is pinned, and it is cleared, or comes out of its queue, where the log
 * says. Reading a reference that is still set logs nothing.
 */
public final class References {
  private static final int POLL_SITE = 1;
  private static final int TRACKED = 1;
  private static final int IGNORED = 2;

  /** Set in an id once a thread has seen the reference cleared. */
  private static final long SEEN_CLEARED = 1;

  /**
   * An id's top byte is the site of its reads. It goes by the referent's class, so no race can
   * change it.
   */
  private static final int SITE_SHIFT = 56;

  private References() {}

  /**
   * The offsets of the injected fields. {@code Reference} itself has none, because the JVM fixes
   * its layout.
   */
  private static final class Fields {
    static final Fields WEAK = new Fields(WeakReference.class);
    static final Fields SOFT = new Fields(SoftReference.class);
    static final Fields PHANTOM = new Fields(PhantomReference.class);
    static final Fields FINAL = new Fields(finalReference());

    final long id;
    final long pin;

    Fields(Class<?> type) {
      id = UNSAFE.objectFieldOffset(type, "reenact$id");
      pin = UNSAFE.objectFieldOffset(type, "reenact$pin");
    }

    private static Class<?> finalReference() {
      try {
        return Class.forName("java.lang.ref.FinalReference", false, null);
      } catch (ClassNotFoundException e) {
        throw new InternalError(e);
      }
    }

    static Fields of(Reference<?> reference) {
      if (reference instanceof WeakReference) return WEAK;
      if (reference instanceof SoftReference) return SOFT;
      return reference instanceof PhantomReference ? PHANTOM : FINAL;
    }
  }

  static long idOf(Reference<?> reference) {
    return UNSAFE.getLong(reference, Fields.of(reference).id) & ~SEEN_CLEARED;
  }

  /** Returns null for one that this replay did not make. The track must be paused. */
  static Reference<?> byId(long id) {
    return KnownReferences.get(id);
  }

  /** Ends every constructor of a reference. */
  public static void created(Reference<?> reference, Object referent) {
    if (!Session.started || referent == null) return;
    Class<?> type = reference.getClass();
    if (Links.referenceKind(type) == 0)
      Links.setReferenceKind(type, isJvmInternal(type.getName()) ? IGNORED : TRACKED);
    if (Links.referenceKind(type) != TRACKED) return;
    boolean isTracked = track(reference, referent);
    if (isTracked
        && Fields.of(reference) == Fields.FINAL
        && referent.getClass().getClassLoader() != null) Order.activate();
  }

  /** Such as the entries of a {@code ThreadLocal}, whose clearing no program can see. */
  private static boolean isJvmInternal(String name) {
    return name.startsWith("jdk.internal.")
        || name.startsWith("java.lang.") && !name.startsWith("java.lang.ref.");
  }

  /**
   * Ends {@code Cleaner.register}. The JDK's actions only free resources, apart from those that
   * stop threads.
   */
  public static void registered(Reference<?> cleanable, Object referent, Runnable action) {
    if (!Session.started) return;
    String home = action.getClass().getNestHost().getName();
    boolean stopsThreads =
        home.equals("java.util.Timer") || home.startsWith("java.util.concurrent.");
    if ((stopsThreads || action.getClass().getClassLoader() != null) && track(cleanable, referent))
      Order.activate();
  }

  private static boolean track(Reference<?> reference, Object referent) {
    Track track = Track.logging();
    if (track == null || !track.isStrict()) return false;
    // Counting by the referent's class keeps ids the same when a cache makes some other reference.
    int kind = Identities.kindOf(referent);
    long count = track.count(kind & Track.SITES - 1) - track.segment;
    long unique =
        Memory.mix(track.seed + Memory.mix(kind) + count) >>> Byte.SIZE & ~SEEN_CLEARED | 2;
    long id = (long) kind << SITE_SHIFT | unique;
    Fields fields = Fields.of(reference);
    UNSAFE.putLong(reference, fields.id, id);
    if (Session.isReplaying()) {
      UNSAFE.putReference(reference, fields.pin, referent);
      track.pause();
      KnownReferences.add(id, reference);
      track.resume();
    }
    return true;
  }

  private static int siteOf(long id) {
    return (int) (id >>> SITE_SHIFT);
  }

  /** Precedes the reading of a reference that has an id. */
  public static void reading(long id) {
    if (Session.isReplaying()
        && Track.logging() instanceof ReplayedTrack track
        && track.isStrict()) {
      track.takeReference(Format.CLEARED, siteOf(id));
      track.completed(siteOf(id));
    }
  }

  /** Follows the reading of a reference that has an id. */
  public static void read(Object referent, Reference<?> reference, long id) {
    if (Session.isReplaying()
        || !(Track.logging() instanceof RecordedTrack track)
        || !track.isStrict()) return;
    int site = siteOf(id);
    if (referent == null && (id & SEEN_CLEARED) == 0) {
      if (!track.openAt(Format.CLEARED, site)) return;
      track.entry.u64(id);
      track.commit();
      UNSAFE.putLongVolatile(reference, Fields.of(reference).id, id | SEEN_CLEARED);
    } else if (referent == null && Order.active && !track.renewTicket(site)) {
      return;
    }
    if (track.hasValidTicket(site)) track.completed(site);
  }

  /** Does at replay what the collector had done. */
  static void clear(long id) {
    Reference<?> reference = byId(id);
    if (reference != null && Fields.of(reference) != Fields.FINAL) {
      Links.clear(reference);
      cleared(reference);
    }
  }

  /** The program has cleared the reference, so it must not keep its referent either. */
  public static void cleared(Reference<?> reference) {
    if (Session.isReplaying()) UNSAFE.putReference(reference, Fields.of(reference).pin, null);
  }

  /** Takes what the real queue gave, and returns what the program gets. */
  public static Reference<?> polled(Reference<?> real) {
    Track track = Track.logging();
    if (track == null || !track.isStrict()) return real;
    boolean hasId = real != null && idOf(real) != 0;
    if (track instanceof RecordedTrack recorded) {
      if (hasId && recorded.openAt(Format.POLLED, POLL_SITE)) {
        recorded.entry.u64(idOf(real));
        recorded.commit();
      }
      if (recorded.hasValidTicket(POLL_SITE)) recorded.completed(POLL_SITE);
      return real;
    }
    ReplayedTrack replayed = (ReplayedTrack) track;
    long id = replayed.takeReference(Format.POLLED, POLL_SITE);
    replayed.completed(POLL_SITE);
    if (id == 0) return hasId ? null : real;
    return dequeue(id);
  }

  private static Reference<?> dequeue(long id) {
    Regions.pause();
    clear(id);
    Reference<?> reference = KnownReferences.dequeue(id);
    Regions.resume();
    return reference;
  }

  /** Stands in for {@code ReferenceQueue.remove}. */
  public static Reference<?> remove(ReferenceQueue<?> queue, long timeout)
      throws InterruptedException {
    while (true) {
      Call call = Call.begin("ReferenceQueue.remove", "wait");
      if (call == null) return Links.remove(queue, timeout);
      if (call.runs()) return recordRemove(call, queue, timeout);
      Reference<?> reference = dequeue(call.longResult());
      if (reference != null || timeout > 0) return reference;
    }
  }

  private static Reference<?> recordRemove(Call call, ReferenceQueue<?> queue, long timeout)
      throws InterruptedException {
    Reference<?> reference;
    try {
      reference = Links.remove(queue, timeout);
    } catch (InterruptedException | RuntimeException e) {
      call.threw(e);
      throw e;
    }
    call.returned(reference == null ? 0 : idOf(reference));
    return reference;
  }
}
