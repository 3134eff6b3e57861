import type { Command } from '@commander-js/extra-typings';
import { Option } from './commander.ts';
import { EXIT, jsonText, writeResult } from './output.ts';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('say what each command needs and what is missing')
    .addOption(new Option('--format <format>', 'the kind of output').choices(['text', 'json']).default('text'))
    .action(async ({ format }) => {
      const [{ doctor }, { doctorText }] = await Promise.all([import('../doctor/doctor.ts'), import('../report/doctor-text.ts')]);
      const result = await doctor();
      writeResult(format === 'json' ? jsonText(result) : doctorText(result), undefined);
      if (!result.ready) process.exitCode = EXIT.incomplete;
    });
}
