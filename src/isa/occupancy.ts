import { alignUp } from "../numbers.ts";
import { Feature } from "./features.ts";
import type { Target } from "./target.ts";

/** Before gfx10, SGPRs limit occupancy: the most that a wave may have, for 10 waves, 9, and so on down. */
const SGPR_LIMITS_GFX6 = [48, 56, 64, 72, 80];
const SGPR_LIMITS_GFX8 = [80, 88, 100];

const sgprLimits = (target: Target): number[] => (target.generation < 8 ? SGPR_LIMITS_GFX6 : SGPR_LIMITS_GFX8);

/** SGPRs that a wave is charged beyond its numbered ones: vcc, the xnack mask and flat_scratch. */
export function extraSgprs(target: Target, usesVcc: boolean, usesFlatScratch: boolean): number {
  if (target.generation < 10) {
    if (usesFlatScratch || target.has(Feature.ArchitectedFlatScratch)) return target.generation < 8 ? 4 : 6;
    if (target.xnack === "on" || target.xnack === "any") return 4;
  }
  return usesVcc ? 2 : 0;
}

/** Waves that fit on one SIMD. `sgprs` includes `extraSgprs`; `vgprs` includes AGPRs where they share the file. */
export function occupancy(target: Target, vgprs: number, sgprs: number, lds = 0, workgroupSize = 64): number {
  const byVgprs = Math.floor(target.totalVgprs / alignUp(Math.max(vgprs, 1), target.vgprGranule));
  const byWorkgroups = occupancyOfWorkgroups(target, lds, workgroupSize);
  return Math.max(1, Math.min(target.maxWavesPerSimd, byVgprs, occupancyOfSgprs(target, sgprs), byWorkgroups));
}

function occupancyOfSgprs(target: Target, sgprs: number): number {
  if (target.generation >= 10) return target.maxWavesPerSimd;
  let waves = 10;
  for (const limit of sgprLimits(target)) if (sgprs > limit) waves--;
  return waves;
}

function occupancyOfWorkgroups(target: Target, lds: number, workgroupSize: number): number {
  const wavesPerGroup = Math.ceil(workgroupSize / target.waveSize);
  let groups = Math.floor((target.maxWavesPerSimd * target.simdsPerUnit) / wavesPerGroup);
  // A workgroup of several waves holds one of the unit's barriers.
  if (wavesPerGroup > 1) groups = Math.min(groups, target.cumode ? 16 : 32);
  if (lds > 0) groups = Math.min(groups, Math.floor(target.totalLds / alignUp(lds, target.ldsGranule)));
  return Math.ceil((groups * wavesPerGroup) / target.simdsPerUnit);
}

/** The most VGPRs that leave room for `waves` on a SIMD. AGPRs that share the file count too, so it may be 512. */
export function maxVgprsForOccupancy(target: Target, waves: number): number {
  const share = Math.floor(target.totalVgprs / waves / target.vgprGranule) * target.vgprGranule;
  return Math.min(share, target.has(Feature.UnifiedRegisterFile) ? 512 : target.maxVgprs);
}

/** The most numbered SGPRs that leave room for `waves` on a SIMD, given the wave's `extraSgprs`. */
export function maxSgprsForOccupancy(target: Target, waves: number, extra: number): number {
  if (target.generation >= 10) return target.maxSgprs;
  const limit = sgprLimits(target)[Math.max(0, 10 - waves)];
  if (limit !== undefined) return limit - extra;
  // From gfx8 on, the extra registers lie above the addressable ones.
  return target.generation >= 8 && !target.has(Feature.SgprInitBug) ? target.maxSgprs : target.maxSgprs - extra;
}
