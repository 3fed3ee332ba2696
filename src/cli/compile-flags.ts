import { compile } from "../compile.ts";
import type { CompileOptions, FileType } from "../options.ts";
import { PASS_NAMES } from "../pipeline.ts";
import { defaultOutput, elfTypeOf, type Input, printError } from "./files.ts";
import { type CommandLine, requireChoice } from "./flags.ts";
import { printRemarks, remarkPattern } from "./remarks.ts";
import * as table from "./table.ts";
import { targetOptions } from "./target-flags.ts";

const EXTENSIONS = { asm: ".s", obj: ".o", hsaco: ".hsaco" };

export function compiledType(line: CommandLine): FileType {
  const filetype = line.get(table.COMPILED_TYPE) ?? elfTypeOf(line.get(table.OUTPUT)) ?? "asm";
  return filetype === "null" ? "obj" : (filetype as FileType);
}

/** Where an input's code goes without `-o`; null if the flags ask for none. */
export const outputBeside = (path: string, line: CommandLine): string | null =>
  line.get(table.COMPILED_TYPE) === "null"
    ? null
    : defaultOutput({ path }, /\.(ll|bc)$/i, EXTENSIONS[compiledType(line)]);

function timeTable(times: Map<string, number>): string {
  const total = [...times.values()].reduce((sum, ms) => sum + ms, 0);
  const row = ([pass, ms]: [string, number]): string =>
    `${ms.toFixed(2).padStart(10)} ms ${((100 * ms) / total).toFixed(1).padStart(6)}%  ${pass}\n`;
  return [...times, ["total", total] as [string, number]].map(row).join("");
}

export function printedPasses(line: CommandLine): string[] {
  const printed = line.get(table.PRINT_AFTER)?.split(",") ?? [];
  for (const pass of printed) requireChoice(table.PRINT_AFTER, pass, PASS_NAMES);
  return printed;
}

/** The flags that decide what code is made. */
export function compileOptions(line: CommandLine): CompileOptions {
  return {
    ...targetOptions(line),
    triple: line.get(table.TRIPLE),
    optimize: line.integer(table.OPTIMIZE),
    fpContract: line.get(table.FP_CONTRACT) as CompileOptions["fpContract"],
    denormals: line.get(table.DENORMALS) as CompileOptions["denormals"],
    denormals32: line.get(table.DENORMALS_32) as CompileOptions["denormals32"],
    codeObjectVersion: line.integer(table.CODE_OBJECT_VERSION),
    maxVgprs: line.integer(table.MAX_VGPRS),
    maxSgprs: line.integer(table.MAX_SGPRS),
  };
}

/** Compiles as the flags say, and prints on standard error what they ask to see. */
export function compileInput(
  input: Input,
  line: CommandLine,
  filetype: CompileOptions["filetype"],
  more: Pick<CompileOptions, "map"> = {},
) {
  const printed = printedPasses(line);
  const remarked = remarkPattern(line);
  const printsAll = line.has(table.PRINT_AFTER_ALL);
  const times = new Map<string, number>();
  const observer: CompileOptions["observer"] = {};
  if (printsAll || printed.length > 0) {
    observer.printAfter = (pass) => printsAll || printed.includes(pass);
    observer.print = (text) => printError(text.endsWith("\n") ? text : `${text}\n`);
  }
  if (line.has(table.TIME_PASSES)) observer.time = (pass, ms) => void times.set(pass, (times.get(pass) ?? 0) + ms);

  const result = compile(input.bytes, {
    ...compileOptions(line),
    ...more,
    filetype,
    remarks: line.has(table.REMARKS),
    verify: line.has(table.VERIFY),
    file: input.name,
    observer,
  });
  result.remarks = result.remarks?.filter(({ kind }) => remarked.test(kind));
  if (result.remarks) printRemarks(result.remarks, input.name);
  if (times.size > 0) printError(timeTable(times));
  return result;
}
