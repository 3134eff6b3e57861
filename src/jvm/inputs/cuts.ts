// Where the search for inputs stops. Following only the declared target of each call misses `Scanner.next`, and
// following every override marks half of the JDK, `HashMap.get` included, since `URL.hashCode` asks DNS.
import { reasonFinder } from '../boundary/method-list.ts';

/** Types that are about anything at all. What their methods do is up to the object, whose own code is listed apart. */
const GENERAL_TYPES = reasonFinder({
  general: [
    'java/lang/Object',
    'java/lang/Throwable',
    'java/lang/*Exception',
    'java/lang/Appendable',
    'java/lang/AutoCloseable',
    'java/lang/CharSequence',
    'java/lang/Comparable',
    'java/lang/Iterable',
    'java/lang/Number',
    'java/lang/Runnable',
    'java/lang/ThreadLocal',
    'java/security/Privileged*Action',
    'java/util/*Collection',
    'java/util/*Deque',
    'java/util/*Iterator*',
    'java/util/*List',
    'java/util/*Map',
    'java/util/*Queue',
    'java/util/*Set',
    'java/util/Comparator',
    'java/util/Enumeration',
    'java/util/Formattable',
    'java/util/Hashtable',
    'java/util/Map$Entry',
    'java/util/Spliterator*',
    'java/util/concurrent/Callable',
    'java/util/concurrent/Executor',
    'java/util/function/*',
    'java/util/stream/*',
  ],
});

/** The JVM's own upkeep, which reads files and clocks on nobody's behalf, and other code that would only mislead. */
const UPKEEP = reasonFinder({
  'loading and linking code': [
    'java/lang/Class',
    'java/lang/ClassLoader',
    'java/lang/Module*',
    'java/lang/Package',
    'java/lang/Runtime load*',
    'java/lang/invoke/*',
    'java/lang/reflect/*',
    'java/util/ServiceLoader*',
    'jdk/internal/jimage/*',
    'jdk/internal/loader/*',
    'jdk/internal/module/*',
    'jdk/internal/reflect/*',
  ],
  "reading the JDK's own data": [
    'java/lang/CharacterName',
    'java/nio/charset/*',
    'java/security/Provider*',
    'java/security/Security',
    'java/time/chrono/*',
    'java/time/zone/*',
    'java/util/Currency*',
    'java/util/JapaneseImperialCalendar',
    'java/util/ResourceBundle*',
    'javax/crypto/JceSecurity*',
    'jdk/internal/icu/*',
    'sun/security/jca/*',
    'sun/util/calendar/*',
    'sun/util/locale/*',
    'sun/util/resources/*',
  ],
  'formatting text, which reads the time zone at most': ['java/util/Formatter$*', 'jdk/internal/util/Preconditions'],
  'old code that only a system property turns on': ['java/net/*Plain*SocketImpl*', 'sun/net/sdp/*', 'sun/nio/ch/PollSelector*'],
  'talking to a proxy, before the connection itself': ['java/net/SocksSocketImpl', 'java/net/HttpConnectSocketImpl'],
  'stirring a generator': ['java/security/SecureRandom setSeed'],
  'checking permissions': [
    'java/lang/SecurityManager',
    'java/security/AccessControl*',
    'java/*Permission*',
    'java/security/Policy*',
  ],
  'tracing the JDK': [
    'java/lang/System$Logger*',
    'java/lang/Throwable',
    'jdk/internal/event/*',
    'jdk/internal/logger/*',
    'jdk/internal/perf/*',
    'sun/security/ssl/SSLLogger*',
    'sun/security/util/Debug',
    'sun/util/logging/*',
  ],
  'managing memory and threads': [
    'java/lang/*Thread* <init> start interrupt',
    'java/lang/ThreadLocal*',
    'java/lang/VirtualThread*',
    'java/lang/ref/*',
    'java/nio/Bits',
    'java/util/concurrent/ForkJoin*',
    'java/util/concurrent/ThreadLocalRandom localInit *Probe nextSecondarySeed',
    'java/util/concurrent/atomic/*',
    'java/util/concurrent/locks/*',
    'jdk/internal/misc/Blocker',
    'jdk/internal/ref/*',
  ],
});

/** Classes whose initialisers read an input once, such as a seed, that their static fields then hand out. */
const CAPTURING = reasonFinder({
  capturing: [
    'java/lang/*Math$RandomNumberGeneratorHolder',
    'java/lang/ProcessEnvironment',
    'java/lang/ProcessHandleImpl',
    'java/util/SplittableRandom',
    'java/util/concurrent/ThreadLocalRandom',
  ],
});

export function isGeneralType(className: string): boolean {
  return GENERAL_TYPES(className, '') !== undefined;
}

export function isUpkeep(className: string, method: string): boolean {
  return UPKEEP(className, method) !== undefined;
}

export function capturesInput(className: string): boolean {
  return CAPTURING(className, '') !== undefined;
}
