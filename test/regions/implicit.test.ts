import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { checkEverywhere, count, kernel, mnemonics, resource, SETTINGS, TABLE } from "./support.ts";

const keyDwords = (source, cpu = "gfx1100") => count(mnemonics(source, { cpu }), /^v_cmpx/);

const LOAD = "%result = call i32 @R.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc";

test("a descriptor that comes from one index is keyed on that", () => {
  const source = kernel(`
  %base = getelementptr [4 x i32], ptr addrspace(1) %data, i32 %row
${resource("%rsrc", "%base")}
  ${LOAD}, i32 8, i32 0, i32 0)`);
  for (const cpu of ["gfx1100", "gfx1250"]) assert.equal(keyDwords(source, cpu), 1);
  checkEverywhere(source, (_, row) => TABLE[4 * row + 2]);
});

test("a divergent scalar offset joins the key", () => {
  const source = kernel(`
  %base = getelementptr [4 x i32], ptr addrspace(1) %data, i32 %row
${resource("%rsrc", "%base")}
  %offset = and i32 %id, 12
  ${LOAD}, i32 0, i32 %offset, i32 0)`);
  assert.equal(keyDwords(source), 2);
  checkEverywhere(source, (id, row) => TABLE[4 * row + ((id & 12) >> 2)]);
});

test("a choice between two descriptors is keyed on its condition", () => {
  const source = kernel(`
  %other = addrspacecast ptr addrspace(4) %table to ptr addrspace(1)
  %later = getelementptr i32, ptr addrspace(1) %other, i32 100
${resource("%first", "%data")}
${resource("%second", "%later")}
  %large = icmp ugt i32 %row, 3
  %rsrc = select i1 %large, ptr addrspace(8) %first, ptr addrspace(8) %second
  ${LOAD}, i32 4, i32 0, i32 0)`);
  assert.equal(keyDwords(source), 1);
  checkEverywhere(source, (_, row) => TABLE[row > 3 ? 1 : 101]);
});

test("a descriptor from memory that is overwritten is not loaded again", () => {
  const source = kernel(`
  %slot = getelementptr i64, ptr addrspace(1) %data, i32 %id
  %home = addrspacecast ptr addrspace(4) %table to ptr addrspace(1)
  %mine = getelementptr i32, ptr addrspace(1) %home, i32 %row
  store volatile ptr addrspace(1) %mine, ptr addrspace(1) %slot
  %base = load ptr addrspace(1), ptr addrspace(1) %slot
  store volatile ptr addrspace(1) null, ptr addrspace(1) %slot
${resource("%rsrc", "%base")}
  ${LOAD}, i32 0, i32 0, i32 0)`);
  assert.equal(keyDwords(source), 2);
  checkEverywhere(source, (_, row) => TABLE[row]);
});

const afterLoop = (step) =>
  kernel(`
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %n, 1
  %base = getelementptr i32, ptr addrspace(1) %data, i32 ${step}
${resource("%rsrc", "%base")}
  %more = icmp ult i32 %n, %row
  br i1 %more, label %loop, label %done
done:
  ${LOAD}, i32 0, i32 0, i32 0)`);

test("after a divergent exit, only a descriptor that changed between trips needs a loop", () => {
  for (const optimize of [0, 2]) {
    const loops = (step) => count(mnemonics(afterLoop(step), { cpu: "gfx1100", optimize }), /wrexec/);
    assert.deepEqual([loops("%n"), loops("%k")], [1, 0]);
  }
  checkEverywhere(afterLoop("%n"), (_, row) => TABLE[row]);
  checkEverywhere(afterLoop("%k"), () => TABLE[3]);
});

test("so does an offset that changed between trips, alone or beside a divergent descriptor", () => {
  for (const [start, startOf] of [
    ["%k", () => 3],
    ["%row", (row) => row],
  ]) {
    const source = kernel(`
  %base = getelementptr i32, ptr addrspace(1) %data, i32 ${start}
${resource("%rsrc", "%base")}
  %last = and i32 %id, 12
  br label %loop
loop:
  %offset = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %offset, 4
  %more = icmp ult i32 %offset, %last
  br i1 %more, label %loop, label %done
done:
  ${LOAD}, i32 0, i32 %offset, i32 0)`);
    checkEverywhere(source, (id, row) => TABLE[startOf(row) + ((id & 12) >> 2)]);
  }
});

test("each lane of a divergent call runs its own callee", () => {
  const callees = ["add", "mul", "xor"].map(
    (op) => `define hidden i32 @${op}(i32 %x, i32 %y) noinline {\n  %z = ${op} i32 %x, %y\n  ret i32 %z\n}`,
  );
  const source = kernel(
    `
  %small = icmp ult i32 %row, 2
  %large = icmp ugt i32 %row, 4
  %either = select i1 %small, ptr @add, ptr @mul
  %callee = select i1 %large, ptr @xor, ptr %either
  %once = call i32 %callee(i32 %id, i32 %row)
  %twice = call i32 %callee(i32 %once, i32 9)
  %result = add i32 %twice, %once`,
    callees.join("\n"),
  );
  const apply = (row, x, y) => (row > 4 ? x ^ y : row < 2 ? x + y : x * y);
  checkEverywhere(source, (id, row) => apply(row, apply(row, id, row), 9) + apply(row, id, row), SETTINGS);
});

test("an image and a sampler from one heap entry are keyed on its index, and loaded by the scalar unit", () => {
  const source = `
define amdgpu_cs <4 x float> @s(ptr addrspace(4) inreg %heap, i32 %index, float %u) {
  %image.at = getelementptr [12 x i32], ptr addrspace(4) %heap, i32 %index
  %sampler.at = getelementptr i8, ptr addrspace(4) %image.at, i32 32
  %image = load <8 x i32>, ptr addrspace(4) %image.at
  %sampler = load <4 x i32>, ptr addrspace(4) %sampler.at
  %texel = call <4 x float> @llvm.amdgcn.image.sample.lz.1d.v4f32.f32(i32 15, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}`;
  const { output } = compile(source, { cpu: "gfx1030", triple: "amdgcn-amd-amdpal", verify: true });
  assert.equal(output.match(/v_readfirstlane/g).length, 1);
  assert.doesNotMatch(output, /global_load/);
});
