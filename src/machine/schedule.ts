// Hides memory latency. Where an instruction would wait for a load, later loads that can already start are moved up
// before it, with the arithmetic for their addresses, as far as registers allow.
import { Format } from "../isa/opcode.ts";
import { maxVgprsForOccupancy, occupancy } from "../isa/target.ts";
import { accessOf, conflict } from "./aliasing.ts";
import { measurePressure } from "./liveness.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, type Temp, Trait } from "./mir.ts";

/** How many instructions ahead a load is looked for. */
const WINDOW = 160;
/** The most instructions that move with one load. */
const LONGEST_CHAIN = 24;
/** Loads of each kind that may be in flight for one wait. */
const MOST_IN_FLIGHT = 32;

/** How long a load takes, in order. */
enum Latency {
  None,
  Short,
  Long,
}

const isLoad = (inst: Inst): boolean => (inst.traits & Trait.Memory) !== 0 && inst.dst !== null;

function latencyOf({ opcode: { format } }: Inst): Latency {
  return format === Format.Smem || format === Format.Ds ? Latency.Short : Latency.Long;
}

export function schedule(fn: MachineFunction): void {
  const scheduler = new Scheduler(fn);
  let changed = false;
  for (const block of fn.blocks) changed = scheduler.run(block) || changed;
  if (changed) measurePressure(fn);
}

class Scheduler {
  private readonly fn: MachineFunction;
  private readonly vectorBudget: number;
  private readonly scalarBudget: number;
  /** Marks of instructions: placed and complete, or placed and in flight by `Latency`. */
  private placed = 0;
  private readonly inFlight = [0, 0, 0];
  private insts: Inst[] = [];
  private out: Inst[] = [];
  private firstMark = 0;
  /** While there are any, nothing may be pulled up, since it could write SCC. */
  private sccReadersToCome = 0;
  /** Where the wait is that loads are being pulled up to. */
  private start = 0;

  constructor(fn: MachineFunction) {
    const { target, frame, vectorDemand } = fn;
    this.fn = fn;
    const sameOccupancy = maxVgprsForOccupancy(target, occupancy(target, vectorDemand, 0));
    const allowance = Math.max(vectorDemand + (vectorDemand >> 3) + 2, 16);
    this.vectorBudget = Math.min(allowance, sameOccupancy, frame.maxVgprs - 2);
    this.scalarBudget = Math.min(Math.max(fn.scalarDemand, 64), frame.maxSgprs - 16);
  }

  run(block: Block): boolean {
    const { insts } = block;
    const lastLoad = insts.findLastIndex(isLoad);
    if (lastLoad <= 0 || insts.findIndex(isLoad) === lastLoad) return false;
    const { fn, inFlight } = this;
    this.insts = insts;
    this.out = [];
    this.sccReadersToCome = 0;
    this.placed = fn.stamp();
    this.firstMark = this.placed;
    inFlight[Latency.Short] = fn.stamp();
    inFlight[Latency.Long] = fn.stamp();
    let moved = false;
    for (let index = 0; index < insts.length; index++) {
      const inst = insts[index];
      if (this.isPlaced(inst)) continue;
      const wait = index < lastLoad && this.sccReadersToCome === 0 ? this.waitBefore(index) : Latency.None;
      if (wait !== Latency.None) {
        moved = this.pullLoads(index, Math.min(lastLoad, index + WINDOW)) || moved;
        // Newer loads of the same kind started too late for that wait to cover them, but they end soon after.
        for (let latency = Latency.Short; latency <= wait; latency++) inFlight[latency] = fn.stamp();
      }
      if (!this.isPlaced(inst)) this.place(inst);
    }
    block.insts = this.out;
    return moved;
  }

  private isPlaced(inst: Inst): boolean {
    return inst.mark >= this.firstMark;
  }

  private place(inst: Inst): void {
    inst.mark = isLoad(inst) ? this.inFlight[latencyOf(inst)] : this.placed;
    this.out.push(inst);
    if (readsScc(inst)) this.sccReadersToCome--;
    if (inst.sdst?.bank === Bank.Scc) this.sccReadersToCome = inst.sdst.uses;
  }

  private pendingLatency({ def }: Temp): Latency {
    const mark = def?.mark;
    return mark === this.inFlight[Latency.Long]
      ? Latency.Long
      : mark === this.inFlight[Latency.Short]
        ? Latency.Short
        : Latency.None;
  }

  /** What an instruction waits for. A writer of SCC waits for what its readers need too. */
  private waitBefore(index: number): Latency {
    const { insts } = this;
    let wait = Latency.None;
    do {
      for (const arg of insts[index].args)
        for (const part of arg.parts) wait = Math.max(wait, this.pendingLatency(part));
    } while (++index < insts.length && readsScc(insts[index]));
    return wait;
  }

  private pullLoads(start: number, last: number): boolean {
    const { insts } = this;
    const passed: Inst[] = [];
    this.start = start;
    let vectors = 0;
    let scalars = 0;
    let pulled = 0;
    for (let index = start; index <= last && pulled < MOST_IN_FLIGHT; index++) {
      const inst = insts[index];
      if (this.isPlaced(inst)) continue;
      if (inst.traits & Trait.Barrier || inst.kind === Kind.LaneEnd) break;
      const chain = isLoad(inst) && !passed.some((other) => conflict(other, inst)) ? this.chainOf(inst) : null;
      if (chain === null) {
        if (inst.traits & Trait.Memory && (accessOf(inst).isStore || !accessOf(inst).plain)) passed.push(inst);
        vectors = Math.max(vectors, inst.vectorDemand);
        scalars = Math.max(scalars, inst.scalarDemand);
        continue;
      }
      const addedVectors = extraDemand(chain, Bank.Vector);
      const addedScalars = extraDemand(chain, Bank.Scalar);
      if (addedVectors > 0 && vectors + addedVectors > this.vectorBudget) break;
      if (addedScalars > 0 && scalars + addedScalars > this.scalarBudget) break;
      vectors += addedVectors;
      scalars += addedScalars;
      for (let between = start; between < index; between++) {
        insts[between].vectorDemand += addedVectors;
        insts[between].scalarDemand += addedScalars;
      }
      for (const member of chain) this.place(member);
      pulled++;
    }
    return pulled > 0;
  }

  /** The load and what it depends on that is not placed yet, in order; null if any of that can't start now. */
  private chainOf(load: Inst): Inst[] | null {
    const chain: Inst[] = [];
    return this.collect(load, chain, 0) ? chain : null;
  }

  private collect(inst: Inst, chain: Inst[], depth: number): boolean {
    if (depth > LONGEST_CHAIN || chain.length > LONGEST_CHAIN) return false;
    // Only the two halves of a scalar 64-bit sum move with their SCC.
    const scc = readsScc(inst) ? inst.args[inst.args.length - 1] : null;
    const writer = scc?.def ?? null;
    if (inst.sdst?.bank === Bank.Scc) {
      const reader = this.insts[this.insts.indexOf(inst, this.start) + 1];
      return readsScc(reader) && this.collect(reader, chain, depth + 1);
    }
    if (writer !== null && (scc!.uses !== 1 || readsScc(writer))) return false;
    for (const member of writer === null ? [inst] : [writer, inst]) {
      for (const arg of member.args) {
        for (const part of arg.parts) {
          const def = part.def!;
          if (this.pendingLatency(part) !== Latency.None) return false;
          if (def.block !== inst.block || def.kind === Kind.Phi || this.isPlaced(def) || chain.includes(def)) continue;
          const isMovable =
            (def.kind === Kind.Op || def.kind === Kind.Address) && (def.traits & ~Trait.EarlyClobber) === 0;
          if (!isMovable || def === writer || !this.collect(def, chain, depth + 1)) return false;
        }
      }
    }
    if (writer !== null) chain.push(writer);
    chain.push(inst);
    return true;
  }
}

const readsScc = ({ args }: Inst): boolean => args.length > 0 && args[args.length - 1].bank === Bank.Scc;

/** How many more dwords are live where a chain has been moved across: its results that outlast it. */
function extraDemand(chain: Inst[], bank: Bank): number {
  let count = 0;
  for (const { dst } of chain) {
    if (dst?.bank !== bank) continue;
    for (const part of dst.parts) {
      let usesInChain = 0;
      for (const user of chain) for (const arg of user.args) if (arg.parts.includes(part)) usesInChain++;
      if (usesInChain === 0 || usesInChain < part.uses) count++;
    }
  }
  return count;
}
