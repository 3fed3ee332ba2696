// What code straight from a front end needs before it is legalized. Optimized code is told by having no scalar allocas.
import { hasMarkers } from "../../analysis/regions/markers.ts";
import type { Body } from "../../ir/body.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { promoteAllocas } from "./allocas.ts";
import { flattenBranches } from "./branches.ts";
import { propagateConstants } from "./constants.ts";
import { removeRedundancy } from "./redundancy.ts";
import { rotateLoops, threadScopeExits } from "./reshape.ts";
import { unrollLoops } from "./unroll.ts";

/** A round unrolls one more level of nested loops. */
const MAX_ROUNDS = 6;

function hasAllocas({ blocks: [{ values }] }: Body): boolean {
  for (let i = 0; i < values.length; i++) if (values[i].op === Op.Alloca) return true;
  return false;
}

export function simplifyFrontEndCode(body: Body, module: Module): void {
  if (!body.isUnoptimized && !hasAllocas(body)) return;
  const mayUnroll = !body.symbol.attributes.has("optnone");
  // Where a waterfall region ends depends on where its values are used.
  const mayMove = mayUnroll && !hasMarkers(body);
  if (mayMove) threadScopeExits(body);
  if (mayMove) rotateLoops(body);
  if (promoteAllocas(body, false)) body.isUnoptimized = true;
  for (let round = 0; body.isUnoptimized; round++) {
    propagateConstants(body, module);
    if (promoteAllocas(body, false)) propagateConstants(body, module);
    if (mayMove) removeRedundancy(body);
    if (mayMove && flattenBranches(body)) removeRedundancy(body);
    if (round === MAX_ROUNDS || !mayUnroll || !unrollLoops(body, module)) break;
  }
  promoteAllocas(body, true);
}
