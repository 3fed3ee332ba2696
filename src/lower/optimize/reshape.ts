// Changes to control flow that are made while variables are still in allocas, when they need no new phis.

import { readsOtherLanes } from "../../analysis/invariance.ts";
import type { Block, Body, Cycle, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { AtomicOp, atomicOpOf, Op } from "../../ir/ops.ts";
import { listOf } from "../../lists.ts";
import { reorder } from "../control-flow.ts";
import { isPlainAccess } from "../effects.ts";
import { isConstant } from "../values.ts";
import { takenSuccessor } from "./constants.ts";
import { Copier } from "./copier.ts";
import { intrinsicName } from "./stack-objects.ts";

const LONGEST_TEST = 24;

function startsWithTest(cycle: Cycle): boolean {
  const { preds, succs, phis, values, terminator } = cycle.header;
  if (cycle.irreducible || phis.length > 0 || terminator.op !== Op.Branch || values.length > LONGEST_TEST) return false;
  const inside = succs.filter((succ) => cycle.contains(succ));
  if (inside.length !== 1 || inside[0].preds.length > 1) return false;
  const isPlain = values.every(({ op }) => op < Op.Alloca || op === Op.Load || op === Op.Store || op === Op.Branch);
  return isPlain && preds.filter((pred) => !cycle.contains(pred)).length === 1;
}

/** By block index, whether a value of that block is used in another or by a phi. */
function findExporters({ blocks }: Body): boolean[] {
  const exports = blocks.map(() => false);
  for (const block of blocks) {
    for (const { args } of block.phis)
      for (const { block: home } of args) if (home !== null) exports[home.index] = true;
    for (const { args } of block.values) {
      for (const { block: home } of args) if (home !== null && home !== block) exports[home.index] = true;
    }
  }
  return exports;
}

/** Tells `target` of an edge from `pred`, which brings what the one from `model` does. */
function addEdgeLike(model: Block, pred: Block, target: Block): void {
  const edge = target.phis.length > 0 ? target.preds.indexOf(model) : -1;
  target.preds.push(pred);
  for (const { args } of target.phis) args.push(args[edge]);
}

function guard(body: Body, header: Block, entry: Block): void {
  const copier = new Copier(body, false);
  const [copy] = copier.copy([header]);
  copier.release();
  header.preds = header.preds.filter((pred) => pred !== entry);
  copy.preds = [entry];
  entry.succs[entry.succs.indexOf(header)] = copy;
  for (const succ of copy.succs) addEdgeLike(header, copy, succ);
}

/** Moves the test of a `while` or `for` loop to its end, which saves each trip a branch. A copy of it guards the loop. */
export function rotateLoops(body: Body): void {
  const cycles = body.cycles.filter(startsWithTest);
  if (cycles.length === 0) return;
  const exports = findExporters(body);
  const entryOf = (cycle: Cycle) => cycle.header.preds.find((pred) => !cycle.contains(pred))!;
  // An entry that branches may be the test of another loop, which is about to be copied.
  const chosen = cycles.filter((cycle) => !exports[cycle.header.index] && entryOf(cycle).succs.length === 1);
  const entries = chosen.map(entryOf);
  for (const [i, { header }] of chosen.entries()) guard(body, header, entries[i]);
  reorder(body);
}

/** How many nested scopes one jump is followed out of. */
const MAX_SCOPES = 16;

/** It matters which lanes run it together, or it may be part of a lock. */
function dependsOnConvergence({ op, data, args, imm2 }: Value): boolean {
  if (op === Op.AtomicRmw) return atomicOpOf(imm2) === AtomicOp.Xchg;
  if (op === Op.Intrinsic) return args.length > 0 && readsOtherLanes(data as Intrinsic);
  return op === Op.Call || op === Op.InlineAsm || op === Op.CmpXchg;
}

/** Where a block that does nothing else sends what comes to it after `store`, or null. */
function exitAfter(store: Value, block: Block): Block | null {
  const { phis, values, terminator, succs, cycle } = block;
  if (phis.length > 0 || cycle?.header === block || values.length > LONGEST_TEST) return null;
  const work = values.filter((value) => !intrinsicName(value).startsWith("lifetime."));
  if (terminator.op === Op.Jump) return work.length === 1 ? succs[0] : null;
  const [load] = work;
  const [stored, slot] = store.args;
  if (terminator.op !== Op.Switch || work.length !== 2 || terminator.args[0] !== load) return null;
  const readsSlot = load.op === Op.Load && isPlainAccess(load) && load.args[0] === slot && load.type === stored.type;
  return readsSlot ? takenSuccessor(block, stored) : null;
}

/** The store of a constant to an alloca that a block ends with, before its jump; or null. */
function finalStore({ values, terminator }: Block): Value | null {
  const store = values.at(-2);
  if (terminator.op !== Op.Jump || store?.op !== Op.Store || !isPlainAccess(store)) return null;
  return isConstant(store.args[0]) && store.args[1].op === Op.Alloca ? store : null;
}

/**
 * For a `break`, `continue` or `return`, clang stores a number, jumps to the end of the scope and switches on that
 * number there. This takes the jump straight to its target.
 */
export function threadScopeExits(body: Body): void {
  const { blocks } = body;
  if (!blocks.some(({ terminator }) => terminator.op === Op.Switch)) return;
  const exports = findExporters(body);
  // What comes before a `break` ends up outside its cycle, where it runs with other lanes.
  const keepsCycles = blocks.some(({ values }) => values.some(dependsOnConvergence));
  const bypassed = new Set<Block>();
  for (const block of blocks) {
    const store = finalStore(block);
    if (store === null || (keepsCycles && block.cycle !== null)) continue;
    let [last, target] = [block, block.succs[0]];
    for (let scope = 0; scope < MAX_SCOPES && !exports[target.index]; scope++) {
      const next = exitAfter(store, target);
      if (next === null) break;
      [last, target] = [target, next];
    }
    if (last === block || target === block.succs[0]) continue;
    bypassed.add(block.succs[0]);
    addEdgeLike(last, block, target);
    block.succs = listOf(target);
  }
  for (const block of bypassed) block.preds = block.preds.filter(({ succs }) => succs.includes(block));
  if (bypassed.size > 0) reorder(body);
}
