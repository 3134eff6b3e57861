/**
 * Tells the app's code from its libraries' when the names no longer do. It rests on one fact: an app names its libraries,
 * and a library never names the app.
 *
 *   1. A unit is the app's if its class kept an app's name, or if it uses the app's resources or puts words on the screen.
 *   2. A unit is a library's if its class kept a library's name or is a landmark, or if a library's unit uses it.
 *   3. Of the rest, a unit is the app's if it uses a unit of the app, or if only the app's units make it.
 *   4. A package that R8 renamed still had one author, so its classes settle the rest of it. Then 2 and 3 run again.
 *
 * Step 2 comes before 3 because R8 does inline an app's callback into the library that calls it, now and then, and 3 would
 * spread from there through the whole library. Composables are the exception: R8 copies an app's constant content into the
 * library's composable that gets it, and 2 would spread from there through the whole app.
 *
 * What is left undecided is never reported. It is analysed if it is within a few calls of the app's code, where it may
 * be a helper that stores something.
 */
import type { Resources } from '../app/model.ts';
import { packageName } from '../flow/names.ts';
import type { Method, Type } from '../flow/program.ts';
import { COMPOSER, COMPOSER_IMPL, CONTINUATION, VIEW_MODEL } from '../platform/jetpack.ts';
import { type Landmarks, takesComposer } from './landmarks.ts';
import { isAppResource } from './resources.ts';
import { isStatic, type Unit, type Units } from './units.ts';

/** `own` code is analysed and reported on, a known `library` is neither, and `other` code is only analysed. */
export type Author = 'own' | 'library' | 'other';

/** What libraries pass to composables: the labels of animations, and the compiler's source markers. */
const NOT_WORDS = /^[A-Z][a-z]+([A-Z][a-z]*)+$|\.kt\b|^C{1,2}[(\d]|^\P{L}*$/u;
/** A package with more of the classes than this is where R8 has put them all. */
const FLAT_SHARE = 0.25;
/** With fewer of its classes shown to be the app's than this, they may be a library's that R8 has merged with the app's. */
const MIN_OWN_SHARE = 0.1;

const MAX_DISTANCE = 2;
/** The keys of libraries, and the casts that Kotlin checks in them. */
const LIBRARY_STRING = /^(android-support|android:|androidx[.:]|kotlinx\.)|non-null type (androidx|kotlinx)\./;

const mentionsLibrary = ({ strings }: Unit): boolean => strings.some((text) => LIBRARY_STRING.test(text));

export interface Clues {
  landmarks: Landmarks;
  /** The library methods that have been recognised. */
  methods: Method[];
  resources: Resources;
  /** The author that a class's name gives away, if any. */
  authorByName(type: Type): Author | undefined;
}

export class Authors {
  private readonly units: Units;
  private readonly clues: Clues;
  /** The classes that R8 has not merged with others, as far as can be seen. */
  private readonly wholeClasses: Type[];
  private readonly decided = new Map<Unit, Author>();
  /** The app's units, less those that it only makes: these may come from a library function that R8 inlined. */
  private readonly proven = new Set<Unit>();
  private readonly packages = new Map<string, Author>();

  constructor(units: Units, clues: Clues) {
    this.units = units;
    this.clues = clues;
    this.wholeClasses = units.types.filter((type) => !units.isMerged(type));
    const { own, library } = this.seeds();
    for (const unit of own) {
      this.decided.set(unit, 'own');
      for (const user of unit.usedBy) if (this.composes(user) && this.isNamedBy(unit, user) && !library.has(user)) own.add(user);
    }
    this.spreadLibrary([...library]);
    this.spreadOwn([...own]);
    this.spreadLibrary(this.wholeClasses.flatMap((type) => units.ofInstances(type).filter(mentionsLibrary)));
    this.settlePackages();
    this.spreadMade(new Set(this.viewModelUnits()));
    this.keepNearby();
  }

  ofUnit(unit: Unit): Author {
    return this.decided.get(unit) ?? 'library';
  }

  /** That of a class's instances. A merged class is as much the app's as any of its parts. */
  ofType(type: Type): Author {
    const inPackage = this.clues.authorByName(type) ?? this.packages.get(packageName(type.name));
    if (type.isInterface) return inPackage === 'own' ? 'own' : 'library';
    const authors = this.units.ofInstances(type).map((unit) => this.ofUnit(unit));
    return authors.length > 0 ? strongest(authors) : (inPackage ?? 'other');
  }

  /** The units whose names or contents give them away. A library's class stays one, whatever it shows. */
  private seeds(): { own: Set<Unit>; library: Set<Unit> } {
    const { units, clues } = this;
    const landmarks = new Set([...clues.landmarks.values()].flatMap((type) => [...type.ancestors]));
    const writtenBy = (author: Author): Unit[] =>
      this.wholeClasses
        .filter((type) => (landmarks.has(type) ? 'library' : clues.authorByName(type)) === author)
        .flatMap((type) => units.writtenIn(type));
    const library = new Set([...clues.methods.flatMap((method) => units.of(method)), ...writtenBy('library')]);
    const own = [...units.all.filter((unit) => this.showsOwnContent(unit)), ...writtenBy('own')];
    return { own: new Set(own.filter((unit) => !library.has(unit))), library };
  }

  private showsOwnContent({ resources, texts }: Unit): boolean {
    const { landmarks } = this.clues;
    return (
      resources.some((id) => isAppResource(this.clues.resources.name(id))) ||
      texts.some(({ method, text }) => method.returns === 'void' && takesComposer(method, landmarks) && !NOT_WORDS.test(text))
    );
  }

  /** A composable function or lambda, or the static field that holds one. */
  private composes({ method, classes }: Unit): boolean {
    const { landmarks } = this.clues;
    const isComposer = (type: Type): boolean => type === landmarks.get(COMPOSER) || type === landmarks.get(COMPOSER_IMPL);
    return method.name === '<clinit>' || takesComposer(method, landmarks) || classes.some(isComposer);
  }

  private viewModelUnits(): Unit[] {
    const viewModel = this.clues.landmarks.get(VIEW_MODEL);
    const subclasses = this.wholeClasses.filter((type) => viewModel && type.ancestors.has(viewModel));
    const unclaimed = subclasses.map((type) => this.units.ofInstances(type));
    return unclaimed.filter((units) => units.every((unit) => this.decided.get(unit) !== 'library')).flat();
  }

  private spreadLibrary(seeds: Unit[]): void {
    const reached = new Set(seeds);
    for (const unit of reached) {
      if (this.decided.has(unit)) continue;
      this.decided.set(unit, 'library');
      for (const used of unit.uses) reached.add(used);
    }
  }

  private spreadOwn(seeds: Unit[]): void {
    const reached = new Set(seeds.filter((unit) => this.decided.get(unit) !== 'library'));
    for (const unit of reached) {
      this.proven.add(unit);
      for (const user of unit.usedBy) if (!this.decided.has(user) && this.isNamedBy(unit, user)) reached.add(user);
    }
    this.spreadMade(reached);
  }

  /** Spreads to what only the app makes, and to the rest of each class that is in one piece. */
  private spreadMade(reached: Set<Unit>): void {
    const isOwn = (unit: Unit): boolean => reached.has(unit) || this.decided.get(unit) === 'own';
    const whole = new Set<Type>();
    for (const unit of reached) {
      this.decided.set(unit, 'own');
      const made = unit.makes.filter((each) => !this.decided.has(each) && this.isAnonymous(each) && each.usedBy.every(isOwn));
      const { owner } = unit.method;
      const members = whole.has(owner) || this.units.isMerged(owner) ? [] : this.units.writtenIn(owner);
      if (members.includes(unit)) whole.add(owner);
      for (const each of members.includes(unit) ? [...made, ...members] : made) if (!this.decided.has(each)) reached.add(each);
    }
  }

  /** R8 points a library's virtual call at the app's override if there is no other, so such a call proves nothing. */
  private isNamedBy(unit: Unit, user: Unit): boolean {
    const { method } = unit;
    if (user.makes.includes(unit) || isStatic(method)) return true;
    if (this.units.isMerged(method.owner)) return false;
    if (method.name === '<init>' || user.method.owner === method.owner) return true;
    return (!this.units.isOptimised || takesComposer(method, this.clues.landmarks)) && !this.units.isCallback(unit);
  }

  /** A lambda or a listener, or the static field that holds one, as opposed to a library's class that only the app makes. */
  private isAnonymous({ method }: Unit): boolean {
    return method.name === '<clinit>' || this.units.isMerged(method.owner) || this.units.capturesVariables(method.owner);
  }

  /** A composable that is still undecided shows nothing of the app's, and the model of Compose does for it. */
  private keepNearby(): void {
    const distances = new Map<Unit, number>(
      [...this.decided].flatMap(([unit, author]) => (author === 'own' ? [[unit, 0] as const] : [])),
    );
    for (const [unit, distance] of distances) {
      for (const used of unit.uses) {
        if (this.decided.has(used) || distance === MAX_DISTANCE) continue;
        if (isStatic(used.method) && (takesComposer(used.method, this.clues.landmarks) || this.buildsCoroutine(used))) continue;
        this.decided.set(used, 'other');
        distances.set(used, distance + 1);
      }
    }
  }

  /** `launch` and its kin make a continuation that is no compiled lambda. Analysed, they would mix up all their callers. */
  private buildsCoroutine({ classes }: Unit): boolean {
    const compiled = this.clues.landmarks.get(CONTINUATION);
    if (!compiled || classes.some(({ ancestors }) => ancestors.has(compiled))) return false;
    const continuation = [...compiled.ancestors].find(({ isInterface, definition }) => isInterface && definition);
    return classes.some((type) => !type.isAbstract && type.ancestors.has(continuation!));
  }

  private settlePackages(): void {
    const members = new Map<string, Type[]>();
    for (const type of this.wholeClasses) {
      const name = packageName(type.name);
      if (!members.get(name)?.push(type)) members.set(name, [type]);
    }
    const settled: Record<Author, Unit[]> = { own: [], library: [], other: [] };
    for (const [name, types] of members) {
      if (name === '' || types.length > this.units.types.length * FLAT_SHARE) continue;
      const units = types.flatMap((type) => this.units.writtenIn(type));
      const count = (test: (unit: Unit) => boolean): number =>
        types.filter((type) => this.units.writtenIn(type).some(test)).length;
      const own = count((unit) => this.proven.has(unit));
      const library = count((unit) => this.decided.get(unit) === 'library');
      if (own >= library && own < types.length * MIN_OWN_SHARE) continue;
      const author = own > library ? 'own' : 'library';
      this.packages.set(name, author);
      settled[author].push(...units.filter((unit) => !this.decided.has(unit)));
    }
    for (const unit of settled.own) this.decided.set(unit, 'own');
    this.spreadLibrary(settled.library);
    this.spreadOwn(settled.own);
  }
}

export function strongest(authors: Author[]): Author {
  return authors.includes('own') ? 'own' : authors.includes('other') ? 'other' : 'library';
}
