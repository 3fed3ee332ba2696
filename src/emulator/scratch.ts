// How a driver tells a kernel or shader where its scratch is.
import { SCRATCH_BASE } from "./memory.ts";

const SWIZZLE = 1 << 31;
const ADD_LANE = 1 << 23;
const INDEX_STRIDES = { 32: 2 << 21, 64: 3 << 21 };
/** Before gfx9, the size of a swizzled element is a field. */
const DWORD_ELEMENTS = 1 << 19;

const BASE = [SCRATCH_BASE | 0, Math.floor(SCRATCH_BASE / 2 ** 32) | SWIZZLE];

/** The buffer resource, before the wave's offset is added. Drivers give shaders that of a wave64. */
export function scratchResource(generation: number, waveSize: 32 | 64 = 64): number[] {
  return [...BASE, -1, ADD_LANE | INDEX_STRIDES[waveSize] | (generation < 9 ? DWORD_ELEMENTS : 0)];
}

/** Where the triple names no system, the driver defines these. */
export const SCRATCH_SYMBOLS = new Map(BASE.map((dword, index) => [`SCRATCH_RSRC_DWORD${index}`, dword >>> 0]));
