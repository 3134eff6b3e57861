// The real Jetpack libraries, for fixture apps. Maven cannot settle their version ranges, so each one is listed.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unzipSync } from 'fflate';
import { buildFolderOnce } from '../../src/base/cache.ts';
import { KOTLIN_VERSION, tool } from './android-tools.ts';
import { writeFiles } from './files.ts';
import { mavenFiles, toolsFolder } from './tools.ts';

const KOTLIN = `org.jetbrains.kotlin:kotlin-stdlib:${KOTLIN_VERSION}:jar`;

const CORE = `
  ${KOTLIN}
  org.jetbrains.kotlinx:kotlinx-coroutines-{core-jvm,android}:1.8.0:jar
  androidx.activity:activity:1.9.3:aar
  androidx.annotation:annotation-jvm:1.8.1:jar
  androidx.arch.core:core-common:2.2.0:jar
  androidx.arch.core:core-runtime:2.2.0:aar
  androidx.collection:collection-jvm:1.4.4:jar
  androidx.core:{core,core-ktx}:1.13.1:aar
  androidx.lifecycle:lifecycle-common-jvm:2.8.7:jar
  androidx.lifecycle:lifecycle-{runtime-android,viewmodel-android,viewmodel-savedstate,livedata,livedata-core}:2.8.7:aar
  androidx.savedstate:savedstate:1.2.1:aar
  androidx.tracing:tracing:1.1.0:aar
  androidx.versionedparcelable:versionedparcelable:1.1.1:aar
`;

const GROUPS = {
  views: `
    com.squareup.okio:okio-jvm:3.4.0:jar
    androidx.datastore:datastore-core-android:1.1.1:aar
    androidx.datastore:datastore-{core-okio,preferences-core}-jvm:1.1.1:jar
    androidx.datastore:{datastore,datastore-preferences}-android:1.1.1:aar
    androidx.fragment:{fragment,fragment-ktx}:1.6.2:aar
    androidx.loader:loader:1.0.0:aar
    androidx.navigation:navigation-{common,runtime,fragment}:2.7.7:aar
    androidx.room:room-common:2.6.1:jar
    androidx.room:room-runtime:2.6.1:aar
    androidx.sqlite:{sqlite,sqlite-framework}:2.4.0:aar
  `,
  compose: `
    androidx.activity:activity-compose:1.9.3:aar
    androidx.compose.animation:{animation,animation-core}-android:1.7.5:aar
    androidx.compose.foundation:{foundation,foundation-layout}-android:1.7.5:aar
    androidx.compose.material:material-ripple-android:1.7.5:aar
    androidx.compose.material3:material3-android:1.3.1:aar
    androidx.compose.runtime:{runtime,runtime-saveable}-android:1.7.5:aar
    androidx.compose.ui:{ui,ui-geometry,ui-graphics,ui-text,ui-unit,ui-util}-android:1.7.5:aar
    androidx.customview:customview-poolingcontainer:1.0.0:aar
    androidx.emoji2:emoji2:1.3.0:aar
    androidx.lifecycle:lifecycle-{runtime,viewmodel}-compose-android:2.8.7:aar
  `,
};

export type JetpackGroup = keyof typeof GROUPS;

/** What a build takes from its libraries. */
export interface Libraries {
  jars: string[];
  /** Compiled by aapt2, with the packages whose R classes the code needs. */
  resources: string[];
  packages: string[];
  /** The files of their rules for R8. */
  rules: string[];
}

function expand(artifact: string): string[] {
  const [choice, options] = /\{(.*)\}/.exec(artifact) ?? [];
  return choice ? options!.split(',').map((option) => artifact.replace(choice, option)) : [artifact];
}

async function unpack(file: string): Promise<Libraries> {
  if (file.endsWith('.jar')) return { jars: [file], resources: [], packages: [], rules: [] };
  const folder = await buildFolderOnce(join(toolsFolder, 'aars', basename(file)), async (scratch) => {
    writeFiles(scratch, unzipSync(readFileSync(file), { filter: ({ name }) => !name.endsWith('/') }));
    if (existsSync(join(scratch, 'res'))) await tool('aapt2', ['compile', '--dir', 'res', '-o', 'res.zip'], scratch);
  });
  const present = (name: string): string[] => [join(folder, name)].filter((path) => existsSync(path));
  const [, packageName] = /package="(.*?)"/.exec(readFileSync(join(folder, 'AndroidManifest.xml'), 'utf8'))!;
  const resources = present('res.zip');
  return { jars: present('classes.jar'), resources, packages: resources.map(() => packageName), rules: present('proguard.txt') };
}

export async function librariesOf(group: JetpackGroup | undefined, hasKotlin: boolean): Promise<Libraries> {
  const artifacts = group ? `${CORE}${GROUPS[group]}`.trim().split(/\s+/).flatMap(expand) : hasKotlin ? [KOTLIN] : [];
  const files = artifacts.length > 0 ? await mavenFiles(...artifacts) : [];
  const unpacked: Libraries[] = [];
  for (const file of files) unpacked.push(await unpack(file));
  const all = (part: keyof Libraries): string[] => unpacked.flatMap((library) => library[part]);
  return { jars: all('jars'), resources: all('resources'), packages: all('packages'), rules: all('rules') };
}
