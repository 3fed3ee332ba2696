// A program reaches only its own memory, also where the core does an access by itself; and launches have limits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, describeRun, run } from "../../src/index.ts";
import { kernelOf, runKernel } from "./support.ts";

const WAIT = "s_waitcnt vmcnt(0) lgkmcnt(0)";
const messagesOf = ({ findings }) => findings.map(({ message }) => message).join("\n");

test("a load that follows a good one is checked as strictly", () => {
  for (const [first, second, fault] of [
    ["global_load_b32 v1, v9, s[4:5]", "global_load_b32 v1, v9, s[4:5] offset:132", /lane 31 .* offset 256 of args/],
    ["global_load_b32 v1, v9, s[4:5]", "global_load_u8 v1, v9, s[4:5] offset:-1", /lane 0 .* offset -1 of args/],
    ["global_load_b32 v1, v9, s[4:5]", "s_add_u32 s5, s5, 1; global_load_b32 v1, v9, s[4:5]", /outside every buffer/],
    ["ds_load_b32 v1, v9", "ds_load_b32 v1, v9 offset:4", /lane 31 .* offset 128 of LDS/],
    ["ds_load_b32 v1, v9", "v_mov_b32 v9, 0x7fffffff; ds_load_b32 v1, v9", /offset 2147483647 of LDS/],
    ["scratch_load_b32 v1, off, off", "scratch_store_b32 v9, v1, off", /lane 4 writes .* offset 16 of scratch/],
    ["scratch_load_b32 v1, off, off", "s_mov_b32 s6, -4; scratch_load_b32 v1, off, s6", /offset -4 of scratch/],
  ]) {
    const code = kernelOf("gfx1100", `${first}; ${WAIT}; ${second}`, { lds: 128, scratch: 16 });
    assert.match(messagesOf(runKernel(code, { items: 32 })), fault, second);
  }
});

test("scratch is checked again once its pointer changes", () => {
  const load = `s_mov_b32 s6, 0; scratch_load_dword v1, off, s6; ${WAIT}`;
  const code = kernelOf("gfx942", `${load}; s_add_u32 flat_scratch_lo, flat_scratch_lo, 4; s_nop 4; ${load}`, {
    scratch: 16,
  });
  assert.match(messagesOf(runKernel(code)), /flat_scratch doesn't point/);
});

test("a launch sees nothing of the one before, and gives the same findings", () => {
  const dump = (from) => `${from}; ${WAIT}; global_store_b32 v9, v1, s[4:5]`;
  const sizes = { lds: 128, scratch: 16 };
  const writer = kernelOf("gfx1100", "v_mov_b32 v1, 77; ds_store_b32 v9, v1; scratch_store_b32 off, v1, off", sizes);
  for (const from of ["ds_load_b32 v1, v9", "scratch_load_b32 v1, off, off", "s_nop 0"]) {
    const reader = kernelOf("gfx1100", dump(from), sizes);
    const before = runKernel(reader, { items: 32 });
    runKernel(writer, { items: 32 });
    assert.deepEqual(runKernel(reader, { items: 32 }), before);
  }
  const careless = kernelOf("gfx1100", "s_branch 0; ds_load_b32 v1, v9; v_mov_b32 v2, v1", sizes);
  for (const _ of [1, 2, 3]) assert.match(messagesOf(runKernel(careless)), /may not have arrived/);
});

test("an indexed result that ends past the wave's registers is a finding", () => {
  const body = (index) => `s_set_gpr_idx_on ${index}, gpr_idx(DST); v_add_f64 v[2:3], 1.0, 1.0; s_set_gpr_idx_off`;
  assert.equal(messagesOf(runKernel(kernelOf("gfx900", body(12)))), "");
  assert.match(messagesOf(runKernel(kernelOf("gfx900", body(13)))), /it writes v16/);
});

test("names stay text, and are shown without control characters", () => {
  const name = '"); throw 1; //\x1b[31m\nok  \u202e';
  const quoted = [...Buffer.from(name)].map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("");
  const source = `define amdgpu_kernel void @"${quoted}"(ptr addrspace(1) %p) {
    store i32 1, ptr addrspace(1) %p ; \x1b[2J
    ret void
  }`;
  const { output, map } = compile(source, { cpu: "gfx1100", filetype: "hsaco", map: true });
  const launch = { kernel: name, grid: [1], workgroup: [1], args: [{ buffer: "i32", count: 0 }] };
  const result = run(output, launch, { map, profile: true });
  assert.equal(result.findings[0].symbol, name);
  const text = describeRun(launch, result, { source });
  assert.match(text, /^FAILED {2}"\); throw 1; \/\/\?\[31m\?ok {2}\?: .*\n.*\n {4}2 \| store i32 1/);
  assert.doesNotMatch(text, /[^ -~\n]|\nok/);
  assert.throws(() => run(output, { ...launch, name, kernel: "k" }), { message: /^[ -~]+$/ });
});

test("a launch with more waves than steps is refused before it runs", () => {
  const launch = { kernel: "k", grid: [2 ** 14, 2 ** 14], workgroup: [1, 1], args: [{ buffer: null }] };
  const trace = () => assert.fail("a wave ran");
  assert.throws(
    () => run(kernelOf("gfx1100", ""), launch, { trace }),
    /268435456 waves can't end within the step limit/,
  );
  const ragged = { ...launch, grid: [50, 3], workgroup: [40, 2] };
  assert.throws(() => run(kernelOf("gfx1100", ""), ragged, { stepLimit: 6 }), /its 7 waves/);
});

test("special registers keep nothing of an earlier launch", () => {
  for (const register of ["flat_scratch_lo", "xnack_mask_hi", "tba_lo", "tba_hi", "tma_lo", "tma_hi"]) {
    const store = "v_mov_b32 v2, s4; v_mov_b32 v3, s5; flat_store_dword v[2:3], v1";
    const reader = kernelOf("gfx801", `v_mov_b32 v1, ${register}; ${store}`);
    const [before] = runKernel(reader).words;
    runKernel(kernelOf("gfx801", `s_mov_b32 ${register}, ${(before + 1) | 0}`));
    assert.equal(runKernel(reader).words[0], before, register);
  }
});

test("a run that a finding stops still counts its cycles", () => {
  const { findings, cycles } = runKernel(kernelOf("gfx1100", "s_branch 0; global_store_b32 v9, v0, s[4:5] offset:-4"));
  assert.deepEqual([findings[0].kind, cycles > 40], ["access", true]);
});
