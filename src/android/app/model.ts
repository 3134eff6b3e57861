/**
 * One model of an app, from an APK, a set of split APKs or a bundle. Everything is read on first use and then kept.
 * Class names are Java's binary names ("com.app.Outer$Inner"), as they are in the DEX files, before any mapping.
 */
import type { Mapping } from '../../formats/mapping/mapping.ts';
import type { Value } from '../../formats/resources/model.ts';

export interface App {
  /** The files that the app was read from. The base APK or the bundle is first. */
  readonly paths: readonly string[];
  readonly format: 'apk' | 'splits' | 'bundle';
  readonly manifest: Manifest;
  /** In the order that Android loads them, so the first definition of a class wins. */
  readonly dexFiles: readonly DexBytes[];
  readonly resources: Resources;
  /** The one that the user gave, or else a bundle's own. */
  readonly mapping?: Mapping;
  /** Every variant of a layout, the one that a phone held upright uses first. Empty for an unknown or framework id. */
  layouts(id: number): readonly Layout[];
  /** The items of a menu, from all its variants. */
  menu(id: number): readonly MenuItem[];
  /** Every entry of a preference screen or a list of headers, parents before their children. */
  preferences(id: number): readonly Preference[];
  /** Every destination of a navigation graph, with those of nested and included graphs. */
  navigation(id: number): readonly Destination[];
  /** Closes the files. What has not been read by then cannot be. */
  close(): void;
}

export interface DexBytes {
  /** Such as "classes2.dex". */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Resources {
  /** The type and name of an id, the framework's public ones included: `{ type: 'id', name: 'list', framework: true }`. */
  name(id: number): ResourceName | undefined;
  /** The ids of the app's resources of a type, such as "layout". */
  ids(type: string): number[];
  /** The text of a string resource. */
  string(id: number): string | undefined;
}

export interface ResourceName {
  readonly type: string;
  readonly name: string;
  readonly framework: boolean;
}

/** Keyed "android:text" in the framework's namespace, "app:title" in any other, and "style" in none. */
export type Attributes = ReadonlyMap<string, Value>;

export interface Element {
  readonly tag: string;
  /** As written: references are not followed. */
  readonly attributes: Attributes;
  readonly children: readonly Element[];
}

export interface Manifest {
  readonly package: string;
  readonly versionName?: string;
  readonly versionCode?: number;
  readonly label?: string;
  readonly minSdk: number;
  readonly targetSdk: number;
  /** The app's subclass of Application. */
  readonly application?: string;
  /** Aliases are folded into their targets. */
  readonly activities: readonly Activity[];
  readonly permissions: readonly string[];
}

export interface Activity {
  readonly name: string;
  /** The component that the launcher starts to open this activity: itself or an alias. Absent if there is none. */
  readonly launcher?: string;
  /** Whether any other app may start it. */
  readonly isExported: boolean;
  /** The changes that it handles itself, as the manifest spells them: "orientation", "screenSize", "uiMode". */
  readonly configChanges: readonly string[];
  /** As the manifest spells it: "unspecified", "portrait", "sensorLandscape", "locked". */
  readonly screenOrientation: string;
  readonly noHistory: boolean;
}

export interface Layout {
  /** One view, or the children of a `<merge>`. */
  readonly roots: readonly View[];
}

/** A view of a layout. Includes are expanded in place, and a `ViewStub` has the views that it inflates as children. */
export interface View {
  /** In full: "android.widget.EditText". A `<fragment>` tag is "fragment". */
  readonly className: string;
  readonly id?: number;
  /** The class named by a `<fragment>` or a `FragmentContainerView`. */
  readonly fragment?: string;
  /** The method named by `android:onClick`. */
  readonly onClick?: string;
  readonly text?: string;
  readonly hint?: string;
  readonly contentDescription?: string;
  /** Those of its style, overridden by its own, with references to plain values followed. */
  readonly attributes: Attributes;
  readonly children: readonly View[];
}

export interface MenuItem {
  readonly id?: number;
  readonly title?: string;
  readonly onClick?: string;
  readonly submenu: readonly MenuItem[];
}

export interface Preference {
  /** As written: "CheckBoxPreference", "header", or a class's full name. */
  readonly tag: string;
  /** The fragment that it opens. */
  readonly fragment?: string;
}

export interface Destination {
  readonly id?: number;
  readonly className?: string;
  /** For a graph, the id of the destination where it starts. */
  readonly start?: number;
  readonly actions: readonly { readonly id?: number; readonly destination?: number }[];
}
