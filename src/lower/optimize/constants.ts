// Follows integer constants through a body before it is legalized, and drops the branches that they rule out.

import { orderBlocks } from "../../analysis/cycles.ts";
import { findDominators } from "../../analysis/dominators.ts";
import { type Block, type Body, NO_ARGS, type Value } from "../../ir/body.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { sameValue } from "../../ir/values.ts";
import { listOf, mapped } from "../../lists.ts";
import { mergeChains } from "../control-flow.ts";
import { current, removeDeadCode } from "../dead-code.ts";
import { evaluate } from "../evaluate.ts";
import { isConstant } from "../values.ts";
import { evaluateLoad } from "./constant-memory.ts";
import { evaluateLaunchFact } from "./launch-facts.ts";

/** Where a branch or a switch goes for a constant. */
export function takenSuccessor({ terminator: { op, args }, succs }: Block, condition: Value): Block {
  const matches = (arg: Value, i: number) => i > 0 && sameValue(arg, condition);
  return succs[op === Op.Branch ? 1 - condition.imm : Math.max(args.findIndex(matches), 0)];
}

/** Goes through blocks in order, and knows which of their edges can be taken. */
export class Propagation {
  private readonly body: Body;
  private readonly module: Module;
  private readonly known: (value: Value) => Value;
  /** For each block that was reached, the one successor that it can go to, or null for any. */
  private readonly taken = new Map<Block, Block | null>();

  /** `known` gives what is known to stand for a value. */
  constructor(body: Body, module: Module, known: (value: Value) => Value) {
    this.module = module;
    this.body = body;
    this.known = known;
  }

  isLive(from: Block, to: Block): boolean {
    const taken = this.taken.get(from);
    return taken === null || taken === to;
  }

  /** The one input that a phi can get by the edges seen so far, or null. */
  inputOf(phi: Value): Value | null {
    const block = phi.block!;
    let only: Value | null = null;
    for (let i = 0; i < phi.args.length; i++) {
      if (!this.isLive(block.preds[i], block)) continue;
      const input = this.known(phi.args[i]);
      if (only !== null && !sameValue(only, input)) return null;
      only = input;
    }
    return only;
  }

  private resultOf(value: Value): Value | null {
    const { body, module, known } = this;
    const fact = value.op === Op.Load || value.op === Op.ICmp ? evaluateLaunchFact(body, module, value, known) : null;
    if (fact !== null) return fact;
    if (value.op === Op.Load) return evaluateLoad(body, module, value, known);
    const mayFold = value.op > Op.Phi && value.op < Op.Alloca && isConstant(known(value.args[0]));
    return mayFold ? evaluate(body, value, mapped(value.args, known)) : null;
  }

  /** Tells `found` each value of a block that another stands for. Gives the one successor it can go to, or null. */
  visit(block: Block, found: (value: Value, result: Value | null) => void): Block | null {
    if (block.cycle?.header !== block) for (const phi of block.phis) found(phi, this.inputOf(phi));
    for (const value of block.values) found(value, this.resultOf(value));
    const { op, args } = block.terminator;
    const condition = op === Op.Branch || op === Op.Switch ? this.known(args[0]) : null;
    const taken = condition !== null && isConstant(condition) ? takenSuccessor(block, condition) : null;
    this.taken.set(block, taken);
    return taken;
  }

  /** Holds only without irreducible cycles, whose blocks may be reached by way of later ones alone. */
  reaches(block: Block): boolean {
    return block.preds.some((pred) => this.isLive(pred, block));
  }
}

function jumpTo(block: Block, target: Block): void {
  const others = block.succs.toSpliced(block.succs.indexOf(target), 1);
  for (const succ of others) {
    const at = succ.preds.lastIndexOf(block);
    succ.preds.splice(at, 1);
    for (const phi of succ.phis) phi.args.splice(at, 1);
  }
  block.succs = listOf(target);
  block.terminator.op = Op.Jump;
  block.terminator.args = NO_ARGS;
}

export function propagateConstants(body: Body, module: Module): void {
  const propagation = new Propagation(body, module, current);
  const replace = (value: Value, result: Value | null) => {
    value.replacement = result;
  };
  const hasSideEntries = body.cycles.some((cycle) => cycle.irreducible);
  for (const block of body.blocks) {
    if (block.index > 0 && !hasSideEntries && !propagation.reaches(block)) continue;
    const taken = propagation.visit(block, replace);
    if (taken !== null) jumpTo(block, taken);
  }
  orderBlocks(body);
  if (mergeChains(body)) orderBlocks(body);
  findDominators(body);
  removeDeadCode(body);
}
