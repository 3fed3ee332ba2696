import { printUniformity, uniformity } from "../../analysis/uniformity-report.ts";
import { print, printJson } from "../files.ts";
import type { CommandLine } from "../flags.ts";
import { type Input, JSON_REPORT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export function execute(input: Input, line: CommandLine): boolean {
  const report = uniformity(input.bytes, targetOptions(line));
  if (line.has(JSON_REPORT)) printJson(report);
  else print(printUniformity(report));
  return true;
}
