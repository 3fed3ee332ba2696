// Moves pure instructions to where they run less often: out of cycles, and into the branch that uses them.

import { IntTable } from "../../analysis/int-table.ts";
import type { Block, Body, Cycle, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { I1 } from "../../ir/types.ts";
import { truncate } from "../../lists.ts";
import { isMovable } from "../effects.ts";
import { dwordCount, isConstant } from "../values.ts";
import { InvariantLoads } from "./invariant-loads.ts";

/** Makes no instruction of its own, so moving it alone would only hold a register for longer. */
function isFree({ op, args }: Value): boolean {
  switch (op) {
    case Op.BitCast:
    case Op.Trunc:
    case Op.PtrToInt:
    case Op.IntToPtr:
    case Op.ExtractElement:
    case Op.Aggregate:
    case Op.FNeg:
    case Op.FAbs:
      return true;
    case Op.PtrAdd:
      return isConstant(args[1]);
    default:
      return args.length === 0;
  }
}

const table = new IntTable();

/** Drops what has moved to another block. */
function keepOwn(block: Block): void {
  const { values } = block;
  let kept = 0;
  for (let i = 0; i < values.length; i++) if (values[i].block === block) values[kept++] = values[i];
  truncate(values, kept);
}

/** Takes along the free instructions that it needs. */
function hoistOutOf(cycle: Cycle, value: Value): void {
  for (const arg of value.args) if (arg.block !== null && cycle.contains(arg.block)) hoistOutOf(cycle, arg);
  const preheader = cycle.header.preds[0];
  const { values } = preheader;
  value.block = preheader;
  values.push(values[values.length - 1]);
  values[values.length - 2] = value;
}

/** What leaves a cycle holds its registers throughout it. Past this many, the rest is computed on each trip. */
const HOISTED_REGISTERS = 16;
/** For a test that not every trip makes: a lane mask takes as long to restore from a spill as to compute again. */
const RARE_TEST_REGISTERS = 6;

const heldTable = new IntTable();
const unusedTable = new IntTable();

/** The outermost cycle around `block` that begins after the block with index `bound`, or null. */
function cycleAfter(block: Block, bound: number): Cycle | null {
  let outermost: Cycle | null = null;
  // The preheader of an irreducible cycle is not the only way in.
  for (
    let cycle = block.cycle;
    cycle !== null && !cycle.irreducible && cycle.header.index > bound;
    cycle = cycle.parent
  ) {
    outermost = cycle;
  }
  return outermost;
}

/** The registers that hoisting adds: its own, less those of hoisted operands that it is the first to use. */
function addedRegisters({ type, args }: Value, unused: Int32Array): number {
  let added = dwordCount(type);
  for (const { id } of args) added -= unused[id];
  return added;
}

export function hoistInvariants(body: Body): void {
  if (body.cycles.length === 0) return;
  // For each value, the index of the earliest block that could hold it.
  const earliest = table.filled(body.valueCount, 0);
  // By the index of a header, the registers of what has left its cycle; by id, those of a hoisted value not used yet.
  const held = heldTable.filled(body.blocks.length, 0);
  const unused = unusedTable.filled(body.valueCount, 0);
  // An optimizer has moved the loads that can be.
  const loads = body.isUnoptimized ? new InvariantLoads(body) : null;
  let hasMoved = false;
  for (const block of body.blocks) {
    for (const phi of block.phis) earliest[phi.id] = block.index;
    for (const value of block.values) {
      earliest[value.id] = block.index;
      if (block.cycle === null) continue;
      const { args } = value;
      let bound = isMovable(value) ? 0 : (loads?.boundOf(value) ?? block.index);
      for (let i = 0; i < args.length; i++) bound = Math.max(bound, earliest[args[i].id]);
      const left = cycleAfter(block, bound);
      if (left === null) continue;
      if (!isFree(value)) {
        const registers = held[left.header.index] + addedRegisters(value, unused);
        const isRareTest = value.type === I1 && !block.dominates(block.cycle.last);
        if (registers > (isRareTest ? RARE_TEST_REGISTERS : HOISTED_REGISTERS)) continue;
        held[left.header.index] = registers;
        for (const { id } of args) unused[id] = 0;
        unused[value.id] = dwordCount(value.type);
        hoistOutOf(left, value);
        hasMoved = true;
      }
      earliest[value.id] = left.header.index - 1;
    }
  }
  if (hasMoved) for (const block of body.blocks) if (block.cycle !== null) keepOwn(block);
}

/** How far up the dominator tree a search goes before it gives up. */
const MAX_CLIMB = 16;

const UNUSED = -1;

/** The nearest block that dominates both, or `home`, which does. */
function commonDominator(first: Block, second: Block, home: Block): Block {
  let block = first;
  for (let step = 0; step < MAX_CLIMB; step++, block = block.dominator!) if (block.dominates(second)) return block;
  return home;
}

/** The innermost arm of a branch that holds `block` and lies in the same cycle as `home`; else `home`. */
function armOf(block: Block, home: Block): Block {
  let arm = block;
  for (let step = 0; step < MAX_CLIMB && arm !== home; step++, arm = arm.dominator!) {
    const { cycle, preds } = arm;
    if (cycle !== home.cycle || preds.length !== 1 || preds[0].cycle !== cycle) continue;
    // What leads to the latch runs on every trip but the last.
    if (cycle === null || !arm.dominates(cycle.last)) return arm;
  }
  return home;
}

export function sinkIntoBranches(body: Body): void {
  const { blocks } = body;
  if (blocks.length < 3) return;
  // For each value, the index of the nearest block that dominates the uses seen so far.
  const usedIn = table.filled(body.valueCount, UNUSED);
  const noteUse = (value: Value, block: Block): void => {
    const known = usedIn[value.id];
    if (value.block === null || known === block.index) return;
    usedIn[value.id] = known === UNUSED ? block.index : commonDominator(block, blocks[known], value.block).index;
  };
  const keepLanes = (value: Value): void => {
    if (value.block === null) return;
    usedIn[value.id] = value.block.index;
    const isCopy = value.op === Op.Intrinsic ? (value.data as Intrinsic).name.endsWith("wqm") : isFree(value);
    if (isCopy) value.args.forEach(keepLanes);
  };
  for (const block of blocks) {
    for (const phi of block.phis) for (let i = 0; i < phi.args.length; i++) noteUse(phi.args[i], block.preds[i]);
  }
  const arrivals: Value[][] = [];
  for (let index = blocks.length - 1; index >= 0; index--) {
    const block = blocks[index];
    const { values } = block;
    let hasMoved = false;
    for (let i = values.length - 1; i >= 0; i--) {
      const value = values[i];
      const user = usedIn[value.id];
      const target = user > index && isMovable(value) ? armOf(blocks[user], block) : block;
      if (target !== block) {
        value.block = target;
        arrivals[target.index] ??= [];
        arrivals[target.index].push(value);
        hasMoved = true;
      }
      // Derivatives, lane reads and the like see operands in lanes that a branch has switched off.
      const looksAcrossLanes = value.op >= Op.Intrinsic && value.op < Op.Jump && !isMovable(value);
      for (const arg of value.args) noteUse(arg, looksAcrossLanes ? (arg.block ?? target) : target);
      if (value.op === Op.Intrinsic && (value.data as Intrinsic).readsInactiveLanes) value.args.forEach(keepLanes);
    }
    if (hasMoved) keepOwn(block);
  }
  arrivals.forEach((values, index) => {
    blocks[index].values = values.reverse().concat(blocks[index].values);
  });
}
