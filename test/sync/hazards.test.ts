import assert from "node:assert/strict";
import { test } from "node:test";
import { HAZARDS } from "../../src/isa/sync/hazard-table/index.ts";
import { SyncTracker } from "../../src/isa/sync/index.ts";
import { fixHazards } from "../../src/machine/finish/hazards.ts";
import { assertAdds, blocksOf, finish, targetOf, violationsOf } from "./support.ts";

const W64 = "gfx1100 +wavefrontsize64";
const MFMA = "v_mfma_f32_16x16x4_f32 v[0:3], v4, v5, v[8:11]";
const MFMA_908 = "v_mfma_f32_16x16x4f32 a[0:3], v4, v5, a[8:11]";
const MFMA_F64 = "v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]";
const WMMA = "v_wmma_f32_16x16x16_f16";

/** A rule, a chip, and a listing in which "+" marks the fix. */
const CASES = [
  ["scalar-replay", "gfx900", "s_load_dword s4, s[0:1], 0x0; +s_nop 0; s_load_dword s0, s[2:3], 0x0"],
  ["vector-replay", "gfx900", "global_load_dword v0, v0, s[0:1]; +s_nop 0; global_load_dword v2, v1, s[0:1]"],
  ["vector-replay", "gfx900", "global_load_dword v2, v0, s[0:1]; +s_nop 0; global_store_dword v0, v1, s[0:1]"],
  ["valu-sgpr-to-smem", "gfx600", "v_readfirstlane_b32 s0, v0; +s_nop 3; s_load_dword s4, s[0:1], 0x0"],
  ["salu-to-buffer-smem", "gfx600", "s_mov_b32 s3, 0; +s_nop 3; s_buffer_load_dword s4, s[0:3], 0x0"],
  ["valu-sgpr-to-vmem", "gfx900", "v_readfirstlane_b32 s0, v0; s_nop 1; +s_nop 2; global_load_dword v1, v0, s[0:1]"],
  ["vgpr-to-dpp", "gfx900", "v_mov_b32 v0, 0; +s_nop 1; v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf"],
  [
    "exec-to-dpp",
    "gfx900",
    "v_cmpx_eq_u32 vcc, 0, v0; +s_nop 4; v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf",
  ],
  ["vcc-to-div-fmas", "gfx900", "v_div_scale_f32 v0, vcc, v1, v1, v2; +s_nop 3; v_div_fmas_f32 v0, v1, v2, v3"],
  ["valu-sgpr-to-lane-select", "gfx900", "v_readfirstlane_b32 s0, v0; +s_nop 3; v_readlane_b32 s1, v1, s0"],
  ["setreg-to-getreg", "gfx900", "s_setreg_b32 hwreg(1), s0; +s_nop 1; s_getreg_b32 s1, hwreg(1)"],
  ["setreg-to-setreg", "gfx700", "s_setreg_b32 hwreg(1), s0; +s_nop 0; s_setreg_b32 hwreg(1), s1"],
  ["setreg-to-rfe", "gfx900", "s_setreg_b32 hwreg(3), s0; +s_nop 0; s_rfe_b64 s[2:3]"],
  ["wide-store-data", "gfx900", "global_store_dwordx4 v0, v[2:5], s[0:1]; +s_nop 0; v_mov_b32 v3, 0"],
  ["wide-store-data", "gfx942", "global_store_dwordx4 v0, v[2:5], s[0:1]; +s_nop 1; v_mov_b32 v3, 0"],
  ["m0-to-message", "gfx803", "s_mov_b32 m0, 0; +s_nop 0; s_sendmsg sendmsg(MSG_INTERRUPT)"],
  ["m0-to-lds", "gfx900", "s_mov_b32 m0, 0; +s_nop 0; v_interp_p1_f32 v1, v0, attr0.x"],
  ["half-vcc-to-vccz", "gfx900", "s_mov_b32 vcc_lo, 0; +s_mov_b64 vcc, vcc; s_cbranch_vccz 1; 1:"],
  ["transcendental-forwarding", "gfx942", "v_rcp_f32 v0, v0; +s_nop 0; v_mul_f32 v1, v0, v0"],
  [
    "shifted-result-forwarding",
    "gfx942",
    "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD; +s_nop 0; v_mov_b32 v2, v0",
  ],
  ["valu-sgpr-to-valu", "gfx942", "v_cmp_eq_u32 vcc, 0, v0; +s_nop 1; v_cndmask_b32 v0, v1, v2, vcc"],
  ["vgpr-to-readlane", "gfx942", "v_mov_b32 v0, 0; +s_nop 0; v_readfirstlane_b32 s0, v0"],
  ["exec-to-lane-access", "gfx942", "v_cmpx_eq_u32 vcc, 0, v0; +s_nop 3; v_readfirstlane_b32 s0, v0"],
  ["exec-to-permlane", "gfx950", "v_cmpx_eq_u32 vcc, 0, v0; +s_nop 3; v_permlane16_swap_b32 v0, v1"],
  ["vgpr-to-permlane", "gfx950", "v_mov_b32 v0, 0; +s_nop 1; v_permlane16_swap_b32 v0, v1"],
  ["exec-to-matrix", "gfx942", `v_cmpx_eq_u32 vcc, 0, v0; +s_nop 3; ${MFMA}`],
  ["valu-to-matrix", "gfx942", `v_mov_b32 v4, 0; +s_nop 1; ${MFMA}`],
  ["matrix-result", "gfx942", `${MFMA}; +s_nop 7; +s_nop 1; v_mov_b32 v6, v0`],
  ["matrix-result", "gfx908", `${MFMA_908}; +s_nop 7; +s_nop 1; v_accvgpr_read_b32 v6, a0`],
  [
    "matrix-accumulator",
    "gfx942",
    "v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[8:11]; +s_nop 2; v_mov_b32 v8, 0",
  ],
  ["double-matrix-to-fma", "gfx90a", `${MFMA_F64}; +s_nop 1; v_fma_f64 v[6:7], v[6:7], v[6:7], v[6:7]`],
  ["valu-to-memory", "gfx90a", `v_mov_b32 v8, 0; ${MFMA_F64}; +s_nop 0; ds_read_b32 v9, v8`],
  ["dot-result", "gfx90a", "v_dot4_i32_i8 v0, v1, v2, v0; v_dot4_i32_i8 v0, v1, v2, v0; +s_nop 2; v_mov_b32 v3, v0"],
  ["valu-to-agpr-unit", "gfx908", "v_mov_b32 v0, 0; +s_nop 1; v_accvgpr_write_b32 a0, v0"],
  ["exec-to-agpr-write", "gfx908", "v_cmpx_eq_u32 vcc, 0, v0; +s_nop 3; v_accvgpr_write_b32 a0, v0"],
  ["agpr-write", "gfx908", "v_accvgpr_write_b32 a0, v0; +s_nop 2; v_accvgpr_read_b32 v1, a0"],
  ["agpr-read-to-memory", "gfx908", "v_accvgpr_read_b32 v1, a0; +s_nop 1; ds_write_b32 v0, v1"],
  ["vmem-to-scalar-write", "gfx1010", "global_store_dword v0, v1, s[0:1]; +s_waitcnt_depctr 0xffe3; s_mov_b32 s0, 0"],
  ["smem-to-vector-write", "gfx1010", "s_load_dword s4, s[0:1], 0x0; +s_mov_b32 null, 0; v_readfirstlane_b32 s0, v0"],
  ["exec-read-to-cmpx", "gfx1010", "s_mov_b32 s0, exec_lo; +s_waitcnt_depctr 0xfffe; v_cmpx_eq_u32 0, v0"],
  [
    "lds-branch-vmem",
    "gfx1010",
    "ds_write_b32 v0, v1; s_cbranch_scc0 1; 1:; +s_waitcnt_vscnt null, 0x0; global_store_dword v0, v1, s[0:1]",
  ],
  [
    "vmem-branch-lds",
    "gfx1010",
    "global_store_dword v0, v1, s[0:1]; s_cbranch_scc0 1; 1:; +s_waitcnt_vscnt null, 0x0; ds_write_b32 v0, v1",
  ],
  [
    "nsa-to-buffer",
    "gfx1010",
    `image_sample_d v0, [v1, v3, v5, v7, v9, v11], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
    +s_nop 0; buffer_load_dword v2, off, s[0:3], 0 offset:4`,
  ],
  ["float-atomic-to-denorm-mode", "gfx1030", "global_atomic_fmax v0, v1, s[0:1]; +s_nop 2; s_denorm_mode 0"],
  ["cmpx-to-permlane", "gfx1100", "v_cmpx_eq_u32 0, v0; v_nop; +v_mov_b32 v1, v1; v_permlane16_b32 v2, v1, s0, s1"],
  [
    "transcendental-use",
    "gfx1100",
    "v_rcp_f32 v0, v0; v_rcp_f32 v1, v1; +s_waitcnt_depctr 0xfff; v_mul_f32 v2, v0, v1",
  ],
  [
    "partial-forwarding",
    W64,
    "v_mov_b32 v0, 0; s_mov_b64 exec, -1; v_mov_b32 v1, 0; +s_waitcnt_depctr 0xfff; v_add_f32 v2, v0, v1",
  ],
  [
    "mask-write",
    W64,
    "v_cndmask_b32 v0, v1, v2, s[0:1]; s_mov_b64 s[0:1], 0; +s_waitcnt_depctr 0xfffe; s_mov_b32 s2, s0",
  ],
  [
    "vmem-to-lds-direct",
    "gfx1100",
    "ds_store_b32 v0, v1; +s_waitcnt_depctr 0xffe3; lds_param_load v1, attr0.x wait_vdst:15",
  ],
  [
    "wmma-result",
    "gfx1100",
    `${WMMA} v[0:7], v[8:15], v[8:15], v[0:7]; +v_nop; ${WMMA} v[16:23], v[0:7], v[8:15], v[16:23]`,
  ],
  ["salu-sgpr-forwarding", "gfx1201", "v_mov_b32 v0, s1; s_mov_b32 s0, 0; +s_wait_alu 0xfffe; s_mov_b32 s2, s0"],
  [
    "salu-vcc-forwarding",
    "gfx1201",
    "v_mov_b32 v0, vcc_lo; s_mov_b32 vcc_lo, 0; +s_wait_alu 0xfffe; s_cbranch_vccz 1; 1:",
  ],
  ["valu-sgpr-forwarding", "gfx1201", "v_cmp_eq_u32 s0, s0, v0; +s_wait_alu 0xf1ff; v_mov_b32 v0, s0"],
  [
    "valu-vcc-forwarding",
    "gfx1201",
    "v_mov_b32 v0, vcc_lo; v_cmp_eq_u32 vcc_lo, 0, v0; +s_wait_alu 0xfffd; v_cndmask_b32 v0, v1, v2, vcc_lo",
  ],
  ["transcendental-overlap", "gfx1250", "v_rcp_f32 v0, v1; +v_nop; v_mov_b32 v1, 0"],
  [
    "wmma-overlap",
    "gfx1250",
    "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[8:15], v[0:7]; +v_nop; +v_nop; +v_nop; +v_nop; v_mov_b32 v16, v0",
  ],
];

for (const [rule, chip, listing] of CASES) {
  test(`${rule} on ${chip} is found and fixed`, () => {
    const { input, output, target } = assertAdds(chip, listing, ["hazards"]);
    const rulesIn = (blocks) => violationsOf(blocks, target).map((violation) => violation.rule);
    assert.ok(rulesIn(input).includes(rule), `found ${rulesIn(input)}`);
    assert.deepEqual(
      rulesIn(output).filter((name) => name !== "wait"),
      [],
    );
  });
}

test("a parameter load waits for the vector ALU by its own field", () => {
  const text = "v_mov_b32 v2, v1; lds_param_load v1, attr0.x wait_vdst:15";
  const target = targetOf("gfx1100");
  assert.equal(violationsOf(blocksOf(text, target), target)[0].rule, "valu-to-lds-direct");
  assert.match(finish("gfx1100", text, ["hazards"])[1], /wait_vdst:0/);
});

test("every rule that a checker reports has a case", () => {
  const covered = new Set([...CASES.map(([rule]) => rule), "valu-to-lds-direct"]);
  assert.deepEqual(
    HAZARDS.filter((row) => row.reason && !covered.has(row.name)).map((row) => row.name),
    [],
  );
});

test("a hazard is counted along the shortest path, around a loop too", () => {
  const listing = `s_nop 0
    1:; +s_nop 3; global_store_dword v0, v1, s[0:1]; v_readfirstlane_b32 s0, v0; s_cbranch_scc1 1; s_branch 2
    2:; +s_nop 2; global_store_dword v0, v1, s[0:1]`;
  assertAdds("gfx900", listing, ["hazards"]);
});

test("hazards end with distance, and need their conditions", () => {
  assertAdds("gfx1100", `v_rcp_f32 v0, v0; ${"v_mov_b32 v1, 0;".repeat(6)} v_mov_b32 v2, v0`, ["hazards"]);
  assertAdds("gfx1150", "v_rcp_f32 v0, v0; v_mov_b32 v2, v0", ["hazards"]);
  assertAdds("gfx1201", "s_mov_b32 s0, 0; s_mov_b32 s2, s0", ["hazards"]);
  assertAdds("gfx900:xnack-", "s_load_dword s4, s[0:1], 0x0; s_load_dword s0, s[2:3], 0x0", ["hazards"]);
});

test("a checker tells the halves of a register apart", () => {
  const target = targetOf("gfx1100");
  const found = (use: string) => violationsOf(blocksOf(`v_sqrt_f16 v5.l, v0.l; ${use}`, target), target).length;
  assert.deepEqual(
    ["v_fma_mixhi_f16 v5, s6, s7, v6", "v_mov_b16 v1.l, v5.h", "v_mov_b16 v1.l, v5.l"].map(found),
    [0, 0, 1],
  );
});

test("a long hazard doesn't cross a return", () => {
  assertAdds("gfx1100", "v_rcp_f32 v0, v0; +s_waitcnt_depctr 0xfff; s_setpc_b64 s[30:31]", ["hazards"]);
  assertAdds("gfx942", `${MFMA}; +s_nop 7; +s_nop 6; s_setpc_b64 s[30:31]`, ["hazards"]);
});

test("a fix between s_getpc and its addition moves the addend", () => {
  const target = targetOf("gfx1201");
  const blocks = blocksOf("s_getpc_b64 s[0:1]; s_add_co_u32 s0, s0, 0x1234; s_add_co_ci_u32 s1, s1, 0x1234", target);
  const [, low, high] = blocks[0].instructions;
  low.reference = { symbol: "f", kind: "rel32@lo", addend: 4 };
  high.reference = { symbol: "f", kind: "rel32@hi", addend: 12 };
  fixHazards({ blocks, target, isKernel: false, vgprs: 0, usesScratch: false });
  assert.deepEqual([blocks[0].instructions.length, low.reference.addend, high.reference.addend], [4, 8, 16]);
});

test("a tracker comes back to a known key in a loop", () => {
  const target = targetOf("gfx900");
  const [{ instructions }] = blocksOf("v_mov_b32 v0, 0; global_load_dword v1, v0, s[0:1]; s_nop 0", target);
  const tracker = SyncTracker.start(target);
  const keys = [tracker.key()];
  for (let trip = 0; trip < 2; trip++) {
    for (const [site, instruction] of instructions.entries()) assert.deepEqual(tracker.step(instruction, site), []);
    keys.push(tracker.clone().key());
  }
  assert.notEqual(keys[0], keys[1]);
  assert.equal(keys[1], keys[2]);
});
