// What the ways of merging memory instructions share.
import { tabulate } from "../../lists.ts";
import { accessOf } from "../aliasing.ts";
import { dataSlot } from "../memory-ops.ts";
import { define, type Inst, type MachineFunction, type Temp } from "../mir.ts";

export function isCandidate(inst: Inst): boolean {
  const { plain, bytes, scattered } = accessOf(inst);
  return plain && bytes >= 4 && !scattered;
}

export function dataOf(fn: MachineFunction, inst: Inst): Temp[] {
  const data = inst.dst ?? inst.args[dataSlot(inst.opcode.format)];
  return tabulate(data.dwords, (index) => fn.part(data, index));
}

export function setResult(fn: MachineFunction, load: Inst, parts: Temp[]): void {
  load.dst = fn.tuple(parts);
  define(load.dst, load);
}
