// SARIF 2.1.0, as GitHub code scanning reads it: one run, a file and a line for every result, help for every rule, and a
// fingerprint that follows a finding from build to build.
import { readFileSync } from 'node:fs';
import type * as Sarif from 'sarif';
import { packageName } from '../../android/flow/names.ts';
import { describeStep } from '../../android/reproduce/steps.ts';
import type { AppScan, ScanFinding, ScanResult, SourceLocation } from '../../android/scan/result.ts';
import { sourceNames } from '../../android/scan/sources.ts';
import { RULES } from '../../android/state/rules.ts';
import { packagePath } from '../../base/paths.ts';
import { acceptedBecause, appNotices, describeRestarts, runNotices, simpleName } from './wording.ts';

const RULE_IDS = Object.keys(RULES);

function describeRules(): Sarif.ReportingDescriptor[] {
  return Object.entries(RULES).map(([id, { title, description }]) => ({
    id,
    name: id.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: { text: title },
    fullDescription: { text: description },
    help: { text: `${description} Each result gives the steps that show the loss, and a fix for its own state.` },
    properties: { tags: ['reliability', 'android'] },
  }));
}

/** In a SARIF message, brackets make links and braces make placeholders. */
function message(text: string): Sarif.Message {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](').replace(/\{(\d+)\}/g, '{{$1}}') };
}

/** Without a source root, the path is the one that the file has inside its source set. */
function uriOf(location: SourceLocation): string {
  const parts = location.path?.split('/') ?? [...packageName(location.class).split('.'), sourceNames(location)[0]];
  return parts
    .filter((part) => part !== '')
    .map((part) => encodeURIComponent(Buffer.from(part).toString()))
    .join('/');
}

function toLocation(location: SourceLocation): Sarif.Location {
  const { line, snippet, method } = location;
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(location), uriBaseId: '%SRCROOT%' },
      region: { startLine: Math.max(1, line ?? 1), ...(snippet && { snippet: { text: snippet } }) },
    },
    logicalLocations: [{ name: method, fullyQualifiedName: `${location.class}.${method}`, kind: 'function' }],
  };
}

function explain({ message: headline, reason, screens, lostOn, steps, fix }: ScanFinding): string {
  return [
    `${headline} ${reason}`,
    `Screen: ${screens.map(simpleName).join(', ')}. Lost on: ${describeRestarts(lostOn)}.`,
    steps.map((step, index) => `${index + 1}. ${describeStep(step)}`).join('\n'),
    `Fix: ${fix.summary}`,
    fix.code,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function toResult(finding: ScanFinding, { app }: AppScan): Sarif.Result {
  // A viewer needs a place for each step, so one in the framework is shown at the change.
  const flow = finding.trace.map(({ kind, message: text, location = finding.location }) => ({
    kinds: [kind],
    location: { ...toLocation(location), message: message(text) },
  }));
  const justification = acceptedBecause(finding);
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_IDS.indexOf(finding.rule),
    level: finding.severity,
    message: message(explain(finding)),
    locations: [toLocation(finding.location)],
    ...(flow.length > 0 && { codeFlows: [{ threadFlows: [{ locations: flow }] }] }),
    // GitHub follows an alert by this key alone.
    partialFingerprints: { primaryLocationLineHash: `${app.package}/${finding.id}` },
    ...(finding.status !== 'new' && { suppressions: [{ kind: 'external', justification }] }),
    properties: { id: finding.id, package: app.package, state: finding.state.name, screens: finding.screens },
  };
}

function notifications(result: ScanResult): Sarif.Notification[] {
  const notices = [...result.apps.flatMap(appNotices), ...runNotices(result)];
  return notices.map(({ heading, lines }) => ({ level: 'warning', message: message([`${heading}:`, ...lines].join('\n')) }));
}

/** GitHub opens an alert for every result, even a suppressed one, so accepted findings are left out without `all`. */
export function scanSarif(result: ScanResult, { all = false }: { all?: boolean } = {}): string {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  const log: Sarif.Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Reenact', semanticVersion: version, rules: describeRules() } },
        invocations: [{ executionSuccessful: result.failures.length === 0, toolExecutionNotifications: notifications(result) }],
        results: result.apps.flatMap((scan) =>
          scan.findings.filter((finding) => all || finding.status === 'new').map((finding) => toResult(finding, scan)),
        ),
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
