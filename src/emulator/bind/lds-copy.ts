// Memory instructions that copy between global memory and LDS. The data goes through spare rows of registers.
import { MemoryModifier } from "../../isa/instruction.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import { accessLds } from "../spaces.ts";
import { Direction, listLanes, Transfer } from "../transfer.ts";
import { reachOf } from "../visibility.ts";
import type { Wave } from "../wave.ts";
import type { Site } from "./site.ts";

/** In bytes, by the end of the mnemonic. */
const SIZES: Record<string, number> = { byte: 1, short: 2, dword: 4, dwordx3: 12, dwordx4: 16 };

export interface LdsCopy {
  /** The global side. */
  transfer: Transfer;
  /** Adds the steps of the LDS side: after a load's own, and before a store's. */
  emitLdsSide: () => void;
}

export function ldsCopyOf(site: Site): LdsCopy | null {
  const { name, instruction, target } = site;
  const isAsync = name.includes("_async_");
  if (!isAsync && !name.includes("_load_lds_") && !(instruction.modifiers & MemoryModifier.Lds)) return null;
  const [, sign, word, bits] = /_([usib]?)(?:(byte|short|dword(?:x\d)?)|(\d+))$/.exec(name) ?? [];
  const isLoad = name.includes("_load_");
  if (sign === undefined || (!isLoad && !isAsync)) return null;

  const transfer = new Transfer();
  transfer.direction = isLoad ? Direction.Load : Direction.Store;
  transfer.size = SIZES[word] ?? Number(bits) / 8;
  transfer.block = transfer.size === 12 ? 16 : transfer.size;
  transfer.signed = sign === "s" || sign === "i";
  transfer.reach = reachOf(instruction, target);
  transfer.dst = transfer.data = Slot.Permuted;
  // Lanes of the older forms fill LDS in order from m0, a dword at least.
  const size = isAsync ? transfer.size : Math.max(transfer.size, 4);
  const access = {
    transfer: transfer.with({ direction: isLoad ? Direction.Store : Direction.Load, size }),
    row: isAsync ? site.place(instruction.sources[2]) : Slot.Offsets,
    scale: 1,
  };
  const emitLdsSide = (): void => {
    if (!isAsync) site.emit((wave) => numberLanes(wave, size === 4 ? 4 : 16));
    site.emit((wave, step) => accessLds(wave, step, access, instruction.immediate, 0, listLanes(wave)));
  };
  return { transfer, emitLdsSide };
}

/** Puts an LDS offset for each lane in `Slot.Offsets`, counting up from m0. */
export function numberLanes({ base }: Wave, stride: number): void {
  const start = REGISTERS[base + Slot.M0] & 0x3ffff;
  for (let lane = 0; lane < ROW; lane++) REGISTERS[base + Slot.Offsets + lane] = start + lane * stride;
}
