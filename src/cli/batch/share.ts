// One thread's share of a batch. Threads take the next input from a shared counter, so none waits for another.
import type { CompileResult } from "../../compile.ts";
import { compiledType, compileInput } from "../compile-flags.ts";
import { type Failure, failureOf } from "../failure.ts";
import { readInput } from "../files.ts";
import { CommandLine } from "../flags.ts";
import { capture } from "../streams.ts";
import { COMMANDS } from "../table.ts";

export interface Batch {
  words: readonly string[];
  /** Indexes of the inputs, in the order in which they are taken. */
  order: number[];
  /** How many have been taken, in shared memory. */
  taken: Int32Array;
  isColoured: boolean;
}

export interface Outcome {
  index: number;
  printed: string;
  result: CompileResult | Failure;
}

export async function compileShare(batch: Batch, deliver: (outcome: Outcome) => unknown): Promise<void> {
  const line = new CommandLine(batch.words, COMMANDS[0].flags);
  const compileFile = (path: string): Outcome["result"] => {
    try {
      return compileInput(readInput(path), line, compiledType(line));
    } catch (error) {
      return failureOf(error, batch.isColoured);
    }
  };
  for (;;) {
    const index = batch.order[Atomics.add(batch.taken, 0, 1)];
    if (index === undefined) return;
    await deliver({ index, ...(await capture(() => compileFile(line.inputs[index]))) });
  }
}

export async function joinBatch(): Promise<void> {
  const { parentPort, workerData } = await import("node:worker_threads");
  await compileShare(workerData, (outcome) => parentPort!.postMessage(outcome));
}
