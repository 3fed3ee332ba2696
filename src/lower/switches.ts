// A switch as a balanced tree of compares, with short chains at its leaves.
import type { Block, Value } from "../ir/body.ts";
import { IntPredicate, Op } from "../ir/ops.ts";
import type { Builder } from "./builder.ts";
import { toDwords } from "./dwords.ts";
import { widen } from "./expand/integers.ts";
import { addBlock, endWithBranch, endWithJump } from "./flow.ts";

const LONGEST_CHAIN = 3;

/** Cases with consecutive signed values and one target. */
interface Range {
  first: bigint;
  last: bigint;
  target: Block;
}

export const isDeadEnd = (block: Block): boolean => block.values.length === 1 && block.values[0].op === Op.Unreachable;

function numberOf(b: Builder, constant: Value): bigint {
  const dwords = toDwords(b, constant);
  const bits = dwords.reduceRight((high, dword) => (high << 32n) | BigInt(dword.imm >>> 0), 0n);
  return BigInt.asIntN(constant.type.bits, bits);
}

/** With no default, the gaps between cases can't occur, so ranges may span them. */
function findRanges(b: Builder, cases: Value[], succs: Block[], hasDefault: boolean): Range[] {
  const singles: Range[] = [];
  for (let i = 1; i < cases.length; i++) {
    const number = numberOf(b, cases[i]);
    if (succs[i] !== succs[0]) singles.push({ first: number, last: number, target: succs[i] });
  }
  const ranges: Range[] = [];
  for (const single of singles.sort((x, y) => (x.first < y.first ? -1 : 1))) {
    const previous = ranges.at(-1);
    const extendsIt = previous?.target === single.target && (!hasDefault || previous.last + 1n === single.first);
    if (extendsIt) previous.last = single.last;
    else ranges.push(single);
  }
  return ranges;
}

/** Replaces the switch that ends a block. Its operands and the phis of its targets are lowered already. */
export function lowerSwitch(b: Builder, origin: Block): void {
  const { args, position } = origin.values.pop()!;
  const { succs } = origin;
  b.block = origin;
  b.position = position;
  const hasDefault = !isDeadEnd(succs[0]);
  const ranges = findRanges(b, args, succs, hasDefault);
  const x = widen(b, args[0], true);
  const inputs = new Map<Block, Value[]>();
  for (const target of succs) if (!inputs.has(target)) inputs.set(target, detach(origin, target));

  const number = (bits: bigint) => b.big(x.type, bits);
  /** `low` and `high` bound what `x` can be here. */
  const test = (from: number, to: number, low: bigint, high: bigint): void => {
    if (to - from > LONGEST_CHAIN) {
      const middle = (from + to) >> 1;
      const pivot = ranges[middle].first;
      const [below, above] = [addBlock(b, origin), addBlock(b, origin)];
      endWithBranch(b, b.icmp(IntPredicate.Slt, x, number(pivot)), below, above);
      b.block = below;
      test(from, middle, low, pivot - 1n);
      b.block = above;
      test(middle, to, pivot, high);
      return;
    }
    const { first, last, target } = ranges[from];
    const isLast = from + 1 === to;
    if ((isLast && !hasDefault) || (first === low && last === high)) {
      endWithJump(b, target);
      return;
    }
    let matches: Value;
    if (first === last) matches = b.icmp(IntPredicate.Eq, x, number(first));
    else if (first === low || !hasDefault) matches = b.icmp(IntPredicate.Sle, x, number(last));
    else if (last === high) matches = b.icmp(IntPredicate.Sge, x, number(first));
    else matches = b.icmp(IntPredicate.Ule, b.sub(x, number(first)), number(last - first));
    const next = isLast ? succs[0] : addBlock(b, origin);
    endWithBranch(b, matches, target, next);
    b.block = next;
    if (!isLast) test(from + 1, to, first === low ? last + 1n : low, high);
  };
  const limit = 1n << BigInt(args[0].type.bits - 1);
  if (ranges.length === 0) endWithJump(b, succs[0]);
  else test(0, ranges.length, -limit, limit - 1n);

  for (const [target, values] of inputs) {
    for (const [i, phi] of target.phis.entries())
      while (phi.args.length < target.preds.length) phi.args.push(values[i]);
  }
}

/** Removes all edges between two blocks, and gives the phi inputs that they carried. */
function detach(from: Block, to: Block): Value[] {
  const { preds, phis } = to;
  const inputs = phis.map((phi) => phi.args[preds.indexOf(from)]);
  for (const phi of phis) phi.args = phi.args.filter((_, i) => preds[i] !== from);
  to.preds = preds.filter((pred) => pred !== from);
  return inputs;
}
