import type { Value } from "../../../src/ir/body.ts";
import { AtomicOp, Flag, Op } from "../../../src/ir/ops.ts";
import { type Type, TypeKind } from "../../../src/ir/types.ts";
import { compareFloats, floatOperation, fromExact, fromNumber, isNaNBits, ldexp, toNumber } from "./floats.ts";
import { compareIntegers, fits, integerOperation } from "./integers.ts";
import { castPointer } from "./memory.ts";
import {
  type Choice,
  type Datum,
  defined,
  elementwise,
  filled,
  pack,
  partsOf,
  type Scalar,
  signed,
  unpack,
  wrap,
} from "./values.ts";

/** Called where a value's bits become visible: the IR does not fix those of a NaN. */
export function exposeBits(type: Type, datum: Datum, choose: Choice): void {
  if (Array.isArray(datum)) {
    for (const [index, part] of partsOf(type)!.entries()) exposeBits(part, datum[index], choose);
  } else if (type.isFloat && datum !== null && isNaNBits(type, datum)) choose("the bits of a NaN");
}

function floatToInteger(type: Type, isSigned: boolean, number: number): Scalar {
  if (!Number.isFinite(number)) return null;
  const whole = BigInt(Math.trunc(number));
  return fits(type, isSigned, whole) ? wrap(type, whole) : null;
}

function scalarOperation(value: Value, operands: bigint[], choose: Choice): Scalar {
  const { op, flags } = value;
  const type = value.type.element;
  const source = value.args[0].type.element;
  const [a, b] = operands;
  if (flags & Flag.NonNegative && source.kind === TypeKind.Int && signed(source, a) < 0n) return null;
  switch (op) {
    case Op.Trunc:
      if (flags & Flag.NoUnsignedWrap && !fits(type, false, a)) return null;
      return flags & Flag.NoSignedWrap && !fits(type, true, signed(source, a)) ? null : wrap(type, a);
    case Op.ZExt:
    case Op.PtrToInt:
    case Op.IntToPtr:
      return wrap(type, a);
    case Op.SExt:
      return wrap(type, signed(source, a));
    case Op.FPTrunc:
    case Op.FPExt:
      return fromNumber(type, toNumber(source, a));
    case Op.FPToUI:
    case Op.FPToSI:
      return floatToInteger(type, op === Op.FPToSI, toNumber(source, a));
    case Op.UIToFP:
    case Op.SIToFP:
      return fromExact(type, { mantissa: op === Op.SIToFP ? signed(source, a) : a, exponent: 0 });
    case Op.AddrSpaceCast:
      return castPointer(source.space, type.space, a);
    case Op.ICmp:
      return BigInt(compareIntegers(value.imm, source, a, b));
    case Op.FCmp:
      return BigInt(compareFloats(value.imm, toNumber(source, a), toNumber(source, b)));
    case Op.Ldexp:
      return ldexp(type, a, signed(value.args[1].type.element, b));
    case Op.GetElementPtr:
      return wrap(type, elementAddress(value, operands));
    default:
      return type.isFloat
        ? floatOperation(op, type, operands, flags, choose)
        : integerOperation(op, type, operands, flags);
  }
}

function elementAddress(value: Value, [base, ...indices]: bigint[]): bigint {
  let type = value.data as Type;
  let address = base;
  indices.forEach((index, position) => {
    if (position > 0 && type.kind === TypeKind.Struct) {
      address += BigInt(type.offsets[Number(index)]);
      type = type.members[Number(index)];
      return;
    }
    if (position > 0) type = type.element;
    address += signed(value.args[position + 1].type.element, index) * BigInt(type.size);
  });
  return address;
}

function replacePart(whole: Datum, [index, ...path]: number[], part: Datum): Datum {
  const parts = whole as Datum[];
  return parts.with(index, path.length ? replacePart(parts[index], path, part) : part);
}

export const FROZEN_POISON = "a frozen poison value";

function freeze(datum: Datum, choose: Choice): Datum {
  if (Array.isArray(datum)) return datum.map((part) => freeze(part, choose));
  if (datum === null) choose(FROZEN_POISON);
  return datum ?? 0n;
}

/** Lifts an operation on defined scalars to vectors and to poison. */
export const strictly = (type: Type, operands: Datum[], apply: (scalars: bigint[]) => Scalar): Datum =>
  elementwise(type, operands, (scalars) => (scalars.includes(null) ? null : apply(scalars as bigint[])));

/** The result of any operation that touches neither memory nor control flow. */
export function evaluate(value: Value, operands: Datum[], choose: Choice): Datum {
  const { type } = value;
  const [a, b, c] = operands;
  switch (value.op) {
    case Op.Constant:
      return wrap(
        type,
        type.bits > 64 ? (value.data as bigint) : (BigInt(value.imm2) << 32n) | BigInt(value.imm >>> 0),
      );
    case Op.Undef:
    case Op.Metadata:
      return filled(type, null);
    case Op.Zero:
      return filled(type, 0n);
    case Op.Bytes:
      return Array.from(value.data as Uint8Array, BigInt);
    case Op.Aggregate:
      return operands;
    case Op.Freeze:
      return freeze(a, choose);
    case Op.BitCast:
      exposeBits(value.args[0].type, a, choose);
      return unpack(type, pack(value.args[0].type, a));
    case Op.Select:
      if (Array.isArray(a)) return elementwise(type, operands, ([test, x, y]) => (test === null ? null : test ? x : y));
      return a === null ? filled(type, null) : a ? b : c;
    case Op.ExtractElement:
      return b === null ? null : ((a as Datum[])[Number(b)] ?? null);
    case Op.InsertElement:
      return c === null || Number(c) >= type.count ? filled(type, null) : replacePart(a, [Number(c)], b);
    case Op.ShuffleVector: {
      const both = (a as Datum[]).concat(b);
      return (value.data as number[]).map((index) => both[index] ?? null);
    }
    case Op.ExtractValue:
      return (value.data as number[]).reduce((whole, index) => (whole as Datum[])[index], a);
    case Op.InsertValue:
      return replacePart(a, value.data as number[], b);
    case Op.UDiv:
    case Op.SDiv:
    case Op.URem:
    case Op.SRem:
      elementwise(type, [b], ([divisor]) => defined(divisor, "a divisor"));
  }
  return strictly(type, operands, (scalars) => scalarOperation(value, scalars, choose));
}

const ATOMIC_OPS: Partial<Record<AtomicOp, Op>> = {
  [AtomicOp.Add]: Op.Add,
  [AtomicOp.Sub]: Op.Sub,
  [AtomicOp.And]: Op.And,
  [AtomicOp.Or]: Op.Or,
  [AtomicOp.Xor]: Op.Xor,
  [AtomicOp.Max]: Op.SMax,
  [AtomicOp.Min]: Op.SMin,
  [AtomicOp.UMax]: Op.UMax,
  [AtomicOp.UMin]: Op.UMin,
  [AtomicOp.USubSat]: Op.USubSat,
  [AtomicOp.FAdd]: Op.FAdd,
  [AtomicOp.FSub]: Op.FSub,
  [AtomicOp.FMax]: Op.MaxNum,
  [AtomicOp.FMin]: Op.MinNum,
};

/** What an `atomicrmw` leaves in memory. */
export function atomicResult(operation: AtomicOp, type: Type, old: bigint, operand: bigint, choose: Choice): Scalar {
  switch (operation) {
    case AtomicOp.Xchg:
      return operand;
    case AtomicOp.Nand:
      return wrap(type, ~(old & operand));
    case AtomicOp.UIncWrap:
      return old >= operand ? 0n : old + 1n;
    case AtomicOp.UDecWrap:
      return old === 0n || old > operand ? operand : old - 1n;
    case AtomicOp.USubCond:
      return old >= operand ? old - operand : old;
    case AtomicOp.FMaximum:
      return fromNumber(type, Math.max(toNumber(type, old), toNumber(type, operand)));
    case AtomicOp.FMinimum:
      return fromNumber(type, Math.min(toNumber(type, old), toNumber(type, operand)));
  }
  const op = ATOMIC_OPS[operation]!;
  return type.isFloat
    ? floatOperation(op, type, [old, operand], 0, choose)
    : integerOperation(op, type, [old, operand], 0);
}
