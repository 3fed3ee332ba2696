// Turns parallel moves into a sequence that reads each register before it is overwritten.
import { NONE, type Operand, operand, Reg } from "../../isa/operand.ts";
import { Bank, type Block, type Move } from "../mir.ts";
import { V } from "../mnemonics.ts";
import type { Writer } from "./writer.ts";

interface Step extends Move {
  /** The two registers exchange their values. */
  swaps: boolean;
}

const stepOf = ({ to, from, value }: Move, swaps = false): Step => ({ to, from, value, swaps });

function order(moves: Move[]): Step[] {
  if (moves.length === 1) return moves[0].to === moves[0].from ? [] : [stepOf(moves[0])];
  const pending = new Map(moves.filter((move) => move.to !== move.from).map((move) => [move.to, stepOf(move)]));
  const readers = new Map<number, number>();
  for (const { from } of pending.values()) readers.set(from, (readers.get(from) ?? 0) + 1);
  const steps: Step[] = [];
  for (const to of [...pending.keys()].sort((a, b) => a - b)) {
    // Each move that is done may free its source for the move into that.
    for (let step = pending.get(to); step !== undefined && !readers.get(step.to); step = pending.get(step.from)) {
      steps.push(step);
      pending.delete(step.to);
      readers.set(step.from, readers.get(step.from)! - 1);
    }
  }
  // Only cycles are left. Each swap finishes one move, and passes the first register's old value along.
  for (const first of pending.values()) {
    for (let step = first; step.from !== first.to; step = pending.get(step.from)!) {
      steps.push(stepOf(step, true));
      pending.delete(step.to);
    }
    for (const step of pending.values()) if (step.from === first.to) pending.delete(step.to);
  }
  return steps;
}

function emitStep(w: Writer, { to, from, value, swaps }: Step): void {
  const [destination, source] = [operand(to), from < 0 ? NONE : operand(from)];
  if (to < Reg.V0 && swaps) {
    w.moveScalar(w.spare() & 0xfff, destination);
    w.moveScalar(to, source);
    w.moveScalar(from, w.spare());
  } else if (to < Reg.V0) {
    w.moveScalar(to, source, value.low);
  } else if (!swaps) {
    if (value.bank === Bank.Constant) w.putWith(V.mov_b32, destination, [NONE], value.low);
    else w.put(V.mov_b32, destination, [source]);
  } else if (w.target.opcode(V.swap_b32) !== undefined) {
    w.put(V.swap_b32, destination, [source, destination]);
  } else {
    for (const changed of [destination, source, destination]) w.put(V.xor_b32, changed, [destination, source]);
  }
}

export function emitMoves(w: Writer, moves: Move[]): void {
  if (moves.length > 0) for (const step of order(moves)) emitStep(w, step);
}

/** Moves for the lanes that a divergent branch sends to its far block. The others must keep what they need. */
export function emitFarMoves(w: Writer, block: Block, condition: Operand): void {
  const kept = new Set(block.laneSuccs[0].entryRegisters);
  const steps = order(block.laneMoves);
  if (steps.some((step) => step.swaps && (kept.has(step.to) || kept.has(step.from)))) {
    const saved = w.spare(w.target.maskDwords);
    w.put(w.ops.mov, saved, [w.exec]);
    w.put(block.conditionIsFar ? w.ops.and : w.ops.andNot, w.exec, [w.exec, condition]);
    for (const step of steps) emitStep(w, step);
    w.put(w.ops.mov, w.exec, [saved]);
    return;
  }
  for (const step of steps) {
    const [near, far] = [operand(step.to), operand(step.from)];
    if (!kept.has(step.to)) emitStep(w, step);
    else w.put(V.cndmask_b32, near, block.conditionIsFar ? [near, far, condition] : [far, near, condition]);
  }
}
