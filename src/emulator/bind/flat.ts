// Flat, global and scratch instructions.
import { Feature } from "../../isa/chips.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { DataType, Format } from "../../isa/opcode.ts";
import { Entry } from "../core/index.ts";
import { halt } from "../findings.ts";
import {
  GLOBAL_SCRATCH_APERTURE,
  PRIVATE_APERTURE,
  SCRATCH_BASE,
  SCRATCH_LANE_SHIFT,
  SHARED_APERTURE,
} from "../memory.ts";
import { REGISTERS, ROW, readAddress, Slot } from "../registers.ts";
import {
  ADDRESSES,
  accessGlobal,
  accessLds,
  accessScratch,
  type Local,
  storeQueueOf,
  trustScratch,
} from "../spaces.ts";
import type { Step } from "../step.ts";
import { LANES, listLanes, operandsOf, type Transfer } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { FLAT_SCRATCH_OFFSET } from "../wave-setup.ts";
import { scratchOperands } from "./access.ts";
import { read, readWide, type Site } from "./site.ts";

export function bindFlat(site: Site, transfer: Transfer): void {
  const { opcode, sources, immediate, modifiers } = site.instruction;
  const vector = site.optionalPlace(sources[0]);
  const hasScalarBase = site.optionalPlace(sources[1]) >= 0;
  const scalar = site.source(sources[1], DataType.B64);
  const scale = modifiers & MemoryModifier.ScaleOffset ? transfer.size : 1;

  const access = { transfer, row: vector, scale };
  if (opcode.format === Format.Scratch) {
    site.tryInCore(Entry.accessFlatScratch, scratchOperands(access, immediate, scalar), (wave, step) => {
      const count = listLanes(wave);
      if (count > 0) checkFlatScratch(wave, step);
      accessScratch(wave, step, access, read(wave, scalar) + immediate, 0, count);
    });
    return;
  }

  const hasSignedOffsets = site.target.has(Feature.SignedLaneOffsets);
  const isFlat = opcode.format === Format.Flat;
  const isPlain = vector >= 0 && (!hasScalarBase || (scalar.at >= 0 && scale === 1 && !hasSignedOffsets));
  const queue = storeQueueOf(site.instruction, site.target, false);
  const operands = isPlain
    ? operandsOf(transfer, queue, vector, immediate, hasScalarBase ? scalar.at : Slot.Zero)
    : null;
  site.tryInCore(Entry.accessGlobal, operands, (wave, step) => {
    const count = listLanes(wave);
    const start = readWide(wave, scalar) + immediate;
    if (hasScalarBase) addOffsets(wave, access, start, hasSignedOffsets, count);
    else addAddresses(wave.base + vector, start, count);
    if (isFlat) accessFlat(wave, step, access, hasScalarBase ? start - immediate : -1, count);
    else accessGlobal(wave, step, transfer, 0, count);
  });
}

/** Sets `ADDRESSES` from the 64-bit register at `row`. */
export function addAddresses(row: number, start: number, count: number): void {
  const registers = REGISTERS;
  const lanes = LANES;
  const addresses = ADDRESSES;
  for (let index = 0; index < count; index++) {
    const at = row + lanes[index];
    addresses[index] = start + registers[at + ROW] * 2 ** 32 + (registers[at] >>> 0);
  }
}

/** Without a register, as in the `addtid` forms, each lane takes the next dword. */
function addOffsets({ base }: Wave, { row, scale }: Local, start: number, signed: boolean, count: number): void {
  const registers = REGISTERS;
  const lanes = LANES;
  const addresses = ADDRESSES;
  for (let index = 0; index < count; index++) {
    const offset = row < 0 ? lanes[index] * 4 : registers[base + row + lanes[index]];
    addresses[index] = start + (signed ? offset : offset >>> 0) * scale;
  }
}

function checkFlatScratch(wave: Wave, step: Step): void {
  const { target } = wave.dispatch.kernel;
  const at = wave.base + Slot.FlatScratch;
  const offset =
    target.generation >= 9 ? readAddress(at) - SCRATCH_BASE : REGISTERS[at + 1] * 256 - FLAT_SCRATCH_OFFSET;
  if (offset !== wave.scratchOffset) halt("access", wave, step, "flat_scratch doesn't point to the wave's scratch");
  trustScratch(wave, Slot.FlatScratch, 0, 0);
}

enum Aperture {
  Global,
  Lds,
  Scratch,
}

const APERTURES = new Uint8Array(64);

/** `scalarBase` is -1 where the lanes hold whole addresses. */
function accessFlat(wave: Wave, step: Step, access: Local, scalarBase: number, count: number): void {
  const { target } = wave.dispatch.kernel;
  const { immediate } = step.instruction;
  const holdsLane = target.has(Feature.GloballyAddressableScratch);
  const upperRow = wave.base + access.row + ROW;
  for (let index = 0; index < count; index++) {
    // The aperture is chosen before the offset is added. An address with a lane in it is too wide for a double.
    const high =
      scalarBase < 0 ? REGISTERS[upperRow + LANES[index]] : Math.floor((ADDRESSES[index] - immediate) / 2 ** 32);
    const scratch = holdsLane ? GLOBAL_SCRATCH_APERTURE + (LANES[index] << SCRATCH_LANE_SHIFT) : PRIVATE_APERTURE;
    APERTURES[index] = high === SHARED_APERTURE ? Aperture.Lds : high === scratch ? Aperture.Scratch : Aperture.Global;
  }
  const offset = (Math.max(scalarBase, 0) | 0) + immediate;
  for (let start = 0, end = 0; start < count; start = end) {
    while (end < count && APERTURES[end] === APERTURES[start]) end++;
    if (APERTURES[start] === Aperture.Global) accessGlobal(wave, step, access.transfer, start, end);
    else if (APERTURES[start] === Aperture.Lds) accessLds(wave, step, access, offset, start, end);
    else {
      checkFlatScratch(wave, step);
      accessScratch(wave, step, access, offset, start, end);
    }
  }
}
