package java.lang.reenact;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;

/** Reflection on the management modules, which {@code java.base} cannot name. */
final class Management {
  static final String FACTORY = "java.lang.management.ManagementFactory";

  private Management() {}

  static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(name, true, null);
  }

  /** The method of that name which takes so many arguments. */
  static Method method(String type, String name, int arguments)
      throws ReflectiveOperationException {
    for (Method method : type(type).getDeclaredMethods()) {
      if (!method.getName().equals(name) || method.getParameterCount() != arguments) continue;
      method.setAccessible(true);
      return method;
    }
    throw new NoSuchMethodException(name);
  }

  /** Calls a method that takes nothing. */
  static Object call(String type, Object receiver, String name)
      throws ReflectiveOperationException {
    return method(type, name, 0).invoke(receiver);
  }

  static Object field(Object object, String name) throws ReflectiveOperationException {
    Field field = object.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(object);
  }

  static Object nameOf(Object collector) throws ReflectiveOperationException {
    return call("java.lang.management.MemoryManagerMXBean", collector, "getName");
  }

  static Object collector(Object name) throws ReflectiveOperationException {
    for (Object collector : (List<?>) call(FACTORY, null, "getGarbageCollectorMXBeans")) {
      if (nameOf(collector).equals(name)) return collector;
    }
    throw new ReflectiveOperationException("this JVM has no collector " + name);
  }
}
