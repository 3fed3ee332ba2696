// Where the fields of buffer, image and sampler descriptors lie in each generation.
import { lowMask } from "../meanings/bits.ts";

/** The first bit and the width of each field. */
type Layout<Name extends string> = Record<Name, readonly [number, number]>;

export type Values<Name extends string> = Record<Name, number>;

const ABSENT = [0, 0] as const;

export function pack<Name extends string>(layout: Layout<Name>, values: Values<Name>, dwords: number): Int32Array {
  const words = new Int32Array(dwords);
  for (const name in layout) {
    const [first, width] = layout[name];
    for (let bit = 0; bit < width; bit++) {
      words[(first + bit) >> 5] |= (Math.floor(values[name] / 2 ** bit) & 1) << (first + bit);
    }
  }
  return words;
}

/** A field past the end of `words` is 0. */
export function unpack<Name extends string>(layout: Layout<Name>, words: Int32Array): Values<Name> {
  const values = {} as Values<Name>;
  for (const name in layout) {
    const [first, width] = layout[name];
    const inFirst = Math.min(width, 32 - (first & 31));
    const low = ((words[first >> 5] >>> first) & lowMask(inFirst)) >>> 0;
    values[name] = low + (words[(first >> 5) + 1] & lowMask(width - inFirst)) * 2 ** inFirst;
  }
  return values;
}

export const packSelects = (selects: readonly number[]): number =>
  selects.reduce((bits, select, channel) => bits | (select << (3 * channel)), 0);

export const unpackSelects = (bits: number): number[] => [0, 3, 6, 9].map((shift) => (bits >> shift) & 7);

/** A format's number is `format + 16 * numeric`, where only chips before gfx10 have the second. */
export const formatNumber = ({ format, numeric }: Values<"format" | "numeric">): number => format + 16 * numeric;

export const formatFields = (number: number, generation: number): Values<"format" | "numeric"> =>
  generation >= 10 ? { format: number, numeric: 0 } : { format: number & 15, numeric: number >> 4 };

type BufferField =
  | "base"
  | "stride"
  | "records"
  | "selects"
  | "format"
  | "numeric"
  | "resourceLevel"
  | "bounds"
  | "interleaved"
  | "indexStride";

const BUFFER_6: Layout<BufferField> = {
  base: [0, 48],
  stride: [48, 14],
  interleaved: [63, 1],
  indexStride: [117, 2],
  records: [64, 32],
  selects: [96, 12],
  numeric: [108, 3],
  format: [111, 4],
  resourceLevel: ABSENT,
  bounds: ABSENT,
};
const BUFFER_10: Layout<BufferField> = {
  ...BUFFER_6,
  format: [108, 7],
  numeric: ABSENT,
  resourceLevel: [120, 1],
  bounds: [124, 2],
};
const BUFFER_11: Layout<BufferField> = { ...BUFFER_10, format: [108, 6], resourceLevel: ABSENT, interleaved: [62, 2] };
export const BUFFER_125 = { base: [0, 57], size: [57, 45], stride: [108, 14], interleaved: [124, 1] } as const;

export const bufferLayout = (generation: number): Layout<BufferField> =>
  generation < 10 ? BUFFER_6 : generation === 10 ? BUFFER_10 : BUFFER_11;

/** In the order of `ImageDim`. A descriptor's type is `FIRST_IMAGE_TYPE` more. */
export const IMAGE_TYPES = ["1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"] as const;
export const FIRST_IMAGE_TYPE = 8;

/** `base` counts 256 bytes, and sizes are one less. With several samples, the last level is their logarithm. */
type ImageField =
  | "base"
  | "format"
  | "numeric"
  | "width"
  | "height"
  | "depth"
  | "selects"
  | "firstLevel"
  | "lastLevel"
  | "maxLevel"
  | "firstLayer"
  | "lastLayer"
  | "resourceLevel"
  | "type";

const IMAGE_6: Layout<ImageField> = {
  base: [0, 40],
  format: [52, 6],
  numeric: [58, 4],
  width: [64, 14],
  height: [78, 14],
  selects: [96, 12],
  firstLevel: [108, 4],
  lastLevel: [112, 4],
  type: [124, 4],
  depth: [128, 13],
  firstLayer: [160, 13],
  lastLayer: [173, 13],
  maxLevel: ABSENT,
  resourceLevel: ABSENT,
};
const IMAGE_9: Layout<ImageField> = { ...IMAGE_6, lastLayer: [128, 13], maxLevel: [188, 4] };
const IMAGE_10: Layout<ImageField> = {
  ...IMAGE_9,
  format: [52, 9],
  numeric: ABSENT,
  width: [62, 14],
  resourceLevel: [95, 1],
  firstLayer: [144, 13],
  maxLevel: [164, 4],
};
const IMAGE_11: Layout<ImageField> = { ...IMAGE_10, format: [52, 8], maxLevel: [48, 4], resourceLevel: ABSENT };
const IMAGE_12: Layout<ImageField> = {
  ...IMAGE_11,
  maxLevel: [44, 5],
  format: [49, 8],
  firstLevel: [57, 5],
  width: [62, 16],
  height: [78, 16],
  lastLevel: [111, 5],
};

export const imageLayout = (generation: number): Layout<ImageField> =>
  [IMAGE_6, IMAGE_9, IMAGE_10, IMAGE_11, IMAGE_12][Math.max(generation - 8, 0)];

// The values of a sampler's fields, in the hardware's order.
export const ADDRESS_MODES = [
  "wrap",
  "mirror",
  "clamp",
  "mirrorOnce",
  "halfBorder",
  "mirrorOnceHalfBorder",
  "border",
  "mirrorOnceBorder",
] as const;
export const COMPARISONS = ["never", "<", "==", "<=", ">", "!=", ">=", "always"] as const;
export const FILTERS = ["nearest", "linear"] as const;
export const MIP_FILTERS = ["none", "nearest", "linear"] as const;
export const REDUCTIONS = ["average", "min", "max"] as const;
export const BORDERS = ["transparent", "black", "white"] as const;

/** Levels of detail have eight bits of fraction. */
export const LOD_UNIT = 256;

export type SamplerField =
  | "addressX"
  | "addressY"
  | "addressZ"
  | "compare"
  | "unnormalized"
  | "reduction"
  | "minLod"
  | "maxLod"
  | "bias"
  | "magnify"
  | "minify"
  | "depthFilter"
  | "mip"
  | "border";

const SAMPLER_6: Layout<SamplerField> = {
  addressX: [0, 3],
  addressY: [3, 3],
  addressZ: [6, 3],
  compare: [12, 3],
  unnormalized: [15, 1],
  reduction: [29, 2],
  minLod: [32, 12],
  maxLod: [44, 12],
  bias: [64, 14],
  // Each filter's upper bit, which asks for anisotropy, is ignored.
  magnify: [84, 1],
  minify: [86, 1],
  depthFilter: [88, 2],
  mip: [90, 2],
  border: [126, 2],
};
const SAMPLER_12: Layout<SamplerField> = { ...SAMPLER_6, minLod: [32, 13], maxLod: [45, 13] };

export const samplerLayout = (generation: number): Layout<SamplerField> => (generation < 12 ? SAMPLER_6 : SAMPLER_12);
