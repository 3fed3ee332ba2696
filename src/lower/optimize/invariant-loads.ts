// Which loads of a cycle give the same on every trip, and can't fault before it.
import type { Body, Cycle, Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace } from "../../ir/types.ts";
import { hasSideEffects } from "../dead-code.ts";
import { isPlainAccess, mayShareMemory } from "../effects.ts";
import { KERNARG_SEGMENT } from "../expand/intrinsics.ts";
import { isConstantSpace } from "../expand/memory.ts";
import { isConstant } from "../values.ts";

function isKernelArgument({ args: [pointer] }: Value): boolean {
  const base = pointer.op === Op.PtrAdd && isConstant(pointer.args[1]) ? pointer.args[0] : pointer;
  return base.op === Op.Intrinsic && base.data === KERNARG_SEGMENT;
}

export class InvariantLoads {
  /** The spaces that each cycle stores to. Any other side effect counts as a flat store. */
  private readonly written = new Map<Cycle, Set<AddressSpace>>();

  constructor({ blocks, cycles }: Body) {
    for (const cycle of cycles) this.written.set(cycle, new Set());
    for (const { cycle, values } of blocks) {
      for (const value of values) {
        if (cycle === null || value.op >= Op.Jump || !hasSideEffects(value)) continue;
        this.written.get(cycle)!.add(isPlainAccess(value) ? value.args[1].type.space : AddressSpace.Flat);
      }
    }
    for (const cycle of cycles.toReversed()) {
      if (cycle.parent !== null)
        for (const space of this.written.get(cycle)!) this.written.get(cycle.parent)!.add(space);
    }
  }

  /** The index of the earliest block that could hold an instruction of a cycle, if its operands were there. */
  boundOf(value: Value): number {
    const block = value.block!;
    if (value.op !== Op.Load || !isPlainAccess(value)) return block.index;
    if (isKernelArgument(value)) return 0;
    const { type } = value.args[0];
    const written = this.written.get(block.cycle!)!;
    // All the lanes of the preheader come to a load in the header, unless a call or a kill stops them.
    if (block.cycle!.header !== block || written.has(AddressSpace.Flat)) return block.index;
    const isStable = isConstantSpace(type) || ![...written].some((space) => mayShareMemory(space, type.space));
    return isStable ? block.index - 1 : block.index;
  }
}
