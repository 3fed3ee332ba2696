// A `last.use` ends its region at the users of its result, and optimization changes who those are. So each region's
// end is fixed first, with a closer that depends on no other instruction.
import type { Block, Body, Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { VOID } from "../../ir/types.ts";
import { findRegions, type Region, startOf } from "./find.ts";
import { hasMarkers, Marker, markerOf } from "./markers.ts";

/** A user of a `last.use` may be a marker of another region. */
const isOwnMarker = (region: Region, value: Value): boolean =>
  markerOf(value) !== Marker.None && region.begins.includes(value.args[0]);

/** Refuses malformed regions, and leaves each of the others with an `end` or `loop.end` as its last closer. */
export function fixClosers(body: Body, module: Module): void {
  if (!hasMarkers(body)) return;
  /** The closers that follow an instruction, inner ones first. */
  const added = new Map<Value, Value[]>();
  for (const region of findRegions(body, module)) {
    for (const member of region.members) {
      if (markerOf(member) === Marker.LastUse && isOwnMarker(region, member)) {
        member.args[0] = body.zero(member.args[0].type);
      }
    }
    const { last } = region;
    if (markerOf(last) > Marker.ReadFirstLane && isOwnMarker(region, last)) continue;
    const closer = body.create(Op.Intrinsic, VOID, [startOf(region)], last.position);
    closer.data = intrinsic("amdgcn.waterfall.loop.end");
    closer.block = last.block;
    const place = last.op === Op.Phi ? last.block!.phis[0] : last;
    added.set(place, [closer, ...(added.get(place) ?? [])]);
  }
  for (const block of new Set([...added.keys()].map((value) => value.block!))) addClosers(block, added);
}

function addClosers(block: Block, added: Map<Value, Value[]>): void {
  const after = (value: Value): Value[] => added.get(value) ?? [];
  const code = block.values.flatMap((value) =>
    value.op >= Op.Jump ? [...after(value), value] : [value, ...after(value)],
  );
  block.values = after(block.phis[0]).concat(code);
}
