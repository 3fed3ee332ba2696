// One WebAssembly memory holds all that the core works on. Addresses count dwords, unless they are said to be bytes.

/** No counter can have more operations in flight. */
export const DEPTH = 64;
export const MAX_RESIDENT_WAVES = 128;
export const RECORD_DWORDS = 16;
/** For all regions of a launch together. The system commits a page when it is first used. */
export const ARENA_BYTES = 640 * 2 ** 20;

/** What the core keeps of a wave, where no instruction can name it. */
export enum State {
  /** Two dwords: the next instruction's address. While a block runs, the address after that block. */
  Pc = 0,
  /** Two dwords: its time in cycles, at the start of the block that is running. */
  Now = 2,
  /** A bit for each counter that a store of the wave is waiting on. */
  StoreCounters = 4,
  /** Accesses to LDS up to this tick of the clock come before the wave's own. */
  Horizon,
  /** In its work-group. */
  Index,
  /** The byte addresses of its scratch and LDS, and the address of the marks on that LDS or 0. */
  Scratch,
  Lds,
  Marks,
  /** Registers that were last found to lead to its scratch: their place, the offset they give, and five dwords. */
  TrustedPlace,
  TrustedOffset,
  Trusted,
  /** How many operations it has issued, by counter and by queue. */
  Counted = 20,
  Queued = 28,
  /** For each counter, when its last `DEPTH` operations are answered, in two dwords each. */
  Answers = 48,
  Size = Answers + 1024,
}

/** A region of global memory that loads may read without being judged, since nothing has stored to it. */
export enum Window {
  /** Two dwords: its address in the launch. */
  Base = 0,
  Bytes = 2,
  /** Its byte address here. */
  At,
  Size,
}

/** Four lanes of which some are on. */
export enum Quad {
  /** Four dwords, all ones for a lane that is on. */
  Mask = 0,
  FirstLane = 4,
  /** In bytes, from the start of a row. */
  Offset,
  Size = 8,
}

/** The parts of the heap. */
export enum At {
  Registers = 0,
  /** The lanes of the access in progress, and the offset in its region that each reaches. */
  Lanes = 1 << 21,
  Offsets = Lanes + 64,
  /** The mask that `Lanes` lists, and their number. */
  Listed = Offsets + 64,
  ListedCount = Listed + 2,
  /** Numbers the launches. */
  Launch,
  /** From here to `States`, a launch starts with zeros. Orders stores, waits and cache operations across waves. */
  Clock,
  /** What `runPaths` has run: instructions, and those of them that are work. */
  Steps,
  Work,
  /** Bytes of a lane's scratch, from one lane's to the next, and of LDS. */
  ScratchBytes,
  ScratchStride,
  LdsBytes,
  /** Some wave has come to a barrier with an LDS store in flight. Until then no load of LDS lacks a release. */
  HasLateLdsStore,
  /** The entry among the marks that `markLds` stopped at. */
  Rival,
  /** The mask that `Quads` lists, and the byte address after the last. */
  QuadsOf,
  QuadsEnd = QuadsOf + 2,
  /** For SIMD code: the quads that it works on, and four copies of each scalar source, in two rows. */
  Quads = Lanes + 192,
  Splats = Quads + 128,
  Windows = Splats + 128,
  States = Windows + 256,
  Records = 3 << 20,
  Arena = Records + (1 << 24),
}

export const WINDOWS = (At.States - At.Windows) / Window.Size;
export const MAX_RECORDS = (At.Arena - At.Records) / RECORD_DWORDS;

export let MEMORY: WebAssembly.Memory;
export let HEAP: Int32Array;
/** The same dwords, under the names that say what is meant. */
export let REGISTERS: Int32Array;
export let FLOAT_REGISTERS: Float32Array;
export let LANES: Int32Array;
export let OFFSETS: Int32Array;

/** It never grows, since that would detach every view of it. */
export function allocateHeap(): void {
  const pages = Math.ceil((At.Arena * 4 + ARENA_BYTES) / 2 ** 16);
  MEMORY = new WebAssembly.Memory({ initial: pages, maximum: pages });
  HEAP = REGISTERS = new Int32Array(MEMORY.buffer);
  FLOAT_REGISTERS = new Float32Array(MEMORY.buffer);
  LANES = HEAP.subarray(At.Lanes, At.Offsets);
  OFFSETS = HEAP.subarray(At.Offsets, At.Listed);
}

let arenaUsed = 0;

/** Ends the life of the last launch's regions. */
export function startLaunch(): void {
  HEAP.fill(0, At.Clock, At.States);
  HEAP[At.Launch]++;
  arenaUsed = 0;
}

/** The byte address of room that lasts until the next launch, or 0 if there is none. */
export function reserve(bytes: number): number {
  const CACHE_LINE = 64;
  if (arenaUsed + bytes > ARENA_BYTES) return 0;
  const at = At.Arena * 4 + arenaUsed;
  arenaUsed += (bytes + CACHE_LINE - 1) & -CACHE_LINE;
  return at;
}
