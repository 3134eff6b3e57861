/** Finds a save and a restore that disagree on the key or the type. */
import { type Step } from '../../flow/heap.ts';
import { accessOf } from '../../platform/storage.ts';
import { recreation } from '../draft.ts';
import { keysOf, type Transfer } from '../survival.ts';
import { type Evidence, quoted, type Verdict } from './field-evidence.ts';

/** `putInt` and `getInt` give `Int`. The kinds that a Bundle reads as one another give the same. */
function valueKind({ external }: Step): string {
  return external!.name.slice(3).replace(/^(String|CharSequence)$/, 'Text');
}

export function mismatch({ screen, restores }: Evidence, saves: Transfer[]): Verdict {
  const reads = restores.filter(({ keeper, step }) => keeper === saves[0].keeper && step.external?.name.startsWith('get'));
  if (reads.length === 0 || [...saves, ...reads].some(({ step }) => step.external && keysOf(step).length === 0)) return undefined;
  const keyed = saves.filter(({ step }) => step.external);
  const sameKey = (a: Transfer, b: Transfer): boolean => keysOf(a.step).some((key) => keysOf(b.step).includes(key));
  const sameKind = (a: Transfer, b: Transfer): boolean =>
    valueKind(a.step) === valueKind(b.step) || [a, b].some(({ step }) => /^(|Serializable)$/.test(valueKind(step)));
  if (keyed.length === 0 || keyed.some((save) => reads.some((read) => sameKey(save, read) && sameKind(save, read))))
    return undefined;
  const save = keyed.find((each) => reads.some((read) => sameKey(each, read))) ?? keyed[0];
  const restore = reads.find((read) => sameKey(save, read)) ?? reads[0];
  // A key that something else reads, or that something else writes, is not a slip.
  const isUsed = (transfer: Transfer, writes: boolean): boolean =>
    screen.callsTo((method) => accessOf(method)?.writes === writes).some((step) => sameKey(transfer, { ...transfer, step }));
  if (!sameKey(save, restore) && isUsed(save, false) && isUsed(restore, true)) return undefined;
  const describe = ({ step }: Transfer): string => `${step.external!.name}(${quoted(step)})`;
  const reason = `It is saved with ${describe(save)} but read back with ${describe(restore)}, which gives the default.`;
  return { rule: 'mismatched-key', krType: null, lostOn: screen.restarts, reason, points: [recreation(screen)], save, restore };
}
