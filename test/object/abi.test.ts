import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile, run } from "../../src/index.ts";
import { sampleModules } from "../support/corpus.ts";
import { llvm, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { abiDifferences } from "./abi.ts";

const ours = (source, cpu) => compile(source, { cpu, filetype: "obj", verify: true }).output;
const theirs = (source, cpu) => llvm("llc", [`-mcpu=${cpu}`, "-filetype=obj"], source);
const differences = (source, cpu) => abiDifferences(source, ours(source, cpu), theirs(source, cpu));

const preloading = (more, body) => `
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b${more}) #0 {
${body}
  %wideA = zext i8 %a to i32
  %wideB = zext i16 %b to i32
  %product = mul i32 %wideA, %wideB
  %sum = add i32 %product, %c
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-lds-kernel-id" }`;

const SIZE = "  %c = zext i16 %size to i32";
const READ_SIZE = `
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %at
${SIZE}`;
const HIDDEN = ["i32 %x", "i32 %y", "i32 %z", "i16 %size"].map((each) =>
  each.replace(/(\w+) /, ', $1 inreg "amdgpu-hidden-argument" '),
);

/** Each adds 5 to the product, and needs this many loads once it is past its prologue. */
const PRELOADING = [
  ["an argument that is not inreg", preloading(", i32 %c", ""), [{ value: "u32", data: [5] }], 1],
  ["a hidden argument that it loads", preloading("", READ_SIZE), [], 0],
  ["hidden arguments as parameters", preloading(HIDDEN.join(""), SIZE), [], 0],
];

for (const [name, source, more, loads] of PRELOADING) {
  for (const cpu of ["gfx90a", "gfx942", "gfx1250", "gfx1100"]) {
    test(`a kernel with inreg arguments and ${name} on ${cpu}`, () => {
      const code = compile(source, { cpu, filetype: "hsaco", verify: true }).output;
      const args = [
        { buffer: "u32", count: 1, expect: [7 * 300 + 5] },
        { value: "u8", data: [7] },
        { value: "u16", data: [300] },
        ...more,
      ];
      const { passed, findings } = run(code, { kernel: "k", grid: [5], workgroup: [5], args });
      assert.deepEqual([passed, findings, check(code).findings], [true, [], []]);
      const body = compile(source, { cpu }).output.split("s_branch").at(-1);
      if (cpu !== "gfx1100") assert.equal(body.split("s_load").length - 1, loads);
    });
  }

  test(`a kernel with inreg arguments and ${name} is described as llc does`, needsLlvm, () => {
    assert.deepEqual(differences(source, "gfx942"), []);
  });
}

test("the prologue for old firmware loads what new firmware preloads", () => {
  const text = compile(PRELOADING[1][1], { cpu: "gfx942" }).output;
  const prologue = text.slice(text.indexOf("\ts_load"), text.indexOf("\ts_branch"));
  assert.deepEqual(prologue.match(/s_load.*/g), [
    "s_load_dwordx2 s[2:3], s[0:1], 0x0",
    "s_load_dwordx4 s[4:7], s[0:1], 0x8",
    "s_load_dwordx2 s[8:9], s[0:1], 0x18",
  ]);
  assert.match(text, /s_waitcnt.*lgkmcnt\(0\)\n\ts_branch .*\n\t.p2align 8\n/);
});

test("the comparison sees a changed float mode", needsLlvm, () => {
  const [, source] = PRELOADING[0];
  const changed = source.replace("#0 = {", '#0 = { "amdgpu-ieee"="false"');
  const found = abiDifferences(source, ours(changed, "gfx900"), theirs(source, "gfx900"));
  assert.deepEqual(found, [{ path: "descriptor/k/ieee_mode", ours: 0, theirs: 1 }]);
});

test("small modules of the corpus are described as llc does", needsLlvmAndCorpus, () => {
  const modules = ["apps", "shaders"].flatMap((folder) => sampleModules(folder, 5));
  const small = modules.filter(({ source }) => source.length < 20_000);
  assert.ok(small.length > 5);
  for (const { name, source } of small)
    assert.deepEqual(differences(String(source), /\.(gfx\w+)\./.exec(name)?.[1] ?? "gfx1100"), [], name);
});
