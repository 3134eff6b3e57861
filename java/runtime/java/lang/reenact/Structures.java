package java.lang.reenact;

import static java.lang.reenact.Memory.UNSAFE;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Set;
import jdk.internal.access.SharedSecrets;

/**
 * The values that natives return beyond numbers, text and bytes: addresses, and plain objects of
 * the JDK.
 */
final class Structures {
  /** The only classes that a recording can make a replay instantiate. */
  private static final Set<String> PLAIN_CLASSES =
      Set.of(
          "com.sun.management.VMOption",
          "java.lang.StackTraceElement",
          "java.lang.management.LockInfo",
          "java.lang.management.MemoryUsage",
          "java.lang.management.MonitorInfo",
          "java.lang.management.ThreadInfo",
          "java.net.InterfaceAddress",
          "java.net.NetworkInterface",
          "sun.font.FontConfigManager$FcCompFont",
          "sun.font.FontConfigManager$FontConfigFont");

  /** Fields that point back at their container, or at live objects. */
  private static final Set<String> LEFT_OUT = Set.of("parent", "declaringClassObject");

  private static final int NO_PORT = -1;
  private static final HashMap<Class<?>, Field[]> FIELDS = new HashMap<>();

  private Structures() {}

  static void encode(Encoder out, Object value) {
    if (value instanceof InetSocketAddress socket) {
      address(out, socket.getAddress(), socket.getPort());
    } else if (value instanceof InetAddress address) {
      // Without a port, its place holds the scope of an IPv6 address, as a number below NO_PORT.
      address(out, address, NO_PORT - (address instanceof Inet6Address v6 ? v6.getScopeId() : 0));
    } else if (value instanceof Thread thread) {
      out.value(ThreadNames.describe(thread));
    } else if (value instanceof Enum<?> constant) {
      out.value(constant.name());
    } else if (value instanceof int[] || value instanceof long[]) {
      out.u8(Format.LIST).varint(Array.getLength(value));
      for (int i = 0; i < Array.getLength(value); i++) out.number(Array.getLong(value, i));
    } else if (value.getClass().getName().equals(GcReports.TYPE)) {
      out.u8(Format.OBJECT).value(GcReports.TYPE).value(GcReports.values(value));
    } else {
      encodeFields(out.u8(Format.OBJECT).value(value.getClass().getName()), value);
    }
  }

  private static void address(Encoder out, InetAddress address, int port) {
    String host = SharedSecrets.getJavaNetInetAddressAccess().getOriginalHostName(address);
    out.u8(Format.ADDRESS).value(address.getAddress()).value(host).number(port);
  }

  static Object fromText(String text, Class<?> type) {
    if (type == Thread.class) return ThreadNames.find(text);
    if (!type.isEnum()) return text;
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(text)) return constant;
    }
    return text;
  }

  static Object decode(Decoder in, int tag) {
    try {
      if (tag == Format.ADDRESS)
        return address(in.value(byte[].class), in.value(String.class), (int) in.number());
      if (tag != Format.OBJECT) throw Verdict.damaged("a value has the unknown tag " + tag);
      String name = in.value(String.class);
      if (GcReports.TYPE.equals(name)) return GcReports.build(in.value(Object[].class));
      if (!PLAIN_CLASSES.contains(name)) throw Verdict.damaged("no call returns a " + name);
      Object object = UNSAFE.allocateInstance(Class.forName(name, true, null));
      decodeFields(in, object);
      if (object instanceof NetworkInterface network) nameScopes(network);
      return object;
    } catch (ReflectiveOperationException | UnknownHostException | RuntimeException e) {
      throw Verdict.damaged(e.toString());
    }
  }

  private static Object address(byte[] bytes, String host, int port) throws UnknownHostException {
    if (port < NO_PORT) return Inet6Address.getByAddress(host, bytes, NO_PORT - port);
    InetAddress address = InetAddress.getByAddress(host, bytes);
    return port == NO_PORT ? address : new InetSocketAddress(address, port);
  }

  /** The addresses of an interface know it as their scope, and print its name. */
  private static void nameScopes(NetworkInterface network) {
    for (InetAddress address : Collections.list(network.getInetAddresses()))
      nameScope(address, network);
    for (InterfaceAddress binding : network.getInterfaceAddresses())
      nameScope(binding.getAddress(), network);
  }

  private static void nameScope(InetAddress address, NetworkInterface network) {
    if (!(address instanceof Inet6Address v6) || v6.getScopeId() == 0) return;
    Object holder =
        UNSAFE.getReference(v6, UNSAFE.objectFieldOffset(Inet6Address.class, "holder6"));
    UNSAFE.putReference(
        holder, UNSAFE.objectFieldOffset(holder.getClass(), "scope_ifname"), network);
  }

  private static synchronized Field[] fieldsOf(Class<?> type) {
    Field[] known = FIELDS.get(type);
    if (known != null) return known;
    ArrayList<Field> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        // A volatile field caches something that Java code derived.
        boolean isData = (field.getModifiers() & (Modifier.STATIC | Modifier.VOLATILE)) == 0;
        if (isData && !LEFT_OUT.contains(field.getName())) fields.add(field);
      }
    }
    FIELDS.put(type, fields.toArray(new Field[0]));
    return FIELDS.get(type);
  }

  static void encodeFields(Encoder out, Object object) {
    Field[] fields = fieldsOf(object.getClass());
    out.u8(Format.LIST).varint(fields.length);
    for (Field field : fields) {
      Class<?> type = field.getType();
      long offset = UNSAFE.objectFieldOffset(field);
      if (type == long.class) out.number(UNSAFE.getLong(object, offset));
      else if (type == int.class) out.number(UNSAFE.getInt(object, offset));
      else if (type == short.class) out.number(UNSAFE.getShort(object, offset));
      else if (type.isPrimitive()) out.number(UNSAFE.getByte(object, offset));
      else out.value(UNSAFE.getReference(object, offset));
    }
  }

  static void decodeFields(Decoder in, Object object) {
    Field[] fields = fieldsOf(object.getClass());
    in.expect(Format.LIST);
    if (in.varint() != fields.length)
      throw Verdict.damaged("an object has the wrong number of fields");
    for (Field field : fields) {
      Class<?> type = field.getType();
      long offset = UNSAFE.objectFieldOffset(field);
      if (type == long.class) UNSAFE.putLong(object, offset, in.number());
      else if (type == int.class) UNSAFE.putInt(object, offset, (int) in.number());
      else if (type == short.class) UNSAFE.putShort(object, offset, (short) in.number());
      else if (type.isPrimitive()) UNSAFE.putByte(object, offset, (byte) in.number());
      else UNSAFE.putReference(object, offset, in.value(type));
    }
  }
}
