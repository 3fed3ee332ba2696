// Makes spill and reload instructions, and shares slots between values that are never live together.
import { listOf } from "../../lists.ts";
import { Bank, type Block, Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { S } from "../mnemonics.ts";
import { isConstantMove, type Pool } from "./pool.ts";

/** The most dwords that one scratch access moves. */
export const WIDEST_SPILL = 4;

/** Of the slots of a bundle. */
interface Lifetime {
  /** Positions in the function's order, both included. */
  start: number;
  end: number;
  slot: number;
  dwords: number;
}

export class SpillSlots {
  /** One past the last slot. Set by `assign`. */
  end: number;
  /** How many values have a slot. */
  values = 0;
  private readonly fn: MachineFunction;
  private readonly pool: Pool;
  /** By `Temp.id`: the dwords of a tuple get slots side by side, so that one access can move several. */
  private readonly bundles: (Temp[] | undefined)[];
  /** By the `Temp.id` of each owner. A bundle's members share one. */
  private readonly lifetimes: (Lifetime | undefined)[];
  private readonly allLifetimes: Lifetime[] = [];
  private readonly keptThrough = new Map<Block, Temp[]>();

  constructor(fn: MachineFunction, pool: Pool, firstSlot: number) {
    this.fn = fn;
    this.pool = pool;
    this.end = firstSlot;
    this.bundles = new Array(fn.tempCount);
    this.lifetimes = new Array(fn.tempCount);
    // A scratch buffer interleaves the lanes dword by dword.
    if (pool.bank === Bank.Scalar || fn.frame.usesBuffer) return;
    for (const block of fn.blocks) {
      for (const { dst, args } of block.insts) {
        for (let slot = 0; slot < args.length; slot++) if (args[slot].dwords > 1) this.bundle(args[slot]);
        if (dst !== null && dst.dwords > 1) this.bundle(dst);
      }
    }
  }

  private bundle({ parts }: Temp): void {
    let bundle: Temp[] | null = null;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      const isFree = this.pool.owns(part) && this.bundles[part.id] === undefined && !isConstantMove(part);
      if (!isFree || index % WIDEST_SPILL === 0) bundle = null;
      if (!isFree) continue;
      bundle ??= [];
      bundle.push(part);
      this.bundles[part.id] = bundle;
    }
  }

  /** A value and its neighbours in memory, in order. */
  bundleOf(temp: Temp): Temp[] {
    return this.bundles[temp.id] ?? temp.parts;
  }

  /** The owner of a slot that belongs to no value. */
  meetingPlace(): Temp {
    return this.fn.temp(this.pool.bank);
  }

  /** The slot stays taken to the end of a block, though nothing there shows it. */
  keepThrough(owner: Temp, block: Block): void {
    if (!this.keptThrough.has(block)) this.keptThrough.set(block, []);
    this.keptThrough.get(block)!.push(owner);
  }

  /** Puts `value` in the slot of `owner`, which the instruction keeps in `data`. */
  store(value: Temp, owner: Temp, block: Block): Inst {
    return this.access(Kind.Spill, [value], owner, block);
  }

  /** Loads a value, or a tuple whose first part is in the slot of `owner`. */
  load(value: Temp, owner: Temp, block: Block): Inst {
    const inst = this.access(Kind.Reload, listOf(), owner, block);
    inst.dst = value;
    return inst;
  }

  private access(kind: Kind, args: Temp[], owner: Temp, block: Block): Inst {
    const inst = new Inst(kind, this.fn.target.opcode(S.nop)!, null, args, block);
    inst.data = owner;
    // It has no slot yet, unlike the accesses of another pool.
    inst.immediate = -1;
    if (this.lifetimes[owner.id] !== undefined) return inst;
    const bundle = this.bundleOf(owner);
    const lifetime = { start: 0x3fffffff, end: -1, slot: -1, dwords: bundle.length };
    for (const member of bundle) this.lifetimes[member.id] = lifetime;
    this.allLifetimes.push(lifetime);
    this.values += bundle.length;
    return inst;
  }

  /** Numbers the slots by a linear scan. Needs the liveness from before spilling. */
  assign(): void {
    if (this.values === 0) return;
    const accesses = this.measureLifetimes();
    const byStart = this.allLifetimes.sort((a, b) => a.start - b.start);
    const byEnd = byStart.toSorted((a, b) => a.end - b.end);
    const freeBySize: number[][] = Array.from({ length: WIDEST_SPILL + 1 }, () => []);
    let ended = 0;
    for (const lifetime of byStart) {
      for (; byEnd[ended].end < lifetime.start; ended++) freeBySize[byEnd[ended].dwords].push(byEnd[ended].slot);
      lifetime.slot = freeBySize[lifetime.dwords].pop() ?? this.end;
      this.end = Math.max(this.end, lifetime.slot + lifetime.dwords);
    }
    for (const inst of accesses) {
      const owner = inst.data as Temp;
      inst.immediate = this.lifetimes[owner.id]!.slot + this.bundleOf(owner).indexOf(owner);
    }
  }

  private measureLifetimes(): Inst[] {
    const accesses: Inst[] = listOf();
    let position = 0;
    const extend = (owner: Temp): void => {
      const lifetime = this.lifetimes[owner.id];
      if (lifetime === undefined) return;
      lifetime.start = Math.min(lifetime.start, position);
      lifetime.end = position;
    };
    for (const block of this.fn.blocks) {
      block.liveIn.forEach(extend);
      for (const inst of block.insts) {
        position++;
        if ((inst.kind !== Kind.Spill && inst.kind !== Kind.Reload) || inst.immediate >= 0) continue;
        extend(inst.data as Temp);
        accesses.push(inst);
      }
      block.liveOut.forEach(extend);
      this.keptThrough.get(block)?.forEach(extend);
      position++;
    }
    return accesses;
  }
}
