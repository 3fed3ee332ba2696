// An image in memory. The layout is linear, without padding: levels, then layers or slices, rows, texels and samples.
import { ImageDim } from "../../isa/controls.ts";
import type { TexelFormat } from "./formats.ts";

/** By `ImageDim`: the axes that shrink from level to level. */
export const AXES = [1, 2, 3, 2, 1, 2, 2, 2];

export const isLayered = (dim: ImageDim): boolean => dim >= ImageDim.Cube && dim !== ImageDim.D2Msaa;
export const isMultisampled = (dim: ImageDim): boolean => dim >= ImageDim.D2Msaa;

export class Surface {
  readonly dim: ImageDim;
  readonly format: TexelFormat;
  readonly samples: number;
  /** For each level: its width, its height, and its slices or layers. */
  readonly sizes: number[][] = [];
  readonly bytes: number = 0;
  private readonly starts: number[] = [];

  constructor(dim: ImageDim, format: TexelFormat, size: readonly number[], levels: number, samples: number) {
    this.dim = dim;
    this.format = format;
    this.samples = samples;
    for (let level = 0; level < levels; level++) {
      const [width, height, depth] = size.map((full, axis) => (axis < AXES[dim] ? Math.max(full >> level, 1) : full));
      this.sizes.push([width, height, depth]);
      this.starts.push(this.bytes);
      this.bytes += width * height * depth * samples * format.bytes;
    }
  }

  /** From the image's start, or NaN for a texel that it doesn't have. */
  offsetOf(level: number, x: number, y: number, z: number, sample = 0): number {
    if (level >= this.sizes.length || sample >= this.samples) return NaN;
    const [width, height, depth] = this.sizes[level];
    if (x < 0 || x >= width || y < 0 || y >= height || z < 0 || z >= depth) return NaN;
    return this.starts[level] + (((z * height + y) * width + x) * this.samples + sample) * this.format.bytes;
  }
}
