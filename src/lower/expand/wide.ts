// Integers of more than 64 bits, a dword at a time.

import type { Value } from "../../ir/body.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import { I32, I64 } from "../../ir/types.ts";
import { listOf, mapped } from "../../lists.ts";
import type { Builder } from "../builder.ts";
import { unsignedPredicate } from "../fold.ts";
import { integerOf, isZero } from "../values.ts";

const { Eq, Ne, Ugt, Ult, Sgt, Slt } = IntPredicate;

/** Multiplication takes the square of this in instructions. */
const MAX_MULTIPLY_BITS = 4096;

export function lowerWideBinary(b: Builder, op: Op, x: Value, y: Value): Value {
  switch (op) {
    case Op.Add:
    case Op.Sub:
      return b.parts(x.type, addDwords(b, op, x.args, y.args));
    case Op.Mul:
      if (x.type.bits > MAX_MULTIPLY_BITS) throw b.error(`mul takes integers of at most ${MAX_MULTIPLY_BITS} bits`);
      return b.parts(x.type, multiplyDwords(b, x.args, y.args));
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
      return b.parts(x.type, shiftDwords(b, op, x.args, y.args[0]));
    case Op.SMin:
    case Op.UMin:
      return b.select(b.icmp(op === Op.SMin ? Slt : Ult, x, y), x, y);
    case Op.SMax:
    case Op.UMax:
      return b.select(b.icmp(op === Op.SMax ? Sgt : Ugt, x, y), x, y);
    default: {
      const dwords = mapped(x.args, (dword, i) => b.binary(op, dword, y.args[i]));
      return b.parts(x.type, dwords);
    }
  }
}

/** Two dwords at a time, so that most carries are the hardware's. */
function addDwords(b: Builder, op: Op, x: Value[], y: Value[]): Value[] {
  const result: Value[] = listOf();
  let carry: Value | null = null;
  for (let i = 0; i < x.length; i += 2) {
    const isSingle = i + 1 === x.length;
    const left = isSingle ? x[i] : b.join(x[i], x[i + 1]);
    const partial = b.binary(op, left, isSingle ? y[i] : b.join(y[i], y[i + 1]));
    const total: Value = carry === null ? partial : b.binary(op, partial, b.resize(carry, left.type));
    if (isSingle) result.push(total);
    else result.push(b.low(total), b.high(total));
    if (i + 2 >= x.length) break;
    const wrapped = op === Op.Add ? Ult : Ugt;
    const first = b.icmp(wrapped, partial, left);
    carry = carry === null ? first : b.or(first, b.icmp(wrapped, total, partial));
  }
  return result;
}

function multiplyDwords(b: Builder, x: Value[], y: Value[]): Value[] {
  const result = x.map(() => b.int(0));
  for (let i = 0; i < x.length; i++) {
    if (isZero(x[i])) continue;
    let carry = b.int(0);
    for (let k = i; k < x.length; k++) {
      const type = k + 1 === x.length ? I32 : I64;
      const product = b.mul(b.resize(x[i], type), b.resize(y[k - i], type));
      const sum = b.add(b.add(product, b.resize(result[k], type)), b.resize(carry, type));
      result[k] = b.low(sum);
      if (type === I64) carry = b.high(sum);
    }
  }
  return result;
}

/** Moves whole dwords by each upper bit of the amount, then funnels by its lowest five. */
function shiftDwords(b: Builder, op: Op, x: Value[], amount: Value): Value[] {
  const left = op === Op.Shl;
  const fill = op === Op.AShr ? b.signMask(x[x.length - 1]) : b.int(0);
  let dwords = x;
  for (let step = 1; step < x.length; step *= 2) {
    const moves = b.icmp(Ne, b.and(amount, 32 * step), 0);
    dwords = dwords.map((dword, i, all) => b.select(moves, all[left ? i - step : i + step] ?? fill, dword));
  }
  const bits = b.and(amount, 31);
  return dwords.map((dword, i) => {
    if (left) return i === 0 ? b.shl(dword, bits) : b.make(Op.FShl, I32, [dword, dwords[i - 1], amount]);
    return i + 1 === x.length ? b.binary(op, dword, bits) : b.make(Op.FShr, I32, [dwords[i + 1], dword, amount]);
  });
}

export function compareWide(b: Builder, predicate: IntPredicate, x: Value, y: Value): Value {
  if (predicate === Eq || predicate === Ne) {
    const difference = b.xor(x, y).args.reduce((all, dword) => b.or(all, dword));
    return b.icmp(predicate, difference, 0);
  }
  const count = x.args.length;
  if (predicate === Slt && y.args.every(isZero)) return b.icmp(Slt, x.args[count - 1], 0);
  let result: Value | null = null;
  for (let i = 0; i < count; i += 2) {
    const [left, right] = [x.args, y.args].map((all) => (i + 1 === count ? all[i] : b.join(all[i], all[i + 1])));
    const here = b.icmp(i + 2 >= count ? predicate : unsignedPredicate(predicate), left, right);
    result = result === null ? here : b.select(b.icmp(Eq, left, right), result, here);
  }
  return result!;
}

/** The upper half of the full product of two integers of any width. */
export function multiplyHigh(b: Builder, signed: boolean, x: Value, y: Value): Value {
  const { type } = x;
  if (type === I32) return b.binary(signed ? Op.SMulHigh : Op.UMulHigh, x, y);
  if (signed && type.bits > 32) {
    const excess = b.add(b.and(b.signMask(x), y), b.and(b.signMask(y), x));
    return b.sub(multiplyHigh(b, false, x, y), excess);
  }
  const double = integerOf(Math.max(32, 2 * type.bits));
  return b.resize(b.lshr(b.mul(b.resize(x, double, signed), b.resize(y, double, signed)), type.bits), type);
}
