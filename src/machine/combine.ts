// Runs the peepholes: each fuses an instruction with those that make its operands, or trims one that does too much.
import { Encoding } from "../isa/instruction.ts";
import { removeDeadCode } from "./dead-code.ts";
import { Bank, type Block, type Inst, type MachineFunction, Trait } from "./mir.ts";
import { BIT_PEEPHOLES } from "./peepholes/bits.ts";
import { CARRY_PEEPHOLES } from "./peepholes/carries.ts";
import { FUSIONS } from "./peepholes/fusions.ts";
import { HALF_PEEPHOLES, storeUpperHalf } from "./peepholes/halves.ts";
import { INTEGER_PEEPHOLES } from "./peepholes/integers.ts";
import { MIXED_PRECISION_PEEPHOLES } from "./peepholes/mixed-precision.ts";
import { PERMUTE_PEEPHOLES } from "./peepholes/permutes.ts";
import type { Row } from "./peepholes/rewriting.ts";
import { SCALAR_CONDITION_PEEPHOLES } from "./peepholes/scalar-conditions.ts";
import { fieldOf, readFields } from "./peepholes/sub-dwords.ts";

const FAMILIES = [
  HALF_PEEPHOLES,
  PERMUTE_PEEPHOLES,
  BIT_PEEPHOLES,
  INTEGER_PEEPHOLES,
  CARRY_PEEPHOLES,
  MIXED_PRECISION_PEEPHOLES,
  SCALAR_CONDITION_PEEPHOLES,
  FUSIONS,
];

/** Those of an operation are tried in order, until one applies. */
const rowsByMnemonic: Row[][] = [];
for (const row of FAMILIES.flat()) {
  while (rowsByMnemonic.length <= row[0]) rowsByMnemonic.push([]);
  rowsByMnemonic[row[0]].push(row);
}

export function combine(fn: MachineFunction): void {
  let changed = false;
  for (const block of fn.blocks) if (combineInBlock(fn, block)) changed = true;
  if (changed) removeDeadCode(fn);
}

function combineInBlock(fn: MachineFunction, { insts }: Block): boolean {
  let changed = false;
  let stretch = fn.stamp();
  // Loads have marks of their own, which are alike where nothing between them writes memory.
  let quietStretch = fn.stamp();
  let firstField = -1;
  for (let index = 0; index < insts.length; index++) {
    const inst = insts[index];
    if (inst.traits & Trait.Barrier) stretch = fn.stamp();
    if (inst.traits & (Trait.Barrier | Trait.Effect)) quietStretch = fn.stamp();
    inst.mark = inst.traits & Trait.Memory ? quietStretch : stretch;
    if (inst.traits !== 0) {
      if (inst.dst === null && inst.traits & Trait.Memory && storeUpperHalf(fn, inst)) changed = true;
      continue;
    }
    if (applyPeephole(fn, inst)) changed = true;
    if (firstField < 0 && inst.dst !== null && fieldOf(inst.dst, inst) !== null) firstField = index;
  }
  // Last, since an instruction that reads a field can't be fused.
  for (let index = firstField + 1; firstField >= 0 && index < insts.length; index++) {
    if (readFields(fn, insts[index])) changed = true;
  }
  return changed;
}

function applyPeephole(fn: MachineFunction, inst: Inst): boolean {
  const { id } = inst.opcode;
  if (id >= rowsByMnemonic.length || inst.encoding !== Encoding.Short) return false;
  if (inst.dst !== null && inst.sdst?.bank === Bank.Scc) return false;
  const rows = rowsByMnemonic[id];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if ((inst.modifiers === 0 || (row.length > 2 && row[2])) && row[1](fn, inst)) return true;
  }
  return false;
}
