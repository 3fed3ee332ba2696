// Flat, global and scratch instructions.
import { Feature } from "../../isa/chips.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { DataType, Format } from "../../isa/opcode.ts";
import { halt } from "../findings.ts";
import {
  GLOBAL_SCRATCH_APERTURE,
  PRIVATE_APERTURE,
  SCRATCH_BASE,
  SCRATCH_LANE_SHIFT,
  SHARED_APERTURE,
} from "../memory.ts";
import { REGISTERS, ROW, readAddress, Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import { ADDRESSES, accessGlobal, accessLds, accessScratch, LANES, listLanes, type Transfer } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { FLAT_SCRATCH_OFFSET } from "../wave-setup.ts";
import { transferOf } from "./access.ts";
import { read, readWide, type Site } from "./site.ts";

export function bindFlat(site: Site): boolean {
  const { opcode, sources, immediate, modifiers } = site.instruction;
  const transfer = transferOf(site, sources[2]);
  if (transfer === null) return false;
  const vector = site.optionalPlace(sources[0]);
  const hasScalarBase = site.optionalPlace(sources[1]) >= 0;
  const scalar = site.source(sources[1], DataType.B64);
  const scale = modifiers & MemoryModifier.ScaleOffset ? transfer.size : 1;

  if (opcode.format === Format.Scratch) {
    site.emit((wave, step) => {
      const count = listLanes(wave);
      const start = read(wave, scalar) + immediate;
      if (count > 0) checkFlatScratch(wave, step);
      for (let index = 0; index < count; index++) {
        ADDRESSES[index] = start + (vector < 0 ? 0 : REGISTERS[wave.base + vector + LANES[index]] * scale);
      }
      accessScratch(wave, step, transfer, 0, count);
    });
    return true;
  }

  const hasSignedOffsets = site.target.has(Feature.FlatScalarBase);
  const listAddresses = (wave: Wave): number => {
    const count = listLanes(wave);
    const row = wave.base + vector;
    if (!hasScalarBase) {
      for (let index = 0; index < count; index++) ADDRESSES[index] = readAddress(row + LANES[index], ROW) + immediate;
      return count;
    }
    const start = readWide(wave, scalar) + immediate;
    for (let index = 0; index < count; index++) {
      const offset = vector < 0 ? LANES[index] * 4 : REGISTERS[row + LANES[index]];
      ADDRESSES[index] = start + (hasSignedOffsets ? offset : offset >>> 0) * scale;
    }
    return count;
  };
  if (opcode.format === Format.Global)
    site.emit((wave, step) => accessGlobal(wave, step, transfer, 0, listAddresses(wave)));
  else site.emit((wave, step) => accessFlat(wave, step, transfer, hasScalarBase ? -1 : vector, listAddresses(wave)));
  return true;
}

function checkFlatScratch(wave: Wave, step: Step): void {
  const { target } = wave.dispatch.kernel;
  const at = wave.base + Slot.FlatScratch;
  const offset =
    target.generation >= 9 ? readAddress(at) - SCRATCH_BASE : REGISTERS[at + 1] * 256 - FLAT_SCRATCH_OFFSET;
  if (offset !== wave.scratchOffset) halt("access", wave, step, "flat_scratch doesn't point to the wave's scratch");
}

enum Space {
  Global,
  Lds,
  Scratch,
}

const SPACES = new Uint8Array(64);

/** `vector` is the place of 64-bit addresses, or -1. */
function accessFlat(wave: Wave, step: Step, transfer: Transfer, vector: number, count: number): void {
  const { target } = wave.dispatch.kernel;
  const { immediate } = step.instruction;
  const holdsLane = target.has(Feature.GloballyAddressableScratch);
  for (let index = 0; index < count; index++) {
    // The aperture is chosen before the offset is added. An address with a lane in it is too wide for a double.
    const at = wave.base + vector + LANES[index];
    const high = vector < 0 ? Math.floor((ADDRESSES[index] - immediate) / 2 ** 32) : REGISTERS[at + ROW];
    const scratch = holdsLane ? GLOBAL_SCRATCH_APERTURE + (LANES[index] << SCRATCH_LANE_SHIFT) : PRIVATE_APERTURE;
    SPACES[index] = high === SHARED_APERTURE ? Space.Lds : high === scratch ? Space.Scratch : Space.Global;
    if (SPACES[index] === Space.Global) continue;
    ADDRESSES[index] = vector < 0 ? ADDRESSES[index] % 2 ** 32 : REGISTERS[at] + immediate;
  }
  for (let start = 0, end = 0; start < count; start = end) {
    while (end < count && SPACES[end] === SPACES[start]) end++;
    if (SPACES[start] === Space.Global) accessGlobal(wave, step, transfer, start, end);
    else if (SPACES[start] === Space.Lds) accessLds(wave, step, transfer, start, end);
    else {
      checkFlatScratch(wave, step);
      accessScratch(wave, step, transfer, start, end);
    }
  }
}
