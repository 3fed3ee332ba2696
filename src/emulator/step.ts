import type { Instruction } from "../isa/instruction.ts";
import type { Finisher } from "./core/records.ts";
import { Slot } from "./registers.ts";
import type { Wave } from "./wave.ts";

export type Action = (wave: Wave, step: Step) => void;

/** An instruction, or a part of one, that JavaScript does or may have to finish. Arithmetic needs none. */
export class Step implements Finisher {
  readonly run: Action;
  readonly instruction: Instruction;
  /** In the code object. */
  readonly address: number;
  /** Cycles from the start of its block. */
  readonly delay: number;
  /** Its address in the heap. */
  readonly record: number;

  constructor(run: Action, instruction: Instruction, address: number, delay: number, record: number) {
    this.run = run;
    this.instruction = instruction;
    this.address = address;
    this.delay = delay;
    this.record = record;
  }

  finish(wave: Wave): void {
    this.run(wave, this);
  }
}

/** Where a source's value is: at a place, which counts from the wave's `base`, or if `at` is -1, in `low` and `high`. */
export interface Source {
  readonly at: number;
  /** -1 for a vector, and 0 for a scalar. */
  readonly spread: number;
  readonly low: number;
  readonly high: number;
}

export const constantSource = (low: number, high = 0): Source => ({ at: -1, spread: 0, low: low | 0, high: high | 0 });

export const registerSource = (at: number): Source => ({ at, spread: at >= Slot.Permuted ? -1 : 0, low: 0, high: 0 });
