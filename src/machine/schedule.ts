// Hides memory latency. It follows each block with a clock. Later loads start as soon as they can, with the arithmetic
// for their addresses, and other work fills the time that an instruction would wait, all as far as registers allow.
import { listOf, truncate } from "../lists.ts";
import { accessOf, conflict } from "./aliasing.ts";
import { type Budgets, budgetsOf, TUPLE_GAPS } from "./budgets.ts";
import { Clock, isLoad, LONG_LATENCY, latencyOf, SHORT_LATENCY } from "./clock.ts";
import { Headroom } from "./headroom.ts";
import { measureBlock, summarizePressure } from "./liveness.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, readsScc, type Temp, Trait } from "./mir.ts";
import { V } from "./mnemonics.ts";
import { isExec } from "./quads/switches.ts";

/** How many instructions ahead work is looked for. */
const WINDOW = 256;
/** The most instructions that move with one load. */
const LONGEST_CHAIN = 32;
/** The most loads that start at one point, and the most stores that they pass. */
const MOST_LOADS = 32;
const MOST_PASSED = 16;

/** A wait below this is not worth a search. */
const NOTICED_WAIT = 12;

const LANE_TRAITS = Trait.Convergent | Trait.Derivatives | Trait.ReadsOutsideExec | Trait.WritesOutsideExec;
/** Only barriers change the lanes. */
const MOVABLE_TRAITS = Trait.EarlyClobber | Trait.Tied | Trait.Exact | LANE_TRAITS;

const isBoundary = ({ traits, kind }: Inst): boolean => (traits & Trait.Barrier) !== 0 || kind === Kind.LaneEnd;

const isMovable = ({ kind, traits }: Inst): boolean =>
  (kind === Kind.Op || kind === Kind.Address || kind === Kind.Undefined) && (traits & ~MOVABLE_TRAITS) === 0;

/** A move is left by its user: it is mostly for a tuple, whose registers are not free yet. */
const isFiller = (inst: Inst): boolean =>
  isMovable(inst) && inst.opcode.id !== V.mov_b32 && inst.sdst?.bank !== Bank.Scc && !readsScc(inst);

/** Such as a counter's next value, which can take the counter's register only after all other uses of that. */
function replacesPhi({ dst, args }: Inst): boolean {
  for (const { def } of args) if (def?.kind === Kind.Phi && def.args[def.args.length - 1] === dst) return true;
  return false;
}

/** Helper lanes stop at this block's last derivative, so what sees exec must not move above that. */
function holdExecReaders({ insts }: Block): void {
  for (let index = insts.length - 1; index >= 0 && !(insts[index].traits & Trait.Derivatives); index--) {
    const inst = insts[index];
    if (inst.traits & (Trait.Convergent | Trait.Exact) || inst.args.some(isExec)) inst.traits |= Trait.Effect;
  }
}

export function schedule(fn: MachineFunction): void {
  let scheduler: Scheduler | null = null;
  for (const block of fn.blocks) {
    if (block.insts.length < 3 || !block.insts.some(isLoad)) continue;
    scheduler ??= new Scheduler(fn);
    if (block === fn.lanePlan?.exactFrom) holdExecReaders(block);
    scheduler.run(block);
  }
  if (scheduler !== null) summarizePressure(fn);
}

class Scheduler {
  private readonly fn: MachineFunction;
  private readonly budgets: Budgets;
  /** Grows with what waits have been worth. */
  private freeVgprs: number;
  /** Caps all budgets of VGPRs in the current block. */
  private ceiling = 0;
  private readonly clock: Clock;
  private readonly headroom: Headroom;
  /** The mark of instructions that are in `out`. */
  private placed = 0;
  private insts: Inst[] = listOf();
  private out: Inst[] = listOf();
  private hasMoved = false;
  /** While there are any, nothing may be pulled up, since it could write SCC. */
  private sccReadersToCome = 0;
  /** The first instruction that is not placed, and where a search for loads is next worth while. */
  private start = 0;
  private nextSearch = 0;
  private lastLoad = 0;
  /** The last search passed a load that could not start yet. */
  private missedLoads = false;
  /** For each load by its index, an operand of its chain that it was last found to wait for. */
  private blockers: (Temp | undefined)[] = [];
  private blocker: Temp | undefined;
  private readonly chain: Inst[] = listOf();
  private readonly passed: Inst[] = listOf();

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.clock = new Clock(fn);
    this.headroom = new Headroom(fn);
    const budgets = budgetsOf(fn);
    this.freeVgprs = budgets.free;
    this.budgets = budgets;
  }

  /** It only estimates the demand as it goes, and no wait is worth a spill. So it may have to try again with less. */
  run(block: Block): void {
    const { fn } = this;
    const { insts } = block;
    const unspilled = Math.max(block.vectorDemand, fn.frame.maxVgprs - TUPLE_GAPS);
    this.ceiling = fn.frame.maxVgprs;
    for (let attempt = 0; attempt < 2 && this.reorder(block); attempt++) {
      measureBlock(fn, block);
      if (block.vectorDemand <= unspilled) return;
      this.ceiling = this.budgets.forLongWait - 2 * (block.vectorDemand - unspilled) - TUPLE_GAPS;
      block.insts = insts;
      measureBlock(fn, block);
      for (const inst of insts) this.headroom.countUses(inst, -1);
    }
  }

  private reorder(block: Block): boolean {
    const { insts } = block;
    this.insts = insts;
    this.out = listOf();
    this.blockers = new Array(insts.length);
    this.lastLoad = insts.findLastIndex(isLoad);
    this.sccReadersToCome = 0;
    this.placed = this.fn.stamp();
    this.hasMoved = false;
    this.nextSearch = 0;
    for (this.start = 0; this.start < insts.length; this.start++) {
      const inst = insts[this.start];
      if (inst.mark !== this.placed && this.sccReadersToCome === 0) this.prepare(inst);
      if (inst.mark !== this.placed) this.place(inst);
    }
    block.insts = this.out;
    return this.hasMoved;
  }

  /** Places what should come before the next instruction. */
  private prepare(inst: Inst): void {
    const { clock } = this;
    const ready = this.readyTime(this.start);
    if (ready >= clock.now + NOTICED_WAIT) {
      this.pullLoads(ready, clock.now + NOTICED_WAIT);
      // A load may cause a short wait of its own, to start before a long one.
      const deadline = ready - 2 * SHORT_LATENCY;
      if (this.missedLoads && deadline > clock.now) this.pullLoads(ready, deadline);
      if (inst.mark !== this.placed && ready >= clock.now + NOTICED_WAIT) this.fill(ready);
      if (inst.mark !== this.placed) clock.waitFor(inst);
      // Some loads may have needed what has now arrived.
      if (this.missedLoads) this.nextSearch = this.start;
    }
    if (this.start >= this.nextSearch) this.pullLoads(clock.now, clock.now + NOTICED_WAIT);
  }

  private place(inst: Inst): void {
    this.clock.issue(inst);
    this.headroom.countUses(inst, 1);
    inst.mark = this.placed;
    this.out.push(inst);
    if (readsScc(inst)) this.sccReadersToCome--;
    if (inst.sdst?.bank === Bank.Scc) this.sccReadersToCome = inst.sdst.uses;
  }

  /** When an instruction can start. A writer of SCC waits for what its readers need too. */
  private readyTime(index: number): number {
    const { insts } = this;
    let time = this.clock.readyTime(insts[index]);
    while (++index < insts.length && readsScc(insts[index])) time = Math.max(time, this.clock.readyTime(insts[index]));
    return time;
  }

  /** Starts the later loads whose operands are there by `deadline`. A wait until `ready` is worth more registers. */
  private pullLoads(ready: number, deadline: number): void {
    const { insts, passed, chain } = this;
    const last = Math.min(this.lastLoad, this.start + WINDOW);
    const wait = ready - this.clock.now;
    const shortBudget = wait > 0 ? this.budgets.forShortWait : this.freeVgprs;
    const longBudget = wait > 2 * SHORT_LATENCY ? this.budgets.forLongWait : Math.max(shortBudget, this.freeVgprs);
    this.missedLoads = false;
    this.headroom.beginSearch(insts, this.start);
    this.nextSearch = this.start + WINDOW / 2;
    truncate(passed, 0);
    for (let index = this.start, pulled = 0; index <= last && pulled < MOST_LOADS; index++) {
      const inst = insts[index];
      if (inst.mark === this.placed) continue;
      if (isBoundary(inst) || passed.length > MOST_PASSED) {
        this.nextSearch = Math.min(this.nextSearch, index + 1);
        break;
      }
      const isWanted = isLoad(inst) && (wait > 0 || !this.clock.delaysOthers(inst));
      if (!isWanted || !this.findChain(index, deadline)) {
        this.missedLoads ||= isLoad(inst);
        this.passOver(inst, index);
        continue;
      }
      const isLong = latencyOf(inst) === LONG_LATENCY;
      if (this.pull(chain, index, isLong ? longBudget : shortBudget)) {
        pulled++;
        continue;
      }
      this.nextSearch = Math.min(this.nextSearch, Math.max(this.headroom.peakIndex + 1, this.start + 4));
      if (isLong || longBudget <= shortBudget) break;
      this.passOver(inst, index);
    }
    this.headroom.endSearch();
  }

  private passOver(inst: Inst, index: number): void {
    if (inst.traits & Trait.Memory && (accessOf(inst).isStore || !accessOf(inst).plain)) this.passed.push(inst);
    this.headroom.pass(inst, index);
  }

  /** Spends the time until `ready` on later arithmetic. */
  private fill(ready: number): void {
    const { insts, chain } = this;
    const last = Math.min(insts.length - 1, this.start + WINDOW, this.start + 4 * (ready - this.clock.now));
    this.headroom.beginSearch(insts, this.start);
    truncate(chain, 1);
    for (let index = this.start; index <= last && this.clock.now < ready; index++) {
      const inst = insts[index];
      if (inst.mark === this.placed) continue;
      if (isBoundary(inst)) break;
      chain[0] = inst;
      const canStart = isFiller(inst) && this.hasOperands(inst) && !replacesPhi(inst);
      if (!canStart || !this.pull(chain, index, this.freeVgprs - TUPLE_GAPS)) this.headroom.pass(inst, index);
    }
    this.headroom.endSearch();
  }

  private hasOperands({ args }: Inst): boolean {
    for (let slot = 0; slot < args.length; slot++) {
      for (const part of args[slot].parts) if (!this.isThere(part, this.clock.now)) return false;
    }
    return true;
  }

  private isThere(part: Temp, deadline: number): boolean {
    return this.isDefined(part) && this.clock.arrivalOf(part) <= deadline;
  }

  private isDefined({ def }: Temp): boolean {
    return def!.mark === this.placed || def!.block !== this.insts[0].block || def!.kind === Kind.Phi;
  }

  /** Places a chain that ends at `index`, if the instructions that it passes have registers for its results. */
  private pull(chain: Inst[], index: number, budget: number): boolean {
    if (index > this.start) {
      const { headroom } = this;
      const before = headroom.vectorPeak;
      if (!headroom.admit(chain, index, Math.min(budget, this.ceiling), this.budgets.sgprs)) return false;
      if (headroom.vectorPeak > before) this.freeVgprs = Math.max(this.freeVgprs, headroom.vectorPeak);
      this.hasMoved = true;
    }
    for (let at = 0; at < chain.length; at++) this.place(chain[at]);
    return true;
  }

  /** Fills `chain` with a load and what it depends on that is not placed yet, if all that can start by then. */
  private findChain(index: number, deadline: number): boolean {
    const load = this.insts[index];
    const known = this.blockers[index];
    if (known !== undefined && !this.isThere(known, deadline)) return false;
    if (!this.mayPass(load)) return false;
    truncate(this.chain, 0);
    this.blocker = undefined;
    if (this.collect(load, deadline, 0)) return true;
    this.blockers[index] = this.blocker;
    return false;
  }

  private mayPass(load: Inst): boolean {
    if (!(load.traits & Trait.Memory)) return isMovable(load);
    for (const other of this.passed) if (conflict(other, load)) return false;
    return true;
  }

  private collect(inst: Inst, deadline: number, depth: number): boolean {
    const { chain } = this;
    // Only the two halves of a scalar 64-bit sum move with their SCC.
    if (inst.sdst?.bank === Bank.Scc) {
      const reader = this.insts[this.insts.indexOf(inst, this.start) + 1];
      return readsScc(reader) && isMovable(reader) && this.collect(reader, deadline, depth + 1);
    }
    if (readsScc(inst)) {
      const { def, uses } = inst.args[inst.args.length - 1];
      if (uses !== 1 || readsScc(def!) || !isMovable(def!)) return false;
      if (!this.collectOperands(def!, null, deadline, depth)) return false;
      if (!this.collectOperands(inst, def, deadline, depth)) return false;
      chain.push(def!);
    } else if (!this.collectOperands(inst, null, deadline, depth)) {
      return false;
    }
    chain.push(inst);
    return true;
  }

  private collectOperands({ args }: Inst, sccWriter: Inst | null, deadline: number, depth: number): boolean {
    const { chain } = this;
    for (let slot = 0; slot < args.length; slot++) {
      for (const part of args[slot].parts) {
        const def = part.def!;
        if (this.isThere(part, deadline) || chain.includes(def)) continue;
        const mayMove = !this.isDefined(part) && isMovable(def) && def !== sccWriter;
        if (mayMove && Math.max(depth, chain.length) < LONGEST_CHAIN && this.collect(def, deadline, depth + 1))
          continue;
        this.blocker ??= part;
        return false;
      }
    }
    return true;
  }
}
