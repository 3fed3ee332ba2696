// Untyped buffer instructions, which before gfx11 also reach scratch.
import { MemoryModifier } from "../../isa/instruction.ts";
import { Entry } from "../core/index.ts";
import { halt } from "../findings.ts";
import { isScratchAddress, SCRATCH_BASE } from "../memory.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import { Resource } from "../resource.ts";
import { ADDRESSES, accessGlobal, accessScratch, trustScratch } from "../spaces.ts";
import type { Step } from "../step.ts";
import { Direction, keptBits, LANES, listLanes, type Transfer } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { scratchOperands } from "./access.ts";
import { addAddresses } from "./flat.ts";
import { read, type Site } from "./site.ts";

// By lane, since a load may overwrite its own address between its dwords.
const INDICES = new Float64Array(64);
const OFFSETS = new Float64Array(64);

export function bindBuffer(site: Site, transfer: Transfer): void {
  const { instruction, target } = site;
  const { sources, modifiers, immediate } = instruction;
  const address = site.optionalPlace(sources[0]);
  const descriptor = site.place(sources[1]);
  const scalar = site.source(sources[2]);
  const isIndexed = (modifiers & MemoryModifier.Idxen) !== 0;
  const isAbsolute = (modifiers & MemoryModifier.Addr64) !== 0;
  const offsets = modifiers & MemoryModifier.Offen ? address + (isIndexed ? ROW : 0) : -1;
  const onStack = { transfer, row: offsets, scale: 1 };
  let pieces: Transfer[] | undefined;

  const operands = isAbsolute ? null : scratchOperands(onStack, immediate, scalar, descriptor);
  site.tryInCore(Entry.accessBufferScratch, operands, (wave, step) => {
    const { base } = wave;
    const count = listLanes(wave);
    const resource = new Resource(base + descriptor, target, isIndexed);
    const scalarOffset = read(wave, scalar) >>> 0;
    if (isAbsolute) {
      addAddresses(base + address, resource.base + scalarOffset + immediate, count);
      accessGlobal(wave, step, transfer, 0, count);
    } else if (isScratchAddress(resource.base)) {
      if (count === 0) return;
      const start = frameOffset(wave, step, resource, scalarOffset);
      trustScratch(wave, descriptor, scalarOffset, start);
      accessScratch(wave, step, onStack, start + immediate, 0, count);
    } else {
      for (let index = 0; index < count; index++) {
        const lane = LANES[index];
        INDICES[lane] = (isIndexed ? REGISTERS[base + address + lane] >>> 0 : 0) + (resource.addsLane ? lane : 0);
        OFFSETS[lane] = (immediate + (offsets < 0 ? 0 : REGISTERS[base + offsets + lane])) >>> 0;
      }
      pieces ??= splitIntoDwords(transfer);
      for (let dword = 0; dword < pieces.length; dword++)
        accessInRange(wave, step, pieces[dword], resource, scalarOffset, dword * 4);
    }
  });
}

/** Each dword of a load or store is in range or not on its own. */
function splitIntoDwords(transfer: Transfer): Transfer[] {
  if (transfer.size <= 4 || transfer.direction === Direction.Atomic) return [transfer];
  return Array.from({ length: transfer.size / 4 }, (_, dword) =>
    transfer.with({
      size: 4,
      dst: transfer.dst < 0 ? -1 : transfer.dst + dword * ROW,
      data: transfer.data + dword * ROW,
    }),
  );
}

/** Scratch interleaves lanes by dwords, so an offset for the wave is a lane's times the wave size. */
function frameOffset(wave: Wave, step: Step, resource: Resource, scalarOffset: number): number {
  const lanes = wave.halves * 32;
  const offset = resource.base + scalarOffset - SCRATCH_BASE - wave.scratchOffset;
  if (resource.element !== 4 || !resource.addsLane)
    halt("access", wave, step, "the scratch resource has been overwritten");
  if (offset % (4 * lanes) !== 0)
    halt("access", wave, step, `the wave's scratch offset ${offset} is no multiple of ${4 * lanes}`);
  return offset / lanes;
}

/** Out of range, a load gives 0 and a store does nothing. */
function accessInRange(
  wave: Wave,
  step: Step,
  piece: Transfer,
  resource: Resource,
  scalarOffset: number,
  byte: number,
): void {
  const { base } = wave;
  const active = listLanes(wave);
  let count = 0;
  REGISTERS.fill(0, base + Slot.Enabled, base + Slot.Enabled + 2);
  for (let index = 0; index < active; index++) {
    const lane = LANES[index];
    const offset = OFFSETS[lane] + byte;
    if (resource.holds(INDICES[lane], offset + piece.size, scalarOffset)) {
      REGISTERS[base + Slot.Enabled + (lane >> 5)] |= 1 << lane;
      ADDRESSES[count++] = resource.base + scalarOffset + resource.offsetOf(INDICES[lane], offset);
    } else if (piece.dst >= 0) {
      for (let row = 0; row * 4 < piece.size; row++) REGISTERS[base + piece.dst + row * ROW + lane] &= keptBits(piece);
    }
  }
  accessGlobal(wave, step, piece, 0, listLanes(wave, Slot.Enabled));
}
