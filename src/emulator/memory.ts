// The address space of one launch.

import { WavecError } from "../error.ts";
import { alignUp } from "../numbers.ts";
import { ARENA_BYTES, MEMORY, reserve, startLaunch } from "./core/heap.ts";
import type { Noise } from "./noise.ts";
import type { Shadow } from "./shadow.ts";

const DWORD_RANGE = 2 ** 32;

// The upper dwords of the addresses that are not global memory.
export const SHARED_APERTURE = 0x10000;
export const PRIVATE_APERTURE = 0x20000;
/** Where scratch is globally addressable, its addresses hold the lane from this bit of the upper dword on. */
export const SCRATCH_LANE_SHIFT = 20;
export const GLOBAL_SCRATCH_APERTURE = 0x4000000;

/** What the private segment buffer and the initial flat scratch point to, before a wave's offset is added. */
export const SCRATCH_BASE = 0x70 * DWORD_RANGE - 0x1000;
export const isScratchAddress = (address: number): boolean => Math.abs(address - SCRATCH_BASE) < DWORD_RANGE;

/** The code object's address 0. */
export const IMAGE_BASE = 0x7e * DWORD_RANGE + 0x7fff0000;

/** The widest load, and so the most that one can run past the end of a region. */
const SLACK = 64;

/** The byte address of room in the heap. */
export function reserveFor(name: string, bytes: number): number {
  const at = reserve(bytes);
  if (at === 0)
    throw new WavecError(`with ${name} the launch needs too much memory; the limit is ${ARENA_BYTES} bytes`);
  return at;
}

/** Its bytes last until the next launch starts. */
export class Region {
  readonly name: string;
  readonly base: number;
  readonly size: number;
  readonly writable: boolean;
  /** Its byte address in the heap. */
  readonly at: number;
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly view: DataView;
  /** Null while nothing has stored to it. */
  shadow: Shadow | null = null;

  /** It starts as noise. */
  constructor(name: string, base: number, size: number, writable: boolean, noise: Noise) {
    this.name = name;
    this.base = base;
    this.size = size | 0;
    this.writable = writable;
    const room = alignUp(size, 4) + SLACK;
    this.at = reserveFor(name, room);
    this.bytes = new Uint8Array(MEMORY.buffer, this.at, size);
    this.words = new Int32Array(MEMORY.buffer, this.at, room / 4);
    this.view = new DataView(MEMORY.buffer, this.at, room);
    noise.fill(this.words);
  }

  /** For the next work-group or wave. */
  renew(noise: Noise): this {
    noise.fill(this.words);
    this.shadow?.clear();
    return this;
  }
}

export class Memory {
  private readonly regions: Region[] = [];
  private readonly noise: Noise;
  /** Addresses follow from this alone, so that they are the same for any compiler's code. */
  private allocated = 0;

  constructor(noise: Noise) {
    this.noise = noise;
    startLaunch();
  }

  /** Regions lie far apart, each just below a multiple of 4 GiB, so that a lost carry in an address shows. */
  allocate(name: string, size: number, writable: boolean): Region {
    const region = new Region(name, (0x80 + 4 * this.allocated++) * DWORD_RANGE - 256, size, writable, this.noise);
    this.map(region);
    return region;
  }

  map(region: Region): void {
    this.regions.splice(this.regions.findLastIndex(({ base }) => base <= region.base) + 1, 0, region);
  }

  /** The region that holds an address or, failing that, the nearest. */
  nearest(address: number): Region {
    const { regions } = this;
    let low = 0;
    for (let high = regions.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (regions[middle].base <= address) low = middle;
      else high = middle;
    }
    const beyond = address - (regions[low].base + regions[low].size);
    return low + 1 < regions.length && regions[low + 1].base - address < beyond ? regions[low + 1] : regions[low];
  }
}
