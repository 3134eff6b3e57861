import { isReference, type Bag, type Config, type Resource, type Value, type Variant } from '../../formats/resources/model.ts';
import { FRAMEWORK_RESOURCES } from './framework-resources.ts';
import { memoize } from './memo.ts';
import type { Attributes, ResourceName, Resources } from './model.ts';
import type { Module } from './module.ts';

const PHONE_WIDTH_DP = 411;
/** Android itself gives up on a chain of references after 20. */
const MAX_CHAIN = 20;
const FRAMEWORK_TEXTS: Record<string, string | undefined> = {
  ok: 'OK',
  yes: 'OK',
  cancel: 'Cancel',
  no: 'Cancel',
  copy: 'Copy',
  cut: 'Cut',
  paste: 'Paste',
  selectAll: 'Select all',
  search_go: 'Search',
};

const frameworkType = memoize((prefix: number) => FRAMEWORK_RESOURCES[prefix]?.split(/\s+/));

export function frameworkName(id: number): ResourceName | undefined {
  const words = frameworkType(id >>> 16);
  const name = words?.[1 + (id & 0xffff)];
  return words && name && name !== '-' ? { type: words[0], name, framework: true } : undefined;
}

function mismatches({ language, orientation, night, minWidth, special }: Config): number {
  const differences = [language !== '' && language !== 'en', orientation === 'land', night, minWidth > PHONE_WIDTH_DP, special];
  return differences.filter(Boolean).length;
}

/** Puts first the variant that a new English phone uses when upright: of those that fit it, the most specific. */
function byFit({ config: a }: Variant, { config: b }: Variant): number {
  return (
    mismatches(a) - mismatches(b) ||
    b.language.length - a.language.length ||
    b.minWidth - a.minWidth ||
    b.orientation.length - a.orientation.length ||
    b.sdk - a.sdk
  );
}

/** The tables of an app's modules, seen as one. */
export class AppResources implements Resources {
  readonly #modules: readonly Module[];

  constructor(modules: readonly Module[]) {
    this.#modules = modules;
  }

  readonly #resource = memoize((id: number): Resource | undefined => {
    const parts = this.#modules.flatMap((module) => module.table()?.get(id >>> 0) ?? []);
    return parts[0] && { ...parts[0], variants: parts.flatMap((part) => part.variants).sort(byFit) };
  });

  /** The attributes that a style sets, with those of its parents in the app, keyed as an `Element`'s are. */
  readonly style: (id: number) => Attributes = memoize((id: number) => {
    const attributes = new Map<string, Value>();
    for (let bag = this.#bag(id), step = 0; bag && step < MAX_CHAIN; bag = this.#bag(bag.parent), step++) {
      for (const [attribute, value] of bag.items) {
        const name = this.name(attribute);
        const key = name && `${name.framework ? 'android' : 'app'}:${name.name}`;
        if (key && !attributes.has(key)) attributes.set(key, value);
      }
    }
    return attributes;
  });

  /** The best fit first. */
  variants(id: number): readonly Variant[] {
    return this.#resource(id)?.variants ?? [];
  }

  name(id: number): ResourceName | undefined {
    if (id >>> 24 === 1) return frameworkName(id);
    const resource = this.#resource(id);
    return resource && { type: resource.type, name: resource.name, framework: false };
  }

  ids(type: string): number[] {
    return [...new Set(this.#modules.flatMap((module) => module.table()?.ids(type) ?? []))];
  }

  /** Follows references to the value that an English phone held upright sees. An id resource stays a reference. */
  resolve(value: Value | undefined): Value | undefined {
    for (let step = 0; isReference(value) && !value.theme && step < MAX_CHAIN; step++) {
      const name = this.name(value.id);
      if (name?.framework && name.type === 'string') return FRAMEWORK_TEXTS[name.name] ?? value;
      const [variant] = this.variants(value.id);
      if (!variant || !('value' in variant) || name?.type === 'id') break;
      // A layout or a picture is known by its id, not by its path.
      if (typeof variant.value === 'string' && name?.type !== 'string' && name?.type !== 'dimen') break;
      value = variant.value;
    }
    return value;
  }

  /** Text that is written in place, or in a string resource. */
  text(value: Value | undefined): string | undefined {
    const resolved = this.resolve(value);
    return typeof resolved === 'string' || typeof resolved === 'number' ? String(resolved) : undefined;
  }

  string(id: number): string | undefined {
    return this.name(id)?.type === 'string' ? this.text({ id }) : undefined;
  }

  #bag(id: number): Bag | undefined {
    const target = this.resolve({ id });
    const [variant] = isReference(target) ? this.variants(target.id) : [];
    return variant && 'bag' in variant ? variant.bag : undefined;
  }
}
