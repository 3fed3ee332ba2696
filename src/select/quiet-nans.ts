// Which values can't be signalling NaNs.
import type { Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { Flag, Op } from "../ir/ops.ts";
import { F16, F32 } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import type { Selector } from "./selector.ts";

const QUIETING_OPS = new Set([
  ...[Op.FAdd, Op.FSub, Op.FMul, Op.Fma, Op.FMulAdd, Op.MinNum, Op.MaxNum, Op.Ldexp, Op.Canonicalize],
  ...[Op.Floor, Op.Ceil, Op.FTrunc, Op.RoundEven, Op.FPExt, Op.FPTrunc, Op.SIToFP, Op.UIToFP],
]);

const QUIETING_INTRINSICS = /^amdgcn\.(rcp|rsq|sqrt|exp2|log|sin|cos|fract|div\.fixup)$/;

export function isNaNConstant({ type, imm, imm2 }: Value): boolean {
  if (type === F16) return (imm & 0x7fff) > 0x7c00;
  return type === F32 ? (imm & 0x7fffffff) > 0x7f800000 : (imm2 & 0x7fffffff) >= 0x7ff00000;
}

/** It can't be a signalling NaN. */
function isQuiet(value: Value, depth = 0): boolean {
  const { op, args } = value;
  if (op === Op.Constant) return value.type.isFloat && !isNaNConstant(value);
  if (QUIETING_OPS.has(op) || value.flags & Flag.NoNaNs) return true;
  if (op === Op.Intrinsic) return QUIETING_INTRINSICS.test((value.data as Intrinsic).name);
  if (depth > 3) return false;
  if (op === Op.FNeg || op === Op.FAbs) return isQuiet(args[0], depth + 1);
  if (op === Op.Select) return isQuiet(args[1], depth + 1) && isQuiet(args[2], depth + 1);
  return op === Op.Phi && args.every((arg) => isQuiet(arg, depth + 2));
}

/** In IEEE mode a minimum or maximum turns a signalling NaN into a NaN result, rather than pass it over. */
export const mustQuiet = (s: Selector, extreme: Value, operand: Value): boolean =>
  s.context.floatMode.ieee && s.target.has(Feature.IeeeMode) && !(extreme.flags & Flag.NoNaNs) && !isQuiet(operand);
