/**
 * Reports state in static fields, singletons, injected objects and the Application, all of which end with the process.
 *
 * The system then makes only the top screen again. So besides what a screen changes and uses itself, it loses whatever an
 * earlier screen left there for it. That takes facts from two screens, which are gathered here and joined at the end.
 */
import { type Cell, fieldOf, type Step, type Thing } from '../../flow/heap.ts';
import { simpleName } from '../../flow/names.ts';
import type { Field, Type } from '../../flow/program.ts';
import { isViewModel } from '../../platform/jetpack.ts';
import { isLazyInitialisation } from '../changes.ts';
import type { AppCode } from '../code.ts';
import { type Draft, ownPath, placeOf, point, PROCESS_DEATH } from '../draft.ts';
import type { TracePoint } from '../finding.ts';
import { handOverFix, singletonFix } from '../fixes/singleton-fixes.ts';
import { fillsCache, isEntered, isLoaded, isStoredToo, lastingLosses } from '../jetpack/lasting.ts';
import { describeLoss, type Description } from '../jetpack/wording.ts';
import { isReset } from '../makeup.ts';
import { Framework } from '../screen/framework.ts';
import { type Screen, STARTUP } from '../screen/screen.ts';
import { isData, ownedCells } from '../variables.ts';

/** What one screen does to a field that others may share. */
interface Handling {
  screen: string;
  /** Set if the user's action writes it. */
  write?: Pick<Draft, 'severity'> & Description;
  /** Set if a new instance of the screen needs it, and does not load it. */
  read?: TracePoint;
}

const MAX_WRITES = 100;

/** Dagger and Hilt generate a factory for each class that they can inject. */
const isInjected = (type: Type): boolean =>
  type.is('android.app.Application') || type.program.type(`${type.name}_Factory`).definition !== undefined;

/** The static fields, and the objects that only a process has one of. Data belongs to the field that holds it. */
export function singletonsOf(screen: Screen): Thing[] {
  const { solver, supplied } = screen.framework;
  const instances = [...solver.statics.cells.values()].filter((cell) => fieldOf(cell)?.type === fieldOf(cell)?.owner.name);
  const singletons = instances.flatMap(({ things }) => things).filter(({ origin, type }) => origin && !type.is('java.lang.Enum'));
  const injected = supplied.filter(({ type }) => !isViewModel(type) && isInjected(type));
  return [solver.statics, ...singletons, ...injected];
}

function writeOf(screen: Screen, field: Field, cells: Cell[]): Handling['write'] {
  const writes = cells.flatMap((cell) => cell.writes.filter((step) => cell === cells[0] || step.external));
  const changes = screen
    .occurrences(writes, ['event'])
    .filter(({ step }) => !isReset(step) && !isLazyInitialisation(step) && step.frame.body.method.name !== '<init>')
    .slice(0, MAX_WRITES)
    .filter((change) => ownPath(screen, change).length > 0 && !isStoredToo(screen, change) && !fillsCache(change, cells));
  if (changes.length === 0) return undefined;
  const isInput = field.type !== 'boolean' && changes.some((change) => isEntered(screen, change, cells));
  const isWeak = changes.every(
    (change) => change.step.node.inputs[0].kind === 'constant' || change.step.external || change.entry.gesture === 'touch',
  );
  return { severity: isInput ? 'error' : isWeak ? 'note' : 'warning', ...describeLoss(screen, field, changes) };
}

function readOf(screen: Screen, cells: Cell[]): Handling['read'] {
  const isWrite = (step: Step): boolean => screen.runsIn(step, STARTUP) && step.frame.body.method.name !== '<init>';
  if (!screen.restarts.includes('process-death') || screen.activity.launcher !== undefined) return undefined;
  if (cells.some(({ writes }) => writes.some(isWrite)) || isLoaded(screen, cells)) return undefined;
  const reads = screen.occurrences(cells[0].reads, STARTUP).filter((read) => screen.isImmediate(read));
  // A screen that can leave at start may be doing so because it finds nothing there.
  if (reads.some((read) => screen.closesScreen(read))) return undefined;
  const step = reads.map((read) => ownPath(screen, read).at(0)).find(Boolean);
  return step && point(screen, 'use', step, `${placeOf(step)} reads it as the screen is made again, and finds its first value`);
}

export class Singletons {
  private readonly code: AppCode;
  private readonly handlings = new Map<Field, Handling[]>();

  constructor(code: AppCode) {
    this.code = code;
  }

  /** What a screen loses of its own changes. Notes what it shares with other screens, too. */
  check(screen: Screen): Draft[] {
    const holders = singletonsOf(screen);
    for (const root of holders.flatMap(({ cells }) => [...cells.values()])) this.note(screen, root);
    const losses = holders.flatMap((holder) => lastingLosses(screen, holder));
    return losses
      .filter(({ variable: { field } }) => !holders.some(({ type }) => type.name === field.type))
      .map(({ variable, changes, severity }) => {
        const described = describeLoss(screen, variable.field, changes);
        return {
          ...described,
          rule: 'lost-singleton',
          severity,
          reason: 'It is kept only in memory, which outlives rotation but not the process.',
          trace: [...described.trace, PROCESS_DEATH],
          fix: singletonFix(screen, variable.field),
        };
      });
  }

  /** What one screen leaves for another, with the screens that miss it. */
  handOvers(): { screen: string; draft: Draft }[] {
    const pairs = [...this.handlings].flatMap(([field, handlings]) =>
      handlings.flatMap(({ screen, read }) => {
        const writer = handlings.find((other) => other.write && other.screen !== screen);
        return read && writer ? [{ field, screen, read, from: writer.screen, write: writer.write! }] : [];
      }),
    );
    const loaded = pairs.length > 0 ? this.setByApplication() : undefined;
    return pairs
      .filter(({ field }) => !loaded!.has(field))
      .map(({ field, screen, read, from, write }) => ({
        screen,
        draft: {
          ...write,
          rule: 'lost-singleton',
          reason: `${simpleName(from)} sets it in memory, but after process death only ${simpleName(screen)} is made again.`,
          trace: [...write.trace, PROCESS_DEATH, read],
          fix: handOverFix(this.code, field, from, screen),
        },
      }));
  }

  private note(screen: Screen, root: Cell): void {
    const field = fieldOf(root);
    if (!field || !this.code.ownsField(root) || !isData(screen, this.code.program.type(field.type))) return;
    const cells = ownedCells(screen, root);
    const handling = { screen: screen.name, write: writeOf(screen, field, cells), read: readOf(screen, cells) };
    if (handling.write || handling.read) this.handlings.set(field, [...(this.handlings.get(field) ?? []), handling]);
  }

  /** The fields that the Application sets in every new process. */
  private setByApplication(): Set<Field> {
    const { application } = this.code.app.manifest;
    if (application === undefined || !this.code.isAnalysed(this.code.classNamed(application))) return new Set();
    const { solver } = new Framework(this.code, this.code.classNamed(application));
    solver.solve();
    const frames = solver.frames.filter(({ body }) => !/^<(cl)?init>$/.test(body.method.name));
    return new Set(frames.flatMap(({ body }) => body.nodes.flatMap((node) => (node.kind === 'put' ? [node.operand] : []))));
  }
}
