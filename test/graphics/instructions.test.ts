// An intrinsic becomes the instruction that llc makes of it, with the same modifiers and widths of operands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { needsLlvm } from "../support/environment.ts";
import { assemblyOf, assertRefused, linesOf, llc } from "./support.ts";

const PARAMETERS = `<8 x i32> inreg %image, <4 x i32> inreg %r, i32 inreg %s, ptr addrspace(3) inreg %lds,
  i32 %n, i64 %wide, float %x, half %h, <4 x half> %halves, <3 x float> %ray, ptr addrspace(1) %out`;

/** A call is its type, and then what follows "llvm.amdgcn.". */
function shader(call, index = 0) {
  const [, type, rest] = /^(.*?) @(.*)$/s.exec(call);
  const line = `call ${type} @llvm.amdgcn.${rest}`;
  const body = type === "void" ? line : `%v = ${line}\n store ${type} %v, ptr addrspace(1) %out`;
  return `define amdgpu_ps void @f${index}(${PARAMETERS}) "InitialPSInputAddr"="65535" {\n${body}\n ret void\n}\n`;
}

const IMAGE = "<8 x i32> %image";
const SAMPLER = `${IMAGE}, <4 x i32> %r, i1 false, i32 0, i32 0`;
const RAW = "<4 x i32> %r, i32 %n, i32 %s";
const STRUCT = "<4 x i32> %r, i32 %n, i32 %n, i32 %s";
const times = (count, operand) => new Array(count).fill(operand).join(", ");

const CHIPS = ["gfx600", "gfx803", "gfx900", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1201"];
const from = (first, last = "gfx1201") => CHIPS.slice(CHIPS.indexOf(first), CHIPS.indexOf(last) + 1);
const graphics = (first, last) => from(first, last).filter((cpu) => cpu !== "gfx942");

const CASES = [
  [CHIPS, `<4 x i32> @raw.buffer.load.v4i32(${RAW}, i32 3)`],
  [CHIPS, `i16 @struct.buffer.load.i16(${STRUCT}, i32 2)`],
  [CHIPS, `i32 @raw.buffer.load.i32(${RAW}, i32 -2147483648)`],
  [from("gfx942", "gfx942"), `i32 @raw.buffer.load.i32(${RAW}, i32 17)`],
  [from("gfx1201"), `i32 @raw.buffer.load.i32(${RAW}, i32 29)`],
  [CHIPS, "void @raw.buffer.store.i64(i64 %wide, <4 x i32> %r, i32 4092, i32 %s, i32 1)"],
  [from("gfx803"), `<3 x float> @struct.buffer.load.format.v3f32(${STRUCT}, i32 0)`],
  [from("gfx803"), `<4 x half> @raw.buffer.load.format.v4f16(${RAW}, i32 0)`],
  [from("gfx803"), `void @raw.tbuffer.store.v4f16(<4 x half> %halves, ${RAW}, i32 12, i32 0)`],
  [graphics("gfx600"), `{ float, i32 } @struct.buffer.load.format.sl_f32i32s(${STRUCT}, i32 0)`],
  [CHIPS, `i32 @raw.buffer.atomic.umax.i32(i32 %n, ${RAW}, i32 2)`],
  [CHIPS, `i64 @struct.buffer.atomic.cmpswap.i64(i64 %wide, i64 1, ${STRUCT}, i32 0)`],
  [from("gfx1010"), `float @raw.buffer.atomic.fmin.f32(float %x, ${RAW}, i32 0)`],
  [
    from("gfx900", "gfx1030"),
    `void @raw.buffer.load.lds(<4 x i32> %r, ptr addrspace(3) %lds, i32 4, i32 %n, i32 %s, i32 8, i32 0)`,
  ],
  [CHIPS, "<4 x i32> @s.buffer.load.v4i32(<4 x i32> %r, i32 64, i32 0)"],
  [CHIPS, "<2 x i32> @s.buffer.load.v2i32(<4 x i32> %r, i32 %n, i32 0)"],

  [
    graphics("gfx600"),
    `<2 x float> @image.load.mip.2darray.v2f32.i32(i32 10, ${times(4, "i32 %n")}, ${IMAGE}, i32 0, i32 1)`,
  ],
  [graphics("gfx600"), `{ float, i32 } @image.load.1d.sl_f32i32s.i32(i32 4, i32 %n, ${IMAGE}, i32 1, i32 0)`],
  [
    graphics("gfx803"),
    `void @image.store.2d.v4f16.i32(<4 x half> %halves, i32 15, i32 %n, i32 1, ${IMAGE}, i32 0, i32 0)`,
  ],
  [graphics("gfx600"), `i32 @image.atomic.cmpswap.2d.i32.i32(i32 %n, i32 1, i32 %n, i32 2, ${IMAGE}, i32 0, i32 0)`],
  [
    graphics("gfx1200"),
    `<4 x half> @image.atomic.pk.add.f16.1d.v4f16.i32(<4 x half> splat (half 1.0), i32 %n, ${IMAGE}, i32 0, i32 0)`,
  ],
  [graphics("gfx600"), `<4 x float> @image.getresinfo.cube.v4f32.i32(i32 15, i32 %n, ${IMAGE}, i32 0, i32 0)`],
  [graphics("gfx600"), `<2 x float> @image.getlod.2d.v2f32.f32(i32 3, float %x, float 1.0, ${SAMPLER})`],
  [
    graphics("gfx600"),
    `<4 x float> @image.gather4.c.lz.o.2d.v4f32.f32(i32 2, i32 %n, ${times(3, "float %x")}, ${SAMPLER})`,
  ],
  [
    graphics("gfx600"),
    `float @image.sample.c.d.cl.o.3d.f32.f32.f32(i32 1, i32 %n, ${times(11, "float %x")}, ${SAMPLER})`,
  ],
  [graphics("gfx900"), `<4 x half> @image.sample.l.cube.v4f16.f16(i32 15, ${times(4, "half %h")}, ${SAMPLER})`],
  [
    graphics("gfx1010"),
    `float @image.sample.d.3d.f32.f16.f32(i32 1, ${times(6, "half %h")}, ${times(3, "float %x")}, ${SAMPLER})`,
  ],
  [
    from("gfx1030"),
    `<4 x i32> @image.bvh.intersect.ray.i64.v3f32(i64 %wide, float %x, ${times(3, "<3 x float> %ray")}, <4 x i32> %r)`,
  ],

  [graphics("gfx600"), "void @exp.f32(i32 8, i32 5, float %x, float %x, float 1.0, float %x, i1 true, i1 true)"],
  [from("gfx1100"), "void @exp.row.i32(i32 12, i32 1, i32 %n, i32 0, i32 0, i32 0, i1 false, i32 %s)"],
  [graphics("gfx803", "gfx1030"), "float @interp.p1.f16(float %x, i32 3, i32 32, i1 true, i32 %s)"],
  [from("gfx1100"), "float @lds.param.load(i32 2, i32 31, i32 %s)"],
  [from("gfx1201"), "float @interp.inreg.p10.f16(float %x, float %x, float %x, i1 true)"],
  [graphics("gfx600", "gfx1030"), "void @s.sendmsg(i32 3, i32 %s)"],
  [CHIPS, "i32 @ds.append.p3(ptr addrspace(3) %lds, i1 false)"],
  [
    from("gfx900", "gfx1030"),
    "void @global.load.lds(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 4, i32 16, i32 0)",
  ],
  [["gfx942", "gfx1201"], "i32 @cvt.sr.fp8.f32(float %x, i32 %n, i32 %n, i32 2)"],
  [["gfx942", "gfx1201"], "i32 @cvt.pk.bf8.f32(float %x, float %x, i32 %n, i1 true)"],
];

const OF_INTEREST = /^(t?buffer_|s_buffer_|image_|exp|v_interp|l?ds_|s_sendmsg s|global_load|v_cvt_\w+[fb][pf]8)/;

const widthOf = (text) =>
  [...text.matchAll(/[vs](?:\d+|\[(\d+):(\d+)\])/g)].reduce((sum, [, first, last]) => sum + (last - first + 1 || 1), 0);

/** Registers become their file and their count, and so does an image's list of addresses. */
const shapeOf = (line) =>
  line
    .replace(/_e32|_e64| wait_\w+:\d+/g, "")
    .replace(/ \[v.*\](?=, s)|\b[vs](\d+\b|\[\d+:\d+\])/g, (text) => `${/[vs]/.exec(text)[0]}*${widthOf(text)}`)
    .replace(/,v/, ", v");

for (const cpu of CHIPS) {
  test(`intrinsics are llc's instructions on ${cpu}`, needsLlvm, () => {
    const calls = CASES.filter(([chips]) => chips.includes(cpu)).map(([, call]) => call);
    const source = calls.map(shader).join("");
    const shapes = (assembly) =>
      linesOf(assembly, OF_INTEREST)
        .filter((line) => !/addr64|MSG_DEALLOC/.test(line))
        .map(shapeOf);
    const ours = shapes(assemblyOf(source, cpu));
    assert.ok(ours.length >= calls.length);
    assert.deepEqual(ours, shapes(llc(source, cpu)));
  });
}

test("what a chip lacks is refused at its line", () => {
  const refusals = [
    ["gfx942", `float @image.load.1d.f32.i32(i32 1, i32 %n, ${IMAGE}, i32 0, i32 0)`, /no instruction.*image.load.1d/],
    ["gfx803", `float @image.sample.1d.f32.f16(i32 1, half %h, ${SAMPLER})`, /no 16-bit image addresses/],
    ["gfx900", `float @raw.buffer.atomic.fadd.f32(float %x, ${RAW}, i32 0)`, /no instruction.*atomic.fadd/],
    ["gfx908", `float @raw.buffer.atomic.fadd.f32(float %x, ${RAW}, i32 0)`, /can't return a value/],
    ["gfx900", "float @interp.p1(float %x, i32 4, i32 0, i32 %s)", /channel.*0 to 3, not 4/],
    ["gfx900", "float @interp.mov(i32 0, i32 0, i32 33, i32 %s)", /attribute.*0 to 32, not 33/],
    ["gfx1100", `void @exp.f32(i32 32, i32 1, ${times(4, "float %x")}, i1 false, i1 false)`, /no export target 32/],
    ["gfx942", `{ float, i32 } @raw.buffer.load.format.sl_f32i32s(${RAW}, i32 0)`, /has no status/],
    ["gfx900", "i32 @workitem.id.x()", /a shader has no such input/],
  ];
  for (const [cpu, call, message] of refusals) assertRefused(shader(call), cpu, message);
});
