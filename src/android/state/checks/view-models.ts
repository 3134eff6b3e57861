/** Reports what the user changes in a ViewModel, which outlives rotation but not the process. */
import { simpleName } from '../../flow/names.ts';
import { isViewModel } from '../../platform/jetpack.ts';
import { type Draft, PROCESS_DEATH } from '../draft.ts';
import { viewModelFix } from '../fixes/view-model-fix.ts';
import { describeLoss } from '../jetpack/wording.ts';
import { lastingLosses } from '../jetpack/lasting.ts';
import type { Screen } from '../screen/screen.ts';

export function checkViewModels(screen: Screen): Draft[] {
  const viewModels = screen.framework.supplied.filter(({ type }) => isViewModel(type));
  return viewModels
    .flatMap((holder) => lastingLosses(screen, holder))
    .map(({ variable, changes, severity }) => {
      const described = describeLoss(screen, variable.field, changes);
      const holder = screen.code.hasNames ? simpleName(variable.field.owner.name) : 'a ViewModel';
      return {
        ...described,
        rule: 'unsaved-view-model',
        severity,
        reason: `It is held by ${holder}, which outlives rotation but not the process, and no SavedStateHandle has it.`,
        trace: [...described.trace, PROCESS_DEATH],
        fix: viewModelFix(screen.code, variable),
      };
    });
}
