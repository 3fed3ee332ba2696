// Carries: those that nothing reads, and compares that only work one out again.
import { Feature } from "../../isa/features.ts";
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { isUnused } from "../dead-code.ts";
import { Bank, define, type Inst, type MachineFunction, type Temp } from "../mir.ts";
import { V } from "../mnemonics.ts";
import { become, isPlain, noBarrierBetween, type Peephole, type Row } from "./rewriting.ts";

const dropCarry =
  (plain: Mnemonic): Peephole =>
  (fn, inst) => {
    if (!isUnused(inst.sdst!) || !fn.target.has(Feature.AddNoCarry)) return false;
    inst.sdst = null;
    return become(fn, inst, plain, inst.args);
  };

/** The instruction that finishes `sum`, if that is `term` plus something, and nothing reads its carry. */
function additionOf(fn: MachineFunction, sum: Temp, term: Temp): Inst | null {
  const top = fn.part(sum, sum.dwords - 1).def;
  if (top === null || top.traits !== 0 || top.modifiers !== 0) return null;
  if (sum.dwords === 1) return top.opcode.id === V.add_nc_u32 && isPlain(top) && top.args.includes(term) ? top : null;
  const bottom = fn.part(sum, 0).def;
  if (top.opcode.id !== V.add_co_ci_u32 || bottom?.opcode.id !== V.add_co_u32) return null;
  if (top.args[2] !== bottom.sdst || top.dst !== sum.parts[1] || bottom.dst !== sum.parts[0] || !isUnused(top.sdst!))
    return null;
  const adds = (slot: number): boolean => bottom.args[slot] === fn.part(term, 0) && top.args[slot] === fn.part(term, 1);
  return adds(0) || adds(1) ? top : null;
}

/** A sum is less than one of its terms just where it carries. */
const carryOfSum =
  (sumSlot: number): Peephole =>
  (fn, compare) => {
    const sum = compare.args[sumSlot];
    const add = sum.bank === Bank.Vector ? additionOf(fn, sum, compare.args[1 - sumSlot]) : null;
    if (add === null || !noBarrierBetween(add, compare)) return false;
    if (sum.dwords === 1) become(fn, add, V.add_co_u32, add.args);
    add.sdst = compare.dst!;
    define(add.sdst, add);
    compare.dst = fn.temp(Bank.Scalar, add.sdst.dwords);
    return true;
  };

export const CARRY_PEEPHOLES: Row[] = [
  [V.add_co_u32, dropCarry(V.add_nc_u32)],
  [V.sub_co_u32, dropCarry(V.sub_nc_u32)],
  ...[32, 64].flatMap((bits): Row[] => [
    [mnemonic(`v_cmp_lt_u${bits}`), carryOfSum(0)],
    [mnemonic(`v_cmp_gt_u${bits}`), carryOfSum(1)],
  ]),
];
