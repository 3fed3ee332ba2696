// 32-bit building blocks. Each runs on the scalar unit unless an operand is in a VGPR, and folds what it can.
import { Feature } from "../isa/features.ts";
import { type Mnemonic, mnemonic } from "../isa/opcode.ts";
import type { Builder } from "../machine/builder.ts";
import { Bank, isConstant, isVector, type Temp } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";

const NOT_EQUAL = mnemonic("v_cmp_ne_u32");

export const compareWithZero = (b: Builder, value: Temp): Temp => b.op(NOT_EQUAL, [b.fn.constant(0), value]);

export const bothConstant = (x: Temp, y: Temp): boolean => x.bank === Bank.Constant && y.bank === Bank.Constant;

export function unary(b: Builder, scalar: Mnemonic, vector: Mnemonic, x: Temp): Temp {
  return b.op(isVector(x) ? vector : scalar, [x]);
}

export function binary(b: Builder, scalar: Mnemonic, vector: Mnemonic, x: Temp, y: Temp): Temp {
  return b.op(isVector(x) || isVector(y) || !b.has(scalar) ? vector : scalar, [x, y]);
}

/** Records that the bits from `width` up are zero. */
export function narrow(temp: Temp, width: number): Temp {
  if (width < temp.width && temp.bank !== Bank.Constant) {
    temp.width = Math.max(width, 0);
    temp.signedWidth = Math.min(temp.signedWidth, temp.width + 1);
  }
  return temp;
}

export function add(b: Builder, x: Temp, y: Temp): Temp {
  if (bothConstant(x, y)) return b.fn.constant(x.low + y.low);
  if (isConstant(x, 0)) return y;
  if (isConstant(y, 0)) return x;
  const vector = b.target.has(Feature.AddNoCarry) ? V.add_nc_u32 : V.add_co_u32;
  return narrow(binary(b, S.add_i32, vector, x, y), Math.max(x.width, y.width) + 1);
}

export function subtract(b: Builder, x: Temp, y: Temp): Temp {
  if (y.bank === Bank.Constant) return add(b, x, b.fn.constant(-y.low));
  return binary(b, S.sub_i32, b.target.has(Feature.AddNoCarry) ? V.sub_nc_u32 : V.sub_co_u32, x, y);
}

export function and(b: Builder, x: Temp, y: Temp): Temp {
  if (bothConstant(x, y)) return b.fn.constant(x.low & y.low);
  if (x.bank === Bank.Constant) return and(b, y, x);
  if (isConstant(y, 0)) return y;
  if (y.bank === Bank.Constant && (y.low === -1 || (x.width < 32 && (~y.low & ~(-1 << x.width)) === 0))) return x;
  return narrow(binary(b, S.and_b32, V.and_b32, x, y), Math.min(x.width, y.width));
}

export function or(b: Builder, x: Temp, y: Temp): Temp {
  if (bothConstant(x, y)) return b.fn.constant(x.low | y.low);
  if (isConstant(x, 0) || isConstant(y, -1)) return y;
  if (isConstant(y, 0) || isConstant(x, -1)) return x;
  return narrow(binary(b, S.or_b32, V.or_b32, x, y), Math.max(x.width, y.width));
}

export function xor(b: Builder, x: Temp, y: Temp): Temp {
  if (bothConstant(x, y)) return b.fn.constant(x.low ^ y.low);
  if (x.bank === Bank.Constant) return xor(b, y, x);
  if (isConstant(y, 0)) return x;
  if (isConstant(y, -1)) return unary(b, S.not_b32, V.not_b32, x);
  return narrow(binary(b, S.xor_b32, V.xor_b32, x, y), Math.max(x.width, y.width));
}

/** The vector shifts take their amount first. */
function shift(b: Builder, scalar: Mnemonic, vector: Mnemonic, x: Temp, amount: Temp): Temp {
  if (isConstant(amount, 0) || isConstant(x, 0)) return x;
  return isVector(x) || isVector(amount) ? b.op(vector, [amount, x]) : b.op(scalar, [x, amount]);
}

export function shiftLeft(b: Builder, x: Temp, amount: Temp): Temp {
  if (bothConstant(x, amount)) return b.fn.constant(x.low << amount.low);
  if (amount.bank !== Bank.Constant) return shift(b, S.lshl_b32, V.lshlrev_b32, x, amount);
  const result = shift(b, S.lshl_b32, V.lshlrev_b32, unmasked(b, x, -1 >>> amount.low), amount);
  return narrow(result, x.width + (amount.low & 31));
}

/** For a reader of only some bits: the value before a mask that keeps those. */
function unmasked(b: Builder, x: Temp, needed: number): Temp {
  const { def } = x;
  if (def === null || def.block !== b.block || (def.opcode.id !== V.and_b32 && def.opcode.id !== S.and_b32)) return x;
  const mask = def.args[1];
  return def.traits === 0 && mask.bank === Bank.Constant && (needed & ~mask.low) === 0 ? def.args[0] : x;
}

export function shiftRight(b: Builder, x: Temp, amount: Temp): Temp {
  if (bothConstant(x, amount)) return b.fn.constant(x.low >>> amount.low);
  const width = x.width - (amount.bank === Bank.Constant ? amount.low & 31 : 0);
  return width <= 0 ? b.fn.constant(0) : narrow(shift(b, S.lshr_b32, V.lshrrev_b32, x, amount), width);
}

export function shiftRightSigned(b: Builder, x: Temp, amount: Temp): Temp {
  if (x.width < 32) return shiftRight(b, x, amount);
  if (bothConstant(x, amount)) return b.fn.constant(x.low >> amount.low);
  const result = shift(b, S.ashr_i32, V.ashrrev_i32, x, amount);
  const width = x.signedWidth - (amount.bank === Bank.Constant ? amount.low & 31 : 0);
  result.signedWidth = Math.min(result.signedWidth, Math.max(width, 1));
  return result;
}

export function bitField(b: Builder, x: Temp, offset: number, bits: number, signed: boolean): Temp {
  const { fn } = b;
  const result = isVector(x)
    ? b.op(signed ? V.bfe_i32 : V.bfe_u32, [x, fn.constant(offset), fn.constant(bits)])
    : b.op(signed ? S.bfe_i32 : S.bfe_u32, [x, fn.constant(offset | (bits << 16))]);
  if (!signed) return narrow(result, bits);
  result.signedWidth = Math.min(result.signedWidth, bits);
  return result;
}

/** The lowest `bits` of a value, with zeros or their sign above. */
export function extend(b: Builder, x: Temp, bits: number, signed: boolean): Temp {
  if (bits >= 32) return x;
  if (!signed) return and(b, x, b.fn.constant(~(-1 << bits)));
  if (x.signedWidth <= bits) return x;
  if (x.bank === Bank.Constant) return b.fn.constant((x.low << (32 - bits)) >> (32 - bits));
  if (isVector(x) || (bits !== 8 && bits !== 16)) return bitField(b, x, 0, bits, true);
  const result = b.op(bits === 8 ? S.sext_i32_i8 : S.sext_i32_i16, [x]);
  result.signedWidth = bits;
  return result;
}

export function multiply(b: Builder, x: Temp, y: Temp): Temp {
  if (bothConstant(x, y)) return b.fn.constant(Math.imul(x.low, y.low));
  if (x.bank === Bank.Constant) return multiply(b, y, x);
  if (isConstant(y, 0)) return y;
  if (isConstant(y, 1)) return x;
  const isNextToPower = y.bank === Bank.Constant && y.low > 2 && ((y.low - 1) & (y.low - 2)) === 0;
  if (isNextToPower && isVector(x) && x.signedWidth > 24 && b.has(V.lshl_add_u32)) {
    return b.op(V.lshl_add_u32, [x, b.fn.constant(y.width - 1), x]);
  }
  let vector = V.mul_lo_u32;
  if (x.width <= 24 && y.width <= 24) vector = V.mul_u32_u24;
  else if (x.signedWidth <= 24 && y.signedWidth <= 24) vector = V.mul_i32_i24;
  return narrow(binary(b, S.mul_i32, vector, x, y), x.width + y.width);
}

export function multiplyHigh(b: Builder, x: Temp, y: Temp, signed: boolean): Temp {
  if (signed) return binary(b, S.mul_hi_i32, V.mul_hi_i32, x, y);
  if (x.width + y.width <= 32) return b.fn.constant(0);
  const vector = x.width <= 24 && y.width <= 24 ? V.mul_hi_u32_u24 : V.mul_hi_u32;
  return narrow(binary(b, S.mul_hi_u32, vector, x, y), x.width + y.width - 32);
}
