// Each kind of finding fires on code that deserves it, and not on the same code put right.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../../src/emulator/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";
import { lldCodeObject } from "../support/reference.ts";
import { kernelOf, runKernel } from "./support.ts";

const kindsOf = ({ findings }) => [...new Set(findings.map(({ kind }) => kind))];

const assembleWithLlvm = (text, cpu) =>
  lldCodeObject(llvm("llvm-mc", ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", "-o", "-"], text));

/** Compiles with llc, and returns a function that runs the code without the lines that match. */
function mutator(cpu, source, launch) {
  const assembly = String(llvm("llc", ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-o", "-"], source));
  assert.equal(run(assembleWithLlvm(assembly, cpu), launch).passed, true, `llc's own code on ${cpu}`);
  return (pattern) => {
    const mutant = assembly.replace(pattern, "");
    assert.notEqual(mutant, assembly, `${pattern} is in llc's code for ${cpu}`);
    return run(assembleWithLlvm(mutant, cpu), launch);
  };
}

const DIVIDE = `
  define amdgpu_kernel void @k(ptr addrspace(1) %p) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %at = getelementptr float, ptr addrspace(1) %p, i32 %id
    %x = load float, ptr addrspace(1) %at
    %y = fdiv float 3.0, %x
    store float %y, ptr addrspace(1) %at
    ret void
  }`;
const DIVIDE_LAUNCH = {
  kernel: "k",
  grid: [2],
  workgroup: [2],
  args: [{ buffer: "f32", data: [2, 4], expect: [1.5, 0.75] }],
};

test("a result used before its wait", needsLlvm, () => {
  const without = mutator("gfx900", DIVIDE, DIVIDE_LAUNCH);
  assert.deepEqual(kindsOf(without(/s_waitcnt lgkmcnt\(0\)/)), ["wait"]);
  const { findings, passed } = without(/s_waitcnt vmcnt\(0\)/);
  assert.equal(passed, false);
  assert.match(
    findings[0].message,
    /`v_div_scale_f32 .*` at 0x\w+ .*`global_load_dword .*\(k\+0x\w+, wave 0 of work-group 0\)/,
  );
  assert.deepEqual(kindsOf(mutator("gfx1201", DIVIDE, DIVIDE_LAUNCH)(/s_wait_loadcnt 0x0/)), ["wait"]);
});

/** The same quotients, stored through an address that comes out of a lane. */
const FIRST_LANE = DIVIDE.replace(
  "store float %y, ptr addrspace(1) %at",
  `%first = call ptr addrspace(1) @llvm.amdgcn.readfirstlane.p1(ptr addrspace(1) %at)
    %mine = getelementptr float, ptr addrspace(1) %first, i32 %id
    store float %y, ptr addrspace(1) %mine`,
);

test("a hazard", needsLlvm, () => {
  assert.deepEqual(kindsOf(mutator("gfx900", FIRST_LANE, DIVIDE_LAUNCH)(/s_nop \d+/g)), ["hazard"]);
  assert.deepEqual(kindsOf(mutator("gfx1100", DIVIDE, DIVIDE_LAUNCH)(/s_waitcnt_depctr.*/g)), ["hazard"]);
});

/** Each work-item stores its number, passes a barrier, and reads what the other end of the work-group stored. */
const exchange = (space) => `
  @shared = addrspace(3) global [128 x i32] poison
  define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %global) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %mine = getelementptr i32, ptr addrspace(${space}) ${space === 3 ? "@shared" : "%global"}, i32 %id
    store i32 %id, ptr addrspace(${space}) %mine
    fence syncscope("workgroup") release
    call void @llvm.amdgcn.s.barrier()
    fence syncscope("workgroup") acquire
    %other = xor i32 %id, 127
    %theirs = getelementptr i32, ptr addrspace(${space}) ${space === 3 ? "@shared" : "%global"}, i32 %other
    %value = load i32, ptr addrspace(${space}) %theirs
    %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
    store i32 %value, ptr addrspace(1) %at
    ret void
  }`;
const EXCHANGE_LAUNCH = {
  kernel: "k",
  grid: [128],
  workgroup: [128],
  args: [
    { buffer: "i32", count: 128, expect: Array.from({ length: 128 }, (_, index) => 127 - index) },
    { buffer: "i32", count: 128 },
  ],
};

test("a barrier without its release wait or acquire invalidate", needsLlvm, () => {
  const inLds = mutator("gfx900", exchange(3), EXCHANGE_LAUNCH);
  assert.ok(kindsOf(inLds(/s_waitcnt lgkmcnt\(0\)\s+(?=s_barrier)/)).includes("release"));
  const onGfx11 = mutator("gfx1100", exchange(1), EXCHANGE_LAUNCH);
  assert.deepEqual(kindsOf(onGfx11(/s_waitcnt_vscnt.*/)), ["release"]);
  assert.deepEqual(kindsOf(onGfx11(/buffer_gl0_inv/)), ["acquire"]);
  const onGfx12 = mutator("gfx1201", exchange(1), EXCHANGE_LAUNCH);
  assert.deepEqual(kindsOf(onGfx12(/s_wait_storecnt .*/)), ["release"]);
  assert.deepEqual(kindsOf(onGfx12(/global_inv.*/)), ["acquire"]);
});

test("a missing barrier gives wrong values", needsLlvm, () => {
  assert.notDeepEqual(mutator("gfx900", exchange(3), EXCHANGE_LAUNCH)(/\ts_barrier/).mismatches, []);
});

test("a barrier that can't complete", needsLlvm, () => {
  const { findings } = mutator("gfx1201", exchange(3), EXCHANGE_LAUNCH)(/s_barrier_signal.*/);
  assert.deepEqual(kindsOf({ findings }), ["barrier"]);
  assert.match(findings[0].message, /`s_barrier_wait .*can't complete/);
});

/** The second work-group publishes a value, and the first spins until it may read it. */
const MESSAGE = `
  define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %slot = getelementptr i32, ptr addrspace(1) %data, i32 %id
    %group = call i32 @llvm.amdgcn.workgroup.id.x()
    %reads = icmp eq i32 %group, 0
    br i1 %reads, label %spin, label %write
  write:
    store i32 42, ptr addrspace(1) %slot
    store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
    ret void
  spin:
    call void @llvm.amdgcn.s.sleep(i32 1)
    %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
    %waits = icmp eq i32 %seen, 0
    br i1 %waits, label %spin, label %read
  read:
    %value = load i32, ptr addrspace(1) %slot
    %copy = getelementptr i32, ptr addrspace(1) %slot, i32 1
    store i32 %value, ptr addrspace(1) %copy
    ret void
  }`;
const MESSAGE_LAUNCH = {
  kernel: "k",
  grid: [2],
  workgroup: [1],
  args: [
    { buffer: "i32", count: 2, expect: [42, 42] },
    { buffer: "i32", count: 1 },
  ],
};

test("a flag between work-groups without its release or acquire", needsLlvm, () => {
  const rows = [
    ["gfx900", /s_waitcnt vmcnt\(0\)\s+(?=global_store)/, /buffer_wbinvl1_vol/],
    ["gfx942", /buffer_wbl2.*/, /buffer_inv.*/],
    ["gfx1030", /s_waitcnt_vscnt.*/g, /buffer_gl1_inv/],
    ["gfx1201", /s_wait_storecnt .*/g, /global_inv.*/],
  ];
  for (const [cpu, release, acquire] of rows) {
    const without = mutator(cpu, MESSAGE, MESSAGE_LAUNCH);
    assert.ok(kindsOf(without(release)).includes("release"), cpu);
    assert.deepEqual(kindsOf(without(acquire)), ["acquire"], cpu);
  }
});

const outcome = (body, options, cpu = "gfx1100") => runKernel(kernelOf(cpu, body, options), { count: 3 });

test("a register beyond the descriptor's count", () => {
  assert.deepEqual(kindsOf(outcome("v_mov_b32 v15, 0")), []);
  assert.match(outcome("v_mov_b32 v16, 0").findings[0].message, /needs 17 VGPRs.* gives a wave 16/);
  assert.deepEqual(kindsOf(outcome("s_mov_b32 s40, 0", {}, "gfx900")), ["register"]);
  assert.deepEqual(kindsOf(outcome("s_mov_b32 m0, 15; v_movreld_b32 v1, 0")), ["register"]);
});

test("hazards of DPP, matrix and parameter instructions, whose rules only such code pays for", () => {
  const pairs = [
    ["gfx900", "v_mov_b32 v1, 0", "s_nop 1", "v_mov_b32_dpp v2, v1 row_shr:1"],
    ["gfx942", "v_mov_b32 v1, 0", "s_nop 1", "v_mfma_f32_4x4x1_16b_f32 v[4:7], v1, v2, v[4:7]"],
    ["gfx1100", "v_mov_b32 v2, v1", "s_waitcnt_depctr 0x0fff", "lds_direct_load v1 wait_vdst:15"],
  ];
  for (const [cpu, first, fix, second] of pairs) {
    const hasHazard = (...lines) =>
      kindsOf(outcome(`s_mov_b32 m0, 0; ${lines.join("; ")}`, { lds: 4 }, cpu)).includes("hazard");
    assert.ok(hasHazard(first, second), second);
    assert.ok(!hasHazard(first, fix, second), second);
  }
});

test("an access outside every buffer", () => {
  const faults = [
    [
      "global_store_b32 v9, v0, s[4:5] offset:12",
      /lane 0 writes 4 bytes at offset 12 of args\[0\], which has 12 bytes/,
    ],
    ["global_load_b32 v1, v9, s[4:5] offset:-4", /reads 4 bytes at offset -4 of args\[0\]/],
    ["global_store_b128 v9, v[0:3], s[4:5]", /writes 16 bytes/],
    ["v_mov_b32 v1, 0; global_load_b32 v1, v[0:1], off", /at 0x0, outside every buffer/],
    ["global_store_b32 v9, v0, s[0:1]", /the kernel arguments, which is read-only/],
    ["ds_load_b32 v1, v9 offset:8", /offset 8 of LDS/],
    ["scratch_store_b32 off, v0, off offset:4", /offset 4 of scratch/],
    ["s_load_b32 s8, s[0:1], 72", /offset 72 of the kernel arguments/],
  ];
  for (const [code, message] of faults)
    assert.match(outcome(code, { lds: 8, scratch: 4 }).findings[0].message, message);
});

test("a load may overrun within its aligned block, and reads noise", () => {
  const { findings, words } = outcome(`global_load_b128 v[0:3], v9, s[4:5]; s_load_b32 s8, s[0:1], 68
    s_waitcnt vmcnt(0); global_store_b32 v9, v3, s[4:5]`);
  assert.deepEqual(findings, []);
  assert.notEqual(words[0], 0);
});

test("a scalar load of what the launch stored", () => {
  const code = (offset) =>
    `global_store_b8 v9, v0, s[4:5] offset:3; s_waitcnt_vscnt null, 0; s_load_b32 s8, s[4:5], ${offset}`;
  assert.deepEqual(kindsOf(outcome(code(0))), ["scalar-load"]);
  assert.deepEqual(kindsOf(outcome(code(4))), []);
});

test("a scalar load may race with another wave's atomic, but not follow its own", () => {
  const [load, atomic] = ["s_load_b32 s8, s[4:5], 0", "global_atomic_add_u32 v9, v0, s[4:5]"];
  const kinds = (code) => kindsOf(runKernel(kernelOf("gfx1100", code), { groups: 4 }));
  assert.deepEqual(kinds(`${load}; ${atomic}`), []);
  assert.deepEqual(kinds(`${atomic}; ${load}`), ["scalar-load"]);
});
