// One WebAssembly memory holds all that the core works on. Addresses count dwords, unless they are said to be bytes.

/** No counter can have more operations in flight. */
export const DEPTH = 64;
export const MAX_RESIDENT_WAVES = 128;
export const RECORD_DWORDS = 16;
/** A page of a shadow has the last store to so many parts of its region. */
export const PAGE_BITS = 9;
export const PAGE = 1 << PAGE_BITS;
/** For all regions of a launch together. The system commits a page when it is first used. */
export const ARENA_BYTES = 640 * 2 ** 20;

/** What the core keeps of a wave, where no instruction can name it. */
export enum State {
  /** Two dwords: the next instruction's address. While a block runs, the address after that block. */
  Pc = 0,
  /** Two dwords: its time in cycles, at the start of the block that is running. */
  Now = 2,
  /** Numbers the waves of a launch, from 1. */
  Serial = 4,
  /** Barriers that it has arrived at. */
  Arrivals,
  /** Accesses to LDS up to this tick of the clock come before the wave's own. */
  Horizon,
  /** In its work-group. */
  Index,
  /** The byte addresses of its scratch and LDS, and the addresses of the marks and the shadow of that LDS, or 0. */
  Scratch,
  Lds,
  Marks,
  LdsShadow,
  /** Registers that were last found to lead to its scratch: their place, the offset they give, and five dwords. */
  TrustedPlace,
  TrustedOffset,
  Trusted,
  HasStored = Trusted + 5,
  /** How many of its stores it has not waited for, how many of those are to LDS, and by counter the latest. */
  PendingStores,
  PendingLdsStores,
  Pending,
  /** How many operations it has issued, by counter and by queue. */
  Counted = Pending + 8,
  Queued = Counted + 8,
  /** When the latest store by another wave of its work-group that it read as a flag was issued. */
  Observed = Queued + 21,
  /** In a work-group's first wave: the same for all its waves, and the stores of other work-groups. */
  GroupObserved,
  /** How many waves its work-group has. */
  GroupWaves,
  /** For each counter, when its last `DEPTH` operations are answered, in two dwords each. */
  Answers = 64,
  Size = Answers + 1024,
}

/** A region of global memory that the core may reach by itself. */
export enum Window {
  /** Two dwords: its address in the launch. */
  Base = 0,
  Bytes = 2,
  /** Its byte address here. */
  At,
  /** The address of its shadow, or 0 while nothing has stored to it. */
  Shadow,
  TakesStores,
  Size = 8,
}

/** What one instruction wrote to LDS or to global memory. Times are ticks of the clock. */
export enum Stored {
  /** Its `State.Serial`. */
  Wave,
  Record,
  Form,
  IssuedAt,
  /** When its wave had waited for it. */
  CompletedAt,
  /** How many barriers its wave had arrived at, at those two times. */
  IssuedPhase,
  CompletedPhase,
  /** The next that is pending on its counter, or the next that is free. */
  Next,
  /** Its queue, and how many operations that had taken with this one. */
  Queue,
  Place,
  Size,
}

/** The last store to each part of a region. Parts are dwords until some store needs them smaller. */
export enum Shadowed {
  /** From an offset to its part. */
  Shift,
  /** The address of the dword that says where its next page will be. */
  Pool,
  /** For each `PAGE` parts, the address of their stores, or 0. */
  Pages,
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
  /** Where the scratch of each of `Lanes` starts. */
  ScratchOffsets = Offsets + 64,
  /** For each value of four bits, four dwords of all ones or zeros. */
  Masks = ScratchOffsets + 64,
  /** Numbers the launches. */
  Launch = Masks + 64,
  /** By queue. */
  CounterOf,
  /** From here to `States`, a launch starts with zeros. Orders stores, waits and cache operations across waves. */
  Clock = CounterOf + 21,
  /** The mask that `Lanes` lists, and their number. */
  Listed,
  ListedCount = Listed + 2,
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
  /** Where the next page of a global shadow and the next store will be, and a store that is free again or 0. */
  NextPage,
  NextStore,
  FreeStore,
  /** The mask that `Quads` lists, and the byte address after the last. */
  QuadsOf,
  QuadsEnd = QuadsOf + 2,
  /** For SIMD code: the quads that it works on, and four copies of each scalar source, in two rows. */
  Quads = Lanes + 320,
  Splats = Quads + 128,
  Windows = Splats + 128,
  States = Windows + 512,
  /** What `findStores` lists. */
  Found = States + (1 << 18),
  Records = 3 << 20,
  Stores = Records + (1 << 24),
  StoresEnd = Stores + (15 << 18),
  Pages = StoresEnd,
  /** One access may pass it, by two pages a lane. */
  PagesEnd = Pages + (1 << 23),
  Arena = PagesEnd + (1 << 16),
}

export const WINDOWS = (At.States - At.Windows) / Window.Size;
export const MAX_RECORDS = (At.Stores - At.Records) / RECORD_DWORDS;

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
  OFFSETS = HEAP.subarray(At.Offsets, At.ScratchOffsets);
  for (let at = 0; at < 64; at++) HEAP[At.Masks + at] = -((at >> (2 + (at & 3))) & 1);
}

let arenaUsed = 0;

/** Ends the life of the last launch's regions. */
export function startLaunch(): void {
  HEAP.fill(0, At.Clock, At.States);
  HEAP[At.Launch]++;
  HEAP[At.NextPage] = At.Pages;
  HEAP[At.NextStore] = At.Stores;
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
