// Which value each register holds at one point of a block, and the search for free ones.

import { Feature } from "../../isa/features.ts";
import { Reg } from "../../isa/operand.ts";
import { maxVgprsForOccupancy, occupancy } from "../../isa/target.ts";
import { alignUp } from "../../numbers.ts";
import { isCalleeSaved, outlivesCall } from "../frame.ts";
import type { MachineFunction, Temp } from "../mir.ts";
import type { Timeline } from "./timeline.ts";

export const CODES = Reg.A0 + 256;
/** A file has at most 256 registers, which start at a multiple of that. */
const SIZE = 256;
const WORDS = SIZE / 32;

/** In place of the position until which a register is needed: it may break a promise, or even wait for a load. */
export const ANY_PROMISE = 1;
const ANY_LOAD = 0;

const wordOf = (code: number): number => (code >> 5) & (WORDS - 1);

const CALLEE_SAVED = new Int32Array(CODES / 32);
for (let code = 0; code < Reg.V0 + SIZE; code++) if (isCalleeSaved(code)) CALLEE_SAVED[code >> 5] |= 1 << code;

/** By `Reg` code: the position at which a tuple or a phi will want it. Each file clears its own part. */
const promisedFor = new Int32Array(CODES);

/** By `Reg` code: until when a load is on its way to it, though nothing will use that dword. */
const busyUntil = new Int32Array(CODES);

/** One register file. Registers are `Reg` codes. */
export class RegisterFile {
  readonly first: number;
  /** One past the last numbered register that may be used. */
  readonly end: number;
  /** One past the highest numbered register that has been used. */
  used: number;
  /** Callee-saved registers would have to be saved. */
  readonly avoidsSaved: boolean;
  /** One past the registers that cost no wave. */
  readonly roomy: number;
  /** Registers below this cost nothing: the function needs that many anyway. */
  private readonly wanted: number;
  /** Up to here a tuple takes new registers rather than move other values aside. */
  private readonly growthLimit: number;
  private readonly holders: (Temp | null)[];
  private readonly blocked = new Int32Array(WORDS).fill(-1);
  private readonly taken = new Int32Array(WORDS);
  private readonly written = new Int32Array(WORDS);
  private readonly time: Timeline;
  private readonly isScalar: boolean;
  private readonly alignsPairs: boolean;

  /** It has `count` registers from `first` on, and `demand` values are live at most. */
  constructor({ frame, target }: MachineFunction, time: Timeline, first: number, count: number, demand: number) {
    this.time = time;
    this.isScalar = first < Reg.V0;
    this.first = first;
    this.end = first + count;
    this.used = first;
    this.wanted = first + demand;
    const sameOccupancy = maxVgprsForOccupancy(target, occupancy(target, demand, 0));
    this.roomy = this.isScalar ? this.end : first + Math.min(sameOccupancy, count);
    this.growthLimit = this.isScalar ? this.end : Math.min(this.roomy, first + demand + 2 + (demand >> 3));
    this.alignsPairs = this.isScalar || target.has(Feature.AlignedVgprs);
    this.avoidsSaved = !frame.isKernel;
    this.holders = new Array(this.isScalar ? Reg.VccHi + 1 : SIZE);
    promisedFor.fill(0, first, first + this.holders.length);
    busyUntil.fill(0, first, first + this.holders.length);
    for (let code = first; code < this.end; code++) {
      if (frame.isAllocatable(code)) this.blocked[wordOf(code)] &= ~(1 << code);
    }
    if (this.isScalar) this.blocked[wordOf(Reg.VccLo)] &= ~(3 << Reg.VccLo);
  }

  /** One past the registers that cost nothing. */
  get cheap(): number {
    return Math.min(Math.max(this.wanted, this.used), this.end);
  }

  /** One past the registers that cost less than a move. */
  get limit(): number {
    return Math.min(Math.max(this.growthLimit, this.cheap), this.end);
  }

  clear(): void {
    for (let word = 0; word < WORDS; word++) this.taken[word] = this.blocked[word];
  }

  private contains(code: number): boolean {
    return code >> 8 === this.first >> 8;
  }

  isFree(code: number): boolean {
    return this.contains(code) && (this.taken[wordOf(code)] & (1 << code)) === 0;
  }

  isBlocked(code: number): boolean {
    return !this.contains(code) || (this.blocked[wordOf(code)] & (1 << code)) !== 0;
  }

  /** Whether a value that stayed there until that position would be in the way. */
  isPromisedBefore(code: number, position: number): boolean {
    const { now } = this.time;
    return (
      (promisedFor[code] > now && promisedFor[code] < position) || (busyUntil[code] > now && position !== ANY_LOAD)
    );
  }

  wasWritten(code: number): boolean {
    return (this.written[wordOf(code)] & (1 << code)) !== 0;
  }

  holder(code: number): Temp | null {
    const word = wordOf(code);
    const isHeld = this.contains(code) && (this.taken[word] & ~this.blocked[word] & (1 << code)) !== 0;
    return isHeld ? this.holders[code & (SIZE - 1)] : null;
  }

  take(code: number, temp: Temp): void {
    this.taken[wordOf(code)] |= 1 << code;
    this.written[wordOf(code)] |= 1 << code;
    this.holders[code & (SIZE - 1)] = temp;
    temp.reg = code;
    if (code >= this.used && code < this.end) this.used = code + 1;
  }

  free(code: number): void {
    this.taken[wordOf(code)] &= ~(1 << code) | this.blocked[wordOf(code)];
  }

  /** Keeps a register, where possible, for a value that starts at a later position. */
  promise(code: number, position: number): void {
    if (promisedFor[code] <= this.time.now || promisedFor[code] > position) promisedFor[code] = position;
  }

  /** To write it before that position would be to wait for a load. */
  markBusy(code: number, position: number): void {
    busyUntil[code] = position;
  }

  isBusy(code: number): boolean {
    return busyUntil[code] > this.time.now;
  }

  alignment(dwords: number): number {
    if (dwords === 1 || !this.alignsPairs) return 1;
    return dwords > 2 && this.isScalar ? 4 : 2;
  }

  /** Whether a tuple may start there, whatever the registers hold. */
  fits(start: number, dwords: number): boolean {
    if ((start & (this.alignment(dwords) - 1)) !== 0) return false;
    if (start + dwords > this.end) return this.isScalar && start === Reg.VccLo && dwords <= 2;
    for (let code = start; code < start + dwords; code++) if (this.isBlocked(code)) return false;
    return true;
  }

  /** The best free register for a value, or -1. One that crosses a call gets a callee-saved one if there is any. */
  findOne(temp: Temp): number {
    const until = this.time.endOf(temp);
    let code = -1;
    if (temp.crossesCall || this.avoidsSaved) code = this.lowest(temp.crossesCall ? ~0 : 0, true, this.end, until);
    if (code < 0) code = this.lowest(0, false, this.limit, until);
    if (code < 0) code = this.lowest(0, false, Math.max(this.roomy, this.limit), ANY_PROMISE);
    return code >= 0 ? code : this.lowest(0, false, this.end, ANY_LOAD);
  }

  /** A free register that outlives a call with so many VGPRs of results. */
  findSaved(results: number): number {
    for (let code = this.first; code < this.end; code++)
      if (outlivesCall(code, results) && this.isFree(code)) return code;
    return -1;
  }

  private lowest(savedBits: number, bySaved: boolean, limit: number, until: number): number {
    for (let base = this.first & ~31; base < limit; base += 32) {
      let free = ~this.taken[wordOf(base)];
      if (bySaved) free &= ~(CALLEE_SAVED[base >> 5] ^ savedBits);
      for (; free !== 0; free &= free - 1) {
        const code = base + 31 - Math.clz32(free & -free);
        if (code >= limit) return -1;
        if (!this.isPromisedBefore(code, until)) return code;
      }
    }
    return -1;
  }

  /** The lowest run of registers below `limit` that are free until a position, or -1. */
  findRun(dwords: number, limit: number, until: number): number {
    const step = this.alignment(dwords);
    let start = this.first;
    for (let code = start; start + dwords <= limit; code++) {
      if (!this.isFree(code) || this.isPromisedBefore(code, until)) {
        start = alignUp(code + 1, step);
        code = start - 1;
      } else if (code === start + dwords - 1) {
        return start;
      }
    }
    return -1;
  }
}
