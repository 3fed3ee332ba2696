import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";

const MATERIALS = [0, 1, 2, 1, 2, 2, 0, 0, 1, 0, 0, 2];
const COVERAGE = [1, 1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 1];

/** Each level of each image has one shade. */
const image = (material) => ({
  buffer: "f32",
  data: [16, 4, 1].flatMap((texels, level) => Array(texels).fill(10 * material + level)),
  image: { format: "32_FLOAT", size: [4, 4], levels: 3 },
});

// The coordinates are scaled in the shader so that neighbours lie two texels apart, which picks level 1.
const shader = (open, inside, close) => `
target triple = "amdgcn-mesa-mesa3d"
define amdgpu_ps void @s(ptr addrspace(4) inreg %heap, <4 x i32> inreg %sampler, <4 x i32> inreg %log, <2 x float> %ij, <2 x float> %own) {
  %i = extractelement <2 x float> %ij, i32 0
  %j = extractelement <2 x float> %ij, i32 1
  %real = extractelement <2 x float> %own, i32 0
  %material = fptoui float %real to i32
  %pixel.real = extractelement <2 x float> %own, i32 1
  %pixel = fptoui float %pixel.real to i32
  %offset = shl i32 %pixel, 2
  %u = fmul float %i, 0.5
  %v = fmul float %j, 0.5
  %keep = icmp ne i32 %material, 1
  ${open}
  %at = getelementptr <8 x i32>, ptr addrspace(4) %heap, i32 %material
  %image = load <8 x i32>, ptr addrspace(4) %at
  %a = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ${inside}
  %b = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %v, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ${close}
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %a, float %b, float %u, float %v, i1 true, i1 true)
  ret void
}`;

const BEGIN = "%t = call token @llvm.amdgcn.waterfall.begin.i32(token poison, i32 %material)";
const END = "call void @llvm.amdgcn.waterfall.loop.end(token %t)";
const STORE = "call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %log, i32 %offset, i32 0, i32 0)";
const DEMOTE = "call void @llvm.amdgcn.wqm.demote(i1 %keep)";
const KILL = "call void @llvm.amdgcn.kill(i1 %keep)";

const withHalves = (source) =>
  source
    .replace("%keep =", "%u.half = fptrunc float %u to half\n%v.half = fptrunc float %v to half\n%keep =")
    .replace(/f32\(i32 1, float (%.), float (%.)/g, "f16(i32 1, half $1.half, half $2.half");

const CASES = {
  "a region with 16-bit coordinates": withHalves(shader(BEGIN, "", END)),
  "implicit loops with 16-bit coordinates": withHalves(shader("", "", "")),
  "a region": shader(BEGIN, "", END),
  "implicit loops": shader("", "", ""),
  "a region with a store": shader(BEGIN, STORE, END),
  "a region with a demote": shader(BEGIN, `${DEMOTE}\n${STORE}`, END),
  "a region that ends with a kill": shader(BEGIN, "", `${KILL}\n${END}`),
  "implicit loops around a demote": shader("", `${DEMOTE}\n${STORE}`, ""),
};

for (const [name, source] of Object.entries(CASES)) {
  test(`derivatives see the other passes' pixels in ${name}`, () => {
    const discards = source.includes("i1 %keep)");
    const survives = COVERAGE.map((covered, pixel) => covered === 1 && !(discards && MATERIALS[pixel] === 1));
    const shade = (pixel) => 10 * MATERIALS[pixel] + 1;
    const quadOf = (list, quad) => list.slice(4 * quad, 4 * quad + 4);
    const pixels = MATERIALS.map((_, pixel) => pixel);
    const logged = survives.map((holds) => Number(holds && source.includes(STORE)));
    const launch = {
      shader: "s",
      args: [
        { table: [0, 1, 2].map(image) },
        { sampler: { mipFilter: "nearest" } },
        { buffer: "u32", count: 12, descriptor: {}, expect: logged },
      ],
      quads: [0, 1, 2].map((quad) => ({
        i: [0, 1, 0, 1],
        j: [0, 0, 1, 1],
        coverage: quadOf(COVERAGE, quad),
        inputs: { perspCenter: [...quadOf(MATERIALS, quad), ...quadOf(pixels, quad)] },
      })),
      exports: { mrt0: { expect: survives.map((holds, pixel) => (holds ? [shade(pixel), shade(pixel)] : "none")) } },
    };
    for (const cpu of ["gfx702", "gfx900", "gfx1030", "gfx1100", "gfx1201"]) {
      if (cpu === "gfx702" && source.includes("half")) continue;
      for (const optimize of [0, 2]) {
        const { mismatches, findings } = run(
          compile(source, { cpu, optimize, filetype: "obj", verify: true }).output,
          launch,
        );
        assert.deepEqual({ mismatches, findings }, { mismatches: [], findings: [] }, `${cpu} -O${optimize}`);
      }
    }
  });
}
