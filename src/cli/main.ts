#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { InputError, messageOf, systemErrorCode } from '../base/errors.ts';
import { packagePath } from '../base/paths.ts';
import { Command, CommanderError } from './commander.ts';
import { addInputs } from './inputs.ts';
import { addInspect } from './inspect.ts';
import { addDoctor } from './doctor.ts';
import { addExport } from './export.ts';
import { EXIT, say } from './output.ts';
import { addPrepare } from './prepare.ts';
import { addRecord } from './record.ts';
import { addReplay } from './replay.ts';
import { addReproduce } from './reproduce.ts';
import { addScan } from './scan.ts';

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as Record<string, string>;
const program = new Command('reenact').description(description).version(version).enablePositionalOptions().exitOverride();
for (const add of [addRecord, addReplay, addInspect, addPrepare, addInputs, addExport, addScan, addReproduce, addDoctor]) {
  add(program);
}

// An unset shell variable gives an empty value, which as a path would mean the working directory.
program.hook('preAction', (_, command) => {
  const empty = command.options.find((option) => [command.getOptionValue(option.attributeName())].flat().includes(''));
  if (empty) throw new InputError(`The value of ${empty.long} is empty.`);
  if (command.name() !== 'record' && command.args.includes('')) throw new InputError('A file name is empty.');
});

// Exiting runs the clean-ups of `onExit`. A command that listens for a signal itself decides what it means.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
  });
}
process.stdout.on('error', (error) => {
  if (systemErrorCode(error) === 'EPIPE') return;
  say(`Cannot write to standard output: ${messageOf(error)}.`);
  process.exit(EXIT.badInput);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else if (error instanceof InputError) {
    say(error.message);
    process.exitCode = EXIT.badInput;
  } else {
    say(`internal error, please report it: ${error instanceof Error ? error.stack : String(error)}`);
    process.exitCode = EXIT.incomplete;
  }
}
