package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** A track that writes its stream. */
final class RecordedTrack extends Track {
  /**
   * A thread that has not read a clock for this long takes a new ticket, which keeps tickets close
   * to real time.
   */
  private static final long[] LONG_PAUSE = {1, 200_000, 200_000};

  /** Takes the positions of tracks that have no slot. */
  private static final long NO_CELL = UNSAFE.allocateMemory(Long.BYTES);

  final Encoder entry = new Encoder();

  /** Makes the next entry skip a ticket. Replay passes such a gap only when no thread can run. */
  boolean waitsForQuiet;

  private StreamWriter writer;
  private long ticket;

  /** Lags behind only after a stack overflow has torn an entry. */
  private long loggedTicket;

  private long cell = NO_CELL;
  private long lastCallMicros;

  RecordedTrack(Kind kind, String name) {
    super(kind, name);
  }

  /** Gives the track its stream. An aside gets one only when it has something to log. */
  StreamWriter writer() {
    if (writer == null) startStream();
    return writer;
  }

  private void startStream() {
    writer = new StreamWriter(false);
    setStream(writer.stream);
    if (kind == Kind.INIT) Notes.write("stream", stream, kind.label, name, threadStream());
    else Notes.write("stream", stream, kind.label, name);
  }

  int threadStream() {
    Track bottom = this;
    while (bottom.outer != null) bottom = bottom.outer;
    return bottom.stream;
  }

  long ticket() {
    return ticket;
  }

  /** Counts an operation, and keeps its position where it outlives a kill. */
  @ForceInline
  void completed(int site) {
    UNSAFE.putLong(cell, Slot.cell(site, count(site)));
  }

  /**
   * Starts an entry, which {@link #commit} ends. With {@code renew}, the track comes to hold the
   * newest ticket. Returns false if recording has stopped.
   */
  boolean open(int tag, boolean renew) {
    if (!RecordingFile.acceptsEntries() || !writer().enter()) {
      cell = NO_CELL;
      pause();
      Recording.noteStop();
      return false;
    }
    entry.clear().u8(tag);
    boolean takesTicket =
        renew && isStrict() && !Threads.unordered && ticket != Tickets.newest() || waitsForQuiet;
    if (takesTicket || ticket != loggedTicket) {
      long last = cell == NO_CELL ? 0 : UNSAFE.getLong(cell);
      if (waitsForQuiet) Tickets.take();
      waitsForQuiet = false;
      ticket = Tickets.take();
      entry.varint(ticket - loggedTicket).u8(Slot.site(last)).varint(Slot.count(last));
    } else {
      entry.u8(0);
    }
    if (renew) validTicket = ticket;
    return true;
  }

  /** Adds bytes to the open entry without copying them twice. */
  void append(Object base, long offset, long length) {
    writer.append(entry);
    entry.clear();
    writer.append(base, offset, length);
  }

  void commit() {
    writer.append(entry);
    nextSegment();
    cell = writer.commit(segment, NO_CELL);
    loggedTicket = ticket;
  }

  /**
   * Comes to hold the newest ticket, just before an operation. Returns false if recording has
   * stopped.
   */
  @DontInline
  boolean renewTicket(int site) {
    if (ticket == Tickets.newest() && !RecordingFile.closed) {
      validTicket = ticket;
      return true;
    }
    if (!openAt(Format.SWITCH, site)) return false;
    commit();
    return true;
  }

  /** Renews a stale ticket before an operation. Returns false if recording has stopped. */
  boolean hasValidTicket(int site) {
    return !Order.active || validTicket >= Order.oldestValidTicket || renewTicket(site);
  }

  /** Starts an entry that takes effect just before the site's next operation. */
  boolean openAt(int tag, int site) {
    if (!open(tag, true)) return false;
    entry.u8(site).varint(nextCount(site));
    return true;
  }

  /** Starts the entry of a call whose arguments are in {@link #arguments}. Its outcome follows. */
  boolean openCall(String input, String action) {
    Notes.defineInput(input, action);
    if (!open(Format.CALL, true)) return false;
    long micros = (Links.nanoTime() - Recording.startNanos) / 1000;
    entry
        .varint(Format.inputId(input))
        .varint(micros - lastCallMicros)
        .sized(arguments.bytes, arguments.size);
    lastCallMicros = micros;
    return true;
  }

  @Override
  long clock(int tag, long now) {
    int index = tag - Format.MILLIS;
    long change = now - clocks[index];
    if (open(tag, change > LONG_PAUSE[index] || validTicket < Order.oldestValidTicket)) {
      entry.zigzag(change);
      commit();
      clocks[index] = now;
    }
    return now;
  }

  @Override
  void close() {
    cell = NO_CELL;
    if (writer != null) writer.close();
  }
}
