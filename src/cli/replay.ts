import type { Command } from '@commander-js/extra-typings';
import { InputError } from '../base/errors.ts';
import { holdsFailure } from '../jvm/recording/ending.ts';
import type { ReplayResult } from '../jvm/run/replay.ts';
import { InvalidArgumentError, Option } from './commander.ts';
import { EXIT, say, withProgress } from './output.ts';

function exitCodeOf({ verdict }: ReplayResult, expectsFix: boolean): number {
  if (verdict === 'incomplete') return EXIT.incomplete;
  const isExpected = expectsFix ? verdict === 'no-failure' : verdict === 'reproduced' || verdict === 'same-failure';
  return isExpected ? EXIT.done : EXIT.found;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 0xffff) return Number(text);
  throw new InvalidArgumentError('Give a port from 0 to 65535, and put the recording before --debug.');
}

export function addReplay(program: Command): void {
  program
    .command('replay')
    .description('replay a recording and check that it is reproduced')
    .argument('<recording>')
    .option('--classpath <path>', 'replay on this build of the program, and say whether it still fails')
    .addOption(
      new Option('--expect <outcome>', 'the outcome that exits with 0 (default: reproduced)').choices(['reproduced', 'fixed']),
    )
    .option('--jdk <folder>', 'the JDK to use (default: the recorded build, among those installed)')
    .addOption(new Option('--debug [port]', 'wait for a JDWP debugger on this port').preset('5005').argParser(parsePort))
    .option('--search <folder>', 'look here too for the recorded jars', (folder, all?: string[]) => [...(all ?? []), folder])
    .option('--key <file>', 'the private key (PEM) of an encrypted recording')
    .option('--trust-bundled', 'run the code that is bundled in the recording')
    .option('--allow-native', 'let the program load its native libraries')
    .action(async (path, options) => {
      const [{ replay }, { replayMessages }] = await Promise.all([
        import('../jvm/run/replay.ts'),
        import('../report/run-text.ts'),
      ]);
      const onDebugAddress = (address: string): void =>
        say(`waiting for a debugger on ${address}, such as: jdb -attach ${address}`);
      const result = await withProgress((progress, onStart) => replay(path, { ...options, progress, onStart, onDebugAddress }));
      replayMessages(result).forEach(say);
      if (options.expect === 'fixed' && result.verdict === 'no-failure' && !holdsFailure(result.recorded)) {
        throw new InputError(`${path} holds no failure that could be fixed. For a caught exception, record with --fail-on.`);
      }
      process.exitCode = exitCodeOf(result, options.expect === 'fixed');
    });
}
