// AMDGPUUsage's memory model: the waits, cache operations and cache bits that make an access as strong as it asks.

import { Flag, failureOrderingOf, isOneSpace, Ordering, orderingOf, Scope, scopeOf } from "../../ir/ops.ts";
import { AddressSpace } from "../../ir/types.ts";
import { Family } from "../../isa/chips.ts";
import { Feature } from "../../isa/features.ts";
import { emptySources, Instruction, MemoryModifier } from "../../isa/instruction.ts";
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { NONE, operand, Reg } from "../../isa/operand.ts";
import { Counter, controlInstruction, NOT_LDS, Wait } from "../../isa/sync/counters.ts";
import type { Target } from "../../isa/target.ts";
import { listOf } from "../../lists.ts";

export interface MemoryAccess {
  kind: "load" | "store" | "rmw" | "fence";
  /** An `atomicInfo`; 0 for a plain access. */
  info: number;
  /** Ignored for a fence. */
  space: number;
  /** `Flag` bits. */
  flags: number;
  /** An atomic's old value is used. */
  returns: boolean;
  /** The triple is amdpal or mesa3d, whose drivers don't mark memory as volatile. */
  graphics?: boolean;
}

export interface MemoryRules {
  readonly before: readonly Instruction[];
  /** `MemoryModifier` bits for the access itself. */
  readonly modifiers: number;
  readonly after: readonly Instruction[];
}

/** In `Instruction.modifiers` of a wait: the memory model made it, so a counter that is surely at zero may go. */
export const DROPPABLE_WAIT = 1 << 30;

const { Glc, Slc, Dlc, Sc1, TemporalHint } = MemoryModifier;
const Sc0 = Glc;
const NonTemporal = Slc;

/** The memories that an access or an ordering reaches, as bits. */
enum Memory {
  Global = 1,
  Lds = 2,
  Scratch = 4,
  Gds = 8,
  All = 15,
}

/** Which earlier operations a wait is for, as bits. */
enum Awaited {
  Loads = 1,
  Stores = 2,
  /** Samples and ray tests, which are never atomic. */
  Images = 4,
}

/** How far an access must get past the caches. */
enum Reach {
  /** The waves concerned share their nearest cache. */
  Near,
  /** A workgroup that spreads over two compute units. */
  Workgroup,
  Cluster,
  Agent,
  System,
}

type ByReach<T> = readonly [near: T, workgroup: T, cluster: T, agent: T, system: T];
/** An operation and its modifiers. */
type CacheOperation = readonly [Mnemonic, number];

interface CacheModel {
  readonly load: ByReach<number>;
  readonly store: ByReach<number>;
  readonly rmw: ByReach<number>;
  readonly returns: number;
  readonly volatile: readonly [load: number, store: number];
  readonly nonTemporal: readonly [load: number, store: number];
  readonly invalidate: ByReach<readonly CacheOperation[]>;
  readonly writeBack: ByReach<readonly CacheOperation[]>;
}

const operation = (name: string, modifiers = 0): CacheOperation => [mnemonic(name), modifiers];
const scope = (level: number): number => level * MemoryModifier.Scope;

const NO_BITS: ByReach<number> = [0, 0, 0, 0, 0];
const WBINVL1 = operation("buffer_wbinvl1");
const WBINVL1_VOL = operation("buffer_wbinvl1_vol");
const GL0 = [operation("buffer_gl0_inv")];
const GL1_AND_GL0 = [operation("buffer_gl1_inv"), ...GL0];

const GFX6: CacheModel = {
  load: [0, Glc, Glc, Glc, Glc],
  store: NO_BITS,
  rmw: NO_BITS,
  returns: Glc,
  volatile: [Glc, 0],
  nonTemporal: [Glc | Slc, Glc | Slc],
  invalidate: [[], [WBINVL1], [WBINVL1], [WBINVL1], [WBINVL1]],
  writeBack: [[], [], [], [], []],
};

const GFX7: CacheModel = { ...GFX6, invalidate: [[], [WBINVL1_VOL], [WBINVL1_VOL], [WBINVL1_VOL], [WBINVL1_VOL]] };

const GFX90A: CacheModel = {
  ...GFX7,
  invalidate: [[], [WBINVL1_VOL], [WBINVL1_VOL], [WBINVL1_VOL], [operation("buffer_invl2"), WBINVL1_VOL]],
  writeBack: [[], [], [], [], [operation("buffer_wbl2")]],
};

const inv = (bits: number): CacheOperation[] => [operation("buffer_inv", bits)];
const wbl2 = (bits: number): CacheOperation[] => [operation("buffer_wbl2", bits)];
const GFX942: CacheModel = {
  load: [0, Sc0, Sc1, Sc1, Sc0 | Sc1],
  store: [0, Sc0, Sc1, Sc1, Sc0 | Sc1],
  rmw: [0, 0, 0, 0, Sc1],
  returns: Sc0,
  volatile: [Sc0 | Sc1, Sc0 | Sc1],
  nonTemporal: [NonTemporal, NonTemporal],
  invalidate: [[], inv(Sc0), inv(Sc1), inv(Sc1), inv(Sc0 | Sc1)],
  writeBack: [[], [], wbl2(Sc1), wbl2(Sc1), wbl2(Sc0 | Sc1)],
};

const GFX10: CacheModel = {
  ...GFX6,
  load: [0, Glc, Glc | Dlc, Glc | Dlc, Glc | Dlc],
  volatile: [Glc | Dlc, 0],
  nonTemporal: [Slc, Glc | Slc],
  invalidate: [[], GL0, GL1_AND_GL0, GL1_AND_GL0, GL1_AND_GL0],
};

const GFX11: CacheModel = {
  ...GFX10,
  load: GFX6.load,
  volatile: [Glc | Dlc, Dlc],
  nonTemporal: [Slc | Dlc, Glc | Slc | Dlc],
};

const globalInv = (level: number): CacheOperation[] => [operation("global_inv", scope(level))];
const globalWb = (level: number): CacheOperation[] => [operation("global_wb", scope(level))];
const GFX12_SCOPES: ByReach<number> = [0, scope(1), scope(2), scope(2), scope(3)];
const GFX12: CacheModel = {
  load: GFX12_SCOPES,
  store: GFX12_SCOPES,
  rmw: GFX12_SCOPES,
  returns: TemporalHint,
  volatile: [scope(3), scope(3)],
  nonTemporal: [TemporalHint, TemporalHint],
  invalidate: [[], globalInv(1), globalInv(2), globalInv(2), globalInv(3)],
  writeBack: [[], [], [], [], globalWb(3)],
};

const GFX125_SCOPES: ByReach<number> = [0, scope(1), scope(1), scope(2), scope(3)];
const GFX125: CacheModel = {
  ...GFX12,
  load: GFX125_SCOPES,
  store: GFX125_SCOPES,
  rmw: GFX125_SCOPES,
  invalidate: [[], globalInv(1), globalInv(1), globalInv(2), globalInv(3)],
  writeBack: [[], [], [], globalWb(2), globalWb(3)],
};

const CACHE_MODELS: Record<Family, CacheModel> = {
  [Family.Gfx6]: GFX6,
  [Family.Gfx7]: GFX7,
  [Family.Gfx8]: GFX7,
  [Family.Gfx9]: GFX7,
  [Family.Gfx908]: GFX7,
  [Family.Gfx90a]: GFX90A,
  [Family.Gfx942]: GFX942,
  [Family.Gfx950]: GFX942,
  [Family.Gfx101]: GFX10,
  [Family.Gfx103]: GFX10,
  [Family.Gfx11]: GFX11,
  [Family.Gfx115]: GFX11,
  [Family.Gfx12]: GFX12,
  [Family.Gfx125]: GFX125,
};

const PLAIN: MemoryRules = { before: [], modifiers: 0, after: [] };
const PLAIN_NOT_LDS: MemoryRules = { before: [], modifiers: NOT_LDS, after: [] };

/** What must surround an access or stand for a fence. The instructions are new, and must reach the code as they are. */
export function memoryRules(target: Target, access: MemoryAccess): MemoryRules {
  const isAtomic = orderingOf(access.info) !== Ordering.NotAtomic;
  // Without global instructions, flat ones do their job, and only here is it known that they do.
  const isFlatToGlobal =
    !target.has(Feature.GlobalInstructions) &&
    target.has(Feature.FlatInstructions) &&
    memoriesOf(access.space) === Memory.Global;
  if (!isAtomic && (access.flags & (Flag.Volatile | Flag.NonTemporal)) === 0)
    return isFlatToGlobal ? PLAIN_NOT_LDS : PLAIN;
  const sequence = new Sequence(target, access);
  if (access.kind === "fence") sequence.fence();
  else if (isAtomic) sequence.atomic();
  else sequence.nonAtomic();
  if (isFlatToGlobal) sequence.modifiers |= NOT_LDS;
  return sequence;
}

function memoriesOf(space: number): number {
  if (space === AddressSpace.Local) return Memory.Lds;
  if (space === AddressSpace.Region) return Memory.Gds;
  if (space === AddressSpace.Private) return Memory.Scratch;
  if (space === AddressSpace.Flat) return Memory.Global | Memory.Lds | Memory.Scratch;
  return Memory.Global;
}

class Sequence implements MemoryRules {
  readonly before: Instruction[] = listOf();
  modifiers = 0;
  readonly after: Instruction[] = listOf();

  private readonly target: Target;
  private readonly access: MemoryAccess;
  private readonly caches: CacheModel;
  private readonly accessed: number;
  private readonly scope: Scope;
  private readonly acquires: boolean;
  private readonly releases: boolean;

  constructor(target: Target, access: MemoryAccess) {
    this.target = target;
    this.access = access;
    const caches = CACHE_MODELS[target.family];
    this.caches = access.graphics && caches === GFX7 ? GFX6 : caches;
    this.accessed = access.kind === "fence" ? Memory.All : memoriesOf(access.space);
    // Nobody outside the memory's own scope can see it.
    const widest = WIDEST_SCOPES[this.accessed] ?? Scope.System;
    this.scope = Math.min(scopeOf(access.info), widest);
    const ordering = orderingOf(access.info);
    const failure = failureOrderingOf(access.info);
    const isSequential = Math.max(ordering, failure) === Ordering.SequentiallyConsistent;
    const acquires =
      ordering === Ordering.Acquire || ordering >= Ordering.AcquireRelease || failure >= Ordering.Acquire;
    this.acquires = acquires && access.kind !== "store";
    this.releases = ordering >= Ordering.Release || isSequential;
  }

  nonAtomic(): void {
    const { caches, target, accessed } = this;
    const { kind, flags } = this.access;
    if ((accessed & (Memory.Global | Memory.Scratch)) === 0) return;
    const index = kind === "store" ? 1 : 0;
    const isVolatile = (flags & Flag.Volatile) !== 0;
    if (flags & Flag.NonTemporal && (!isVolatile || target.has(Feature.TemporalHints))) {
      this.modifiers = caches.nonTemporal[index];
    }
    if (!isVolatile) return;
    this.modifiers |= caches.volatile[index];
    if (kind === "store" && target.has(Feature.WaitsBeforeSystemStores)) {
      for (const counter of [Counter.Load, Counter.Sample, Counter.Bvh, Counter.Scalar, Counter.Store]) {
        this.emit(new Wait().require(counter, 0), this.before);
      }
    }
    this.waitForTranslations();
    const wait = new Wait();
    this.requireVector(wait, kind === "store" ? Awaited.Stores : Awaited.Loads | Awaited.Images);
    this.emit(wait, this.after);
  }

  atomic(): void {
    const { caches, accessed } = this;
    const { kind, info, returns } = this.access;
    const ordered = isOneSpace(info) ? accessed : Memory.All;
    if (accessed & (Memory.Global | Memory.Scratch) && kind === "rmw" && returns) this.modifiers = caches.returns;
    if (accessed & Memory.Global && orderingOf(info) > Ordering.Unordered) {
      // gfx942 names a workgroup's scope even where the workgroup shares a cache.
      const reach = caches === GFX942 && this.scope === Scope.Workgroup ? Reach.Workgroup : this.reach();
      this.modifiers |= caches[kind as "load" | "store" | "rmw"][reach];
    }
    if (this.releases) this.release(ordered, kind !== "load");
    if (kind !== "load" && accessed & Memory.Global) this.waitForTranslations();
    if (this.acquires) {
      this.wait(accessed, kind === "load" || returns ? Awaited.Loads : Awaited.Stores, this.after);
      this.invalidate(ordered);
    }
  }

  fence(): void {
    const { flags } = this.access;
    const named = (flags & Flag.FenceLocal ? Memory.Lds : 0) | (flags & Flag.FenceGlobal ? Memory.Global : 0);
    const ordered = named === 0 ? Memory.All : named;
    if (this.releases) this.release(ordered, true);
    else this.wait(ordered, Awaited.Loads | Awaited.Stores, this.before);
    if (this.acquires) this.invalidate(ordered);
  }

  private reach(): Reach {
    const { target } = this;
    if (this.scope < Scope.Workgroup) return Reach.Near;
    const spreads = !target.cumode || target.has(Feature.ThreadgroupSplit);
    if (this.scope === Scope.Workgroup) return spreads ? Reach.Workgroup : Reach.Near;
    return this.scope === Scope.Cluster ? Reach.Cluster : this.scope === Scope.Agent ? Reach.Agent : Reach.System;
  }

  private release(memories: number, writesBack: boolean): void {
    if (writesBack && memories & Memory.Global) this.addCacheOperations(this.caches.writeBack, this.before);
    this.wait(memories, Awaited.Loads | Awaited.Stores | Awaited.Images, this.before);
  }

  private invalidate(memories: number): void {
    if (memories & Memory.Global) this.addCacheOperations(this.caches.invalidate, this.after);
  }

  private addCacheOperations(table: ByReach<readonly CacheOperation[]>, out: Instruction[]): void {
    for (const [id, modifiers] of table[this.reach()]) {
      const opcode = this.target.opcode(id)!;
      const instruction = new Instruction(opcode, NONE, emptySources(opcode));
      instruction.modifiers = modifiers;
      out.push(instruction);
    }
  }

  private wait(memories: number, awaited: number, out: Instruction[]): void {
    const { target, scope } = this;
    if (scope < Scope.Workgroup) return;
    const wait = new Wait();
    // From gfx10 on, even one compute unit may reorder different waves' accesses, so a release always waits.
    const isRelease = out === this.before ? this.releases : orderingOf(this.access.info) >= Ordering.Release;
    const isReordered = target.generation >= 10 && (isRelease || target.family === Family.Gfx125);
    if (memories & (Memory.Global | Memory.Scratch) && (this.reach() !== Reach.Near || isReordered)) {
      this.requireVector(wait, awaited);
    }
    // LDS and GDS each keep one order for all waves, so they need a wait only to be ordered with other memory.
    const isSplit = target.has(Feature.ThreadgroupSplit);
    const ordersLds = memories & Memory.Lds && !isSplit;
    const ordersGds = memories & Memory.Gds && (scope > Scope.Workgroup || isSplit);
    if ((ordersLds || ordersGds) && !isOneSpace(this.access.info)) wait.require(Counter.Ds, 0);
    this.emit(wait, out);
  }

  private requireVector(wait: Wait, awaited: number): void {
    const { target } = this;
    if (awaited & Awaited.Loads) wait.require(Counter.Load, 0);
    if (awaited & Awaited.Stores) wait.require(target.has(Feature.StoreCounter) ? Counter.Store : Counter.Load, 0);
    if (awaited & Awaited.Images && target.has(Feature.SplitCounters) && target.has(Feature.Images)) {
      wait.require(Counter.Sample, 0).require(Counter.Bvh, 0);
    }
  }

  /** A replay after a page fault must not repeat an access that others can count. */
  private waitForTranslations(): void {
    if (this.target.has(Feature.TranslationCounter)) this.emit(new Wait().require(Counter.Translation, 0), this.before);
  }

  private emit(wait: Wait, out: Instruction[]): void {
    const start = out.length;
    wait.emit(this.target, out);
    for (let i = start; i < out.length; i++) out[i].modifiers = DROPPABLE_WAIT;
  }
}

const WIDEST_SCOPES: Partial<Record<number, Scope>> = {
  [Memory.Scratch]: Scope.SingleThread,
  [Memory.Lds]: Scope.Workgroup,
  [Memory.Gds]: Scope.Agent,
};

const S_BARRIER = mnemonic("s_barrier");
const S_BARRIER_SIGNAL = mnemonic("s_barrier_signal");
const S_BARRIER_WAIT = mnemonic("s_barrier_wait");
const INLINE_MINUS_ONE = operand(Reg.Zero + 65);

/** `llvm.amdgcn.s.barrier`. A workgroup of one wave needs no instruction, but accesses must still not cross the place. */
export function barrierCode(target: Target, maxWorkgroupSize: number): Instruction[] {
  if (maxWorkgroupSize <= target.waveSize) return listOf();
  if (!target.has(Feature.SplitBarriers)) return [controlInstruction(target, S_BARRIER, 0)];
  // The workgroup's own barrier is number -1.
  const signal = new Instruction(target.opcode(S_BARRIER_SIGNAL)!, NONE, [INLINE_MINUS_ONE]);
  return [signal, controlInstruction(target, S_BARRIER_WAIT, 0xffff)];
}
