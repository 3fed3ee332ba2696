// Interpolation of a pixel shader's attributes: from LDS before gfx11, and from then on through a register.

import type { Value } from "../../ir/body.ts";
import { HardwareRegister, INTERP, packHwreg } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { Modifier } from "../../isa/instruction.ts";
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { listOf } from "../../lists.ts";
import { type Inst, type Temp, Trait } from "../../machine/mir.ts";
import { S } from "../../machine/mnemonics.ts";
import type { Rule, Selector } from "../selector.ts";
import { needM0 } from "./m0.ts";
import { nameOf, opcodeFor } from "./operands.ts";

const P1 = mnemonic("v_interp_p1_f32");
const P2 = mnemonic("v_interp_p2_attr_f32");
const MOV = mnemonic("v_interp_mov_f32");
const P1_F16 = mnemonic("v_interp_p1ll_f16");
const P1_F16_FROM_REGISTER = mnemonic("v_interp_p1lv_f16");
const P2_F16 = mnemonic("v_interp_p2_f16");
const P2_F16_LEGACY = mnemonic("v_interp_p2_legacy_f16");
const PARAMETER_LOAD = mnemonic("lds_param_load");
const DIRECT_LOAD = mnemonic("lds_direct_load");

const LAST_ATTRIBUTE = 32;
const P0 = 2;

function constantUpTo(s: Selector, call: Value, index: number, last: number, what: string): number {
  const { imm } = call.args[index];
  if (imm >>> 0 > last) throw s.refuse(`the ${what} of ${nameOf(call)} must be 0 to ${last}, not ${imm}`);
  return imm;
}

/** `at` is the operand that has the channel. The attribute follows it, and m0 comes last. */
function readAttribute(s: Selector, call: Value, id: Mnemonic, args: Temp[], at: number): Inst {
  opcodeFor(s, call, id);
  const inst = s.emit(id, args);
  inst.control =
    INTERP.channel.of(constantUpTo(s, call, at, 3, "channel")) |
    INTERP.attribute.of(constantUpTo(s, call, at + 1, LAST_ATTRIBUTE, "attribute"));
  needM0(s, inst, s.get(call.args[call.args.length - 1]));
  return inst;
}

function readParameter(s: Selector, call: Value, parameter: number): Temp {
  const inst = readAttribute(s, call, MOV, listOf(), 1);
  inst.control |= INTERP.parameter.of(parameter);
  return inst.dst!;
}

const ROUNDING_16_AND_64 = packHwreg(HardwareRegister.Mode, 2, 2);
const TOWARD_ZERO = 3;

/** Half-precision interpolation rounds toward zero. Those in a row share one change of mode. */
function interpolateHalf(s: Selector, call: Value, id: Mnemonic, args: Temp[], at: number): Temp {
  const setRounding = (mode: number): void => {
    s.write(S.setreg_imm32_b32, null, [s.constant(mode)]).immediate = ROUNDING_16_AND_64;
  };
  if (s.out[s.out.length - 1] === s.graphics.roundingReset) s.out.pop();
  else setRounding(TOWARD_ZERO);
  const inst = readAttribute(s, call, id, args, at);
  inst.control |= INTERP.high.of(call.args[at + 2].imm);
  inst.traits |= Trait.Barrier;
  setRounding(0);
  s.graphics.roundingReset = s.out[s.out.length - 1];
  return inst.dst!;
}

/** Each quad gets the three parameters of its primitive, whichever of its lanes are active. */
function loadForQuads(s: Selector, inst: Inst): Temp {
  inst.control |= INTERP.waitVaVdst.of(INTERP.waitVaVdst.max) | INTERP.waitVmVsrc.of(Number(s.target.generation >= 12));
  inst.traits |= Trait.StrictQuads;
  s.fn.crossesLanes = true;
  return inst.dst!;
}

/** `halves` has a bit for each operand whose upper half the `high` operand picks. */
function fromRegisters(name: string, halves = 0): Rule {
  const id = mnemonic(name);
  return (s, call) => {
    const { args } = call;
    opcodeFor(s, call, id);
    const sources = [s.get(args[0]), s.get(args[1]), s.get(args[2])];
    const inst = s.emit(id, sources, halves !== 0 && args[3].imm ? halves * Modifier.OpSel : 0);
    inst.control = INTERP.waitExp.of(INTERP.waitExp.max);
    inst.traits |= Trait.ReadsOutsideExec;
    return inst.dst;
  };
}

export const INTERPOLATION_INTRINSICS: Record<string, Rule> = {
  "interp.mov": (s, call) => readParameter(s, call, constantUpTo(s, call, 0, P0, "parameter")),
  "interp.p1": (s, call) => {
    const inst = readAttribute(s, call, P1, [s.get(call.args[0])], 1);
    // With half the banks it takes two passes, and the second reads the operand again.
    if (s.target.has(Feature.Lds16Banks)) inst.traits |= Trait.EarlyClobber;
    return inst.dst;
  },
  "interp.p2": (s, call) => readAttribute(s, call, P2, [s.get(call.args[1]), s.get(call.args[0])], 2).dst,
  "interp.p1.f16": (s, call) => {
    const i = s.get(call.args[0]);
    if (!s.target.has(Feature.Lds16Banks)) return interpolateHalf(s, call, P1_F16, [i], 1);
    return interpolateHalf(s, call, P1_F16_FROM_REGISTER, [i, readParameter(s, call, P0)], 1);
  },
  "interp.p2.f16": (s, call) => {
    const id = s.has(P2_F16_LEGACY) ? P2_F16_LEGACY : P2_F16;
    return interpolateHalf(s, call, id, [s.get(call.args[1]), s.get(call.args[0])], 2);
  },
  "lds.param.load": (s, call) => loadForQuads(s, readAttribute(s, call, PARAMETER_LOAD, listOf(), 0)),
  "lds.direct.load": (s, call) => {
    opcodeFor(s, call, DIRECT_LOAD);
    if (call.type.bits > 32) throw s.refuse(`${nameOf(call)} gives at most 32 bits`);
    const inst = s.emit(DIRECT_LOAD, listOf());
    inst.traits |= Trait.Barrier;
    needM0(s, inst, s.get(call.args[0]));
    return loadForQuads(s, inst);
  },
  "interp.inreg.p10": fromRegisters("v_interp_p10_f32"),
  "interp.inreg.p2": fromRegisters("v_interp_p2_f32"),
  "interp.inreg.p10.f16": fromRegisters("v_interp_p10_f16_f32", 0b101),
  "interp.inreg.p2.f16": fromRegisters("v_interp_p2_f16_f32", 0b001),
  "interp.p10.rtz.f16": fromRegisters("v_interp_p10_rtz_f16_f32", 0b101),
  "interp.p2.rtz.f16": fromRegisters("v_interp_p2_rtz_f16_f32", 0b001),
};
