// Brings the demand for each register file within its limit, so that allocation cannot fail.
//
// A value that is *evicted* is in no register between blocks: each block that needs it reloads it. Within a block,
// the value whose next use is furthest away makes room.
import { Reg } from "../../isa/operand.ts";
import { isCalleeSaved } from "../frame.ts";
import { keepsOperands, measurePressure, refreshLiveness } from "../liveness.ts";
import { Bank, type Block, Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { S, V } from "../mnemonics.ts";
import { endOf, movePhisToMemory } from "./memory-phis.ts";
import { SpillSlots } from "./spill-slots.ts";

/** Room for the gaps that aligned tuples leave. */
const SCALAR_SLACK = 6;
/** Room between blocks for what a branch itself needs. */
const BOUNDARY_SLACK = 4;
const NEVER = 0x7fffffff;

export function spill(fn: MachineFunction): void {
  const { frame, target } = fn;
  const sgprs = countRegisters(fn, 0, Reg.VccLo);
  if (frame.hasCalls || fn.scalarDemand > sgprs.all - SCALAR_SLACK) {
    frame.scalarSlots = new Spiller(fn, Bank.Scalar, sgprs.all - SCALAR_SLACK, sgprs.saved).run();
  }
  // A callee may have to save each callee-saved SGPR, and its caller's frame pointer.
  const savedSgprs = frame.isKernel ? 0 : sgprs.saved + frame.alsoSaved.length + 1;
  frame.wholeWaveVgprs = frame.pinnedVgprs + Math.ceil((frame.scalarSlots + savedSgprs) / target.waveSize);
  const vgprs = countRegisters(fn, Reg.V0, Reg.V0 + frame.maxVgprs);
  if (frame.hasCalls || fn.vectorDemand > vgprs.all) {
    const slots = new Spiller(fn, Bank.Vector, vgprs.all, vgprs.saved).run();
    frame.spillOffset = frame.allocate(4 * slots, 4);
  }
}

function countRegisters({ frame }: MachineFunction, first: number, end: number): { all: number; saved: number } {
  const counts = { all: 0, saved: 0 };
  for (let code = first; code < end; code++) {
    if (!frame.isAllocatable(code)) continue;
    counts.all++;
    if (isCalleeSaved(code)) counts.saved++;
  }
  return counts;
}

/** Cheaper to compute again than to reload. */
function isConstantMove({ def, dwords }: Temp): boolean {
  if (def!.kind !== Kind.Op || def!.dst!.dwords !== dwords) return false;
  return (def!.opcode.id === S.mov_b32 || def!.opcode.id === V.mov_b32) && def!.args[0].bank === Bank.Constant;
}

enum State {
  Evicted = 1,
  InRegister = 2,
  Stored = 4,
  /** Must be stored in its own block, for a reload in another. */
  NeededElsewhere = 8,
}

class Spiller {
  private readonly fn: MachineFunction;
  private readonly bank: Bank;
  private readonly limit: number;
  private readonly savedLimit: number;
  private readonly slots: SpillSlots;
  /** By `Temp.id`. */
  private readonly state: Uint8Array;
  private readonly weight: Float32Array;
  private readonly nextUse: Int32Array;
  private readonly placeInHeld: Int32Array;
  private readonly phisInMemory = new Set<Inst>();
  private readonly storedLate = new Set<Block>();
  private block!: Block;
  private out: Inst[] = [];
  private held: Temp[] = [];

  constructor(fn: MachineFunction, bank: Bank, limit: number, savedLimit: number) {
    this.fn = fn;
    this.bank = bank;
    this.limit = limit;
    this.savedLimit = savedLimit;
    this.slots = new SpillSlots(fn);
    this.state = new Uint8Array(fn.tempCount);
    this.weight = new Float32Array(fn.tempCount);
    this.nextUse = new Int32Array(fn.tempCount).fill(NEVER);
    this.placeInHeld = new Int32Array(fn.tempCount);
  }

  /** Returns how many slots it took. */
  run(): number {
    const { fn, bank } = this;
    this.weighUses();
    const innermostFirst = fn.blocks.toSorted((a, b) => b.loopDepth - a.loopDepth);
    for (;;) {
      for (const block of innermostFirst) this.chooseEvictions(block);
      if (this.phisInMemory.size === 0) break;
      // Their operands now end sooner, so fewer other values may have to go.
      for (let id = 0; id < this.state.length; id++) if (!(this.state[id] & State.Stored)) this.state[id] = 0;
      for (const phi of movePhisToMemory(this.phisInMemory, this.slots))
        this.state[phi.id] = State.Evicted | State.Stored;
      this.phisInMemory.clear();
      refreshLiveness(fn, bank);
    }
    for (const block of fn.blocks) {
      for (const temp of block.liveOut) if (this.isEvicted(temp)) this.state[temp.id] |= State.NeededElsewhere;
    }
    for (const block of fn.blocks) this.rewrite(block);
    for (const block of this.storedLate) this.storeAfterDefinitions(block);
    const count = this.slots.assign();
    for (const block of fn.blocks) {
      block.liveOut = [...block.liveOut.filter((temp) => temp.bank !== bank), ...this.neededAtEnd(block)];
    }
    for (const block of fn.blocks) block.liveIn = block.liveIn.filter((temp) => !this.isEvicted(temp));
    fn.frame[bank === Bank.Scalar ? "spilledSgprs" : "spilledVgprs"] = this.slots.size;
    measurePressure(fn);
    return count;
  }

  private isEvicted(temp: Temp): boolean {
    return (this.state[temp.id] & State.Evicted) !== 0;
  }

  /** What evicting each value would cost: a store, and a reload in each block that uses it. */
  private weighUses(): void {
    for (const block of this.fn.blocks) {
      const seen = this.fn.stamp();
      const cost = 8 ** Math.min(block.loopDepth, 8);
      const charge = (temp: Temp): void => {
        if (temp.mark !== seen && temp.bank === this.bank)
          this.weight[temp.id] += isConstantMove(temp) ? cost / 16 : cost;
        temp.mark = seen;
      };
      for (const phi of block.phis) {
        this.weight[phi.dst!.id] += 4 * cost;
        for (const arg of phi.args) charge(arg);
      }
      for (const inst of block.insts) {
        for (const arg of inst.args) for (const part of arg.parts) charge(part);
        if (inst.dst !== null) for (const part of inst.dst.parts) charge(part);
      }
    }
  }

  private chooseEvictions(block: Block): void {
    const { bank } = this;
    const resident = (temp: Temp): boolean => temp.bank === bank && !this.isEvicted(temp);
    const phisOf = (of: Block): Temp[] =>
      of.phis.filter((phi) => phi.dst!.bank === bank && !this.phisInMemory.has(phi)).map((phi) => phi.dst!);

    // Values that only pass through go first: they cost this block nothing.
    const hasCall = this.fn.frame.hasCalls && block.insts.some((inst) => inst.kind === Kind.Call);
    const entering = block.liveIn.filter(resident);
    const demand = bank === Bank.Scalar ? block.scalarDemand : block.vectorDemand;
    if (demand > this.limit || (hasCall && entering.length > this.savedLimit)) {
      const used = this.fn.stamp();
      for (const inst of block.insts) for (const arg of inst.args) for (const part of arg.parts) part.mark = used;
      const gone = block.liveIn.filter((temp) => this.isEvicted(temp) && temp.mark !== used).length;
      const excess = Math.max(demand - gone - this.limit, hasCall ? entering.length - this.savedLimit : 0);
      const passing = entering.filter((temp) => temp.mark !== used);
      for (const temp of this.cheapest(passing, excess)) this.state[temp.id] |= State.Evicted;
    }

    const room = this.limit - BOUNDARY_SLACK;
    this.fitBoundary(block.liveIn.filter(resident), phisOf(block), room);
    this.fitBoundary(this.livingOn(block), block.succs(bank).flatMap(phisOf), room);
  }

  private cheapest(temps: Temp[], count: number): Temp[] {
    return count <= 0 ? [] : temps.sort((a, b) => this.weight[a.id] - this.weight[b.id]).slice(0, count);
  }

  private fitBoundary(values: Temp[], phis: Temp[], room: number): void {
    const excess = values.length + phis.length - room;
    for (const temp of this.cheapest(values, excess)) this.state[temp.id] |= State.Evicted;
    for (const phi of this.cheapest(phis, excess - values.length)) {
      this.state[phi.id] |= State.Evicted;
      this.phisInMemory.add(phi.def!);
    }
  }

  /** The values that a block hands to its successors in registers, phi operands aside. */
  private livingOn(block: Block): Temp[] {
    const seen = this.fn.stamp();
    const temps: Temp[] = [];
    for (const succ of block.succs(this.bank)) {
      for (const temp of succ.liveIn) {
        if (temp.bank !== this.bank || temp.mark === seen || this.isEvicted(temp)) continue;
        temp.mark = seen;
        if (temp.def!.block.index <= block.index) temps.push(temp);
      }
    }
    return temps;
  }

  private neededAtEnd(block: Block): Temp[] {
    const temps = new Set(this.livingOn(block));
    for (const succ of block.succs(this.bank)) {
      const edge = succ.phis.length > 0 ? succ.preds(this.bank).indexOf(block) : -1;
      for (const { args } of succ.phis) {
        if (args[edge]?.bank === this.bank && args[edge].def!.block.index <= block.index) temps.add(args[edge]);
      }
    }
    return [...temps];
  }

  private rewrite(block: Block): void {
    const { bank, nextUse } = this;
    const { insts } = block;
    const end = endOf(block, bank);
    const outgoing = this.neededAtEnd(block);
    const upcoming = this.findNextUses(insts, end, outgoing);
    this.block = block;
    this.out = [];
    const phis = block.phis.map((phi) => phi.dst!);
    for (const temp of [...block.liveIn.filter((each) => !this.isEvicted(each)), ...phis]) {
      if (temp.bank === bank) this.hold(temp);
    }
    for (const temp of [...this.held]) if (nextUse[temp.id] === NEVER) this.release(temp, false);

    for (let index = 0; index < end; index++) this.step(insts[index], upcoming);
    const branchArgs = insts[end]?.args.flatMap((arg) => arg.parts).filter((part) => part.bank === bank) ?? [];
    this.reloadAll([...outgoing, ...branchArgs]);
    for (const temp of [...this.held]) {
      this.release(temp, false);
      nextUse[temp.id] = NEVER;
    }
    for (let index = end; index < insts.length; index++) this.out.push(insts[index]);
    block.insts = this.out;
  }

  /** Leaves each value's first use in `nextUse`, and returns a stack of the uses that follow each mention. */
  private findNextUses(insts: Inst[], end: number, outgoing: Temp[]): number[] {
    const { bank, nextUse } = this;
    const upcoming: number[] = [];
    for (const temp of outgoing) nextUse[temp.id] = end;
    for (const arg of insts[end]?.args ?? []) for (const part of arg.parts) nextUse[part.id] = end;
    for (let index = end - 1; index >= 0; index--) {
      const inst = insts[index];
      for (const part of this.resultsOf(inst).reverse()) {
        upcoming.push(nextUse[part.id]);
        nextUse[part.id] = NEVER;
      }
      const operands = partsIn(inst.args, bank).reverse();
      for (const part of operands) upcoming.push(nextUse[part.id]);
      for (const part of operands) nextUse[part.id] = index;
    }
    return upcoming;
  }

  private resultsOf({ dst, sdst }: Inst): Temp[] {
    if (dst === null) return [];
    return partsIn(sdst === null ? [dst] : [dst, sdst], this.bank);
  }

  private step(inst: Inst, upcoming: number[]): void {
    const { nextUse } = this;
    const operands = partsIn(inst.args, this.bank);
    const results = this.resultsOf(inst);
    this.reloadAll(operands);
    const overlaps = this.bank === Bank.Scalar || keepsOperands(inst);
    if (overlaps && inst.kind !== Kind.Call) this.shrinkTo(this.limit - results.length, operands);
    for (const part of operands) nextUse[part.id] = upcoming.pop()!;
    for (const part of operands) if (nextUse[part.id] === NEVER) this.release(part, false);
    if (inst.kind === Kind.Call) this.shrinkTo(this.savedLimit, []);
    this.shrinkTo(this.limit - results.length, []);
    this.out.push(inst);
    for (const part of results) {
      this.hold(part);
      nextUse[part.id] = upcoming.pop()!;
    }
    for (const part of results) if (nextUse[part.id] === NEVER) this.release(part, false);
  }

  private reloadAll(temps: Temp[]): void {
    for (const temp of temps) {
      if (this.state[temp.id] & State.InRegister) continue;
      this.shrinkTo(this.limit - 1, temps);
      this.hold(temp);
      if (!isConstantMove(temp)) {
        this.out.push(this.slots.load(temp, temp, this.block));
        continue;
      }
      const { opcode, args } = temp.def!;
      const again = new Inst(Kind.Op, opcode, null, args, this.block);
      again.dst = temp;
      this.out.push(again);
    }
  }

  private shrinkTo(count: number, kept: Temp[]): void {
    if (this.held.length <= count) return;
    const pinned = this.fn.stamp();
    for (const temp of kept) temp.mark = pinned;
    while (this.held.length > count) {
      let victim: Temp | null = null;
      for (const temp of this.held) {
        if (temp.mark !== pinned && (victim === null || this.nextUse[temp.id] > this.nextUse[victim.id])) victim = temp;
      }
      const file = this.bank === Bank.Scalar ? "SGPRs" : "VGPRs";
      if (victim === null) throw this.fn.error(`one instruction needs more than the ${this.limit} ${file} there are`);
      this.release(victim, true);
    }
  }

  private hold(temp: Temp): void {
    this.state[temp.id] |= State.InRegister;
    this.placeInHeld[temp.id] = this.held.push(temp) - 1;
  }

  /** Gives up a value's register, storing the value first if it will be reloaded. */
  private release(temp: Temp, neededHere: boolean): void {
    const state = this.state[temp.id];
    if (!(state & State.InRegister)) return;
    const last = this.held.pop()!;
    if (last !== temp) {
      this.held[this.placeInHeld[temp.id]] = last;
      this.placeInHeld[last.id] = this.placeInHeld[temp.id];
    }
    this.state[temp.id] &= ~State.InRegister;
    if (state & State.Stored || !(neededHere || state & State.NeededElsewhere) || isConstantMove(temp)) return;
    if (temp.def!.block === this.block) {
      this.out.push(this.slots.store(temp, temp, this.block));
      this.state[temp.id] |= State.Stored;
    } else {
      this.state[temp.id] |= State.NeededElsewhere;
      this.storedLate.add(temp.def!.block);
    }
  }

  private storeAfterDefinitions(block: Block): void {
    const out: Inst[] = [];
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

function partsIn(temps: Temp[], bank: Bank): Temp[] {
  const parts: Temp[] = [];
  for (const temp of temps) for (const part of temp.parts) if (part.bank === bank) parts.push(part);
  return parts;
}
