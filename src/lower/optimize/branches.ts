// Front ends branch for every `?:`, `&&` and short `if`. Running a few instructions in all lanes costs less.

import { type Block, type Body, NO_ARGS, type Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { I1, TypeKind } from "../../ir/types.ts";
import { sameValue } from "../../ir/values.ts";
import { listOf } from "../../lists.ts";
import { absorbSuccessor, reorder } from "../control-flow.ts";
import { removeDeadCode } from "../dead-code.ts";
import { isMovable } from "../effects.ts";
import { isComposite } from "../values.ts";
import { costOf } from "./costs.ts";

/** The most that the arms of one branch may cost, and the selects in place of its phis. */
const ARM_BUDGET = 4;
const SELECT_BUDGET = 8;
/** In instructions, free ones included. */
const LONGEST_ARM = 16;

/** What it costs to run a successor of `head` whichever way that branches; Infinity if it can't be. */
function costOfArm(head: Block, arm: Block): number {
  if (arm.preds.length !== 1 || arm.phis.length > 0 || arm.cycle !== head.cycle) return Infinity;
  if (arm.values.length > LONGEST_ARM) return Infinity;
  let cost = 0;
  for (const value of arm.values) if (value !== arm.terminator) cost += isMovable(value) ? costOf(value) : Infinity;
  return cost;
}

/** Whether the inputs of two edges into a block can be chosen by selects. */
function canSelect(join: Block, first: Block, second: Block): boolean {
  const [one, other] = [join.preds.indexOf(first), join.preds.indexOf(second)];
  let cost = 0;
  for (const { args, type } of join.phis) {
    if (sameValue(args[one], args[other])) continue;
    cost += isComposite(type) || type.kind === TypeKind.Token ? Infinity : Math.ceil(type.bits / 32);
  }
  return cost <= SELECT_BUDGET;
}

function insertBeforeEnd(block: Block, value: Value): Value {
  value.block = block;
  block.values.splice(-1, 0, value);
  return value;
}

function addSelect(body: Body, head: Block, x: Value, y: Value): Value {
  const { args, position } = head.terminator;
  return sameValue(x, y) ? x : insertBeforeEnd(head, body.create(Op.Select, x.type, [args[0], x, y], position));
}

function emptyInto(head: Block, arm: Block): void {
  for (const value of arm.values.splice(0, arm.values.length - 1)) insertBeforeEnd(head, value);
  arm.preds = listOf();
  arm.succs = listOf();
}

/** One edge from `head` replaces those by which its true and its false side reach `join`. */
function mergeEdges(body: Body, head: Block, join: Block, sides: Block[]): void {
  const [kept, dropped] = sides.map((side) => join.preds.indexOf(side));
  for (const { args } of join.phis) {
    args[kept] = addSelect(body, head, args[kept], args[dropped]);
    args.splice(dropped, 1);
  }
  join.preds[kept] = head;
  join.preds.splice(dropped, 1);
  if (join.preds.length === 1) for (const phi of join.phis.splice(0)) phi.replacement = phi.args[0];
}

/** An `if` with one or two short arms becomes selects. */
function flattenIf(body: Body, head: Block): boolean {
  const { succs } = head;
  const sides = succs.map((succ) => (succ.succs.length === 1 && succ.preds.length === 1 ? succ : head));
  const [join, other] = sides.map((side, i) => (side === head ? succs[i] : side.succs[0]));
  const arms = sides.filter((side) => side !== head);
  const cost = arms.reduce((sum, arm) => sum + costOfArm(head, arm), 0);
  if (join !== other || cost > ARM_BUDGET || !canSelect(join, sides[0], sides[1])) return false;
  for (const arm of arms) emptyInto(head, arm);
  mergeEdges(body, head, join, sides);
  head.terminator.op = Op.Jump;
  head.terminator.args = NO_ARGS;
  head.succs = listOf(join);
  // Only a block that may yet be an arm is copied, which keeps a run of ifs linear.
  if (join.preds.length === 1 && join.values.length <= LONGEST_ARM) absorbSuccessor(head);
  return true;
}

/** The two branches of `a && b` or `a || b` become one. `side` is the successor that tests `b`. */
function joinTests(body: Body, head: Block, side: number): boolean {
  const test = head.succs[side];
  const shared = head.succs[1 - side];
  const { succs, terminator } = test;
  if (terminator.op !== Op.Branch || succs[0] === succs[1] || !succs.includes(shared)) return false;
  if (costOfArm(head, test) > ARM_BUDGET || !canSelect(shared, head, test)) return false;
  const inOrder = <T>(tested: T, skipped: T) => (side === 0 ? [tested, skipped] : [skipped, tested]);
  emptyInto(head, test);
  mergeEdges(body, head, shared, inOrder(test, head));
  const [x, y] = inOrder(terminator.args[0], body.constant(I1, Number(succs[0] === shared)));
  head.terminator.args = [addSelect(body, head, x, y)];
  head.succs = succs;
  const { preds } = succs[succs[0] === shared ? 1 : 0];
  preds[preds.indexOf(test)] = head;
  return true;
}

/** An empty arm becomes an edge. */
function skipEmptyArm(head: Block, side: number): boolean {
  const arm = head.succs[side];
  const [target] = arm.succs;
  if (arm.terminator.op !== Op.Jump || costOfArm(head, arm) > 0 || arm.values.length > 1) return false;
  if (head.succs.includes(target)) return false;
  head.succs[side] = target;
  target.preds[target.preds.indexOf(arm)] = head;
  emptyInto(head, arm);
  return true;
}

const shorten = (body: Body, head: Block): boolean =>
  joinTests(body, head, 0) ||
  joinTests(body, head, 1) ||
  flattenIf(body, head) ||
  skipEmptyArm(head, 0) ||
  skipEmptyArm(head, 1);

/** Finding an edge among this many takes too long. */
const MAX_PREDECESSORS = 64;

function isPlainBranch({ terminator, succs }: Block): boolean {
  if (terminator.op !== Op.Branch || succs.length !== 2 || succs[0] === succs[1]) return false;
  const isNarrow = ({ preds }: Block) => preds.length <= MAX_PREDECESSORS;
  return succs.every((succ) => isNarrow(succ) && (succ.succs.length > 1 || succ.succs.every(isNarrow)));
}

/** Later blocks go first, so that an inner `if` is flat by the time the one around it is tried. */
export function flattenBranches(body: Body): boolean {
  let changed = false;
  for (const head of body.blocks.toReversed()) {
    while (isPlainBranch(head) && shorten(body, head)) changed = true;
  }
  if (!changed) return false;
  reorder(body);
  removeDeadCode(body);
  return true;
}
