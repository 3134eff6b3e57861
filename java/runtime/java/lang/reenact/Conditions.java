package java.lang.reenact;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * The conditions of a lock that is ordered whole (see {@link Locks}). Waiting, timing out and
 * signalling stay ordered step by step. These methods stand in for the steps that use the lock's
 * queue, which a waiter's node enters only while recording.
 */
public final class Conditions {
  private static final int STATUS_SITE = 5;

  /** Set in a node's status until it is signalled, or gives up. */
  private static final int AWAITS_SIGNAL = 2;

  private Conditions() {}

  public static void enqueue(AbstractQueuedSynchronizer sync, Object node) {
    Track track = Locks.track(sync);
    if (track == null) {
      Links.enqueue(sync, node);
    } else if (!Session.isReplaying()) {
      track.pause();
      Links.enqueue(sync, node);
      track.resume();
    }
  }

  public static boolean canReacquire(
      Object condition, Object node, AbstractQueuedSynchronizer sync) {
    Track track = Locks.track(sync);
    if (track == null) return Links.canReacquire(condition, node);
    int status;
    do {
      status = Links.nodeStatus(node);
    } while (!Order.read(node, 0, STATUS_SITE));
    if ((status & AWAITS_SIGNAL) != 0) return false;
    if (Session.isReplaying()) return true;
    // The signalling thread is about to put the node in the queue.
    track.pause();
    while (!Links.canReacquire(condition, node)) Thread.yield();
    track.resume();
    return true;
  }

  public static void reacquire(AbstractQueuedSynchronizer sync, Object node, int holds) {
    Track track = Locks.track(sync);
    if (track == null) {
      Links.reacquire(sync, node, holds);
      return;
    }
    Locks.taking(track, Locks.LOCK_SITE);
    track.pause();
    try {
      Links.reacquire(sync, Session.isReplaying() ? null : node, holds);
    } finally {
      track.resume();
    }
    Locks.taken(track, sync, Locks.LOCK_SITE);
  }
}
