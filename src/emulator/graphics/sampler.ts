// Filters an image as a sampler descriptor says, with exact weights.
import { ImageDim } from "../../isa/controls.ts";
import { bitsOfSingle, F32, flush, roundToEven, singleOf } from "../floats.ts";
import { saturate } from "../meanings/bits.ts";
import {
  ADDRESS_MODES,
  BORDERS,
  LOD_UNIT,
  MIP_FILTERS,
  REDUCTIONS,
  type SamplerField,
  samplerLayout,
  unpack,
  type Values,
} from "./descriptors.ts";
import { AXES } from "./surface.ts";
import type { Texture } from "./texture.ts";

/** What one lane asks for. */
export interface Lookup {
  /** Along each axis of the image. */
  coordinates: number[];
  /** For a cube, the face plus 8 times the cube. */
  layer: number;
  offsets: number[];
  /** What a comparing operation compares with. */
  reference: number | undefined;
}

/** A texel with its share of the result. */
interface Tap {
  weight: number;
  channels: number[];
}

/** Far past any image, and still exact. */
const FARTHEST = 2 ** 30;
/** Of the four taps of a bilinear filter, the order in which a gather returns them. */
const GATHER_ORDER = [2, 3, 1, 0];

const modulo = (value: number, size: number): number => ((value % size) + size) % size;
const mirrorOnce = (texel: number): number => (texel < 0 ? ~texel : texel);

/** A texel that stays outside the image is the border. */
function wrapTexel(texel: number, size: number, mode: (typeof ADDRESS_MODES)[number]): number {
  if (mode === "wrap") return modulo(texel, size);
  if (mode === "mirror") return mirrorOnce(modulo(texel + size, 2 * size) - size);
  const mirrored = mode.startsWith("mirrorOnce") ? mirrorOnce(texel) : texel;
  return mode === "clamp" || mode === "mirrorOnce" ? saturate(mirrored, 0, size - 1) : mirrored;
}

export class Sampler {
  private readonly texture: Texture;
  private readonly state: Values<SamplerField>;
  private readonly isNormalized: boolean;
  private readonly isCube: boolean;

  constructor(texture: Texture, words: Int32Array, generation: number, isUnnormalized: boolean) {
    this.texture = texture;
    this.state = unpack(samplerLayout(generation), words);
    this.isNormalized = !isUnnormalized && this.state.unnormalized === 0;
    this.isCube = texture.surface.dim === ImageDim.Cube;
  }

  /** From how the coordinates change to the next pixel across, and down. */
  lodOf(gradients: readonly number[][]): number {
    const size = this.texture.sizeOf(0);
    const inTexels = (change: number, axis: number): number => change * (this.isNormalized ? size[axis] : 1);
    return Math.log2(Math.max(...gradients.map((gradient) => Math.hypot(...gradient.map(inTexels)))));
  }

  biased(lod: number): number {
    return (Number.isNaN(lod) ? 0 : lod) + ((this.state.bias << 18) >> 18) / LOD_UNIT;
  }

  clamped(lod: number): number {
    return saturate(lod || 0, this.state.minLod / LOD_UNIT, this.state.maxLod / LOD_UNIT);
  }

  /** The level that is read, with a fraction where two are blended. */
  levelOf(lod: number): number {
    const filter = MIP_FILTERS[this.state.mip];
    const level = filter === "none" ? 0 : Math.min(this.clamped(lod), this.texture.levels - 1);
    return filter === "linear" ? level : Math.floor(level + 0.5);
  }

  /** The dwords of the four channels. */
  sample(lookup: Lookup, lod: number): number[] {
    const { selects, surface } = this.texture;
    const { format } = surface;
    const isLinear = !format.isInteger && (this.clamped(lod) > 0 ? this.state.minify : this.state.magnify) === 1;
    const level = this.levelOf(lod);
    if (format.isInteger) return format.select(this.taps(lookup, Math.round(level), false, 1)[0].channels, selects);
    const fraction = level % 1;
    const taps = this.taps(lookup, Math.floor(level), isLinear, 1 - fraction);
    if (fraction > 0) taps.push(...this.taps(lookup, Math.ceil(level), isLinear, fraction));
    const used = taps.filter(({ weight }) => weight > 0);
    return format.select(
      [0, 1, 2, 3].map((channel) => this.blend(used, channel)),
      selects,
    );
  }

  /** One channel of the four texels that a bilinear filter would read. */
  gather(lookup: Lookup, lod: number, channel: number): number[] {
    const { selects, surface } = this.texture;
    const taps = this.taps(lookup, Math.round(this.levelOf(lod)), true, 1);
    return GATHER_ORDER.map((index) => surface.format.select(taps[index % taps.length].channels, selects)[channel]);
  }

  private blend(taps: readonly Tap[], channel: number): number {
    const values = taps.map(({ channels }) => flush(singleOf(channels[channel] ?? 0), F32.minNormal));
    const reduction = REDUCTIONS[this.state.reduction] ?? "average";
    if (reduction !== "average") return bitsOfSingle(Math[reduction](...values));
    return bitsOfSingle(values.reduce((sum, value, index) => sum + value * taps[index].weight, -0));
  }

  private taps(lookup: Lookup, level: number, isLinear: boolean, share: number): Tap[] {
    const size = this.texture.sizeOf(level);
    const layer = roundToEven(saturate(lookup.layer || 0, 0, FARTHEST));
    const slice = Math.min(this.isCube ? (layer >> 3) * 6 + Math.min(layer & 7, 5) : layer, size[2] - 1);
    let places = [{ weight: share, place: [0, 0, slice] }];
    for (let axis = 0; axis < AXES[this.texture.surface.dim]; axis++) {
      const { depthFilter } = this.state;
      const blends = axis === 2 && depthFilter !== 0 ? MIP_FILTERS[depthFilter] === "linear" : isLinear;
      places = this.alongAxis(lookup, axis, size[axis], blends).flatMap(([texel, part]) =>
        places.map(({ weight, place }) => ({ weight: weight * part, place: place.with(axis, texel) })),
      );
    }
    return places.map(({ weight, place }) => {
      const channels = this.texture.fetch(level, place) ?? this.border();
      return { weight, channels: lookup.reference === undefined ? channels : this.compare(lookup.reference, channels) };
    });
  }

  /** One texel or two, with their weights. */
  private alongAxis({ coordinates, offsets }: Lookup, axis: number, size: number, isLinear: boolean): number[][] {
    const { addressX, addressY, addressZ } = this.state;
    const mode = this.isCube ? "clamp" : ADDRESS_MODES[[addressX, addressY, addressZ][axis]];
    // The coordinates on a cube's face run from 1 to 2.
    const coordinate = (coordinates[axis] || 0) - (this.isCube ? 1 : 0);
    let position = saturate(coordinate * (this.isNormalized ? size : 1), -FARTHEST, FARTHEST) + (offsets[axis] ?? 0);
    if (mode === "halfBorder") position = saturate(position, 0, size);
    if (mode === "mirrorOnceHalfBorder") position = saturate(position, -size, size);
    if (!isLinear) return [[wrapTexel(Math.floor(position), size, mode), 1]];
    const first = Math.floor(position - 0.5);
    const fraction = position - 0.5 - first;
    return [
      [wrapTexel(first, size, mode), 1 - fraction],
      [wrapTexel(first + 1, size, mode), fraction],
    ];
  }

  private border(): number[] {
    const { one } = this.texture.surface.format;
    const color = BORDERS[this.state.border] ?? "transparent";
    const shade = color === "white" ? one : 0;
    return [shade, shade, shade, color === "transparent" ? 0 : one];
  }

  /** The bits of a comparison stand for less, equal and greater. */
  private compare(reference: number, [depth]: readonly number[]): number[] {
    const texel = singleOf(depth);
    const outcome = reference < texel ? 1 : reference === texel ? 2 : 4;
    return new Array(4).fill(bitsOfSingle(this.state.compare & outcome ? 1 : 0));
  }
}
