// The compilers behind fixture apps. Each is fetched on first use.
import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { packagePath } from '../../src/base/paths.ts';
import { run } from './cli.ts';
import { mavenJars } from './tools.ts';

export const FRAMEWORK_RES = '/usr/share/android-framework-res/framework-res.apk';
export const API_DEMOS: string = packagePath('node_modules/android-apidemos/apks/ApiDemos-debug.apk');
export const KOTLIN_VERSION = '2.0.21';

/** These JVMs live for seconds, so the optimising compiler and a parallel collector would only cost time. */
const SHORT_LIVED = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xshare:auto', '-Xss8m'];

/** Runs a tool and returns its output. A failure throws with all that it printed. */
export async function tool(command: string, args: string[], cwd?: string): Promise<string> {
  const { code, stdout, stderr } = await run(command, args, { cwd });
  if (code !== 0) throw new Error(`${command} failed:\n${stdout}${stderr}`);
  return stdout;
}

async function runMain(artifact: string, main: string, args: string[], cwd?: string): Promise<void> {
  await tool('java', [...SHORT_LIVED, '-cp', (await mavenJars(artifact)).join(delimiter), main, ...args], cwd);
}

export function androidJars(): Promise<string[]> {
  return mavenJars('org.robolectric:android-all:14-robolectric-10818077');
}

export async function javac(args: string[], cwd: string): Promise<void> {
  const options = ['--release', '8', '-g', '-nowarn', '-encoding', 'UTF-8'];
  await tool('javac', [...SHORT_LIVED.map((flag) => `-J${flag}`), ...options, ...args], cwd);
}

export function kotlinc(args: string[], cwd: string): Promise<void> {
  const options = ['-no-stdlib', '-no-reflect', '-nowarn', '-jvm-target', '1.8'];
  const compiler = `org.jetbrains.kotlin:kotlin-compiler-embeddable:${KOTLIN_VERSION}`;
  return runMain(compiler, 'org.jetbrains.kotlin.cli.jvm.K2JVMCompiler', [...options, ...args], cwd);
}

/** A Java lambda stays an `invoke-custom`. */
export function dx(input: string, output: string): Promise<void> {
  const args = ['--dex', '--min-sdk-version=26', `--output=${output}`, input];
  return runMain('com.jakewharton.android.repackaged:dalvik-dx:16.0.1', 'com.android.dx.command.Main', args);
}

async function runDexer(main: 'D8' | 'R8', args: string[], output: string): Promise<void> {
  const [android] = await androidJars();
  const javaHome = dirname(dirname(realpathSync((await tool('which', ['javac'])).trim())));
  const common = ['--min-api', '26', '--lib', android, '--lib', javaHome, '--output', output];
  await runMain('com.android.tools:r8:8.5.35', `com.android.tools.r8.${main}`, [...common, ...args]);
}

/** Writes the DEX files of a debug build to a folder. Lambdas become D8's own classes. */
export function d8(jars: string[], classPath: string[], output: string): Promise<void> {
  return runDexer('D8', ['--debug', ...classPath.flatMap((jar) => ['--classpath', jar]), ...jars], output);
}

/** Writes the DEX files of a release build to a folder, in R8's full mode, and its `mapping.txt` beside them. */
export function r8(jars: string[], rules: string[], output: string): Promise<void> {
  const options = ['--release', '--no-data-resources', '--pg-map-output', join(output, 'mapping.txt')];
  return runDexer('R8', [...options, ...rules.flatMap((file) => ['--pg-conf', file]), ...jars], output);
}
