import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, scratchFolder } from '../../support/cli.ts';
import { classesOf, expectReproduced, mainClass, recordJava, replayJava } from '../../support/java.ts';
import { JDKS } from '../../support/jdks.ts';

/** Builds a library with one method, which makes the file `mark`. */
async function markingLibrary(): Promise<{ library: string; mark: string }> {
  const folder = scratchFolder();
  const [source, library, mark] = ['mark.c', 'libmark.so', 'mark'].map((name) => join(folder, name));
  writeFileSync(source, `#include <stdio.h>\nint Java_Main_mark(void) { return fclose(fopen("${mark}", "w")); }`);
  expect(await run('cc', ['-shared', '-fPIC', '-o', library, source])).toMatchObject({ code: 0 });
  return { library, mark };
}

test("an application's native code is named, and runs at replay only on request", async () => {
  const { library, mark } = await markingLibrary();
  const program = mainClass('System.load(args[0]); System.out.println(mark());', 'static native int mark();');
  const recorded = await recordJava(['-cp', await classesOf(program), 'Main', library]);
  expect(recorded.messages).toMatch(/libmark.so.*Java_Main_mark/s);
  rmSync(mark);

  expect(await replayJava(recorded.recording)).toMatchObject({ code: 3, messages: expect.stringContaining('libmark.so') });
  expect(existsSync(mark)).toBe(false);
  expect((await expectReproduced(recorded, undefined, ['--allow-native'])).messages).toContain('Java_Main_mark');

  rmSync(library);
  expect(await replayJava(recorded.recording, ['--allow-native'])).toMatchObject({ code: 3, stdout: '' });
});

test.each(JDKS)('on Java $feature, a library that fails to load or is never called is not needed', async (jdk) => {
  const { library } = await markingLibrary();
  const program = mainClass(`try { System.loadLibrary("absent"); } catch (UnsatisfiedLinkError e) { e.printStackTrace(); }
    System.load(args[0]); System.out.println("loaded");`);
  const args = ['--enable-native-access=ALL-UNNAMED', '-cp', await classesOf(program), 'Main', library];
  const recorded = await recordJava(args, { jdk });
  expect(recorded).toMatchObject({ stdout: 'loaded\n', stderr: expect.stringContaining('no absent in java.library.path') });
  expect(recorded.messages).not.toContain('absent');
  rmSync(library);
  await expectReproduced(recorded, jdk);
});
