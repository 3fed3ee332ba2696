// What the ways of merging memory instructions share.

import { AddressSpace } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { Format, type Opcode } from "../../isa/opcode.ts";
import { tabulate } from "../../lists.ts";
import { accessOf } from "../aliasing.ts";
import { dataSlot, memoryOp, Transfer } from "../memory-ops.ts";
import { define, type Inst, type MachineFunction, type Temp } from "../mir.ts";

export function isCandidate(inst: Inst): boolean {
  const { plain, bytes, scattered } = accessOf(inst);
  return plain && bytes >= 4 && !scattered;
}

/** The instruction that does what `like` does with another size, if the chip has it and the alignment will do. */
export function opcodeForSize(
  { target }: MachineFunction,
  like: Inst,
  bytes: number,
  align: number,
): Opcode | undefined {
  const { format } = like.opcode;
  const { space, isStore } = accessOf(like);
  const mayBeLds = format === Format.Ds || space === AddressSpace.Flat;
  if (mayBeLds && align < (bytes === 12 ? 16 : bytes)) return undefined;
  if (bytes === 12 && !target.has(Feature.Dwordx3)) return undefined;
  return target.opcode(memoryOp(format, isStore ? Transfer.Store : Transfer.Load, bytes));
}

export function dataOf(fn: MachineFunction, inst: Inst): Temp[] {
  const data = inst.dst ?? inst.args[dataSlot(inst.opcode.format)];
  return tabulate(data.dwords, (index) => fn.part(data, index));
}

export function setResult(fn: MachineFunction, load: Inst, parts: Temp[]): void {
  load.dst = fn.tuple(parts);
  define(load.dst, load);
}
