import { memoize } from '../../base/memo.ts';

/**
 * Methods, grouped under the reason why they are listed. A pattern is a class, or a class and the names of some of its
 * methods, separated by spaces. In both, `*` stands for any text.
 */
export type MethodList = Readonly<Record<string, readonly string[]>>;

function anyOf(globs: string[]): RegExp {
  return new RegExp(`^(?:${globs.join('|').replaceAll('$', '\\$').replaceAll('*', '.*')})$`);
}

/** Returns a function that gives the first reason under which a method is listed. */
export function reasonFinder(list: MethodList): (owner: string, name: string) => string | undefined {
  const rules = Object.entries(list).flatMap(([reason, patterns]) =>
    patterns.map((pattern) => {
      const [owner, ...names] = pattern.split(' ');
      return { reason, owner: anyOf([owner]), name: anyOf(names.length > 0 ? names : ['*']) };
    }),
  );
  const rulesOf = memoize((owner: string) => rules.filter((rule) => rule.owner.test(owner)));
  return (owner, name) => rulesOf(owner).find((rule) => rule.name.test(name))?.reason;
}
