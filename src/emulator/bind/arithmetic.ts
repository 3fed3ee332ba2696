// Binds the operations that have a row in the table of meanings.
import { Feature } from "../../isa/chips.ts";
import { Encoding, type Instruction, Modifier } from "../../isa/instruction.ts";
import { canonicalName, DataType, Format, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, operand, Reg } from "../../isa/operand.ts";
import { operandTypes, type Shape } from "../lane-code.ts";
import { actionOf } from "../lane-loop.ts";
import { meaningOf } from "../meanings/index.ts";
import type { Meaning, ValueType } from "../meanings/table.ts";
import { FLOAT_MODE, MODE } from "../mode.ts";
import { ROW, Slot } from "../registers.ts";
import { constantSource, registerSource, type Source, type Step } from "../step.ts";
import { permuteSource } from "./dpp.ts";
import { indexOperands } from "./indexed.ts";
import type { Site } from "./site.ts";

export function bindArithmetic(site: Site): boolean {
  const { instruction, name } = site;
  const meaning = meaningOf(name);
  if (meaning === undefined) return bindPackedMove(site);
  if (instruction.paired !== null) return bindPair(site, meaning, instruction.paired);
  const step = arithmeticStep(site, instruction, meaning);
  if (instruction.encoding >= Encoding.Dpp16) permuteSource(site, step);
  site.add(MODE.indexesVgprs.get(site.mode) && name.startsWith("v_") ? indexOperands(site, step) : step);
  return true;
}

export function arithmeticStep(site: Site, instruction: Instruction, meaning: Meaning): Step {
  const step = site.step(actionOf(shapeOf(site, instruction, meaning)));
  const types = operandTypes(meaning);
  for (let index = 0; index < types.length; index++)
    step.setSource(index, sourceOf(site, instruction, index, types[index]));
  step.dst = site.place(instruction.dst);
  step.sdst = /^v_cmps?x/.test(instruction.opcode.name) ? Slot.Exec : site.place(instruction.sdst);
  step.immediate = instruction.immediate;
  return step;
}

const ALL_UPPER_HALVES = Modifier.OpSelHi * 7;
/** gfx9 added `op_sel` to these, and with it they keep the other half. */
const KEEPS_HALF_ON_GFX9 = /^v_(mac|madak|madmk|fmac)_f16/;

function shapeOf(site: Site, instruction: Instruction, meaning: Meaning): Shape {
  const { target, mode } = site;
  const { format, flags } = instruction.opcode;
  const scalar = meaning.name.startsWith("s_") || meaning.name.startsWith("v_s_");
  const keepsHalf = format === Format.Vop3 || format === Format.Vop3p || KEEPS_HALF_ON_GFX9.test(meaning.name);
  const usesPairs = meaning.traits.includes("packed") || meaning.parameters[0].endsWith("x2");
  const tiesUpperHalf = flags & OpcodeFlag.TiedDestination && instruction.modifiers & Modifier.OpSelDst;
  const impliedHalves =
    (usesPairs && format !== Format.Vop3p ? ALL_UPPER_HALVES : 0) | (tiesUpperHalf ? Modifier.OpSel << 2 : 0);
  const usesFloats = /f(16|32|64)/.test(meaning.name);
  // gfx12 has no such bits: it always clamps a NaN to zero, and has no IEEE mode.
  const floatMode = target.has(Feature.IeeeMode) ? mode : MODE.ieee.set(MODE.dx10Clamp.set(mode, 1), 0);
  return {
    meaning,
    scalar,
    modifiers: instruction.modifiers | impliedHalves,
    sdwa: instruction.encoding === Encoding.Sdwa ? instruction.control : -1,
    mode: usesFloats ? floatMode & FLOAT_MODE : 0,
    clearsHalf:
      scalar ||
      (target.has(Feature.Zeroes16BitHigh) && (target.generation === 8 || !keepsHalf)) ||
      target.generation < 8,
    flushes: !meaning.traits.includes("selects") || target.has(Feature.MinMaxFlushes),
    alwaysScales: !target.has(Feature.IeeeMode),
  };
}

function sourceOf(site: Site, instruction: Instruction, index: number, type: ValueType): Source {
  const { opcode, sources, modifiers, immediate, dst } = instruction;
  if (opcode.format === Format.Sopk) {
    const constant = constantSource(opcode.name.endsWith("u32") ? immediate & 0xffff : (immediate << 16) >> 16);
    // A compare has its register first. For the others the constant is first, and then the old result.
    if (dst === NONE) return index === 0 ? site.source(sources[0]) : constant;
    return index === 0 ? constant : site.source(dst);
  }
  let dataType = opcode.sources[index]?.type ?? DataType.B32;
  if (type === "mix" || type === "mixbf") {
    const half = type === "mix" ? DataType.F16 : DataType.BF16;
    dataType = modifiers & (Modifier.OpSelHi << index) ? half : DataType.F32;
  }
  const implied = type === "bit" ? operand(Reg.VccLo, site.target.maskDwords) : dst;
  return site.source(sources[index] ?? implied, dataType, instruction);
}

const overlap = (a: Operand, b: Operand): boolean =>
  codeOf(a) < codeOf(b) + dwordsOf(b) && codeOf(b) < codeOf(a) + dwordsOf(a);

function emitMove(site: Site, to: number, from: Source): void {
  const step = site.step(actionOf({ ...shapeOf(site, site.instruction, meaningOf("v_mov_b32")!), modifiers: 0 }));
  step.setSource(0, from);
  step.dst = to;
  site.add(step);
}

/** Both operations read their sources before either writes. */
function bindPair(site: Site, meaning: Meaning, paired: Instruction): boolean {
  const { instruction } = site;
  const pairedMeaning = meaningOf(canonicalName(paired.opcode.id));
  if (pairedMeaning === undefined) {
    site.refuse(paired.opcode.name);
    return true;
  }
  const first = arithmeticStep(site, instruction, meaning);
  const second = arithmeticStep(site, paired, pairedMeaning);
  const result = first.dst;
  const mustHold = paired.sources.some((source) => overlap(source, instruction.dst));
  if (mustHold) first.dst = Slot.Held;
  site.add(first);
  site.add(second);
  for (let dword = 0; mustHold && dword < dwordsOf(instruction.dst); dword++) {
    emitMove(site, result + dword * ROW, registerSource(Slot.Held + dword * ROW));
  }
  return true;
}

/** `v_pk_mov_b32` takes one dword from each source, as their `op_sel` bits say. */
function bindPackedMove(site: Site): boolean {
  if (site.name !== "v_pk_mov_b32") return false;
  const { sources, modifiers, dst } = site.instruction;
  const [lower, upper] = sources.map((value, index) => {
    const source = site.source(value, DataType.PackedF32);
    if ((modifiers & (Modifier.OpSel << index)) === 0) return source;
    return source.at < 0 ? constantSource(source.high) : registerSource(source.at + (source.spread ? ROW : 1));
  });
  const result = site.place(dst);
  emitMove(site, Slot.Held, upper);
  emitMove(site, result, lower);
  emitMove(site, result + ROW, registerSource(Slot.Held));
  return true;
}
