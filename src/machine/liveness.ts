// Which values are live between blocks, each on its bank's graph, and how many registers each point needs.
import { Bank, type Block, type Inst, Kind, type MachineFunction, type Temp, Trait } from "./mir.ts";

/** Walks up from each use to the definition, one value at a time. */
export function findLiveness(fn: MachineFunction): void {
  /** By `Temp.id`: one more than its place in `crossing`. */
  const places = new Int32Array(fn.tempCount);
  const crossing: Temp[] = [];
  /** For each of those, the blocks that use it; the complement of an index stands for a use at that block's end. */
  const usesOf: number[][] = [];
  const note = (temp: Temp, use: number): void => {
    if (places[temp.id] === 0) {
      places[temp.id] = crossing.push(temp);
      usesOf.push([use]);
      return;
    }
    const uses = usesOf[places[temp.id] - 1];
    if (uses[uses.length - 1] !== use) uses.push(use);
  };
  for (const block of fn.blocks) {
    for (const phi of block.phis) {
      const preds = block.preds(phi.dst!.bank);
      for (let index = 0; index < preds.length; index++) {
        if (phi.args[index].bank !== Bank.Undefined) note(phi.args[index], ~preds[index].index);
      }
    }
    for (const inst of block.insts) {
      for (const arg of inst.args) {
        for (const part of arg.parts) if (part.def!.block !== block) note(part, block.index);
      }
    }
  }
  for (let index = 0; index < crossing.length; index++) markLive(fn, crossing[index], usesOf[index]);
}

function markLive(fn: MachineFunction, temp: Temp, pending: number[]): void {
  const home = temp.def!.block.index;
  while (pending.length > 0) {
    const use = pending.pop()!;
    const block = fn.blocks[use < 0 ? ~use : use];
    // The wave can go around a definition only with none of the lanes that use it.
    if (block.index < home) continue;
    if (use < 0) {
      if (block.liveOut[block.liveOut.length - 1] === temp) continue;
      block.liveOut.push(temp);
    }
    if (block.index === home || block.liveIn[block.liveIn.length - 1] === temp) continue;
    block.liveIn.push(temp);
    for (const pred of block.preds(temp.bank)) pending.push(~pred.index);
  }
}

/** Whether an instruction's results may need registers while its operands still hold theirs. */
export const keepsOperands = (inst: Inst): boolean =>
  (inst.traits & (Trait.EarlyClobber | Trait.Tied)) !== 0 || (inst.dst !== null && inst.dst.dwords > 1);

/** Sets the demand of every instruction and block, and marks the values that live across a call. */
export function measurePressure(fn: MachineFunction): void {
  fn.scalarDemand = 0;
  fn.vectorDemand = 0;
  for (const block of fn.blocks) {
    measureBlock(fn, block);
    fn.scalarDemand = Math.max(fn.scalarDemand, block.scalarDemand);
    fn.vectorDemand = Math.max(fn.vectorDemand, block.vectorDemand);
    if (fn.frame.hasCalls) markCallCrossers(block);
  }
}

function measureBlock(fn: MachineFunction, block: Block): void {
  const live = fn.stamp();
  let scalars = 0;
  let vectors = 0;
  for (const temp of block.liveOut) {
    temp.mark = live;
    if (temp.bank === Bank.Vector) vectors++;
    else scalars++;
  }
  let mostScalars = scalars;
  let mostVectors = vectors;
  for (let index = block.insts.length - 1; index >= 0; index--) {
    const inst = block.insts[index];
    let scalarResults = 0;
    let vectorResults = 0;
    for (let result = inst.dst; result !== null; result = result === inst.dst ? inst.sdst : null) {
      for (const part of result.parts) {
        const wasLive = part.mark === live ? 1 : 0;
        part.mark = 0;
        if (part.bank === Bank.Vector) {
          vectors -= wasLive;
          vectorResults++;
        } else {
          scalars -= wasLive;
          scalarResults++;
        }
      }
    }
    inst.scalarDemand = scalars + scalarResults;
    inst.vectorDemand = vectors + vectorResults;
    for (const arg of inst.args) {
      for (const part of arg.parts) {
        if (part.mark === live) continue;
        part.mark = live;
        if (part.bank === Bank.Vector) vectors++;
        else scalars++;
      }
    }
    const overlaps = keepsOperands(inst);
    mostScalars = Math.max(mostScalars, inst.scalarDemand, scalars + scalarResults);
    mostVectors = Math.max(mostVectors, inst.vectorDemand, vectors + (overlaps ? vectorResults : 0));
  }
  block.scalarDemand = mostScalars;
  block.vectorDemand = mostVectors;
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
