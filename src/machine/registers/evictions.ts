// Chooses the values that are *evicted*: in no register between blocks, so that each block that needs one reloads it.
import { listOf } from "../../lists.ts";
import { refreshLiveness } from "../liveness.ts";
import { type Block, type Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { movePhisToMemory } from "./memory-phis.ts";
import { isConstantMove, type Pool } from "./pool.ts";
import type { SpillSlots } from "./spill-slots.ts";

/** Room between blocks for what a branch itself needs. */
const BOUNDARY_SLACK = 4;

/** What is known of a value while its pool is being spilled. */
export enum State {
  Evicted = 1,
  InRegister = 2,
  Stored = 4,
  /** Must be stored in its own block, for a reload in another. */
  NeededElsewhere = 8,
  /** Stored for the rest of the current block only. */
  StoredHere = 16,
}

export class Evictions {
  /** By `Temp.id`. */
  readonly state: Uint8Array;
  private readonly weight: Float32Array;
  private readonly fn: MachineFunction;
  private readonly pool: Pool;
  private readonly phisInMemory = new Set<Inst>();

  constructor(fn: MachineFunction, pool: Pool) {
    this.fn = fn;
    this.pool = pool;
    this.state = new Uint8Array(fn.tempCount);
    this.weight = new Float32Array(fn.tempCount);
  }

  choose(slots: SpillSlots): void {
    const { fn, state } = this;
    this.weighUses();
    const innermostFirst = fn.blocks.toSorted((a, b) => b.loopDepth - a.loopDepth);
    for (;;) {
      for (const block of innermostFirst) this.chooseIn(block);
      if (this.phisInMemory.size === 0) break;
      // Their operands now end sooner, so fewer other values may have to go.
      for (let id = 0; id < state.length; id++) if (!(state[id] & State.Stored)) state[id] = 0;
      for (const phi of movePhisToMemory(this.phisInMemory, slots)) state[phi.id] = State.Evicted | State.Stored;
      this.phisInMemory.clear();
      refreshLiveness(fn, (temp) => this.pool.owns(temp));
    }
    for (const block of fn.blocks) {
      for (const temp of block.liveOut) if (this.has(temp)) state[temp.id] |= State.NeededElsewhere;
    }
  }

  has(temp: Temp): boolean {
    return (this.state[temp.id] & State.Evicted) !== 0;
  }

  hasAny(temps: Temp[]): boolean {
    for (let index = 0; index < temps.length; index++) if (this.has(temps[index])) return true;
    return false;
  }

  isResident(temp: Temp): boolean {
    return this.pool.owns(temp) && !this.has(temp);
  }

  /** The values that a block hands to its successors in registers, phi operands aside. */
  livingOn(block: Block): Temp[] {
    const seen = this.fn.stamp();
    const temps: Temp[] = listOf();
    for (const succ of block.succs(this.pool.bank)) {
      for (const temp of succ.liveIn) {
        if (temp.mark === seen || !this.isResident(temp)) continue;
        temp.mark = seen;
        if (temp.def!.block.index <= block.index) temps.push(temp);
      }
    }
    return temps;
  }

  /** What evicting each value would cost: a store, and a reload in each block that uses it. */
  private weighUses(): void {
    const { pool, weight } = this;
    let seen = 0;
    let cost = 0;
    const charge = (temp: Temp): void => {
      if (temp.mark !== seen && pool.owns(temp)) weight[temp.id] += isConstantMove(temp) ? cost / 16 : cost;
      temp.mark = seen;
    };
    for (const block of this.fn.blocks) {
      seen = this.fn.stamp();
      cost = 8 ** Math.min(block.loopDepth, 8);
      for (const phi of block.phis) {
        weight[phi.dst!.id] += 4 * cost;
        phi.args.forEach(charge);
      }
      for (const inst of block.insts) {
        for (const arg of inst.args) arg.parts.forEach(charge);
        inst.dst?.parts.forEach(charge);
      }
    }
  }

  private chooseIn(block: Block): void {
    const { pool } = this;
    const hasCall = this.fn.frame.hasCalls && block.insts.some((inst) => inst.kind === Kind.Call);
    const room = pool.limit - BOUNDARY_SLACK;
    if (hasCall || pool.demandOf(block) > pool.limit) this.makeRoomWithin(block, hasCall);
    const phisOf = (of: Block): Temp[] =>
      of.phis.filter((phi) => pool.owns(phi.dst!) && !this.phisInMemory.has(phi)).map((phi) => phi.dst!);
    if (block.liveIn.length + block.phis.length > room) this.fitBoundary(this.entering(block), phisOf(block), room);
    const succs = block.succs(pool.bank);
    if (succs.reduce((sum, succ) => sum + succ.phis.length, block.liveOut.length) > room)
      this.fitBoundary(this.livingOn(block), succs.flatMap(phisOf), room);
  }

  private entering(block: Block): Temp[] {
    return block.liveIn.filter((temp) => this.isResident(temp));
  }

  private makeRoomWithin(block: Block, hasCall: boolean): void {
    const { pool } = this;
    const entering = this.entering(block);
    const used = this.fn.stamp();
    const byFirstUse: Temp[] = listOf();
    for (const inst of block.insts) {
      for (const arg of inst.args) {
        for (const part of arg.parts) {
          if (part.mark !== used && part.def!.block !== block && this.isResident(part)) byFirstUse.push(part);
          part.mark = used;
        }
      }
    }
    const gone = block.liveIn.filter((temp) => this.has(temp) && temp.mark !== used).length;
    const crowding = pool.demandOf(block) - gone - pool.limit;
    // Values that only pass through go first: they cost this block nothing.
    const passing = entering.filter((temp) => temp.mark !== used);
    this.evict(this.cheapest(passing, Math.max(crowding, hasCall ? entering.length - pool.savedLimit : 0)));

    // What a loop needs late would be reloaded twice a trip: for its use, and for the next trip.
    const { cycle } = block.source;
    const goneButUsed = block.liveIn.filter((temp) => this.has(temp) && temp.mark === used).length;
    const left = crowding - passing.length - goneButUsed;
    if (cycle === null || left <= 0) return;
    this.evict(byFirstUse.filter((temp) => !cycle.contains(temp.def!.block.source)).slice(-left));
  }

  private evict(temps: Temp[]): void {
    for (const temp of temps) this.state[temp.id] |= State.Evicted;
  }

  private cheapest(temps: Temp[], count: number): Temp[] {
    return count <= 0 ? [] : temps.sort((a, b) => this.weight[a.id] - this.weight[b.id]).slice(0, count);
  }

  private fitBoundary(values: Temp[], phis: Temp[], room: number): void {
    const excess = values.length + phis.length - room;
    this.evict(this.cheapest(values, excess));
    for (const phi of this.cheapest(phis, excess - values.length)) {
      this.state[phi.id] |= State.Evicted;
      this.phisInMemory.add(phi.def!);
    }
  }
}
