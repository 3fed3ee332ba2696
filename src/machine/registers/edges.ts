// Finds the moves that each edge needs, for its phis and for values that its two ends keep in different registers.
import { codeOf } from "../../isa/operand.ts";
import { Bank, type Block, type MachineFunction, type Move } from "../mir.ts";

export function resolveEdges(fn: MachineFunction): void {
  for (const block of fn.blocks) {
    for (const bank of [Bank.Scalar, Bank.Vector]) {
      const preds = block.preds(bank);
      if (preds.length < 2 && block.phis.length === 0) continue;
      for (let edge = 0; edge < preds.length; edge++) {
        const moves = movesOnEdge(fn, block, bank, edge);
        if (moves.length === 0) continue;
        if (bank === Bank.Vector) preds[edge].laneMoves = moves;
        else preds[edge].waveMoves = moves;
      }
    }
  }
}

function movesOnEdge(fn: MachineFunction, block: Block, bank: Bank, edge: number): Move[] {
  const pred = block.preds(bank)[edge];
  const present = fn.stamp();
  for (let index = 0; index < pred.liveOut.length; index++) {
    pred.liveOut[index].reg = pred.exitRegisters[index];
    pred.liveOut[index].mark = present;
  }
  const moves: Move[] = [];
  for (let index = 0; index < block.liveIn.length; index++) {
    const value = block.liveIn[index];
    const to = block.entryRegisters[index];
    if (value.bank === bank && value.mark === present && to >= 0 && to !== value.reg) {
      moves.push({ to, from: value.reg, value });
    }
  }
  for (const phi of block.phis) {
    if (phi.dst!.bank !== bank) continue;
    const value = phi.args[edge];
    const to = codeOf(phi.dstOperand);
    if (value.mark === present && to !== value.reg) moves.push({ to, from: value.reg, value });
  }
  return moves;
}
