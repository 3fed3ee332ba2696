// Lowers register pressure where that wins a wave or saves a spill: an instruction that makes more VGPRs live than it
// ends waits until its result is needed. Scheduling then moves loads up again as far as the budget allows.
import { maxVgprsForOccupancy, occupancy } from "../isa/target.ts";
import { accessOf, conflict } from "./aliasing.ts";
import { sortByLevel, takeBetterRegions } from "./levels.ts";
import { measureBlock, measurePressure } from "./liveness.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, Trait } from "./mir.ts";

/** Longer lists of waiting loads would make each store slow to check. */
const MOST_WAITING_LOADS = 512;

export function deferInstructions(fn: MachineFunction): void {
  const { target, vectorDemand, frame } = fn;
  const waves = occupancy(target, vectorDemand, 0);
  const goal = Math.min(maxVgprsForOccupancy(target, Math.min(waves + 1, target.maxWavesPerSimd)), frame.maxVgprs - 2);
  if (vectorDemand <= goal) return;
  for (const block of fn.blocks) {
    if (block.vectorDemand <= goal) continue;
    const { insts, vectorDemand: before } = block;
    block.insts = new Deferral(fn, true).reorder(block);
    measureBlock(fn, block);
    if (block.vectorDemand >= before) block.insts = insts;
    if (block.vectorDemand > frame.maxVgprs) tryLevels(fn, block);
  }
  measurePressure(fn);
}

function tryLevels(fn: MachineFunction, block: Block): void {
  const kept = block.insts;
  block.insts = sortByLevel(kept);
  measureBlock(fn, block);
  takeBetterRegions(fn, kept, new Deferral(fn, false).reorder(block));
  block.insts = kept;
}

class Deferral {
  /** The mark of instructions that are held back. */
  private readonly waiting: number;
  private readonly holdsArithmetic: boolean;
  private readonly out: Inst[] = [];
  private held: Inst[] = [];
  private loads: Inst[] = [];

  constructor(fn: MachineFunction, holdsArithmetic: boolean) {
    this.holdsArithmetic = holdsArithmetic;
    this.waiting = fn.stamp();
  }

  reorder({ insts }: Block): Inst[] {
    for (let index = 0; index < insts.length; index++) {
      const inst = insts[index];
      if (index > 0 && this.mayWait(inst, inst.vectorDemand - insts[index - 1].vectorDemand)) {
        inst.mark = this.waiting;
        this.held.push(inst);
        if (inst.traits & Trait.Memory) this.loads.push(inst);
        continue;
      }
      if (inst.traits & Trait.Barrier || inst.kind !== Kind.Op) this.releaseAll();
      else if (inst.traits & Trait.Memory) this.releaseConflicts(inst);
      this.place(inst);
    }
    this.releaseAll();
    return this.out;
  }

  /** `growth` is how many more VGPRs are live after it than before. */
  private mayWait(inst: Inst, growth: number): boolean {
    if (inst.kind !== Kind.Op || inst.dst?.bank !== Bank.Vector || inst.sdst !== null) return false;
    const isLoad = inst.traits === Trait.Memory && accessOf(inst).plain && this.loads.length < MOST_WAITING_LOADS;
    if (!isLoad && (inst.traits !== 0 || !this.holdsArithmetic)) return false;
    // What only changes a waiting value can wait with it.
    return growth > 0 || (growth === 0 && inst.args.some(({ def }) => def?.mark === this.waiting));
  }

  private releaseAll(): void {
    for (const inst of this.held) if (inst.mark === this.waiting) this.place(inst);
    this.held = [];
    this.loads = [];
  }

  private releaseConflicts(access: Inst): void {
    if (!accessOf(access).isStore) return;
    for (const load of this.loads) if (load.mark === this.waiting && conflict(load, access)) this.place(load);
    this.loads = this.loads.filter((load) => load.mark === this.waiting);
  }

  /** Places an instruction after the waiting ones that it needs. */
  private place(root: Inst): void {
    for (const pending = [root]; pending.length > 0; ) {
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
