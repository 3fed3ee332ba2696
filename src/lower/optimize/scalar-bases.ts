// A global access takes a scalar base and a 32-bit offset for each lane. This sorts the terms of an address into those.
import { leadingZeros } from "../../analysis/known-bits.ts";
import { variesAt } from "../../analysis/uniformity.ts";
import type { Block, Body, Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, I64 } from "../../ir/types.ts";
import { Builder } from "../builder.ts";
import type { LowerContext } from "../context.ts";
import { applyRule } from "../rules.ts";
import { isConstant } from "../values.ts";

const MAX_DEPTH = 4;

const isSum = ({ op }: Value): boolean => op === Op.Add || op === Op.PtrAdd;
const isScaled = ({ op, args }: Value): boolean => (op === Op.Shl || op === Op.Mul) && isConstant(args[1]);

/** How many bits the sum of its divergent terms needs; 0 if it has none. */
function laneBits(x: Value, block: Block, depth: number): number {
  if (!variesAt(x, block)) return 0;
  if (depth === 0 || !(isSum(x) || isScaled(x))) return x.type === I64 ? Math.max(64 - leadingZeros(x), 1) : 64;
  const left = laneBits(x.args[0], block, depth - 1);
  if (isScaled(x)) return left + (x.op === Op.Shl ? x.args[1].imm : 64 - leadingZeros(x.args[1]));
  const right = laneBits(x.args[1], block, depth - 1);
  return left > 0 && right > 0 ? Math.max(left, right) + 1 : left + right;
}

/** The sum of its uniform terms, or of its divergent ones. */
function termsOf(b: Builder, x: Value, divergent: boolean, depth: number): Value {
  const varies = variesAt(x, b.block);
  if (!varies || depth === 0 || !(isSum(x) || isScaled(x))) return varies === divergent ? x : b.constant(I64, 0);
  const left = termsOf(b, x.args[0], divergent, depth - 1);
  const right = isScaled(x) ? x.args[1] : termsOf(b, x.args[1], divergent, depth - 1);
  return b.binary(x.op === Op.PtrAdd && divergent ? Op.Add : x.op, left, right);
}

function gainsScalarBase(value: Value): boolean {
  const { op, type, args, block } = value;
  if (op !== Op.PtrAdd || !value.divergent || isConstant(args[1])) return false;
  if (type.space !== AddressSpace.Global && type.space !== AddressSpace.Constant) return false;
  const hasOne = !variesAt(args[0], block!) && leadingZeros(args[1]) >= 32;
  return !hasOne && laneBits(value, block!, MAX_DEPTH) <= 32;
}

/** Needs uniformity, and says whether it changed anything. Dead-code removal rewrites the uses. */
export function findScalarBases(body: Body, context: LowerContext): boolean {
  let b: Builder | null = null;
  for (const block of body.blocks) {
    if (!block.values.some(gainsScalarBase)) continue;
    b ??= new Builder(body, context, applyRule);
    b.block = block;
    for (const value of block.values.splice(0)) {
      b.append(value);
      if (!gainsScalarBase(value)) continue;
      b.position = value.position;
      const base = termsOf(b, value, false, MAX_DEPTH);
      value.replacement = b.place(b.create(Op.PtrAdd, value.type, [base, termsOf(b, value, true, MAX_DEPTH)]));
    }
  }
  return b !== null;
}
