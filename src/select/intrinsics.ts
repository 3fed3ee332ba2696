// The intrinsics that reach selection, by name. Any other is refused.

import type { Value } from "../ir/body.ts";
import { type Intrinsic, MAX_INTRINSICS } from "../ir/intrinsics.ts";
import { Flag, Op } from "../ir/ops.ts";
import { AddressSpace, F32 } from "../ir/types.ts";
import { HardwareRegister, HWREG } from "../isa/controls.ts";
import { type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { listOf, mapped } from "../lists.ts";
import { barrierCode } from "../machine/finish/memory-model.ts";
import { STACK_POINTER } from "../machine/frame.ts";
import { Bank, isVector, type Temp } from "../machine/mir.ts";
import { F, S, V } from "../machine/mnemonics.ts";
import { BARRIER_INTRINSICS } from "./barriers.ts";
import { CLUSTER_INTRINSICS, workgroupId } from "./clusters.ts";
import { selectMedian } from "./float-bounds.ts";
import { byWidth, floatOp, forType } from "./floats.ts";
import { GRAPHICS_INTRINSICS, ruleFromName } from "./graphics/index.ts";
import { opcodeFor } from "./graphics/operands.ts";
import { ARGUMENTS, DISPATCH, DISPATCH_ID, QUEUE } from "./inputs.ts";
import { LANE_INTRINSICS } from "./lanes.ts";
import { DOT_INTRINSICS, matrixRule } from "./matrix.ts";
import { emitCode } from "./memory.ts";
import { isInSegment, setStackPointer } from "./pointers.ts";
import { QUAD_INTRINSICS } from "./quads.ts";
import { REGION_INTRINSICS } from "./regions.ts";
import { bitField, bothConstant, extend, narrow } from "./scalar-or-vector.ts";
import type { Rule, Rules, Selector } from "./selector.ts";
import { rareArithmeticRule } from "./special/arithmetic.ts";
import { templateRule } from "./special/templates.ts";
import { transferRule } from "./special/transfers.ts";
import { GENERIC_STATE_INTRINSICS, WAVE_STATE_INTRINSICS } from "./special/wave-state.ts";

const TRAP = 2;
const DEBUG_TRAP = 3;

/** An instruction for each width of its first operand. */
function floatIntrinsic(name: string): Rule {
  const ids = byWidth(name);
  return (s, value) => floatOp(s, forType(ids, value.args[0].type), value.args, value);
}

/** The same, with one for bfloat, which lowering has made an i16. */
function transcendental(name: string): Rule {
  const usual = floatIntrinsic(name);
  const forBfloat = mnemonic(`v_${name}_bf16`);
  return (s, value) =>
    value.type.isFloat ? usual(s, value) : s.op(opcodeFor(s, value, forBfloat).id, [s.get(value.args[0])]);
}

/** One instruction, with the intrinsic's operands in order. */
function instruction(name: string): Rule {
  const id = mnemonic(name);
  return (s, value) => floatOp(s, id, value.args, value);
}

function control(s: Selector, id: Mnemonic, immediate: number): null {
  s.write(id, null, listOf()).immediate = immediate;
  return null;
}

function reading(s: Selector, id: Mnemonic, dwords: number, immediate = 0): Temp {
  const result = s.fn.temp(Bank.Scalar, dwords);
  s.write(id, result, listOf()).immediate = immediate;
  return result;
}

const FREXP_EXPONENT = [
  mnemonic("v_frexp_exp_i16_f16"),
  mnemonic("v_frexp_exp_i32_f32"),
  mnemonic("v_frexp_exp_i32_f64"),
] as const;

/** The instruction for a half gives only 16 bits. */
function selectExponent(s: Selector, value: Value): Temp {
  const { type } = value.args[0];
  const exponent = floatOp(s, forType(FREXP_EXPONENT, type), value.args, value);
  return type.bits < value.type.bits ? extend(s, exponent, type.bits, true) : exponent;
}

/** The result is the value's dwords, and then the flag as a lane mask. */
function selectDivScale(s: Selector, value: Value): Temp {
  const [numerator, denominator] = mapped(value.args, (arg) => s.get(arg));
  const id = value.args[0].type === F32 ? F.div_scale_f32 : F.div_scale_f64;
  const args = [value.args[2].imm ? numerator : denominator, denominator, numerator];
  const inst = value.flags & Flag.Volatile ? s.emit(id, args) : s.pure(id, args);
  return s.fn.tuple([...inst.dst!.parts, ...inst.sdst!.parts]);
}

function selectSetRegister(s: Selector, { args }: Value): null {
  const value = s.get(args[1]);
  s.write(value.bank === Bank.Constant ? S.setreg_imm32_b32 : S.setreg_b32, null, [value]).immediate = args[0].imm;
  if (HWREG.id.get(args[0].imm) === HardwareRegister.Mode) s.forget();
  return null;
}

/** The scalar instruction differs for fields that are empty or reach past the top. */
function bitFieldRule(signed: boolean): Rule {
  return (s, { args }) => {
    const [x, offset, width] = mapped(args, (arg) => s.get(arg));
    const isInside =
      bothConstant(offset, width) && offset.low >= 0 && width.low > 0 && width.low < 32 && offset.low <= 32 - width.low;
    return isInside
      ? bitField(s, x, offset.low, width.low, signed)
      : s.op(signed ? V.bfe_i32 : V.bfe_u32, [x, offset, width]);
  };
}

const barrierOnly: Rule = (s) => {
  emitCode(s, listOf());
  return null;
};

const AMDGCN: Record<string, Rule> = {
  "workitem.id.x": (s) => s.inputs.workitemId(0),
  "workitem.id.y": (s) => s.inputs.workitemId(1),
  "workitem.id.z": (s) => s.inputs.workitemId(2),
  "workgroup.id.x": (s) => workgroupId(s, 0),
  "workgroup.id.y": (s) => workgroupId(s, 1),
  "workgroup.id.z": (s) => workgroupId(s, 2),
  ...CLUSTER_INTRINSICS,
  "dispatch.ptr": (s) => s.inputs.scalar(DISPATCH),
  "dispatch.id": (s) => s.inputs.scalar(DISPATCH_ID),
  "queue.ptr": (s) => s.inputs.scalar(QUEUE),
  "kernarg.segment.ptr": (s) => (s.fn.frame.isKernel ? s.inputs.scalar(ARGUMENTS) : s.fn.constant64(0, 0)),
  "implicitarg.ptr": (s) => s.inputs.implicitArguments(),
  wavefrontsize: (s) => s.constant(s.target.waveSize),
  groupstaticsize: (s) => {
    if (!s.fn.frame.isKernel) throw s.refuse("llvm.amdgcn.groupstaticsize is supported only in kernels");
    return s.constant(s.context.staticLds);
  },
  "is.shared": (s, { args }) => isInSegment(s, s.get(args[0]), AddressSpace.Local),
  "is.private": (s, { args }) => isInSegment(s, s.get(args[0]), AddressSpace.Private),

  rcp: transcendental("rcp"),
  rsq: transcendental("rsq"),
  sqrt: transcendental("sqrt"),
  exp2: transcendental("exp"),
  log: transcendental("log"),
  sin: transcendental("sin"),
  cos: transcendental("cos"),
  tanh: transcendental("tanh"),
  fract: floatIntrinsic("fract"),
  fmed3: (s, value) => selectMedian(s, value.args, value),
  class: floatIntrinsic("cmp_class"),
  "frexp.mant": floatIntrinsic("frexp_mant"),
  "frexp.exp": selectExponent,
  "trig.preop": floatIntrinsic("trig_preop"),
  "div.scale": selectDivScale,
  "div.fmas": floatIntrinsic("div_fmas"),
  "div.fixup": floatIntrinsic("div_fixup"),
  "fmad.ftz": floatIntrinsic("mad"),
  "fmul.legacy": instruction("v_mul_dx9_zero_f32"),
  "fma.legacy": instruction("v_fma_dx9_zero_f32"),
  "cvt.pkrtz": instruction("v_cvt_pk_rtz_f16_f32"),
  "cvt.pknorm.i16": instruction("v_cvt_pk_norm_i16_f32"),
  "cvt.pknorm.u16": instruction("v_cvt_pk_norm_u16_f32"),
  "cvt.pk.i16": instruction("v_cvt_pk_i16_i32"),
  "cvt.pk.u16": instruction("v_cvt_pk_u16_u32"),
  "cvt.pk.u8.f32": instruction("v_cvt_pk_u8_f32"),
  cubeid: instruction("v_cubeid_f32"),
  cubema: instruction("v_cubema_f32"),
  cubesc: instruction("v_cubesc_f32"),
  cubetc: instruction("v_cubetc_f32"),

  perm: instruction("v_perm_b32"),
  alignbyte: instruction("v_alignbyte_b32"),
  lerp: instruction("v_lerp_u8"),
  "sad.u8": instruction("v_sad_u8"),
  "sad.hi.u8": instruction("v_sad_hi_u8"),
  "sad.u16": instruction("v_sad_u16"),
  "msad.u8": instruction("v_msad_u8"),
  "mulhi.u24": instruction("v_mul_hi_u32_u24"),
  "mulhi.i24": instruction("v_mul_hi_i32_i24"),
  ubfe: only32Bits(bitFieldRule(false)),
  sbfe: only32Bits(bitFieldRule(true)),
  sffbh: only32Bits((s, { args }) => s.op(isVector(s.get(args[0])) ? V.cls_i32 : S.cls_i32, [s.get(args[0])])),

  "s.barrier": (s) => {
    emitCode(s, barrierCode(s.target, s.context.maxFlatWorkgroupSize));
    return null;
  },
  "wave.barrier": barrierOnly,
  "sched.barrier": barrierOnly,
  "sched.group.barrier": barrierOnly,
  "iglp.opt": () => null,
  "s.sleep": (s, { args }) => control(s, S.sleep, args[0].imm),
  "s.nop": (s, { args }) => control(s, S.nop, args[0].imm),
  "s.setprio": (s, { args }) => control(s, S.setprio, args[0].imm),
  "s.waitcnt": (s, { args }) => control(s, S.waitcnt, args[0].imm),
  "s.getreg": (s, { args }) => reading(s, S.getreg_b32, 1, args[0].imm),
  "s.setreg": selectSetRegister,
  "s.memtime": (s) => reading(s, S.memtime, 2),
  "s.memrealtime": (s) => reading(s, S.memrealtime, 2),
  endpgm: (s) => control(s, S.endpgm, 0),
  unreachable: () => null,
  ...BARRIER_INTRINSICS,
  ...LANE_INTRINSICS,
  ...QUAD_INTRINSICS,
  ...DOT_INTRINSICS,
  ...GRAPHICS_INTRINSICS,
  ...WAVE_STATE_INTRINSICS,
};

const GENERIC: Record<string, Rule> = {
  ...GENERIC_STATE_INTRINSICS,
  "to.bfloat": (s, { args }) => narrow(s.op(F.cvt_pk_bf16_f32, [s.get(args[0]), s.zero]), 16),
  trap: (s) => control(s, S.trap, TRAP),
  ubsantrap: (s) => control(s, S.trap, TRAP),
  debugtrap: (s) => control(s, S.trap, DEBUG_TRAP),
  stacksave: (s) => (s.fn.frame.hasDynamicStack ? s.inputs.stackAddress(STACK_POINTER) : s.zero),
  stackrestore: (s, { args }) => {
    if (s.fn.frame.hasDynamicStack) setStackPointer(s, s.get(args[0]));
    return null;
  },
};

function only32Bits(rule: Rule): Rule {
  return (s, value) => {
    if (value.type.bits !== 32) throw s.refuse(`llvm.${(value.data as Intrinsic).name} is supported only for i32`);
    return rule(s, value);
  };
}

const RULES_BY_NAME = new Map([
  ...Object.entries(GENERIC),
  ...Object.entries(REGION_INTRINSICS),
  ...Object.entries(AMDGCN).map(([name, rule]) => [`amdgcn.${name}`, rule] as const),
]);

/** The rules of large families, and of what few programs use, are made when a name first needs them. */
function rareRule(name: string): Rule | undefined {
  if (!name.startsWith("amdgcn.")) return undefined;
  const own = name.slice("amdgcn.".length);
  return templateRule(own) ?? ruleFromName(name) ?? transferRule(own) ?? rareArithmeticRule(own);
}

const rulesById = new Array<Rule | undefined>(MAX_INTRINSICS);

function selectIntrinsic(s: Selector, value: Value): Temp | null {
  const { id, name, generations } = value.data as Intrinsic;
  const { generation, chip } = s.target;
  if (generation < generations[0] || generation > generations[1])
    throw s.refuse(`llvm.${name} does not exist on ${chip.name}`);
  rulesById[id] ??= RULES_BY_NAME.get(name) ?? matrixRule(name) ?? rareRule(name);
  const rule = rulesById[id];
  if (rule === undefined) throw s.refuse(`llvm.${name} is not supported`);
  return rule(s, value);
}

export const INTRINSIC_RULES: Rules = { [Op.Intrinsic]: selectIntrinsic };
