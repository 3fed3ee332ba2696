// Turns arguments into the bytes that stand for them, as a driver would: pointers, descriptors and tables of them.
import { Family, Feature } from "../../isa/chips.ts";
import { ImageDim } from "../../isa/controls.ts";
import type { Target } from "../../isa/target.ts";
import { alignUp } from "../../numbers.ts";
import { setInt64, viewOf } from "../../object/elf.ts";
import { ELEMENT_SIZES, type Element, type ElementType, fillElements } from "../elements.ts";
import { type BufferArgument, bufferCount, launchError } from "../launch.ts";
import { type Memory, Region } from "../memory.ts";
import { Noise } from "../noise.ts";
import {
  ADDRESS_MODES,
  BORDERS,
  BUFFER_125,
  bufferLayout,
  COMPARISONS,
  FILTERS,
  FIRST_IMAGE_TYPE,
  formatFields,
  IMAGE_TYPES,
  imageLayout,
  LOD_UNIT,
  MIP_FILTERS,
  pack,
  packSelects,
  samplerLayout,
  type Values,
} from "./descriptors.ts";
import { findFormat } from "./formats.ts";
import type { BufferView, ImageView, MemoryArgument, ResourceArgument, SamplerState, TableArgument } from "./launch.ts";
import { isMultisampled, Surface } from "./surface.ts";

/** Descriptors hold 48 bits of address, and buffers lie 16 GiB apart. */
const MAX_REGIONS = 8192;
/** Between the regions that 32-bit pointers reach. */
const NEAR_GAP = 0x10000;
/** gfx10's `OOB_SELECT`. */
const BOUNDS = { index: 1, bytes: 3 };
/** By `Select`. */
const SWIZZLE_LETTERS = "01??xyzw";

export const dimOf = ({ type, size }: ImageView): ImageDim => (type ? IMAGE_TYPES.indexOf(type) : size.length - 1);

export function surfaceOf(view: ImageView): Surface {
  const dim = dimOf(view);
  const [width, height = 1, depth = view.layers ?? (dim === ImageDim.Cube ? 6 : 1)] = view.size;
  return new Surface(dim, findFormat(view.format)![1], [width, height, depth], view.levels ?? 1, view.samples ?? 1);
}

/** Whole dwords, padded with zeros. */
export function dwordsOf(type: ElementType, elements: readonly Element[]): Int32Array {
  const size = elements.length * ELEMENT_SIZES[type];
  const dwords = new Int32Array(alignUp(size, 4) / 4);
  fillElements(new Uint8Array(dwords.buffer, 0, size), type, elements);
  return dwords;
}

/** A buffer that an argument brought. */
export interface PlacedBuffer {
  /** Such as `args[0].table[2]`. */
  path: string;
  argument: BufferArgument;
  region: Region;
}

export class Resources {
  readonly buffers: PlacedBuffer[] = [];
  private readonly target: Target;
  private readonly memory: Memory;
  private readonly launch: object;
  private regions = 0;
  private nearAddress = NEAR_GAP;

  constructor(target: Target, memory: Memory, launch: object) {
    this.target = target;
    this.memory = memory;
    this.launch = launch;
  }

  encode(argument: ResourceArgument, path: string): Int32Array {
    if ("sampler" in argument && argument.sampler) return this.sampler(argument.sampler);
    if ("table" in argument && argument.table) return this.table(argument, path);
    if ("value" in argument && argument.value) return dwordsOf(argument.value, argument.data);
    const memory = argument as MemoryArgument;
    return memory.buffer === null ? new Int32Array(2) : this.buffer(memory, path);
  }

  /** Entries follow each other without padding. */
  table(argument: TableArgument, path: string, pathOf = (index: number) => `${path}.table[${index}]`) {
    const { table, descriptor, addressHigh } = argument;
    const entries = table.map((entry, index) => this.encode(entry, pathOf(index)));
    const size = entries.reduce((sum, { byteLength }) => sum + byteLength, 0);
    const region = this.allocate(path, size, false, argument);
    let at = 0;
    for (const entry of entries) {
      region.words.set(entry, at);
      at += entry.length;
    }
    return descriptor ? this.bufferDescriptor(descriptor, region) : pointerTo(region, addressHigh);
  }

  private fail(message: string): never {
    throw launchError(this.launch, message);
  }

  private allocate(path: string, size: number, writable: boolean, argument: MemoryArgument | TableArgument): Region {
    const { addressHigh, addressLow = this.nearAddress } = argument;
    if (++this.regions > MAX_REGIONS) this.fail(`with ${path} there are over ${MAX_REGIONS} buffers and tables`);
    if (addressHigh === undefined) return this.memory.allocate(path, size, writable);
    const base = (addressHigh | 0) * 2 ** 32 + addressLow;
    const region = new Region(path, base, size, writable, new Noise(this.regions));
    const neighbour = this.memory.nearest(base);
    if (base < neighbour.base + neighbour.size && neighbour.base < base + size)
      this.fail(`${path}.addressHigh puts it over ${neighbour.name}`);
    this.nearAddress += alignUp(size, NEAR_GAP) + NEAR_GAP;
    this.memory.map(region);
    return region;
  }

  private buffer(argument: MemoryArgument, path: string): Int32Array {
    const { buffer, data = [], descriptor, image, addressHigh } = argument;
    const region = this.allocate(path, bufferCount(argument) * ELEMENT_SIZES[buffer], true, argument);
    fillElements(region.bytes, buffer, data);
    this.buffers.push({ path, argument, region });
    if (image) return this.image(image, region);
    return descriptor ? this.bufferDescriptor(descriptor, region) : pointerTo(region, addressHigh);
  }

  private formatOf(name: string, swizzle: string | undefined, path: string): Values<"format" | "numeric" | "selects"> {
    const { generation, chip } = this.target;
    const [number, format] = findFormat(name, generation) ?? this.fail(`${path}: ${chip.name} has no format ${name}`);
    const selects = swizzle ? Array.from(swizzle, (letter) => SWIZZLE_LETTERS.indexOf(letter)) : format.usualSelects;
    return { ...formatFields(number, generation), selects: packSelects(selects) };
  }

  private bufferDescriptor(view: BufferView, region: Region): Int32Array {
    const { stride = 0, interleave, format = "32_FLOAT", swizzle } = view;
    const { generation, family } = this.target;
    const { base, size, name } = region;
    // Every bit of the field is set for the widest elements.
    const interleaved = interleave ? -1 : 0;
    if (family === Family.Gfx125) return pack(BUFFER_125, { base, size, stride, interleaved }, 4);
    const records = stride === 0 || generation === 8 ? size : Math.floor(size / stride);
    const bounds = stride === 0 ? BOUNDS.bytes : BOUNDS.index;
    const fields = {
      ...this.formatOf(format, swizzle, name),
      ...{ base, stride, records, bounds, interleaved },
      indexStride: interleave ? Math.log2(interleave / 8) : 0,
      resourceLevel: 1,
    };
    return pack(bufferLayout(generation), fields, 4);
  }

  private image(view: ImageView, { base, name }: Region): Int32Array {
    if (!this.target.has(Feature.Images)) this.fail(`${name}: ${this.target.chip.name} has no images`);
    const { dim, sizes, samples } = surfaceOf(view);
    const [width, height, depth] = sizes[0].map((size) => size - 1);
    const lastLevel = isMultisampled(dim) ? Math.log2(samples) : sizes.length - 1;
    const fields = {
      ...this.formatOf(view.format, view.swizzle, name),
      ...{ width, height, depth, firstLayer: 0, lastLayer: depth, firstLevel: 0, lastLevel, maxLevel: lastLevel },
      base: base / 256,
      type: FIRST_IMAGE_TYPE + dim,
      resourceLevel: 1,
    };
    return pack(imageLayout(this.target.generation), fields, 8);
  }

  private sampler(state: SamplerState): Int32Array {
    const { filter = "nearest", minFilter = filter, mipFilter = "none", address = "wrap" } = state;
    const modes = [address].flat().map((mode) => ADDRESS_MODES.indexOf(mode));
    const [addressX, addressY = addressX, addressZ = addressY] = modes;
    const [minLod, maxLod, bias] = [state.minLod ?? 0, state.maxLod ?? 15, state.bias ?? 0].map((lod) =>
      Math.round(lod * LOD_UNIT),
    );
    const fields = {
      ...{ addressX, addressY, addressZ, minLod, maxLod, bias, reduction: 0, depthFilter: 0 },
      compare: COMPARISONS.indexOf(state.compare ?? "never"),
      unnormalized: Number(state.unnormalized ?? false),
      magnify: FILTERS.indexOf(filter),
      minify: FILTERS.indexOf(minFilter),
      mip: MIP_FILTERS.indexOf(mipFilter),
      border: BORDERS.indexOf(state.border ?? "transparent"),
    };
    return pack(samplerLayout(this.target.generation), fields, 4);
  }
}

function pointerTo({ base }: Region, addressHigh: number | undefined): Int32Array {
  if (addressHigh !== undefined) return Int32Array.of(base);
  const pointer = new Int32Array(2);
  setInt64(viewOf(new Uint8Array(pointer.buffer)), 0, base);
  return pointer;
}
