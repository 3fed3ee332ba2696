import { type AssembleOptions, assemble } from "../../object/assemble.ts";
import { ASSEMBLY_EXTENSION, defaultOutput, elfTypeOf, type Input, readSoleInput, writeOutput } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { ASSEMBLED_TYPE, OUTPUT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

const EXTENSIONS = { obj: ".o", hsaco: ".hsaco", raw: ".bin" };

export const assembleInput = (input: Input, line: CommandLine, filetype: AssembleOptions["filetype"]): Uint8Array =>
  assemble(input.bytes, { ...targetOptions(line), filetype });

export async function execute(line: CommandLine): Promise<boolean> {
  const input = readSoleInput(line);
  const filetype = (line.get(ASSEMBLED_TYPE) ?? elfTypeOf(line.get(OUTPUT)) ?? "obj") as keyof typeof EXTENSIONS;
  const path = line.get(OUTPUT) ?? defaultOutput(input, ASSEMBLY_EXTENSION, EXTENSIONS[filetype]);
  await writeOutput(path, assembleInput(input, line, filetype), input);
  return true;
}
