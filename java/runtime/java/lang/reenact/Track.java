package java.lang.reenact;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * One stream of the log, while a thread runs it. {@link RecordedTrack} writes the stream and {@link
 * ReplayedTrack} follows it; the rest of the runtime is the same in both directions.
 *
 * <p>A thread's tracks form a stack. Work that any thread might do, or none, such as a class
 * initialiser, gets a track of its own on top, whose stream replay finds by name.
 *
 * <p>Between two entries lie <em>operations</em> that log nothing: volatile accesses, monitor
 * entries and reads of weak references. An entry names one by its <em>position</em>: a site, and
 * how often that site ran since the last entry. Counting each site apart keeps positions right when
 * a cache or a harmless race adds or removes other operations.
 */
abstract class Track {
  enum Kind {
    THREAD("thread"),
    /**
     * A thread of the JVM, while it runs a signal handler, a finalizer, a cleaner or the shutdown.
     */
    VISITOR("visitor"),
    /** The initialiser of an application class. */
    INIT("init"),
    /**
     * A class loader's work, or a cache of the JDK. Asides are not ordered, and run live where the
     * log lacks them.
     */
    ASIDE("aside"),
    /** The initialiser of a JDK class: an aside whose threads are the JDK's own. */
    JDK_INIT("aside"),
    /** The runtime's own work, which no hook sees. */
    MUTED("");

    /** The kind as the recording names it. */
    final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  static final int SITES = 256;
  static final int COUNT_BITS = 40;

  /** Virtual threads are many, so they count sites in fewer buckets. */
  private static final int VIRTUAL_SITES = 32;

  private static final long SEGMENT = 1L << COUNT_BITS;
  private static final long LAST_SEGMENT = SEGMENT << 22;

  final Kind kind;
  final String name;

  int stream;
  Track outer;

  /**
   * The ticket under which {@link Order}'s fast paths may run. With 0, they all take the slow path.
   */
  long validTicket;

  /** A descriptor that was just opened on a code file, and has no {@code FileDescriptor} yet. */
  int liveDescriptor = -1;

  /** How many regions were entered without a track of their own. */
  int inlined;

  /** A thread's track exists before the thread runs, and begins at its first hook. */
  boolean begun;

  /** Changes with every entry, the same way in both directions. */
  long seed;

  /** See {@link LockAnswers}. */
  int lastAnswer;

  /** The current segment's number, above the bits of a count. */
  long segment = SEGMENT;

  final long[] clocks = new long[3];
  final Encoder arguments = new Encoder();

  private long[] counts;
  private int pauses;
  private final long[] otherHashes = new long[2];
  private int randomProbe;
  private int secondaryRandomSeed;
  private long otherRandomSeed;

  Track(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
    pauses = kind == Kind.MUTED ? 1 : 0;
    seed = Memory.mix(name.hashCode());
  }

  static Track create(Kind kind, String name) {
    return Session.isReplaying() ? new ReplayedTrack(kind, name) : new RecordedTrack(kind, name);
  }

  /** The current thread's track, paused or not. */
  static Track current() {
    return Session.started ? Links.track(Thread.currentThread()) : null;
  }

  /** The track that logs what the current thread does now, or null. */
  static Track logging() {
    Track track = current();
    if (track == null || track.pauses > 0) return null;
    if (!track.begun) Threads.begin(track);
    return track.pauses > 0 ? null : track;
  }

  /** Whether the stream is ordered, and replay must meet every event in it. */
  final boolean isStrict() {
    return kind == Kind.THREAD || kind == Kind.VISITOR || kind == Kind.INIT;
  }

  final boolean isPaused() {
    return pauses > 0;
  }

  final void setStream(int stream) {
    this.stream = stream;
    if (isStrict()) seed = Memory.mix(stream);
  }

  /** Puts this track on top of the current thread's. */
  final void push() {
    Thread thread = Thread.currentThread();
    outer = Links.track(thread);
    if (outer != null) outer.pause();
    Links.setTrack(thread, this);
    begun = true;
    if (kind != Kind.MUTED) start();
  }

  final void pop() {
    Thread thread = Thread.currentThread();
    Links.setTrack(thread, outer);
    Links.setOrderedTrack(thread, null);
    if (outer != null) outer.resume();
  }

  /**
   * Called where a thread's stack is empty. A stack overflow inside a hook may have left a region
   * open. Returns whether one was, in which case events have gone unlogged.
   */
  static boolean closeLeftoverRegions() {
    Track track = current();
    Track bottom = track;
    while (bottom != null && bottom.outer != null) bottom = bottom.outer;
    if (bottom == null || bottom.kind != Kind.THREAD || track == bottom && track.pauses == 0)
      return false;
    Links.setTrack(Thread.currentThread(), bottom);
    bottom.pauses = 1;
    bottom.resume();
    return true;
  }

  /** Called on the thread that runs the track, before its first entry. */
  final void start() {
    otherHashes[0] = ~seed;
    otherHashes[1] = seed;
    Hashes.seed(seed);
    publish();
  }

  /** Stops logging until {@link #resume}. Pauses nest. */
  final void pause() {
    if (pauses == 0) {
      Thread thread = Thread.currentThread();
      randomProbe = Links.randomProbe(thread);
      secondaryRandomSeed = Links.secondaryRandomSeed(thread);
      swapGenerators(thread);
      Links.setOrderedTrack(thread, null);
    }
    // Last, so that a stack overflow above leaves the track as it was.
    pauses++;
  }

  final void resume() {
    if (--pauses > 0) return;
    Thread thread = Thread.currentThread();
    Links.setRandomProbe(thread, randomProbe);
    Links.setSecondaryRandomSeed(thread, secondaryRandomSeed);
    swapGenerators(thread);
    publish();
  }

  /** Unlogged code draws its identity hashes and its random numbers from generators of its own. */
  private void swapGenerators(Thread thread) {
    Hashes.swap(otherHashes);
    long randomSeed = Links.randomSeed(thread);
    Links.setRandomSeed(thread, otherRandomSeed);
    otherRandomSeed = randomSeed;
  }

  /**
   * Logs or replays the track's first event, which seeds the thread's {@code ThreadLocalRandom}.
   * Returns the seed.
   */
  final long logBeginning(String input) {
    long random = Call.begin(input, "thread").exchange(Memory.mix(Links.nanoTime() + seed));
    Thread thread = Thread.currentThread();
    Links.setRandomSeed(thread, random);
    Links.setRandomProbe(thread, (int) Memory.mix(random) | 1 << 30);
    Links.setSecondaryRandomSeed(thread, (int) (random >>> 32) | 1);
    otherRandomSeed = Memory.mix(~random);
    return random;
  }

  /** Shows {@link Order}'s hooks whether they have work to do on this thread. */
  final void publish() {
    if (Order.active && pauses == 0 && isStrict())
      Links.setOrderedTrack(Thread.currentThread(), this);
  }

  /** Called after each entry. */
  final void nextSegment() {
    segment += SEGMENT;
    lastAnswer = 0;
    if (segment == LAST_SEGMENT) {
      segment = SEGMENT;
      counts = null;
    }
    seed = Memory.mix(seed + 1);
    if (pauses == 0) {
      Hashes.seed(seed);
    } else {
      otherHashes[0] = seed;
      otherHashes[1] = Hashes.secondWord(seed);
    }
  }

  @ForceInline
  private long[] counts() {
    long[] existing = counts;
    return existing != null ? existing : newCounts();
  }

  @DontInline
  private long[] newCounts() {
    boolean isVirtual = kind == Kind.THREAD && Links.isVirtual(Thread.currentThread());
    return counts = new long[isVirtual ? VIRTUAL_SITES : SITES];
  }

  /** The count that the site's next operation will have. */
  final long nextCount(int site) {
    long[] counts = counts();
    return Math.max(counts[site & counts.length - 1], segment) + 1 - segment;
  }

  /** Counts an operation. The result has the segment in its high bits. */
  @ForceInline
  final long count(int site) {
    long[] counts = counts();
    int bucket = site & counts.length - 1;
    long count = counts[bucket];
    return counts[bucket] = (count < segment ? segment : count) + 1;
  }

  /** Whether this is an aside that replay runs live, since the recording lacks it. */
  boolean runsLive() {
    return false;
  }

  /** Logs or replays the reading of a clock, given by the tag of its entries. */
  abstract long clock(int tag, long now);

  /** Ends the stream. */
  abstract void close();
}
