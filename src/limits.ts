// How many registers a function may use, and what it needs together with all that it calls.
import type { FunctionSymbol, Module } from "./ir/module.ts";
import { MAX_WORK_GROUP } from "./ir/work-group.ts";
import { Feature } from "./isa/features.ts";
import { extraSgprs, maxSgprsForOccupancy, maxVgprsForOccupancy, type Target } from "./isa/target.ts";
import { integerAttribute } from "./lower/module/attributes.ts";
import type { CallNode } from "./lower/module/index.ts";
import { FIRST_SAVED_AGPR } from "./machine/frame.ts";
import { alignUp } from "./numbers.ts";
import type { Resources } from "./object/program.ts";

/** Below these, one instruction's operands or a call's arguments might not fit. */
const LEAST = { sgprs: 48, vgprs: 16 };
const LEAST_WITH_CALLS = { sgprs: 80, vgprs: 64 };

/** Instructions can name this many VGPRs, and as many AGPRs. */
const MOST_NAMED = 256;

export interface RegisterLimits {
  sgprs: number;
  vgprs: number;
  agprs: number;
}

/** All the waves of a work-group must fit on one unit at once. `asked` and the function's attributes may lower that. */
export function registerLimits(
  module: Module,
  symbol: FunctionSymbol,
  target: Target,
  workgroupSize: number,
  hasCalls: boolean,
  asked: Partial<RegisterLimits>,
): RegisterLimits {
  const attribute = (name: string): number | undefined => integerAttribute(module, symbol, name)[0] || undefined;
  const needed = Math.ceil(workgroupSize / target.waveSize / target.simdsPerUnit);
  const waves = Math.min(Math.max(needed, attribute("amdgpu-waves-per-eu") ?? 1), target.maxWavesPerSimd);
  const least = hasCalls ? LEAST_WITH_CALLS : LEAST;
  const extra = extraSgprs(target, true, true);
  const sgprs = Math.min(
    maxSgprsForOccupancy(target, waves, extra),
    asked.sgprs ?? attribute("amdgpu-num-sgpr") ?? Infinity,
  );
  const vgprs = Math.min(maxVgprsForOccupancy(target, waves), asked.vgprs ?? attribute("amdgpu-num-vgpr") ?? Infinity);
  const file = target.has(Feature.UnifiedRegisterFile)
    ? splitFile(vgprs, integerAttribute(module, symbol, "amdgpu-agpr-alloc"), hasCalls)
    : { vgprs, agprs: target.has(Feature.Agprs) ? vgprs : 0 };
  return {
    sgprs: Math.max(sgprs, least.sgprs),
    vgprs: Math.min(Math.max(file.vgprs, least.vgprs), target.maxVgprs),
    agprs: file.agprs,
  };
}

/** Divides a file that AGPRs share, given the fewest and the most of them that the function asks for. */
function splitFile(total: number, [fewest, most = total]: number[], hasCalls: boolean): Omit<RegisterLimits, "sgprs"> {
  if (hasCalls) {
    // Code that llc compiled may keep values in half of the file. Only the first AGPRs need no saving.
    const half = total >> 1;
    return { vgprs: half, agprs: Math.min(half & ~3, fewest ?? half, most, FIRST_SAVED_AGPR) };
  }
  const vgprs = Math.min(total - Math.min(alignUp(fewest ?? 0, 4), total >> 1), MOST_NAMED);
  return { vgprs, agprs: Math.max(Math.min(total - alignUp(vgprs, 4), alignUp(most, 4), MOST_NAMED), 0) };
}

/** What a function with no attributes may use: it must suit the largest work-group. */
function defaultLimits(target: Target): Omit<RegisterLimits, "agprs"> {
  const waves = MAX_WORK_GROUP / target.waveSize / target.simdsPerUnit;
  const vgprs = maxVgprsForOccupancy(target, waves) / (target.has(Feature.UnifiedRegisterFile) ? 2 : 1);
  return { sgprs: maxSgprsForOccupancy(target, waves, extraSgprs(target, true, true)), vgprs };
}

/** Adds to a function's own needs those of its callees. `compiled` lacks the ones that it calls recursively. */
export function addCallees(
  own: Resources,
  node: CallNode,
  compiled: ReadonlyMap<CallNode, Resources>,
  limits: RegisterLimits,
  target: Target,
): void {
  let calleeScratch = 0;
  for (const callee of node.callees) {
    const needs = compiled.get(callee);
    if (needs === undefined) continue;
    own.sgprs = Math.max(own.sgprs, needs.sgprs);
    own.vgprs = Math.max(own.vgprs, needs.vgprs);
    own.agprs = Math.max(own.agprs, needs.agprs);
    own.usesVcc ||= needs.usesVcc;
    own.usesFlatScratch ||= needs.usesFlatScratch;
    own.dynamicStack ||= needs.dynamicStack;
    calleeScratch = Math.max(calleeScratch, needs.scratch);
  }
  if (node.callsUnknown || node.recursive) {
    const unknown = defaultLimits(target);
    own.sgprs = Math.max(own.sgprs, limits.sgprs, unknown.sgprs);
    own.vgprs = Math.max(own.vgprs, limits.vgprs, unknown.vgprs);
    if (node.callsUnknown && target.has(Feature.Agprs)) own.agprs = Math.max(own.agprs, own.vgprs);
    own.usesVcc = true;
    own.usesFlatScratch = target.has(Feature.FlatInstructions);
    own.dynamicStack = true;
  }
  own.scratch += calleeScratch;
}
