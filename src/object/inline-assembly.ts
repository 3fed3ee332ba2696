import { WavecError } from "../error.ts";
import { CodeBlock } from "../isa/instruction.ts";
import { OpcodeFlag } from "../isa/opcode.ts";
import type { Target } from "../isa/target.ts";
import { assembleLines } from "./assembler/assembler.ts";
import { readLines } from "./assembler/source.ts";
import { literalBytes } from "./code-layout.ts";
import { branchDestination, decodeCode, kindOf, linkBranches, type Piece, printPiece } from "./decode-code.ts";
import { Binding, type Section } from "./elf.ts";

const DIRECTIVE = /(^|\s)\.\w/;

/**
 * Turns the text of an `asm`, with its operands filled in, into blocks with their edges. Control enters the first and
 * leaves by the end of the last, which has no branch. Errors have lines and columns of `text`.
 */
export function assembleInline(text: string, target: Target): CodeBlock[] {
  const { sections, finalSymbols } = assembleLines(readLines(text), target);
  const [code, ...others] = sections.values();
  const other = others.find(({ size }) => size > 0);
  if (other) throw new WavecError(`inline assembly cannot add to the section ${other.name}`);
  const exported = finalSymbols.find(({ section, binding }) => section && binding !== Binding.Local);
  if (exported) throw new WavecError(`inline assembly cannot define the global symbol ${exported.name}`);

  // Decoding also takes in instructions that are written as data.
  const pieces = decodeCode(code.bytes, 0, code.size, target);
  if (code.size % 4 !== 0 || pieces.some(({ instruction }) => !instruction)) {
    throw new WavecError(`this inline assembly has data that is no instruction of ${target.chip.name}`);
  }
  if (DIRECTIVE.test(text)) {
    for (const piece of pieces) piece.instruction!.isData = DIRECTIVE.test(printPiece(piece, code.bytes, target));
  }
  addReferences(code, pieces);
  const starts = linkBranches(pieces, new Set([...pieces.map(({ offset }) => offset), code.size]));

  const blocks = [starts.get(0) ?? new CodeBlock(0)];
  for (const piece of pieces) {
    const instruction = piece.instruction!;
    if (branchDestination(piece) !== undefined && !instruction.target) {
      throw new WavecError("a branch in inline assembly must go to one of its own instructions");
    }
    const block = blocks.at(-1)!;
    block.instructions.push(instruction);
    const fallsThrough = !(instruction.opcode.flags & OpcodeFlag.NoFallThrough);
    const next =
      starts.get(piece.offset + piece.size) ?? (instruction.target || !fallsThrough ? new CodeBlock(0) : null);
    if (!next) continue;
    block.succs = [...new Set([instruction.target, fallsThrough ? next : null])].filter((each) => each !== null);
    for (const successor of block.succs) successor.preds.push(block);
    blocks.push(next);
  }
  for (const [index, block] of blocks.entries()) block.index = index;
  return blocks;
}

function addReferences({ relocations }: Section, pieces: readonly Piece[]): void {
  const byLiteral = new Map(
    pieces.map(({ offset, size, instruction }) => [offset + size - literalBytes(instruction!), instruction]),
  );
  for (const { offset, type, symbol, addend } of relocations) {
    const instruction = byLiteral.get(offset);
    const kind = kindOf(type);
    if (!instruction || literalBytes(instruction) === 0 || !kind || symbol!.isDefined) {
      throw new WavecError(`inline assembly cannot refer to ${symbol!.name} in this way`);
    }
    instruction.reference = { symbol: symbol!.name, kind, addend };
  }
}
