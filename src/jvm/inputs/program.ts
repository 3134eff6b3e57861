import type { ClassFile } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import { classLookup, type ApplicationClass } from '../classpath/application.ts';
import type { JdkClasses } from '../jdk/classes.ts';
import { CallGraph } from './call-graph.ts';
import { classify } from '../boundary/classify.ts';
import { Hierarchy, type Method } from './hierarchy.ts';

/** Reading a file also opens it, asks about it and closes it. A path should end at what the method is for. */
const COST_OF_KIND: Readonly<Record<string, number>> = {
  read: 0,
  connect: 0,
  accept: 0,
  lookup: 0,
  process: 0,
  env: 0,
  random: 2,
  write: 3,
  poll: 4,
  open: 5,
  list: 6,
  change: 7,
  stat: 7,
  clock: 16,
};
const COST_OF_OTHER_KINDS = 18;

function inputCost(method: Method): number | undefined {
  const found = classify(method.owner, method.member);
  // Threads' ids and states are logged too, but they do not come from outside.
  if (!found || found.status === 'stop' || found.reason === 'thread' || found.reason === 'wait') return undefined;
  return found.status === 'unsupported' ? 0 : (COST_OF_KIND[found.reason] ?? COST_OF_OTHER_KINDS);
}

export function refOf({ owner, member }: Method): MemberRef {
  return { owner: owner.name, name: member.name, descriptor: member.descriptor };
}

/** A JDK together with an application, which may be empty. */
export interface Program {
  readonly jdk: JdkClasses;
  readonly classes: readonly ClassFile[];
  readonly hierarchy: Hierarchy;
  readonly graph: CallGraph;
}

/** Virtual calls lead to the overrides in `overriding` and in the JDK. The rest of the application is only looked up. */
export function programOf(
  jdk: JdkClasses,
  application: readonly ApplicationClass[],
  overriding: readonly ApplicationClass[],
): Program {
  const find = classLookup(application, (name) => jdk.find(name));
  const names = new Set([...jdk.all(), ...overriding].flatMap(({ name }) => name ?? []));
  const classes = [...names].flatMap((name) => find(name) ?? []);
  // A subclass in another module is a plug-in, such as PKCS#11 for digests, and not what a call usually means.
  const hierarchy = new Hierarchy(find, classes, (subtype, parent) => jdk.moduleOf(subtype.name) === jdk.moduleOf(parent));
  return { jdk, classes, hierarchy, graph: new CallGraph(hierarchy, inputCost) };
}
