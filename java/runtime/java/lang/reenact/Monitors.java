package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Orders monitor entry, on the tickets of {@link Order}. An object remembers which stream held its
 * monitor last, in a field that the monitor itself guards. A track that follows another one renews
 * its ticket. Recording learns of that after the entry, and replay must wait before it.
 */
public final class Monitors {
  /** A plain {@code Object} is padded with four unused bytes, where an array has its length. */
  private static final int PADDING = 12;

  private Monitors() {}

  @ForceInline
  public static void entering(int site) {
    if (Order.active && Session.isReplaying()) awaitEntry(site);
  }

  @DontInline
  private static void awaitEntry(int site) {
    Track track = Order.track();
    if (track != null) ((ReplayedTrack) track).arriveAtMonitor(site);
  }

  @ForceInline
  public static Object entering(Object monitor, int site) {
    entering(site);
    return monitor;
  }

  @ForceInline
  public static void entered(Object monitor, int site) {
    if (Order.active) orderEntry(monitor, site);
  }

  @DontInline
  private static void orderEntry(Object monitor, int site) {
    Track track = Order.track();
    if (track == null) return;
    if (Session.isReplaying()) {
      ((ReplayedTrack) track).enteredMonitor(site);
      return;
    }
    int at = Links.holderOffset(monitor.getClass());
    boolean isMine = at > 0 && UNSAFE.getInt(monitor, at) == track.stream;
    if (isMine && track.validTicket >= Order.oldestValidTicket)
      ((RecordedTrack) track).completed(site);
    else takeOver((RecordedTrack) track, monitor, site);
  }

  @DontInline
  private static void takeOver(RecordedTrack track, Object monitor, int site) {
    // The main thread may have entered it before ordering began, when no hook took note.
    long mainTicket = ((RecordedTrack) Session.mainTrack).ticket();
    boolean wasFree = setHolder(track, monitor) == 0 && track.validTicket >= mainTicket;
    if (wasFree && track.validTicket >= Order.oldestValidTicket || track.renewTicket(site))
      track.completed(site);
  }

  /**
   * Returns the stream that held the monitor before: 0 for none, and -1 if the object cannot
   * remember.
   */
  static int setHolder(Track track, Object monitor) {
    int at = holderOffset(monitor.getClass());
    if (at < 0) return -1;
    int previous = UNSAFE.getInt(monitor, at);
    UNSAFE.putInt(monitor, at, track.stream);
    return previous;
  }

  private static int holderOffset(Class<?> type) {
    if (Links.holderOffset(type) == 0) {
      boolean isPadded =
          type == Object.class && Unsafe.ARRAY_BYTE_BASE_OFFSET == PADDING + Integer.BYTES;
      Links.setHolderOffset(
          type, isPadded ? PADDING : Words.findInjected(type, "reenact$holder", int.class));
    }
    return Links.holderOffset(type);
  }
}
