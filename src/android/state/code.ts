/** An app's code: which classes are its own, which are analysed, and where a step lies in the source. */
import { ACCESS, openDex } from '../../formats/dex/dex-file.ts';
import type { Frame as MappedFrame, Mapping } from '../../formats/mapping/mapping.ts';
import { sourceLinesOf } from '../../formats/mapping/smap.ts';
import type { App } from '../app/model.ts';
import { type Cell, fieldOf, type Frame, type Thing } from '../flow/heap.ts';
import { isRenamed, javaName, outerName, packageName } from '../flow/names.ts';
import { type Method, type Naming, Program, type Type } from '../flow/program.ts';
import type { Author } from '../minified/authors.ts';
import { isMinified, Minified } from '../minified/minified.ts';
import { frameworkClass } from '../platform/hierarchy.ts';
import { CONTINUATION, UNIT } from '../platform/jetpack.ts';
import { isLibraryClass, SHARED_PREFIX } from '../platform/libraries.ts';
import type { CodeLocation } from './finding.ts';

const LAMBDA_BODY = /lambda[$-]/;
const DELEGATE_ACCESSOR = /^\w+\$lambda[$-]\d+$/;
/** A build with test coverage calls this from every method, for an array in which it notes each branch. */
const COVERAGE_PROBES = '$jacocoInit';
const KOTLIN_CLASSES = ['kotlin.Metadata', UNIT, CONTINUATION, 'androidx.compose.ui.platform.ComposeView'];

/** The accessor of a property or of a delegated variable has no line of its own. */
function isAccessor({ method, parameters }: MappedFrame): boolean {
  const isProperty = /^set[A-Z]/.test(method) ? parameters.length === 1 : /^get[A-Z]/.test(method) && parameters.length === 0;
  return (
    isProperty ||
    method.startsWith('access$') ||
    (DELEGATE_ACCESSOR.test(method) && /^androidx\.compose\.runtime\.\w*State$/.test(parameters[0]))
  );
}

function namingOf(mapping: Mapping): Naming {
  return {
    className: (dexName) => mapping.className(dexName),
    dexClassName: (name) => mapping.renamedClass(name),
    field: (dexClass, dexName, type) => mapping.field(dexClass, dexName, type),
    methodName: (dexClass, dexName, parameters, key) => {
      const name = mapping.frames(dexClass, dexName, { parameters }).at(-1)?.method ?? dexName;
      // R8 lists the method of a lambda's class, such as onClick, under the name of the lambda's body.
      return LAMBDA_BODY.test(name) && !isRenamed({ key }) ? dexName : name;
    },
  };
}

/** `com.app.notes.ui` gives `com.app.`: what one author's packages have in common. */
function authorPrefix(name: string): string {
  const parts = name.split('.');
  return `${parts.slice(0, SHARED_PREFIX.test(parts.slice(0, 2).join('.')) ? 3 : 2).join('.')}.`;
}

export class AppCode {
  readonly app: App;
  readonly program: Program;
  /** False if a minifier has renamed the app's classes and members, and there is no mapping. */
  readonly hasNames: boolean;
  private readonly minified: Minified | undefined;
  /** These win over the table of libraries, since an app may live under `com.android` or `com.google`. */
  private readonly ownPackages: string[];
  private readonly ownPrefixes: string[];
  private readonly authors = new Map<Type | Method, Author>();
  private analysedTypes: Type[] | undefined;

  constructor(app: App) {
    this.app = app;
    const dexFiles = app.dexFiles.flatMap(({ name, bytes }) => openDex(`${name} in ${app.paths[0]}`, bytes));
    const launchers = app.manifest.activities.filter(({ launcher }) => launcher).map(({ name }) => packageName(name));
    const packages = [app.manifest.package, ...launchers.filter((name) => !/^androidx?\.|leakcanary/.test(name))];
    this.ownPackages = packages.map((name) => `${name}.`);
    this.ownPrefixes = packages.map(authorPrefix);
    const program = new Program(dexFiles, frameworkClass, app.mapping && namingOf(app.mapping));
    // A mapping names a class that R8 has merged after one of its parts, so it does not tell the authors either.
    if (isMinified(program)) this.minified = new Minified(program, app.resources, (name) => this.authorOfName(name));
    this.hasNames = !this.minified || app.mapping !== undefined;
    this.program = this.minified ? new Program(dexFiles, frameworkClass, this.minified.naming()) : program;
  }

  /** The class that the manifest or a resource names. */
  classNamed(dexName: string): Type {
    return this.program.type(this.program.naming?.className(dexName) ?? dexName);
  }

  isOwn(type: Type): boolean {
    return this.authorOf(type) === 'own';
  }

  isAnalysed(type: Type): boolean {
    return this.authorOf(type) !== 'library';
  }

  /** R8 moves methods between classes, so a method's author may not be its class's. The receiver tells merged ones apart. */
  analyses(method: Method, receiver?: Thing): boolean {
    return method.name !== COVERAGE_PROBES && this.authorOfMethod(method, receiver) !== 'library';
  }

  owns({ body, receiver }: Frame): boolean {
    return this.authorOfMethod(body.method, receiver) === 'own';
  }

  /** R8 moves static fields too, which leaves the code that uses them to go by. */
  ownsField(cell: Cell): boolean {
    const field = fieldOf(cell)!;
    if (!this.minified || !(field.access & ACCESS.static)) return this.isOwn(field.owner);
    const isOnlyRead = cell.writes.every(({ frame }) => frame.body.method.name === '<clinit>');
    return (isOnlyRead ? cell.reads : cell.writes).some(({ frame }) => this.owns(frame));
  }

  /** The analysed classes that can be instances of `type`. */
  implementationsOf(type: Type): Type[] {
    if (!type.isAbstract) return [type];
    this.analysedTypes ??= this.program
      .classNames()
      .filter((name) => this.authorOfName(name) !== 'library')
      .map((name) => this.program.type(name));
    return this.analysedTypes.filter((other) => !other.isAbstract && other.ancestors.has(type) && this.isAnalysed(other));
  }

  languageOf(type: Type): 'java' | 'kotlin' {
    const file = this.sourceFileOf(type);
    if (file) return file.endsWith('.java') ? 'java' : 'kotlin';
    return KOTLIN_CLASSES.some((name) => this.program.type(name).definition) ? 'kotlin' : 'java';
  }

  locate(method: Method, offset: number): CodeLocation {
    const { owner, name, descriptor, parameters, key } = method;
    const positions = method.code!.positions();
    const line = positions.findLast((position) => position.offset <= offset)?.line;
    // From Android 8, R8 leaves out the lines, and its mapping goes by the offset.
    const mappedLine = positions.length > 0 ? line : offset;
    const dexName = key.slice(0, -descriptor.length);
    const frames = this.app.mapping?.frames(javaName(owner.definition!.type), dexName, { line: mappedLine, parameters }) ?? [];
    const own = frames.filter((frame) => this.authorOfName(frame.class) === 'own' && !frame.class.includes('$$'));
    const inlined = own.find((frame) => !isAccessor(frame)) ?? own.at(-1);
    const file = this.sourceFileOf(inlined ? this.program.type(inlined.class) : owner);
    if (inlined) return { class: inlined.class, method: inlined.method, descriptor, offset, file, line: inlined.line };
    const place = { class: owner.name, method: name, descriptor, offset };
    return { ...place, file, line: file ? line : undefined, ...this.writtenAt(owner, line) };
  }

  /** Kotlin gives inlined code lines of its own making. This is the nearest real one in the app's files. */
  private writtenAt({ definition }: Type, line: number | undefined): Pick<CodeLocation, 'file' | 'line'> {
    const sourceMap = definition!.dex.sourceMap(definition!.index);
    const lines = sourceMap && line ? sourceLinesOf(sourceMap, line) : [];
    const own = lines.find((each) => this.authorOfName(each.class) === 'own');
    return own ? { file: own.file, line: own.line } : {};
  }

  /** Minifiers put a placeholder in the place of the file's name. */
  private sourceFileOf(type: Type): string | undefined {
    const { mapping } = this.app;
    const file =
      mapping?.sourceFile(type.name) ??
      type.definition?.sourceFile ??
      this.program.type(outerName(type.name)).definition?.sourceFile;
    if (file && /\.(java|kt)$/.test(file)) return file;
    // Kotlin names the class of a file's functions after the file.
    const stem = /(\w+)Kt(\$|$)/.exec(type.name)?.[1];
    return mapping && stem ? `${stem}.kt` : undefined;
  }

  private authorOf(type: Type): Author {
    let author = this.authors.get(type);
    if (author) return author;
    author = type.definition ? (this.minified?.authorOfType(type) ?? this.authorOfName(type.name)) : 'library';
    this.authors.set(type, author);
    return author;
  }

  private authorOfMethod(method: Method, receiver: Thing | undefined): Author {
    if (!this.minified) return this.authorOf(method.owner);
    if (receiver) return this.minified.authorOfMethod(method, receiver);
    if (!this.authors.has(method)) this.authors.set(method, this.minified.authorOfMethod(method));
    return this.authors.get(method)!;
  }

  private authorOfName(name: string): Author {
    if (this.ownPackages.some((prefix) => name.startsWith(prefix))) return 'own';
    if (isLibraryClass(name)) return 'library';
    return this.ownPrefixes.some((prefix) => name.startsWith(prefix)) || !name.includes('.') ? 'own' : 'other';
  }
}
