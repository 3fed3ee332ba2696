// The register that would spare a value a move later: that of its phi, or its place in the tuple that will use it.
import type { Temp } from "../mir.ts";
import type { RegisterFile } from "./file.ts";
import { placeIn, webOf } from "./hints.ts";
import type { Timeline } from "./timeline.ts";

/** The wish of part `index` of a result that is being defined, or -1. */
export function wishOf(file: RegisterFile, time: Timeline, result: Temp, index: number): number {
  const temp = result.parts[index];
  const web = webOf(temp);
  if (web !== null && web.reg >= 0 && file.isFree(web.reg)) return web.reg;
  return wishInTuple(file, time, result, index);
}

export function wishInTuple(file: RegisterFile, time: Timeline, result: Temp, index: number): number {
  const temp = result.parts[index];
  const home = temp.home ?? webOf(temp)?.home ?? null;
  if (home === null || home === result || (temp.crossesCall && file.avoidsSaved)) return -1;
  const place = placeIn(home, temp);
  if (place < 0) return -1;

  const { parts, dwords } = home;
  for (let sibling = 0; sibling < dwords; sibling++) {
    const start = parts[sibling].reg - sibling;
    if (start < 0 || file.holder(start + sibling) !== parts[sibling]) continue;
    if (file.isFree(start + place) && file.fits(start, dwords)) return start + place;
  }
  if (home.reg >= 0 && file.isFree(home.reg + place)) return home.reg + place;
  if (temp.crossesCall) return -1;
  home.reg = planWindow(file, time, home, place - index, result);
  if (home.reg < 0) return -1;
  for (let sibling = 0; sibling < dwords; sibling++) {
    if (sibling !== place) file.promise(home.reg + sibling, time.startOf(parts[sibling]));
  }
  return home.reg + place;
}

/** In moves. A new register costs less than a move, until it is past the file's `growthLimit`. */
const GROWTH_COST = 0.5;

/** Where to build a tuple that `result` starts at `offset` of. The other registers need only come free in time. */
function planWindow(file: RegisterFile, time: Timeline, home: Temp, offset: number, result: Temp): number {
  const { parts, dwords } = home;
  const { cheap, limit } = file;
  const until = time.endOf(result.parts[0]);
  const step = file.alignment(dwords);
  let best = -1;
  let bestCost = dwords - 1;
  for (let start = file.first; start + dwords <= limit && bestCost > 0; start += step) {
    if (!file.isFree(start + Math.max(offset, 0))) continue;
    let cost = start + dwords > cheap ? GROWTH_COST : 0;
    for (let index = 0; index < dwords && cost < bestCost; index++) {
      const code = start + index;
      const holder = file.holder(code);
      if (holder === parts[index]) continue;
      const isNeededNow = index >= offset && index < offset + result.dwords;
      if (file.isBlocked(code) || (isNeededNow && holder !== null)) cost = Infinity;
      else if (holder !== null && time.endOf(holder) > time.startOf(parts[index])) cost += 1;
      else if (file.isPromisedBefore(code, until)) cost += 1;
    }
    if (cost >= bestCost) continue;
    best = start;
    bestCost = cost;
  }
  return best;
}
