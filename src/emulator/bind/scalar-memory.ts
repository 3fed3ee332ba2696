// Scalar loads.
import { Family } from "../../isa/chips.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { hex } from "../../numbers.ts";
import { At, HEAP, OFFSETS } from "../core/heap.ts";
import { core, Entry } from "../core/index.ts";
import { halt } from "../findings.ts";
import { REGISTERS, readAddress, Slot } from "../registers.ts";
import { Resource } from "../resource.ts";
import { openWindow, overrunsHarmlessly } from "../spaces.ts";
import type { Step } from "../step.ts";
import { judgeScalarRead, Reach, reachOf, Store } from "../visibility.ts";
import type { Wave } from "../wave.ts";
import { read, type Site } from "./site.ts";

interface ScalarLoad {
  size: number;
  block: number;
  signed: boolean;
  bypassesCache: boolean;
}

export function bindScalarMemory(site: Site): boolean {
  const parts = /^s_(buffer_)?load_([bui])(\d+)$/.exec(site.name);
  if (parts === null) return false;
  const { instruction, target } = site;
  const { dst, sources, immediate, modifiers } = instruction;
  const size = Number(parts[3]) / 8;
  const bypassesCache = reachOf(instruction, target) !== Reach.Own;
  const load = { size, block: size === 12 ? 16 : size, signed: parts[2] === "i", bypassesCache };
  const result = site.place(dst);
  const base = site.place(sources[0]);
  const scalar = site.source(sources[1]);
  const scale = modifiers & MemoryModifier.ScaleOffset ? size : 1;
  // The hardware ignores the lowest bits of each part of an address.
  const aligned = (part: number): number => part - (part & (Math.min(size, 4) - 1));
  const offsetOf = (wave: Wave): number => aligned((read(wave, scalar) >>> 0) * scale) + aligned(immediate);

  if (parts[1] === undefined) {
    const isPlain = size >= 4 && scale === 1 && result < Slot.M0 && (scalar.at >= 0 || scalar.low === 0);
    const operands = [result, size, base, scalar.at < 0 ? Slot.Zero : scalar.at, immediate];
    site.tryInCore(Entry.loadScalars, isPlain ? operands : null, (wave, step) =>
      fetch(wave, step, load, aligned(readAddress(wave.base + base)) + offsetOf(wave), wave.base + result),
    );
    return true;
  }
  const piece = { ...load, size: Math.min(size, 4) };
  site.emit((wave, step) => {
    const { base: start, records, stride } = new Resource(wave.base + base, target, false);
    const limit = target.generation === 8 || target.family === Family.Gfx125 ? records : records * (stride || 1);
    const offset = offsetOf(wave);
    for (let byte = 0, to = wave.base + result; byte < size; byte += 4, to++) {
      if (offset + byte < limit) fetch(wave, step, piece, aligned(start) + offset + byte, to);
      else REGISTERS[to] = 0;
    }
  });
  return true;
}

function fetch(
  wave: Wave,
  step: Step,
  { size, block, signed, bypassesCache }: ScalarLoad,
  address: number,
  to: number,
): void {
  const region = wave.dispatch.memory.nearest(address);
  const offset = address - region.base;
  if (Math.abs(offset) >= 2 ** 31)
    halt("access", wave, step, `it reads ${size} bytes at ${hex(address)}, outside every buffer`);
  if (!overrunsHarmlessly(offset, size, block, region.size)) {
    halt(
      "access",
      wave,
      step,
      `it reads ${size} bytes at offset ${offset} of ${region.name}, which has ${region.size} bytes`,
    );
  }
  const { shadow, view, words } = region;
  openWindow(region, wave.dispatch);
  if (shadow !== null && !bypassesCache) {
    OFFSETS[0] = offset;
    const count = core.findStores(shadow.at, 0, size, 0, 1);
    for (let index = 0; index < count; index++)
      judgeScalarRead(wave, step, new Store(HEAP[At.Found + index], wave.dispatch.shadows));
  }
  if (size === 1) REGISTERS[to] = signed ? view.getInt8(offset) : view.getUint8(offset);
  else if (size === 2) REGISTERS[to] = signed ? view.getInt16(offset, true) : view.getUint16(offset, true);
  else for (let dword = 0; dword < size >> 2; dword++) REGISTERS[to + dword] = words[(offset >> 2) + dword];
}
