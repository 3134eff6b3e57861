import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { buildFolderOnce } from '../../src/base/cache.ts';

/** Where test/setup puts downloaded tools, and where tests keep what is slow to build. */
export const toolsFolder: string =
  process.env['REENACT_TEST_TOOLS'] || join(process.env['XDG_CACHE_HOME'] || join(homedir(), '.cache'), 'reenact-dev');

function dependency(artifact: string, tags: string[], more: string = ''): string {
  const parts = artifact.split(':').map((part, index) => `<${tags[index]}>${part}</${tags[index]}>`);
  return `<dependency>${parts.join('')}${more}</dependency>`;
}

async function fetchOnce(artifacts: string[], dependencies: string[]): Promise<string[]> {
  const key = createHash('sha256').update(artifacts.join()).digest('hex').slice(0, 16);
  const folder = await buildFolderOnce(join(toolsFolder, 'maven', key), (scratch) => {
    const identity = '<modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>jars</artifactId><version>1</version>';
    writeFileSync(
      join(scratch, 'pom.xml'),
      `<project>${identity}<dependencies>${dependencies.join('')}</dependencies></project>`,
    );
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';
    execFileSync('mvn', ['-B', '-q', goal, '-DincludeScope=runtime', '-DoutputDirectory=.'], { cwd: scratch, encoding: 'utf8' });
  });
  return readdirSync(folder)
    .filter((name) => /\.(jar|aar)$/.test(name))
    .map((name) => join(folder, name));
}

/** The jars of Maven artifacts (`group:artifact:version[:classifier]`) and of their run-time dependencies. */
export function mavenJars(...artifacts: string[]): Promise<string[]> {
  const dependencies = artifacts.map((artifact) => dependency(artifact, ['groupId', 'artifactId', 'version', 'classifier']));
  return fetchOnce(artifacts, dependencies);
}

/** The files of Maven artifacts (`group:artifact:version:type`), without their dependencies. */
export function mavenFiles(...artifacts: string[]): Promise<string[]> {
  const alone = '<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>';
  const dependencies = artifacts.map((artifact) => dependency(artifact, ['groupId', 'artifactId', 'version', 'type'], alone));
  return fetchOnce(artifacts, dependencies);
}
