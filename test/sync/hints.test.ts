import assert from "node:assert/strict";
import { test } from "node:test";
import { addHints } from "../../src/machine/finish/hints.ts";
import { assertAdds, blocksOf, finish, targetOf } from "./support.ts";

test("loads of one kind form a clause", () => {
  const listing = `+s_clause 0x1; s_load_dword s4, s[0:1], 0x0; s_load_dword s5, s[0:1], 0x8
    +s_clause 0x1; global_load_dword v1, v0, s[0:1]; global_load_dword v2, v0, s[2:3]
    global_store_dword v0, v3, s[0:1]; global_store_dword v0, v3, s[2:3]`;
  assertAdds("gfx1030", listing, ["hints"]);
});

test("two delays share one s_delay_alu", () => {
  const listing = `v_mov_b32 v0, 0; v_mov_b32 v1, 0
    +s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
    v_rndne_f32 v2, v0; v_rcp_f32 v3, v2
    +s_delay_alu instid0(TRANS32_DEP_1); v_mov_b32 v4, v3`;
  assertAdds("gfx1201", listing, ["hints"]);
});

test("VGPRs are released early only where they limit waves and there is no scratch", () => {
  const [store, release] = ["global_store_b32 v0, v1, s[0:1]", "+s_nop 0; +s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"];
  assertAdds("gfx1100", `${store}; ${release}; s_endpgm`, ["hints"], { vgprs: 200 });
  assertAdds("gfx1100", `${store}; s_endpgm`, ["hints"], { vgprs: 200, usesScratch: true });
  assertAdds("gfx1100", `${store}; s_endpgm`, ["hints"], { vgprs: 20 });
});

test("a loop of two or three cache lines is aligned", () => {
  const target = targetOf("gfx1030");
  const alignments = [4, 20, 60].map((length) => {
    const blocks = blocksOf(`s_nop 0; 1:; ${"s_mov_b32 s0, 0;".repeat(length)} s_cbranch_scc1 1`, target);
    addHints({ blocks, target, isKernel: true, vgprs: 1, usesScratch: false });
    return blocks[1].alignment;
  });
  assert.deepEqual(alignments, [0, 64, 0]);
});

test("gfx90a's 64-bit shift doesn't take its amount from the last VGPR", () => {
  const swaps = ["v_swap_b32 v2, v6", "v_swap_b32 v3, v7"];
  const shift = "v_lshlrev_b64 v[0:1], v7, v[0:1]";
  assert.deepEqual(finish("gfx90a", shift, ["workarounds"], { vgprs: 8 }), [
    ...swaps,
    shift.replace("v7", "v3"),
    ...swaps,
  ]);
  assertAdds("gfx90a", shift, ["workarounds"], { vgprs: 9 });
});

test("gfx11.5 lowers its priority after exports", () => {
  const listing = "+s_setprio 2; exp mrt0 v0, v0, v0, v0 done; +s_setprio 0; +s_nop 0; +s_nop 0; s_endpgm";
  assertAdds("gfx1150", listing, ["workarounds"]);
});

test("gfx1250 starts in the replay mode that its waits assume", () => {
  assertAdds("gfx1250", "+s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1; s_endpgm", ["workarounds"]);
});
