/** The callbacks that the user sets off. */
import type { GestureKind } from '../state/finding.ts';

const CALLBACKS: Partial<Record<GestureKind, string>> = {
  click: 'onClick doClick',
  'long-click': 'onLongClick onCreateContextMenu onCreateActionMode',
  'item-click': 'onItemClick onListItemClick onChildClick onGroupClick onItemClicked',
  'item-long-click': 'onItemLongClick onItemCheckedStateChanged',
  'item-select': 'onItemSelected onNothingSelected onPageSelected onTabSelected onTabChanged',
  check: 'onCheckedChanged onButtonChecked',
  text: 'onTextChanged afterTextChanged onQueryTextChange',
  'editor-action': 'onEditorAction onQueryTextSubmit',
  slide: 'onProgressChanged onStopTrackingTouch onRatingChanged onValueChange',
  touch: `onTouch onTouchEvent onInterceptTouchEvent dispatchTouchEvent onTrackballEvent onFling onSingleTapUp
    onSingleTapConfirmed onDoubleTap onLongPress onScale onSwiped onMove onDrag`,
  key: 'onKey onKeyDown onKeyUp onKeyLongPress dispatchKeyEvent',
  back: 'onBackPressed handleOnBackPressed onBackInvoked',
  'options-item': 'onOptionsItemSelected onMenuItemSelected',
  'context-item': 'onContextItemSelected',
  'menu-item': 'onMenuItemClick onNavigationItemSelected onActionItemClicked',
  'dialog-item': 'onSelection',
  pick: 'onDateSet onTimeSet onDateChanged onTimeChanged onSelectedDayChange onPositiveButtonClick onInput',
  preference: 'onPreferenceClick onPreferenceChange onPreferenceTreeClick',
  'activity-result': 'onActivityResult onFragmentResult onRequestPermissionsResult',
  other: `onCancel onDismiss onRefresh onFocusChange onStartTrackingTouch
    onSearchRequested onSupportNavigateUp onDestroyActionMode onMenuItemActionExpand onMenuItemActionCollapse`,
};

/** The gesture behind a callback, by the callback's name. */
export const GESTURES: ReadonlyMap<string, GestureKind> = new Map(
  Object.entries(CALLBACKS).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [name, kind as GestureKind] as const)),
);

/** The framework's ids of a dialog's buttons, by the method that sets one up. */
export const DIALOG_BUTTONS: Record<string, { id: number; idName: string } | undefined> = {
  setPositiveButton: { id: 0x01020019, idName: 'button1' },
  setNegativeButton: { id: 0x0102001a, idName: 'button2' },
  setNeutralButton: { id: 0x0102001b, idName: 'button3' },
};

/** Gestures whose listeners the framework calls again when it restores the view. */
export const REPLAYED_GESTURES: readonly GestureKind[] = ['text', 'check', 'item-select', 'slide'];
