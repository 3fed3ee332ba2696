// The core is the part of the emulator that runs as WebAssembly. It calls back for the steps that JavaScript does.

import { UNORDERED } from "../../isa/sync/index.ts";
import { TAKEN_BRANCH_CYCLES } from "../costs.ts";
import { ROW, Slot } from "../registers.ts";
import type { Wave } from "../wave.ts";
import { ATOMICS, Update } from "./atomics.ts";
import { Bitwise, CONTROL, Node, Taken } from "./control.ts";
import {
  At,
  allocateHeap,
  DEPTH,
  MEMORY,
  PAGE,
  PAGE_BITS,
  Quad,
  RECORD_DWORDS,
  Shadowed,
  State,
  Stored,
  WINDOWS,
  Window,
} from "./heap.ts";
import { compileFunctions } from "./language.ts";
import { Form, MARK_DWORDS, MEMORY_ACCESS, Tag } from "./memory.ts";
import { Field, type Finisher, ownerOf } from "./records.ts";
import { NEVER, STORES } from "./stores.ts";
import { type Code, type Compiled, type Definition, instantiate } from "./wasm.ts";

/** The parameters of a function that a record names. */
export enum Parameter {
  Record,
  Base,
  Halves,
  Wave,
  Count,
}

/** The numbers by which records name the core's own functions. */
export enum Entry {
  /** The loop does these three itself. */
  bitwise = -3,
  listQuads,
  branch,
  issue = 1,
  stall,
  moveLane,
  accessGlobal,
  loadScalars,
  accessLds,
  accessFlatScratch,
  accessBufferScratch,
}

type Exported =
  | "runRecords"
  | "runPaths"
  | "listLanes"
  | "keptBits"
  | "move"
  | "update"
  | "observe"
  | "windowOf"
  | "placeLanes"
  | "markLds"
  | "completeStores"
  | "openStore"
  | "newPage"
  | "canRecord"
  | "coversWholeParts"
  | "recordStore"
  | "findStores";

export let core: Record<Exported, Compiled>;
let table: WebAssembly.Table;
let running: Wave;

/** Comes before the first launch, so that a program that only compiles never pays for it. */
export function startCore(): void {
  if (core !== undefined) return;
  allocateHeap();
  const constants = {
    ...{ At, State, Slot, Field, Node, Taken, Form, Tag, Window, Quad, Stored, Shadowed, Entry, Bitwise, Update },
    ...{ ROW, DEPTH, WINDOWS, RECORD_DWORDS, MARK_DWORDS, TAKEN_BRANCH_CYCLES, PAGE, PAGE_BITS, NEVER, UNORDERED },
  };
  table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  const definitions = compileFunctions(STORES + ATOMICS + CONTROL + MEMORY_ACCESS, constants, ["finishStep"]);
  const functions = instantiate(definitions, Parameter.Count, { memory: MEMORY, table, callback: finishStep });
  for (let entry = 1; entry in Entry; entry++) table.grow(1, functions[Entry[entry]]);
  core = { ...functions } as typeof core;
}

/** A module costs more than its code, so functions wait here until a wave runs. */
const added: Definition[] = [];

/** Takes a function for records, and returns the number that they name it by. */
export function addFunction(name: string, locals: readonly Code[], body: Code): number {
  added.push({ name: `${name} ${added.length}`, parameters: Parameter.Count, locals, body });
  return table.length + added.length - 1;
}

function enter(wave: Wave): void {
  running = wave;
  if (added.length === 0) return;
  const functions = instantiate(added, Parameter.Count, { memory: MEMORY });
  for (const { name } of added.splice(0)) table.grow(1, functions[name]);
}

function finishStep(record: number): number {
  ownerOf<Finisher>(record).finish(running, record);
  return 0;
}

export function runRecords(wave: Wave, first: number, end: number): void {
  enter(wave);
  core.runRecords(first, end, wave.base, wave.halves, wave.at);
}

/** Returns the node of the last path that ran, and adds to `At.Steps` and `At.Work`. */
export function runPaths(wave: Wave, node: number, steps: number): number {
  enter(wave);
  return core.runPaths(node, steps, wave.base, wave.halves, wave.at);
}
