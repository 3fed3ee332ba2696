// The steps of correctly rounded division, and of argument reduction for sine and cosine.
import {
  current,
  exponentOf,
  F16,
  F32,
  F64,
  type FloatFormat,
  fmaNarrow,
  isNegative,
  overflowOf,
  scaleDouble,
  scaledFma,
} from "../floats.ts";
import { define, flagged } from "./table.ts";

/** The exponent field. */
function biasedExponent(value: number, { bias }: FloatFormat): number {
  return Number.isFinite(value) ? Math.max(exponentOf(value) + bias, 0) : 2 * bias + 1;
}

/**
 * Scales the numerator or denominator so that no step of the refinement is denormal, and flags a quotient that must be
 * scaled back. Where a huge denominator gives a denormal quotient, AMD's pseudocode scales it up, to infinity; the
 * sequence is right only if it goes down.
 */
function scaleForDivision(format: FloatFormat, scale: number, widestGap: number) {
  const { minNormal } = format;
  return (value: number, denominator: number, numerator: number): number => {
    if (numerator === 0 || denominator === 0) return flagged(NaN, false);
    const numeratorExponent = biasedExponent(numerator, format);
    if (numeratorExponent - biasedExponent(denominator, format) >= widestGap) {
      return flagged(value === denominator ? value * scale : value, true);
    }
    if (Math.abs(denominator) < minNormal) return flagged(value * scale, false);
    const hasTinyReciprocal = Math.abs(denominator) > 1 / minNormal;
    const hasTinyQuotient = Math.abs(numerator) < Math.abs(denominator) * minNormal;
    if (hasTinyReciprocal)
      return flagged(!hasTinyQuotient || value === denominator ? value / scale : value, hasTinyQuotient);
    if (hasTinyQuotient) return flagged(value === numerator ? value * scale : value, true);
    return flagged(numeratorExponent <= format.fractionBits + 1 ? value * scale : value, false);
  };
}

/** Gives the special cases their results, and the quotient its sign. */
function fixQuotient(format: FloatFormat) {
  const smallestGap = -(format.bias + format.fractionBits);
  return (quotient: number, denominator: number, numerator: number): number => {
    if (numerator === 0 || denominator === 0 || !Number.isFinite(numerator) || !Number.isFinite(denominator)) {
      return numerator / denominator;
    }
    const negative = isNegative(numerator) !== isNegative(denominator);
    if (format !== F16) {
      if (biasedExponent(numerator, format) - biasedExponent(denominator, format) < smallestGap)
        return negative ? -0 : 0;
      if (!Number.isFinite(quotient)) return overflowOf(negative, format, current.rounding);
    } else if (Number.isNaN(quotient)) return overflowOf(negative, format, current.rounding);
    return negative ? -Math.abs(quotient) : Math.abs(quotient);
  };
}

const TWO_OVER_PI_BITS = 1201;
let twoOverPi: bigint | undefined;

/** The first bits of 2/pi, by Machin's formula. */
function computeTwoOverPi(): bigint {
  const one = 1n << BigInt(TWO_OVER_PI_BITS + 64);
  const arctangentOfInverse = (inverse: bigint): bigint => {
    let sum = 0n;
    for (let term = one / inverse, odd = 1n; term !== 0n; term /= -inverse * inverse, odd += 2n) sum += term / odd;
    return sum;
  };
  const pi = 16n * arctangentOfInverse(5n) - 4n * arctangentOfInverse(239n);
  return (one << BigInt(TWO_OVER_PI_BITS + 1)) / pi;
}

/** 53 bits of 2/pi, past those that would only add whole turns to `value`. */
function segmentOfTwoOverPi(value: number, segment: number): number {
  twoOverPi ??= computeTwoOverPi();
  const exponent = biasedExponent(value, F64);
  const end = ((segment & 31) + 1) * 53 + Math.max(exponent - 1077, 0);
  const digits = BigInt.asUintN(53, twoOverPi >> BigInt(TWO_OVER_PI_BITS - end));
  return scaleDouble(Number(digits), (exponent >= 1968 ? 128 : 0) - end);
}

/** The pseudocode always scales up. Undoing `v_div_scale` takes the direction that the quotient's size shows. */
const unscaleSingle = (a: number, b: number, quotient: number): number =>
  fmaNarrow(a, b, quotient) * (Math.abs(quotient) >= 2 ? 2 ** 64 : 2 ** -64);

const unscaleDouble = (a: number, b: number, quotient: number): number =>
  scaledFma(a, b, quotient, Math.abs(quotient) >= 2 ? 128 : -128);

/** What the steps do where operands are huge, tiny or special. */
export const RARE_DIVISION = {
  scale_f32: scaleForDivision(F32, 2 ** 64, 96),
  scale_f64: scaleForDivision(F64, 2 ** 128, 768),
  unscale_f32: unscaleSingle,
  unscale_f64: unscaleDouble,
  fix_f32: fixQuotient(F32),
  fix_f64: fixQuotient(F64),
};

/** Within 2 to the 40 of 1, no step of a division needs care. */
const ordinary = (...names: string[]): string =>
  names.map((name) => `Math.abs(${name}) < ${2 ** 40} && Math.abs(${name}) * ${2 ** 40} > 1`).join(" && ");

export function defineDivision(): void {
  for (const [type, fma] of Object.entries({ f32: "fmaNarrow", f64: "fmaDouble" })) {
    const three = `${type} ${type} ${type}`;
    define(
      `v_div_scale_${type}`,
      `${three} > ${type} flag`,
      `(value, d, n) => ${ordinary("d", "n")} ? flagged(value, 0) : rare.scale_${type}(value, d, n)`,
    );
    define(
      `v_div_fmas_${type}`,
      `${three} bit > ${type} keeps`,
      `(a, b, q, scaled) => scaled ? rare.unscale_${type}(a, b, q) : ${fma}(a, b, q)`,
    );
    define(
      `v_div_fixup_${type}`,
      `${three} > ${type}`,
      `(q, d, n) => ${ordinary("d", "n", "q")} ? (d * n < 0 ? -Math.abs(q) : Math.abs(q)) : rare.fix_${type}(q, d, n)`,
    );
  }
  define("v_div_fixup_f16", "f16 f16 f16 > f16", fixQuotient(F16));
  define("v_div_fixup_legacy_f16", "f16 f16 f16 > f16 zeroes", fixQuotient(F16));
  define("v_trig_preop_f64", "f64 i32 > f64 truncates", segmentOfTwoOverPi);
}
