// The widths of operands that an instruction's other fields decide.
import { IMAGE, MFMA, WMMA } from "./controls.ts";
import { Feature } from "./features.ts";
import { type Instruction, MemoryModifier } from "./instruction.ts";
import { usesSampleEncoding } from "./layouts.ts";
import { Format, type Opcode, OpcodeFlag } from "./opcode.ts";
import { isMfma } from "./rows.ts";
import type { Target } from "./target.ts";

/** By `ImageDim`. */
const COORDINATES = [1, 2, 3, 3, 2, 3, 3, 4];
const GRADIENT_AXES = [1, 2, 3, 2, 1, 2, 2, 2];

/** The dwords of an image operation's addresses. Before gfx10 the encoding doesn't say, and this is the least. */
function imageAddressDwords(opcode: Opcode, control: number, target: Target): number {
  if (opcode.traits.has("ray")) return rayAddresses(opcode, control).reduce((sum, dwords) => sum + dwords);
  // An operation's name lists what its address holds.
  const parts = opcode.name.split("_");
  const has = (...names: string[]): number => Number(names.some((name) => parts.includes(name)));
  const extras = has("o") + has("b") + has("c");
  if (target.generation < 10) return 1 + extras + has("d", "cd");
  const dim = IMAGE.dim.get(control);
  const components = has("resinfo") ? 1 : COORDINATES[dim] + has("l", "cl", "mip");
  const perAxis = has("g16") ? Math.ceil(GRADIENT_AXES[dim] / 2) : GRADIENT_AXES[dim];
  return extras + has("d", "cd") * 2 * perAxis + (IMAGE.a16.get(control) ? Math.ceil(components / 2) : components);
}

/** The node, extent, origin, direction and inverse direction; at 16 bits the last two are one. */
function rayAddresses(opcode: Opcode, control: number): number[] {
  const widths = Array.from(opcode.traits.get("ray")!, Number);
  return IMAGE.a16.get(control) ? widths.slice(0, 4) : widths;
}

/** How many address operands an image operation can have. */
export function maxImageAddresses(opcode: Opcode, target: Target): number {
  if (!target.has(Feature.ImageNsa)) return 1;
  if (target.generation >= 12) return usesSampleEncoding(opcode) ? 4 : 5;
  return target.generation === 11 ? 5 : 13;
}

/** The dwords of each address operand, when they lie in one run of registers or `scattered`. gfx12 always scatters. */
export function imageAddressWidths(opcode: Opcode, control: number, scattered: boolean, target: Target): number[] {
  const total = imageAddressDwords(opcode, control, target);
  if (!scattered && target.generation < 12) return [total > 12 ? 16 : total];
  if (opcode.traits.has("ray") && target.generation >= 11) return rayAddresses(opcode, control);
  const widths = new Array<number>(Math.min(total, maxImageAddresses(opcode, target))).fill(1);
  widths[widths.length - 1] += total - widths.length;
  return widths;
}

export function imageDataDwords(inst: Instruction, target: Target): number {
  const { opcode, control } = inst;
  if (opcode.traits.has("ray")) return opcode.dst!.dwords;
  const dmask = IMAGE.dmask.get(control);
  let dwords = opcode.traits.has("gather")
    ? 4
    : (dmask & 1) + ((dmask >> 1) & 1) + ((dmask >> 2) & 1) + (dmask >> 3) || 1;
  if (IMAGE.d16.get(control) && !target.has(Feature.UnpackedD16)) dwords = Math.ceil(dwords / 2);
  return dwords + (inst.modifiers & MemoryModifier.Tfe ? 1 : 0);
}

/** The dwords of a buffer operation's vaddr: 0 for `off`. */
export function bufferAddressDwords(modifiers: number): number {
  if (modifiers & MemoryModifier.Addr64) return 2;
  return (modifiers & MemoryModifier.Offen ? 1 : 0) + (modifiers & MemoryModifier.Idxen ? 1 : 0);
}

/** Of 8 dwords of 8-bit elements, how many a matrix needs in each format: fp8, bf8, fp6, bf6, fp4. */
const MATRIX_FORMAT_DWORDS = [8, 8, 6, 6, 4];

/** The width of matrix A or B of an f8f6f4 operation; NaN for an unknown format. */
export function matrixDwords(inst: Pick<Instruction, "opcode" | "control">, slot: number, target: Target): number {
  if (isMfma(inst.opcode, target))
    return MATRIX_FORMAT_DWORDS[(slot === 0 ? MFMA.cbsz : MFMA.blgp).get(inst.control)] * 1;
  return MATRIX_FORMAT_DWORDS[(slot === 0 ? WMMA.formatA : WMMA.formatB).get(inst.control)] * 2;
}

/** Whether an atomic's modifiers make it return the old value. */
export const atomicReturns = (modifiers: number, target: Target): boolean =>
  (modifiers & (target.has(Feature.TemporalHints) ? MemoryModifier.TemporalHint : MemoryModifier.Glc)) !== 0;

/** The dwords that the instruction writes to `dst`: 0 for an atomic that returns nothing, or a load to LDS. */
export function resultDwords(inst: Instruction, target: Target): number {
  const { opcode, modifiers } = inst;
  if (opcode.dst === null) return 0;
  if (opcode.format !== Format.Smem && opcode.format < Format.Flat) return opcode.dst.dwords;
  if (opcode.flags & OpcodeFlag.Atomic ? !atomicReturns(modifiers, target) : modifiers & MemoryModifier.Lds) return 0;
  if (opcode.format === Format.Image) return imageDataDwords(inst, target);
  return opcode.dst.dwords + (modifiers & MemoryModifier.Tfe ? 1 : 0);
}
