// Identities on legal integer operations. Each rule ends by placing what it could not simplify.
import { leadingZeros, signBits } from "../analysis/known-bits.ts";
import type { Value } from "../ir/body.ts";
import { Flag, IntPredicate, Op } from "../ir/ops.ts";
import { I1, I32, I64 } from "../ir/types.ts";
import type { Builder } from "./builder.ts";
import { evaluateBinary, evaluateCompare } from "./evaluate.ts";
import { isAllOnes, isConstant, isPowerOfTwo, isSame, isZero, log2, lowMask, signedOf } from "./values.ts";

const { Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle } = IntPredicate;
const INVERSE = [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt];
const SWAPPED = [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge];

const NO_WRAP = Flag.NoUnsignedWrap | Flag.NoSignedWrap;

export const unsignedPredicate = (predicate: IntPredicate): IntPredicate =>
  predicate >= Sgt ? predicate - Sgt + Ugt : predicate;

const isShift = (op: Op): boolean => op === Op.Shl || op === Op.LShr || op === Op.AShr;

const isCommutative = (op: Op): boolean => !isShift(op) && op !== Op.Sub && op !== Op.USubSat && op !== Op.SSubSat;

/** These look at an i64's outermost operation only: narrowing leaves an extension there. */
const isUnsigned32 = (x: Value): boolean => x.op === Op.ZExt || (x.op === Op.Constant && x.imm2 === 0);
const isSigned32 = (x: Value): boolean => x.op === Op.SExt || (x.op === Op.Constant && x.imm2 === x.imm >> 31);

const isJoin = (x: Value): boolean => x.op === Op.BitCast && x.args[0].op === Op.Aggregate;
const hasZeroLow = (x: Value): boolean => (isConstant(x) ? x.imm === 0 : isJoin(x) && isZero(x.args[0].args[0]));

/** A field that is masked to none of the bits of `mask`. */
const liesOutside = ({ op, args }: Value, mask: Value): boolean =>
  op === Op.And && isConstant(args[1]) && (args[1].imm & mask.imm) === 0;

export function foldBinary(b: Builder, value: Value): Value {
  const { op, args } = value;
  if (isConstant(args[0])) {
    const result = isConstant(args[1]) ? evaluateBinary(b.body, op, args[0], args[1]) : null;
    if (result !== null) return result;
    if (isCommutative(op)) args.reverse();
    else if (isShift(op) && isZero(args[0])) return args[0];
  }
  const x = args[0];
  const y = args[1];
  if (isConstant(y)) {
    const result = foldWithConstant(b, value, x, y);
    if (result !== null) return result;
  } else if (x === y) {
    if (op === Op.And || op === Op.Or) return x;
    if (op === Op.Xor || op === Op.Sub) return b.constant(value.type, 0);
  }
  return (value.type === I64 ? narrow(b, value, x, y) : null) ?? b.place(value);
}

function foldWithConstant(b: Builder, value: Value, x: Value, y: Value): Value | null {
  const { op, type } = value;
  if (isZero(y)) {
    if (op === Op.Mul || op === Op.And || op === Op.UMin || op === Op.UMulHigh) return y;
    return op === Op.SMin || op === Op.SMax || op === Op.SMulHigh ? null : x;
  }
  switch (op) {
    case Op.Sub:
      return b.add(x, b.negate(y));
    case Op.Mul:
      if (y.imm2 !== 0 || !isPowerOfTwo(y.imm)) return nextMultiple(b, value, x, y);
      return b.binary(Op.Shl, x, log2(y.imm), value.flags & (signedOf(y) > 0 ? NO_WRAP : Flag.NoUnsignedWrap));
    case Op.And:
      if (isAllOnes(y)) return x;
      if (type !== I32) return null;
      if (x.op === Op.And && isConstant(x.args[1])) return b.and(x.args[0], x.args[1].imm & y.imm);
      if (x.op === Op.Or && liesOutside(x.args[1], y)) return b.and(x.args[0], y);
      return isPowerOfTwo((y.imm + 1) | 0) && leadingZeros(x) >= Math.clz32(y.imm) ? x : null;
    case Op.Or:
      return isAllOnes(y) ? y : null;
    case Op.Xor:
      if (x.op === Op.Xor && isSame(x.args[1], y)) return x.args[0];
      if (x.op === Op.ICmp) return b.icmp(INVERSE[x.imm], x.args[0], x.args[1]);
      return x.op === Op.FCmp ? b.fcmp(x.imm ^ 15, x.args[0], x.args[1]) : null;
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
      if (y.imm2 !== 0 || y.imm >>> 0 >= type.bits) return b.constant(type, 0);
      return foldShift(b, value, x, y.imm);
    default:
      return null;
  }
}

/** `(i + k) * y` is one addition past `i * y`. With flags it stays, since they let constants leave an address. */
function nextMultiple(b: Builder, { flags }: Value, x: Value, y: Value): Value | null {
  if (flags !== 0 || x.type !== I32 || x.op !== Op.Add || !isConstant(x.args[1])) return null;
  const product = b.atHand(Op.Mul, x.args[0], y);
  return product === null ? null : b.add(product, b.mul(x.args[1], y));
}

function foldShift(b: Builder, value: Value, x: Value, amount: number): Value | null {
  const { op, type } = value;
  if (x.op === op && isConstant(x.args[1])) {
    const total = amount + x.args[1].imm;
    return b.binary(op, x.args[0], op === Op.AShr ? Math.min(total, type.bits - 1) : total, value.flags & x.flags);
  }
  const undoesShift = x.op === Op.Shl && isSame(x.args[1], value.args[1]);
  if (undoesShift && x.flags & (op === Op.LShr ? Flag.NoUnsignedWrap : Flag.NoSignedWrap)) return x.args[0];
  if (type !== I64) return null;
  if (amount >= 32) {
    if (op === Op.Shl) return b.join(b.int(0), b.shl(b.low(x), amount - 32));
    return b.resize(b.binary(op, b.high(x), amount - 32), I64, op === Op.AShr);
  }
  if (op === Op.Shl) return null;
  if (op === Op.AShr && x.op === Op.SExt) return b.resize(b.ashr(b.low(x), amount), I64, true);
  return hasZeroLow(x) ? b.shl(b.resize(b.high(x), I64, op === Op.AShr), 32 - amount) : null;
}

/** Leading zeros of the result of an operation on two i64 values that fit 32 bits. */
function zerosOfResult(op: Op, x: Value, y: Value): number {
  switch (op) {
    case Op.Add:
      return Math.min(leadingZeros(x), leadingZeros(y)) - 1;
    case Op.Mul:
      return leadingZeros(x) + leadingZeros(y) - 64;
    case Op.Shl:
      return isConstant(y) ? leadingZeros(x) - y.imm : 0;
    case Op.LShr:
    case Op.AShr:
      return leadingZeros(y) >= 59 ? 32 : 0;
    case Op.Sub:
      return 0;
    default:
      return 32;
  }
}

/** A 64-bit operation as a 32-bit one, where a half of the result is known. */
function narrow(b: Builder, value: Value, x: Value, y: Value): Value | null {
  const { op } = value;
  if (op === Op.And && (isUnsigned32(x) || isUnsigned32(y))) return b.resize(b.and(b.low(x), b.low(y)), I64);
  if (isUnsigned32(x) && isUnsigned32(y) && zerosOfResult(op, x, y) >= 32) {
    const unsigned = op === Op.AShr ? Op.LShr : op === Op.SMin ? Op.UMin : op === Op.SMax ? Op.UMax : op;
    const canWrap = op === Op.Add || op === Op.Mul || op === Op.Shl;
    const flags = canWrap ? Flag.NoUnsignedWrap : value.flags & Flag.Disjoint;
    return b.resize(b.binary(unsigned, b.low(x), b.low(y), flags), I64);
  }
  if (op === Op.Add || op === Op.Or || op === Op.Xor) {
    if (hasZeroLow(x) && (isJoin(x) || isJoin(y))) return b.join(b.low(y), b.binary(op, b.high(x), b.high(y)));
    if (hasZeroLow(y) && (isJoin(x) || isJoin(y))) return b.join(b.low(x), b.binary(op, b.high(x), b.high(y)));
  }
  if (op === Op.Mul && hasZeroLow(y)) return b.join(b.int(0), b.mul(b.low(x), b.high(y)));
  return null;
}

export function foldCompare(b: Builder, value: Value): Value {
  const { args } = value;
  if (isConstant(args[0])) {
    if (isConstant(args[1])) return b.constant(I1, Number(evaluateCompare(value.imm, args[0], args[1])));
    args.reverse();
    value.imm = SWAPPED[value.imm];
  }
  const predicate: IntPredicate = value.imm;
  const x = args[0];
  const y = args[1];
  if (x.type === I64) {
    if (isUnsigned32(x) && isUnsigned32(y)) return b.icmp(unsignedPredicate(predicate), b.low(x), b.low(y));
    if (isSigned32(x) && isSigned32(y)) return b.icmp(predicate, b.low(x), b.low(y));
    if ((predicate === Slt && isZero(y)) || (predicate === Sgt && isAllOnes(y))) {
      return b.icmp(predicate, b.high(x), b.high(y));
    }
  } else if (predicate <= Ne && isZero(y) && (x.op === Op.ZExt || x.op === Op.SExt) && x.args[0].type === I1) {
    return predicate === Ne ? x.args[0] : b.not(x.args[0]);
  }
  return b.place(value);
}

export function foldSelect(b: Builder, value: Value): Value {
  const condition = value.args[0];
  const x = value.args[1];
  const y = value.args[2];
  if (isConstant(condition)) return condition.imm !== 0 ? x : y;
  if (y.op === Op.Undef || isSame(x, y)) return x;
  if (x.op === Op.Undef) return y;
  if (y.op === Op.Select && y.args[0] === condition) return b.select(condition, x, y.args[2]);
  if (x.op === Op.Select && x.args[0] === condition) return b.select(condition, x.args[1], y);
  if (value.type === I1) {
    if (isConstant(x)) return x.imm !== 0 ? b.or(condition, y) : b.and(b.not(condition), y);
    if (isConstant(y)) return y.imm !== 0 ? b.or(b.not(condition), x) : b.and(condition, x);
  }
  if (value.type === I64 && isUnsigned32(x) && isUnsigned32(y)) {
    return b.resize(b.select(condition, b.low(x), b.low(y)), I64);
  }
  return b.place(value);
}

/** Casts between i64 and the small types go through i32. */
export function foldTrunc(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  switch (x.op) {
    case Op.Constant:
      return b.constant(type, x.imm);
    case Op.Undef:
      return b.undefined(type);
    case Op.ZExt:
    case Op.SExt:
      return b.resize(x.args[0], type, x.op === Op.SExt);
  }
  if (x.type === I64) {
    if (type !== I32) return b.resize(b.low(x), type);
    if (x.op === Op.BitCast) return b.element(b.asPair(x), 0);
  } else if (x.op === Op.Trunc && x.type !== I32) return b.resize(x.args[0], type);
  else if (x.op === Op.And && isConstant(x.args[1]) && (~x.args[1].imm & lowMask(type.bits)) === 0) {
    return b.resize(x.args[0], type);
  }
  return b.place(value);
}

export function foldExtend(b: Builder, value: Value): Value {
  const { type } = value;
  const signed = value.op === Op.SExt;
  const x = value.args[0];
  if (isConstant(x)) return b.constant(type, signed ? signedOf(x) : x.imm >>> 0);
  if (x.op === Op.Undef) return b.constant(type, 0);
  if (type === I64) {
    if (x.type !== I32) return b.resize(b.resize(x, I32, signed), I64, signed);
    return signed && leadingZeros(x) > 0 ? b.resize(x, I64) : b.place(value);
  }
  if (x.op === Op.ZExt || x.op === value.op) return b.cast(x.op, type, x.args[0]);
  if (x.op === Op.Trunc && x.args[0].type === type) {
    if (!signed) return b.and(x.args[0], lowMask(x.type.bits));
    if (signBits(x.args[0]) > type.bits - x.type.bits) return x.args[0];
  }
  return b.place(value);
}
