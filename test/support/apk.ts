// Builds fixture apps from source, once for each content:
//
//   res/, AndroidManifest.xml --aapt2--> resources.apk, R.java
//   *.kt --kotlinc--> *.java --javac--> classes --D8, R8 or dx--> classes.dex      *.smali --smali--> classes2.dex
//
// Plain Java goes through dx, which leaves lambdas as `invoke-custom`. The rest is built as the Android Gradle plugin does it.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { unzipSync, zipSync, type Zippable } from 'fflate';
import { digest } from '../../src/android/reproduce/sandbox/digest.ts';
import { buildFolderOnce } from '../../src/base/cache.ts';
import { androidJars, d8, dx, FRAMEWORK_RES, javac, KOTLIN_VERSION, kotlinc, r8, tool } from './android-tools.ts';
import { type Files, readFiles, writeFiles } from './files.ts';
import { type JetpackGroup, type Libraries, librariesOf } from './jetpack.ts';
import { mavenJars, toolsFolder } from './tools.ts';

export interface ApkOptions {
  /** Used unless the manifest has its own `<uses-sdk>`. */
  targetSdk?: number;
  /** The real libraries to compile against and to include. `compose` also turns on the Compose compiler. */
  jetpack?: JetpackGroup;
  /** Makes a release build with R8. `mappingOf` gives its mapping. */
  minify?: true;
  /** Maven artifacts that hold annotation processors for the Java sources. */
  processors?: string[];
  /** For `aapt2 link`. */
  linkArgs?: string[];
}

/** One build, in the folder `work`, which holds the sources at `paths`. */
interface Build {
  work: string;
  paths: string[];
  options: ApkOptions;
  libraries: Libraries;
}

/** Raise it when a change here makes the cached apps stale. */
const RECIPE = '2';
const MANIFEST = 'AndroidManifest.xml';
const MAPPING = 'mapping.txt';
/** What matters here of the Android Gradle plugin's own rules. aapt2 adds those for the manifest and the layouts. */
const DEFAULT_RULES = `-dontwarn
  -allowaccessmodification
  -keepattributes Signature,InnerClasses,EnclosingMethod,RuntimeVisible*Annotations
  -keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
  -keepclassmembers class * implements android.os.Parcelable { public static final ** CREATOR; }`;

function declaredActivities(source: string): string[] {
  const smali = /^\.class (?!.*abstract).*L([\w/]+Activity);/m.exec(source);
  if (smali) return [smali[1].replaceAll('/', '.')];
  const packageName = /^\s*package ([\w.]+)/m.exec(source)?.[1];
  const classes = source.matchAll(/^[ \t]*(?:(?:public|final|open) )*class (\w+Activity)\b/gm);
  return Array.from(classes, ([, name]) => `${packageName}.${name}`);
}

/** Declares each class named `…Activity`. MainActivity, or else the first, is the launcher and gives the package. */
function defaultManifest(files: Files): string {
  const sources = Object.keys(files).filter((path) => /\.(java|kt|smali)$/.test(path));
  const activities = sources.sort().flatMap((path) => declaredActivities(Buffer.from(files[path]).toString()));
  const launcher = activities.find((name) => name.endsWith('.MainActivity')) ?? activities[0];
  const filter = `<intent-filter><action android:name="android.intent.action.MAIN"/>
    <category android:name="android.intent.category.LAUNCHER"/></intent-filter>`;
  const elements = activities.map(
    (name) => `<activity android:name="${name}" android:exported="true">${name === launcher ? filter : ''}</activity>`,
  );
  const packageName = launcher?.replace(/\.\w+$/, '') ?? 'com.example';
  return `<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="${packageName}">
    <application android:label="Fixture">${elements.join('\n')}</application></manifest>`;
}

async function linkResources({ work, paths, options, libraries }: Build): Promise<Record<string, Uint8Array>> {
  // Jetpack's resources use attributes that Debian's copy of the framework lacks.
  const [framework] = options.jetpack ? await androidJars() : [FRAMEWORK_RES];
  const args = ['link', '-I', framework, '--manifest', MANIFEST, '--java', 'generated', '-o', 'resources.apk'];
  const targetSdk = options.targetSdk ?? 34;
  args.push('--min-sdk-version', String(Math.min(26, targetSdk)), '--target-sdk-version', String(targetSdk));
  if (options.minify) args.push('--proguard', 'aapt.pro');
  args.push(...libraries.packages.flatMap((name) => ['--extra-packages', name]));
  if (options.jetpack) args.push('--auto-add-overlay', ...libraries.resources.flatMap((file) => ['-R', file]));
  if (paths.some((path) => path.startsWith('assets/'))) args.push('-A', 'assets');
  if (paths.some((path) => path.startsWith('res/'))) {
    await tool('aapt2', ['compile', '--dir', 'res', '-o', 'compiled.zip'], work);
    args.push('compiled.zip');
  }
  await tool('aapt2', [...args, ...(options.linkArgs ?? [])], work);
  return unzipSync(readFileSync(join(work, 'resources.apk')));
}

/** Leaves the class files in `classes`. */
async function compileSources({ work, paths, options, libraries }: Build): Promise<void> {
  const [java, kotlin] = ['.java', '.kt'].map((ending) => paths.filter((path) => path.endsWith(ending)));
  const classPath = ['classes', ...libraries.jars, ...(await androidJars())];
  const common = ['-cp', classPath.join(delimiter), '-d', 'classes', ...java];
  common.push(...Object.keys(readFiles(join(work, 'generated'))).map((path) => join('generated', path)));
  mkdirSync(join(work, 'classes'));
  const compose = `org.jetbrains.kotlin:kotlin-compose-compiler-plugin-embeddable:${KOTLIN_VERSION}`;
  const plugins = options.jetpack === 'compose' ? await mavenJars(compose) : [];
  if (kotlin.length > 0) await kotlinc([...plugins.slice(0, 1).map((jar) => `-Xplugin=${jar}`), ...common, ...kotlin], work);
  const processors = options.processors && (await mavenJars(...options.processors)).join(delimiter);
  await javac([...(processors ? ['-processorpath', processors, '-s', 'generated'] : ['-proc:none']), ...common], work);
}

function dexFilesIn(folder: string): Uint8Array[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.dex'));
  return names.sort().map((name) => readFileSync(join(folder, name)));
}

/** The DEX files of the app's own classes, then those of its libraries, unless R8 mixes the two. */
async function dexClasses({ work, options, libraries: { jars, rules } }: Build): Promise<Uint8Array[]> {
  const [classes, jar, output] = ['classes', 'classes.jar', 'dex'].map((name) => join(work, name));
  mkdirSync(output);
  if (jars.length === 0 && !options.minify) {
    await dx(classes, join(output, 'classes.dex'));
    return dexFilesIn(output);
  }
  writeFileSync(jar, zipSync(readFiles(classes) as Zippable, { level: 0 }));
  if (options.minify) {
    writeFileSync(join(work, 'default.pro'), DEFAULT_RULES);
    await r8([jar, ...jars], [join(work, 'default.pro'), join(work, 'aapt.pro'), ...rules], output);
    return dexFilesIn(output);
  }
  await d8([jar], jars, output);
  const libraryDex = await buildFolderOnce(join(toolsFolder, 'dex', digest(jars)), (scratch) => d8(jars, [], scratch));
  return [output, libraryDex].flatMap(dexFilesIn);
}

async function compileCode(build: Build): Promise<Uint8Array[]> {
  const { work, paths } = build;
  const dexFiles: Uint8Array[] = [];
  if (paths.some((path) => /\.(java|kt)$/.test(path))) {
    await compileSources(build);
    dexFiles.push(...(await dexClasses(build)));
  }
  const smali = paths.filter((path) => path.endsWith('.smali'));
  if (smali.length > 0) {
    await tool('smali', ['assemble', '--api', '28', '--jobs', '1', '-o', 'smali.dex', ...smali], work);
    dexFiles.push(readFileSync(join(work, 'smali.dex')));
  }
  return dexFiles;
}

/**
 * The path of an unsigned APK built from a folder or from files in memory: an optional AndroidManifest.xml, res/, assets/,
 * and Java, Kotlin and smali sources anywhere.
 */
export async function buildApk(source: string | Files, options: ApkOptions = {}): Promise<string> {
  const given = typeof source === 'string' ? readFiles(source) : source;
  const files = { [MANIFEST]: defaultManifest(given), ...given } as Files;
  const paths = Object.keys(files).sort();
  const key = digest([RECIPE, JSON.stringify(options), ...paths.flatMap((path) => [path, Buffer.from(files[path])])]);
  const folder = await buildFolderOnce(join(toolsFolder, 'apks', key), async (scratch) => {
    const work = join(scratch, 'work');
    writeFiles(work, files);
    const hasKotlin = paths.some((path) => path.endsWith('.kt'));
    const build = { work, paths, options, libraries: await librariesOf(options.jetpack, hasKotlin) };
    const entries: Zippable = await linkResources(build);
    for (const [index, dex] of (await compileCode(build)).entries()) {
      entries[`classes${index === 0 ? '' : index + 1}.dex`] = dex;
    }
    writeFileSync(join(scratch, 'app.apk'), zipSync(entries, { level: 0 }));
    if (options.minify) renameSync(join(work, 'dex', MAPPING), join(scratch, MAPPING));
    rmSync(work, { recursive: true });
  });
  return join(folder, 'app.apk');
}

export const mappingOf = (minifiedApk: string): string => join(dirname(minifiedApk), MAPPING);
