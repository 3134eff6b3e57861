/** Reports the Compose state that the user changes and that is only remembered. */
import { CONTENTS, fieldOf, type Step } from '../../flow/heap.ts';
import { simpleName } from '../../flow/names.ts';
import { labelOfComposable, labelOfHandler, labelShownBy } from '../compose/labels.ts';
import { type Loss, lossOf, type Role } from '../compose/losses.ts';
import { rememberedOf } from '../compose/remembered.ts';
import { itemTypeOf } from '../compose/values.ts';
import { changeOf, type Draft, locate, point, PROCESS_DEATH, recreation } from '../draft.ts';
import type { Severity } from '../finding.ts';
import { composeFix } from '../fixes/compose-fix.ts';
import { kotlinType } from '../fixes/kotlin-types.ts';
import { localHolding, nextLocal } from '../locals.ts';
import type { Screen } from '../screen/screen.ts';

/** `near` leads to the label. */
const ROLES: Record<Role, { severity: Severity; noun: string; near: string }> = {
  text: { severity: 'error', noun: 'The text that the user types', near: 'in' },
  choice: { severity: 'error', noun: "The user's choice", near: 'near' },
  progress: { severity: 'error', noun: 'What the user has added or counted', near: 'with' },
  visibility: { severity: 'warning', noun: 'An open dialog, menu or section', near: 'near' },
  status: { severity: 'warning', noun: 'A mode or message that the user turns on', near: 'with' },
};

const isStateType = (descriptor: string): boolean => /State\w*;$/.test(descriptor);
const undelegated = (name: string | undefined): string | undefined => name?.replace(/\$delegate$/, '');

/** The variable's name in the source, which a debug build keeps for a local and any unminified build for a property. */
function variableOf(screen: Screen, { state, holder, slot }: Loss): { shown?: string; inId?: string } {
  if (!screen.code.hasNames) return {};
  const field = holder && [...holder.cells.values()].filter(({ things }) => things.includes(state)).map(fieldOf)[0];
  if (field) return { shown: undelegated(field.name), inId: undelegated(field.name) };
  const { method } = slot.step.frame.body;
  const { node } = slot.step;
  // `retain` returns the value. What `remember` stores merges with what it read, and either is then cast.
  const uses = slot.retained ? node.uses : node.inputs[1].uses.flatMap((use) => (use.kind === 'merge' ? use.uses : []));
  const cast = uses.find(({ kind }) => kind === 'cast');
  return {
    shown: undelegated(cast && localHolding(method, cast, isStateType)),
    inId: undelegated(nextLocal(method, node, isStateType)),
  };
}

function labelOf(screen: Screen, loss: Loss): string | undefined {
  const { composition } = screen.framework;
  const { state, role, changes, slot } = loss;
  const shown = labelShownBy(composition, state);
  const handled = changes.map((change) => labelOfHandler(composition, change)).find(Boolean);
  const label = role === 'visibility' ? (shown ?? handled) : (handled ?? shown);
  // Any words of the composable help to find a state that has no name.
  return label ?? (variableOf(screen, loss).inId ? undefined : labelOfComposable(composition, slot.step.frame));
}

function draftOf(screen: Screen, loss: Loss, label: string | undefined): Draft {
  const { role, slot, initial, changes, holder } = loss;
  const { severity, noun, near } = ROLES[role];
  const site = locate(screen, slot.step);
  const { shown: variable, inId } = variableOf(screen, loss);
  const type = kotlinType(screen.code, loss.type);
  const keeper = slot.retained ? 'retain' : 'remember';
  const composable = screen.code.hasNames ? composableOf(site.class, site.method) : undefined;
  const described = `${keeper}ed ${type ?? 'state'}${label ? ` near "${label}"` : ''}`;
  const owner = holder && inId ? simpleName(holder.type.name) : composable;
  const name = variable ? `${owner}.${variable}` : [owner, described].filter(Boolean).join(': ');
  const subject = type ? `This ${type}` : 'It';
  const change = changeOf(screen, changes, `${variable ?? 'The state'} changes`);
  return {
    cause: inId ? `${owner}.${inId}` : [composable, role, type, label, initial].join(' '),
    rule: 'unsaved-compose-state',
    krType: 3,
    severity: slot.retained && severity === 'warning' ? 'note' : severity,
    state: { kind: 'compose', name, views: label ? [{ text: label }] : [] },
    lostOn: screen.restarts.filter((restart) => !slot.retained || restart === 'process-death'),
    message: `${noun}${label ? ` ${near} "${label}"` : ''} is lost${variable ? ` (${name})` : ''}.`,
    reason: `${subject} is held by ${keeper}, so a new composition starts again from ${initial ?? 'its first value'}.`,
    ...change,
    trace: [
      ...change.trace,
      slot.retained ? PROCESS_DEATH : recreation(screen),
      point(screen, 'restore', slot.step, `${keeper} makes it anew`),
    ],
    fix: composeFix(screen.code, {
      variable,
      initial,
      type: loss.type,
      state: loss.state.type,
      item: itemTypeOf(loss.state),
      holder: holder?.type,
      isDestructured: loss.state.cell(CONTENTS).reads.some(({ external }) => external?.name === 'component1'),
    }),
  };
}

/** A lambda's class or method is named after the function that holds it. */
function composableOf(className: string, method: string): string {
  const [outer, inner] = simpleName(className).replace('ComposableSingletons$', '').split('$');
  const name = method === 'invoke' || method.startsWith('invoke$') ? inner : method.split(/[$-]/)[0];
  return name && /^[A-Za-z]\w*$/.test(name) && !name.startsWith('lambda') ? name : outer;
}

export function checkCompose(screen: Screen): Draft[] {
  const bySite = new Map<Step['node'], Draft>();
  const counts = new Map<string, number>();
  for (const loss of rememberedOf(screen).flatMap((remembered) => lossOf(screen, remembered) ?? [])) {
    const site = (loss.holder ? loss.state.origin! : loss.slot.step).node;
    if (bySite.has(site)) continue;
    const label = labelOf(screen, loss);
    // R8 copies an app's content into the library composable that shows it, whose own states then look like the app's.
    if (!screen.code.hasNames && !label && !kotlinType(screen.code, loss.type)) continue;
    const draft = draftOf(screen, loss, label);
    // States that nothing tells apart go by the order in which they are composed.
    const count = counts.get(draft.cause) ?? 0;
    counts.set(draft.cause, count + 1);
    bySite.set(site, { ...draft, cause: `${draft.cause} ${count}` });
  }
  return [...bySite.values()].filter(({ lostOn }) => lostOn.length > 0);
}
