// `-Rpass`: remarks on standard error, laid out as errors are.
import type { Remark, RemarkPlace } from "../report/remarks.ts";
import { printError } from "./files.ts";
import { type CommandLine, UsageError } from "./flags.ts";
import { formatError } from "./messages.ts";
import { hasColour, Stream } from "./streams.ts";
import { REMARKS } from "./table.ts";

/** The kinds of remark that the flag asks for. */
export function remarkPattern(line: CommandLine): RegExp {
  const pattern = line.get(REMARKS) ?? "";
  try {
    return new RegExp(pattern);
  } catch {
    throw new UsageError(`${REMARKS.name} takes a regular expression, not "${pattern}"`);
  }
}

export function printRemarks(remarks: readonly Remark[], file: string): void {
  const format = (place: RemarkPlace, label: string, message: string, hint?: string): string => {
    const origin = place.source ? ` (${place.source.file}:${place.source.line})` : "";
    return formatError({ ...place, file, message: message + origin, hint }, hasColour(Stream.Error), label);
  };
  for (const remark of remarks) {
    const message = `in @${remark.function}: ${remark.message} [${REMARKS.name}=${remark.kind}]`;
    printError(format(remark, "remark", message, remark.hint));
    for (const note of remark.notes) printError(format(note, "note", note.message));
  }
}
