// What code straight from a front end needs before it is legalized. Optimized code is told by having no scalar allocas.
import type { Body } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { promoteAllocas } from "./allocas.ts";
import { propagateConstants } from "./constants.ts";
import { unrollLoops } from "./unroll.ts";

/** A round unrolls one more level of nested loops. */
const MAX_ROUNDS = 6;

export function simplifyFrontEndCode(body: Body): void {
  if (!body.blocks[0].values.some((value) => value.op === Op.Alloca)) return;
  if (promoteAllocas(body, false)) {
    propagateConstants(body);
    const mayUnroll = !body.symbol.attributes.has("optnone");
    for (let round = 0; round < MAX_ROUNDS && mayUnroll && unrollLoops(body); round++) {
      propagateConstants(body);
      promoteAllocas(body, false);
      propagateConstants(body);
    }
  }
  promoteAllocas(body, true);
}
