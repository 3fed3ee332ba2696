// Consecutive operations that have SIMD code are written down as records in WebAssembly's memory, and run in one call.
import { RECORDS, REGISTER_MEMORY, Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import {
  type Code,
  type Compiled,
  callEntry,
  get,
  type Imports,
  i32,
  instantiate,
  leave,
  repeat,
  set,
  when,
} from "./wasm.ts";

/** A record's dwords. Places are in bytes. A source that is a constant has -1, and its two dwords in `Constants`. */
export enum Field {
  Function,
  Exec,
  Dst,
  Sdst,
  Sources,
  Constants = 8,
}

const RECORD_DWORDS = 16;
export const RECORD_BYTES = RECORD_DWORDS * 4;

/** Of every function. Addresses are in bytes. */
export enum Parameter {
  Record,
  End,
  Base,
  Halves,
  Count,
}

export const field = (index: number): Code => i32.load(get(Parameter.Record), index * 4);

let table: WebAssembly.Table | undefined;

/** Runs records up to `end`. Returns 0, or the record that gave up: a vector one leaves `Slot.Unfinished` to do. */
export let runRecords: (record: number, end: number, base: number, halves: number) => number;

function compileDriver(into: Imports): Compiled {
  const forwarded = Array.from({ length: Parameter.Count }, (_, parameter) => get(parameter));
  const record = get(Parameter.Record);
  const runOne = [
    when(callEntry(field(Field.Function), ...forwarded), leave(record)),
    set(Parameter.Record, i32.add(record, i32.constant(RECORD_BYTES))),
  ];
  return instantiate(
    Parameter.Count,
    [],
    [repeat(runOne, i32.less(record, get(Parameter.End))), i32.constant(0)],
    into,
  );
}

/** Compiles a function that returns 1 if it gives up. Records name it by the number returned, which is never 0. */
export function addFunction(locals: readonly number[], body: Code): number {
  if (table === undefined) {
    table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
    runRecords = compileDriver({ memory: REGISTER_MEMORY, table });
  }
  return table.grow(1, instantiate(Parameter.Count, locals, body, { memory: REGISTER_MEMORY }));
}

let used = 0;

/** For when the steps that they were written for are gone. */
export function forgetRecords(): void {
  used = 0;
}

const sourceField = (place: number): number => (place >= Slot.Constants && place < Slot.Discard ? -1 : place * 4);

/** Returns the address of the first record, or 0 if there is no room. */
export function writeRecords(steps: readonly Step[]): number {
  if (used + steps.length * RECORD_DWORDS > RECORDS.length) return 0;
  const first = RECORDS.byteOffset + used * 4;
  for (const step of steps) {
    RECORDS[used + Field.Function] = step.simd;
    RECORDS[used + Field.Exec] = step.exec * 4;
    RECORDS[used + Field.Dst] = step.dst * 4;
    RECORDS[used + Field.Sdst] = step.sdst * 4;
    RECORDS[used + Field.Sources] = sourceField(step.source0);
    RECORDS[used + Field.Sources + 1] = sourceField(step.source1);
    RECORDS[used + Field.Sources + 2] = sourceField(step.source2);
    RECORDS[used + Field.Constants] = step.constant0;
    RECORDS[used + Field.Constants + 1] = step.constantHigh0;
    RECORDS[used + Field.Constants + 2] = step.constant1;
    RECORDS[used + Field.Constants + 3] = step.constantHigh1;
    RECORDS[used + Field.Constants + 4] = step.constant2;
    RECORDS[used + Field.Constants + 5] = step.constantHigh2;
    used += RECORD_DWORDS;
  }
  return first;
}
