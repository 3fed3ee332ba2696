// Lays the lane graph out as machine blocks, and works out where lanes can park.

import { matchOf, passEndOf } from "../analysis/regions/markers.ts";
import { type Body, type Cycle, type Block as IrBlock, LaneLoss, type Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { MAX_PARKED } from "../ir/limits.ts";
import { Op } from "../ir/ops.ts";
import { appended, mapped } from "../lists.ts";
import { Block, type MachineFunction, Role, Station } from "./mir.ts";

/** It begins or ends a pass of a waterfall loop. No lanes park there, since the loop keeps a mask of its own. */
export const boundsPass = ({ cycle, succs }: IrBlock): boolean =>
  cycle?.isWaterfall === true && succs[1] === cycle.last;

export const branchesDivergently = (block: IrBlock): boolean =>
  block.succs.length === 2 && block.terminator.divergent && !boundsPass(block);

/** Which successor of a two-way branch comes first. */
export const nearSide = (block: IrBlock): number => (block.succs[0].index < block.succs[1].index ? 0 : 1);

export function planStations(fn: MachineFunction, body: Body): void {
  fn.gainsLanes = body.gainsLanes;
  for (const cycle of body.cycles) cycle.isWaterfall = keepsItsLanes(body, cycle);
  fn.stations = mapped(body.blocks, (block) => new Station(block));
  if (body.blocks.some(branchesDivergently)) {
    while (propagateWaiting(fn));
    findTwins(fn.stations, body);
  }
  createBlocks(fn);
}

/** A marked cycle that lanes can leave or die in is masked like any other cycle. */
function keepsItsLanes(body: Body, cycle: Cycle): boolean {
  const end = matchOf(cycle) && passEndOf(cycle);
  if (end === null || cycle.last.values.length > 1 || cycle.header.phis.length > 0) return false;
  const mayEndLanes = ({ op, data }: Value): boolean => op === Op.Intrinsic && !(data as Intrinsic).willReturn;
  const isClosed = (block: IrBlock): boolean => block === end || block.succs.every((succ) => cycle.contains(succ));
  const blocks = body.blocks.slice(cycle.header.index, cycle.last.index);
  return blocks.every((block) => isClosed(block) && !block.values.some(mayEndLanes));
}

/** The union of two sorted lists; `a` itself if it holds all of `b`. */
function union(a: readonly number[], b: readonly number[]): readonly number[] {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  const merged: number[] = [];
  let next = 0;
  for (const item of a) {
    while (next < b.length && b[next] < item) merged.push(b[next++]);
    if (b[next] === item) next++;
    merged.push(item);
  }
  while (next < b.length) merged.push(b[next++]);
  return merged.length === a.length ? a : merged;
}

const hasParkedLanes = (station: Station): boolean => station.waiting[0] === station.source.index;

/** One round over the wave graph. Says whether a back edge brought something new, so that another is needed. */
function propagateWaiting({ stations, error }: MachineFunction): boolean {
  let again = false;
  const arrive = (from: number, to: number, waiting: readonly number[]): void => {
    const station = stations[to];
    const merged = union(station.waiting, waiting);
    if (merged.length > MAX_PARKED)
      throw error(`lanes would wait at more than ${MAX_PARKED} blocks at once`, stations[from].source.position);
    if (to <= from && merged !== station.waiting) again = true;
    station.waiting = merged;
  };
  const leave = (from: number, to: number, waiting: readonly number[]): void => {
    if (waiting.length === 0 || waiting[0] >= to) arrive(from, to, waiting);
    else arrive(from, waiting[0], union(waiting, [to]));
  };

  for (const station of stations) {
    const { index, succs } = station.source;
    let { waiting } = station;
    if (hasParkedLanes(station)) {
      waiting = waiting.slice(1);
      if (waiting.length > 0) arrive(index, waiting[0], waiting);
    }
    if (branchesDivergently(station.source)) {
      const near = nearSide(station.source);
      waiting = union(waiting, [succs[1 - near].index]);
      arrive(index, waiting[0], waiting);
      leave(index, succs[near].index, waiting);
    } else {
      if (station.source.loss !== LaneLoss.None && waiting.length > 0) arrive(index, waiting[0], waiting);
      for (const succ of succs) leave(index, succ.index, waiting);
    }
  }
  return again;
}

/** Pairs each block with the first later one that all its lanes must reach, if that one gets no others. */
function findTwins(stations: Station[], body: Body): void {
  const closes = new Int32Array(stations.length);
  const leftCycles = new Set<Cycle>();
  for (let index = stations.length - 1; index >= 0; index--) {
    const block = body.blocks[index];
    let end = index + 1;
    for (const succ of block.succs) {
      const entered = succ.cycle?.header === succ && succ.index > index;
      end = Math.max(end, entered ? succ.cycle!.last.index + 1 : succ.index);
      for (let cycle = block.cycle; cycle !== null && !cycle.contains(succ); cycle = cycle.parent)
        leftCycles.add(cycle);
    }
    for (let inner = index + 1; inner < end && inner < stations.length; inner = closes[inner]) {
      end = Math.max(end, closes[inner]);
    }
    closes[index] = end;
  }
  // A cycle that nothing leaves could be entered from outside such a pair.
  if (body.cycles.some((cycle) => cycle.parent === null && !leftCycles.has(cycle))) return;

  let nextLoss = 0;
  for (const station of stations) {
    const { source } = station;
    while (nextLoss < source.index || body.blocks[nextLoss]?.loss === LaneLoss.None) nextLoss++;
    // Lanes that have been killed must not come back with a saved mask.
    if (nextLoss < closes[source.index]) continue;
    const join = stations[closes[source.index]];
    if (join === undefined || join.twin !== null || !hasParkedLanes(join)) continue;
    if (join.source.cycle !== source.cycle || !source.dominates(join.source)) continue;
    join.twin = station;
    station.savesExec = true;
  }
}

function createBlocks(fn: MachineFunction): void {
  const add = (role: Role, source: IrBlock): Block => {
    const block = new Block(fn.blocks.length, role, source);
    fn.blocks.push(block);
    return block;
  };
  for (const station of fn.stations) {
    const { source } = station;
    if (hasParkedLanes(station)) station.flow = add(Role.Flow, source);
    const body = add(Role.Body, source);
    station.body = body;
    station.exits = mapped(source.succs, () => body);
    if (source.succs.length < 2) continue;

    // The far edge of a divergent branch gets no block: its lanes only park, and its moves run under their mask.
    const near = nearSide(source);
    const next = fn.stations[source.succs[near].index];
    if (!branchesDivergently(source)) station.exits[1 - near] = add(Role.Edge, source);
    const fallsThrough = next.source.index === source.index + 1 && next.source.preds.length === 1;
    if (!fallsThrough || hasParkedLanes(next)) station.exits[near] = add(Role.Edge, source);
  }
  for (const station of fn.stations) linkLanes(fn, station);
}

function linkLanes(fn: MachineFunction, station: Station): void {
  const { source, body, exits } = station;
  for (const pred of source.preds) {
    const exit = fn.stations[pred.index].exits[pred.succs.indexOf(source)];
    body.lanePreds = appended(body.lanePreds, exit);
  }
  const first = source.succs.length === 2 ? nearSide(source) : 0;
  for (let count = 0; count < exits.length; count++) {
    const side = count ^ first;
    const exit = exits[side];
    if (exit !== body) {
      body.laneSuccs = appended(body.laneSuccs, exit);
      exit.lanePreds = appended(exit.lanePreds, body);
    }
    exit.laneSuccs = appended(exit.laneSuccs, fn.stations[source.succs[side].index].body);
  }
}
