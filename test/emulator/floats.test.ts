import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import fc from "fast-check";
import {
  bitsOfHalf,
  current,
  F16,
  F32,
  fmaDouble,
  fmaNarrow,
  halfOf,
  Rounding,
  roundInto,
  scaleDouble,
} from "../../src/emulator/floats.ts";

const MODES = [Rounding.Nearest, Rounding.Up, Rounding.Down, Rounding.TowardZero];
const OPTIONS = { seed: 1, numRuns: 3000 };

afterEach(() => {
  current.rounding = Rounding.Nearest;
});

/** A finite double times 2^1074, which is an integer. */
function exact(value) {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, Math.abs(value));
  const bits = view.getBigUint64(0);
  const exponent = bits >> 52n;
  const magnitude = exponent === 0n ? bits : ((bits % 2n ** 52n) + 2n ** 52n) << (exponent - 1n);
  return value < 0 ? -magnitude : magnitude;
}

function neighbour(value, direction, Floats, Integers) {
  if (value === 0) return direction * new Floats(Integers.of(Floats === Float64Array ? 1n : 1).buffer)[0];
  const floats = Floats.of(value);
  const bits = new Integers(floats.buffer);
  if (value > 0 === direction > 0) bits[0]++;
  else bits[0]--;
  return floats[0];
}

/** Judges a finite result by its distance from the exact one, and its neighbours'. */
function assertRounded(result, [a, b, c], rounding, Floats, Integers) {
  const wanted = exact(a) * exact(b) + (exact(c) << 1074n);
  const error = (exact(result) << 1074n) - wanted;
  if (error === 0n) return;
  const other = neighbour(result, error > 0n ? -1 : 1, Floats, Integers);
  if (!Number.isFinite(other)) return;
  const otherError = (exact(other) << 1074n) - wanted;
  assert.ok(error * otherError < 0n, "the exact result lies between it and a neighbour");
  if (rounding === Rounding.Up) assert.ok(error > 0n);
  else if (rounding === Rounding.Down) assert.ok(error < 0n);
  else if (rounding === Rounding.TowardZero) assert.ok(error * wanted < 0n);
  else if (error === -otherError) assert.equal(new Uint8Array(Floats.of(result).buffer)[0] % 2, 0);
  else assert.ok(error * error < otherError * otherError);
}

/** Half of the sums nearly cancel. */
const triples = (float, round) =>
  fc.tuple(float, float, float, fc.boolean()).map(([a, b, c, cancels]) => [a, b, cancels ? round(-a * b) : c]);

test("an f64 fma rounds once in every mode", () => {
  const finite = { noNaN: true, noDefaultInfinity: true };
  const double = fc.oneof(fc.double(finite), fc.double({ ...finite, min: 0.5, max: 8 }));
  const property = fc.property(triples(double, Number), fc.constantFrom(...MODES), (values, rounding) => {
    current.rounding = rounding;
    const result = fmaDouble(...values);
    fc.pre(Number.isFinite(result));
    assertRounded(result, values, rounding, Float64Array, BigInt64Array);
  });
  fc.assert(property, OPTIONS);
});

test("an f32 fma rounds once in every mode", () => {
  const finite = { noNaN: true, noDefaultInfinity: true };
  const single = fc.oneof(fc.float(finite), fc.float({ ...finite, min: 0.5, max: 8 }));
  const property = fc.property(triples(single, Math.fround), fc.constantFrom(...MODES), (values, rounding) => {
    current.rounding = rounding;
    const result = roundInto(fmaNarrow(...values), F32, rounding);
    fc.pre(Number.isFinite(result));
    assertRounded(result, values, rounding, Float32Array, Int32Array);
  });
  fc.assert(property, OPTIONS);
});

test("what a double's sum loses still breaks a tie", () => {
  const [a, b] = [1 + 2 ** -12, 1 + 2 ** -12];
  assert.equal(Math.fround(a * b + 2 ** -80), 1 + 2 ** -11);
  assert.equal(Math.fround(fmaNarrow(a, b, 2 ** -80)), 1 + 2 ** -11 + 2 ** -23);
  assert.equal(fmaDouble(1 + 2 ** -26, 1 + 2 ** -27, 2 ** -200), 1 + 2 ** -26 + 2 ** -27 + 2 ** -52);
  assert.equal(fmaDouble(1 + 2 ** -26, 1 + 2 ** -27, 0), 1 + 2 ** -26 + 2 ** -27);
});

test("an fma whose product alone would overflow is finite", () => {
  assert.equal(fmaDouble(2 ** 1023, 2.5, -(2 ** 1023)), 1.5 * 2 ** 1023);
});

test("an exact zero is negative only when rounding down", () => {
  assert.equal(fmaNarrow(1, 1, -1), 0);
  current.rounding = Rounding.Down;
  assert.equal(fmaNarrow(1, 1, -1), -0);
  assert.equal(fmaDouble(1, 1, -1), -0);
  assert.equal(fmaDouble(0, 1, 0), 0);
});

test("every f16 survives a round trip", () => {
  for (let bits = 0; bits < 0x10000; bits++) {
    if ((bits & 0x7fff) <= 0x7c00) assert.equal(bitsOfHalf(roundInto(halfOf(bits), F16, Rounding.Up)), bits);
  }
  assert.deepEqual([0x0001, 0x3c00, 0x7bff].map(halfOf), [2 ** -24, 1, 65504]);
});

test("overflow follows the rounding mode", () => {
  const rounded = (value) => MODES.map((rounding) => roundInto(value, F16, rounding));
  assert.deepEqual(rounded(65520), [Infinity, Infinity, 65504, 65504]);
  assert.deepEqual(rounded(-65519), [-65504, -65504, -Infinity, -65504]);
});

test("scaling into the denormals rounds once", () => {
  assert.equal(scaleDouble(1.5, -1074), 2 * Number.MIN_VALUE);
  assert.equal(scaleDouble(1, -1075), 0);
  assert.equal(scaleDouble(Number.MIN_VALUE, 2097), 2 ** 1023);
});
