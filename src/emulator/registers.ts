// The registers of all resident waves share one array, which compiled lane loops see as a constant.
import { REGISTERS } from "./core/heap.ts";

export { FLOAT_REGISTERS, REGISTERS } from "./core/heap.ts";

/** Dwords from one vector register to the next, in either wave size. */
export const ROW = 64;

/** Places in a wave's part of the array. A scalar register's place is its `Reg` code. */
export enum Slot {
  Vcc = 106,
  M0 = 124,
  Exec = 126,
  Scc = 253,
  /** Then the other registers whose codes follow the vector registers'. */
  FlatScratch = 256,
  /** The active lanes that DPP or a buffer's bounds leave on. */
  Enabled = 264,
  /** The lanes that a SIMD loop left undone. */
  Unfinished = 266,
  /** The old exec of a `saveexec`. */
  SavedExec = 268,
  /** Two dwords, for an operand that is off. */
  Zero = 270,
  /** Takes up to 16 dwords of a result that goes nowhere. */
  Discard = 288,
  /** Two rows, for values from other lanes. With the next two, for data on its way to or from LDS. */
  Permuted = 320,
  /** Two rows, for the first result of a VOPD pair. */
  Held = 448,
  /** Two rows, for offsets that a step works out. */
  Offsets = 576,
  Vectors = 704,
}

/** Whether a lane's bit is set in the mask at `at`. */
export const hasLane = (at: number, lane: number): boolean => ((REGISTERS[at + (lane >> 5)] >>> lane) & 1) !== 0;

/** The 64-bit value in two registers. It is exact for every address in use. */
export const readAddress = (at: number, stride = 1): number => REGISTERS[at + stride] * 2 ** 32 + (REGISTERS[at] >>> 0);

export function writeAddress(at: number, address: number): void {
  REGISTERS[at] = address;
  REGISTERS[at + 1] = Math.floor(address / 2 ** 32);
}
