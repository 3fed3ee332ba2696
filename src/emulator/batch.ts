import { Slot } from "./registers.ts";
import { RECORD_BYTES, runRecords, writeRecords } from "./simd/records.ts";
import type { Step } from "./step.ts";
import type { Wave } from "./wave.ts";

/** Steps that run as SIMD records in one call, and the step after them, if any. */
export interface Batch {
  readonly recorded: readonly Step[];
  /** The addresses of the records. */
  readonly start: number;
  readonly end: number;
  readonly last: Step | null;
}

const NO_STEPS: readonly Step[] = [];

export function batchSteps(steps: readonly Step[]): Batch[] {
  const batches: Batch[] = [];
  for (let first = 0, next = 0; first < steps.length; first = ++next) {
    while (next < steps.length && steps[next].simd !== 0) next++;
    let recorded = next > first ? steps.slice(first, next) : NO_STEPS;
    const start = writeRecords(recorded);
    if (start === 0) {
      recorded = NO_STEPS;
      next = first;
    }
    batches.push({ recorded, start, end: start + recorded.length * RECORD_BYTES, last: steps[next] ?? null });
  }
  return batches;
}

export function runBatch(wave: Wave, { recorded, start, end, last }: Batch): void {
  for (let record = start; record < end; record += RECORD_BYTES) {
    record = runRecords(record, end, wave.base << 2, wave.halves);
    if (record === 0) break;
    finishLanes(wave, recorded[(record - start) / RECORD_BYTES]);
  }
  if (last !== null) last.run(wave, last);
}

function finishLanes(wave: Wave, step: Step): void {
  const { exec } = step;
  step.exec = Slot.Unfinished;
  step.run(wave, step);
  step.exec = exec;
}
