package java.lang.reenact;

import java.io.File;
import jdk.internal.loader.NativeLibrary;

/**
 * Native code that the input table does not cover: the application's own, and some of the JDK's.
 * What it reads is not in the recording and what it does cannot be held back, so a recording names
 * it and replay runs it only on request.
 *
 * <p>Many programs only try whether a library loads, or unpack one into a file that replay never
 * writes. So whether it loaded is an input, and replay goes on without the library until one of its
 * methods is called.
 */
public final class Natives {
  /** Whether a library loaded in the recorded run and not in this replay. */
  private static volatile boolean lacksLibrary;

  private Natives() {}

  /** Precedes each call of a native of the JDK that is neither an input nor on the stop list. */
  public static void reached(String name) {
    if (Track.logging() != null) note(name);
  }

  /**
   * Whether the release that made the recording did not yet know this input. If it is native code,
   * the recording lists it as such.
   */
  static boolean ranUnrecorded(String input) {
    String name = Replay.nativeNamed(input);
    if (name != null) note(name);
    return name != null
        || Session.replaysRuntime1
            && (input.startsWith("ManagementFactoryHelper$")
                || input.startsWith("VirtualThreadScheduler")
                || input.equals("HotSpotDiagnostic.getVMOption"));
  }

  private static void note(String name) {
    if (!Session.isReplaying()) Notes.writeOnce("native", name);
    else if (!Replay.allowsNative) throw Verdict.needsNative(name);
  }

  /** Stands for {@code ClassLoader.loadLibrary}, which takes a file or a name. */
  public static NativeLibrary load(Class<?> caller, Object library) {
    if (!Session.started || caller == null || isOfJdk(caller.getModule()))
      return loadLive(caller, library);
    String name = "the library " + library;
    Call call = Session.replaysRuntime1 ? null : Call.begin("System.load", "system");
    if (call == null) {
      note(name);
      return loadLive(caller, library);
    }
    call.value(library.toString());
    if (!call.runs()) {
      call.result(Void.class);
      return loadAtReplay(caller, library);
    }
    if (Session.isReplaying()) note(name);
    NativeLibrary loaded;
    try {
      loaded = loadLive(caller, library);
    } catch (RuntimeException | Error e) {
      call.threw(e);
      throw e;
    }
    call.returned(null);
    note(name);
    return loaded;
  }

  private static NativeLibrary loadLive(Class<?> caller, Object library) {
    return library instanceof File file
        ? Links.loadLibrary(caller, file)
        : Links.loadLibrary(caller, (String) library);
  }

  private static NativeLibrary loadAtReplay(Class<?> caller, Object library) {
    try {
      if (Replay.allowsNative) return loadLive(caller, library);
    } catch (UnsatisfiedLinkError absent) {
      // It is missed only if the program calls into it.
    }
    lacksLibrary = true;
    return null;
  }

  private static boolean isOfJdk(Module module) {
    return module.isNamed()
        && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
  }

  /** Follows the look-up of a JNI symbol, which gave {@code address}. */
  public static void bound(long address, ClassLoader loader, String symbol) {
    if (!Session.started || loader == null) return;
    boolean isOfJdk =
        symbol.startsWith("Java_sun_")
            || symbol.startsWith("Java_jdk_")
            || symbol.startsWith("Java_com_sun_");
    if (isOfJdk) return;
    if (address != 0) note(symbol);
    else if (lacksLibrary) throw Verdict.needsNative(symbol);
  }
}
