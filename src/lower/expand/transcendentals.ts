// Exponentials, logarithms and trigonometry on floats, from instructions that flush denormals and work in base 2 or turns.
import type { Value } from "../../ir/body.ts";
import { type Intrinsic, intrinsic } from "../../ir/intrinsics.ts";
import { Flag, FloatPredicate, Op } from "../../ir/ops.ts";
import { F32, I32 } from "../../ir/types.ts";
import { Feature } from "../../isa/chips.ts";
import type { Builder } from "../builder.ts";
import { isConstant, signedOf } from "../values.ts";

const { Oeq, Ogt, Olt, One } = FloatPredicate;

const EXP2 = intrinsic("amdgcn.exp2");
const LOG2 = intrinsic("amdgcn.log");
const FRACT = intrinsic("amdgcn.fract");
export const SINE = intrinsic("amdgcn.sin");
export const COSINE = intrinsic("amdgcn.cos");

export interface Precision {
  flags: number;
  /** A float denormal can come in, or must come out. A half is never that small. */
  hasDenormals: boolean;
}

function exp2(b: Builder, x: Value, { hasDenormals }: Precision): Value {
  if (!hasDenormals) return b.call(EXP2, F32, [x]);
  const isTiny = b.fcmp(Olt, x, -126);
  const power = b.call(EXP2, F32, [b.fadd(x, b.choose(isTiny, F32, 64, 0))]);
  return b.ldexp(power, b.choose(isTiny, I32, -64, 0));
}

/** base^x, given the base-2 logarithm of the base. */
export function exponential(b: Builder, x: Value, log2OfBase: number, precision: Precision): Value {
  const { flags } = precision;
  if (log2OfBase === 1) return exp2(b, x, precision);
  if (flags & Flag.Approximate) return exp2(b, b.fmul(x, log2OfBase), precision);
  // The exponent in two floats, less its whole part.
  const head = Math.fround(log2OfBase);
  const whole = b.unary(Op.RoundEven, b.fmul(x, head));
  const fraction = b.fma(x, log2OfBase - head, b.fma(x, head, b.fneg(whole)));
  const power = b.ldexp(b.call(EXP2, F32, [fraction]), b.cast(Op.FPToSI, I32, whole));
  // Well past the range of floats the fraction is meaningless, and at infinity it is a NaN.
  const result = b.select(b.fcmp(Olt, x, -200), b.constant(F32, 0), power);
  return flags & Flag.NoInfs ? result : b.select(b.fcmp(Ogt, x, 200), b.constant(F32, Infinity), result);
}

/** The logarithm to a base, given that of 2. */
export function logarithm(b: Builder, x: Value, logOfTwo: number, { flags, hasDenormals }: Precision): Value {
  const isTiny = hasDenormals ? b.fcmp(Olt, x, 2 ** -126) : null;
  const log2 = b.call(LOG2, F32, [isTiny === null ? x : b.ldexp(x, b.choose(isTiny, I32, 32, 0))]);
  const offset = isTiny === null ? null : b.choose(isTiny, F32, -32 * logOfTwo, 0);
  if (logOfTwo === 1) return offset === null ? log2 : b.fadd(log2, offset);
  const scale = (factor: number) => (offset === null ? b.fmul(log2, factor) : b.fma(log2, factor, offset));
  if (flags & Flag.Approximate) return scale(logOfTwo);
  // Both parts of the factor are positive, so that an infinity stays one.
  const head = Math.floor(logOfTwo * 2 ** 24) / 2 ** 24;
  return b.fma(log2, head, scale(logOfTwo - head));
}

export function trigonometric(b: Builder, row: Intrinsic, x: Value): Value {
  const turns = b.fmul(x, 0.5 / Math.PI);
  return b.call(row, F32, [b.has(Feature.TrigReducedRange) ? b.call(FRACT, F32, [turns]) : turns]);
}

/** As accurate as `exp2(y * log2(x))`, with the signs and special cases of C's `pow`. */
export function power(b: Builder, x: Value, y: Value, precision: Precision): Value {
  const size = b.fabs(x);
  const isOne = b.or(b.fcmp(Oeq, size, 1), b.fcmp(Oeq, y, 0));
  const exponent = b.fmul(y, logarithm(b, size, 1, precision));
  const magnitude = b.select(isOne, b.constant(F32, 1), exp2(b, exponent, precision));
  const isFractional = (number: Value) => b.fcmp(FloatPredicate.Une, b.unary(Op.FTrunc, number), number);
  const isOdd = b.and(isFractional(b.fmul(y, 0.5)), b.not(isFractional(y)));
  const signed = b.select(isOdd, b.binary(Op.CopySign, magnitude, x), magnitude);
  const isComplex = b.and(b.and(b.fcmp(Olt, x, 0), b.fcmp(One, size, Infinity)), isFractional(y));
  return b.select(isComplex, b.constant(F32, Number.NaN), signed);
}

/** By squaring, or null where the exponent is not a constant. */
export function constantPower(b: Builder, x: Value, exponent: Value): Value | null {
  if (!isConstant(exponent)) return null;
  let result: Value | null = null;
  let square = x;
  for (let bits = Math.abs(signedOf(exponent)); bits > 0; bits = Math.floor(bits / 2)) {
    if (bits % 2 === 1) result = result === null ? square : b.fmul(result, square);
    square = b.fmul(square, square);
  }
  const one = b.constant(x.type, 1);
  return result === null ? one : signedOf(exponent) < 0 ? b.binary(Op.FDiv, one, result) : result;
}
