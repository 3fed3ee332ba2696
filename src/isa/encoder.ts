import { is16Bit } from "./constants.ts";
import { addressDwords, hasSmemLiteral, loadValues, packValues } from "./fields.ts";
import { type Form, formOf } from "./forms.ts";
import { Encoding, type Instruction } from "./instruction.ts";
import { DualForm } from "./layouts.ts";
import { Format } from "./opcode.ts";
import { codeOf, Reg } from "./operand.ts";
import type { Target } from "./target.ts";

export { pairEncoding, pickEncoding } from "./rules.ts";

function requireForm(inst: Instruction, encoding: number, target: Target): Form {
  return formOf(inst.opcode, encoding, target) ?? missingForm(inst, encoding, target);
}

export function missingForm(inst: Instruction, encoding: number, target: Target): never {
  throw new Error(`${inst.opcode.name} has no ${Encoding[encoding] ?? "VOPD"} encoding on ${target.chip.name}`);
}

/** The `Encoding` or `DualForm` of an instruction; that of its pair is the next. */
export const firstForm = (inst: Instruction): number =>
  inst.paired === null ? inst.encoding : inst.encoding === Encoding.Vop3 ? DualForm.WideX : DualForm.X;

function literalDwords(inst: Instruction): number {
  const { sources } = inst;
  for (let index = 0; index < sources.length; index++) {
    const code = codeOf(sources[index]);
    if (code === Reg.Literal) return 1;
    if (code === Reg.Literal64) return 2;
  }
  return 0;
}

/** The literal dword: where only 16-bit operands read it, its upper half is zero. */
function literalBits(inst: Instruction): number {
  const { sources } = inst;
  for (let index = 0; index < sources.length; index++) {
    if (codeOf(sources[index]) === Reg.Literal && !is16Bit(inst.opcode.sources[index]!.type)) return inst.literal;
  }
  return inst.literal & 0xffff;
}

export function encodedDwords(inst: Instruction, target: Target): number {
  const { dwords } = requireForm(inst, firstForm(inst), target);
  if (inst.opcode.format === Format.Image) return dwords + addressDwords(inst, target);
  if (inst.paired !== null) return dwords + (literalDwords(inst) | literalDwords(inst.paired));
  return dwords + (hasSmemLiteral(inst, target) ? 1 : literalDwords(inst));
}

/** Writes the instruction at `out[at]` and returns its dwords, of which a literal is the last. Checks nothing. */
export function encode(inst: Instruction, target: Target, out: Int32Array, at: number): number {
  const encoding = firstForm(inst);
  const form = requireForm(inst, encoding, target);
  const dwords = form.dwords + (inst.opcode.format === Format.Image ? addressDwords(inst, target) : 0);
  for (let index = 0; index < dwords; index++) out[at + index] = 0;
  loadValues(inst, form, target);
  packValues(form, out, at, dwords);

  let owner = inst;
  if (inst.paired !== null) {
    const second = requireForm(inst.paired, encoding + 1, target);
    loadValues(inst.paired, second, target);
    packValues(second, out, at, dwords);
    if (literalDwords(inst) === 0) owner = inst.paired;
  }

  const literals = literalDwords(owner);
  if (literals === 1) {
    out[at + dwords] = owner.reference === null ? literalBits(owner) : 0;
  } else if (literals === 2) {
    out[at + dwords] = owner.literal;
    out[at + dwords + 1] = owner.literalHigh;
  } else if (hasSmemLiteral(inst, target)) {
    out[at + dwords] = inst.immediate >>> 2;
    return dwords + 1;
  }
  return dwords + literals;
}
