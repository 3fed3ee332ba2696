// Typed and formatted buffer accesses, and the conversions of formats.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findFormat, formatsOf } from "../../../src/emulator/graphics/formats.ts";
import { range, testOnChips } from "./support.ts";

const CHIPS = ["gfx600", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1201"];
const LANES = 4;

/** A compute shader that stores the `<4 x float>` named `%value` of each lane. */
const shaderOf = (name, body) => `
  define amdgpu_cs void @${name}(<4 x i32> inreg %in, <4 x i32> inreg %out, i32 %x) {
    ${body}
    call void @llvm.amdgcn.struct.buffer.store.format.v4f32(<4 x float> %value, <4 x i32> %out, i32 %x, i32 0, i32 0, i32 0)
    ret void
  }`;

const floats = (expect) => ({
  buffer: "f32",
  count: 4 * LANES,
  descriptor: { stride: 16, format: "32_32_32_32_FLOAT" },
  expect: expect.flat(),
  abs: 1e-7,
});
const launchOf = (shader, ...args) => ({ shader, grid: [LANES], workgroup: [LANES], args });

/** `16_16_SNORM`, as a `tbuffer` names it. */
const snormPair = (generation) => (generation >= 10 ? 24 : 5 | (1 << 4));

testOnChips(
  "buffers convert by their format, and stop at their last record",
  (runner) => {
    const loadAs = (type) =>
      `call ${type} @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %in, i32 %x, i32 0, i32 0, i32 0)`;
    const typed = `<4 x i32> %in, i32 %x, i32 4, i32 0, i32 ${snormPair(runner.generation)}, i32 0`;
    const object = runner.compile(
      shaderOf("copy", `%value = ${loadAs("<4 x float>")}`) +
        shaderOf("typed", `%value = call <4 x float> @llvm.amdgcn.struct.tbuffer.load(${typed})`) +
        (runner.generation >= 8
          ? shaderOf("halves", `%short = ${loadAs("<4 x half>")}\n%value = fpext <4 x half> %short to <4 x float>`)
          : ""),
    );
    const bytes = { buffer: "u8", data: [0, 255, 51, 102, 204, 153] };
    const pairs = { ...bytes, descriptor: { stride: 2, format: "8_8_UNORM", swizzle: "yx01" } };
    const expected = [
      [1, 0, 0, 1],
      [0.4, 0.2, 0, 1],
      [0.6, 0.8, 0, 1],
      [0, 0, 0, 1],
    ];
    runner.check(object, launchOf("copy", pairs, floats(expected)));
    if (runner.generation >= 8) runner.check(object, launchOf("halves", pairs, { ...floats(expected), abs: 3e-4 }));

    const shorts = { buffer: "i16", data: [9, 9, 32767, -32768, 9, 9, 0, -32767], descriptor: { stride: 8 } };
    runner.check(
      object,
      launchOf(
        "typed",
        shorts,
        floats([
          [1, -1, 0, 0],
          [0, -1, 0, 0],
          [0, 0, 0, 0],
        ]),
      ),
    );

    const source = {
      buffer: "f32",
      data: [1, 0, 2, 1, 0.25, -3, 0.5, 0],
      count: 16,
      descriptor: floats([]).descriptor,
    };
    const packed = [1023 | (1023 << 20) | (3 << 30), 256 | (512 << 20)];
    const target = { buffer: "i32", count: 2, descriptor: { stride: 4, format: "2_10_10_10_UNORM" }, expect: packed };
    runner.check(object, launchOf("copy", source, target));
  },
  CHIPS,
);

const bitsOf = (values) => [...new Int32Array(Float32Array.from(values).buffer)];

test("formats with odd channels", () => {
  const [, small] = findFormat("10_11_11_FLOAT");
  const dword = (15 << 6) | (((16 << 6) + 32) << 11) | ((14 << 5) << 22);
  assert.deepEqual(small.decode([dword]), bitsOf([1, 3, 0.5]));
  assert.equal(small.encode(bitsOf([-1, 3, 0.5]))[0], dword & ~0x7ff);
  const [, srgb] = findFormat("8_8_8_8_SRGB");
  assert.equal(srgb.encode(bitsOf([0, 0.5, 1, 0.5]))[0], (188 << 8) | (255 << 16) | (128 << 24));
  assert.equal(findFormat("8_8_SINT")[1].encode([-200, 200])[0], 0x7f80);
});

test("a store of what a load gave leaves memory as it was", () => {
  for (const format of formatsOf(10).values()) {
    const dwords = range(4, (index) => (index * 4 < format.bytes ? 0x35211743 + index : 0));
    if (format.bytes < 4) dwords[0] &= 256 ** format.bytes - 1;
    assert.deepEqual(format.encode(format.decode(dwords)), dwords, format.name);
  }
});
