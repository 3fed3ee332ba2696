// The core runs records: each names a WebAssembly function, and holds its operands.
import { WavecError } from "../../error.ts";
import type { Wave } from "../wave.ts";
import { At, MAX_RECORDS, RECORD_DWORDS } from "./heap.ts";

/**
 * The dwords of an arithmetic operation's record. Its places are in bytes. A source that is a constant has -1, and its
 * two dwords in `Constants`. Other records have their own operands in place of all but the last two.
 */
export enum Field {
  Dst,
  Sdst,
  Sources,
  /** Only JavaScript reads these two. */
  Exec = 6,
  Immediate,
  Constants,
  /** Its instruction's, in the code object. */
  Address = 14,
  /** 0 if JavaScript does it all. */
  Function,
}

/** Does what the core leaves undone of a record. */
export interface Finisher {
  finish(wave: Wave, record: number): void;
}

/** What each record stands for. */
const owners: unknown[] = [];
let count = 0;

export const recordCount = (): number => count;

export const nextRecord = (): number => At.Records + count * RECORD_DWORDS;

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
