// SDWA: on the chips that have it, an instruction reads a byte or half of a register, which saves extracting that.
import { inlineConstant, is16Bit } from "../isa/constants.ts";
import { packSdwa, SDWA, SdwaSelect, SdwaUnused } from "../isa/controls.ts";
import { formOf } from "../isa/forms.ts";
import { Encoding } from "../isa/instruction.ts";
import { DataType, Format } from "../isa/opcode.ts";
import { Bank, type Block, type Inst, Kind, type MachineFunction, type Temp } from "./mir.ts";
import { V } from "./mnemonics.ts";

export interface Field {
  source: Temp;
  offset: number;
  bits: number;
  signed: boolean;
}

const constantOr = (temp: Temp, otherwise: number): number => (temp.bank === Bank.Constant ? temp.low : otherwise);

/** The aligned byte or half of a VGPR that a value is the extension of, if `block` extracts it. */
export function fieldOf({ def }: Temp, block: Block): Field | null {
  if (def === null || def.block !== block || def.encoding !== Encoding.Short || def.traits !== 0) return null;
  const { id } = def.opcode;
  const { args } = def;
  let field: Field;
  if (id === V.bfe_u32 || id === V.bfe_i32) {
    field = {
      source: args[0],
      offset: constantOr(args[1], -1),
      bits: constantOr(args[2], 0),
      signed: id === V.bfe_i32,
    };
  } else if (id === V.lshrrev_b32 || id === V.ashrrev_i32) {
    const offset = constantOr(args[0], -1);
    field = { source: args[1], offset, bits: 32 - offset, signed: id === V.ashrrev_i32 };
  } else if (id === V.and_b32) {
    const mask = constantOr(args[1], 0);
    field = { source: args[0], offset: 0, bits: mask === 0xff ? 8 : mask === 0xffff ? 16 : 0, signed: false };
  } else {
    return null;
  }
  const { source, offset, bits } = field;
  const isAligned = (bits === 8 || bits === 16) && offset >= 0 && offset < 32 && offset % bits === 0;
  return isAligned && source.bank === Bank.Vector ? field : null;
}

/** Returns whether anything changed. */
export function selectSubDwords(fn: MachineFunction): boolean {
  let changed = false;
  for (const { insts } of fn.blocks) {
    for (let index = 0; index < insts.length; index++) {
      const inst = insts[index];
      const { format } = inst.opcode;
      const isShort = format >= Format.Vop1 && format <= Format.Vopc && inst.encoding === Encoding.Short;
      if (isShort && inst.kind === Kind.Op && inst.traits === 0 && readFields(fn, inst)) changed = true;
    }
  }
  return changed;
}

function readFields({ target }: MachineFunction, inst: Inst): boolean {
  const { args, opcode } = inst;
  if (args.length > 2 || args.length === 0 || inst.sdst !== null || inst.modifiers !== 0) return false;
  const fields = args.map((arg, slot) => {
    const field = arg.uses <= 2 ? fieldOf(arg, inst.block) : null;
    // Only integer operands can be extended with their sign.
    return field?.signed && opcode.sources[slot]!.type !== DataType.B32 ? null : field;
  });
  if (fields.every((field) => field === null) || formOf(opcode, Encoding.Sdwa, target) === null) return false;
  // The extraction itself may become part of its user, and a literal would need a move.
  const needsLiteral = (arg: Temp, slot: number): boolean =>
    arg.bank === Bank.Constant && inlineConstant(opcode.sources[slot]!.type, arg.low, 0, target) < 0;
  if (fieldOf(inst.dst!, inst.block) !== null || args.some(needsLiteral)) return false;
  if (args.some((arg, slot) => arg.bank !== Bank.Vector && is16Bit(opcode.sources[slot]!.type))) return false;

  const selects = fields.map((field) => {
    if (field === null) return SdwaSelect.Dword;
    return (field.bits === 8 ? SdwaSelect.Byte0 : SdwaSelect.Word0) + field.offset / field.bits;
  });
  inst.encoding = Encoding.Sdwa;
  inst.control = packSdwa(SdwaSelect.Dword, SdwaUnused.Pad, selects[0], selects[1]);
  fields.forEach((field, slot) => {
    if (field === null) return;
    args[slot] = field.source;
    if (field.signed) inst.control |= (slot === 0 ? SDWA.src0SignExtend : SDWA.src1SignExtend).of(1);
  });
  return true;
}
