package java.lang.reenact;

import java.util.ArrayList;
import java.util.Collection;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * Logs what a program learns from a lock that is ordered whole (see {@link Locks}): whether an
 * attempt failed, who holds the lock, and who waits. Each question is an operation. Its answer is a
 * number, which is logged only if it differs from the track's last answer. That is 0 after every
 * entry, so neither the usual answer nor a loop that spins on a busy lock fills the log.
 */
public final class LockAnswers {
  private static final int QUESTION_SITE = 4;

  /** Set in an answer's entry, and never in the id of a reference, which shares its tag. */
  private static final long MARK = 1;

  private static final int NO_THREAD = 0;
  private static final int UNRECORDED_THREAD = -1;

  private LockAnswers() {}

  static int record(RecordedTrack track, AbstractQueuedSynchronizer sync, int site, int answer) {
    if (!Locks.followsRelease(track, sync, site)) return answer;
    if (answer != track.lastAnswer) {
      if (!track.openAt(Format.POLLED, site)) return answer;
      track.entry.u64((long) answer << 1 | MARK);
      track.commit();
      track.lastAnswer = answer;
    }
    track.completed(site);
    return answer;
  }

  /** The answer of the operation that the track is about to complete. */
  static int due(ReplayedTrack track, int site) {
    long logged = track.takeReference(Format.POLLED, site);
    if (logged != 0) track.lastAnswer = (int) (logged >> 1);
    return track.lastAnswer;
  }

  /** Precedes a question. The JDK's code for it runs paused, and {@code answered} follows. */
  public static void asking(AbstractQueuedSynchronizer sync) {
    if (Locks.isWhole(sync) && Track.current() != null) Track.current().pause();
  }

  /** Ends the pause of {@link #asking}. */
  public static void asked(AbstractQueuedSynchronizer sync) {
    if (Locks.isWhole(sync) && Track.current() != null) Track.current().resume();
  }

  public static int answered(int live, AbstractQueuedSynchronizer sync) {
    asked(sync);
    Track track = Locks.track(sync);
    return track == null ? live : exchange(track, sync, live);
  }

  public static Thread answered(Thread live, AbstractQueuedSynchronizer sync) {
    asked(sync);
    Track track = Locks.track(sync);
    return track == null ? live : exchange(track, sync, live);
  }

  public static Collection<Thread> answered(
      Collection<Thread> live, AbstractQueuedSynchronizer sync) {
    asked(sync);
    Track track = Locks.track(sync);
    if (track == null) return live;
    Thread[] waiting = live.toArray(new Thread[0]);
    ArrayList<Thread> threads = new ArrayList<>();
    for (int i = 0, count = exchange(track, sync, waiting.length); i < count; i++)
      threads.add(exchange(track, sync, i < waiting.length ? waiting[i] : null));
    return threads;
  }

  private static int exchange(Track track, AbstractQueuedSynchronizer sync, int live) {
    if (track instanceof RecordedTrack recorded) return record(recorded, sync, QUESTION_SITE, live);
    int answer = due((ReplayedTrack) track, QUESTION_SITE);
    ((ReplayedTrack) track).completed(QUESTION_SITE);
    return answer;
  }

  /** A thread is named by its stream. One that has none is whichever the lock names now. */
  private static Thread exchange(Track track, AbstractQueuedSynchronizer sync, Thread live) {
    int stream = live == null ? NO_THREAD : Threads.streamOf(live);
    stream = exchange(track, sync, live != null && stream == 0 ? UNRECORDED_THREAD : stream);
    if (!Session.isReplaying()) return live;
    if (stream == NO_THREAD) return null;
    Runner runner = Runner.of(stream);
    return runner == null ? live : runner.thread;
  }
}
