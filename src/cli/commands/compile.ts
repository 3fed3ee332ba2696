import { compileBatch } from "../batch/index.ts";
import { compiledType, compileInput, outputBeside } from "../compile-flags.ts";
import { tuneFor } from "../engine.ts";
import type { Status } from "../failure.ts";
import { isFolder, isStandardOutput, printJson, readSoleInput, writeOutput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { JSON_REPORT, OUTPUT, THREADS } from "../table.ts";

export async function execute(line: CommandLine): Promise<boolean | Status> {
  const named = line.get(OUTPUT);
  const namesFolder = named !== undefined && (named.endsWith("/") || isFolder(named));
  if (line.inputs.length > 1 && named !== undefined && !namesFolder) {
    throw new UsageError(`many inputs can't all go to ${named}`, "name a folder, such as -o out/");
  }
  const isBatch = namesFolder || (named === undefined && (line.inputs.length > 1 || line.has(THREADS)));
  return isBatch ? compileBatch(line) : compileOne(line);
}

async function compileOne(line: CommandLine): Promise<boolean> {
  const input = readSoleInput(line);
  const beside = outputBeside(input.path, line);
  const path = beside === null ? null : (line.get(OUTPUT) ?? beside);
  if (line.has(JSON_REPORT) && path !== null && isStandardOutput(path)) {
    throw new UsageError(
      "the code and the report can't share standard output",
      "name a file with -o, or use -filetype=null",
    );
  }
  tuneFor(input.bytes.length);
  const { output, functions, remarks } = compileInput(input, line, compiledType(line));
  if (path !== null) await writeOutput(path, output, input);
  if (line.has(JSON_REPORT)) printJson({ output: path, functions, remarks });
  return true;
}
