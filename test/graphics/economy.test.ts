// Graphics code does no more than it must.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemblyOf, linesOf } from "./support.ts";

const shader = (body) => `
define amdgpu_ps float @f(<8 x i32> inreg %image, <4 x i32> inreg %r, i32 inreg %a, i32 inreg %b, float %i, i32 %n) {
entry:
${body}
  ret float %result
}`;

const sum = (count) =>
  Array.from({ length: count - 1 }, (_, k) => `%s${k + 1} = fadd float %${k ? "s" : "x"}${k}, %x${k + 1}`)
    .join("\n")
    .replace(`%s${count - 1} =`, "%result =");

const each = (offsets, line) =>
  `${offsets.map((offset, k) => line(`%x${k}`, offset)).join("\n")}\n${sum(offsets.length)}`;
const found = (body, cpu, pattern) => linesOf(assemblyOf(shader(body), cpu), pattern);
const names = (body, cpu, pattern) => found(body, cpu, pattern).map((line) => line.split(" ")[0]);

const interpolate = (name, m0) =>
  `${name} = call float @llvm.amdgcn.interp.p1(float %i, i32 0, i32 ${name.slice(2)}, i32 ${m0})`;

test("m0 is written once for one value, and again only where it changes", () => {
  const writes = (values) => found(each(values, interpolate), "gfx900", /m0/);
  assert.deepEqual(writes(["%a", "%a", "%a"]), ["s_mov_b32 m0, s12"]);
  assert.deepEqual(
    writes(["%a", "%a", "%b", "%b", "%a"]).map((line) => line.split(", ")[1]),
    ["s12", "s13", "s12"],
  );
});

test("m0 bounds LDS again after an interpolation", () => {
  const body = `${interpolate("%x0", "%a")}
    %at = inttoptr i32 %n to ptr addrspace(3)
    store float %x0, ptr addrspace(3) %at
    %result = fneg float %x0`;
  const lines = found(body, "gfx803", /m0|^ds_|^v_interp/).slice(-4);
  assert.match(lines.join("; "), /^s_mov_b32 m0, s12; v_interp_p1.*; s_mov_b32 m0, -1; ds_write_b32/);
});

test("with 16 LDS banks, the first step of interpolation keeps its operand", () => {
  const registers = (cpu) =>
    found(interpolate("%x0", "%a").replace("%x0", "%result"), cpu, /^v_interp/)[0].match(/\bv\d+/g);
  assert.equal(new Set(registers("gfx702")).size, 2);
  assert.equal(new Set(registers("gfx700")).size, 1);
});

test("neighbouring buffer loads merge, unless they are swizzled or volatile", () => {
  const loads = (policy) =>
    each(
      [0, 4, 8, 12],
      (x, at) => `${x} = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %r, i32 ${at}, i32 0, i32 ${policy})`,
    );
  assert.deepEqual(names(loads(0), "gfx1100", /^buffer/), ["buffer_load_b128"]);
  assert.equal(names(loads(8), "gfx1100", /^buffer/).length, 4);
  assert.equal(names(loads(-(2 ** 31)), "gfx1100", /^buffer/).length, 4);
});

test("a store through another resource keeps two loads apart", () => {
  const body = `%x0 = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %r, i32 0, i32 0, i32 0)
    call void @llvm.amdgcn.image.store.1d.f32.i32(float %i, i32 1, i32 %n, <8 x i32> %image, i32 0, i32 0)
    %x1 = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %r, i32 4, i32 0, i32 0)
    ${sum(2)}`;
  assert.deepEqual(names(body, "gfx1100", /^(buffer|image)/), ["buffer_load_b32", "image_store", "buffer_load_b32"]);
});

test("scalar buffer loads merge", () => {
  const body = each(
    [16, 20, 28],
    (x, at) => `${x} = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %r, i32 ${at}, i32 0)`,
  );
  assert.match(found(body, "gfx900", /^s_buffer/).join(";"), /^s_buffer_load_dwordx4 s\[\d+:\d+\], s\[8:11\], 0x10$/);
});

test("typed loads merge into a wider format of the same kind", () => {
  const [UINT, FLOAT] = [20, 22];
  const loads = (formats) =>
    each(
      [0, 1],
      (x, k) =>
        `${x} = call float @llvm.amdgcn.struct.tbuffer.load.f32(<4 x i32> %r, i32 %n, i32 ${4 * k}, i32 0, i32 ${formats[k]}, i32 0)`,
    );
  for (const cpu of ["gfx1030", "gfx1100"]) {
    assert.match(
      found(loads([FLOAT, FLOAT]), cpu, /^tbuffer/).join(";"),
      /^tbuffer_load_format_xy [^;]*BUF_FMT_32_32_FLOAT[^;]*$/,
    );
    assert.equal(found(loads([FLOAT, UINT]), cpu, /^tbuffer/).length, 2);
  }
});

test("only the channels that are read are fetched", () => {
  const body = `%texel = call <3 x float> @llvm.amdgcn.image.load.1d.v3f32.i32(i32 13, i32 %n, <8 x i32> %image, i32 0, i32 0)
    %result = extractelement <3 x float> %texel, i32 1`;
  assert.match(found(body, "gfx900", /^image/)[0], /^image_load v\d+, .* dmask:0x4 /);
});

test("a level of zero takes no register", () => {
  const body = `%result = call float @llvm.amdgcn.image.sample.l.1d.f32.f32(
    i32 1, float %i, float 0.0, <8 x i32> %image, <4 x i32> %r, i1 false, i32 0, i32 0)`;
  assert.deepEqual(names(body, "gfx1030", /^image/), ["image_sample_lz"]);
});
