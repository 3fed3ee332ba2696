import { assembleObject } from "./assemble.ts";
import type { ObjectFile } from "./elf.ts";
import { writeRelocatable } from "./elf-writer.ts";
import { link } from "./linker.ts";
import type { Program } from "./program.ts";
import { writeAssembly } from "./program-assembly.ts";
import { objectOf } from "./program-object.ts";

export { type AssembleOptions, assemble } from "./assemble.ts";
export { type DisassembleOptions, disassemble } from "./disassemble.ts";
export { assembleInline } from "./inline-assembly.ts";
export { writeAssembly };

/** A module's own assembly may define and use any symbol, so a program that has some goes through the assembler. */
const build = (program: Program): ObjectFile =>
  program.assembly ? assembleObject(writeAssembly(program), program.target) : objectOf(program);

/** A relocatable ELF object. */
export const writeObject = (program: Program): Uint8Array => writeRelocatable(build(program));

/** A shared object that the runtime can load. */
export const writeCodeObject = (program: Program): Uint8Array => link(build(program));
