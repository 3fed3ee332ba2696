// The layouts here are the ones that AMD's manuals spell out for each instruction.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../../src/emulator/index.ts";
import { needsLlvm } from "../support/environment.ts";
import { llcCodeObject } from "../support/reference.ts";
import { resultsOf } from "./support.ts";

const a = (block, row, k) => ((block + row * 3 + k * 5) % 7) - 3;
const b = (block, column, k) => ((block * 2 + column * 5 + k * 3) % 11) - 5;
const c = (block, row, column) => block + row - 2 * column;

const ELEMENTS = { half: "f16", bfloat: "bf16", float: "f32", double: "f64", i8: "i8", i32: "i32" };

/** `factor` gives a lane's item as [block, row or column, k], and `result` as [block, row, column]. */
function check(flags, lanes, { call, input, output, inputs, outputs, depth, factor, result, as }) {
  const vector = (count, type) => (count === 1 ? type : `<${count} x ${type}>`);
  const [factorType, sumType] = [as ?? vector(inputs, input), vector(outputs, output)];
  const load = (name, type) => `%${name}.at = getelementptr ${type}, ptr addrspace(1) %${name}s, i32 %id
    %${name} = load ${type}, ptr addrspace(1) %${name}.at`;
  const source = `define amdgpu_kernel void @k(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %cs) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    ${load("a", factorType)}
    ${load("b", factorType)}
    ${load("c", sumType)}
    %d = call ${sumType} @llvm.amdgcn.${call.replace(/%[ab]/g, `${factorType} $&`).replace("%c", `${sumType} %c`)}
    store ${sumType} %d, ptr addrspace(1) %c.at
    ret void
  }`;
  const lay = (items, place, value) =>
    Array.from({ length: lanes * items }, (_, index) => value(...place(Math.floor(index / items), index % items)));
  const product = (block, row, column) =>
    Array.from({ length: depth }, (_, k) => a(block, row, k) * b(block, column, k)).reduce(
      (x, y) => x + y,
      c(block, row, column),
    );
  const args = [
    { buffer: ELEMENTS[input], data: lay(inputs, factor, a) },
    { buffer: ELEMENTS[input], data: lay(inputs, factor, b) },
    { buffer: ELEMENTS[output], data: lay(outputs, result, c), expect: lay(outputs, result, product) },
  ];
  const { findings, mismatches } = run(llcCodeObject(source, flags.split(" ")), {
    kernel: "k",
    grid: [lanes],
    workgroup: [lanes],
    args,
  });
  assert.deepEqual([...findings, ...mismatches.slice(0, 3)], [], `${call} with ${flags}`);
}

const mfma = (name) => `mfma.${name}(%a, %b, %c, i32 0, i32 0, i32 0)`;
const rows32 = (lane, item) => [item >> 4, (item & 3) + 4 * (lane >> 5) + 8 * ((item & 15) >> 2), lane & 31];

test("MFMA", needsLlvm, () => {
  const halves = { input: "half", inputs: 4, output: "float", outputs: 16, depth: 8, result: rows32 };
  for (const cpu of ["gfx908", "gfx90a", "gfx942"]) {
    check(`-mcpu=${cpu}`, 64, {
      ...halves,
      call: mfma("f32.32x32x8f16"),
      factor: (lane, item) => [0, lane & 31, 4 * (lane >> 5) + item],
    });
  }
  const rows = [
    {
      ...{ call: mfma("f32.32x32x1f32"), input: "float", inputs: 1, output: "float", outputs: 32, depth: 1 },
      factor: (lane) => [lane >> 5, lane & 31, 0],
      result: rows32,
    },
    {
      ...{ call: mfma("f32.4x4x4f16"), input: "half", inputs: 4, output: "float", outputs: 4, depth: 4 },
      factor: (lane, item) => [lane >> 2, lane & 3, item],
      result: (lane, item) => [lane >> 2, item, lane & 3],
    },
    {
      ...{ call: mfma("i32.16x16x32.i8"), input: "i8", inputs: 8, as: "i64", output: "i32", outputs: 4, depth: 32 },
      factor: (lane, item) => [0, lane & 15, 8 * (lane >> 4) + item],
      result: (lane, item) => [0, 4 * (lane >> 4) + item, lane & 15],
    },
    {
      ...{ call: mfma("f64.16x16x4f64"), input: "double", inputs: 1, output: "double", outputs: 4, depth: 4 },
      factor: (lane) => [0, lane & 15, lane >> 4],
      result: (lane, item) => [0, 4 * item + (lane >> 4), lane & 15],
    },
  ];
  for (const row of rows) check("-mcpu=gfx942", 64, row);
});

test("WMMA", needsLlvm, () => {
  const halves = { call: "wmma.f32.16x16x16.f16(%a, %b, %c)", input: "half", output: "float", depth: 16 };
  const copied = { ...halves, inputs: 16, factor: (lane, item) => [0, lane & 15, item] };
  check("-mcpu=gfx1100", 32, { ...copied, outputs: 8, result: (lane, item) => [0, 2 * item + (lane >> 4), lane & 15] });
  const wave64 = "-mattr=+wavefrontsize64";
  check(`-mcpu=gfx1100 ${wave64}`, 64, {
    ...copied,
    outputs: 4,
    result: (lane, item) => [0, 4 * item + (lane >> 4), lane & 15],
  });

  const split = {
    ...{ ...halves, inputs: 8, outputs: 8 },
    factor: (lane, item) => [0, lane & 15, (item & 3) + 4 * (lane >> 4) + 8 * (item >> 2)],
    result: (lane, item) => [0, item + 8 * (lane >> 4), lane & 15],
  };
  check("-mcpu=gfx1201", 32, split);
  check("-mcpu=gfx1201", 32, { ...split, call: "wmma.f16.16x16x16.f16(%a, %b, %c, i1 false)", output: "half" });
  const bytes = "wmma.i32.16x16x16.iu8(i1 true, %a, i1 true, %b, %c, i1 false)";
  check("-mcpu=gfx1201", 32, { ...split, call: bytes, input: "i8", as: "<2 x i32>", output: "i32" });
});

test("8-bit floats, in gfx942's formats and in the standard ones", () => {
  const results = (cpu, ...pieces) =>
    resultsOf(
      cpu,
      pieces.map((piece) => `v_mov_b32 v1, 0x7e388001; ${piece}`),
    ).flat();
  const narrow = "v_mov_b32 v2, 0x43e00000; v_cvt_pk_fp8_f32 v1, v2, -0.5 op_sel:[0,0,1]";
  // 448 is the standard format's largest value, and too large for gfx942's.
  assert.deepEqual(
    results("gfx942", "v_cvt_f32_fp8 v1, v1", "v_cvt_f32_fp8_sdwa v1, v1 src0_sel:BYTE_2", narrow),
    [0x3a800000, 0x3f000000, 0xb8808001],
  );
  const widen = (byte) => `v_cvt_f32_fp8_e64 v1, v1 byte_sel:${byte}`;
  assert.deepEqual(
    results("gfx1201", widen(0), widen(1), widen(2), narrow, "v_cvt_sr_bf8_f32 v1, 1.0, 0 byte_sel:2"),
    [0x3b000000, 0x80000000, 0x3f800000, 0xb07e8001, 0x7e3c8001],
  );
});
