/** Tells what a Kotlin lambda is for from its own code, since the function that it is passed to may have lost its name. */
import { ACCESS } from '../../../formats/dex/dex-file.ts';
import { bodyOf } from '../../flow/body.ts';
import { type Frame, numbersOf, type Step, type Thing } from '../../flow/heap.ts';
import type { Block, Body, Node } from '../../flow/ir.ts';
import { OBJECT } from '../../flow/names.ts';
import type { Method, Type } from '../../flow/program.ts';
import type { Solver } from '../../flow/solver.ts';
import { isComposable, isComposer, UNIT } from '../../platform/jetpack.ts';

export interface Signature {
  /** What it casts its parameters to. */
  parameters: Type[];
  returnsUnit: boolean;
}

/** Whether a method has the shape of `FunctionN.invoke`. */
export const isInvoke = ({ parameters, returns }: Method): boolean =>
  returns === OBJECT && parameters.every((type) => type === OBJECT);

function parameterCasts(body: Body, blocks: Iterable<Block>): Type[] {
  const isArgument = (node: Node): boolean => node.kind === 'parameter' && node !== body.parameters[0];
  return [...blocks].flatMap(({ nodes }) =>
    nodes.flatMap((node) => (node.kind === 'cast' && isArgument(node.inputs[0]) ? [node.operand] : [])),
  );
}

function isUnit(node: Node): boolean {
  if (node.kind === 'merge') return node.inputs.some(isUnit);
  if (node.kind === 'get') return node.operand.type === UNIT;
  return node.kind === 'call' && node.operand.method.returns === UNIT;
}

/** The blocks that one lambda runs, of a method that R8 may have merged from several. None until its class id is known. */
function blocksOf(solver: Solver, step: Step, lambda: Thing, body: Body): Set<Block> {
  const test = body.blocks[1].nodes.at(-1);
  const selector = test?.kind === 'switch' ? test.inputs[0] : undefined;
  if (test?.kind !== 'switch' || selector?.kind !== 'get' || !(selector.operand.access & ACCESS.synthetic)) {
    return new Set(body.blocks);
  }
  const { successors } = test.block;
  const targets = numbersOf(solver.read(step, lambda.cell(selector.operand))).map(
    (id) => test.operand.find(({ key }) => key === id)?.target ?? successors[0].offset,
  );
  const blocks = new Set(successors.filter(({ offset }) => targets.includes(offset)));
  for (const block of blocks) for (const successor of block.successors) blocks.add(successor);
  return blocks.size > 0 ? blocks.add(test.block) : blocks;
}

/** Absent until the lambda's constructor has been solved. `step` is then evaluated again. */
export function signatureOf(solver: Solver, step: Step, lambda: Thing, invoke: Method): Signature | undefined {
  const body = bodyOf(invoke);
  if (body instanceof Error) return { parameters: [], returnsUnit: false };
  const blocks = blocksOf(solver, step, lambda, body);
  if (blocks.size === 0) return undefined;
  const returns = [...blocks].map(({ nodes }) => nodes.at(-1)).filter((node) => node?.kind === 'return');
  return { parameters: parameterCasts(body, blocks), returnsUnit: returns.some(({ inputs }) => inputs.some(isUnit)) };
}

/** Whether a frame is that of a composable function or lambda. */
export function isComposing({ body, live }: Frame): boolean {
  if (isComposable(body.method)) return true;
  return body.parameters.some(({ uses }) =>
    uses.some((use) => use.kind === 'cast' && live[use.block.id] && isComposer(use.operand.name)),
  );
}
