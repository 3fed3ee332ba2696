import { WavecError } from "../error.ts";
import { BitcodeModule, isBitcode } from "./bitcode/bitcode-module.ts";
import { MAX_SOURCE_BYTES } from "./limits.ts";
import type { Module } from "./module.ts";
import { TextModule } from "./text/text-module.ts";

/** What else people hand to a compiler, by its first bytes. */
const OTHER_FORMATS: [magic: number[], message: string, hint: string][] = [
  [[0x7f, 0x45, 0x4c, 0x46], "this is an ELF file, not LLVM IR", "wavec disasm reads it"],
  [[0xff, 0xfe], "this file is in UTF-16", "save it as UTF-8"],
  [[0xfe, 0xff], "this file is in UTF-16", "save it as UTF-8"],
];

/** Indexes a module of LLVM IR, as text or as bitcode. */
export function readModule(source: string | Uint8Array): Module {
  if (source.length > MAX_SOURCE_BYTES) throw new WavecError(`the input is larger than ${MAX_SOURCE_BYTES >> 20} MiB`);
  if (typeof source !== "string") {
    if (isBitcode(source)) return new BitcodeModule(source);
    for (const [magic, message, hint] of OTHER_FORMATS) {
      if (magic.every((byte, i) => source[i] === byte)) throw new WavecError(message, {}, hint);
    }
  }
  return new TextModule(source);
}
