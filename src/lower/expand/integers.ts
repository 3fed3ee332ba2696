// Integer operations on types that selection lacks them for. Each expansion suits every width that reaches it.
import type { Value } from "../../ir/body.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import { I1, I32, I64, type Type } from "../../ir/types.ts";
import type { Builder } from "../builder.ts";
import { integerFrom, toDwords, toInteger } from "../dwords.ts";
import { foldBinary, foldCompare, foldExtend, foldTrunc } from "../fold.ts";
import { containerOf, isConstant, isOdd, isPowerOfTwo, isWhole, isWide, isZero } from "../values.ts";
import { compareWide, lowerWideBinary } from "./wide.ts";

const { Eq, Ne, Ugt, Ult, Sgt, Slt } = IntPredicate;

/** An integer in its container, with unspecified upper bits. */
const loosen = (b: Builder, x: Value): Value => (isOdd(x.type) ? x.args[0] : b.resize(x, containerOf(x.type)));

/** An integer in its container, extended. */
export const widen = (b: Builder, x: Value, signed: boolean): Value => b.resize(x, containerOf(x.type), signed);

/** An integer at the top of its container. */
const raise = (b: Builder, x: Value): Value => b.shl(loosen(b, x), spareBits(x.type));

const spareBits = (type: Type): number => -type.bits & 31;

export const signedMinimum = (b: Builder, type: Type): Value => b.big(type, 1n << BigInt(type.bits - 1));

/** The signed limit on the side of `x`'s sign. */
export const limitToward = (b: Builder, x: Value): Value => b.xor(b.signMask(x), b.not(signedMinimum(b, x.type)));

/** Add to Xor, and the minima and maxima. */
export function lowerBinary(b: Builder, value: Value): Value {
  const { op, type } = value;
  if (type === I32 || (type !== I1 && isWhole(type))) return foldBinary(b, value);
  const [x, y] = value.args;
  if (isWide(type)) return lowerWideBinary(b, op, x, y);
  switch (op) {
    case Op.And:
    case Op.Or:
    case Op.Xor:
    case Op.Add:
    case Op.Sub:
    case Op.Mul:
      if (type !== I1) return b.resize(b.binary(op, loosen(b, x), loosen(b, y)), type);
      if (op === Op.Add || op === Op.Sub) return b.xor(x, y);
      return op === Op.Mul ? b.and(x, y) : foldBinary(b, value);
    case Op.Shl:
      return b.resize(b.shl(loosen(b, x), y), type);
    default: {
      const signed = op === Op.AShr || op === Op.SMin || op === Op.SMax;
      return b.resize(b.binary(op, widen(b, x, signed), widen(b, y, signed && op !== Op.AShr)), type);
    }
  }
}

export function lowerCompare(b: Builder, value: Value): Value {
  const { type } = value.args[0];
  if (type !== I1 && isWhole(type)) return foldCompare(b, value);
  const [x, y] = value.args;
  const predicate: IntPredicate = value.imm;
  if (isWide(type)) return compareWide(b, predicate, toInteger(b, x), toInteger(b, y));
  if (type === I1 && predicate <= Ne) return predicate === Ne ? b.xor(x, y) : b.xor(x, b.not(y));
  return b.icmp(predicate, widen(b, x, predicate >= Sgt), widen(b, y, predicate >= Sgt));
}

export function lowerTrunc(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (isOdd(x.type)) return b.resize(x.args[0], type);
  if (isOdd(type)) return b.parts(type, [b.resize(x, containerOf(type))]);
  if (isWhole(x.type)) return foldTrunc(b, value);
  return type.bits <= 32 ? b.resize(x.args[0], type) : integerFrom(b, x.args.slice(0, type.bits >> 5));
}

export function lowerExtend(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (isWhole(type) && isWhole(x.type)) return foldExtend(b, value);
  const signed = value.op === Op.SExt;
  if (isOdd(x.type)) {
    const held = x.args[0];
    const mask = () => b.big(held.type, (1n << BigInt(x.type.bits)) - 1n);
    return b.resize(signed ? b.ashr(raise(b, x), spareBits(x.type)) : b.and(held, mask()), type, signed);
  }
  if (isOdd(type)) return b.parts(type, [b.resize(x, containerOf(type), signed)]);
  const dwords = toDwords(b, widen(b, x, signed));
  const fill = signed ? b.signMask(dwords[dwords.length - 1]) : b.int(0);
  while (dwords.length < type.bits >> 5) dwords.push(fill);
  return b.parts(type, dwords);
}

export function lowerAbs(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (type !== I1 && isWhole(type) && !isConstant(x)) return b.place(value);
  return b.select(b.icmp(Slt, x, 0), b.negate(x), x);
}

export function lowerSaturating(b: Builder, value: Value): Value {
  const { op, type } = value;
  if (type === I32) return foldBinary(b, value);
  const [x, y] = value.args;
  const signed = op === Op.SAddSat || op === Op.SSubSat;
  const adds = op === Op.UAddSat || op === Op.SAddSat;
  if (signed && type.bits < 32) {
    const exact = b.binary(adds ? Op.Add : Op.Sub, b.resize(x, I32, true), b.resize(y, I32, true));
    const limit = 2 ** (type.bits - 1);
    return b.resize(b.binary(Op.SMin, b.binary(Op.SMax, exact, 0 - limit), limit - 1), type);
  }
  if (spareBits(type) !== 0) {
    return b.resize(b.lshr(b.binary(op, raise(b, x), raise(b, y)), spareBits(type)), type);
  }
  const result = adds ? b.add(x, y) : b.sub(x, y);
  const limit = signed ? limitToward(b, x) : b.constant(type, adds ? -1 : 0);
  return b.select(overflowOfSum(b, signed, adds, x, y, result), limit, result);
}

/** Whether `result`, the sum or difference of `x` and `y`, wrapped. */
export function overflowOfSum(b: Builder, signed: boolean, adds: boolean, x: Value, y: Value, result: Value): Value {
  if (!signed) return b.icmp(adds ? Ult : Ugt, result, x);
  return b.xor(b.icmp(Slt, result, x), b.icmp(adds ? Slt : Sgt, y, 0));
}

export function lowerCountZeros(b: Builder, value: Value): Value {
  const { op, type } = value;
  const [x, zeroIsPoison] = value.args;
  if (type === I32) {
    if (!isConstant(x)) return b.place(value);
    return b.int(op === Op.Ctlz ? Math.clz32(x.imm) : 32 - Math.clz32(~x.imm & (x.imm - 1)));
  }
  if (spareBits(type) !== 0) {
    // A set bit just past the value ends the count of a zero.
    const held = op === Op.Ctlz ? raise(b, x) : loosen(b, x);
    const stop = b.big(held.type, 1n << BigInt(op === Op.Ctlz ? spareBits(type) - 1 : type.bits));
    return b.resize(b.countZeros(op, isZero(zeroIsPoison) ? b.or(held, stop) : held, true), type);
  }
  const dwords = toDwords(b, x);
  if (op === Op.Cttz) dwords.reverse();
  let count = b.countZeros(op, dwords[0], !isZero(zeroIsPoison));
  for (const dword of dwords.slice(1)) {
    count = b.select(b.icmp(Eq, dword, 0), b.add(count, 32), b.countZeros(op, dword, true));
  }
  return b.resize(count, type);
}

export function lowerPopulationCount(b: Builder, value: Value): Value {
  if (value.type === I32) return b.place(value);
  const counts = toDwords(b, widen(b, value.args[0], false)).map((dword) => b.unary(Op.Ctpop, dword));
  const total = counts.reduce((sum, count) => b.add(sum, count));
  return b.resize(total, value.type);
}

/** BSwap and BitReverse. */
export function lowerReverse(b: Builder, value: Value): Value {
  const { op, type } = value;
  if (type === I32) return b.place(value);
  const x = value.args[0];
  if (op === Op.BSwap && type.bits === 16) return b.or(b.shl(x, 8), b.lshr(x, 8));
  if (spareBits(type) !== 0) return b.resize(b.lshr(b.unary(op, loosen(b, x)), spareBits(type)), type);
  const reversed = toDwords(b, x).map((dword) => b.unary(op, dword));
  return integerFrom(b, reversed.reverse());
}

export function lowerFunnelShift(b: Builder, value: Value): Value {
  const { op, type, args } = value;
  const high = args[0];
  const low = args[1];
  const amount = args[2];
  const left = op === Op.FShl;
  if (type !== I32) return type === I64 ? funnelShift64(b, left, high, low, amount) : funnelByShifts(b, left, args);
  if (isConstant(amount)) {
    const right = (left ? -amount.imm : amount.imm) & 31;
    if (right === 0) return left ? high : low;
    if (isConstant(high) && isConstant(low)) return b.int((high.imm << -right) | (low.imm >>> right));
    if (isZero(high)) return b.lshr(low, right);
    if (isZero(low)) return b.shl(high, 32 - right);
    value.op = Op.FShr;
    args[2] = b.int(right);
  } else if (left) {
    if (high === low) return funnelRight(b, high, low, b.negate(amount));
    return funnelRight(b, b.lshr(high, 1), funnelRight(b, high, low, b.int(1)), b.not(amount));
  }
  return b.place(value);
}

const funnelRight = (b: Builder, high: Value, low: Value, amount: Value): Value =>
  b.make(Op.FShr, I32, [high, low, amount]);

/** Bit 5 of the amount picks three of the four dwords, and two funnels do the rest. */
function funnelShift64(b: Builder, left: boolean, high: Value, low: Value, amount: Value): Value {
  const dwords = toDwords(b, high, toDwords(b, low));
  const count = b.low(amount);
  const startsLow = b.icmp(left ? Ne : Eq, b.and(count, 32), 0);
  const [first, second, third] = [0, 1, 2].map((i) => b.select(startsLow, dwords[i], dwords[i + 1]));
  const op = left ? Op.FShl : Op.FShr;
  return b.join(b.make(op, I32, [second, first, count]), b.make(op, I32, [third, second, count]));
}

function funnelByShifts(b: Builder, left: boolean, [high, low, amount]: Value[]): Value {
  const { type } = high;
  const { bits } = type;
  if (type === I1) return left ? high : low;
  const count = isPowerOfTwo(bits) ? b.and(amount, bits - 1) : b.binary(Op.URem, amount, bits);
  if (bits <= 16) {
    const both = b.or(b.shl(loosen(b, high), bits), widen(b, low, false));
    return b.resize(left ? b.lshr(b.shl(both, count), bits) : b.lshr(both, count), type);
  }
  const rest = b.sub(b.constant(type, bits - 1), count);
  if (left) return b.or(b.shl(high, count), b.lshr(b.lshr(low, 1), rest));
  return b.or(b.shl(b.shl(high, 1), rest), b.lshr(low, count));
}
