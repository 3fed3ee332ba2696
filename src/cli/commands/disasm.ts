import { disassemble } from "../../object/disassemble.ts";
import { readSoleInput, writeOutput } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { OUTPUT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export async function execute(line: CommandLine): Promise<boolean> {
  const input = readSoleInput(line);
  await writeOutput(line.get(OUTPUT) ?? "-", disassemble(input.bytes, targetOptions(line)), input);
  return true;
}
