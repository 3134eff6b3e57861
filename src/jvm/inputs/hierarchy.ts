import { groupBy } from '../../base/groups.ts';
import { memoize } from '../../base/memo.ts';
import { ACC, type ClassFile, type Member } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import type { ClassLookup } from '../classpath/application.ts';

export interface Method {
  readonly owner: ClassFile;
  readonly member: Member;
}

/** Answers which method a call means, and which others may run in its place. */
export class Hierarchy {
  readonly find: ClassLookup;
  readonly #subtypes = new Map<string, ClassFile[]>();

  /** Only `classes` count as subtypes, and only of the parents that `isFollowed` accepts. */
  constructor(find: ClassLookup, classes: ClassFile[], isFollowed: (subtype: ClassFile, parent: string) => boolean) {
    this.find = find;
    for (const subtype of classes) {
      for (const parent of parentsOf(subtype).filter((name) => isFollowed(subtype, name))) {
        const known = this.#subtypes.get(parent);
        if (known) known.push(subtype);
        else this.#subtypes.set(parent, [subtype]);
      }
    }
  }

  /** The class, its superclasses, and then its interfaces. A class path may hold a cycle, so each comes once. */
  readonly ancestors = memoize((name: string): ClassFile[] => {
    const names = new Set([name]);
    for (const current of names) names.add(this.find(current)?.superName ?? name);
    for (const current of names) this.find(current)?.interfaces.forEach((parent) => names.add(parent));
    return [...names].flatMap((ancestor) => this.find(ancestor) ?? []);
  });

  readonly #declaredIn = memoize((owner: ClassFile) =>
    groupBy(
      owner.methods.map((member): Method => ({ owner, member })),
      ({ member }) => member.name,
    ),
  );

  /** The methods of each of a class's ancestors, by name. */
  readonly #methodTables = memoize((name: string) => this.ancestors(name).map(this.#declaredIn));

  readonly #concreteSubtypes = memoize((name: string): ClassFile[] => {
    const subtypes = new Set(this.#subtypes.get(name));
    for (const subtype of subtypes) this.#subtypes.get(subtype.name)?.forEach((below) => subtypes.add(below));
    return [...subtypes].filter((subtype) => !subtype.is(ACC.abstract));
  });

  /** The declaration that a reference resolves to (JVMS 5.4.3.3). */
  resolve({ owner, name, descriptor }: MemberRef): Method | undefined {
    for (const table of this.#methodTables(owner)) {
      const method = table.get(name)?.find(({ member }) => member.descriptor === descriptor);
      if (method) return method;
    }
    return undefined;
  }

  /** The methods that a virtual call runs for the subtypes of the class that it names. */
  overrides({ owner, name, descriptor }: MemberRef): Method[] {
    return this.#concreteSubtypes(owner).flatMap((subtype) => this.resolve({ owner: subtype.name, name, descriptor }) ?? []);
  }
}

function parentsOf({ superName, interfaces }: ClassFile): readonly string[] {
  return superName === undefined ? interfaces : [superName, ...interfaces];
}
