import assert from "node:assert/strict";
import { test } from "node:test";
import { CHIPS, Feature } from "../../src/isa/chips.ts";
import { mnemonic } from "../../src/isa/opcode.ts";
import {
  extraSgprs,
  maxSgprsForOccupancy,
  maxVgprsForOccupancy,
  occupancy,
  resolveTarget,
} from "../../src/isa/target.ts";
import { llvm, needsLlvm } from "../support/environment.ts";

test("old names and spellings of the same features give one target", () => {
  assert.equal(resolveTarget("tonga"), resolveTarget("gfx802"));
  assert.equal(resolveTarget("gfx1100", "+wavefrontsize32,+dot7-insts"), resolveTarget("gfx1100"));
  assert.equal(resolveTarget("gfx942:xnack-"), resolveTarget("gfx942", "+xnack, -xnack"));
});

test("a target ID outranks -mattr, and the last switch counts", () => {
  assert.equal(resolveTarget("gfx90a:xnack-", "+xnack,+sramecc").id, "gfx90a:sramecc+:xnack-");
  assert.equal(resolveTarget("gfx1030", "+wavefrontsize32,+wavefrontsize64").waveSize, 64);
  assert.equal(resolveTarget("gfx1030", "+wavefrontsize64,+wavefrontsize32").waveSize, 32);
  assert.deepEqual([resolveTarget("gfx900").xnack, resolveTarget("gfx1100", "+xnack").xnack], ["any", "unsupported"]);
});

test("a switch takes features away, but adds no hardware", () => {
  assert.equal(resolveTarget("gfx90a", "-packed-fp32-ops").has(Feature.PackedF32), false);
  assert.equal(resolveTarget("gfx900", "+packed-fp32-ops").has(Feature.PackedF32), false);
  assert.equal(resolveTarget("gfx900", "+enable-flat-scratch").has(Feature.FlatScratch), true);
});

test("bad targets say what is wrong", () => {
  const fails = (message, ...target) => assert.throws(() => resolveTarget(...target), { name: "WavecError", message });
  assert.throws(() => resolveTarget("gfx1300"), { message: 'unknown chip "gfx1300"', hint: /gfx600.*gfx1250/s });
  for (const name of ["GFX90A", "90a"]) assert.throws(() => resolveTarget(name), { hint: "did you mean gfx90a?" });
  fails(/gfx1100 has no xnack/, "gfx1100:xnack+");
  fails(/bad target ID/, "gfx900:xnack");
  fails(/gfx900 has no wave32/, "gfx900", "+wavefrontsize32");
  fails(/gfx1250 has no wave64/, "gfx1250", "+wavefrontsize64");
});

test("a canonical name is one meaning, whatever the chip calls it", () => {
  const spellings = (name) =>
    ["gfx600", "gfx803", "gfx900", "gfx1100", "gfx1201"].map((cpu) => resolveTarget(cpu).opcode(mnemonic(name))?.name);
  assert.deepEqual(spellings("v_add_co_u32"), [
    "v_add_i32",
    "v_add_u32",
    "v_add_co_u32",
    "v_add_co_u32",
    "v_add_co_u32",
  ]);
  assert.deepEqual(spellings("v_add_nc_u32"), [undefined, undefined, "v_add_u32", "v_add_nc_u32", "v_add_nc_u32"]);
  assert.deepEqual(spellings("s_addc_u32").slice(3), ["s_addc_u32", "s_add_co_ci_u32"]);
  assert.deepEqual(spellings("ds_cmpstore_b32").slice(2, 4), [undefined, "ds_cmpstore_b32"]);
});

test("the register limits for an occupancy are the most that reach it", () => {
  for (const target of CHIPS.map(({ name }) => resolveTarget(name))) {
    const extra = extraSgprs(target, true, false);
    for (let waves = 1; waves <= target.maxWavesPerSimd; waves++) {
      const vgprs = maxVgprsForOccupancy(target, waves);
      const sgprs = maxSgprsForOccupancy(target, waves, extra);
      assert.ok(occupancy(target, vgprs, sgprs + extra, 0, target.waveSize) >= waves, `${target.id} ${waves}`);
      if (vgprs < target.maxVgprs) assert.ok(occupancy(target, vgprs + 1, 0, 0, target.waveSize) < waves);
    }
  }
});

test("occupancy is what llc reports", needsLlvm, () => {
  // VGPRs, SGPRs, LDS and workgroup size. llc ignores the LDS granule, so these are multiples of every chip's.
  const shapes = [
    [1, 1, 0, 64],
    [25, 50, 0, 64],
    [65, 85, 0, 256],
    [97, 10, 0, 256],
    [200, 20, 0, 128],
    [8, 8, 10240, 64],
    [8, 8, 30720, 256],
    [8, 8, 0, 1024],
    [8, 8, 0, 128],
    [8, 8, 0, 192],
  ];
  const source = shapes.map(
    ([vgprs, sgprs, lds, size], index) => `
      @lds${index} = addrspace(3) global [${lds} x i8] poison
      define amdgpu_kernel void @k${index}() "amdgpu-flat-work-group-size"="${size},${size}" "amdgpu-agpr-alloc"="0" {
        call void asm sideeffect "", "~{v${vgprs - 1}},~{s${sgprs - 1}}"()
        ${lds > 0 ? `store volatile i8 0, ptr addrspace(3) @lds${index}` : ""}
        ret void
      }`,
  );
  const targets = "gfx600 gfx803 gfx900 gfx90a gfx950 gfx1010 gfx1030 gfx1100 gfx1102 gfx1201 gfx1250"
    .split(" ")
    .map((cpu) => [cpu, ""]);
  for (const [cpu, features] of [...targets, ["gfx1100", "+wavefrontsize64"], ["gfx1030", "+cumode"]]) {
    const assembly = `${llvm("llc", ["-mtriple=amdgcn", `-mcpu=${cpu}`, `-mattr=${features}`], source.join(""))}`;
    const reported = (name) =>
      [...assembly.matchAll(new RegExp(`; ${name}: (\\d+)`, "g"))].map((match) => Number(match[1]));
    const [vgprs, sgprs] = [reported("NumVGPRsForWavesPerEU"), reported("NumSGPRsForWavesPerEU")];
    const ours = shapes.map(([, , lds, size], index) =>
      occupancy(resolveTarget(cpu, features), vgprs[index], sgprs[index], lds, size),
    );
    assert.deepEqual(ours, reported("Occupancy"), `${cpu} ${features}`);
  }
});
