import { check } from "../../check/index.ts";
import { counted } from "../../words.ts";
import { print, printJson, readSoleInput } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { formatError } from "../messages.ts";
import { hasColour, Stream } from "../streams.ts";
import { JSON_REPORT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export function execute(line: CommandLine): boolean {
  const input = readSoleInput(line);
  const result = check(input.bytes, targetOptions(line));
  const { findings, instructions, functions } = result;
  if (line.has(JSON_REPORT)) printJson(result);
  else {
    const isColoured = hasColour(Stream.Output);
    for (const { message, second } of findings)
      print(formatError({ file: input.name, line: second.line, message }, isColoured));
    const extent = `${counted(instructions, "instruction")} of ${counted(functions, "function")}`;
    print(`${counted(findings.length, "finding")} in ${extent}\n`);
  }
  return findings.length === 0;
}
