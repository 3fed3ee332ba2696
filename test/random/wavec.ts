import assert from "node:assert/strict";
import { check, compile } from "../../src/index.ts";
import { llvm } from "../support/environment.ts";
import { loadedBytes } from "../support/reference.ts";
import type { Compiler } from "./trial.ts";

/** The static check sees the paths that the launch doesn't take. */
export const wavec: Compiler = (source, settings) => {
  const filetype = settings.triple?.endsWith("amdpal") ? "obj" : "hsaco";
  const { output } = compile(source, { ...settings, filetype, verify: true });
  const [finding] = check(output, { features: settings.features }).findings;
  if (finding) throw new Error(`${finding.rule} in ${finding.message}`);
  return output;
};

/** LLVM's assembler refuses operands that the chip can't have, which the emulator would run. */
export const wavecAndLlvmMc: Compiler = (source, settings) => {
  const flags = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${settings.cpu}`, `-mattr=${settings.features ?? ""}`];
  const theirs = llvm("llvm-mc", [...flags, "-filetype=obj", "-o", "-"], compile(source, settings).output);
  const ours = compile(source, { ...settings, filetype: "obj" }).output;
  assert.deepEqual(loadedBytes(ours), loadedBytes(theirs), "the object differs from llvm-mc's");
  return wavec(source, settings);
};
