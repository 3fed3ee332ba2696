import assert from "node:assert/strict";
import { compile } from "../../src/index.ts";
import { llvm } from "../support/environment.ts";

export const MESA = "amdgcn-mesa-mesa3d";
export const PAL = "amdgcn-amd-amdpal";

export const assemblyOf = (source, cpu, triple = PAL) => compile(source, { cpu, triple, verify: true }).output;
export const objectOf = (source, cpu, triple = PAL) =>
  compile(source, { cpu, triple, verify: true, filetype: "obj" }).output;

export const llc = (source, cpu, triple = PAL, filetype = "asm") =>
  llvm("llc", [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-filetype=${filetype}`, "-o", "-"], source);

/** The instructions that match, without comments. */
export const linesOf = (assembly, pattern = /^[a-z]/) =>
  String(assembly)
    .split("\n")
    .filter((line) => line.startsWith("\t"))
    .map((line) => line.replace(/;.*/, "").trim().replace(/ +/g, " "))
    .filter((line) => pattern.test(line));

export function assertRefused(source, cpu, message, triple = PAL) {
  assert.throws(
    () => assemblyOf(source, cpu, triple),
    (error) => error.name === "WavecError" && error.line > 0 && message.test(error.message),
    `${cpu} should refuse it with ${message}`,
  );
}
