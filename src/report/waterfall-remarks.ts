// Says why each waterfall loop is there. It reads the marked cycles of the final IR.
import { matchOf } from "../analysis/regions/markers.ts";
import { variesAt } from "../analysis/uniformity.ts";
import type { Body, Cycle, Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { Op } from "../ir/ops.ts";
import { counted } from "../words.ts";
import type { Draft, Note } from "./remarks.ts";

export function waterfallRemarks(body: Body): Draft[] {
  return body.cycles.flatMap((cycle) => {
    const match = matchOf(cycle);
    return match === null ? [] : [describeLoop(body, cycle, match)];
  });
}

function describeLoop(body: Body, cycle: Cycle, match: Value): Draft {
  const indices = match.args.filter((_, slot) => slot % 2 === 0);
  const key = `keyed on ${counted(indices.length, "value")}`;
  const common = { kind: "waterfall" as const, position: match.position, notes: [originOf(indices)] };
  // A loop that wavec added has the position of the instruction that needs it.
  const user = body.blocks
    .slice(cycle.header.index, cycle.last.index + 1)
    .flatMap((block) => block.values)
    .find((value) => value.position === match.position && needsScalar(value));
  if (user === undefined)
    return { ...common, message: `this region is a waterfall loop, ${key}: its index can differ between lanes` };
  const message =
    user.op === Op.Call
      ? `added a waterfall loop around this call, ${key}: its target can differ between lanes`
      : `added a waterfall loop, ${key}: llvm.${(user.data as Intrinsic).name} takes its descriptors and ` +
        "scalar offset in SGPRs, and one can differ between lanes";
  return { ...common, message, hint: "if it is the same in all lanes, pass it through llvm.amdgcn.readfirstlane" };
}

const needsScalar = ({ op, data }: Value): boolean =>
  op === Op.Call || (op === Op.Intrinsic && (data as Intrinsic).scalarOperands.length > 0);

/** The nearest value that is divergent though none of its operands is. */
function originOf(indices: Value[]): Note {
  const reached = new Set(indices);
  for (const value of reached) {
    const { block, position } = value;
    if (!value.divergent) return { position, message: "lanes leave the loop that computes this on different trips" };
    const varying = block === null ? [] : value.args.filter((arg) => variesAt(arg, block));
    if (varying.length === 0 && value.op !== Op.Phi)
      return { position, message: "each lane has its own value of this" };
    for (const arg of varying) reached.add(arg);
  }
  const phi = [...reached].findLast((value) => value.op === Op.Phi) ?? indices[0];
  return { position: phi.position, message: "the lanes of a divergent branch meet here, with different values" };
}
