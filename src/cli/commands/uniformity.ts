import { printUniformity, uniformity } from "../../analysis/uniformity-report.ts";
import { explain, printExplanations } from "../../report/explain.ts";
import { print, printJson, readSoleInput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { printable } from "../messages.ts";
import { EXPLAIN, FUNCTION, JSON_REPORT } from "../table.ts";
import { targetOptions } from "../target-flags.ts";

export function execute(line: CommandLine): boolean {
  const subject = line.get(EXPLAIN);
  if (subject === undefined && line.has(FUNCTION)) throw new UsageError(`${FUNCTION.name} goes with ${EXPLAIN.name}`);
  const input = readSoleInput(line, "a value to explain goes after --explain");
  if (subject === undefined) {
    const report = uniformity(input.bytes, targetOptions(line));
    if (line.has(JSON_REPORT)) printJson(report);
    else print(printUniformity(report));
    return true;
  }
  const lineNumber = /^line:(\d+)$/.exec(subject)?.[1];
  const options = { ...targetOptions(line), function: line.get(FUNCTION)?.replace(/^@/, "") };
  const explanations = explain(input.bytes, lineNumber === undefined ? subject : Number(lineNumber), options);
  if (line.has(JSON_REPORT)) printJson({ explanations });
  else print(printable(printExplanations(explanations, input.name)));
  return true;
}
