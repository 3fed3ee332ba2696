import { Flag, IntPredicate, Op } from "../../../src/ir/ops.ts";
import type { Type } from "../../../src/ir/types.ts";
import { bitLength, type Scalar, signed, UndefinedBehaviour, wrap } from "./values.ts";

const min = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const max = (a: bigint, b: bigint): bigint => (a > b ? a : b);

export function saturate(type: Type, isSigned: boolean, value: bigint): bigint {
  const limit = 1n << BigInt(isSigned ? type.bits - 1 : type.bits);
  return wrap(type, max(isSigned ? -limit : 0n, min(value, limit - 1n)));
}

export const fits = (type: Type, isSigned: boolean, value: bigint): boolean =>
  (isSigned ? signed : wrap)(type, value) === value;

function reverseDigits(type: Type, value: bigint, digitBits: number): bigint {
  let reversed = 0n;
  for (let shift = 0; shift < type.bits; shift += digitBits) {
    reversed = (reversed << BigInt(digitBits)) | BigInt.asUintN(digitBits, value >> BigInt(shift));
  }
  return reversed;
}

function divide(op: Op, type: Type, a: bigint, b: bigint, flags: number): Scalar {
  const isSigned = op === Op.SDiv || op === Op.SRem;
  if (b === 0n || !fits(type, isSigned, a / b))
    throw new UndefinedBehaviour("a division by zero, or one that overflows");
  if (op === Op.URem || op === Op.SRem) return a % b;
  return flags & Flag.Exact && a % b !== 0n ? null : a / b;
}

/** The result may lie outside the type; the caller wraps it. */
function compute(op: Op, type: Type, [a, b = 0n, c]: bigint[], flags: number): Scalar {
  const width = BigInt(type.bits);
  const [signedA, signedB] = [signed(type, a), signed(type, b)];
  const unlessWrapped = (asUnsigned: bigint, asSigned: bigint): Scalar => {
    if (flags & Flag.NoUnsignedWrap && !fits(type, false, asUnsigned)) return null;
    return flags & Flag.NoSignedWrap && !fits(type, true, asSigned) ? null : asUnsigned;
  };
  switch (op) {
    case Op.Add:
    case Op.PtrAdd:
      return unlessWrapped(a + b, signedA + signedB);
    case Op.Sub:
      return unlessWrapped(a - b, signedA - signedB);
    case Op.Mul:
      return unlessWrapped(a * b, signedA * signedB);
    case Op.Shl:
      return b < width ? unlessWrapped(a << b, signedA << b) : null;
    case Op.LShr:
    case Op.AShr:
      if (b >= width || (flags & Flag.Exact && (a >> b) << b !== a)) return null;
      return (op === Op.LShr ? a : signedA) >> b;
    case Op.UDiv:
    case Op.URem:
      return divide(op, type, a, b, flags);
    case Op.SDiv:
    case Op.SRem:
      return divide(op, type, signedA, signedB, flags);
    case Op.And:
      return a & b;
    case Op.Or:
      return flags & Flag.Disjoint && a & b ? null : a | b;
    case Op.Xor:
      return a ^ b;
    case Op.Abs:
      return b && !fits(type, true, -signedA) ? null : max(signedA, -signedA);
    case Op.SMin:
      return min(signedA, signedB);
    case Op.SMax:
      return max(signedA, signedB);
    case Op.UMin:
      return min(a, b);
    case Op.UMax:
      return max(a, b);
    case Op.UAddSat:
      return saturate(type, false, a + b);
    case Op.USubSat:
      return saturate(type, false, a - b);
    case Op.SAddSat:
      return saturate(type, true, signedA + signedB);
    case Op.SSubSat:
      return saturate(type, true, signedA - signedB);
    case Op.Ctlz:
      return b && !a ? null : width - BigInt(bitLength(a));
    case Op.Cttz:
      return compute(Op.Ctlz, type, [reverseDigits(type, a, 1), b], flags);
    case Op.Ctpop:
      return BigInt(a.toString(2).replaceAll("0", "").length);
    case Op.BSwap:
      return reverseDigits(type, a, 8);
    case Op.BitReverse:
      return reverseDigits(type, a, 1);
    case Op.FShl:
      return (((a << width) | b) << (c % width)) >> width;
    case Op.FShr:
      return ((a << width) | b) >> (c % width);
    case Op.UMulHigh:
      return (a * b) >> width;
    case Op.SMulHigh:
      return (signedA * signedB) >> width;
    default:
      throw new Error(`the interpreter lacks ${Op[op]} on integers`);
  }
}

/** An operation whose first operand and result have the integer type `type`. */
export function integerOperation(op: Op, type: Type, operands: bigint[], flags: number): Scalar {
  const result = compute(op, type, operands, flags);
  return result === null ? null : wrap(type, result);
}

export function compareIntegers(predicate: IntPredicate, type: Type, left: bigint, right: bigint): boolean {
  const [a, b] = predicate >= IntPredicate.Sgt ? [signed(type, left), signed(type, right)] : [left, right];
  switch (predicate) {
    case IntPredicate.Eq:
      return a === b;
    case IntPredicate.Ne:
      return a !== b;
    case IntPredicate.Ugt:
    case IntPredicate.Sgt:
      return a > b;
    case IntPredicate.Uge:
    case IntPredicate.Sge:
      return a >= b;
    case IntPredicate.Ult:
    case IntPredicate.Slt:
      return a < b;
    default:
      return a <= b;
  }
}
