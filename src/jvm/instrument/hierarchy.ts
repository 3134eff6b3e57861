import type { ClassFile } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import type { ClassLookup } from '../classpath/application.ts';

/** Deeper than any real hierarchy. Classes of different jars can extend each other in a circle. */
const DEEPEST = 100;

export interface DeclaredField {
  readonly declaredIn: string;
  readonly name: string;
  readonly flags: number;
}

/** What the rewrites need to know of other classes. */
export class Hierarchy {
  readonly #classes: ClassLookup;
  readonly #chains = new Map<string, ClassFile[]>();
  readonly #fields = new Map<ClassFile, Map<string, number>>();

  constructor(classes: ClassLookup) {
    this.#classes = classes;
  }

  /** A class and those of its superclasses that can be found. */
  #chain(name: string): ClassFile[] {
    let chain = this.#chains.get(name);
    if (!chain) {
      chain = [];
      for (
        let at = this.#classes(name);
        at && chain.length < DEEPEST;
        at = at.superName ? this.#classes(at.superName) : undefined
      ) {
        chain.push(at);
      }
      this.#chains.set(name, chain);
    }
    return chain;
  }

  #fieldFlags(owner: ClassFile): Map<string, number> {
    let flags = this.#fields.get(owner);
    if (!flags) this.#fields.set(owner, (flags = new Map(owner.fields.map((field) => [field.name, field.flags]))));
    return flags;
  }

  /** Those that can be found. */
  superclasses(name: string): ClassFile[] {
    return this.#chain(name).slice(1);
  }

  /** Whether `name` is `ancestor` or extends it. */
  extends(name: string, ancestor: string): boolean {
    return this.#chain(name).some((found) => found.name === ancestor);
  }

  /** The class that declares the method which a static call reaches. */
  declarerOf({ owner, name, descriptor }: MemberRef): string | undefined {
    return this.#chain(owner).find((found) => found.findMethod(name, descriptor))?.name;
  }

  field({ owner, name }: MemberRef): DeclaredField | undefined {
    for (const found of this.#chain(owner)) {
      const flags = this.#fieldFlags(found).get(name);
      if (flags !== undefined) return { declaredIn: found.name, name, flags };
    }
    return undefined;
  }
}
