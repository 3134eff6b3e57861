package java.lang.reenact;

import java.io.File;
import java.io.FileDescriptor;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import jdk.internal.loader.NativeLibrary;
import jdk.internal.loader.URLClassPath;

/**
 * What javac cannot name: injected fields, private members of the JDK, and members that only some
 * versions have. The rewriter gives each of these methods its body; see {@code links.ts}.
 */
final class Links {
  private Links() {}

  static native Track track(Thread thread);

  static native void setTrack(Thread thread, Track track);

  /** The thread's track while its synchronisation is being ordered, and otherwise null. */
  static native Track orderedTrack(Thread thread);

  static native void setOrderedTrack(Thread thread, Track track);

  static native int classHash(Class<?> type);

  static native void setClassHash(Class<?> type, int hash);

  static native void setClassName(Class<?> type, String name);

  static native int wordOffset(Class<?> type);

  static native void setWordOffset(Class<?> type, int offset);

  static native int holderOffset(Class<?> type);

  static native void setHolderOffset(Class<?> type, int offset);

  static native int referenceKind(Class<?> type);

  static native void setReferenceKind(Class<?> type, int kind);

  static native int hashKind(Class<?> type);

  static native void setHashKind(Class<?> type, int kind);

  /** The class that declares the method which a virtual call on {@code type} reaches. */
  static native Class<?> declarerOf(Class<?> type, String method, MethodType signature);

  /** The class that declares the field which {@code type} has or inherits, or null. */
  static native Class<?> declarerOfField(Class<?> type, String field, Class<?> fieldType);

  static native boolean isLive(FileDescriptor descriptor);

  static native void setLive(FileDescriptor descriptor, boolean live);

  static native int number(FileDescriptor descriptor);

  static native void setNumber(FileDescriptor descriptor, int number);

  static native boolean appends(FileDescriptor descriptor);

  static native void setAppends(FileDescriptor descriptor, boolean appends);

  static native NativeLibrary loadLibrary(Class<?> caller, File file);

  static native NativeLibrary loadLibrary(Class<?> caller, String name);

  static native long nanoTime();

  static native long currentTimeMillis();

  static native int crc(int crc, byte[] bytes, int offset, int length);

  static native int crc(int crc, long address, int offset, int length);

  static native Thread carrierThread();

  static native boolean isVirtual(Thread thread);

  /** The address of HotSpot's own structure for a platform thread. */
  static native long vmThread(Thread thread);

  static native int randomProbe(Thread thread);

  static native void setRandomProbe(Thread thread, int probe);

  static native long randomSeed(Thread thread);

  static native void setRandomSeed(Thread thread, long seed);

  static native int secondaryRandomSeed(Thread thread);

  static native void setSecondaryRandomSeed(Thread thread, int seed);

  static native Object threadLocals(Thread thread);

  static native void setThreadLocals(Thread thread, Object map);

  static native long threadId(Thread thread);

  static native void setThreadId(Thread thread, long id);

  static native void setThreadName(Thread thread, String name);

  static native Thread[] allThreads();

  static native void setNextThreadId(long id);

  static native void setCollectionSalt(long salt);

  static native void setCollectionsReversed(boolean reversed);

  static native URLClassPath newClassPath(String path, boolean skipEmptyElements);

  static native void setClassPath(Object loader, URLClassPath path);

  /** {@code poll(2)}, which sleeps whether or not the thread is interrupted. */
  static native int poll(long address, int count, int millis);

  static native void runFinalizer(
      Reference<?> finalizer, jdk.internal.access.JavaLangAccess access);

  /** Clears a reference whether or not its class overrides {@code clear}. */
  static native void clear(Reference<?> reference);

  /** The original {@code remove}. */
  static native Reference<?> remove(ReferenceQueue<?> queue, long timeout)
      throws InterruptedException;

  /** The ticket that last released a lock that is ordered whole. */
  static native long releasedAt(AbstractQueuedSynchronizer sync);

  static native void setReleasedAt(AbstractQueuedSynchronizer sync, long ticket);

  static native boolean isReentrantLock(AbstractQueuedSynchronizer sync);

  static native Thread lockOwner(AbstractOwnableSynchronizer sync);

  static native void setLockOwner(AbstractOwnableSynchronizer sync, Thread owner);

  static native void lock(AbstractQueuedSynchronizer sync);

  static native void lockInterruptibly(AbstractQueuedSynchronizer sync) throws InterruptedException;

  static native boolean tryLock(AbstractQueuedSynchronizer sync);

  static native boolean tryLockNanos(AbstractQueuedSynchronizer sync, long nanos)
      throws InterruptedException;

  static native void signalNext(Object node);

  static native void enqueue(AbstractQueuedSynchronizer sync, Object node);

  static native int nodeStatus(Object node);

  static native boolean canReacquire(Object condition, Object node);

  static native void reacquire(AbstractQueuedSynchronizer sync, Object node, int holds);

  static native void dispatchSignal(int number);

  static native void shutdown();

  static native void halt(int status);
}
