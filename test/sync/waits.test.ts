import assert from "node:assert/strict";
import { test } from "node:test";
import { atomicInfo, Ordering, Scope } from "../../src/ir/ops.ts";
import { memoryRules } from "../../src/machine/finish/memory-model.ts";
import { insertWaits } from "../../src/machine/finish/waits.ts";
import { assertAdds, blocksOf, finish, printBlocks, targetOf, violationsOf } from "./support.ts";

const assertWaits = (chip: string, listing: string) => assertAdds(chip, `${listing}; s_endpgm`, ["waits"]);

/** Name, chip, and a listing in which "+" marks the waits that are needed. The checker must miss each of them. */
const NEEDED = [
  [
    "loads answer in order",
    "gfx1100",
    `global_load_b32 v1, v0, s[0:1]; global_load_b32 v2, v0, s[0:1] offset:4
    +s_waitcnt vmcnt(1); v_mov_b32 v3, v1; +s_waitcnt vmcnt(0); v_mov_b32 v3, v2`,
  ],
  [
    "stores count with loads before gfx10",
    "gfx900:xnack-",
    "global_load_dword v1, v0, s[0:1]; global_store_dword v0, v2, s[0:1]; +s_waitcnt vmcnt(1); v_mov_b32 v3, v1",
  ],
  [
    "stores have their own counter from gfx10 on",
    "gfx1030",
    "global_load_dword v1, v0, s[0:1]; global_store_dword v0, v2, s[0:1]; +s_waitcnt vmcnt(0); v_mov_b32 v3, v1",
  ],
  [
    "scalar loads answer in any order",
    "gfx900",
    "s_load_dword s4, s[0:1], 0x0; s_load_dword s5, s[0:1], 0x4; +s_waitcnt lgkmcnt(0); s_mov_b32 s6, s4",
  ],
  [
    "a scalar load doesn't age an LDS load",
    "gfx900",
    "ds_read_b32 v1, v0; s_load_dword s4, s[0:1], 0x0; ds_read_b32 v2, v0; +s_waitcnt lgkmcnt(1); v_mov_b32 v3, v1",
  ],
  [
    "a flat load may answer early on either counter before gfx10",
    "gfx900",
    "flat_load_dword v2, v[0:1]; global_load_dword v3, v0, s[0:1]; +s_waitcnt vmcnt(0) lgkmcnt(0); v_mov_b32 v4, v2",
  ],
  ["a write waits for a load of its register", "gfx900", "ds_read_b32 v1, v0; +s_waitcnt lgkmcnt(0); v_mov_b32 v1, 0"],
  [
    "gfx12's loads write in any order",
    "gfx1201",
    "global_load_b32 v1, v0, s[0:1]; +s_wait_loadcnt 0x0; global_load_b32 v1, v0, s[2:3]",
  ],
  [
    "gfx12 joins two counters in one wait",
    "gfx1201",
    `global_load_b32 v1, v0, s[0:1]; ds_load_b32 v2, v0; ds_load_b32 v3, v0; s_load_b32 s4, s[0:1], 0x0
    +s_wait_loadcnt_dscnt 0x1; +s_wait_kmcnt 0x0; v_fma_f32 v4, v1, v2, s4`,
  ],
  [
    "the nearest path decides at a join",
    "gfx1100",
    `global_load_b32 v1, v0, s[0:1]; global_load_b32 v2, v0, s[0:1]; s_cbranch_scc1 2
    1:; global_load_b32 v3, v0, s[0:1]
    2:; +s_waitcnt vmcnt(1); v_mov_b32 v4, v1`,
  ],
  [
    "a load reaches its use around a loop",
    "gfx1100",
    `s_nop 0
    1:; +s_waitcnt vmcnt(1); v_mov_b32 v4, v1; global_load_b32 v1, v0, s[0:1]; global_load_b32 v2, v0, s[0:1]
    s_cbranch_scc1 1`,
  ],
  [
    "a load from before a loop is awaited outside it",
    "gfx900",
    `global_load_dword v1, v0, s[0:1]; +s_waitcnt vmcnt(0)
    1:; global_store_dword v0, v1, s[0:1]; s_cbranch_scc1 1`,
  ],
  [
    "but not where the loop's own loads can overlap with it",
    "gfx900",
    `global_load_dword v1, v0, s[0:1]
    1:; global_load_dword v2, v0, s[0:1]; +s_waitcnt vmcnt(0); v_add_f32 v3, v1, v2; s_cbranch_scc1 1`,
  ],
  ["an export holds its registers", "gfx900", "exp mrt0 v0, v1, v2, v3; +s_waitcnt expcnt(0); v_mov_b32 v1, 0"],
  ["an export holds exec", "gfx900", "exp mrt0 v0, v1, v2, v3; +s_waitcnt expcnt(0); s_mov_b64 exec, 0"],
  [
    "a store holds its data on gfx6",
    "gfx600",
    "buffer_store_dword v1, off, s[0:3], 0; +s_waitcnt expcnt(0); v_mov_b32 v1, 0",
  ],
  [
    "gfx1250 holds an address until it is translated",
    "gfx1250",
    "global_store_b32 v0, v1, s[0:1]; +s_wait_xcnt 0x0; v_mov_b32 v0, 0",
  ],
  ["gfx900 drains before a barrier", "gfx900", "global_store_dword v0, v1, s[0:1]; +s_waitcnt vmcnt(0); s_barrier"],
  [
    "a call waits only for its address",
    "gfx1100",
    `global_load_b32 v1, v0, s[0:1]; s_load_b64 s[4:5], s[0:1], 0x0; +s_waitcnt lgkmcnt(0)
    s_swappc_b64 s[30:31], s[4:5]; v_mov_b32 v2, v1`,
  ],
];

for (const [name, chip, listing] of NEEDED) {
  test(name, () => {
    const { input, output, target } = assertWaits(chip, listing);
    assert.ok(violationsOf(input, target).some(({ rule }) => rule === "wait"));
    assert.deepEqual(violationsOf(output, target), []);
  });
}

test("loads of one kind overwrite each other in order before gfx12, and two halves load without a wait", () => {
  assertWaits("gfx1100", "global_load_b32 v1, v0, s[0:1]; global_load_b32 v1, v0, s[2:3]");
  assertWaits("gfx1100", "ds_load_u16_d16 v1, v0; ds_load_u16_d16_hi v1, v0 offset:2");
});

test("a store waits for a scalar load that may read the same bytes", () => {
  const listing = "s_load_b32 s4, s[0:1], 0x0; +s_waitcnt lgkmcnt(0); global_store_b32 v0, v1, s[0:1]";
  assertWaits("gfx1100", listing);
});

test("a count past the counter's range becomes its largest", () => {
  const loads = Array.from({ length: 20 }, (_, index) => `ds_read_b32 v${index + 1}, v0`).join(";");
  assertWaits("gfx900", `${loads}; +s_waitcnt lgkmcnt(14); v_mov_b32 v0, v1`);
});

test("a function waits on entry, and for its loads before it returns", () => {
  const listing = `+s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0); global_load_b32 v0, v[0:1], off
    global_store_b32 v[2:3], v4, off; +s_waitcnt vmcnt(0); s_setpc_b64 s[30:31]`;
  const { input, output, target } = assertAdds("gfx1100", listing, ["waits"], { isKernel: false });
  assert.deepEqual([...new Set(violationsOf(input, target, true).map(({ secondSite }) => secondSite))], [0, 2]);
  assert.deepEqual(violationsOf(output, target, true), []);
});

test("a shader waits before it runs on into an epilogue", () => {
  assertAdds("gfx1100", "global_load_b32 v0, v1, s[0:1]; +s_waitcnt vmcnt(0)", ["waits"]);
});

test("a wait of inline assembly is merged, but not weakened", () => {
  const lines = finish("gfx900", "ds_read_b32 v1, v0; s_waitcnt vmcnt(3); v_mov_b32 v2, v1", ["waits"]);
  assert.equal(lines[1], "s_waitcnt vmcnt(3) lgkmcnt(0)");
});

test("a fence keeps only the counters that may be above zero", () => {
  const target = targetOf("gfx1100");
  const fenced = (isKernel: boolean) => {
    const blocks = blocksOf("ds_store_b32 v0, v1", target);
    const info = atomicInfo(Ordering.Release, Scope.Agent, false);
    blocks[0].instructions.push(
      ...memoryRules(target, { kind: "fence", info, space: 0, flags: 0, returns: false }).before,
    );
    insertWaits({ blocks, target, isKernel, vgprs: 2, usesScratch: false });
    return printBlocks(blocks, target).slice(isKernel ? 1 : 2);
  };
  assert.deepEqual(fenced(true), ["s_waitcnt lgkmcnt(0)"]);
  // A caller's stores may still be in flight.
  assert.deepEqual(fenced(false), ["s_waitcnt lgkmcnt(0)", "s_waitcnt_vscnt null, 0x0"]);
});
