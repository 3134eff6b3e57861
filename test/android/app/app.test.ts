import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLE_MAPPING } from '../../../src/android/app/archive.ts';
import type { App, View } from '../../../src/android/app/model.ts';
import { appOf, openApp } from '../../../src/android/app/open.ts';
import { packagePath } from '../../../src/base/paths.ts';
import { Zip } from '../../../src/formats/zip/zip.ts';
import { buildApk } from '../../support/apk.ts';
import type { Files } from '../../support/files.ts';
import { scratchFolder } from '../../support/cli.ts';
import { fuzz } from '../../support/fuzz.ts';
import { bundleModule, entriesOf, splitOff, transform, writeArchive } from '../../support/packaging.ts';

const ANDROID = 'xmlns:android="http://schemas.android.com/apk/res/android"';
const shop = () => buildApk(packagePath('test/android/app/fixtures/shop'));

function feature(): Promise<string> {
  const files = {
    'AndroidManifest.xml': `<manifest ${ANDROID} package="com.shop" split="maps" android:versionCode="7">
      <application><activity android:name=".MapActivity" /></application></manifest>`,
    'res/layout/map.xml': '<com.shop.MapView />',
    'Map.smali': '.class public Lcom/shop/MapActivity;\n.super Landroid/app/Activity;',
  };
  return buildApk(files, { linkArgs: ['--package-id', '0x80'] });
}

function open(...paths: string[]): App {
  const app = openApp(paths);
  onTestFinished(() => app.close());
  return app;
}

function outline(app: App, { className, id, text, hint, contentDescription, onClick, fragment, children }: View): string[] {
  const parts = [className, id && `#${app.resources.name(id)?.name}`, text, hint, contentDescription, onClick, fragment];
  return [parts.filter(Boolean).join(' | '), ...children.flatMap((child) => outline(app, child)).map((line) => `  ${line}`)];
}

function idOf({ resources }: App, type: string, name: string): number {
  return resources.ids(type).find((id) => resources.name(id)?.name === name)!;
}

function layoutsOf(app: App, name: string): string[][] {
  return app.layouts(idOf(app, 'layout', name)).map(({ roots }) => roots.flatMap((root) => outline(app, root)));
}

const PACKAGINGS: Record<string, (apk: string) => Promise<string[]>> = {
  'an APK': async (apk) => [apk],
  'an APK with shortened paths': async (apk) => [await transform(apk, 'optimize', '--enable-resource-path-shortening')],
  'a bundle': async (apk) => [writeArchive('app.aab', await bundleModule(apk, 'base'))],
  'split files, the base last': async (apk) => (await splitOff(apk, 'land')).reverse(),
  "bundletool's set": async (apk) => {
    const [base, land] = (await splitOff(apk, 'land')).map((path) => readFileSync(path));
    const files = { 'splits/base-land.apk': land, 'splits/base-master.apk': base, 'splits/base-master_2.apk': base };
    return [writeArchive('app.apks', { 'standalones/standalone-hdpi.apk': readFileSync(apk), 'toc.pb': '', ...files })];
  },
  'an XAPK': async (apk) => {
    const [base, land] = (await splitOff(apk, 'land')).map((path) => readFileSync(path));
    return [writeArchive('app.xapk', { 'manifest.json': '{}', 'com.shop.apk': base, 'config.land.apk': land })];
  },
};

describe.each(Object.keys(PACKAGINGS))('%s', (packaging) => {
  const openShop = async () => open(...(await PACKAGINGS[packaging](await shop())));

  test('has the manifest', async () => {
    const { manifest } = await openShop();
    expect(manifest).toEqual({
      package: 'com.shop',
      versionName: '1.2',
      versionCode: 7,
      label: 'Shop',
      minSdk: 26,
      targetSdk: 33,
      application: 'com.shop.Shop',
      activities: [
        {
          name: 'com.shop.Home',
          launcher: 'com.shop.Door',
          isExported: true,
          configChanges: ['orientation', 'screenSize'],
          screenOrientation: 'unspecified',
          noHistory: false,
        },
        {
          name: 'org.pay.Checkout',
          // It is disabled on a phone.
          isExported: false,
          configChanges: [],
          screenOrientation: 'sensorPortrait',
          noHistory: true,
        },
      ],
      permissions: ['android.permission.CAMERA'],
    });
  });

  test('has the layouts, with includes and styles', async () => {
    const app = await openShop();
    expect(layoutsOf(app, 'home')).toEqual([
      [
        'android.widget.LinearLayout',
        '  android.widget.EditText | #note | Shop',
        '  android.widget.TextView | #first | upright',
        '  android.widget.Button | Pay €5 now 🛒 | pay',
        '  android.webkit.WebView | OK',
        '  android.view.ViewStub | #stub',
        '    android.widget.TextView | #late | upright',
        '  fragment | #list | com.shop.Cart',
        '  com.shop.Home$Chart',
      ],
      ['android.widget.FrameLayout', '  android.widget.TextView | #row | sideways'],
    ]);
    const [note, first] = app.layouts(idOf(app, 'layout', 'home'))[0].roots[0].children;
    expect(Object.fromEntries(note.attributes)).toEqual({
      style: { id: idOf(app, 'style', 'Field') },
      'android:id': { id: idOf(app, 'id', 'note') },
      'android:hint': 'Shop',
      'android:padding': '1.5dp',
      'android:saveEnabled': false,
      'android:textColor': { id: 0x01010036, theme: true },
      'app:key': 'custom',
    });
    expect(first.attributes.get('android:visibility')).toBe(2);
  });
});

test('menus, preferences and navigation graphs are read', async () => {
  const app = open(await shop());
  const id = (type: string, name: string) => idOf(app, type, name);
  expect(app.menu(id('menu', 'options'))).toEqual([
    {
      id: id('id', 'sort'),
      title: 'Sort',
      submenu: [{ title: 'Shop', onClick: 'byName', submenu: [] }],
    },
  ]);
  expect(app.preferences(id('xml', 'settings'))).toEqual([
    { tag: 'PreferenceCategory' },
    { tag: 'CheckBoxPreference' },
    { tag: 'Preference', fragment: 'com.shop.Pay' },
  ]);
  const actions = [{ id: id('id', 'to_help'), destination: id('id', 'help') }];
  expect(app.navigation(id('navigation', 'main'))).toEqual([
    { id: id('id', 'main'), start: id('id', 'cart'), actions: [] },
    { id: id('id', 'cart'), className: 'com.shop.Cart', actions },
    { id: id('id', 'help'), actions: [] },
    { className: 'com.shop.Help', actions: [] },
  ]);
});

test("a feature module adds its activities, code and layouts, and a bundle's mapping is found", async () => {
  const modules = { ...(await bundleModule(await feature(), 'maps')), ...(await bundleModule(await shop(), 'base')) };
  const bundle = open(writeArchive('app.aab', { ...modules, [BUNDLE_MAPPING]: 'com.shop.Cart -> a:\n' }));
  for (const app of [bundle, open(await feature(), await shop())]) {
    expect(app.manifest.activities.map(({ name }) => name)).toEqual([
      'com.shop.Home',
      'org.pay.Checkout',
      'com.shop.MapActivity',
    ]);
    expect(app.dexFiles).toHaveLength(1);
    expect(layoutsOf(app, 'map')).toEqual([['com.shop.MapView']]);
    // The DEX file's constants are signed.
    expect(app.layouts(idOf(app, 'layout', 'map') | 0)).toHaveLength(1);
  }
  expect(bundle.mapping?.className('a')).toBe('com.shop.Cart');
});

describe('bad input is named', () => {
  test.each<[string, Files, string]>([
    ['lib.jar', { 'A.class': '' }, 'is not an Android app: it has no AndroidManifest.xml'],
    ['lib.aar', { 'AndroidManifest.xml': '<manifest/>', 'classes.jar': '' }, 'is a library (AAR), not an app'],
    ['sources.zip', { 'AndroidManifest.xml': '<?xml version="1.0"?><manifest/>' }, 'is damaged'],
  ])('%s', (name, files, message) => {
    const path = writeArchive(name, files);
    expect(() => open(path)).toThrow(`${path} ${message}`);
  });

  test('a cut file', async () => {
    const path = join(scratchFolder(), 'cut.apk');
    writeFileSync(path, readFileSync(await shop()).subarray(0, 3000));
    expect(() => open(path)).toThrow(`${path} is damaged: it is cut short.`);
  });

  test('a split alone, and two apps in one set', async () => {
    const [split, base, other] = [await feature(), await shop(), await buildApk({})];
    expect(() => open(split)).toThrow(`${split} is a split with no base APK.`);
    const set = writeArchive('two.zip', { 'a.apk': readFileSync(base), 'b.apk': readFileSync(other) });
    expect(() => open(set)).toThrow(`${set} holds more than one app.`);
  });

  test('includes that multiply past the limit', async () => {
    const files: Files = { 'res/layout/l9.xml': '<View/>' };
    for (let level = 0; level < 9; level++) {
      files[`res/layout/l${level}.xml`] = `<merge>${`<include layout="@layout/l${level + 1}"/>`.repeat(10)}</merge>`;
    }
    const app = open(await buildApk(files));
    expect(() => layoutsOf(app, 'l0')).toThrow('has more than the limit of 100,000 views');
  });
});

test('an app with a damaged file gives a model or a clear error', async () => {
  const entries = entriesOf(await shop());
  const names = Object.keys(entries);
  // The files are mutated as one run of bytes, and zipped afterwards so that their checksums hold.
  fuzz([Buffer.concat(Object.values(entries))], (bytes) => {
    let end = 0;
    const files = Object.fromEntries(names.map((name) => [name, bytes.subarray(end, (end += entries[name].length))]));
    const app = appOf([Zip.fromBytes(zipSync(files, { level: 0 }), 'fuzzed')]);
    const ids = ['layout', 'menu', 'xml', 'navigation'].flatMap((type) => app.resources.ids(type));
    return ids.map((id) => [app.layouts(id), app.menu(id), app.preferences(id), app.navigation(id)]);
  });
});
