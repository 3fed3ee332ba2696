// Whether two memory instructions may touch the same bytes.
import { AddressSpace } from "../ir/types.ts";
import { dataSlot } from "./memory-ops.ts";
import { Bank, type Inst, type MemoryAccess, sameTemps } from "./mir.ts";

export const accessOf = (inst: Inst): MemoryAccess => inst.data as MemoryAccess;

/** Their addresses differ only in the immediate offset. */
export function shareBase(a: Inst, b: Inst): boolean {
  const { format } = a.opcode;
  if (format !== b.opcode.format || a.modifiers !== b.modifiers) return false;
  for (let slot = 0; slot < dataSlot(format); slot++) {
    const x = a.args[slot];
    const y = b.args[slot];
    if (x === y) continue;
    if (x.bank !== y.bank) return false;
    if (
      x.bank >= Bank.Constant && x.bank !== Bank.Mixed
        ? x.low !== y.low || x.high !== y.high
        : !sameTemps(x.parts, y.parts)
    )
      return false;
  }
  return true;
}

const memoryOf = (space: AddressSpace): AddressSpace =>
  space === AddressSpace.Constant || space === AddressSpace.Constant32 ? AddressSpace.Global : space;

/** Whether `later` must stay after `earlier`. */
export function conflict(earlier: Inst, later: Inst): boolean {
  const first = accessOf(earlier);
  const second = accessOf(later);
  if (!first.plain && !second.plain) return true;
  if (second.invariant || (!first.isStore && !second.isStore)) return false;
  const flat = first.space === AddressSpace.Flat || second.space === AddressSpace.Flat;
  if (!flat && memoryOf(first.space) !== memoryOf(second.space)) return false;
  if (first.scattered || second.scattered || !shareBase(earlier, later)) return true;
  return earlier.immediate < later.immediate + second.bytes && later.immediate < earlier.immediate + first.bytes;
}
