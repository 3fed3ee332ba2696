// Merges equal calls that read memory or look across lanes. Legalization has merged the pure ones.

import { type Body, standingFor, Trait, type Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { sameValue } from "../../ir/values.ts";
import { listOf } from "../../lists.ts";
import { current, hasSideEffects } from "../dead-code.ts";
import { isMergeableCall, touchesMemory } from "../effects.ts";

/** How many calls back an equal one is looked for. */
const WINDOW = 16;

function isEqual(a: Value, b: Value): boolean {
  if (a.op !== b.op || a.type !== b.type || a.args.length !== b.args.length) return false;
  if (a.op === Op.Intrinsic && (a.data !== b.data || a.imm !== b.imm || a.imm2 !== b.imm2)) return false;
  for (let i = 0; i < a.args.length; i++) if (!sameValue(current(a.args[i]), current(b.args[i]))) return false;
  return true;
}

function findEqual(calls: Value[], call: Value): Value | null {
  for (let i = 0; i < calls.length; i++) if (isEqual(calls[i], call)) return standingFor(calls[i], call);
  return null;
}

const ignoresMemory = (call: Value): boolean => !touchesMemory(call);

/** It stays within a block, where the mask is the same. Dead-code removal rewrites the uses. */
export function mergeCalls(body: Body): void {
  if (!(body.traits & Trait.MergeableCalls)) return;
  let available: Value[] = listOf();
  for (const { values } of body.blocks) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      const { op } = value;
      if (op < Op.Load) continue;
      if (hasSideEffects(value)) {
        // An access only changes memory. A call or the block's end may change the mask too.
        if (available.length > 0) available = op < Op.Intrinsic ? available.filter(ignoresMemory) : [];
      } else if (op !== Op.Load && isMergeableCall(value)) {
        value.replacement = findEqual(available, value);
        if (value.replacement === null && available.push(value) > WINDOW) available.shift();
      }
    }
  }
}
