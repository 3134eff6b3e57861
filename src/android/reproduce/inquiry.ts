/**
 * Decides all of an app's findings in one exploration. When a move changes the state of a finding, that finding goes to
 * trial at once. After any other move the survey may restart the app, and its suspects go to trial when the findings have
 * had their share of the time. The time that is left goes to shortening the steps.
 */
import type { Progress } from '../../base/progress.ts';
import type { Manifest } from '../app/model.ts';
import type { Analysis, Finding, Restart, Severity } from '../state/finding.ts';
import { changedState, changePointRan, fieldsOf, namesView } from './claims.ts';
import type { Device } from './device.ts';
import { Explorer, type Goals } from './explorer.ts';
import { restartsFor, type ScreenPaths, screenPaths, waypointsTo } from './plan.ts';
import { differences } from './readings.ts';
import { routesAlong } from './routes.ts';
import type { Step } from './steps.ts';
import { Survey, type Suspect } from './survey.ts';
import { type Evidence, type Hypothesis, runTrial, showsLoss, shrink } from './trial.ts';
import { type Moment, Walk } from './walk.ts';

/** State that survives one way of changing it may be lost after another, so a finding gets several chances. */
const MAX_ATTEMPTS = 3;
const MAX_ROUNDS = 2;
const WEIGHTS: Record<Severity, number> = { error: 1.2, warning: 0.9, note: 0.5 };
/** The shares of the time during which findings come before the survey's suspects, and after which no new move is made. */
const FINDINGS_SHARE = 0.55;
const EXPLORING_SHARE = 0.85;

/** Steps from the launcher say more, so only after this share are exported activities started directly. */
const LAUNCHER_SHARE = 0.2;
const MOVES_PER_ENTRANCE = 4;

/** Counted from the first launch. */
export interface Budget {
  seconds: number;
  /** Lets a slow machine go on until it has taken this many steps, for at most this long. */
  overtime?: { steps: number; seconds: number };
}

export interface InquiryOptions {
  manifest: Manifest;
  analysis: Pick<Analysis, 'findings' | 'transitions'>;
  /** Whether to look for losses that no finding predicts. */
  survey: boolean;
  budget: Budget;
  seed: number;
  progress?: Progress;
}

/** What is known of one finding. */
export interface Case {
  finding: Finding;
  proof?: Evidence;
  survived: Map<Restart, Evidence>;
  /** The steps that changed its state, and after which it went to trial. */
  attempts: Set<string>;
}

export interface Outcome {
  cases: Case[];
  /** Losses and crashes that no finding predicted. */
  sightings: Evidence[];
  activitiesSeen: ReadonlySet<string>;
  isOutOfTime: boolean;
}

function hypothesisFor(finding: Finding, restart: Restart): Hypothesis {
  const atStake = (trail: readonly Moment[]): string[] | undefined => {
    const names = changedState(finding, trail);
    return names.length > 0 ? names : undefined;
  };
  return { restart, atStake };
}

class Inquiry {
  readonly #options: InquiryOptions;
  readonly #walk: Walk;
  readonly #survey: Survey;
  readonly #cases: Case[];
  readonly #paths: ScreenPaths;
  readonly #sightings = new Map<Suspect, Evidence>();
  /** The exported activities that have not been started directly yet. */
  readonly #entrances: Set<string>;
  #start = 0;

  constructor(device: Device, options: InquiryOptions) {
    const { findings, transitions } = options.analysis;
    this.#options = options;
    this.#walk = new Walk(device, [...new Set(findings.flatMap(fieldsOf))]);
    this.#survey = new Survey(this.#walk, options.manifest);
    this.#cases = findings.map((finding) => ({ finding, survived: new Map(), attempts: new Set() }));
    this.#entrances = new Set(options.manifest.activities.flatMap(({ name, isExported }) => (isExported ? [name] : [])));
    this.#paths = screenPaths(options.manifest, transitions);
  }

  async run(): Promise<Outcome> {
    const { seed, progress } = this.#options;
    const explorer = new Explorer(this.#walk, seed, () => this.#examine());
    progress?.('Launching the app');
    await explorer.start();
    this.#start = performance.now();
    await this.#examine();
    const isOutOfTime = !(await this.#explore(explorer));

    progress?.('Checking other losses, and shortening the steps');
    await this.#trySuspects();
    for (const item of this.#cases) item.proof &&= await this.#shrink(item.proof);
    const sightings: Evidence[] = [];
    for (const [suspect, evidence] of this.#sightings) {
      // A finding may have been confirmed since, and explain it.
      const { trail, lost } = evidence;
      const isPredicted = this.#cases.some(({ finding, proof }) => proof && namesView(finding, trail[trail.length - 1], lost[0]));
      if (!isPredicted && !this.#survey.isExplained(suspect)) sightings.push(await this.#shrink(evidence));
    }
    return { cases: this.#cases, sightings, activitiesSeen: this.#walk.activitiesSeen, isOutOfTime };
  }

  /** As a share of the budget. */
  #timeSpent(): number {
    const { seconds, overtime } = this.#options.budget;
    const elapsed = (performance.now() - this.#start) / 1000;
    if (!overtime) return elapsed / seconds;
    return Math.max(elapsed / overtime.seconds, Math.min(elapsed / seconds, this.#walk.stepsTaken / overtime.steps));
  }

  #openCases(): Case[] {
    return this.#cases.filter(({ proof, attempts }) => !proof && attempts.size < MAX_ATTEMPTS);
  }

  #goals(): Goals {
    const findings = this.#openCases().flatMap(({ finding, survived }) => (survived.size === 0 ? [finding] : []));
    return {
      waypoints: findings.flatMap((finding) =>
        waypointsTo(finding, this.#paths).map((waypoint) => ({ ...waypoint, weight: WEIGHTS[finding.severity] })),
      ),
      screens: new Set(findings.flatMap(({ screens }) => screens)),
    };
  }

  /** Returns false if the time ran out first. */
  async #explore(explorer: Explorer): Promise<boolean> {
    let lastStatus = '';
    for (let round = 1, turn = 0; this.#options.survey || this.#openCases().length > 0;) {
      if (this.#timeSpent() > EXPLORING_SHARE) return false;
      const status = `Exploring: ${this.#cases.filter(({ proof }) => proof).length} of ${this.#cases.length} findings confirmed`;
      if (status !== lastStatus) this.#options.progress?.(status);
      lastStatus = status;

      const goals = this.#goals();
      if (goals.screens.size === 0 || this.#timeSpent() > FINDINGS_SHARE) await this.#trySuspects();
      if (this.#timeSpent() > LAUNCHER_SHARE && turn++ % MOVES_PER_ENTRANCE === 0) await this.#tryEntrance(explorer, goals);
      if ((await explorer.advance(goals)) || (await this.#tryEntrance(explorer, goals))) continue;
      if (round++ === MAX_ROUNDS || goals.screens.size === 0) break;
      explorer.startOver();
    }
    return true;
  }

  /** Starts the next exported activity that has a finding and has not been seen. Returns false if there is none. */
  async #tryEntrance(explorer: Explorer, { screens }: Goals): Promise<boolean> {
    const next = [...screens].find((name) => this.#entrances.has(name) && !this.#walk.activitiesSeen.has(name));
    if (next === undefined) return false;
    this.#entrances.delete(next);
    await explorer.enter(next);
    return true;
  }

  async #examine(): Promise<void> {
    const trail = [...this.#walk.trail];
    const { step, screen, readings } = this.#walk.now;
    if (screen.activity === undefined) return;
    const justChanged = differences(trail.at(-2)?.readings ?? new Map(), readings);
    const attempt = JSON.stringify(step);
    const due = this.#openCases().filter(({ finding, attempts }) => {
      const names = attempts.has(attempt) ? [] : changedState(finding, trail);
      return names.some((name) => attempts.size === 0 || justChanged.includes(name));
    });
    if (due.length === 0 && this.#options.survey) await this.#survey.check();
    for (const item of due) {
      if (this.#timeSpent() >= 1) return;
      item.attempts.add(attempt);
      await this.#tryFinding(item, trail);
    }
  }

  async #tryFinding(item: Case, trail: Moment[]): Promise<void> {
    let routes = routesAlong(trail);
    for (const restart of restartsFor(item.finding)) {
      const evidence = await this.#firstTrial(routes, hypothesisFor(item.finding, restart));
      if (!evidence) continue;
      if (this.#options.survey) this.#survey.note(evidence.trail, restart, evidence);
      if (showsLoss(evidence)) {
        item.proof = evidence;
        return this.#survey.explain(evidence);
      }
      const isOnItsScreen = item.finding.screens.some((screen) => screen === evidence.trail.at(-1)?.screen.activity);
      if (isOnItsScreen && changePointRan(item.finding, evidence.trail)) item.survived.set(restart, evidence);
      routes = [evidence.trail.map(({ step }) => step)];
    }
  }

  async #trySuspects(): Promise<void> {
    for (const suspect of this.#survey.takeSuspects()) {
      if (this.#survey.isExplained(suspect)) continue;
      const evidence = await this.#firstTrial(suspect.routes, suspect.hypothesis);
      if (evidence && showsLoss(evidence)) this.#sightings.set(suspect, evidence);
    }
  }

  /** The trial along the first route that sets it up. */
  async #firstTrial(routes: Step[][], hypothesis: Hypothesis): Promise<Evidence | undefined> {
    for (const route of routes) {
      if (this.#timeSpent() >= 1) break;
      const evidence = await runTrial(this.#walk, this.#options.manifest, route, hypothesis);
      if (evidence) return evidence;
    }
    return undefined;
  }

  #shrink(evidence: Evidence): Promise<Evidence> {
    const retry = (route: Step[]): Promise<Evidence | undefined> => this.#firstTrial([route], evidence.hypothesis);
    return shrink(evidence, retry, () => this.#timeSpent() < 1);
  }
}

/** Throws `AppCrash` or `DeviceFailure` only if the app cannot be launched at all. */
export function inquire(device: Device, options: InquiryOptions): Promise<Outcome> {
  return new Inquiry(device, options).run();
}
