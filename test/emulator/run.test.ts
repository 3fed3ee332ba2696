import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseLaunches, run } from "../../src/emulator/index.ts";
import { corpusPath, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { llcCodeObject } from "../support/reference.ts";
import { kernelOf, runKernel } from "./support.ts";

test("fresh registers, LDS and scratch are noise that the seed decides", () => {
  const code = `ds_load_b32 v2, v9; scratch_load_b32 v3, off, off; v_mov_b32 v4, s20; s_waitcnt vmcnt(0) lgkmcnt(0)
    global_store_b128 v9, v[1:4], s[4:5]`;
  const codeObject = kernelOf("gfx1100", code, { lds: 4, scratch: 4 });
  const [first, again, other] = [1, 1, 2].map((seed) => runKernel(codeObject, { count: 4, seed }).words);
  assert.deepEqual(first, again);
  for (const [index, word] of first.entries()) assert.ok(word !== 0 && word !== other[index]);
});

test("the seed decides the order of waves", () => {
  const codeObject = kernelOf("gfx1100", "v_mov_b32 v1, s2; global_store_b32 v9, v1, s[4:5]");
  const winners = Array.from({ length: 8 }, (_, seed) => runKernel(codeObject, { groups: 8, seed }).words[0]);
  assert.ok(new Set(winners).size > 2);
});

test("the cost model", () => {
  const cost = (code, groups) => runKernel(kernelOf("gfx1100", code), { groups });
  // A scalar load that answers after 40 cycles, one instruction under it, the wait and the end.
  const empty = cost("");
  assert.deepEqual([empty.instructions, empty.cycles], [3, 42]);
  assert.equal(cost("", 3).cycles, 126);
  const rows = [
    ["v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 0", 1, 1],
    ["v_rcp_f32 v1, v0; v_mul_lo_u32 v2, v0, v0; v_add_f64 v[4:5], 0, 0; s_mul_i32 s8, 1, 1", 4, 13],
    ["s_nop 5; s_delay_alu 1; s_clause 1", 0, 6],
    ["s_branch 0; s_cbranch_execz 0", 2, 9],
    ["global_load_b32 v1, v9, s[4:5]; global_load_b32 v2, v9, s[4:5]; s_waitcnt vmcnt(1)", 2, 321],
    ["ds_swizzle_b32 v1, v0; s_waitcnt lgkmcnt(0)", 1, 33],
  ];
  for (const [code, ...expected] of rows) {
    const { instructions, cycles } = cost(code);
    assert.deepEqual([instructions - empty.instructions, cycles - empty.cycles], expected, code);
  }
});

test("a hang says where each wave is", () => {
  const codeObject = kernelOf("gfx1100", "v_cmp_eq_u32 vcc_lo, 0, v0; spin:; s_cbranch_vccnz spin; s_barrier");
  assert.throws(
    () => runKernel(codeObject, { items: 64, stepLimit: 10000 }),
    ({ name, message }) => {
      assert.equal(name, "WavecError");
      assert.match(message, /has not ended after 10000 steps/);
      assert.match(message, /at 0x\w+ \(k\+0x14\): wave 0 of work-group 0\n.*at the barrier before .*: wave 1 of/);
      return true;
    },
  );
});

test("what can't be run stops the run by name", () => {
  const stops = (code, message) =>
    assert.throws(() => runKernel(kernelOf("gfx1100", code)), { name: "WavecError", message });
  stops("s_rfe_b64 s[8:9]", /no meaning for s_rfe_b64/);
  stops("s_trap 2", /the kernel trapped/);
  stops(".long -1", /no instruction of gfx1100/);
  stops("s_mov_b64 s[8:9], 0; s_setpc_b64 s[8:9]", /outside the code/);
  assert.equal(runKernel(kernelOf("gfx1100", "s_branch 1; s_rfe_b64 s[8:9]")).passed, true);
});

test("a trace shows each instruction and its result", () => {
  const lines = [];
  runKernel(kernelOf("gfx1100", ""), { items: 3, trace: (line) => lines.push(line) });
  assert.equal(lines.length, 4);
  assert.match(lines[1], /^wave 0 of work-group 0: `v_lshlrev_b32_e32 v9, 2, v0` at 0x\w+ -> \[0 4 8\]$/);
});

test("a code object that changes between launches is read again", () => {
  const storing = (value) => kernelOf("gfx1100", `v_mov_b32 v1, ${value}; global_store_b32 v9, v1, s[4:5]`);
  const codeObject = storing(1);
  assert.equal(runKernel(codeObject).words[0], 1);
  codeObject.set(storing(2));
  assert.equal(runKernel(codeObject).words[0], 2);
});

test("an unlinked object runs, even with absolute addresses and LDS symbols", () => {
  const code = `s_mov_b32 s8, table@abs32@lo+4; s_mov_b32 s9, table@abs32@hi+4; s_load_b32 s8, s[8:9], 0; s_waitcnt lgkmcnt(0)
    v_mov_b32 v1, s8; v_mov_b32 v2, second@abs32@lo; ds_store_b32 v2, v1; global_store_b64 v9, v[1:2], s[4:5]
    .amdgpu_lds first, 4, 4; .amdgpu_lds second, 4, 16; .rodata; .p2align 2; table:; .long 1, 42; .text`;
  const { words, passed } = runKernel(kernelOf("gfx1100", code, { filetype: "obj" }));
  assert.deepEqual([words[0], words[1] % 16, passed], [42, 0, true]);
});

const GEOMETRY = `
  @calls = addrspace(1) global i32 100
  define amdgpu_kernel void @k(ptr addrspace(1) %out) {
    %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
    %offset.at = getelementptr i8, ptr addrspace(4) %hidden, i32 48
    %offset = load i32, ptr addrspace(4) %offset.at
    %x = call i32 @llvm.amdgcn.workitem.id.x()
    %y = call i32 @llvm.amdgcn.workitem.id.y()
    %group = call i32 @llvm.amdgcn.workgroup.id.y()
    %first = mul i32 %group, 2
    %row = add i32 %first, %y
    %at = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %row, i32 %x
    %value = add i32 %row, %offset
    store i32 %value, ptr addrspace(1) %at
    %before = atomicrmw add ptr addrspace(1) @calls, i32 1 monotonic
    %after = add i32 %before, 1
    %last = getelementptr i32, ptr addrspace(1) %out, i32 9
    %most = atomicrmw max ptr addrspace(1) %last, i32 %after monotonic
    ret void
  }`;

test("a partial work-group, the global offset, and a variable that starts afresh", needsLlvm, () => {
  const expect = [10, 10, 10, 11, 11, 11, 12, 12, 12, 109];
  const launch = {
    kernel: "k",
    grid: [3, 3],
    workgroup: [3, 2],
    offset: [0, 10],
    args: [{ buffer: "i32", count: 10, expect }],
  };
  for (const cpu of ["gfx600", "gfx700", "gfx803", "gfx90a", "gfx1010", "gfx1201", "gfx1250"]) {
    const codeObject = llcCodeObject(GEOMETRY, [`-mcpu=${cpu}`]);
    for (const { findings, mismatches } of [run(codeObject, launch), run(codeObject, launch)]) {
      assert.deepEqual([...findings, ...mismatches], [], cpu);
    }
  }
});

test("llc's division is correctly rounded across the whole range", needsLlvm, () => {
  const rows = [
    ["float", "f32", Math.fround, [-149, -140, -127, -126, -110, -103, -40, -1, 0, 23, 95, 126, 127]],
    ["double", "f64", Number, [-1074, -1050, -1023, -1022, -1000, -969, -300, 0, 53, 767, 996, 1022, 1023]],
  ];
  for (const [type, element, round, exponents] of rows) {
    const source = `
      define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
        %i = call i32 @llvm.amdgcn.workgroup.id.x()
        %j = call i32 @llvm.amdgcn.workitem.id.x()
        %a.at = getelementptr ${type}, ptr addrspace(1) %in, i32 %i
        %b.at = getelementptr ${type}, ptr addrspace(1) %in, i32 %j
        %a = load ${type}, ptr addrspace(1) %a.at
        %b = load ${type}, ptr addrspace(1) %b.at
        %q = fdiv ${type} %a, %b
        %at = getelementptr [64 x ${type}], ptr addrspace(1) %out, i32 %i, i32 %j
        store ${type} %q, ptr addrspace(1) %at
        ret void
      }`;
    const values = [
      0,
      -0,
      Infinity,
      NaN,
      ...exponents.flatMap((power) =>
        [1, -1.5, 1.1, 2 - 2 ** (element === "f32" ? -23 : -52)].map((x) => round(x * 2 ** power)),
      ),
    ];
    const data = Array.from({ length: 64 }, (_, index) => values[index] ?? index);
    const expect = data.flatMap((a) => data.map((b) => round(a / b)));
    const args = [
      { buffer: element, count: 4096, expect },
      { buffer: element, data },
    ];
    const { mismatches } = run(llcCodeObject(source, ["-mcpu=gfx1100"]), {
      kernel: "k",
      grid: [4096],
      workgroup: [64],
      args,
    });
    assert.deepEqual(mismatches, []);
  }
});

for (const cpu of ["gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"]) {
  test(`llc's code for ${cpu} gives the corpus's values`, needsLlvmAndCorpus, () => {
    for (const name of ["bfs", "div64", "histogram", "orbit-f64", "softmax"]) {
      const codeObject = llcCodeObject(readFileSync(corpusPath("kernels", `${name}.ll`)), [`-mcpu=${cpu}`]);
      for (const launch of parseLaunches(readFileSync(corpusPath("kernels", `${name}.launch.json`), "utf8"))) {
        const { findings, mismatches } = run(codeObject, launch);
        assert.deepEqual([...findings, ...mismatches], [], name);
      }
    }
  });
}
