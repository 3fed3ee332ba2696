// Phis of any type, and the branches and loops that expansions build.

import { Block, NO_ARGS, type Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { I32, type Type, TypeKind, VOID } from "../ir/types.ts";
import { listOf } from "../lists.ts";
import type { Builder } from "./builder.ts";
import { fromDwords, toDwords } from "./dwords.ts";
import { dwordCount, isWhole, partCount, partType } from "./values.ts";

/** Vectors of 8- and 16-bit elements cross edges packed, which saves registers. */
const travelsPacked = (type: Type): boolean =>
  type.kind === TypeKind.Vector && type.count > 1 && (type.element.bits === 16 || type.element.bits === 8);

/** The legal types in which a value crosses an edge. */
export function leafTypes(b: Builder, type: Type, out: Type[] = []): Type[] {
  b.requireCode(type);
  if (isWhole(type)) out.push(type);
  else if (travelsPacked(type)) for (let i = 0; i < dwordCount(type); i++) out.push(I32);
  else for (let i = 0; i < partCount(type); i++) leafTypes(b, partType(type, i), out);
  return out;
}

export function leavesOf(b: Builder, x: Value, out: Value[] = []): Value[] {
  if (isWhole(x.type)) out.push(x);
  else if (travelsPacked(x.type)) toDwords(b, x, out);
  else for (const part of x.args) leavesOf(b, part, out);
  return out;
}

/** The reverse of `leavesOf`. */
export function fromLeaves(b: Builder, type: Type, leaves: Value[]): Value {
  let next = 0;
  const take = (type: Type): Value => {
    if (isWhole(type)) return leaves[next++];
    if (travelsPacked(type)) {
      next += dwordCount(type);
      return fromDwords(b, type, leaves, 32 * (next - dwordCount(type)));
    }
    const parts: Value[] = listOf();
    for (let i = 0; i < partCount(type); i++) parts.push(take(partType(type, i)));
    return b.parts(type, parts);
  };
  return take(type);
}

export function addPhi(b: Builder, type: Type, args: Value[]): Value {
  const phi = b.create(Op.Phi, type, args);
  phi.block = b.block;
  b.block.phis.push(phi);
  return phi;
}

/** A block that `origin` dominates. Until blocks are ordered again it shares its index, and dominates none. */
export function addBlock(b: Builder, origin: Block): Block {
  const block = new Block(origin.index, b.position);
  block.cycle = origin.cycle;
  block.treeStart = origin.treeStart;
  block.treeEnd = origin.treeStart;
  b.body.blocks.push(block);
  return block;
}

/** The block in which the rest of `origin` goes on. It takes over its successors. */
function addContinuation(b: Builder, origin: Block): Block {
  const block = addBlock(b, origin);
  block.treeEnd = origin.treeEnd;
  block.succs = origin.succs;
  origin.succs = listOf();
  return block;
}

/** Tells the successors of a block that has been split that it now ends in `tail`. */
export function handOver(block: Block, tail: Block): void {
  for (const { preds } of tail.succs) preds[preds.indexOf(block)] = tail;
}

/** Builds straight code just before the terminator of a finished block. */
export function atEndOf<T>(b: Builder, block: Block, build: () => T): T {
  const resumed = b.block;
  const terminator = block.values.pop()!;
  b.block = block;
  const result = build();
  block.values.push(terminator);
  b.block = resumed;
  return result;
}

export function endWithJump(b: Builder, target: Block): void {
  b.append(b.create(Op.Jump, VOID, NO_ARGS));
  b.block.succs = listOf(target);
  target.preds.push(b.block);
}

export function endWithBranch(b: Builder, condition: Value, taken: Block, other: Block): void {
  b.append(b.create(Op.Branch, VOID, [condition]));
  b.block.succs = listOf(taken, other);
  taken.preds.push(b.block);
  other.preds.push(b.block);
}

/** Runs one of two arms, and gives its result if they have one. */
export function ifElse<T extends Value | null>(b: Builder, condition: Value, taken: () => T, other: () => T): T {
  if (condition.op === Op.Constant) return condition.imm !== 0 ? taken() : other();
  const origin = b.block;
  const join = addContinuation(b, origin);
  const blocks = [addBlock(b, origin), addBlock(b, origin)];
  endWithBranch(b, condition, blocks[0], blocks[1]);
  let type = VOID;
  const [first, second] = [taken, other].map((arm, i) => {
    b.block = blocks[i];
    const result = arm();
    if (result !== null) type = result.type;
    const leaves = result === null ? [] : leavesOf(b, result);
    endWithJump(b, join);
    return leaves;
  });
  b.block = join;
  const phis = first.map((leaf, i) => addPhi(b, leaf.type, [leaf, second[i]]));
  return (type === VOID ? null : fromLeaves(b, type, phis)) as T;
}

/** Runs `step` on a state at least once, and again while it says so. Gives the last state. */
export function repeat(
  b: Builder,
  initial: Value[],
  step: (state: Value[]) => { next: Value[]; again: Value },
): Value[] {
  const entering = initial.map((value) => leavesOf(b, value));
  const origin = b.block;
  const exit = addContinuation(b, origin);
  const header = addBlock(b, origin);
  endWithJump(b, header);
  b.block = header;
  const phis = entering.map((leaves) => leaves.map((leaf) => addPhi(b, leaf.type, NO_ARGS)));
  const { next, again } = step(initial.map((value, i) => fromLeaves(b, value.type, phis[i])));
  for (const [i, value] of next.entries()) {
    for (const [k, leaf] of leavesOf(b, value).entries()) phis[i][k].args = [entering[i][k], leaf];
  }
  endWithBranch(b, again, header, exit);
  b.block = exit;
  return next;
}
