import { InputError } from '../../base/errors.ts';
import { Mapping } from '../../formats/mapping/mapping.ts';
import { Zip } from '../../formats/zip/zip.ts';
import { BUNDLE_MAPPING, openArchive, packageName, splitName } from './archive.ts';
import { toElement } from './element.ts';
import { readLayouts } from './layout.ts';
import { readManifest } from './manifest.ts';
import { memoize, once } from './memo.ts';
import { readMenu } from './menu.ts';
import type { App, DexBytes } from './model.ts';
import type { Module } from './module.ts';
import { readNavigation } from './navigation.ts';
import { readPreferences } from './preferences.ts';
import { AppResources } from './resources.ts';
import { xmlFilesOf } from './xml-files.ts';

/** The largest apps in the stores have about 200 MB of DEX. */
const MAX_DEX_MEGABYTES = 1024;

function baseFirst(modules: Module[]): Module[] {
  const bases = modules.filter((module) => splitName(module) === undefined);
  const [base] = bases;
  if (!base) throw new InputError(`${modules[0].label} is a split with no base APK. Give the base APK along with it.`);
  if (base.manifest.name !== 'manifest' || !packageName(base)) {
    throw new InputError(`${base.label} is damaged: its manifest names no package.`);
  }
  const stranger = bases[1] ?? modules.find((module) => packageName(module) !== packageName(base));
  if (stranger) throw new InputError(`${stranger.label} is not a split of ${base.label}.`);
  return [base, ...modules.filter((module) => module !== base)];
}

function readDexFiles(modules: readonly Module[]): DexBytes[] {
  if (modules.reduce((sum, module) => sum + module.dexSize, 0) > MAX_DEX_MEGABYTES * 2 ** 20) {
    throw new InputError(`${modules[0].label} has more than the limit of ${MAX_DEX_MEGABYTES} MB of DEX code.`);
  }
  return modules.flatMap((module) => module.dexFiles());
}

/** Builds an app on archives that are already open, and closes them when the app is closed. */
export function appOf(zips: readonly Zip[], mapping?: Mapping): App {
  const archives = zips.map(openArchive);
  const modules = baseFirst(archives.flatMap((archive) => archive.modules));
  const baseZip = zips[archives.findIndex((archive) => archive.modules.includes(modules[0]))];
  const resources = new AppResources(modules);
  const files = xmlFilesOf(modules, resources);
  const manifest = readManifest(
    modules.map((module) => toElement(module.manifest, resources)),
    resources,
  );
  const dexFiles = once(() => readDexFiles(modules));
  const ownMapping = once(() =>
    baseZip.has(BUNDLE_MAPPING) ? new Mapping(baseZip.read(BUNDLE_MAPPING), `The mapping in ${baseZip.label}`) : undefined,
  );
  return {
    paths: [...new Set([baseZip, ...zips])].map((zip) => zip.label),
    format: zips.length > 1 ? 'splits' : archives[0].format,
    manifest,
    resources,
    get dexFiles() {
      return dexFiles();
    },
    get mapping() {
      return mapping ?? ownMapping();
    },
    layouts: memoize((id) => readLayouts(id, resources, files, baseZip.label)),
    menu: memoize((id) =>
      readMenu(
        files(id).map((file) => file.root),
        resources,
      ),
    ),
    preferences: memoize((id) =>
      files(id)
        .slice(0, 1)
        .flatMap((file) => readPreferences(file.root, resources)),
    ),
    navigation: memoize((id) => readNavigation(id, resources, files, manifest.package)),
    close: () => zips.forEach((zip) => zip.close()),
  };
}

/** Opens an APK, a bundle, a set of APKs in one file, or a base APK and its splits. The files stay open until `close`. */
export function openApp(paths: readonly string[], mapping?: Mapping): App {
  const zips: Zip[] = [];
  try {
    for (const path of paths) zips.push(Zip.open(path));
    return appOf(zips, mapping);
  } catch (error) {
    for (const zip of zips) zip.close();
    throw error;
  }
}
