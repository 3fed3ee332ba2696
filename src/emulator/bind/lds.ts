// The instructions that reach LDS.
import { Feature } from "../../isa/chips.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { Entry } from "../core/index.ts";
import { halt } from "../findings.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import { accessLds, storeQueueOf } from "../spaces.ts";
import type { Step } from "../step.ts";
import { LANES, listLanes, operandsOf, type Transfer } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { atomicTransfer, plainTransfer } from "./access.ts";
import { numberLanes } from "./lds-copy.ts";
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
  if (operation === "cmpst") {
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

  const addsLane = name.includes("addtid");
  const row = addsLane ? Slot.Offsets : site.place(sources[0]);
  const needsM0 = target.has(Feature.DsNeedsM0);
  const queue = storeQueueOf(instruction, target, true);
  const emit = (each: Transfer, offset: number): void => {
    const access = { transfer: each, row, scale: 1 };
    site.tryInCore(Entry.accessLds, needsM0 ? null : operandsOf(each, queue, row, offset), (wave, step) => {
      const count = listLanes(wave);
      if (needsM0 && count > 0) checkLimit(wave, step);
      accessLds(wave, step, access, offset, 0, count);
    });
  };
  if (addsLane) site.emit((wave) => numberLanes(wave, 4));
  if (!PAIRED.test(name)) {
    emit(transfer, immediate);
    return true;
  }
  const unit = transfer.size * (name.includes("stride64") ? 64 : 1);
  const secondDst = transfer.dst < 0 ? -1 : transfer.dst + (transfer.size / 4) * ROW;
  const halves: [Transfer, number][] = [
    [transfer, (immediate & 255) * unit],
    [transfer.with({ dst: secondDst, data: site.optionalPlace(sources[2]) }), ((immediate >> 8) & 255) * unit],
  ];
  // The half that overwrites the address goes last.
  if (row >= transfer.dst && row < secondDst) halves.reverse();
  for (const half of halves) emit(...half);
  return true;
}

/** Noise in m0 would nearly always be large enough, so only -1 and a true size pass. */
function checkLimit(wave: Wave, step: Step): void {
  const m0 = REGISTERS[wave.base + Slot.M0];
  const { size } = wave.group.lds!;
  if (m0 === -1 || (m0 >= size && m0 <= 0x10000)) return;
  halt("access", wave, step, `m0 bounds LDS accesses on this chip, but is ${m0 >>> 0}; set it to -1`);
}

/** Adds the number of active lanes to a counter, and gives them all its old value. */
function bindCounter(site: Site, direction: number): boolean {
  const { dst, immediate } = site.instruction;
  const result = site.place(dst);
  const access = { transfer: atomicTransfer(site, "add", "u32", dst)!, row: -1, scale: 1 };
  site.emit((wave, step) => {
    const count = listLanes(wave);
    if (count === 0) return;
    const first = wave.base + result + LANES[0];
    REGISTERS[first] = count * direction;
    accessLds(wave, step, access, (REGISTERS[wave.base + Slot.M0] & 0xffff) + immediate, 0, 1);
    for (let index = 1; index < count; index++) REGISTERS[wave.base + result + LANES[index]] = REGISTERS[first];
  });
  return true;
}
