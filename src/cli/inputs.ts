import type { Command } from '@commander-js/extra-typings';
import { Option } from './commander.ts';
import { EXIT, jsonText, writeResult } from './output.ts';

export function addInputs(program: Command): void {
  program
    .command('inputs')
    .description('list the methods that bring input into a JVM, or the calls to them in a jar')
    .argument('[jars...]', "an application's jars or class folders")
    .option('--jdk <dir>', 'the JDK to analyse (default: that of JAVA_HOME or the PATH)')
    .option('--why <method>', 'print the path from a method, such as Scanner.next, to its input')
    .option('--all', 'also name the native methods that are not inputs')
    .addOption(new Option('--format <format>', 'the kind of output').choices(['text', 'json']).default('text'))
    .action(async (paths, { format, all, ...options }) => {
      const [{ inputs }, { inputsText }] = await Promise.all([
        import('../jvm/inputs/inputs.ts'),
        import('../report/inputs-text.ts'),
      ]);
      const result = await inputs({ ...options, paths });
      writeResult(format === 'json' ? jsonText(result) : inputsText(result, all), undefined);
      if (result.incomplete.length > 0) process.exitCode = EXIT.incomplete;
    });
}
