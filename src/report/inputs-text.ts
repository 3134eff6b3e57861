import { groupBy } from '../base/groups.ts';
import { plural, printableLines } from '../base/text.ts';
import type { Classification } from '../jvm/boundary/classify.ts';
import type { BoundaryMethod, InputsResult } from '../jvm/inputs/inputs.ts';
import type { InputSite } from '../jvm/inputs/sites.ts';
import type { InputPath } from '../jvm/inputs/why.ts';

const WIDTH = 110;
const HEADINGS: Record<Classification['status'], string> = {
  input: 'Inputs, which are recorded',
  stop: 'On the stop list, which brings in nothing',
  unsupported: 'Unsupported: a recording notes their use, and may not replay',
};

/** The class and the method of `java.util.Scanner.next(String)`. */
function split(method: string): [string, string] {
  const name = method.slice(0, method.lastIndexOf('('));
  return [name.slice(0, name.lastIndexOf('.')), name.slice(name.lastIndexOf('.') + 1)];
}

function wrap(head: string, words: Iterable<string>): string[] {
  const lines = [head];
  for (const word of words) {
    if (lines[lines.length - 1].length + word.length >= WIDTH) lines.push('     ');
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}

function namesByClass(methods: BoundaryMethod[], indent: string): string[] {
  return [...groupBy(methods, ({ method }) => split(method)[0])].flatMap(([owner, group]) =>
    wrap(`${indent}${owner}:`, new Set(group.map(({ method }) => split(method)[1]))),
  );
}

function boundaryLines(jdk: string, methods: BoundaryMethod[], all: boolean): string[] {
  const withStatus = (wanted: string): BoundaryMethod[] => methods.filter(({ status }) => status === wanted);
  const reasons = (status: Classification['status']): string[] => [
    '',
    HEADINGS[status],
    ...[...groupBy(withStatus(status), ({ reason }) => reason)]
      .sort((a, b) => b[1].length - a[1].length)
      .flatMap(([reason, group]) => [
        `${`${group.length}`.padStart(6)}  ${reason}`,
        ...(all ? namesByClass(group, ' '.repeat(10)) : []),
      ]),
  ];
  const natives = methods.filter(({ native }) => native);
  const count = (wanted: string): number => natives.filter(({ status }) => status === wanted).length;
  return [
    HEADINGS.input,
    ...namesByClass(withStatus('input'), '  '),
    ...reasons('stop'),
    ...reasons('unsupported'),
    '',
    `Java ${jdk} has ${plural(natives.length, 'native method')}: ${plural(count('input'), 'input')}, ` +
      `${count('stop')} on the stop list and ${count('unsupported')} unsupported.`,
    `${plural(methods.length - natives.length, 'more input is', 'more inputs are')} recorded in Java code.` +
      (all ? '' : ' --all names every method.'),
  ];
}

function verdict({ status, reason }: Classification): string {
  return status === 'input' ? reason : `NOT RECORDED: it ${reason}`;
}

function siteLines(sites: InputSite[]): string[] {
  if (sites.length === 0) return ['No call can bring in input.'];
  const line = (site: InputSite): string =>
    `  ${split(site.caller)[1]}${site.source ? ` (${site.source})` : ''} calls ${site.callee}  [${verdict(site)}]`;
  const classes = [...groupBy(sites, ({ caller }) => split(caller)[0])];
  const unsupported = sites.filter(({ status }) => status === 'unsupported').length;
  const total = `${plural(sites.length, 'call site')} in ${plural(classes.length, 'class', 'classes')} can bring in input.`;
  return [
    ...classes.flatMap(([owner, group]) => [owner, ...group.map(line), '']),
    [total, unsupported === 0 ? 'Reenact records them all.' : `${plural(unsupported, 'is', 'are')} not recorded.`].join(' '),
  ];
}

function pathLines({ method, steps, end }: InputPath): string[] {
  if (steps.length === 0 || !end) return [`${method} reaches no input${end ? `: it ${end.reason}` : ''}.`];
  return [
    `${method} can bring in input [${verdict(end)}]:`,
    ...steps.map((step) => {
      const guess = step.overrides ? `, as one implementation of ${step.overrides}` : '';
      return `  ${step.method}${step.source ? ` at ${step.source}` : ''}${guess}`;
    }),
  ];
}

/** `all` also names the methods that are not inputs. */
export function inputsText({ jdk, methods = [], sites, paths, incomplete }: InputsResult, all: boolean = false): string {
  let lines: string[];
  if (paths) lines = paths.flatMap((path, index) => [...(index > 0 ? [''] : []), ...pathLines(path)]);
  else lines = sites ? siteLines(sites) : boundaryLines(jdk, methods, all);
  const gaps = incomplete.map((file) => `Incomplete: ${file} holds a class that could not be read.`);
  return printableLines(`${[...lines, ...gaps].join('\n')}\n`);
}
