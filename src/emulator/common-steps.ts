// The most frequent steps that have no SIMD code. They take all they need from their `Step`, and so need no closure.
import { Queue } from "../isa/sync/index.ts";
import { REGISTERS } from "./registers.ts";
import type { Step } from "./step.ts";
import { TAKEN_BRANCH_CYCLES } from "./timeline.ts";
import type { Wave } from "./wave.ts";

export enum Taken {
  IfZero = 1,
  IfNotZero = 2,
  Always = IfZero | IfNotZero,
}

export function jump(wave: Wave, address: number): void {
  wave.pc = address;
  wave.timeline.now += TAKEN_BRANCH_CYCLES - 1;
}

/** Tests the dwords at its first two sources. `constant0` is a `Taken`, and `immediate` the target. */
export function branch(wave: Wave, step: Step): void {
  const isZero = (REGISTERS[wave.base + step.source0] | REGISTERS[wave.base + step.source1]) === 0;
  if (step.constant0 & (isZero ? Taken.IfZero : Taken.IfNotZero)) jump(wave, step.immediate);
}

/** Waits until the counter in `constant0` is at most `immediate`. */
export function stall(wave: Wave, step: Step): void {
  wave.timeline.wait(step.constant0, step.immediate, step.delay);
}

/** Counts an access on the counter in `constant0` and the queue in `constant1`. `immediate` is its latency. */
export function issue(wave: Wave, step: Step): void {
  const queue: Queue = step.constant1;
  const isLds = queue === Queue.Lds || queue === Queue.FlatLds;
  wave.timeline.issue(queue, step.constant0, step.delay + step.immediate, isLds ? wave.ldsStore : wave.globalStore);
  if (isLds) wave.ldsStore = null;
  else wave.globalStore = null;
}
