/**
 * What an unanalysed method is taken to do when no table says more. Its objects are boxes with one cell of contents:
 * a method that sounds like a change writes its arguments there, and any other reads it. A result is the contents, the
 * receiver itself for a chained call, or a new box that shares the contents, as an iterator does.
 */
import { CONTENTS, NOTHING, objectsOf, type Step, type Thing, type Things } from '../../flow/heap.ts';
import { isPrimitive, OBJECT } from '../../flow/names.ts';
import type { MethodRef } from '../../flow/program.ts';
import type { Solver } from '../../flow/solver.ts';
import { isComponent } from '../../platform/classes.ts';

const CHANGES =
  /^(<init>|add|put|load|set|reset|remove|clear|append|insert|push|pop|poll|offer|delete|sort|roll|retain|\w*[cC]rement|\w+To$)/;
const NOT_CHANGES = /^(compareTo|copyTo|writeTo|distanceTo|bearingTo|relativeTo)$/;
const CHANGES_AND_READS = /^(pop|poll|remove|\w*[cC]rement)/;
/** Static methods that change an argument, and its position. */
const STATIC_CHANGES = new Map(Object.entries({ shuffle: 0, sort: 0, reverse: 0, swap: 0, fill: 0, addAll: 0, arraycopy: 2 }));
const PLAIN_VALUE = /^java\.lang\.(String|CharSequence|Integer|Long|Short|Byte|Character|Float|Double|Boolean)$/;

export function isPlainValue(type: string): boolean {
  return isPrimitive(type) || PLAIN_VALUE.test(type);
}

const boxesOf = (things: Things): Thing[] => objectsOf(things).filter(({ type }) => !isComponent(type));

/** The contents of a call's receiver and arguments. */
export function readContents(solver: Solver, step: Step, { name }: MethodRef): Things {
  const onlyWrites = !step.isStatic && CHANGES.test(name) && !CHANGES_AND_READS.test(name) && !NOT_CHANGES.test(name);
  let contents = NOTHING;
  for (let index = onlyWrites ? 1 : 0; index < step.node.inputs.length; index++) {
    for (const box of boxesOf(step.input(index))) contents = solver.union(contents, solver.read(step, box.cell(CONTENTS)));
  }
  return contents;
}

export function writeContents(solver: Solver, step: Step, { name, parameters }: MethodRef, contents: Things): void {
  if (step.isStatic ? !STATIC_CHANGES.has(name) : !CHANGES.test(name) || NOT_CHANGES.test(name)) return;
  const boxes = boxesOf(step.isStatic ? step.argument(STATIC_CHANGES.get(name)!) : step.receivers);
  if (boxes.length === 0) return;
  let added = NOTHING;
  for (const [index, type] of parameters.entries()) {
    if (type === OBJECT || type === 'java.lang.Class') added = solver.union(added, step.argument(index));
    else if (!isPlainValue(type)) added = solver.union(added, contents);
  }
  for (const box of boxes) solver.write(step, box.cell(CONTENTS), added);
}

/** `contents` includes what the call's callbacks return. */
export function resultOf(solver: Solver, step: Step, { owner, name, parameters, returns }: MethodRef, contents: Things): Things {
  if (isPlainValue(returns)) return solver.unknown;
  const passed = step.isStatic && parameters[0] === OBJECT ? step.argument(0) : NOTHING;
  if (returns === OBJECT) return solver.union(contents, passed);
  const isChained = !step.isStatic && owner.is(returns) && (CHANGES.test(name) || returns.endsWith('Builder'));
  if (isChained) return step.receivers;
  const made = solver.make(step, solver.program.type(returns), true);
  solver.store(made.cell(CONTENTS), solver.union(contents, passed));
  return [made];
}
