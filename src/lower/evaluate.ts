import type { Body, Value } from "../ir/body.ts";
import { IntPredicate, Op } from "../ir/ops.ts";
import { I1, TypeKind } from "../ir/types.ts";
import { bigOf, integerConstant, isConstant, isWhole, signedOf } from "./values.ts";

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

/** The sum or difference of two 64-bit constants. */
function withCarry(body: Body, x: Value, y: Value, sign: number): Value {
  const low = (x.imm >>> 0) + sign * (y.imm >>> 0);
  return body.constant(x.type, low | 0, (x.imm2 + sign * y.imm2 + Math.floor(low / 2 ** 32)) | 0);
}

/** A legal binary integer operation on two constants, or null for one that is left to run. */
export function evaluateBinary(body: Body, op: Op, x: Value, y: Value): Value | null {
  const { type } = x;
  const narrow = type.bits <= 32;
  switch (op) {
    case Op.And:
      return body.constant(type, x.imm & y.imm, x.imm2 & y.imm2);
    case Op.Or:
      return body.constant(type, x.imm | y.imm, x.imm2 | y.imm2);
    case Op.Xor:
      return body.constant(type, x.imm ^ y.imm, x.imm2 ^ y.imm2);
    case Op.Add:
      return narrow ? integerConstant(body, type, x.imm + y.imm) : withCarry(body, x, y, 1);
    case Op.Sub:
      return narrow ? integerConstant(body, type, x.imm - y.imm) : withCarry(body, x, y, -1);
    case Op.Mul:
      return narrow
        ? integerConstant(body, type, Math.imul(x.imm, y.imm))
        : body.bigConstant(type, bigOf(x) * bigOf(y));
    case Op.Shl:
      return narrow
        ? integerConstant(body, type, x.imm << y.imm)
        : body.bigConstant(type, bigOf(x) << BigInt(y.imm & 63));
    case Op.LShr:
      return narrow
        ? integerConstant(body, type, x.imm >>> y.imm)
        : body.bigConstant(type, bigOf(x) >> BigInt(y.imm & 63));
    case Op.AShr:
      if (narrow) return integerConstant(body, type, signedOf(x) >> y.imm);
      return body.bigConstant(type, BigInt.asIntN(64, bigOf(x)) >> BigInt(y.imm & 63));
    case Op.SMin:
    case Op.UMin:
      return order(x, y, op === Op.SMin) < 0 ? x : y;
    case Op.SMax:
    case Op.UMax:
      return order(x, y, op === Op.SMax) > 0 ? x : y;
    case Op.UDiv:
    case Op.URem:
    case Op.SDiv:
    case Op.SRem:
      return divide(body, op, x, y);
    default:
      return null;
  }
}

function divide(body: Body, op: Op, x: Value, y: Value): Value | null {
  const isSigned = op === Op.SDiv || op === Op.SRem;
  const [dividend, divisor] = [x, y].map((z) => (isSigned ? BigInt.asIntN(z.type.bits, bigOf(z)) : bigOf(z)));
  if (divisor === 0n) return null;
  return body.bigConstant(x.type, op === Op.UDiv || op === Op.SDiv ? dividend / divisor : dividend % divisor);
}

const isWholeInteger = ({ type }: Value): boolean => type.kind === TypeKind.Int && isWhole(type);

/** What a source instruction gives for these operands, where integer constants decide that; else null. */
export function evaluate(body: Body, value: Value, args: Value[]): Value | null {
  const { op, type } = value;
  const [x, y] = args;
  if (args.length === 0 || !isConstant(x) || !isWholeInteger(x)) return null;
  if (op === Op.Select) return args[x.imm !== 0 ? 1 : 2];
  if (!isWholeInteger(value) || !args.every(isConstant)) return null;
  switch (op) {
    case Op.ICmp:
      return body.constant(I1, Number(evaluateCompare(value.imm, x, y)));
    case Op.Freeze:
      return x;
    case Op.Trunc:
    case Op.ZExt:
      return integerConstant(body, type, x.imm >>> 0);
    case Op.SExt:
      return integerConstant(body, type, signedOf(x));
    default:
      return args.length === 2 ? evaluateBinary(body, op, x, y) : null;
  }
}
