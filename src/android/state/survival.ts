/** Finds the save and restore points of state: where its value goes to, and comes from, something that outlives the screen. */
import { type Cell, objectsOf, type Step, stringsOf, type Thing } from '../flow/heap.ts';
import { sliceBack, sliceForward } from '../flow/slice.ts';
import { BUNDLE, FRAGMENT, isComponent } from '../platform/classes.ts';
import { NAV_ARGS } from '../platform/jetpack.ts';
import type { Phase } from '../platform/lifecycle.ts';
import { accessOf, type Store } from '../platform/storage.ts';
import { consumesState, handleAccess } from './jetpack/saved-state.ts';
import { type Occurrence, once, type Screen, STARTUP } from './screen/screen.ts';

/** `bundle` is the saved instance state, and `memory` any object that outlives the activity. */
export type Keeper = Store | 'arguments' | 'memory';

export interface Transfer extends Occurrence {
  keeper: Keeper;
}

const LEAVING: readonly Phase[] = ['save', 'retain', 'pause', 'stop', 'destroy'];
const KEEPER_OF_PHASE: Partial<Record<Phase, Keeper>> = { save: 'bundle', retain: 'memory' };
const ARGUMENTS = /^(get|require)Arguments$/;

const isPut = ({ external }: Step): boolean => external?.name.startsWith('put') ?? false;
const comesFrom = ({ receivers }: Step, getter: RegExp): boolean =>
  receivers.some(({ origin }) => getter.test(origin?.external?.name ?? ''));

/** Whether a step adds to a fragment's own arguments. R8 inlines their getter, which leaves a read of the library's field. */
export function putsIntoArguments(step: Step): boolean {
  if (!isPut(step) || step.isStatic) return false;
  const [{ kind, operand }] = step.node.inputs;
  const isField = kind === 'get' && operand.type === BUNDLE && operand.owner.name === FRAGMENT;
  return isField || comesFrom(step, ARGUMENTS);
}

/** The activity's Intent outlives rotation. The system has its own copy, though, and a new process gets that. */
export const putsIntoOwnIntent = (step: Step): boolean => isPut(step) && comesFrom(step, /^getIntent$/);

export function keysOf(step: Step): string[] {
  return step.external && accessOf(step.external)?.keyed ? stringsOf(step.argument(0)) : [];
}

export function isDurable(keeper: Keeper): boolean {
  return keeper === 'preferences' || keeper === 'database' || keeper === 'file';
}

class Survival {
  /** The objects that a static field, a retained fragment or unanalysed code holds on to. */
  readonly lasting = new Set<Thing>();
  /** The steps that write to anything that outlives the screen, the saved instance state aside. */
  readonly stores: Step[];
  /** Those of them whose value outlives the process too. */
  readonly storesBeyondProcess: Step[];
  private readonly screen: Screen;
  private readonly bundled = new Map<Cell, boolean>();

  constructor(screen: Screen) {
    this.screen = screen;
    const { solver } = screen.framework;
    const retained = screen.callsTo(({ name }) => name === 'setRetainInstance').flatMap((step) => objectsOf(step.receivers));
    for (const thing of [solver.statics, ...retained, ...screen.framework.supplied]) this.lasting.add(thing);
    const stores = new Set<Step>();
    for (const thing of this.lasting) {
      for (const cell of thing.cells.values()) {
        for (const held of objectsOf(cell.things)) if (!isComponent(held.type)) this.lasting.add(held);
        for (const step of cell.writes) stores.add(step);
      }
    }
    for (const step of screen.externalCalls) if (this.keeperWritten(step)) stores.add(step);
    this.stores = [...stores];
    this.storesBeyondProcess = this.stores.filter((step) => this.keeperWritten(step) !== 'memory');
  }

  /** Where the value of `cells` goes while the screen is left. */
  savesOf(cells: readonly Cell[]): Transfer[] {
    const { screen } = this;
    const reads = cells.flatMap((cell) => cell.reads);
    const saves: Transfer[] = [];
    for (const entry of new Set(screen.occurrences(reads, LEAVING).map((read) => read.entry))) {
      const frames = screen.framesOf(entry);
      const within = ({ frame }: Step): boolean => frames.has(frame);
      for (const step of sliceForward(reads.filter(within), { within, through: () => true, control: true }).steps) {
        const isResult = step.node.kind === 'return' && step.frame === entry.frame;
        const isState = isResult || (step.external !== undefined && accessOf(step.external)?.store === 'bundle');
        const keeper = this.keeperWritten(step) ?? (isState ? KEEPER_OF_PHASE[entry.phase] : undefined);
        if (keeper) saves.push({ entry, step, keeper });
      }
    }
    return saves;
  }

  /** Where the values come from that a new instance writes to `cells`. */
  restoresOf(cells: readonly Cell[]): Transfer[] {
    const { screen } = this;
    const within = (step: Step): boolean => screen.runsIn(step, STARTUP);
    const writes = cells.flatMap((cell) => cell.writes).filter(within);
    const { steps } = sliceBack(writes, { within, through: (cell) => !this.lasting.has(cell.owner), control: true });
    return [...steps].flatMap((step) => {
      const keeper = this.keeperRead(step);
      return keeper ? [{ ...screen.occurrences([step], STARTUP)[0], keeper }] : [];
    });
  }

  isRestoredFromBundle(cells: readonly Cell[]): boolean {
    const isRestored = this.bundled.get(cells[0]) ?? this.restoresOf(cells).some(({ keeper }) => keeper === 'bundle');
    this.bundled.set(cells[0], isRestored);
    return isRestored;
  }

  /** Whether a value is the saved state that the framework passes to a new instance. */
  isSavedState({ frame, node }: Step): boolean {
    const { savedStates } = this.screen.framework.callbacks;
    const isState = (thing: Thing): boolean =>
      savedStates.has(thing) ||
      consumesState(thing.origin?.external) ||
      (thing.type.is(BUNDLE) && (thing.origin?.input(0).some((outer) => savedStates.has(outer)) ?? false));
    return frame.values[node.id].some(isState);
  }

  /** Whether the app hands the whole object to a library that saves annotated fields. */
  isSavedByLibrary(holder: Thing): boolean {
    const takesBoth = this.screen.callsTo(({ parameters }) => parameters.length === 2 && parameters[1] === BUNDLE);
    return takesBoth.some((step) => this.screen.runsIn(step, ['save']) && step.argument(0).includes(holder));
  }

  keeperWritten(step: Step): Keeper | undefined {
    const access = step.external && accessOf(step.external);
    if (access?.writes && access.store !== 'bundle') return access.store;
    if (handleAccess(step) === 'write' || step.external?.name === 'setArguments') return 'arguments';
    if (putsIntoArguments(step)) return 'arguments';
    if (putsIntoOwnIntent(step)) return 'memory';
    return step.writes.some(({ owner }) => this.lasting.has(owner)) ? 'memory' : undefined;
  }

  keeperRead(step: Step): Keeper | undefined {
    const { external, frame, node, reads } = step;
    const access = external && accessOf(external);
    if (access && !access.writes && access.store !== 'bundle') return access.store;
    if (handleAccess(step) === 'read') return 'arguments';
    if (external && (external.name === 'getIntent' || ARGUMENTS.test(external.name))) return 'arguments';
    if (reads.some(({ owner }) => owner.type.is(NAV_ARGS))) return 'arguments';
    if (external?.name.startsWith('getLast') && external.name.endsWith('NonConfigurationInstance')) return 'memory';
    // State comes through a getter, or as the framework's own Parcelable. A mere test for null restores nothing.
    const readsState = (external && !access?.writes) || node.kind === 'cast';
    if (readsState && node.inputs.length > 0) {
      const isSuperCall = node.kind === 'call' && node.operand.dispatch === 'super';
      if (!isSuperCall && node.inputs.some((input) => this.isSavedState(frame.step(input)))) return 'bundle';
    }
    const isSetByScreen = ({ writes }: Cell): boolean => writes.some((write) => this.screen.entriesOf(write).length > 0);
    return reads.some((cell) => this.lasting.has(cell.owner) && isSetByScreen(cell)) ? 'memory' : undefined;
  }
}

export const survivalOf = once((screen: Screen) => new Survival(screen));
