// Moves data between vector registers and memory. An instruction lists its lanes and their addresses here first.
import type { Atomic } from "./atomics.ts";
import { halt, hex } from "./findings.ts";
import { extra } from "./meanings/table.ts";
import type { Region } from "./memory.ts";
import { REGISTERS, ROW, Slot } from "./registers.ts";
import type { Step } from "./step.ts";
import { judgeGlobalRead, judgeLdsRead, Reach, Store } from "./visibility.ts";
import type { Wave } from "./wave.ts";

export const LANES = new Int32Array(64);
/** For LDS and scratch, offsets. */
export const ADDRESSES = new Float64Array(64);
const OFFSETS = new Int32Array(64);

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

/** Fills `LANES` from exec, and returns their number. */
export function listLanes(wave: Wave): number {
  let count = 0;
  for (let half = 0; half < wave.halves; half++) {
    for (let lane = half << 5, rest = REGISTERS[wave.base + Slot.Exec + half]; rest !== 0; lane++, rest >>>= 1) {
      if (rest & 1) LANES[count++] = lane;
    }
  }
  return count;
}

/** Whether a load that passes the end stays in an aligned block with a valid byte. */
export const overrunsHarmlessly = (offset: number, size: number, block: number, limit: number): boolean =>
  offset >= 0 && offset + size <= Math.ceil(limit / block) * block;

function checkEdge(
  wave: Wave,
  step: Step,
  transfer: Transfer,
  index: number,
  offset: number,
  limit: number,
  name: string,
) {
  const { direction, size, block, alignment } = transfer;
  if (direction === Direction.Load && offset % alignment === 0 && overrunsHarmlessly(offset, size, block, limit))
    return;
  const access = `lane ${LANES[index]} ${direction === Direction.Load ? "reads" : "writes"} ${size} bytes at`;
  if (Math.abs(offset) > 2 ** 31)
    halt("access", wave, step, `${access} ${hex(ADDRESSES[index])}, outside every buffer`);
  const fault = offset % alignment !== 0 ? `which is not a multiple of ${alignment}` : `which has ${limit} bytes`;
  halt("access", wave, step, `${access} offset ${offset} of ${name}, ${fault}`);
}

export function accessGlobal(wave: Wave, step: Step, transfer: Transfer, from: number, to: number): void {
  const { size, direction } = transfer;
  const misalignment = transfer.alignment - 1;
  for (let start = from, end = from; start < to; start = end) {
    const region = wave.dispatch.memory.nearest(ADDRESSES[start]);
    const last = region.size - size;
    for (; end < to; end++) {
      const offset = ADDRESSES[end] - region.base;
      if (offset < 0 || offset > last || (offset & misalignment) !== 0) {
        if (end > start) break;
        checkEdge(wave, step, transfer, end, offset, region.size, region.name);
      }
      OFFSETS[end] = offset;
    }
    if (direction !== Direction.Load && !region.writable)
      halt("access", wave, step, `writes to ${region.name}, which is read-only`);
    if (direction !== Direction.Store) judgeReads(wave, step, transfer, region, start, end);
    if (direction !== Direction.Load) {
      wave.globalStore ??= new Store(wave, step, transfer.reach, direction === Direction.Atomic);
      for (let index = start; index < end; index++) region.shadow.record(OFFSETS[index], size, wave.globalStore);
    }
    move(wave.base, transfer, region.view, start, end);
  }
}

/** Sets `OFFSETS` for a space of `limit` bytes, of which each lane has its own if `stride` isn't 0. */
function placeOffsets(
  wave: Wave,
  step: Step,
  transfer: Transfer,
  from: number,
  to: number,
  limit: number,
  stride: number,
) {
  const last = limit - transfer.size;
  const misalignment = transfer.alignment - 1;
  for (let index = from; index < to; index++) {
    const offset = ADDRESSES[index] | 0;
    if (offset < 0 || offset > last || (offset & misalignment) !== 0) {
      checkEdge(wave, step, transfer, index, offset, limit, stride === 0 ? "LDS" : "scratch");
    }
    OFFSETS[index] = offset + Math.imul(LANES[index], stride);
  }
}

export function accessLds(wave: Wave, step: Step, transfer: Transfer, from: number, to: number): void {
  const { waves } = wave.group;
  const lds = wave.group.lds!;
  const { size, direction } = transfer;
  placeOffsets(wave, step, transfer, from, to, lds.size, 0);
  if (waves.length > 1 && from < to) {
    if (direction !== Direction.Store) judgeReads(wave, step, transfer, lds, from, to);
    if (direction !== Direction.Load) {
      wave.ldsStore ??= new Store(wave, step, Reach.Workgroup, direction === Direction.Atomic);
      for (let index = from; index < to; index++) lds.shadow.record(OFFSETS[index], size, wave.ldsStore);
    }
  }
  move(wave.base, transfer, lds.view, from, to);
}

export function accessScratch(wave: Wave, step: Step, transfer: Transfer, from: number, to: number): void {
  const { scratchBytes, scratchStride } = wave.dispatch;
  placeOffsets(wave, step, transfer, from, to, scratchBytes, scratchStride);
  if (wave.scratch !== null) move(wave.base, transfer, wave.scratch.view, from, to);
}

function judgeReads(wave: Wave, step: Step, transfer: Transfer, region: Region, from: number, to: number): void {
  const { shadow } = region;
  if (shadow.isEmpty) return;
  const isLds = region === wave.group.lds;
  let judged: Store | null = null;
  for (let index = from; index < to; index++) {
    const last = (OFFSETS[index] + transfer.size - 1) >> shadow.shift;
    for (let part = OFFSETS[index] >> shadow.shift; part <= last; part++) {
      const store = shadow.get(part);
      if (store === judged || store === null || store.wave === wave) continue;
      judged = store;
      if (isLds) judgeLdsRead(wave, step, store, transfer.direction === Direction.Atomic);
      else judgeGlobalRead(wave, step, store, transfer.reach);
    }
  }
}

function move(base: number, transfer: Transfer, view: DataView, from: number, to: number): void {
  const { direction, size } = transfer;
  if (direction === Direction.Atomic) update(base, transfer, view, from, to);
  else if (size < 4) (direction === Direction.Load ? loadNarrow : storeNarrow)(base, transfer, view, from, to);
  else if (direction === Direction.Load) loadDwords(base + transfer.dst, size, view, from, to);
  else storeDwords(base + transfer.data, size, view, from, to);
}

function loadDwords(first: number, size: number, view: DataView, from: number, to: number): void {
  for (let byte = 0, row = first; byte < size; byte += 4, row += ROW) {
    for (let index = from; index < to; index++)
      REGISTERS[row + LANES[index]] = view.getInt32(OFFSETS[index] + byte, true);
  }
}

/** Lane by lane, so that where lanes overlap, the last one's whole value stays. */
function storeDwords(first: number, size: number, view: DataView, from: number, to: number): void {
  for (let index = from; index < to; index++) {
    for (let byte = 0, at = first + LANES[index]; byte < size; byte += 4, at += ROW) {
      view.setInt32(OFFSETS[index] + byte, REGISTERS[at], true);
    }
  }
}

function loadNarrow(base: number, transfer: Transfer, view: DataView, from: number, to: number): void {
  const { size, signed } = transfer;
  const mask = signed ? -1 : size === 1 ? 0xff : 0xffff;
  for (let index = from; index < to; index++) {
    const value = size === 1 ? view.getInt8(OFFSETS[index]) : view.getInt16(OFFSETS[index], true);
    deliver(base + transfer.dst + LANES[index], transfer, value & mask);
  }
}

/** Puts a loaded value in its part of a register. */
export function deliver(at: number, { part, clearsHalf }: Transfer, value: number): void {
  const old = clearsHalf ? 0 : REGISTERS[at];
  if (part === Part.Whole) REGISTERS[at] = value;
  else REGISTERS[at] = part === Part.Lower ? (old & ~0xffff) | (value & 0xffff) : (old & 0xffff) | (value << 16);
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
