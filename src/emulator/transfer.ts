// Moves data between vector registers and memory, for the lanes in `LANES` and at the offsets in `OFFSETS`.
import type { Atomic } from "./atomics.ts";
import { Update } from "./core/atomics.ts";
import { At, LANES, OFFSETS } from "./core/heap.ts";
import { core } from "./core/index.ts";
import { Form } from "./core/memory.ts";
import { extra } from "./meanings/table.ts";
import type { Region } from "./memory.ts";
import { REGISTERS, ROW, Slot } from "./registers.ts";
import { Reach } from "./visibility.ts";
import type { Wave } from "./wave.ts";

export { LANES, OFFSETS };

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
  atomic: Atomic | number | null = null;
  reach = Reach.Own;

  /** The same access to other registers. */
  with(changes: Partial<Transfer>): Transfer {
    return Object.assign(new Transfer(), this, changes);
  }
}

/** Fills `LANES` from a mask, by default exec, and returns their number. */
export const listLanes = ({ base, halves }: Wave, mask: number = Slot.Exec): number =>
  core.listLanes(base + mask, halves);

export function formOf({ direction, size, signed, part, clearsHalf, reach }: Transfer): Form {
  const way = direction === Direction.Load ? 0 : direction === Direction.Store ? Form.Store : Form.Atomic;
  const half = Form.Half | (part === Part.Upper ? Form.Upper : 0) | (clearsHalf ? 0 : Form.Keeps);
  return size | way | (reach * Form.Reach) | (signed ? Form.Signed : 0) | (part === Part.Whole ? 0 : half);
}

const rowOf = ({ direction, dst, data }: Transfer): number => (direction === Direction.Load ? dst : data);

/** The operands of the core's record for an access, or null if the core can't do it. */
export function operandsOf(transfer: Transfer, queue: number, ...more: number[]): number[] | null {
  const { atomic } = transfer;
  const operands = [rowOf(transfer), formOf(transfer), transfer.alignment - 1, queue, ...more];
  if (typeof atomic !== "number") return atomic === null ? operands : null;
  while (operands.length < Update.Operation) operands.push(0);
  operands.push(atomic, transfer.dst, transfer.secondData);
  return operands;
}

/** The bits of its destination that a load leaves alone. */
export const keptBits = (transfer: Transfer): number => core.keptBits(formOf(transfer));

export function move(base: number, transfer: Transfer, region: Region, from: number, to: number): void {
  const { atomic, dst, data, secondData } = transfer;
  const form = formOf(transfer);
  if (atomic === null) core.move(base + rowOf(transfer), region.at, At.Offsets, form, from, to);
  else if (typeof atomic === "number") core.update(atomic, base, dst, data, secondData, region.at, form, from, to);
  else update(base, transfer, atomic, region.view, from, to);
}

function update(base: number, transfer: Transfer, atomic: Atomic, view: DataView, from: number, to: number): void {
  const { dst, data, secondData } = transfer;
  const isWide = transfer.size === 8;
  for (let index = from; index < to; index++) {
    const offset = OFFSETS[index];
    const lane = base + LANES[index];
    const low = view.getInt32(offset, true);
    const high = isWide ? view.getInt32(offset + 4, true) : 0;
    const aLow = data < 0 ? 1 : REGISTERS[lane + data];
    const aHigh = isWide && data >= 0 ? REGISTERS[lane + data + ROW] : 0;
    const bLow = secondData < 0 ? 0 : REGISTERS[lane + secondData];
    const bHigh = isWide && secondData >= 0 ? REGISTERS[lane + secondData + ROW] : 0;
    view.setInt32(offset, atomic(low, high, aLow, aHigh, bLow, bHigh), true);
    if (isWide) view.setInt32(offset + 4, extra.high, true);
    if (dst < 0) continue;
    REGISTERS[lane + dst] = low;
    if (isWide) REGISTERS[lane + dst + ROW] = high;
  }
}
