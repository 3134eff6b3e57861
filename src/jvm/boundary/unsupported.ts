// The native methods that reach outside the program and are not recorded. A recording notes each one that its program
// used, and `record` and `replay` say so. The input table and the stop list take precedence.
import { reasonFinder } from './method-list.ts';

export const unsupportedReason: (owner: string, name: string) => string | undefined = reasonFinder({
  'calls foreign code': ['jdk/internal/foreign/*', 'jdk/internal/invoke/NativeEntryPoint'],
  'uses the display, the keyboard or the mouse': [
    'com/sun/java/swing/*',
    'java/awt/*',
    'sun/awt/*',
    'sun/font/*',
    'sun/java2d/*',
  ],
  'uses a sound device, a printer or a smart card': ['com/sun/media/sound/*', 'sun/print/*', 'sun/security/smartcardio/*'],
  "uses the system's security libraries": [
    'com/sun/security/auth/module/*',
    'sun/security/jgss/*',
    'sun/security/krb5/*',
    'sun/security/pkcs11/*',
  ],
  'belongs to the old socket implementation of JDK 17, which a system property turns on': [
    'java/net/*Plain*SocketImpl',
    'java/net/Socket*Stream',
    'java/net/SocketCleanable',
  ],
  'is the selector that replaces epoll when a system property asks for it': ['sun/nio/ch/PollSelectorImpl'],
  "reads the desktop's proxy settings": ['sun/net/spi/DefaultProxySelector'],
  'uses SCTP or SDP sockets': ['sun/nio/ch/sctp/*', 'sun/net/sdp/*'],
  'drives the terminal for JShell': ['jdk/internal/org/jline/*'],
  'inspects or controls another process': ['jdk/internal/perf/Perf attach* detach', 'sun/jvm/hotspot/*', 'sun/tools/attach/*'],
  'lets an agent change classes': ['sun/instrument/*'],
  'drives Flight Recorder': ['jdk/jfr/*'],
  'drives a JIT compiler': ['jdk/vm/ci/*'],
  'depends on the vector instructions of the processor': ['jdk/internal/vm/vector/*'],
  "reads or changes the JVM's diagnostic state": [
    'com/sun/management/internal/*',
    'jdk/internal/agent/*',
    'jdk/internal/misc/CDS dump*',
    'jdk/internal/perf/Perf highResCounter',
    'jdk/internal/vm/ThreadSnapshot',
    'jdk/internal/vm/VMSupport',
    'sun/management/*',
  ],
});
