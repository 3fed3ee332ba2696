import { isTemporal } from "../../src/analysis/uniformity.ts";
import { Op } from "../../src/ir/ops.ts";

const LANES = 6;
const MAX_STEPS = 300;

/**
 * Runs a kernel of graphs.ts as a wave does: the earliest block with parked lanes goes next, and a cycle repeats while
 * lanes wait at its header. Branches are random, but agree between lanes whose conditions are equal. Returns the first
 * claim of uniformity that the run refutes, or null.
 */
export function refuteUniformity(body, random) {
  const lanes = Array.from({ length: LANES }, (_, id) => ({ id, at: body.blocks[0], from: null, values: new Map() }));
  const read = (lane, value) => (value.op === Op.Constant ? value.imm : (lane.values.get(value) ?? 0));
  const compute = (lane, value) => {
    if (value.op === Op.Phi) return read(lane, value.args[value.block.preds.indexOf(lane.from)]);
    return value.op === Op.Intrinsic ? lane.id : value.args.reduce((sum, arg) => sum + read(lane, arg), 0);
  };
  /** What a scalar register would hold: the value's latest result. */
  const scalars = new Map();
  let place = 0;
  for (let step = 0; step < MAX_STEPS && place < body.blocks.length; step++) {
    const block = body.blocks[place];
    const active = lanes.filter((lane) => lane.at === block);
    for (const group of active.length > 0 ? [block.phis, ...block.values.map((value) => [value])] : []) {
      const results = group.map((value) => active.map((lane) => compute(lane, value)));
      for (const [i, value] of group.entries()) {
        const isStale = (arg) =>
          arg.block && !arg.divergent && !isTemporal(arg, block) && read(active[0], arg) !== scalars.get(arg);
        if (value.op !== Op.Phi && value.args.some(isStale))
          return { value, claim: "has a scalar operand that is still there" };
        if (!value.divergent && new Set(results[i]).size > 1) return { value, claim: "is uniform" };
        for (const [k, lane] of active.entries()) lane.values.set(value, results[i][k]);
        scalars.set(value, results[i][0]);
      }
    }
    const choices = new Map();
    for (const lane of active) {
      const condition = read(lane, block.terminator);
      if (!choices.has(condition)) choices.set(condition, block.succs[random(block.succs.length || 1)] ?? null);
      lane.from = block;
      lane.at = choices.get(condition);
    }
    const isIn = (cycle, lane) => lane.at !== null && cycle.contains(lane.at);
    let next = place + 1;
    for (let cycle = block.cycle; cycle !== null; cycle = cycle.parent) {
      const splits = active.some((lane) => !isIn(cycle, lane)) && lanes.some((lane) => isIn(cycle, lane));
      if (splits && !cycle.divergentExit)
        return { value: cycle.header, claim: "heads a cycle that all lanes leave together" };
      if (next > place && cycle.last === block && lanes.some((lane) => lane.at === cycle.header))
        next = cycle.header.index;
    }
    place = next;
  }
  return null;
}
