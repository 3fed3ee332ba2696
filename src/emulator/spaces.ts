// Finds where each listed lane's access lands in global memory, LDS or scratch, checks it, and has it done.

import { alignUp, hex } from "../numbers.ts";
import { At, HEAP, State, Window } from "./core/heap.ts";
import { core } from "./core/index.ts";
import { halt } from "./findings.ts";
import type { Region } from "./memory.ts";
import { checkRaces } from "./races.ts";
import { writeAddress } from "./registers.ts";
import type { Step } from "./step.ts";
import { Direction, LANES, move, OFFSETS, type Transfer } from "./transfer.ts";
import { judgeGlobalRead, judgeLdsRead, Store } from "./visibility.ts";
import type { Wave } from "./wave.ts";

/** The global address of each of `LANES`. */
export const ADDRESSES = new Float64Array(64);

/** Whether a load that passes the end stays in an aligned block with a valid byte. */
export const overrunsHarmlessly = (offset: number, size: number, block: number, limit: number): boolean =>
  offset >= 0 && offset + size <= alignUp(limit, block);

function checkEdge(wave: Wave, step: Step, transfer: Transfer, index: number, offset: number, space: Space): void {
  const { direction, size, block, alignment } = transfer;
  const isAligned = offset % alignment === 0;
  if (direction === Direction.Load && isAligned && overrunsHarmlessly(offset, size, block, space.size)) return;
  const fault = isAligned ? `which has ${space.size} bytes` : `which is not a multiple of ${alignment}`;
  const place =
    Math.abs(offset) > 2 ** 31
      ? `${hex(ADDRESSES[index])}, outside every buffer`
      : `offset ${offset} of ${space.name}, ${fault}`;
  halt(
    "access",
    wave,
    step,
    `lane ${LANES[index]} ${direction === Direction.Load ? "reads" : "writes"} ${size} bytes at ${place}`,
  );
}

/** What an access must stay within. */
export interface Space {
  readonly name: string;
  readonly size: number;
}

/** While a region's window is open, the core loads from it by itself. */
function setWindow({ base, size, at }: Region, isOpen: boolean): void {
  const window = core.windowOf(base, base / 2 ** 32);
  writeAddress(window + Window.Base, base);
  HEAP[window + Window.Bytes] = isOpen ? size : 0;
  HEAP[window + Window.At] = at;
}

export function accessGlobal(wave: Wave, step: Step, transfer: Transfer, from: number, to: number): void {
  const { size, direction } = transfer;
  const addresses = ADDRESSES;
  const offsets = OFFSETS;
  const misalignment = transfer.alignment - 1;
  for (let start = from, end = from; start < to; start = end) {
    const region = wave.dispatch.memory.nearest(addresses[start]);
    const { base, shadow } = region;
    const last = region.size - size;
    for (; end < to; end++) {
      const offset = addresses[end] - base;
      if (offset < 0 || offset > last || (offset & misalignment) !== 0) {
        if (end > start) break;
        checkEdge(wave, step, transfer, end, offset, region);
      }
      offsets[end] = offset;
    }
    if (shadow.isEmpty) setWindow(region, direction === Direction.Load);
    else if (direction !== Direction.Store) judgeReads(wave, step, transfer, region, start, end);
    if (direction !== Direction.Load) {
      if (!region.writable) halt("access", wave, step, `it writes to ${region.name}, which is read-only`);
      wave.globalStore ??= new Store(wave, step, transfer, false);
      const pages = shadow.pageCount;
      shadow.record(offsets, start, end, size, wave.globalStore);
      wave.dispatch.memory.countStore(shadow.pageCount - pages);
      wave.dispatch.watcher?.(wave, step, transfer, region, start, end);
    }
    move(wave.base, transfer, region, start, end);
  }
}

/** An access to LDS or scratch: unless `row` is -1, that register times `scale` is added to each lane's offset. */
export interface Local {
  readonly transfer: Transfer;
  readonly row: number;
  readonly scale: number;
}

/** Each lane has a space of its own if `stride` isn't 0. */
function placeOffsets(
  wave: Wave,
  step: Step,
  access: Local,
  start: number,
  from: number,
  to: number,
  space: Space,
  stride: number,
): void {
  const { transfer, row } = access;
  const at = wave.base + Math.max(row, 0);
  const scale = row < 0 ? 0 : access.scale;
  const last = space.size - transfer.size;
  for (let index = from; index < to; index++) {
    index = core.placeLanes(at, scale, start, stride, last, transfer.alignment - 1, index, to);
    if (index < to) checkEdge(wave, step, transfer, index, (OFFSETS[index] - LANES[index] * stride) | 0, space);
  }
}

export function accessLds(wave: Wave, step: Step, access: Local, start: number, from: number, to: number): void {
  const { group } = wave;
  const lds = group.lds!;
  const { transfer } = access;
  const { size, direction } = transfer;
  placeOffsets(wave, step, access, start | 0, from, to, lds, 0);
  if (group.waves.length > 1 && from < to) {
    const needsJudging =
      direction === Direction.Atomic || (direction === Direction.Load && HEAP[At.HasLateLdsStore] !== 0);
    if (needsJudging) judgeReads(wave, step, transfer, lds, from, to);
    checkRaces(wave, step, transfer, from, to);
    if (direction !== Direction.Load) {
      wave.ldsStore ??= new Store(wave, step, transfer, true);
      lds.shadow.record(OFFSETS, from, to, size, wave.ldsStore);
    }
  }
  move(wave.base, transfer, lds, from, to);
}

/** The core reaches scratch by itself while the four registers at `place`, and `offset`, stay as they were checked. */
export function trustScratch({ at, base }: Wave, place: number, offset: number, start: number): void {
  HEAP.copyWithin(at + State.Trusted, base + place, base + place + 4);
  HEAP[at + State.Trusted + 4] = offset;
  HEAP[at + State.TrustedPlace] = place;
  HEAP[at + State.TrustedOffset] = start;
}

export function accessScratch(wave: Wave, step: Step, access: Local, start: number, from: number, to: number): void {
  const { laneScratch, scratchStride } = wave.dispatch;
  placeOffsets(wave, step, access, start | 0, from, to, laneScratch, scratchStride);
  if (wave.scratch !== null) move(wave.base, access.transfer, wave.scratch, from, to);
}

function judgeReads(wave: Wave, step: Step, transfer: Transfer, region: Region, from: number, to: number): void {
  const { shadow } = region;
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
