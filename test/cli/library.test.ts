// What JavaScript lets a caller get wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, check, compare, compile, disassemble, run, stats, uniformity } from "../../src/index.ts";

const SOURCE = "define amdgpu_kernel void @k() { ret void }";
const LAUNCH = { kernel: "k", grid: [1], workgroup: [1], args: [] };

test("a wrong argument is a WavecError that names it", () => {
  const result = compile(SOURCE, { cpu: "gfx900", filetype: "hsaco" });
  for (const [call, message] of [
    [() => compile("kernels/k.ll", { cpu: "gfx900" }), /this is a file's name/],
    [() => compile(Promise.resolve(SOURCE)), /source must be a string or a Uint8Array, but is .*Promise/],
    [() => compile(SOURCE, "gfx900"), /options must be an object, but is "gfx900"/],
    [() => compile(SOURCE, { cpu: 900 }), /cpu must be a string, but is 900/],
    [() => compile(SOURCE, { cpu: "gfx900", maxVgprs: "64" }), /maxVgprs must be an integer/],
    [() => compile(SOURCE, { filetype: "exe" }), /filetype must be one of asm, obj, hsaco/],
    [() => assemble(undefined, { cpu: "gfx900" }), /but is undefined/],
    [() => uniformity(null), /but is null/],
    [() => run(result.output, LAUNCH, { seed: -1 }), /seed must be/],
    ...[run, check, stats, disassemble, compare].map((use) => [() => use(result), /all that compile returned/]),
  ]) {
    assert.throws(call, { name: "WavecError", message });
  }
});
