// Intrinsics that read or change the state of the wave: counters, caches, the mode and named registers.

import type { Value } from "../../ir/body.ts";
import type { Metadata } from "../../ir/module.ts";
import { IntPredicate } from "../../ir/ops.ts";
import { AddressSpace, type Type } from "../../ir/types.ts";
import { HardwareRegister, Message, packHwreg } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { operand, Reg } from "../../isa/operand.ts";
import { listOf } from "../../lists.ts";
import { tupleOf } from "../../lower/module/attributes.ts";
import { ABSENT, Bank, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { F, S } from "../../machine/mnemonics.ts";
import { chooseByCompare } from "../conditions.ts";
import { changesM0, needM0 } from "../graphics/m0.ts";
import { nameOf, opcodeFor } from "../graphics/operands.ts";
import * as word from "../scalar-or-vector.ts";
import { dwordsOf, type Rule, type Selector } from "../selector.ts";

const instructionOf = (intrinsic: string): Mnemonic => mnemonic(intrinsic.replaceAll(".", "_"));

/** The instruction of the same name, with the intrinsic's constant if it has one. */
function control(name: string): [string, Rule] {
  const id = instructionOf(name);
  const rule: Rule = (s, call) => {
    const absent = opcodeFor(s, call, id).sources.map(() => ABSENT);
    s.write(id, null, absent).immediate = (call.args[0]?.imm ?? 0) & 0xffff;
    return null;
  };
  return [name, rule];
}

const CONTROLS = [
  ...["load", "store", "sample", "bvh", "exp", "ds", "km", "async", "tensor"].map((name) => `s.wait.${name}cnt`),
  ...["s.dcache.inv", "s.dcache.inv.vol", "s.dcache.wb", "s.dcache.wb.vol"],
  ...["buffer.wbinvl1", "buffer.wbinvl1.sc", "buffer.wbinvl1.vol"],
  ...["s.incperflevel", "s.decperflevel", "s.sethalt", "s.ttracedata.imm", "s.setprio.inc.wg", "s.monitor.sleep"],
];

function read(s: Selector, call: Value, id: Mnemonic, dwords: number, immediate = 0): Temp {
  const result = s.fn.temp(Bank.Scalar, dwords);
  s.write(opcodeFor(s, call, id).id, result, listOf()).immediate = immediate;
  return result;
}

/** An operation on a lane mask, for 32 and for 64 bits. */
function onMask(name: string): Rule {
  const ids = [mnemonic(`${name}_b32`), mnemonic(`${name}_b64`)];
  return (s, call) => {
    if (call.type.bits < 32) throw s.refuse(`${nameOf(call)} takes 32 or 64 bits`);
    return s.op(ids[dwordsOf(call.type) - 1], [s.get(call.args[0])]);
  };
}

const WAIT_EVENT = mnemonic("s_wait_event");
const WAVE_ID_FIELD = [25, 5] as const;

export const WAVE_STATE_INTRINSICS: Record<string, Rule> = {
  ...Object.fromEntries(CONTROLS.map(control)),
  "s.wait.event.export.ready": (s, call) => {
    // The bit that asks for this wait changed its place and its sense.
    s.write(opcodeFor(s, call, WAIT_EVENT).id, null, listOf()).immediate = s.target.generation >= 12 ? 2 : 0;
    return null;
  },
  "s.sleep.var": (s, call) => s.write(instructionOf("s.sleep.var"), null, [s.get(call.args[0])]).dst,
  "s.ttracedata": (s, call) => {
    needM0(s, s.write(instructionOf("s.ttracedata"), null, listOf()), s.get(call.args[0]));
    return null;
  },
  "s.quadmask": onMask("s_quadmask"),
  "s.wqm": onMask("s_wqm"),
  "s.bitreplicate": (s, { args }) => s.op(mnemonic("s_bitreplicate_b64_b32"), [s.get(args[0])]),
  "wave.id": (s, call) => {
    if (!s.target.has(Feature.ArchitectedSgprs)) throw s.refuse(`${nameOf(call)} needs gfx12 or later`);
    return word.bitField(s, s.fn.physical(operand(Reg.Ttmp0 + 8), 1), ...WAVE_ID_FIELD, false);
  },
  "pops.exiting.wave.id": (s, call) => {
    if (s.target.generation < 9 || s.target.generation > 10) throw s.refuse(`${nameOf(call)} needs gfx9 or gfx10`);
    return s.write(S.mov_b32, s.fn.temp(Bank.Scalar), [s.fn.physical(operand(Reg.PopsExitingWaveId), 1)]).dst;
  },
  dead: (s, { type }) => {
    if (type.bits === 1) return s.fn.mask(false);
    return s.append(Kind.Undefined, s.pseudo, s.fn.temp(Bank.Vector, dwordsOf(type)), listOf()).dst;
  },
};

const NAMED_REGISTERS: Record<string, [code: number, dwords: number]> = {
  m0: [Reg.M0, 1],
  exec: [Reg.ExecLo, 2],
  exec_lo: [Reg.ExecLo, 1],
  exec_hi: [Reg.ExecHi, 1],
  flat_scratch: [Reg.FlatScratchLo, 2],
  flat_scratch_lo: [Reg.FlatScratchLo, 1],
  flat_scratch_hi: [Reg.FlatScratchHi, 1],
};

function namedRegister(s: Selector, call: Value, bits: number): Temp {
  const name = String(tupleOf(call.args[0].data as Metadata)[0]);
  const [code, dwords] = Object.hasOwn(NAMED_REGISTERS, name) ? NAMED_REGISTERS[name] : [0, 0];
  const isFlatScratch = code >= Reg.FlatScratchLo;
  const exists = !isFlatScratch || (s.target.generation >= 7 && s.target.generation <= 9);
  if (dwords * 32 !== bits || !exists) throw s.refuse(`${s.target.chip.name} has no register ${name} of ${bits} bits`);
  s.fn.frame.usesFlatScratch ||= isFlatScratch;
  return s.fn.physical(operand(code, dwords), dwords);
}

const moveOf = ({ dwords }: Temp): Mnemonic => (dwords === 1 ? S.mov_b32 : S.mov_b64);

const readRegister: Rule = (s, call) => {
  const register = namedRegister(s, call, call.type.bits);
  const inst = s.write(moveOf(register), s.fn.temp(Bank.Scalar, register.dwords), [register]);
  inst.traits |= Trait.Convergent;
  return inst.dst;
};

/** The mode's rounding, denormal, clamp and exception fields. */
const FLOAT_MODE = packHwreg(HardwareRegister.Mode, 0, 24);
const FLOAT_MODE_BITS = 0x87f3ff;
const ROUNDING = packHwreg(HardwareRegister.Mode, 0, 4);

function setMode(s: Selector, field: number, value: Temp): null {
  s.write(value.bank === Bank.Constant ? S.setreg_imm32_b32 : S.setreg_b32, null, [value]).immediate = field;
  s.forget();
  return null;
}

/** In C's numbering, the mode for each of the hardware's: nearest, upward, downward, toward zero. */
const C_ROUNDINGS = [1, 2, 3, 0];
const FIRST_MIXED_ROUNDING = 8;

/**
 * What `llvm.get.rounding` gives for each value of the hardware's field, which has floats in its lower two bits and
 * the other types above. Where those differ, LLVM numbers the pairs from 8.
 */
const ROUNDINGS = Array.from({ length: 16 }, (_, field) => {
  const [single, other] = [field & 3, field >> 2];
  return single === other ? C_ROUNDINGS[single] : FIRST_MIXED_ROUNDING + 3 * single + other - Number(other > single);
});

/** Entry `index` of a table of 16 four-bit values. */
function lookUp(s: Selector, table: number[], index: Temp): Temp {
  const dword = (first: number): number =>
    table.slice(first, first + 8).reduce((bits, each, at) => bits | (each << (4 * at)), 0);
  const shifted = s.op(S.lshr_b64, [s.fn.constant64(dword(0), dword(8)), word.shiftLeft(s, index, s.constant(2))]);
  return word.and(s, s.low(shifted), s.constant(15));
}

/** The numbers skip 4 to 7, so the tables hold those above them less this. */
const SKIPPED = 4;
const closeGap = (number: number): number => (number < SKIPPED ? number : number - SKIPPED);

const getRounding: Rule = (s, call) => {
  const entry = lookUp(s, ROUNDINGS.map(closeGap), read(s, call, S.getreg_b32, 1, ROUNDING));
  const gap = s.op(S.min_u32, [word.and(s, entry, s.constant(-SKIPPED)), s.constant(SKIPPED)]);
  return word.add(s, entry, gap);
};

const setRounding: Rule = (s, { args }) => {
  const mode = s.get(args[0]);
  if (mode.bank === Bank.Constant) return setMode(s, ROUNDING, s.constant(Math.max(ROUNDINGS.indexOf(mode.low), 0)));
  const fields = ROUNDINGS.map((_, entry) => ROUNDINGS.map(closeGap).indexOf(entry));
  return setMode(s, ROUNDING, lookUp(s, fields, s.op(S.min_u32, [mode, word.add(s, mode, s.constant(-SKIPPED))])));
};

/** The hardware's numbers, from nearest to toward zero. */
const ROUNDING_NAMES = ["round.tonearest", "round.upward", "round.downward", "round.towardzero"];
const ROUNDING_16_AND_64 = packHwreg(HardwareRegister.Mode, 2, 2);

const truncateRounding: Rule = (s, call) => {
  const [source, name] = call.args;
  const mode = ROUNDING_NAMES.indexOf(String(name.data));
  if (mode < 0 || source.type.bits !== 2 * call.type.bits || !call.type.isFloat)
    throw s.refuse(
      `${nameOf(call)} goes from float to half or from double to float, in one of the hardware's roundings`,
    );
  const operand = s.get(source);
  setMode(s, ROUNDING_16_AND_64, s.constant(mode));
  const inst = s.emit(call.type.bits === 16 ? F.cvt_f16_f32 : F.cvt_f32_f64, [operand]);
  inst.traits |= Trait.Barrier;
  setMode(s, ROUNDING_16_AND_64, s.zero);
  return inst.dst;
};

/** The environment is the mode's lower 23 bits, and then the exceptions that have happened. */
const ENVIRONMENT = [packHwreg(HardwareRegister.Mode, 0, 23), packHwreg(HardwareRegister.TrapStatus, 0, 5)];

function environmentOf(s: Selector, call: Value, { bits }: Type): number[] {
  if (bits !== 64) throw s.refuse(`${nameOf(call)} is for an i64`);
  return ENVIRONMENT;
}

const REALTIME_MESSAGE = mnemonic("s_sendmsg_rtn_b64");
const SHORT_CYCLES = packHwreg(HardwareRegister.ShaderCycles, 0, 20);

const LOWER_CYCLES = packHwreg(HardwareRegister.ShaderCycles);
const UPPER_CYCLES = packHwreg(HardwareRegister.ShaderCycles + 1);

const readCycles: Rule = (s, call) => {
  const field = (immediate: number): Temp => read(s, call, S.getreg_b32, 1, immediate);
  if (s.has(S.memtime)) return read(s, call, S.memtime, 2);
  if (s.target.generation < 12) return s.fn.pair(field(SHORT_CYCLES), s.zero);
  // If the upper half changes meanwhile, the moment when it did is as good a reading.
  const [before, lower, after] = [UPPER_CYCLES, LOWER_CYCLES, UPPER_CYCLES].map(field);
  return s.fn.pair(chooseByCompare(s, IntPredicate.Eq, before, after, lower, s.zero), after);
};

export const GENERIC_STATE_INTRINSICS: Record<string, Rule> = {
  read_register: readRegister,
  read_volatile_register: readRegister,
  write_register: (s, call) => {
    const register = namedRegister(s, call, call.args[1].type.bits);
    const inst = s.write(moveOf(register), register, [s.get(call.args[1])]);
    if (register.low === operand(Reg.M0)) changesM0(s, inst);
    return null;
  },
  "get.fpmode": (s, call) => {
    if (call.type.bits !== 32) throw s.refuse(`${nameOf(call)} gives an i32`);
    return word.and(s, read(s, call, S.getreg_b32, 1, FLOAT_MODE), s.constant(FLOAT_MODE_BITS));
  },
  "get.fpenv": (s, call) =>
    s.fn.tuple(environmentOf(s, call, call.type).map((field) => read(s, call, S.getreg_b32, 1, field))),
  "set.fpenv": (s, call) => {
    const [value] = call.args;
    for (const [index, field] of environmentOf(s, call, value.type).entries())
      setMode(s, field, s.fn.part(s.get(value), index));
    return null;
  },
  "fptrunc.round": truncateRounding,
  "get.rounding": getRounding,
  "set.rounding": setRounding,
  readcyclecounter: readCycles,
  readsteadycounter: (s, call) =>
    s.has(S.memrealtime) ? read(s, call, S.memrealtime, 2) : read(s, call, REALTIME_MESSAGE, 2, Message.ReturnRealtime),
  frameaddress: (s, call) => {
    if (call.type.space !== AddressSpace.Private) throw s.refuse(`${nameOf(call)} gives a pointer in address space 5`);
    return call.args[0].imm === 0 ? s.inputs.frameAddress(0) : s.zero;
  },
  returnaddress: (s, { args }) =>
    s.fn.frame.isKernel || args[0].imm !== 0 ? s.fn.constant64(0, 0) : s.fn.tuple([...s.inputs.returnAddress()]),
};
