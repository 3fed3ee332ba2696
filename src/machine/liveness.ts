// Which values are live between blocks, each on its bank's graph, and how many registers each point needs.
import { IntTable } from "../analysis/int-table.ts";
import { MAX_LIVE_ENTRIES, tooManyLive } from "../ir/limits.ts";
import { appended, listOf } from "../lists.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, type Temp, Trait, tiedSlot } from "./mir.ts";

/** The uses of each value outside its own block, as linked lists in one array. */
class DistantUses {
  readonly temps: Temp[] = listOf();
  /** Pairs of a use and the place of the value's use before it, or -1. */
  readonly links: number[] = [];

  /** `use` is a block's index, or its complement for a use at that block's end. */
  add(temp: Temp, use: number): void {
    const latest = this.latest(temp);
    if (latest < 0) this.temps.push(temp);
    else if (this.links[latest] === use) return;
    temp.mark = ~this.links.length;
    this.links.push(use, latest);
  }

  /** Its mark holds the complement of that place, which no stamp equals. */
  latest(temp: Temp): number {
    return temp.mark < 0 ? ~temp.mark : -1;
  }
}

/** Finds the liveness of some values anew. None may have been spilled, since a reload defines its value again. */
export function refreshLiveness(fn: MachineFunction, isChosen: (temp: Temp) => boolean): void {
  for (const block of fn.blocks) {
    block.liveIn = block.liveIn.filter((temp) => !isChosen(temp));
    block.liveOut = block.liveOut.filter((temp) => !isChosen(temp));
  }
  findLiveness(fn, isChosen);
  measurePressure(fn);
}

const latestTable = new IntTable();

/** Walks up from each use to the definition, one value at a time. */
export function findLiveness(fn: MachineFunction, isChosen?: (temp: Temp) => boolean): void {
  const uses = new DistantUses();
  for (const block of fn.blocks) {
    for (const phi of block.phis) {
      const preds = block.preds(phi.dst!.bank);
      for (let index = 0; index < preds.length; index++) {
        if (phi.args[index].bank !== Bank.Undefined) uses.add(phi.args[index], ~preds[index].index);
      }
    }
    for (let index = 0; index < block.insts.length; index++) {
      const { args } = block.insts[index];
      for (let slot = 0; slot < args.length; slot++) {
        const { parts } = args[slot];
        for (let part = 0; part < parts.length; part++) {
          if (parts[part].def!.block !== block) uses.add(parts[part], block.index);
        }
      }
    }
  }
  const pending: number[] = [];
  const latest = latestTable.filled(2 * fn.blocks.length, -1);
  let entries = 0;
  for (const temp of uses.temps) {
    for (let link = uses.latest(temp); link >= 0; link = uses.links[link + 1]) pending.push(uses.links[link]);
    temp.mark = 0;
    if (isChosen === undefined || isChosen(temp)) entries += markLive(fn, temp, pending, latest);
    else pending.length = 0;
    if (entries > MAX_LIVE_ENTRIES) throw fn.error(tooManyLive(fn.blocks.length));
  }
}

/** Returns how many blocks it is live into. `latest` has the ids that each block's `liveIn` and `liveOut` got last. */
function markLive(fn: MachineFunction, temp: Temp, pending: number[], latest: Int32Array): number {
  const { id, bank } = temp;
  let count = 0;
  const home = temp.def!.block.index;
  while (pending.length > 0) {
    const use = pending.pop()!;
    const index = use < 0 ? ~use : use;
    // The wave can go around a definition only with none of the lanes that use it.
    if (index < home || (use < 0 && latest[2 * index + 1] === id)) continue;
    const block = fn.blocks[index];
    if (use < 0) {
      latest[2 * index + 1] = id;
      block.liveOut = appended(block.liveOut, temp);
    }
    if (index === home || latest[2 * index] === id) continue;
    latest[2 * index] = id;
    block.liveIn = appended(block.liveIn, temp);
    const preds = block.preds(bank);
    for (let edge = 0; edge < preds.length; edge++) pending.push(~preds[edge].index);
    count++;
  }
  return count;
}

/** Whether an instruction's results may need registers while its operands still hold theirs. */
export const keepsOperands = (inst: Inst): boolean =>
  (inst.traits & (Trait.EarlyClobber | Trait.Tied)) !== 0 || (inst.dst !== null && inst.dst.dwords > 1);

/** The operand whose registers the result takes over, if they all end there. */
export function tiedOperandOf(inst: Inst): Temp | null {
  const tied = inst.traits & Trait.Tied ? inst.args[tiedSlot(inst)] : null;
  return tied?.bank === Bank.Vector && tied.dwords === inst.dst!.dwords ? tied : null;
}

/** Sets the demand of every instruction and block, and marks the values that live across a call. */
export function measurePressure(fn: MachineFunction): void {
  for (const block of fn.blocks) {
    measureBlock(fn, block);
    if (fn.frame.hasCalls) markCallCrossers(block);
  }
  summarizePressure(fn);
}

/** Sets the function's demand from that of its blocks. */
export function summarizePressure(fn: MachineFunction): void {
  fn.scalarDemand = 0;
  fn.vectorDemand = 0;
  fn.agprDemand = 0;
  for (const block of fn.blocks) {
    fn.scalarDemand = Math.max(fn.scalarDemand, block.scalarDemand);
    fn.vectorDemand = Math.max(fn.vectorDemand, block.vectorDemand);
    fn.agprDemand = Math.max(fn.agprDemand, block.agprDemand);
  }
}

export function measureBlock(fn: MachineFunction, block: Block): void {
  const live = fn.stamp();
  const counts = new Counts();
  counts.addNew(block.liveOut, live);
  let mostScalars = counts.scalars;
  let mostVectors = counts.vectors;
  let mostAgprs = counts.agprs;
  const results = new Counts();
  for (let index = block.insts.length - 1; index >= 0; index--) {
    const inst = block.insts[index];
    const { dst, sdst, args } = inst;
    results.scalars = 0;
    results.vectors = 0;
    results.agprs = 0;
    if (dst !== null) counts.define(dst.parts, live, results);
    if (sdst !== null) counts.define(sdst.parts, live, results);
    inst.scalarDemand = counts.scalars + results.scalars;
    inst.vectorDemand = counts.vectors + results.vectors;
    mostAgprs = Math.max(mostAgprs, counts.agprs + results.agprs);
    const overlaps = keepsOperands(inst) && !endsWhole(tiedOperandOf(inst), live);
    for (let slot = 0; slot < args.length; slot++) counts.addNew(args[slot].parts, live);
    mostScalars = Math.max(mostScalars, counts.scalars + results.scalars);
    mostVectors = Math.max(mostVectors, inst.vectorDemand, counts.vectors + (overlaps ? results.vectors : 0));
    mostAgprs = Math.max(mostAgprs, counts.agprs + (overlaps ? results.agprs : 0));
  }
  block.scalarDemand = mostScalars;
  block.vectorDemand = mostVectors;
  block.agprDemand = mostAgprs;
}

function endsWhole(value: Temp | null, live: number): boolean {
  if (value === null) return false;
  for (const part of value.parts) if (part.mark === live) return false;
  return true;
}

class Counts {
  scalars = 0;
  vectors = 0;
  agprs = 0;

  /** Counts those that don't have the mark yet, and marks them. */
  addNew(temps: Temp[], live: number): void {
    for (let index = 0; index < temps.length; index++) {
      if (temps[index].mark !== live) this.add(temps[index], 1);
      temps[index].mark = live;
    }
  }

  /** Going backwards, these stop being live, and count as `results`. */
  define(temps: Temp[], live: number, results: Counts): void {
    for (let index = 0; index < temps.length; index++) {
      if (temps[index].mark === live) this.add(temps[index], -1);
      temps[index].mark = 0;
      results.add(temps[index], 1);
    }
  }

  private add(temp: Temp, count: number): void {
    if (temp.bank !== Bank.Vector) this.scalars += count;
    else if (temp.inAgpr) this.agprs += count;
    else this.vectors += count;
  }
}

function markCallCrossers(block: Block): void {
  if (!block.insts.some((inst) => inst.kind === Kind.Call)) return;
  const live = new Set(block.liveOut);
  for (const inst of block.insts.toReversed()) {
    for (const part of inst.dst?.parts ?? []) live.delete(part);
    for (const part of inst.sdst?.parts ?? []) live.delete(part);
    if (inst.kind === Kind.Call) {
      for (const temp of live) temp.crossesCall = true;
      live.clear();
    }
    for (const arg of inst.args) for (const part of arg.parts) live.add(part);
  }
}
