import { ClassFile } from '../../formats/classfile/class-file.ts';
import { Jimage } from '../../formats/jimage/jimage.ts';
import { modulesPath, type Jdk } from './jdk.ts';

const CLASS_RESOURCE = /^\/(?!modules\/|packages\/)([^/]+)\/(.+\/.+)\.class$/;

interface Slot {
  readonly module: string;
  readonly read: () => Buffer;
  parsed?: ClassFile;
}

/** The classes of all a JDK's modules by internal name, each parsed once, when it is first asked for. */
export class JdkClasses {
  readonly jdk: Jdk;
  readonly image: Jimage;
  readonly #slots = new Map<string, Slot>();
  #isLoaded = false;

  /** Keeps the JDK's image open until `close`. */
  constructor(jdk: Jdk) {
    this.jdk = jdk;
    this.image = Jimage.open(modulesPath(jdk.home));
    // In the order of the file, which is the same on every machine and quickest to read.
    for (const entry of this.image.entries().sort((a, b) => a.location.offset - b.location.offset)) {
      const match = CLASS_RESOURCE.exec(entry.name);
      if (match) this.#slots.set(match[2], { module: match[1], read: () => this.image.read(entry) });
    }
  }

  close(): void {
    this.image.close();
  }

  /** Adds a class to this view, or replaces one. */
  put(module: string, name: string, bytes: Buffer): void {
    this.#slots.set(name, { module, read: () => bytes });
  }

  /** Of one module, or of all. */
  names(module?: string): string[] {
    return [...this.#slots.keys()].filter((name) => module === undefined || this.moduleOf(name) === module);
  }

  moduleOf(name: string): string | undefined {
    return this.#slots.get(name)?.module;
  }

  find(name: string): ClassFile | undefined {
    const slot = this.#slots.get(name);
    return slot && (slot.parsed ??= new ClassFile(slot.read()));
  }

  all(): ClassFile[] {
    if (!this.#isLoaded) this.image.loadWhole();
    this.#isLoaded = true;
    return this.names().map((name) => this.get(name));
  }

  /** Like `find`, for a class that must exist. */
  get(name: string): ClassFile {
    const found = this.find(name);
    if (!found) throw new Error(`${this.jdk.home} has no class ${name}.`);
    return found;
  }
}
