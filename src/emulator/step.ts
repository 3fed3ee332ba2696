import type { Instruction } from "../isa/instruction.ts";
import { Entry } from "./core/index.ts";
import { Slot } from "./registers.ts";
import type { Wave } from "./wave.ts";

export type Action = (wave: Wave, step: Step) => void;

export const NOTHING: Action = () => {};

/** An instruction, or a part of one, bound to its operands. Places count from the wave's `base`. */
export class Step {
  readonly run: Action;
  readonly instruction: Instruction;
  /** In the code object. */
  readonly address: number;
  /** Cycles from the start of its block. */
  delay = 0;
  dst: number = Slot.Discard;
  sdst: number = Slot.Discard;
  exec: number = Slot.Exec;
  immediate = 0;
  /** The function of the core that does the step, or 0. Then `run` does what that leaves undone. */
  entry = 0;
  /** What that function takes, unless it is an arithmetic operation's. */
  operands: readonly number[] | null = null;
  needsQuads = false;
  /** Its address in the heap. */
  record = 0;
  hasConstants = false;
  // Fields rather than arrays, since lane loops read them on every call.
  source0 = 0;
  constant0 = 0;
  constantHigh0 = 0;
  source1 = 0;
  constant1 = 0;
  constantHigh1 = 0;
  source2 = 0;
  constant2 = 0;
  constantHigh2 = 0;
  /** Only ever a mask. */
  source3 = 0;

  constructor(run: Action, instruction: Instruction, address: number) {
    this.run = run;
    this.instruction = instruction;
    this.address = address;
  }

  /** Has the core try it first. */
  tryInCore(entry: Entry, operands: readonly number[]): void {
    this.entry = entry;
    this.operands = operands;
  }

  setSource(index: number, { at, low, high }: Source): void {
    this.hasConstants ||= at < 0;
    const place = at < 0 ? Slot.Constants + 2 * index : at;
    if (index === 0) {
      this.source0 = place;
      this.constant0 = low;
      this.constantHigh0 = high;
    } else if (index === 1) {
      this.source1 = place;
      this.constant1 = low;
      this.constantHigh1 = high;
    } else if (index === 2) {
      this.source2 = place;
      this.constant2 = low;
      this.constantHigh2 = high;
    } else this.source3 = place;
  }
}

const isExec = (place: number): boolean => place >> 1 === Slot.Exec >> 1;

/** Puts a step that lists the active quads before each SIMD step whose mask may have changed. */
export function withQuadLists(steps: readonly Step[]): Step[] {
  const all: Step[] = [];
  let listed = -1;
  for (const step of steps) {
    if (step.needsQuads && step.exec !== listed) {
      const list = new Step(NOTHING, step.instruction, step.address);
      listed = step.exec;
      list.tryInCore(Entry.listQuads, [listed]);
      all.push(list);
    }
    all.push(step);
    if (step.entry === 0 || isExec(step.dst) || isExec(step.sdst)) listed = -1;
  }
  return all;
}

/** Where a source's value is: at a place, or if `at` is -1, in `low` and `high`. */
export interface Source {
  readonly at: number;
  /** -1 for a vector, and 0 for a scalar. */
  readonly spread: number;
  readonly low: number;
  readonly high: number;
}

export const constantSource = (low: number, high = 0): Source => ({ at: -1, spread: 0, low: low | 0, high: high | 0 });

export const registerSource = (at: number): Source => ({ at, spread: at >= Slot.Permuted ? -1 : 0, low: 0, high: 0 });
