import { Feature } from "../isa/chips.ts";
import { encode } from "../isa/encoder.ts";
import type { CodeBlock, Instruction, SymbolReference } from "../isa/instruction.ts";
import { mnemonic } from "../isa/opcode.ts";
import { codeOf, Reg } from "../isa/operand.ts";
import type { Target } from "../isa/target.ts";
import { alignUp } from "../numbers.ts";
import { KERNEL_ALIGNMENT, KERNEL_HEADER_SIZE } from "./descriptor.ts";
import { OsAbi, type Section, SectionFlag, sectionNamed } from "./elf.ts";
import { osAbiOf } from "./identity.ts";
import { type LongBranch, longBranch, withImmediate } from "./long-branch.ts";
import type { Program, ProgramFunction } from "./program.ts";

/** `s_nop 0` and `s_code_end` are the same on every chip that has them. */
export const NOP_WORD = 0xbf800000;
const CODE_END_WORD = 0xbf9f0000;
export const MAX_INSTRUCTION_DWORDS = 8;
/** The branch offset that gfx10.1 gets wrong. */
export const BUGGY_OFFSET = 0x3f;

const S_NOP = mnemonic("s_nop");

/** The size of the literal that ends an instruction; 0 if it has none. */
export function literalBytes({ sources, paired }: Instruction): number {
  if (sources.some((source) => codeOf(source) === Reg.Literal64)) return 8;
  if (sources.some((source) => codeOf(source) === Reg.Literal)) return 4;
  return paired ? literalBytes(paired) : 0;
}

export interface PlacedFunction {
  source: ProgramFunction;
  /** In bytes, as are `size` and `align`. */
  start: number;
  size: number;
  align: number;
  /** The bytes at its start that are left for a header. */
  header: number;
  /** The instructions of each block: the block's own, unless a branch needed more. */
  code: Instruction[][];
  /** In dwords from the start of the section. */
  blockStarts: number[];
  longBranches: Map<Instruction, LongBranch & { target: CodeBlock }> | null;
}

/** What follows the last function, so that prefetching past its end finds no stale code. */
export interface Padding {
  align: number;
  word: number;
  dwords: number;
}

/** The functions of a program, by their sections. The first is `.text`. */
export interface PlacedCode {
  sections: CodeSection[];
  functions: PlacedFunction[];
}

export interface CodeSection {
  section: Section;
  functions: PlacedFunction[];
  /** Valid until the next layout. */
  words: Int32Array;
  references: { offset: number; reference: SymbolReference }[];
  padding: Padding | null;
}

function paddingOf(target: Target, osAbi: OsAbi): Padding | null {
  if (osAbi !== OsAbi.Hsa && osAbi !== OsAbi.Pal) return null;
  if (target.has(Feature.UnifiedRegisterFile)) return { align: 64, word: NOP_WORD, dwords: 256 };
  if (target.generation < 10) return null;
  const cacheLine = target.generation >= 11 ? 128 : 64;
  return { align: cacheLine, word: CODE_END_WORD, dwords: (3 * cacheLine) / 4 };
}

/** The buffer is kept from one program to the next. */
let words = new Int32Array(4096);

function reserve(dwords: number): void {
  if (dwords <= words.length) return;
  const larger = new Int32Array(Math.max(dwords, 2 * words.length));
  larger.set(words);
  words = larger;
}

function pad(from: number, to: number, word: number): number {
  reserve(to);
  if (to > from) words.fill(word, from, to);
  return to;
}

/** Encodes every function, and sets the offset of every branch. */
export function layOutCode(program: Program): PlacedCode {
  const groups = new Map<string, ProgramFunction[]>().set(".text", []);
  for (const source of program.functions) {
    const name = source.section ?? ".text";
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)!.push(source);
  }
  const code: PlacedCode = { sections: [], functions: [] };
  groups.forEach((sources, name) => {
    const placed = layOutSection(program, sectionNamed(name, SectionFlag.Alloc | SectionFlag.Execute), sources);
    if (groups.size > 1) placed.words = placed.words.slice();
    code.sections.push(placed);
    for (const each of placed.functions) code.functions.push(each);
  });
  return code;
}

function layOutSection(program: Program, section: Section, sources: ProgramFunction[]): CodeSection {
  if (!(section.flags & SectionFlag.Execute)) throw sources[0].error(`the section ${section.name} cannot hold code`);
  const references: CodeSection["references"] = [];
  const osAbi = osAbiOf(program.triple);
  let end = 0;
  let sectionAlign = 4;
  const functions = sources.map((source) => {
    let align = Math.max(source.align ?? 4, source.kernel ? KERNEL_ALIGNMENT : 4);
    const code: Instruction[][] = [];
    for (const block of source.blocks) {
      code.push(block.instructions);
      sectionAlign = Math.max(sectionAlign, block.alignment);
    }
    align = Math.max(align, source.blocks[0]?.alignment ?? 0);
    sectionAlign = Math.max(sectionAlign, align);
    const start = pad(end, alignUp(end, align / 4), NOP_WORD) * 4;
    const header = source.kernel && osAbi === OsAbi.Mesa3d ? KERNEL_HEADER_SIZE : 0;
    const placed: PlacedFunction = { source, start, size: 0, align, header, code, blockStarts: [], longBranches: null };
    const referenceCount = references.length;
    while (!encodeFunction(placed, references)) references.length = referenceCount;
    end = (start + placed.size) / 4;
    return placed;
  });
  const padding = paddingOf(program.target, osAbi);
  if (padding) end = pad(end, alignUp(end, padding.align / 4) + padding.dwords, padding.word);
  section.align = Math.max(sectionAlign, padding?.align ?? 0);
  return { section, functions, words: words.subarray(0, end), references, padding };
}

interface BranchSite {
  instruction: Instruction;
  block: number;
  /** Its first dword. */
  at: number;
}

/** Returns false if it had to change a branch, and so must run again. */
function encodeFunction(placed: PlacedFunction, references: CodeSection["references"]): boolean {
  const { code, longBranches } = placed;
  const { blocks, target } = placed.source;
  const starts: number[] = [];
  const sites: BranchSite[] = [];
  let at = (placed.start + placed.header) / 4;
  for (let block = 0; block < code.length; block++) {
    if (blocks[block].alignment > 4) at = pad(at, alignUp(at, blocks[block].alignment / 4), NOP_WORD);
    starts.push(at);
    const instructions = code[block];
    reserve(at + instructions.length * MAX_INSTRUCTION_DWORDS);
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      if (instruction.target !== null || longBranches?.has(instruction)) sites.push({ instruction, block, at });
      at += encode(instruction, target, words, at);
      const { reference } = instruction;
      if (reference) references.push({ offset: at * 4 - literalBytes(instruction), reference });
    }
  }
  placed.size = at * 4 - placed.start;
  placed.blockStarts = starts;

  let settled = true;
  for (const site of sites) if (!resolveBranch(placed, site, starts)) settled = false;
  return settled;
}

function resolveBranch(placed: PlacedFunction, { instruction, block, at }: BranchSite, starts: number[]): boolean {
  const { target, spareSgprs, name } = placed.source;
  const long = placed.longBranches?.get(instruction);
  if (long) {
    instruction.literal = (starts[long.target.index] - (at - long.origin)) * 4;
    words[at + 1] = instruction.literal;
    return true;
  }
  const destination = instruction.target!;
  const offset = starts[destination.index] - (at + 1);
  let replacement: Instruction[];
  if (offset !== (offset << 16) >> 16) {
    if (spareSgprs < 0) throw placed.source.error(`@${name} needs a long branch, but has no two SGPRs to spare for it`);
    const jump = longBranch(instruction, offset > 0, spareSgprs, target);
    placed.longBranches ??= new Map();
    placed.longBranches.set(jump.adder, { ...jump, target: destination });
    replacement = jump.instructions;
  } else if (offset === BUGGY_OFFSET && target.has(Feature.Offset3fBug)) {
    replacement = [instruction, withImmediate(target, S_NOP, 0)];
  } else {
    instruction.immediate = offset & 0xffff;
    words[at] = (words[at] & ~0xffff) | instruction.immediate;
    return true;
  }
  const instructions = placed.code[block];
  placed.code[block] = instructions.toSpliced(instructions.lastIndexOf(instruction), 1, ...replacement);
  return false;
}
