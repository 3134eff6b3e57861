/** The framework's and Jetpack's classes that the analysis tells apart. */
import type { Type } from '../flow/program.ts';

export const ACTIVITY = 'android.app.Activity';
export const ARRAY_ADAPTER = 'android.widget.ArrayAdapter';
export const BUNDLE = 'android.os.Bundle';
export const CONTEXT = 'android.content.Context';
export const DIALOG = 'android.app.Dialog';
export const FRAGMENT = 'androidx.fragment.app.Fragment';
export const INTENT = 'android.content.Intent';
export const VIEW = 'android.view.View';

const FRAGMENTS = ['android.app.Fragment', 'android.support.v4.app.Fragment', FRAGMENT];
const ADAPTERS = [
  'android.widget.Adapter',
  'android.widget.ExpandableListAdapter',
  'android.support.v7.widget.RecyclerView$Adapter',
  'androidx.recyclerview.widget.RecyclerView$Adapter',
];
const POPUP = /\.(PopupWindow|ListPopupWindow|PopupMenu)$/;
const DIALOG_BUILDER = /Dialog\w*(\$Builder|Builder)$|\.MaterialDialog$/;

export const isFragment = (type: Type): boolean => type.isAny(FRAGMENTS);
export const isAdapter = (type: Type): boolean => type.isAny(ADAPTERS);
export const isPopup = (type: Type): boolean => hasAncestor(type, POPUP);
export const isDialogOrBuilder = (type: Type): boolean => type.is(DIALOG) || hasAncestor(type, DIALOG_BUILDER);

/** Whether the framework drives objects of this class through callbacks of their own. */
export function isComponent(type: Type): boolean {
  return type.is(ACTIVITY) || type.is(VIEW) || type.is(DIALOG) || isFragment(type);
}

export function hasAncestor(type: Type, name: RegExp): boolean {
  for (const ancestor of type.ancestors) if (name.test(ancestor.name)) return true;
  return false;
}

/** Classes of the platform and of common libraries whose objects are data, as opposed to handles. */
export const VALUE_CLASSES = new RegExp(
  [
    String.raw`^java\.lang\.(String\w*|CharSequence|Integer|Long|Short|Byte|Character|Float|Double|Boolean|Enum)$`,
    String.raw`^java\.util\.(Collection|Map|Calendar|Date|BitSet|UUID|Locale|concurrent\.atomic\.Atomic(Integer|Long|Boolean))$`,
    String.raw`^(java\.math|java\.time|org\.joda\.time|org\.threeten\.bp|org\.json)\.[A-Z]`,
    String.raw`^java\.io\.File$`,
    String.raw`^android\.(net\.Uri|location\.Location|text\.format\.Time|util\.Sparse\w*Array|graphics\.(Bitmap|Path))$`,
    String.raw`^kotlin\.(Pair|Lazy|jvm\.internal\.Ref\$\w+|properties\.ReadWriteProperty)$`,
  ].join('|'),
);

export const IMMUTABLE_CLASSES =
  /^(java\.(io\.File|math\.|time\.|util\.(UUID|Locale))|android\.net\.Uri|org\.joda\.time\.(Local|Date))/;
