// `wavec run` without a launch file, and what it shows and saves.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { decode } from "fast-png";
import { readNpy, writeNpy } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { needsProgram } from "../support/environment.ts";

const SCALE = `define amdgpu_kernel void @scale(ptr addrspace(1) %out, ptr addrspace(1) %in, float %by) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %y = fmul float %x, %by
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %y, ptr addrspace(1) %to
  ret void
}`;

const floats = (...values) => new Uint8Array(Float32Array.from(values).buffer);

function setUp() {
  const space = workspace();
  writeFileSync(space.path("scale.ll"), SCALE);
  writeFileSync(space.path("in.npy"), writeNpy("f32", floats(1, 2, 3, 4), [2, 2]));
  return { ...space, scale: (words) => space.wavec(`run scale.ll -mcpu=gfx1100 ${words}`) };
}

test("flags make a launch, and floats are shown in their own digits", () => {
  const { status, stdout } = setUp().scale("--grid 3 --arg f32:20 --arg f32:=1..2,-inf --arg f32=0.1 --show 4");
  assert.equal(status, 0);
  assert.match(
    stdout,
    /^ok {2}scale: .*\n {2}args\[0\] = 0.1 0.2 -inf 0 \.\.\. \(20 f32\)\n {2}args\[1\] = 1 2 -inf\n$/,
  );
});

test("arrays go in and out with their shape, and are compared", () => {
  const { scale, path } = setUp();
  const launch = "--grid 4 --arg in.npy --arg in.npy --arg f32=2";
  assert.equal(scale(`${launch} --save 0=out.npy --expect 0=2,4,6,8`).status, 0);
  assert.deepEqual(readNpy(readFileSync(path("out.npy"))), {
    type: "f32",
    shape: [2, 2],
    data: Float32Array.of(2, 4, 6, 8),
  });
  const { status, stdout } = scale(`${launch} --expect 0=in.npy --abs 2`);
  assert.equal(status, 1);
  assert.match(stdout, /^FAILED.*\n {2}args\[0\]\[2\] is 6, expected 3\n {2}args\[0\]\[3\] is 8, expected 4\n/);
  assert.match(
    scale("--grid 1 --arg f32:200 --arg in.npy --arg f32=1 --expect 0=2..201").stdout,
    /and 190 more that differ/,
  );
});

test("a finding quotes the IR, and nothing is saved", () => {
  const { scale, path } = setUp();
  const { status, stdout } = scale("--grid 4 --arg f32:3 --arg in.npy --arg f32=2 --save 0=out.npy");
  assert.match(stdout, /`global_store_b32 .* IR line 7, wave 0.*\n {4}7 \| store float %y/);
  assert.deepEqual([status, existsSync(path("out.npy"))], [1, false]);
});

test("a trace follows one wave, and a profile counts them all", () => {
  const { scale } = setUp();
  const launch = "--grid 34 --arg f32:34 --arg f32:=0..33 --arg f32=0.5";
  const { stdout, stderr } = scale(`${launch} --trace-wave 1 --profile`);
  assert.match(stderr, /^(wave 1 of work-group 0: .*\n)+$/);
  assert.match(stderr, /v_mul_f32.* -> \[16\.0 16\.5\]/);
  assert.match(stdout, /\n +2 +17\.0 +5 +0x\w+ {2}v_mul_f32/);
  assert.match(scale(`${launch} --trace`).stderr, /^(wave 0 of work-group 0: .*\n)+$/);
});

test("a pixel shader's colours are saved as a PNG", () => {
  const { wavec, path } = workspace();
  const shader = `target triple = "amdgcn-mesa-mesa3d"
    define amdgpu_ps void @ramp(<2 x float> %unused, <2 x float> %ij) {
      %i = extractelement <2 x float> %ij, i32 0
      %j = extractelement <2 x float> %ij, i32 1
      call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %i, float %j, float 0.0, float 1.0, i1 true, i1 true)
      ret void
    }`;
  writeFileSync(path("ramp.ll"), shader);
  const launches = JSON.stringify([{ shader: "ramp", args: [], rectangle: [2, 1] }]);
  assert.equal(wavec("run ramp.ll -mcpu=gfx1030 --launch - --save mrt0=ramp.png", launches).status, 0);
  const { width, height, data } = decode(readFileSync(path("ramp.png")));
  assert.deepEqual([width, height, ...data], [2, 1, 64, 128, 0, 255, 191, 128, 0, 255]);
});

test("wrong flags are named", () => {
  const { scale } = setUp();
  const launch = "--grid 4 --arg f32:4 --arg in.npy --arg f32=1";
  for (const [words, message] of [
    ["", /there is no launch/],
    ["--grid 4 --arg float:4", /--arg can't be "float:4"/],
    [`${launch} --save 2=x.npy`, /argument 2 is no buffer/],
    [`${launch} --save 0=./in.npy`, /would replace \.\/in\.npy/],
    [`${launch} --save 0=scale.ll`, /ends in \.npy/],
    [`${launch} --launch collatz.launch.json`, /--grid can't go with --launch/],
  ]) {
    const { status, stderr } = scale(words);
    assert.equal(status, 2, words);
    assert.match(stderr, message);
  }
});

test("a launch that never ends shows its progress on a terminal", needsProgram("script"), () => {
  const { inTerminal, path } = workspace();
  const spin = `define amdgpu_kernel void @spin() {
    br label %loop
  loop:
    %x = load volatile i32, ptr addrspace(3) null
    store volatile i32 %x, ptr addrspace(3) null
    br label %loop
  }`;
  writeFileSync(path("spin.ll"), spin);
  const shown = inTerminal("run spin.ll -mcpu=gfx900 --grid 64 --lds 4 --step-limit 1500000");
  assert.match(shown, /\[K0 of 1 work-groups, \d+ M instructions: spin.*\[K.*has not ended.*IR line/s);
});
