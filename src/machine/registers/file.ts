// Which value each register holds at one point of a block, and the search for free ones.

import { Feature } from "../../isa/features.ts";
import { Reg } from "../../isa/operand.ts";
import { alignUp } from "../../object/elf.ts";
import { isCalleeSaved } from "../frame.ts";
import { Bank, type MachineFunction, type Temp } from "../mir.ts";

const CODES = Reg.V0 + 256;
const WORDS = CODES / 32;

const CALLEE_SAVED = new Int32Array(WORDS);
for (let code = 0; code < CODES; code++) if (isCalleeSaved(code)) CALLEE_SAVED[code >> 5] |= 1 << code;

/** One register file. Its bit sets and `holders` are indexed by `Reg` code. */
export class RegisterFile {
  readonly first: number;
  /** One past the last numbered register that may be used. */
  readonly end: number;
  /** One past the highest numbered register that has been used. */
  used: number;
  /** Registers below this cost nothing: the function needs that many anyway. */
  wanted: number;
  readonly holders: (Temp | null)[] = new Array(CODES).fill(null);
  private readonly blocked = new Int32Array(WORDS);
  private readonly taken = new Int32Array(WORDS);
  /** Kept, where possible, for the parts of a tuple that are still to come. */
  private readonly promised = new Int32Array(WORDS);
  private readonly written = new Int32Array(WORDS);
  private readonly bank: Bank;
  private readonly alignsPairs: boolean;
  /** Callee-saved registers would have to be saved. */
  private readonly avoidsSaved: boolean;

  constructor(fn: MachineFunction, bank: Bank) {
    const { frame } = fn;
    this.bank = bank;
    this.first = bank === Bank.Vector ? Reg.V0 : 0;
    this.end = this.first + (bank === Bank.Vector ? frame.maxVgprs : frame.maxSgprs);
    this.used = this.first;
    this.wanted = this.first + (bank === Bank.Vector ? fn.vectorDemand : fn.scalarDemand + 8);
    this.alignsPairs = bank === Bank.Scalar || fn.target.has(Feature.AlignedVgprs);
    this.avoidsSaved = !frame.isKernel;
    this.blocked.fill(-1);
    for (let code = this.first; code < this.end; code++) {
      if (frame.isAllocatable(code)) this.blocked[code >> 5] &= ~(1 << code);
    }
    if (bank === Bank.Scalar) this.blocked[Reg.VccLo >> 5] &= ~(3 << Reg.VccLo);
  }

  clear(): void {
    for (let word = this.first >> 5; word < (this.bank === Bank.Vector ? WORDS : 4); word++) {
      this.taken[word] = this.blocked[word];
      this.promised[word] = 0;
    }
  }

  isFree(code: number): boolean {
    return code >= this.first && code < CODES && (this.taken[code >> 5] & (1 << code)) === 0;
  }

  isBlocked(code: number): boolean {
    return code < this.first || code >= CODES || (this.blocked[code >> 5] & (1 << code)) !== 0;
  }

  isPromised(code: number): boolean {
    return (this.promised[code >> 5] & (1 << code)) !== 0;
  }

  wasWritten(code: number): boolean {
    return (this.written[code >> 5] & (1 << code)) !== 0;
  }

  holder(code: number): Temp | null {
    return this.isFree(code) || this.isBlocked(code) ? null : this.holders[code];
  }

  take(code: number, temp: Temp): void {
    const bit = 1 << code;
    this.taken[code >> 5] |= bit;
    this.written[code >> 5] |= bit;
    this.promised[code >> 5] &= ~bit;
    this.holders[code] = temp;
    temp.reg = code;
    if (code >= this.used && code < this.end) this.used = code + 1;
  }

  free(code: number): void {
    this.taken[code >> 5] &= ~(1 << code) | this.blocked[code >> 5];
  }

  promise(code: number): void {
    this.promised[code >> 5] |= 1 << code;
  }

  alignment(dwords: number): number {
    if (dwords === 1 || !this.alignsPairs) return 1;
    return dwords > 2 && this.bank === Bank.Scalar ? 4 : 2;
  }

  /** Whether a tuple may start there, whatever the registers hold. */
  fits(start: number, dwords: number): boolean {
    if ((start & (this.alignment(dwords) - 1)) !== 0) return false;
    if (start + dwords > this.end) return this.bank === Bank.Scalar && start === Reg.VccLo && dwords <= 2;
    for (let code = start; code < start + dwords; code++) if (this.isBlocked(code)) return false;
    return true;
  }

  /** The best free register, or -1. With `saved`, a callee-saved one if there is any. */
  findOne(saved: boolean): number {
    let code = -1;
    if (saved || this.avoidsSaved) code = this.lowest(saved ? ~0 : 0, true, this.end, true);
    if (code < 0) code = this.lowest(0, false, Math.max(this.wanted, this.used), true);
    return code >= 0 ? code : this.lowest(0, false, this.end, false);
  }

  findSaved(): number {
    return this.lowest(~0, true, this.end, false);
  }

  private lowest(savedBits: number, bySaved: boolean, limit: number, keepPromises: boolean): number {
    const end = Math.min(limit, this.end);
    for (let word = this.first >> 5; word << 5 < end; word++) {
      let free = ~this.taken[word];
      if (keepPromises) free &= ~this.promised[word];
      if (bySaved) free &= ~(CALLEE_SAVED[word] ^ savedBits);
      if (free === 0) continue;
      const code = (word << 5) + 31 - Math.clz32(free & -free);
      return code < end ? code : -1;
    }
    return -1;
  }

  /** The lowest run of free registers that ends by `limit`, or -1. */
  findRun(dwords: number, limit: number, keepPromises: boolean): number {
    const step = this.alignment(dwords);
    const end = Math.min(limit, this.end);
    let start = this.first;
    for (let code = start; start + dwords <= end; code++) {
      if (!this.isFree(code) || (keepPromises && this.isPromised(code))) {
        start = alignUp(code + 1, step);
        code = start - 1;
      } else if (code === start + dwords - 1) {
        return start;
      }
    }
    return -1;
  }
}
