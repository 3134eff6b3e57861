/**
 * Explores an app by building a map of its places, where a place is a window with a certain set of controls.
 *
 * Each turn takes the best untried move on the whole map. A move scores by its appeal and by whether the plan names it, less
 * the cost of getting to it, and less again when its like has led nowhere. The way there is over known edges if there is one,
 * and otherwise from a fresh launch along a route by which the place was found. So the plan guides the search and never
 * scripts it: a first-run dialog or an empty list is only one more place to explore.
 */
import type { Gesture } from '../state/finding.ts';
import { makesGesture } from './claims.ts';
import { afresh, formFilling, type Move, movesOn } from './moves.ts';
import type { Waypoint } from './plan.ts';
import { routesAlong } from './routes.ts';
import { controlsOf } from './screen.ts';
import { opensOptionsMenu, type Step } from './steps.ts';
import { unlessAppFails } from './trial.ts';
import type { Walk } from './walk.ts';

/** A longer trail makes the routes that are cut from it slow to check. */
const MAX_TRAIL = 60;
const MAX_SEARCHES = 2;

// The parts of a move's score, on the scale of its appeal.
const PLAN_BONUS = 1.5;
const GOAL_BONUS = 0.4;
const EFFORT_COST = 0.17;
const STEP_COST = 0.08;
const LAUNCH_COST = 5 * STEP_COST;
const DULL_COST = 0.3;

interface Place {
  activity: string | undefined;
  moves: Map<string, Move>;
  /** Where each move that was made here led, the last time. */
  edges: Map<Move, Place>;
  /** The ways here from a launch that have not failed yet. */
  routes: Step[][];
  /** How many trails have been cut into routes for it. */
  searches: number;
}

/** What the search is after. */
export interface Goals {
  /** The weightiest first. */
  waypoints: (Waypoint & { weight: number })[];
  screens: ReadonlySet<string>;
}

/** Looks at the app after each move. It may restart the app, and even launch it again. */
export type Observer = () => Promise<void>;

function matches(move: Move, gesture: Gesture): boolean {
  const { action, context } = move;
  if (opensOptionsMenu(action)) return ['options-item', 'context-item', 'menu-item'].includes(gesture.kind);
  if (action.kind === 'open-drawer') return gesture.kind === 'menu-item';
  if (action.kind === 'long-press' && gesture.kind === 'context-item') return true;
  if ((action.kind === 'long-press') !== gesture.kind.endsWith('long-click')) return false;
  if (makesGesture(action, gesture)) return true;
  const list = gesture.kind.startsWith('item-') ? gesture.widget?.idName : undefined;
  const handler = gesture.widget?.idName === undefined ? gesture.callback?.class : undefined;
  return context.some((name) => name === list || name === handler);
}

/** Numbers in [0, 1) from a linear congruential generator. */
function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export class Explorer {
  readonly #walk: Walk;
  readonly #observe: Observer;
  readonly #random: () => number;
  readonly #places = new Map<string, Place>();
  readonly #tried = new Set<string>();
  /** The controls that each family of moves has led to. */
  readonly #outcomes = new Set<string>();
  /** By family: how many of its moves found nothing new. */
  readonly #dull = new Map<string, number>();
  /** By activity: how many moves were made on it. */
  readonly #effort = new Map<string | undefined, number>();

  constructor(walk: Walk, seed: number, observe: Observer) {
    this.#walk = walk;
    this.#observe = observe;
    this.#random = seededRandom(seed);
  }

  /** Launches the app. Unlike later launches, this one throws if it fails. */
  async start(): Promise<void> {
    await this.#walk.take({ kind: 'launch' });
    this.#here();
  }

  /** Starts the app at an exported activity, which puts that on the map. */
  async enter(activity: string): Promise<void> {
    if (await unlessAppFails(() => this.#walk.take({ kind: 'launch', activity }))) this.#here();
  }

  /** Makes one new move. Returns false when none is left. */
  async advance(goals: Goals): Promise<boolean> {
    const ways = this.#waysFromHere();
    const choice = this.#choose(goals, ways);
    if (!choice) return false;
    const { place, move } = choice;
    const hasArrived = await unlessAppFails(() => this.#travel(place, ways.get(place)));
    if (!hasArrived) {
      if (!ways.has(place)) place.routes.shift();
      return true;
    }
    this.#tried.add(move.key);
    this.#effort.set(place.activity, (this.#effort.get(place.activity) ?? 0) + 1);
    const known = this.#places.size;
    const isMade = await unlessAppFails(() => this.#make(place, move));
    // Each row of a list may open a dialog of its own name, with the same controls as all the others.
    const outcome = `${move.family} ${this.#walk.now.screen.activity} ${controlsOf(this.#walk.now.screen)}`;
    const isDull = this.#places.size === known || this.#outcomes.has(outcome);
    if (isDull) this.#dull.set(move.family, (this.#dull.get(move.family) ?? 0) + 1);
    this.#outcomes.add(outcome);
    if (isMade) await this.#observe();
    return true;
  }

  /** Makes every move new again. The app's data has changed since they were tried, so some now lead elsewhere. */
  startOver(): void {
    this.#tried.clear();
  }

  /** The current place, which this adds to the map. */
  #here(): Place {
    const { screen, place: key } = this.#walk.now;
    let place = this.#places.get(key);
    if (!place) {
      place = { activity: screen.activity, moves: new Map(), edges: new Map(), routes: [], searches: 0 };
      this.#places.set(key, place);
    }
    if (place.routes.length === 0 && place.searches++ < MAX_SEARCHES) place.routes = routesAlong(this.#walk.trail);
    for (const move of screen.activity === undefined ? [] : movesOn(this.#walk.now)) {
      if (!place.moves.has(move.key)) place.moves.set(move.key, { ...move, appeal: move.appeal + this.#random() / 20 });
    }
    return place;
  }

  /** The moves that lead to each place that can be reached without a launch. */
  #waysFromHere(): Map<Place, Move[]> {
    if (!this.#walk.isOnTrack || this.#walk.trail.length > MAX_TRAIL) return new Map();
    const ways = new Map<Place, Move[]>([[this.#here(), []]]);
    for (const [place, way] of ways) {
      for (const [move, next] of place.edges) if (!ways.has(next)) ways.set(next, [...way, move]);
    }
    return ways;
  }

  #choose(goals: Goals, ways: Map<Place, Move[]>): { place: Place; move: Move } | undefined {
    let best: { place: Place; move: Move; score: number } | undefined;
    for (const place of this.#places.values()) {
      const way = ways.get(place);
      if (!way && place.routes.length === 0) continue;
      const cost = way ? way.length * STEP_COST : LAUNCH_COST + place.routes[0].length * STEP_COST;
      const waypoints = goals.waypoints.filter(({ screen }) => screen === place.activity);
      const isGoal = place.activity !== undefined && goals.screens.has(place.activity);
      const worth = (isGoal ? GOAL_BONUS : 0) - cost - EFFORT_COST * Math.log2(1 + (this.#effort.get(place.activity) ?? 0));
      for (const move of place.moves.values()) {
        if (this.#tried.has(move.key)) continue;
        const guidance = PLAN_BONUS * (waypoints.find(({ gesture }) => matches(move, gesture))?.weight ?? 0);
        const score = worth + move.appeal + guidance - DULL_COST * (this.#dull.get(move.family) ?? 0);
        if (!best || score > best.score) best = { place, move, score };
      }
    }
    return best;
  }

  async #travel(goal: Place, way: Move[] | undefined): Promise<boolean> {
    if (!way) return (await this.#walk.follow(goal.routes[0])) && this.#here() === goal;
    for (const move of way) {
      const from = this.#here();
      const expected = from.edges.get(move);
      if (!(await this.#make(from, move)) || this.#here() !== expected) return false;
    }
    return true;
  }

  async #make(from: Place, move: Move): Promise<boolean> {
    const walk = this.#walk;
    from.edges.delete(move);
    if (move.submits) for (const typing of formFilling(walk.now.screen)) await walk.take(typing);
    if (!(await walk.take(afresh(move.action, walk.now.screen)))) return false;
    if (walk.now.screen.activity === undefined) await walk.take({ kind: 'reopen' });
    const known = this.#places.size;
    const next = this.#here();
    from.edges.set(move, next);
    // Until Back has been tried on a new place, it is taken to undo the move that led there.
    const back = [...next.moves.values()].find(({ action }) => action.kind === 'back');
    if (this.#places.size > known && back) next.edges.set(back, this.#behind(next) ?? from);
    return true;
  }

  /** The last window of an activity that was seen before `place`, since dialogs and menus close when they are used. */
  #behind(place: Place): Place | undefined {
    const moment = this.#walk.trail.findLast(
      ({ screen, place: key }) => screen.window === 'activity' && this.#places.get(key) !== place,
    );
    return moment && this.#places.get(moment.place);
  }
}
