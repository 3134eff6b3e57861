/** What can be recovered of a minified app from its code alone: the names of library classes, and who wrote each method. */
import { ACCESS } from '../../formats/dex/dex-file.ts';
import type { Resources } from '../app/model.ts';
import { numbersOf, type Thing } from '../flow/heap.ts';
import { javaName } from '../flow/names.ts';
import type { Method, Naming, Program, Type } from '../flow/program.ts';
import { type Author, Authors, strongest } from './authors.ts';
import { findLandmarks, type Landmarks } from './landmarks.ts';
import { type MethodNames, nameMethods } from './members.ts';
import { isStatic, Units } from './units.ts';

/** The descriptor of a class whose simple name a minifier gave. */
const RENAMED_CLASS = /(^L|\/)[A-Za-z][A-Za-z0-9]?[a-z0-9]?(\$\w{1,2})*;$/;
/** The only short names that a build has without a minifier. */
const RESOURCE_CLASS = /\/R(\$id)?;$/;
/** A whole name that says nothing of its author, such as `a.b.c` or `q0.e`. */
const ANONYMOUS = /^(\w{1,2}\.|[a-z]\w?\d\.)*[\w$]{1,3}(\$.*)?$|^[^.]*$/;
/** The libraries that hold landmarks. Another library's classes need not be read, if their package gives them away. */
const MODELLED = /^(androidx?|kotlinx?|com\.google\.android\.material)\./;
const MIN_RENAMED_SHARE = 0.3;
const SAMPLE_SIZE = 100;

/** R8 gathers static methods in abstract classes, and lambdas in synthetic ones, whatever their packages. */
function mayHost(type: Type): boolean {
  return !type.isInterface && (type.definition!.access & (ACCESS.abstract | ACCESS.synthetic)) !== 0;
}

export function isMinified({ dexFiles: [dex] }: Program): boolean {
  const count = Math.min(SAMPLE_SIZE, dex?.classCount ?? 0);
  const sample = Array.from({ length: count }, (_, index) => dex.classType(Math.floor((index * dex.classCount) / count)));
  return sample.filter((type) => RENAMED_CLASS.test(type) && !RESOURCE_CLASS.test(type)).length > count * MIN_RENAMED_SHARE;
}

export class Minified {
  private readonly program: Program;
  private readonly units: Units;
  private readonly landmarks: Landmarks;
  private readonly methodNames: MethodNames;
  private readonly authors: Authors;

  /** The methods and types that it is later asked about may be those of another program over the same DEX files. */
  constructor(program: Program, resources: Resources, authorOfName: (name: string) => Author) {
    this.program = program;
    const isForeign = (name: string): boolean => authorOfName(name) === 'library' && !MODELLED.test(name);
    const types = [...new Set(program.classNames())].map((name) => program.type(name));
    this.units = new Units(
      program,
      types.filter((type) => type.definition && (!isForeign(type.name) || mayHost(type))),
    );
    this.landmarks = findLandmarks(this.units, ({ definition }) => RENAMED_CLASS.test(definition?.type ?? ''));
    this.methodNames = nameMethods(this.units, this.landmarks);
    const authorByName = ({ name }: Type): Author | undefined => {
      const author = authorOfName(name);
      return author === 'other' || ANONYMOUS.test(name) ? undefined : author;
    };
    this.authors = new Authors(this.units, {
      landmarks: this.landmarks,
      methods: [...this.methodNames.keys()],
      resources,
      authorByName,
    });
  }

  /**
   * Gives the landmarks their real names, and their methods too, down to the app's overrides. That adds to a mapping, which
   * names a class that has taken in its parent after the child, and loses what the parent was.
   */
  naming(): Naming {
    const mapped = this.program.naming;
    const realNames = new Map([...this.landmarks].map(([name, type]) => [type.name, name]));
    const nameOf = (dexName: string): string => mapped?.className(dexName) ?? dexName;
    return {
      className: (dexName) => realNames.get(nameOf(dexName)) ?? nameOf(dexName),
      dexClassName: (name) => {
        const landmark = this.landmarks.get(name);
        return landmark ? javaName(landmark.definition!.type) : (mapped?.dexClassName(name) ?? name);
      },
      field: (dexClass, dexName, type) => mapped?.field(dexClass, dexName, type),
      methodName: (dexClass, dexName, parameters, key) =>
        inheritedName(this.program.type(nameOf(dexClass)), key, this.methodNames) ??
        mapped?.methodName(dexClass, dexName, parameters, key) ??
        dexName,
    };
  }

  authorOfType(type: Type): Author {
    return this.authors.ofType(this.counterpart(type));
  }

  /** A receiver tells which of several merged methods is meant. Without one, any of them may be. */
  authorOfMethod({ owner, key, forwardsTo }: Method, receiver?: Thing): Author {
    if (forwardsTo) return 'other';
    const type = this.counterpart(owner);
    const method = type.methods.get(key)!;
    if (!isStatic(method) && method.name === '<init>' && this.units.isMerged(type)) return this.authors.ofType(type);
    const variants = receiver ? this.variantsOf(receiver) : [];
    const units = variants.length > 0 ? variants.flatMap((id) => this.units.caseOf(method, id) ?? []) : this.units.of(method);
    return strongest(units.map((unit) => this.authors.ofUnit(unit)));
  }

  private variantsOf(thing: Thing): number[] {
    const selector = thing.type.definition && this.units.selectorOf(this.counterpart(thing.type));
    const key = selector && [...selector.owner.fields].find(([, field]) => field === selector)?.[0];
    const field = key && thing.type.fields.get(key);
    return field ? numbersOf(thing.cells.get(field)?.things ?? []) : [];
  }

  private counterpart(type: Type): Type {
    return type.program === this.program ? type : this.program.typeOf(type.definition!.type);
  }
}

function inheritedName(type: Type, key: string, names: MethodNames): string | undefined {
  for (const ancestor of type.ancestors) {
    const method = ancestor.methods.get(key);
    if (method && names.has(method)) return names.get(method);
  }
  return undefined;
}
