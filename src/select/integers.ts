// Integer arithmetic. An i8 or i16 has unspecified upper bits, so it is extended only where they matter.

import { leadingZeros, signBits } from "../analysis/known-bits.ts";
import type { Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { IntPredicate, Op } from "../ir/ops.ts";
import { I1 } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Modifier } from "../isa/instruction.ts";
import type { Mnemonic } from "../isa/opcode.ts";
import { mapped } from "../lists.ts";
import { signExtendLoad } from "../machine/memory-ops.ts";
import { Bank, isVector, type Temp } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { choose, chooseByCompare, chooseByCondition, maskLogic, uniformCondition } from "./conditions.ts";
import { orPacked } from "./packed.ts";
import * as word from "./scalar-or-vector.ts";
import type { Rule, Rules, Selector } from "./selector.ts";
import { add64, canMultiplyAdd, multiplyAdd, multiplyAdd64, Shift, shift64, subtract64 } from "./wide.ts";

type WordOp = (s: Selector, x: Temp, y: Temp) => Temp;

/** An operand as a dword whose upper bits are right. */
export function extended(s: Selector, value: Value, signed: boolean): Temp {
  const temp = s.get(value);
  const { bits } = value.type;
  const isOwnLoad = signed && bits < 32 && s.uses[value.id] === 1 && isLoad(value);
  return isOwnLoad && signExtendLoad(s.target, temp) ? temp : word.extend(s, temp, bits, signed);
}

const isLoad = ({ op, data }: Value): boolean =>
  op === Op.Load || (op === Op.Intrinsic && (data as Intrinsic).name.endsWith(".buffer.load"));

function bitwise(operation: WordOp, scalar64: Mnemonic): Rule {
  return (s, value) => {
    if (value.type === I1) return maskLogic(s, value);
    const x = s.get(value.args[0]);
    const y = s.get(value.args[1]);
    if (x.dwords === 1) return operation(s, x, y);
    if (x.bank === Bank.Scalar && y.bank === Bank.Scalar) return s.op(scalar64, [x, y]);
    return s.fn.pair(operation(s, s.low(x), s.low(y)), operation(s, s.high(x), s.high(y)));
  };
}

/** The dword that a 64-bit value is the zero or sign extension of, or null. */
function narrowSource(s: Selector, value: Value, signed: boolean): Temp | null {
  if (value.op === (signed ? Op.SExt : Op.ZExt)) return s.get(value.args[0]);
  const fits = signed ? signBits(value) > 32 : leadingZeros(value) >= 32;
  return fits ? s.low(s.get(value)) : null;
}

/** `product + addend`, where the product is a 64-bit multiply or shift. Null if one instruction can't start it. */
function productPlus(s: Selector, product: Value, addend: Temp): Temp | null {
  const [left, right] = product.args;
  const isShift = product.op === Op.Shl;
  if (isShift && (right.op !== Op.Constant || right.imm > 30 || (left.op !== Op.SExt && left.op !== Op.ZExt)))
    return null;
  for (const signed of left.op === Op.SExt ? [true, false] : [false, true]) {
    const x = narrowSource(s, left, signed);
    const y = x && (isShift ? s.constant(1 << right.imm) : narrowSource(s, right, signed));
    if (x === null || y === null) continue;
    const staysNarrow = isShift && !signed && leadingZeros(product) >= 32;
    if (isShift && (staysNarrow || !canMultiplyAdd(s, x, y))) return null;
    return multiplyAdd(s, x, y, addend, signed);
  }
  return isShift ? null : multiplyAdd64(s, s.get(left), s.get(right), addend);
}

/** The i1 that a term only extends, in one step or two; else null. */
function flagOf(s: Selector, term: Value): Value | null {
  if ((term.op !== Op.ZExt && term.op !== Op.SExt) || !s.isFoldable(term)) return null;
  const [source] = term.args;
  return source.type === I1 ? source : source.op === term.op ? flagOf(s, source) : null;
}

/** Goes up or down by one where the i1 that `term` extends is set, as by a carry. Null if that is no shorter. */
function step(s: Selector, start: Value, term: Value, isUp: boolean): Temp | null {
  const flag = flagOf(s, term);
  if (flag === null) return null;
  const x = s.get(start);
  const mask = s.get(flag);
  if (term.divergent || isVector(x)) {
    const id = isUp ? V.add_co_ci_u32 : V.sub_co_ci_u32;
    const low = s.pure(id, [s.low(x), s.zero, mask]);
    return x.dwords === 1 ? low.dst! : s.fn.pair(low.dst!, s.op(id, [s.high(x), s.zero, low.sdst!]));
  }
  const test = x.dwords === 1 ? uniformCondition(s, mask) : mask;
  return test.bank === Bank.Scc ? s.emit(isUp ? S.addc_u32 : S.subb_u32, [x, s.zero, test]).dst! : null;
}

/** `start + term` in 64 bits by a multiply-add, where that also does the work of the term. Else null. */
function addByProduct(s: Selector, start: Value, term: Value): Temp | null {
  if (term.op === Op.Shl || (term.op === Op.Mul && s.isFoldable(term))) {
    return isVector(s.get(term)) ? productPlus(s, term, s.get(start)) : null;
  }
  if (term.op !== Op.SExt || term.args[0].type.bits !== 32 || !s.isFoldable(term)) return null;
  // In place of a shift for the sign, and two sums.
  const index = s.get(term);
  const isLonger = s.high(index).bank !== Bank.Constant && !s.has(V.lshl_add_u64);
  if (!isLonger || !s.has(V.mad_i64_i32) || !(isVector(index) || isVector(s.get(start)))) return null;
  return s.op(V.mad_i64_i32, [s.low(index), s.constant(1), s.get(start)]);
}

/** Also for a pointer and its offset. */
function selectAdd(s: Selector, { args, type }: Value): Temp {
  for (let side = 1; side >= 0; side--) {
    const term = args[side];
    const start = args[1 - side];
    const sum = step(s, start, term, term.op === Op.ZExt) ?? (type.bits === 64 ? addByProduct(s, start, term) : null);
    if (sum !== null) return sum;
  }
  const x = s.get(args[0]);
  const y = s.get(args[1]);
  return x.dwords === 1 ? word.add(s, x, y) : add64(s, x, y);
}

function selectSub(s: Selector, { args }: Value): Temp {
  const x = s.get(args[0]);
  const stepped = step(s, args[0], args[1], args[1].op === Op.SExt);
  if (stepped !== null) return stepped;
  const y = s.get(args[1]);
  return x.dwords === 1 ? word.subtract(s, x, y) : subtract64(s, x, y);
}

function selectMul(s: Selector, value: Value): Temp {
  const { args, type } = value;
  if (type.bits === 64) return productPlus(s, value, s.fn.constant64(0, 0))!;
  if (type.bits < 32) return word.binary(s, S.mul_i32, V.mul_u32_u24, s.get(args[0]), s.get(args[1]));
  const x = s.get(args[0]);
  const y = s.get(args[1]);
  if ((!isVector(x) && !isVector(y)) || (x.width <= 24 && y.width <= 24)) return word.multiply(s, x, y);
  if (args.every((arg) => leadingZeros(arg) >= 8)) return s.op(V.mul_u32_u24, [x, y]);
  if (args.every((arg) => signBits(arg) > 8)) return s.op(V.mul_i32_i24, [x, y]);
  return word.multiply(s, x, y);
}

const has16BitVectorOp = (s: Selector, { type }: Value, x: Temp, y: Temp): boolean =>
  type.bits === 16 && (isVector(x) || isVector(y)) && s.target.has(Feature.Insts16Bit);

function shiftRule(kind: Shift, operation: WordOp, vector16: Mnemonic): Rule {
  const signed = kind === Shift.RightSigned;
  return (s, value) => {
    const { args, type } = value;
    const x = s.get(args[0]);
    const amount = s.low(s.get(args[1]));
    if (type.bits === 64) return shift64(s, kind, x, amount);
    if (type.bits === 32 || kind === Shift.Left) return operation(s, x, amount);
    if ((signed ? x.signedWidth : x.width) <= type.bits) return operation(s, x, amount);
    if (amount.bank === Bank.Constant && amount.low < type.bits) {
      return word.bitField(s, x, amount.low, type.bits - amount.low, signed);
    }
    if (has16BitVectorOp(s, value, x, amount)) return s.op(vector16, [amount, x]);
    return operation(s, extended(s, args[0], signed), amount);
  };
}

function extremeRule(wins: IntPredicate, scalar: Mnemonic, vector: Mnemonic, vector16: Mnemonic): Rule {
  const signed = wins >= IntPredicate.Sgt;
  return (s, value) => {
    const x = s.get(value.args[0]);
    const y = s.get(value.args[1]);
    if (x.dwords === 2) return chooseByCompare(s, wins, x, y, x, y);
    const areWhole = signed ? x.signedWidth <= 16 && y.signedWidth <= 16 : x.width <= 16 && y.width <= 16;
    if (!areWhole && has16BitVectorOp(s, value, x, y)) return s.op(vector16, [x, y]);
    const [left, right] = [extended(s, value.args[0], signed), extended(s, value.args[1], signed)];
    const result = word.binary(s, scalar, vector, left, right);
    if (signed) result.signedWidth = Math.min(result.signedWidth, Math.max(left.signedWidth, right.signedWidth));
    return word.narrow(result, (wins === IntPredicate.Ult ? Math.min : Math.max)(left.width, right.width));
  };
}

function selectAbs(s: Selector, { args }: Value): Temp {
  const x = extended(s, args[0], true);
  if (x.dwords === 1) return isVector(x) ? s.op(V.max_i32, [x, word.subtract(s, s.zero, x)]) : s.op(S.abs_i32, [x]);
  const sign = word.shiftRightSigned(s, s.high(x), s.constant(31));
  const flipped = s.fn.pair(word.xor(s, s.low(x), sign), word.xor(s, s.high(x), sign));
  return subtract64(s, flipped, s.fn.pair(sign, sign));
}

function extensionRule(signed: boolean): Rule {
  return (s, value) => {
    const [source] = value.args;
    const one = s.constant(signed ? -1 : 1);
    const low =
      source.type === I1 ? chooseByCondition(s, source, one, s.zero, value.divergent) : extended(s, source, signed);
    if (value.type.bits <= 32) return low;
    const isPositive = !signed || (source.type.bits === 32 && leadingZeros(source) > 0);
    return s.fn.pair(low, isPositive ? s.zero : word.shiftRightSigned(s, low, s.constant(31)));
  };
}

function selectTrunc(s: Selector, { args, type }: Value): Temp {
  const low = s.low(s.get(args[0]));
  if (type !== I1) return low;
  const bit = word.and(s, low, s.constant(1));
  if (isVector(bit)) return word.compareWithZero(s, bit);
  return choose(s, s.sccOf(s.emit(S.cmp_lg_u32, [bit, s.zero])), s.fn.mask(true), s.fn.mask(false), true);
}

/** The instructions give -1 for zero. */
function countRule(scalar: Mnemonic, vector: Mnemonic): Rule {
  return (s, { args }) => {
    const count = word.unary(s, scalar, vector, s.get(args[0]));
    if (args[1]?.imm === 1) return count;
    return word.narrow(word.binary(s, S.min_u32, V.min_u32, count, s.constant(32)), 6);
  };
}

function selectByteSwap(s: Selector, { args }: Value): Temp {
  const x = s.get(args[0]);
  if (s.has(V.perm_b32)) return s.op(V.perm_b32, [s.zero, x, s.constant(0x00010203)]);
  const rotated = (bits: number): Temp => s.op(V.alignbit_b32, [x, x, s.constant(bits)]);
  return s.op(V.bfi_b32, [s.constant(0x00ff00ff), rotated(24), rotated(8)]);
}

function unsignedSaturation(isAdd: boolean): Rule {
  return (s, { args }) => {
    const x = s.get(args[0]);
    const y = s.get(args[1]);
    if ((isVector(x) || isVector(y)) && s.target.has(Feature.AddNoCarry)) {
      return s.op(isAdd ? V.add_nc_u32 : V.sub_nc_u32, [x, y], Modifier.Clamp);
    }
    if (!isAdd) return word.subtract(s, word.binary(s, S.max_u32, V.max_u32, x, y), y);
    return word.add(s, word.binary(s, S.min_u32, V.min_u32, x, word.xor(s, y, s.constant(-1))), y);
  };
}

function signedSaturation(isAdd: boolean): Rule {
  return (s, { args }) => {
    const x = s.get(args[0]);
    const y = s.get(args[1]);
    const clamped = isAdd ? V.add_nc_i32 : V.sub_nc_i32;
    if (s.has(clamped)) return s.op(clamped, [x, y], Modifier.Clamp);
    const result = isAdd ? word.add(s, x, y) : word.subtract(s, x, y);
    const overflow = word.and(s, word.xor(s, result, x), word.xor(s, isAdd ? result : x, y));
    const limit = word.xor(s, word.shiftRightSigned(s, x, s.constant(31)), s.constant(0x7fffffff));
    return chooseByCompare(s, IntPredicate.Slt, overflow, s.zero, limit, result);
  };
}

function selectFunnelShift(s: Selector, { args }: Value): Temp {
  const [high, low, amount] = mapped(args, (arg) => s.get(arg));
  if (amount.bank !== Bank.Constant) return s.op(V.alignbit_b32, [high, low, amount]);
  const bits = amount.low & 31;
  if (bits === 0) return low;
  if (isVector(high) || isVector(low)) return s.op(V.alignbit_b32, [high, low, s.constant(bits)]);
  return word.or(s, word.shiftLeft(s, high, s.constant(32 - bits)), word.shiftRight(s, low, s.constant(bits)));
}

export const INTEGER_RULES: Rules = {
  [Op.Add]: orPacked(selectAdd),
  [Op.PtrAdd]: selectAdd,
  [Op.Sub]: orPacked(selectSub),
  [Op.Mul]: orPacked(selectMul),
  [Op.UMulHigh]: (s, { args }) => word.multiplyHigh(s, s.get(args[0]), s.get(args[1]), false),
  [Op.SMulHigh]: (s, { args }) => word.multiplyHigh(s, s.get(args[0]), s.get(args[1]), true),
  [Op.And]: bitwise(word.and, S.and_b64),
  [Op.Or]: bitwise(word.or, S.or_b64),
  [Op.Xor]: bitwise(word.xor, S.xor_b64),
  [Op.Shl]: orPacked(shiftRule(Shift.Left, word.shiftLeft, -1)),
  [Op.LShr]: orPacked(shiftRule(Shift.Right, word.shiftRight, V.lshrrev_b16)),
  [Op.AShr]: orPacked(shiftRule(Shift.RightSigned, word.shiftRightSigned, V.ashrrev_i16)),
  [Op.SMin]: orPacked(extremeRule(IntPredicate.Slt, S.min_i32, V.min_i32, V.min_i16)),
  [Op.SMax]: orPacked(extremeRule(IntPredicate.Sgt, S.max_i32, V.max_i32, V.max_i16)),
  [Op.UMin]: orPacked(extremeRule(IntPredicate.Ult, S.min_u32, V.min_u32, V.min_u16)),
  [Op.UMax]: orPacked(extremeRule(IntPredicate.Ugt, S.max_u32, V.max_u32, V.max_u16)),
  [Op.Abs]: selectAbs,
  [Op.ZExt]: extensionRule(false),
  [Op.SExt]: extensionRule(true),
  [Op.Trunc]: selectTrunc,
  [Op.Ctlz]: countRule(S.clz_i32_u32, V.clz_i32_u32),
  [Op.Cttz]: countRule(S.ctz_i32_b32, V.ctz_i32_b32),
  [Op.Ctpop]: (s, { args }) => {
    const x = s.get(args[0]);
    return word.narrow(isVector(x) ? s.op(V.bcnt_u32_b32, [x, s.zero]) : s.op(S.bcnt1_i32_b32, [x]), 6);
  },
  [Op.BitReverse]: (s, { args }) => word.unary(s, S.brev_b32, V.bfrev_b32, s.get(args[0])),
  [Op.BSwap]: selectByteSwap,
  [Op.FShr]: selectFunnelShift,
  [Op.UAddSat]: orPacked(unsignedSaturation(true)),
  [Op.USubSat]: orPacked(unsignedSaturation(false)),
  [Op.SAddSat]: orPacked(signedSaturation(true)),
  [Op.SSubSat]: orPacked(signedSaturation(false)),
};
