/** A phone or an emulator, driven through adb. Whatever it changes there, it first records how to put back. */
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from '../../../base/cleanup.ts';
import { InputError, messageOf } from '../../../base/errors.ts';
import type { Progress } from '../../../base/progress.ts';
import type { App, Manifest } from '../../app/model.ts';
import { AppCrash, type Device, type DeviceEvent, DeviceFailure, type Interruption, type Screen } from '../device.ts';
import { Adb, shellCommand } from './adb.ts';
import { type Bounds, parseCrashes, parseFocusedWindow, parseHierarchy, parseResumed } from './dumps.ts';

/** Android 7 is the first with `pidof` and with exit codes from `adb shell`. */
const MIN_SDK = 24;
const DUMP_FILE = '/data/local/tmp/reenact-screen.xml';
const MAX_TRIES = 10;
/** FLAG_ACTIVITY_NEW_TASK and FLAG_ACTIVITY_RESET_TASK_IF_NEEDED, as the launcher sets them. */
const LAUNCHER_FLAGS = '0x10200000';

export interface AdbOptions {
  app: Pick<App, 'manifest' | 'paths' | 'format'>;
  serial: string;
  replace?: boolean;
  /** How long the system gets to begin a change, in milliseconds. */
  settleTime?: number;
  progress?: Progress;
}

class AdbDevice implements Device {
  readonly name: string;
  readonly #adb: Adb;
  readonly #manifest: Manifest;
  readonly #settleTime: number;
  /** adb commands, by what they put back. */
  readonly #undo = new Map<string, string[]>([['dump', shellCommand(['rm', '-f', DUMP_FILE])]]);
  readonly #forgetExit: () => void = onExit(() => this.#putBack());
  /** The activity at which the last launch started, unless that was the launcher's. */
  #entrance: string | undefined;
  #knownCrashes = new Set<string>();
  #screen: Screen = { window: 'activity', widgets: [] };
  #bounds: Bounds[] = [];

  constructor(adb: Adb, manifest: Manifest, settleTime: number) {
    this.name = adb.serial;
    this.#adb = adb;
    this.#manifest = manifest;
    this.#settleTime = settleTime;
  }

  async install(paths: readonly string[], isInstalled: boolean): Promise<void> {
    const verb = paths.length > 1 ? 'install-multiple' : 'install';
    // Without -r, newer versions of Android still replace an app, so the caller has checked that there is none.
    await this.#adb.run([verb, '-t', ...(isInstalled ? ['-r', '-d'] : []), ...paths.map((path) => path.replace(/^-/, './-'))]);
    if (!isInstalled) this.#undo.set('app', ['uninstall', this.#manifest.package]);
    await this.#setSetting('accelerometer_rotation', '0');
    await this.#setSetting('user_rotation', '0');
  }

  async launch(activity?: string): Promise<Screen> {
    this.#entrance = activity;
    const { package: name, permissions } = this.#manifest;
    await this.#adb.shell('pm', 'clear', name);
    // Only run-time permissions can be granted, and the manifest does not say which those are.
    for (const permission of permissions) await this.#adb.tryShell('pm', 'grant', name, permission);
    this.#knownCrashes = new Set((await this.#crashes()).keys());
    const screen = await this.reopen();
    if (screen.activity === undefined) throw new DeviceFailure('The app did not come to the front. Is the device unlocked?');
    return screen;
  }

  async reopen(): Promise<Screen> {
    const launcher = this.#manifest.activities.find((activity) => activity.launcher !== undefined)?.launcher;
    const category = this.#entrance === undefined ? ['-c', 'android.intent.category.LAUNCHER'] : [];
    const intent = ['-a', 'android.intent.action.MAIN', ...category, '-f', LAUNCHER_FLAGS];
    await this.#adb.shell('am', 'start', '-W', ...intent, '-n', `${this.#manifest.package}/${this.#entrance ?? launcher}`);
    return this.#read();
  }

  async perform(event: DeviceEvent): Promise<Screen> {
    await this.#send(event);
    const screen = await this.#read();
    if (screen.activity !== undefined || event.kind === 'back') return screen;
    // The app has probably started another one, which is never touched.
    await this.#press('BACK');
    return this.#read();
  }

  async interrupt(interruption: Interruption): Promise<Screen> {
    switch (interruption) {
      case 'pause':
        await this.#adb.shell('am', 'start', '-W', '-a', 'android.settings.panel.action.VOLUME');
        await sleep(this.#settleTime);
        if (await this.#topActivity()) throw new DeviceFailure('This device has no volume panel to cover the app with.');
        await this.#press('BACK');
        return this.#read();
      case 'stop':
        await this.#press('HOME');
        await sleep(2 * this.#settleTime);
        return this.reopen();
      case 'rotate':
        await this.#setSetting('user_rotation', '1');
        await this.#read();
        await this.#setSetting('user_rotation', '0');
        return this.#read();
      case 'dark-mode':
        return this.#switchDarkMode();
      case 'process-death':
        await this.#press('HOME');
        await this.#killInBackground();
        return this.reopen();
    }
  }

  screenshot(): Promise<Uint8Array> {
    return this.#adb.run(['exec-out', 'screencap', '-p']);
  }

  close(): Promise<void> {
    this.#forgetExit();
    this.#putBack();
    return Promise.resolve();
  }

  #putBack(): void {
    for (const command of [...this.#undo.values()].reverse()) this.#adb.runNow(command);
    this.#undo.clear();
  }

  async #setSetting(name: string, value: string): Promise<void> {
    if (!this.#undo.has(name)) {
      const old = (await this.#adb.shell('settings', 'get', 'system', name)).trim();
      this.#undo.set(
        name,
        shellCommand(['settings', ...(old === 'null' ? ['delete', 'system', name] : ['put', 'system', name, old])]),
      );
    }
    await this.#adb.shell('settings', 'put', 'system', name, value);
  }

  async #switchDarkMode(): Promise<Screen> {
    const mode = /Night mode: (\w+)/.exec(await this.#adb.shell('cmd', 'uimode', 'night'))?.[1];
    if (mode === undefined) throw new DeviceFailure('This device has no dark mode.');
    if (!this.#undo.has('night')) this.#undo.set('night', shellCommand(['cmd', 'uimode', 'night', mode]));
    // From "auto", only one of the two changes is a change.
    for (const next of mode === 'yes' ? ['no', 'yes'] : ['yes', 'no']) {
      await this.#adb.shell('cmd', 'uimode', 'night', next);
      await this.#read();
    }
    return this.#screen;
  }

  /** `am kill` spares an app that has not stopped yet. `force-stop` would throw its saved state away. */
  async #killInBackground(): Promise<void> {
    const name = this.#manifest.package;
    const pid = await this.#adb.tryShell('pidof', name);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      await sleep(this.#settleTime);
      await this.#adb.shell('am', 'kill', name);
      if ((await this.#adb.tryShell('pidof', name)) !== pid) return;
    }
    throw new DeviceFailure('Android would not kill the app in the background.');
  }

  async #input(...words: string[]): Promise<void> {
    await this.#adb.shell('input', ...words);
  }

  #press(...keys: string[]): Promise<void> {
    return this.#input('keyevent', ...keys.map((key) => `KEYCODE_${key}`));
  }

  #drag(from: number[], to: number[], milliseconds: number): Promise<void> {
    return this.#input('swipe', ...[...from, ...to, milliseconds].map((number) => String(Math.round(number))));
  }

  async #send(event: DeviceEvent): Promise<void> {
    const { left, top, right, bottom } = this.#bounds['widget' in event ? event.widget : 0] ?? {
      left: 0,
      top: 0,
      right: 0,
      bottom: 0,
    };
    const middle = [(left + right) >> 1, (top + bottom) >> 1];
    const across = (fraction: number): number[] => [left + (right - left) * fraction, middle[1]];
    const down = (fraction: number): number[] => [middle[0], top + (bottom - top) * fraction];
    switch (event.kind) {
      case 'tap':
        return this.#input('tap', ...middle.map(String));
      case 'long-press':
        return this.#drag(middle, middle, 1000);
      case 'slide':
        return this.#drag(middle, across(event.fraction), 300);
      case 'scroll':
        return this.#drag(down(0.85), down(0.15), 1000);
      case 'type':
        await this.#send({ kind: 'tap', widget: event.widget });
        await this.#press('MOVE_END', ...Array.from(this.#screen.widgets[event.widget].text ?? '', () => 'DEL'));
        return this.#input('text', event.text);
      case 'open-menu':
        return this.#press('MENU');
      case 'open-drawer':
        // With gesture navigation a swipe from the edge means Back, so it is made only where there is a drawer.
        if (this.#screen.widgets.some(({ type }) => type.endsWith('DrawerLayout')))
          await this.#drag(across(0.01), across(0.8), 300);
        return;
      case 'back':
        return this.#press('BACK');
      case 'wait':
        return sleep(4 * this.#settleTime);
      case 'select':
        throw new DeviceFailure('adb shows no choices to select from: they are tapped in their list.');
    }
  }

  async #crashes(): Promise<Map<string, string>> {
    return parseCrashes(await this.#adb.shell('logcat', '-d', '-b', 'crash', '-v', 'raw'), this.#manifest.package);
  }

  async #topActivity(): Promise<string | undefined> {
    const top = parseResumed(await this.#adb.shell('dumpsys', 'activity', 'activities'));
    if (top?.package !== this.#manifest.package) return undefined;
    return this.#manifest.activities.find(({ launcher }) => launcher === top.activity)?.name ?? top.activity;
  }

  async #dumpHierarchy(): Promise<string> {
    for (let tries = 0; tries < MAX_TRIES / 2; tries++) {
      // It fails with an exit code of 0, and leaves the last dump in place.
      if ((await this.#adb.tryShell('uiautomator', 'dump', DUMP_FILE)).includes('dumped to'))
        return this.#adb.shell('cat', DUMP_FILE);
    }
    throw new DeviceFailure('uiautomator cannot read the screen, which is never idle.');
  }

  async #read(): Promise<Screen> {
    await sleep(this.#settleTime);
    const crash = [...(await this.#crashes())].find(([pid]) => !this.#knownCrashes.has(pid));
    if (crash) throw new AppCrash(crash[1]);
    const activity = await this.#topActivity();
    if (activity === undefined) return (this.#screen = { window: 'activity', widgets: [] });
    if ((await this.#adb.shell('dumpsys', 'input_method')).includes('mInputShown=true')) await this.#press('BACK');
    const { widgets, bounds } = parseHierarchy(await this.#dumpHierarchy());
    this.#bounds = bounds;
    return (this.#screen = { activity, window: parseFocusedWindow(await this.#adb.shell('dumpsys', 'window')), widgets });
  }
}

export async function openAdbDevice({ app, serial, replace, settleTime = 500, progress }: AdbOptions): Promise<Device> {
  const name = app.manifest.package;
  if (app.format === 'bundle' || !app.paths.every((path) => /\.apk$/i.test(path))) {
    throw new InputError(`adb installs only APK files, and ${app.paths[0]} is not one. Build an APK from it first.`);
  }
  if (!/^[a-z]\w*(\.\w+)*$/i.test(name)) throw new InputError(`${app.paths[0]} has no valid package name.`);
  const adb = new Adb(serial);
  const sdk = await adb.shell('getprop', 'ro.build.version.sdk').catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot reach the device ${serial}. "adb devices" lists the serials. ${messageOf(error)}`);
  });
  if (Number(sdk) < MIN_SDK) throw new InputError(`${serial} runs API ${Number(sdk)}, and API ${MIN_SDK} or later is needed.`);
  // -u also lists an app that was uninstalled with its data kept.
  const isInstalled = (await adb.shell('pm', 'list', 'packages', '-u', name)).split('\n').includes(`package:${name}`);
  if (isInstalled && !replace) {
    throw new InputError(`${name} is installed on ${serial}, and running it would erase its data. Pass --replace to allow that.`);
  }
  progress?.(`Installing ${name} on ${serial}`);
  const device = new AdbDevice(adb, app.manifest, settleTime);
  try {
    await device.install(app.paths, isInstalled);
  } catch (error) {
    await device.close();
    throw error;
  }
  return device;
}
