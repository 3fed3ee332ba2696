// Instructions that read a byte or half of a register themselves, by `op_sel` or SDWA, which saves extracting that.
import { packSdwa, SDWA, SdwaSelect, SdwaUnused } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { formOf } from "../../isa/forms.ts";
import { Encoding, Modifier } from "../../isa/instruction.ts";
import { DataType, Format } from "../../isa/opcode.ts";
import { isVectorAlu } from "../builder.ts";
import { Bank, type Inst, Kind, type MachineFunction, type Temp, Trait } from "../mir.ts";
import { V } from "../mnemonics.ts";
import { isInline, isPlain, setOperand } from "./rewriting.ts";

export interface Field {
  source: Temp;
  offset: number;
  bits: number;
  signed: boolean;
}

const constantOr = (temp: Temp, otherwise: number): number => (temp.bank === Bank.Constant ? temp.low : otherwise);

/** The aligned byte or half of a VGPR that a value is the extension of, if the block of `user` extracts it. */
export function fieldOf(temp: Temp, user: Inst): Field | null {
  const { def } = temp;
  if (def === null || def.block !== user.block || !isPlain(def)) return null;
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

const isHalfType = (type: DataType): boolean => type === DataType.F16 || type === DataType.B16;

/** Says whether the instruction now reads a field. */
export function readFields(fn: MachineFunction, inst: Inst): boolean {
  const { opcode, kind, traits } = inst;
  if (kind !== Kind.Op || !isVectorAlu(opcode) || opcode.format === Format.Vop3p || traits & ~Trait.Tied) return false;
  if (opcode.modifiers & Modifier.OpSel && inst.encoding === Encoding.Short) return selectHalves(inst);
  return opcode.format <= Format.Vopc && fn.target.has(Feature.SdwaScalar) && selectBySdwa(fn, inst);
}

function selectHalves(inst: Inst): boolean {
  const { args, opcode } = inst;
  let changed = false;
  for (let slot = 0; slot < opcode.sources.length; slot++) {
    const { type, implied } = opcode.sources[slot]!;
    const field = isHalfType(type) && implied === null ? fieldOf(args[slot], inst) : null;
    if (field?.bits !== 16 || !(opcode.modifiers & (Modifier.OpSel << slot))) continue;
    setOperand(inst, slot, field.source);
    if (field.offset === 16) inst.modifiers |= Modifier.OpSel << slot;
    changed = true;
  }
  return changed;
}

/** SDWA is twice as long, so it is worth it only where the extraction is likely to go. */
const MOST_FIELD_USES = 4;
const SDWA_SOURCES = [
  { select: SDWA.src0Select, signExtend: SDWA.src0SignExtend },
  { select: SDWA.src1Select, signExtend: SDWA.src1SignExtend },
];

function selectBySdwa(fn: MachineFunction, inst: Inst): boolean {
  const { args, opcode } = inst;
  const { sources } = opcode;
  if (sources.length > 2 || inst.sdst !== null || formOf(opcode, Encoding.Sdwa, fn.target) === null) return false;
  // The extraction itself may become part of its user, and a literal would need a move.
  if (fieldOf(inst.dst!, inst) !== null) return false;
  for (let slot = 0; slot < sources.length; slot++) {
    if (args[slot].bank === Bank.Constant && !isInline(fn, opcode, slot, args[slot])) return false;
  }

  let changed = false;
  for (let slot = 0; slot < sources.length; slot++) {
    const field = args[slot].uses <= MOST_FIELD_USES ? fieldOf(args[slot], inst) : null;
    // Only integer operands can be extended with their sign.
    if (field === null || (field.signed && sources[slot]!.type !== DataType.B32)) continue;
    if (inst.encoding !== Encoding.Sdwa) {
      inst.encoding = Encoding.Sdwa;
      inst.control = packSdwa(SdwaSelect.Dword, SdwaUnused.Pad, SdwaSelect.Dword, SdwaSelect.Dword);
    }
    const { select, signExtend } = SDWA_SOURCES[slot];
    const first = field.bits === 8 ? SdwaSelect.Byte0 : SdwaSelect.Word0;
    inst.control = select.set(inst.control, first + field.offset / field.bits) | signExtend.of(Number(field.signed));
    setOperand(inst, slot, field.source);
    changed = true;
  }
  return changed;
}
