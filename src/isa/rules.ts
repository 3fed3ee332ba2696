// Which operands and modifiers a vector ALU instruction's encodings can hold.
import { Family } from "./chips.ts";
import { is16Bit, is64Bit } from "./constants.ts";
import { DPP, DppPattern } from "./controls.ts";
import { Feature } from "./features.ts";
import { type Form, formOf } from "./forms.ts";
import { Encoding, type Instruction, Modifier } from "./instruction.ts";
import { DualForm } from "./layouts.ts";
import { DataType, Format, Kind, OpcodeFlag } from "./opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, operand, Reg } from "./operand.ts";
import { KIND_NAMES, KIND_OF } from "./registers.ts";
import { runsOnVectorUnit } from "./rows.ts";
import type { Target } from "./target.ts";

/** The longer encoding to try where one fails. */
const WIDER = [Encoding.Vop3, Encoding.Vop3, Encoding.Sdwa, Encoding.Vop3Dpp16, Encoding.Vop3Dpp8];
const SHORTER = [
  Encoding.Short,
  Encoding.Short,
  Encoding.Sdwa,
  Encoding.Dpp16,
  Encoding.Dpp8,
  Encoding.Dpp16,
  Encoding.Dpp8,
];

/**
 * Sets the shortest encoding that holds the operands and modifiers, keeping to SDWA or DPP if the instruction has
 * them. False if none does, as when it reads too many scalars.
 */
export function pickEncoding(inst: Instruction, target: Target): boolean {
  const { format } = inst.opcode;
  if (runsOnVectorUnit(format)) {
    inst.encoding = SHORTER[inst.encoding];
    if (vectorProblem(inst, inst.encoding, target) !== null) {
      inst.encoding = WIDER[inst.encoding];
      return vectorProblem(inst, inst.encoding, target) === null;
    }
  }
  return inst.literal >= 0 || format > Format.Vopc || !target.has(Feature.Literal64) || widenLiteral(inst);
}

/** Where there are 64-bit literals, assembly has no way to write a 32-bit one whose extension matters. */
function widenLiteral(inst: Instruction): boolean {
  inst.sources.forEach((source, index) => {
    const type = inst.opcode.sources[index]?.type;
    if (codeOf(source) !== Reg.Literal || (type !== DataType.B64 && type !== DataType.I64)) return;
    inst.sources[index] = operand(Reg.Literal64, 2);
    inst.literalHigh = type === DataType.I64 ? -1 : 0;
  });
  const codes = inst.sources.map(codeOf);
  return !(codes.includes(Reg.Literal) && codes.includes(Reg.Literal64));
}

const BOTH_SELECTS = Modifier.OpSel | Modifier.OpSelHi;
const LAST_HALF_REGISTER = Reg.V0 + 127;

/** Why a vector ALU instruction doesn't fit an `Encoding` or `DualForm`, or null if it does. */
export function vectorProblem(inst: Instruction, encoding: number, target: Target): string | null {
  const { opcode, sources } = inst;
  const form = formOf(opcode, encoding, target);
  if (form === null) return "this instruction has no such encoding";
  if ((inst.modifiers & ~form.modifiers) !== 0) return "this encoding of the instruction lacks that modifier";
  if (form.impliesVcc && !masksAreImplied(inst, form, encoding, target)) return "this encoding's lane masks are vcc";
  if (form.halves & 8 && codeOf(inst.dst) > LAST_HALF_REGISTER) return "this encoding reaches only v0 to v127";

  if (form.onlyBroadcasts && (DPP.pattern.get(inst.control) & ~15) !== DppPattern.RowShare) {
    return "64-bit DPP has only row_newbcast";
  }

  let scalars = opcode.flags & OpcodeFlag.ReadsM0 ? 1 : 0;
  for (let index = 0; index < sources.length; index++) {
    const code = codeOf(sources[index]);
    const kind = KIND_OF[code];
    if ((kind & form.kinds[index]) === 0) return KIND_PROBLEMS[31 - Math.clz32(kind)];
    if ((form.halves >> index) & 1 && code > LAST_HALF_REGISTER) return "this encoding reaches only v0 to v127";
    if (kind === Kind.Vgpr) continue;
    if ((form.namedHalves >> index) & 1 && inst.modifiers & (Modifier.OpSel << index))
      return "only a VGPR has halves here";
    if (kind === Kind.Literal && !form.impliesVcc) {
      const problem = wideLiteralProblem(inst, index);
      if (problem !== null) return problem;
    }
    if (kind === Kind.Sgpr && form.scalarsAreNarrow && inst.modifiers & (BOTH_SELECTS << index)) {
      return "an SGPR gives only its first dword here: its op_sel and op_sel_hi must be 0";
    }
    if (kind & (Kind.Sgpr | Kind.Literal) && takesScalarBus(inst, index)) scalars++;
  }
  return scalars > form.scalarLimit && !isExempt(inst) ? "too many different SGPRs and literals" : null;
}

const KIND_PROBLEMS = KIND_NAMES.map((kind) => `this encoding can't have ${kind} there`);

/** What assembly can't say about a literal outside the short encodings. */
function wideLiteralProblem(inst: Instruction, index: number): string | null {
  const { opcode, sources, literal } = inst;
  const { type } = opcode.sources[index]!;
  if (codeOf(sources[index]) === Reg.Literal64) return "this encoding has no 64-bit literal";
  const exponent = (literal >> 20) & 0x7ff;
  const isSigned = (inst.modifiers & ((Modifier.Neg | Modifier.Abs) << index)) !== 0;
  if (type === DataType.F64 && isSigned && (exponent === 0 || exponent === 0x7ff))
    return "this literal takes no neg or abs";
  if (!is16Bit(type) || literal >>> 16 === 0) return null;
  const isShared = sources.some(
    (source, other) => codeOf(source) === Reg.Literal && !is16Bit(opcode.sources[other]!.type),
  );
  return isShared ? "a literal that a 16-bit operand shares has 16 bits" : null;
}

function masksAreImplied(inst: Instruction, form: Form, encoding: number, target: Target): boolean {
  const { opcode } = inst;
  if (opcode.sdst !== null && codeOf(inst.sdst) !== Reg.VccLo) return false;
  if (opcode.format === Format.Vopc) {
    return form.impliesExec || codeOf(inst.dst) === Reg.VccLo || (encoding === Encoding.Sdwa && target.generation >= 9);
  }
  return (
    opcode.sources.length < 3 || opcode.sources[2]!.type !== DataType.LaneMask || codeOf(inst.sources[2]) === Reg.VccLo
  );
}

/** Whether a scalar source is one that no earlier source has read. */
function takesScalarBus(inst: Instruction, index: number): boolean {
  const source = inst.sources[index];
  const code = codeOf(source);
  if (code === Reg.Null || (code === Reg.M0 && inst.opcode.flags & OpcodeFlag.ReadsM0)) return false;
  const hasAnyWidth = code >= Reg.Zero && code <= Reg.Literal;
  const infos = inst.opcode.sources;
  // An implied vcc takes the bus as a whole pair, whatever the wave's size.
  const read = infos[index]!.implied === "vcc" ? operand(code, 2) : source;
  for (let earlier = 0; earlier < index; earlier++) {
    if (hasAnyWidth ? codeOf(inst.sources[earlier]) !== code : inst.sources[earlier] !== read) continue;
    // A literal that is read at two widths counts twice.
    if (code !== Reg.Literal || is64Bit(infos[earlier]!.type) === is64Bit(infos[index]!.type)) return false;
  }
  return true;
}

/** `v_writelane` may take its lane from m0 besides its one scalar. */
const isExempt = (inst: Instruction): boolean =>
  (inst.opcode.flags & OpcodeFlag.ReadsExec) === 0 && codeOf(inst.sources[1]) === Reg.M0;

/**
 * The encoding for `x` with `y` as its `paired`: `Short` for VOPD, `Vop3` for gfx1250's VOPD3, or -1. It looks at
 * registers, banks and literals, not at whether `y` reads what `x` writes.
 */
export function pairEncoding(x: Instruction, y: Instruction, target: Target): Encoding | -1 {
  if (negatesConstant(x) || negatesConstant(y)) return -1;
  const first = x.opcode.dualCode === DOT2_BF16 ? Encoding.Vop3 : Encoding.Short;
  if (pairProblem(x, y, first, target) === null) return first;
  const second = first === Encoding.Short ? Encoding.Vop3 : Encoding.Short;
  return pairProblem(x, y, second, target) === null ? second : -1;
}

/** In a pair, assembly reads that as another constant. */
const negatesConstant = (inst: Instruction): boolean =>
  (inst.modifiers & Modifier.Neg) !== 0 && KIND_OF[codeOf(inst.sources[0])] === Kind.Constant;

export function pairProblem(x: Instruction, y: Instruction, encoding: Encoding, target: Target): string | null {
  const isWide = encoding === Encoding.Vop3;
  const first = isWide ? DualForm.WideX : DualForm.X;
  const problem = vectorProblem(x, first, target) ?? vectorProblem(y, first + 1, target);
  if (problem !== null) return problem;
  if (isWide ? overlap(x.dst, y.dst) : ((x.dst ^ y.dst) & 1) === 0) {
    return isWide ? "the results must be different registers" : "one result must be even and the other odd";
  }
  for (let port = 0; port < 3; port++) {
    if (sharesBank(x, y, port, isWide, target)) return "sources in the same place must be in different VGPR banks";
  }
  return pairScalarProblem(x, y);
}

const overlap = (a: Operand, b: Operand): boolean =>
  codeOf(a) < codeOf(b) + dwordsOf(b) && codeOf(b) < codeOf(a) + dwordsOf(a);

function sharesBank(x: Instruction, y: Instruction, port: number, isWide: boolean, target: Target): boolean {
  const a = x.sources[port] ?? NONE;
  const b = y.sources[port] ?? NONE;
  if (KIND_OF[codeOf(a)] !== Kind.Vgpr || KIND_OF[codeOf(b)] !== Kind.Vgpr) return false;
  if (target.generation >= 12 && port === 0 && x.opcode.dualCode === MOVE && y.opcode.dualCode === MOVE) return false;
  if (target.family === Family.Gfx125 && a === b) return false;
  if (isWide && (x.opcode.dualCode === DOT2_BF16 || y.opcode.dualCode === DOT2_BF16)) return false;
  // The third sources come over two ports, not four.
  const banks = port === 2 && !isWide ? 1 : 3;
  for (let i = 0; i < dwordsOf(a); i++) {
    for (let j = 0; j < dwordsOf(b); j++) if ((((a + i) ^ (b + j)) & banks) === 0) return true;
  }
  return false;
}

const MOVE = 8;
/** As llvm-mc has it, VOPD3 takes this operation with any banks, and is its first choice for it. */
const DOT2_BF16 = 13;

function pairScalarProblem(x: Instruction, y: Instruction): string | null {
  let scalars = 0;
  for (let index = 0; index < x.sources.length; index++) {
    if (KIND_OF[codeOf(x.sources[index])] & (Kind.Sgpr | Kind.Literal) && takesScalarBus(x, index)) scalars++;
  }
  for (let index = 0; index < y.sources.length; index++) {
    const kind = KIND_OF[codeOf(y.sources[index])];
    if ((kind & (Kind.Sgpr | Kind.Literal)) === 0 || !takesScalarBus(y, index)) continue;
    if (!x.sources.includes(y.sources[index])) scalars++;
    else if (kind === Kind.Literal && x.literal !== y.literal) return "a pair can have only one literal";
  }
  return scalars > 2 ? "too many different SGPRs and literals" : null;
}
