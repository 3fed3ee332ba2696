import assert from "node:assert/strict";
import { test } from "node:test";
import { compileInput } from "../../src/cli/compile-flags.ts";
import { CommandLine } from "../../src/cli/flags.ts";
import { COMMANDS } from "../../src/cli/table.ts";

const source = (attributes = "", after = "") => `define amdgpu_kernel void @k() ${attributes} { ret void }\n${after}`;

function assembly(flags, text = source()) {
  const line = new CommandLine(`-mcpu=gfx1100 ${flags}`.trim().split(" "), COMMANDS[0].flags);
  assert.deepEqual(line.inputs, []);
  return compileInput({ bytes: Buffer.from(text), name: "k.ll" }, line, "asm").output;
}

test("flags that can't change the result leave the code as it is", () => {
  for (const flags of [
    "-amdgpu-internalize-symbols -amdgpu-early-inline-all=true -amdgpu-function-calls=false --lsr-drop-solution=1",
    "-enable-no-nans-fp-math -amdgpu-use-amdgpu-trackers -amdgpu-sched-strategy=max-ilp -mattr=-real-true16",
    "-relocation-model=static -code-model small -function-sections -data-sections -trap-unreachable",
    "-march=amdgcn -frame-pointer=none -asm-verbose=0 -amdgpu-kernarg-preload-count=16",
  ])
    assert.equal(assembly(flags), assembly(""), flags);
});

test("the denormal flags apply to functions that have no such attribute", () => {
  const modes = (...given) =>
    assembly(...given)
      .match(/(?<=float_denorm_mode_\w+ )\d/g)
      .join();
  assert.equal(modes("-denormal-fp-math-f32=preserve-sign"), "0,3");
  assert.equal(modes("-denormal-fp-math=preserve-sign"), "0,0");
  assert.equal(modes("-denormal-fp-math=preserve-sign", source('"denormal-fp-math"="ieee,ieee"')), "3,3");
});

test("the code object version applies to a module that names none", () => {
  const named = source("", '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}');
  assert.match(assembly("--amdhsa-code-object-version=4"), /amdhsa_code_object_version 4/);
  assert.match(assembly("--amdhsa-code-object-version=4", named), /amdhsa_code_object_version 5/);
});

test("other flags and values are errors", () => {
  assert.throws(() => assembly("-function-section"), { hint: "did you mean -function-sections?" });
  assert.throws(() => assembly("-stop-after=isel"), /unknown flag -stop-after/);
  assert.throws(() => assembly("-float-abi=soft"), { hint: "it takes default, hard" });
  assert.throws(() => assembly("-amdhsa-code-object-version=3"), { hint: "it takes 4, 5, 6" });
});
