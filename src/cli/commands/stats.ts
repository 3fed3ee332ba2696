import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { WavecError } from "../../error.ts";
import { compareStats } from "../../report/compare-stats.ts";
import type { FunctionStats } from "../../report/function-stats.ts";
import { stats } from "../../report/stats.ts";
import { printComparison, printStats } from "../../report/stats-text.ts";
import { compileOptions } from "../compile-flags.ts";
import {
  ASSEMBLY_EXTENSION,
  type Input,
  isFolder,
  print,
  printError,
  printJson,
  readInput,
  readSoleInput,
} from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { formatError, printable } from "../messages.ts";
import { fileError, hasColour, Stream } from "../streams.ts";
import { JSON_REPORT } from "../table.ts";

const CODE_EXTENSION = /\.(ll|bc|s|asm|o|co|hsaco)$/i;

interface Side {
  functions: FunctionStats[];
  /** The files of a folder that could not be read or compiled. */
  failed: string[];
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" });
  } catch (error) {
    throw fileError("read", folder, error);
  }
}

function statsOf({ name, bytes }: Input, line: CommandLine): FunctionStats[] {
  return stats(bytes, {
    ...compileOptions(line),
    file: name,
    language: ASSEMBLY_EXTENSION.test(name) ? "assembly" : "ir",
  });
}

/** A function is named after its file without the extension, so that `a.ll` pairs with `a.o` of another folder. */
function readFolder(folder: string, line: CommandLine): Side {
  const files = filesIn(folder)
    .filter((name) => CODE_EXTENSION.test(name))
    .sort();
  if (files.length === 0) throw new WavecError("this folder has no IR, assembly or objects", { file: folder });
  const stemOf = (name: string): string => name.replace(CODE_EXTENSION, "");
  const uses = new Map<string, number>();
  for (const name of files) uses.set(stemOf(name), (uses.get(stemOf(name)) ?? 0) + 1);

  const side: Side = { functions: [], failed: [] };
  for (const name of files) {
    const path = join(folder, name);
    const label = uses.get(stemOf(name)) === 1 ? stemOf(name) : name;
    try {
      for (const each of statsOf(readInput(path), line))
        side.functions.push({ ...each, name: `${label}:${each.name}` });
    } catch (error) {
      if (!(error instanceof WavecError) || error instanceof UsageError) throw error;
      printError(formatError(error, hasColour(Stream.Error)));
      side.failed.push(path);
    }
  }
  return side;
}

function readSide(path: string | undefined, line: CommandLine): Side {
  if (path !== undefined && isFolder(path)) return readFolder(path, line);
  return { functions: statsOf(path === undefined ? readSoleInput(line) : readInput(path), line), failed: [] };
}

export function execute(line: CommandLine): boolean {
  const { inputs } = line;
  if (inputs.length > 2) throw new UsageError("stats takes one input, or two to compare");
  if (inputs.length === 2 && inputs.every((path) => existsSync(path)) && isFolder(inputs[0]) !== isFolder(inputs[1]))
    throw new UsageError("a folder can be compared only with a folder");
  const first = readSide(inputs[0], line);
  if (inputs.length < 2) {
    if (line.has(JSON_REPORT)) printJson(first);
    else print(printable(printStats(first.functions)) || "no function is defined\n");
    return first.failed.length === 0;
  }
  const second = readSide(inputs[1], line);
  const comparison = compareStats(first.functions, second.functions);
  const failed = [...first.failed, ...second.failed];
  if (line.has(JSON_REPORT)) printJson({ ...comparison, failed });
  else print(printable(printComparison(comparison)));
  return failed.length === 0;
}
