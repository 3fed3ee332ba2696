import assert from "node:assert/strict";
import { test } from "node:test";
import { readNpy, run, writeNpy } from "../../src/emulator/index.ts";
import { kernelOf } from "./support.ts";

/** As the format's specification lays a file out. */
function npy(fields, data, version = 1) {
  const header = Buffer.from(`${`{${fields}, }`.padEnd(version === 1 ? 117 : 115)}\n`);
  const length = version === 1 ? [header.length, 0] : [header.length, 0, 0, 0];
  return Uint8Array.from([...Buffer.from("\x93NUMPY", "latin1"), version, 0, ...length, ...header, ...data]);
}

const fields = (descr, shape, order = "False") => `'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape})`;

test("files are written and read as the format says", () => {
  const file = npy(fields("<i2", "2, 1"), [1, 0, 255, 255]);
  assert.deepEqual(writeNpy("i16", Uint8Array.of(1, 0, 255, 255), [2, 1]), file);
  assert.deepEqual(readNpy(file), { type: "i16", shape: [2, 1], data: Int16Array.of(1, -1) });
  assert.deepEqual(readNpy(npy(fields("|b1", ""), [1], 2)), { type: "u8", shape: [], data: Uint8Array.of(1) });
  assert.deepEqual(readNpy(writeNpy("bf16", Uint8Array.of(0x80, 0x3f))).data, Uint16Array.of(0x3f80));
});

test("what would be misread is refused", () => {
  for (const [file, message] of [
    [Buffer.from("1, 2, 3, 4, 5, 6"), /no \.npy file/],
    [npy(fields(">i2", "1,"), [0, 1]), /big-endian/],
    [npy(fields("|u1", "2, 2", "True"), [1, 2, 3, 4]), /Fortran order/],
    [npy(fields("<c8", "0,"), []), /elements are c8/],
    [npy(fields("<f4", "99999999999,"), [1]), /takes 399999999996 bytes, but it has 1/],
    [npy(fields("<f4", "1,"), []).subarray(0, 30), /no shape/],
  ])
    assert.throws(() => readNpy(file), { name: "WavecError", message });
});

test("a buffer takes a typed array of its own type", () => {
  const launch = (argument) => ({ kernel: "k", grid: [1], workgroup: [1], args: [argument] });
  const code = kernelOf("gfx1100", "");
  const data = BigInt64Array.of(9n, -1n, 2n ** 60n).subarray(1);
  const { mismatches } = run(
    code,
    launch({ buffer: "i64", count: 3, data, expect: BigInt64Array.of(-1n, 2n ** 60n, 5n) }),
  );
  assert.deepEqual(mismatches, [{ argument: 0, index: 2, message: "args[0][2] is -1, expected 5" }]);
  assert.throws(() => run(code, launch({ buffer: "f32", data })), /is a BigInt64Array, but f32 takes a Float32Array/);
});
