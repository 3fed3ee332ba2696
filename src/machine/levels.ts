// Interleaves long chains of arithmetic that share their operands. A matrix product that is written one sum after the
// other needs all of a factor at once; with all sums advancing in step it needs one row.
import { Bank, type Inst, Kind, type MachineFunction, NO_TEMPS, Trait } from "./mir.ts";

const UNUSED = 0x7fffffff;

const isBoundary = ({ kind, traits }: Inst): boolean => kind !== Kind.Op || (traits & Trait.Barrier) !== 0;

/** Calls `visit` with each run of instructions that no barrier divides. */
function forEachRegion(insts: Inst[], visit: (start: number, end: number) => void): void {
  let start = 0;
  for (let index = 0; index <= insts.length; index++) {
    if (index < insts.length && !isBoundary(insts[index])) continue;
    if (index > start + 1) visit(start, index);
    start = index + 1;
  }
}

const isFreeToMove = ({ dst, sdst, traits, args }: Inst): boolean =>
  traits === 0 && sdst === null && dst?.bank === Bank.Vector && args.every(({ bank }) => bank !== Bank.Physical);

/** It makes one dword for one use, from values that no arithmetic of its block makes. */
function isTerm(inst: Inst): boolean {
  if (!isFreeToMove(inst) || inst.dst!.dwords > 1 || inst.dst!.uses !== 1) return false;
  return inst.args.every(({ def }) => def?.block !== inst.block || !isFreeToMove(def));
}

/** Sorts each region by the length of the chain of vector arithmetic that leads to an instruction. */
export function sortByLevel(fn: MachineFunction, insts: Inst[]): Inst[] {
  const sorted = insts.slice();
  /** By `Temp.id`. Levels go on rising from one region to the next. */
  const levels = new Int32Array(fn.tempCount);
  const firstUses = new Int32Array(fn.tempCount).fill(UNUSED);
  let first = 0;
  forEachRegion(insts, (start, end) => {
    const region = insts.slice(start, end);
    const own = levelsOf(region, first, levels);
    const byLevel: Inst[][] = [];
    for (let index = region.length - 1; index >= 0; index--) {
      const inst = region[index];
      // The products of a sum depend on nothing but their factors, and so must wait for their turn.
      if (isTerm(inst) && firstUses[inst.dst!.id] !== UNUSED) own[index] = firstUses[inst.dst!.id];
      for (const arg of inst.args) for (const { id } of arg.parts) firstUses[id] = Math.min(firstUses[id], own[index]);
    }
    region.forEach((inst, index) => {
      while (byLevel.length <= own[index] - first) byLevel.push([]);
      byLevel[own[index] - first].push(inst);
    });
    let at = start;
    for (const level of byLevel) for (const inst of level) sorted[at++] = inst;
    first += byLevel.length;
  });
  return sorted;
}

/** What is not free to move keeps its order. */
function levelsOf(region: Inst[], first: number, levels: Int32Array): number[] {
  let orderedLevel = first;
  return region.map((inst) => {
    let level = first;
    for (const arg of inst.args) for (const { id } of arg.parts) level = Math.max(level, levels[id]);
    if (isFreeToMove(inst)) level++;
    else level = orderedLevel = Math.max(level, orderedLevel);
    for (const { id } of inst.dst?.parts ?? NO_TEMPS) levels[id] = level;
    for (const { id } of inst.sdst?.parts ?? NO_TEMPS) levels[id] = level;
    return level;
  });
}

/** Takes into `kept` each region of another order of the block that crowds its VGPRs much less. */
export function takeBetterRegions(fn: MachineFunction, kept: Inst[], other: Inst[]): void {
  forEachRegion(kept, (start, end) => {
    const crowding = crowdingOf(fn, kept.slice(start, end));
    if (crowding === 0 || 2 * crowdingOf(fn, other.slice(start, end)) >= crowding) return;
    for (let index = start; index < end; index++) kept[index] = other[index];
  });
}

/** The VGPRs that are lacking at each instruction, summed. A value counts from its first mention here to its last. */
function crowdingOf(fn: MachineFunction, insts: Inst[]): number {
  const starts = countNewMentions(fn, insts);
  const ends = countNewMentions(fn, insts.toReversed()).reverse();
  let live = 0;
  let crowding = 0;
  for (let index = 0; index < insts.length; index++) {
    live += starts[index] - ends[index];
    crowding += Math.max(live - fn.frame.maxVgprs, 0);
  }
  return crowding;
}

function countNewMentions(fn: MachineFunction, insts: Inst[]): number[] {
  const seen = fn.stamp();
  return insts.map(({ args, dst }) => {
    let count = 0;
    for (let slot = -1; slot < args.length; slot++) {
      const value = slot < 0 ? dst : args[slot];
      if (value?.bank !== Bank.Vector) continue;
      for (const part of value.parts) {
        if (part.mark !== seen) count++;
        part.mark = seen;
      }
    }
    return count;
  });
}
