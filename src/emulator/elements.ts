// The elements of launch files: into bytes, and back for judging.
import {
  BF16,
  bitsOfBrain,
  bitsOfHalf,
  brainOf,
  exponentOf,
  F16,
  F32,
  F64,
  type FloatFormat,
  halfOf,
  Rounding,
  roundInto,
} from "./floats.ts";

export const ELEMENT_SIZES = {
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  i32: 4,
  u32: 4,
  i64: 8,
  u64: 8,
  f16: 2,
  bf16: 2,
  f32: 4,
  f64: 8,
};

export type ElementType = keyof typeof ELEMENT_SIZES;

/** Those of the 16-bit floats hold their bits. */
export const ARRAY_CLASSES = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f16: Uint16Array,
  bf16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
};

export type ElementArray = (typeof ARRAY_CLASSES)[ElementType]["prototype"];

/** A number, a decimal integer, `"nan"`, `"inf"`, `"-inf"` or `"-0"`. */
export type Element = number | string;

export interface Tolerance {
  ulp?: number;
  abs?: number;
}

const FORMATS: Partial<Record<ElementType, FloatFormat>> = { f16: F16, bf16: BF16, f32: F32, f64: F64 };
const WORDS = new Map([
  ["nan", NaN],
  ["inf", Infinity],
  ["-inf", -Infinity],
]);
const DECIMAL = /^-?\d{1,400}$/;

export const isElementType = (value: unknown): value is ElementType =>
  typeof value === "string" && Object.hasOwn(ELEMENT_SIZES, value);

/** The index of the first element that is no value of the type, or -1. An integer may be signed or unsigned. */
export function findInvalidElement(type: ElementType, elements: readonly unknown[], nullable: boolean): number {
  const isFloat = FORMATS[type] !== undefined;
  const limit = 2 ** (ELEMENT_SIZES[type] * 8);
  const isValid = (element: unknown): boolean => {
    if (typeof element !== "string") return nullable && element === null;
    if (isFloat) return WORDS.has(element) || DECIMAL.test(element);
    return DECIMAL.test(element) && BigInt(element) >= -limit / 2 && BigInt(element) < limit;
  };
  const [least, most] = [Math.max(-limit / 2, Number.MIN_SAFE_INTEGER), Math.min(limit - 1, Number.MAX_SAFE_INTEGER)];
  for (let index = 0; ; index++) {
    index = isFloat ? skipNumbers(elements, index) : skipIntegers(elements, index, least, most);
    if (index === elements.length) return -1;
    if (!isValid(elements.at(index))) return index;
  }
}

// Nearly all elements pass through one of these loops, which are small so that the engine compiles them early.
// Once `[]` has met a list of strings, it boxes the numbers of each later list; `at` leaves them alone.

function skipNumbers(elements: readonly unknown[], from: number): number {
  let index = from;
  while (index < elements.length && typeof elements.at(index) === "number") index++;
  return index;
}

function skipIntegers(elements: readonly unknown[], from: number, least: number, most: number): number {
  let index = from;
  for (; index < elements.length; index++) {
    const element = elements.at(index) as number;
    if (!Number.isInteger(element) || element < least || element > most) break;
  }
  return index;
}

function floatOf(element: Element, format: FloatFormat): number {
  const value = typeof element === "number" ? element : (WORDS.get(element) ?? Number(element));
  return roundInto(value, format, Rounding.Nearest);
}

function encodeFloats<Floats extends Float32Array | Float64Array>(
  floats: Floats,
  elements: readonly Element[],
): Floats {
  // The engine's own conversion reads every spelling but the infinities.
  floats.set(elements as number[]);
  for (const word of ["inf", "-inf"]) {
    for (let at = elements.indexOf(word); at >= 0; at = elements.indexOf(word, at + 1)) floats[at] = WORDS.get(word)!;
  }
  return floats;
}

function encodeElements(type: ElementType, elements: readonly Element[]): ArrayBufferView {
  const size = ELEMENT_SIZES[type];
  if (type === "f32") return encodeFloats(new Float32Array(elements.length), elements);
  if (type === "f64") return encodeFloats(new Float64Array(elements.length), elements);
  if (type === "f16") return Uint16Array.from(elements, (element) => bitsOfHalf(floatOf(element, F16)));
  if (type === "bf16") return Uint16Array.from(elements, (element) => bitsOfBrain(floatOf(element, BF16)));
  if (size === 8) return BigInt64Array.from(elements, BigInt);
  const integers = new ARRAY_CLASSES[type](elements.length) as Int32Array;
  integers.set(elements as number[]);
  return integers;
}

/** Fills `bytes` with the elements, over and over, or with zeros if there are none. */
export function fillElements(bytes: Uint8Array, type: ElementType, elements: readonly Element[] | ElementArray): void {
  const encoded = ArrayBuffer.isView(elements) ? elements : encodeElements(type, elements);
  bytes.set(new Uint8Array(encoded.buffer, encoded.byteOffset, encoded.byteLength));
  const given = elements.length * ELEMENT_SIZES[type];
  if (given === 0) bytes.fill(0);
  else for (let filled = given; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
}

export function readElement(view: DataView, index: number, type: ElementType): number | bigint {
  const size = ELEMENT_SIZES[type];
  const at = index * size;
  if (type === "f32") return view.getFloat32(at, true);
  if (type === "f64") return view.getFloat64(at, true);
  if (type === "f16") return halfOf(view.getUint16(at, true));
  if (type === "bf16") return brainOf(view.getUint16(at, true));
  if (size === 8) return integerOf(type, view.getBigInt64(at, true));
  return integerOf(
    type,
    size === 4 ? view.getInt32(at, true) : size === 2 ? view.getInt16(at, true) : view.getInt8(at),
  );
}

function integerOf(type: ElementType, value: Element | bigint): bigint {
  return (type.startsWith("i") ? BigInt.asIntN : BigInt.asUintN)(ELEMENT_SIZES[type] * 8, BigInt(value));
}

const unitOf = (value: number, format: FloatFormat): number =>
  2 ** (Math.max(exponentOf(value), 1 - format.bias) - format.fractionBits);

export function matches(
  type: ElementType,
  found: number | bigint,
  expected: Element | bigint,
  tolerance: Tolerance,
): boolean {
  const { ulp = 0, abs = 0 } = tolerance;
  if (typeof found === "bigint") return Math.abs(Number(found - integerOf(type, expected))) <= Math.max(ulp, abs);
  const format = FORMATS[type]!;
  const wanted = floatOf(expected as Element, format);
  if (!Number.isFinite(wanted) || !Number.isFinite(found)) return Object.is(found, wanted);
  // Just past a power of two, the result's larger unit counts.
  const unit = Math.min(Math.max(unitOf(wanted, format), unitOf(found, format)), 2 * unitOf(wanted, format));
  return Math.abs(found - wanted) <= Math.max(ulp * unit, abs);
}

/** As a launch file would spell it. Given a float's type, in no more digits than that needs. */
export function showElement(value: number | bigint, type: ElementType = "f64"): string {
  if (typeof value === "bigint") return String(value);
  if (Object.is(value, -0)) return "-0";
  if (!Number.isFinite(value)) return [...WORDS].find(([, special]) => Object.is(special, value))![0];
  const format = FORMATS[type] ?? F64;
  if (format === F64 || Number.isSafeInteger(value)) return String(value);
  for (let digits = 1; ; digits++) {
    const short: number = Number(value.toPrecision(digits));
    if (floatOf(short, format) === value || short === value) return String(short);
  }
}
