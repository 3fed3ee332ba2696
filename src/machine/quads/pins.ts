// Whole-wave VGPRs for values that matter outside exec. They are kept out of allocation, so nothing moves or spills
// them, and two share a register only if the wave is done with one before it starts on the other.
import type { Cycle } from "../../ir/body.ts";
import { Feature } from "../../isa/features.ts";
import { vgpr } from "../../isa/operand.ts";
import type { Block, MachineFunction, Temp } from "../mir.ts";

/** Allocation needs this many VGPRs for the operands of ordinary instructions. */
const FEWEST_ORDINARY = 8;
/** Around calls, whole-wave VGPRs come in runs of this many. */
const SAVED_RUN = 8;

export class Pin {
  readonly dwords: number;
  /** Positions in the function's order, both included, and their blocks. */
  start = -1;
  end = -1;
  first: Block | null = null;
  last: Block | null = null;
  /** Its first whole-wave VGPR. */
  index = -1;

  constructor(dwords: number) {
    this.dwords = dwords;
  }
}

/** Dwords of a pin, from `offset` on. */
export interface Place {
  pin: Pin;
  offset: number;
}

export class Pins {
  private readonly fn: MachineFunction;
  private readonly places = new Map<Temp, Place>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  /** An operand that names a place. Its register counts from the first whole-wave VGPR. */
  operand(pin: Pin, offset = 0, dwords = pin.dwords): Temp {
    const temp = this.fn.physical(vgpr(0, dwords), dwords);
    this.places.set(temp, { pin, offset });
    return temp;
  }

  /** Numbers the pins by a linear scan, and keeps their registers from allocation. */
  assign(): void {
    const { frame, target } = this.fn;
    const alignsTuples = target.has(Feature.AlignedVgprs);
    const busyUntil: number[] = [];
    for (const pin of this.measure()) {
      const { dwords, start } = pin;
      if (frame.hasCalls && dwords > SAVED_RUN)
        throw this.fn.error(`a whole-wave value of ${dwords} registers is not supported in a function with calls`);
      const fits = (index: number): boolean =>
        !(frame.hasCalls && (index % SAVED_RUN) + dwords > SAVED_RUN) &&
        busyUntil.slice(index, index + dwords).every((end) => end < start);
      for (pin.index = 0; !fits(pin.index); ) pin.index += alignsTuples && dwords > 1 ? 2 : 1;
      while (busyUntil.length < pin.index + dwords) busyUntil.push(-1);
      busyUntil.fill(pin.end, pin.index, pin.index + dwords);
      if (busyUntil.length > frame.maxVgprs - FEWEST_ORDINARY)
        throw this.fn.error("its cross-lane code needs more VGPRs than there are");
    }
    for (const [temp, { pin, offset }] of this.places) temp.low = vgpr(pin.index + offset, temp.dwords);
    frame.pinnedVgprs = busyUntil.length;
    if (!alignsTuples || frame.hasCalls) return;
    frame.pinAlignment = 2;
    frame.maxVgprs--;
  }

  /** The pins that are used, by their starts. One that enters or leaves a cycle lasts through all of it. */
  private measure(): Pin[] {
    const used: Pin[] = [];
    const spans = new Map<Cycle, [start: number, end: number]>();
    let position = 0;
    for (const block of this.fn.blocks) {
      const start = position;
      for (const inst of block.insts) {
        position++;
        for (const temp of [inst.dst, ...inst.args]) {
          const pin = temp === null ? undefined : this.places.get(temp)?.pin;
          if (pin === undefined) continue;
          if (pin.first === null) {
            pin.first = block;
            pin.start = position;
            used.push(pin);
          }
          pin.last = block;
          pin.end = position;
        }
      }
      for (let { cycle } = block.source; cycle !== null; cycle = cycle.parent) {
        spans.set(cycle, [spans.get(cycle)?.[0] ?? start + 1, position]);
      }
    }
    for (const pin of used) {
      const [first, last] = [pin.first!.source, pin.last!.source];
      for (let { cycle } = first; cycle !== null && !cycle.contains(last); cycle = cycle.parent)
        pin.start = spans.get(cycle)![0];
      for (let { cycle } = last; cycle !== null && !cycle.contains(first); cycle = cycle.parent)
        pin.end = spans.get(cycle)![1];
    }
    return used.sort((a, b) => a.start - b.start);
  }
}
