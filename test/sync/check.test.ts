import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { check } from "../../src/check/index.ts";
import { WavecError } from "../../src/error.ts";
import { assemble } from "../../src/object/index.ts";
import { corpusPath, llvm, needsLlvm, needsLlvmAndCorpus } from "../support/environment.ts";
import { llcCodeObject } from "../support/reference.ts";

const EARLY_USE = `copy:
  global_load_b32 v1, v0, s[0:1]
  s_cbranch_scc1 .Lskip
  s_waitcnt vmcnt(0)
.Lskip:
  global_store_b32 v0, v1, s[2:3]
  s_endpgm
`;
const cpu = "gfx1100";

test("a finding on one path names both instructions, their lines and the fix", () => {
  assert.deepEqual(
    check(EARLY_USE, { cpu }).findings.map((finding) => finding.message),
    [
      "copy: `global_store_b32 v0, v1, s[2:3]` on line 6 comes too soon after `global_load_b32 v1, v0, s[0:1]` " +
        "on line 2: v1 may not have arrived yet; put `s_waitcnt vmcnt(0)` before it",
    ],
  );
});

test("text as editors save it gives the same findings", () => {
  const saved = new TextEncoder().encode(`\ufeff${EARLY_USE.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`);
  assert.deepEqual(check(saved, { cpu }), check(EARLY_USE, { cpu }));
});

test("an object and a code object name their own chip, and findings have offsets", () => {
  for (const filetype of ["obj", "hsaco"] as const) {
    const [{ first, second }] = check(assemble(EARLY_USE, { cpu, filetype })).findings;
    assert.deepEqual([first.offset, second.offset], [0, 16]);
  }
});

test("data that no path reaches isn't read as code", () => {
  const result = check("s_branch .Lend\n.long 0xffffffff, 0xffffffff\n.Lend:\ns_endpgm", { cpu });
  assert.deepEqual(result, { findings: [], functions: 1, instructions: 2 });
});

test("a long jump is followed", () => {
  const text = `global_load_b32 v1, v0, s[0:1]
    s_getpc_b64 s[4:5]
  .Lpc:
    s_add_u32 s4, s4, (.Lfar-.Lpc)&4294967295
    s_addc_u32 s5, s5, (.Lfar-.Lpc)>>32
    s_setpc_b64 s[4:5]
    .fill 100, 4, 0xffffffff
  .Lfar:
    v_mov_b32 v2, v1
    s_endpgm`;
  assert.deepEqual(
    check(text, { cpu }).findings.map(({ second }) => second.line),
    [9],
  );
});

test("a function that returns is held to the call ABI", () => {
  const linesFound = (text: string) => check(text, { cpu }).findings.map(({ second }) => second.line);
  assert.deepEqual(linesFound("v_mov_b32 v0, v1\ns_waitcnt 0\ns_setpc_b64 s[30:31]"), [1]);
  assert.deepEqual(linesFound("s_waitcnt 0\nds_load_b32 v0, v0\ns_setpc_b64 s[30:31]"), [3]);
  assert.deepEqual(linesFound("s_waitcnt 0\nds_load_b32 v0, v0\ns_waitcnt 0\ns_setpc_b64 s[30:31]"), []);
});

test("gfx1250's VGPR banks tell registers of one number apart", () => {
  const text = (bank: number) => `s_set_vgpr_msb 0x40
    ds_load_b32 v1, v0
    s_set_vgpr_msb ${bank}
    v_mov_b32 v2, v1
    s_endpgm`;
  assert.deepEqual(check(text(0), { cpu: "gfx1250" }).findings, []);
  assert.match(check(text(1), { cpu: "gfx1250" }).findings[0].reason, /^v257 /);
});

test("a target ID's settings count", () => {
  const text = "s_load_dword s4, s[0:1], 0x0\ns_load_dword s0, s[2:3], 0x0\ns_endpgm";
  assert.equal(check(text, { cpu: "gfx900:xnack+" }).findings[0].rule, "scalar-replay");
  assert.deepEqual(check(text, { cpu: "gfx900:xnack-" }).findings, []);
});

for (const [name, input, options, message] of [
  ["another chip's object", assemble("s_endpgm", { cpu }), { cpu: "gfx900" }, /code for gfx1100, not for gfx900/],
  ["bytes that are no instruction", "s_nop 0\n.long 0xffffffff", { cpu }, /\.text\+0x4: no instruction of gfx1100/],
  ["a branch to nowhere", "s_branch 100", { cpu }, /leaves the section/],
  ["a file without code", "", { cpu }, /no code/],
  ["a cut-off object", assemble("s_endpgm", { cpu }).subarray(0, 80), {}, /damaged/],
]) {
  test(`${name} is an error`, () => {
    assert.throws(
      () => check(input, { ...options, file: "in.s" }),
      (error) => error instanceof WavecError && error.file === "in.s" && message.test(error.message),
    );
  });
}

const CALLS = `
  define internal float @root(ptr addrspace(1) %p) noinline {
    %x = load float, ptr addrspace(1) %p
    %y = call float @llvm.sqrt.f32(float %x)
    ret float %y
  }
  define amdgpu_kernel void @main(ptr addrspace(1) %p, float %d) {
    %y = call float @root(ptr addrspace(1) %p)
    %z = fdiv float %y, %d
    store float %z, ptr addrspace(1) %p
    ret void
  }`;

for (const chip of ["gfx700", "gfx900", "gfx942", "gfx1010", "gfx1100", "gfx1201", "gfx1250"]) {
  test(`llc's calls for ${chip} have no finding`, needsLlvm, () => {
    const { findings, functions } = check(llcCodeObject(CALLS, [`-mcpu=${chip}`]));
    assert.deepEqual({ findings, functions }, { findings: [], functions: 2 });
  });
}

for (const chip of ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"]) {
  test(`llc's kernels for ${chip} have no finding until their waits are deleted`, needsLlvmAndCorpus, () => {
    const names = readdirSync(corpusPath("kernels")).filter((name) => name.endsWith(".ll"));
    for (const name of names.filter((_, index) => index % 4 === 0)) {
      const text = String(llvm("llc", [`-mcpu=${chip}`], readFileSync(corpusPath("kernels", name))));
      assert.deepEqual(check(text).findings, [], name);
      assert.notEqual(check(text.replace(/^\ts_wait.*$/gm, "")).findings.length, 0, name);
    }
  });
}
