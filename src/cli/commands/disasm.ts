import { disassemble } from "../../object/disassemble.ts";
import { writeOutput } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { type Input, OUTPUT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export function execute(input: Input, line: CommandLine): boolean {
  writeOutput(line.get(OUTPUT) ?? "-", disassemble(input.bytes, targetOptions(line)), input);
  return true;
}
