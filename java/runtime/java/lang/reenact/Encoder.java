package java.lang.reenact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/** Writes the format's numbers and simple values into a growing array. */
final class Encoder {
  private static final int INITIAL_SIZE = 64;
  private static final int LARGEST_KEPT = 1 << 16;

  byte[] bytes = new byte[INITIAL_SIZE];
  int size;

  Encoder clear() {
    if (bytes.length > LARGEST_KEPT) bytes = new byte[INITIAL_SIZE];
    size = 0;
    return this;
  }

  private void reserve(int count) {
    if (size + count > bytes.length) grow(count);
  }

  @DontInline
  private void grow(int count) {
    bytes = Arrays.copyOf(bytes, Math.max(2 * size, size + count));
  }

  Encoder u8(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  Encoder u64(long value) {
    for (int shift = 0; shift < 64; shift += 8) u8((int) (value >>> shift));
    return this;
  }

  Encoder varint(long value) {
    reserve(10);
    for (; (value & ~0x7fL) != 0; value >>>= 7) bytes[size++] = (byte) (value | 0x80);
    bytes[size++] = (byte) value;
    return this;
  }

  Encoder zigzag(long value) {
    return varint(value << 1 ^ value >> 63);
  }

  Encoder raw(Object base, long offset, int length) {
    reserve(length);
    Memory.UNSAFE.copyMemory(base, offset, bytes, Memory.BYTES + size, length);
    size += length;
    return this;
  }

  /** A length and that many bytes. */
  Encoder sized(byte[] data, int length) {
    varint(length).reserve(length);
    System.arraycopy(data, 0, bytes, size, length);
    size += length;
    return this;
  }

  Encoder number(long value) {
    return u8(Format.INT).zigzag(value);
  }

  Encoder text(int tag, String text) {
    if (text == null) return u8(Format.NULL);
    byte[] utf8 = text.getBytes(UTF_8);
    return u8(tag).sized(utf8, utf8.length);
  }

  Encoder value(Object value) {
    if (value == null) return u8(Format.NULL);
    if (value instanceof String text) return text(Format.STRING, text);
    if (value instanceof Number number) return number(number.longValue());
    if (value instanceof Boolean flag) return number(flag ? 1 : 0);
    if (value instanceof byte[] data) return u8(Format.BYTES).sized(data, data.length);
    if (value instanceof Object[] items) {
      u8(Format.LIST).varint(items.length);
      for (Object item : items) value(item);
      return this;
    }
    Structures.encode(this, value);
    return this;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }
}
