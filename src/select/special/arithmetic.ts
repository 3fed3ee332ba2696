// Arithmetic that few chips have: old clamping forms, 8-bit floats and the like.

import type { Value } from "../../ir/body.ts";
import { F32, I1 } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { Modifier } from "../../isa/instruction.ts";
import { mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { mapped } from "../../lists.ts";
import { type Inst, type Temp, Trait } from "../../machine/mir.ts";
import { F, V } from "../../machine/mnemonics.ts";
import { nameOf, opcodeFor } from "../graphics/operands.ts";
import { shiftRight } from "../scalar-or-vector.ts";
import { dwordsOf, type Rule, type Selector } from "../selector.ts";

/** The instruction `v_NAME`. One that makes several dwords may write some before it has read all. */
function emit(s: Selector, call: Value, name: string, args: Temp[], modifiers = 0): Inst {
  const opcode = opcodeFor(s, call, mnemonic(`v_${name.replaceAll(".", "_")}`));
  const inst = s.emit(opcode.id, args, modifiers | opcode.defaultModifiers);
  if (inst.dst!.dwords > 1 && !(opcode.flags & OpcodeFlag.Double)) inst.traits |= Trait.EarlyClobber;
  return inst;
}

const operands = (s: Selector, call: Value, count = call.args.length): Temp[] =>
  mapped(call.args.slice(0, count), (arg) => s.get(arg));

const plain =
  (name: string): Rule =>
  (s, call) =>
    emit(s, call, name, operands(s, call)).dst;

const typed =
  (name: string): Rule =>
  (s, call) => {
    return emit(s, call, `${name}_f${call.type.bits}`, operands(s, call)).dst;
  };

/** Its last operand is a constant, which multiplies `modifier`. */
const modified =
  (name: string, modifier: number, mask: number, others = 0): Rule =>
  (s, call) => {
    const last = call.args.length - 1;
    return emit(s, call, name, operands(s, call, last), (call.args[last].imm & mask) * modifier + others).dst;
  };

/** Converts the field of its first operand that the second picks. */
const fromField =
  (name: string, bits: number, modifiers = 0): Rule =>
  (s, call) => {
    const field = shiftRight(s, s.get(call.args[0]), s.constant(call.args[1].imm * bits));
    return emit(s, call, name, [field], modifiers).dst;
  };

const LARGEST_FLOAT = 0x7f7fffff;
const LARGEST_DOUBLE_HIGH = 0x7fefffff;
const SIGN = 1 << 31;

const selectClampedRoot: Rule = (s, call) => {
  if (s.target.generation < 8) return typed("rsq_clamp")(s, call);
  if (call.type.bits === 16) throw s.refuse(`${nameOf(call)} has no half form`);
  const isFloat = call.type === F32;
  const limit = (sign: number): Temp =>
    isFloat ? s.constant(LARGEST_FLOAT | sign) : s.fn.constant64(-1, LARGEST_DOUBLE_HIGH | sign);
  const below = s.op(isFloat ? F.min_f32 : F.min_f64, [typed("rsq")(s, call)!, limit(0)]);
  return s.op(isFloat ? F.max_f32 : F.max_f64, [below, limit(SIGN)]);
};

const product24 =
  (low: number, high: number): Rule =>
  (s, call) => {
    const half = (id: number): Temp => s.op(id, operands(s, call));
    return dwordsOf(call.type) === 1 ? half(low) : s.fn.pair(half(low), half(high));
  };

const DESTINATION_BYTE = Modifier.OpSel << 2;

/**
 * A conversion whose constants pick a field of its source or of its result. If it writes only a field, its first operand
 * is the rest.
 */
const betweenFields =
  (name: string): Rule =>
  (s, call) => {
    const { flags, sources } = opcodeFor(s, call, mnemonic(`v_${name.replaceAll(".", "_")}`));
    const args = operands(s, call, sources.length);
    const fields = call.args.slice(sources.length);
    const place = (field: Value): number =>
      (field.type === I1 ? Modifier.OpSelDst : DESTINATION_BYTE) * (field.imm & 3);
    const isTied = (flags & OpcodeFlag.TiedDestination) !== 0;
    const written = isTied ? place(fields.pop()!) : 0;
    const read = ((fields[0]?.imm ?? 0) & 3) * Modifier.OpSel;
    const inst = emit(s, call, name, isTied ? [...args.slice(1), args[0]] : args, read | written);
    // As in llc's code, these keep their result apart from their sources.
    if (name.includes("sr.pk.fp4")) inst.traits |= Trait.EarlyClobber;
    return inst.dst;
  };

const DIVISOR_LIMIT = 0x6f800000;
const DIVISOR_SCALE = 0x2f800000;
const ONE = 0x3f800000;

/** A huge divisor is scaled down first, so that its reciprocal is not flushed. */
const selectFastDivision: Rule = (s, call) => {
  const [x, y] = operands(s, call);
  const isHuge = s.op(mnemonic("v_cmp_gt_f32"), [y, s.constant(DIVISOR_LIMIT)], Modifier.Abs);
  const scale = s.op(V.cndmask_b32, [s.constant(ONE), s.constant(DIVISOR_SCALE), isHuge]);
  const multiply = (a: Temp, b: Temp): Temp => s.op(F.mul_f32, [a, b]);
  return multiply(scale, multiply(x, s.op(mnemonic("v_rcp_f32"), [multiply(y, scale)])));
};

const eightBitFloats = (format: string): Record<string, Rule> => ({
  [`cvt.f32.${format}`]: fromField(`cvt.f32.${format}`, 8),
  [`cvt.f16.${format}`]: fromField(`cvt.f16.${format}`, 8),
  [`cvt.pk.f32.${format}`]: fromField(`cvt.pk.f32.${format}`, 16),
  [`cvt.pk.f16.${format}`]: plain(`cvt.pk.f16.${format}`),
  [`cvt.pk.${format}.f16`]: plain(`cvt.pk.${format}.f16`),
  [`cvt.pk.${format}.f32`]: modified(`cvt.pk.${format}.f32`, Modifier.OpSelDst, 1),
  [`cvt.sr.${format}.f32`]: modified(`cvt.sr.${format}.f32`, DESTINATION_BYTE, 3),
  [`cvt.sr.${format}.f16`]: modified(`cvt.sr.${format}.f16`, DESTINATION_BYTE, 3),
});

/** On other chips, the clamp bit that picks this format clamps. */
const withE5m3 =
  (rule: Rule): Rule =>
  (s, call) => {
    if (!s.target.has(Feature.Fp8E5m3)) throw s.refuse(`${nameOf(call)} does not exist on ${s.target.chip.name}`);
    return rule(s, call);
  };

const FIXED = new Map<string, Rule>(
  Object.entries({
    "rcp.legacy": typed("rcp_legacy"),
    "rsq.legacy": typed("rsq_legacy"),
    "log.clamp": typed("log_clamp"),
    "rsq.clamp": selectClampedRoot,
    "mul.u24": product24(V.mul_u32_u24, V.mul_hi_u32_u24),
    "mul.i24": product24(V.mul_i32_i24, V.mul_hi_i32_i24),
    "cvt.f32.fp8.e5m3": withE5m3(fromField("cvt.f32.fp8", 8, Modifier.Clamp)),
    "fdiv.fast": selectFastDivision,
    "cvt.pk.fp8.f32.e5m3": withE5m3(modified("cvt.pk.fp8.f32", Modifier.OpSelDst, 1, Modifier.Clamp)),
    "cvt.sr.fp8.f32.e5m3": withE5m3(modified("cvt.sr.fp8.f32", DESTINATION_BYTE, 3, Modifier.Clamp)),
    bitop3: ((s, call) => {
      const inst = emit(s, call, `bitop3_b${call.type.bits}`, operands(s, call, 3));
      inst.immediate = call.args[3].imm & 255;
      return inst.dst;
    }) satisfies Rule,
    ...eightBitFloats("fp8"),
    ...eightBitFloats("bf8"),
  }),
);

/** These are the instruction of the same name, with their operands in order. */
const PLAIN =
  /^(prng|m?qsad\.|perm\.pk16|sat\.pk4|ashr\.pk|cvt\.off|cvt\.sr\.pk|cvt\.scalef32\.(sr\.)?(2x)?pk(8|16|32)\.)/;

/** `name` is without "amdgcn.". */
export function rareArithmeticRule(name: string): Rule | undefined {
  if (PLAIN.test(name)) return plain(name);
  if (/^cvt\.(scalef32|sr\.b?f16)\./.test(name)) return betweenFields(name);
  if (name.startsWith("cvt.scale.pk")) return modified(name, Modifier.OpSel, 15);
  if (/^(pk\.)?add\.m(in|ax)\./.test(name)) return modified(name, Modifier.Clamp, 1);
  return FIXED.get(name);
}
