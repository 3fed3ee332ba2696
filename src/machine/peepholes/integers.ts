// Peepholes on integers and their bits.
import { Feature } from "../../isa/features.ts";
import { Modifier } from "../../isa/instruction.ts";
import type { Mnemonic } from "../../isa/opcode.ts";
import { isUnused } from "../dead-code.ts";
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

/** `(x >> offset) & ones` is a bit field. */
const bitField =
  (isScalar: boolean): Peephole =>
  (fn, inst) => {
    const mask = inst.args[1];
    const shift = feeder(inst, 0, isScalar ? S.lshr_b32 : V.lshrrev_b32);
    if (shift === null || mask.bank !== Bank.Constant || mask.low <= 0 || (mask.low & (mask.low + 1)) !== 0)
      return false;
    const [x, offset] = isScalar ? shift.args : shift.args.toReversed();
    if (!isScalar) return become(fn, inst, V.bfe_u32, [x, offset, fn.constant(mask.width)]);
    return (
      offset.bank === Bank.Constant &&
      become(fn, inst, S.bfe_u32, [x, fn.constant((offset.low & 31) | (mask.width << 16))])
    );
  };

/** So is `(x & mask) >> offset`, where the shift leaves only ones of the mask. */
const shiftedField =
  (isScalar: boolean): Peephole =>
  (fn, inst) => {
    const masked = feeder(inst, isScalar ? 0 : 1, isScalar ? S.and_b32 : V.and_b32);
    const offset = inst.args[isScalar ? 1 : 0];
    if (masked?.args[1].bank !== Bank.Constant || offset.bank !== Bank.Constant || offset.low >>> 0 > 31) return false;
    const ones = masked.args[1].low >>> offset.low;
    const bits = 32 - Math.clz32(ones);
    if ((ones & (ones + 1)) !== 0 || bits === 0 || bits === 32) return false;
    if (isScalar) return become(fn, inst, S.bfe_u32, [masked.args[0], fn.constant(offset.low | (bits << 16))]);
    return become(fn, inst, V.bfe_u32, [masked.args[0], offset, fn.constant(bits)]);
  };

/** `(x >> n) << n` clears the lowest bits. */
const clearLowBits: Peephole = (fn, inst) => {
  const [amount] = inst.args;
  const shift = feeder(inst, 1, V.lshrrev_b32) ?? feeder(inst, 1, V.ashrrev_i32);
  if (shift?.args[0] !== amount || amount.bank !== Bank.Constant) return false;
  return become(fn, inst, V.and_b32, [shift.args[1], fn.constant(-1 << amount.low)]);
};

/** `(x << 16) >> 16` and the like, with sign. */
const signedField =
  (isScalar: boolean): Peephole =>
  (fn, inst) => {
    const valueSlot = isScalar ? 0 : 1;
    const shift = definitionOf(inst.args[valueSlot], inst);
    if (shift?.opcode.id !== (isScalar ? S.lshl_b32 : V.lshlrev_b32)) return false;
    const left = shift.args[1 - valueSlot];
    const right = inst.args[1 - valueSlot];
    if (left.bank !== Bank.Constant || right.bank !== Bank.Constant) return false;
    const offset = right.low - left.low;
    const bits = 32 - right.low;
    if (offset < 0 || bits < 1 || left.low < 1) return false;
    const x = shift.args[valueSlot];
    if (isScalar) return become(fn, inst, S.bfe_i32, [x, fn.constant(offset | (bits << 16))]);
    return become(fn, inst, V.bfe_i32, [x, fn.constant(offset), fn.constant(bits)]);
  };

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

/** `((x ^ y) & m) ^ y` takes the bits of x where m is set, and else those of y. */
const insertByXor: Peephole = (fn, inst) => {
  for (let choice = 0; choice < 8; choice++) {
    const [outer, middle, inner] = [choice & 1, (choice >> 1) & 1, choice >> 2];
    const masked = feeder(inst, outer, V.and_b32);
    const difference = masked && feeder(masked, middle, V.xor_b32);
    const y = inst.args[1 - outer];
    if (difference?.args[inner] !== y) continue;
    return become(fn, inst, V.bfi_b32, [masked!.args[1 - middle], difference.args[1 - inner], y]);
  }
  return false;
};

/** `(x & m) | (y & ~m)`, also with xor or add, since the sides share no bit. */
const insertByMasks: Peephole = (fn, inst) => {
  for (let choice = 0; choice < 4; choice++) {
    const side = choice & 1;
    const set = feeder(inst, side, V.and_b32);
    const clear = set && soleFeeder(inst, 1 - side);
    if (set === null || clear === null) continue;
    const mask = set.args[choice >> 1];
    const y = keptOutside(clear, mask);
    if (y !== null) return become(fn, inst, V.bfi_b32, [mask, set.args[1 - (choice >> 1)], y]);
  }
  return false;
};

/** For `y & ~mask`, y. */
function keptOutside({ opcode: { id }, args }: Inst, mask: Temp): Temp | null {
  if (id === V.bfi_b32) return args[0] === mask && isConstant(args[1], 0) ? args[2] : null;
  for (let slot = 0; slot < 2 && id === V.and_b32; slot++) {
    const { def } = args[slot];
    const isNot = def !== null && (def.opcode.id === V.not_b32 || def.opcode.id === S.not_b32) && def.args[0] === mask;
    if (isNot || (mask.bank === Bank.Constant && isConstant(args[slot], ~mask.low))) return args[1 - slot];
  }
  return null;
}

const haveSameOperands = ({ args: [a, b] }: Inst, { args: [c, d] }: Inst): boolean =>
  (a === c && b === d) || (a === d && b === c);

/** `(a & (b ^ c)) | (b & c)`, also with xor, is the majority: a where the others differ, and else either of them. */
const majority: Peephole = (fn, inst) => {
  for (let choice = 0; choice < 4; choice++) {
    const side = choice & 1;
    const chosen = feeder(inst, side, V.and_b32);
    const both = chosen && feeder(inst, 1 - side, V.and_b32);
    if (chosen === null || both === null) return false;
    const differing = chosen.args[choice >> 1];
    const def = definitionOf(differing, inst);
    if (def === null || !haveSameOperands(def, both)) continue;
    // In `(a & (b | c)) | (b & c)`, the bits that both have need not be in the first part.
    if (def.opcode.id === V.or_b32 && inst.opcode.id === V.or_b32 && differing.uses === 1)
      become(fn, def, V.xor_b32, def.args);
    if (def.opcode.id !== V.xor_b32) continue;
    return become(fn, inst, V.bfi_b32, [differing, chosen.args[1 - (choice >> 1)], both.args[0]]);
  }
  return false;
};

/** `x & ~m` is one instruction on either unit. */
const andNot =
  (not: Mnemonic): Peephole =>
  (fn, inst) => {
    for (let slot = 0; slot < 2; slot++) {
      const mask = feeder(inst, slot, not)?.args[0];
      const x = inst.args[1 - slot];
      if (mask === undefined) continue;
      return not === S.not_b32
        ? become(fn, inst, S.and_not1_b32, [x, mask])
        : become(fn, inst, V.bfi_b32, [mask, fn.constant(0), x]);
    }
    return false;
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

const dropCarry =
  (plain: Mnemonic): Peephole =>
  (fn, inst) => {
    if (!isUnused(inst.sdst!) || !fn.target.has(Feature.AddNoCarry)) return false;
    inst.sdst = null;
    return become(fn, inst, plain, inst.args);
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

/** A select can flip the sign of a dword as it reads it. */
const selectNegated: Peephole = (_, inst) => {
  for (let slot = 0; slot < 2; slot++) {
    const flip = feeder(inst, slot, V.xor_b32);
    if (flip === null || !isConstant(flip.args[1], 1 << 31)) continue;
    setOperand(inst, slot, flip.args[0]);
    inst.modifiers |= Modifier.Neg << slot;
  }
  return inst.modifiers !== 0;
};

export const INTEGER_PEEPHOLES: Row[] = [
  [V.and_b32, bitField(false)],
  [S.and_b32, bitField(true)],
  [V.lshrrev_b32, shiftedField(false)],
  [S.lshr_b32, shiftedField(true)],
  [V.lshlrev_b32, clearLowBits],
  [V.and_b32, andNot(V.not_b32)],
  [S.and_b32, andNot(S.not_b32)],
  [V.ashrrev_i32, signedField(false)],
  [S.ashr_i32, signedField(true)],
  [V.mul_i32_i24, ignoreTopByte],
  [V.mul_u32_u24, ignoreTopByte],
  [V.mul_hi_u32_u24, ignoreTopByte],
  [V.xor_b32, positivePart(V.min_i32, V.max_i32)],
  [S.xor_b32, positivePart(S.min_i32, S.max_i32)],
  [V.xor_b32, insertByXor],
  [V.or_b32, insertByMasks],
  [V.xor_b32, insertByMasks],
  [V.add_nc_u32, insertByMasks],
  [V.or_b32, majority],
  [V.xor_b32, majority],
  [S.add_i32, countBothHalves],
  [V.min_i32, clamp(V.max_i32, V.med3_i32, true)],
  [V.max_i32, clamp(V.min_i32, V.med3_i32, false)],
  [V.min_u32, clamp(V.max_u32, V.med3_u32, true)],
  [V.max_u32, clamp(V.min_u32, V.med3_u32, false)],
  [V.cndmask_b32, selectNegated],
  [S.add_i32, scalarShiftAdd],
  [V.add_nc_u32, countAndAdd],
  [V.add_co_u32, dropCarry(V.add_nc_u32)],
  [V.sub_co_u32, dropCarry(V.sub_nc_u32)],
  [V.lshlrev_b64, lowerHalfOnly(true)],
  [V.lshrrev_b64, lowerHalfOnly(false)],
  [V.ashrrev_i64, lowerHalfOnly(false)],
];
