import type { Command, OptionValues } from '@commander-js/extra-typings';
import type { RecordingOptions } from '../jvm/recording/options.ts';
import { Option } from './commander.ts';

function addNames(names: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), ...names.split(',').map((name) => name.trim())];
}

/** Adds the options that `record` and `prepare` share. */
export function withRecordingOptions<Args extends unknown[], Options extends OptionValues>(
  command: Command<Args, Options>,
): Command<Args, Options & RecordingOptions> {
  command
    .addOption(new Option('--threads <mode>', 'record the order of threads (default: on)').choices(['on', 'off']))
    .option('--max-size <size>', 'stop recording at this size, such as 500M')
    .addOption(new Option('--keep <when>', 'when to keep the recording (default: always)').choices(['always', 'failure']))
    .option('--fail-on <classes>', 'exception classes that are a failure even when caught', addNames)
    .option(
      '--order-fields <packages>',
      'also order the plain fields of these packages or classes, so that races replay',
      addNames,
    )
    .option('--encrypt-to <file>', 'encrypt to this RSA public key (PEM)')
    .option('--bundle', "put the program's jars and classes into the recording");
  return command as Command<Args, Options & RecordingOptions>;
}
