// Floating-point arithmetic and conversions.

import { leadingZeros } from "../analysis/known-bits.ts";
import type { Value } from "../ir/body.ts";
import { Flag, Op } from "../ir/ops.ts";
import { F16, F32, F64, type Type, TypeKind } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { Modifier } from "../isa/instruction.ts";
import { type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { listOf } from "../lists.ts";
import { Bank, isVector, type Temp } from "../machine/mir.ts";
import { F, V } from "../machine/mnemonics.ts";
import { orPacked } from "./packed.ts";
import { isAbsorbed, isProduct, mayContract } from "./products.ts";
import * as word from "./scalar-or-vector.ts";
import type { Rule, Rules, Selector } from "./selector.ts";

/** An operation's instructions for half, float and double. */
export type ByWidth = readonly [Mnemonic, Mnemonic, Mnemonic];

export const byWidth = (name: string): ByWidth => [
  mnemonic(`v_${name}_f16`),
  mnemonic(`v_${name}_f32`),
  mnemonic(`v_${name}_f64`),
];

export const forType = (ids: ByWidth, type: Type): Mnemonic => ids[type.bits >> 5];

const ADD = byWidth("add");
const SUB = byWidth("sub");
const MUL = byWidth("mul");
const FMA = byWidth("fma");

/** Emits an operation, with negations and absolute values of its operands as modifiers. `negate` adds to those. */
export function floatOp(s: Selector, id: Mnemonic, operands: readonly Value[], at: Value, negate = 0): Temp {
  let modifiers = negate;
  const args: Temp[] = listOf();
  for (let slot = 0; slot < operands.length; slot++) {
    let value = operands[slot];
    for (; value.op === Op.FNeg || value.op === Op.FAbs; value = value.args[0]) {
      if (value.op === Op.FAbs) modifiers |= Modifier.Abs << slot;
      else if (!(modifiers & (Modifier.Abs << slot))) modifiers ^= Modifier.Neg << slot;
    }
    let temp = s.get(value);
    const signs = (modifiers >> slot) & (Modifier.Neg | Modifier.Abs);
    if (temp.bank === Bank.Constant && value.type.isFloat) {
      if (signs & Modifier.Abs) temp = withSign(s, temp, value.type, word.and, ~signOf(value.type));
      if (signs & Modifier.Neg) temp = withSign(s, temp, value.type, word.xor);
      modifiers ^= signs << slot;
    }
    args.push(temp);
  }
  // The short encodings have no modifiers, so a constant factor takes the other one's sign.
  if (
    (id === F.mad_f32 || id === F.fma_f32 || id === F.mul_f32) &&
    modifiers === Modifier.Neg &&
    args[1].bank === Bank.Constant
  ) {
    args[1] = s.constant(args[1].low ^ signOf(F32));
    modifiers = 0;
  }
  // Volatile marks what runs in a float mode of its own.
  if (at.flags & Flag.Volatile) return s.emit(id, args, modifiers).dst!;
  return modifiers === 0 ? onEitherUnit(s, id, args) : s.op(id, args, modifiers);
}

/** The scalar unit's forms of vector operations, on the chips that have them. */
const SCALAR_FORMS = new Map<Mnemonic, Mnemonic>([
  [F.fma_f32, mnemonic("s_fmac_f32")],
  [F.min_f32, mnemonic("s_min_num_f32")],
  [F.max_f32, mnemonic("s_max_num_f32")],
  ...[
    ..."add sub mul floor ceil trunc rndne cvt_i32 cvt_u32 cvt_f16".split(" ").map((name) => `${name}_f32`),
    ..."eq gt ge lt le lg o u nlg nle nlt nge ngt neq".split(" ").map((name) => `cmp_${name}_f32`),
    ..."cvt_f32_i32 cvt_f32_u32 cvt_f32_f16".split(" "),
  ].map((name): [Mnemonic, Mnemonic] => [mnemonic(`v_${name}`), mnemonic(`s_${name}`)]),
]);

/** A scalar compare gives SCC. */
function onEitherUnit(s: Selector, id: Mnemonic, args: Temp[]): Temp {
  const scalar = s.target.has(Feature.ScalarFloat) && !args.some(isVector) ? SCALAR_FORMS.get(id) : undefined;
  if (scalar === undefined) return s.op(id, args);
  return s.opcode(scalar).dst === null ? s.sccOf(s.emit(scalar, args)) : s.op(scalar, args);
}

const signOf = ({ bits, kind }: Type): number =>
  kind === TypeKind.Vector ? 0x80008000 : bits === 16 ? 0x8000 : 1 << 31;

function withTopDword(s: Selector, x: Temp, change: (top: Temp) => Temp): Temp {
  return x.dwords === 1 ? change(x) : s.fn.pair(s.low(x), change(s.high(x)));
}

function withSign(s: Selector, x: Temp, type: Type, operation: typeof word.xor, mask = signOf(type)): Temp {
  return withTopDword(s, x, (top) => operation(s, top, s.constant(mask)));
}

function selectNegation(s: Selector, { args: [x], type }: Value): Temp {
  if (x.op === Op.FAbs) return withSign(s, s.get(x.args[0]), type, word.or);
  const isOwnProduct = isProduct(x) && s.isFoldable(x) && type.kind !== TypeKind.Vector && x.divergent;
  return isOwnProduct ? floatOp(s, forType(MUL, type), x.args, x, Modifier.Neg) : withSign(s, s.get(x), type, word.xor);
}

function selectCopySign(s: Selector, { args, type }: Value): Temp {
  const source = s.get(args[1]);
  const sign = s.fn.part(source, source.dwords - 1);
  const [signMask, rest] = [s.constant(signOf(type)), s.constant(~signOf(type))];
  return withTopDword(s, s.get(args[0]), (top) => {
    if (isVector(top) || isVector(sign)) return s.op(V.bfi_b32, [rest, top, sign]);
    return word.or(s, word.and(s, top, rest), word.and(s, sign, signMask));
  });
}

/** The one instruction for a product and a sum that may be fused or not, or -1 where two are faster. */
function multiplyAddFor(s: Selector, type: Type): Mnemonic {
  if (type !== F32) return forType(FMA, type);
  if (s.context.floatMode.denormals32 === 0 && s.target.has(Feature.MadMacF32)) return F.mad_f32;
  return s.target.has(Feature.FastFma32) ? F.fma_f32 : -1;
}

function selectMulAdd(s: Selector, value: Value): Temp {
  const { args, type } = value;
  const id = multiplyAddFor(s, type);
  if (id >= 0) return floatOp(s, id, args, value);
  return s.op(F.add_f32, [floatOp(s, F.mul_f32, args.slice(0, 2), value), s.get(args[2])]);
}

/** Which operand of a sum is a product, or its negation, to fuse with it. Else -1. */
function fusedSide(s: Selector, sum: Value, fused: Mnemonic): number {
  const { args, flags } = sum;
  let best = -1;
  for (let side = 0; side < 2 && !(flags & Flag.Volatile); side++) {
    const isNegated = args[side].op === Op.FNeg && s.isFoldable(args[side]);
    const product = isNegated ? args[side].args[0] : args[side];
    if (!isProduct(product) || !(isNegated ? s.isFoldable(product) : isAbsorbed(s, product))) continue;
    // `v_mad_f32` rounds the product as a multiply does, so it needs no leave.
    if (fused !== F.mad_f32 && !mayContract(s, product, args[1 - side], sum)) continue;
    if (best < 0 || s.uses[args[side].id] < s.uses[args[best].id]) best = side;
  }
  return best;
}

function sumRule(subtracts: boolean): Rule {
  return (s, value) => {
    const { args, type } = value;
    const fused = multiplyAddFor(s, type);
    const side = fused < 0 ? -1 : fusedSide(s, value, fused);
    if (side >= 0) {
      const isNegated = args[side].op === Op.FNeg;
      const factors = (isNegated ? args[side].args[0] : args[side]).args;
      const negate = (subtracts ? Modifier.Neg << (side === 0 ? 2 : 0) : 0) ^ (isNegated ? Modifier.Neg : 0);
      return floatOp(s, fused, [factors[0], factors[1], args[1 - side]], value, negate);
    }
    if (subtracts && type !== F64) return floatOp(s, forType(SUB, type), args, value);
    return floatOp(s, forType(ADD, type), args, value, subtracts ? Modifier.Neg << 1 : 0);
  };
}

const plain =
  (ids: ByWidth): Rule =>
  (s, value) =>
    floatOp(s, forType(ids, value.type), value.args, value);

function selectLdexp(s: Selector, value: Value): Temp {
  if (value.type !== F16) return floatOp(s, value.type === F32 ? F.ldexp_f32 : F.ldexp_f64, value.args, value);
  // The exponent of the 16-bit instruction has 16 bits too.
  const exponent = s.op(V.med3_i32, [s.get(value.args[1]), s.constant(-64), s.constant(64)]);
  return s.op(F.ldexp_f16, [s.get(value.args[0]), exponent]);
}

function toFloatRule(single: Mnemonic, double: Mnemonic): Rule {
  return (s, { args, type }) => {
    const x = s.get(args[0]);
    if (type === F32 && isVector(x) && leadingZeros(args[0]) >= 24) return s.op(F.cvt_f32_ubyte0, [x]);
    return onEitherUnit(s, type === F32 ? single : double, [x]);
  };
}

const convertRule =
  (fromSingle: Mnemonic, fromOther: Mnemonic): Rule =>
  (s, value) =>
    floatOp(s, value.args[0].type === F32 ? fromSingle : fromOther, value.args, value);

const toUnsigned = convertRule(F.cvt_u32_f32, F.cvt_u32_f64);

/** A uniform division starts with a reciprocal in floats, and can go on on the scalar unit from here. */
function selectToUnsigned(s: Selector, value: Value): Temp {
  const result = toUnsigned(s, value)!;
  const goesOn = !value.divergent && s.uses[value.id] > 1 && isVector(result) && s.target.has(Feature.ScalarMulHi);
  return goesOn ? s.op(V.readfirstlane_b32, [result]) : result;
}

export const FLOAT_RULES: Rules = {
  [Op.FAdd]: orPacked(sumRule(false)),
  [Op.FSub]: sumRule(true),
  [Op.FMul]: orPacked(plain(MUL)),
  [Op.Fma]: orPacked(plain(FMA)),
  [Op.FMulAdd]: orPacked(selectMulAdd),
  [Op.FNeg]: selectNegation,
  [Op.FAbs]: (s, { args, type }) => withSign(s, s.get(args[0]), type, word.and, ~signOf(type)),
  [Op.CopySign]: selectCopySign,
  [Op.Floor]: plain(byWidth("floor")),
  [Op.Ceil]: plain(byWidth("ceil")),
  [Op.FTrunc]: plain(byWidth("trunc")),
  [Op.RoundEven]: plain(byWidth("rndne")),
  [Op.Ldexp]: selectLdexp,
  [Op.FPExt]: convertRule(F.cvt_f64_f32, F.cvt_f32_f16),
  [Op.FPTrunc]: convertRule(F.cvt_f16_f32, F.cvt_f32_f64),
  [Op.FPToSI]: convertRule(F.cvt_i32_f32, F.cvt_i32_f64),
  [Op.FPToUI]: selectToUnsigned,
  [Op.SIToFP]: toFloatRule(F.cvt_f32_i32, F.cvt_f64_i32),
  [Op.UIToFP]: toFloatRule(F.cvt_f32_u32, F.cvt_f64_u32),
};
