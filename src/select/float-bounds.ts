// Minimum, maximum and median of floats.

import type { Value } from "../ir/body.ts";
import { Flag, Op } from "../ir/ops.ts";
import { F16, F64, type Type } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Modifier } from "../isa/instruction.ts";
import { DataType, Format } from "../isa/opcode.ts";
import { mapped } from "../lists.ts";
import { isVectorAlu } from "../machine/builder.ts";
import { type Inst, isVector, type Temp } from "../machine/mir.ts";
import { type ByWidth, byWidth, floatOp, forType } from "./floats.ts";
import { orPacked } from "./packed.ts";
import { isNaNConstant, mustQuiet } from "./quiet-nans.ts";
import type { Rule, Rules, Selector } from "./selector.ts";

const MUL = byWidth("mul");
const MAX = byWidth("max");
const MEDIAN = byWidth("med3");

function canonical(s: Selector, value: Value): Temp {
  const { type } = value;
  if (s.target.has(Feature.MinMaxFlushes) || type === F64) return floatOp(s, forType(MAX, type), [value, value], value);
  return s.op(forType(MUL, type), [s.constant(oneOf(type)), s.get(value)]);
}

const oneOf = (type: Type): number => (type === F16 ? 0x3c00 : 0x3f800000);

/** The bits of floats, as integers in the same order. */
function rank({ imm, type }: Value): number {
  const bits = imm << (32 - type.bits);
  return bits < 0 ? bits ^ 0x7fffffff : bits;
}

/** A value between two constants. With a NaN, a median gives the lower one, and so the maximum must come first. */
function selectBounded(s: Selector, value: Value): Temp | null {
  const [inner, outerBound] = value.args;
  const isInOrder =
    value.op === Op.MinNum ? inner.op === Op.MaxNum : inner.op === Op.MinNum && inner.flags & Flag.NoNaNs;
  if (!isInOrder || !s.isFoldable(inner)) return null;
  const [x, innerBound] = inner.args;
  const [lower, upper] = value.op === Op.MinNum ? [innerBound, outerBound] : [outerBound, innerBound];
  const isBound = (bound: Value): boolean => bound.op === Op.Constant && !isNaNConstant(bound);
  if (!isBound(lower) || !isBound(upper) || rank(lower) >= rank(upper)) return null;
  if (mustQuiet(s, inner, x) || !isVector(s.get(x))) return null;
  return selectMedian(s, [x, lower, upper], value);
}

/** Whether its operands and modifiers say all that it does, so that a copy with the clamp modifier can be made. */
function takesClamp({ opcode, traits, sdst, control, immediate }: Inst, type: DataType): boolean {
  if (!isVectorAlu(opcode) || opcode.format === Format.Vop3p || !(opcode.modifiers & Modifier.Clamp)) return false;
  return opcode.dst?.type === type && sdst === null && (traits | control | immediate) === 0;
}

/** Between 0 and 1, it is the clamp modifier of the instruction that makes the value. */
export function selectMedian(s: Selector, operands: Value[], at: Value): Temp {
  const others = operands.filter(({ op, imm }) => op !== Op.Constant || (imm !== 0 && imm !== oneOf(at.type)));
  const isUnitRange =
    others.length === 1 && operands.some(({ op, imm }) => op === Op.Constant && imm === oneOf(at.type));
  const hasZero = operands.some(({ op, imm }) => op === Op.Constant && imm === 0);
  const clampsNaNToZero = s.context.floatMode.dx10Clamp || !s.target.has(Feature.IeeeMode);
  const resultType = at.type === F16 ? DataType.F16 : DataType.F32;
  if (isUnitRange && hasZero && clampsNaNToZero && s.isFoldable(others[0])) {
    const { def } = s.get(others[0]);
    if (def?.block === s.block && takesClamp(def, resultType) && !(others[0].flags & Flag.Volatile)) {
      return s.op(def.opcode.id, [...def.args], def.modifiers | Modifier.Clamp);
    }
  }
  return floatOp(s, forType(MEDIAN, at.type), operands, at);
}

function extremeRule(ids: ByWidth): Rule {
  return (s, value) => {
    const { args, type } = value;
    const id = forType(ids, type);
    const median = type !== F64 && s.has(forType(MEDIAN, type)) ? selectBounded(s, value) : null;
    if (median !== null) return median;
    const quiets = args.map((arg) => mustQuiet(s, value, arg));
    if (!quiets.includes(true)) return floatOp(s, id, args, value);
    return s.op(
      id,
      mapped(args, (arg, slot) => (quiets[slot] ? canonical(s, arg) : s.get(arg))),
    );
  };
}

export const FLOAT_BOUND_RULES: Rules = {
  [Op.MinNum]: orPacked(extremeRule(byWidth("min"))),
  [Op.MaxNum]: orPacked(extremeRule(MAX)),
  [Op.Canonicalize]: (s, { args }) => canonical(s, args[0]),
};
