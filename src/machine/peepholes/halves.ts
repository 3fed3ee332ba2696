// Peepholes on the bytes and halves of a dword: joining them, converting them, and moving them to and from memory.
import { packSdwa, SdwaSelect, SdwaUnused } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { formOf } from "../../isa/forms.ts";
import { Encoding, Modifier } from "../../isa/instruction.ts";
import { DataType, Format, mnemonic, respelling } from "../../isa/opcode.ts";
import { accessOf, shareBase } from "../aliasing.ts";
import { isVectorAlu } from "../builder.ts";
import { dataSlot } from "../memory-ops.ts";
import { Bank, define, type Inst, type MachineFunction, type Temp, Trait } from "../mir.ts";
import { F, S, V } from "../mnemonics.ts";
import {
  become,
  beside,
  definitionOf,
  isInline,
  isPlain,
  noBarrierBetween,
  type Peephole,
  type Row,
  rewrite,
  setOperand,
} from "./rewriting.ts";
import { fieldOf } from "./sub-dwords.ts";

/** A value's lower half, as a half of `source`. */
export interface Half {
  source: Temp;
  isUpper: boolean;
}

export function halfOf(temp: Temp, user: Inst): Half {
  const def = definitionOf(temp, user);
  const shifted = beside(def, V.lshrrev_b32, 0, 16) ?? beside(def, S.lshr_b32, 1, 16);
  return { source: shifted ?? temp, isUpper: shifted !== null };
}

/** For `(x & 0xffff) | (y << 16)`, x and y. */
export function joinedHalves(or: Inst): [low: Temp, high: Temp] | null {
  for (let slot = 0; slot < 2; slot++) {
    const shift = definitionOf(or.args[slot], or);
    const high = beside(shift, V.lshlrev_b32, 0, 16) ?? beside(shift, S.lshl_b32, 1, 16);
    const masked = or.args[1 - slot];
    if (high === null || masked.width > 16) continue;
    const mask = definitionOf(masked, or);
    return [beside(mask, V.and_b32, 1, 0xffff) ?? beside(mask, S.and_b32, 1, 0xffff) ?? masked, high];
  }
  return null;
}

/** Has `or` do the operation that makes `high`, into the upper half of the register of `low`. */
function writeUpperHalf(fn: MachineFunction, or: Inst, low: Temp, high: Temp): boolean {
  const { def } = high;
  if (def === null || low.bank !== Bank.Vector || low.uses > 1 || high.uses > 1) return false;
  const { opcode, args, modifiers } = def;
  if (!isVectorAlu(opcode) || !noBarrierBetween(def, or)) return false;
  if (opcode.id === F.fma_mixlo_f16) {
    or.traits = Trait.Tied;
    return become(fn, or, F.fma_mixhi_f16, args.with(3, low), modifiers);
  }
  if (!isPlain(def)) return false;
  const { type } = opcode.dst!;
  if ((type !== DataType.F16 && type !== DataType.B16) || opcode.format === Format.Vop3p) return false;
  if (opcode.modifiers & Modifier.OpSelDst) {
    or.modifiers = modifiers | Modifier.OpSelDst;
  } else if (fn.target.has(Feature.SdwaScalar) && formOf(opcode, Encoding.Sdwa, fn.target) !== null) {
    if (args.some((arg, slot) => arg.bank === Bank.Constant && !isInline(fn, opcode, slot, arg))) return false;
    or.modifiers = modifiers;
    or.encoding = Encoding.Sdwa;
    or.control = packSdwa(SdwaSelect.Word1, SdwaUnused.Preserve, SdwaSelect.Dword, SdwaSelect.Dword);
  } else {
    return false;
  }
  or.traits = Trait.Tied;
  or.immediate = def.immediate;
  return rewrite(or, opcode, [...args, low]);
}

const upperHalfForm = respelling((name) =>
  name.startsWith("ds_") ? `${name}_d16_hi` : name.replace(/(_[biu](\d+))?$/, "_d16_hi_b$2"),
);

const isAccess = (inst: Inst, bytes: number): boolean =>
  (inst.traits & Trait.Memory) !== 0 && accessOf(inst).bytes === bytes && accessOf(inst).plain;

/** Has two loads with one base, and no store between them, each read what the other did. */
function swapLoads(first: Inst, second: Inst): boolean {
  if (first.mark !== second.mark || first.opcode !== second.opcode || !shareBase(first, second)) return false;
  [first.immediate, second.immediate] = [second.immediate, first.immediate];
  [first.data, second.data] = [second.data, first.data];
  return true;
}

/** Has the load of `high` write the upper half of the register of `low`, another load, and give the result of `or`. */
function loadUpperHalf(fn: MachineFunction, or: Inst, low: Temp, high: Temp): boolean {
  const { def: load } = high;
  const { target } = fn;
  // With error correction, such a load writes its whole register.
  if (target.sramecc === "on" || target.sramecc === "any" || low.uses > 1 || high.uses > 1) return false;
  if (load === null || low.def === null) return false;
  if (!isAccess(load, 2) || !isAccess(low.def, 2) || low.bank !== Bank.Vector) return false;
  if (load.block !== or.block || low.def.block !== or.block || or.args.some(({ uses }) => uses > 1)) return false;
  const opcode = load.dst === high ? target.opcode(upperHalfForm(load.opcode.id)) : undefined;
  if (opcode === undefined) return false;
  if (low.id > high.id) return swapLoads(load, low.def) && loadUpperHalf(fn, or, high, low);
  load.opcode = opcode;
  load.args[dataSlot(opcode.format)] = low;
  load.traits |= Trait.Tied;
  load.dst = or.dst!;
  define(load.dst, load);
  or.dst = fn.temp(Bank.Vector);
  return true;
}

/** A store of a byte or a half can take it from the upper half of a register. */
export function storeUpperHalf(fn: MachineFunction, store: Inst): boolean {
  if (!isAccess(store, 2) && !isAccess(store, 1)) return false;
  const slot = dataSlot(store.opcode.format);
  const { source, isUpper } = halfOf(store.args[slot], store);
  const opcode = isUpper && source.bank === Bank.Vector ? fn.target.opcode(upperHalfForm(store.opcode.id)) : undefined;
  if (opcode === undefined) return false;
  store.opcode = opcode;
  setOperand(store, slot, source);
  return true;
}

/** One instruction rounds two floats to bfloats. */
function roundBoth(fn: MachineFunction, or: Inst, halves: Temp[]): boolean {
  const floatOf = ({ def }: Temp) => (def && noBarrierBetween(def, or) ? beside(def, F.cvt_pk_bf16_f32, 1, 0) : null);
  const floats = halves.map(floatOf);
  return floats.every((float) => float !== null) && become(fn, or, F.cvt_pk_bf16_f32, floats);
}

const joinVectorHalves: Peephole = (fn, inst) => {
  const halves = joinedHalves(inst);
  if (halves === null) return false;
  if (writeUpperHalf(fn, inst, halves[0], halves[1]) || loadUpperHalf(fn, inst, halves[0], halves[1])) return true;
  if (halves[0].def?.opcode.id === F.cvt_pk_bf16_f32 && roundBoth(fn, inst, halves)) return true;
  const low = halfOf(halves[0], inst);
  const high = halfOf(halves[1], inst);
  if (low.isUpper && !high.isUpper) return become(fn, inst, V.alignbit_b32, [high.source, low.source, fn.constant(16)]);
  // This needs no constant in a register.
  if (!high.isUpper && low.source.width <= 16) return false;
  const selector = (low.isUpper ? 0x0302 : 0x0100) | ((high.isUpper ? 0x0706 : 0x0504) << 16);
  return become(fn, inst, V.perm_b32, [high.source, low.source, fn.constant(selector)]);
};

/** By whether the first operand gives its upper half, and then whether the second does. */
const SCALAR_PACKS = ["l", "h"].map((low) => ["l", "h"].map((high) => mnemonic(`s_pack_${low}${high}_b32_b16`)));

const joinScalarHalves: Peephole = (fn, inst) => {
  const halves = joinedHalves(inst);
  if (halves === null) return false;
  const low = halfOf(halves[0], inst);
  const high = halfOf(halves[1], inst);
  const id = SCALAR_PACKS[Number(low.isUpper)][Number(high.isUpper)];
  return become(fn, inst, id, [low.source, high.source]) || become(fn, inst, S.pack_ll_b32_b16, halves);
};

const BYTE_CONVERSIONS = [F.cvt_f32_ubyte0, F.cvt_f32_ubyte1, F.cvt_f32_ubyte2, F.cvt_f32_ubyte3];

const convertByte: Peephole = (fn, inst) => {
  const field = fieldOf(inst.args[0], inst);
  if (field === null || field.signed || field.bits !== 8) return false;
  return become(fn, inst, BYTE_CONVERSIONS[field.offset >> 3], [field.source]);
};

export const HALF_PEEPHOLES: Row[] = [
  [V.or_b32, joinVectorHalves],
  [S.or_b32, joinScalarHalves],
  [F.cvt_f32_ubyte0, convertByte],
];
