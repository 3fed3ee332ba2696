import { WavecError } from "../error.ts";
import { decode } from "../isa/decoder.ts";
import { encode } from "../isa/encoder.ts";
import { CodeBlock, type Instruction, type RelocationKind } from "../isa/instruction.ts";
import { OpcodeFlag } from "../isa/opcode.ts";
import { parseInstruction } from "../isa/parser.ts";
import { printInstruction } from "../isa/printer.ts";
import type { Target } from "../isa/target.ts";
import { MAX_INSTRUCTION_DWORDS } from "./code-layout.ts";
import { RELOCATION_TYPES, type RelocationType, viewOf } from "./elf.ts";

/** An instruction, or a dword that starts none. */
export interface Piece {
  /** In bytes, as is `size`. */
  offset: number;
  size: number;
  instruction: Instruction | null;
}

const encoded = new Int32Array(MAX_INSTRUCTION_DWORDS);

/** Decodes the whole dwords of `bytes[start..end]`. Bytes count as an instruction only if it encodes to them again. */
export function decodeCode(bytes: Uint8Array, start: number, end: number, target: Target): Piece[] {
  const words = new Int32Array((end - start) >> 2);
  new Uint8Array(words.buffer).set(bytes.subarray(start, start + words.byteLength));
  const pieces: Piece[] = [];
  for (let at = 0; at < words.length; ) {
    const decoded = decode(words, at, target);
    let isExact = decoded !== null && encode(decoded.instruction, target, encoded, 0) === decoded.dwords;
    for (let index = 0; isExact && index < decoded!.dwords; index++) isExact = encoded[index] === words[at + index];
    const dwords = isExact ? decoded!.dwords : 1;
    pieces.push({ offset: start + 4 * at, size: 4 * dwords, instruction: isExact ? decoded!.instruction : null });
    at += dwords;
  }
  return pieces;
}

/** A piece as a statement that assembles to its bytes: as data if the assembler would refuse or change the text. */
export function printPiece({ instruction, offset, size }: Piece, bytes: Uint8Array, target: Target): string {
  const view = viewOf(bytes);
  const words = Array.from({ length: size / 4 }, (_, index) => view.getInt32(offset + 4 * index, true));
  const text = instruction && printInstruction(instruction, target);
  try {
    const dwords = text && encode(parseInstruction(text, target), target, encoded, 0);
    if (dwords === words.length && words.every((word, index) => word === encoded[index])) return text!;
  } catch (error) {
    if (!(error instanceof WavecError)) throw error;
  }
  return `.long ${words.map((word) => `0x${(word >>> 0).toString(16)}`).join(", ")}${text ? ` ; ${text}` : ""}`;
}

/** Where a branch goes, in bytes; undefined for any other piece. */
export function branchDestination({ instruction, offset, size }: Piece): number | undefined {
  if (!instruction || !(instruction.opcode.flags & OpcodeFlag.Branch)) return undefined;
  return offset + size + 4 * ((instruction.immediate << 16) >> 16);
}

/** Gives each branch to one of `places` a block as its target. Returns the blocks by their offsets. */
export function linkBranches(pieces: readonly Piece[], places: ReadonlySet<number>): Map<number, CodeBlock> {
  const blocks = new Map<number, CodeBlock>();
  for (const piece of pieces) {
    const destination = branchDestination(piece);
    if (destination === undefined || !places.has(destination)) continue;
    piece.instruction!.target = blocks.get(destination) ?? new CodeBlock(blocks.size);
    blocks.set(destination, piece.instruction!.target);
  }
  return blocks;
}

export const kindOf = (type: RelocationType): RelocationKind | undefined =>
  (Object.keys(RELOCATION_TYPES) as RelocationKind[]).find((kind) => RELOCATION_TYPES[kind] === type);
