import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";
import { count, mnemonics } from "./support.ts";

const signed = (x, bits) => (x << (32 - bits)) >> (32 - bits);
const clampSigned = (x, bits) => Math.min(Math.max(x, -(2 ** (bits - 1))), 2 ** (bits - 1) - 1);

/** By instruction, or by intrinsic if it starts with "@". Operands arrive zero-extended. */
const OPERATIONS = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: Math.imul,
  shl: (x, y) => x << y,
  lshr: (x, y) => x >>> y,
  ashr: (x, y, bits) => signed(x, bits) >> y,
  "@umin": (x, y) => Math.min(x, y),
  "@umax": (x, y) => Math.max(x, y),
  "@smin": (x, y, bits) => Math.min(signed(x, bits), signed(y, bits)),
  "@smax": (x, y, bits) => Math.max(signed(x, bits), signed(y, bits)),
  "@uadd.sat": (x, y, bits) => Math.min(x + y, 2 ** bits - 1),
  "@usub.sat": (x, y) => Math.max(x - y, 0),
  "@sadd.sat": (x, y, bits) => clampSigned(signed(x, bits) + signed(y, bits), bits),
  "@ssub.sat": (x, y, bits) => clampSigned(signed(x, bits) - signed(y, bits), bits),
};

const TYPES = [
  { type: "i8", suffix: "i8", bits: 8, elements: 1 },
  { type: "i16", suffix: "i16", bits: 16, elements: 1 },
  { type: "<2 x i16>", suffix: "v2i16", bits: 16, elements: 2 },
];

const isShift = (name) => /sh[lr]$/.test(name);

/** Each operation takes a sum, which leaves a carry above its width. */
function sourceOf({ type, suffix, bits, elements }) {
  const narrowed = (name) => `%${name} = ${elements === 1 ? "trunc" : "bitcast"} i32 %${name}.wide to ${type}`;
  const steps = Object.keys(OPERATIONS).map((name, index) => {
    const y = isShift(name) ? "%amount" : "%y";
    const operation =
      name[0] === "@"
        ? `call ${type} @llvm.${name.slice(1)}.${suffix}(${type} %sum, ${type} ${y})`
        : `${name} ${type} %sum, ${y}`;
    return `%r${index} = ${operation}
  %p${index} = getelementptr i${bits}, ptr addrspace(1) %out, i32 ${index * elements}
  store volatile ${type} %r${index}, ptr addrspace(1) %p${index}`;
  });
  return `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x.wide, i32 %y.wide, i32 %amount.wide) {
  ${["x", "y", "amount"].map(narrowed).join("\n  ")}
  %sum = add ${type} %x, %y
  ${steps.join("\n  ")}
  ret void
}`;
}

const INPUTS = [
  [0x7fff8080, 0x8001ffff, 0x00070001],
  [0x12347f7f, 0x70007001, 0x00000007],
  [0xffffffff, 0x9000c0c0, 0x00030000],
  [0x00010002, 0x00030004, 0x00010002],
];

for (const shape of TYPES) {
  test(`uniform ${shape.type} arithmetic is right, and stays on the scalar unit`, () => {
    const { bits, elements } = shape;
    const mask = 2 ** bits - 1;
    for (const cpu of ["gfx700", "gfx900", "gfx1201"]) {
      assert.equal(count(mnemonics(sourceOf(shape), { cpu }), /^v_(?!mov|dual_mov)/), 0, cpu);
      const { output } = compile(sourceOf(shape), { cpu, filetype: "hsaco" });
      for (const input of INPUTS) {
        const expected = Object.entries(OPERATIONS).flatMap(([name, operation]) =>
          Array.from({ length: elements }, (_, element) => {
            const [x, y, amount] = input.map((dword) => (dword >>> (16 * element)) & mask);
            return operation((x + y) & mask, isShift(name) ? amount : y, bits) & mask;
          }),
        );
        const args = [
          { buffer: `u${bits}`, count: expected.length },
          ...input.map((x) => ({ value: "u32", data: [x] })),
        ];
        const { buffers } = run(output, { kernel: "k", grid: [1], workgroup: [1], args });
        assert.deepEqual([...new (bits === 8 ? Uint8Array : Uint16Array)(buffers[0].slice().buffer)], expected, cpu);
      }
    }
  });
}

test("gfx12 loads uniform bytes and halves with the scalar unit", () => {
  const source = `define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %index) {
  %half.at = getelementptr i16, ptr addrspace(4) %in, i32 %index
  %byte.at = getelementptr i8, ptr addrspace(4) %half.at, i32 3
  %half = load i16, ptr addrspace(4) %half.at
  %byte = load i8, ptr addrspace(4) %byte.at
  %swapped = call i16 @llvm.bswap.i16(i16 %half)
  %x = zext i16 %swapped to i32
  %y = sext i8 %byte to i32
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}`;
  const args = [
    { buffer: "u32", count: 1, expect: [0x8304 - 2] },
    { buffer: "u8", data: [1, 2, 0x83, 4, 5, 0xfe, 7, 8] },
    { value: "u32", data: [1] },
  ];
  for (const cpu of ["gfx1201", "gfx1250"]) {
    assert.equal(count(mnemonics(source, { cpu }), /^s_load_(u16|i8)/), 2);
    const { output } = compile(source, { cpu, filetype: "hsaco" });
    assert.ok(run(output, { kernel: "k", grid: [1], workgroup: [1], args }).passed);
  }
});
