import { rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Progress } from '../../../base/progress.ts';
import { QUICK_START } from '../../../base/run-java.ts';
import { type Shelf, takeFromShelf } from '../../../base/shelf.ts';
import type { App } from '../../app/model.ts';
import { digest } from './digest.ts';
import type { Runtime } from './runtime.ts';
import { runTool } from './tool.ts';

const CONVERTED: Shelf = { name: 'sandbox/apps', capacity: 100, graceHours: 24 };

/** Raise this when `java/sandbox/reenact/sandbox/convert` or dex2jar would write different classes. */
const CONVERSION = 4;

/** The app's DEX code as a jar, converted once for each build of the app. No code of the app runs here. */
export async function convertClasses(app: App, runtime: Runtime, progress: Progress): Promise<string> {
  const key = digest([String(CONVERSION), ...app.dexFiles.map((dex) => dex.bytes)]);
  const folder = await takeFromShelf(CONVERTED, key, async (scratch) => {
    progress("Converting the app's code for the JVM (once for each build)");
    const dexFiles = app.dexFiles.map((dex, index) => {
      const file = join(scratch, `${index}.dex`);
      writeFileSync(file, dex.bytes);
      return file;
    });
    await runTool("Cannot convert the app's code", join(runtime.jdk, 'bin/java'), [
      QUICK_START,
      ['-Xss16m', '-Xmn256m', '-XX:MaxRAMPercentage=50', '-cp', runtime.classPath.join(delimiter)],
      ['reenact.sandbox.convert.DexConverter', join(scratch, 'classes.jar'), ...dexFiles],
    ]);
    for (const file of dexFiles) rmSync(file);
  });
  return join(folder, 'classes.jar');
}
