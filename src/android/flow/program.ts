/** Classes, fields and methods, linked on demand. Types are named as in Java: `int`, `com.app.Outer$Inner`, `byte[]`. */
import type { DexCode } from '../../formats/dex/code.ts';
import { ACCESS, type ClassDef, type DexFile, type MethodId } from '../../formats/dex/dex-file.ts';
import { descriptorOf, javaName, OBJECT } from './names.ts';

/** A class that the program uses and does not hold. */
export interface ExternalClass {
  /** The superclass, then the interfaces. */
  supertypes: string[];
  isInterface: boolean;
  /** The names of the methods that are there to be overridden. */
  callbacks: string[];
}

/** Gives minified classes and members their real names. The whole analysis then sees those. */
export interface Naming {
  className(dexName: string): string;
  dexClassName(name: string): string;
  /** Absent for a field that keeps its name. `class` is the one that declared it, which R8 may have moved it from. */
  field(dexClass: string, dexName: string, type: string): { class: string; name: string } | undefined;
  methodName(dexClass: string, dexName: string, parameters: string[], key: string): string;
}

export interface Field {
  readonly owner: Type;
  readonly name: string;
  readonly type: string;
  readonly access: number;
  readonly initial: number | string | undefined;
  /** For a static field, the class that a mapping says it was declared in. */
  readonly declarer?: string;
}

/** A method as a call names it. */
export interface MethodRef {
  readonly owner: Type;
  readonly name: string;
  /** As in the DEX file. */
  readonly descriptor: string;
  /** The DEX name and descriptor, which an override shares. */
  readonly key: string;
  readonly parameters: string[];
  readonly returns: string;
}

export interface Method extends MethodRef {
  readonly access: number;
  /** The method of a lambda's class has the code of the method that makes the lambda, for its place in the source. */
  readonly code: DexCode | undefined;
  /** Set for the method of a lambda's class, which passes the class's fields and its own arguments on to this one. */
  readonly forwardsTo?: { method: MethodRef; isStatic: boolean; offset: number };
}

interface Definition extends ClassDef {
  dex: DexFile;
  index: number;
}

interface Members {
  /** By DEX name and type. */
  fields: Map<string, Field>;
  methods: Map<string, Method>;
}

export class Type {
  readonly program: Program;
  readonly name: string;
  /** Absent if the program does not hold the class. */
  readonly definition: Definition | undefined;
  private knownAncestors: Set<Type> | undefined;
  private ancestorNames: Set<string> | undefined;
  private knownMembers: Members | undefined;
  private readonly resolved = new Map<string, Method | undefined>();

  constructor(program: Program, name: string, definition: Definition | undefined, members?: Members) {
    this.knownMembers = members;
    this.program = program;
    this.name = name;
    this.definition = definition;
  }

  /** This type, then its superclasses from the nearest, then its interfaces. */
  get ancestors(): ReadonlySet<Type> {
    if (this.knownAncestors) return this.knownAncestors;
    const ancestors = new Set<Type>([this]);
    for (const type of ancestors) for (const superclass of type.supertypes().slice(0, 1)) ancestors.add(superclass);
    for (const type of ancestors) for (const supertype of type.supertypes()) ancestors.add(supertype);
    return (this.knownAncestors = ancestors);
  }

  get isAbstract(): boolean {
    return this.definition !== undefined && (this.definition.access & (ACCESS.abstract | ACCESS.interface)) !== 0;
  }

  get isInterface(): boolean {
    if (this.definition) return (this.definition.access & ACCESS.interface) !== 0;
    return this.program.external(this.name)?.isInterface ?? false;
  }

  /** Those that this class itself declares. */
  get methods(): ReadonlyMap<string, Method> {
    return this.members.methods;
  }

  get fields(): ReadonlyMap<string, Field> {
    return this.members.fields;
  }

  /** Whether this is the named type or a subtype of it. */
  is(name: string): boolean {
    return (this.ancestorNames ??= new Set([...this.ancestors].map((type) => type.name))).has(name);
  }

  isAny(names: readonly string[]): boolean {
    return names.some((name) => this.is(name));
  }

  /** The declaration that a call on this type runs, or an abstract one if there is no other. */
  findMethod(key: string): Method | undefined {
    if (this.resolved.has(key)) return this.resolved.get(key);
    let found: Method | undefined;
    for (const type of this.ancestors) {
      const method = type.methods.get(key);
      if (method && (!found || method.code)) found = method;
      if (found?.code) break;
    }
    this.resolved.set(key, found);
    return found;
  }

  protected supertypes(): Type[] {
    const { definition, program } = this;
    if (definition)
      return [definition.superclass ?? 'Ljava/lang/Object;', ...definition.interfaces].map((type) => program.typeOf(type));
    return (program.external(this.name)?.supertypes ?? [OBJECT]).map((name) => program.type(name));
  }

  private get members(): Members {
    return (this.knownMembers ??= this.readMembers());
  }

  private readMembers(): Members {
    const members: Members = { fields: new Map(), methods: new Map() };
    if (!this.definition) return members;
    const { dex, index } = this.definition;
    const { naming } = this.program;
    const dexClass = javaName(this.definition.type);
    const { fields, methods } = dex.members(index);
    for (const { index: fieldIndex, access, value } of fields) {
      const id = dex.field(fieldIndex);
      const type = this.program.nameOf(id.type);
      const original = naming?.field(dexClass, id.name, type);
      const declarer = access & ACCESS.static ? original?.class : undefined;
      members.fields.set(id.name + id.type, {
        owner: this,
        name: original?.name ?? id.name,
        type,
        access,
        initial: value,
        declarer,
      });
    }
    for (const { index: methodIndex, access, codeOffset } of methods) {
      const { name: dexName, descriptor, key, parameters, returns } = this.program.rawMethodRef(dex, methodIndex);
      const name = naming?.methodName(dexClass, dexName, parameters, key) ?? dexName;
      const code = codeOffset === 0 ? undefined : dex.code(codeOffset);
      members.methods.set(key, { owner: this, name, descriptor, key, parameters, returns, access, code });
    }
    return members;
  }
}

export class Program {
  readonly dexFiles: readonly DexFile[];
  readonly external: (name: string) => ExternalClass | undefined;
  readonly naming: Naming | undefined;
  private readonly types = new Map<string, Type>();
  private readonly names = new Map<string, string>();
  private readonly externalFields = new Map<string, Field>();
  private readonly methodRefs: Map<DexFile, Map<number, MethodRef>>;
  private readonly fieldRefs: Map<DexFile, Map<number, Field>>;

  /** An external class hides one of the same name in `dexFiles`, as the boot class path does. */
  constructor(dexFiles: readonly DexFile[], external: (name: string) => ExternalClass | undefined, naming?: Naming) {
    this.dexFiles = dexFiles;
    this.external = external;
    this.naming = naming;
    this.methodRefs = new Map(dexFiles.map((dex) => [dex, new Map()]));
    this.fieldRefs = new Map(dexFiles.map((dex) => [dex, new Map()]));
  }

  /** Every name has a type, whether or not the program holds its class. */
  type(name: string): Type {
    let type = this.types.get(name);
    if (!type) this.types.set(name, (type = new Type(this, name, this.findDefinition(name))));
    return type;
  }

  typeOf(descriptor: string): Type {
    return this.type(this.nameOf(descriptor));
  }

  nameOf(descriptor: string): string {
    let name = this.names.get(descriptor);
    if (name === undefined) {
      const dexName = javaName(descriptor);
      name = this.naming ? dexName.replace(/^[^[]+/, (element) => this.naming!.className(element)) : dexName;
      this.names.set(descriptor, name);
    }
    return name;
  }

  /** The name of every class that the program holds. This reads them all. */
  classNames(): string[] {
    return this.dexFiles.flatMap((dex) =>
      Array.from({ length: dex.classCount }, (_, index) => this.nameOf(dex.classType(index))),
    );
  }

  methodRef(dex: DexFile, index: number): MethodRef {
    const known = this.methodRefs.get(dex)!;
    let ref = known.get(index);
    if (!ref) {
      ref = this.rawMethodRef(dex, index);
      if (this.naming) ref = { ...ref, name: ref.owner.findMethod(ref.key)?.name ?? ref.name };
      known.set(index, ref);
    }
    return ref;
  }

  /** With its name as it is in the DEX file. */
  rawMethodRef(dex: DexFile, index: number): MethodRef {
    return this.link(dex.method(index));
  }

  link({ owner, name, parameters, returns }: MethodId): MethodRef {
    const descriptor = `(${parameters.join('')})${returns}`;
    return {
      owner: this.typeOf(owner),
      name,
      descriptor,
      key: name + descriptor,
      parameters: parameters.map((type) => this.nameOf(type)),
      returns: this.nameOf(returns),
    };
  }

  /** The declared field that a reference resolves to. */
  fieldRef(dex: DexFile, index: number): Field {
    const known = this.fieldRefs.get(dex)!;
    let field = known.get(index);
    if (!field) known.set(index, (field = this.resolveField(dex, index)));
    return field;
  }

  private resolveField(dex: DexFile, index: number): Field {
    const { owner: descriptor, name, type } = dex.field(index);
    const ancestors = [...this.typeOf(descriptor).ancestors];
    for (const ancestor of ancestors) {
      const field = ancestor.fields.get(name + type);
      if (field) return field;
    }
    const owner = ancestors.find((ancestor) => !ancestor.definition) ?? ancestors[0];
    const key = `${owner.name}.${name}`;
    if (!this.externalFields.has(key))
      this.externalFields.set(key, { owner, name, type: this.nameOf(type), access: 0, initial: undefined });
    return this.externalFields.get(key)!;
  }

  private findDefinition(name: string): Definition | undefined {
    if (this.external(name)) return undefined;
    const descriptor = descriptorOf(this.naming?.dexClassName(name) ?? name);
    for (const dex of this.dexFiles) {
      const index = dex.findClass(descriptor);
      if (index !== undefined) return { ...dex.classDef(index), dex, index };
    }
    return undefined;
  }
}
