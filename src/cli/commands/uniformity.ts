import { printUniformity, uniformity } from "../../analysis/uniformity-report.ts";
import { print, printJson, readSoleInput } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { JSON_REPORT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export function execute(line: CommandLine): boolean {
  const input = readSoleInput(line);
  const report = uniformity(input.bytes, targetOptions(line));
  if (line.has(JSON_REPORT)) printJson(report);
  else print(printUniformity(report));
  return true;
}
