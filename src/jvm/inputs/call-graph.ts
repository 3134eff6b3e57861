// Finds the methods from which an input can be reached. The graph is explored forwards from the methods that were asked
// about, so it holds only what they reach. A search backwards from the inputs then gives each node its cheapest path.
// A step costs more when it guesses the class of a receiver or only cleans up, and an input the less it tells a reader.
//
// A node is a method, or a virtual call. All the sites of one virtual call share its node, which leads to the overrides.
import { posix } from 'node:path';
import { memoize } from '../../base/memo.ts';
import { ACC, type Member } from '../../formats/classfile/class-file.ts';
import type { MemberRef } from '../../formats/classfile/constant-pool.ts';
import type { Instruction } from '../../formats/classfile/instructions.ts';
import { unlessUnreadable } from '../classpath/locations.ts';
import { callsOf, withoutThrows, type Call } from './calls.ts';
import { capturesInput, isGeneralType, isUpkeep } from './cuts.ts';
import type { Hierarchy, Method } from './hierarchy.ts';

const GUESS_COST = 3;
const FAR_GUESS_COST = 8;
const CLEAN_UP_COST = 10;
const ANONYMOUS_CLASS = /\$\d+$/;

export interface Node {
  /** For a virtual call, the method that it names. */
  readonly method: Method;
  readonly virtualCall?: MemberRef;
  readonly callers: { node: Node; cost: number; offset?: number }[];
  /** The cost of the cheapest path to an input, once `search` has run. Infinite if there is none. */
  cost: number;
  /** The next node on that path, and where this one's code calls it. */
  next?: { node: Node; offset?: number };
}

/** The cost of ending a path at a method, or nothing if it is no input. */
export type InputCost = (method: Method) => number | undefined;

export class CallGraph {
  readonly #hierarchy: Hierarchy;
  readonly #inputCost: InputCost;
  readonly #methods = new Map<Member, Node>();
  /** For each method, its virtual calls by the class that they name. */
  readonly #virtualCalls = memoize<Member, Map<string, Node>>(() => new Map());
  readonly #unexplored: Node[] = [];

  constructor(hierarchy: Hierarchy, inputCost: InputCost) {
    this.#hierarchy = hierarchy;
    this.#inputCost = inputCost;
  }

  #add(method: Method, virtualCall?: MemberRef): Node {
    const node = { method, virtualCall, callers: [], cost: Infinity };
    this.#unexplored.push(node);
    return node;
  }

  #methodNode(method: Method): Node {
    let node = this.#methods.get(method.member);
    if (!node) this.#methods.set(method.member, (node = this.#add(method)));
    return node;
  }

  /** Adds a call to the graph. Returns nothing if its method does not exist, or is not wanted. */
  nodeOf({ ref, isVirtual }: Omit<Call, 'offset'>, isWanted: (method: Method) => boolean = () => true): Node | undefined {
    const method = unlessUnreadable(() => this.#hierarchy.resolve(ref));
    if (!method || !isWanted(method)) return undefined;
    const isFixed = !isVirtual || ref.name === '<init>' || method.member.is(ACC.static | ACC.private | ACC.final);
    if (isFixed || isGeneralType(ref.owner) || method.owner.name === 'java/lang/Object') return this.#methodNode(method);
    const calls = this.#virtualCalls(method.member);
    let node = calls.get(ref.owner);
    if (!node) calls.set(ref.owner, (node = this.#add(method, ref)));
    return node;
  }

  #exploreVirtualCall(node: Node, ref: MemberRef): void {
    const targets = [node.method, ...this.#hierarchy.overrides(ref)].filter(({ member }) => !member.is(ACC.abstract));
    const callees = new Set(targets.map((method) => this.#methodNode(method)));
    // Where a type's own package implements it, as `InputStreamReader` does `Reader`, that is the likelier receiver.
    const isNear = ({ method }: Node): boolean => posix.dirname(method.owner.name) === posix.dirname(ref.owner);
    const anyIsNear = [...callees].some(isNear);
    for (const callee of callees) {
      const isGuess = callees.size > 1 && callee.method.member !== node.method.member;
      const guessCost = anyIsNear && !isNear(callee) ? FAR_GUESS_COST : GUESS_COST;
      callee.callers.push({ node, cost: isGuess ? guessCost : 0 });
    }
  }

  /** What an instruction runs without calling it: an anonymous class's methods, or an initialiser that captures input. */
  #impliedMethods(instruction: Instruction): Method[] {
    const methodsOf = (className: string, isImplied: (name: string) => boolean): Method[] => {
      const owner = this.#hierarchy.find(className);
      return owner?.methods.filter(({ name }) => isImplied(name)).map((member) => ({ owner, member })) ?? [];
    };
    if (instruction.op === 'new' && ANONYMOUS_CLASS.test(instruction.className)) {
      return methodsOf(instruction.className, (name) => name !== '<clinit>');
    }
    if (instruction.op === 'getstatic' && capturesInput(instruction.ref.owner)) {
      return methodsOf(instruction.ref.owner, (name) => name === '<clinit>');
    }
    return [];
  }

  #exploreMethod(node: Node): void {
    const { owner, member } = node.method;
    if (isUpkeep(owner.name, member.name)) return;
    node.cost = this.#inputCost(node.method) ?? Infinity;
    if (node.cost < Infinity) return;
    const link = (callee: Node | undefined, { offset }: Instruction): void => {
      callee?.callers.push({ node, cost: callee.method.member.name === 'close' ? CLEAN_UP_COST : 1, offset });
    };
    const code = member.readCode();
    for (const instruction of code ? withoutThrows(code) : []) {
      if (instruction.kind === 'other') continue;
      for (const call of callsOf(instruction, owner)) link(this.nodeOf(call), instruction);
      for (const method of this.#impliedMethods(instruction)) link(this.#methodNode(method), instruction);
    }
  }

  /** Gives every node its `cost` and `next`. Call it once, after adding the calls. */
  search(): void {
    for (const node of this.#unexplored) {
      const { virtualCall } = node;
      unlessUnreadable(() => (virtualCall ? this.#exploreVirtualCall(node, virtualCall) : this.#exploreMethod(node)));
    }
    // Dijkstra's algorithm. Costs are small integers, so the queue is a list of nodes per cost.
    const queue: Node[][] = [];
    for (const node of this.#methods.values()) if (node.cost < Infinity) (queue[node.cost] ??= []).push(node);
    for (let cost = 0; cost < queue.length; cost++) {
      for (const callee of queue[cost] ?? []) {
        for (const { node, cost: step, offset } of callee.callers) {
          if (cost + step >= node.cost) continue;
          node.cost = cost + step;
          node.next = { node: callee, offset };
          (queue[node.cost] ??= []).push(node);
        }
      }
    }
  }
}

/** The nodes from `start` to its input. */
export function pathFrom(start: Node): Node[] {
  const path = [start];
  for (let step = start.next; step; step = step.node.next) path.push(step.node);
  return path;
}

/** The input that a node leads to, or else its own method. */
export function endOf(node: Node): Method {
  return node.next ? endOf(node.next.node) : node.method;
}
