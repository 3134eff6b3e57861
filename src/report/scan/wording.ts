/** Words that the reports of a scan share. */
import { simpleName, writtenName } from '../../android/flow/names.ts';
import type { AppScan, ScanFinding, ScanResult, SourceLocation } from '../../android/scan/result.ts';
import type { Restart, Severity } from '../../android/state/finding.ts';
import { plural } from '../../base/text.ts';

export const RESTART_NAMES: Record<Restart, string> = {
  pause: 'pause',
  stop: 'leaving the app',
  'config-change': 'configuration change',
  'process-death': 'process death',
  back: 'Back',
};

export { simpleName };

export function describeRestarts(restarts: Restart[]): string {
  return restarts.map((restart) => RESTART_NAMES[restart]).join(', ');
}

/** "app/src/main/java/Editor.java:12", as much of it as is known. */
export function describeFile({ path, file, line }: SourceLocation): string | undefined {
  const name = path ?? file;
  return name === undefined || line === undefined ? name : `${name}:${line}`;
}

/** "Editor.onClick (Editor.java:12)". */
export function describeLocation(location: SourceLocation): string {
  const file = describeFile(location);
  return `${simpleName(location.class)}.${writtenName(location.method)}${file === undefined ? '' : ` (${file})`}`;
}

/** "2 errors, 1 warning". */
export function describeCounts(findings: ScanFinding[]): string {
  const count = (name: Severity): string => plural(findings.filter(({ severity }) => severity === name).length, name);
  return `${count('error')}, ${count('warning')}`;
}

export function acceptedBecause({ status, suppressedBecause }: ScanFinding): string | undefined {
  return status === 'baselined' ? 'In the baseline.' : suppressedBecause;
}

/** A list of what a scan has to say besides its findings. */
export interface Notice {
  heading: string;
  lines: string[];
}

export function appNotices({ incomplete, staleBaseline }: AppScan): Notice[] {
  const stale = plural(staleBaseline.length, 'stale baseline entry', 'stale baseline entries');
  return [
    {
      heading: `${plural(incomplete.length, 'method')} could not be analysed, so findings may be missing`,
      lines: incomplete.map(({ method, reason }) => `${method}: ${reason}`),
    },
    {
      heading: `${stale}, which --update-baseline removes`,
      lines: staleBaseline.map(({ id, rule, state }) => `${id} (${rule}) ${state}`),
    },
  ].filter(({ lines }) => lines.length > 0);
}

export function runNotices({ failures, unusedSuppressions }: ScanResult): Notice[] {
  return [
    {
      heading: `${plural(unusedSuppressions.length, 'suppression')} matched nothing`,
      lines: unusedSuppressions.map(({ reason: _reason, ...keys }) => JSON.stringify(keys)),
    },
    { heading: `${plural(failures.length, 'input')} could not be scanned`, lines: failures.map(({ message }) => message) },
  ].filter(({ lines }) => lines.length > 0);
}
