// The registers of all resident waves share one array, which compiled lane loops see as a constant.

export let REGISTER_MEMORY: WebAssembly.Memory;
export let REGISTERS: Int32Array;
export let FLOAT_REGISTERS: Float32Array;
/** The rest of that memory: see simd/records.ts. */
export let RECORDS: Int32Array;

const PAGE_DWORDS = 1 << 14;
const REGISTER_DWORDS = 1 << 21;
const RECORD_DWORDS = 1 << 22;
const PAGES = (REGISTER_DWORDS + RECORD_DWORDS) / PAGE_DWORDS;

/** Comes before the first launch, so that a program that only compiles never pays for it. */
export function allocateRegisters(): void {
  if (REGISTER_MEMORY !== undefined) return;
  REGISTER_MEMORY = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
  REGISTERS = new Int32Array(REGISTER_MEMORY.buffer, 0, REGISTER_DWORDS);
  RECORDS = new Int32Array(REGISTER_MEMORY.buffer, REGISTER_DWORDS * 4);
  FLOAT_REGISTERS = new Float32Array(REGISTER_MEMORY.buffer);
}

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
  /** Two dwords for each source, filled by the instruction that needs them. */
  Constants = 272,
  /** Takes up to 16 dwords of a result that goes nowhere. */
  Discard = 288,
  /** Two rows, for values from other lanes. With the next two, for data on its way to or from LDS. */
  Permuted = 320,
  /** Two rows, for the first result of a VOPD pair. */
  Held = 448,
  /** Two rows, with four copies of each scalar source of a SIMD loop, or for offsets that a step works out. */
  Splats = 576,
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
