import { WavecError } from "../error.ts";
import type { Module } from "./module.ts";
import { TextModule } from "./text/text-module.ts";

/** What else people hand to a compiler, by its first bytes. */
const OTHER_FORMATS: [magic: number[], message: string, hint: string][] = [
  [[0x42, 0x43, 0xc0, 0xde], "LLVM bitcode is not supported", "convert it to text with llvm-dis"],
  [[0x7f, 0x45, 0x4c, 0x46], "this is an ELF file, not LLVM IR", "wavec disasm reads it"],
  [[0xff, 0xfe], "this file is in UTF-16", "save it as UTF-8"],
  [[0xfe, 0xff], "this file is in UTF-16", "save it as UTF-8"],
];

/** Indexes a module of LLVM IR. */
export function readModule(source: string | Uint8Array): Module {
  if (typeof source !== "string") {
    for (const [magic, message, hint] of OTHER_FORMATS) {
      if (magic.every((byte, i) => source[i] === byte)) throw new WavecError(message, {}, hint);
    }
  }
  return new TextModule(source);
}
