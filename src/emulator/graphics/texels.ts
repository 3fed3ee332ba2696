// Moves formatted elements between memory and registers, for typed buffers and images alike.
import { Feature } from "../../isa/chips.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { dwordsOf, type Operand } from "../../isa/operand.ts";
import type { Site } from "../bind/site.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import { ADDRESSES, accessGlobal } from "../spaces.ts";
import type { Step } from "../step.ts";
import { Direction, LANES, listLanes, Transfer } from "../transfer.ts";
import { reachOf } from "../visibility.ts";
import type { Wave } from "../wave.ts";
import type { TexelFormat } from "./formats.ts";

/** Four rows hold elements as memory has them. */
const RAW = Slot.Permuted;

export const activeLanes = (wave: Wave): number[] => Array.from(LANES.subarray(0, listLanes(wave)));

/** An address for each of some lanes: NaN where the access is out of range. */
export interface Places {
  lanes: readonly number[];
  addresses: readonly number[];
}

/** Out of range, a result is 0. */
export function accessPlaces(wave: Wave, step: Step, transfer: Transfer, { lanes, addresses }: Places): void {
  const { base } = wave;
  REGISTERS.fill(0, base + Slot.Enabled, base + Slot.Enabled + 2);
  let count = 0;
  for (const [index, lane] of lanes.entries()) {
    if (!Number.isNaN(addresses[index])) {
      REGISTERS[base + Slot.Enabled + (lane >> 5)] |= 1 << lane;
      ADDRESSES[count++] = addresses[index];
    } else if (transfer.dst >= 0) {
      for (let row = 0; row * 4 < transfer.size; row++) REGISTERS[base + transfer.dst + row * ROW + lane] = 0;
    }
  }
  accessGlobal(wave, step, transfer, 0, listLanes(wave, Slot.Enabled));
}

function rawTransfer(wave: Wave, step: Step, direction: Direction, size: number): Transfer {
  const reach = reachOf(step.instruction, wave.dispatch.kernel.target);
  return new Transfer().with({
    direction,
    size,
    block: 1,
    reach,
    [direction === Direction.Load ? "dst" : "data"]: RAW,
  });
}

/** For each lane, the element's channels as memory orders them. */
export function loadTexels(wave: Wave, step: Step, format: TexelFormat, places: Places): number[][] {
  accessPlaces(wave, step, rawTransfer(wave, step, Direction.Load, format.bytes), places);
  return places.lanes.map((lane) =>
    format.decode([0, 1, 2, 3].map((row) => REGISTERS[wave.base + RAW + row * ROW + lane])),
  );
}

export function storeTexels(wave: Wave, step: Step, format: TexelFormat, places: Places, texels: number[][]): void {
  for (const [index, lane] of places.lanes.entries()) {
    for (const [row, dword] of format.encode(texels[index]).entries())
      REGISTERS[wave.base + RAW + row * ROW + lane] = dword;
  }
  accessPlaces(wave, step, rawTransfer(wave, step, Direction.Store, format.bytes), places);
}

/** The VGPRs that hold an instruction's channels, whole or as halves. */
export class DataRegisters {
  private readonly row: number;
  private readonly isHalf: boolean;
  private readonly isPacked: boolean;
  /** The half that the first channel takes. */
  private readonly firstHalf: number;
  private readonly clearsHalf: boolean;
  private readonly statusRow: number;
  private readonly repeatsFirst: boolean;

  constructor(site: Site, register: Operand, isHalf: boolean) {
    const { target, instruction, name } = site;
    this.row = site.place(register);
    this.isHalf = isHalf;
    this.isPacked = isHalf && !target.has(Feature.UnpackedD16);
    this.firstHalf = Number(name.includes("_hi_"));
    this.clearsHalf = !this.isPacked || target.sramecc === "on" || target.sramecc === "any";
    this.statusRow = instruction.modifiers & MemoryModifier.Tfe ? this.row + (dwordsOf(register) - 1) * ROW : -1;
    this.repeatsFirst = target.generation >= 12;
  }

  /** The four channels of a store, of which registers hold those listed. */
  read(wave: Wave, lane: number, channels: readonly number[], format: TexelFormat): number[] {
    const given = channels.map((_, index) => {
      const dword = REGISTERS[wave.base + this.rowOf(index) + lane];
      return this.isHalf ? format.widen((dword >>> this.shiftOf(index)) & 0xffff) : dword;
    });
    return [0, 1, 2, 3].map((channel) => given[channels.indexOf(channel)] ?? (this.repeatsFirst ? given[0] : 0));
  }

  write(wave: Wave, lane: number, values: readonly number[], format: TexelFormat | null): void {
    for (const [index, value] of values.entries()) {
      const at = wave.base + this.rowOf(index) + lane;
      const shift = this.shiftOf(index);
      const clears = this.clearsHalf && (shift === 0 || index === 0);
      const kept = clears ? 0 : REGISTERS[at] & ~(0xffff << shift);
      REGISTERS[at] = this.isHalf ? kept | ((format?.narrow(value) ?? 0) << shift) : value;
    }
    // Every texel is resident.
    if (this.statusRow >= 0) REGISTERS[wave.base + this.statusRow + lane] = 0;
  }

  private rowOf(index: number): number {
    return this.row + (this.isPacked ? index >> 1 : index) * ROW;
  }

  private shiftOf(index: number): number {
    return this.isPacked ? 16 * ((index + this.firstHalf) & 1) : 0;
  }
}
