/** Finds a save that its callback can skip, or that the app exits before. */
import { guardsOf, reaches, returnAvoiding } from '../../flow/control.ts';
import { type Step } from '../../flow/heap.ts';
import { pathTo, testsBefore } from '../../flow/order.ts';
import { sliceBack } from '../../flow/slice.ts';
import { placeOf, point } from '../draft.ts';
import { isDurable, type Transfer } from '../survival.ts';
import { callbackOf, type Evidence, type Verdict } from './field-evidence.ts';

/** Whether a test only asks if there is anything to save: a null check, a test of the value itself, or a dirty flag. */
function asksIfNeeded({ screen, variable, changes }: Evidence, test: Step): boolean {
  const { cells } = sliceBack([test]);
  const operands = test.node.inputs.map(({ id }) => test.frame.values[id]);
  if (operands.length === 1 && operands[0].some(({ type, constant }) => constant === undefined && type.name !== 'void'))
    return true;
  if (variable.cells.some((cell) => cells.has(cell))) return true;
  const flags = [...cells].flatMap(({ writes }) => writes);
  if (changes.some((change) => screen.runsWith(change, flags))) return true;
  // A mode that the change depends on as well.
  return changes.some(({ entry, step }) => {
    const tests = testsBefore(entry.frame, step);
    return [...sliceBack(tests).cells].some((cell) => cells.has(cell));
  });
}

/** Whether a test can go one way only, as does the switch of a class that R8 has merged. */
const isDecided = ({ frame, node }: Step): boolean => node.block.successors.filter(({ id }) => frame.live[id]).length < 2;

const asksHowLeft = (test: Step): boolean =>
  [...sliceBack([test]).steps].some(({ external }) => /^is(Finishing|ChangingConfigurations)$/.test(external?.name ?? ''));

export function skippedSave(evidence: Evidence, saves: Transfer[]): Verdict {
  const { screen } = evidence;
  const skips = saves.map((save) => {
    const others = saves.filter(({ entry }) => entry === save.entry).map(({ step }) => step);
    const lineage = screen.lineage(save.entry, others);
    for (const { frame, node } of pathTo(save.entry.frame, save.step)) {
      const tests = guardsOf(frame.body, node.block).map(({ test }) => frame.step(test));
      const test = tests.find((each) => !reaches(each.node, each.node) && !isDecided(each) && !asksIfNeeded(evidence, each));
      if (test && returnAvoiding(frame.body, lineage.get(frame)!)) return test;
    }
    return undefined;
  });
  const [save] = saves;
  const exit = skips.every(Boolean) ? skips[0] : undefined;
  if (exit) {
    const reason = `${callbackOf(save)} saves it on one path only, and can return without saving.`;
    const points = [point(screen, 'exit', exit, 'This test can skip the save')];
    return {
      rule: 'conditional-save',
      krType: 2,
      lostOn: screen.restarts,
      reason,
      points,
      save,
      isUncertain: !asksHowLeft(exit),
    };
  }
  return isDurable(save.keeper) ? exitBeforeSave(evidence, save) : undefined;
}

/** `System.exit` ends the process without the callbacks that would save. */
function exitBeforeSave({ screen }: Evidence, save: Transfer): Verdict {
  const exits = screen.callsTo(({ owner, name }) =>
    /^(java\.lang\.System\.exit|android\.os\.Process\.killProcess)$/.test(`${owner.name}.${name}`),
  );
  const exit = screen.occurrences(exits, ['event']).find((each) => !screen.runsWith(each, screen.copiesOf(save.step)));
  if (!exit) return undefined;
  const reason = `${callbackOf(save)} saves it, but ${placeOf(exit.step)} ends the process without that callback.`;
  const points = [point(screen, 'exit', exit.step, 'The app ends its own process')];
  return { rule: 'conditional-save', krType: 2, lostOn: ['process-death'], reason, points, save, exit: exit.step };
}
