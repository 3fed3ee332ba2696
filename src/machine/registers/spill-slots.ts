// Makes spill and reload instructions, and shares slots between values that are never live together.
import { type Bank, type Block, Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { S } from "../mnemonics.ts";

interface Lifetime {
  /** Positions in the function's order, both included. */
  start: number;
  end: number;
  slot: number;
}

export class SpillSlots {
  private readonly fn: MachineFunction;
  private readonly lifetimes = new Map<Temp, Lifetime>();
  private readonly keptThrough = new Map<Block, Temp[]>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  get size(): number {
    return this.lifetimes.size;
  }

  /** The owner of a slot that belongs to no value. */
  meetingPlace(bank: Bank): Temp {
    return this.fn.temp(bank);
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

  load(value: Temp, owner: Temp, block: Block): Inst {
    const inst = this.access(Kind.Reload, [], owner, block);
    inst.dst = value;
    return inst;
  }

  private access(kind: Kind, args: Temp[], owner: Temp, block: Block): Inst {
    const inst = new Inst(kind, this.fn.target.opcode(S.nop)!, null, args, block);
    inst.data = owner;
    if (!this.lifetimes.has(owner)) this.lifetimes.set(owner, { start: Infinity, end: -1, slot: -1 });
    return inst;
  }

  /** Numbers the slots by a linear scan, and returns their count. Needs the liveness from before spilling. */
  assign(): number {
    if (this.lifetimes.size === 0) return 0;
    const accesses = this.measureLifetimes();
    const byStart = [...this.lifetimes.values()].sort((a, b) => a.start - b.start);
    const byEnd = byStart.toSorted((a, b) => a.end - b.end);
    const free: number[] = [];
    let count = 0;
    let ended = 0;
    for (const lifetime of byStart) {
      while (byEnd[ended].end < lifetime.start) free.push(byEnd[ended++].slot);
      lifetime.slot = free.pop() ?? count++;
    }
    for (const inst of accesses) inst.immediate = this.lifetimes.get(inst.data as Temp)!.slot;
    return count;
  }

  private measureLifetimes(): Inst[] {
    const accesses: Inst[] = [];
    let position = 0;
    const extend = (owner: Temp): boolean => {
      const lifetime = this.lifetimes.get(owner);
      if (lifetime === undefined) return false;
      lifetime.start = Math.min(lifetime.start, position);
      lifetime.end = position;
      return true;
    };
    for (const block of this.fn.blocks) {
      for (const temp of block.liveIn) extend(temp);
      for (const inst of block.insts) {
        position++;
        if ((inst.kind === Kind.Spill || inst.kind === Kind.Reload) && extend(inst.data as Temp)) accesses.push(inst);
      }
      for (const temp of block.liveOut) extend(temp);
      for (const owner of this.keptThrough.get(block) ?? []) extend(owner);
      position++;
    }
    return accesses;
  }
}
