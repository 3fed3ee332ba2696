// Turns the regions of a source function into marked cycles. The markers stay, but from here on they delimit nothing.
import type { Block, Body, Value } from "../../ir/body.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { orderBlocks } from "../cycles.ts";
import { findDominators } from "../dominators.ts";
import { analyzeUniformity } from "../uniformity.ts";
import type { WaveShape } from "../wave-shape.ts";
import { findRegions, indexOf, type Region, startOf } from "./find.ts";
import { LoopWriter, type OpenLoop } from "./loop-writer.ts";
import { Marker, markerOf, matchOf } from "./markers.ts";
import { useKeys } from "./use-keys.ts";

export function formRegions(body: Body, module: Module, shape: WaveShape): void {
  const regions = findRegions(body, module);
  if (regions.length === 0) return;
  const passes = writeLoops(body, regions);
  orderBlocks(body);
  findDominators(body);
  for (const region of regions) settleMarkers(body, region, passes.get(region)!);
  analyzeUniformity(body, shape);
  for (const cycle of body.cycles) if (matchOf(cycle) !== null) useKeys(body, cycle);
}

/** Gives the first block of each region's pass. */
function writeLoops(body: Body, regions: Region[]): Map<Region, Block> {
  const starting = new Map(regions.map((region) => [startOf(region), region]));
  const ending = new Map<Value, Region[]>();
  for (const region of regions) {
    // A phi ends a region at the top of its block.
    const last = region.last.op === Op.Phi ? region.last.block!.phis[0] : region.last;
    ending.set(last, [region, ...(ending.get(last) ?? [])]);
  }
  const loops = new Map<Region, OpenLoop>();
  const passes = new Map<Region, Block>();
  const writer = new LoopWriter(body);
  const closeAt = (value: Value): void => {
    for (const region of ending.get(value) ?? []) {
      writer.position = region.last.position;
      writer.close(loops.get(region)!);
    }
  };
  for (const block of body.blocks.slice()) {
    const [first] = block.values;
    writer.rewrite(block, (value) => {
      if (value === first && block.phis.length > 0) closeAt(block.phis[0]);
      if (value.op >= Op.Jump) closeAt(value);
      writer.append(value);
      if (value.op < Op.Jump) closeAt(value);
      const region = starting.get(value);
      if (region === undefined) return;
      writer.position = value.position;
      loops.set(region, writer.open(region.begins.map(indexOf)));
      passes.set(region, writer.block);
    });
  }
  return passes;
}

/** Leaves each marker with the operands and the place that give it its meaning without the region. */
function settleMarkers(body: Body, region: Region, pass: Block): void {
  for (const marker of region.members) {
    const kind = markerOf(marker);
    if (kind === Marker.None || !region.begins.includes(marker.args[0])) continue;
    // An `end` is as divergent as the whole key, and a `last.use` only as its operand.
    if (kind === Marker.End) marker.args[0] = startOf(region);
    else marker.args[0] = body.zero(marker.args[0].type);
    if (kind === Marker.ReadFirstLane) raise(marker, pass);
  }
}

/** The pass's first lane may not take the branch that a `readfirstlane` is in, so that moves up to its operand. */
function raise(marker: Value, pass: Block): void {
  const block = marker.block!;
  const home = marker.args[1].block;
  const target = home === null || home.index < pass.index ? pass : home;
  if (target === block || (target.cycle !== null && !target.cycle.contains(block))) return;
  block.values.splice(block.values.indexOf(marker), 1);
  target.values.splice(-1, 0, marker);
  marker.block = target;
}
