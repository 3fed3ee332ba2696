// `wavec stats`: what each function needs, and what limits its occupancy.

import { checkArgument, TEXT_OR_BYTES } from "../arguments.ts";
import { compile } from "../compile.ts";
import { WavecError } from "../error.ts";
import { textOf } from "../file-kinds.ts";
import { assemble } from "../object/assemble.ts";
import { isElf } from "../object/elf-reader.ts";
import type { CompileOptions } from "../options.ts";
import type { FunctionStats } from "./function-stats.ts";
import { statsOfObject } from "./object-stats.ts";

export interface StatsOptions extends CompileOptions {
  /** What an input that is not ELF holds. The default is "ir", as text or bitcode. */
  language?: "ir" | "assembly";
}

/** Of LLVM IR, which it compiles; of assembly; or of an object or code object from any compiler. */
export function stats(input: string | Uint8Array, options: StatsOptions = {}): FunctionStats[] {
  checkArgument("the input", input, TEXT_OR_BYTES);
  const { language = "ir", ...rest } = options;
  try {
    if (typeof input !== "string" && isElf(input)) return statsOfObject(input, options.features);
    if (language === "assembly") return statsOfAssembly(input, options);
    return compile(input, { ...rest, filetype: "obj", stats: true }).stats!;
  } catch (error) {
    if (error instanceof WavecError) error.file ??= options.file;
    throw error;
  }
}

function statsOfAssembly(input: string | Uint8Array, { cpu, features }: StatsOptions): FunctionStats[] {
  const text = textOf(input);
  const lines = new Map<string, number>();
  const onInstruction = (section: string, offset: number, line: number) => void lines.set(`${offset} ${section}`, line);
  const object = assemble(text, { cpu, features, onInstruction });
  return statsOfObject(object, features, (section, offset) => lines.get(`${offset} ${section}`) ?? 0);
}
