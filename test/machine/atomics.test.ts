import assert from "node:assert/strict";
import { test } from "node:test";
import { compileAndRun, kernel, perLane } from "./support.ts";

const PROMISE = 'syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}';
const CELLS = "@cells = addrspace(3) global [64 x i32] poison";
const POINTERS = {
  1: "%cell = getelementptr i32, ptr addrspace(1) %out, i32 %id",
  3: "%cell = getelementptr i32, ptr addrspace(3) @cells, i32 %id",
  5: "%cell = alloca i32, addrspace(5)",
};

/** Type, operation, byte offset, the dword before, the operand's bits, then the old value and the dword after. */
const CASES = [
  ["i8", "and", 1, 0xfedcba98, 0x0f, 0xba, 0xfedc0a98],
  ["i8", "or", 3, 0x12345678, 0x81, 0x12, 0x93345678],
  ["i16", "and", 2, 0xfedcba98, 0x8ff0, 0xfedc, 0x8ed0ba98],
  ["i16", "xor", 0, 0x12345678, 0xffff, 0x5678, 0x1234a987],
  ["i32", "usub_cond", 0, 7, 9, 7, 7],
  ["i32", "usub_cond", 0, 9, 7, 9, 2],
  ["i32", "usub_sat", 0, 7, 9, 7, 0],
  ["<2 x half>", "fadd", 0, 0x40003c00, 0x44003800, 0x40003c00, 0x46003e00],
  ["<2 x bfloat>", "fadd", 0, 0x40003f80, 0x40803f00, 0x40003f80, 0x40c03fc0],
];

function check(cpu, space, [type, operation, offset, before, operand, old, after], usesOld) {
  const integer = type.startsWith("i") ? type : "i32";
  const pointer = `ptr addrspace(${space})`;
  const source = kernel(`
  ${POINTERS[space]}
  store volatile i32 ${before | 0}, ${pointer} %cell
  %field = getelementptr i8, ${pointer} %cell, i32 ${offset}
  %operand = bitcast ${integer} u0x${operand.toString(16)} to ${type}
  %old = atomicrmw volatile ${operation} ${pointer} %field, ${type} %operand ${PROMISE}
  %bits = bitcast ${type} %old to ${integer}
  %wide = ${integer === "i32" ? "bitcast" : "zext"} ${integer} %bits to i32
  %after = load volatile i32, ${pointer} %cell
  %result = add i32 %after, ${usesOld ? "%wide" : 0}`);
  const expected = perLane(() => after + (usesOld ? old : 0));
  assert.deepEqual(compileAndRun(`${CELLS}${source}`, { cpu }), expected, `${operation} ${type} in space ${space}`);
}

for (const cpu of ["gfx700", "gfx942", "gfx1030", "gfx1201", "gfx1250"]) {
  test(`${cpu}: small, packed and saturating atomics change only their own bits`, () => {
    for (const space of Object.keys(POINTERS)) {
      for (const each of CASES) for (const usesOld of [false, true]) check(cpu, space, each, usesOld);
    }
  });
}
