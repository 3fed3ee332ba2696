// The elements of launch files: into bytes, and back for judging.
import { viewOf } from "../object/elf.ts";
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
    if (typeof element === "number")
      return isFloat || (Number.isSafeInteger(element) && element >= -limit / 2 && element < limit);
    if (typeof element !== "string") return nullable && element === null;
    if (isFloat) return WORDS.has(element) || DECIMAL.test(element);
    return DECIMAL.test(element) && BigInt(element) >= -limit / 2 && BigInt(element) < limit;
  };
  for (let index = 0; index < elements.length; index++) if (!isValid(elements[index])) return index;
  return -1;
}

function floatOf(element: Element, format: FloatFormat): number {
  const value = typeof element === "number" ? element : (WORDS.get(element) ?? Number(element));
  return roundInto(value, format, Rounding.Nearest);
}

function writeElements(view: DataView, type: ElementType, elements: readonly Element[]): void {
  const size = ELEMENT_SIZES[type];
  const format = FORMATS[type];
  for (let index = 0, at = 0; index < elements.length; index++, at += size) {
    const element = elements[index];
    if (size === 8 && format === undefined) {
      view.setBigInt64(at, BigInt(element), true);
      continue;
    }
    const value = typeof element === "number" ? element : floatOf(element, F64);
    if (format === F32) view.setFloat32(at, value, true);
    else if (format === F64) view.setFloat64(at, value, true);
    else if (format === F16) view.setUint16(at, bitsOfHalf(floatOf(value, F16)), true);
    else if (format === BF16) view.setUint16(at, bitsOfBrain(floatOf(value, BF16)), true);
    else if (size === 4) view.setInt32(at, value, true);
    else if (size === 2) view.setInt16(at, value, true);
    else view.setInt8(at, value);
  }
}

/** Fills `bytes` with the elements, over and over, or with zeros if there are none. */
export function fillElements(bytes: Uint8Array, type: ElementType, elements: readonly Element[]): void {
  writeElements(viewOf(bytes), type, elements);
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

export function matches(type: ElementType, found: number | bigint, expected: Element, tolerance: Tolerance): boolean {
  const { ulp = 0, abs = 0 } = tolerance;
  if (typeof found === "bigint") return Math.abs(Number(found - integerOf(type, expected))) <= Math.max(ulp, abs);
  const format = FORMATS[type]!;
  const wanted = floatOf(expected, format);
  if (!Number.isFinite(wanted) || !Number.isFinite(found)) return Object.is(found, wanted);
  // Just past a power of two, the result's larger unit counts.
  const unit = Math.min(Math.max(unitOf(wanted, format), unitOf(found, format)), 2 * unitOf(wanted, format));
  return Math.abs(found - wanted) <= Math.max(ulp * unit, abs);
}

/** As a launch file would spell it. */
export function showElement(value: number | bigint): string {
  if (Object.is(value, -0)) return "-0";
  return [...WORDS].find(([, special]) => Object.is(special, value))?.[0] ?? String(value);
}
