import { InputError } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { App } from '../app/model.ts';
import { openApp } from '../app/open.ts';
import { analyse } from '../state/analyse.ts';
import type { Analysis, Trigger } from '../state/finding.ts';
import { openAdbDevice } from './adb/device.ts';
import { methodsToWatch } from './claims.ts';
import { AppCrash, type Device, DeviceFailure } from './device.ts';
import { type Budget, inquire } from './inquiry.ts';
import { planSteps } from './plan.ts';
import type { ReproduceResult } from './result.ts';
import { openSandbox } from './sandbox/sandbox.ts';
import { verdictsOf, withoutVerdict } from './verdicts.ts';

const SANDBOX_BUDGET: Budget = { seconds: 40, overtime: { steps: 700, seconds: 180 } };
const ADB_BUDGET: Budget = { seconds: 600 };

export interface ReproduceOptions {
  /** The id of the one finding to reproduce. By default all are, and other losses are looked for too. */
  finding?: string;
  /** An earlier build of the app. Its findings are tested in place of this build's, which shows whether they are fixed. */
  before?: string;
  /** The serial of an adb device. By default the app runs in the sandbox. */
  device?: string;
  /** Allows replacing the app, and erasing its data, if the adb device has it already. */
  replace?: boolean;
  /** Allows the sandbox to run on a machine where it cannot be confined. */
  unconfined?: boolean;
  /** How long to drive the app, from its first launch. By default 40, or up to 180 if it is slow; on a device, 600. */
  seconds?: number;
  /** Breaks ties in the exploration. */
  seed?: number;
  progress?: Progress;
}

function chooseFindings(analysis: Analysis, id: string | undefined, file: string): Analysis {
  if (id === undefined) return analysis;
  const findings = analysis.findings.filter((finding) => finding.id === id);
  if (findings.length === 0) throw new InputError(`${file} has no finding ${id}. "reenact scan --all" lists the ids.`);
  return { ...analysis, findings };
}

/** A fix renumbers the lambdas of its composable, so in another build a Compose handler is known by its label alone. */
function forAnotherBuild(analysis: Analysis): Analysis {
  const byLabel = ({ screen, gestures }: Trigger): Trigger => ({
    screen,
    gestures: gestures.map(({ kind, widget }) => ({ kind, widget })),
  });
  const findings = analysis.findings.map((finding) =>
    finding.state.kind === 'compose' ? { ...finding, triggers: finding.triggers.map(byLabel) } : finding,
  );
  return { ...analysis, findings };
}

function openDevice(
  app: App,
  { findings }: Analysis,
  { device, replace, unconfined, progress }: ReproduceOptions,
): Promise<Device> {
  if (!app.manifest.activities.some(({ launcher }) => launcher !== undefined)) {
    throw new DeviceFailure('The app has no launcher activity.');
  }
  if (device !== undefined) return openAdbDevice({ app, serial: device, replace, progress });
  return openSandbox({ app, watch: [...new Set(findings.flatMap(methodsToWatch))], unconfined, progress });
}

async function testFindings(app: App, analysis: Analysis, options: ReproduceOptions): Promise<ReproduceResult> {
  const { manifest } = app;
  const { finding, seconds, seed = 1, progress } = options;
  const usual = options.device === undefined ? SANDBOX_BUDGET : ADB_BUDGET;
  const budget = seconds === undefined ? usual : { seconds };
  const setting = { manifest, device: options.device ?? 'sandbox', plans: planSteps(app, analysis) };
  const about = { package: manifest.package, file: app.paths[0], targetSdk: manifest.targetSdk };
  const header = { schemaVersion: 1, app: about, findings: analysis.findings } as const;
  let device: Device | undefined;
  try {
    device = await openDevice(app, analysis, options);
    const outcome = await inquire(device, { manifest, analysis, survey: finding === undefined, budget, seed, progress });
    return { ...header, results: verdictsOf(outcome, setting), screensVisited: [...outcome.activitiesSeen].sort() };
  } catch (error) {
    if (!(error instanceof AppCrash || error instanceof DeviceFailure)) throw error;
    const reason = error instanceof AppCrash ? `The app crashes when it is launched: ${error.message}` : error.message;
    const results = analysis.findings.map((item) => withoutVerdict(item, 'could-not-run', reason, setting));
    const failure = error instanceof AppCrash ? `The app crashes when it is launched: ${error.trace}` : reason;
    return { ...header, results, screensVisited: [], failure };
  } finally {
    await device?.close();
  }
}

async function withApp<T>(file: string, job: (app: App) => Promise<T> | T): Promise<T> {
  const app = openApp([file]);
  try {
    return await job(app);
  } finally {
    app.close();
  }
}

/** Scans an app, drives it to each finding, restarts it, and tells what was lost. */
export async function reproduce(file: string, options: ReproduceOptions = {}): Promise<ReproduceResult> {
  const { before: scanned = file, finding, seconds = 1, seed = 1, progress } = options;
  if (!(seconds > 0 && Number.isFinite(seconds))) throw new InputError('The time must be a positive number of seconds.');
  if (!Number.isInteger(seed)) throw new InputError('The seed must be a whole number.');
  return withApp(file, async (app) => {
    progress?.(`Scanning ${scanned}`);
    const analysis = await withApp(scanned, (build) => {
      const [name, expected] = [build.manifest.package, app.manifest.package];
      if (name !== expected) throw new InputError(`${scanned} is not a build of ${expected}: its package is ${name}.`);
      return scanned === file ? analyse(build) : forAnotherBuild(analyse(build));
    });
    return testFindings(app, chooseFindings(analysis, finding, scanned), options);
  });
}
