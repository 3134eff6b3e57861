import type { Progress } from '../../../base/progress.ts';
import type { App } from '../../app/model.ts';
import { type Device, type DeviceEvent, DeviceFailure, type Interruption, type Probe, type Screen } from '../device.ts';
import { apksOf } from './apks.ts';
import { convertClasses } from './classes.ts';
import { requireConfinement } from './confinement.ts';
import { Connection, type JvmSettings } from './connection.ts';
import { findSandboxJdk } from './jdk.ts';
import { prepareRuntime } from './runtime.ts';

export interface SandboxOptions {
  app: App;
  /** The methods that `probe.methodsRun` reports on. */
  watch: readonly string[];
  /** Runs the app with the user's own rights, network included. */
  unconfined?: boolean;
  /** How long the app may take over one event before it counts as hung. */
  hangSeconds?: number;
  progress?: Progress;
}

/** Idle threads keep the classes of ended processes alive, so a JVM is replaced after this many. */
const PROCESSES_PER_JVM = 60;

/** A device that runs the app's own code on Android's framework code, in a confined JVM. It is set up on first use. */
export async function openSandbox(options: SandboxOptions): Promise<Device> {
  const { app, watch, unconfined = false, hangSeconds = 60, progress = () => {} } = options;
  if (!unconfined) requireConfinement();
  const apks = await apksOf(app);
  const runtime = await prepareRuntime(await findSandboxJdk(), progress);
  const classes = await convertClasses(app, runtime, progress);
  return new Sandbox({ runtime, apks, classes, watch, unconfined, hangSeconds });
}

class Sandbox implements Device {
  readonly name: string = 'sandbox';
  readonly probe: Probe = {
    methodsRun: () => this.#request('methods-run'),
    readFields: (fields) => this.#request('read-fields', { fields }),
  };

  readonly #settings: JvmSettings;
  #connection: Connection | undefined;
  #processes = 0;

  constructor(settings: JvmSettings) {
    this.#settings = settings;
  }

  async launch(activity?: string): Promise<Screen> {
    if (!this.#connection?.isOpen || this.#processes >= PROCESSES_PER_JVM) {
      await this.close();
      this.#connection = new Connection(this.#settings);
      this.#processes = 0;
    }
    this.#processes++;
    return this.#request('launch', { activity });
  }

  reopen(): Promise<Screen> {
    return this.#request('reopen');
  }

  perform(event: DeviceEvent): Promise<Screen> {
    return this.#request('perform', { event });
  }

  interrupt(interruption: Interruption): Promise<Screen> {
    if (interruption === 'process-death') this.#processes++;
    return this.#request(interruption);
  }

  async screenshot(): Promise<Uint8Array | undefined> {
    const png = await this.#request<string | undefined>('screenshot');
    return png === undefined ? undefined : Buffer.from(png, 'base64');
  }

  async close(): Promise<void> {
    await this.#connection?.close();
  }

  async #request<T>(command: string, details?: object): Promise<T> {
    if (!this.#connection) throw new DeviceFailure('The app has not been launched.');
    return this.#connection.request(command, details);
  }
}
