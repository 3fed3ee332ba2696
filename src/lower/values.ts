import type { Body, Value } from "../ir/body.ts";
import { doubleWords, floatValue, narrowDouble } from "../ir/floats.ts";
import { Op } from "../ir/ops.ts";
import { F16, F32, I1, I8, I16, I32, I64, intType, type Type, TypeKind } from "../ir/types.ts";

/** Selection takes values of this type as they are. Any other type is held as parts. */
export function isWhole(type: Type): boolean {
  switch (type.kind) {
    case TypeKind.Int:
      return type === I32 || type === I64 || type === I1 || type === I16 || type === I8;
    case TypeKind.Pointer:
      return type.bits <= 64;
    case TypeKind.BFloat:
    case TypeKind.Vector:
    case TypeKind.Array:
    case TypeKind.Struct:
    case TypeKind.Foreign:
      return false;
    default:
      return true;
  }
}

/** An integer or pointer of more than two whole dwords. Its parts are those dwords. */
export const isWide = (type: Type): boolean => type.bits > 64 && type.bits % 32 === 0 && type.kind !== TypeKind.Vector;

/** An integer such as i24. Its one part is a `containerOf` it, with unspecified upper bits. */
export const isOdd = (type: Type): boolean => type.kind === TypeKind.Int && !isWhole(type) && !isWide(type);

export const isComposite = (type: Type): boolean => type.kind === TypeKind.Struct || type.kind === TypeKind.Array;

export const dwordCount = (type: Type): number => (type.bits + 31) >> 5;

export const integerOf = (bits: number): Type => (bits === 32 ? I32 : bits === 64 ? I64 : intType(bits));

/** The integer that a pointer's offsets are counted in. */
export const offsetTypeOf = (pointer: Type): Type => (pointer.bits === 64 ? I64 : I32);

/** The integer of whole dwords that holds a type's bits. */
export const containerOf = (type: Type): Type => integerOf(dwordCount(type) * 32);

export function partCount(type: Type): number {
  if (type.kind === TypeKind.Struct) return type.members.length;
  if (type.kind === TypeKind.Vector || type.kind === TypeKind.Array) return type.count;
  return isWide(type) ? type.bits >> 5 : 1;
}

export function partType(type: Type, index: number): Type {
  if (type.kind === TypeKind.Struct) return type.members[index];
  if (type.kind === TypeKind.Vector || type.kind === TypeKind.Array) return type.element;
  if (type.kind === TypeKind.BFloat) return I16;
  return isWide(type) ? I32 : containerOf(type);
}

const scalarCounts = new WeakMap<Type, number>();

/** How many scalars a value of a type holds. An empty aggregate counts as one. */
export function scalarCount(type: Type): number {
  if (type.kind !== TypeKind.Struct) return type.count > 0 ? type.count * scalarCount(type.element) : 1;
  const count = scalarCounts.get(type) ?? type.members.reduce((sum, member) => sum + scalarCount(member), 0);
  scalarCounts.set(type, count);
  return Math.max(count, 1);
}

/** Byte offset of a member of a struct or array. */
export const memberOffset = (type: Type, index: number): number =>
  type.kind === TypeKind.Struct ? type.offsets[index] : index * type.element.size;

/** The alignment that is left `offset` bytes past an aligned address. */
export const alignAt = (align: number, offset: number): number =>
  (offset | 0) === 0 ? align : Math.min(align, (offset & -offset) >>> 0) | 0;

export const isConstant = (value: Value): boolean => value.op === Op.Constant;

/** A constant of over 64 bits has only its lowest in `imm` and `imm2`, and all of them in `data`. */
export const isZero = (value: Value): boolean =>
  value.op === Op.Constant && value.imm === 0 && value.imm2 === 0 && !value.data;

/** The lowest `bits` bits of a dword. */
export const lowMask = (bits: number): number => (bits >= 32 ? -1 : ~(-1 << bits));

export const isAllOnes = (value: Value): boolean =>
  value.op === Op.Constant && value.imm === lowMask(value.type.bits) && (value.type.bits <= 32 || value.imm2 === -1);

export const isPowerOfTwo = (dword: number): boolean => dword !== 0 && (dword & (dword - 1)) === 0;

export const log2 = (dword: number): number => 31 - Math.clz32(dword);

/** A constant of up to 64 bits as a signed number. Exact up to 2^53. */
export function signedOf(constant: Value): number {
  const { bits } = constant.type;
  if (bits <= 32) return (constant.imm << (32 - bits)) >> (32 - bits);
  return ((constant.imm2 << (64 - bits)) >> (64 - bits)) * 2 ** 32 + (constant.imm >>> 0);
}

export const unsignedOf = (constant: Value): number => (constant.imm2 >>> 0) * 2 ** 32 + (constant.imm >>> 0);

/** The unsigned bits of a constant of any width. */
export const bigOf = (constant: Value): bigint =>
  constant.type.bits > 64
    ? (constant.data as bigint)
    : (BigInt(constant.imm2 >>> 0) << 32n) | BigInt(constant.imm >>> 0);

/** An integer of up to 64 bits from a number, sign-extended. */
export const integerConstant = (body: Body, type: Type, number: number): Value =>
  type.bits <= 32
    ? body.constant(type, number & lowMask(type.bits))
    : body.constant(type, number | 0, Math.floor(number / 2 ** 32) | 0);

export const dwordOf = (bits: bigint, index: number): number => Number(BigInt.asIntN(32, bits >> BigInt(32 * index)));

/** Equal constants can be separate objects, if they are wide or come from elsewhere. */
export const isSame = (a: Value, b: Value): boolean =>
  a === b ||
  (a.op === Op.Constant &&
    b.op === Op.Constant &&
    a.imm === b.imm &&
    a.imm2 === b.imm2 &&
    a.type === b.type &&
    a.data === b.data);

/** The nearest half to a finite number of less than its largest size. */
function roundToHalf(number: number): number {
  const unit = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(number))), -14) - 10);
  return Math.round(number / unit) * unit;
}

/** The bits of the half or float nearest to a number. */
export function floatBits(type: Type, number: number): number {
  if (Number.isNaN(number)) return type === F32 ? 0x7fc00000 : 0x7e00;
  const words = doubleWords(type === F32 || !Number.isFinite(number) ? Math.fround(number) : roundToHalf(number));
  return narrowDouble(words[0], words[1], type)!;
}

export const floatOf = (constant: Value): number => floatValue(constant.type, constant.imm, constant.imm2);

export const smallestNormal = (type: Type): number => (type === F16 ? 2 ** -14 : type === F32 ? 2 ** -126 : 2 ** -1022);
