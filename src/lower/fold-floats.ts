// Float operations on constants. What depends on the chip, such as the bits of a NaN, is left to run.
import type { Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { F32, F64, I1, type Type } from "../ir/types.ts";
import type { Builder } from "./builder.ts";
import { floatOf, isConstant, smallestNormal } from "./values.ts";

const isDenormal = (type: Type, number: number): boolean => number !== 0 && Math.abs(number) < smallestNormal(type);

/** Neither the denormal mode nor the handling of NaNs matters to it. */
const isOrdinary = (type: Type, number: number): boolean => !Number.isNaN(number) && !isDenormal(type, number);

/** A double has over twice the bits of a float, so rounding these results again to a float is exact. */
function compute(op: Op, x: number, y: number): number {
  switch (op) {
    case Op.FAdd:
      return x + y;
    case Op.FSub:
      return x - y;
    case Op.FMul:
      return x * y;
    case Op.FDiv:
      return x / y;
    case Op.MinNum:
      return Math.min(x, y);
    case Op.MaxNum:
      return Math.max(x, y);
    case Op.Floor:
      return Math.floor(x);
    case Op.Ceil:
      return Math.ceil(x);
    case Op.FTrunc:
      return Math.trunc(x);
    case Op.Canonicalize:
      return x;
    default:
      return Number.NaN;
  }
}

/** Libraries ask for the denormal mode by canonicalizing a denormal. Only a kernel is sure of its mode. */
function canonicalDenormal(b: Builder, x: Value): Value | null {
  const { denormals32, denormals16And64 } = b.context.floatMode;
  const mode = x.type === F32 ? denormals32 : denormals16And64;
  if (b.context.kernel === null) return null;
  return mode === 3 ? x : mode === 0 ? b.constant(x.type, 0 * floatOf(x)) : null;
}

/** The result of an operation whose first operand is a constant, or null. */
export function foldFloats(b: Builder, { op, imm, args }: Value): Value | null {
  const { type } = args[0];
  if ((type !== F32 && type !== F64) || args.length > 2 || !isConstant(args[args.length - 1])) return null;
  const x = floatOf(args[0]);
  const y = op === Op.Ldexp ? Number.NaN : floatOf(args[args.length - 1]);
  if (op === Op.Canonicalize && isDenormal(type, x)) return canonicalDenormal(b, args[0]);
  if (!isOrdinary(type, x) || !isOrdinary(type, y)) return null;
  if (op === Op.FCmp) return b.constant(I1, Number((imm & (x === y ? 1 : x > y ? 2 : 4)) !== 0));
  const result = compute(op, x, y);
  // The smallest normal may be a denormal rounded up, which flushing would have made zero.
  return isOrdinary(type, result) && Math.abs(result) !== smallestNormal(type) ? b.constant(type, result) : null;
}

/** The bit of `is.fpclass` that a constant belongs to; 0 for a NaN. */
export function classOf(constant: Value): number {
  const number = floatOf(constant);
  if (Number.isNaN(number)) return 0;
  const rank = number === 0 ? 0 : isDenormal(constant.type, number) ? 1 : Number.isFinite(number) ? 2 : 3;
  return number < 0 || Object.is(number, -0) ? 32 >> rank : 64 << rank;
}
