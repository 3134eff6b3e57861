/** Reports what the user changes in a ViewModel, which outlives rotation but not the process. */
import type { Step, Thing } from '../../flow/heap.ts';
import { simpleName } from '../../flow/names.ts';
import { isViewModel } from '../../platform/jetpack.ts';
import { type Draft, PROCESS_DEATH, recreation } from '../draft.ts';
import { viewModelFix } from '../fixes/view-model-fix.ts';
import { describeLoss } from '../jetpack/wording.ts';
import { type LastingLoss, lastingLosses } from '../jetpack/lasting.ts';
import type { Screen } from '../screen/screen.ts';
import { singletonsOf } from './singletons.ts';

/** Whether the screen constructs the ViewModel itself, so that no store keeps it. A factory runs as a library's callback. */
function isUnmanaged(screen: Screen, viewModel: Thing): boolean {
  const creations = screen.framework.viewModelCreations.filter(({ made }) => made === viewModel);
  const isDirect = (step: Step): boolean => screen.occurrences([step], ['create']).some((each) => screen.isImmediate(each));
  return screen.code.hasNames && creations.length > 0 && creations.every(isDirect);
}

function draftOf(screen: Screen, { variable, changes, severity }: LastingLoss): Draft {
  const described = describeLoss(screen, variable.field, changes);
  const holder = screen.code.hasNames ? simpleName(variable.field.owner.name) : 'a ViewModel';
  const draft: Draft = {
    ...described,
    rule: 'unsaved-view-model',
    severity,
    reason: `It is held by ${holder}, which outlives rotation but not the process, and no SavedStateHandle has it.`,
    trace: [...described.trace, PROCESS_DEATH],
    fix: viewModelFix(screen.code, variable),
  };
  if (!isUnmanaged(screen, variable.holder)) return draft;
  return {
    ...draft,
    lostOn: screen.restarts,
    reason: `The screen constructs ${holder} itself, not through a ViewModelProvider, so each new instance gets a new one.`,
    trace: [...described.trace, recreation(screen)],
    fix: { ...draft.fix, summary: `Get ${holder} from viewModels(), viewModel() or a ViewModelProvider. ${draft.fix.summary}` },
  };
}

export function checkViewModels(screen: Screen): Draft[] {
  const viewModels = screen.framework.supplied.filter(({ type }) => isViewModel(type));
  // A singleton that a ViewModel only refers to has its own finding.
  const singletons = new Set(singletonsOf(screen));
  return viewModels
    .flatMap((holder) => lastingLosses(screen, holder))
    .filter(({ variable }) => !variable.cells[0].things.some((thing) => singletons.has(thing)))
    .map((loss) => draftOf(screen, loss));
}
