package java.lang.reenact;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashMap;

/**
 * The references of a replay, by id. One that the program has dropped cannot matter any more,
 * unless a queue held it in the recorded run. Those are kept until they leave the queue.
 */
final class KnownReferences {
  /** {@link Server} hands out the ids of the queued references as if they were this stream. */
  private static final int QUEUED_IDS = -1;

  private static final HashMap<Long, WeakReference<Reference<?>>> BY_ID = new HashMap<>();
  private static final HashMap<Long, Reference<?>> QUEUED = new HashMap<>();
  private static long[] queuedIds;
  private static int sweepAt = 1 << 12;

  private KnownReferences() {}

  static void start() {
    Decoder sorted = new Decoder(new byte[0]);
    long size = (Long) Server.next(QUEUED_IDS, sorted)[0];
    queuedIds = new long[(int) (size / Long.BYTES)];
    for (int i = 0; i < queuedIds.length; i++) queuedIds[i] = sorted.u64();
  }

  static synchronized void add(long id, Reference<?> reference) {
    if (Arrays.binarySearch(queuedIds, id) >= 0) QUEUED.put(id, reference);
    BY_ID.put(id, new WeakReference<>(reference));
    if (BY_ID.size() < sweepAt) return;
    for (var entries = BY_ID.values().iterator(); entries.hasNext(); ) {
      if (entries.next().refersTo(null)) entries.remove();
    }
    sweepAt = Math.max(sweepAt, 2 * BY_ID.size());
  }

  static synchronized Reference<?> get(long id) {
    WeakReference<Reference<?>> known = BY_ID.get(id);
    return known == null ? null : known.get();
  }

  static synchronized Reference<?> dequeue(long id) {
    return QUEUED.remove(id);
  }
}
