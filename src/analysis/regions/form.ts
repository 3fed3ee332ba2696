// Turns the regions of a source function into marked cycles. The markers stay, but from here on they delimit nothing.
import type { Block, Body, Value } from "../../ir/body.ts";
import type { Module } from "../../ir/module.ts";
import { orderBlocks } from "../cycles.ts";
import { findDominators } from "../dominators.ts";
import { analyzeUniformity } from "../uniformity.ts";
import type { WaveShape } from "../wave-shape.ts";
import { fixClosers } from "./closers.ts";
import { findRegions, indexOf, type Region, startOf } from "./find.ts";
import { LoopWriter, type OpenLoop } from "./loop-writer.ts";
import { Marker, markerOf, matchOf } from "./markers.ts";
import { useKeys } from "./use-keys.ts";

export function formRegions(body: Body, module: Module, shape: WaveShape): void {
  fixClosers(body, module);
  const regions = findRegions(body, module);
  if (regions.length === 0) return;
  const passes = writeLoops(body, regions);
  orderBlocks(body);
  findDominators(body);
  for (const region of regions) settleMarkers(region, passes.get(region)!);
  analyzeUniformity(body, shape);
  for (const cycle of body.cycles) if (matchOf(cycle) !== null) useKeys(body, cycle);
}

/** Gives the first block of each region's pass. */
function writeLoops(body: Body, regions: Region[]): Map<Region, Block> {
  const starting = new Map(regions.map((region) => [startOf(region), region]));
  const ending = new Map<Value, OpenLoop>();
  const passes = new Map<Region, Block>();
  const writer = new LoopWriter(body);
  for (const block of body.blocks.slice()) {
    writer.rewrite(block, (value) => {
      writer.position = value.position;
      writer.append(value);
      if (ending.has(value)) writer.close(ending.get(value)!);
      const region = starting.get(value);
      if (region === undefined) return;
      ending.set(region.last, writer.open(region.begins.map(indexOf)));
      passes.set(region, writer.block);
    });
  }
  return passes;
}

/** Leaves each marker with the operands and the place that give it its meaning without the region. */
function settleMarkers(region: Region, pass: Block): void {
  for (const marker of region.members) {
    // The last token is as divergent as the whole key, and so is an `end`.
    marker.args[0] = startOf(region);
    if (markerOf(marker) === Marker.ReadFirstLane) raise(marker, pass);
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
