import { type Type, TypeKind } from "./types.ts";

const DOUBLE = new Float64Array(1);
/** Low word first. */
const DOUBLE_WORDS = new Int32Array(DOUBLE.buffer);

export function doubleWords(value: number): Int32Array {
  DOUBLE[0] = value;
  return DOUBLE_WORDS;
}

function doubleOf(low: number, high: number): number {
  DOUBLE_WORDS[0] = low;
  DOUBLE_WORDS[1] = high;
  return DOUBLE[0];
}

const fractionBits = (type: Type): number => (type.kind === TypeKind.Float ? 23 : type.kind === TypeKind.Half ? 10 : 7);

/** The bits of the float, half or bfloat that equals a double, NaN payload included; null if there is none. */
export function narrowDouble(low: number, high: number, type: Type): number | null {
  const fraction = fractionBits(type);
  const maxExponent = (1 << (type.bits - 1 - fraction)) - 1;
  const sign = (high >>> 31) << (type.bits - 1);
  const wideExponent = (high >>> 20) & 2047;
  // The top 23 bits of the fraction are all that any of these types can hold.
  let significand = ((high & 0xfffff) << 3) | (low >>> 29);
  if (low << 3 !== 0) return null;
  if (wideExponent === 0) return significand === 0 ? sign : null;
  let exponent = wideExponent === 2047 ? maxExponent : wideExponent - 1023 + (maxExponent >> 1);
  let dropped = 23 - fraction;
  if (exponent >= maxExponent && wideExponent !== 2047) return null;
  if (exponent <= 0) {
    significand |= 1 << 23;
    dropped += 1 - exponent;
    exponent = 0;
  }
  if (dropped > 23 || (significand & ((1 << dropped) - 1)) !== 0) return null;
  return sign | (exponent << fraction) | (significand >> dropped);
}

/** The number that the bits of a float constant stand for. */
export function floatValue(type: Type, low: number, high: number): number {
  if (type.kind === TypeKind.Double) return doubleOf(low, high);
  const fraction = fractionBits(type);
  const maxExponent = (1 << (type.bits - 1 - fraction)) - 1;
  const sign = (low >>> (type.bits - 1)) & 1 ? -1 : 1;
  const exponent = (low >>> fraction) & maxExponent;
  const significand = low & ((1 << fraction) - 1);
  if (exponent === maxExponent) return significand === 0 ? sign * Infinity : NaN;
  const scale = 2 ** (Math.max(exponent, 1) - (maxExponent >> 1) - fraction);
  return sign * (exponent === 0 ? significand : significand + (1 << fraction)) * scale;
}
