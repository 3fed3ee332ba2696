import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { compare, compile, run } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { llvm, needsLlvm } from "../support/environment.ts";

const MESA = 'target triple = "amdgcn-mesa-mesa3d"';
const PAL = 'target triple = "amdgcn-amd-amdpal"';
const NEAR = '"amdgpu-32bit-address-high-bits"="0xffff8000"';

const exported = (target, channels) =>
  `call void @llvm.amdgcn.exp.f32(i32 ${target}, i32 15, ${channels.map((each) => `float ${each}`)}, i1 true, i1 true)`;

/** Each has the constant 3.0 in code that few launches reach. */
const SHADERS = {
  "a pixel shader with a mode and an array of images": `${MESA}
define amdgpu_ps void @main(ptr addrspace(6) inreg %set, i32 inreg %primitives, <2 x float> %ij) ${NEAR} {
  %i = extractelement <2 x float> %ij, i32 0
  %u = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 2, i32 %primitives)
  %uniforms = load <4 x i32>, ptr addrspace(6) %set
  %mode = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %uniforms, i32 40, i32 0)
  %isRare = icmp eq i32 %mode, 123456
  br i1 %isRare, label %rare, label %done
rare:
  %index = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %uniforms, i32 44, i32 0)
  %imageAt = getelementptr { [8 x i32], <8 x i32>, <4 x i32> }, ptr addrspace(6) %set, i32 %index, i32 1
  %image = load <8 x i32>, ptr addrspace(6) %imageAt
  %samplerAt = getelementptr i8, ptr addrspace(6) %imageAt, i32 32
  %sampler = load <4 x i32>, ptr addrspace(6) %samplerAt
  %texel = call float @llvm.amdgcn.image.sample.lz.2d.f32.f32(i32 1, float %u, float %i, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %scaled = fmul float %texel, 3.0
  br label %done
done:
  %red = phi float [ %u, %0 ], [ %scaled, %rare ]
  ${exported(0, ["%red", "%u", "undef", "undef"])}
  ret void
}`,
  "a compute shader under PAL, with scratch and a table near the code": `${PAL}
define amdgpu_cs void @main(i32 inreg %global, i32 inreg %table, <3 x i32> inreg %group, <3 x i32> %local) "amdgpu-flat-work-group-size"="64,64" {
  %slots = alloca [8 x float], addrspace(5)
  %pc = call i64 @llvm.amdgcn.s.getpc()
  %high = and i64 %pc, -4294967296
  %low = zext i32 %table to i64
  %address = or i64 %high, %low
  %set = inttoptr i64 %address to ptr addrspace(4)
  %words = load <4 x i32>, ptr addrspace(4) %set
  %bits = bitcast <4 x i32> %words to i128
  %buffer = inttoptr i128 %bits to ptr addrspace(8)
  %id = extractelement <3 x i32> %local, i32 0
  %offset = shl i32 %id, 2
  %x = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  store volatile float %x, ptr addrspace(5) %slots
  %y = load volatile float, ptr addrspace(5) %slots
  %z = fmul float %y, 3.0
  call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %z, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}`,
  "a compute shader that follows a pointer in a uniform buffer": `${MESA}
define amdgpu_cs void @main(<4 x i32> inreg %uniforms, i32 %id) {
  %halves = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> %uniforms, i32 8, i32 0)
  %address = bitcast <2 x i32> %halves to i64
  %base = inttoptr i64 %address to ptr addrspace(1)
  %lane = and i32 %id, 1023
  %slot = getelementptr [500 x float], ptr addrspace(1) %base, i32 %lane
  %x = load float, ptr addrspace(1) %slot
  %y = fmul float %x, 3.0
  store float %y, ptr addrspace(1) %slot
  ret void
}`,
  "a compute shader with a pointer whose halves are equal": `${MESA}
define amdgpu_cs void @main(ptr addrspace(6) inreg %set) ${NEAR} {
  %output = load <4 x i32>, ptr addrspace(6) %set
  %low = ptrtoint ptr addrspace(6) %set to i32
  %first = insertelement <2 x i32> poison, i32 %low, i32 0
  %both = shufflevector <2 x i32> %first, <2 x i32> poison, <2 x i32> zeroinitializer
  %address = bitcast <2 x i32> %both to i64
  %base = inttoptr i64 %address to ptr addrspace(1)
  %at = getelementptr i8, ptr addrspace(1) %base, i32 32
  %x = load float, ptr addrspace(1) %at
  %y = fmul float %x, 3.0
  call void @llvm.amdgcn.raw.buffer.store.f32(float %y, <4 x i32> %output, i32 0, i32 0, i32 0)
  ret void
}`,
  "a compute shader that passes a fat pointer to a function": `${PAL}
define amdgpu_cs void @main(i32 inreg %global, ptr addrspace(7) inreg %base, i32 %id) {
  %lane = and i32 %id, 1023
  %slot = getelementptr float, ptr addrspace(7) %base, i32 %lane
  %next = call amdgpu_gfx ptr addrspace(7) @advance(ptr addrspace(7) %slot)
  %x = load float, ptr addrspace(7) %slot
  %y = fmul float %x, 3.0
  store float %y, ptr addrspace(7) %next
  ret void
}
define amdgpu_gfx ptr addrspace(7) @advance(ptr addrspace(7) %pointer) noinline {
  %next = getelementptr i8, ptr addrspace(7) %pointer, i32 512
  ret ptr addrspace(7) %next
}`,
  "a vertex shader": `${MESA}
define amdgpu_vs void @main(<4 x i32> inreg %vertices, i32 %id) {
  %x = call float @llvm.amdgcn.struct.buffer.load.format.f32(<4 x i32> %vertices, i32 %id, i32 96, i32 0, i32 0)
  %y = fmul float %x, 3.0
  ${exported(12, ["%x", "%y", "undef", "1.0"])}
  ret void
}`,
};
for (const stage of ["ls", "hs", "es", "gs"]) {
  SHADERS[`an amdgpu_${stage} part that returns values`] = `${PAL}
define amdgpu_${stage} { i32, float, float } @main(i32 inreg %global, i32 inreg %n, float %x) {
  %y = fmul float %x, 3.0
  %a = insertvalue { i32, float, float } poison, i32 %n, 0
  %b = insertvalue { i32, float, float } %a, float %y, 2
  ret { i32, float, float } %b
}`;
}

const build = (source, cpu = "gfx1030", options = {}) => compile(source, { cpu, filetype: "obj", ...options }).output;
const spoiled = (source) => source.replace("3.0", "5.0");

for (const [name, source] of Object.entries(SHADERS)) {
  test(`${name}: all of it runs, and a wrong constant shows`, () => {
    const reference = build(source, "gfx1030", { optimize: 0 });
    const { passed, executed, instructions, kernels } = compare(build(source), reference, { source });
    assert.ok(passed, kernels[0].reason ?? kernels[0].disagreements[0]?.messages[0]);
    assert.equal(executed, instructions);
    const wrong = build(spoiled(source));
    const [{ kind, launch }] = compare(wrong, reference, { source }).kernels[0].disagreements;
    assert.equal(kind, "difference");
    const stored = JSON.parse(JSON.stringify(launch));
    assert.ok(run(reference, stored).passed);
    assert.ok(!compare(wrong, reference, { source, launches: [stored] }).passed);
  });
}

test("the shaders agree with llc's", needsLlvm, () => {
  for (const [name, source] of Object.entries(SHADERS)) {
    const reference = llvm("llc", ["-mcpu=gfx900", "-filetype=obj", "-o", "-"], source);
    assert.ok(compare(build(source, "gfx900"), reference, { source }).passed, name);
  }
});

test("only the channels that the IR leaves undefined may differ", () => {
  const source = SHADERS["a vertex shader"];
  const agrees = (old, other) => compare(build(source.replace(old, other)), build(source), { source }).passed;
  assert.ok(agrees("float undef", "float 7.0"));
  assert.ok(!agrees("float 1.0", "float 7.0"));
});

test("parameters that go to the interleaved ring are compared", () => {
  const storing = (second, third) => `${MESA}
define amdgpu_gs void @main(i32 inreg %group, i32 inreg %wave, float %x) {
  %rings = call ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr()
  %at = getelementptr <4 x i32>, ptr addrspace(4) %rings, i32 10
  %plain = load <4 x i32>, ptr addrspace(4) %at
  %high = extractelement <4 x i32> %plain, i32 1
  %strided = or i32 %high, 2097152
  %ring = insertelement <4 x i32> %plain, i32 %strided, i32 1
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %y = fadd float %x, 1.0
  %first = insertelement <4 x float> zeroinitializer, float %y, i32 0
  call void @llvm.amdgcn.struct.buffer.store.v4f32(<4 x float> %first, <4 x i32> %ring, i32 %lane, i32 0, i32 0, i32 8)
  %next = insertelement <4 x float> <float 0.0, float ${second}, float ${third}, float 0.0>, float %y, i32 0
  call void @llvm.amdgcn.struct.buffer.store.v4f32(<4 x float> %next, <4 x i32> %ring, i32 %lane, i32 0, i32 512, i32 8)
  ret void
}`;
  const source = storing("2.0", "undef");
  const against = (other) => compare(build(other, "gfx1100"), build(source, "gfx1100"), { source });
  assert.ok(against(storing("2.0", "7.0")).passed);
  const [{ messages }] = against(storing("7.0", "undef")).kernels[0].disagreements;
  assert.match(messages[0], /^dword 129 of rings\[\d+\] is 0x40e00000 .* 31 more differ/);
});

test("the command makes launches up from the IR on either side, in the wave size of its flags", () => {
  const { path, wavec } = workspace();
  const [source] = Object.values(SHADERS);
  const features = "+wavefrontsize64";
  writeFileSync(path("shader.ll"), source);
  writeFileSync(path("same.o"), build(source, "gfx1030", { features }));
  writeFileSync(path("wrong.o"), build(spoiled(source), "gfx1030", { features }));
  const flags = `-mcpu=gfx1030 -mattr=${features}`;
  assert.match(wavec(`run shader.ll ${flags} --against same.o`).stdout, /^same {2}main: .* 100% /);
  assert.match(wavec(`run wrong.o ${flags} --against shader.ll`).stdout, /^DIFFERENT {2}main/);
  assert.match(wavec("run wrong.o --against same.o").stderr, /a shader needs its IR/);
});
