import { simpleName, sourceName } from '../../flow/names.ts';
import type { Field } from '../../flow/program.ts';
import { stateField } from '../checks/fields.ts';
import { changeOf, type Draft } from '../draft.ts';
import type { Occurrence, Screen } from '../screen/screen.ts';

export type Description = Omit<Draft, 'rule' | 'severity' | 'reason' | 'fix'>;

/** The parts of a draft for a field that process death loses. */
export function describeLoss(screen: Screen, field: Field, changes: Occurrence[]): Description {
  const holder = field.declarer ?? field.owner.name;
  const name = `${holder}.${field.name}`;
  return {
    cause: name,
    krType: 3,
    state: { kind: 'field', name, fields: [stateField(field)] },
    lostOn: ['process-death'],
    message: `The user's change to ${simpleName(holder)}.${sourceName(field.name)} is lost.`,
    ...changeOf(screen, changes, `${sourceName(field.name)} changes`),
  };
}
