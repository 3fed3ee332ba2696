// From pieces of straight code to the final blocks: drops empty pieces and needless branches, and links the rest.

import { Feature } from "../../isa/features.ts";
import { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { Format, type Mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, isVgpr, NONE, operand, Reg } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { appended, listOf, mapped } from "../../lists.ts";
import { isScalarAlu, isVectorAlu } from "../builder.ts";
import { STACK_POINTER } from "../frame.ts";
import { S } from "../mnemonics.ts";
import { joinNeighbours } from "./joins.ts";
import { dropZeroTests } from "./zero-tests.ts";

export class Piece {
  instructions: Instruction[] = listOf();
  /** The conditional branch that ends it, and where that goes. */
  branch: Mnemonic = -1;
  taken: Piece | null = null;
  /** Where it goes otherwise. */
  next: Piece | null = null;
  /** It holds inline assembly, whose branches stay and which must not run without lanes. */
  isVerbatim = false;
  /** The first thing that runs from here sets exec. */
  ignoresExec = false;
  /** Its place among the pieces that are kept, or -1. */
  index = -1;
  /** How many edges lead to it. */
  entries = 0;
}

/** Running this many instructions with no lanes costs about as much as the branch around them. RDNA issues faster. */
const longestUnskipped = (target: Target): number => (target.has(Feature.Wave32) ? 12 : 6);

const OPPOSITES = new Map<Mnemonic, Mnemonic>();
for (const [one, other] of [
  [S.cbranch_scc0, S.cbranch_scc1],
  [S.cbranch_vccz, S.cbranch_vccnz],
  [S.cbranch_execz, S.cbranch_execnz],
]) {
  OPPOSITES.set(one, other).set(other, one);
}

export function layOut(all: Piece[], target: Target): CodeBlock[] {
  let pieces = keepReachable(all);
  for (let index = pieces.length - 1; index >= 0; index--) {
    dropRestore(pieces[index]);
    dropSkip(pieces, pieces[index], longestUnskipped(target));
  }
  pieces = keepReachable(pieces);
  const blocks = mapped(pieces, (_, index) => new CodeBlock(index));
  for (const piece of pieces) link(piece, blocks, target);
  return blocks;
}

/** The first piece with code on the way from this one. */
function resolve(piece: Piece): Piece {
  let end = piece;
  // An empty piece that goes backwards may be a loop with nothing in it.
  while (end.instructions.length === 0 && end.taken === null && end.next !== null) {
    if (end.next.index <= end.index && end.next.instructions.length === 0 && end.next.taken === null) break;
    end = end.next;
  }
  return end;
}

function keepReachable(pieces: Piece[]): Piece[] {
  for (let index = 0; index < pieces.length; index++) {
    pieces[index].index = index;
    pieces[index].entries = 0;
  }
  for (let index = pieces.length - 1; index >= 0; index--) {
    const piece = pieces[index];
    piece.next &&= resolve(piece.next);
    piece.taken &&= resolve(piece.taken);
    if (piece.taken === piece.next) piece.taken = null;
  }
  for (const pending = [pieces[0]]; pending.length > 0; ) {
    const piece = pending.pop()!;
    if (piece.entries++ > 0) continue;
    if (piece.next !== null) pending.push(piece.next);
    if (piece.taken !== null) pending.push(piece.taken);
  }
  const kept = pieces.filter((piece) => piece.entries > 0);
  for (let index = 0; index < kept.length; index++) kept[index].index = index;
  return kept;
}

/** With no lanes it does nothing that matters, and takes no time. */
function isHarmless({ opcode, dst }: Instruction): boolean {
  if (isVectorAlu(opcode)) return !(opcode.flags & OpcodeFlag.Matrix) && (opcode.flags & OpcodeFlag.ReadsExec) !== 0;
  if (isScalarAlu(opcode))
    return opcode.format === Format.Sopc || (dst !== NONE && isPlainScalar(opcode.id, codeOf(dst)));
  return opcode.format !== Format.Smem && (opcode.flags & (OpcodeFlag.Store | OpcodeFlag.Load)) === OpcodeFlag.Store;
}

const isPlainScalar = (id: Mnemonic, written: number): boolean =>
  id !== S.swappc_b64 && written !== Reg.M0 && written !== STACK_POINTER;

/** It gives all of exec a value that doesn't depend on the old one. */
function setsExec(instruction: Instruction | undefined): boolean {
  if (instruction === undefined || codeOf(instruction.dst) !== Reg.ExecLo) return false;
  const { opcode, sources } = instruction;
  if (!isScalarAlu(opcode) || opcode.flags & (OpcodeFlag.ReadsExec | OpcodeFlag.TiedDestination)) return false;
  return !sources.some((source) => codeOf(source) >> 1 === Reg.ExecLo >> 1);
}

/** Where two joins meet, only the outer one need set exec. Later pieces have been through this. */
function dropRestore(piece: Piece): void {
  const { instructions, taken, next } = piece;
  if (piece.isVerbatim) return;
  const nextIgnoresExec = taken === null && next?.ignoresExec === true;
  if (nextIgnoresExec && setsExec(instructions[instructions.length - 1])) instructions.pop();
  piece.ignoresExec = instructions.length === 0 ? nextIgnoresExec : setsExec(instructions[0]);
}

function dropSkip(pieces: Piece[], piece: Piece, longest: number): void {
  const { taken, next } = piece;
  if (piece.isVerbatim || piece.branch !== S.cbranch_execz || taken === null || next!.index !== piece.index + 1) return;

  // A latch's moves can run before the test, which then becomes the loop's only branch.
  const isLatch =
    next!.entries === 1 &&
    !next!.isVerbatim &&
    next!.taken === null &&
    next!.next !== null &&
    next!.next.index <= piece.index;
  if (
    isLatch &&
    next!.instructions.every(
      (each) => isVgpr(each.dst) && isVectorAlu(each.opcode) && isHarmless(each) && each.sdst === NONE,
    )
  ) {
    piece.instructions.push(...next!.instructions);
    piece.next = next!.next;
    return;
  }
  if (taken.index <= piece.index) return;
  let length = 0;
  for (let index = piece.index + 1; index < taken.index; index++) {
    const skipped = pieces[index];
    length += skipped.instructions.length;
    if (length > longest || skipped.taken !== null || skipped.next?.index !== index + 1) return;
    if (skipped.isVerbatim || !skipped.instructions.every(isHarmless)) return;
  }
  piece.taken = null;
}

function link(piece: Piece, blocks: CodeBlock[], target: Target): void {
  const block = blocks[piece.index];
  if (!piece.isVerbatim) {
    dropZeroTests(piece);
    joinNeighbours(piece.instructions, target);
  }
  block.instructions = piece.instructions;
  const goTo = (to: Piece, branch: Mnemonic): void => {
    const succ = blocks[to.index];
    block.succs = appended(block.succs, succ);
    succ.preds = appended(succ.preds, block);
    if (branch === S.branch && succ.index === block.index + 1) return;
    const opcode = target.opcode(branch)!;
    const sources = opcode.sources.length > 0 ? [operand(Reg.VccLo, target.maskDwords)] : [];
    const instruction = new Instruction(opcode, NONE, sources);
    instruction.target = succ;
    block.instructions.push(instruction);
  };
  const { taken, next, branch } = piece;
  if (taken === null) {
    if (next !== null) goTo(next, S.branch);
  } else if ((taken.index === piece.index + 1 || next!.index <= piece.index) && OPPOSITES.has(branch)) {
    goTo(next!, OPPOSITES.get(branch)!);
    goTo(taken, S.branch);
  } else {
    goTo(taken, branch);
    goTo(next!, S.branch);
  }
}
