import { type Type, TypeKind } from "../../../src/ir/types.ts";

/** The unsigned bits of an integer, float or pointer. Null is poison or undef. */
export type Scalar = bigint | null;
/** Vectors, arrays and structs are lists. */
export type Datum = Scalar | Datum[];

/** The program did something to which the IR gives no meaning, or it did not end. */
export class UndefinedBehaviour extends Error {}

/** Told whenever the IR allows several results, such as the bits of a NaN, and the interpreter picks one. */
export type Choice = (what: string) => void;

export const wrap = (type: Type, bits: bigint): bigint => BigInt.asUintN(type.bits, bits);
export const signed = (type: Type, bits: bigint): bigint => BigInt.asIntN(type.bits, bits);
export const bitLength = (bits: bigint): number => (bits === 0n ? 0 : bits.toString(2).length);

export function defined(datum: Datum, use: string): bigint {
  if (typeof datum !== "bigint") throw new UndefinedBehaviour(`${use} is poison`);
  return datum;
}

/** The types of the parts of a vector, array or struct; null for a scalar. */
export function partsOf(type: Type): readonly Type[] | null {
  if (type.kind === TypeKind.Struct) return type.members;
  if (type.kind === TypeKind.Vector || type.kind === TypeKind.Array) return Array(type.count).fill(type.element);
  return null;
}

export const filled = (type: Type, scalar: Scalar): Datum =>
  partsOf(type)?.map((part) => filled(part, scalar)) ?? scalar;

/** Applies a scalar operation to each element of a vector. Scalar operands are shared by the elements. */
export function elementwise(type: Type, operands: Datum[], apply: (scalars: Scalar[]) => Scalar): Datum {
  if (type.kind !== TypeKind.Vector) return apply(operands as Scalar[]);
  return Array.from({ length: type.count }, (_, index) =>
    apply(operands.map((operand) => (Array.isArray(operand) ? operand[index] : operand) as Scalar)),
  );
}

/** A scalar or vector as one little-endian number, and a mask of its poisoned bits. */
export interface Packed {
  bits: bigint;
  poison: bigint;
}

export function pack(type: Type, datum: Datum): Packed {
  const width = BigInt(type.element.bits);
  const packed = { bits: 0n, poison: 0n };
  ([datum].flat() as Scalar[]).forEach((scalar, index) => {
    if (scalar === null) packed.poison |= ((1n << width) - 1n) << (BigInt(index) * width);
    else packed.bits |= scalar << (BigInt(index) * width);
  });
  return packed;
}

export function unpack(type: Type, { bits, poison }: Packed): Datum {
  const element = (index: number): Scalar => {
    const shift = BigInt(index * type.element.bits);
    return wrap(type.element, poison >> shift) ? null : wrap(type.element, bits >> shift);
  };
  return type.kind === TypeKind.Vector ? Array.from({ length: type.count }, (_, index) => element(index)) : element(0);
}
