// Tells the scheduler whether the instructions that a search has passed have registers for what it would pull above them.

import { IntTable } from "../analysis/int-table.ts";
import { listOf } from "../lists.ts";
import { Bank, type Inst, type MachineFunction, type Temp } from "./mir.ts";

const useTable = new IntTable();

export class Headroom {
  /** The highest demand among the instructions passed, and the index of that of VGPRs. */
  vectorPeak = 0;
  peakIndex = 0;
  private scalarPeak = 0;
  private insts: Inst[] = listOf();
  private start = 0;
  /** Triples of an index, and the VGPRs and SGPRs that pulling it up adds to all before it. */
  private readonly growth: number[] = [];
  /** By `Temp.id`: how many of its uses are placed. */
  private readonly placedUses: Int32Array;
  /** Of the chain that is being weighed. */
  private vectors = 0;
  private scalars = 0;

  constructor(fn: MachineFunction) {
    this.placedUses = useTable.zeroed(fn.tempCount);
  }

  beginSearch(insts: Inst[], start: number): void {
    this.insts = insts;
    this.start = start;
    this.vectorPeak = 0;
    this.scalarPeak = 0;
    this.peakIndex = start;
  }

  pass({ vectorDemand, scalarDemand }: Inst, index: number): void {
    if (vectorDemand >= this.vectorPeak) this.peakIndex = index;
    this.vectorPeak = Math.max(this.vectorPeak, vectorDemand);
    this.scalarPeak = Math.max(this.scalarPeak, scalarDemand);
  }

  /** Makes room for a chain that ends at `index`, unless that takes more registers than these. */
  admit(chain: Inst[], index: number, vgprs: number, sgprs: number): boolean {
    this.vectors = 0;
    this.scalars = 0;
    for (const inst of chain) this.weigh(inst);
    for (const inst of chain) this.countUses(inst, -1);
    const { vectors, scalars } = this;
    if (vectors > 0 && this.vectorPeak + vectors > vgprs) return false;
    if (scalars > 0 && this.scalarPeak + scalars > sgprs) return false;
    this.vectorPeak += vectors;
    this.scalarPeak += scalars;
    this.growth.push(index, vectors, scalars);
    return true;
  }

  /** Adds what was pulled up to the demand of the instructions that it passed. */
  endSearch(): void {
    const { growth, insts } = this;
    let vectors = 0;
    let scalars = 0;
    while (growth.length > 0) {
      scalars += growth.pop()!;
      vectors += growth.pop()!;
      const end = growth.pop()!;
      for (let index = growth.length > 0 ? growth[growth.length - 3] : this.start; index < end; index++) {
        insts[index].vectorDemand += vectors;
        insts[index].scalarDemand += scalars;
      }
    }
  }

  countUses({ args }: Inst, step: number): void {
    for (let slot = 0; slot < args.length; slot++) {
      const { parts } = args[slot];
      for (let index = 0; index < parts.length; index++) this.placedUses[parts[index].id] += step;
    }
  }

  /** Its results start, and the values of its block that it uses last end. */
  private weigh({ dst, sdst, args, block }: Inst): void {
    if (dst !== null) this.add(dst, dst.dwords);
    if (sdst?.bank === Bank.Scalar && sdst.parts[0].uses > 0) this.add(sdst, sdst.dwords);
    for (let slot = 0; slot < args.length; slot++) {
      for (const part of args[slot].parts) {
        if (++this.placedUses[part.id] === part.uses && part.def!.block === block) this.add(part, -1);
      }
    }
  }

  private add({ bank }: Temp, count: number): void {
    if (bank === Bank.Vector) this.vectors += count;
    else if (bank === Bank.Scalar) this.scalars += count;
  }
}
