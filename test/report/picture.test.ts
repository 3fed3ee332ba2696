import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, parseLaunches, pictureOf, run } from "../../src/index.ts";

const GRADIENT = `target triple = "amdgcn-mesa-mesa3d"
define amdgpu_ps void @gradient(<2 x float> %ij) {
  %i = extractelement <2 x float> %ij, i32 0
  %j = extractelement <2 x float> %ij, i32 1
  call void @llvm.amdgcn.exp.f32(i32 0, i32 7, float %i, float %j, float 2.0, float poison, i1 true, i1 true)
  ret void
}`;

test("a rectangle with odd sides becomes a picture with i across it and j down it", () => {
  const launch = { shader: "gradient", args: [], rectangle: [5, 3] };
  const { exports, findings } = run(compile(GRADIENT, { cpu: "gfx1100", filetype: "obj" }).output, launch);
  assert.deepEqual(findings, []);
  const { width, height, rgba } = pictureOf(launch, "mrt0", exports.mrt0);
  assert.deepEqual([width, height, rgba.length], [5, 3, 60]);
  for (let pixel = 0; pixel < 15; pixel++) {
    const expected = [(255 * ((pixel % 5) + 0.5)) / 5, (255 * (Math.floor(pixel / 5) + 0.5)) / 3, 255, 255];
    for (const [channel, value] of expected.entries()) assert.ok(Math.abs(rgba[4 * pixel + channel] - value) < 0.6);
  }
});

test("a rectangle has two sides, a limit, and no quads beside it", () => {
  const parse = (fields) => () => parseLaunches(JSON.stringify([{ shader: "s", args: [], ...fields }]));
  assert.throws(parse({ rectangle: [0, 4] }), /rectangle\[0\]/);
  assert.throws(parse({ rectangle: [1024, 1024] }), /more than 65536 quads/);
  assert.throws(parse({ rectangle: [2, 2], quads: [{}] }), /rectangle/);
});
