// Vectors of 8- and 16-bit elements that already lie in dwords are worked on a dword at a time.

import type { Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { F16, I16, I32, type Type, TypeKind, vectorType } from "../../ir/types.ts";
import { Feature } from "../../isa/chips.ts";
import { mapped } from "../../lists.ts";
import type { Builder } from "../builder.ts";
import { fromDwords, toDwords } from "../dwords.ts";
import { isConstant } from "../values.ts";

export const PACKED_INTEGER_OPS = [
  ...[Op.Add, Op.Sub, Op.Mul, Op.Shl, Op.LShr, Op.AShr, Op.SMin, Op.SMax, Op.UMin, Op.UMax],
  ...[Op.UAddSat, Op.USubSat, Op.SAddSat, Op.SSubSat],
];
export const PACKED_FLOAT_OPS = [Op.FAdd, Op.FMul, Op.Fma, Op.FMulAdd, Op.MinNum, Op.MaxNum, Op.FNeg];

/** Its second element was taken out of a dword. */
export function isPacked({ type, args }: Value): boolean {
  if (type.kind !== TypeKind.Vector || type.count < 2) return false;
  const element = args[1].op === Op.BitCast ? args[1].args[0] : args[1];
  return element.op === Op.Trunc && element.args[0].op === Op.LShr;
}

function asPair(b: Builder, dword: Value, pair: Type): Value {
  if (isConstant(dword)) return b.body.constant(pair, dword.imm);
  if (dword.op === Op.Undef) return b.body.constant(pair, 0);
  return dword.op === Op.BitCast && dword.args[0].type === pair
    ? dword.args[0]
    : b.place(b.create(Op.BitCast, pair, [dword]));
}

function onPairs(b: Builder, value: Value, dwords: Value[]): Value {
  const pair = vectorType(value.type.element, 2);
  const operands = mapped(dwords, (dword) => asPair(b, dword, pair));
  const operation = b.copy(value, pair, operands);
  if (value.op === Op.FSub) {
    operation.op = Op.FAdd;
    operands[1] = b.place(b.create(Op.FNeg, pair, [operands[1]]));
  }
  return b.place(b.create(Op.BitCast, I32, [b.place(operation)]));
}

function hasPairForm(b: Builder, { op, flags, type: { element } }: Value): boolean {
  if (!b.has(Feature.PackedMath) || flags & Flag.Volatile) return false;
  if (element === I16) return PACKED_INTEGER_OPS.includes(op);
  return element === F16 && (op === Op.FSub || PACKED_FLOAT_OPS.includes(op));
}

/** A vector operation on whole dwords, or null where it is better done lane by lane. */
export function lowerPacked(b: Builder, value: Value): Value | null {
  const { op, type, args } = value;
  if ((type.element.bits !== 16 && type.element.bits !== 8) || !args.some(isPacked)) return null;
  const isBitwise = op === Op.And || op === Op.Or || op === Op.Xor || (op === Op.Select && args[0].type.count === 0);
  return isBitwise || hasPairForm(b, value) ? onDwords(b, value, isBitwise) : null;
}

function onDwords(b: Builder, value: Value, isBitwise: boolean): Value {
  const { op, type, args } = value;
  const columns = args.map((arg) => (arg.type === type ? toDwords(b, arg) : null));
  const results = columns.at(-1)!.map((_, i) => {
    const dwords = mapped(columns, (column, k) => column?.[i] ?? args[k]);
    return isBitwise ? b.make(op, I32, dwords) : onPairs(b, value, dwords);
  });
  return fromDwords(b, type, results);
}
