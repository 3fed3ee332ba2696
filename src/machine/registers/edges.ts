// Finds the moves that each edge needs, for its phis and for values that its two ends keep in different registers.

import { codeOf, Reg } from "../../isa/operand.ts";
import { appended, listOf } from "../../lists.ts";
import { Bank, type Block, Inst, Kind, type MachineFunction, type Move, Role } from "../mir.ts";
import { S } from "../mnemonics.ts";
import { endOf } from "./pool.ts";

/** An instruction for parallel moves. */
export function copyOf(fn: MachineFunction, block: Block, moves: Move[]): Inst {
  const copy = new Inst(Kind.Copy, fn.target.opcode(S.nop)!, null, listOf(), block);
  copy.data = moves;
  return copy;
}

export function resolveEdges(fn: MachineFunction): void {
  for (const block of fn.blocks) {
    const { wavePreds, lanePreds, phis } = block;
    if (wavePreds.length > 1 || phis.length > 0) resolve(fn, block, Bank.Scalar);
    if (lanePreds.length > 1 || phis.length > 0) resolve(fn, block, Bank.Vector);
  }
  for (const block of fn.blocks) if (block.waveSuccs.length === 2) moveBeforeBranch(fn, block);
}

/** Up to this many moves run on both sides of a branch, to save their edge a jump of its own. */
const MOST_EARLY_MOVES = 2;

function moveBeforeBranch(fn: MachineFunction, block: Block): void {
  const { insts, waveSuccs } = block;
  const [taken, next] = waveSuccs;
  if (mayRunEarly(fn, block.waveMoves, block, taken, next) && !reads(insts[insts.length - 1], Bank.Scalar)) {
    insts.splice(-1, 0, copyOf(fn, block, block.waveMoves));
    block.waveMoves = listOf();
    return;
  }
  const edge = taken.role === Role.Edge && taken.laneMoves.length > 0 ? taken : next;
  const other = edge === taken ? next : taken;
  if (edge.role !== Role.Edge || !mayRunEarly(fn, edge.laneMoves, block, edge, other)) return;
  // Only a uniform branch leads straight to both of its lanes' successors.
  const isUniform = block.laneSuccs.includes(edge) && block.laneSuccs.includes(other) && block.laneMoves.length === 0;
  const end = endOf(block, Bank.Vector);
  if (!isUniform || edge.insts.some(({ kind }) => kind !== Kind.LaneEnd) || insts[end]?.args.length !== 0) return;
  if (insts.slice(end).some((inst) => reads(inst, Bank.Vector))) return;
  insts.splice(end, 0, copyOf(fn, block, edge.laneMoves));
  edge.laneMoves = listOf();
}

/** Whether the moves on the way to `target` are few, and overwrite nothing that `other` needs. */
function mayRunEarly(fn: MachineFunction, moves: Move[], block: Block, target: Block, other: Block): boolean {
  if (moves.length === 0 || moves.length > MOST_EARLY_MOVES || target.loopDepth < block.loopDepth) return false;
  if (other.wavePreds.length > 1 || other.phis.length > 0) return false;
  const needed = fn.entryRegistersOf(other);
  return moves.every(({ to }) => (to < Reg.VccLo || to >= Reg.V0) && !needed.includes(to));
}

const reads = ({ args }: Inst, bank: Bank): boolean => args.some((arg) => arg.bank === bank);

function resolve(fn: MachineFunction, block: Block, bank: Bank): void {
  const preds = block.preds(bank);
  for (let edge = 0; edge < preds.length; edge++) {
    const moves = movesOnEdge(fn, block, bank, edge);
    if (moves.length === 0) continue;
    if (bank === Bank.Vector) preds[edge].laneMoves = moves;
    else preds[edge].waveMoves = moves;
  }
}

function movesOnEdge(fn: MachineFunction, block: Block, bank: Bank, edge: number): Move[] {
  const { liveRegisters } = fn;
  const { liveOut, firstExit } = block.preds(bank)[edge];
  const present = fn.stamp();
  for (let index = 0; index < liveOut.length; index++) {
    liveOut[index].reg = liveRegisters[firstExit + index];
    liveOut[index].mark = present;
  }
  let moves: Move[] = listOf();
  for (let index = 0; index < block.liveIn.length; index++) {
    const value = block.liveIn[index];
    const to = liveRegisters[block.firstEntry + index];
    if (to !== value.reg && value.bank === bank && value.mark === present && to >= 0) {
      moves = appended(moves, { to, from: value.reg, value });
    }
  }
  for (const phi of block.phis) {
    if (phi.dst!.bank !== bank) continue;
    const value = phi.args[edge];
    const to = codeOf(phi.dstOperand);
    if (value.mark === present && to !== value.reg) moves = appended(moves, { to, from: value.reg, value });
  }
  return moves;
}
