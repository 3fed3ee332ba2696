// Peepholes on bit fields and bitwise logic.
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { Bank, type Inst, isConstant, type MachineFunction, type Temp } from "../mir.ts";
import { S, V } from "../mnemonics.ts";
import { become, definitionOf, feeder, type Peephole, type Row, soleFeeder } from "./rewriting.ts";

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

/** An operation that can invert one operand itself. `operands` puts the other one and that one in their places. */
const withInverted =
  (not: Mnemonic, id: Mnemonic, operands = (_: MachineFunction, x: Temp, inverted: Temp) => [x, inverted]): Peephole =>
  (fn, inst) => {
    for (let slot = 0; slot < 2; slot++) {
      const inverted = feeder(inst, slot, not)?.args[0];
      if (inverted !== undefined) return become(fn, inst, id, operands(fn, inst.args[1 - slot], inverted));
    }
    return false;
  };

/** An operation that can invert its result itself. */
const inverting =
  (inner: Mnemonic, id: Mnemonic): Peephole =>
  (fn, inst) => {
    const def = feeder(inst, 0, inner);
    return def !== null && become(fn, inst, id, [...def.args]);
  };

export const BIT_PEEPHOLES: Row[] = [
  [V.and_b32, bitField(false)],
  [S.and_b32, bitField(true)],
  [V.lshrrev_b32, shiftedField(false)],
  [S.lshr_b32, shiftedField(true)],
  [V.lshlrev_b32, clearLowBits],
  [V.ashrrev_i32, signedField(false)],
  [S.ashr_i32, signedField(true)],
  [V.xor_b32, insertByXor],
  [V.or_b32, insertByMasks],
  [V.xor_b32, insertByMasks],
  [V.add_nc_u32, insertByMasks],
  [V.or_b32, majority],
  [V.xor_b32, majority],
  [V.and_b32, withInverted(V.not_b32, V.bfi_b32, (fn, x, mask) => [mask, fn.constant(0), x])],
  [V.or_b32, withInverted(V.not_b32, V.bfi_b32, (fn, x, mask) => [mask, x, fn.constant(-1)])],
  [S.and_b32, withInverted(S.not_b32, S.and_not1_b32)],
  [S.or_b32, withInverted(S.not_b32, mnemonic("s_or_not1_b32"))],
  [S.not_b32, inverting(S.and_b32, mnemonic("s_nand_b32"))],
  [S.not_b32, inverting(S.or_b32, mnemonic("s_nor_b32"))],
  [S.not_b32, inverting(S.xor_b32, mnemonic("s_xnor_b32"))],
  [V.not_b32, inverting(V.xor_b32, mnemonic("v_xnor_b32"))],
];
