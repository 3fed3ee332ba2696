// Turns an instruction into the values of its layout's slots, and those into bits. `decoder.ts` goes back.
import { Family } from "./chips.ts";
import { DPP8, EXPORT, SMEM } from "./controls.ts";
import { Feature } from "./features.ts";
import { type Form, maskOf, positionOf, shiftOf, sourceOf } from "./forms.ts";
import { Encoding, type Instruction, Modifier } from "./instruction.ts";
import { Slot } from "./layouts.ts";
import { Format } from "./opcode.ts";
import { codeOf, NONE, Reg } from "./operand.ts";
import type { Target } from "./target.ts";

/** By `Slot`. One instruction is worked on at a time. */
export const values = new Int32Array(Slot.Source0 + 16);

export const DPP16_MARKER = 0xfa;
/** Plus 1 to fetch inactive lanes. */
export const DPP8_MARKER = 0xe9;
export const SDWA_MARKER = 0xf9;
/** In the `extra` bits of a flat operation, above its scalar base: a scratch access has a VGPR address. */
export const HAS_VADDR = 0x80;
/** In the `extra` bits of an SDWA compare, above its result: the result isn't vcc. */
export const HAS_SDST = 0x80;
export const SMEM_HAS_IMMEDIATE = 1;
export const SMEM_HAS_BOTH = 2;

/** What the scalar base's field holds when there is none. */
export function absentBase(format: Format, target: Target): number {
  if (target.generation >= 10) return target.generation === 10 ? 0x7d : 0x7c;
  return format === Format.Flat ? 0 : 0x7f;
}

/** Whether a scalar load of gfx7 has its offset in a literal. */
export const hasSmemLiteral = (inst: Instruction, target: Target): boolean =>
  target.family === Family.Gfx7 && inst.opcode.format === Format.Smem && inst.immediate >>> 0 >= 1024;

/** The dwords that an image operation's addresses add. */
export const addressDwords = (inst: Instruction, target: Target): number =>
  target.generation >= 12 ? 0 : (inst.sources.length - 1) >> 2;

export function loadValues(inst: Instruction, form: Form, target: Target): void {
  const { numbers } = form;
  const { sources } = inst;
  values[Slot.Immediate] = inst.immediate;
  values[Slot.Modifiers] = inst.modifiers;
  values[Slot.Control] = inst.control;
  values[Slot.Dst] = inst.dst === NONE ? 0 : numbers[codeOf(inst.dst)];
  values[Slot.Sdst] = numbers[codeOf(inst.sdst)];
  let slot = Slot.Source0;
  for (let index = 0; index < sources.length; index++) {
    values[slot++] = sources[index] === NONE ? 0 : numbers[codeOf(sources[index])];
  }
  while (slot < form.slots) values[slot++] = 0;

  const format = inst.opcode.format;
  if (format === Format.Smem) loadSmem(inst, form, target);
  else if (format >= Format.Flat) loadMemory(inst, form, target);
  else if (inst.encoding >= Encoding.Sdwa || form.halves !== 0) loadVector(inst, form);
}

const OP_SEL_SHIFT = 31 - Math.clz32(Modifier.OpSel);

function loadVector(inst: Instruction, form: Form): void {
  const upper = form.halves & (inst.modifiers >> OP_SEL_SHIFT);
  if (upper & 1) values[Slot.Source0] |= 128;
  if (upper & 2) values[Slot.Source0 + 1] |= 128;
  if (upper & 4) values[Slot.Source0 + 2] |= 128;
  if (upper & 8) values[Slot.Dst] |= 128;
  if (inst.encoding === Encoding.Sdwa) {
    const code = codeOf(inst.dst);
    const isImplied = code === Reg.VccLo || (code === Reg.ExecLo && form.impliesExec);
    values[Slot.Extra] = isImplied ? 0 : values[Slot.Dst] | HAS_SDST;
  } else {
    values[Slot.Extra] = DPP8_MARKER + DPP8.fetchInactive.get(inst.control);
  }
}

function loadSmem(inst: Instruction, form: Form, target: Target): void {
  const soffset = Slot.Source0 + 1;
  const hasRegister = (inst.sources[1] ?? NONE) !== NONE;
  if (target.generation >= 10) {
    if (!hasRegister) values[soffset] = form.numbers[Reg.Null];
  } else if (!hasRegister) {
    const isLiteral = hasSmemLiteral(inst, target);
    values[Slot.Extra] = isLiteral ? 0 : SMEM_HAS_IMMEDIATE;
    if (target.generation < 8) values[Slot.Immediate] = isLiteral ? Reg.Literal : inst.immediate >> 2;
  } else if (inst.immediate !== 0 || SMEM.bothOffsets.get(inst.control)) {
    values[Slot.Extra] = SMEM_HAS_IMMEDIATE | SMEM_HAS_BOTH;
  } else {
    values[Slot.Extra] = 0;
    values[Slot.Immediate] = values[soffset] & 0xff;
    values[soffset] = 0;
  }
}

function loadMemory(inst: Instruction, form: Form, target: Target): void {
  const { sources, opcode } = inst;
  if (opcode.format <= Format.Scratch) {
    const hasVaddr = (sources[0] ?? NONE) !== NONE;
    let base = (sources[1] ?? NONE) === NONE ? absentBase(opcode.format, target) : values[Slot.Source0 + 1] & 0x7f;
    // gfx10.3 has no bit for "no address at all", but a base that says so.
    if (target.generation === 10 && opcode.format === Format.Scratch && !hasVaddr && sources[1] === NONE) base = 0x7f;
    values[Slot.Extra] = base | (hasVaddr ? HAS_VADDR : 0);
  } else if (opcode.format <= Format.Mtbuf) {
    const zero = target.has(Feature.RestrictedSoffset) ? Reg.Null : Reg.Zero;
    if (sources[2] === NONE) values[Slot.Source0 + 2] = form.numbers[zero];
  } else if (opcode.format === Format.Export) {
    let enabled = 0;
    for (let channel = 0; channel < 4; channel++) if (sources[channel] !== NONE) enabled |= 1 << channel;
    values[Slot.Extra] = enabled;
    if (EXPORT.compressed.get(inst.control)) {
      values[Slot.Source0 + 1] = values[Slot.Source0 + 2];
      values.fill(0, Slot.Source0 + 2, Slot.Source0 + 4);
    }
  } else if (opcode.traits.has("tensor")) {
    if (sources[2] === NONE) values.fill(form.numbers[Reg.Null], Slot.Source0 + 2, Slot.Source0 + 4);
  } else {
    values[Slot.Extra] = addressDwords(inst, target);
  }
}

/** Adds the template and the fields of `values` to `dwords` of `out`. */
export function packValues(form: Form, out: Int32Array, at: number, dwords: number): void {
  const { moves, template } = form;
  const count = (values[Slot.Modifiers] | values[Slot.Control]) === 0 ? form.plainMoves : moves.length;
  // Most fields are in the first dword, and a variable takes them faster than memory does.
  let first = template[0];
  for (let index = 1; index < dwords; index++) out[at + index] |= template[index];
  for (let index = 0; index < count; index++) {
    const move = moves[index];
    const position = positionOf(move);
    const bits = ((values[sourceOf(move)] >> shiftOf(move)) & maskOf(move)) << (position & 31);
    if (position < 32) first |= bits;
    else if (position < dwords << 5) out[at + (position >> 5)] |= bits;
  }
  out[at] |= first;
}

/** Sets `values` from the fields in `dwords` of `words`. */
export function unpackValues(form: Form, words: Int32Array, at: number, dwords: number): void {
  const { moves } = form;
  values.fill(0);
  for (let index = 0; index < moves.length; index++) {
    const move = moves[index];
    const position = positionOf(move);
    if (position >= dwords << 5) continue;
    const bits = (words[at + (position >> 5)] >>> (position & 31)) & maskOf(move);
    values[sourceOf(move)] |= bits << shiftOf(move);
  }
}
