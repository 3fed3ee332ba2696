// Moves the test of a `while` or `for` loop to its end, which saves each trip a branch. A copy of it guards the loop.
import type { Block, Body, Cycle } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { reorder } from "../control-flow.ts";
import { Copier } from "./copier.ts";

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

function guard(body: Body, header: Block, entry: Block): void {
  const copier = new Copier(body, false);
  const [copy] = copier.copy([header]);
  copier.release();
  header.preds = header.preds.filter((pred) => pred !== entry);
  copy.preds = [entry];
  entry.succs[entry.succs.indexOf(header)] = copy;
  for (const succ of copy.succs) {
    const edge = succ.preds.indexOf(header);
    succ.preds.push(copy);
    for (const { args } of succ.phis) args.push(args[edge]);
  }
}

/** It runs while variables are still in allocas, when a test can be copied with no new phis. */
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
