import type { Instruction } from "../isa/instruction.ts";
import { Slot } from "./registers.ts";
import type { Wave } from "./wave.ts";

export type Action = (wave: Wave, step: Step) => void;

/** An instruction, or a part of one, bound to its operands. Places count from the wave's `base`. */
export class Step {
  run: Action;
  readonly instruction: Instruction;
  /** In the code object. */
  readonly address: number;
  /** Cycles from the start of its block. */
  delay = 0;
  dst: number = Slot.Discard;
  sdst: number = Slot.Discard;
  exec: number = Slot.Exec;
  immediate = 0;
  // Fields rather than arrays, since lane loops read them on every call. A spread is -1 for a vector and 0 for a scalar.
  source0 = 0;
  spread0 = 0;
  constant0 = 0;
  constantHigh0 = 0;
  source1 = 0;
  spread1 = 0;
  constant1 = 0;
  constantHigh1 = 0;
  source2 = 0;
  spread2 = 0;
  constant2 = 0;
  constantHigh2 = 0;
  source3 = 0;
  spread3 = 0;
  constant3 = 0;
  constantHigh3 = 0;

  constructor(run: Action, instruction: Instruction, address: number) {
    this.run = run;
    this.instruction = instruction;
    this.address = address;
  }

  setSource(index: number, { at, spread, low, high }: Source): void {
    const place = at < 0 ? Slot.Constants + 2 * index : at;
    if (index === 0) [this.source0, this.spread0, this.constant0, this.constantHigh0] = [place, spread, low, high];
    else if (index === 1) [this.source1, this.spread1, this.constant1, this.constantHigh1] = [place, spread, low, high];
    else if (index === 2) [this.source2, this.spread2, this.constant2, this.constantHigh2] = [place, spread, low, high];
    else [this.source3, this.spread3, this.constant3, this.constantHigh3] = [place, spread, low, high];
  }
}

/** Where a source's value is: at a place, or if `at` is -1, in `low` and `high`. */
export interface Source {
  readonly at: number;
  readonly spread: number;
  readonly low: number;
  readonly high: number;
}

export const constantSource = (low: number, high = 0): Source => ({ at: -1, spread: 0, low: low | 0, high: high | 0 });

export const registerSource = (at: number): Source => ({ at, spread: at >= Slot.Permuted ? -1 : 0, low: 0, high: 0 });
