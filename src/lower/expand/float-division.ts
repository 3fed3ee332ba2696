// Division, remainder and square root: correctly rounded, unless flags or `!fpmath` allow less.

import type { Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import { Flag, FloatPredicate, IntPredicate, Op } from "../../ir/ops.ts";
import { F16, F32, F64, I1, I32, VOID } from "../../ir/types.ts";
import { Feature } from "../../isa/chips.ts";
import { tabulate } from "../../lists.ts";
import { type Builder, tupleType } from "../builder.ts";
import { fromDwords } from "../dwords.ts";
import { repeat } from "../flow.ts";
import { foldFloats } from "../fold-floats.ts";
import { dwordCount, floatOf, isConstant, smallestNormal } from "../values.ts";
import { FloatClass, highDword, isInClass, isPromoted, keepsDenormals32, promote, splitFloat } from "./floats.ts";

const { Ogt, Ole, Olt } = FloatPredicate;

const RCP = intrinsic("amdgcn.rcp");
const RSQ = intrinsic("amdgcn.rsq");
const SQRT = intrinsic("amdgcn.sqrt");
const DIV_SCALE = intrinsic("amdgcn.div.scale");
const DIV_FMAS = intrinsic("amdgcn.div.fmas");
const DIV_FIXUP = intrinsic("amdgcn.div.fixup");
const SET_REGISTER = intrinsic("amdgcn.s.setreg");

/** hwreg(HW_REG_MODE, 4, 2). */
const DENORMAL_MODE_32 = 1 | (4 << 6) | (1 << 11);

/** Errors in the tenths of an ulp that `!fpmath` is kept in. */
const ONE_ULP = 10;
const SCALED_DIVISION_ERROR = 25;

const rcp = (b: Builder, x: Value): Value => b.call(RCP, x.type, [x]);

export function lowerFloatDivision(b: Builder, value: Value): Value {
  const { type, flags } = value;
  if (isPromoted(b, type)) return promote(b, value);
  const [x, y] = value.args;
  const folded = isConstant(x) ? foldFloats(b, value) : null;
  if (folded !== null) return folded;
  const isLoose = (flags & (Flag.Approximate | Flag.AllowReciprocal)) !== 0;
  if (isConstant(y)) {
    const size = Math.abs(floatOf(y));
    const isInvertible = size >= smallestNormal(type) && 1 / size >= smallestNormal(type);
    const isExact = size === 2 ** Math.round(Math.log2(size));
    if (isInvertible && (isExact || isLoose || value.imm >= SCALED_DIVISION_ERROR)) {
      return b.binary(Op.FMul, x, 1 / floatOf(y), flags);
    }
  }
  if (type === F64) return flags & Flag.Approximate ? divideDoubleRoughly(b, x, y) : divideExactly(b, x, y);
  const isUnit = isConstant(x) && Math.abs(floatOf(x)) === 1;
  const mayInvert = type === F16 ? isLoose || value.imm >= ONE_ULP : flags & Flag.Approximate || value.imm >= ONE_ULP;
  if (mayInvert && (isUnit || isLoose)) {
    const reciprocal = invert(b, isUnit && floatOf(x) < 0 ? b.fneg(y) : y, flags);
    return isUnit ? reciprocal : b.binary(Op.FMul, x, reciprocal, flags);
  }
  if (type === F16) return divideHalf(b, x, y);
  return value.imm >= SCALED_DIVISION_ERROR ? divideScaled(b, x, y) : divideExactly(b, x, y);
}

/** 1 / x within an ulp. The instruction flushes float denormals. */
function invert(b: Builder, x: Value, flags: number): Value {
  if (x.type === F32 && !(flags & Flag.Approximate) && keepsDenormals32(b)) {
    const [fraction, exponent] = splitFloat(b, x);
    return b.ldexp(rcp(b, fraction), b.negate(exponent));
  }
  const isRoot = x.op === Op.Intrinsic && x.data === SQRT && (x.flags & flags & Flag.Contract) !== 0;
  return isRoot ? b.call(RSQ, x.type, [x.args[0]]) : rcp(b, x);
}

/** A float quotient within 2.5 ulp. */
function divideScaled(b: Builder, x: Value, y: Value): Value {
  if (keepsDenormals32(b)) {
    const [xFraction, xExponent] = splitFloat(b, x);
    const [yFraction, yExponent] = splitFloat(b, y);
    return b.ldexp(b.fmul(xFraction, rcp(b, yFraction)), b.sub(xExponent, yExponent));
  }
  const scale = b.choose(b.fcmp(Ogt, b.fabs(y), 2 ** 96), F32, 2 ** -32, 1);
  return b.fmul(b.fmul(x, rcp(b, b.fmul(y, scale))), scale);
}

/** A quotient of halves is a tie or at least 2^-23 from one, so a float refined once rounds the right way. */
function divideHalf(b: Builder, x: Value, y: Value): Value {
  const dividend = b.convert(x, F32);
  const divisor = b.convert(y, F32);
  const reciprocal = rcp(b, divisor);
  const estimate = b.fmul(dividend, reciprocal);
  const quotient = b.fma(b.fma(b.fneg(divisor), estimate, dividend), reciprocal, estimate);
  return b.call(DIV_FIXUP, F16, [b.convert(quotient, F16), y, x]);
}

const refineReciprocal = (b: Builder, y: Value, estimate: Value, flags = 0): Value =>
  b.fma(b.fma(b.fneg(y), estimate, 1, flags), estimate, estimate, flags);

function divideDoubleRoughly(b: Builder, x: Value, y: Value): Value {
  const reciprocal = refineReciprocal(b, y, refineReciprocal(b, y, rcp(b, y)));
  const estimate = b.fmul(x, reciprocal);
  return b.fma(b.fma(b.fneg(y), estimate, x), reciprocal, estimate);
}

/** One operand scaled so that no step underflows, and whether the quotient must be scaled back. */
function scaleOperand(b: Builder, x: Value, y: Value, wantsDividend: boolean): [Value, Value] {
  const count = dwordCount(x.type);
  const call = b.create(Op.Intrinsic, tupleType(count + 1), [x, y, b.constant(I1, Number(wantsDividend))]);
  call.data = DIV_SCALE;
  const tuple = b.place(call);
  const dwords = tabulate(count, (i) => b.element(tuple, i));
  return [fromDwords(b, x.type, dwords), b.element(tuple, count, I1)];
}

function divideExactly(b: Builder, x: Value, y: Value): Value {
  const { type } = x;
  const mode = b.context.floatMode.denormals32;
  // The residuals may be denormal. `Volatile` keeps their steps between the two changes of mode.
  const pinned = type === F32 && mode !== 3 ? Flag.Volatile : 0;
  const [divisor] = scaleOperand(b, x, y, false);
  const [dividend, flag] = scaleOperand(b, x, y, true);
  let reciprocal = rcp(b, divisor);
  if (pinned) b.call(SET_REGISTER, VOID, [b.int(DENORMAL_MODE_32), b.int(3)]);
  reciprocal = refineReciprocal(b, divisor, reciprocal, pinned);
  if (type === F64) reciprocal = refineReciprocal(b, divisor, reciprocal);
  const residualOf = (quotient: Value) => b.fma(b.fneg(divisor), quotient, dividend, pinned);
  let quotient = b.binary(Op.FMul, dividend, reciprocal, pinned);
  if (type === F32) quotient = b.fma(residualOf(quotient), reciprocal, quotient, pinned);
  const residual = residualOf(quotient);
  if (pinned) b.call(SET_REGISTER, VOID, [b.int(DENORMAL_MODE_32), b.int(mode)]);
  let isScaled = flag;
  if (type === F64 && b.has(Feature.DivScaleFlagBug)) {
    const isKept = (before: Value, after: Value) => b.icmp(IntPredicate.Eq, highDword(b, before), highDword(b, after));
    isScaled = b.xor(isKept(x, dividend), isKept(y, divisor));
  }
  return b.call(DIV_FIXUP, type, [b.call(DIV_FMAS, type, [residual, reciprocal, quotient, isScaled]), y, x]);
}

/** Bits of quotient per trip of the remainder's loop. A reciprocal is good for well over that many. */
const REMAINDER_STEP = 12;

/** Exact: every partial remainder is a multiple of the divisor's last place, and smaller than the divisor. */
export function lowerFloatRemainder(b: Builder, value: Value): Value {
  const { type } = value;
  if (type.bits === 16) return promote(b, value);
  const [x, y] = value.args;
  const [xFraction, xExponent] = splitFloat(b, b.fabs(x));
  const [divisor, yExponent] = splitFloat(b, b.fabs(y));
  const reciprocal = rcp(b, divisor);
  const [rest] = repeat(b, [xFraction, b.sub(xExponent, yExponent)], ([before, bitsLeft]) => {
    const step = b.binary(Op.SMin, bitsLeft, REMAINDER_STEP);
    const dividend = b.ldexp(before, step);
    const nearest = b.fma(b.fneg(b.unary(Op.RoundEven, b.fmul(dividend, reciprocal))), divisor, dividend);
    const next = [b.select(b.fcmp(Olt, nearest, 0), b.fadd(nearest, divisor), nearest), b.sub(bitsLeft, step)];
    return { next, again: b.icmp(IntPredicate.Sgt, next[1], 0) };
  });
  // A zero divisor, an infinite dividend and any NaN have all made `rest` a NaN.
  return b.select(b.fcmp(Olt, b.fabs(x), b.fabs(y)), x, b.binary(Op.CopySign, b.ldexp(rest, yExponent), x));
}

export function lowerSquareRoot(b: Builder, value: Value): Value {
  const { type, flags } = value;
  const x = value.args[0];
  if (isPromoted(b, type)) return promote(b, value);
  if (type === F64) return rootOfDouble(b, x);
  const isRough = value.imm >= ONE_ULP;
  if (type === F16 || flags & Flag.Approximate || (isRough && !keepsDenormals32(b))) {
    const root = b.call(SQRT, type, [x]);
    root.flags = flags & Flag.Contract;
    return root;
  }
  // The instruction flushes denormals, and the residuals of a small root must not underflow.
  const [threshold, power] = isRough ? [2 ** -126, 32] : keepsDenormals32(b) ? [2 ** -96, 32] : [2 ** -64, 64];
  const isSmall = b.fcmp(Olt, x, threshold);
  const scaled = b.ldexp(x, b.choose(isSmall, I32, power, 0));
  const estimate = b.call(SQRT, F32, [scaled]);
  const root = isRough ? estimate : nearestRoot(b, scaled, estimate);
  return b.ldexp(root, b.choose(isSmall, I32, -power / 2, 0));
}

/** The estimate or one of its neighbours. At zero and infinity the residuals keep the estimate. */
function nearestRoot(b: Builder, x: Value, estimate: Value): Value {
  const bits = b.bitcast(estimate, I32);
  const below = b.bitcast(b.add(bits, -1), F32);
  const above = b.bitcast(b.add(bits, 1), F32);
  const lower = b.select(b.fcmp(Ole, b.fma(b.fneg(below), estimate, x), 0), below, estimate);
  return b.select(b.fcmp(Ogt, b.fma(b.fneg(above), estimate, x), 0), above, lower);
}

/** Goldschmidt's iteration on the root and half its reciprocal, then two Newton steps. */
function rootOfDouble(b: Builder, x: Value): Value {
  const isSmall = b.fcmp(Olt, x, 2 ** -767);
  const scaled = b.ldexp(x, b.choose(isSmall, I32, 256, 0));
  const inverse = b.call(RSQ, F64, [scaled]);
  let root = b.fmul(scaled, inverse);
  let halfInverse = b.fmul(inverse, 0.5);
  const error = b.fma(b.fneg(halfInverse), root, 0.5);
  root = b.fma(root, error, root);
  halfInverse = b.fma(halfInverse, error, halfInverse);
  for (let step = 0; step < 2; step++) root = b.fma(b.fma(b.fneg(root), root, scaled), halfInverse, root);
  const isOwnRoot = isInClass(
    b,
    scaled,
    FloatClass.NegativeZero | FloatClass.PositiveZero | FloatClass.PositiveInfinity,
  );
  return b.select(isOwnRoot, scaled, b.ldexp(root, b.choose(isSmall, I32, -128, 0)));
}
