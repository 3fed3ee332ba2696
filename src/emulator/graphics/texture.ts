// An image as a descriptor in SGPRs shows it.
import { ImageDim } from "../../isa/controls.ts";
import { hex } from "../../numbers.ts";
import { halt, stop } from "../findings.ts";
import type { Region } from "../memory.ts";
import type { Step } from "../step.ts";
import type { Wave } from "../wave.ts";
import { FIRST_IMAGE_TYPE, formatNumber, imageLayout, unpack, unpackSelects } from "./descriptors.ts";
import { formatsOf } from "./formats.ts";
import { AXES, isLayered, isMultisampled, Surface } from "./surface.ts";

export class Texture {
  readonly base: number;
  readonly surface: Surface;
  readonly selects: number[];
  /** Levels and layers count from the first that the descriptor shows. */
  readonly levels: number;
  private readonly firstLevel: number;
  private readonly firstLayer: number;
  private readonly region: Region;

  constructor(wave: Wave, step: Step, words: Int32Array) {
    const { generation } = wave.dispatch.kernel.target;
    const fields = unpack(imageLayout(generation), words);
    const dim = fields.type - FIRST_IMAGE_TYPE;
    this.base = fields.base * 256;
    this.region = wave.dispatch.memory.nearest(this.base);
    const start = this.base - this.region.base;
    if (dim < 0 || start < 0 || start >= this.region.size) {
      const dwords = Array.from(words, (word) => hex(word >>> 0)).join(" ");
      halt("access", wave, step, `its resource describes no image: ${dwords}`);
    }
    const number = formatNumber(fields);
    const format = formatsOf(generation).get(number) ?? stop(wave, step, `the emulator has no format ${number}`);
    const height = AXES[dim] > 1 ? fields.height : 0;
    const depth = dim === ImageDim.D3 ? fields.depth : isLayered(dim) ? fields.lastLayer : 0;
    const [levels, samples] = isMultisampled(dim) ? [1, 2 ** fields.lastLevel] : [fields.lastLevel + 1, 1];
    this.surface = new Surface(dim, format, [fields.width + 1, height + 1, depth + 1], levels, samples);
    this.selects = unpackSelects(fields.selects);
    this.firstLevel = Math.min(fields.firstLevel, levels - 1);
    this.firstLayer = isLayered(dim) ? Math.min(fields.firstLayer, depth) : 0;
    this.levels = levels - this.firstLevel;
    if (start + this.surface.bytes > this.region.size) {
      const { name, size } = this.region;
      halt(
        "access",
        wave,
        step,
        `its image takes ${this.surface.bytes} bytes from offset ${start} of ${name}, which has ${size}`,
      );
    }
  }

  /** The width, the height, and the slices or layers. */
  sizeOf(level: number): number[] {
    const [width, height, depth] = this.surface.sizes[this.firstLevel + level];
    return [width, height, depth - this.firstLayer];
  }

  /** NaN for a texel that the image doesn't have. */
  addressOf(level: number, [x, y, z]: readonly number[], sample = 0): number {
    return this.base + this.surface.offsetOf(this.firstLevel + level, x, y, this.firstLayer + z, sample);
  }

  /** A texel's channels as memory orders them, or null. Unlike a load, this is not checked against others' stores. */
  fetch(level: number, place: readonly number[]): number[] | null {
    const { base, view } = this.region;
    const offset = this.addressOf(level, place) - base;
    if (Number.isNaN(offset)) return null;
    // A region has room past its end for the widest load.
    return this.surface.format.decode([0, 4, 8, 12].map((byte) => view.getInt32(offset + byte, true)));
  }
}
