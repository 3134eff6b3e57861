package java.lang.reenact;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Hashes for objects that any thread, or unlogged code, may be the first to hash. They go by name
 * instead.
 */
public final class Identities {
  private Identities() {}

  @ForceInline
  public static int hash(Class<?> type) {
    int hash = Links.classHash(type);
    return hash != 0 ? hash : firstHash(type);
  }

  /** A number for the object's class that is the same in every run, and draws no identity hash. */
  static int kindOf(Object object) {
    return object.getClass().isHidden() ? 0 : hash(object.getClass());
  }

  @DontInline
  private static int firstHash(Class<?> type) {
    int hash = type.isHidden() ? hiddenHash(type) : type.getName().hashCode() & Integer.MAX_VALUE;
    Links.setClassHash(type, hash);
    return hash;
  }

  /** The name of a hidden class ends with its address. A lambda's goes by the class that has it. */
  private static int hiddenHash(Class<?> type) {
    if (!Session.started || Session.replaysRuntime1) return System.identityHashCode(type);
    Regions.mute();
    try {
      String name = type.getName();
      int suffix = name.indexOf("$$Lambda");
      if (suffix >= 0) return name.substring(0, suffix + 1).hashCode() & Integer.MAX_VALUE;
    } finally {
      Regions.leave();
    }
    return System.identityHashCode(type);
  }

  /**
   * A lambda's class is named after its address, which programs print. So the name is an input,
   * logged apart because any thread may be the first to ask for it.
   */
  public static String name(String name, Class<?> type) {
    int suffix = Session.started && type.isHidden() ? name.indexOf("$$Lambda") : -1;
    if (suffix < 0) return name;
    if (Track.logging() == null) {
      // Linking asks for every lambda's name. The program's own first request must come here again.
      Links.setClassName(type, null);
      return name;
    }
    Regions.enterAside(name.substring(0, suffix).concat("$$Lambda"));
    Call call = Call.begin("Class.getName", "thread");
    String recorded = call == null ? name : call.exchange(name, String.class);
    Regions.leave();
    Links.setClassName(type, recorded);
    return recorded;
  }

  @ForceInline
  public static int hash(Enum<?> constant) {
    return constant.name().hashCode() & Integer.MAX_VALUE;
  }
}
