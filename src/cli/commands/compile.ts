import { compileInput } from "../compile-flags.ts";
import { defaultOutput, isStandardOutput, printJson, readSoleInput, writeOutput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { COMPILED_TYPE, JSON_REPORT, OUTPUT } from "../table.ts";

const EXTENSIONS = { asm: ".s", obj: ".o", hsaco: ".hsaco", null: "" };

export function execute(line: CommandLine): boolean {
  const input = readSoleInput(line);
  const filetype = (line.get(COMPILED_TYPE) ?? "asm") as keyof typeof EXTENSIONS;
  const path =
    filetype === "null" ? null : (line.get(OUTPUT) ?? defaultOutput(input, /\.(ll|bc)$/, EXTENSIONS[filetype]));
  if (line.has(JSON_REPORT) && path !== null && isStandardOutput(path)) {
    throw new UsageError(
      "the code and the report can't share standard output",
      "name a file with -o, or use -filetype=null",
    );
  }
  const { output, functions } = compileInput(input, line, filetype === "null" ? "obj" : filetype);
  if (path !== null) writeOutput(path, output, input);
  if (line.has(JSON_REPORT)) printJson({ output: path, functions });
  return true;
}
