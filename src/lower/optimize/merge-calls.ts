// Merges equal calls that read memory or look across lanes. Legalization has merged the pure ones.
import type { Body, Value } from "../../ir/body.ts";
import { Effect, type Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { sameValue } from "../../ir/values.ts";
import { current, hasSideEffects } from "../dead-code.ts";
import { policyOf } from "../effects.ts";

/** How many calls back an equal one is looked for. */
const WINDOW = 16;

const touchesMemory = ({ op, data }: Value): boolean => op === Op.Call || (data as Intrinsic).effects !== Effect.None;

/** An access with a cache policy may be meant to see another wave's stores. */
const isCandidate = (call: Value): boolean =>
  call.op === Op.Call || ((touchesMemory(call) || (call.data as Intrinsic).convergent) && policyOf(call) === 0);

function isEqual(a: Value, b: Value): boolean {
  if (a.op !== b.op || a.type !== b.type || a.args.length !== b.args.length) return false;
  if (a.op === Op.Intrinsic && (a.data !== b.data || a.imm !== b.imm || a.imm2 !== b.imm2)) return false;
  return a.args.every((arg, slot) => sameValue(current(arg), current(b.args[slot])));
}

/** It stays within a block, where the mask is the same. Dead-code removal rewrites the uses. */
export function mergeCalls(body: Body): void {
  let available: Value[] = [];
  for (const { values } of body.blocks) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      const { op } = value;
      if (op < Op.Load) continue;
      if (hasSideEffects(value)) {
        // An access only changes memory. A call or the block's end may change the mask too.
        if (available.length > 0) available = op < Op.Intrinsic ? available.filter((call) => !touchesMemory(call)) : [];
      } else if (op !== Op.Load && isCandidate(value)) {
        value.replacement = available.find((call) => isEqual(call, value)) ?? null;
        if (value.replacement === null && available.push(value) > WINDOW) available.shift();
      }
    }
  }
}
