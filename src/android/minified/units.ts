/**
 * Cuts a minified program into units that each had one author, and links each to the units that it names.
 *
 * A class is too coarse for that. R8 moves the static methods and fields of unrelated classes into one host, and it merges
 * unrelated lambdas into one class, whose methods start with a switch on a class id that the constructor sets. So a unit is
 * a method, one case of such a switch, or the stretch of a class initialiser that sets one field.
 *
 * Only references that the source spelled out are links. A virtual call links to the declaration that it names, never to an
 * override, so a library does not link to the app that it calls back.
 */
import { ACCESS, type DexFile } from '../../formats/dex/dex-file.ts';
import type { Opcode } from '../../formats/dex/opcodes.ts';
import { bodyOf } from '../flow/body.ts';
import type { Field, Method, MethodRef, Program, Type } from '../flow/program.ts';
import {
  type Constant,
  FIELD_BASE,
  leadingSwitch,
  staticWrites,
  STRING_BASE,
  type Visitor,
  visitReferences,
} from './references.ts';

export class Unit {
  readonly method: Method;
  /** The class id that selects this case. Absent for the default case, and where there is no switch. */
  readonly variant: number | undefined;
  readonly uses: Unit[] = [];
  readonly usedBy: Unit[] = [];
  /** Among `uses`: the callbacks of the objects that it makes, and the initialisers of the static fields that it reads. */
  readonly makes: Unit[] = [];
  readonly strings: string[] = [];
  readonly resources: number[] = [];
  /** The classes that it instantiates, casts to or names. */
  readonly classes: Type[] = [];
  /** The static methods to which it passes a string literal, or a string built from one. */
  readonly texts: { method: MethodRef; text: string }[] = [];

  constructor(method: Method, variant?: number) {
    this.method = method;
    this.variant = variant;
  }

  link(used: Unit | undefined, makes: boolean): void {
    if (!used || used === this || used.usedBy.at(-1) === this) return;
    this.uses.push(used);
    used.usedBy.push(this);
    if (makes) this.makes.push(used);
  }
}

/** A call's target, as far as links go. */
interface Callee {
  ref: MethodRef;
  /** Absent for a merged method, since the call does not say which case runs. */
  unit: Unit | undefined;
  /** For a constructor of a merged class: the class id, or which of the call's registers holds it. */
  classId: { constant: number } | { argument: number } | undefined;
}

/** What the indices in one DEX file's code stand for. */
interface Tables {
  callees: (Callee | undefined)[];
  types: (Type | undefined)[];
}

const APP_RESOURCES = 0x7f;
const MIN_MERGED_SHARE = 0.01;

const isClassId = ({ type, access }: Field): boolean =>
  type === 'int' && (access & (ACCESS.synthetic | ACCESS.static)) === ACCESS.synthetic;
export const isStatic = (method: Method): boolean => (method.access & ACCESS.static) !== 0;

export class Units {
  readonly program: Program;
  readonly all: Unit[] = [];
  readonly types: Type[];
  private readonly byMethod = new Map<Method, Unit[]>();
  private readonly byInstances = new Map<Type, Unit[]>();
  private readonly initialisers = new Map<Field, Unit>();
  private readonly selectors = new Map<Type, Field>();
  private readonly switching = new Set<Method>();
  private readonly callbacks = new Map<Type, Unit[]>();
  private readonly tables = new Map<DexFile, Tables>();

  /** Methods of classes that are not among `types` have no units. */
  constructor(program: Program, types: Type[]) {
    this.program = program;
    for (const dex of program.dexFiles) this.tables.set(dex, { callees: [], types: [] });
    this.types = types;
    // Every unit must exist before any is linked.
    const walks: (() => void)[] = [];
    for (const type of this.types) {
      const hasClassId = [...type.fields.values()].some(isClassId);
      this.byInstances.set(type, []);
      for (const method of type.methods.values()) if (method.code) walks.push(this.cut(method, hasClassId));
    }
    for (const walk of walks) walk();
  }

  of(method: Method): readonly Unit[] {
    return this.byMethod.get(method) ?? [];
  }

  /** The units of a class's constructors and instance methods. */
  ofInstances(type: Type): readonly Unit[] {
    return this.byInstances.get(type) ?? [];
  }

  /** Whether R8 has merged and inlined, or only shrunk and renamed. Even then it merges a few classes of its own making. */
  get isOptimised(): boolean {
    return this.selectors.size > this.types.length * MIN_MERGED_SHARE;
  }

  /** The units that were written in a class: all of them, unless R8 may have moved static ones there. */
  writtenIn(type: Type): readonly Unit[] {
    return this.isOptimised ? this.ofInstances(type) : [...type.methods.values()].flatMap((method) => this.of(method));
  }

  isCallback(unit: Unit): boolean {
    return this.callbacksOf(unit.method.owner).includes(unit);
  }

  /** The field that holds the class id, if the class's methods switch on one. */
  selectorOf(type: Type): Field | undefined {
    return this.selectors.get(type);
  }

  /** Whether a class is several. R8 leaves out the switch where their methods do not clash, but not the id. */
  isMerged(type: Type): boolean {
    return this.selectors.has(type) || [...type.fields.values()].some((field) => isClassId(field) && field.access & ACCESS.final);
  }

  /** Whether a class is a lambda or an inner class, by the fields that compilers give those. */
  capturesVariables(type: Type): boolean {
    const fields = [...type.fields.values()].filter(({ access }) => !(access & ACCESS.static));
    return fields.length === 0 || fields.some(({ access }) => access & ACCESS.synthetic);
  }

  /** The unit that runs for one class id. */
  caseOf(method: Method, variant: number): Unit | undefined {
    const units = this.of(method);
    return units.find((unit) => unit.variant === variant) ?? units[0];
  }

  private add(method: Method, variant?: number): Unit {
    const unit = new Unit(method, variant);
    if (!this.byMethod.get(method)?.push(unit)) this.byMethod.set(method, [unit]);
    if (!isStatic(method)) this.byInstances.get(method.owner)!.push(unit);
    this.all.push(unit);
    return unit;
  }

  /** Makes a method's units, and returns the walk that fills them in. */
  private cut(method: Method, hasClassId: boolean): () => void {
    const { dex } = method.owner.definition!;
    const code = method.code!.units();
    const first = this.add(method);
    if (method.name === '<clinit>') {
      const stretches = staticWrites(code).map(({ offset, field: index }) => {
        const field = this.program.fieldRef(dex, index);
        if (!this.initialisers.has(field)) this.initialisers.set(field, this.add(method));
        return { end: offset, unit: this.initialisers.get(field)! };
      });
      const unitAt = (offset: number): Unit => stretches.find(({ end }) => offset <= end)?.unit ?? first;
      return () => visitReferences(code, this.visitor(dex, unitAt));
    }
    const dispatch = hasClassId && !isStatic(method) && method.name !== '<init>' ? leadingSwitch(code) : undefined;
    const selector = dispatch && this.program.fieldRef(dex, dispatch.field);
    if (!selector || !isClassId(selector))
      return () =>
        visitReferences(
          code,
          this.visitor(dex, () => first),
        );
    this.selectors.set(method.owner, selector);
    this.switching.add(method);
    const [fallback, ...keyed] = dispatch.cases;
    const cases = keyed
      .filter(({ target }) => target !== fallback.target)
      .map(({ key, target }) => ({ unit: this.add(method, key), target }));
    return () => {
      for (const { unit, target } of [{ unit: first, target: fallback.target }, ...cases]) {
        visitReferences(
          code,
          this.visitor(dex, () => unit),
          { offset: dispatch.offset, target },
        );
      }
    };
  }

  private visitor(dex: DexFile, unitAt: (offset: number) => Unit): Visitor {
    const { callees, types } = this.tables.get(dex)!;
    return {
      value: (offset, { family }, operand) => {
        if (family === 'const') {
          if (operand >> 24 === APP_RESOURCES) unitAt(offset).resources.push(operand);
        } else if (family === 'const-string') unitAt(offset).strings.push(dex.string(operand));
        else if (family === 'sget') unitAt(offset).link(this.initialisers.get(this.program.fieldRef(dex, operand)), true);
        else {
          const type = (types[operand] ??= this.program.typeOf(dex.type(operand)));
          unitAt(offset).classes.push(type);
          if (family === 'new-instance') for (const callback of this.callbacksOf(type)) unitAt(offset).link(callback, true);
        }
      },
      call: (offset, opcode, index, registers, constants) =>
        this.readCall(unitAt(offset), opcode, (callees[index] ??= this.calleeOf(dex, index)), registers, constants),
    };
  }

  /** Returns the literal that the call's result is built from, if that is a string. */
  private readCall(
    unit: Unit,
    opcode: Opcode,
    { ref, unit: callee, classId }: Callee,
    registers: number[],
    constants: Constant[],
  ): Constant {
    unit.link(callee, false);
    const variant = classId && ('constant' in classId ? classId.constant : constants[registers[classId.argument]]);
    if (variant !== undefined && variant < FIELD_BASE) {
      for (const method of ref.owner.methods.values())
        if (this.switching.has(method)) unit.link(this.caseOf(method, variant), true);
    }
    let text: Constant;
    for (const register of registers) if (constants[register]! < STRING_BASE / 2) text ??= constants[register];
    if (text === undefined) return undefined;
    if (ref.owner.name === 'java.lang.StringBuilder') return (constants[registers[0]] = text);
    const { dex } = unit.method.owner.definition!;
    if (opcode.name.startsWith('invoke-static')) unit.texts.push({ method: ref, text: dex.string(text - STRING_BASE) });
    return ref.returns === 'java.lang.String' ? text : undefined;
  }

  private calleeOf(dex: DexFile, index: number): Callee {
    const ref = this.program.methodRef(dex, index);
    const method = !this.byInstances.has(ref.owner)
      ? undefined
      : (ref.owner.methods.get(ref.key) ?? ref.owner.findMethod(ref.key));
    const unit = method && !this.switching.has(method) ? this.of(method)[0] : undefined;
    const isMerging = method?.name === '<init>' && method.code && this.selectors.has(method.owner);
    return { ref, unit, classId: isMerging ? this.classIdOf(method) : undefined };
  }

  private classIdOf(constructor: Method): Callee['classId'] {
    const body = bodyOf(constructor);
    if (body instanceof Error) return undefined;
    const selector = this.selectors.get(constructor.owner);
    const value = body.nodes.find((node) => node.kind === 'put' && node.operand === selector)?.inputs[0];
    if (value?.kind !== 'parameter') return value?.kind === 'constant' ? { constant: Number(value.operand) } : undefined;
    const wide = constructor.parameters.slice(0, value.operand - 1).filter((type) => type === 'long' || type === 'double');
    return { argument: value.operand + wide.length };
  }

  /** What callers of a class's supertypes can reach. In a merged class, only the class id tells which is an object's own. */
  private callbacksOf(type: Type): Unit[] {
    let units = this.callbacks.get(type);
    if (!units) {
      const supertypes = type.definition && !this.selectors.has(type) ? [...type.ancestors].slice(1) : [];
      const overrides = ({ key, name }: Method): boolean =>
        supertypes.some((other) => other.methods.has(key) || this.program.external(other.name)?.callbacks.includes(name));
      units = this.ofInstances(type).filter(({ method }) => method.name !== '<init>' && overrides(method));
      this.callbacks.set(type, units);
    }
    return units;
  }
}
