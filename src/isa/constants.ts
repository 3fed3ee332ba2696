import { Feature } from "./features.ts";
import { DataType } from "./opcode.ts";
import { Reg } from "./operand.ts";
import type { Target } from "./target.ts";

// The inline floats from `Reg.Half` on. Of a double, the upper dword.
const F16 = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const BF16 = [0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22];
const F32 = [
  0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
];
const F64 = [
  0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000, 0x3fc45f30,
];
const INVERSE_TWO_PI = 8;
const INVERSE_TWO_PI_LOW = 0x6dc9c882;

const HALVES = Int32Array.from(F16);
const BRAIN_HALVES = Int32Array.from(BF16);
const SINGLES = Int32Array.from(F32);
const DOUBLES = Int32Array.from(F64);

export const is64Bit = (type: DataType): boolean =>
  type === DataType.B64 || type === DataType.I64 || type === DataType.F64;

export const is16Bit = (type: DataType): boolean =>
  type === DataType.B16 || type === DataType.F16 || type === DataType.BF16;

export const isInlineConstant = (code: number): boolean =>
  (code >= Reg.Zero && code <= 208) || (code >= Reg.Half && code <= Reg.Half + INVERSE_TWO_PI);

/** The `Reg` code of an integer from -16 to 64, or -1. */
export function inlineInteger(value: number): number {
  if (value > 64 || value < -16) return -1;
  return value >= 0 ? Reg.Zero + value : 192 - value;
}

function floatsOf(type: DataType): Int32Array {
  if (type === DataType.F16 || type === DataType.PackedF16) return HALVES;
  if (type === DataType.BF16 || type === DataType.PackedBF16) return BRAIN_HALVES;
  return is64Bit(type) ? DOUBLES : SINGLES;
}

/**
 * The `Reg` code that gives an operand of this type these bits, or -1. `high` counts for 64-bit types only, and of a
 * 16-bit type only the lower half of `low`. A packed 16-bit type gets the whole dword: the upper half is the sign of
 * an integer and zero for a float, so ask for one half and clear `OpSelHi` to have it twice. A `LaneMask` is as wide
 * as the wave.
 */
export function inlineConstant(type: DataType, low: number, high: number, target: Target): number {
  const floatCount = target.has(Feature.InverseTwoPi) ? 9 : 8;
  let bits = low | 0;
  if (is64Bit(type) || (type === DataType.LaneMask && target.waveSize === 64)) {
    if ((high | 0) === bits >> 31) return inlineInteger(bits);
    for (let index = 0; index < floatCount; index++) {
      if (DOUBLES[index] !== (high | 0)) continue;
      return bits === (index === INVERSE_TWO_PI ? INVERSE_TWO_PI_LOW : 0) ? Reg.Half + index : -1;
    }
    return -1;
  }
  const narrow = is16Bit(type);
  const integer = inlineInteger(narrow ? (bits << 16) >> 16 : bits);
  if (integer >= 0 || type === DataType.B16) return integer;
  if (narrow) bits &= 0xffff;
  const floats = floatsOf(type);
  for (let index = 0; index < floatCount; index++) if (floats[index] === bits) return Reg.Half + index;
  return -1;
}

/** The dword, as an int32, that an inline constant gives an operand of this type. Of 64 bits, the lower. */
export function constantBits(code: number, type: DataType): number {
  if (code < Reg.Half) return code <= 192 ? code - Reg.Zero : 192 - code;
  if (is64Bit(type)) return code === Reg.Half + INVERSE_TWO_PI ? INVERSE_TWO_PI_LOW : 0;
  return floatsOf(type)[code - Reg.Half];
}

/** The upper dword that an inline constant gives a 64-bit operand. */
export function constantHighBits(code: number): number {
  if (code < Reg.Half) return code <= 192 ? 0 : -1;
  return DOUBLES[code - Reg.Half];
}
