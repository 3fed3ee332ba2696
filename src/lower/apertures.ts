import type { Value } from "../ir/body.ts";
import type { CallSite, Module } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { Feature } from "../isa/chips.ts";
import type { Target } from "../isa/target.ts";
import { mustAvoidScratch } from "./atomics.ts";

function needsAperture(value: Value): boolean {
  if (value.op === Op.Call) return (value.data as CallSite).type.special;
  return (value.op === Op.AtomicRmw || value.op === Op.CmpXchg) && mustAvoidScratch(value);
}

/**
 * Marks the functions that only lowering gives a cast of address space. Without aperture registers, the inputs that
 * such a cast reads must be settled before any function is compiled.
 */
export function noteHiddenCasts(module: Module, target: Target): void {
  if (target.has(Feature.ApertureRegisters) || !target.has(Feature.FlatInstructions)) return;
  for (const symbol of module.globals) {
    if (symbol.kind !== "function" || !symbol.isDefinition || symbol.castsAddressSpace) continue;
    symbol.castsAddressSpace = module.readBody(symbol).blocks.some((block) => block.values.some(needsAperture));
  }
}
