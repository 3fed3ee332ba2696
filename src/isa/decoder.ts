import { tabulate } from "../lists.ts";
import { Family } from "./chips.ts";
import { DPP, DPP8, EXPORT, INTERP, SDWA, SdwaSelect, SdwaUnused, SMEM, WMMA } from "./controls.ts";
import { Feature } from "./features.ts";
import {
  absentBase,
  DPP8_MARKER,
  DPP16_MARKER,
  HAS_SDST,
  HAS_VADDR,
  SDWA_MARKER,
  SMEM_HAS_BOTH,
  SMEM_HAS_IMMEDIATE,
  unpackValues,
  values,
} from "./fields.ts";
import { type Form, formOf, MAX_DWORDS, type Move, parseLayout } from "./forms.ts";
import { Encoding, Instruction, Modifier } from "./instruction.ts";
import { DualForm, Slot, SPACES, vop3Base } from "./layouts.ts";
import { DataType, Format, Kind, type Opcode, type OperandInfo } from "./opcode.ts";
import { codeOf, NONE, type Operand, operand, Reg } from "./operand.ts";
import { ACCUMULATOR_BIT, KIND_OF, registerNumbers, SCALAR_BIT, VECTOR_BIT } from "./registers.ts";
import { isBuffer, isFlat, runsOnVectorUnit } from "./rows.ts";
import { isDppPattern } from "./syntax/lanes.ts";
import { exportTargetNames } from "./syntax/memory.ts";
import { opcodeByCode, opcodeByDualCode, prefixedCode } from "./table.ts";
import type { Target } from "./target.ts";
import { bufferAddressDwords, imageAddressWidths, imageDataDwords, matrixDwords, resultDwords } from "./widths.ts";

export interface Decoded {
  instruction: Instruction;
  dwords: number;
}

/** Stands for an operand that the chip doesn't have or the field can't hold. */
const INVALID: Operand = -1;

/** The instruction at `words[at]`, or null if those bits are none or it runs past the end. Unused bits are ignored. */
export function decode(words: Int32Array, at: number, target: Target): Decoded | null {
  if (at >= words.length) return null;
  const word = words[at];
  if (word >>> 26 === 0x32 && target.has(Feature.Vopd)) return decodePair(words, at, false, target);
  if (word >>> 24 === 0xcf && target.has(Feature.Vopd3)) return decodePair(words, at, true, target);

  const space = findSpace(word, target);
  const opcode = space === null ? null : findOpcode(words, at, space, target);
  if (opcode === null) return null;
  const encoding = findEncoding(words, at, space!.format, opcode);
  const form = formOf(opcode, encoding, target);
  if (form === null) return null;

  let dwords = form.dwords;
  unpackValues(form, words, at, MAX_DWORDS);
  if (opcode.format === Format.Image && target.generation < 12) dwords += values[Slot.Extra];
  const instruction = build(opcode, encoding, form, target);
  if (instruction === null) return null;
  if (opcode.format === Format.Smem && instruction.sources[1] === operand(Reg.Literal)) {
    instruction.sources[1] = NONE;
    instruction.immediate = words[at + dwords++] << 2;
  }
  dwords += readLiteral(instruction, words, at + dwords);
  return at + dwords <= words.length ? { instruction, dwords } : null;
}

/** A `Space` of one target, with the operations met in it so far. */
interface OpcodeSpace {
  readonly format: Format;
  readonly bits: number;
  readonly mask: number;
  readonly field: readonly Move[];
  readonly opcodes: Map<number, Opcode | null>;
}

/** What the decoder has learnt of a target. */
class Spaces {
  readonly target: Target;
  /** By the top `TOP_BITS` of a first dword: those that it can be in. */
  readonly byTop: OpcodeSpace[][] = tabulate(1 << TOP_BITS, () => []);
  readonly all: OpcodeSpace[] = [];
  readonly dualOpcodes = new Map<number, Opcode | undefined>();

  constructor(target: Target) {
    this.target = target;
    for (const [format, from, to, bits, mask, op] of SPACES) {
      if (target.generation < from || target.generation > to) continue;
      const space = { format, bits: bits | 0, mask: mask | 0, field: parseLayout(op), opcodes: new Map() };
      this.all.push(space);
      const last = (bits | ~mask) >>> (32 - TOP_BITS);
      for (let top = bits >>> (32 - TOP_BITS); top <= last; top++) this.byTop[top].push(space);
    }
  }
}

const TOP_BITS = 7;
const spacesByTarget = new Map<Target, Spaces>();
let lastSpaces: Spaces | null = null;

function spacesOf(target: Target): Spaces {
  if (lastSpaces?.target === target) return lastSpaces;
  lastSpaces = spacesByTarget.get(target) ?? new Spaces(target);
  spacesByTarget.set(target, lastSpaces);
  return lastSpaces;
}

function findSpace(word: number, target: Target): OpcodeSpace | null {
  const spaces = spacesOf(target).byTop[word >>> (32 - TOP_BITS)];
  for (let index = 0; index < spaces.length; index++) {
    if ((word & spaces[index].mask) === spaces[index].bits) return spaces[index];
  }
  return null;
}

/** The operation that would start at `words[at]`. */
export function peekOpcode(words: Int32Array, at: number, target: Target): Opcode | null {
  const space = findSpace(words[at], target);
  return space === null ? null : findOpcode(words, at, space, target);
}

/** The bits that the first dword of a format has under a mask. No dword fits a format that the target lacks. */
export function patternOf(format: Format, target: Target): { bits: number; mask: number } {
  return spacesOf(target).all.find((space) => space.format === format) ?? { bits: 1, mask: 0 };
}

function codeIn(words: Int32Array, at: number, { field }: OpcodeSpace): number {
  let code = 0;
  for (let index = 0; index < field.length; index++) {
    const { shift, mask, position } = field[index];
    code |= ((words[at + (position >> 5)] >>> (position & 31)) & mask) << shift;
  }
  return code;
}

function findOpcode(words: Int32Array, at: number, space: OpcodeSpace, target: Target): Opcode | null {
  const code = codeIn(words, at, space);
  if (space.format === Format.Vop3p && code !== 0 && (words[at + 2] & space.mask) === space.bits) {
    const scaled = opcodeIn(space, prefixedCode(code, codeIn(words, at + 2, space)), target);
    if (scaled !== null) return scaled;
  }
  return opcodeIn(space, code, target);
}

function opcodeIn({ format, opcodes }: OpcodeSpace, code: number, target: Target): Opcode | null {
  let opcode = opcodes.get(code);
  if (opcode === undefined) {
    opcode = lookUp(format, code, target) ?? null;
    opcodes.set(code, opcode);
  }
  return opcode;
}

function lookUp(format: Format, code: number, target: Target): Opcode | undefined {
  // On gfx90a and later, the bit above a buffer opcode has no part in it.
  const own = opcodeByCode(target, format, format === Format.Mubuf && target.generation < 10 ? code & 0x7f : code);
  if (own !== undefined || format !== Format.Vop3) return own;
  for (const short of [Format.Vintrp, Format.Vop1, Format.Vop2, Format.Vopc]) {
    const base = vop3Base(short, target.generation);
    if (code >= base) return opcodeByCode(target, short, code - base);
  }
  return undefined;
}

/** Whether a first source's field may ask for DPP. */
export const marksDpp = (source: number): boolean =>
  source === DPP16_MARKER || source === DPP8_MARKER || source === DPP8_MARKER + 1;

const isMarker = (source: number): boolean => source === SDWA_MARKER || marksDpp(source);

function findEncoding(words: Int32Array, at: number, format: Format, opcode: Opcode): Encoding {
  if (format < Format.Vop1 || format > Format.Vop3p) return Encoding.Short;
  const isLong = format >= Format.Vop3;
  const plain = format === opcode.format ? Encoding.Short : Encoding.Vop3;
  const source = words[isLong ? at + 1 : at] & 0x1ff;
  if (!isMarker(source) || opcode.traits.has("attribute")) return plain;
  if (source === DPP16_MARKER) return isLong ? Encoding.Vop3Dpp16 : Encoding.Dpp16;
  if (source !== SDWA_MARKER) return isLong ? Encoding.Vop3Dpp8 : Encoding.Dpp8;
  return isLong ? plain : Encoding.Sdwa;
}

function readLiteral(inst: Instruction, words: Int32Array, at: number): number {
  let dwords = 0;
  for (let index = 0; index < inst.sources.length; index++) {
    const code = codeOf(inst.sources[index]);
    if (code === Reg.Literal64) dwords = 2;
    else if (code === Reg.Literal) dwords ||= 1;
  }
  if (dwords > 0) inst.literal = words[at] | 0;
  if (dwords > 1) inst.literalHigh = words[at + 1] | 0;
  return dwords;
}

function decodeHalf(
  words: Int32Array,
  at: number,
  code: number,
  encoding: DualForm,
  target: Target,
): Instruction | null {
  const { dualOpcodes } = spacesOf(target);
  if (!dualOpcodes.has(code)) dualOpcodes.set(code, opcodeByDualCode(target, code));
  const opcode = dualOpcodes.get(code);
  const form = opcode === undefined ? null : formOf(opcode, encoding, target);
  if (form === null) return null;
  unpackValues(form, words, at, form.dwords);
  // The second result is odd if the first is even.
  if (encoding === DualForm.Y) values[Slot.Dst] |= (~words[at + 1] >>> 24) & 1;
  return build(opcode!, Encoding.Short, form, target);
}

function decodePair(words: Int32Array, at: number, isWide: boolean, target: Target): Decoded | null {
  const word = words[at];
  const xCode = isWide ? (word >> 18) & 63 : (word >> 22) & 15;
  const yCode = isWide ? (word >> 12) & 63 : (word >> 17) & 31;
  const x = decodeHalf(words, at, xCode, isWide ? DualForm.WideX : DualForm.X, target);
  const y = decodeHalf(words, at, yCode, isWide ? DualForm.WideY : DualForm.Y, target);
  if (x === null || y === null) return null;
  x.paired = y;
  if (isWide) x.encoding = Encoding.Vop3;
  const dwords = isWide ? 3 : 2 + Math.max(readLiteral(x, words, at + 2), readLiteral(y, words, at + 2));
  return at + dwords <= words.length ? { instruction: x, dwords } : null;
}

const NO_SOURCES: readonly Operand[] = [NONE, NONE, NONE, NONE, NONE, NONE];

/** Makes the instruction whose fields are in `values`. */
function build(opcode: Opcode, encoding: Encoding, form: Form, target: Target): Instruction | null {
  const inst = new Instruction(opcode, NONE, NO_SOURCES.slice(0, opcode.sources.length));
  const { format } = opcode;
  inst.encoding = encoding;
  inst.immediate = values[Slot.Immediate];
  inst.modifiers = values[Slot.Modifiers];
  inst.control = values[Slot.Control];
  if (runsOnVectorUnit(format) && !readVectorControls(inst, form, target)) return null;

  const reader = new OperandReader(form, target);
  const dwords = resultDwords(inst, target);
  if (dwords > 0) inst.dst = reader.read(Slot.Dst, opcode.dst!, dwords);
  if (opcode.sdst !== null) inst.sdst = reader.read(Slot.Sdst, opcode.sdst);
  if (format === Format.Vopc) readCompareResult(inst, reader);
  for (let index = 0; index < opcode.sources.length; index++) {
    const info = opcode.sources[index];
    if (info === null) continue;
    if (info.implied === "tied") inst.sources[index] = inst.dst;
    else if (info.dwords > 0) inst.sources[index] = reader.read(Slot.Source0 + index, info);
    else if (format === Format.Vop3p)
      inst.sources[index] = reader.source(inst, index, matrixDwords(inst, index, target));
  }

  if (format === Format.Smem) readSmem(inst, reader);
  else if (isFlat(format)) readFlat(inst, reader);
  else if (isBuffer(format)) readBuffer(inst, reader);
  else if (format === Format.Image) readImage(inst, reader);
  else if (format === Format.Export) readExport(inst, target);
  return inst.dst === INVALID || inst.sdst === INVALID || inst.sources.includes(INVALID) ? null : inst;
}

class OperandReader {
  readonly form: Form;
  readonly target: Target;

  constructor(form: Form, target: Target) {
    this.form = form;
    this.target = target;
  }

  source(inst: Instruction, index: number, dwords: number): Operand {
    const infos = inst.opcode.sources;
    return this.read(Slot.Source0 + index, infos[Math.min(index, infos.length - 1)]!, dwords);
  }

  read(slot: number, info: OperandInfo, dwords = info.dwords): Operand {
    if (info.implied === "literal") return operand(dwords === 2 ? Reg.Literal64 : Reg.Literal, dwords);
    const held = this.form.held[slot];
    if (held === 0) return info.type === DataType.LaneMask ? operand(Reg.VccLo, dwords) : NONE;
    const value = values[slot];
    let isVector = (info.kinds & (Kind.Vgpr | Kind.Agpr)) !== 0;
    if (held & VECTOR_BIT) isVector = (value & VECTOR_BIT) !== 0;
    else if (held & SCALAR_BIT) isVector = (value & SCALAR_BIT) === 0;
    const result = isVector ? this.vector(value, info, dwords) : this.scalar(value & 0xff, dwords);
    const kinds = slot >= Slot.Source0 ? (this.form.kinds[slot - Slot.Source0] ?? info.kinds) : info.kinds;
    return result !== INVALID && KIND_OF[codeOf(result)] & kinds ? result : INVALID;
  }

  private vector(value: number, info: OperandInfo, dwords: number): Operand {
    const isAgpr = value & ACCUMULATOR_BIT || (info.kinds & (Kind.Vgpr | Kind.Agpr)) === Kind.Agpr;
    const fits = (value & 0xff) + dwords <= 256 || this.target.has(Feature.VgprMsb);
    return fits ? operand((isAgpr ? Reg.A0 : Reg.V0) + (value & 0xff), dwords) : INVALID;
  }

  scalar(number: number, dwords: number): Operand {
    const { codes } = registerNumbers(this.target.chip);
    const code = codes[number];
    if (code < 0) return INVALID;
    if (dwords === 1 || code === Reg.Null || (code >= Reg.Zero && code < Reg.V0)) return operand(code, dwords);
    const isAligned = number % Math.min(4, dwords === 3 ? 4 : dwords) === 0;
    const isOneRun =
      dwords === 2 ? code !== Reg.M0 : code < Reg.VccLo === code + dwords <= Reg.VccLo && code + dwords <= Reg.M0;
    return isAligned && isOneRun && codes[number + dwords - 1] === code + dwords - 1 ? operand(code, dwords) : INVALID;
  }
}

/** Takes halves and DPP's flag out of the fields that hide them. False for controls that mean nothing. */
function readVectorControls(inst: Instruction, form: Form, target: Target): boolean {
  const { encoding, control } = inst;

  if (inst.modifiers & ~form.modifiers) return false;
  if (control !== 0 && encoding <= Encoding.Vop3 && hasReservedChoice(inst)) return false;
  for (let index = 0; form.halves >> index !== 0; index++) {
    const slot = index === 3 ? Slot.Dst : Slot.Source0 + index;
    const isVector = (form.held[slot] & VECTOR_BIT) === 0 || values[slot] & VECTOR_BIT;
    if ((form.halves >> index) & 1 && isVector && values[slot] & 128) {
      values[slot] &= ~128;
      inst.modifiers |= Modifier.OpSel << index;
    }
  }
  if (encoding === Encoding.Dpp8 || encoding === Encoding.Vop3Dpp8) {
    inst.control |= DPP8.fetchInactive.of(values[Slot.Extra] - DPP8_MARKER);
  } else if (encoding === Encoding.Dpp16 || encoding === Encoding.Vop3Dpp16) {
    return isDppPattern(DPP.pattern.get(control), target);
  } else if (encoding === Encoding.Sdwa) {
    const selects = [SDWA.dstSelect, SDWA.src0Select, SDWA.src1Select];
    return (
      selects.every((select) => select.get(control) <= SdwaSelect.Dword) &&
      SDWA.dstUnused.get(control) <= SdwaUnused.Preserve
    );
  }
  return true;
}

/** Of the four values of these fields, the last means nothing. */
function hasReservedChoice({ opcode, control }: Instruction): boolean {
  if (opcode.traits.has("parameter")) return INTERP.parameter.get(control) === 3;
  return opcode.traits.has("scales") && (WMMA.scaleFormatA.get(control) === 3 || WMMA.scaleFormatB.get(control) === 3);
}

function readCompareResult(inst: Instruction, reader: OperandReader): void {
  const { maskDwords } = reader.target;
  const extra = values[Slot.Extra];
  if (reader.form.impliesExec) inst.dst = operand(Reg.ExecLo, maskDwords);
  else if (inst.encoding === Encoding.Sdwa && extra & HAS_SDST) inst.dst = reader.scalar(extra & 0x7f, maskDwords);
}

const signExtend = (value: number, bits: number): number => (value << (32 - bits)) >> (32 - bits);
const immediateBits = (form: Form): number => 32 - Math.clz32(form.held[Slot.Immediate]);

function readSmem(inst: Instruction, reader: OperandReader): void {
  const { generation } = reader.target;
  const extra = values[Slot.Extra];
  if (inst.opcode.sources[1] === null) return;
  if (generation < 10 && (extra & SMEM_HAS_IMMEDIATE) === 0) {
    const number = extra & SMEM_HAS_BOTH ? values[Slot.Source0 + 1] : inst.immediate & 0xff;
    const isLiteral = number === Reg.Literal && reader.target.family === Family.Gfx7;
    inst.sources[1] = number < Reg.Zero || isLiteral ? reader.scalar(number, 1) : INVALID;
    inst.immediate = 0;
    return;
  }
  if (generation >= 9) inst.immediate = signExtend(inst.immediate, immediateBits(reader.form));
  else if (generation < 8) inst.immediate <<= 2;
  if (generation >= 10 ? codeOf(inst.sources[1]) === Reg.Null : (extra & SMEM_HAS_BOTH) === 0) inst.sources[1] = NONE;
  else if (generation === 9 && inst.immediate === 0) inst.control |= SMEM.bothOffsets.of(1);
}

function readFlat(inst: Instruction, reader: OperandReader): void {
  const { target, form } = reader;
  const { format, sources } = inst.opcode;
  const extra = values[Slot.Extra];
  const base = extra & 0x7f;
  const hasNoAddress = format === Format.Scratch && target.generation === 10 && base === 0x7f;
  const hasBase = sources[1] !== null && base !== absentBase(format, target) && !hasNoAddress;
  inst.sources[1] = hasBase ? reader.scalar(base, sources[1]!.dwords) : NONE;
  let hasVaddr = sources[0] !== null;
  if (format === Format.Scratch) {
    hasVaddr = form.held[Slot.Extra] & HAS_VADDR ? (extra & HAS_VADDR) !== 0 : !hasBase && !hasNoAddress;
  }
  if (hasVaddr) inst.sources[0] = reader.source(inst, 0, hasBase || format === Format.Scratch ? 1 : 2);
  if (target.generation >= 12 || format !== Format.Flat)
    inst.immediate = signExtend(inst.immediate, immediateBits(form));
}

function readBuffer(inst: Instruction, reader: OperandReader): void {
  const dwords = bufferAddressDwords(inst.modifiers);
  const [vaddr] = inst.opcode.sources;
  if (dwords > 0 && vaddr !== null) inst.sources[0] = reader.source(inst, 0, dwords);
  if (reader.target.generation >= 12) inst.immediate = signExtend(inst.immediate, 24);
}

function readImage(inst: Instruction, reader: OperandReader): void {
  const { opcode, sources } = inst;
  const { target } = reader;
  if (opcode.traits.has("tensor")) {
    if (codeOf(sources[2]) === Reg.Null && codeOf(sources[3]) === Reg.Null) sources.fill(NONE, 2);
    return;
  }
  if (opcode.sources[2] !== null) sources[2] = reader.source(inst, 2, imageDataDwords(inst, target));
  const moreDwords = values[Slot.Extra];
  const widths = imageAddressWidths(opcode, inst.control, moreDwords > 0, target);
  widths.forEach((dwords, index) => {
    sources[3 + index] =
      target.generation >= 12 || index <= 4 * moreDwords ? reader.source(inst, 3 + index, dwords) : INVALID;
  });
}

function readExport(inst: Instruction, target: Target): void {
  const [first, second] = inst.sources;
  if (EXPORT.compressed.get(inst.control)) inst.sources = [first, first, second, second];
  inst.sources = inst.sources.map((source, channel) => ((values[Slot.Extra] >> channel) & 1 ? source : NONE));
  if (!(EXPORT.target.get(inst.control) in exportTargetNames(target))) inst.dst = INVALID;
}
