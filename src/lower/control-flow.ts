// Gives the graph the shape that selection expects: one return, and a preheader and a latch for each cycle.

import { orderBlocks } from "../analysis/cycles.ts";
import { findDominators } from "../analysis/dominators.ts";
import { Block, type Body, type Cycle, NO_ARGS, type Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { I32, VOID } from "../ir/types.ts";
import { listOf, mapped } from "../lists.ts";
import { isDeadEnd } from "./switches.ts";
import { isSame } from "./values.ts";

function addTo(block: Block, list: Value[], value: Value): Value {
  value.block = block;
  list.push(value);
  return value;
}

function becomeJump(block: Block, target: Block): void {
  block.terminator.op = Op.Jump;
  block.terminator.args = NO_ARGS;
  block.succs = listOf(target);
}

function removeEdge(from: Block, to: Block): void {
  const at = to.preds.lastIndexOf(from);
  to.preds.splice(at, 1);
  for (const phi of to.phis) phi.args.splice(at, 1);
}

/** Turns branches that can go only one way into jumps. */
function foldBranches(body: Body): boolean {
  let changed = false;
  for (const block of body.blocks) {
    const { terminator, succs } = block;
    if (terminator.op !== Op.Branch) continue;
    const condition = terminator.args[0];
    let kept: number;
    if (condition.op === Op.Constant) kept = 1 - condition.imm;
    else if (succs[0] === succs[1] || condition.op === Op.Undef || isDeadEnd(succs[1])) kept = 0;
    else if (isDeadEnd(succs[0])) kept = 1;
    else continue;
    removeEdge(block, succs[1 - kept]);
    becomeJump(block, succs[kept]);
    changed = true;
  }
  return changed;
}

/** A value for the inputs of some edges into `block`: a phi there unless they agree. */
function merge(body: Body, block: Block, inputs: Value[]): Value {
  if (inputs.every((input) => isSame(input, inputs[0]))) return inputs[0];
  return addTo(block, block.phis, body.create(Op.Phi, inputs[0].type, inputs, block.position));
}

function mergeExits(body: Body): boolean {
  const exits = body.blocks.filter((block) => block.succs.length === 0);
  if (exits.length === 1 && exits[0].terminator.op === Op.Return) return false;
  const model = exits.find((block) => block.terminator.op === Op.Return)?.terminator;
  const exit = new Block(body.blocks.length, model?.position ?? body.symbol.position);
  const pieceOf = ({ terminator }: Block, i: number) => terminator.args[i] ?? body.create(Op.Undef, I32, NO_ARGS, 0);
  const inputsOf = (i: number) => exits.map((block) => pieceOf(block, i));
  const pieces = model?.args.map((_, i) => merge(body, exit, inputsOf(i))) ?? NO_ARGS;
  addTo(exit, exit.values, body.create(Op.Return, VOID, pieces, exit.position));
  for (const block of exits) becomeJump(block, exit);
  exit.preds = exits;
  body.blocks.push(exit);
  return true;
}

/** Orders the blocks and finds their dominators, after a change to the graph. */
export function reorder(body: Body): void {
  orderBlocks(body);
  findDominators(body);
}

/** Appends a block's one successor, which has no other predecessor. */
export function absorbSuccessor(block: Block): void {
  const next = block.succs[0];
  for (const phi of next.phis) phi.replacement = phi.args[0];
  block.values.pop();
  for (const value of next.values) addTo(block, block.values, value);
  block.succs = next.succs;
  for (const succ of next.succs) succ.preds[succ.preds.indexOf(next)] = block;
  next.succs = listOf();
}

/** Joins each block to a successor that has no other predecessor. */
export function mergeChains(body: Body): boolean {
  let changed = false;
  for (const block of body.blocks) {
    while (block.succs.length === 1 && block.succs[0].preds.length === 1) {
      absorbSuccessor(block);
      changed = true;
    }
  }
  return changed;
}

/** One block through which the chosen edges reach a header, and the phi inputs that it brings. */
function gather(body: Body, header: Block, edges: number[], isFit: (pred: Block) => boolean): [Block, Value[]] {
  const first = header.preds[edges[0]];
  if (edges.length === 1 && first.succs.length === 1 && isFit(first)) {
    return [first, mapped(header.phis, (phi) => phi.args[edges[0]])];
  }
  const block = new Block(-1, header.position);
  addTo(block, block.values, body.create(Op.Jump, VOID, NO_ARGS, first.terminator.position));
  block.succs = listOf(header);
  block.preds = mapped(edges, (edge) => header.preds[edge]);
  for (const pred of block.preds) pred.succs[pred.succs.indexOf(header)] = block;
  const inputsOf = (phi: Value) => mapped(edges, (edge) => phi.args[edge]);
  return [block, mapped(header.phis, (phi) => merge(body, block, inputsOf(phi)))];
}

/** Gives the preheader and the latch. A new one has index -1. */
function shapeCycle(body: Body, cycle: Cycle): [Block, Block] {
  const { header } = cycle;
  const entries: number[] = [];
  const backEdges: number[] = [];
  for (let i = 0; i < header.preds.length; i++) (cycle.contains(header.preds[i]) ? backEdges : entries).push(i);
  const [preheader, initial] = gather(body, header, entries, (pred) => pred.index === header.index - 1);
  const [latch, next] = gather(body, header, backEdges, (pred) => pred === cycle.last);
  header.preds = [preheader, latch];
  for (let i = 0; i < header.phis.length; i++) header.phis[i].args = [initial[i], next[i]];
  return [preheader, latch];
}

function shapeCycles(body: Body): boolean {
  const { blocks } = body;
  const shapes = body.cycles.map((cycle) => shapeCycle(body, cycle));
  const order: Block[] = listOf();
  const open: number[] = [];
  let next = 0;
  for (const block of blocks) {
    if (block.cycle?.header === block) {
      while (body.cycles[next] !== block.cycle) next++;
      const [preheader] = shapes[next];
      open.push(next);
      preheader.cycle = block.cycle.parent;
      if (preheader.index < 0) order.push(preheader);
    }
    order.push(block);
    while (open.length > 0 && body.cycles[open[open.length - 1]].last === block) {
      const at = open.pop()!;
      const [, latch] = shapes[at];
      latch.cycle = body.cycles[at];
      body.cycles[at].last = latch;
      if (latch.index < 0) order.push(latch);
    }
  }
  for (let i = 0; i < order.length; i++) order[i].index = i;
  body.blocks = order;
  return order.length > blocks.length;
}

export function shapeControlFlow(body: Body): void {
  if (body.blocks.length === 1 && body.blocks[0].terminator.op === Op.Return) return;
  let changed = foldBranches(body);
  if (changed) orderBlocks(body);
  const hasNewExit = mergeExits(body);
  const exit = body.blocks[body.blocks.length - 1];
  const isExitUnreached = hasNewExit && exit.preds.length === 0;
  if (mergeChains(body) || hasNewExit) {
    orderBlocks(body);
    changed = true;
  }
  if (body.cycles.length > 0 && shapeCycles(body)) changed = true;
  if (changed) findDominators(body);
  if (isExitUnreached) exit.index = body.blocks.push(exit) - 1;
}
