// Finds where each listed lane's access lands in global memory, LDS or scratch, checks it, and has it done.

import type { Instruction } from "../isa/instruction.ts";
import { Queue, queuesOf } from "../isa/sync/index.ts";
import type { Target } from "../isa/target.ts";
import { alignUp, hex } from "../numbers.ts";
import { At, HEAP, State, Window } from "./core/heap.ts";
import { core } from "./core/index.ts";
import { Form } from "./core/memory.ts";
import type { Dispatch } from "./dispatch.ts";
import { halt } from "./findings.ts";
import type { Region } from "./memory.ts";
import { checkRaces } from "./races.ts";
import { writeAddress } from "./registers.ts";
import type { Shadow } from "./shadow.ts";
import type { Step } from "./step.ts";
import { Direction, formOf, LANES, move, OFFSETS, type Transfer } from "./transfer.ts";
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

/** Lets the core reach a region by itself. */
export function openWindow({ base, size, at, shadow }: Region, { watcher }: Dispatch): void {
  const window = core.windowOf(base, base / 2 ** 32);
  writeAddress(window + Window.Base, base);
  HEAP[window + Window.Bytes] = size;
  HEAP[window + Window.At] = at;
  HEAP[window + Window.Shadow] = shadow?.at ?? 0;
  HEAP[window + Window.TakesStores] = Number(shadow !== null && watcher === null);
}

/** The other queues wait for sources to be read. */
export const ANSWERED_QUEUES = (1 << Queue.ColorExport) - 1;
const LDS_QUEUES = (1 << Queue.Lds) | (1 << Queue.FlatLds);

/** -1 for gfx1250's asynchronous operations: only the program waits for them, and the checker doesn't follow it there. */
export function storeQueueOf(instruction: Instruction, target: Target, isLds: boolean): number {
  const all = queuesOf(instruction, target) & ANSWERED_QUEUES;
  // A copy into LDS counts as its load does.
  const queues = isLds ? all & LDS_QUEUES || all : all & ~LDS_QUEUES;
  return 31 - Math.clz32(queues & -queues);
}

function recordStore(wave: Wave, step: Step, transfer: Transfer, shadow: Shadow, from: number, to: number): void {
  const { shadows, kernel } = wave.dispatch;
  const form = formOf(transfer) | (shadow.isLds ? Form.Lds : 0);
  const queue = storeQueueOf(step.instruction, kernel.target, shadow.isLds);
  shadows.makeRoom(shadow, form, from, to);
  core.recordStore(shadow.at, core.openStore(step.record, wave.at, form, queue), from, to);
}

export function accessGlobal(wave: Wave, step: Step, transfer: Transfer, from: number, to: number): void {
  const { size, direction } = transfer;
  const { dispatch } = wave;
  const addresses = ADDRESSES;
  const offsets = OFFSETS;
  const misalignment = transfer.alignment - 1;
  for (let start = from, end = from; start < to; start = end) {
    const region = dispatch.memory.nearest(addresses[start]);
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
    if (shadow !== null && direction !== Direction.Store) judgeReads(wave, step, transfer, shadow, start, end);
    if (direction !== Direction.Load) {
      if (!region.writable) halt("access", wave, step, `it writes to ${region.name}, which is read-only`);
      region.shadow ??= dispatch.shadows.add(region, false);
      recordStore(wave, step, transfer, region.shadow, start, end);
      dispatch.watcher?.(wave, step, transfer, region, start, end);
    }
    openWindow(region, dispatch);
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
  const lds = wave.group.lds!;
  const { shadow } = lds;
  const { transfer } = access;
  const { direction } = transfer;
  placeOffsets(wave, step, access, start | 0, from, to, lds, 0);
  if (shadow !== null && from < to) {
    const needsJudging =
      direction === Direction.Atomic || (direction === Direction.Load && HEAP[At.HasLateLdsStore] !== 0);
    if (needsJudging) judgeReads(wave, step, transfer, shadow, from, to);
    checkRaces(wave, step, transfer, from, to);
    if (direction !== Direction.Load) recordStore(wave, step, transfer, shadow, from, to);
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

function judgeReads(wave: Wave, step: Step, transfer: Transfer, shadow: Shadow, from: number, to: number): void {
  const count = core.findStores(shadow.at, wave.serial, transfer.size, from, to);
  for (let index = 0; index < count; index++) {
    const store = new Store(HEAP[At.Found + index], wave.dispatch.shadows);
    if (shadow.isLds) judgeLdsRead(wave, step, store, transfer.direction === Direction.Atomic);
    else judgeGlobalRead(wave, step, store, transfer.reach);
  }
}
