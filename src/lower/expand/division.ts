// Integer division and remainder. The hardware has only a float reciprocal, good to one ulp.
import { leadingZeros, signBits } from "../../analysis/known-bits.ts";
import type { Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import { Flag, IntPredicate, Op } from "../../ir/ops.ts";
import { F32, I1, I32, I64 } from "../../ir/types.ts";
import type { Builder } from "../builder.ts";
import { evaluate } from "../evaluate.ts";
import { ifElse, repeat } from "../flow.ts";
import { bigOf, isConstant, isWide, isZero } from "../values.ts";
import { widen } from "./integers.ts";
import { multiplyHigh } from "./wide.ts";

const { Ne, Uge, Slt } = IntPredicate;

const RCP = intrinsic("amdgcn.rcp");

/** Up to this many bits of dividend, the error of a float quotient stays under half a unit of the dividend. */
const FLOAT_EXACT_BITS = 21;

export function lowerDivision(b: Builder, value: Value): Value {
  const { op, type } = value;
  const signed = op === Op.SDiv || op === Op.SRem;
  const remainder = op === Op.URem || op === Op.SRem;
  const known = evaluate(b.body, value, value.args);
  if (known !== null) return known;
  const x = widen(b, value.args[0], signed);
  const y = widen(b, value.args[1], signed);
  const exact = (value.flags & Flag.Exact) !== 0;
  return b.resize(signed ? divideSigned(b, x, y, remainder, exact) : divide(b, x, y, remainder), type);
}

const leftOver = (b: Builder, x: Value, y: Value, quotient: Value): Value => b.sub(x, b.mul(quotient, y));

function divideSigned(b: Builder, x: Value, y: Value, remainder: boolean, exact: boolean): Value {
  const { type } = x;
  if (!isWide(type)) {
    if (leadingZeros(x) > 0 && leadingZeros(y) > 0) return divide(b, x, y, remainder);
    // The dividend needs a spare bit, as the 32-bit minimum over -1 is a fine 64-bit quotient.
    if (type === I64 && signBits(x) > 33 && signBits(y) > 32) {
      return b.resize(divideSigned(b, b.low(x), b.low(y), remainder, exact), I64, true);
    }
    let quotient: Value | null = null;
    if (isConstant(y)) quotient = signedQuotientByConstant(b, x, y, exact);
    else if (type === I32 && signBits(x) >= 33 - FLOAT_EXACT_BITS) quotient = quotientByFloats(b, x, y, true);
    if (quotient !== null) return remainder ? leftOver(b, x, y, quotient) : quotient;
  }
  const xSign = b.signMask(x);
  const ySign = b.signMask(y);
  const result = divide(b, magnitude(b, x, xSign), magnitude(b, y, ySign), remainder);
  const sign = remainder ? xSign : b.xor(xSign, ySign);
  return b.sub(b.xor(result, sign), sign);
}

function magnitude(b: Builder, x: Value, sign: Value): Value {
  if (x.type !== I32) return b.sub(b.xor(x, sign), sign);
  return leadingZeros(x) > 0 ? x : b.make(Op.Abs, I32, [x, b.constant(I1, 0)]);
}

function divide(b: Builder, x: Value, y: Value, remainder: boolean): Value {
  if (isWide(x.type)) return divideByLoop(b, x, y, remainder);
  if (x.type === I64 && leadingZeros(x) >= 32 && leadingZeros(y) >= 32) return divideLowHalves(b, x, y, remainder);
  if (isConstant(y)) {
    const divisor = bigOf(y);
    if (divisor === 0n) return y;
    if (isPowerOfTwo(divisor)) return remainder ? b.and(x, b.add(y, -1)) : b.lshr(x, bitLength(divisor) - 1);
    const quotient = quotientByConstant(b, x, divisor);
    return remainder ? leftOver(b, x, y, quotient) : quotient;
  }
  if (y.op === Op.Shl && isConstant(y.args[0]) && bigOf(y.args[0]) === 1n) {
    return remainder ? b.and(x, b.add(y, -1)) : b.lshr(x, y.args[1]);
  }
  if (x.type === I64 && leadingZeros(x) >= 32) {
    // A divisor with an upper half is larger than the dividend.
    const isLarger = b.icmp(Ne, b.high(y), 0);
    return b.select(isLarger, remainder ? x : b.constant(I64, 0), divideLowHalves(b, x, y, remainder));
  }
  if (x.type === I64) {
    const inFull = () => divide64(b, x, y, remainder);
    const highs = b.or(b.high(x), b.high(y));
    if (b.context.optimize === 0) return inFull();
    return ifElse(b, b.icmp(Ne, highs, 0), inFull, () => divideLowHalves(b, x, y, remainder));
  }
  if (leadingZeros(x) < 32 - FLOAT_EXACT_BITS) return divide32(b, x, y, remainder);
  const quotient = quotientByFloats(b, x, y, false);
  return remainder ? leftOver(b, x, y, quotient) : quotient;
}

const divideLowHalves = (b: Builder, x: Value, y: Value, remainder: boolean): Value =>
  b.resize(divide(b, b.low(x), b.low(y), remainder), I64);

const bitLength = (number: bigint): number => number.toString(2).length;

const isPowerOfTwo = (number: bigint): boolean => (number & (number - 1n)) === 0n;

/**
 * The smallest `shift` for which `factor`, 2^(bits + shift) / divisor rounded up, gives the quotient of every dividend
 * below 2^range (Granlund and Montgomery).
 */
function findReciprocal(divisor: bigint, bits: number, range: number): { factor: bigint; shift: number } {
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(bits + shift);
    const factor = power / divisor + 1n;
    if ((factor * divisor - power) << BigInt(range) <= power) return { factor, shift };
  }
}

function quotientByConstant(b: Builder, x: Value, divisor: bigint): Value {
  const { type } = x;
  const range = type.bits - leadingZeros(x);
  if (bitLength(divisor) > range) return b.constant(type, 0);
  if (bitLength(divisor) === range) return b.resize(b.icmp(Uge, x, b.big(type, divisor)), type);
  const { factor, shift } = findReciprocal(divisor, type.bits, range);
  const fits = bitLength(factor) <= type.bits;
  if (!fits && divisor % 2n === 0n) return quotientByConstant(b, b.lshr(x, 1), divisor / 2n);
  const high = multiplyHigh(b, false, x, b.big(type, factor));
  // A factor with one bit too many adds the dividend once more, halved so as not to overflow.
  return fits ? b.lshr(high, shift) : b.lshr(b.add(b.lshr(b.sub(x, high), 1), high), shift - 1);
}

function signedQuotientByConstant(b: Builder, x: Value, y: Value, exact: boolean): Value {
  if (isZero(y)) return y;
  const { type } = x;
  const { bits } = type;
  const divisor = BigInt.asIntN(bits, bigOf(y));
  const size = divisor < 0n ? -divisor : divisor;
  let quotient: Value;
  if (isPowerOfTwo(size)) {
    const shift = bitLength(size) - 1;
    const bias = exact || shift === 0 ? 0 : b.lshr(shift === 1 ? x : b.signMask(x), bits - shift);
    quotient = b.ashr(b.add(x, bias), shift);
  } else {
    const { factor, shift } = findReciprocal(size, bits, bits - 1);
    const high = multiplyHigh(b, true, x, b.big(type, factor));
    quotient = b.sub(b.ashr(bitLength(factor) === bits ? b.add(high, x) : high, shift), b.signMask(x));
  }
  return divisor < 0n ? b.negate(quotient) : quotient;
}

/** Half a unit more keeps the quotient clear of every integer, so truncating it is exact. */
function quotientByFloats(b: Builder, x: Value, y: Value, signed: boolean): Value {
  const toFloat = signed ? Op.SIToFP : Op.UIToFP;
  const dividend = b.cast(toFloat, F32, x);
  const half = signed ? b.binary(Op.CopySign, b.constant(F32, 0.5), dividend) : 0.5;
  const quotient = b.fmul(b.fadd(dividend, half), b.call(RCP, F32, [b.cast(toFloat, F32, y)]));
  return b.cast(signed ? Op.FPToSI : Op.FPToUI, I32, quotient);
}

/** One Newton step on a low estimate of 2^32 / y leaves the quotient at most 2 short. */
function divide32(b: Builder, x: Value, y: Value, remainder: boolean): Value {
  const reciprocal = b.call(RCP, F32, [b.cast(Op.UIToFP, F32, y)]);
  const estimate = b.cast(Op.FPToUI, I32, b.fmul(reciprocal, 2 ** 32 - 512));
  const refined = b.add(estimate, b.binary(Op.UMulHigh, estimate, b.mul(b.negate(y), estimate)));
  let quotient = b.binary(Op.UMulHigh, x, refined);
  let rest = leftOver(b, x, y, quotient);
  for (let step = 0; step < 2; step++) {
    if (!remainder) quotient = b.add(quotient, b.resize(b.icmp(Uge, rest, y), I32));
    // A rest below the divisor wraps to something larger.
    rest = b.binary(Op.UMin, rest, b.sub(rest, y));
  }
  return remainder ? rest : quotient;
}

/** Where each digit of a 64-bit quotient lies. The quotient still to find is under 2^64, 2^45, 2^26 and 2^6 in turn. */
const DIGIT_SHIFTS = [32, 13, 0, 0];

/**
 * Long division with float digits. Rounding errs by at most 2^-21 and the reciprocal is lowered by 2^-20, so a digit is
 * never too large, and gains over 19 bits. After four, the quotient is at most 1 short.
 */
function divide64(b: Builder, x: Value, y: Value, remainder: boolean): Value {
  const toFloat = (n: Value) => b.fma(b.cast(Op.UIToFP, F32, b.high(n)), 2 ** 32, b.cast(Op.UIToFP, F32, b.low(n)));
  const reciprocal = b.call(RCP, F32, [toFloat(y)]);
  let quotient = b.constant(I64, 0);
  let lastDigits = b.int(0);
  let rest = x;
  for (const shift of DIGIT_SHIFTS) {
    const scale = b.fmul(reciprocal, (1 - 2 ** -20) * 2 ** -shift);
    const digit = b.cast(Op.FPToUI, I32, b.fmul(toFloat(rest), scale));
    const wideDigit = b.resize(digit, I64);
    if (shift === 32) rest = b.join(b.low(rest), b.sub(b.high(rest), b.mul(digit, b.low(y))));
    else rest = b.add(b.mul(wideDigit, b.shl(b.negate(y), shift)), rest);
    if (shift === 0) lastDigits = b.add(lastDigits, digit);
    else quotient = b.add(quotient, b.shl(wideDigit, shift));
  }
  const isShort = b.icmp(Uge, rest, y);
  if (remainder) return b.select(isShort, b.sub(rest, y), rest);
  return b.add(quotient, b.resize(b.add(lastDigits, b.resize(isShort, I32)), I64));
}

/** A bit at a time: the dividend shifts out into the rest as the quotient shifts in. */
function divideByLoop(b: Builder, x: Value, y: Value, remainder: boolean): Value {
  const { type } = x;
  const [quotient, rest] = repeat(b, [x, b.constant(type, 0), b.int(type.bits)], ([bits, before, count]) => {
    const shifted = b.or(b.shl(before, 1), b.lshr(bits, type.bits - 1));
    const fits = b.or(b.icmp(Slt, before, 0), b.icmp(Uge, shifted, y));
    const next = [
      b.or(b.shl(bits, 1), b.resize(fits, type)),
      b.select(fits, b.sub(shifted, y), shifted),
      b.add(count, -1),
    ];
    return { next, again: b.icmp(Ne, next[2], 0) };
  });
  return remainder ? rest : quotient;
}
