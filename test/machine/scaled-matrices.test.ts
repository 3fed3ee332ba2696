// The emulator has no meaning for these, so each instruction is compared with llc's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile } from "../../src/index.ts";
import { llvm, needsLlvm } from "../support/environment.ts";

const WMMA_SCALES = (type) => `i32 1, i32 0, ${type} %s, i32 0, i32 0, ${type} %t, i1 true, i1 false`;

/** The chip, the intrinsic, the dwords of its two factors and its sum, the type of its scales, and its operands. */
const CASES = [
  ["gfx950", "mfma.scale.f32.32x32x64.f8f6f4", 8, 8, 16, "i32", "A, B, C, i32 1, i32 0, i32 1, i32 %s, i32 2, i32 %t"],
  ["gfx950", "mfma.scale.f32.16x16x128.f8f6f4", 6, 4, 4, "i32", "A, B, C, i32 3, i32 4, i32 2, i32 %s, i32 3, i32 %t"],
  ["gfx950", "mfma.scale.f32.16x16x128.f8f6f4", 4, 8, 4, "i32", "A, B, C, i32 4, i32 1, i32 1, i32 0, i32 0, i32 0"],
  ["gfx1250", "wmma.f32.16x16x128.f8f6f4", 12, 16, 8, "i32", "i32 2, A, i32 1, B, i16 1, C"],
  ["gfx1250", "wmma.f32.32x16x128.f4", 16, 8, 16, "i32", "A, B, i16 2, C"],
  [
    "gfx1250",
    "wmma.scale.f32.16x16x128.f8f6f4",
    16,
    8,
    8,
    "i32",
    `i32 0, A, i32 4, B, i16 0, C, ${WMMA_SCALES("i32")}`,
  ],
  [
    "gfx1250",
    "wmma.scale16.f32.16x16x128.f8f6f4",
    8,
    12,
    8,
    "i64",
    `i32 4, A, i32 3, B, i16 3, C, ${WMMA_SCALES("i64")}`,
  ],
  [
    "gfx1250",
    "wmma.scale.f32.32x16x128.f4",
    16,
    8,
    16,
    "i32",
    "A, B, i16 0, C, i32 0, i32 2, i32 %s, i32 1, i32 2, i32 %t, i1 false, i1 true",
  ],
];

function kernelOf([, name, a, b, c, scale, operands]) {
  const types = { A: `<${a} x i32>`, B: `<${b} x i32>`, C: `<${c} x float>`, s: scale, t: scale };
  const load = ([value, type], i) => `%at${i} = getelementptr [256 x i8], ptr addrspace(1) %own, i32 ${i}
    %${value} = load volatile ${type}, ptr addrspace(1) %at${i}`;
  return `target triple = "amdgcn-amd-amdhsa"
  define amdgpu_kernel void @k(ptr addrspace(1) %p) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %own = getelementptr [2048 x i8], ptr addrspace(1) %p, i32 %id
    ${Object.entries(types).map(load).join("\n")}
    %sum = call ${types.C} @llvm.amdgcn.${name}(${operands.replace(/\b[ABC]\b/g, (value) => `${types[value]} %${value}`)})
    store ${types.C} %sum, ptr addrspace(1) %own
    ret void
  }`;
}

/** The matrix instruction, with each operand's registers named by the offsets that they were loaded from. */
function traced(assembly) {
  const dwordsOf = (operand) => {
    const [first, last = first] = operand.match(/\d+/g).map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => `${operand[0]}${first + i}`);
  };
  const origins = new Map();
  for (const line of assembly.split("\n")) {
    const [, loaded, offset = 0] = /global_load_\w+ ([va]\d+|[va]\[.*?\]),(?:.*offset:(\d+))?/.exec(line) ?? [];
    for (const [i, register] of (loaded ? dwordsOf(loaded) : []).entries())
      origins.set(register, Number(offset) + 4 * i);
    const [, name, sources] = /(v_(?:mfma|wmma)\w+) \S+ (.*)/.exec(line) ?? [];
    const originsOf = (operand) => dwordsOf(operand).map((register) => origins.get(register));
    if (name) return `${name} ${sources.replace(/\b[va](\d+|\[.*?\])/g, originsOf)}`;
  }
}

for (const row of CASES) {
  const [cpu, name, a, b] = row;
  test(`${name} of ${a} and ${b} dwords is llc's instruction on the same data`, needsLlvm, () => {
    const source = kernelOf(row);
    const { output, assembly } = compile(source, { cpu, filetype: "obj", assembly: true, verify: true });
    assert.doesNotMatch(traced(assembly), /,,|undefined/);
    assert.equal(traced(assembly), traced(String(llvm("llc", [`-mcpu=${cpu}`], source))));
    assert.deepEqual(check(output).findings, []);
  });
}

test("a factor that is too short for its format is refused", () => {
  const short = kernelOf(CASES[0].with(2, 4));
  assert.throws(
    () => compile(short, { cpu: "gfx950" }),
    /a factor of llvm.amdgcn.mfma.scale.* does not suit its format/,
  );
});
