/**
 * Finds a screen's KR data: the fields that the user changes and that the screen goes on to use.
 *
 * A holder is an object that dies with the screen and has behaviour: a component, an adapter, a listener or a presenter.
 * A variable is one of its fields together with the data objects that the field owns, to a bounded depth, so that
 * `mTime.set(…)` through any alias is a change to `mTime`.
 */
import { type Cell, CONTENTS, fieldOf, objectsOf, type Step, type Thing } from '../flow/heap.ts';
import { isPrimitive } from '../flow/names.ts';
import { isDominatedBy, type Lineage, lineageOf } from '../flow/order.ts';
import type { Field, Type } from '../flow/program.ts';
import { sliceForward } from '../flow/slice.ts';
import {
  ARRAY_ADAPTER,
  CONTEXT,
  DIALOG,
  IMMUTABLE_CLASSES,
  hasAncestor,
  isAdapter,
  isComponent,
  isFragment,
  VALUE_CLASSES,
  VIEW,
} from '../platform/classes.ts';
import { isObservable } from '../platform/jetpack.ts';
import { inputViewOf } from '../platform/views.ts';
import { dialogOpeners, isInManagedDialog, opensDialog, userChanges } from './changes.ts';
import { isComposing } from './compose/lambdas.ts';
import { isReset, makeupOf, mirrorsPermission } from './makeup.ts';
import type { Entry } from './screen/entry.ts';
import { type Occurrence, once, type Screen, STARTUP } from './screen/screen.ts';
import { survivalOf } from './survival.ts';

export interface Variable {
  holder: Thing;
  field: Field;
  /** The field's own cell, then those of the objects that it owns. */
  cells: Cell[];
  changes: Occurrence[];
  /** A read that can see the change from a later callback. */
  use: Occurrence;
  /** Everything that is computed from such reads. */
  effects: Set<Step>;
}

const MAX_DEPTH = 3;
/** What its author calls a cache is one. */
const CACHE = /cache$/i;
const IGNORED_USES = /^(android\.util\.Log|java\.(lang|util)\.|java\.io\.PrintStream|kotlin\.|timber\.)/;
/** What a data class may extend or implement, and the parts of Java's library that are behaviour instead. */
const DATA_SUPERTYPES = /^(java\.(lang|io|util)\.|android\.os\.Parcelable$|kotlin\.jvm\.internal\.markers)/;
const BEHAVIOUR = /Runnable|Thread|Task|Observer|Callable|Closeable/;

/** Whether objects of this class are data: they extend nothing of the framework's, and no view is among their fields. */
export const isData = once(isDataClass);

function isDataClass(type: Type, screen: Screen): boolean {
  const { code } = screen;
  const element = type.name.replace(/(\[\])+$/, '');
  if (element !== type.name) return isData(screen, code.program.type(element));
  if (isPrimitive(type.name) || hasAncestor(type, VALUE_CLASSES) || isObservable(type)) return true;
  if (!code.isAnalysed(type) || type.isInterface) return false;
  return [...type.ancestors].every((ancestor) => {
    if (!code.isAnalysed(ancestor)) return DATA_SUPERTYPES.test(ancestor.name) && !BEHAVIOUR.test(ancestor.name);
    return ![...ancestor.fields.values()].some(
      (field) => !isOuterReference(field) && isPartOfScreen(code.program.type(field.type)),
    );
  });
}

/** An ArrayAdapter is a list as well as an adapter. */
const holdsData = (screen: Screen, type: Type): boolean => isData(screen, type) || type.is(ARRAY_ADAPTER);

const isPartOfScreen = (type: Type): boolean => isComponent(type) || isAdapter(type) || type.is(CONTEXT);

const isOuterReference = ({ name }: Field): boolean => name.startsWith('this$');

/** Whether a field holds a collection of views, fragments or adapters. */
function holdsOnlyHandles({ things }: Cell): boolean {
  const collections = things.filter(({ type }) => type.isAny(['java.util.Collection', 'java.util.Map']));
  const elements = collections.flatMap((box) => objectsOf(box.cells.get(CONTENTS)?.things ?? []));
  return elements.length > 0 && elements.every(({ type }) => isPartOfScreen(type));
}

/** Whether the object is made with the screen, as opposed to for one row, one task or one plain dialog. */
export function livesWithScreen(screen: Screen, thing: Thing, asking: readonly Thing[] = []): boolean {
  if (thing === screen.framework.activity || isFragment(thing.type) || asking.includes(thing)) return true;
  if (!thing.origin) return false;
  const made = screen.occurrences([thing.origin], ['event', ...STARTUP]);
  if (made.some(isInManagedDialog)) return true;
  if (thing.type.is(DIALOG)) return false;
  return made.some((making) => {
    const { phase, frame } = making.entry;
    const maker = frame.receiver!;
    if (phase === 'event' || phase === 'other' || !screen.isImmediate(making)) return false;
    return !isComponent(maker.type) || maker.origin === thing.origin || livesWithScreen(screen, maker, [...asking, thing]);
  });
}

function holdersOf(screen: Screen): Thing[] {
  const { lasting } = survivalOf(screen);
  const receivers = new Set(screen.framework.solver.frames.map(({ receiver }) => receiver));
  return [...receivers].filter(
    (thing): thing is Thing =>
      thing !== undefined &&
      !thing.opaque &&
      !(thing.origin && isComposing(thing.origin.frame)) &&
      (!lasting.has(thing) || isFragment(thing.type)) &&
      !isData(screen, thing.type) &&
      livesWithScreen(screen, thing),
  );
}

export function ownedCells(screen: Screen, root: Cell): Cell[] {
  const { lasting } = survivalOf(screen);
  const depths = new Map([[root, 0]]);
  for (const [cell, depth] of depths) {
    if (depth === MAX_DEPTH) break;
    for (const thing of objectsOf(cell.things)) {
      if (lasting.has(thing) !== lasting.has(root.owner) || !thing.origin || !holdsData(screen, thing.type)) continue;
      for (const owned of thing.cells.values()) {
        const field = fieldOf(owned);
        const isOwned = field
          ? !isAdapter(thing.type) && isData(screen, screen.code.program.type(field.type))
          : !IMMUTABLE_CLASSES.test(thing.type.name);
        if (isOwned && !depths.has(owned)) depths.set(owned, depth + 1);
      }
    }
  }
  return [...depths.keys()];
}

/** Whether every way to a read writes the field first, so that the read never sees an older value. */
function isOverwrittenBefore(
  screen: Screen,
  read: Step,
  writes: Lineage,
  isDialogLocal: boolean,
  seen = new Set<Step>(),
): boolean {
  if (seen.has(read) || isDominatedBy(read, writes)) return true;
  seen.add(read);
  const { callers } = read.frame;
  // The framework builds a managed dialog again without the code that came before showDialog.
  if (callers.length > 0) {
    return callers.every(
      (call) => call.external?.name !== 'showDialog' && isOverwrittenBefore(screen, call, writes, isDialogLocal, seen),
    );
  }
  const entry = screen.entries.find(({ frame }) => frame === read.frame);
  if (!entry || entry.phase === 'create' || entry.phase === 'destroy') return true;
  if (entry.gesture === 'context-item')
    return screen.entries.some((other) => other.gesture === 'long-click' && writes.has(other.frame));
  const openers = dialogOpeners(screen, entry);
  return (
    openers.length > 0 && (isDialogLocal || openers.every(({ step }) => isOverwrittenBefore(screen, step, writes, false, seen)))
  );
}

/** Whether an event leaves a value in or outside a fragment that it opens, for the fragment to read as it is created. */
function handsOver(screen: Screen, change: Occurrence, read: Occurrence): boolean {
  return isFragment(read.entry.frame.receiver!.type) && screen.runsWith(change, [...read.entry.origins]);
}

/** The reads that can see what an earlier callback wrote. */
function exposedReads(screen: Screen, cells: Cell[], changes: Occurrence[]): Occurrence[] {
  const [root] = cells;
  const overwrites = lineageOf([
    ...root.writes,
    ...cells.flatMap(({ writes }) => writes.filter((step) => step.external && isReset(step))),
  ]);
  const isCounted = (change: Occurrence): boolean => isPrimitive(fieldOf(root)!.type) && makeupOf(screen, change).cells.has(root);
  const isDialogLocal = changes.every(
    (change) => !isCounted(change) && (dialogOpeners(screen, change.entry).length > 0 || opensDialog(screen, change)),
  );
  // A composable runs again, as for the next destination, and then finds what has changed outside the composition.
  const isRecomposed = ({ entry }: Occurrence): boolean =>
    entry.isComposed === true && survivalOf(screen).lasting.has(root.owner);
  const isLater = (read: Occurrence): boolean =>
    read.entry.phase !== 'create' ||
    isRecomposed(read) ||
    !screen.isImmediate(read) ||
    changes.some((change) => handsOver(screen, change, read));
  return screen.occurrences(root.reads, ['event', 'pause', 'stop', 'save', 'retain', 'destroy', ...STARTUP]).filter((read) => {
    if (!isLater(read)) return false;
    if (read.entry.phase === 'create' || read.entry.phase === 'destroy') return !isDominatedBy(read.step, overwrites);
    return !isOverwrittenBefore(screen, read.step, overwrites, isDialogLocal);
  });
}

/** Whoever reads an observable at start is told of every later change. */
function observations(screen: Screen, cells: Cell[]): Occurrence[] {
  const reads = cells.flatMap(({ owner, reads }) => (isObservable(owner.type) ? reads : []));
  return screen.occurrences(reads, STARTUP);
}

/** The reads by which a new instance fills its views. They show the first value where the old instance showed the change. */
function firstShowings(screen: Screen, root: Cell): Occurrence[] {
  return screen.occurrences(root.reads, ['create']).filter(({ step }) => {
    const { cells } = sliceForward([step], { through: (cell) => !fieldOf(cell) && !cell.owner.type.is(VIEW) });
    const isShownAgain = ({ writes }: Cell): boolean => writes.some((write) => screen.runsIn(write, ['event']));
    return [...cells].some((cell) => cell.key === 'text' && !inputViewOf(cell.owner.type) && isShownAgain(cell));
  });
}

/** Whether a collection is only ever filled, read and emptied by the same events. */
function isScratch(screen: Screen, cells: Cell[], changes: Occurrence[], reads: Occurrence[]): boolean {
  const clears = cells.flatMap(({ writes }) => writes.filter((step) => step.external && isReset(step)));
  const fills = changes.filter(({ step }) => !isReset(step));
  return (
    fills.every((fill) => screen.runsWith(fill, clears)) && reads.every((read) => fills.some(({ entry }) => entry === read.entry))
  );
}

function isEffect({ node, external, frame }: Step): boolean {
  if (external) return !IGNORED_USES.test(external.owner.name);
  return node.kind === 'if' || node.kind === 'switch' || (node.kind === 'return' && frame.callers.every((call) => call.external));
}

/** A fragment is made again by its empty constructor, so what an event gives to a new one is a change too. */
function changesOf(screen: Screen, cells: Cell[]): Occurrence[] {
  const [{ owner }] = cells;
  const isBirth = ({ frame }: Step): boolean => frame.body.method.name === '<init>' && frame.receiver === owner;
  const isGiven = ({ node }: Step): boolean =>
    isFragment(owner.type) &&
    node.kind === 'put' &&
    node.inputs[0].kind === 'parameter' &&
    screen.callsTo(({ name }) => name === 'setFragmentFactory').length === 0;
  return userChanges(screen, cells).filter(({ step }) => !isBirth(step) || isGiven(step));
}

export function variableOf(screen: Screen, holder: Thing, field: Field, root: Cell): Variable | undefined {
  if (!screen.code.ownsField(root) || !holdsData(screen, screen.code.program.type(field.type))) return undefined;
  if (CACHE.test(field.name) || CACHE.test(field.type) || isOuterReference(field) || holdsOnlyHandles(root)) return undefined;
  const cells = ownedCells(screen, root);
  const changes = changesOf(screen, cells);
  if (changes.length === 0 || (field.type === 'boolean' && mirrorsPermission(screen, root))) return undefined;
  const reads = [...exposedReads(screen, cells, changes), ...observations(screen, cells)];
  if (reads.length === 0) reads.push(...firstShowings(screen, root));
  if (isScratch(screen, cells, changes, reads)) return undefined;
  const through = (cell: Cell): boolean => (fieldOf(cell) ? cells.includes(cell) : !cell.owner.type.is(VIEW));
  const { steps: effects } = sliceForward(
    reads.map(({ step }) => step),
    { through },
  );
  if (![...effects].some(isEffect)) return undefined;
  const changing = new Set<Entry>(changes.map(({ entry }) => entry));
  return { holder, field, cells, changes, effects, use: reads.find(({ entry }) => !changing.has(entry)) ?? reads[0] };
}

export const variablesOf = once((screen: Screen): Variable[] =>
  holdersOf(screen).flatMap((holder) =>
    [...holder.cells.values()].flatMap((cell) => {
      const field = fieldOf(cell);
      return (field && variableOf(screen, holder, field, cell)) ?? [];
    }),
  ),
);
