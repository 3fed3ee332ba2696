// 64-bit building blocks, on pairs of dwords.
import { Feature } from "../isa/features.ts";
import type { Mnemonic } from "../isa/opcode.ts";
import { Bank, isConstant, isVector, type Temp } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import {
  add,
  bothConstant,
  multiply,
  multiplyHigh,
  narrow,
  shiftLeft,
  shiftRight,
  subtract,
} from "./scalar-or-vector.ts";
import type { Selector } from "./selector.ts";

/** Two scalar instructions that SCC joins. They are reused only together. */
function scalarCarry(s: Selector, first: Mnemonic, second: Mnemonic, x: Temp, y: Temp): Temp {
  const lows = [s.low(x), s.low(y)];
  const known = s.find(first, lows);
  const knownHigh = known?.sdst ? s.find(second, [s.high(x), s.high(y), known.sdst]) : null;
  if (knownHigh !== null) return s.fn.pair(known!.dst!, knownHigh.dst!);
  const low = s.remember(s.emit(first, lows));
  return s.fn.pair(low.dst!, s.remember(s.emit(second, [s.high(x), s.high(y), s.sccOf(low)])).dst!);
}

function vectorCarry(s: Selector, first: Mnemonic, second: Mnemonic, x: Temp, y: Temp): Temp {
  const low = s.pure(first, [s.low(x), s.low(y)]);
  return s.fn.pair(low.dst!, s.op(second, [s.high(x), s.high(y), low.sdst!]));
}

export function add64(s: Selector, x: Temp, y: Temp): Temp {
  const [xLow, yLow] = [s.low(x), s.low(y)];
  const noCarry = isConstant(xLow, 0) || isConstant(yLow, 0) || (xLow.width < 32 && yLow.width < 32);
  if (noCarry) return s.fn.pair(add(s, xLow, yLow), add(s, s.high(x), s.high(y)));
  if (bothConstant(x, y)) {
    const carry = (x.low >>> 0) + (y.low >>> 0) > 0xffffffff ? 1 : 0;
    return s.fn.constant64(x.low + y.low, x.high + y.high + carry);
  }
  if (!isVector(x) && !isVector(y)) {
    const whole = s.target.has(Feature.ScalarAdd64) && isWhole(x) && isWhole(y);
    return whole ? s.op(S.add_nc_u64, [x, y]) : scalarCarry(s, S.add_u32, S.addc_u32, x, y);
  }
  if (s.has(V.lshl_add_u64) && isWhole(x) && isWhole(y)) return s.op(V.lshl_add_u64, [x, s.zero, y]);
  return vectorCarry(s, V.add_co_u32, V.add_co_ci_u32, x, y);
}

/** Can be one 64-bit operand with no move. */
const isWhole = (x: Temp): boolean =>
  x.bank <= Bank.Vector || (x.bank === Bank.Constant && x.high === 0 && x.low >= 0 && x.low <= 64);

export function subtract64(s: Selector, x: Temp, y: Temp): Temp {
  if (isConstant(s.low(y), 0)) return s.fn.pair(s.low(x), subtract(s, s.high(x), s.high(y)));
  if (isVector(x) || isVector(y)) return vectorCarry(s, V.sub_co_u32, V.sub_co_ci_u32, x, y);
  return scalarCarry(s, S.sub_u32, S.subb_u32, x, y);
}

export const addOffset64 = (s: Selector, x: Temp, offset: number): Temp =>
  add64(s, x, s.fn.constant64(offset, Math.floor(offset / 2 ** 32)));

export const canMultiplyAdd = (s: Selector, x: Temp, y: Temp): boolean =>
  (isVector(x) || isVector(y)) && s.has(V.mad_u64_u32);

/** The whole product of two dwords, plus a pair. */
export function multiplyAdd(s: Selector, x: Temp, y: Temp, addend: Temp, signed: boolean): Temp {
  const isShort = x.width + y.width <= 32 || (x.width <= 24 && y.width <= 24 && isConstant(addend, 0));
  if (canMultiplyAdd(s, x, y) && !(isShort && !signed && isConstant(addend, 0))) {
    return s.op(signed ? V.mad_i64_i32 : V.mad_u64_u32, [x, y, addend]);
  }
  return add64(s, s.fn.pair(multiply(s, x, y), multiplyHigh(s, x, y, signed)), addend);
}

export function multiplyAdd64(s: Selector, x: Temp, y: Temp, addend: Temp): Temp {
  if (s.target.has(Feature.ScalarAdd64) && !isVector(x) && !isVector(y))
    return add64(s, s.op(S.mul_u64, [x, y]), addend);
  const product = multiplyAdd(s, s.low(x), s.low(y), addend, false);
  const cross = add(s, multiply(s, s.low(x), s.high(y)), multiply(s, s.high(x), s.low(y)));
  return s.fn.pair(s.low(product), add(s, s.high(product), cross));
}

export enum Shift {
  Left,
  Right,
  RightSigned,
}

const SHIFTS = [
  { scalar: S.lshl_b64, vector: V.lshlrev_b64, oldVector: V.lshl_b64 },
  { scalar: S.lshr_b64, vector: V.lshrrev_b64, oldVector: V.lshr_b64 },
  { scalar: S.ashr_i64, vector: V.ashrrev_i64, oldVector: V.ashr_i64 },
];

export function shift64(s: Selector, kind: Shift, x: Temp, amount: Temp): Temp {
  if (amount.bank === Bank.Constant && amount.low > 0 && amount.low < 32 && isConstant(s.high(x), 0)) {
    const low = s.low(x);
    if (kind !== Shift.Left) return s.fn.pair(shiftRight(s, low, amount), s.zero);
    return s.fn.pair(shiftLeft(s, low, amount), shiftRight(s, low, s.constant(32 - amount.low)));
  }
  const { scalar, vector, oldVector } = SHIFTS[kind];
  let result: Temp;
  if (!isVector(x) && !isVector(amount)) result = s.op(scalar, [x, amount]);
  else result = s.has(vector) ? s.op(vector, [amount, x]) : s.op(oldVector, [x, amount]);
  if (kind === Shift.Right && amount.bank === Bank.Constant)
    narrow(s.high(result), s.high(x).width - (amount.low & 63));
  return result;
}
