package java.lang.reenact;

import java.lang.reflect.InvocationTargetException;

/**
 * What the JVM tells the listeners of its memory beans. Each notification is a visit (see {@link
 * Visits}) that logs the arguments with which the JVM called the bean.
 */
public final class Notifications {
  private static final int COLLECTION = 0;
  private static final int THRESHOLD = 1;

  private Notifications() {}

  /** From here on a second thread can run at any moment. */
  public static void listening() {
    if (!Session.replaysRuntime1) Order.activate();
  }

  public static void collected(
      long time, String collector, String action, String cause, Object report) {
    enter(COLLECTION, time, collector, action, cause, report);
  }

  public static void thresholdPassed(String type, String pool, Object usage, long count) {
    enter(THRESHOLD, type, pool, usage, count);
  }

  private static void enter(int subject, Object... arguments) {
    if (Session.isReplaying()) Track.current().resume();
    else if (Visits.enter(Visits.NOTIFICATION, subject)) exchange(arguments);
  }

  public static void leave() {
    if (Session.isReplaying()) Track.current().pause();
    else Visits.leave();
  }

  private static Object[] exchange(Object[] arguments) {
    Call call = Call.begin("Notification.send", "system");
    return call == null ? arguments : call.exchange(arguments, Object[].class);
  }

  /** The reflection runs paused, and the bean's own method ends that pause. */
  static void replay(long subject) throws InvocationTargetException {
    Object[] arguments = exchange(null);
    Track.current().pause();
    try {
      if (subject == COLLECTION) {
        Management.method(GcReports.COLLECTOR, "createGCNotification", 5)
            .invoke(Management.collector(arguments[1]), arguments);
      } else {
        Management.method("sun.management.MemoryImpl", "createNotification", 4)
            .invoke(null, arguments);
      }
    } catch (InvocationTargetException listenerFailed) {
      throw listenerFailed;
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw Verdict.damaged("a notification is malformed: " + e);
    } finally {
      Track.current().resume();
    }
  }
}
