// The instructions that reach LDS.
import { Feature } from "../../isa/chips.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { halt } from "../findings.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import { ADDRESSES, accessLds, LANES, listLanes, type Transfer } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { atomicTransfer, plainTransfer } from "./access.ts";
import type { Site } from "./site.ts";

const PAIRED = /_2addr(_stride64)?/;

function transferOf(site: Site): Transfer | null {
  const [, data, secondData] = site.instruction.sources;
  const name = site.name.replace(PAIRED, "").replace(/_rtn|_addtid|_atomic(_async)?/g, "");
  const [, kind, shape] = /^ds_(load|store)_(.*)$/.exec(name) ?? [];
  if (kind !== undefined) return plainTransfer(site, kind === "load", shape, data);
  const [, operation, type] = /^ds_(\w+)_([a-z]+\d+)$/.exec(name) ?? [];
  const transfer = operation === undefined ? null : atomicTransfer(site, operation, type, data);
  if (transfer === null) return null;
  transfer.secondData = site.optionalPlace(secondData);
  // Before gfx11, the value to compare with comes first.
  if (operation.startsWith("cmpst") && site.target.generation < 11) {
    [transfer.data, transfer.secondData] = [transfer.secondData, transfer.data];
  }
  return transfer;
}

export function bindLds(site: Site): boolean {
  const { instruction, target, name } = site;
  const { immediate, sources } = instruction;
  if (instruction.modifiers & MemoryModifier.Gds) return false;
  if (name === "ds_append" || name === "ds_consume") return bindCounter(site, name === "ds_append" ? 1 : -1);
  const transfer = transferOf(site);
  if (transfer === null) return name === "ds_nop";
  if (!target.has(Feature.UnalignedDsAccess)) transfer.alignment = transfer.block;

  const address = name.includes("addtid") ? -1 : site.place(sources[0]);
  const needsM0 = target.has(Feature.DsNeedsM0);
  const listAddresses = (wave: Wave, step: Step, offset: number): number => {
    const count = listLanes(wave);
    const m0 = REGISTERS[wave.base + Slot.M0];
    for (let index = 0; index < count; index++) {
      const lane = LANES[index];
      ADDRESSES[index] = offset + (address < 0 ? (m0 & 0xffff) + lane * 4 : REGISTERS[wave.base + address + lane]);
    }
    if (needsM0 && count > 0) checkLimit(wave, step, m0);
    return count;
  };

  if (!PAIRED.test(name)) {
    site.emit((wave, step) => accessLds(wave, step, transfer, 0, listAddresses(wave, step, immediate)));
    // This one counts on the asynchronous counter, which orders nothing here.
    if (name.includes("async")) site.emit(completeAtOnce);
    return true;
  }
  const unit = transfer.size * (name.includes("stride64") ? 64 : 1);
  const [firstOffset, secondOffset] = [(immediate & 255) * unit, ((immediate >> 8) & 255) * unit];
  const second = transfer.with({
    dst: transfer.dst < 0 ? -1 : transfer.dst + (transfer.size / 4) * ROW,
    data: site.optionalPlace(sources[2]),
  });
  site.emit((wave, step) => {
    const count = listAddresses(wave, step, firstOffset);
    accessLds(wave, step, transfer, 0, count);
    for (let index = 0; index < count; index++) ADDRESSES[index] += secondOffset - firstOffset;
    accessLds(wave, step, second, 0, count);
  });
  return true;
}

function completeAtOnce(wave: Wave): void {
  wave.ldsStore?.complete();
  wave.ldsStore = null;
}

/** Noise in m0 is nearly always large, so only the two values that a compiler would choose pass. */
function checkLimit(wave: Wave, step: Step, m0: number): void {
  const { size } = wave.group.lds!;
  if (m0 === -1 || (m0 >= size && m0 <= 0x10000)) return;
  halt("access", wave, step, `m0 bounds LDS accesses on this chip, but is ${m0 >>> 0}; set it to -1`);
}

/** Adds the number of active lanes to a counter, and gives them all its old value. */
function bindCounter(site: Site, direction: number): boolean {
  const { dst, immediate } = site.instruction;
  const result = site.place(dst);
  const transfer = atomicTransfer(site, "add", "u32", dst)!;
  site.emit((wave, step) => {
    const count = listLanes(wave);
    if (count === 0) return;
    const first = wave.base + result + LANES[0];
    ADDRESSES[0] = (REGISTERS[wave.base + Slot.M0] & 0xffff) + immediate;
    REGISTERS[first] = count * direction;
    accessLds(wave, step, transfer, 0, 1);
    for (let index = 1; index < count; index++) REGISTERS[wave.base + result + LANES[index]] = REGISTERS[first];
  });
  return true;
}
