import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { InputError, systemErrorCode } from './errors.ts';
import { runJava } from './run-java.ts';

/** Folders that hold one JDK per subfolder: those of distributions, CI images, IDEs and version managers. */
const SYSTEM_SHELVES = ['/usr/lib/jvm', '/usr/lib64/jvm', '/usr/java', '/opt', '/opt/java', '/opt/jdk', '/usr/local'];
const USER_SHELVES = [
  '.sdkman/candidates/java',
  '.jdks',
  '.gradle/jdks',
  '.asdf/installs/java',
  '.local/share/mise/installs/java',
  '.jenv/versions',
  '.jabba/jdk',
];

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Every file that a shell could mean by `command`, best first, with links resolved. */
export function executablesNamed(command: string): string[] {
  const folders = command.includes('/') ? ['.'] : (process.env['PATH'] ?? '').split(delimiter);
  return folders.flatMap((folder) => (isFile(resolve(folder, command)) ? realpathSync(resolve(folder, command)) : []));
}

function homeOf(executable: string): string {
  return dirname(dirname(executable));
}

/** The home of the JDK that a command such as `java` or `/opt/jdk/bin/java` starts. */
export async function javaHomeOf(command: string): Promise<string> {
  const [executable] = executablesNamed(command);
  if (executable === undefined) throw new InputError(`Cannot find ${command}. Install a JDK, or give the path of its bin/java.`);
  if (basename(executable) === 'java' && existsSync(join(homeOf(executable), 'lib', 'jvm.cfg'))) return homeOf(executable);
  if (basename(command) !== 'java') throw new InputError(`${command} is not java. The command must start with a JDK's java.`);
  // A version manager's shim picks the JDK only when it runs.
  const { output } = await runJava(command, ['-XshowSettings:properties', '-version']);
  const home = /^\s*java\.home = (.+)$/m.exec(output)?.[1];
  if (home === undefined) throw new InputError(`${command} does not start a JVM. Give the path of a JDK's bin/java.`);
  return home;
}

/** JAVA_HOME, or else the home of `java`. */
export async function defaultJavaHome(): Promise<string> {
  const home = process.env['JAVA_HOME'];
  if (home && !existsSync(home)) throw new InputError(`JAVA_HOME is ${home}, which does not exist. Set it to a JDK's folder.`);
  return home || javaHomeOf('java');
}

function subfolders(shelf: string): string[] {
  try {
    return readdirSync(shelf).map((name) => join(shelf, name));
  } catch (error) {
    if (systemErrorCode(error) === undefined) throw error;
    return [];
  }
}

/** The homes of this machine's JDKs: those of JAVA_HOME and its like, of the PATH, and in the usual places. */
export function installedJavaHomes(): string[] {
  const named = Object.entries(process.env).filter(([name]) => /^(JAVA|JDK)_?\d*_HOME/.test(name));
  const shelves = [...SYSTEM_SHELVES, ...USER_SHELVES.map((shelf) => join(homedir(), shelf))];
  const folders = [
    ...named.flatMap(([, home]) => home || []),
    ...executablesNamed('java').map(homeOf),
    ...shelves.flatMap(subfolders),
  ];
  const homes = new Set(folders.filter((folder) => isFile(join(folder, 'bin', 'java'))).map((folder) => realpathSync(folder)));
  return [...homes];
}
