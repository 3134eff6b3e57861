export interface JunitTest {
  /** Empty for the unnamed package. */
  readonly packageName: string;
  readonly className: string;
  /** From the folder in which the build tool runs tests. */
  readonly recording: string;
  /** What went wrong in the recorded run. */
  readonly failure: string;
  readonly isEncrypted: boolean;
}

const IDENTIFIER = /^[A-Za-z_][\w$]*$/;
const KEYWORDS = new Set(
  `_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false final
  finally float for goto if implements import instanceof int interface long native new null package private protected public
  return short static strictfp super switch synchronized this throw throws transient true try void volatile while`.split(/\s+/),
);
/** The test's own class would hide these, which its source uses. */
const USED_TYPES = /^(ArrayList|Exception|File|List|Process|ProcessBuilder|StandardCharsets|String|System|Test)$/;

/** Whether a test compiles under this name, given as its package's parts and then the class. */
export function isTestName(parts: string[]): boolean {
  return parts.every((part) => IDENTIFIER.test(part) && !KEYWORDS.has(part)) && !USED_TYPES.test(parts[parts.length - 1]);
}

/** Text from a recording only ever goes into such a literal. It is ASCII, so the project's encoding does not matter. */
function literal(text: string): string {
  // A Unicode escape of a line break would end the literal, so control characters are written in octal.
  const escape = (char: string): string => {
    const code = char.charCodeAt(0);
    return code < 0x100 ? `\\${code.toString(8).padStart(3, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
  };
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[^ -~]/g, escape)}"`;
}

const KEY_OPTION = `
    String key = System.getenv("REENACT_KEY");
    assertNotNull(key, "The recording is encrypted. Set REENACT_KEY to the file of its private key.");
    replay.command().addAll(List.of("--key", key));`;

export function junitSource({ packageName, className, recording, failure, isEncrypted }: JunitTest): string {
  const assertions = ['assertEquals', ...(isEncrypted ? ['assertNotNull'] : [])];
  const head = assertions.map((name) => `import static org.junit.jupiter.api.Assertions.${name};`);
  if (packageName !== '') head.unshift(`package ${packageName};`, '');
  return `${head.join('\n')}

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Replays a recorded failure on the current build. It passes only if the program gets past the
 * place where it failed. It fails if the failure recurs, or if the program leaves the recording
 * before that place.
 *
 * <p>It needs {@code reenact} on the PATH, or its path in the variable REENACT, and the recorded JDK.
 */
class ${className} {
  private static final String RECORDING = ${literal(recording)};
  private static final String FAILURE = ${literal(failure)};

  @Test
  void recordedFailureIsGone() throws Exception {
    String reenact = System.getenv().getOrDefault("REENACT", "reenact");
    ProcessBuilder replay = new ProcessBuilder(reenact, "replay", RECORDING, "--expect", "fixed");
    replay.command().addAll(List.of("--classpath", build()));${isEncrypted ? KEY_OPTION : ''}
    replay.environment().putIfAbsent("JDK_HOME", System.getProperty("java.home"));
    Process process = replay.redirectErrorStream(true).start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertEquals(0, process.waitFor(), "Not shown to be fixed: " + FAILURE + "\\n" + output);
    } finally {
      process.destroy();
    }
  }

  /** The code under test: this JVM's own, without the tests, whose resources could hide the program's. */
  private static String build() throws Exception {
    File tests = new File(${className}.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> entries = new ArrayList<>();
    for (String property : List.of("jdk.module.path", "java.class.path")) {
      for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
        File file = new File(entry);
        if (file.exists() && !file.getCanonicalFile().equals(tests.getCanonicalFile())) {
          entries.add(entry);
        }
      }
    }
    return String.join(File.pathSeparator, entries);
  }
}
`;
}
