// Ends a block after each kill or demote, since the wave may have no lanes left to run what follows.

import { findDominators } from "../analysis/dominators.ts";
import { Block, type Body, LaneLoss, NO_ARGS, type Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { Op } from "../ir/ops.ts";
import { VOID } from "../ir/types.ts";
import { listOf } from "../lists.ts";

function lossOf({ op, data }: Value): LaneLoss {
  const name = op === Op.Intrinsic ? (data as Intrinsic).name : "";
  if (name === "amdgcn.kill") return LaneLoss.Kill;
  return name === "amdgcn.wqm.demote" ? LaneLoss.Demote : LaneLoss.None;
}

export function splitAtKills(body: Body): void {
  if (!body.losesLanes) return;
  const order: Block[] = listOf();
  for (const block of body.blocks) split(body, block, order);
  for (const [index, block] of order.entries()) block.index = index;
  const exit = order[order.length - 1];
  body.blocks = exit.index > 0 && exit.preds.length === 0 ? order.slice(0, -1) : order;
  findDominators(body);
  body.blocks = order;
}

function split(body: Body, first: Block, order: Block[]): void {
  const { values, succs } = first;
  let block = first;
  block.values = listOf();
  order.push(block);
  for (const value of values) {
    value.block = block;
    block.values.push(value);
    block.loss = lossOf(value);
    if (block.loss === LaneLoss.None) continue;
    const jump = body.create(Op.Jump, VOID, NO_ARGS, value.position);
    jump.block = block;
    block.values.push(jump);
    const rest = new Block(-1, value.position);
    rest.cycle = block.cycle;
    rest.preds = [block];
    block.succs = listOf(rest);
    order.push(rest);
    block = rest;
  }
  if (block === first) return;
  block.succs = succs;
  for (const succ of succs) succ.preds[succ.preds.indexOf(first)] = block;
  for (let cycle = first.cycle; cycle?.last === first; cycle = cycle.parent) cycle.last = block;
}
