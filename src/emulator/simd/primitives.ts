// The functions that formulas call, for four lanes. meanings/scope.ts has them for one.
//
// A float function here may give up by returning a NaN: those lanes are then done one by one.

import { type Code, simd, v128 } from "../core/wasm.ts";
import { F32 } from "../floats.ts";
import { type Primitive, type Value, type Vector, type Vectors, vector } from "./vectors.ts";

const [LESS, UNEQUAL, ADD_64] = [simd(73), simd(72), simd(206)];
const [SWIZZLE, EQUAL_BYTES, LEAST_BYTE] = [simd(14), simd(35), simd(119)];
const [ONES_OF_BYTES, ADD_BYTES, ADD_HALVES] = [simd(98), simd(125), simd(127)];

/** Steps toward zero where the exact value is nearer to it, then sets the last bit of whatever is inexact. */
function roundToOdd(vectors: Vectors, rounded: Value, lost: Value): Vector {
  const [values, errors] = [rounded, lost].map((each) => (vectors.held(each) as Vector).parts);
  const zero = vectors.constant(new Int32Array(4));
  const one = vectors.constant(Int32Array.of(1, 0, 1, 0));
  const parts = values.map((value, part) => {
    const inexact = vectors.hold(UNEQUAL(errors[part], zero));
    const isTooLarge = v128.and(inexact, v128.xor(LESS(value, zero), LESS(errors[part], zero)));
    return v128.or(ADD_64(value, isTooLarge), v128.and(inexact, one));
  });
  return vector("f64", ...parts);
}

const product = (lower: number) => (vectors: Vectors, a: Value, b: Value) => {
  const factors = [vectors.hold(vectors.bits(a)), vectors.hold(vectors.bits(b))];
  return vectors.split([simd(lower)(...factors), simd(lower + 1)(...factors)]).high!;
};

const upperDwords = (vectors: Vectors, doubles: Value): Vector => vectors.split((doubles as Vector).parts).high!;

/** Each four selectors pick from one dword, so there are four dwords to pick from. */
function permuteBytes(vectors: Vectors, high: Value, low: Value, selectors: Value): Vector {
  const inEachByte = (...bytes: number[]): Code =>
    vectors.constant(Int32Array.from(bytes, (byte) => byte * 0x01010101));
  const all = (byte: number): Code => inEachByte(byte, byte, byte, byte);
  const signs = vectors.call(
    `(high, low) =>
      (((low << 16) >> 31) & 0xff) | ((low >> 31) & 0xff00) | (((high << 16) >> 31) & 0xff0000) | ((high >> 31) << 24)`,
    high,
    low,
  );
  const bounded = vectors.hold(LEAST_BYTE(vectors.bits(selectors), all(13)));
  const indices = vectors.hold(v128.or(v128.and(bounded, all(3)), inEachByte(0, 4, 8, 12)));
  const picks = [low, high, signs, ~0xff].map((dword, index) =>
    v128.and(SWIZZLE(vectors.bits(dword), indices), EQUAL_BYTES(v128.and(bounded, all(12)), all(4 * index))),
  );
  return vector("int", v128.or(v128.or(picks[0], picks[1]), v128.or(picks[2], picks[3])));
}

/** Only a double that lies halfway between two singles, as a denormal one may, can round the wrong way. */
const IS_ON_BOUNDARY = `(low, high, exponent = (high >> 20) & 0x7ff) =>
  (low << 4) === 0 && ((low << 3) !== 0 || (exponent !== 0 && exponent < 897))`;

export const PRIMITIVES: Record<string, Primitive> = {
  wide: (vectors, low, high) => ({ ...vectors.convert(low, "int"), high: vectors.convert(high, "int") }),
  flagged: (vectors, value, flag) => ({ ...(value as Vector), flag: vectors.convert(flag, "bool") }),
  "Math.imul": "(a, b) => a * b",
  multiplyHighSigned: product(220),
  multiplyHighUnsigned: product(222),
  carryOf: "(a, b, sum) => ((a & b) | ((a | b) & ~sum)) >>> 31",
  funnel: "(low, high, shift) => (low >>> shift) | ((high << 1) << ~shift)",
  unsignedField: "(value, offset, width) => (value >>> offset) & ~(-1 << width)",
  less64: "(aLow, aHigh, bLow, bHigh) => aHigh < bHigh || (aHigh === bHigh && aLow >>> 0 < bLow >>> 0)",
  below64: "(aLow, aHigh, bLow, bHigh) => less64(aLow, aHigh ^ 0x80000000, bLow, bHigh ^ 0x80000000)",
  add64: "(aLow, aHigh, bLow, bHigh, low = aLow + bLow) => wide(low, aHigh + bHigh + carryOf(aLow, bLow, low))",
  shiftLeft64: `(low, high, shift, far = (shift & 32) !== 0, lower = low << shift) =>
    wide(far ? 0 : lower, far ? lower : (high << shift) | ((low >>> 1) >>> ~shift))`,
  shiftRight64: `(low, high, shift, far = (shift & 32) !== 0, upper = high >>> shift) =>
    wide(far ? upper : funnel(low, high, shift), far ? 0 : upper)`,
  shiftRightSigned64: `(low, high, shift, far = (shift & 32) !== 0, upper = high >> shift) =>
    wide(far ? upper : funnel(low, high, shift), far ? high >> 31 : upper)`,
  multiplyAddUnsigned: `(a, b, low, high, lower = a * b, upper = multiplyHighUnsigned(a, b),
    sumLow = lower + low, sumHigh = upper + high + carryOf(lower, low, sumLow)) =>
    flagged(wide(sumLow, sumHigh), carryOf(upper, high, sumHigh))`,
  countOnes: (vectors, value) => vector("int", ADD_HALVES(ADD_BYTES(ONES_OF_BYTES(vectors.bits(value))))),
  trailingZeros: "(a) => a === 0 ? -1 : countOnes(~a & (a - 1))",
  trailingZeros64: "(low, high) => low !== 0 || high === 0 ? trailingZeros(low) : 32 + trailingZeros(high)",
  leadingZeros: `(a, b = a | (a >>> 1), c = b | (b >>> 2), d = c | (c >>> 4), e = d | (d >>> 8)) =>
    a === 0 ? -1 : countOnes(~(e | (e >>> 16)))`,
  swapBits: "(a, by, lower) => ((a >>> by) & lower) | ((a & lower) << by)",
  reverseBits: `(a, pairs = swapBits(a, 1, 0x55555555), nibbles = swapBits(pairs, 2, 0x33333333)) =>
    swapBits(swapBits(swapBits(nibbles, 4, 0x0f0f0f0f), 8, 0x00ff00ff), 16, 0xffff)`,
  permuteBytes,

  toSigned: (vectors, value) => vectors.convert(value, "int"),
  toUnsigned: (vectors, value) => vectors.convert(value, "uint"),
  minNumber: "(a, b) => Math.min(a, b)",
  maxNumber: "(a, b) => Math.max(a, b)",
  addNarrow: "(a, b) => a + b",
  addDouble: "(a, b) => a + b",
  multiplyDouble: "(a, b) => a * b",
  powerOfTwo: (vectors, by) => vector("f64", ...vectors.join(0, vectors.call("(by) => (by + 1023) << 20", by))),
  scaleDouble: "(a, by) => onlyIf(by > -1023 && by < 1024, double(a) * powerOfTwo(by))",
  exponentField: (vectors, value) => vectors.call("(high) => (high >> 20) & 0x7ff", upperDwords(vectors, value)),
  exponentOf: `(a, x = double(a), field = exponentField(x)) =>
    field === 0 ? exponentField(x * 0x10000000000000000) - 1087 : field - 1023`,
  scaleNarrow: "(a, by) => scaleDouble(a, Math.max(-500, Math.min(by, 500)))",
  madSingle: (vectors, a, b, c) =>
    vectors.call("(a, b, c, least, p = a * b) => (Math.abs(p) < least ? p * 0 : p) + c", a, b, c, F32.minNormal),
  double: (vectors, value) => vectors.convert(value, "f64"),
  roundToOdd,
  sumError: "(a, b, sum, fromB = sum - a) => a - (sum - fromB) + (b - fromB)",
  fmaNarrow: (vectors, a, b, c) => {
    const product = vectors.held(vectors.call("(a, b) => double(a) * double(b)", a, b));
    const addend = vectors.held(vectors.convert(c, "f64"));
    const sum = vectors.held(vectors.apply("+", product, addend)) as Vector;
    const low = vectors.split(sum.parts);
    return vectors.mendIfAny(vectors.call(IS_ON_BOUNDARY, low, low.high!), sum, () =>
      vectors.call("(product, addend, sum) => roundToOdd(sum, sumError(product, addend, sum))", product, addend, sum),
    );
  },
  upperHalf: "(a, scaled = a * 134217729) => scaled - (scaled - a)",
  // The split product is exact unless it is tiny, or some step overflowed.
  isExact: (vectors, a, b, product, tail) =>
    vectors.call(
      "(a, b, p, tail, least) => (Math.abs(p) >= least || a === 0 || b === 0) && tail - tail === 0",
      a,
      b,
      product,
      tail,
      2 ** -900,
    ),
  onlyIf: (vectors, condition, value) => vectors.apply("?", condition, value, NaN),
  fmaDouble: `(a, b, c, aHigh = upperHalf(a), bHigh = upperHalf(b), aLow = a - aHigh, bLow = b - bHigh, product = a * b,
    productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow,
    sum = product + c, error = sumError(product, c, sum), tail = error + productError) =>
    onlyIf(isExact(a, b, product, tail),
      tail === 0 ? sum : sum + roundToOdd(tail, sumError(error, productError, tail)))`,
};
