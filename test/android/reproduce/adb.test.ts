import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openAdbDevice } from '../../../src/android/reproduce/adb/device.ts';
import { parseFocusedWindow } from '../../../src/android/reproduce/adb/dumps.ts';
import { readFiles, writeFiles } from '../../support/files.ts';
import { run, scratchFolder } from '../../support/cli.ts';
import { manifestOf } from './model.ts';

const HIERARCHY = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">
<node text="" resource-id="" class="android.widget.FrameLayout" enabled="true" bounds="[0,0][1080,1920]">
<node text="ab" resource-id="com.example:id/title" class="android.widget.EditText" clickable="true" bounds="[0,100][1000,200]" />
<node text="" resource-id="android:id/list" class="android.widget.ListView" long-clickable="true" bounds="[0,200][1000,900]">
<node text='Say "a &amp; b" />&#10;' class="android.widget.CheckBox" checkable="true" checked="true" bounds="[0,200][1000,300]" />
</node></node></hierarchy>`;

const windows = (focused) => `  Window #0 Window{b2 u0 com.example/com.example.Main}:
    mAttrs={(0,0)(wrapxwrap) gr=CENTER ty=APPLICATION fmt=TRANSPARENT
  Window #1 Window{c3 u0 PopupWindow:77aa}:
    mAttrs=WM.LayoutParams{(0,0)(588x288) gr=#800033 sim=#1 ty=1002 fl=#41860200
  Window #2 Window{a1 u0 com.example/com.example.Main}:
    mAttrs={(0,0)(fillxfill) sim={adjust=pan} ty=BASE_APPLICATION wanim=0x10302f8
  mCurrentFocus=Window{${focused} u0 com.example/com.example.Main}`;

const START =
  'am|start|-W|-a|android.intent.action.MAIN|-c|android.intent.category.LAUNCHER|-f|0x10200000|-n|com.example/com.example.Main';
const SETTINGS = { 'settings/accelerometer_rotation': '1\n', 'settings/night': 'auto\n' };
const manifest = { ...manifestOf(['com.example.Main']), permissions: ['android.permission.CAMERA'] };
const app = { manifest, paths: ['/my apps/app.apk'], format: 'apk' };

function standIn(packages = 'package:com.example.other\n') {
  const folder = scratchFolder();
  writeFiles(folder, { ...SETTINGS, packages, log: '', 'hierarchy.xml': HIERARCHY, windows: windows('a1') });
  vi.stubEnv('PHONE', folder);
  vi.stubEnv('ANDROID_HOME', '');
  vi.stubEnv('PATH', join(import.meta.dirname, 'fixtures') + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  return {
    folder,
    read,
    open: (options = {}) => openAdbDevice({ app, serial: 'phone-1', settleTime: 0, ...options }),
    settings: () =>
      Object.fromEntries(Object.entries(readFiles(join(folder, 'settings'))).map(([k, v]) => [`settings/${k}`, v.toString()])),
    /** The commands that changed something since the last call. */
    commands() {
      const lines = read('log').split('\n').slice(0, -1);
      writeFileSync(join(folder, 'log'), '');
      return lines;
    },
  };
}

test('installs, launches, reads the screen, and leaves the device as it was', async () => {
  const phone = standIn();
  const device = await phone.open();
  expect(await device.launch()).toEqual({
    activity: 'com.example.Main',
    window: 'activity',
    widgets: [
      { type: 'android.widget.FrameLayout' },
      { type: 'android.widget.EditText', parent: 0, id: 'title', text: 'ab', gestures: ['type'] },
      { type: 'android.widget.ListView', parent: 0, id: 'list' },
      { type: 'android.widget.CheckBox', parent: 2, text: 'Say "a & b" />\n', checked: true, gestures: ['tap', 'long-press'] },
    ],
  });
  expect(phone.commands()).toEqual([
    'install|-t|/my apps/app.apk',
    'settings|put|system|accelerometer_rotation|0',
    'settings|put|system|user_rotation|0',
    'pm|clear|com.example',
    'pm|grant|com.example|android.permission.CAMERA',
    START,
  ]);
  await device.interrupt('dark-mode');
  await device.close();
  expect(phone.settings()).toEqual(SETTINGS);
  expect(phone.read('packages')).toBe('package:com.example.other\n');
  expect(existsSync(join(phone.folder, 'screen.xml'))).toBe(false);
});

test.each([
  [{ kind: 'tap', widget: 3 }, ['input|tap|500|250']],
  [{ kind: 'long-press', widget: 3 }, ['input|swipe|500|250|500|250|1000']],
  [{ kind: 'slide', widget: 3, fraction: 0.9 }, ['input|swipe|500|250|900|250|300']],
  [{ kind: 'scroll', widget: 2 }, ['input|swipe|500|795|500|305|1000']],
  [{ kind: 'open-menu' }, ['input|keyevent|KEYCODE_MENU']],
  [{ kind: 'open-drawer' }, []],
  [{ kind: 'back' }, ['input|keyevent|KEYCODE_BACK']],
  ['stop', ['input|keyevent|KEYCODE_HOME', START]],
  ['rotate', ['settings|put|system|user_rotation|1', 'settings|put|system|user_rotation|0']],
  ['dark-mode', ['cmd|uimode|night|yes', 'cmd|uimode|night|no']],
  ['process-death', ['input|keyevent|KEYCODE_HOME', 'am|kill|com.example', START]],
  ['pause', ['am|start|-W|-a|android.settings.panel.action.VOLUME', 'input|keyevent|KEYCODE_BACK']],
])('sends %j', async (event, expected) => {
  const phone = standIn();
  const device = await phone.open();
  await device.launch();
  phone.commands();
  await (typeof event === 'string' ? device.interrupt(event) : device.perform(event));
  expect(phone.commands()).toEqual(expected);
  await device.close();
});

test("text from the app stays one word in the device's shell", async () => {
  const phone = standIn();
  const text = `a'b "c"; touch ran $(touch ran) \`touch ran\``;
  const activities = [{ name: 'com.example.Main', launcher: text }];
  const device = await phone.open({ app: { ...app, manifest: { ...manifest, permissions: [text], activities } } });
  await device.launch();
  await device.perform({ kind: 'type', widget: 1, text });
  expect(phone.commands().slice(4)).toEqual([
    `pm|grant|com.example|${text}`,
    START.replace('com.example.Main', () => text),
    'input|tap|500|150',
    'input|keyevent|KEYCODE_MOVE_END|KEYCODE_DEL|KEYCODE_DEL',
    `input|text|${text}`,
  ]);
  expect(existsSync(join(phone.folder, 'ran'))).toBe(false);
  await device.close();
});

test('touches an installed app only when asked, and then leaves it installed', async () => {
  const phone = standIn('package:com.example\n');
  await expect(phone.open()).rejects.toThrow(/com.example is installed on phone-1.*--replace/);
  expect(phone.commands()).toEqual([]);
  await (await phone.open({ replace: true })).close();
  expect(phone.commands().filter((command) => command.includes('install'))).toEqual(['install|-t|-r|-d|/my apps/app.apk']);
});

test('puts the device back when the process exits midway', async () => {
  const phone = standIn();
  const script = `const { openAdbDevice } = await import('./src/android/reproduce/adb/device.ts');
    await (await openAdbDevice(${JSON.stringify({ app, serial: 'phone-1', settleTime: 0 })})).launch();
    process.exit(130);`;
  expect(await run(process.execPath, ['--import=tsx', '--input-type=module', '-e', script])).toMatchObject({ code: 130 });
  expect(phone.commands().at(-1)).toBe('uninstall|com.example');
  expect(phone.settings()).toEqual(SETTINGS);
});

test("reports only this app's new crashes", async () => {
  const phone = standIn();
  const entry = (name, pid) =>
    `FATAL EXCEPTION: main\nProcess: ${name}, PID: ${pid}\njava.lang.Error: ${pid}\n\tat A.b(A.java:1)\n`;
  writeFiles(phone.folder, { crashes: entry('com.example', 1) });
  const device = await phone.open();
  await device.launch();
  writeFiles(phone.folder, { crashes: entry('com.example', 1) + entry('com.example.other', 2) + entry('com.example', 3) });
  await expect(device.interrupt('rotate')).rejects.toMatchObject({ trace: 'java.lang.Error: 3\n\tat A.b(A.java:1)' });
  await device.close();
});

test('names a device that is not there', async () => {
  await expect(standIn().open({ serial: 'phone-2' })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining("device 'phone-2' not found"),
  });
});

test('tells dialogs and menus from activities', () => {
  expect(['a1', 'b2', 'c3'].map((hash) => parseFocusedWindow(windows(hash)))).toEqual(['activity', 'dialog', 'menu']);
});

test('returns to an exported activity the way that it was started', async () => {
  const phone = standIn();
  const device = await phone.open();
  await device.launch('com.example.Share$Text');
  await device.interrupt('stop');
  const start = 'am|start|-W|-a|android.intent.action.MAIN|-f|0x10200000|-n|com.example/com.example.Share$Text';
  expect(phone.commands().filter((line) => line.startsWith('am|start'))).toEqual([start, start]);
  await device.close();
});
