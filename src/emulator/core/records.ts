// The core runs records: each names a WebAssembly function, and holds its operands.
import { WavecError } from "../../error.ts";
import { Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import { At, HEAP, MAX_RECORDS, RECORD_DWORDS } from "./heap.ts";

/**
 * The dwords of an arithmetic operation's record. Its places are in bytes. A source that is a constant has -1, and its
 * two dwords in `Constants`. Other records have their step's `operands` in place of all but `Function`.
 */
export enum Field {
  Dst,
  Sdst,
  Sources,
  Constants = 8,
  /** 0 for a step that runs in JavaScript. */
  Function = 15,
}

/** What each record stands for. */
const owners: unknown[] = [];
let count = 0;

export const recordCount = (): number => count;

export const ownerOf = <Owner>(record: number): Owner => owners[(record - At.Records) / RECORD_DWORDS] as Owner;

export function setOwner(record: number, owner: unknown): void {
  owners[(record - At.Records) / RECORD_DWORDS] = owner;
}

/** For when the steps that they were written for are gone. */
export function forgetRecords(): void {
  // A dropped array would keep what it holds alive until a full collection.
  owners.fill(null, 0, count);
  count = 0;
}

/** Returns its address. Those that are made one after another lie that way. */
export function newRecord(owner: unknown): number {
  if (count === MAX_RECORDS) {
    throw new WavecError(`the launch reaches too much code; the limit is ${MAX_RECORDS} operations and blocks`);
  }
  owners[count] = owner;
  return At.Records + count++ * RECORD_DWORDS;
}

const sourceField = (place: number): number => (place >= Slot.Constants && place < Slot.Discard ? -1 : place * 4);

export function writeRecord(step: Step): void {
  const heap = HEAP;
  const { operands } = step;
  const at = newRecord(step);
  step.record = at;
  heap[at + Field.Function] = step.entry;
  if (operands !== null) {
    for (let index = 0; index < operands.length; index++) heap[at + index] = operands[index];
    return;
  }
  heap[at + Field.Dst] = step.dst * 4;
  heap[at + Field.Sdst] = step.sdst * 4;
  heap[at + Field.Sources] = sourceField(step.source0);
  heap[at + Field.Sources + 1] = sourceField(step.source1);
  heap[at + Field.Sources + 2] = sourceField(step.source2);
  heap[at + Field.Sources + 3] = step.source3 * 4;
  heap[at + Field.Constants] = step.constant0;
  heap[at + Field.Constants + 1] = step.constantHigh0;
  heap[at + Field.Constants + 2] = step.constant1;
  heap[at + Field.Constants + 3] = step.constantHigh1;
  heap[at + Field.Constants + 4] = step.constant2;
  heap[at + Field.Constants + 5] = step.constantHigh2;
}
