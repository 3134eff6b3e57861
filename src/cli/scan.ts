import { existsSync } from 'node:fs';
import type { Command } from '@commander-js/extra-typings';
import { failsScan, type ScanResult } from '../android/scan/result.ts';
import { plural } from '../base/text.ts';
import { Option } from './commander.ts';
import { EXIT, say, withProgress, writeResult } from './output.ts';

const FORMATS = ['text', 'json', 'sarif', 'html'] as const;
const DEFAULT_CONFIG = 'reenact.config.json';
const MAX_TEXT_WIDTH = 120;

interface ReportOptions {
  format: (typeof FORMATS)[number];
  output?: string;
  all?: boolean;
}

async function render(result: ScanResult, { format, output, all }: ReportOptions): Promise<string> {
  if (format === 'json') return (await import('../report/scan/json.ts')).scanJson(result);
  if (format === 'sarif') return (await import('../report/scan/sarif.ts')).scanSarif(result, { all });
  if (format === 'html') return (await import('../report/android/html.ts')).scanHtml(result);
  const { stdout } = process;
  const terminal = output === undefined && stdout.isTTY;
  const look = terminal ? { color: stdout.hasColors(), width: Math.min(stdout.columns || Infinity, MAX_TEXT_WIDTH) } : {};
  return (await import('../report/scan/text.ts')).scanText(result, { all, ...look });
}

function exitCode({ apps, failures }: ScanResult): number {
  if (apps.some(({ findings }) => findings.some(failsScan))) return EXIT.found;
  return failures.length > 0 || apps.some(({ incomplete }) => incomplete.length > 0) ? EXIT.incomplete : EXIT.done;
}

/** The analysis does not yield, so a listener would hear of Ctrl-C only afterwards. Without one, the process ends at once. */
async function interruptibly<T>(job: () => Promise<T>): Promise<T> {
  const listeners = (['SIGINT', 'SIGTERM'] as const).flatMap((signal) =>
    process.listeners(signal).map((run) => ({ signal, run })),
  );
  for (const { signal, run } of listeners) process.off(signal, run);
  try {
    return await job();
  } finally {
    for (const { signal, run } of listeners) process.on(signal, run);
  }
}

export function addScan(program: Command): void {
  program
    .command('scan')
    .description('find the state that an Android app loses when it restarts')
    .argument('<app...>', 'APK, AAB, APKS or XAPK files, split APKs, or folders of them')
    .addOption(new Option('--format <format>', 'the kind of report').choices(FORMATS).default('text' as const))
    .option('-o, --output <file>', 'write the report to a file')
    .option('--all', 'also list notes, and findings that are in the baseline or suppressed')
    .option('--mapping <file>', "the build's R8 or ProGuard mapping.txt, for original names and lines")
    .option('--source-root <dir>', "the app's sources, for paths and snippets in locations")
    .option('--baseline <file>', 'do not fail on the findings that this file lists')
    .option('--update-baseline', 'write the current errors and warnings to the baseline')
    .option('--config <file>', `suppressions (default: ${DEFAULT_CONFIG}, if it exists)`)
    .action(async (inputs, options) => {
      const { scan } = await import('../android/scan/scan.ts');
      // A scan ends before the JIT compiler's inlining pays off. Without it, real apps take up to a third less CPU time.
      (await import('node:v8')).setFlagsFromString('--no-turbo-inlining');
      const config = options.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
      const result = await interruptibly(() => withProgress((progress) => scan(inputs, { ...options, config, progress })));
      writeResult(await render(result, options), options.output);

      // When the report is not text on the screen, these say why the exit code is what it is.
      if (options.format !== 'text' || options.output !== undefined) for (const { message } of result.failures) say(message);
      const findings = result.apps.flatMap((app) => app.findings);
      if (options.output !== undefined) {
        const failing = plural(findings.filter(failsScan).length, 'new error or warning', 'new errors or warnings');
        say(`Wrote ${options.output}: ${failing}.`);
      }
      if (options.updateBaseline) {
        say(`Wrote ${options.baseline}: ${plural(findings.filter(({ status }) => status === 'baselined').length, 'finding')}.`);
      }
      process.exitCode = exitCode(result);
    });
}
