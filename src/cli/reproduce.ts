import type { Command } from '@commander-js/extra-typings';
import type { ReproduceResult } from '../android/reproduce/result.ts';
import { plural } from '../base/text.ts';
import { Option } from './commander.ts';
import { EXIT, say, withProgress, writeResult } from './output.ts';

const FORMATS = ['text', 'json', 'html'] as const;

async function render(result: ReproduceResult, format: (typeof FORMATS)[number], output: string | undefined): Promise<string> {
  if (format === 'json') return `${JSON.stringify(result, undefined, 2)}\n`;
  if (format === 'html') return (await import('../report/android/html.ts')).reproduceHtml(result);
  const color = output === undefined && process.stdout.isTTY && process.stdout.hasColors();
  return (await import('../report/reproduce-text.ts')).reproduceText(result, color);
}

export function addReproduce(program: Command): void {
  program
    .command('reproduce')
    .description('drive an Android app to each finding and show the loss')
    .argument('<app>', 'an APK file')
    .option('--finding <id>', 'reproduce only this finding of "reenact scan"')
    .option('--device <serial>', 'use a phone or an emulator through adb, in place of the sandbox')
    .addOption(new Option('--format <format>', 'the kind of report').choices(FORMATS).default('text' as const))
    .option('-o, --output <file>', 'write the report to a file')
    .option('--maestro <dir>', 'write each confirmed loss to this folder as a Maestro flow')
    .option('--before <app>', 'test the findings of this earlier build, to check their fixes')
    .option('--seconds <number>', 'how long to drive the app (default: 40 to 180 in the sandbox, 600 on a device)', Number)
    .option('--seed <number>', 'explore in another order (default: 1)', Number)
    .option('--replace', 'allow replacing the app on the device, and erasing its data')
    .option('--unconfined', 'let the sandbox run the app with your own rights and network')
    .action(async (file, { format, output, maestro, ...options }) => {
      const { reproduce } = await import('../android/reproduce/reproduce.ts');
      const result = await withProgress((progress) => reproduce(file, { ...options, progress }));
      writeResult(await render(result, format, output), output);

      const confirmed = result.results.filter(({ verdict }) => verdict === 'confirmed');
      if (result.failure !== undefined && (format !== 'text' || output !== undefined)) say(result.failure.split('\n', 1)[0]);
      if (output !== undefined) say(`Wrote ${output}: ${plural(confirmed.length, 'loss', 'losses')} confirmed.`);
      if (maestro !== undefined) {
        const { writeFlows } = await import('../report/reproduce-flows.ts');
        say(`Wrote ${plural(writeFlows(result, maestro), 'Maestro flow')} to ${maestro}.`);
      }
      const isIncomplete = result.failure !== undefined || result.results.some(({ verdict }) => verdict === 'unreached');
      process.exitCode = confirmed.length > 0 ? EXIT.found : isIncomplete ? EXIT.incomplete : EXIT.done;
    });
}
