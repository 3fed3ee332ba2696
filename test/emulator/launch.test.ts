import assert from "node:assert/strict";
import { test } from "node:test";
import { fillElements, matches, readElement } from "../../src/emulator/elements.ts";
import { parseLaunches, run } from "../../src/emulator/index.ts";
import { kernelOf } from "./support.ts";

const LAUNCH = { name: "one", kernel: "k", grid: [1], workgroup: [1], args: [{ buffer: "u32", count: 1 }] };

test("a file with a byte order mark and CRLF reads like a clean one", () => {
  const text = JSON.stringify([LAUNCH], null, 2);
  assert.deepEqual(parseLaunches(`\uFEFF${text.replaceAll("\n", "\r\n")}`), [LAUNCH]);
});

test("a file that is no JSON array is refused, with its place", () => {
  assert.throws(() => parseLaunches('[\n {"kernel" 1}]', "a.json"), {
    name: "WavecError",
    file: "a.json",
    line: 2,
    column: 12,
  });
  assert.throws(() => parseLaunches("{}"), /must be a JSON array/);
  assert.throws(() => parseLaunches("[null]"), /launch 1: the launch must be an object/);
});

test("a malformed launch is refused by the path of its fault", () => {
  const argument = (fields) => ({ args: [fields] });
  const rows = [
    [{ kernel: undefined }, /"one": kernel must be a kernel's name, but is missing/],
    [{ grid: [1, 1, 1, 1] }, /grid must be 1 to 3 numbers/],
    [{ grid: [0] }, /grid\[0\] must be an integer from 1/],
    [{ grid: [1, 1] }, /workgroup must be as many numbers as grid/],
    [{ grid: [2 ** 20, 2 ** 20], workgroup: [1, 1] }, /the limit is 268435456/],
    [{ grid: [1, 1], workgroup: [64, 64] }, /4096 work-items; the limit is 1024/],
    [argument({}), /args\[0\] needs a field buffer, value or local/],
    [argument({ buffer: "int", count: 1 }), /args\[0\].buffer must be one of i8/],
    [argument({ buffer: "i8" }), /needs data or a count/],
    [argument({ buffer: "i8", data: [1, 256] }), /data\[1\] must be a value of i8, but is 256/],
    [argument({ buffer: "i32", data: [1.5] }), /must be a value of i32/],
    [argument({ buffer: "u64", data: [2 ** 60] }), /as a string if above 2\^53/],
    [argument({ buffer: "f32", data: [null] }), /must be a value of f32, but is null/],
    [argument({ buffer: "f32", count: 1, expected: [1] }), /has a field "expected"/],
    [argument({ buffer: "f32", count: 1, expect: [1, 2] }), /expects 2 elements, but holds 1/],
    [argument({ buffer: "f32", count: 1, ulp: -1 }), /ulp must be a number that is not negative/],
    [argument({ buffer: "f64", count: 2 ** 40 }), /the limit is 268435456/],
  ];
  for (const [changes, message] of rows) {
    assert.throws(() => parseLaunches(JSON.stringify([{ ...LAUNCH, ...changes }])), { name: "WavecError", message });
  }
});

test("a launch that doesn't fit its kernel is refused", () => {
  const codeObject = kernelOf("gfx1100", "");
  const rows = [
    [{ kernel: "other" }, /no kernel other; it has k/],
    [{ args: [] }, /k takes 1 argument, but gets 0/],
    [{ args: [{ value: "i32", data: [1] }] }, /args\[0\] is a value of 4 bytes, but k takes a buffer there/],
    [{ args: [{ local: 4 }] }, /args\[0\] is local/],
    [{ grid: [512], workgroup: [512] }, /k allows 256/],
    [{ lds: 65537 }, /65537 bytes of LDS; gfx1100 has 65536/],
  ];
  for (const [changes, message] of rows) {
    assert.throws(() => run(codeObject, { ...LAUNCH, ...changes }), { name: "WavecError", message });
  }
  assert.throws(() => run(codeObject.subarray(0, 500), LAUNCH), { name: "WavecError", message: /damaged/ });
  assert.throws(() => run(codeObject, LAUNCH, { stepLimit: -1 }), { name: "WavecError", message: /stepLimit/ });
});

test("a mismatch names the element", () => {
  const args = [{ buffer: "f32", data: [1, "-inf"], count: 5, expect: [1, null, 2, "-inf", 1] }];
  const { passed, mismatches } = run(kernelOf("gfx1100", ""), { ...LAUNCH, args });
  assert.equal(passed, false);
  assert.deepEqual(mismatches, [{ argument: 0, index: 2, message: "args[0][2] is 1, expected 2" }]);
});

test("elements are rounded to nearest even, and integers keep their bits", () => {
  const stored = (type, element) => {
    const bytes = new Uint8Array(8);
    fillElements(bytes, type, [element]);
    return readElement(new DataView(bytes.buffer), 0, type);
  };
  assert.deepEqual(
    [2049, 2051, 65520, "-0"].map((element) => stored("f16", element)),
    [2048, 2052, Infinity, -0],
  );
  assert.equal(stored("bf16", 257), 256);
  assert.equal(stored("i8", 255), -1n);
  assert.equal(stored("u64", "18446744073709551615"), 2n ** 64n - 1n);
});

test("tolerances", () => {
  assert.ok(matches("f32", -0, 0, {}));
  assert.ok(matches("f32", NaN, "nan", {}));
  assert.ok(matches("f32", 1 + 2 ** -22, 1, { ulp: 2 }));
  assert.ok(!matches("f32", 1 + 2 ** -22, 1, { ulp: 1 }));
  assert.ok(matches("f32", 1.25, 1, { abs: 0.25 }));
  assert.ok(!matches("f16", Infinity, 65504, { ulp: 100 }));
  assert.ok(matches("u64", 2n ** 63n + 1n, "9223372036854775808", { ulp: 1 }));
  assert.ok(!matches("u64", 2n ** 63n + 1n, "9223372036854775808", {}));
});
