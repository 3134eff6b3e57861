/** The calls that read and write whatever outlives a screen. */
import type { MethodRef } from '../flow/program.ts';
import { hasAncestor } from './classes.ts';

export type Store = 'bundle' | 'preferences' | 'database' | 'file';

export interface Access {
  store: Store;
  writes: boolean;
  /** Whether the first argument is a key. */
  keyed: boolean;
}

interface StoreApi {
  store: Store;
  classes: RegExp;
  writes: RegExp;
  reads: RegExp;
}

const DATABASE_WRITES =
  /^(insert|update|delete|replace|exec|bind|save|create|put|copyTo|bulk|applyBatch|persist|upsert|remove|handle)/;

const DATABASE_LIBRARIES = `androidx.room androidx.sqlite android.arch.persistence io.realm io.objectbox com.j256 com.orm
  com.activeandroid com.raizlabs de.greenrobot.dao org.greenrobot.greendao net.sqlcipher`.split(/\s+/);

const APIS: StoreApi[] = [
  {
    store: 'bundle',
    classes: /^android\.os\.(BaseBundle|Bundle|Parcel)$/,
    writes: /^(put|write)/,
    reads: /^(get|read|create)/,
  },
  {
    store: 'preferences',
    classes: /^android\.(content\.SharedPreferences(\$Editor)?|provider\.Settings\$\w+)$/,
    writes: /^(put|remove|clear)/,
    reads: /^(get|contains)/,
  },
  {
    store: 'preferences',
    classes: /^(android|android\.support\.v7|androidx)\.preference\.\w*Preference$/,
    writes: /^(persist|set(Checked|Value|Text))/,
    reads: /^(getPersisted|isChecked|getValue|getText|getEntry)/,
  },
  {
    store: 'database',
    classes: /^android\.(database\.(Cursor|sqlite\.\w*(Database|Program|Builder))|content\.(ContentResolver|AsyncQuery\w+))$/,
    writes: new RegExp(`${DATABASE_WRITES.source}|^start(Insert|Update|Delete)`),
    reads: /^(get|query|rawQuery|simpleQuery)/,
  },
  {
    store: 'database',
    classes: new RegExp(`^(${DATABASE_LIBRARIES.join('|').replaceAll('.', '\\.')})\\.`),
    writes: new RegExp(`${DATABASE_WRITES.source}|^(commit|realmSet)`),
    reads: /^(get|query|rawQuery|find|load|list|where|select|first|realmGet)/,
  },
  {
    store: 'preferences',
    classes: /^androidx\.datastore\./,
    writes: /^(edit|updateData)/,
    reads: /^(getData|get)$/,
  },
  // The settings that the system keeps for an app.
  {
    store: 'preferences',
    classes:
      /^(android\.(content\.pm\.Package|app\.(admin\.DevicePolicy|Locale))Manager|androidx\.appcompat\.app\.AppCompatDelegate)$/,
    writes: /^set(ComponentEnabledSetting|ApplicationLocales|\w+(Disabled|Enabled|Required|Hidden|Blocked))$/,
    reads: /^(get(ComponentEnabledSetting|ApplicationLocales)|(get|is)\w+(Disabled|Required|Hidden|Blocked))$/,
  },
  {
    store: 'file',
    classes:
      /^(java\.io\.(File|\w*Stream|Reader|Writer|RandomAccessFile)|java\.nio\.file\.Files|kotlin\.io\.\w+|\S+\.(File|IO)Utils)$/,
    writes: /^(write|append|delete|rename|mkdir|createNew|copy|move)/,
    reads: /^(read|list|exists)/,
  },
];

const SINKS = /^java\.io\.(OutputStream|Writer)$/;
const SOURCES = /^java\.io\.(InputStream|Reader)$/;
const accesses = new WeakMap<MethodRef, Access | null>();

export function accessOf(method: MethodRef): Access | undefined {
  if (!accesses.has(method)) {
    const { name, owner, parameters } = method;
    const api = APIS.find(({ classes, writes, reads }) => (writes.test(name) || reads.test(name)) && hasAncestor(owner, classes));
    const keyed = parameters[0] === 'java.lang.String' && /Bundle$|SharedPreferences/.test(owner.name);
    // Serialisers are known by the stream that they take.
    const stream = name === '<init>' ? undefined : parameters.find((type) => SINKS.test(type) || SOURCES.test(type));
    const streamed: Access | null = stream ? { store: 'file', writes: SINKS.test(stream), keyed: false } : null;
    accesses.set(method, api ? { store: api.store, writes: api.writes.test(name), keyed } : streamed);
  }
  return accesses.get(method) ?? undefined;
}
