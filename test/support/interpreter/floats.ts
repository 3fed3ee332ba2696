import { Flag, Op } from "../../../src/ir/ops.ts";
import { F64, type Type, TypeKind } from "../../../src/ir/types.ts";
import { bitLength, type Choice, type Scalar } from "./values.ts";

const FRACTION_BITS: Partial<Record<TypeKind, number>> = {
  [TypeKind.Half]: 10,
  [TypeKind.BFloat]: 7,
  [TypeKind.Float]: 23,
  [TypeKind.Double]: 52,
};

function formatOf(type: Type) {
  const fraction = FRACTION_BITS[type.kind]!;
  const bias = 2 ** (type.bits - fraction - 2) - 1;
  return {
    fraction,
    /** The exponent of the smallest denormal. */
    lowest: 1 - bias - fraction,
    sign: 1n << BigInt(type.bits - 1),
    infinity: BigInt(2 * bias + 1) << BigInt(fraction),
    quiet: 1n << BigInt(fraction - 1),
  };
}

type Format = ReturnType<typeof formatOf>;
const formats: Format[] = [];

export function format(type: Type): Format {
  formats[type.kind] ??= formatOf(type);
  return formats[type.kind];
}

/** The number `mantissa * 2 ** exponent`. */
interface Exact {
  mantissa: bigint;
  exponent: number;
}

/** Of a finite float. */
export function toExact(type: Type, bits: bigint): Exact {
  const { fraction, lowest, sign } = format(type);
  const magnitude = bits & (sign - 1n);
  const steps = Math.max(Number(magnitude >> BigInt(fraction)) - 1, 0);
  const mantissa = magnitude - (BigInt(steps) << BigInt(fraction));
  return { mantissa: bits & sign ? -mantissa : mantissa, exponent: lowest + steps };
}

/** Rounds to nearest, ties to even. */
export function fromExact(type: Type, { mantissa, exponent }: Exact): bigint {
  if (mantissa === 0n) return 0n;
  const { fraction, lowest, sign, infinity } = format(type);
  if (mantissa < 0n) return sign | fromExact(type, { mantissa: -mantissa, exponent });
  const unit = Math.max(exponent + bitLength(mantissa) - 1 - fraction, lowest);
  const dropped = BigInt(unit - exponent);
  let units = mantissa >> dropped;
  if (dropped > 0n) {
    const rest = mantissa - (units << dropped);
    const half = 1n << (dropped - 1n);
    if (rest > half || (rest === half && units & 1n)) units++;
  }
  const bits = (BigInt(unit - lowest) << BigInt(fraction)) + units;
  return bits < infinity ? bits : infinity;
}

export function toNumber(type: Type, bits: bigint): number {
  const { sign, infinity } = format(type);
  const magnitude = bits & (sign - 1n);
  if (magnitude > infinity) return Number.NaN;
  const { mantissa, exponent } = toExact(type, magnitude);
  const value = magnitude === infinity ? Number.POSITIVE_INFINITY : Number(mantissa) * 2 ** exponent;
  return bits & sign ? -value : value;
}

const double = new Float64Array(1);
const doubleBits = new BigUint64Array(double.buffer);

export function fromNumber(type: Type, value: number): bigint {
  const { sign, infinity, quiet } = format(type);
  if (Number.isNaN(value)) return infinity | quiet;
  if (value < 0 || Object.is(value, -0)) return sign | fromNumber(type, -value);
  if (value === Number.POSITIVE_INFINITY) return infinity;
  double[0] = value;
  return fromExact(type, toExact(F64, doubleBits[0]));
}

export const isNaNBits = (type: Type, bits: bigint): boolean => Number.isNaN(toNumber(type, bits));

/** The position of a float's class in the mask of `llvm.is.fpclass`. */
export function classOf(type: Type, bits: bigint): number {
  const { sign, infinity, quiet, fraction } = format(type);
  const magnitude = bits & (sign - 1n);
  if (magnitude > infinity) return bits & quiet ? 1 : 0;
  const rank = [1n, 1n << BigInt(fraction), infinity].filter((bound) => magnitude >= bound).length;
  return bits & sign ? 5 - rank : 6 + rank;
}

function fusedMultiplyAdd(type: Type, operands: bigint[]): bigint {
  const [x, y, z] = operands.map((bits) => toNumber(type, bits));
  if (!Number.isFinite(x) || !Number.isFinite(y) || x === 0 || y === 0) return fromNumber(type, x * y + z);
  if (!Number.isFinite(z)) return fromNumber(type, z);
  const [a, b, c] = operands.map((bits) => toExact(type, bits));
  const exponent = Math.min(a.exponent + b.exponent, c.exponent);
  const product = (a.mantissa * b.mantissa) << BigInt(a.exponent + b.exponent - exponent);
  return fromExact(type, { mantissa: product + (c.mantissa << BigInt(c.exponent - exponent)), exponent });
}

export function ldexp(type: Type, bits: bigint, power: bigint): bigint {
  const value = toNumber(type, bits);
  if (!Number.isFinite(value) || value === 0) return fromNumber(type, value);
  const { mantissa, exponent } = toExact(type, bits);
  return fromExact(type, { mantissa, exponent: exponent + Math.max(-9999, Math.min(9999, Number(power))) });
}

const roundEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

export const preferringNumbers = (pick: (a: number, b: number) => number) => (a: number, b: number) =>
  pick(Number.isNaN(a) ? b : a, Number.isNaN(b) ? a : b);

/** A double has over twice the digits of the narrower formats, so rounding these results twice does no harm. */
const ON_NUMBERS: Partial<Record<Op, (...operands: number[]) => number>> = {
  [Op.FAdd]: (a, b) => a + b,
  [Op.FSub]: (a, b) => a - b,
  [Op.FMul]: (a, b) => a * b,
  [Op.FDiv]: (a, b) => a / b,
  [Op.FRem]: (a, b) => a % b,
  [Op.Sqrt]: Math.sqrt,
  [Op.MinNum]: preferringNumbers(Math.min),
  [Op.MaxNum]: preferringNumbers(Math.max),
  [Op.Floor]: Math.floor,
  [Op.Ceil]: Math.ceil,
  [Op.FTrunc]: Math.trunc,
  [Op.RoundEven]: roundEven,
  [Op.Canonicalize]: (a) => a,
};

export const FAST_MATH = "a result under fast-math flags";
const RELAXING_FLAGS =
  Flag.NoNaNs | Flag.NoInfs | Flag.NoSignedZeros | Flag.AllowReciprocal | Flag.Approximate | Flag.Reassociate;

/** An operation whose operands and result all have the float type `type`. */
export function floatOperation(op: Op, type: Type, operands: bigint[], flags: number, choose: Choice): Scalar {
  const { sign } = format(type);
  const [a, b, c] = operands;
  if (flags & (RELAXING_FLAGS | Flag.Contract)) choose(FAST_MATH);
  switch (op) {
    case Op.FNeg:
      return a ^ sign;
    case Op.FAbs:
      return a & ~sign;
    case Op.CopySign:
      if (isNaNBits(type, b)) choose("the sign of a NaN");
      return (a & ~sign) | (b & sign);
    case Op.Fma:
      return fusedMultiplyAdd(type, operands);
    case Op.FMulAdd: {
      const fused = fusedMultiplyAdd(type, operands);
      const product = floatOperation(Op.FMul, type, [a, b], 0, choose)!;
      if (fused !== floatOperation(Op.FAdd, type, [product, c], 0, choose)) choose("whether fmuladd is fused");
      return fused;
    }
    case Op.MinNum:
    case Op.MaxNum:
      if (operands.some((bits) => classOf(type, bits) === 0)) choose("the minimum or maximum of a signalling NaN");
  }
  const compute = ON_NUMBERS[op];
  if (!compute) throw new Error(`the interpreter lacks ${Op[op]} on floats`);
  return fromNumber(type, compute(...operands.map((bits) => toNumber(type, bits))));
}

/** A `FloatPredicate` has a bit for each relation: equal, greater, less, unordered. */
export function compareFloats(predicate: number, a: number, b: number): boolean {
  const relation = [a === b, a > b, a < b, true].indexOf(true);
  return ((predicate >> relation) & 1) === 1;
}
