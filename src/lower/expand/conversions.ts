// Conversions between floats of two precisions, and between floats and integers.
import { leadingZeros, signBits } from "../../analysis/known-bits.ts";
import type { Value } from "../../ir/body.ts";
import { Intrinsic } from "../../ir/intrinsics.ts";
import { Flag, FloatPredicate, IntPredicate, Op } from "../../ir/ops.ts";
import { BF16, F16, F32, F64, I16, I32, I64, type Type } from "../../ir/types.ts";
import { mnemonic } from "../../isa/opcode.ts";
import type { Builder } from "../builder.ts";
import { containerOf, floatOf, isConstant, isWide, signedOf, unsignedOf } from "../values.ts";
import { roundToOdd, splitFloat } from "./floats.ts";
import { signedMinimum, widen } from "./integers.ts";

/** A float rounded to a bfloat, in the lower half of a dword, on chips that have an instruction for it. */
const TO_BFLOAT = new Intrinsic("to.bfloat", { properties: "speculatable", signature: "i32 <- f32" });
const ROUND_TO_BFLOATS = mnemonic("v_cvt_pk_bf16_f32");

export function lowerFloatExtend(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (x.type === BF16) return b.convert(b.bitcast(b.shl(b.resize(x.args[0], I32), 16), F32), type);
  if (isConstant(x) && !Number.isNaN(floatOf(x))) return b.constant(type, floatOf(x));
  return x.type === F16 && type === F64 ? b.convert(b.convert(x, F32), F64) : b.place(value);
}

export function lowerFloatTrunc(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  const isOneInstruction = type === F32 || (type === F16 && x.type === F32);
  if (isOneInstruction && value.flags & Flag.Volatile) return b.append(value);
  if (type === F32 && isConstant(x)) return b.constant(F32, floatOf(x));
  if (isOneInstruction) return b.place(value);
  if (x.type === F64) return b.convert(roundToOdd(b, x), type);
  if (!isConstant(x) && b.context.target.opcode(ROUND_TO_BFLOATS) !== undefined)
    return b.parts(BF16, [b.resize(b.call(TO_BFLOAT, I32, [x]), I16)]);
  const bits = b.bitcast(x, I32);
  const rounded = b.add(b.add(bits, b.and(b.lshr(bits, 16), 1)), 0x7fff);
  const result = b.select(b.fcmp(FloatPredicate.Uno, x, x), b.or(bits, 0x400000), rounded);
  return b.parts(BF16, [b.resize(b.lshr(result, 16), I16)]);
}

export function lowerIntToFloat(b: Builder, value: Value): Value {
  const { op, type } = value;
  const signed = op === Op.SIToFP;
  const x = widen(b, value.args[0], signed);
  // An integer that a float can't hold overflows a half anyway, but a bfloat would be rounded twice.
  if (type === BF16 && value.args[0].type.bits > 24) return b.convert(exactOrOddDouble(b, x, signed), type);
  if (type.bits === 16) return b.convert(b.cast(op, F32, x), type);
  if (x.type === I32) {
    if (isConstant(x)) return b.constant(type, signed ? signedOf(x) : unsignedOf(x));
    value.args[0] = x;
    return b.place(value);
  }
  if (x.type === I64) {
    if (leadingZeros(x) >= 32) return b.cast(Op.UIToFP, type, b.low(x));
    if (signed && signBits(x) > 32) return b.cast(op, type, b.low(x));
    if (type === F64) return b.fma(b.cast(op, F64, b.high(x)), 2 ** 32, b.cast(Op.UIToFP, F64, b.low(x)));
  }
  return convertTopBits(b, x, signed, type, type === F32 ? I32 : I64);
}

const exactOrOddDouble = (b: Builder, x: Value, signed: boolean): Value =>
  x.type === I32 ? b.cast(signed ? Op.SIToFP : Op.UIToFP, F64, x) : convertTopBits(b, x, signed, F64, I32);

/** Converts the `top` bits of the normalized integer, with the lowest set if any below it is, and scales that. */
function convertTopBits(b: Builder, x: Value, signed: boolean, type: Type, top: Type): Value {
  const below = x.type.bits - top.bits;
  // Leading sign bits but one.
  const spare = signed ? b.xor(x, b.shl(x, 1)) : x;
  const zeros = x.type === I64 ? b.countZeros(Op.Ctlz, b.high(spare)) : b.low(b.countZeros(Op.Ctlz, spare));
  const shift = x.type === I64 ? zeros : b.binary(Op.UMin, zeros, below);
  const normalized = b.shl(x, shift);
  const lost = x.type === I64 ? b.low(normalized) : b.shl(normalized, top.bits);
  const sticky = lost.type === I32 ? b.binary(Op.UMin, lost, 1) : b.resize(b.icmp(IntPredicate.Ne, lost, 0), top);
  const kept = b.or(b.resize(b.lshr(normalized, below), top), sticky);
  return b.ldexp(b.cast(signed ? Op.SIToFP : Op.UIToFP, type, kept), b.sub(b.int(below), shift));
}

export function lowerFloatToInt(b: Builder, value: Value): Value {
  const { op, type } = value;
  const x = value.args[0];
  const signed = op === Op.FPToSI;
  if (x.type === F16) return b.resize(b.cast(op, I32, b.convert(x, F32)), type, signed);
  if (x.type === BF16) return b.cast(op, type, b.convert(x, F32));
  if (type === I32) return b.place(value);
  if (type !== containerOf(type)) return b.resize(b.cast(op, containerOf(type), x), type);
  // The low half of a negative float needs more bits than a float has.
  if (type === I64 && (!signed || x.type === F64)) return splitToI64(b, x, op);
  const size = isWide(type) ? truncateToWide(b, b.convert(b.fabs(x), F64), type) : splitToI64(b, b.fabs(x), Op.FPToUI);
  if (!signed) return size;
  const sign = b.resize(b.signMask(x.type === F32 ? b.bitcast(x, I32) : b.high(b.bitcast(x, I64))), type, true);
  return b.sub(b.xor(size, sign), sign);
}

function splitToI64(b: Builder, x: Value, op: Op): Value {
  const whole = b.unary(Op.FTrunc, x);
  const high = b.unary(Op.Floor, b.fmul(whole, 2 ** -32));
  return b.join(b.cast(Op.FPToUI, I32, b.fma(high, -(2 ** 32), whole)), b.cast(op, I32, high));
}

function truncateToWide(b: Builder, size: Value, type: Type): Value {
  const [, exponent] = splitFloat(b, size);
  const shift = b.binary(Op.SMax, b.add(exponent, -64), 0);
  return b.shl(b.resize(splitToI64(b, b.ldexp(size, b.negate(shift)), Op.FPToUI), type), shift);
}

/** `fptosi.sat` and `fptoui.sat`. */
export function saturateToInt(b: Builder, operand: Value, type: Type, signed: boolean): Value {
  const x = operand.type.bits === 16 ? b.convert(operand, F32) : operand;
  const limit = 2 ** (type.bits - Number(signed));
  const lowest = signed ? signedMinimum(b, type) : b.constant(type, 0);
  const plain = b.cast(signed ? Op.FPToSI : Op.FPToUI, type, x);
  const floored = b.select(b.fcmp(FloatPredicate.Ogt, x, signed ? -limit : 0), plain, lowest);
  const clamped = b.select(b.fcmp(FloatPredicate.Oge, x, limit), b.not(lowest), floored);
  return signed ? b.select(b.fcmp(FloatPredicate.Ord, x, x), clamped, 0) : clamped;
}
