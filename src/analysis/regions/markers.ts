// The calls that delimit a waterfall region in the source, and those that stand for its loop afterwards.
import type { Block, Body, Cycle, Value } from "../../ir/body.ts";
import { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";

export enum Marker {
  None,
  Begin,
  ReadFirstLane,
  End,
  LastUse,
  LoopEnd,
}

export function markerOf({ op, data }: Value): Marker {
  switch (op === Op.Intrinsic ? (data as Intrinsic).name : "") {
    case "amdgcn.waterfall.begin":
      return Marker.Begin;
    case "amdgcn.waterfall.readfirstlane":
      return Marker.ReadFirstLane;
    case "amdgcn.waterfall.end":
      return Marker.End;
    case "amdgcn.waterfall.last.use":
    case "amdgcn.waterfall.last.use.vgpr":
      return Marker.LastUse;
    case "amdgcn.waterfall.loop.end":
      return Marker.LoopEnd;
    default:
      return Marker.None;
  }
}

export const hasMarkers = ({ symbol }: Body): boolean =>
  symbol.references.some(({ name }) => name.startsWith("llvm.amdgcn.waterfall."));

// These rows are not in the table, so no source can call them.
/** An index, as the first of the remaining lanes has it. */
export const KEY = new Intrinsic("region.key", { properties: "convergent uniform", signature: "any <- $0" });
/** Takes each index and then its key, and holds in the lanes where they are all equal. */
export const MATCH = new Intrinsic("region.match", { properties: "convergent", signature: "i1 <- ..." });
/** True. The edge that it never takes keeps all that a later pass needs alive through this one. */
export const DONE = new Intrinsic("region.done", { properties: "convergent uniform", signature: "i1 <-" });

const branchesOn = ({ terminator }: Block, row: Intrinsic): boolean =>
  terminator.op === Op.Branch && terminator.args[0].data === row;

/** The `MATCH` of a marked cycle; null for another cycle. */
export const matchOf = ({ header }: Cycle): Value | null =>
  branchesOn(header, MATCH) ? header.terminator.args[0] : null;

/** The block of a marked cycle where a pass ends, or null if none can. */
export const passEndOf = ({ last }: Cycle): Block | null =>
  last.preds.length === 2 && branchesOn(last.preds[1], DONE) ? last.preds[1] : null;
