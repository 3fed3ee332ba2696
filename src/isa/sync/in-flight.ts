import { Feature } from "../features.ts";
import type { Instruction } from "../instruction.ts";
import { OpcodeFlag } from "../opcode.ts";
import { Reg } from "../operand.ts";
import type { Target } from "../target.ts";
import {
  COUNTERS,
  Counter,
  counterOf,
  largestCount,
  loadsToLds,
  NO_WAIT,
  QUEUES,
  Queue,
  queueSet,
  queuesOf,
  UNORDERED,
  type Wait,
} from "./counters.ts";
import { digestOf, type Footprint, Role } from "./footprint.ts";
import { Kind, kindsOf, Trait, traitsOf } from "./kinds.ts";

/** What stands for LDS, while a load writes it, and for memory, while a scalar load reads it. */
const LDS = 2 * 2000;
const MEMORY = 2 * 2001;
const SCC = 2 * Reg.Scc;

const TRANSLATIONS = queueSet(Queue.VectorTranslation, Queue.ScalarTranslation);
/** In a set of queues: gfx12's `global_inv`, which counts as a load, but which only a release waits for. */
const INVALIDATION = 1 << QUEUES;
const VECTOR_RESULTS = queueSet(Queue.VectorLoad, Queue.Sample, Queue.Bvh);

/** Registers that a memory operation will write, or has yet to read. */
export class Pending {
  readonly from: number;
  readonly to: number;
  readonly digest: number;
  readonly queue: Queue;
  /** The operation reads them, so only a write must wait. */
  readonly isSource: boolean;
  /** Null for whatever a function's caller left in flight. */
  readonly instruction: Instruction | null;
  readonly site: number;
  /** How many later operations of its queue have been issued on every path: the count to wait for. */
  age = 0;
  /** Loads of one lane write their results in order. 0 for none. */
  lane = 0;

  constructor(from: number, to: number, queue: Queue, isSource: boolean, by: Instruction | null, site: number) {
    this.from = from;
    this.to = to;
    this.digest = digestOf(from, to);
    this.queue = queue;
    this.isSource = isSource;
    this.instruction = by;
    this.site = site;
  }

  clone(): Pending {
    const copy = new Pending(this.from, this.to, this.queue, this.isSource, this.instruction, this.site);
    copy.age = this.age;
    copy.lane = this.lane;
    return copy;
  }
}

/** What `InFlight` needs to know of a target. */
export class CounterModel {
  readonly target: Target;
  /**
   * For a compiler: also keep to rules that only hold where addresses may be the same, or a flat one may be in LDS.
   * A checker can't know that.
   */
  readonly cautious: boolean;
  /** By queue. */
  readonly counters = new Uint8Array(QUEUES);
  readonly oldestAges = new Uint8Array(QUEUES);
  /** By counter: its set of queues. */
  readonly queues = new Int32Array(COUNTERS);
  /** Without global instructions, flat ones do their job. */
  readonly flatMayBeLds: boolean;
  /** The queues that the call ABI has a function empty on entry and before it returns. */
  readonly callQueues: number;

  constructor(target: Target, cautious: boolean) {
    this.target = target;
    this.cautious = cautious;
    for (let queue = 0; queue < QUEUES; queue++) {
      const counter = counterOf(queue, target);
      this.counters[queue] = counter;
      this.oldestAges[queue] = UNORDERED & (1 << queue) ? 0 : largestCount(counter, target);
      this.queues[counter] |= 1 << queue;
    }
    this.queues[Counter.Load] |= INVALIDATION;
    this.flatMayBeLds = cautious || target.has(Feature.GlobalInstructions);
    const split = target.has(Feature.SplitCounters);
    this.callQueues = queueSet(Queue.VectorLoad, Queue.Lds, Queue.ScalarMemory);
    if (!split || target.has(Feature.Images)) this.callQueues |= queueSet(Queue.ColorExport);
    if (split && target.has(Feature.Images)) this.callQueues |= queueSet(Queue.Sample, Queue.Bvh);
  }
}

/** The memory operations that may not have finished at some point of a program. */
export class InFlight {
  readonly model: CounterModel;
  readonly pending: Pending[] = [];
  /** The queues that may not be empty, as bits. */
  busy = 0;

  constructor(model: CounterModel) {
    this.model = model;
  }

  clone(): InFlight {
    const copy = new InFlight(this.model);
    for (const entry of this.pending) copy.pending.push(entry.clone());
    copy.busy = this.busy;
    return copy;
  }

  /** Adds another path's operations. Says whether anything changed. */
  join(other: InFlight): boolean {
    let changed = (other.busy & ~this.busy) !== 0;
    this.busy |= other.busy;
    let likely = 0;
    for (const entry of other.pending) {
      // Paths share most of their past, so the next match tends to follow the last.
      const at = this.indexOf(entry, likely);
      if (at >= 0) likely = at + 1;
      if (at >= 0 && this.pending[at].age <= entry.age) continue;
      this.pending[at >= 0 ? at : this.pending.length] = entry.clone();
      changed = true;
    }
    return changed;
  }

  /** Equal for states that will give the same findings. */
  key(): string {
    let key = `${this.busy}`;
    for (const { from, to, queue, age, site } of this.pending) key += ` ${from}-${to}q${queue}+${age}@${site}`;
    return key;
  }

  isBusy(counter: Counter): boolean {
    return (this.busy & this.model.queues[counter]) !== 0;
  }

  /** On entry to a function that is called, any register may be on its way. */
  enterFunction(): void {
    for (let queue = 0; queue < QUEUES; queue++) {
      if ((this.model.callQueues & (1 << queue)) === 0) continue;
      const isScalar = queue === Queue.ScalarMemory;
      const [from, to] = isScalar ? [0, 2 * Reg.Ttmp0] : [2 * Reg.V0, 2 * Reg.FlatScratchLo];
      this.pending.push(new Pending(from, to, queue, queue === Queue.ColorExport, null, -1));
    }
    this.busy = this.model.callQueues | this.storeQueues();
  }

  /** A callee leaves nothing in flight but stores. */
  returnFromCall(): void {
    this.pending.length = 0;
    this.busy = this.storeQueues();
  }

  /** Adds to `wait` what a function must wait for before it returns. */
  demandAtReturn(wait: Wait): void {
    const queues = this.busy & ~TRANSLATIONS & ~INVALIDATION & ~(1 << Queue.VectorStore);
    for (let counter = 0; counter < COUNTERS; counter++)
      if (queues & this.model.queues[counter]) wait.require(counter, 0);
  }

  /** Adds to `wait` what must finish before an instruction, and to `culprits` the operations whose registers it needs. */
  demand(footprint: Footprint, wait: Wait, culprits: Pending[] | null): void {
    const { pending, model } = this;
    const { kinds } = footprint;
    let digest = 0;
    for (let i = 0; i < footprint.count; i++) digest |= digestOf(footprint.from[i], footprint.to[i]);
    if (this.busy & (1 << Queue.ScalarMemory) || model.cautious) digest |= this.hiddenDigest(footprint);
    for (let i = 0; i < pending.length; i++) {
      const entry = pending[i];
      if ((entry.digest & digest) === 0 || !this.blocks(entry, footprint)) continue;
      wait.require(model.counters[entry.queue], entry.age);
      culprits?.push(entry);
    }
    if (kinds & (Kind.Barrier | Kind.CacheControl | Kind.ReadsVccz)) this.demandQuiet(footprint, wait);
  }

  /** Adds what must finish whatever its registers are. Gives the reason, or "" if there is none. */
  demandQuiet(footprint: Footprint, wait: Wait): string {
    const { target } = this.model;
    const { kinds } = footprint;
    let queues = 0;
    let reason = "";
    if (kinds & Kind.Barrier && !target.has(Feature.BackOffBarrier)) {
      queues = ~TRANSLATIONS;
      reason = "this chip can't take a memory fault while it waits at a barrier";
    } else if (kinds & Kind.ReadsVccz && target.generation <= 7) {
      queues = 1 << Queue.ScalarMemory;
      reason = "a scalar load that finishes can corrupt vccz";
    } else if (traitsOf(footprint.instruction.opcode) & Trait.Invalidates) {
      queues = this.model.queues[Counter.Load];
      reason = "a load that is in flight can put stale data back in the cache";
    }
    queues &= this.busy;
    for (let counter = 0; counter < COUNTERS; counter++)
      if (queues & this.model.queues[counter]) wait.require(counter, 0);
    return queues === 0 ? "" : reason;
  }

  /** Takes out of `wait` a count of translations that its other counts bring about anyway. */
  dropImplied(wait: Wait): void {
    if ((wait.counters & (1 << Counter.Translation)) === 0) return;
    const { counts } = wait;
    const vectorDone = !this.isBusy(Counter.Store) && counts[Counter.Load] <= counts[Counter.Translation];
    let left = this.busy & TRANSLATIONS;
    if (left === 0) return;
    if (vectorDone) left &= ~(1 << Queue.VectorTranslation);
    if (counts[Counter.Scalar] === 0) left &= ~(1 << Queue.ScalarTranslation);
    if (left === 0) wait.drop(Counter.Translation);
  }

  /** Forgets what `wait` shows to have finished. */
  retire(wait: Wait): void {
    const { pending, model } = this;
    const { counts } = wait;
    const untranslated = this.untranslatedAfter(wait);
    if (untranslated === 0) this.busy &= ~(1 << Queue.VectorTranslation);
    if (counts[Counter.Scalar] === 0) this.busy &= ~(1 << Queue.ScalarTranslation);
    for (let counter = 0; counter < COUNTERS; counter++) if (counts[counter] === 0) this.busy &= ~model.queues[counter];

    let kept = 0;
    for (let i = 0; i < pending.length; i++) {
      const entry = pending[i];
      if ((this.busy & (1 << entry.queue)) === 0 || entry.age >= counts[model.counters[entry.queue]]) continue;
      if (entry.queue === Queue.VectorTranslation && entry.age >= untranslated) continue;
      pending[kept++] = entry;
    }
    while (pending.length > kept) pending.pop();
  }

  /** Records an instruction's own operations. `site` is how the caller knows it, such as by its address. */
  issue(footprint: Footprint, site: number): void {
    const { instruction } = footprint;
    const { pending, model } = this;
    const queues = queuesOf(instruction, model.target, model.flatMayBeLds);
    // The hardware finishes one unit's translations before it starts the other's, or follows a call.
    const translated = footprint.kinds & Kind.Transfer || queues & TRANSLATIONS ? this.busy & TRANSLATIONS : 0;
    if (queues === 0 && translated === 0) return;
    this.busy &= ~translated;
    if (queues & translated & (1 << Queue.VectorTranslation) && !model.cautious) this.passTranslations(footprint);
    const isInvalidation = footprint.kinds & Kind.CacheControl && !(traitsOf(instruction.opcode) & Trait.WritesBack);
    this.busy |= isInvalidation ? INVALIDATION : queues;
    let kept = 0;
    for (let i = 0; i < pending.length; i++) {
      const entry = pending[i];
      if (queues & (1 << entry.queue)) {
        if (entry.age < model.oldestAges[entry.queue]) entry.age++;
        // A full export counter stalls the wave, so the oldest operation is gone.
        else if (model.counters[entry.queue] === Counter.Export) continue;
      }
      if (this.busy & (1 << entry.queue)) pending[kept++] = entry;
    }
    while (pending.length > kept) pending.pop();

    for (let left = queues; left !== 0; left &= left - 1) this.track(31 - Math.clz32(left & -left), footprint, site);
  }

  /** An access that has answered was translated, and so was every earlier address. */
  private untranslatedAfter(wait: Wait): number {
    const { counts } = wait;
    if ((this.busy & (1 << Queue.VectorStore)) === 0) return counts[Counter.Load];
    const loadsDone = (this.busy & (1 << Queue.VectorLoad)) === 0 || counts[Counter.Load] === 0;
    return loadsDone && counts[Counter.Store] === 0 ? 0 : NO_WAIT;
  }

  /** A load that overwrites an untranslated address answers only once that, and all before it, are translated. */
  private passTranslations(footprint: Footprint): void {
    const passed = this.pending.filter(
      ({ queue, from, to }) => queue === Queue.VectorTranslation && footprint.find(Role.Write, from, to) >= 0,
    );
    const age = Math.min(...passed.map((entry) => entry.age));
    const left = this.pending.filter((entry) => entry.queue !== Queue.VectorTranslation || entry.age < age);
    this.pending.splice(0, this.pending.length, ...left);
  }

  private track(queue: Queue, footprint: Footprint, site: number): void {
    const { instruction } = footprint;
    const isSource = queue >= Queue.ColorExport;
    let roles: number = Role.Write;
    if (isSource) roles = queue === Queue.StoreData ? Role.Data : Role.ReadVector | Role.ReadExec;
    if (TRANSLATIONS & (1 << queue)) roles = Role.Read;
    for (let i = 0; i < footprint.count; i++) {
      if ((footprint.role[i] & roles) === 0) continue;
      const entry = new Pending(footprint.from[i], footprint.to[i], queue, isSource, instruction, site);
      if (VECTOR_RESULTS & (1 << queue)) entry.lane = this.laneOf(instruction);
      this.add(entry);
    }
    if (queue === Queue.ScalarMemory && instruction.opcode.flags & OpcodeFlag.WritesScc) {
      this.add(new Pending(SCC, SCC + 2, queue, false, instruction, site));
    }
    if (!this.model.cautious) return;
    if (queue === Queue.ScalarMemory) {
      this.add(new Pending(MEMORY, MEMORY + 2, queue, true, instruction, site));
    } else if (queue === Queue.VectorLoad && loadsToLds(instruction)) {
      this.add(new Pending(LDS, LDS + 2, queue, false, instruction, site));
    }
  }

  private add(entry: Pending): void {
    const at = this.indexOf(entry, 0);
    this.pending[at >= 0 ? at : this.pending.length] = entry;
  }

  private indexOf({ from, to, queue, lane }: Pending, start: number): number {
    const { pending } = this;
    for (let step = 0; step < pending.length; step++) {
      const i = start + step < pending.length ? start + step : start + step - pending.length;
      const entry = pending[i];
      if (entry.from === from && entry.to === to && entry.queue === queue && entry.lane === lane) return i;
    }
    return -1;
  }

  private laneOf({ opcode }: Instruction): number {
    const { target } = this.model;
    if (!target.has(Feature.VmemWritesInOrder) || kindsOf(opcode) & Kind.Flat) return 0;
    const traits = traitsOf(opcode);
    // A point sample may take the path of a plain load.
    if (traits & Trait.Sampler) return this.model.cautious && target.has(Feature.PointSampleAcceleration) ? 0 : 2;
    return traits & Trait.Bvh ? 3 : 1;
  }

  private storeQueues(): number {
    return this.model.target.has(Feature.StoreCounter) ? 1 << Queue.VectorStore : 0;
  }

  /** For what an instruction uses without naming it. */
  private hiddenDigest({ kinds, instruction }: Footprint): number {
    if (kinds & Kind.Indexed) return -1;
    if (kinds & (Kind.Vmem | Kind.Ds | Kind.Barrier)) return digestOf(LDS, MEMORY + 2);
    return instruction.opcode.flags & (OpcodeFlag.ReadsScc | OpcodeFlag.WritesScc) ? digestOf(SCC, SCC + 2) : 0;
  }

  private blocks(entry: Pending, footprint: Footprint): boolean {
    const { kinds, instruction } = footprint;
    const { flags } = instruction.opcode;
    if (entry.from === SCC) return (flags & (OpcodeFlag.ReadsScc | OpcodeFlag.WritesScc)) !== 0;
    if (entry.from === LDS) return (kinds & (Kind.Ds | Kind.Flat | Kind.Barrier)) !== 0;
    if (entry.from === MEMORY) return (kinds & Kind.Vmem) !== 0 && (flags & OpcodeFlag.Store) !== 0;
    if (kinds & Kind.Indexed && this.model.cautious) return true;

    const wholeFrom = entry.from & ~1;
    const wholeTo = (entry.to + 1) & ~1;
    if (entry.isSource) {
      // Vector memory translates in order, and answers only after that.
      if (TRANSLATIONS & (1 << entry.queue) && kinds & Kind.Vmem) return false;
      return footprint.find(Role.Write, wholeFrom, wholeTo) >= 0;
    }
    // A 16-bit load may rewrite the other half too, which only the ALU and another queue's loads can notice.
    if ((kinds & Kind.Memory) === 0) return footprint.find(Role.Read | Role.Write, wholeFrom, wholeTo) >= 0;
    if (footprint.find(Role.Read, entry.from, entry.to) >= 0) return true;
    if (footprint.find(Role.Write, wholeFrom, wholeTo) < 0) return false;
    if ((queuesOf(instruction, this.model.target, this.model.flatMayBeLds) & (1 << entry.queue)) === 0) return true;
    if (footprint.find(Role.Write, entry.from, entry.to) < 0) return false;
    return entry.lane === 0 || entry.lane !== this.laneOf(instruction);
  }
}
