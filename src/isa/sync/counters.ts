// Which counters an instruction counts on, and what a wait instruction waits for.
import { COMBINED_WAIT, EXPORT, ExportTarget, INTERP, packWaitcnt, unpackWaitcnt } from "../controls.ts";
import { Feature } from "../features.ts";
import { Instruction, MemoryModifier } from "../instruction.ts";
import { Format, type Mnemonic, mnemonic, OpcodeFlag } from "../opcode.ts";
import { NONE, operand, Reg } from "../operand.ts";
import type { Target } from "../target.ts";
import { Kind, kindsOf, Trait, traitsOf } from "./kinds.ts";

/** By gfx12's names. Older chips have the first three, and `Store` from gfx10 on. */
export enum Counter {
  /** vmcnt. */
  Load,
  /** lgkmcnt. */
  Ds,
  Export,
  /** vscnt. */
  Store,
  Sample,
  Bvh,
  Scalar,
  /** gfx1250's xcnt: addresses not yet translated. */
  Translation,
}

export const COUNTERS = 8;

/**
 * Operations of one queue share a counter and, unless it is in `UNORDERED`, finish in the order of their issue. So a
 * wait for n shows that one has finished if n later ones of its own queue were issued, whatever else is in flight.
 */
export enum Queue {
  /** Before gfx10 stores too, and before gfx12 samples and ray tests. */
  VectorLoad,
  VectorStore,
  Sample,
  Bvh,
  Lds,
  Gds,
  Message,
  ScalarMemory,
  /** Before gfx10, a flat access may count down early on the counter of the memory that it doesn't reach. */
  FlatVector,
  FlatLds,
  ParameterLoad,
  // From here on, what is awaited is that the operation has read its sources.
  ColorExport,
  PositionExport,
  ParameterExport,
  GdsSources,
  /** gfx6 only. */
  StoreData,
  VectorTranslation,
  ScalarTranslation,
}

export const QUEUES = 18;

export const queueSet = (...queues: Queue[]): number => queues.reduce((set, queue) => set | (1 << queue), 0);

export const UNORDERED = queueSet(Queue.ScalarMemory, Queue.FlatVector, Queue.FlatLds, Queue.ScalarTranslation);

export function counterOf(queue: Queue, target: Target): Counter {
  switch (queue) {
    case Queue.VectorLoad:
    case Queue.FlatVector:
      return Counter.Load;
    case Queue.VectorStore:
      return Counter.Store;
    case Queue.Sample:
      return Counter.Sample;
    case Queue.Bvh:
      return Counter.Bvh;
    case Queue.Lds:
    case Queue.Gds:
    case Queue.FlatLds:
      return Counter.Ds;
    case Queue.Message:
    case Queue.ScalarMemory:
      return target.has(Feature.SplitCounters) ? Counter.Scalar : Counter.Ds;
    case Queue.VectorTranslation:
    case Queue.ScalarTranslation:
      return Counter.Translation;
    default:
      return Counter.Export;
  }
}

/** The largest count that still waits for something. */
export function largestCount(counter: Counter, target: Target): number {
  if (counter === Counter.Export || counter === Counter.Bvh) return 6;
  if (counter === Counter.Scalar) return 30;
  return target.generation >= (counter === Counter.Ds ? 10 : 9) ? 62 : 14;
}

/** In the modifiers of a flat access, until its waits are placed: it is known not to reach LDS. */
export const NOT_LDS = 1 << 29;

export const loadsToLds = (instruction: Instruction): boolean =>
  (traitsOf(instruction.opcode) & Trait.LoadsToLds) !== 0 ||
  ((instruction.modifiers & MemoryModifier.Lds) !== 0 && (instruction.opcode.flags & OpcodeFlag.Load) !== 0);

export const usesGds = (instruction: Instruction): boolean =>
  (traitsOf(instruction.opcode) & Trait.AlwaysGds) !== 0 || (instruction.modifiers & MemoryModifier.Gds) !== 0;

/**
 * The queues that an instruction joins, as a set of bits. Without `flatMayBeLds`, a flat access is known to go to
 * global or private memory.
 */
export function queuesOf(instruction: Instruction, target: Target, flatMayBeLds = true): number {
  const kinds = kindsOf(instruction.opcode);
  const traits = traitsOf(instruction.opcode);
  if (traits & Trait.Uncounted) return 0;
  if (kinds & Kind.Vmem) {
    const mayBeLds = flatMayBeLds && (kinds & Kind.Flat) !== 0 && (instruction.modifiers & NOT_LDS) === 0;
    return vectorQueues(instruction, target, mayBeLds);
  }
  if (kinds & Kind.Smem) {
    return (1 << Queue.ScalarMemory) | (target.has(Feature.TranslationCounter) ? 1 << Queue.ScalarTranslation : 0);
  }
  if (kinds & Kind.Ds) return usesGds(instruction) ? (1 << Queue.Gds) | (1 << Queue.GdsSources) : 1 << Queue.Lds;
  if (kinds & Kind.LdsDirect) return 1 << Queue.ParameterLoad;
  if (kinds & Kind.Message) return 1 << Queue.Message;
  if (kinds & Kind.Export) {
    const destination = EXPORT.target.get(instruction.control);
    if (destination >= ExportTarget.Parameter0) return 1 << Queue.ParameterExport;
    const isPosition = destination >= ExportTarget.Position0 && destination < ExportTarget.Primitive;
    return 1 << (isPosition ? Queue.PositionExport : Queue.ColorExport);
  }
  return traits & Trait.ScalarAnswer ? 1 << Queue.ScalarMemory : 0;
}

function vectorQueues(instruction: Instruction, target: Target, mayBeLds: boolean): number {
  const { opcode } = instruction;
  const traits = traitsOf(opcode);
  const stores = (opcode.flags & OpcodeFlag.Store) !== 0 && !loadsToLds(instruction);
  if (mayBeLds && !target.has(Feature.StoreCounter)) return (1 << Queue.FlatVector) | (1 << Queue.FlatLds);

  let queue = Queue.VectorLoad;
  if ((stores && instruction.dst === NONE) || traits & Trait.WritesBack) {
    if (target.has(Feature.StoreCounter)) queue = Queue.VectorStore;
  } else if (traits & (Trait.Sampler | Trait.Bvh) && target.has(Feature.SplitCounters)) {
    queue = traits & Trait.Bvh ? Queue.Bvh : Queue.Sample;
  }
  let queues = 1 << queue;
  if (mayBeLds) queues |= 1 << Queue.Lds;
  if (stores && target.generation === 6) queues |= 1 << Queue.StoreData;
  if (target.has(Feature.TranslationCounter) && (kindsOf(opcode) & Kind.CacheControl) === 0) {
    queues |= 1 << Queue.VectorTranslation;
  }
  return queues;
}

const S_WAITCNT = mnemonic("s_waitcnt");
const S_WAIT_IDLE = mnemonic("s_wait_idle");
const S_WAITCNT_VSCNT = mnemonic("s_waitcnt_vscnt");
const S_WAIT_LOADCNT_DSCNT = mnemonic("s_wait_loadcnt_dscnt");
const S_WAIT_STORECNT_DSCNT = mnemonic("s_wait_storecnt_dscnt");

/** By counter. */
const SPLIT_NAMES = ["loadcnt", "dscnt", "expcnt", "storecnt", "samplecnt", "bvhcnt", "kmcnt", "xcnt"];
const SHARED_NAMES = ["vmcnt", "lgkmcnt", "expcnt", "vscnt"];
const SPLIT_WAITS = SPLIT_NAMES.map((name) => mnemonic(`s_wait_${name}`));
/** These add a register to their count. */
const REGISTER_WAITS = SHARED_NAMES.map((name) => mnemonic(`s_waitcnt_${name}`));

/** An instruction with nothing but an immediate. */
export function controlInstruction(target: Target, id: Mnemonic, immediate: number): Instruction {
  const instruction = new Instruction(target.opcode(id)!, NONE, []);
  instruction.immediate = immediate;
  return instruction;
}

export const NO_WAIT = 255;

/** For each counter, how many operations may stay in flight. */
export class Wait {
  readonly counts = new Uint8Array(COUNTERS).fill(NO_WAIT);
  /** A bit for each counter that is waited on. */
  counters = 0;

  clear(): this {
    if (this.counters !== 0) for (let counter = 0; counter < COUNTERS; counter++) this.counts[counter] = NO_WAIT;
    this.counters = 0;
    return this;
  }

  require(counter: Counter, count: number): this {
    if (count < this.counts[counter]) this.counts[counter] = count;
    this.counters |= 1 << counter;
    return this;
  }

  drop(counter: Counter): void {
    this.counts[counter] = NO_WAIT;
    this.counters &= ~(1 << counter);
  }

  /** Adds what `instruction` waits for. False if that is nothing, or more than a `Wait` can say. */
  include(instruction: Instruction, target: Target): boolean {
    const { opcode, immediate, sources } = instruction;
    const { id } = opcode;
    if (id === S_WAITCNT) {
      const { vm, exp, lgkm } = unpackWaitcnt(target, immediate);
      this.includeCount(Counter.Load, vm, target);
      this.includeCount(Counter.Export, exp, target);
      this.includeCount(Counter.Ds, lgkm, target);
      return !target.has(Feature.SplitCounters);
    }
    if (id === S_WAIT_LOADCNT_DSCNT || id === S_WAIT_STORECNT_DSCNT) {
      const counter = id === S_WAIT_LOADCNT_DSCNT ? Counter.Load : Counter.Store;
      this.includeCount(counter, COMBINED_WAIT.memory.get(immediate), target);
      this.includeCount(Counter.Ds, COMBINED_WAIT.ds.get(immediate), target);
      return true;
    }
    if (id === S_WAIT_IDLE) for (let counter = 0; counter < COUNTERS; counter++) this.require(counter, 0);
    if (opcode.format === Format.Vinterp) {
      this.includeCount(Counter.Export, INTERP.waitExp.get(instruction.control), target);
    }
    const addsRegister = sources.length > 0 && sources[0] !== NONE && sources[0] !== operand(Reg.Null);
    const counter = Math.max(SPLIT_WAITS.indexOf(id), addsRegister ? -1 : REGISTER_WAITS.indexOf(id));
    if (counter >= 0) this.includeCount(counter, immediate & 0xffff, target);
    return counter >= 0;
  }

  /** Appends the fewest instructions that wait for this. */
  emit(target: Target, out: Instruction[]): void {
    const { counts } = this;
    let left = this.counters;
    if (!target.has(Feature.SplitCounters)) {
      if (left & ~(1 << Counter.Store)) {
        const immediate = packWaitcnt(target, counts[Counter.Load], counts[Counter.Export], counts[Counter.Ds]);
        out.push(controlInstruction(target, S_WAITCNT, immediate));
      }
      if (left & (1 << Counter.Store)) {
        const storeWait = controlInstruction(target, S_WAITCNT_VSCNT, counts[Counter.Store]);
        storeWait.sources.push(operand(Reg.Null));
        out.push(storeWait);
      }
      return;
    }
    const partner = left & (1 << Counter.Load) ? Counter.Load : Counter.Store;
    const pair = (1 << Counter.Ds) | (1 << partner);
    const combines = (left & pair) === pair;
    if (combines) {
      left &= ~pair;
      const immediate = COMBINED_WAIT.memory.of(counts[partner]) | COMBINED_WAIT.ds.of(counts[Counter.Ds]);
      const id = partner === Counter.Load ? S_WAIT_LOADCNT_DSCNT : S_WAIT_STORECNT_DSCNT;
      out.push(controlInstruction(target, id, immediate));
    }
    for (let counter = 0; left >> counter !== 0; counter++) {
      if (left & (1 << counter)) out.push(controlInstruction(target, SPLIT_WAITS[counter], counts[counter]));
    }
  }

  private includeCount(counter: Counter, count: number, target: Target): void {
    if (count <= largestCount(counter, target)) this.require(counter, count);
  }
}
