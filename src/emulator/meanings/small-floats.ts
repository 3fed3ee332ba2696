// The 8-bit floats. gfx942 has formats of its own, with no infinity and one NaN in the place of -0: "fnuz".
import { bitsOfSingle, exponentOf, fmaNarrow, isNegative, roundToEven, singleOf } from "../floats.ts";
import { define, pair } from "./table.ts";

export interface SmallFloat {
  readonly fractionBits: number;
  readonly bias: number;
  /** The bits of the largest finite value, and of what comes after it. */
  readonly largest: number;
  readonly overflow: number;
  readonly nan: number;
}

export const SMALL_FLOATS: Record<string, SmallFloat> = {
  fp8: { fractionBits: 3, bias: 7, largest: 0x7e, overflow: 0x7f, nan: 0x7f },
  bf8: { fractionBits: 2, bias: 15, largest: 0x7b, overflow: 0x7c, nan: 0x7e },
  fp8_fnuz: { fractionBits: 3, bias: 8, largest: 0x7f, overflow: 0x80, nan: 0x80 },
  bf8_fnuz: { fractionBits: 2, bias: 16, largest: 0x7f, overflow: 0x80, nan: 0x80 },
};

const SIGN = 0x80;

export function smallFloatOf(dword: number, { fractionBits, bias, largest, overflow, nan }: SmallFloat): number {
  if ((dword & 0xff) === nan) return NaN;
  const rest = dword & 0x7f;
  const exponent = Math.max(rest >> fractionBits, 1);
  const digits = rest - ((exponent - 1) << fractionBits);
  let magnitude = digits * 2 ** (exponent - bias - fractionBits);
  if (rest > largest) magnitude = rest === overflow && overflow !== nan ? Infinity : NaN;
  return dword & SIGN ? -magnitude : magnitude;
}

function bitsOfSmallFloat(value: number, format: SmallFloat, saturates: number, round = roundToEven): number {
  const { fractionBits, bias, largest, overflow, nan } = format;
  if (Number.isNaN(value)) return nan;
  const exponent = Math.max(exponentOf(value) + bias, 1);
  const digits = round(Math.abs(value) * 2 ** (bias + fractionBits - exponent));
  let rest = digits + (exponent - 1) * 2 ** fractionBits;
  if (!(rest <= largest)) rest = saturates ? largest : overflow;
  return isNegative(value) && (rest !== 0 || nan !== SIGN) ? rest | SIGN : rest;
}

/** Adds random bits below the kept fraction, and then truncates. */
function roundAtRandom(value: number, random: number, format: SmallFloat, saturates: number): number {
  const nudged = singleOf(bitsOfSingle(value) + (random >>> (9 + format.fractionBits)));
  return bitsOfSmallFloat(Number.isFinite(value) ? nudged : value, format, saturates, Math.floor);
}

export function defineSmallFloats(): void {
  for (const [name, format] of Object.entries(SMALL_FLOATS)) {
    const [type, suffix] = [name.slice(0, 3), name.slice(3)];
    // A source's `byte_sel` is the first two bits of `op_sel` the other way round, and a result's is the last two.
    const pick = (dword: number, opsel: number): number =>
      smallFloatOf(dword >> (((opsel & 1) << 4) | ((opsel & 2) << 2)), format);
    const unpack = (half: number): number => pair(smallFloatOf(half, format), smallFloatOf(half >> 8, format));
    const pack = (a: number, b: number, saturates: number): number =>
      bitsOfSmallFloat(a, format, saturates) | (bitsOfSmallFloat(b, format, saturates) << 8);
    define(`v_cvt_f32_${name}`, "i32 opsel > f32", pick);
    define(`v_cvt_f16_${name}`, "i32 opsel > f16", pick);
    define(`v_cvt_pk_f32_${name}`, "u16 > f32x2", unpack);
    define(`v_cvt_pk_f16_${name}`, "u16 > f16x2", unpack);
    define(`v_cvt_pk_${type}_f32${suffix}`, "f32 f32 saturates > u16 preserves", pack);
    define(`v_cvt_pk_${type}_f16${suffix}`, "f16x2 saturates > u16 preserves", pack);
    define(`v_cvt_sr_${type}_f32${suffix}`, "f32 i32 i32 opsel saturates > i32", (a, random, old, opsel, saturates) => {
      const shift = (opsel >> 2) * 8;
      return (old & ~(0xff << shift)) | (roundAtRandom(a, random, format, saturates) << shift);
    });
    for (const other of ["fp8", "bf8"]) {
      define(`v_dot4_f32_${name}_${other}`, "i32 i32 f32 > f32 nearest", (a, b, c) => {
        let sum = 0;
        for (let shift = 0; shift < 32; shift += 8)
          sum += smallFloatOf(a >> shift, format) * smallFloatOf(b >> shift, SMALL_FLOATS[other]);
        return fmaNarrow(sum, 1, c);
      });
    }
  }
}
