package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.io.FileDescriptor;
import java.lang.reflect.Array;
import java.util.HashMap;

/**
 * What a {@link Call} changes besides its result. Each kind is recorded and replayed side by side.
 */
public final class Effects {
  /** The memory that stands in for mapped files at replay, by the address that the program has. */
  private static HashMap<Long, Long> mappings;

  private Effect first;

  Effects() {}

  private abstract static class Effect {
    Effect next;

    abstract void record(RecordedTrack track, long result);

    /** Returns the call's result. */
    abstract long replay(Decoder in, long result);
  }

  private void add(Effect effect) {
    effect.next = first;
    first = effect;
  }

  void record(RecordedTrack track, long result) {
    for (Effect effect = first; effect != null; effect = effect.next) effect.record(track, result);
  }

  long replay(Decoder in, long result) {
    for (Effect effect = first; effect != null; effect = effect.next)
      result = effect.replay(in, result);
    return result;
  }

  /** Whether the result is an address, which means nothing in another process. */
  boolean hidesResult() {
    return first instanceof Mapping;
  }

  void markLive() {
    if (first instanceof Opened opened) Links.setLive(opened.descriptor, true);
  }

  static boolean fits(byte[] bytes, int offset, int length) {
    return bytes != null && offset >= 0 && length >= 0 && length <= bytes.length - offset;
  }

  /** The result counts the bytes that the call stored. */
  public void receives(byte[] bytes, int offset, int length) {
    add(new Bytes(bytes, Memory.BYTES + offset, fits(bytes, offset, length) ? length : 0, 1));
  }

  public void receives(long address, int length) {
    receives(address, length, 1);
  }

  /** The result counts items of the given size. */
  public void receives(long address, int capacity, int itemSize) {
    add(new Bytes(null, address, (long) capacity * itemSize, itemSize));
  }

  public void receivesVector(long vector, int count) {
    add(new Vector(vector, count));
  }

  /** The call may change all of it, whatever its result. */
  public void fills(long address, int length) {
    add(new Bytes(null, address, length, 0));
  }

  /** An array of primitives, or null. */
  public void fills(Object array) {
    if (array == null) return;
    long length = (long) Array.getLength(array) * UNSAFE.arrayIndexScale(array.getClass());
    add(new Bytes(array, UNSAFE.arrayBaseOffset(array.getClass()), length, 0));
  }

  public void fillsItems(Object[] array) {
    add(new Items(array));
  }

  public void fillsFields(Object object) {
    add(new Fields(object));
  }

  public void opens(FileDescriptor descriptor) {
    add(new Opened(descriptor));
  }

  /** The result is the address of so many bytes of a file. */
  public void maps(long length) {
    add(new Mapping(length));
  }

  /** Returns whether the address stood in for a mapped file, and so must not be unmapped. */
  public static boolean freeMapping(long address) {
    if (!Session.isReplaying()) return false;
    Long memory;
    synchronized (Mapping.class) {
      memory = mappings == null ? null : mappings.remove(address);
    }
    if (memory != null) UNSAFE.freeMemory(memory);
    return memory != null;
  }

  private static void startBytes(RecordedTrack track, long length) {
    track.entry.u8(Format.BYTES).varint(length);
  }

  private static void expectBytes(Decoder in, long length, long capacity) {
    in.expect(Format.BYTES);
    if (in.varint() != length || length < 0 || length > capacity) {
      throw Verdict.damaged(
          "recorded data does not fit the program's buffer of " + capacity + " bytes");
    }
  }

  private static final class Bytes extends Effect {
    private final Object base;
    private final long offset;
    private final long capacity;
    private final int itemSize;

    Bytes(Object base, long offset, long capacity, int itemSize) {
      this.base = base;
      this.offset = offset;
      this.capacity = capacity;
      this.itemSize = itemSize;
    }

    private long length(long result) {
      return itemSize == 0 ? capacity : (long) Math.max((int) result, 0) * itemSize;
    }

    @Override
    void record(RecordedTrack track, long result) {
      startBytes(track, length(result));
      track.append(base, offset, length(result));
    }

    @Override
    long replay(Decoder in, long result) {
      expectBytes(in, length(result), capacity);
      in.raw(base, offset, length(result));
      return result;
    }
  }

  private static final class Vector extends Effect {
    private final long vector;
    private final int count;

    Vector(long vector, int count) {
      this.vector = vector;
      this.count = count;
    }

    @Override
    void record(RecordedTrack track, long result) {
      long left = Math.max(result, 0);
      startBytes(track, left);
      for (int i = 0; left > 0; i++) {
        long length = Math.min(left, NativeData.partLength(vector, i));
        track.append(null, NativeData.partAddress(vector, i), length);
        left -= length;
      }
    }

    @Override
    long replay(Decoder in, long result) {
      long left = Math.max(result, 0);
      expectBytes(in, left, NativeData.vectorLength(vector, count));
      for (int i = 0; left > 0; i++) {
        long length = Math.min(left, NativeData.partLength(vector, i));
        in.raw(null, NativeData.partAddress(vector, i), length);
        left -= length;
      }
      return result;
    }
  }

  private static final class Items extends Effect {
    private final Object[] array;

    Items(Object[] array) {
      this.array = array;
    }

    @Override
    void record(RecordedTrack track, long result) {
      for (Object item : array) track.entry.value(item);
    }

    @Override
    long replay(Decoder in, long result) {
      for (int i = 0; i < array.length; i++)
        array[i] = in.value(array.getClass().getComponentType());
      return result;
    }
  }

  private static final class Fields extends Effect {
    private final Object object;

    Fields(Object object) {
      this.object = object;
    }

    @Override
    void record(RecordedTrack track, long result) {
      Structures.encodeFields(track.entry, object);
    }

    @Override
    long replay(Decoder in, long result) {
      Structures.decodeFields(in, object);
      return result;
    }
  }

  private static final class Opened extends Effect {
    private final FileDescriptor descriptor;

    Opened(FileDescriptor descriptor) {
      this.descriptor = descriptor;
    }

    @Override
    void record(RecordedTrack track, long result) {
      track.entry.u8(Format.DESCRIPTOR).zigzag(Links.number(descriptor));
    }

    @Override
    long replay(Decoder in, long result) {
      Links.setNumber(descriptor, (int) in.number());
      return result;
    }
  }

  private static final class Mapping extends Effect {
    private final long length;

    Mapping(long length) {
      this.length = length;
    }

    @Override
    void record(RecordedTrack track, long address) {
      startBytes(track, length);
      track.append(null, address, length);
    }

    @Override
    long replay(Decoder in, long result) {
      expectBytes(in, length, length);
      // Programs rely on a mapping to start at a page.
      long page = UNSAFE.pageSize();
      long memory = UNSAFE.allocateMemory(length + page);
      long address = memory + page - 1 & -page;
      in.raw(null, address, length);
      synchronized (Mapping.class) {
        if (mappings == null) mappings = new HashMap<>();
        mappings.put(address, memory);
      }
      return address;
    }
  }
}
