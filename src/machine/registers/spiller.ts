// Inserts the spills and reloads of one pool. Within a block, the value whose next use is furthest away makes room.
import { listOf, mapped, retain } from "../../lists.ts";
import { keepsOperands, measurePressure, tiedOperandOf } from "../liveness.ts";
import { Bank, type Block, Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { Evictions, State } from "./evictions.ts";
import { endOf, isConstantMove, type Pool } from "./pool.ts";
import type { SpillSlots } from "./spill-slots.ts";

const NEVER = 0x7fffffff;
/** Reloads that are needed within this many instructions start together, so that one wait serves them all. */
const LOOKAHEAD = 96;

export class Spiller {
  private readonly fn: MachineFunction;
  private readonly pool: Pool;
  private readonly slots: SpillSlots;
  private readonly evictions: Evictions;
  /** By `Temp.id`. */
  private readonly state: Uint8Array;
  private readonly nextUse: Int32Array;
  private readonly placeInHeld: Int32Array;
  private readonly storedLate = new Set<Block>();
  private readonly storedHere: Temp[] = listOf();
  /** A stack: for each mention of a value that is still to come in the block, the use that follows it. */
  private readonly upcoming: number[] = [];
  private readonly operands: Temp[] = listOf();
  private readonly results: Temp[] = listOf();
  private readonly held: Temp[] = listOf();
  private block!: Block;
  private out: Inst[] = listOf();
  /** The index of the current instruction, and the mark of the values that it needs. */
  private now = 0;
  private needed = 0;

  constructor(fn: MachineFunction, pool: Pool, slots: SpillSlots) {
    this.fn = fn;
    this.pool = pool;
    this.slots = slots;
    this.evictions = new Evictions(fn, pool);
    this.state = this.evictions.state;
    this.nextUse = new Int32Array(fn.tempCount).fill(NEVER);
    this.placeInHeld = new Int32Array(fn.tempCount);
  }

  run(): void {
    const { fn, pool, evictions } = this;
    evictions.choose(this.slots);
    const outgoing = mapped(fn.blocks, (block) => this.rewrite(block));
    for (const block of this.storedLate) this.storeAfterDefinitions(block);
    this.slots.assign();
    const isOfOtherPool = (temp: Temp): boolean => !pool.owns(temp);
    const isKept = (temp: Temp): boolean => !evictions.has(temp);
    for (const block of fn.blocks) {
      retain(block.liveOut, isOfOtherPool);
      for (const temp of outgoing[block.index]) block.liveOut.push(temp);
      retain(block.liveIn, isKept);
    }
    measurePressure(fn);
  }

  private neededAtEnd(block: Block): Temp[] {
    const { pool } = this;
    const temps = this.evictions.livingOn(block);
    const seen = this.fn.stamp();
    for (const temp of temps) temp.mark = seen;
    for (const succ of block.succs(pool.bank)) {
      const edge = succ.phis.length > 0 ? succ.preds(pool.bank).indexOf(block) : -1;
      for (const { dst, args } of succ.phis) {
        const input = args[edge];
        if (!pool.owns(dst!) || !pool.owns(input) || input.mark === seen) continue;
        input.mark = seen;
        if (input.def!.block.index <= block.index) temps.push(input);
      }
    }
    return temps;
  }

  /** Most blocks of a long function have room, make no call, and name no evicted value. */
  private needsNothing(block: Block, outgoing: Temp[]): boolean {
    const { pool, evictions } = this;
    let passing = 0;
    for (const temp of block.liveOut) if (evictions.has(temp)) passing++;
    if (pool.demandOf(block) - passing >= pool.limit || evictions.hasAny(outgoing)) return false;
    for (const { dst } of block.phis) if (evictions.has(dst!)) return false;
    for (const { kind, dst, sdst, args } of block.insts) {
      if (kind === Kind.Call || (dst && evictions.hasAny(dst.parts)) || (sdst && evictions.hasAny(sdst.parts)))
        return false;
      for (const { parts } of args) if (evictions.hasAny(parts)) return false;
    }
    return true;
  }

  /** Returns the values that it leaves in registers for its successors. */
  private rewrite(block: Block): Temp[] {
    const { pool, nextUse, held } = this;
    const { insts } = block;
    const outgoing = this.neededAtEnd(block);
    if (this.needsNothing(block, outgoing)) return outgoing;
    const end = endOf(block, pool.bank);
    const neededLast = outgoing.concat(this.collect(insts[end]?.args ?? [], this.operands));
    this.findNextUses(insts, end, neededLast);
    this.block = block;
    this.out = listOf();
    for (const temp of block.liveIn) if (this.evictions.isResident(temp)) this.hold(temp);
    for (const { dst } of block.phis) if (pool.owns(dst!)) this.hold(dst!);
    for (const temp of held.filter(({ id }) => nextUse[id] === NEVER)) this.release(temp, false);

    for (this.now = 0; this.now < end; this.now++) this.step(insts, end);
    this.reloadAll(neededLast);
    for (const temp of held.toSorted((a, b) => a.id - b.id)) {
      this.release(temp, false);
      nextUse[temp.id] = NEVER;
    }
    for (const temp of this.storedHere.splice(0)) this.state[temp.id] &= ~State.StoredHere;
    for (let index = end; index < insts.length; index++) this.out.push(insts[index]);
    block.insts = this.out;
    return outgoing;
  }

  /** Leaves each value's first use in `nextUse`, and the later ones in `upcoming`. */
  private findNextUses(insts: Inst[], end: number, neededLast: Temp[]): void {
    const { nextUse, upcoming } = this;
    for (const temp of neededLast) nextUse[temp.id] = end;
    for (let index = end - 1; index >= 0; index--) {
      const results = this.resultsOf(insts[index]);
      for (let at = results.length - 1; at >= 0; at--) {
        upcoming.push(nextUse[results[at].id]);
        nextUse[results[at].id] = NEVER;
      }
      const operands = this.collect(insts[index].args, this.operands);
      for (let at = operands.length - 1; at >= 0; at--) upcoming.push(nextUse[operands[at].id]);
      for (let at = 0; at < operands.length; at++) nextUse[operands[at].id] = index;
    }
  }

  /** Fills a list with the pool's dwords among some values. */
  private collect(values: Temp[], list: Temp[]): Temp[] {
    while (list.length > 0) list.pop();
    for (let index = 0; index < values.length; index++) this.append(values[index], list);
    return list;
  }

  private append({ parts }: Temp, list: Temp[]): void {
    for (let index = 0; index < parts.length; index++) if (this.pool.owns(parts[index])) list.push(parts[index]);
  }

  private resultsOf({ dst, sdst }: Inst): Temp[] {
    const { results } = this;
    while (results.length > 0) results.pop();
    if (dst !== null) this.append(dst, results);
    if (sdst !== null) this.append(sdst, results);
    return results;
  }

  private step(insts: Inst[], end: number): void {
    const { nextUse, upcoming, pool } = this;
    const inst = insts[this.now];
    const operands = this.collect(inst.args, this.operands);
    const results = this.resultsOf(inst);
    if (results.length === 1 && isConstantMove(results[0]) && this.canWait(upcoming[upcoming.length - 1])) {
      nextUse[results[0].id] = upcoming.pop()!;
      return;
    }
    if (this.reloadAll(operands) && pool.bank === Bank.Vector) this.reloadAhead(insts, end);
    for (let at = 0; at < operands.length; at++) nextUse[operands[at].id] = upcoming.pop()!;
    if (this.overlapsOperands(inst)) this.shrinkTo(pool.limit - results.length);
    for (let at = 0; at < operands.length; at++) this.releaseIfDone(operands[at]);
    this.needed = this.fn.stamp();
    if (inst.kind === Kind.Call) this.shrinkTo(pool.savedLimit);
    this.shrinkTo(pool.limit - results.length);
    this.out.push(inst);
    for (let at = 0; at < results.length; at++) {
      this.hold(results[at]);
      nextUse[results[at].id] = upcoming.pop()!;
    }
    for (let at = 0; at < results.length; at++) this.releaseIfDone(results[at]);
  }

  /** Whether a constant is better made when it is used. */
  private canWait(firstUse: number): boolean {
    return firstUse === NEVER || this.held.length >= this.pool.limit;
  }

  /** Whether its results need registers while its operands still hold theirs. */
  private overlapsOperands(inst: Inst): boolean {
    if (inst.kind === Kind.Call) return false;
    if (this.pool.bank === Bank.Scalar) return true;
    return keepsOperands(inst) && tiedOperandOf(inst)?.parts.every(({ id }) => this.nextUse[id] === NEVER) !== true;
  }

  /** Keeps these in registers for the current instruction. Says whether any had to be loaded. */
  private reloadAll(temps: Temp[]): boolean {
    this.needed = this.fn.stamp();
    for (let at = 0; at < temps.length; at++) temps[at].mark = this.needed;
    let loads = false;
    for (let at = 0; at < temps.length; at++) {
      const temp = temps[at];
      if (this.state[temp.id] & State.InRegister) continue;
      if (isConstantMove(temp)) this.remake(temp);
      else loads = this.reload(temp) > 0;
    }
    return loads;
  }

  private reloadAhead(insts: Inst[], end: number): void {
    const last = Math.min(end, this.now + LOOKAHEAD);
    let room = (this.pool.limit >> 3) - 2;
    for (let index = this.now; index < last && room > 0 && insts[index].kind === Kind.Op; index++) {
      for (const arg of insts[index].args) {
        for (const part of arg.parts) {
          if (room <= 0 || !this.isAwaited(part, index) || isConstantMove(part)) continue;
          const isFull = this.held.length + 4 > this.pool.limit;
          if (isFull && this.nextUse[this.furthest().id] <= last) return;
          room -= this.reload(part);
        }
      }
    }
  }

  /** It is in its slot, and an instruction up to `horizon` needs it. */
  private isAwaited(temp: Temp, horizon: number): boolean {
    return this.nextUse[temp.id] <= horizon && !(this.state[temp.id] & State.InRegister);
  }

  private remake(temp: Temp): void {
    const { opcode, args } = temp.def!;
    const again = new Inst(Kind.Op, opcode, null, args, this.block);
    again.dst = temp;
    this.shrinkTo(this.pool.limit - 1);
    this.hold(temp);
    this.out.push(again);
  }

  /** Loads a value, with its neighbours in memory that are needed soon. Returns how many that makes. */
  private reload(temp: Temp): number {
    const bundle = this.slots.bundleOf(temp);
    let first = bundle.indexOf(temp);
    let end = first + 1;
    // In a tiny file, the neighbours could crowd out the instruction's other operands.
    const horizon = this.pool.limit < 48 ? this.now : this.now + 4 * LOOKAHEAD;
    while (first > 0 && this.isAwaited(bundle[first - 1], horizon)) first--;
    while (end < bundle.length && this.isAwaited(bundle[end], horizon)) end++;
    const parts = bundle.slice(first, end);
    this.shrinkTo(this.pool.limit - parts.length);
    for (const part of parts) this.hold(part);
    this.out.push(this.slots.load(this.fn.tuple(parts), parts[0], this.block));
    return parts.length;
  }

  private furthest(): Temp {
    const { held, nextUse, needed } = this;
    let victim: Temp | null = null;
    let distance = -1;
    for (let at = 0; at < held.length; at++) {
      const temp = held[at];
      if (nextUse[temp.id] <= distance || temp.mark === needed) continue;
      victim = temp;
      distance = nextUse[temp.id];
    }
    if (victim !== null) return victim;
    throw this.fn.error(`one instruction needs more than the ${this.pool.limit} ${this.pool.name} there are`);
  }

  private shrinkTo(count: number): void {
    while (this.held.length > count) {
      const victim = this.furthest();
      // Its neighbours in memory are stored with it at no cost, and go too unless they are needed much sooner.
      const soon = this.now + (this.nextUse[victim.id] - this.now) / 2;
      for (const temp of this.slots.bundleOf(victim)) {
        if (!(this.state[temp.id] & State.InRegister)) continue;
        if (temp === victim || (this.nextUse[temp.id] > soon && temp.mark !== this.needed)) this.release(temp, true);
        else if (this.nextUse[temp.id] !== NEVER) this.store(temp);
      }
    }
  }

  private hold(temp: Temp): void {
    this.state[temp.id] |= State.InRegister;
    this.placeInHeld[temp.id] = this.held.push(temp) - 1;
  }

  private releaseIfDone(temp: Temp): void {
    if (this.nextUse[temp.id] === NEVER) this.release(temp, false);
  }

  /** Gives up a value's register, storing the value first if it will be reloaded. */
  private release(temp: Temp, isNeededHere: boolean): void {
    const state = this.state[temp.id];
    if (!(state & State.InRegister)) return;
    if (isNeededHere || state & State.NeededElsewhere) this.store(temp);
    const last = this.held.pop()!;
    if (last !== temp) {
      this.held[this.placeInHeld[temp.id]] = last;
      this.placeInHeld[last.id] = this.placeInHeld[temp.id];
    }
    this.state[temp.id] &= ~State.InRegister;
  }

  /** A value is stored once, in its own block, unless that is in a loop that has ended. */
  private store(temp: Temp): void {
    const { block, state } = this;
    if (state[temp.id] & (State.Stored | State.StoredHere) || isConstantMove(temp)) return;
    const home = temp.def!.block;
    if (home !== block && (home.loopDepth <= block.loopDepth || state[temp.id] & State.NeededElsewhere)) {
      state[temp.id] |= State.NeededElsewhere;
      this.storedLate.add(home);
      return;
    }
    this.out.push(this.slots.store(temp, temp, block));
    state[temp.id] |= home === block ? State.Stored : State.StoredHere;
    if (home !== block) this.storedHere.push(temp);
  }

  private storeAfterDefinitions(block: Block): void {
    const out: Inst[] = listOf();
    const storeResults = (inst: Inst): void => {
      for (const part of this.resultsOf(inst)) {
        if ((this.state[part.id] & (State.NeededElsewhere | State.Stored)) !== State.NeededElsewhere) continue;
        if (!isConstantMove(part)) out.push(this.slots.store(part, part, block));
        this.state[part.id] |= State.Stored;
      }
    };
    for (const phi of block.phis) storeResults(phi);
    for (const inst of block.insts) {
      out.push(inst);
      storeResults(inst);
    }
    block.insts = out;
  }
}
