// Makes one instruction of loads, or of stores, that share a base. A merged load takes the first one's place, and a
// merged store the last one's.

import { AddressSpace } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Format } from "../isa/opcode.ts";
import { listOf, truncate } from "../lists.ts";
import { accessOf, conflict, shareBase } from "./aliasing.ts";
import { Builder } from "./builder.ts";
import { removeDeadCode } from "./dead-code.ts";
import { dataSlot } from "./memory-ops.ts";
import { dataOf, isCandidate, opcodeForSize, setResult } from "./merging/accesses.ts";
import { isHalfAccess, mergeHalves } from "./merging/halves.ts";
import { mergePair, rebase } from "./merging/lds-pairs.ts";
import { EarlierLoads, mergeScalarLoads } from "./merging/scalar-loads.ts";
import { trimLoad } from "./merging/trimming.ts";
import { type Block, type Inst, type MachineFunction, Trait } from "./mir.ts";
import { joinedFormat } from "./typed-buffers.ts";

/** How many memory instructions apart two may be. */
const WINDOW = 24;
const LARGEST_ACCESS = 16;
/** The two offsets of one LDS instruction can be any distance apart. */
const LDS_REACH = 0x10000;

export function mergeMemory(fn: MachineFunction): void {
  const merger = new Merger(fn);
  for (const block of fn.blocks) merger.mergeInBlock(block);
  // For the use counts.
  if (merger.hasAddedCode) removeDeadCode(fn);
}

/** Merges `gone` into `kept`, if they fit together. */
type Merge = (kept: Inst, gone: Inst) => boolean;

/** The code that merging puts around an access. */
interface Additions {
  before: Inst[];
  after: Inst[];
}

class Merger {
  private readonly fn: MachineFunction;
  /** The mark of the instructions that go. */
  private readonly merged: number;
  private readonly earlierLoads: EarlierLoads;
  /** The accesses between two barriers. */
  private readonly run: Inst[] = listOf();
  private builder: Builder | null = null;
  /** By the accesses of the block. Null while there are none. */
  private additions: Map<Inst, Additions> | null = null;
  private changed = false;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.merged = fn.stamp();
    this.earlierLoads = new EarlierLoads(fn);
  }

  get hasAddedCode(): boolean {
    return this.builder !== null;
  }

  mergeInBlock(block: Block): void {
    for (const inst of block.insts) {
      if (inst.traits & Trait.Memory) this.run.push(inst);
      else if (inst.traits & Trait.Barrier) this.finishRun();
    }
    this.finishRun();
    const { additions, merged } = this;
    if (additions !== null || this.changed) {
      const out: Inst[] = listOf();
      for (const inst of block.insts) {
        const added = additions?.get(inst);
        if (added !== undefined) out.push(...added.before);
        if (inst.mark !== merged) out.push(inst);
        if (added !== undefined) out.push(...added.after);
      }
      block.insts = out;
    }
    this.additions = null;
    this.changed = false;
  }

  private finishRun(): void {
    const { fn, run, merged } = this;
    for (let index = 0; index < run.length - 1; index++) {
      if (run[index].mark !== merged && isHalfAccess(fn, run[index])) this.mergeWithLater(index, this.halves, 2);
    }
    for (let index = 0; index < run.length; index++) {
      const first = run[index];
      if (first.mark === merged || !isCandidate(first)) continue;
      if (first.opcode.format === Format.Smem) this.mergeScalar(index);
      else if (accessOf(first).space !== AddressSpace.Private || !fn.frame.usesBuffer) this.mergeVector(index);
    }
    for (const access of run) if (access.mark !== merged) trimLoad(fn, access);
    truncate(run, 0);
  }

  private mergeScalar(index: number): void {
    const { run, merged } = this;
    const load = run[index];
    if (index + 1 < run.length && mergeScalarLoads(this.fn, run.slice(index, index + 2 * WINDOW), merged))
      this.changed = true;
    if (this.earlierLoads.absorb(load)) this.drop(load);
  }

  private mergeVector(index: number): void {
    const { run, merged } = this;
    const first = run[index];
    const hasGrown = this.mergeWithLater(index, this.dwords, LARGEST_ACCESS);
    // A pair can't grow, so neighbours come first.
    if (first.opcode.format !== Format.Ds || first.mark === merged || accessOf(first).bytes > 8) return;
    if (this.mergeWithLater(index, this.pairs, LDS_REACH) || hasGrown || index + 3 >= run.length) return;
    if (!this.fn.target.has(Feature.AddNoCarry)) return;
    const later = run.slice(index, index + 2 * WINDOW).filter((inst) => inst.mark !== merged);
    const meets = (other: Inst): boolean => other !== first && canMeet(run, index, run.indexOf(other, index), merged);
    if (rebase(later, meets, () => this.beside(first, "before"))) this.mergeWithLater(index, this.pairs, LDS_REACH);
  }

  private readonly dwords: Merge = (kept, gone) =>
    isCandidate(kept) && isCandidate(gone) && mergeAdjacent(this.fn, kept, gone);

  private readonly pairs: Merge = (kept, gone) =>
    isCandidate(kept) && isCandidate(gone) && mergePair(this.fn, kept, gone);

  private readonly halves: Merge = (kept, gone) =>
    mergeHalves(this.fn, kept, gone, () => this.beside(kept, accessOf(kept).isStore ? "before" : "after"));

  /** Says whether `run[index]` found a partner, whose offset can differ by `reach` bytes at most. */
  private mergeWithLater(index: number, merge: Merge, reach: number): boolean {
    const { run, merged } = this;
    const first = run[index];
    const { isStore } = accessOf(first);
    let found = false;
    for (let next = index + 1; next < Math.min(run.length, index + WINDOW); next++) {
      const second = run[next];
      if (Math.abs(second.immediate - first.immediate) > reach) continue;
      if (second.mark === merged || accessOf(second).isStore !== isStore || !shareBase(first, second)) continue;
      const kept = isStore ? second : first;
      const gone = isStore ? first : second;
      if (!canMeet(run, index, next, merged) || !merge(kept, gone)) continue;
      this.drop(gone);
      found = true;
      if (isStore || accessOf(first).scattered) break;
      next = index;
    }
    return found;
  }

  private drop(access: Inst): void {
    access.mark = this.merged;
    this.changed = true;
  }

  /** A builder whose code goes next to an access. */
  private beside(access: Inst, side: keyof Additions): Builder {
    this.builder ??= new Builder(this.fn);
    this.additions ??= new Map();
    if (!this.additions.has(access)) this.additions.set(access, { before: listOf(), after: listOf() });
    this.builder.moveTo(access.block, this.additions.get(access)![side]);
    this.builder.position = access.position;
    return this.builder;
  }
}

function canMeet(run: Inst[], first: number, second: number, merged: number): boolean {
  const { isStore } = accessOf(run[first]);
  for (let index = first + 1; index < second; index++) {
    const between = run[index];
    if (between.mark !== merged && (isStore ? conflict(run[first], between) : conflict(between, run[second])))
      return false;
  }
  return true;
}

function mergeAdjacent(fn: MachineFunction, kept: Inst, gone: Inst): boolean {
  const [lower, upper] = kept.immediate < gone.immediate ? [kept, gone] : [gone, kept];
  const { format } = kept.opcode;
  const { bytes: lowerBytes, align, isStore } = accessOf(lower);
  const bytes = lowerBytes + accessOf(upper).bytes;
  if (
    lower.immediate + lowerBytes !== upper.immediate ||
    bytes > LARGEST_ACCESS ||
    Math.min(align, accessOf(upper).align) < 4
  )
    return false;
  const opcode = opcodeForSize(fn, kept, bytes, align);
  const control = format === Format.Mtbuf ? joinedFormat(fn.target, kept.control, gone.control, bytes / 4) : 0;
  if (opcode === undefined || control < 0) return false;

  kept.control = control;
  const parts = [...dataOf(fn, lower), ...dataOf(fn, upper)];
  if (isStore) kept.args[dataSlot(format)] = fn.tuple(parts);
  else setResult(fn, kept, parts);
  kept.opcode = opcode;
  kept.immediate = lower.immediate;
  const access = accessOf(kept);
  access.bytes = bytes;
  access.align = align;
  access.invariant &&= accessOf(gone).invariant;
  return true;
}
