// A baseline lists the errors and warnings that a team already knows of. A finding matches an entry by its id, which holds
// no line number. But a minifier deals out names afresh in each build, so where one named the state, and no mapping undid
// that, the id rests on the order of findings. Those must match by shape, and each entry accepts one finding only.
import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { writeFileWhole } from '../../base/files.ts';
import type { Widget } from '../state/finding.ts';
import { readJsonFile } from './json-file.ts';
import type { AppScan, BaselineEntry, ScanFinding } from './result.ts';

const VERSION = 1;

const BASELINE = v.object({
  baselineVersion: v.pipe(v.number(), v.maxValue(VERSION, 'is newer than this release reads. Upgrade reenact')),
  findings: v.array(
    v.object({
      package: v.string(),
      id: v.string(),
      rule: v.string(),
      state: v.string(),
      shape: v.string(),
      minified: v.optional(v.boolean()),
    }),
  ),
});

export function readBaseline(path: string): BaselineEntry[] {
  return readJsonFile(path, 'baseline', BASELINE).findings;
}

/** R8 names members a, b, … a0, and classes likewise, with up to three letters in a flattened app. */
const MINIFIED_CLASS = /(?:^|\.)[a-zA-Z][a-zA-Z0-9]{0,2}(?:\$[^.]*)?$|\$[a-z][a-z0-9]?$/;
const MINIFIED_MEMBER = /\.[a-zA-Z][a-z0-9]?$/;
/** A primitive, or a class of Java or of the framework. The support library is part of the app, and is renamed with it. */
const PLATFORM_TYPE = /^(?:boolean|byte|char|short|int|long|float|double|(?:java|android)\.(?!support).*)(?:\[\])*$/;

function isMinified({ app }: AppScan, { state, location }: ScanFinding): boolean {
  const classes = [location.class, ...(state.fields ?? []).map((field) => field.class)];
  return !app.mapped && (MINIFIED_MEMBER.test(state.name) || classes.some((name) => MINIFIED_CLASS.test(name)));
}

function widgetName(widget: Widget | undefined): string {
  return widget?.idName ?? widget?.text ?? '';
}

/** A minifier keeps the names of activities, resources and the platform's types. Stored baselines depend on this recipe. */
function shapeOf({ rule, screens, state, triggers }: ScanFinding): string {
  const type = state.fields?.[0]?.type ?? '';
  const events = triggers
    .flatMap(({ gestures }) => gestures.slice(-1))
    .map(({ kind, widget }) => `${kind} ${widgetName(widget)}`);
  const parts = [
    rule,
    state.kind,
    // Compose state has no field. Its name is a description, after the name of its composable where that is known.
    state.kind === 'compose' ? state.name.replace(/^[\w$]+: /, '') : state.property,
    PLATFORM_TYPE.test(type) ? type : '',
    ...[screens, events, (state.views ?? []).map(widgetName)].map((names) => [...new Set(names)].sort()),
  ];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

function entryFor(scan: AppScan, finding: ScanFinding): BaselineEntry {
  return {
    package: scan.app.package,
    id: finding.id,
    rule: finding.rule,
    state: finding.state.name,
    shape: shapeOf(finding),
    ...(isMinified(scan, finding) && { minified: true }),
  };
}

function isWorthListing({ severity, status }: ScanFinding): boolean {
  return severity !== 'note' && status !== 'suppressed';
}

/** From the strictest. */
const MATCHES: ((known: BaselineEntry, found: BaselineEntry) => boolean | undefined)[] = [
  (known, found) => known.id === found.id && known.shape === found.shape,
  (known, found) => known.shape === found.shape && (known.minified || found.minified || known.state === found.state),
  (known, found) => known.id === found.id && !found.minified && (!known.minified || known.state === found.state),
];

/** Marks the findings that the baseline knows of, and lists its stale entries. */
export function applyBaseline(baseline: BaselineEntry[], scan: AppScan): void {
  const unmatched = new Set(baseline.filter((entry) => entry.package === scan.app.package));
  const pending = new Map(scan.findings.filter(isWorthListing).map((finding) => [finding, entryFor(scan, finding)]));
  for (const matches of MATCHES) {
    for (const [finding, found] of pending) {
      const known = [...unmatched].find((entry) => matches(entry, found));
      if (!known) continue;
      finding.status = 'baselined';
      pending.delete(finding);
      unmatched.delete(known);
    }
  }
  scan.staleBaseline = [...unmatched];
}

/** Replaces the entries of the scanned apps, keeps those of any other, and returns the new baseline. */
export function updateBaseline(path: string, old: BaselineEntry[], scans: AppScan[]): BaselineEntry[] {
  const scanned = new Set(scans.map(({ app }) => app.package));
  const entries = [
    ...old.filter((entry) => !scanned.has(entry.package)),
    ...scans.flatMap((scan) => scan.findings.filter(isWorthListing).map((finding) => entryFor(scan, finding))),
  ];
  // Builds of one app share entries. A fixed order, with an entry to a line, keeps diffs small.
  const byKey = new Map(entries.map((entry) => [[entry.package, entry.state, entry.id, entry.shape].join(' '), entry]));
  const lines = [...byKey.keys()].sort().map((key) => `\n    ${JSON.stringify(byKey.get(key))}`);
  writeFileWhole(path, `{\n  "baselineVersion": ${VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`);
  return [...byKey.values()];
}
