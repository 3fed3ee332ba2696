// Made-up contents for arguments and buffers. Metadata says little about types, so contents come in styles, as dwords.
import { bitsOfSingle, DOUBLE, WORDS } from "../emulator/floats.ts";
import type { Noise } from "../emulator/noise.ts";

export const pick = <T>(noise: Noise, choices: readonly T[]): T => choices[noise.below(choices.length)];

const SIZES = [0, 1, 1, 2, 3, 4, 5, 7, 8, 16, 17, 31, 32, 48, 64, 64, 100, 128, 256, 512];
const ROUND_FLOATS = [0, 1, 1, -1, 0.5, 2];

export const fraction = (noise: Noise): number => noise.below(2 ** 24) / 2 ** 24;

function widelySpread(noise: Noise): number {
  if (noise.below(6) === 0) return pick(noise, ROUND_FLOATS);
  return (fraction(noise) - 0.25) * 2 ** (noise.below(12) - 4);
}

/** Each draws the dword at `index`. None makes an f32 NaN, whose payload compilers need not keep. */
const STYLES = {
  zeros: () => 0,
  flags: (noise) => noise.below(2),
  /** Within the arrays that a shader is given. */
  indices: (noise) => noise.below(4),
  small: (noise) => noise.below(8),
  /** Sizes, strides and the cases of a switch. */
  sizes: (noise) => (noise.below(2) ? pick(noise, SIZES) : noise.below(pick(noise, [4, 12, 48]))),
  bits: (noise) => {
    const bits = noise.next();
    return (bits & 0x7f800000) === 0x7f800000 ? bits ^ 0x40000000 : bits;
  },
  fractions: (noise) => bitsOfSingle(fraction(noise)),
  floats: (noise) => bitsOfSingle(widelySpread(noise)),
  /** Of moderate size whether read as f16, bf16, f32 or f64. */
  anyFloats: (noise) => (noise.next() & 0x83ff83ff) | 0x3c003c00,
  doubles: (noise, index) => {
    DOUBLE[0] = widelySpread(noise) / 3;
    return WORDS[index & 1];
  },
  /** A struct of integers and floats. */
  mixed: (noise) => (noise.below(2) ? noise.below(8) : bitsOfSingle(fraction(noise))),
} satisfies Record<string, (noise: Noise, index: number) => number>;

export type Style = keyof typeof STYLES;

export const drawDword = (style: Style, noise: Noise, index = 0): number => STYLES[style](noise, index) >>> 0;

export const drawDwords = (style: Style, count: number, noise: Noise): number[] =>
  Array.from({ length: count }, (_, index) => drawDword(style, noise, index));

interface Styles {
  /** Of a value, and of what a pointer points to. The first of each is the likeliest to work. */
  value: readonly Style[];
  pointee: readonly Style[];
}

const BY_TYPE_NAME: readonly [RegExp, Styles][] = [
  [/^float/, { value: ["fractions", "floats"], pointee: ["fractions", "floats", "floats"] }],
  [/^double/, { value: ["doubles"], pointee: ["doubles"] }],
  [/^half/, { value: ["anyFloats"], pointee: ["anyFloats"] }],
  [
    /^u?(char|short|int|long)/,
    { value: ["sizes"], pointee: ["bits", "small", "sizes", "flags", "zeros", "fractions"] },
  ],
];

const UNKNOWN: Styles = {
  value: ["sizes", "sizes", "fractions", "anyFloats", "mixed"],
  pointee: ["anyFloats", "anyFloats", "fractions", "floats", "bits", "small", "sizes", "mixed", "flags", "zeros"],
};

/** `typeName` is OpenCL's, if the metadata has one. */
export const stylesOf = (typeName: string): Styles =>
  BY_TYPE_NAME.find(([pattern]) => pattern.test(typeName))?.[1] ?? UNKNOWN;

export const isKnownType = (typeName: string): boolean => stylesOf(typeName) !== UNKNOWN;
