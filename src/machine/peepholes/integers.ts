// Peepholes on integer arithmetic.
import { Modifier } from "../../isa/instruction.ts";
import type { Mnemonic } from "../../isa/opcode.ts";
import { Bank, type Inst, isConstant, type Temp } from "../mir.ts";
import { S, V } from "../mnemonics.ts";
import {
  become,
  beside,
  definitionOf,
  feeder,
  fuse,
  type Peephole,
  type Row,
  setOperand,
  soleFeeder,
} from "./rewriting.ts";

/** The value whose lowest 24 bits `def` extends, or null. */
function extendedFrom24(def: Inst | null): Temp | null {
  if (def === null) return null;
  const { opcode, args } = def;
  if (opcode.id === V.bfe_i32) return isConstant(args[1], 0) && isConstant(args[2], 24) ? args[0] : null;
  return (
    beside(def, S.bfe_i32, 1, 24 << 16) ?? beside(def, V.and_b32, 1, 0xffffff) ?? beside(def, S.and_b32, 1, 0xffffff)
  );
}

/** A 24-bit multiply extends its factors itself. */
const ignoreTopByte: Peephole = (_, inst) => {
  let changed = false;
  for (let slot = 0; slot < 2; slot++) {
    const source = extendedFrom24(definitionOf(inst.args[slot], inst));
    if (source === null) continue;
    setOperand(inst, slot, source);
    changed = true;
  }
  return changed;
};

/** A minimum of a maximum, with constant bounds in order, is a median. */
const clamp =
  (inner: Mnemonic, median: Mnemonic, innerIsLower: boolean): Peephole =>
  (fn, inst) => {
    const def = feeder(inst, 0, inner);
    if (def === null || def.args[1].bank !== Bank.Constant || inst.args[1].bank !== Bank.Constant) return false;
    const [lower, upper] = innerIsLower ? [def.args[1], inst.args[1]] : [inst.args[1], def.args[1]];
    const inOrder = median === V.med3_i32 ? lower.low <= upper.low : lower.low >>> 0 <= upper.low >>> 0;
    const args = [def.args[0], lower, upper];
    return inOrder && fuse(fn, inst, median, args);
  };

/** `min(x, 0) ^ x` is zero for a negative x, and else x. */
const positivePart =
  (min: Mnemonic, max: Mnemonic): Peephole =>
  (fn, inst) => {
    for (let slot = 0; slot < 2; slot++) {
      const x = inst.args[1 - slot];
      if (beside(definitionOf(inst.args[slot], inst), min, 1, 0) === x)
        return become(fn, inst, max, [x, fn.constant(0)]);
    }
    return false;
  };

const scalarShiftAdd: Peephole = (fn, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const shift = feeder(inst, slot, S.lshl_b32);
    const amount = shift?.args[1].bank === Bank.Constant ? shift.args[1].low : 0;
    if (amount < 1 || amount > 4) continue;
    const id = [S.lshl1_add_u32, S.lshl2_add_u32, S.lshl3_add_u32, S.lshl4_add_u32][amount - 1];
    return become(fn, inst, id, [shift!.args[0], inst.args[1 - slot]]);
  }
  return false;
};

/** The ones of both halves of a pair of SGPRs. */
const countBothHalves: Peephole = (fn, inst) => {
  const first = feeder(inst, 0, S.bcnt1_i32_b32);
  const second = first && feeder(inst, 1, S.bcnt1_i32_b32);
  if (first === null || second === null || first.args[0] === second.args[0]) return false;
  const pair = first.args[0].def?.dst;
  if (pair?.dwords !== 2 || !pair.parts.includes(first.args[0]) || !pair.parts.includes(second.args[0])) return false;
  return become(fn, inst, S.bcnt1_i32_b64, [pair]);
};

const countAndAdd: Peephole = (fn, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const count = feeder(inst, slot, V.bcnt_u32_b32);
    if (count !== null && isConstant(count.args[1], 0))
      return become(fn, inst, V.bcnt_u32_b32, [count.args[0], inst.args[1 - slot]]);
  }
  return false;
};

/** Only the lower dword of a 64-bit shift by a constant is used. */
const lowerHalfOnly =
  (isLeft: boolean): Peephole =>
  (fn, inst) => {
    const [amount, x] = inst.args;
    const [low, high] = inst.dst!.parts;
    if (high.uses > 0 || amount.bank !== Bank.Constant || amount.low >>> 0 > 31) return false;
    inst.dst = low;
    if (isLeft) return become(fn, inst, V.lshlrev_b32, [amount, fn.part(x, 0)]);
    return become(fn, inst, V.alignbit_b32, [fn.part(x, 1), fn.part(x, 0), amount]);
  };

/** A select can flip or clear the sign of a dword as it reads it. */
const selectWithSigns: Peephole = (_, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const def = soleFeeder(inst, slot);
    const negated = beside(def, V.xor_b32, 1, 1 << 31);
    const source = negated ?? beside(def, V.and_b32, 1, 0x7fffffff);
    if (source === null) continue;
    setOperand(inst, slot, source);
    inst.modifiers |= (negated === null ? Modifier.Abs : Modifier.Neg) << slot;
  }
  return inst.modifiers !== 0;
};

export const INTEGER_PEEPHOLES: Row[] = [
  [V.mul_i32_i24, ignoreTopByte],
  [V.mul_u32_u24, ignoreTopByte],
  [V.mul_hi_u32_u24, ignoreTopByte],
  [V.xor_b32, positivePart(V.min_i32, V.max_i32)],
  [S.xor_b32, positivePart(S.min_i32, S.max_i32)],
  [S.add_i32, countBothHalves],
  [V.min_i32, clamp(V.max_i32, V.med3_i32, true)],
  [V.max_i32, clamp(V.min_i32, V.med3_i32, false)],
  [V.min_u32, clamp(V.max_u32, V.med3_u32, true)],
  [V.max_u32, clamp(V.min_u32, V.med3_u32, false)],
  [V.cndmask_b32, selectWithSigns],
  [S.add_i32, scalarShiftAdd],
  [V.add_nc_u32, countAndAdd],
  [V.lshlrev_b64, lowerHalfOnly(true)],
  [V.lshrrev_b64, lowerHalfOnly(false)],
  [V.ashrrev_i64, lowerHalfOnly(false)],
];
