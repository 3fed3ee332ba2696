// Integer helpers that scalar, vector and memory operations share. A 64-bit value is two int32s, the lower first.
import { extra, wide } from "./table.ts";

export const saturate = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

export function countOnes(value: number): number {
  const pairs = value - ((value >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function reverseBits(value: number): number {
  let bits = ((value >>> 1) & 0x55555555) | ((value & 0x55555555) << 1);
  bits = ((bits >>> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
  bits = ((bits >>> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
  bits = ((bits >>> 8) & 0x00ff00ff) | ((bits & 0x00ff00ff) << 8);
  return (bits >>> 16) | (bits << 16);
}

// The searches give -1 where they find nothing.
export const leadingZeros = (value: number): number => (value === 0 ? -1 : Math.clz32(value));
export const trailingZeros = (value: number): number => 31 - Math.clz32(value & -value);

export function leadingZeros64(low: number, high: number): number {
  return high !== 0 ? Math.clz32(high) : low !== 0 ? 32 + Math.clz32(low) : -1;
}

export function trailingZeros64(low: number, high: number): number {
  return low !== 0 || high === 0 ? trailingZeros(low) : 32 + trailingZeros(high);
}

/** The lowest `width` bits set. */
export const lowMask = (width: number): number => (width >= 32 ? -1 : width <= 0 ? 0 : ~(-1 << width));

export const unsignedField = (value: number, offset: number, width: number): number =>
  (value >>> offset) & lowMask(width);

export function signedField(value: number, offset: number, width: number): number {
  if (width === 0) return 0;
  const unused = Math.max(32 - width, 0);
  return ((value >> offset) << unused) >> unused;
}

/** The dword that starts at bit `shift` of a 64-bit value, for shifts below 32. */
export const funnel = (low: number, high: number, shift: number): number =>
  (low >>> shift) | ((high << 1) << (31 - shift));

/** A selector names a byte up to 7, the sign of a half up to 11, zero as 12, and else all ones. */
export function permuteBytes(high: number, low: number, selectors: number): number {
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const selector = (selectors >> shift) & 255;
    const byte = (selector < 4 ? low : high) >> (selector << 3);
    const sign = ((selector < 10 ? low : high) << (selector & 1 ? 0 : 16)) >> 31;
    result |= ((selector < 8 ? byte : selector < 12 ? sign : selector === 12 ? 0 : 255) & 255) << shift;
  }
  return result;
}

export function multiplyHighUnsigned(a: number, b: number): number {
  // The double product is off by far less than 2^31, and the exact lower dword removes the rest.
  return (((a >>> 0) * (b >>> 0) - (Math.imul(a, b) >>> 0)) * 2 ** -32 + 0.5) | 0;
}

export const multiplyHighSigned = (a: number, b: number): number =>
  (multiplyHighUnsigned(a, b) - ((a >> 31) & b) - ((b >> 31) & a)) | 0;

export const less64 = (aLow: number, aHigh: number, bLow: number, bHigh: number): boolean =>
  aHigh === bHigh ? aLow >>> 0 < bLow >>> 0 : aHigh < bHigh;

export const below64 = (aLow: number, aHigh: number, bLow: number, bHigh: number): boolean =>
  less64(aLow, aHigh ^ (1 << 31), bLow, bHigh ^ (1 << 31));

/** The carry out of the sum of two dwords. */
export const carryOf = (a: number, b: number, sum: number): number => ((a & b) | ((a | b) & ~sum)) >>> 31;

export function add64(aLow: number, aHigh: number, bLow: number, bHigh: number): number {
  const low = (aLow + bLow) | 0;
  return wide(low, aHigh + bHigh + carryOf(aLow, bLow, low));
}

export const subtract64 = (aLow: number, aHigh: number, bLow: number, bHigh: number): number =>
  wide(aLow - bLow, aHigh - bHigh - (aLow >>> 0 < bLow >>> 0 ? 1 : 0));

export function multiply64(aLow: number, aHigh: number, bLow: number, bHigh: number): number {
  const high = multiplyHighUnsigned(aLow, bLow) + Math.imul(aLow, bHigh) + Math.imul(aHigh, bLow);
  return wide(Math.imul(aLow, bLow), high);
}

export function shiftLeft64(low: number, high: number, shift: number): number {
  if (shift & 32) return wide(0, low << shift);
  return wide(low << shift, (high << shift) | ((low >>> 1) >>> (31 - (shift & 31))));
}

export const shiftRight64 = (low: number, high: number, shift: number): number =>
  shift & 32 ? wide(high >>> shift, 0) : wide(funnel(low, high, shift & 31), high >>> shift);

export const shiftRightSigned64 = (low: number, high: number, shift: number): number =>
  shift & 32 ? wide(high >> shift, high >> 31) : wide(funnel(low, high, shift & 31), high >> shift);

export function field64(low: number, high: number, offset: number, width: number, signed: boolean): number {
  if (width === 0) return wide(0, 0);
  const shiftDown = signed ? shiftRightSigned64 : shiftRight64;
  const unused = Math.max(64 - width, 0);
  const raised = shiftLeft64(shiftDown(low, high, offset), extra.high, unused);
  return shiftDown(raised, extra.high, unused);
}

export function multiplyAddUnsigned(a: number, b: number, low: number, high: number, clamp: number): number {
  const productHigh = multiplyHighUnsigned(a, b);
  const sum = add64(Math.imul(a, b), productHigh, low, high);
  extra.flag = carryOf(productHigh, high, extra.high);
  return clamp && extra.flag ? wide(-1, -1) : sum;
}

export function multiplyAddSigned(a: number, b: number, low: number, high: number, clamp: number): number {
  const productHigh = multiplyHighSigned(a, b);
  const sum = add64(Math.imul(a, b), productHigh, low, high);
  const overflows = ((productHigh ^ extra.high) & (high ^ extra.high)) < 0;
  // The flag is bit 64 of the exact sum.
  extra.flag = (overflows ? high : extra.high) >>> 31;
  if (!clamp || !overflows) return sum;
  return high < 0 ? wide(0, 1 << 31) : wide(-1, 0x7fffffff);
}
