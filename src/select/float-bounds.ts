// Minimum, maximum and median of floats, and the quieting of NaNs that they need.
import type { Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { Flag, Op } from "../ir/ops.ts";
import { F16, F32, F64 } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Modifier } from "../isa/instruction.ts";
import { DataType } from "../isa/opcode.ts";
import { isVector, type Temp } from "../machine/mir.ts";
import { type ByWidth, byWidth, floatOp, forType } from "./floats.ts";
import { orPacked } from "./packed.ts";
import type { Rule, Rules, Selector } from "./selector.ts";

const MUL = byWidth("mul");
const MAX = byWidth("max");
const MEDIAN = byWidth("med3");

const QUIETING_OPS = new Set([
  ...[Op.FAdd, Op.FSub, Op.FMul, Op.Fma, Op.FMulAdd, Op.MinNum, Op.MaxNum, Op.Ldexp, Op.Canonicalize],
  ...[Op.Floor, Op.Ceil, Op.FTrunc, Op.RoundEven, Op.FPExt, Op.FPTrunc, Op.SIToFP, Op.UIToFP],
]);

const QUIETING_INTRINSICS = /^amdgcn\.(rcp|rsq|sqrt|exp2|log|sin|cos|fract|div\.fixup)$/;

function isNaNConstant({ type, imm, imm2 }: Value): boolean {
  if (type === F16) return (imm & 0x7fff) > 0x7c00;
  return type === F32 ? (imm & 0x7fffffff) > 0x7f800000 : (imm2 & 0x7fffffff) >= 0x7ff00000;
}

/** It can't be a signalling NaN. */
function isQuiet(value: Value, depth = 0): boolean {
  const { op, args } = value;
  if (op === Op.Constant) return !isNaNConstant(value);
  if (QUIETING_OPS.has(op) || value.flags & Flag.NoNaNs) return true;
  if (op === Op.Intrinsic) return QUIETING_INTRINSICS.test((value.data as Intrinsic).name);
  if (depth > 3) return false;
  if (op === Op.FNeg || op === Op.FAbs) return isQuiet(args[0], depth + 1);
  if (op === Op.Select) return isQuiet(args[1], depth + 1) && isQuiet(args[2], depth + 1);
  return op === Op.Phi && args.every((arg) => isQuiet(arg, depth + 2));
}

function canonical(s: Selector, value: Value): Temp {
  const { type } = value;
  if (s.target.has(Feature.MinMaxFlushes) || type === F64) return floatOp(s, forType(MAX, type), [value, value], value);
  return s.op(forType(MUL, type), [s.constant(type === F16 ? 0x3c00 : 0x3f800000), s.get(value)]);
}

const ONE = 0x3f800000;

/** The bits of floats, as integers in the same order. */
const rank = (bits: number): number => (bits < 0 ? bits ^ 0x7fffffff : bits);

const needsNoQuieting = (s: Selector): boolean => !s.context.floatMode.ieee || !s.target.has(Feature.IeeeMode);

/** A value between two constants. With a NaN, a median gives the lower one, and so the maximum must come first. */
function selectBounded(s: Selector, value: Value): Temp | null {
  const [inner, outerBound] = value.args;
  const isInOrder =
    value.op === Op.MinNum ? inner.op === Op.MaxNum : inner.op === Op.MinNum && inner.flags & Flag.NoNaNs;
  if (!isInOrder || !s.isFoldable(inner)) return null;
  const [x, innerBound] = inner.args;
  const [lower, upper] = value.op === Op.MinNum ? [innerBound, outerBound] : [outerBound, innerBound];
  const isBound = (bound: Value): boolean => bound.op === Op.Constant && !isNaNConstant(bound);
  if (!isBound(lower) || !isBound(upper) || rank(lower.imm) >= rank(upper.imm)) return null;
  if (!(needsNoQuieting(s) || isQuiet(x) || inner.flags & Flag.NoNaNs) || !isVector(s.get(x))) return null;
  return selectMedian(s, [x, lower, upper], value);
}

/** Between 0 and 1, it is the clamp modifier of the instruction that makes the value. */
export function selectMedian(s: Selector, operands: Value[], at: Value): Temp {
  const others = operands.filter(({ op, imm }) => op !== Op.Constant || (imm !== 0 && imm !== ONE));
  const isUnitRange = others.length === 1 && operands.some(({ op, imm }) => op === Op.Constant && imm === ONE);
  const hasZero = operands.some(({ op, imm }) => op === Op.Constant && imm === 0);
  const clampsNaNToZero = s.context.floatMode.dx10Clamp || !s.target.has(Feature.IeeeMode);
  if (at.type === F32 && isUnitRange && hasZero && clampsNaNToZero && s.isFoldable(others[0])) {
    const { def } = s.get(others[0]);
    const takesClamp = def?.block === s.block && def.opcode.modifiers & Modifier.Clamp && def.traits === 0;
    if (
      takesClamp &&
      def.opcode.dst?.type === DataType.F32 &&
      def.sdst === null &&
      !(others[0].flags & Flag.Volatile)
    ) {
      return s.op(def.opcode.id, [...def.args], def.modifiers | Modifier.Clamp);
    }
  }
  return floatOp(s, forType(MEDIAN, at.type), operands, at);
}

/** In IEEE mode the instructions turn a signalling NaN into a NaN result, rather than pass it over. */
function extremeRule(ids: ByWidth): Rule {
  return (s, value) => {
    const { args, type } = value;
    const id = forType(ids, type);
    const median = type === F32 ? selectBounded(s, value) : null;
    if (median !== null) return median;
    const isSafe = value.flags & Flag.NoNaNs || needsNoQuieting(s);
    if (isSafe || (isQuiet(args[0]) && isQuiet(args[1]))) return floatOp(s, id, args, value);
    return s.op(
      id,
      args.map((arg) => (isQuiet(arg) ? s.get(arg) : canonical(s, arg))),
    );
  };
}

export const FLOAT_BOUND_RULES: Rules = {
  [Op.MinNum]: orPacked(extremeRule(byWidth("min"))),
  [Op.MaxNum]: orPacked(extremeRule(MAX)),
  [Op.Canonicalize]: (s, { args }) => canonical(s, args[0]),
};
