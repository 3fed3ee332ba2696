import assert from "node:assert/strict";
import { test } from "node:test";
import { leadingZeros, signBits, trailingZeros } from "../../src/analysis/known-bits.ts";
import { randomSource, readNamed } from "./graphs.ts";

/** [leading zeros, trailing zeros, sign bits] of each named value. */
function factsOf(code, attributes = "") {
  const { body, nameOf } = readNamed(
    `define void @f(i32 %a, i64 %b, i8 %c, ptr %p) ${attributes} {\n${code}\nret void\n}`,
  );
  const values = body.blocks.flatMap((block) => [...block.phis, ...block.values]);
  return Object.fromEntries(
    values.map((value) => [
      nameOf(value).split(" ")[0].slice(1),
      [leadingZeros(value), trailingZeros(value), signBits(value)],
    ]),
  );
}

test("work-item ids, ranges and flags", () => {
  const facts = factsOf(
    `%id = call i32 @llvm.amdgcn.workitem.id.x()
     %scaled = mul i32 %id, 12
     %loaded = load i16, ptr %p, !range !{i16 1, i16 1025}
     %wrapped = load i16, ptr %p, !range !{i16 -5, i16 5}
     %called = call range(i32 0, 64) i32 %p()
     %wide = zext nneg i32 %a to i64
     %signed = sext i8 %c to i64`,
    '"amdgpu-flat-work-group-size"="1,256"',
  );
  assert.deepEqual(facts.id, [24, 0, 24]);
  assert.deepEqual(facts.scaled, [20, 2, 20]);
  assert.deepEqual([facts.loaded[0], facts.wrapped[0], facts.called[0], facts.wide[0]], [5, 0, 26, 33]);
  assert.deepEqual(facts.signed, [0, 0, 57]);
});

test("loop counters", () => {
  const counter = (step, repeats) =>
    factsOf(`br label %loop
    loop:
      %i = phi i32 [ 0, %0 ], [ %next, %loop ]
      %next = ${step}
      %more = icmp ${repeats}
      br i1 %more, label %loop, label %done
    done:`).i.slice(0, 2);
  assert.deepEqual(counter("add i32 %i, 4", "ne i32 %next, 64"), [26, 2]);
  assert.deepEqual(counter("add i32 %i, 4", "ne i32 %next, 65"), [0, 2]);
  assert.deepEqual(counter("add i32 %i, %a", "ult i32 %next, 100"), [25, 0]);
  assert.deepEqual(counter("add i32 %i, %a", "slt i32 %next, 100"), [0, 0]);
  assert.deepEqual(counter("add nsw i32 %i, 2", "slt i32 %next, %a"), [1, 1]);
});

const min = (x, y) => (x - y < 0n ? x : y);
const max = (x, y) => x + y - min(x, y);

/** Each takes its operands unsigned, then signed, then the width. Null is poison. */
const BINARY = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  "add nsw": (_x, _y, s, t, n) => (BigInt.asIntN(n, s + t) === s + t ? s + t : null),
  "mul nsw": (_x, _y, s, t, n) => (BigInt.asIntN(n, s * t) === s * t ? s * t : null),
  "shl nsw": (_x, y, s, _t, n) => (y < n && BigInt.asIntN(n, s << y) === s << y ? s << y : null),
  "sub nuw": (x, y) => (x >= y ? x - y : null),
  shl: (x, y, _s, _t, n) => (y < n ? x << y : null),
  lshr: (x, y, _s, _t, n) => (y < n ? x >> y : null),
  ashr: (_x, y, s, _t, n) => (y < n ? s >> y : null),
  udiv: (x, y) => (y ? x / y : null),
  urem: (x, y) => (y ? x % y : null),
  sdiv: (_x, _y, s, t) => (t ? s / t : null),
  srem: (_x, _y, s, t) => (t ? s % t : null),
  "llvm.umin": min,
  "llvm.umax": max,
  "llvm.smin": (_x, _y, s, t) => min(s, t),
  "llvm.smax": (_x, _y, s, t) => max(s, t),
  "llvm.usub.sat": (x, y) => max(x - y, 0n),
  "llvm.uadd.sat": (x, y, _s, _t, n) => min(x + y, (1n << BigInt(n)) - 1n),
};

/** Random instructions, each with the bits that it has in one run. */
function randomProgram(random) {
  const pick = (list) => list[random(list.length)];
  const word = () => BigInt(pick([0, 1, 2 ** 32 - 1, 2 ** 31, random(2 ** 28) * 16 + random(16)]));
  const number = (bits) =>
    BigInt.asUintN(bits, BigInt.asIntN(64, (word() << 32n) | word()) >> BigInt(pick([0, random(64)])));
  const values = [
    ["%a", 32],
    ["%b", 64],
    ["%c", 8],
  ].map(([name, bits]) => ({ name, bits, number: number(bits) }));
  while (values.length < 25) {
    const left = pick(values.slice(-6));
    const name = `%v${values.length}`;
    const bits = random(4) === 0 ? pick([8, 16, 24, 32, 48, 64]) : left.bits;
    const signed = BigInt.asIntN(left.bits, left.number);
    if (bits !== left.bits) {
      const op = bits < left.bits ? "trunc" : pick(["zext", "sext"]);
      const code = `${op} i${left.bits} ${left.name} to i${bits}`;
      values.push({ name, bits, code, number: BigInt.asUintN(bits, op === "sext" ? signed : left.number) });
      continue;
    }
    const constant = random(2) ? BigInt(random(bits)) : number(bits);
    const right = random(2)
      ? pick(values.filter((value) => value.bits === bits))
      : { name: constant, number: constant };
    const op = pick(Object.keys(BINARY));
    const result = BINARY[op](left.number, right.number, signed, BigInt.asIntN(bits, right.number), bits);
    const type = `i${bits}`;
    const code = op.startsWith("llvm")
      ? `call ${type} @${op}.${type}(${type} ${left.name}, ${type} ${right.name})`
      : `${op} ${type} ${left.name}, ${right.name}`;
    if (result !== null) values.push({ name, bits, code, number: BigInt.asUintN(bits, result) });
  }
  return values.slice(3);
}

test("every fact holds of the values that random programs compute", () => {
  for (let seed = 0; seed < 4000; seed++) {
    const values = randomProgram(randomSource(seed));
    const code = values.map((value) => `${value.name} = ${value.code}`).join("\n");
    const facts = factsOf(code);
    for (const { name, bits, number } of values) {
      const [leading, trailing, sign] = facts[name.slice(1)];
      const holds =
        BigInt.asUintN(bits - leading, number) === number &&
        BigInt.asUintN(trailing, number) === 0n &&
        BigInt.asIntN(bits - sign + 1, number) === BigInt.asIntN(bits, number);
      assert.ok(holds, `${name} is ${number}, but is said to have ${facts[name.slice(1)]} in\n${code}`);
    }
  }
});
