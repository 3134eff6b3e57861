import { styleText } from 'node:util';
import { describeStep } from '../../android/reproduce/steps.ts';
import { failsScan, type AppScan, type ScanFinding, type ScanResult } from '../../android/scan/result.ts';
import { plural, printable, printableLines } from '../../base/text.ts';
import {
  acceptedBecause,
  appNotices,
  describeCounts,
  describeLocation,
  describeRestarts,
  runNotices,
  simpleName,
} from './wording.ts';

export interface TextOptions {
  /** Also lists notes, and findings that are in the baseline or suppressed. */
  all?: boolean;
  color?: boolean;
  /** The column at which sentences wrap. */
  width?: number;
}

type Style = Parameters<typeof styleText>[0];

const SEVERITY_COLORS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;
const INDENT = 11;
/** How many screens, or lines of a notice, are shown without `all`. */
const MAX_NAMED = 5;

/** Breaks at spaces only, so that names and paths stay whole. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(' ')) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + 1 + word.length <= width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

function list(heading: string, lines: string[]): string[] {
  return [`${heading}:`, ...lines.map((line) => `  ${printable(line)}`)];
}

class TextReport {
  readonly #all: boolean;
  readonly #color: boolean;
  readonly #width: number;

  constructor({ all = false, color = false, width = 100 }: TextOptions) {
    this.#all = all;
    this.#color = color;
    this.#width = Math.max(40, width - INDENT);
  }

  /** Paragraphs, each a list of lines. */
  paragraphs(result: ScanResult): string[][] {
    const { apps, failures } = result;
    const findings = apps.flatMap((app) => app.findings).filter(failsScan);
    const total = `${plural(apps.length, 'app')} scanned: ${describeCounts(findings)}.`;
    return [
      ...apps.flatMap((app) => this.#app(app)),
      ...runNotices(result).map(({ heading, lines }) => list(heading, lines)),
      apps.length + failures.length > 1 ? [this.#paint('bold', total)] : [],
    ];
  }

  #app(scan: AppScan): string[][] {
    const { app, findings } = scan;
    const title = printable([app.package, app.versionName].filter(Boolean).join(' '));
    const splits = app.files.length > 1 ? ` and ${plural(app.files.length - 1, 'split')}` : '';
    return [
      [`${this.#paint('bold', title)} ${this.#paint('dim', `(${printable(app.files[0])}${splits})`)}`],
      ...findings.filter((finding) => this.#all || failsScan(finding)).map((finding) => this.#finding(finding)),
      ...appNotices(scan).map(({ heading, lines }) => list(heading, this.#firstOf(lines))),
      [this.#summary(findings)],
    ];
  }

  #finding(finding: ScanFinding): string[] {
    const { severity, fix, location } = finding;
    const accepted = acceptedBecause(finding);
    const sentence = (text: string): string[] => wrap(text, this.#width);
    const points = (kind: string): string[] =>
      finding.trace.flatMap((point) =>
        point.kind === kind && point.location ? printable(describeLocation(point.location)) : [],
      );
    const code = fix.code === undefined ? [] : printableLines(fix.code).trimEnd().split('\n');
    const [headline, ...rest] = sentence(finding.message).map((line) => this.#paint('bold', line));
    return [
      this.#paint(SEVERITY_COLORS[severity], severity.padEnd(INDENT)) + headline,
      ...this.#row('', rest),
      ...this.#row('State', [printable(finding.state.name)]),
      ...this.#row('Screen', sentence(this.#firstOf(finding.screens.map(simpleName)).join(', '))),
      ...this.#row('Lost on', [describeRestarts(finding.lostOn)]),
      ...this.#row(
        'Changed',
        [describeLocation(location), ...(location.snippet ? [`  ${location.snippet}`] : [])].map(printable),
      ),
      ...this.#row('Saved', points('save')),
      ...this.#row(finding.state.kind === 'compose' ? 'Held in' : 'Restored', points('restore')),
      ...this.#row('Why', sentence(finding.reason)),
      ...this.#row(
        'Steps',
        finding.steps.map((step, index) => `${index + 1}. ${describeStep(step)}`),
      ),
      ...this.#row('Fix', [...sentence(fix.summary), ...code.map((line) => line && `  ${this.#paint('green', line)}`)]),
      ...this.#row('Accepted', accepted === undefined ? [] : sentence(accepted)),
      ...this.#row('Id', [`${printable(finding.id)} (${finding.rule})`]),
    ];
  }

  #summary(findings: ScanFinding[]): string {
    const failing = findings.filter(failsScan);
    const count = (status: ScanFinding['status']): number => findings.filter((finding) => finding.status === status).length;
    const others = [
      plural(count('new') - failing.length, 'note'),
      `${count('baselined')} in the baseline`,
      `${count('suppressed')} suppressed`,
    ].filter((part) => !part.startsWith('0 '));
    const none = count('new') < findings.length ? 'No new errors or warnings' : 'No errors or warnings';
    const verdict = this.#paint('bold', `${failing.length > 0 ? describeCounts(failing) : none}.`);
    return others.length === 0 ? verdict : `${verdict} Also ${others.join(', ')}${this.#all ? '' : ' (--all lists them)'}.`;
  }

  #firstOf(names: string[]): string[] {
    if (this.#all || names.length <= MAX_NAMED + 1) return names;
    return [...names.slice(0, MAX_NAMED), `and ${names.length - MAX_NAMED} more`];
  }

  #row(label: string, lines: string[]): string[] {
    return lines.map((line, index) =>
      (index === 0 ? this.#paint('dim', `  ${label}`.padEnd(INDENT)) + line : ' '.repeat(INDENT) + line).trimEnd(),
    );
  }

  #paint(style: Style, text: string): string {
    return this.#color ? styleText(style, text) : text;
  }
}

export function scanText(result: ScanResult, options: TextOptions = {}): string {
  const paragraphs = new TextReport(options).paragraphs(result).filter((lines) => lines.length > 0);
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
