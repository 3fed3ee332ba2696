// Exact float arithmetic on JavaScript's doubles, in all four rounding modes.

export enum Rounding {
  Nearest,
  Up,
  Down,
  TowardZero,
}

export interface FloatFormat {
  readonly fractionBits: number;
  readonly bias: number;
  readonly minNormal: number;
  readonly max: number;
}

function format(fractionBits: number, bias: number): FloatFormat {
  return { fractionBits, bias, minNormal: 2 ** (1 - bias), max: (2 - 2 ** -fractionBits) * 2 ** bias };
}

export const F16 = format(10, 15);
export const BF16 = format(7, 127);
export const F32 = format(23, 127);
export const F64 = format(52, 1023);

/** The rounding of the operation in progress. A lane loop that changes it puts `Nearest` back. */
export const current = { rounding: Rounding.Nearest };

/** One double seen three ways, for moving between values and bits. */
export const DOUBLE = new Float64Array(1);
export const WORDS = new Int32Array(DOUBLE.buffer);
const SINGLE = new Float32Array(DOUBLE.buffer);

export function singleOf(bits: number): number {
  WORDS[0] = bits;
  return SINGLE[0];
}

export function bitsOfSingle(value: number): number {
  SINGLE[0] = value;
  return WORDS[0];
}

export function doubleOf(low: number, high: number): number {
  WORDS[0] = low;
  WORDS[1] = high;
  return DOUBLE[0];
}

export const isNegative = (value: number): boolean => value < 0 || 1 / value < 0;

/** 2 to a power from -1022 to 1023. */
const powerOfTwo = (exponent: number): number => doubleOf(0, (exponent + 1023) << 20);

/** The exponent of a finite value's leading bit. */
export function exponentOf(value: number): number {
  DOUBLE[0] = value;
  const field = (WORDS[1] >>> 20) & 0x7ff;
  return field !== 0 || value === 0 ? field - 1023 : exponentOf(value * 2 ** 64) - 64;
}

export const flush = (value: number, minNormal: number): number => (Math.abs(value) < minNormal ? value * 0 : value);

export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  if (rounded - value !== 0.5 || rounded % 2 === 0) return rounded;
  return rounded - 1;
}

function roundsAway(rounding: Rounding, negative: boolean): boolean {
  return rounding === (negative ? Rounding.Down : Rounding.Up);
}

export function overflowOf(negative: boolean, { max }: FloatFormat, rounding: Rounding): number {
  const magnitude = rounding === Rounding.Nearest || roundsAway(rounding, negative) ? Infinity : max;
  return negative ? -magnitude : magnitude;
}

/** Rounds a double into a narrower format. */
export function roundInto(value: number, float: FloatFormat, rounding: Rounding): number {
  if (value === 0 || !Number.isFinite(value) || float === F64) return value;
  const unit = powerOfTwo(Math.max(exponentOf(value), 1 - float.bias) - float.fractionBits);
  const units = Math.abs(value) / unit;
  const negative = value < 0;
  let whole = roundsAway(rounding, negative) ? Math.ceil(units) : Math.floor(units);
  if (rounding === Rounding.Nearest) whole = roundToEven(units);
  const magnitude = whole * unit;
  if (magnitude > float.max) return overflowOf(negative, float, rounding);
  return negative ? -magnitude : magnitude;
}

export function halfOf(bits: number): number {
  const rest = bits & 0x7fff;
  const magnitude = rest < 0x7c00 ? singleOf(rest << 13) * 2 ** 112 : rest === 0x7c00 ? Infinity : NaN;
  return bits & 0x8000 ? -magnitude : magnitude;
}

/** The bits of a value that an f16 holds exactly. */
export function bitsOfHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const bits = bitsOfSingle(value * 2 ** -112);
  return ((bits >>> 16) & 0x8000) | ((bits >>> 13) & 0x7fff);
}

export const brainOf = (bits: number): number => singleOf(bits << 16);
export const bitsOfBrain = (value: number): number => (Number.isNaN(value) ? 0x7fc0 : bitsOfSingle(value) >>> 16);

/** What the rounded `sum` of `a` and `b` lost. */
function sumError(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** Of the two doubles around `value + error`, the one whose last bit is set. Rounding that again is harmless. */
function roundToOdd(value: number, error: number): number {
  DOUBLE[0] = value;
  if (error === 0 || WORDS[0] & 1) return value;
  if (error > 0 === value > 0) WORDS[0] += 1;
  else if (WORDS[0]-- === 0) WORDS[1] -= 1;
  return DOUBLE[0];
}

/** An exact sum of zero is negative when rounding down, unless both terms are +0. */
const zeroSum = (a: number, b: number): number => (current.rounding === Rounding.Down ? -(-a - b) : a + b);

/** `a * b + c` for inputs of 32 bits or fewer, as a double that rounds to the right result in any mode. */
export function fmaNarrow(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  DOUBLE[0] = sum;
  // Only a sum on a rounding boundary of the narrow format can be pushed across it by what the double lost.
  if ((WORDS[0] & 0x0fffffff) !== 0 || !Number.isFinite(sum)) return sum;
  return sum === 0 ? zeroSum(product, c) : roundToOdd(sum, sumError(product, c, sum));
}

export const addNarrow = (a: number, b: number): number =>
  current.rounding === Rounding.Nearest ? a + b : fmaNarrow(a, 1, b);

const SPLITTER = 2 ** 27 + 1;

/** Far enough from overflow and underflow for products to split exactly. */
const isModerate = (value: number): boolean => Math.abs(value) < 2 ** 400 && Math.abs(value) > 2 ** -400;

/** `a * b + c` with one rounding: the product splits into two doubles, and the small terms are summed to odd. */
export function fmaDouble(a: number, b: number, c: number): number {
  const canSplit = isModerate(a) && isModerate(b) && Math.abs(c) < 2 ** 900;
  if (!canSplit || current.rounding !== Rounding.Nearest) return scaledFma(a, b, c, 0);
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  const product = a * b;
  const productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  const sum = product + c;
  const error = sumError(product, c, sum);
  const tail = error + productError;
  return sum + roundToOdd(tail, sumError(error, productError, tail));
}

export const addDouble = (a: number, b: number): number =>
  current.rounding === Rounding.Nearest ? a + b : scaledFma(a, 1, b, 0);

export const multiplyDouble = (a: number, b: number): number =>
  current.rounding === Rounding.Nearest || a === 0 || b === 0 ? a * b : scaledFma(a, b, 0, 0);

/** `value * 2 ** exponent` with one rounding. */
export function scaleDouble(value: number, exponent: number): number {
  if (value === 0 || exponent === 0 || !Number.isFinite(value)) return value;
  if (Math.abs(exponent) < 600 && isModerate(value)) return value * powerOfTwo(exponent);
  return scaledFma(value, 1, 0, Math.max(-2200, Math.min(2200, exponent)));
}

/** A finite double as `digits * 2 ** exponent`. */
function decompose(value: number): [digits: bigint, exponent: number] {
  DOUBLE[0] = value;
  const field = (WORDS[1] >>> 20) & 0x7ff;
  const digits = ((WORDS[1] & 0xfffff) + (field ? 0x100000 : 0)) * 2 ** 32 + (WORDS[0] >>> 0);
  return [BigInt(value < 0 ? -digits : digits), Math.max(field, 1) - 1075];
}

/** `(a * b + c) * 2 ** scale` with one rounding, for any doubles, by integer arithmetic. */
export function scaledFma(a: number, b: number, c: number, scale: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  if ((a === 0 || b === 0) && scale === 0) return c === 0 ? zeroSum(a * b, c) : c;
  const [aDigits, aExponent] = decompose(a);
  const [bDigits, bExponent] = decompose(b);
  const [cDigits, cExponent] = decompose(c);
  const exponent = Math.min(aExponent + bExponent, cExponent);
  const product = (aDigits * bDigits) << BigInt(aExponent + bExponent - exponent);
  const sum = product + (cDigits << BigInt(cExponent - exponent));
  if (sum === 0n) return zeroSum(a * b, c);
  return compose(sum < 0n, sum < 0n ? -sum : sum, exponent + scale);
}

/** Rounds `digits * 2 ** exponent` into a double. */
function compose(negative: boolean, digits: bigint, exponent: number): number {
  const hex = digits.toString(16);
  const top = exponent + hex.length * 4 + 27 - Math.clz32(Number.parseInt(hex[0], 16));
  if (top > 1023) return overflowOf(negative, F64, current.rounding);
  const unit = Math.max(top - 52, -1074);
  const dropped = BigInt(unit - exponent);
  let whole = digits >> dropped;
  const rest = dropped > 0n ? digits - (whole << dropped) : 0n;
  if (rest !== 0n) {
    const pastHalf = rest + (whole & 1n) > 1n << (dropped - 1n);
    if (current.rounding === Rounding.Nearest ? pastHalf : roundsAway(current.rounding, negative)) whole++;
  }
  const magnitude = Number(whole) * powerOfTwo(unit >> 1) * powerOfTwo(unit - (unit >> 1));
  return negative ? -magnitude : magnitude;
}
