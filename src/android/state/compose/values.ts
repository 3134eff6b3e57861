/** What a state holds: its type, its first value, and what the values written to it are made from. */
import { CONTENTS, type Step, type Thing } from '../../flow/heap.ts';
import { type Node, uncast } from '../../flow/ir.ts';
import { isPrimitive, OBJECT } from '../../flow/names.ts';
import type { Type } from '../../flow/program.ts';
import { isComposable, TEXT_FIELD_STATE } from '../../platform/jetpack.ts';
import { literal } from '../fixes/snippets.ts';
import { isPlainValue } from '../screen/library-calls.ts';

const BOXES: Record<string, string | undefined> = { int: 'Integer', long: 'Long', float: 'Float', double: 'Double' };

/** The steps that give the value that a call writes to a state. */
export function writtenValues({ frame, node, isStatic, external }: Step): Step[] {
  const args = node.inputs.slice(isStatic ? 0 : 1);
  const isCreation = isStatic || external?.name === '<init>';
  return (isCreation ? args.slice(0, 1) : args).map((input) => frame.step(input));
}

/** Whether a value is the same on every run: it is built from literals, constants and resources alone. */
export function isFixed(steps: Iterable<Step>): boolean {
  return [...steps].every(({ frame, node, external }) => {
    if (node.kind === 'parameter') return frame.callers.length > 0;
    if (node.kind === 'get') return node.inputs.length === 0;
    return !external || (!isComposable(external) && /^(valueOf|<init>|empty\w+|append|toString)$/.test(external.name));
  });
}

function unboxed(node: Node): Node {
  const value = uncast(node);
  return value.kind === 'call' && value.operand.method.name === 'valueOf' ? value.inputs[0] : value;
}

function contentTypesOf(state: Thing): Type[] {
  const objects = state
    .cell(CONTENTS)
    .things.filter(({ constant, type }) => typeof constant !== 'number' && !isPrimitive(type.name));
  return objects.map(({ type }) => type);
}

/** The classes that calls give for the values written to a state. */
function givenTypesOf(state: Thing): string[] {
  const values = state.cell(CONTENTS).writes.flatMap(writtenValues);
  return values.map(({ node }) => (node.kind === 'call' ? node.operand.method.returns : OBJECT));
}

/** The class of a list's items. */
export function itemTypeOf(list: Thing): Type | undefined {
  const plain = givenTypesOf(list).find((name) => isPlainValue(name) && !isPrimitive(name));
  return contentTypesOf(list)[0] ?? (plain === undefined ? undefined : list.type.program.type(plain));
}

/** The class of a state's values, from what is written to it and from what its readers cast to. */
export function valueTypeOf(state: Thing): Type | undefined {
  const { program } = state.type;
  if (state.type.isAny(['java.util.List', 'java.util.Map', TEXT_FIELD_STATE])) return state.type;
  const { reads } = state.cell(CONTENTS);
  const given = givenTypesOf(state);
  const returned = reads.map(({ external }) => external?.returns ?? OBJECT).filter((type) => BOXES[type]);
  const casts = reads.flatMap(({ node }) => node.uses.flatMap((use) => (use.kind === 'cast' ? [use.operand.name] : [])));
  const names = [
    ...returned.map((type) => `java.lang.${BOXES[type]}`),
    ...given.filter((type) => /^java\.lang\.(Integer|Long|Float|Double)$/.test(type)),
    ...casts,
    ...given,
    ...contentTypesOf(state).map(({ name }) => name),
  ];
  const name = names.find((each) => each !== OBJECT && !isPrimitive(each));
  return name === undefined ? undefined : program.type(name);
}

function numberOf(bits: number, type: string | undefined): string | undefined {
  if (type === 'java.lang.Boolean') return String(bits !== 0);
  if (type === 'java.lang.Float') return `${Number(new Float32Array(Int32Array.of(bits).buffer)[0].toPrecision(6))}f`;
  if (type === 'java.lang.Double') return bits === 0 ? '0.0' : undefined;
  return `${bits}${type === 'java.lang.Long' ? 'L' : ''}`;
}

/** The value that a call writes to a state, as Kotlin spells it, if it is a literal. */
export function literalOf(write: Step, type: Type | undefined): string | undefined {
  const [value] = writtenValues(write);
  if (!value) return undefined;
  const node = unboxed(value.node);
  if (node.kind === 'get') return node.operand.owner.name === 'java.lang.Boolean' ? node.operand.name.toLowerCase() : undefined;
  const things = write.frame.values[node.id];
  const constant = things.length === 1 ? things[0].constant : undefined;
  if (constant === undefined || typeof constant === 'object') return undefined;
  if (typeof constant === 'string') return literal('kotlin', constant);
  const isNumber = node !== uncast(value.node) || isPrimitive(write.external!.parameters[0]);
  return isNumber ? numberOf(constant, type?.name) : 'null';
}
