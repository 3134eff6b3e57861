/** Decides what a restart does to one variable, from its save and restore points. */
import { type Cell, fieldOf, type Step } from '../../flow/heap.ts';
import { guardsAlong, pathTo } from '../../flow/order.ts';
import { DIALOG } from '../../platform/classes.ts';
import { backFinishes, runsBeforeKill } from '../../platform/lifecycle.ts';
import { accessOf } from '../../platform/storage.ts';
import { isWrittenThrough } from '../changes.ts';
import { placeOf, point, PROCESS_DEATH, recreation } from '../draft.ts';
import type { Restart, TracePoint } from '../finding.ts';
import { isReset, makeupOf } from '../makeup.ts';
import { isPlainValue } from '../screen/library-calls.ts';
import { type Occurrence, type Screen, STARTUP } from '../screen/screen.ts';
import { isDurable, keysOf, putsIntoOwnIntent, survivalOf, type Transfer } from '../survival.ts';
import type { Variable } from '../variables.ts';
import { callbackOf, type Evidence, type Fate, quoted, type Verdict } from './field-evidence.ts';
import { mismatch } from './mismatched-key.ts';
import { skippedSave } from './skipped-save.ts';

const KEEPERS = {
  bundle: 'the saved Bundle',
  preferences: 'preferences',
  database: 'the database',
  file: 'a file',
  arguments: "the screen's arguments",
  memory: 'an object that outlives the screen',
};

/** Nothing, if the variable survives every restart. */
export function fateOf(screen: Screen, variable: Variable): Fate | undefined {
  const survival = survivalOf(screen);
  if (survival.isSavedByLibrary(variable.holder)) return undefined;
  const cells = cellsToSave(screen, variable);
  // A field that only events set, such as a selection, is not restored by loading the objects that it may point to.
  const restores = variable.cells[0].writes.some((step) => screen.runsIn(step, STARTUP)) ? survival.restoresOf(cells) : [];
  const inIntent = variable.changes.flatMap((change) => storesInIntentOnly(screen, change));
  const changes = variable.changes.filter(
    (change) => inIntent.some(({ entry }) => entry === change.entry) || !isWrittenThrough(screen, change, cells, restores),
  );
  if (changes.every(({ step }) => isReset(step)) && !startsSet(screen, variable)) return undefined;
  if (changes.length === 0) return undefined;
  const evidence = { screen, variable, changes, saves: [...survival.savesOf(cells), ...inIntent], restores };
  const fate = resetOnResume(evidence) ?? fateOnRecreation(evidence);
  if (!fate || fate.lostOn.length === 0) return undefined;
  const { save, restore } = fate;
  const points = [
    ...(save ? [point(screen, 'save', save.step, `${placeOf(save.step)} saves it to ${KEEPERS[save.keeper]}`)] : []),
    ...fate.points,
    ...(restore
      ? [point(screen, 'restore', restore.step, `${placeOf(restore.step)} reads it from ${KEEPERS[restore.keeper]}`)]
      : []),
  ];
  return { ...fate, points, changes };
}

function storesInIntentOnly(screen: Screen, change: Occurrence): Transfer[] {
  const { stores } = survivalOf(screen);
  const puts = screen.alongside(change, stores.filter(putsIntoOwnIntent));
  const isOnly = puts.length > 0 && screen.alongside(change, stores).length === puts.length;
  return isOnly ? puts.map((step) => ({ entry: change.entry, step, keeper: 'memory' })) : [];
}

/** The changed fields alone, if they lie inside an object that the app saves only piece by piece. Else the whole variable. */
function cellsToSave(screen: Screen, { cells, changes }: Variable): Cell[] {
  const changed = cells.filter((cell) => changes.some(({ step }) => step.writes.includes(cell)));
  if (changed.some((cell) => cell === cells[0] || !fieldOf(cell))) return cells;
  const owners = cells.slice(1).map(({ owner }) => owner);
  const takesWhole = (step: Step): boolean => step.inputs.some((thing) => owners.includes(thing));
  const saves = survivalOf(screen).savesOf(cells);
  const isPiecewise =
    saves.every(({ keeper }) => keeper === 'bundle') &&
    !screen.occurrences(screen.externalCalls, ['save']).some(({ step }) => takesWhole(step));
  return saves.length > 0 && isPiecewise ? changed : cells;
}

/** Whether a boolean starts as true, so that setting it to false is a change. */
function startsSet(screen: Screen, { field, cells }: Variable): boolean {
  return field.type === 'boolean' && cells[0].writes.some((step) => !isReset(step) && screen.runsIn(step, ['create']));
}

function resetOnResume({ screen, variable, saves }: Evidence): Verdict {
  if (variable.field.type === 'boolean' || saves.some(({ keeper }) => keeper !== 'bundle')) return undefined;
  const reset = screen.occurrences(variable.cells[0].writes, ['pause', 'stop', 'resume']).find((write) => {
    const isAlways = guardsAlong(pathTo(write.entry.frame, write.step)).length === 0 && screen.isImmediate(write);
    return isAlways && makeupOf(screen, write).steps.every(({ node }) => /^(put|constant|new)$/.test(node.kind));
  });
  if (!reset) return undefined;
  const callback = reset.entry.frame.body.method.name;
  const onPause: Restart[] = /Pause|Resume/.test(callback) ? ['pause'] : [];
  return {
    rule: 'reset-on-resume',
    krType: 3,
    lostOn: [...onPause, 'stop', ...screen.restarts],
    reason: `${callback} puts it back to a fixed value, so even leaving the screen for a moment loses it.`,
    points: [point(screen, 'exit', reset.step, `${callback} overwrites it`)],
    exit: reset.step,
    isUncertain: true,
  };
}

function fateOnRecreation(evidence: Evidence): Verdict {
  const { screen, variable, saves, restores } = evidence;
  const { manifest } = screen.code.app;
  const stored = saves.filter(
    ({ keeper, entry }) => (isDurable(keeper) || keeper === 'arguments') && runsBeforeKill(entry.phase, manifest),
  );
  const skipped = stored.length > 0 ? skippedSave(evidence, stored) : undefined;
  if (stored.length > 0 && !skipped) return mismatch(evidence, stored) ?? neverLoaded(evidence, stored);
  const bundled = saves.filter(({ keeper }) => keeper === 'bundle');
  if (bundled.length > 0) return fateInBundle(evidence, bundled);
  if (skipped) return skipped;
  const onDeath = screen.restarts.filter((restart) => restart === 'process-death');
  const late = saves.find(({ keeper }) => isDurable(keeper));
  if (late) {
    const reason = `It is saved only in ${callbackOf(late)}, which does not run when the system kills the process.`;
    return { rule: 'unreliable-save', krType: 1, lostOn: onDeath, reason, points: [PROCESS_DEATH], save: late };
  }
  if (saves.length > 0 || survivalOf(screen).lasting.has(variable.holder)) {
    const reason = 'It is kept in memory across a configuration change, but nothing saves it for when the process is killed.';
    return { rule: 'unsaved-field', krType: 3, lostOn: onDeath, reason, points: [PROCESS_DEATH], save: saves[0] };
  }
  const lost = { lostOn: screen.restarts, points: [recreation(screen)] };
  const restore =
    restores.find(({ keeper }) => keeper === 'bundle') ??
    restores.find(({ keeper }) => keeper === 'preferences' && isPlainValue(variable.field.type));
  if (restore?.keeper === 'bundle' && hasCounterpart(screen, restore)) return undefined;
  if (restores.some((each) => isStoredOnLeaving(screen, each))) return undefined;
  if (restore) {
    const reason = `It is read from ${KEEPERS[restore.keeper]} at start, but its changes are not written there before a restart.`;
    return { rule: 'restored-not-saved', krType: 4, reason, restore, ...lost };
  }
  const loaded = restores.find(({ keeper }) => isDurable(keeper));
  const reason = loaded
    ? `Nothing saves the change before a restart, so the new instance loads the old value from ${KEEPERS[loaded.keeper]}.`
    : 'Nothing saves it, so the new instance starts again from its first value.';
  return { rule: 'unsaved-field', krType: 3, reason, restore: loaded, ...lost };
}

/** Whether the screen has a write for this read of a Bundle, or a read for this write. An unknown key matches any. */
function hasCounterpart(screen: Screen, { step, entry }: Transfer): boolean {
  const wantsWrite = entry.phase !== 'save';
  const keys = keysOf(step);
  const others = screen.callsTo((method) => accessOf(method)?.store === 'bundle' && accessOf(method)?.writes === wantsWrite);
  const isState = (other: Step): boolean =>
    wantsWrite ? screen.runsIn(other, ['save']) : survivalOf(screen).isSavedState(other.frame.step(other.node.inputs[0]));
  return others.some((other) => (keys.length === 0 || keysOf(other).some((key) => keys.includes(key))) && isState(other));
}

/** Whether the screen, as it is left, writes the preference that is read here. The variable then follows from another. */
function isStoredOnLeaving(screen: Screen, { keeper, step }: Transfer): boolean {
  if (keeper !== 'preferences') return false;
  const stores = survivalOf(screen).stores.filter((store) => screen.runsIn(store, ['pause', 'stop']));
  return stores.some((store) => keysOf(store).some((key) => keysOf(step).includes(key)));
}

/** A preference that the screen writes as it is left, and that none of its code reads. */
function neverLoaded({ screen, restores, saves }: Evidence, stored: Transfer[]): Verdict {
  if (restores.length > 0 || saves.some(({ keeper, step }) => keeper !== 'preferences' || keysOf(step).length === 0))
    return undefined;
  const keys = stored.flatMap(({ step }) => keysOf(step));
  const reads = screen.callsTo((method) => accessOf(method)?.store === 'preferences' && !accessOf(method)?.writes);
  if (reads.map(keysOf).some((read) => read.length === 0 || read.some((key) => keys.includes(key)))) return undefined;
  const [save] = stored;
  const reason = `${callbackOf(save)} stores it under ${quoted(save.step)}, but this screen never reads that back.`;
  const points = [recreation(screen)];
  return { rule: 'saved-not-restored', krType: null, lostOn: screen.restarts, reason, points, save, isUncertain: true };
}

function fateInBundle(evidence: Evidence, saves: Transfer[]): Verdict {
  const { screen, variable, restores } = evidence;
  const save = saves.find(({ step }) => keysOf(step).length > 0) ?? saves[0];
  const restore = restores.find(({ keeper }) => keeper === 'bundle');
  if (!restore && !saves.some((each) => hasCounterpart(screen, each))) {
    const reason = `${callbackOf(save)} saves it under ${quoted(save.step)}, but nothing reads that back.`;
    return { rule: 'saved-not-restored', krType: null, lostOn: screen.restarts, reason, points: [recreation(screen)], save };
  }
  const fault = mismatch(evidence, saves) ?? skippedSave(evidence, saves);
  if (fault) return fault;
  if (!variable.holder.type.is(DIALOG) && !backFinishes(screen.activity, screen.code.app.manifest)) return undefined;
  if (evidence.saves.some(({ keeper }) => keeper !== 'bundle')) return undefined;
  const points: TracePoint[] = [{ kind: 'exit', message: 'The user presses Back, and onSaveInstanceState is not called' }];
  const reason = 'It is saved only in onSaveInstanceState, which does not run when the user leaves with Back.';
  return { rule: 'unreliable-save', krType: 1, lostOn: ['back'], reason, points, save, restore };
}
