package java.lang.reenact;

import java.io.FileDescriptor;

/**
 * Whether a descriptor appends. Native code sets that mark, which decides the calls that a stream
 * or a channel makes, so replay must set it too.
 */
public final class Appending {
  private Appending() {}

  /** Follows the opening of a {@code FileOutputStream}. */
  public static void opened(FileDescriptor descriptor, boolean appends) {
    Links.setAppends(descriptor, appends);
  }

  /** Those of the descriptors 0 to 2 that append, as after {@code >>} in a shell. */
  static long ofStandardStreams() {
    long bits = 0;
    for (int number = 0; number < 3; number++) {
      if (Links.appends(standard(number))) bits |= 1 << number;
    }
    return bits;
  }

  static void setStandardStreams(long bits) {
    for (int number = 0; number < 3; number++)
      Links.setAppends(standard(number), (bits >> number & 1) != 0);
  }

  private static FileDescriptor standard(int number) {
    return number == 0 ? FileDescriptor.in : number == 1 ? FileDescriptor.out : FileDescriptor.err;
  }
}
