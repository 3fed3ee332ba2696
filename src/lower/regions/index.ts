// The passes for waterfall regions. docs/regions.md says what they promise.

import { fixClosers } from "../../analysis/regions/closers.ts";
import { formRegions } from "../../analysis/regions/form.ts";
import { hasMarkers, matchOf, passEndOf } from "../../analysis/regions/markers.ts";
import { analyzeUniformity, variesAt } from "../../analysis/uniformity.ts";
import { waveShapeOf } from "../../analysis/wave-shape.ts";
import { type Body, type Cycle, Trait, type Value } from "../../ir/body.ts";
import { I1 } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { listOf } from "../../lists.ts";
import type { LowerContext } from "../context.ts";
import { reorder, shapeControlFlow } from "../control-flow.ts";
import { removeDeadCode } from "../dead-code.ts";
import { findScalarBases } from "../optimize/scalar-bases.ts";
import { combineAtomics } from "../optimize/wave-atomics.ts";
import { addImplicitLoops } from "./implicit.ts";

const shapeOf = (body: Body, { module, target }: LowerContext) => waveShapeOf(module, body.symbol, target);

/** Runs before any optimization, so that regions end in the same places, and are refused alike, at every level. */
export function checkRegions(body: Body, context: LowerContext): void {
  fixClosers(body, context.module);
}

export function formExplicitLoops(body: Body, context: LowerContext): void {
  if (hasMarkers(body)) formRegions(body, context.module, shapeOf(body, context));
}

/** Analyses uniformity on the final IR, which has a marked cycle exactly where a key is divergent. */
export function settleUniformity(body: Body, context: LowerContext): void {
  const shape = shapeOf(body, context);
  analyzeUniformity(body, shape);
  if (dropUniformKeys(body)) {
    repair(body);
    analyzeUniformity(body, shape);
  }
  const takesScalarBases = context.optimize > 0 && context.target.has(Feature.GlobalInstructions);
  if (body.traits & Trait.AddressSums && takesScalarBases && findScalarBases(body, context)) {
    removeDeadCode(body);
    analyzeUniformity(body, shape);
  }
  if (body.traits & Trait.Atomics && context.optimize > 0 && combineAtomics(body, context)) {
    repair(body);
    analyzeUniformity(body, shape);
  }
  if (body.traits & Trait.ScalarOperands && addImplicitLoops(body, context)) {
    repair(body);
    analyzeUniformity(body, shape);
  }
}

function repair(body: Body): void {
  reorder(body);
  shapeControlFlow(body);
  removeDeadCode(body);
}

function dropUniformKeys(body: Body): boolean {
  let changed = false;
  for (const cycle of body.cycles) {
    const match = matchOf(cycle);
    if (match === null) continue;
    const kept: Value[] = listOf();
    for (let slot = 0; slot < match.args.length; slot += 2) {
      const [index, key] = match.args.slice(slot, slot + 2);
      if (variesAt(index, cycle.header)) kept.push(index, key);
      else key.replacement = index;
    }
    changed ||= kept.length < match.args.length || kept.length === 0;
    match.args = kept;
    if (kept.length === 0) dissolve(body, cycle);
  }
  return changed;
}

/** All lanes are in the first pass. */
function dissolve(body: Body, cycle: Cycle): void {
  for (const block of [cycle.header, passEndOf(cycle)]) if (block) block.terminator.args = [body.constant(I1, 1)];
}
