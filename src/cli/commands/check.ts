import { check } from "../../check/index.ts";
import { print, printJson } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { counted, formatError } from "../messages.ts";
import { type Input, JSON_REPORT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export function execute(input: Input, line: CommandLine): boolean {
  const result = check(input.bytes, targetOptions(line));
  const { findings, instructions, functions } = result;
  if (line.has(JSON_REPORT)) printJson(result);
  else {
    for (const { message, second } of findings) print(formatError({ file: input.name, line: second.line, message }));
    const extent = `${counted(instructions, "instruction")} of ${counted(functions, "function")}`;
    print(`${counted(findings.length, "finding")} in ${extent}\n`);
  }
  return findings.length === 0;
}
