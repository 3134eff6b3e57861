package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.ReservedStackAccess;

/**
 * Orders a {@code ReentrantLock} <em>whole</em>: taking it is one operation, as entering a monitor
 * is, and not the many atomic steps inside. In servers those steps are half of all volatile writes.
 *
 * <p>The lock remembers the ticket that last released it, in a field that the lock itself guards. A
 * track with an older ticket renews it. The queue of waiting threads is used only with the track
 * paused, and at replay it is mostly empty, since a thread waits for its turn before it asks. So
 * all that a program can learn from that queue is logged; see {@link LockAnswers}.
 *
 * <p>Each public method stands in for the synchronizer's method of that name.
 */
public final class Locks {
  static final int LOCK_SITE = 2;
  private static final int TRY_SITE = 3;

  // How an attempt ends.
  private static final int TAKEN = 0;
  private static final int BUSY = 1;
  private static final int INTERRUPTED = 2;

  private static final long STATE = offsetOf("state");
  private static final long HEAD = offsetOf("head");
  private static final long TAIL = offsetOf("tail");

  private Locks() {}

  private static long offsetOf(String field) {
    return UNSAFE.objectFieldOffset(AbstractQueuedSynchronizer.class, field);
  }

  /** The track that orders this lock whole, or null if the JDK's own code must run. */
  @ForceInline
  static Track track(AbstractQueuedSynchronizer sync) {
    return isWhole(sync) ? Order.track() : null;
  }

  @ForceInline
  static boolean isWhole(AbstractQueuedSynchronizer sync) {
    return Order.active
        && Links.isReentrantLock(sync)
        && !(Session.isReplaying() && Session.replaysRuntime1);
  }

  @ForceInline
  public static void lock(AbstractQueuedSynchronizer sync) {
    if (Order.active) lockInOrder(sync);
    else Links.lock(sync);
  }

  @DontInline
  @ReservedStackAccess
  private static void lockInOrder(AbstractQueuedSynchronizer sync) {
    Track track = track(sync);
    if (track == null) {
      Links.lock(sync);
      return;
    }
    taking(track, LOCK_SITE);
    if (hasQueue(sync) || !tryTake(sync)) waitFor(sync, track);
    taken(track, sync, LOCK_SITE);
  }

  @ForceInline
  static void taking(Track track, int site) {
    if (Session.isReplaying()) ((ReplayedTrack) track).arriveAtMonitor(site);
  }

  @ForceInline
  static void taken(Track track, AbstractQueuedSynchronizer sync, int site) {
    if (Session.isReplaying()) ((ReplayedTrack) track).enteredMonitor(site);
    else if (followsRelease((RecordedTrack) track, sync, site))
      ((RecordedTrack) track).completed(site);
  }

  /** Puts the track after the lock's last release. Returns false if recording has stopped. */
  @ForceInline
  static boolean followsRelease(RecordedTrack track, AbstractQueuedSynchronizer sync, int site) {
    long mine = track.validTicket;
    return mine >= Links.releasedAt(sync) && mine >= Order.oldestValidTicket
        || track.renewTicket(site);
  }

  @ForceInline
  private static boolean hasQueue(AbstractQueuedSynchronizer sync) {
    return UNSAFE.getReferenceVolatile(sync, TAIL) != UNSAFE.getReferenceVolatile(sync, HEAD);
  }

  @ForceInline
  private static boolean tryTake(AbstractQueuedSynchronizer sync) {
    Thread thread = Thread.currentThread();
    if (Links.lockOwner(sync) == thread) {
      int holds = UNSAFE.getInt(sync, STATE) + 1;
      if (holds < 0) throw new Error("Maximum lock count exceeded");
      UNSAFE.putIntRelease(sync, STATE, holds);
      return true;
    }
    if (!UNSAFE.compareAndSetInt(sync, STATE, 0, 1)) return false;
    Links.setLockOwner(sync, thread);
    return true;
  }

  private static void waitFor(AbstractQueuedSynchronizer sync, Track track) {
    track.pause();
    try {
      Links.lock(sync);
    } finally {
      track.resume();
    }
  }

  @ReservedStackAccess
  public static boolean tryLock(AbstractQueuedSynchronizer sync) {
    Track track = track(sync);
    if (track == null) return Links.tryLock(sync);
    if (Session.isReplaying()) return replayAttempt((ReplayedTrack) track, sync, 0) == TAKEN;
    return LockAnswers.record((RecordedTrack) track, sync, TRY_SITE, tryTake(sync) ? TAKEN : BUSY)
        == TAKEN;
  }

  public static void lockInterruptibly(AbstractQueuedSynchronizer sync)
      throws InterruptedException {
    Track track = track(sync);
    if (track == null || Thread.currentThread().isInterrupted()) Links.lockInterruptibly(sync);
    else attempt(track, sync, -1);
  }

  public static boolean tryLockNanos(AbstractQueuedSynchronizer sync, long nanos)
      throws InterruptedException {
    Track track = track(sync);
    if (track == null || Thread.currentThread().isInterrupted())
      return Links.tryLockNanos(sync, nanos);
    return attempt(track, sync, Math.max(nanos, 0));
  }

  /** With negative {@code nanos}, it waits until it has the lock or is interrupted. */
  @ReservedStackAccess
  private static boolean attempt(Track track, AbstractQueuedSynchronizer sync, long nanos)
      throws InterruptedException {
    int outcome;
    if (Session.isReplaying()) {
      outcome = replayAttempt((ReplayedTrack) track, sync, nanos);
    } else {
      outcome = !hasQueue(sync) && tryTake(sync) ? TAKEN : waitInterruptibly(sync, track, nanos);
      LockAnswers.record((RecordedTrack) track, sync, TRY_SITE, outcome);
    }
    // Thrown here in both directions, so that the stack trace is the same.
    if (outcome == INTERRUPTED) throw new InterruptedException();
    return outcome == TAKEN;
  }

  private static int waitInterruptibly(AbstractQueuedSynchronizer sync, Track track, long nanos) {
    track.pause();
    try {
      if (nanos >= 0) return Links.tryLockNanos(sync, nanos) ? TAKEN : BUSY;
      Links.lockInterruptibly(sync);
      return TAKEN;
    } catch (InterruptedException e) {
      return INTERRUPTED;
    } finally {
      track.resume();
    }
  }

  private static int replayAttempt(
      ReplayedTrack track, AbstractQueuedSynchronizer sync, long nanos) {
    // Past the end of its log, a thread that would wait for ever goes on to show a deadlock.
    if (nanos < 0) taking(track, TRY_SITE);
    int outcome = track.runner.isFrozen ? TAKEN : LockAnswers.due(track, TRY_SITE);
    if (outcome == TAKEN && !tryTake(sync)) waitFor(sync, track);
    if (outcome == INTERRUPTED) {
      track.pause();
      Thread.interrupted();
      track.resume();
    }
    taken(track, sync, TRY_SITE);
    return outcome;
  }

  @ForceInline
  public static boolean release(AbstractQueuedSynchronizer sync, int holds) {
    return Order.active ? releaseInOrder(sync, holds) : sync.release(holds);
  }

  @DontInline
  @ReservedStackAccess
  private static boolean releaseInOrder(AbstractQueuedSynchronizer sync, int holds) {
    Track track = track(sync);
    if (track == null || Links.lockOwner(sync) != Thread.currentThread())
      return sync.release(holds);
    int left = UNSAFE.getInt(sync, STATE) - holds;
    if (left > 0) {
      UNSAFE.putIntRelease(sync, STATE, left);
      return false;
    }
    if (!Session.isReplaying()) Links.setReleasedAt(sync, ((RecordedTrack) track).ticket());
    Links.setLockOwner(sync, null);
    UNSAFE.putIntVolatile(sync, STATE, 0);
    if (hasQueue(sync)) wakeNext(sync, track);
    return true;
  }

  @DontInline
  private static void wakeNext(AbstractQueuedSynchronizer sync, Track track) {
    track.pause();
    Links.signalNext(UNSAFE.getReferenceVolatile(sync, HEAD));
    track.resume();
  }
}
