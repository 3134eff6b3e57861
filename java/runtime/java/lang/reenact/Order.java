package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * Orders volatile accesses and atomics between threads, and logs almost none of them.
 *
 * <p>Every track holds a <em>ticket</em> from a global counter. Replay runs the stretch of each
 * ticket whole, one after another. That equals the recorded run if, of two operations that
 * conflict, the earlier always has the older ticket. So a track keeps its ticket until it meets an
 * object that a newer ticket has touched. Only then does it take a new one and log a switch.
 *
 * <p>Each object has a <em>word</em> (see {@link Words}) with a ticket and a state:
 *
 * <pre>
 *   owned by t    t was the last to touch it. A newer ticket takes it over with no entry.
 *   shared at t   t is newer than the last write. Tickets from t on read it and leave no trace, so the next writer
 *                 must hold the newest ticket of all.
 *   locked        a write is under way.
 * </pre>
 *
 * An object becomes shared when it changes owner several times without a write. A read takes no
 * lock: the caller reads the value, asks {@link #read} whether it counts, and reads again if not.
 *
 * <p>Only the test of {@link #active} is inlined. The hooks are so many that copies of their bodies
 * would double the work of the JIT compilers, which costs far more than the calls.
 */
public final class Order {
  private static final int STATE_BITS = 3;
  private static final long STATE = (1 << STATE_BITS) - 1;

  /** The states below this one count the takeovers by readers since the last write. */
  private static final long SHARED = STATE;

  private static final long LOCKED = Long.MAX_VALUE;

  /** A lock that is held this long was lost: its holder overflowed its stack. */
  private static final long LOST_LOCK_NANOS = 2_000_000_000L;

  private static final long NAP_NANOS = 20_000;

  /** Set once a second thread may run. Until then the hooks do nothing. */
  @Stable static boolean active;

  /** A track with an older ticket must renew it before its next operation. */
  static volatile long oldestValidTicket;

  private Order() {}

  static synchronized void invalidateTicketsBefore(long ticket) {
    if (ticket > oldestValidTicket) oldestValidTicket = ticket;
  }

  /**
   * Starts ordering, because the program has made a way for a second thread to run. Only the main
   * thread does so, at the same point in both directions, so that its count of operations starts
   * there.
   */
  public static void activate() {
    Track track = Track.current();
    if (active
        || track == null
        || !Session.ordersThreads
        || Thread.currentThread() != Session.mainThread) return;
    if (track.kind == Track.Kind.JDK_INIT || track.isPaused()) return;
    active = true;
    track.publish();
  }

  @ForceInline
  static Track track() {
    return active ? Links.orderedTrack(Thread.currentThread()) : null;
  }

  /**
   * Once true, this is a constant to the JIT. The hooks inline no more than it, which keeps
   * compiling cheap.
   */
  @ForceInline
  public static boolean isActive() {
    return active;
  }

  /**
   * Whether the value just read counts. The place is named as for {@code Unsafe}, but a field needs
   * no offset, and null with offset 0 stands for all static fields.
   */
  public static boolean read(Object object, long offset, int site) {
    Track track = track();
    if (track == null) return true;
    if (Session.isReplaying()) return ((ReplayedTrack) track).read(site);
    UNSAFE.loadFence();
    int at = Words.fieldOffset(object);
    long word = at > 0 ? UNSAFE.getLongVolatile(object, at) : Words.stripe(object, offset);
    return counts((RecordedTrack) track, word, object, offset, site);
  }

  /** Like {@link #read}, for a caller that has read the object's word too, after the value. */
  public static boolean readWithWord(Object object, long word, int site) {
    Track track = track();
    if (track == null) return true;
    if (Session.isReplaying()) return ((ReplayedTrack) track).read(site);
    return counts((RecordedTrack) track, word, object, 0, site);
  }

  @ForceInline
  private static boolean counts(
      RecordedTrack track, long word, Object object, long offset, int site) {
    long mine = track.validTicket;
    long owner = word >>> STATE_BITS;
    if (mine >= oldestValidTicket && (owner == mine || (word & STATE) == SHARED && owner < mine)) {
      track.completed(site);
      return true;
    }
    return makeReadable(track, object, offset, site);
  }

  @DontInline
  private static boolean makeReadable(RecordedTrack track, Object object, long offset, int site) {
    Object holder = Words.holder(object);
    long at = Words.offset(object, offset);
    long word = unlockedWord(holder, at);
    long owner = word >>> STATE_BITS;
    long state = word & STATE;
    if (state == SHARED - 1) {
      if (!UNSAFE.compareAndSetLong(holder, at, word, LOCKED)) return false;
      track.renewTicket(site);
      UNSAFE.putLongRelease(holder, at, track.ticket() << STATE_BITS | SHARED);
      return false;
    }
    if ((owner > track.validTicket || track.validTicket < oldestValidTicket)
        && !track.renewTicket(site)) return false;
    long mine = track.validTicket;
    if (state != SHARED && owner != mine)
      UNSAFE.compareAndSetLong(holder, at, word, mine << STATE_BITS | state + 1);
    return false;
  }

  /** Precedes a write to a field of {@code object}, which is null for a static one. */
  @ForceInline
  public static void writing(Object object, int site) {
    if (active) writing(object, 0, site);
  }

  @ForceInline
  public static void written(Object object, int site) {
    if (active) written(object, 0, site);
  }

  /** Like {@link #writing(Object, int)}, where null means that the write is about to throw. */
  @ForceInline
  public static void writingField(Object object, int site) {
    if (active && object != null) writing(object, 0, site);
  }

  public static void writing(Object object, long offset, int site) {
    Track track = track();
    if (track == null) return;
    if (Session.isReplaying()) {
      ((ReplayedTrack) track).arrive(site);
      return;
    }
    int at = Words.fieldOffset(object);
    long mine = track.validTicket;
    if (at > 0 && mine >= oldestValidTicket) {
      long word = UNSAFE.getLong(object, at);
      boolean isMine = word >>> STATE_BITS <= mine && (word & STATE) != SHARED;
      if (isMine && UNSAFE.compareAndSetLong(object, at, word, LOCKED)) return;
    }
    lock((RecordedTrack) track, object, offset, site);
  }

  @DontInline
  private static void lock(RecordedTrack track, Object object, long offset, int site) {
    if (track.validTicket < oldestValidTicket && !track.renewTicket(site)) return;
    Object holder = Words.holder(object);
    long at = Words.offset(object, offset);
    long word = lockWord(holder, at);
    boolean conflicts = (word & STATE) == SHARED || word >>> STATE_BITS > track.validTicket;
    if (conflicts && !track.renewTicket(site)) UNSAFE.putLongRelease(holder, at, word);
  }

  public static void written(Object object, long offset, int site) {
    Track track = track();
    if (track == null) return;
    if (Session.isReplaying()) {
      ((ReplayedTrack) track).completed(site);
      return;
    }
    ((RecordedTrack) track).completed(site);
    int at = Words.fieldOffset(object);
    // Linking the write may have loaded a class, which leaves no valid ticket.
    long word = ((RecordedTrack) track).ticket() << STATE_BITS;
    if (at > 0) UNSAFE.putLongRelease(object, at, word);
    else Words.setStripe(object, offset, word);
  }

  /** Precedes a plain access to an array in a class whose races are ordered. */
  @ForceInline
  public static void usingElement(Object array, int index, int site) {
    if (!active || array == null || index < 0 || index >= ((Object[]) array).length) return;
    writing(array, Words.elementOffset(index), site);
  }

  @ForceInline
  public static void usedElement(Object array, int index, int site) {
    if (active) written(array, Words.elementOffset(index), site);
  }

  /**
   * A clone is a new object, and must not keep the word of the original, which may have been locked
   * just then.
   */
  @ForceInline
  public static void cloned(Object copy) {
    if (active) Words.reset(copy);
  }

  /** Returns what the word held. */
  static long lockWord(Object holder, long at) {
    long word;
    do {
      word = unlockedWord(holder, at);
    } while (!UNSAFE.compareAndSetLong(holder, at, word, LOCKED));
    return word;
  }

  static long unlockedWord(Object holder, long at) {
    long since = 0;
    for (int tries = 0; ; tries++) {
      long word = UNSAFE.getLongVolatile(holder, at);
      if (word != LOCKED) return word;
      if (tries < 200) {
        Thread.onSpinWait();
        continue;
      }
      if (since == 0) since = Links.nanoTime();
      if (Links.nanoTime() - since > LOST_LOCK_NANOS)
        UNSAFE.compareAndSetLong(holder, at, LOCKED, 0);
      // The holder has lost its processor. A nap takes the thread's permit to park, so it gets a
      // new one.
      UNSAFE.park(false, 1);
      UNSAFE.park(false, NAP_NANOS);
      UNSAFE.unpark(Links.carrierThread());
    }
  }
}
