// What the code of pixel shaders looks like around helper lanes and kills.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { PRIMITIVES, perPixel, pixelShader, quadAt, range, testOnChips } from "../emulator/graphics/support.ts";

const exportValue = (value) =>
  `call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float ${value}, float poison, float poison, float poison, i1 true, i1 true)`;

const KILL = "%keep = fcmp ogt float %i, 0.0\ncall void @llvm.amdgcn.kill(i1 %keep)";

function codeOf(source, cpu) {
  const { output } = compile(source, { cpu, triple: "amdgcn-mesa-mesa3d", verify: true });
  return output.match(/^\t[a-z].*$/gm).join("\n");
}

test("a shader without derivatives has no whole-quad mode", () => {
  const body = `%soft = call float @llvm.amdgcn.softwqm.f32(float %j)
    call void @llvm.amdgcn.wqm.demote(i1 true)\n${KILL}\n${exportValue("%soft")}`;
  assert.doesNotMatch(codeOf(pixelShader("", body), "gfx900"), /s_wqm/);
});

const EMPTY_EXPORTS = [
  ["gfx900", '"amdgpu-color-export"="0"', "exp null off, off, off, off done vm"],
  ["gfx1030", "", "exp null off, off, off, off done vm"],
  ["gfx1030", '"amdgpu-color-export"="0"', undefined],
  ["gfx1100", "", "exp mrt0 off, off, off, off done"],
  ["gfx1100", '"amdgpu-color-export"="0" "amdgpu-depth-export"="1"', "exp mrtz off, off, off, off done"],
  ["gfx1250", "", undefined],
];

for (const [cpu, attributes, expected] of EMPTY_EXPORTS) {
  test(`a wave with no pixels left ends on ${cpu} ${attributes} with ${expected ?? "no export"}`, () => {
    const source = `define amdgpu_ps void @main(float %i) ${attributes} {\n${KILL}\nret void\n}`;
    const code = codeOf(source.replace("ret void", "store float %i, ptr addrspace(1) null\nret void"), cpu);
    assert.equal(/^\t(exp .*)$/m.exec(code)?.[1], expected);
  });
}

const quads = range(5, (index) => quadAt(index, 0, 1, { coverage: [1, index & 1, 0, index >> 2] }));

testOnChips("ps.live and wqm.vote tell helpers from pixels", (runner) => {
  const body = `%live = call i1 @llvm.amdgcn.ps.live()
    %one = select i1 %live, i32 1, i32 0
    %beside = call i32 @llvm.amdgcn.ds.swizzle(i32 %one, i32 ${0x80b1})
    %wide = call i32 @llvm.amdgcn.wqm.i32(i32 %beside)
    %isFar = fcmp ogt float %i, 2.5
    %isLiveAndFar = and i1 %isFar, %live
    %any = call i1 @llvm.amdgcn.wqm.vote(i1 %isLiveAndFar)
    %bonus = select i1 %any, i32 10, i32 0
    %sum = add i32 %wide, %bonus
    %value = uitofp i32 %sum to float
    ${exportValue("%value")}`;
  const expect = perPixel(quads, (_, __, { i, coverage }, pixel) => [
    coverage[(pixel ^ 1) & 3] + (i.some((each, at) => coverage[at] && each > 2.5) ? 10 : 0),
  ]);
  const source = pixelShader("", body);
  runner.check(runner.compile(source), { args: [PRIMITIVES], quads, exports: { mrt0: { expect } } });
});

testOnChips("a killed lane leaves a loop that has no other exit for it", (runner) => {
  const body = `br label %loop
  loop:
    %count = phi float [%i, %entry], [%more, %again]
    %isDone = fcmp oeq float %count, 2.0
    br i1 %isDone, label %done, label %again
  again:
    %more = fadd float %count, 1.0
    %keep = fcmp olt float %more, 9.0
    call void @llvm.amdgcn.kill(i1 %keep)
    br label %loop
  done:
    ${exportValue("%i")}`;
  const object = runner.compile(pixelShader("", body));
  for (const some of [quads, quads.slice(3)]) {
    const expect = perPixel(some, (i) => (i <= 2 ? [i] : "none"));
    runner.check(object, { args: [PRIMITIVES], quads: some, exports: { mrt0: { expect } } });
  }
});
