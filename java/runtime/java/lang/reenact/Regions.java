package java.lang.reenact;

import java.lang.reenact.Track.Kind;

/**
 * Brackets around code whose timing the program does not control: it is left out of the log, or
 * logged apart.
 */
public final class Regions {
  private Regions() {}

  /** Starts code that replay runs live, such as the built-in class loaders. */
  public static void pause() {
    Track track = Track.current();
    if (track != null) track.pause();
  }

  public static void resume() {
    Track track = Track.current();
    if (track == null) return;
    track.resume();
    // Such code takes long, or blocks, so what the thread does next should not count as done before
    // it.
    track.validTicket = 0;
  }

  /** Like {@link #pause}, for code that runtime 1 logged. */
  public static void pauseSinceRuntime2() {
    if (!Session.replaysRuntime1) pause();
  }

  public static void resumeSinceRuntime2() {
    if (!Session.replaysRuntime1) resume();
  }

  /** Starts the runtime's own work. {@link #leave} ends this and the regions below. */
  static void mute() {
    if (Session.started) Track.create(Kind.MUTED, "").push();
  }

  public static void enterJdkInitialiser(String name) {
    enter(Kind.JDK_INIT, name);
  }

  /** Starts work that fills a cache, such as loading a class. */
  public static void enterAside(String name) {
    Track track = Track.current();
    if (track != null && track.kind == Kind.ASIDE && track.name.equals(name)) track.inlined++;
    else enter(Kind.ASIDE, String.valueOf(name));
  }

  /**
   * Starts {@code URLClassLoader.findClass}. That is already in the aside of {@code loadClass},
   * unless a loader that was not rewritten overrides the latter.
   */
  public static void enterFindClass(String name) {
    Track track = Track.current();
    if (!Session.replaysRuntime1) enterAside(name);
    else if (track != null) track.inlined++;
  }

  private static void enter(Kind kind, String name) {
    if (!Session.started) return;
    Track outer = Track.current();
    if (outer != null && outer.kind == Kind.MUTED) outer.inlined++;
    else Track.create(kind, name).push();
  }

  /**
   * Starts the initialiser of an application class. It needs a stream of its own once threads can
   * race for it.
   */
  public static void enterInitialiser(String name) {
    if (!Session.started) return;
    Track outer = Track.logging();
    if (outer == null || !outer.isStrict()) {
      if (!Session.isReplaying() || !Order.active || !Initialisers.follow(name))
        enter(Kind.ASIDE, name);
    } else if (!Order.active) {
      outer.inlined++;
    } else if (Session.isReplaying()) {
      if (!Initialisers.follow(name)) outer.inlined++;
    } else {
      Track track = Track.create(Kind.INIT, name);
      track.push();
      track.logBeginning(Initialisers.BEGINNING);
    }
  }

  public static void leave() {
    Track track = Track.current();
    if (track == null) return;
    if (track.inlined > 0) {
      track.inlined--;
      // An initialiser that began before ordering did may have kept the new threads waiting.
      if (Order.active && track instanceof RecordedTrack recorded)
        Order.invalidateTicketsBefore(recorded.ticket());
      return;
    }
    if (track.kind == Kind.INIT) Initialisers.end(track);
    if (track.outer != null && track.kind == Kind.ASIDE) track.outer.validTicket = 0;
    track.close();
    track.pop();
  }
}
