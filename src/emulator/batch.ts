import { branch, issue, stall } from "./common-steps.ts";
import { Slot } from "./registers.ts";
import { RECORD_BYTES, runRecords, writeRecords } from "./simd/records.ts";
import type { Step } from "./step.ts";
import type { Wave } from "./wave.ts";

/** Steps that run as SIMD records in one call, and those after them. */
export class Batch {
  readonly recorded: Step[] = [];
  /** The addresses of the records. */
  start = 0;
  end = 0;
  readonly rest: Step[] = [];
}

/** No SIMD step sees the time or memory, so a wait among them can run after the last. */
export function batchSteps(steps: readonly Step[]): Batch[] {
  const batches: Batch[] = [];
  for (let next = 0; next < steps.length; ) {
    const batch = new Batch();
    const { recorded, rest } = batch;
    const first = next;
    for (; next < steps.length && (steps[next].simd !== 0 || steps[next].run === stall); next++) {
      (steps[next].simd !== 0 ? recorded : rest).push(steps[next]);
    }
    batch.start = writeRecords(recorded);
    if (batch.start !== 0) batch.end = batch.start + recorded.length * RECORD_BYTES;
    else rest.splice(0, rest.length, ...steps.slice(first, next));
    for (; next < steps.length && steps[next].simd === 0; next++) rest.push(steps[next]);
    batches.push(batch);
  }
  return batches;
}

export function runBatch(wave: Wave, batch: Batch): void {
  const { start, end, rest } = batch;
  if (start < end) {
    const record = runRecords(start, end, wave.base << 2, wave.halves);
    if (record !== 0) finishBatch(wave, batch, record);
  }
  for (let index = 0; index < rest.length; index++) {
    const step = rest[index];
    const { run } = step;
    // A call by name can be inlined.
    if (run === branch) branch(wave, step);
    else if (run === stall) stall(wave, step);
    else if (run === issue) issue(wave, step);
    else run(wave, step);
  }
}

/** After a record has given up on some lanes. */
function finishBatch(wave: Wave, { recorded, start, end }: Batch, stopped: number): void {
  for (let record = stopped; record !== 0; ) {
    const step = recorded[(record - start) / RECORD_BYTES];
    const { exec } = step;
    step.exec = Slot.Unfinished;
    step.run(wave, step);
    step.exec = exec;
    record += RECORD_BYTES;
    record = record < end ? runRecords(record, end, wave.base << 2, wave.halves) : 0;
  }
}
