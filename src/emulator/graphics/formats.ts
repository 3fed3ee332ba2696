// The formats of typed buffers and images: their numbers on each chip, and their conversions to and from registers.
import { BUFFER_FORMAT } from "../../isa/controls.ts";
import { DATA_FORMATS, unifiedFormats } from "../../isa/syntax/buffer-formats.ts";
import { bitsOfHalf, bitsOfSingle, F16, halfOf, Rounding, roundInto, roundToEven, singleOf } from "../floats.ts";
import { lowMask, saturate } from "../meanings/bits.ts";

export enum Numeric {
  Unorm,
  Snorm,
  Uscaled,
  Sscaled,
  Uint,
  Sint,
  Float = 7,
  Srgb = 9,
}

const ALPHA = 3;
const ONE = 0x3f800000;

/** What a descriptor's `dst_sel` picks: a constant, or from `X` on a channel of memory. */
export enum Select {
  Zero,
  One,
  X = 4,
}

export class TexelFormat {
  /** As AMD writes it, with the highest bits first. */
  readonly name: string;
  readonly data: number;
  readonly numeric: Numeric;
  /** Of each channel, from the lowest bits up. */
  readonly widths: number[];
  readonly bytes: number;
  readonly isInteger: boolean;
  /** A register's 1. */
  readonly one: number;

  constructor(data: number, numeric: Numeric) {
    this.name = `${DATA_FORMATS[data]}_${Numeric[numeric].toUpperCase()}`;
    this.data = data;
    this.numeric = numeric;
    this.widths = DATA_FORMATS[data].split("_").map(Number).reverse();
    this.bytes = this.widths.reduce((a, b) => a + b) / 8;
    this.isInteger = numeric === Numeric.Uint || numeric === Numeric.Sint;
    this.one = this.isInteger ? 1 : ONE;
  }

  /** The selects that leave channels in place, and give missing ones 0, 0, 0, 1. */
  get usualSelects(): number[] {
    const missing = [Select.Zero, Select.Zero, Select.Zero, Select.One];
    return missing.map((select, channel) => (channel < this.widths.length ? Select.X + channel : select));
  }

  /** From the dwords of memory to those of registers, one a channel. */
  decode(dwords: readonly number[]): number[] {
    let position = 0;
    return this.widths.map((width, channel) => {
      const bits = (dwords[position >> 5] >> position) & lowMask(width);
      position += width;
      return width === 32 ? bits : decodeChannel(bits, width, this.numericOf(channel));
    });
  }

  encode(channels: readonly number[]): number[] {
    const dwords = [0, 0, 0, 0];
    let position = 0;
    this.widths.forEach((width, channel) => {
      const bits = width === 32 ? channels[channel] : encodeChannel(channels[channel], width, this.numericOf(channel));
      dwords[position >> 5] |= (bits & lowMask(width)) << position;
      position += width;
    });
    return dwords;
  }

  select(channels: readonly number[], selects: readonly number[]): number[] {
    return selects.map((select) => (select === Select.One ? this.one : (channels[select - Select.X] ?? 0)));
  }

  /** A store runs the selects backwards. */
  unselect(values: readonly number[], selects: readonly number[]): number[] {
    return this.widths.map((_, channel) => values[selects.indexOf(Select.X + channel)] ?? 0);
  }

  /** For `d16`. Only 32-bit floats are cut toward zero. */
  narrow(dword: number): number {
    if (this.isInteger) return dword & 0xffff;
    return bitsOfHalf(roundInto(singleOf(dword), F16, this.widths[0] === 32 ? Rounding.TowardZero : Rounding.Nearest));
  }

  widen(half: number): number {
    if (!this.isInteger) return bitsOfSingle(halfOf(half));
    return this.numeric === Numeric.Sint ? (half << 16) >> 16 : half;
  }

  private numericOf(channel: number): Numeric {
    return this.numeric === Numeric.Srgb && channel === ALPHA ? Numeric.Unorm : this.numeric;
  }
}

/** Floats of 10 and 11 bits are an f16 without its sign and its last bits. */
const missingBits = (width: number): number => Math.max(15 - width, 0);

function decodeChannel(bits: number, width: number, numeric: Numeric): number {
  const signed = (bits << (32 - width)) >> (32 - width);
  const fraction = bits / lowMask(width);
  switch (numeric) {
    case Numeric.Uint:
      return bits;
    case Numeric.Sint:
      return signed;
    case Numeric.Unorm:
      return bitsOfSingle(fraction);
    case Numeric.Snorm:
      return bitsOfSingle(Math.max(signed / lowMask(width - 1), -1));
    case Numeric.Uscaled:
      return bitsOfSingle(bits);
    case Numeric.Sscaled:
      return bitsOfSingle(signed);
    case Numeric.Srgb:
      return bitsOfSingle(fraction <= 0.04045 ? fraction / 12.92 : ((fraction + 0.055) / 1.055) ** 2.4);
    default:
      return bitsOfSingle(halfOf(bits << missingBits(width)));
  }
}

function encodeChannel(dword: number, width: number, numeric: Numeric): number {
  const [most, mostSigned] = [lowMask(width), lowMask(width - 1)];
  const float = singleOf(dword);
  const value = float || 0;
  switch (numeric) {
    case Numeric.Uint:
      return Math.min(dword >>> 0, most);
    case Numeric.Sint:
      return saturate(dword, ~mostSigned, mostSigned);
    case Numeric.Unorm:
      return roundToEven(saturate(value, 0, 1) * most);
    case Numeric.Snorm:
      return roundToEven(saturate(value, -1, 1) * mostSigned);
    case Numeric.Uscaled:
      return Math.trunc(saturate(value, 0, most));
    case Numeric.Sscaled:
      return Math.trunc(saturate(value, ~mostSigned, mostSigned));
    case Numeric.Srgb: {
      const curved = value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
      return roundToEven(saturate(curved, 0, 1) * most);
    }
    default:
      return (
        bitsOfHalf(roundInto(width < 16 ? Math.max(float, 0) : float, F16, Rounding.TowardZero)) >> missingBits(width)
      );
  }
}

const SRGB_DATA = ["8", "8_8", "8_8_8_8"];
const FIRST_SRGB = { gfx10: 128, later: 64 };

const tables = new Map<number, Map<number, TexelFormat>>();

/** By number. Before gfx10 that is the data format, plus 16 times the numeric format. */
export function formatsOf(generation: number): ReadonlyMap<number, TexelFormat> {
  if (tables.has(generation)) return tables.get(generation)!;
  const formats = new Map<number, TexelFormat>();
  const add = (unified: number, data: number, numeric: Numeric): void => {
    formats.set(generation >= 10 ? unified : data + 16 * numeric, new TexelFormat(data, numeric));
  };
  unifiedFormats(Math.max(generation, 10)).forEach((pair, unified) => {
    if (pair !== 0) add(unified, BUFFER_FORMAT.data.get(pair), BUFFER_FORMAT.numeric.get(pair));
  });
  SRGB_DATA.forEach((name, index) => {
    add(FIRST_SRGB[generation === 10 ? "gfx10" : "later"] + index, DATA_FORMATS.indexOf(name), Numeric.Srgb);
  });
  tables.set(generation, formats);
  return formats;
}

/** gfx10 has every format. */
export function findFormat(name: string, generation = 10): [number, TexelFormat] | undefined {
  return [...formatsOf(generation)].find(([, format]) => format.name === name);
}
