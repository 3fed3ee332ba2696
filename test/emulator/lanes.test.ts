// Instructions that look across lanes, and memory instructions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resultsOf } from "./support.ts";

const KEPT = 99;

/** Each row is code that starts with v0 = lane and v1 = `KEPT`, and what a lane's v1 is afterwards. */
function check(cpu, items, rows, options) {
  const pieces = rows.map(([code]) => `v_mov_b32 v1, ${KEPT}; ${code}`);
  for (const [index, lanes] of resultsOf(cpu, pieces, { items, ...options }).entries()) {
    const [code, expected] = rows[index];
    assert.deepEqual(
      lanes,
      lanes.map((_, lane) => expected(lane) >>> 0),
      code,
    );
  }
}

test("DPP on gfx9", () => {
  const move = (controls) => `v_mov_b32_dpp v1, v0 ${controls}`;
  check("gfx900", 64, [
    [move("quad_perm:[1,0,3,2]"), (lane) => lane ^ 1],
    [move("row_shr:2"), (lane) => (lane % 16 < 2 ? KEPT : lane - 2)],
    [move("row_shl:1 bound_ctrl:1"), (lane) => (lane % 16 === 15 ? 0 : lane + 1)],
    [move("row_ror:1 bank_mask:0x1"), (lane) => (lane % 16 > 3 ? KEPT : lane % 16 ? lane - 1 : lane + 15)],
    [move("row_bcast:15 row_mask:0xa"), (lane) => (lane & 16 ? (lane & 32) + 15 : KEPT)],
    [move("row_bcast:31 row_mask:0xc"), (lane) => (lane >= 32 ? 31 : KEPT)],
    [move("wave_shr:1"), (lane) => (lane ? lane - 1 : KEPT)],
    [`s_mov_b64 exec, 5; ${move("row_shr:1")}`, () => KEPT],
  ]);
});

test("permutes on RDNA", () => {
  const reversed = "s_mov_b32 s8, 0x89abcdef; s_mov_b32 s9, 0x01234567";
  const wait = "s_waitcnt lgkmcnt(0)";
  const rows = [
    ["v_mov_b32_dpp v1, v0 dpp8:[7,6,5,4,3,2,1,0]", (lane) => lane ^ 7],
    ["v_add_nc_u32_dpp v1, v0, v0 row_xmask:3", (lane) => lane + (lane ^ 3)],
    [`${reversed}; v_permlanex16_b32 v1, v0, s8, s9`, (lane) => lane ^ 31],
    ["v_permlane64_b32 v1, v0", (lane) => lane ^ 32],
    [`v_mov_b32 v2, 4; ds_bpermute_b32 v1, v2, v0; ${wait}`, (lane) => (lane & 32) + 1],
    [`v_xor_b32 v2, 8, v9; ds_permute_b32 v1, v2, v0; ${wait}`, (lane) => lane ^ 2],
    [`ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,4); ${wait}`, (lane) => lane ^ 4],
    ["s_mov_b64 exec, 0; v_writelane_b32 v1, 5, 40", (lane) => (lane === 40 ? 5 : KEPT)],
    ["s_mov_b32 exec_lo, 0; v_readfirstlane_b32 s8, v0; v_mov_b32 v1, s8", (lane) => (lane < 32 ? KEPT : 32)],
    ["v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, -1, v1", (lane) => lane],
    ["v_cmpx_gt_u32 35, v0; v_mov_b32 v1, 1", (lane) => (lane < 35 ? 1 : KEPT)],
  ];
  check("gfx1100", 64, rows, { wave64: true });
});

test("LDS pairs, halves and atomics", () => {
  const rows = (compareAndSwap) =>
    [
      ["ds_write2_b32 v9, v0, v9 offset1:8; ds_read_b32 v1, v9 offset:32", (lane) => lane * 4],
      ["v_mov_b32 v2, -2; ds_write_b8 v9, v2; ds_read_i8_d16_hi v1, v9", () => 0xfffe0000 + KEPT],
      ["v_mov_b32 v2, 0; v_mov_b32 v3, 2; ds_write_b32 v2, v2; ds_inc_rtn_u32 v1, v2, v3", (lane) => lane % 3],
      [
        `ds_write_b32 v9, v0; v_mov_b32 v2, 1; v_mov_b32 v3, 7; ${compareAndSwap}; ds_read_b32 v1, v9`,
        (lane) => (lane === 1 ? 7 : lane),
      ],
    ].map(([code, expected]) => [`${code}; s_waitcnt lgkmcnt(0)`, expected]);
  check("gfx900", 4, rows("ds_cmpst_b32 v9, v2, v3"), { lds: 64 });
  check("gfx1100", 4, rows("ds_cmpstore_b32 v9, v3, v2"), { lds: 64 });
});

test("a buffer load out of range gives zero, dword by dword", () => {
  const resource = "s_mov_b64 s[8:9], s[4:5]; s_mov_b32 s10, 12; s_mov_b32 s11, 0x31027000";
  const load = "buffer_load_dwordx2 v[2:3], v9, s[8:11], 0 offen; s_waitcnt vmcnt(0); v_mov_b32 v1, v3";
  const rows = [
    ["", () => KEPT],
    [`${resource}; ${load}`, (lane) => (lane < 2 ? KEPT : 0)],
  ];
  for (const cpu of ["gfx900", "gfx1100"]) check(cpu, 4, rows);
});

test("loads straight into LDS", () => {
  const readBack = (wait) => `${wait}; ds_read_b32 v1, v9 offset:16`;
  const rows = (code) => [
    ["v_mov_b32 v1, v0", (lane) => lane],
    [code, (lane) => lane],
  ];
  const direct = `s_mov_b32 m0, 16; global_load_lds_dword v9, s[4:5]; ${readBack("s_waitcnt vmcnt(0)")}; s_waitcnt lgkmcnt(0)`;
  check("gfx942", 4, rows(direct), { lds: 32 });
  const copy = "v_add_nc_u32 v2, 16, v9; global_load_async_to_lds_b32 v2, v9, s[4:5]";
  check("gfx1250", 4, rows(`${copy}; ${readBack("s_wait_asynccnt 0")}; s_wait_dscnt 0`), { lds: 32 });
});

test("an LDS barrier object counts arrivals down, then reloads and steps its phase", () => {
  const code = `v_mov_b32 v2, 1; v_mov_b32 v3, 2; v_mov_b32 v4, 0; ds_store_b64 v4, v[2:3]; v_mov_b32 v3, 0
    ds_atomic_barrier_arrive_rtn_b64 v[6:7], v4, v[2:3]; s_wait_dscnt 0; v_mov_b32 v1, v6`;
  check("gfx1250", 6, [[code, (lane) => [1, 0, 0xe0000002, 0xe0000001, 0xe0000000, 0xc0000002][lane]]], { lds: 8 });
});

test("a flat access reaches each lane's own space", () => {
  const code = `ds_store_b32 v9, v0; scratch_store_b32 off, v9, off offset:4
    s_mov_b64 s[8:9], src_shared_base; s_mov_b64 s[10:11], src_private_base
    v_cmp_gt_u32 vcc_lo, 2, v0; v_mov_b32 v3, s9; v_cndmask_b32 v3, s11, v3; v_cndmask_b32 v2, 4, v9
    flat_load_b32 v1, v[2:3]; s_waitcnt vmcnt(0) lgkmcnt(0)`;
  check("gfx1100", 4, [[code, (lane) => (lane < 2 ? lane : lane * 4)]], { lds: 16, scratch: 8 });
});
