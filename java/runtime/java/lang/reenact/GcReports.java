package java.lang.reenact;

import static java.lang.reenact.Management.field;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.Map;

/** A {@code GcInfo}, as the values from which the JVM builds one. */
final class GcReports {
  static final String TYPE = "com.sun.management.GcInfo";
  static final String COLLECTOR = "com.sun.management.internal.GarbageCollectorExtImpl";

  private GcReports() {}

  static Object[] values(Object report) {
    try {
      Object builder = field(report, "builder");
      String[] pools = (String[]) field(builder, "poolNames");
      return new Object[] {
        Management.nameOf(field(builder, "gc")),
        field(report, "index"),
        field(report, "startTime"),
        field(report, "endTime"),
        byPool(field(report, "usageBeforeGc"), pools),
        byPool(field(report, "usageAfterGc"), pools),
        field(report, "extAttributes")
      };
    } catch (ReflectiveOperationException e) {
      throw new InternalError(e);
    }
  }

  private static Object[] byPool(Object usages, String[] pools) {
    Object[] ordered = new Object[pools.length];
    for (int i = 0; i < pools.length; i++) ordered[i] = ((Map<?, ?>) usages).get(pools[i]);
    return ordered;
  }

  static Object build(Object[] values) throws ReflectiveOperationException {
    values[0] = Management.call(COLLECTOR, Management.collector(values[0]), "getGcInfoBuilder");
    values[4] = usages((Object[]) values[4]);
    values[5] = usages((Object[]) values[5]);
    // HotSpot's only attribute is a count of threads.
    Object[] attributes = (Object[]) values[6];
    for (int i = 0; i < attributes.length; i++) attributes[i] = ((Long) attributes[i]).intValue();
    for (Constructor<?> constructor : Management.type(TYPE).getDeclaredConstructors()) {
      if (constructor.getParameterCount() != values.length) continue;
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    }
    throw new NoSuchMethodException(TYPE);
  }

  private static Object usages(Object[] items) throws ClassNotFoundException {
    Object array =
        Array.newInstance(Management.type("java.lang.management.MemoryUsage"), items.length);
    System.arraycopy(items, 0, array, 0, items.length);
    return array;
  }
}
