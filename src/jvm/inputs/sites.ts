import { ACC, ClassFile } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import type { ApplicationClass } from '../classpath/application.ts';
import { unlessUnreadable } from '../classpath/locations.ts';
import { endOf, type Node } from './call-graph.ts';
import { callsOf } from './calls.ts';
import { classify, type Classification } from '../boundary/classify.ts';
import type { Method } from './hierarchy.ts';
import { methodName } from './names.ts';
import { refOf, type Program } from './program.ts';
import { sourceOf } from './why.ts';

/** A call from the application into the JDK or into native code that can bring in input. */
export interface InputSite extends Classification {
  /** The jar or class file. */
  origin: string;
  caller: string;
  /** Such as `Main.java:12`. */
  source?: string;
  callee: string;
  /** The nearest input that the callee reaches. `status` and `reason` are its own. */
  input: string;
}

interface OutwardCall {
  readonly origin: string;
  readonly caller: Method;
  readonly offset: number;
  readonly ref: MemberRef;
  readonly node: Node;
}

function outwardCalls({ jdk, graph, hierarchy }: Program, { name, bytes, origin }: ApplicationClass): OutwardCall[] {
  // Another class of its name may come first on the class path.
  const first = name === undefined ? undefined : hierarchy.find(name);
  const owner = first?.bytes === bytes ? first : new ClassFile(bytes);
  const leavesApplication = (callee: Method): boolean =>
    jdk.moduleOf(callee.owner.name) !== undefined || callee.member.is(ACC.native);
  return owner.methods.flatMap((member) => {
    const instructions = member.readCode()?.instructions.filter(({ kind }) => kind === 'invoke' || kind === 'dynamic') ?? [];
    const calls = instructions.flatMap((instruction) => callsOf(instruction, owner));
    return calls.flatMap((call) => {
      const node = graph.nodeOf(call, leavesApplication);
      return node ? { origin, caller: { owner, member }, offset: call.offset, ref: call.ref, node } : [];
    });
  });
}

function describe({ origin, caller, offset, ref, node }: OutwardCall): InputSite | undefined {
  const input = endOf(node);
  const classification = classify(input.owner, input.member);
  if (!classification) return undefined;
  const names = { caller: methodName(refOf(caller)), source: sourceOf(caller, offset), callee: methodName(ref) };
  return { origin, ...names, input: methodName(refOf(input)), ...classification };
}

/** `unreadable` names the files that hold a class which could not be analysed. */
export function findSites(program: Program, classes: readonly ApplicationClass[]): { sites: InputSite[]; unreadable: string[] } {
  const unreadable = new Set<string>();
  const calls = classes.flatMap((found) => {
    const outward = unlessUnreadable(() => outwardCalls(program, found));
    if (!outward) unreadable.add(found.origin);
    return outward ?? [];
  });
  program.graph.search();
  const sites = calls.filter(({ node }) => node.cost < Infinity).flatMap((call) => unlessUnreadable(() => describe(call)) ?? []);
  return { sites, unreadable: [...unreadable] };
}
