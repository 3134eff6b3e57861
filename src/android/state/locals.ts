/** The names that a debug build gives to local variables. */
import type { Node } from '../flow/ir.ts';
import type { Method } from '../flow/program.ts';

type TypeTest = (descriptor: string) => boolean;

function localsAfter(method: Method, offset: number, isWanted: TypeTest): { offset: number; register: number; name: string }[] {
  const { dex } = method.owner.definition!;
  const locals = method.code!.locals().filter((local) => local.offset > offset && isWanted(dex.type(local.type)));
  return locals.map((local) => ({ ...local, name: dex.string(local.name) }));
}

/** The variable of some type that takes a node's value. Others start again wherever they move to another register. */
export function localHolding(method: Method, { offset }: Node, isWanted: TypeTest): string | undefined {
  const locals = localsAfter(method, offset, isWanted);
  if (locals.length === 0) return undefined;
  const [definition, ...later] = method.code!.instructions().filter((instruction) => instruction.offset >= offset);
  const holders = new Set(definition.registers.slice(0, 1));
  for (const { offset: here, opcode, registers } of later) {
    const local = locals.find((each) => each.offset === here && holders.has(each.register));
    if (local) return local.name;
    if (opcode.family !== 'move') continue;
    if (holders.has(registers[1])) holders.add(registers[0]);
    else holders.delete(registers[0]);
  }
  return undefined;
}

/** The next variable of some type to start, which in a large method may be another. Stored ids depend on this one. */
export function nextLocal(method: Method, { offset }: Node, isWanted: TypeTest): string | undefined {
  return localsAfter(method, offset, isWanted)[0]?.name;
}
