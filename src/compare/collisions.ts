// Lanes of one wave that store to the same bytes race, but no order of waves shows it.

import type { StoreWatcher } from "../emulator/dispatch.ts";
import type { Region } from "../emulator/memory.ts";
import { Direction, LANES, OFFSETS } from "../emulator/transfer.ts";
import type { Wave } from "../emulator/wave.ts";

interface Writer {
  wave: Wave;
  lane: number;
  /** How many barriers the wave had passed. */
  phase: number;
  instruction: number;
  start: number;
}

/**
 * Calls `report` where the outcome depends on how a compiler merged or ordered stores. Lanes that give one instruction
 * one address are left alone, as when all set a flag.
 */
export function watchCollisions(report: () => void): StoreWatcher {
  const byRegion = new Map<Region, Map<number, Writer>>();
  return (wave, { address: instruction }, { size, direction }, region, from, to) => {
    if (direction !== Direction.Store) return;
    const writers = byRegion.get(region) ?? new Map<number, Writer>();
    byRegion.set(region, writers);
    for (let index = from; index < to; index++) {
      const [lane, start] = [LANES[index], OFFSETS[index]];
      const writer = { wave, lane, phase: wave.passages, instruction, start };
      for (let byte = start; byte < start + size; byte++) {
        const last = writers.get(byte);
        const isRival = last?.wave === wave && last.lane !== lane && last.phase === writer.phase;
        if (isRival && (last.instruction !== instruction || last.start !== start)) report();
        writers.set(byte, writer);
      }
    }
  };
}
