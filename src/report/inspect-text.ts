import { plural, printable, printableLines, withCommas } from '../base/text.ts';
import type { Use } from '../jvm/inspect/holdings.ts';
import type { Inspection } from '../jvm/inspect/inspect.ts';
import { describeEnding, formatBytes } from './run-text.ts';

const SHOWN_ROWS = 25;
const MAX_NAME_COLUMN = 50;

const DEEDS: Record<string, string> = {
  list: 'listed',
  change: 'changed',
  lookup: 'looked up',
  connect: 'connected',
  accept: 'a client',
  bind: 'listened on',
};

type Row = [name: string, detail: string];

export interface Section {
  title: string;
  rows: Row[];
  /** How many rows the text shows without `--all`. */
  limit?: number;
}

function useRow({ name, bytesRead, bytesWritten, actions, error }: Use): Row {
  const details = actions.flatMap((action) => (Object.hasOwn(DEEDS, action) ? DEEDS[action] : []));
  if (bytesRead > 0) details.push(`read ${formatBytes(bytesRead)}`);
  if (bytesWritten > 0) details.push(`wrote ${formatBytes(bytesWritten)}`);
  return [name, details.join(', ') || (error ?? (actions.includes('open') ? 'opened' : 'checked'))];
}

/** Those whose contents are in the recording come first. */
function useRows(uses: Use[]): Row[] {
  return uses.toSorted((one, other) => Math.sign(other.bytesRead) - Math.sign(one.bytesRead)).map(useRow);
}

function sectionText({ title, rows, limit: usualLimit = SHOWN_ROWS }: Section, all: boolean): string {
  const limit = all ? Infinity : usualLimit;
  const shown = rows.slice(0, limit).map((row) => row.map(printable));
  const width = shown.reduce((widest, [name]) => (name.length > MAX_NAME_COLUMN ? widest : Math.max(widest, name.length)), 0);
  const lines = shown.map(([name, detail]) => `  ${name.padEnd(width)}  ${detail}`.trimEnd());
  if (rows.length > limit) lines.push(`  and ${withCommas(rows.length - limit)} more, which --all lists`);
  return `${title}\n${lines.join('\n')}`;
}

function overview(inspection: Inspection): Section {
  const { recording, command, workingDirectory, started, durationMillis, events, threads, code } = inspection;
  const threadCount = threads.filter(({ kind }) => kind === 'thread').length;
  const codeParts = [plural(code.jars.length, 'jar'), plural(code.classFiles, 'loose file')];
  const rows: Row[] = [
    ['Ended', describeEnding(inspection.ending)],
    ['Command', command.map((word) => (/^[\w@%+=:,./*-]+$/.test(word) ? word : JSON.stringify(word))).join(' ')],
    ['Folder', workingDirectory ?? 'unknown'],
    ['Started', `${started ?? 'unknown'}, and ran for ${(durationMillis / 1000).toFixed(3)} s`],
    ['JDK', inspection.jdk],
    ['Code', `${codeParts.join(' and ')}, ${code.bundled ? 'bundled' : 'not bundled'}`],
    ['Events', `${withCommas(events.total)} in ${plural(threadCount, 'thread')}`],
  ];
  const title = `${printable(recording.path)} (${formatBytes(recording.bytes)}${recording.encrypted ? ', encrypted' : ''})`;
  return { title, rows };
}

/** The overview, and then what the recording holds. */
export function inspectionSections(inspection: Inspection): Section[] {
  const { lastInputs, variables } = inspection;
  const plain = (names: string[]): Row[] => names.map((name) => [name, '']);
  const variableRows = variables.map(({ name, value }): Row => [name, value === null ? 'not set' : 'with its value']);
  if (inspection.holdsVariableNames) variableRows.unshift(['all others', 'names only']);
  const sections: Section[] = [
    overview(inspection),
    { title: `Last inputs of thread "${printable(lastInputs.thread)}"`, rows: plain(lastInputs.steps) },
    { title: 'Standard streams', rows: useRows(inspection.standardStreams) },
    { title: 'Files', rows: useRows(inspection.files) },
    { title: 'Hosts', rows: useRows(inspection.hosts) },
    { title: 'Subprocesses', rows: useRows(inspection.processes) },
    { title: 'Environment variables', rows: variableRows },
    { title: 'Native code, whose inputs are not recorded', rows: plain(inspection.natives) },
    { title: 'Classes in which threads are not ordered', rows: plain(inspection.unordered), limit: 5 },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

/** `all` lists every row of the long sections. */
export function inspectionText(inspection: Inspection, all: boolean): string {
  const [first, ...others] = inspectionSections(inspection).map((section) => sectionText(section, all));
  const failures = inspection.ending.failures.slice(0, all ? Infinity : 1);
  const blocks = [
    first,
    ...failures.map(
      ({ thread, stack }) => `Failure in thread "${printable(thread)}"\n${printableLines(stack.trimEnd()).replace(/^/gm, '  ')}`,
    ),
    ...others,
    'The recording holds all that was read, the standard output and error, the command and the system properties.',
  ];
  return `${blocks.join('\n\n')}\n`;
}
