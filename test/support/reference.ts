import { readFileSync, writeFileSync } from "node:fs";
import { SectionFlag } from "../../src/object/elf.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { llvm, scratchPath } from "./environment.ts";

/** The code object that lld links from an object. */
export function lldCodeObject(object: Uint8Array): Buffer {
  const [input, output] = [scratchPath("linked.o"), scratchPath("linked.hsaco")];
  writeFileSync(input, object);
  llvm("ld.lld", ["-shared", input, "-o", output]);
  return readFileSync(output);
}

/** The code object that llc and lld make from IR. `flags` are llc's, such as `-mcpu=gfx900`. */
export const llcCodeObject = (source: string | Uint8Array, flags: string[]): Buffer =>
  lldCodeObject(llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", "-filetype=obj", ...flags, "-o", "-"], source));

/** The code and the kernel descriptors of an object, by section, in hex. */
export function loadedBytes(object: Uint8Array): Record<string, string> {
  const sections = readElf(object).sections.filter(
    ({ name, flags }) => flags & SectionFlag.Execute || name === ".rodata",
  );
  return Object.fromEntries(sections.map(({ name, bytes }) => [name, Buffer.from(bytes).toString("hex")]));
}
