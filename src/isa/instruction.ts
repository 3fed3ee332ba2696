import { listOf } from "../lists.ts";
import type { Opcode } from "./opcode.ts";
import { NONE, type Operand } from "./operand.ts";

/** Which form of a vector ALU operation. Other formats have `Short` only. */
export enum Encoding {
  /** The opcode's own format. */
  Short,
  /** VOP1, VOP2 or VOPC in the 64-bit encoding. */
  Vop3,
  Sdwa,
  Dpp16,
  Dpp8,
  Vop3Dpp16,
  Vop3Dpp8,
}

/** Bits of `Instruction.modifiers` on ALU operations. Shift the first four left by a source's index. */
export enum Modifier {
  Neg = 1 << 0,
  /** `neg_hi` in packed math. */
  Abs = 1 << 3,
  /** The source is the upper half: `op_sel`, or `.h`. */
  OpSel = 1 << 6,
  OpSelHi = 1 << 10,
  /** The result goes to the upper half. */
  OpSelDst = 1 << 9,
  Clamp = 1 << 13,
  /** Two bits: times 2, times 4, or halved. */
  OutputScale = 1 << 14,
}

/** Bits of `Instruction.modifiers` on memory operations. */
export enum MemoryModifier {
  /** `sc0` on gfx942. Before gfx12, also what makes an atomic return. */
  Glc = 1 << 0,
  /** `nt` on gfx942. */
  Slc = 1 << 1,
  Dlc = 1 << 2,
  /** `scc` on gfx90a, `sc1` on gfx942. */
  Sc1 = 1 << 3,
  /** Three bits: gfx12's `th`. Its lowest makes an atomic return. */
  TemporalHint = 1 << 4,
  /** Two bits: gfx12's `scope`. */
  Scope = 1 << 7,
  Offen = 1 << 9,
  Idxen = 1 << 10,
  Addr64 = 1 << 11,
  Gds = 1 << 12,
  Lds = 1 << 13,
  Tfe = 1 << 14,
  /** gfx1250's `nv`. */
  NonVolatile = 1 << 15,
  /** gfx1250: the address's offset register counts elements, not bytes. */
  ScaleOffset = 1 << 16,
}

export type RelocationKind =
  | "abs32"
  | "abs32@lo"
  | "abs32@hi"
  | "abs64"
  | "rel32"
  | "rel32@lo"
  | "rel32@hi"
  | "rel64"
  | "gotpcrel"
  | "gotpcrel32@lo"
  | "gotpcrel32@hi";

export interface SymbolReference {
  symbol: string;
  kind: RelocationKind;
  addend: number;
}

/**
 * A machine instruction with its registers chosen: what the compiler, parser and decoder make, and what the encoder,
 * printer, emulator and checkers read. Sources have the same slots on every chip, `NONE` where unused:
 *
 * | format | sources |
 * | --- | --- |
 * | ALU | in the manual's order, with vcc, a tied destination and `fmamk`/`fmaak`'s literal spelled out |
 * | Smem | base, soffset, data |
 * | Ds | address, data0, data1 |
 * | Flat, Global, Scratch | vaddr, saddr, data |
 * | Mubuf, Mtbuf | vaddr, resource, soffset, data |
 * | Image | resource, sampler, data, then each address operand |
 * | Export | the four channels |
 *
 * An atomic that returns has a `dst`. A load that keeps half of its destination has that as its data.
 */
export class Instruction {
  opcode: Opcode;
  encoding: Encoding = Encoding.Short;
  /** The result; for a vector compare, the mask, even where the encoding implies it. */
  dst: Operand = NONE;
  /** A second result: the carry, or `v_div_scale`'s flag. */
  sdst: Operand = NONE;
  sources: Operand[];
  /** The literal dword as an int32. Of a 64-bit literal, the lower one. */
  literal = 0;
  /** The upper dword of a `Reg.Literal64`. */
  literalHigh = 0;
  /** A memory offset (for a DS pair, offset0 | offset1 << 8), the 16 bits of a SOPP or SOPK, or `bitop3`. */
  immediate = 0;
  modifiers = 0;
  /** What only some encodings have: DPP and SDWA controls, image and export fields. */
  control = 0;
  /** The second operation of a VOPD pair. `Encoding.Vop3` on the first makes the pair a VOPD3. */
  paired: Instruction | null = null;
  /** For a branch in a `CodeBlock`, where it goes; `immediate` is then set by layout. */
  target: CodeBlock | null = null;
  /** What the literal refers to, if the linker fills it in. */
  reference: SymbolReference | null = null;
  /** Of the IR that it was compiled from, for line tables; -1 if it belongs with the instruction before it. */
  position = -1;
  /** Inline assembly gave it as data, and an assembler would refuse its text. */
  isData = false;

  constructor(opcode: Opcode, dst: Operand, sources: Operand[]) {
    this.opcode = opcode;
    // Second writes. V8 bets that a field written once is constant, and drops all code that reads it when it loses.
    this.dst = dst;
    this.literalHigh = 0;
    this.isData = false;
    this.reference = null;
    this.paired = null;
    this.sources = sources;
  }

  /** A copy with other operands. */
  withOperands(dst: Operand, sources: Operand[]): Instruction {
    const copy = new Instruction(this.opcode, dst, sources);
    copy.encoding = this.encoding;
    copy.sdst = this.sdst;
    copy.literal = this.literal;
    copy.literalHigh = this.literalHigh;
    copy.immediate = this.immediate;
    copy.modifiers = this.modifiers;
    copy.control = this.control;
    copy.paired = this.paired;
    copy.target = this.target;
    copy.reference = this.reference;
    copy.position = this.position;
    return copy;
  }
}

/** A run of instructions that is entered only at its start. Branches come last. */
export class CodeBlock {
  /** Its place in the function, which is the order in memory. */
  index = 0;
  instructions: Instruction[] = listOf();
  preds: CodeBlock[] = listOf();
  succs: CodeBlock[] = listOf();
  /** In bytes; 0 for none. */
  alignment = 0;

  constructor(index: number) {
    this.index = index;
  }
}

/** In the shape that compiled instructions have, which `new Array` does not give. */
export function emptySources(opcode: Opcode): Operand[] {
  const sources: Operand[] = [];
  while (sources.length < opcode.sources.length) sources.push(NONE);
  return sources;
}
