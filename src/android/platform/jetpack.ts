/** The classes of Jetpack, Compose and Kotlin that hold state. */
import type { MethodRef, Type } from '../flow/program.ts';

export const VIEW_MODEL = 'androidx.lifecycle.ViewModel';
export const LIVE_DATA = 'androidx.lifecycle.LiveData';
export const SAVED_STATE_HANDLE = 'androidx.lifecycle.SavedStateHandle';
export const NAV_ARGS = 'androidx.navigation.NavArgs';
export const STATE = 'androidx.compose.runtime.State';
export const STATE_FLOW = 'kotlinx.coroutines.flow.StateFlow';
export const STATE_FLOW_IMPL = 'kotlinx.coroutines.flow.StateFlowImpl';
export const CONTINUATION = 'kotlin.coroutines.jvm.internal.BaseContinuationImpl';
export const UNIT = 'kotlin.Unit';
export const COMPOSER = 'androidx.compose.runtime.Composer';
export const COMPOSER_IMPL = 'androidx.compose.runtime.ComposerImpl';
export const TEXT_FIELD_VALUE = 'androidx.compose.ui.text.input.TextFieldValue';
export const TEXT_FIELD_STATE = 'androidx.compose.foundation.text.input.TextFieldState';
export const ACTIVITY_RESULT = 'androidx.activity.result.ActivityResult';

/** What the common contracts of the activity-result API give to their callbacks. */
export const RESULT_TYPES: readonly string[] = [ACTIVITY_RESULT, 'android.net.Uri', 'android.graphics.Bitmap'];

/** The classes behind Compose's kinds of state, by the function that makes each. */
export const COMPOSE_STATES = {
  mutableStateOf: 'androidx.compose.runtime.ParcelableSnapshotMutableState',
  mutableIntStateOf: 'androidx.compose.runtime.ParcelableSnapshotMutableIntState',
  mutableLongStateOf: 'androidx.compose.runtime.ParcelableSnapshotMutableLongState',
  mutableFloatStateOf: 'androidx.compose.runtime.ParcelableSnapshotMutableFloatState',
  mutableDoubleStateOf: 'androidx.compose.runtime.ParcelableSnapshotMutableDoubleState',
  mutableStateListOf: 'androidx.compose.runtime.snapshots.SnapshotStateList',
  mutableStateMapOf: 'androidx.compose.runtime.snapshots.SnapshotStateMap',
} as const;

export const isViewModel = (type: Type): boolean => type.is(VIEW_MODEL) || type.is('android.arch.lifecycle.ViewModel');

/** R8 folds the interface into its only class, and a mapping then gives that class's name. */
export const isComposer = (typeName: string): boolean => typeName === COMPOSER || typeName === COMPOSER_IMPL;

export const isComposable = (method: MethodRef): boolean => method.parameters.some(isComposer);

const STATE_TYPES = [...Object.values(COMPOSE_STATES), STATE, TEXT_FIELD_STATE];
const OBSERVABLE_TYPES = [...STATE_TYPES, LIVE_DATA, STATE_FLOW, STATE_FLOW_IMPL, 'android.arch.lifecycle.LiveData'];

export const isComposeState = (type: Type): boolean => type.isAny(STATE_TYPES);

/** Whether objects of this class hold one current value, and tell the screen when it changes. */
export const isObservable = (type: Type): boolean => type.isAny(OBSERVABLE_TYPES);
