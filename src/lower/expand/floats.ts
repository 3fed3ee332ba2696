// Float operations that map to instructions, but not for every type on every chip.

import type { Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import { Flag, FloatPredicate, IntPredicate, Op } from "../../ir/ops.ts";
import { BF16, F16, F32, F64, I1, I32, I64, type Type } from "../../ir/types.ts";
import { Feature } from "../../isa/chips.ts";
import { mapped } from "../../lists.ts";
import type { Builder } from "../builder.ts";
import { fromInteger, toInteger } from "../dwords.ts";
import { classOf, foldFloats } from "../fold-floats.ts";
import { isConstant } from "../values.ts";
import { signedMinimum } from "./integers.ts";

const { Oeq, Oge, Ogt, Olt, Uno } = FloatPredicate;

const CLASS = intrinsic("amdgcn.class");
const FREXP_MANTISSA = intrinsic("amdgcn.frexp.mant");
const FREXP_EXPONENT = intrinsic("amdgcn.frexp.exp");

/** Bits of the mask of `amdgcn.class` and `is.fpclass`. */
export enum FloatClass {
  SignallingNaN = 1 << 0,
  QuietNaN = 1 << 1,
  NegativeZero = 1 << 5,
  PositiveZero = 1 << 6,
  PositiveInfinity = 1 << 9,
}

/** Arithmetic on this type is done in float. */
export const isPromoted = (b: Builder, type: Type): boolean =>
  type === BF16 || (type === F16 && !b.has(Feature.Insts16Bit));

export const keepsDenormals32 = (b: Builder): boolean => b.context.floatMode.denormals32 !== 0;

/** The same operation on wider operands, rounded back if it gives a float. */
export function promote(b: Builder, value: Value, wider = F32): Value {
  const args = mapped(value.args, (arg) => (arg.type.isFloat ? b.convert(arg, wider) : arg));
  if (!value.type.isFloat) return b.lower(b.copy(value, value.type, args));
  return b.convert(b.lower(b.copy(value, wider, args)), value.type);
}

/** The sum is exact in a double, once an addend too small for that is raised: it can still only break a tie. */
function fuseBrainFloats(b: Builder, { args }: Value): Value {
  const [x, y, addend] = mapped(args, (arg) => b.convert(arg, F64));
  const product = b.fmul(x, y);
  const least = b.fmul(b.fabs(product), 2 ** -30);
  const isTiny = b.and(b.fcmp(Olt, b.fabs(addend), least), b.fcmp(Ogt, b.fabs(addend), 0));
  const raised = b.select(b.and(isTiny, b.fcmp(Olt, least, Infinity)), b.binary(Op.CopySign, least, addend), addend);
  return b.convert(b.fadd(product, raised), BF16);
}

export function lowerArithmetic(b: Builder, value: Value): Value {
  const { type } = value.args[0];
  if (type === BF16 && value.op === Op.Fma) return fuseBrainFloats(b, value);
  // A float has too few bits for a half's fused sum to round only once.
  if (type.bits === 16 && isPromoted(b, type))
    return promote(b, value, value.op === Op.Fma && type === F16 ? F64 : F32);
  if (value.flags & Flag.Volatile) return b.append(value);
  return (isConstant(value.args[0]) ? foldFloats(b, value) : null) ?? b.place(value);
}

export function lowerFloatCompare(b: Builder, value: Value): Value {
  const isFixed = value.imm === FloatPredicate.False || value.imm === FloatPredicate.True;
  return isFixed ? b.constant(I1, value.imm & 1) : lowerArithmetic(b, value);
}

/** FNeg, FAbs and CopySign touch the sign bit only. */
export function lowerSign(b: Builder, value: Value): Value {
  const { op, type } = value;
  const x = value.args[0];
  if (isPromoted(b, type) || (isConstant(x) && op !== Op.CopySign)) {
    const bits = toInteger(b, x);
    const sign = signedMinimum(b, bits.type);
    if (op === Op.FNeg) return fromInteger(b, b.xor(bits, sign), type);
    const size = b.and(bits, b.not(sign));
    return fromInteger(b, op === Op.FAbs ? size : b.or(size, b.and(toInteger(b, value.args[1]), sign)), type);
  }
  if (op === Op.FNeg) return x.op === Op.FNeg ? x.args[0] : b.place(value);
  if (x.op === Op.FNeg || x.op === Op.FAbs) value.args[0] = x.args[0];
  return b.place(value);
}

export function lowerLdexp(b: Builder, value: Value): Value {
  const exponent = value.args[1];
  if (exponent.type.bits > 32) {
    value.args[1] = b.low(b.binary(Op.SMax, b.binary(Op.SMin, exponent, 2 ** 30), -(2 ** 30)));
  } else value.args[1] = b.resize(exponent, I32, true);
  return lowerArithmetic(b, value);
}

/** Floor, Ceil, FTrunc and RoundEven. */
export function lowerRounding(b: Builder, value: Value): Value {
  if (value.type !== F64 || b.has(Feature.RoundF64)) return lowerArithmetic(b, value);
  const x = value.args[0];
  // From 2^52 on every double is an integer, so adding that much rounds to nearest even.
  const size = b.fabs(x);
  const nearest = b.binary(Op.CopySign, b.fsub(b.fadd(size, 2 ** 52), 2 ** 52), x);
  let result = nearest;
  if (value.op === Op.FTrunc) result = b.unary(Op.Floor, size);
  else if (value.op === Op.Floor) result = b.select(b.fcmp(Ogt, nearest, x), b.fsub(nearest, 1), nearest);
  else if (value.op === Op.Ceil) result = b.select(b.fcmp(Olt, nearest, x), b.fadd(nearest, 1), nearest);
  return b.select(b.fcmp(Olt, size, 2 ** 52), b.binary(Op.CopySign, result, x), x);
}

export function roundHalfAway(b: Builder, x: Value): Value {
  const whole = b.unary(Op.FTrunc, x);
  const step = b.choose(b.fcmp(Oge, b.fabs(b.fsub(x, whole)), 0.5), x.type, 1, 0);
  return b.fadd(whole, b.binary(Op.CopySign, step, x));
}

/** `minimum` or `maximum`, by way of `op`. The hardware's MinNum and MaxNum already put -0 below +0. */
export function propagateNaN(b: Builder, op: Op, x: Value, y: Value, flags: number): Value {
  const result = b.binary(op, x, y, flags);
  return flags & Flag.NoNaNs ? result : b.select(b.fcmp(Uno, x, y), b.constant(x.type, Number.NaN), result);
}

export function isInClass(b: Builder, x: Value, mask: number): Value {
  if (isConstant(x) && classOf(x) !== 0) return b.constant(I1, Number((classOf(x) & mask) !== 0));
  if (!isPromoted(b, x.type)) return b.call(CLASS, I1, [x, b.int(mask)]);
  // Widening would lose what is denormal or signalling. In order of size the classes are ranges of the bits.
  const bits = b.resize(toInteger(b, x), I32);
  const size = b.and(bits, 0x7fff);
  const [normal, infinity] = x.type === F16 ? [0x400, 0x7c00] : [0x80, 0x7f80];
  let positive = b.int(FloatClass.PositiveZero);
  let negative = b.int(FloatClass.NegativeZero);
  for (const [i, start] of [1, normal, infinity].entries()) {
    const reached = b.icmp(IntPredicate.Uge, size, start);
    positive = b.select(reached, b.int(FloatClass.PositiveZero << (i + 1)), positive);
    negative = b.select(reached, b.int(FloatClass.NegativeZero >> (i + 1)), negative);
  }
  const isQuiet = b.icmp(IntPredicate.Uge, size, infinity + normal / 2);
  const nan = b.choose(isQuiet, I32, FloatClass.QuietNaN, FloatClass.SignallingNaN);
  const number = b.select(b.icmp(IntPredicate.Eq, size, bits), positive, negative);
  return b.icmp(IntPredicate.Ne, b.and(b.select(b.icmp(IntPredicate.Ugt, size, infinity), nan, number), mask), 0);
}

/** The fraction in [0.5, 1) and the i32 exponent of a float or double. */
export function splitFloat(b: Builder, x: Value): [Value, Value] {
  const fraction = b.call(FREXP_MANTISSA, x.type, [x]);
  const exponent = b.call(FREXP_EXPONENT, I32, [x]);
  if (!b.has(Feature.FrexpInfinityBug)) return [fraction, exponent];
  const isBounded = b.fcmp(Olt, b.fabs(x), Infinity);
  return [b.select(isBounded, fraction, x), b.select(isBounded, exponent, 0)];
}

/** A float that rounds to any narrower type as the double would: an inexact one gets its lowest bit set. */
export function roundToOdd(b: Builder, x: Value): Value {
  const nearest = b.convert(x, F32);
  const back = b.convert(nearest, F64);
  const towardZero = b.sub(b.bitcast(nearest, I32), b.resize(b.fcmp(Ogt, b.fabs(back), b.fabs(x)), I32));
  return b.select(b.fcmp(Oeq, back, x), nearest, b.bitcast(b.or(towardZero, 1), F32));
}

export const highDword = (b: Builder, x: Value): Value => b.high(b.bitcast(x, I64));
