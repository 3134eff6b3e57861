import { existsSync, realpathSync } from 'node:fs';
import type { Command } from '@commander-js/extra-typings';
import { InputError } from '../base/errors.ts';
import { Option } from './commander.ts';
import { jsonText, writeResult } from './output.ts';

/** A report quotes the recorded inputs, so it is as private as the recording. */
const OWNER_ONLY = 0o600;

function isSameFile(one: string, other: string): boolean {
  return existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other);
}

export function addInspect(program: Command): void {
  program
    .command('inspect')
    .description('show how a recorded run ended, and its inputs')
    .argument('<recording>')
    .addOption(new Option('--format <format>', 'the form of the report').choices(['text', 'json', 'html']).default('text'))
    .option('-o, --output <file>', 'write the report to this file')
    .option('--all', 'list every file, host and failure')
    .option('--key <file>', 'the private key (PEM) of an encrypted recording')
    .action(async (path, { format, output, all = false, key }) => {
      if (output !== undefined && isSameFile(path, output))
        throw new InputError(`${output} is the recording. Name another file with -o.`);
      if (format === 'html') {
        const { recordingHtml } = await import('../report/recording/html.ts');
        return writeResult(await recordingHtml(path, { key }), output, OWNER_ONLY);
      }
      const { inspect } = await import('../jvm/inspect/inspect.ts');
      const { inspectionText } = await import('../report/inspect-text.ts');
      const inspection = await inspect(path, { key });
      writeResult(format === 'json' ? jsonText(inspection) : inspectionText(inspection, all), output, OWNER_ONLY);
    });
}
