package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.util.HashMap;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Appends to one stream of the recording, through a {@link Slot} that is written out as a chunk
 * when it is full.
 */
final class StreamWriter {
  private static final long BUSY = UNSAFE.objectFieldOffset(StreamWriter.class, "busy");
  private static final long LONGEST_ENTRY_NANOS = 10_000_000_000L;
  private static final HashMap<Integer, StreamWriter> OPEN = new HashMap<>();
  private static int nextStream = Format.MAIN_STREAM;

  final int stream;
  private final Encryption encryption;
  private Slot slot;

  /** Where the slot's data starts in the stream. */
  private long offset;

  /** The size of the stream's whole entries. */
  private long committedSize;

  private int used;

  /** The CRC of the slot's first {@link #summed} bytes. */
  private int crc;

  private int summed;
  private long segment;

  /**
   * Set from {@link #enter} to {@link #commit}, so that the file is not finished in the middle of
   * an entry.
   */
  private volatile boolean busy;

  StreamWriter(boolean isNotes) {
    synchronized (OPEN) {
      stream = isNotes ? Format.NOTES_STREAM : nextStream++;
      OPEN.put(stream, this);
    }
    encryption = Encryption.isOn() ? new Encryption(stream) : null;
  }

  /** Returns false if recording has stopped. */
  boolean enter() {
    if (busy) dropTornEntry();
    busy = true;
    if (RecordingFile.acceptsEntries() && (slot != null || offset + used == 0 && moveTo(0)))
      return true;
    busy = false;
    return false;
  }

  /** The thread overflowed its stack in the middle of the last entry. */
  private void dropTornEntry() {
    if (slot == null || offset + used == committedSize) return;
    if (committedSize < offset || encryption != null) {
      RecordingFile.stop("stack");
      return;
    }
    used = (int) (committedSize - offset);
    crc = summed = 0;
  }

  @ForceInline
  private int crc() {
    crc = Memory.crc(crc, null, slot.data() + summed, used - summed);
    summed = used;
    return crc;
  }

  void append(Encoder encoder) {
    append(encoder.bytes, Memory.BYTES, encoder.size);
  }

  void append(Object base, long from, long length) {
    while (length > 0 && slot != null) {
      int count = (int) Math.min(length, slot.capacity - used);
      long to = slot.data() + used;
      if (encryption == null) UNSAFE.copyMemory(base, from, null, to, count);
      else encryption.copy(base, from, to, count);
      used += count;
      from += count;
      length -= count;
      if (used == slot.capacity) spill();
    }
  }

  /**
   * Ends an entry. Returns the address of the cell for the new segment, or {@code noCell} if
   * recording has stopped.
   */
  long commit(long segment, long noCell) {
    long cell = noCell;
    this.segment = segment;
    if (slot != null) {
      slot.commit(used, crc(), segment);
      committedSize = offset + used;
      cell = slot.cellAddress();
      UNSAFE.putLongRelease(null, cell, 0);
    }
    UNSAFE.putBooleanRelease(this, BUSY, false);
    return cell;
  }

  /** Writes the full slot out. A stream that has written much moves on to a larger slot. */
  @DontInline
  private void spill() {
    if (!flush()) return;
    int sizeClass = Slots.sizeClassFor(offset);
    if (sizeClass > slot.sizeClass) moveTo(sizeClass);
  }

  /** On failure the slot is left as it is, since it is the stream's tail. */
  private boolean flush() {
    if (used > 0 && !RecordingFile.appendChunk(stream, offset, slot.chunkHeader(), used, crc())) {
      slot = null;
      return false;
    }
    offset += used;
    used = crc = summed = 0;
    slot.assign(stream, offset, segment);
    return true;
  }

  private boolean moveTo(int sizeClass) {
    Slot old = slot;
    slot = Slots.take(sizeClass);
    if (slot == null) return false;
    if (old != null) UNSAFE.putLong(slot.cellAddress(), UNSAFE.getLong(old.cellAddress()));
    slot.assign(stream, offset, segment);
    if (old != null) Slots.giveBack(old);
    return true;
  }

  void close() {
    if (!enter()) return;
    if (flush()) Slots.giveBack(slot);
    slot = null;
    synchronized (OPEN) {
      OPEN.remove(stream);
    }
    busy = false;
  }

  /**
   * The streams that are open, once the entries under way have ended. The file must be closed to
   * new ones.
   */
  static StreamWriter[] awaitAll(StreamWriter own) {
    StreamWriter[] writers;
    synchronized (OPEN) {
      writers = OPEN.values().toArray(new StreamWriter[0]);
    }
    long start = Links.nanoTime();
    for (StreamWriter writer : writers) {
      while (writer.busy && writer != own && Links.nanoTime() - start < LONGEST_ENTRY_NANOS)
        Thread.yield();
    }
    return writers;
  }

  /**
   * Writes out the tail of a stream whose thread is still running, and notes how far that thread
   * got.
   */
  void finish() {
    dropTornEntry();
    if (slot == null) return;
    long cell = UNSAFE.getLongVolatile(null, slot.cellAddress());
    if (flush() && cell != 0) Notes.write("stop", stream, Slot.site(cell), Slot.count(cell));
  }
}
