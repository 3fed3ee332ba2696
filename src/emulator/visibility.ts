// Judges a read of another wave's store. Memory here is always coherent, so this asks whether hardware's would be.
//
// A relaxed atomic load can be a plain load in machine code, so a race alone is no finding. It is one when a barrier or
// a flag orders the store before the read, and the waits and cache operations that go with it are missing.
import { Family, Feature } from "../isa/chips.ts";
import { type Instruction, MemoryModifier } from "../isa/instruction.ts";
import { OpcodeFlag } from "../isa/opcode.ts";
import type { Target } from "../isa/target.ts";
import { At, HEAP, Stored } from "./core/heap.ts";
import { core } from "./core/index.ts";
import { Form } from "./core/memory.ts";
import { ownerOf } from "./core/records.ts";
import type { FindingKind } from "./findings.ts";
import type { Shadows } from "./shadow.ts";
import type { Step } from "./step.ts";
import type { Wave } from "./wave.ts";

/** How far an access or a cache operation sees past the caches. */
export enum Reach {
  Own,
  Workgroup,
  Device,
}

/** The next time on the clock that orders stores, waits and cache operations across waves. */
export const tick = (): number => ++HEAP[At.Clock];

/** Reads what the core keeps of a store, as `Stored` describes it. */
export class Store {
  readonly wave: Wave;
  readonly issuedAt: number;
  readonly completedAt: number;
  readonly issuedPhase: number;
  readonly completedPhase: number;
  readonly at: number;

  constructor(at: number, { waves }: Shadows) {
    this.at = at;
    this.wave = waves.get(HEAP[at + Stored.Wave])!;
    this.issuedAt = HEAP[at + Stored.IssuedAt];
    this.completedAt = HEAP[at + Stored.CompletedAt];
    this.issuedPhase = HEAP[at + Stored.IssuedPhase];
    this.completedPhase = HEAP[at + Stored.CompletedPhase];
  }

  get step(): Step {
    return ownerOf<Step>(HEAP[this.at + Stored.Record]);
  }

  get reach(): Reach {
    return (HEAP[this.at + Stored.Form] / Form.Reach) & 3;
  }

  get isAtomic(): boolean {
    return (HEAP[this.at + Stored.Form] & Form.Atomic) !== 0;
  }
}

/** What a wave or a work-group has done to see others' stores, as times. */
export class Outlook {
  /** The cache of a compute unit, and those between it and L2. */
  nearInvalidated = 0;
  farInvalidated = 0;
  scalarInvalidated = 0;
  writtenBack = 0;
}

/** On these chips L2 is not coherent across the device, and the cache bits are a scope. */
const hasPartitionedL2 = ({ family }: Target): boolean => family === Family.Gfx942 || family === Family.Gfx950;

export function reachOf({ modifiers, opcode }: Instruction, target: Target): Reach {
  if (opcode.flags & OpcodeFlag.Atomic) return Reach.Device;
  if (target.has(Feature.TemporalHints)) return Math.min((modifiers / MemoryModifier.Scope) & 3, Reach.Device);
  if (hasPartitionedL2(target) && modifiers & MemoryModifier.Sc1) return Reach.Device;
  if (!(modifiers & MemoryModifier.Glc)) return Reach.Own;
  const needsMore = hasPartitionedL2(target) || (target.generation === 10 && !(modifiers & MemoryModifier.Dlc));
  return needsMore ? Reach.Workgroup : Reach.Device;
}

export function invalidate(wave: Wave, near: boolean, far: boolean): void {
  const now = tick();
  if (near) {
    wave.outlook.nearInvalidated = wave.group.outlook.nearInvalidated = now;
    wave.invalidatedPhase = wave.passages;
  }
  if (far) wave.group.outlook.farInvalidated = now;
}

function report(kind: FindingKind, wave: Wave, step: Step, store: Store, lack: string): void {
  const { findings, kernel } = wave.dispatch;
  if (!findings.isNew(kind, step.address)) return;
  const source = `${kernel.describe(store.step)} in ${store.wave.name}`;
  findings.add(kind, wave, step.address, `${kernel.describe(step)}: ${lack}; the bytes come from ${source}`);
}

/** `store` is another wave's. */
export function judgeLdsRead(wave: Wave, step: Step, store: Store, isAtomic: boolean): void {
  // LDS serves all waves in one order, so a flag in LDS needs no wait; a barrier doesn't queue behind the store.
  const isOrdered = store.issuedAt <= wave.observed;
  if (store.issuedPhase < wave.passages && store.completedPhase >= wave.passages && !isOrdered) {
    report("release", wave, step, store, "the store was not waited for at the barrier");
  }
  if (isAtomic) core.observe(store.at, wave.at);
}

/** `store` is another wave's. */
export function judgeGlobalRead(wave: Wave, step: Step, store: Store, reach: Reach): void {
  const sameGroup = store.wave.group === wave.group;
  if (sameGroup) judgeWithinGroup(wave, step, store, reach);
  else if (reach !== Reach.Device && !store.isAtomic) judgeAcrossGroups(wave, step, store);
  if (reach >= (sameGroup ? Reach.Workgroup : Reach.Device)) core.observe(store.at, wave.at);
}

function judgeWithinGroup(wave: Wave, step: Step, store: Store, reach: Reach): void {
  const { kernel } = wave.dispatch;
  if (!kernel.reordersWithinGroup) return;
  const { observed } = wave;
  const { nearInvalidated } = wave.outlook;
  const byBarrier = store.issuedPhase < wave.passages;
  const byFlag = store.issuedAt < observed && reach === Reach.Own && !store.isAtomic;
  if (!byBarrier && !byFlag) return;
  if (store.completedPhase >= wave.passages && store.completedAt > observed) {
    // Two atomics may be relaxed ones, which a bare barrier doesn't have to order.
    if (reach !== Reach.Own && store.isAtomic) return;
    report("release", wave, step, store, `the store was not waited for at the ${byBarrier ? "barrier" : "flag"}`);
  } else if (reach === Reach.Own && kernel.spansCaches) {
    const afterFlag = store.completedAt < observed && nearInvalidated > store.completedAt;
    if (wave.invalidatedPhase <= store.completedPhase && !afterFlag) {
      report("acquire", wave, step, store, "the cache was not invalidated");
    }
  }
}

function judgeAcrossGroups(wave: Wave, step: Step, store: Store): void {
  const { observed } = wave.group;
  const { nearInvalidated, farInvalidated } = wave.group.outlook;
  if (store.issuedAt >= observed) return;
  const needsWriteBack = hasPartitionedL2(wave.dispatch.kernel.target) && store.reach !== Reach.Device;
  if (store.completedAt > observed) report("release", wave, step, store, "the store was not waited for at the flag");
  else if (needsWriteBack && store.wave.group.outlook.writtenBack < store.issuedAt) {
    report("release", wave, step, store, "L2 was not written back");
  } else if (Math.min(nearInvalidated, farInvalidated) < store.completedAt) {
    report("acquire", wave, step, store, "the caches were not invalidated");
  }
}

/** The scalar cache sees no vector store, not even the wave's own. */
export function judgeScalarRead(wave: Wave, step: Step, store: Store): void {
  if (wave.outlook.scalarInvalidated > store.completedAt) return;
  // A compare-and-swap loop may guess by a scalar load while other waves race it, and a stale guess only costs a trip.
  const isOrdered = store.wave.group === wave.group && store.issuedPhase < wave.passages;
  if (store.isAtomic && store.wave !== wave && !isOrdered) return;
  report("scalar-load", wave, step, store, "this launch wrote what the scalar cache may hold");
}
