// Decides where each input's code goes, and refuses a batch that would lose a file.

import { mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { outputBeside } from "../compile-flags.ts";
import { fileIdentity } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { fileError } from "../streams.ts";
import { OUTPUT } from "../table.ts";

export interface Job {
  input: string;
  output: string | null;
  bytes: number;
}

/** A file that can't be read fails in its turn. */
function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

export function planJobs(line: CommandLine): Job[] {
  if (line.inputs.length === 0 || line.inputs.includes("-")) {
    throw new UsageError("standard input can't be one of many inputs", "name files, or leave out -j and the folder");
  }
  const folder = line.get(OUTPUT);
  const jobs = line.inputs.map((input): Job => {
    const beside = outputBeside(input, line);
    const output = beside === null || folder === undefined ? beside : join(folder, basename(beside));
    return { input, output, bytes: sizeOf(input) };
  });

  const uses = new Map(jobs.map(({ input }) => [fileIdentity(input), `the input ${input}`]));
  for (const { input, output } of jobs) {
    if (output === null) continue;
    const file = fileIdentity(output);
    if (uses.has(file)) throw new UsageError(`${output}, the output of ${input}, would replace ${uses.get(file)}`);
    uses.set(file, `that of ${input}`);
  }

  try {
    if (folder !== undefined && jobs[0].output !== null) mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError("make", folder!, error);
  }
  return jobs;
}
