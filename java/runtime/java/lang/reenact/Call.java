package java.lang.reenact;

import java.io.File;
import java.io.FileDescriptor;
import java.lang.reenact.Track.Kind;

/**
 * One call of an input method. The rewriter wraps each method of the input table in this, for both
 * directions:
 *
 * <pre>
 * Call call = Call.begin(name, action);
 * if (call == null) return original(arguments);
 * call.descriptor(fd); call.receives(address, length);     // what the table says of the parameters
 * if (!call.runs()) return call.result();                  // replayed
 * try { return call.returned(original(arguments)); } catch (Throwable e) { call.threw(e); throw e; }
 * </pre>
 *
 * A call that only reads code (see {@link CodeFiles}) is <em>live</em>: it runs in both directions
 * and is not logged. So is any call in a paused region. At replay a live call runs only if it
 * cannot change anything.
 */
public final class Call {
  private static final int STANDARD_OUTPUT = 1;
  private static final int STANDARD_ERROR = 2;

  final String name;
  final String action;

  /** The logging track, which stays paused until the call ends. */
  final Track track;

  final Effects effects = new Effects();
  private final Encoder arguments;

  private boolean isLogged;
  private boolean isReleased;
  private boolean changesFiles;
  private boolean touchesCode;

  /** Whether it uses a descriptor that is only a recorded number at replay. */
  private boolean touchesRecorded;

  private boolean returnsDescriptor;
  private int target = -1;
  private String livePath;
  private long redirectedPath;
  private long sentLength = -1;
  private byte[] shownOutput;
  private Class<?> nativeOwner;

  private Call(String name, String action, Track track) {
    this.name = name;
    this.action = action;
    this.track = track;
    arguments = track == null ? null : track.arguments.clear();
    changesFiles = !Actions.onlyReads(action);
    if (track != null) track.pause();
    // Whether an aside has a stream decides how its paths are treated.
    if (track instanceof ReplayedTrack replayed) replayed.next();
  }

  public static Call begin(String name, String action) {
    if (!Session.started) return null;
    Track current = Track.current();
    if (current != null && current.kind == Kind.MUTED) return null;
    Track track = Track.logging();
    if (Session.isReplaying() && track != null && Natives.ranUnrecorded(name)) return null;
    // Where threads run free, they must really wait for each other.
    if (action.equals("wait") && (track == null || !track.isStrict() || Threads.unordered))
      return null;
    return new Call(name, action, track);
  }

  /** Logs or replays an event that has no arguments and no result. */
  static void mark(String name, String action) {
    Call call = begin(name, action);
    if (call != null) call.exchange(0);
  }

  /** Ends a call whose result is already known. Returns the recorded one at replay. */
  long exchange(long result) {
    return runs() ? returned(result) : longResult();
  }

  <T> T exchange(T result, Class<T> type) {
    return type.cast(runs() ? returned(result) : result(type));
  }

  /**
   * Names the class of the native method, whose frame is the first in an exception's stack trace.
   */
  public void nativeIn(Class<?> owner) {
    nativeOwner = owner;
  }

  public void number(long value) {
    if (arguments != null) arguments.number(value);
  }

  public void value(Object value) {
    if (arguments != null) arguments.value(value);
  }

  public void descriptor(FileDescriptor descriptor) {
    if (descriptor == null) return;
    boolean isLive = Links.isLive(descriptor);
    touchesRecorded |= !isLive;
    descriptor(Links.number(descriptor), isLive);
  }

  public void descriptor(int number) {
    boolean isLive = track != null && number == track.liveDescriptor;
    touchesRecorded |= track != null && !isLive && !track.runsLive();
    if (isLive && action.equals("close")) track.liveDescriptor = -1;
    descriptor(number, isLive);
  }

  private void descriptor(int number, boolean isLive) {
    touchesCode |= isLive;
    target = isLive ? -1 : number;
    if (arguments != null) arguments.u8(Format.DESCRIPTOR).zigzag(target);
  }

  /** Precedes the path of an open call. */
  public void openFlags(int flags, int writingFlags) {
    changesFiles |= (flags & writingFlags) != 0;
    number(flags);
  }

  /** Returns the path that the native method should get. */
  public String path(String path) {
    if (path == null) return null;
    if (arguments != null) arguments.text(Format.PATH, CodeFiles.asRecorded(path));
    if (changesFiles) return path;
    livePath = path;
    if (track != null && !CodeFiles.isCode(path) && !track.runsLive()) return path;
    touchesCode = true;
    return CodeFiles.locate(path);
  }

  public File path(File file) {
    String path = path(file.getPath());
    return path.equals(file.getPath()) ? file : new File(path);
  }

  public long path(long address) {
    String given = NativeData.string(address);
    String path = path(given);
    return path.equals(given) ? address : (redirectedPath = NativeData.allocate(path));
  }

  /** A path that is relative to a descriptor, or is the text of a link. */
  public void relativePath(long address) {
    if (arguments != null) arguments.text(Format.PATH, NativeData.string(address));
  }

  public void text(long address) {
    if (arguments != null) arguments.value(NativeData.string(address));
  }

  public void socketAddress(long address) {
    if (arguments != null) NativeData.encodeSocketAddress(arguments, address);
  }

  public void sendsByte(int value) {
    sends(new byte[] {(byte) value}, 0, 1);
  }

  public void sends(byte[] bytes, int offset, int length) {
    if (Effects.fits(bytes, offset, length)) sends(bytes, Memory.BYTES + offset, length);
  }

  public void sends(long address, int length) {
    sends(null, address, length);
  }

  public void sendsVector(long vector, int count) {
    if (arguments == null) return;
    if (isStandardOutput()) {
      byte[] bytes = NativeData.gather(vector, count);
      sends(bytes, 0, bytes.length);
    } else {
      sentLength = NativeData.vectorLength(vector, count);
      digest(NativeData.vectorCrc(vector, count));
    }
  }

  private void sends(Object base, long offset, int length) {
    if (arguments == null) return;
    sentLength = length;
    if (!isStandardOutput()) {
      digest(Memory.crc(0, base, offset, length));
      return;
    }
    arguments.u8(Format.BYTES).varint(length).raw(base, offset, length);
    if (Session.isReplaying()) shownOutput = Memory.copy(base, offset, length);
  }

  private void digest(int crc) {
    arguments.u8(Format.DIGEST).varint(sentLength).varint(crc & 0xffffffffL);
  }

  private boolean isStandardOutput() {
    return target == STANDARD_OUTPUT || target == STANDARD_ERROR;
  }

  public Effects effects() {
    return effects;
  }

  public void returnsDescriptor() {
    returnsDescriptor = true;
  }

  /**
   * Whether the original method must run. If not, one of the {@code result} methods ends the call.
   */
  public boolean runs() {
    isLogged = track != null && !(touchesCode && !touchesRecorded && !changesFiles);
    if (!Session.isReplaying()) {
      if (changesFiles) Recording.holdBackIfExiting();
      return true;
    }
    ReplayedTrack replayed = (ReplayedTrack) track;
    if (isLogged) {
      Match match = replayed.match(this);
      if (match == Match.NONE) isLogged = false;
      if (match != Match.ABSENT) return false;
      isLogged = false;
    }
    if (action.equals("write") && isStandardOutput()) return true;
    if (!changesFiles && !touchesRecorded) return true;
    // A cleaner may close what the replay never opened.
    if (action.equals("close")) return false;
    throw Verdict.outsideRecording(this);
  }

  /** How a call at replay relates to the log. */
  enum Match {
    /** The log is at the call's outcome. */
    FOUND,
    /** A write that a changed build added. It succeeds and goes nowhere. */
    NONE,
    /** An aside has left its log, so the call is live. */
    ABSENT
  }

  public long returned(long result) {
    if (open()) {
      Encoder entry = ((RecordedTrack) track).entry;
      if (returnsDescriptor && result >= 0) entry.u8(Format.DESCRIPTOR).zigzag(result);
      else entry.number(effects.hidesResult() ? 0 : result);
      close(result);
    } else if (returnsDescriptor && track != null && !isLogged) {
      track.liveDescriptor = (int) result;
    } else if (!isLogged && livePath != null && result != 0 && Actions.testsExistence(name)) {
      CodeFiles.found(livePath);
    }
    end(true);
    return result;
  }

  /**
   * Returns what the caller should see: a redirected call must not give away where its file really
   * lies.
   */
  public Object returned(Object result) {
    if (open()) {
      ((RecordedTrack) track).entry.value(result);
      close(0);
    } else if (livePath != null && Session.isReplaying() && Actions.resolvesPath(name)) {
      result = CodeFiles.resolvedAsRecorded(livePath, result);
    }
    end(true);
    return result;
  }

  public void threw(Throwable exception) {
    // The frames inside a Java method cannot be rebuilt at replay, so neither direction has them.
    if (isLogged && nativeOwner == null) exception.fillInStackTrace();
    if (open()) {
      Thrown.encode(((RecordedTrack) track).entry, exception);
      ((RecordedTrack) track).entry.u8(Format.END);
      ((RecordedTrack) track).commit();
    }
    end(false);
  }

  private boolean open() {
    return isLogged && ((RecordedTrack) track).openCall(name, action);
  }

  private void close(long result) {
    RecordedTrack recorded = (RecordedTrack) track;
    effects.record(recorded, result);
    recorded.entry.u8(Format.END);
    recorded.commit();
  }

  private void end(boolean succeeded) {
    if (succeeded && !isLogged && livePath != null && action.equals("open")) {
      effects.markLive();
      CodeFiles.opened(livePath);
    }
    if (redirectedPath != 0) Memory.UNSAFE.freeMemory(redirectedPath);
    release();
  }

  /** Lets the track go on, however the call ended. */
  public void release() {
    if (isReleased || track == null) return;
    isReleased = true;
    track.resume();
  }

  public long longResult() {
    long result = Math.max(sentLength, 0);
    if (isLogged) {
      result = outcome().number();
      if (sentLength >= 0 && result > sentLength)
        throw Verdict.damaged(name + " wrote more than it was given");
      result = effects.replay(((ReplayedTrack) track).in, result);
    }
    endReplayed(result);
    return result;
  }

  public Object result(Class<?> type) {
    Object result = null;
    if (isLogged) {
      result = outcome().value(type);
      effects.replay(((ReplayedTrack) track).in, 0);
    }
    endReplayed(sentLength);
    return result;
  }

  /** The log at the call's result. Throws what the recorded call threw. */
  private Decoder outcome() {
    Decoder in = ((ReplayedTrack) track).in;
    if (in.peek() != Format.THROWN) return in;
    Throwable exception = Thrown.decode(in, nativeOwner, name);
    endReplayed(0);
    Memory.UNSAFE.throwException(exception);
    throw new AssertionError(exception);
  }

  private void endReplayed(long written) {
    if (shownOutput != null && written > 0) Replay.show(target, shownOutput, (int) written);
    if (isLogged) ((ReplayedTrack) track).endCall();
    end(false);
  }
}
