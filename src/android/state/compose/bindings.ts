/**
 * A component can change a state with no handler of the app's in between: it is given the state's own setter, from
 * `val (value, setValue) = state`, or a TextFieldState. So that such a change is found like any other, it gets a handler
 * here, which sets the state to its argument and lies where the component is called.
 */
import { objectsOf, type Step, type Thing } from '../../flow/heap.ts';
import type { Block, Body, Node } from '../../flow/ir.ts';
import { descriptorOf, OBJECT } from '../../flow/names.ts';
import type { MethodRef } from '../../flow/program.ts';
import { isComposeState, TEXT_FIELD_STATE, TEXT_FIELD_VALUE } from '../../platform/jetpack.ts';
import type { GestureKind } from '../finding.ts';

/** By the type of a component's first parameter, which is its value. */
const GESTURES: Record<string, GestureKind | undefined> = {
  'java.lang.String': 'text',
  [TEXT_FIELD_VALUE]: 'text',
  [TEXT_FIELD_STATE]: 'text',
  boolean: 'check',
  float: 'slide',
};

/** The states that a call lets its component change. One that is passed where a function belongs stands for its setter. */
export function boundStates(step: Step, { parameters }: MethodRef): Thing[] {
  return parameters.flatMap((name, index) =>
    objectsOf(step.argument(index)).filter(
      ({ type }) =>
        isComposeState(type) &&
        (name === TEXT_FIELD_STATE || (name !== OBJECT && !isComposeState(type.program.type(name)) && !type.is(name))),
    ),
  );
}

export const gestureOfComponent = ({ parameters }: MethodRef): GestureKind => GESTURES[parameters[0]] ?? 'pick';

/** `state.setValue(value)`, with those two as its parameters. */
export function setterBody({ frame, node: { offset } }: Step, { type }: Thing): Body {
  const { method } = frame.body;
  const id = { owner: descriptorOf(type.name), name: 'setValue', parameters: [descriptorOf(OBJECT)], returns: 'V' };
  const block: Block = { id: 0, offset, nodes: [], successors: [], handlers: [], predecessors: [] };
  const parameters = [0, 1].map((index): Node => ({
    kind: 'parameter',
    operand: index,
    id: index,
    offset,
    block,
    inputs: [],
    uses: [],
  }));
  const operand = { method: method.owner.program.link(id), dispatch: 'virtual' } as const;
  const call: Node = { kind: 'call', operand, id: 2, offset, block, inputs: parameters, uses: [] };
  for (const parameter of parameters) parameter.uses.push(call);
  block.nodes.push(...parameters, call);
  return { method, blocks: [block], nodes: block.nodes, parameters };
}
