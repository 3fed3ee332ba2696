import type { Value } from "../ir/body.ts";
import { IntPredicate, Op } from "../ir/ops.ts";
import type { Builder } from "./builder.ts";
import { bigOf, signedOf } from "./values.ts";

/** Less than, equal to or greater than zero, as one constant is to another. */
function order(x: Value, y: Value, signed: boolean): number {
  const low = (x.imm >>> 0) - (y.imm >>> 0);
  if (x.type.bits <= 32) return signed ? signedOf(x) - signedOf(y) : low;
  return (signed ? x.imm2 - y.imm2 : (x.imm2 >>> 0) - (y.imm2 >>> 0)) || low;
}

export function evaluateCompare(predicate: IntPredicate, x: Value, y: Value): boolean {
  const sign = order(x, y, predicate >= IntPredicate.Sgt);
  switch (predicate) {
    case IntPredicate.Eq:
      return sign === 0;
    case IntPredicate.Ne:
      return sign !== 0;
    case IntPredicate.Ugt:
    case IntPredicate.Sgt:
      return sign > 0;
    case IntPredicate.Uge:
    case IntPredicate.Sge:
      return sign >= 0;
    case IntPredicate.Ult:
    case IntPredicate.Slt:
      return sign < 0;
    default:
      return sign <= 0;
  }
}

/** A legal binary integer operation on two constants, or null for one that is left to run. */
export function evaluateBinary(b: Builder, op: Op, x: Value, y: Value): Value | null {
  const { type } = x;
  const narrow = type.bits <= 32;
  switch (op) {
    case Op.And:
      return b.body.constant(type, x.imm & y.imm, x.imm2 & y.imm2);
    case Op.Or:
      return b.body.constant(type, x.imm | y.imm, x.imm2 | y.imm2);
    case Op.Xor:
      return b.body.constant(type, x.imm ^ y.imm, x.imm2 ^ y.imm2);
    case Op.Add:
      return narrow ? b.constant(type, x.imm + y.imm) : b.big(type, bigOf(x) + bigOf(y));
    case Op.Sub:
      return narrow ? b.constant(type, x.imm - y.imm) : b.big(type, bigOf(x) - bigOf(y));
    case Op.Mul:
      return narrow ? b.constant(type, Math.imul(x.imm, y.imm)) : b.big(type, bigOf(x) * bigOf(y));
    case Op.Shl:
      return narrow ? b.constant(type, x.imm << y.imm) : b.big(type, bigOf(x) << BigInt(y.imm & 63));
    case Op.LShr:
      return narrow ? b.constant(type, x.imm >>> y.imm) : b.big(type, bigOf(x) >> BigInt(y.imm & 63));
    case Op.AShr:
      if (narrow) return b.constant(type, signedOf(x) >> y.imm);
      return b.big(type, BigInt.asIntN(64, bigOf(x)) >> BigInt(y.imm & 63));
    case Op.SMin:
    case Op.UMin:
      return order(x, y, op === Op.SMin) < 0 ? x : y;
    case Op.SMax:
    case Op.UMax:
      return order(x, y, op === Op.SMax) > 0 ? x : y;
    default:
      return null;
  }
}
