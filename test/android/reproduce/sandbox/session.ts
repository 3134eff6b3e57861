import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openApp } from '../../../../src/android/app/open.ts';
import type { Device, DeviceEvent, Gesture, Interruption, Screen } from '../../../../src/android/reproduce/device.ts';
import { openSandbox, type SandboxOptions } from '../../../../src/android/reproduce/sandbox/sandbox.ts';
import { type ApkOptions, buildApk } from '../../../support/apk.ts';
import { readFiles } from '../../../support/files.ts';

const FIXTURES = join(import.meta.dirname, 'fixtures');

export function fixtureApk(name: string, options?: ApkOptions) {
  return buildApk({ ...readFiles(join(FIXTURES, name)), 'Form.java': readFileSync(join(FIXTURES, 'Form.java')) }, options);
}

/** A sandbox whose widgets are addressed by their text or id. */
export class Session {
  screen!: Screen;
  readonly device: Device;

  private constructor(device: Device) {
    this.device = device;
  }

  static async open(files: string | string[], options: Partial<SandboxOptions> = {}) {
    const app = openApp([files].flat());
    try {
      return new Session(await openSandbox({ app, watch: [], ...options }));
    } finally {
      app.close();
    }
  }

  get status() {
    return this.widget('status').text;
  }

  get texts() {
    return this.screen.widgets.flatMap((widget) => widget.text ?? []);
  }

  widget(label: string) {
    return this.screen.widgets[this.#indexOf(label)];
  }

  async launch() {
    this.screen = await this.device.launch();
  }

  async reopen() {
    this.screen = await this.device.reopen();
  }

  async interrupt(interruption: Interruption) {
    this.screen = await this.device.interrupt(interruption);
  }

  async send(kind: 'back' | 'open-menu' | 'open-drawer' | 'wait') {
    this.screen = await this.device.perform({ kind });
  }

  /** Acts on the labelled widget, or on the nearest enclosing one that takes the gesture. */
  async act(kind: Gesture, label: string, details: object = {}) {
    let widget = this.#indexOf(label);
    while (!this.screen.widgets[widget].gestures?.includes(kind)) {
      const { parent } = this.screen.widgets[widget];
      if (parent === undefined) throw new Error(`${label} takes no ${kind}`);
      widget = parent;
    }
    this.screen = await this.device.perform({ kind, widget, ...details } as DeviceEvent);
  }

  async tap(...labels: string[]) {
    for (const label of labels) await this.act('tap', label);
  }

  async field(name: string) {
    const [read] = await this.device.probe!.readFields([name]);
    return read?.value;
  }

  #indexOf(label: string) {
    const index = this.screen.widgets.findIndex((widget) => [widget.text, widget.id, widget.description].includes(label));
    if (index < 0) throw new Error(`No ${label} among ${this.texts.join(', ')}`);
    return index;
  }
}
