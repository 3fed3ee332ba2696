// Turns parallel moves into a sequence that reads each register before it is overwritten.

import { NONE, type Operand, operand, Reg } from "../../isa/operand.ts";
import { sortShort } from "../../lists.ts";
import { Bank, type Block, type Move } from "../mir.ts";
import { V } from "../mnemonics.ts";
import type { Writer } from "./writer.ts";

/** By `Reg` code: the move that still has to write it, and how many moves still have to read it. */
const writers: (Move | null)[] = new Array(Reg.A0 + 256).fill(null);
const readers = new Int32Array(Reg.A0 + 256);

/** The moves in a safe order. From `firstSwap` on, each exchanges its two registers. */
function order(moves: Move[]): { steps: Move[]; firstSwap: number } {
  const pending = moves.filter((move) => move.to !== move.from);
  if (pending.length < 2) return { steps: pending, firstSwap: 1 };
  for (const move of sortShort(pending, (a, b) => a.to - b.to)) {
    writers[move.to] = move;
    if (move.from >= 0) readers[move.from]++;
  }
  const steps: Move[] = [];
  const finish = (step: Move): Move | null => {
    writers[step.to] = null;
    if (step.from < 0) return null;
    readers[step.from]--;
    return writers[step.from];
  };
  for (const { to } of pending) {
    // Each move that is done may free its source for the move into that.
    for (let step = writers[to]; step !== null && readers[step.to] === 0; step = finish(step)) steps.push(step);
  }
  // Only cycles are left. Each swap finishes one move, and passes the first register's old value along.
  const firstSwap = steps.length;
  for (const { to } of pending) {
    for (let step = writers[to]; step !== null; step = finish(step)) if (step.from !== to) steps.push(step);
  }
  return { steps, firstSwap };
}

/** Copies between any two VGPRs or AGPRs. */
export function moveVector(w: Writer, to: number, from: number): void {
  const id = to < Reg.A0 ? V.accvgpr_read_b32 : from < Reg.A0 ? V.accvgpr_write_b32 : V.accvgpr_mov_b32;
  if (to < Reg.A0 && from < Reg.A0) {
    w.put(V.mov_b32, operand(to), [operand(from)]);
  } else if (w.target.opcode(id) !== undefined) {
    w.put(id, operand(to), [operand(from)]);
  } else {
    moveVector(w, w.frame.transit, from);
    moveVector(w, to, w.frame.transit);
  }
}

function swapAgprs(w: Writer, a: number, b: number): void {
  const { transit } = w.frame;
  moveVector(w, transit, a);
  if (w.target.opcode(V.accvgpr_mov_b32) !== undefined) {
    moveVector(w, a, b);
  } else {
    moveVector(w, transit + 1, b);
    moveVector(w, a, transit + 1);
  }
  moveVector(w, b, transit);
}

function emitStep(w: Writer, { to, from, value }: Move, swaps: boolean): void {
  const [destination, source] = [operand(to), from < 0 ? NONE : operand(from)];
  if (to < Reg.V0 && swaps) {
    w.moveScalar(w.spare() & 0xfff, destination);
    w.moveScalar(to, source);
    w.moveScalar(from, w.spare());
  } else if (to < Reg.V0) {
    w.moveScalar(to, source, value.low);
  } else if (!swaps) {
    if (value.bank === Bank.Constant) w.putWith(V.mov_b32, destination, [NONE], value.low);
    else moveVector(w, to, from);
  } else if (to >= Reg.A0) {
    swapAgprs(w, to, from);
  } else if (w.target.opcode(V.swap_b32) !== undefined) {
    w.put(V.swap_b32, destination, [source, destination]);
  } else {
    for (const changed of [destination, source, destination]) w.put(V.xor_b32, changed, [destination, source]);
  }
}

export function emitMoves(w: Writer, moves: Move[]): void {
  if (moves.length === 0) return;
  const { steps, firstSwap } = order(moves);
  for (let index = 0; index < steps.length; index++) emitStep(w, steps[index], index >= firstSwap);
}

/** Moves for the lanes that a divergent branch sends to its far block. The others must keep what they need. */
export function emitFarMoves(w: Writer, block: Block, condition: Operand): void {
  const kept = new Set(w.fn.entryRegistersOf(block.laneSuccs[0]));
  const { steps, firstSwap } = order(block.laneMoves);
  const needsExec = ({ to, from }: Move, index: number): boolean =>
    index >= firstSwap ? kept.has(to) || kept.has(from) : to >= Reg.A0 && kept.has(to);
  if (steps.some(needsExec)) {
    const saved = w.spare(w.target.maskDwords);
    w.put(w.ops.mov, saved, [w.exec]);
    w.put(block.conditionIsFar ? w.ops.and : w.ops.andNot, w.exec, [w.exec, condition]);
    emitMoves(w, block.laneMoves);
    w.put(w.ops.mov, w.exec, [saved]);
    return;
  }
  for (const [index, step] of steps.entries()) {
    const [near, far] = [operand(step.to), operand(step.from)];
    if (!kept.has(step.to)) emitStep(w, step, index >= firstSwap);
    else w.put(V.cndmask_b32, near, block.conditionIsFar ? [near, far, condition] : [far, near, condition]);
  }
}
