// The mode and other hardware registers, clocks, and cache operations.

import { CLUSTER_STATUS } from "../../isa/clusters.ts";
import { HardwareRegister, HWREG, Message } from "../../isa/controls.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { DENORMAL_MODES, MODE, ROUNDING_MODES } from "../../isa/mode.ts";
import { dwordsOf, NONE } from "../../isa/operand.ts";
import { clusterStatus } from "../clusters.ts";
import { lowMask } from "../meanings/bits.ts";
import { PRIVATE_APERTURE, SHARED_APERTURE } from "../memory.ts";
import { REGISTERS, Slot, writeAddress } from "../registers.ts";
import { constantSource, type Step } from "../step.ts";
import { invalidate, Reach, tick } from "../visibility.ts";
import type { Wave } from "../wave.ts";
import { read, type Site } from "./site.ts";

const timeOf = (wave: Wave, step: Step): number => wave.now + step.delay;

const isFlatScratch = (id: number, { target }: Site): boolean =>
  target.generation >= 10 && (id === HardwareRegister.FlatScratchLo || id === HardwareRegister.FlatScratchHi);

const flatScratchPlace = (id: number): number => Slot.FlatScratch + id - HardwareRegister.FlatScratchLo;

/** Registers that describe the machine or report exceptions read as 0. */
function readHardwareRegister(site: Site, id: number, wave: Wave, step: Step): number {
  if (id === HardwareRegister.Mode) return wave.mode;
  if (id === HardwareRegister.MemoryBases) return (PRIVATE_APERTURE >>> 16) | SHARED_APERTURE;
  if (id === CLUSTER_STATUS.id) return clusterStatus(wave);
  if (id === HardwareRegister.ShaderCycles) return timeOf(wave, step);
  return isFlatScratch(id, site) ? REGISTERS[wave.base + flatScratchPlace(id)] : 0;
}

function bindGetreg(site: Site): void {
  const { immediate, dst } = site.instruction;
  const result = site.place(dst);
  const mask = lowMask(HWREG.sizeMinusOne.get(immediate) + 1);
  site.emit((wave, step) => {
    const whole = readHardwareRegister(site, HWREG.id.get(immediate), wave, step);
    REGISTERS[wave.base + result] = (whole >>> HWREG.offset.get(immediate)) & mask;
  });
}

function bindSetreg(site: Site): void {
  const { immediate, sources, literal } = site.instruction;
  const id = HWREG.id.get(immediate);
  const offset = HWREG.offset.get(immediate);
  const mask = lowMask(HWREG.sizeMinusOne.get(immediate) + 1) << offset;
  const value = (sources[0] ?? NONE) === NONE ? constantSource(literal) : site.source(sources[0]);
  site.emitLast((wave, step) => {
    const merged = (readHardwareRegister(site, id, wave, step) & ~mask) | ((read(wave, value) << offset) & mask);
    if (id === HardwareRegister.Mode) wave.mode = merged;
    else if (isFlatScratch(id, site)) REGISTERS[wave.base + flatScratchPlace(id)] = merged;
  });
}

function setModeField(site: Site, field: typeof MODE.ieee, value: number): void {
  site.emitLast((wave) => {
    wave.mode = field.set(wave.mode, value);
  });
}

/** Every clock counts the wave's own cycles. */
function bindClock(site: Site): void {
  const { dst } = site.instruction;
  const result = site.place(dst);
  site.emit((wave, step) => {
    if (dwordsOf(dst) === 2) writeAddress(wave.base + result, timeOf(wave, step));
    else REGISTERS[wave.base + result] = timeOf(wave, step);
  });
}

function bindReturningMessage(site: Site): void {
  if (site.instruction.immediate === Message.ReturnRealtime) bindClock(site);
  else site.refuse("this message");
}

function scopeOf({ instruction: { modifiers }, target }: Site): Reach {
  if (target.generation >= 12) return (modifiers / MemoryModifier.Scope) & 3;
  return modifiers & MemoryModifier.Sc1 ? Reach.Device : modifiers & MemoryModifier.Glc ? Reach.Workgroup : Reach.Own;
}

const invalidator =
  (near: boolean, far: boolean) =>
  (site: Site): void => {
    site.emit((wave) => invalidate(wave, near, far));
  };

const invalidateScope = (site: Site): void =>
  invalidator(scopeOf(site) >= Reach.Workgroup, scopeOf(site) >= Reach.Device)(site);

function bindWriteBack(site: Site): void {
  site.emit((wave) => {
    wave.group.outlook.writtenBack = tick();
  });
}

function bindScalarInvalidation(site: Site): void {
  site.emit((wave) => {
    wave.outlook.scalarInvalidated = tick();
  });
}

const OPERATIONS: Record<string, (site: Site) => void> = {
  s_getreg_b32: bindGetreg,
  s_setreg_b32: bindSetreg,
  s_setreg_imm32_b32: bindSetreg,
  s_round_mode: (site) => setModeField(site, ROUNDING_MODES, site.instruction.immediate),
  s_denorm_mode: (site) => setModeField(site, DENORMAL_MODES, site.instruction.immediate),
  // The immediate has the destination last, and the mode register has it first.
  s_set_vgpr_msb: (site) => {
    const { immediate } = site.instruction;
    setModeField(site, MODE.vgprBanks, (immediate << 2) | ((immediate >> 6) & 3));
  },
  s_memtime: bindClock,
  s_memrealtime: bindClock,
  s_get_shader_cycles_u64: bindClock,
  s_sendmsg_rtn_b32: bindReturningMessage,
  s_sendmsg_rtn_b64: bindReturningMessage,

  buffer_wbinvl1: invalidator(true, true),
  buffer_wbinvl1_vol: invalidator(true, true),
  buffer_wbinvl1_sc: invalidator(true, true),
  buffer_gl0_inv: invalidator(true, false),
  buffer_gl1_inv: invalidator(false, true),
  buffer_invl2: invalidator(false, false),
  buffer_inv: invalidateScope,
  global_inv: invalidateScope,
  global_wbinv: invalidateScope,
  buffer_wbl2: bindWriteBack,
  global_wb: bindWriteBack,
  s_dcache_inv: bindScalarInvalidation,
  s_dcache_inv_vol: bindScalarInvalidation,
};

const INERT = /prefetch|^s_(atc_probe|dcache_wb|dcache_discard|gl1_inv)/;

export function bindHardwareState(site: Site): boolean {
  if (!Object.hasOwn(OPERATIONS, site.name)) return INERT.test(site.name);
  OPERATIONS[site.name](site);
  return true;
}
