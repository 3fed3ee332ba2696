// A rough model of time for the scheduler: an instruction takes a cycle, and a load's result arrives later.
import { IntTable } from "../analysis/int-table.ts";
import { Format } from "../isa/opcode.ts";
import { type Inst, type MachineFunction, type Temp, Trait } from "./mir.ts";

/** Cycles of a scalar or LDS load, and of any other. */
export const SHORT_LATENCY = 36;
export const LONG_LATENCY = 320;

/** A permute through LDS counts, since its result comes as late. */
export function isLoad({ traits, dst, opcode }: Inst): boolean {
  const isPermute = (traits & Trait.Convergent) !== 0 && opcode.format === Format.Ds;
  return dst !== null && (isPermute || (traits & Trait.Memory) !== 0);
}

export function latencyOf({ opcode: { format } }: Inst): number {
  return format === Format.Smem || format === Format.Ds ? SHORT_LATENCY : LONG_LATENCY;
}

const arrivalTable = new IntTable();

export class Clock {
  now = 0;
  /** By `Temp.id`: when a loaded value arrives, or the negative number of its batch of scalar loads. */
  private readonly arrivals: Int32Array;
  /** Scalar loads return in any order, so the first use of one waits for all that have started. */
  private batch = -1;
  /** When the open batch is complete, or 0 if it is empty. */
  private batchArrival = 0;

  constructor(fn: MachineFunction) {
    this.arrivals = arrivalTable.zeroed(fn.tempCount);
  }

  arrivalOf({ id }: Temp): number {
    const arrival = this.arrivals[id];
    return arrival === this.batch ? this.batchArrival : arrival;
  }

  readyTime({ args }: Inst): number {
    let time = 0;
    for (let slot = 0; slot < args.length; slot++) {
      const { parts } = args[slot];
      for (let index = 0; index < parts.length; index++) time = Math.max(time, this.arrivalOf(parts[index]));
    }
    return time;
  }

  /** Whether a load that starts now would hold up the use of earlier ones that are on their way. */
  delaysOthers({ opcode }: Inst): boolean {
    return opcode.format === Format.Smem && this.batchArrival > 0 && this.batchArrival < this.now + SHORT_LATENCY / 2;
  }

  waitFor({ args }: Inst): void {
    for (let slot = 0; slot < args.length; slot++) {
      const { parts } = args[slot];
      for (let index = 0; index < parts.length; index++) {
        const arrival = this.arrivals[parts[index].id];
        if (arrival === this.batch) this.closeBatch();
        else if (arrival > this.now) this.now = arrival;
      }
    }
  }

  private closeBatch(): void {
    this.now = Math.max(this.now, this.batchArrival);
    this.batchArrival = 0;
    this.batch--;
  }

  issue(inst: Inst): void {
    this.waitFor(inst);
    this.now++;
    if (!isLoad(inst)) return;
    const arrival = this.now + latencyOf(inst);
    const isScalar = inst.opcode.format === Format.Smem;
    if (isScalar) this.batchArrival = arrival;
    for (const part of inst.dst!.parts) this.arrivals[part.id] = isScalar ? this.batch : arrival;
  }
}
