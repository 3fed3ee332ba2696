// What constrains a function's frame: allocas and the launch's records.
import { typeName } from "../../../src/ir/type-name.ts";
import { AddressSpace, I16, I32, pointerType } from "../../../src/ir/types.ts";
import type { Builder, Operand, Statement } from "./builder.ts";
import { groupId } from "./ids.ts";
import { advance } from "./memory.ts";
import { PRIVATE } from "./types.ts";

function dynamicAlloca(b: Builder): Operand {
  const mark = b.intrinsic(PRIVATE, "stacksave", []);
  const group = groupId(b);
  const last = b.binary("and", b.binary("add", group, b.random.below(8)), 7);
  const array = b.emit(
    PRIVATE,
    `alloca i32, ${b.binary("add", last, 1)}, align ${b.random.pick([4, 16, 64])}, addrspace(5)`,
  );
  b.lines.push(
    `store ${b.pick(I32)}, ${array}, align 4`,
    `store ${b.pick(I32)}, ${advance(b, array, 4, last)}, align 4`,
  );
  const first = b.emit(I32, `load volatile i32, ${array}, align 4`);
  b.lines.push(b.intrinsicCall("void", "stackrestore", [PRIVATE], [mark]));
  return first;
}

/** Puts later objects and spill slots beyond the reach of an immediate offset. */
export function padFrame(b: Builder): void {
  const padding = b.emit(PRIVATE, `alloca [${b.random.pick([2000, 4064, 4200])} x i8], align 4, addrspace(5)`);
  b.lines.push(`store volatile i32 0, ${padding}, align 4`);
}

/** The record, offset and type of a group's size, the count of groups, the remainder and the grid's size. */
const LAUNCH_FACTS = [
  ["dispatch", 4, I16],
  ["implicitarg", 12, I16],
  ["implicitarg", 0, I32],
  ["implicitarg", 18, I16],
  ["dispatch", 12, I32],
] as const;

export function launchFact(b: Builder): Operand {
  const [name, offset, type] = b.random.pick(LAUNCH_FACTS);
  const record = b.intrinsic(pointerType(AddressSpace.Constant), `amdgcn.${name}.ptr`, [], []);
  const field = advance(b, record, 1, b.constant(I32, offset + type.size * b.random.pick([0, 0, 1])));
  return b.resize(b.emit(type, `load ${typeName(type)}, ${field}, align ${type.size}`), I32);
}

export const FRAME_STATEMENTS: Statement[] = [
  { weight: 1, needs: ({ features }) => features.has("dynamic-stack"), divergent: true, write: dynamicAlloca },
];
