// Moves data between vector registers and memory, for the lanes in `LANES` and at the offsets in `OFFSETS`.
import type { Atomic } from "./atomics.ts";
import { extra } from "./meanings/table.ts";
import { REGISTERS, ROW, Slot } from "./registers.ts";
import { Reach } from "./visibility.ts";
import type { Wave } from "./wave.ts";

export const LANES = new Int32Array(64);
export const OFFSETS = new Int32Array(64);

export enum Direction {
  Load,
  Store,
  Atomic,
}

/** Which bits of a register a narrow access uses. */
export enum Part {
  Whole,
  Lower,
  Upper,
}

export class Transfer {
  direction = Direction.Load;
  size = 4;
  /** A load may run past its region within an aligned block of this many bytes. */
  block = 4;
  /** What the address must be a multiple of. */
  alignment = 1;
  signed = false;
  part = Part.Whole;
  /** A load into one half clears the other. */
  clearsHalf = false;
  /** Places, or -1. */
  dst = -1;
  data = -1;
  secondData = -1;
  atomic: Atomic | null = null;
  reach = Reach.Own;

  /** The same access to other registers. */
  with(changes: Partial<Transfer>): Transfer {
    return Object.assign(new Transfer(), this, changes);
  }
}

/** The mask that `LANES` lists. Exec seldom changes from one access to the next. */
const listed = { low: 0, high: 0, count: 0 };

/** Fills `LANES` from a mask, by default exec, and returns their number. */
export function listLanes({ base, halves }: Wave, mask: number = Slot.Exec): number {
  const low = REGISTERS[base + mask];
  const high = halves === 2 ? REGISTERS[base + mask + 1] : 0;
  if (low === listed.low && high === listed.high) return listed.count;
  const lanes = LANES;
  let count = 0;
  for (let rest = low; rest !== 0; rest &= rest - 1) lanes[count++] = 31 - Math.clz32(rest & -rest);
  for (let rest = high; rest !== 0; rest &= rest - 1) lanes[count++] = 63 - Math.clz32(rest & -rest);
  listed.low = low;
  listed.high = high;
  listed.count = count;
  return count;
}

export function move(base: number, transfer: Transfer, view: DataView, from: number, to: number): void {
  const { direction, size } = transfer;
  if (direction === Direction.Atomic) update(base, transfer, view, from, to);
  else if (direction === Direction.Store && size < 4) storeNarrow(base, transfer, view, from, to);
  else if (direction === Direction.Store) storeDwords(base + transfer.data, size, view, from, to);
  else if (size < 4) loadNarrow(base, transfer, view, from, to);
  else loadDwords(base + transfer.dst, size, view, from, to);
}

// These loops name their arrays locally, which spares the engine a check of each on every lane.

function loadDwords(first: number, size: number, view: DataView, from: number, to: number): void {
  const registers = REGISTERS;
  const lanes = LANES;
  const offsets = OFFSETS;
  for (let byte = 0, row = first; byte < size; byte += 4, row += ROW) {
    for (let index = from; index < to; index++)
      registers[row + lanes[index]] = view.getInt32(offsets[index] + byte, true);
  }
}

function storeDwords(first: number, size: number, view: DataView, from: number, to: number): void {
  const registers = REGISTERS;
  const lanes = LANES;
  const offsets = OFFSETS;
  for (let byte = 0, row = first; byte < size; byte += 4, row += ROW) {
    for (let index = from; index < to; index++)
      view.setInt32(offsets[index] + byte, registers[row + lanes[index]], true);
  }
}

/** The bits of its destination that a load leaves alone. */
export function keptBits({ part, clearsHalf }: Transfer): number {
  return part === Part.Whole || clearsHalf ? 0 : part === Part.Lower ? ~0xffff : 0xffff;
}

function loadNarrow(base: number, transfer: Transfer, view: DataView, from: number, to: number): void {
  const { size, signed, part } = transfer;
  const registers = REGISTERS;
  const lanes = LANES;
  const offsets = OFFSETS;
  const row = base + transfer.dst;
  const mask = signed ? (part === Part.Whole ? -1 : 0xffff) : size === 1 ? 0xff : 0xffff;
  const shift = part === Part.Upper ? 16 : 0;
  const kept = keptBits(transfer);
  for (let index = from; index < to; index++) {
    const at = row + lanes[index];
    const value = size === 1 ? view.getInt8(offsets[index]) : view.getInt16(offsets[index], true);
    registers[at] = (registers[at] & kept) | ((value & mask) << shift);
  }
}

function storeNarrow(base: number, transfer: Transfer, view: DataView, from: number, to: number): void {
  const shift = transfer.part === Part.Upper ? 16 : 0;
  for (let index = from; index < to; index++) {
    const value = REGISTERS[base + transfer.data + LANES[index]] >> shift;
    if (transfer.size === 1) view.setInt8(OFFSETS[index], value);
    else view.setInt16(OFFSETS[index], value, true);
  }
}

function update(base: number, transfer: Transfer, view: DataView, from: number, to: number): void {
  const { dst, data, secondData } = transfer;
  const isWide = transfer.size === 8;
  const signs = transfer.signed ? -1 : 0;
  for (let index = from; index < to; index++) {
    const offset = OFFSETS[index];
    const lane = base + LANES[index];
    const low = view.getInt32(offset, true);
    const high = isWide ? view.getInt32(offset + 4, true) : (low >> 31) & signs;
    const aLow = data < 0 ? 1 : REGISTERS[lane + data];
    const aHigh = isWide && data >= 0 ? REGISTERS[lane + data + ROW] : (aLow >> 31) & signs;
    const bLow = secondData < 0 ? 0 : REGISTERS[lane + secondData];
    const bHigh = isWide && secondData >= 0 ? REGISTERS[lane + secondData + ROW] : 0;
    view.setInt32(offset, transfer.atomic!(low, high, aLow, aHigh, bLow, bHigh), true);
    if (isWide) view.setInt32(offset + 4, extra.high, true);
    if (dst < 0) continue;
    REGISTERS[lane + dst] = low;
    if (isWide) REGISTERS[lane + dst + ROW] = high;
  }
}
