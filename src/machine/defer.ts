// Lowers register pressure where that wins a wave or saves a spill: an instruction that makes more registers live than
// it ends waits until its result is needed. Scheduling then moves loads up again as far as the budget allows.

import { Format } from "../isa/opcode.ts";
import { maxVgprsForOccupancy, occupancy } from "../isa/target.ts";
import { listOf } from "../lists.ts";
import { accessOf, conflict } from "./aliasing.ts";
import { sortByLevel, takeBetterRegions } from "./levels.ts";
import { measureBlock, summarizePressure } from "./liveness.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, readsScc, Trait } from "./mir.ts";

/** Longer lists of waiting loads would make each store slow to check. */
const MOST_WAITING_LOADS = 512;
/** SGPRs that are reserved, or lost between aligned tuples. */
const UNUSABLE_SGPRS = 14;

/** What may wait. */
enum Held {
  VectorLoads = 1,
  VectorArithmetic = 2,
  Scalars = 4,
}

export function deferInstructions(fn: MachineFunction): void {
  const { target, vectorDemand, frame } = fn;
  const waves = occupancy(target, vectorDemand, 0);
  const vgprs = Math.min(maxVgprsForOccupancy(target, Math.min(waves + 1, target.maxWavesPerSimd)), frame.maxVgprs - 2);
  const sgprs = frame.maxSgprs - UNUSABLE_SGPRS;
  if (vectorDemand <= vgprs && fn.scalarDemand <= sgprs) return;
  for (const block of fn.blocks) {
    if (block.vectorDemand > vgprs) tryDeferring(fn, block, Held.VectorLoads | Held.VectorArithmetic, vgprs, sgprs);
    if (block.scalarDemand > sgprs) tryDeferring(fn, block, Held.Scalars, Math.max(vgprs, vectorDemand), sgprs);
    if (block.vectorDemand > frame.maxVgprs && isWorthSorting(fn, block)) tryLevels(fn, block);
  }
  summarizePressure(fn);
}

/** Keeps the new order if it lowers the peak of VGPRs, or else the spills to expect. */
function tryDeferring(fn: MachineFunction, block: Block, held: Held, vgprs: number, sgprs: number): void {
  const { insts, vectorDemand: before } = block;
  const excess = excessOf(insts, fn.frame.maxVgprs, sgprs);
  block.insts = new Deferral(fn, held).reorder(insts);
  measureBlock(fn, block);
  const winsPeak = before > vgprs && block.vectorDemand < before;
  const losesPeak = block.vectorDemand > Math.max(before, vgprs);
  if (winsPeak || (!losesPeak && excessOf(block.insts, fn.frame.maxVgprs, sgprs) < excess)) return;
  block.insts = insts;
  measureBlock(fn, block);
}

function excessOf(insts: Inst[], vgprs: number, sgprs: number): number {
  let sum = 0;
  for (const inst of insts) sum += 8 * Math.max(inst.vectorDemand - vgprs, 0) + Math.max(inst.scalarDemand - sgprs, 0);
  return sum;
}

/** Sorting takes a table of all the function's values. */
const isWorthSorting = (fn: MachineFunction, { insts }: Block): boolean =>
  insts.length > Math.max(fn.frame.maxVgprs, fn.tempCount >> 6);

function tryLevels(fn: MachineFunction, block: Block): void {
  const kept = block.insts;
  block.insts = sortByLevel(fn, kept);
  measureBlock(fn, block);
  takeBetterRegions(fn, kept, new Deferral(fn, Held.VectorLoads).reorder(block.insts));
  block.insts = kept;
  measureBlock(fn, block);
}

/** Masks and constants wait with the vector code that takes them, or they would all be live at once. */
function scalarKind({ opcode, args, vectorDemand }: Inst, previous: Inst): Held {
  const isMask = opcode!.format === Format.Vopc && vectorDemand >= previous.vectorDemand;
  const isConstant = args.length === 1 && args[0].bank === Bank.Constant;
  return isMask || isConstant ? Held.Scalars | Held.VectorArithmetic : Held.Scalars;
}

class Deferral {
  /** The mark of instructions that are held back. */
  private readonly waiting: number;
  private readonly kinds: Held;
  private readonly out: Inst[] = listOf();
  private readonly pending: Inst[] = listOf();
  private held: Inst[] = listOf();
  private loads: Inst[] = listOf();

  constructor(fn: MachineFunction, kinds: Held) {
    this.kinds = kinds;
    this.waiting = fn.stamp();
  }

  reorder(insts: Inst[]): Inst[] {
    let sccEnd = 0;
    for (let index = 0; index < insts.length; index++) {
      const inst = insts[index];
      if (index > sccEnd && this.mayWait(inst, insts[index - 1])) {
        inst.mark = this.waiting;
        this.held.push(inst);
        if (inst.traits & Trait.Memory) this.loads.push(inst);
        continue;
      }
      if (inst.sdst?.bank === Bank.Scc && this.kinds & Held.Scalars) sccEnd = this.releaseForScc(insts, index);
      this.releaseFor(inst);
      this.place(inst);
    }
    this.releaseAll();
    return this.out;
  }

  private mayWait(inst: Inst, previous: Inst): boolean {
    const { kind, dst, traits } = inst;
    if (kind !== Kind.Op || dst === null || dst.bank > Bank.Vector || inst.sdst !== null || readsScc(inst))
      return false;
    const isLoad = (traits & ~Trait.Tied) === Trait.Memory && accessOf(inst).plain;
    if (isLoad ? this.loads.length >= MOST_WAITING_LOADS : (traits & ~(Trait.Tied | Trait.Exact)) !== 0) return false;
    const isScalar = dst.bank === Bank.Scalar;
    const held = isScalar ? scalarKind(inst, previous) : isLoad ? Held.VectorLoads : Held.VectorArithmetic;
    if (!(this.kinds & held)) return false;
    const growth = isScalar ? inst.scalarDemand - previous.scalarDemand : inst.vectorDemand - previous.vectorDemand;
    // What only changes a waiting value can wait with it.
    return growth > 0 || ((growth === 0 || isScalar) && this.firstWaitingFor(inst) !== null);
  }

  /** What waits could overwrite SCC, so it goes before the writer. Returns the index of the last reader. */
  private releaseForScc(insts: Inst[], writer: number): number {
    let index = writer;
    for (let readers = insts[writer].sdst!.uses; readers > 0 && index + 1 < insts.length; ) {
      const inst = insts[++index];
      if (readsScc(inst)) readers += (inst.sdst?.bank === Bank.Scc ? inst.sdst.uses : 0) - 1;
      this.releaseFor(inst);
      for (let needed = this.firstWaitingFor(inst); needed !== null; needed = this.firstWaitingFor(inst))
        this.place(needed);
    }
    return index;
  }

  /** Places what can't pass an instruction. */
  private releaseFor(inst: Inst): void {
    if (inst.traits & Trait.Barrier || inst.kind !== Kind.Op) {
      this.releaseAll();
    } else if (inst.traits & Trait.Memory && accessOf(inst).isStore) {
      for (const load of this.loads) if (load.mark === this.waiting && conflict(load, inst)) this.place(load);
      this.loads = this.loads.filter((load) => load.mark === this.waiting);
    }
  }

  private releaseAll(): void {
    for (const inst of this.held) if (inst.mark === this.waiting) this.place(inst);
    this.held = [];
    this.loads = [];
  }

  /** Places an instruction after the waiting ones that it needs. */
  private place(root: Inst): void {
    const { pending } = this;
    for (pending.push(root); pending.length > 0; ) {
      const inst = pending[pending.length - 1];
      const needed = this.firstWaitingFor(inst);
      if (needed !== null) {
        pending.push(needed);
        continue;
      }
      pending.pop();
      inst.mark = 0;
      this.out.push(inst);
    }
  }

  private firstWaitingFor({ args }: Inst): Inst | null {
    for (const arg of args) for (const { def } of arg.parts) if (def!.mark === this.waiting) return def;
    return null;
  }
}
