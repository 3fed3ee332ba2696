// Drops a scalar compare with zero where the instruction before it has left the answer in SCC.

import type { Instruction } from "../../isa/instruction.ts";
import { type Mnemonic, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, Reg } from "../../isa/operand.ts";
import { listOf, truncate } from "../../lists.ts";
import { S } from "../mnemonics.ts";
import type { Piece } from "./layout.ts";

/** These set SCC if their result is not zero. */
const TESTING_OPERATIONS = new Set<Mnemonic>([
  ...[S.and_b32, S.or_b32, S.xor_b32, S.not_b32, S.and_not1_b32, S.abs_i32, S.bcnt1_i32_b32],
  ...[S.lshl_b32, S.lshr_b32, S.ashr_i32, S.bfe_u32, S.bfe_i32],
]);

export function dropZeroTests(piece: Piece): void {
  const { instructions } = piece;
  let kept = Math.min(instructions.length, 1);
  for (let index = 1; index < instructions.length; index++) {
    const instruction = instructions[index];
    const { id } = instruction.opcode;
    const isTest = (id === S.cmp_lg_u32 || id === S.cmp_eq_u32) && repeatsTest(instruction, instructions[kept - 1]);
    if (isTest && (id === S.cmp_lg_u32 || invertReaders(piece, index + 1))) continue;
    instructions[kept++] = instruction;
  }
  truncate(instructions, kept);
}

const repeatsTest = ({ sources }: Instruction, previous: Instruction): boolean =>
  sources[0] === previous.dst && codeOf(sources[1]) === Reg.Zero && TESTING_OPERATIONS.has(previous.opcode.id);

/** Has what reads SCC from `start` on expect its opposite. Fails, and changes nothing, unless all can. */
function invertReaders(piece: Piece, start: number): boolean {
  const { instructions } = piece;
  const selects: Instruction[] = listOf();
  let end = start;
  for (; end < instructions.length; end++) {
    const { id, flags } = instructions[end].opcode;
    if (id === S.cselect_b32 || id === S.cselect_b64) selects.push(instructions[end]);
    else if (flags & OpcodeFlag.ReadsScc) return false;
    else if (flags & OpcodeFlag.WritesScc) break;
  }
  for (const { sources } of selects) sources.reverse();
  if (end < instructions.length) return true;
  if (piece.branch === S.cbranch_scc0) piece.branch = S.cbranch_scc1;
  else if (piece.branch === S.cbranch_scc1) piece.branch = S.cbranch_scc0;
  return true;
}
