package java.lang.reenact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reenact.Track.Kind;
import java.nio.file.FileAlreadyExistsException;
import java.security.GeneralSecurityException;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts and finishes a recording. If it cannot start, it says so and the program runs without one.
 */
final class Recording {
  static long startNanos;

  private static File file;
  private static boolean keepsOnlyFailures;
  private static boolean isStopNoted;
  private static volatile Thread exitingThread;

  private Recording() {}

  static String start(int launchMode, String main) {
    startNanos = Links.nanoTime();
    EarlyHashes.ofMainThread();
    String name = Session.option("output");
    if (name.contains("%")) {
      name =
          name.replace("%p", Launch.pid()).replace("%t", Long.toString(Links.currentTimeMillis()));
    }
    file = new File(name).getAbsoluteFile();
    try {
      open(launchMode, main);
    } catch (FileAlreadyExistsException e) {
      say("not recording, because " + file + " exists. Move it away, or put %p or %t in the name.");
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      say("not recording to " + file + ", because of " + e);
    }
    return main;
  }

  private static void open(int launchMode, String main)
      throws IOException, GeneralSecurityException {
    Session.ordersThreads = !"off".equals(Session.option("threads"));
    keepsOnlyFailures = "failure".equals(Session.option("keep"));
    Fingerprints.bundles = "true".equals(Session.option("bundle"));
    Failures.watch(Session.listOption("failOn"));
    String maxSize = Session.option("maxSize");
    String publicKey = Session.option("encryptTo");
    byte[] wrappedKey = publicKey == null ? null : Encryption.start(publicKey);
    ApplicationClasses.open(new Object[0]);
    Launch launch = new Launch(launchMode, main);

    RecordingFile.create(file.toPath(), maxSize == null ? Long.MAX_VALUE : Long.parseLong(maxSize));
    if (wrappedKey != null)
      RecordingFile.appendChunk(Format.KEY_CHUNK, 0, wrappedKey, wrappedKey.length);
    Notes.write("header", launch.header());
    RecordedTrack track = new RecordedTrack(Kind.THREAD, "main");
    track.writer();
    launch.noteCode();
    Session.begin(track, launch.properties);
  }

  static void say(String message) {
    Regions.mute();
    try {
      new FileOutputStream(FileDescriptor.err)
          .write(("reenact: " + message + "\n").getBytes(UTF_8));
    } catch (IOException closed) {
      // The program has closed its standard error.
    } finally {
      Regions.leave();
    }
  }

  /**
   * Called by threads that find recording stopped, since the one that stops it holds the file's
   * lock.
   */
  static void noteStop() {
    synchronized (Notes.class) {
      if (isStopNoted || RecordingFile.stopReason() == null) return;
      isStopNoted = true;
      Notes.writeStop(RecordingFile.stopReason());
    }
  }

  /**
   * Stops a thread that would print or write after the end of the log, in the instant before the
   * JVM halts.
   */
  static void holdBackIfExiting() {
    while (exitingThread != null && exitingThread != Thread.currentThread()) LockSupport.park();
  }

  static synchronized void finish(int status) {
    if (exitingThread != null) return;
    exitingThread = Thread.currentThread();
    boolean isKept = !keepsOnlyFailures || status != 0 || Failures.anyFailed;
    StreamWriter[] writers = {};
    if (isKept && RecordingFile.stopReason() == null) {
      RecordingFile.close();
      writers =
          StreamWriter.awaitAll(Track.logging() instanceof RecordedTrack own ? own.writer() : null);
      Session.logExit(status);
    }
    Regions.mute();
    try {
      if (isKept) seal(writers, status);
      else file.delete();
    } catch (IOException e) {
      say("could not finish " + file + ", because of " + e + ". What it holds can be replayed.");
    } finally {
      Regions.leave();
    }
  }

  private static void seal(StreamWriter[] writers, int status) throws IOException {
    for (StreamWriter writer : writers) {
      if (writer != Notes.writer()) writer.finish();
    }
    if (RecordingFile.stopReason() == null) {
      Notes.write("exit", status);
      Notes.writer().finish();
    }
    if (RecordingFile.stopReason() == null) RecordingFile.finish();
    else noteStop();
  }
}
