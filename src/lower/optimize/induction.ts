// A 64-bit address that a loop computes from its counter becomes a pointer that the loop steps.

import { leadingZeros } from "../../analysis/known-bits.ts";
import type { Block, Body, Cycle, Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { I64 } from "../../ir/types.ts";
import { listOf } from "../../lists.ts";
import { Builder } from "../builder.ts";
import type { LowerContext } from "../context.ts";
import { removeDeadCode } from "../dead-code.ts";
import { addPhi, atEndOf } from "../flow.ts";
import { applyRule } from "../rules.ts";
import { isConstant } from "../values.ts";

/** Each one holds two registers for the whole loop. */
const MAX_POINTERS = 6;
const MAX_DEPTH = 6;

const isInvariant = (cycle: Cycle, { block }: Value): boolean => block === null || !cycle.contains(block);

/** The wrap flag under which an extension passes through the operations below it. */
function flagFor({ op, flags, args: [x] }: Value): Flag {
  const isSigned = op === Op.SExt || flags & Flag.NonNegative || (x.flags & Flag.NoSignedWrap && leadingZeros(x) > 0);
  return isSigned ? Flag.NoSignedWrap : Flag.NoUnsignedWrap;
}

/** The operand of a sum or product that changes in the cycle, if just one does. */
function varyingOperand(cycle: Cycle, { op, args }: Value): Value | null {
  if (isInvariant(cycle, args[1])) return op !== Op.Shl || isConstant(args[1]) ? args[0] : null;
  return op !== Op.Shl && isInvariant(cycle, args[0]) ? args[1] : null;
}

/**
 * Whether `x` is a multiple of a counter that goes by constants. Such a counter is scalar. With a divergent one, a
 * single multiply-add makes the address, which is shorter than stepping it.
 */
function followsCounter(cycle: Cycle, x: Value, noWrap: number, depth: number): boolean {
  const { op, args } = x;
  if (depth === 0 || isInvariant(cycle, x)) return false;
  if (op === Op.SExt || op === Op.ZExt) return noWrap === 0 && followsCounter(cycle, args[0], flagFor(x), depth - 1);
  if (op === Op.Phi) {
    const next = args[1];
    const isCounter = x.block === cycle.header && next.op === Op.Add && next.args[0] === x;
    return isCounter && isConstant(args[0]) && isConstant(next.args[1]) && (next.flags & noWrap) === noWrap;
  }
  if ((op !== Op.Add && op !== Op.Mul && op !== Op.Shl) || (x.flags & noWrap) !== noWrap) return false;
  const inner = varyingOperand(cycle, x);
  return inner !== null && followsCounter(cycle, inner, noWrap, depth - 1);
}

/** Its value on the first trip and what each trip adds, both in 64 bits. */
function startAndStep(b: Builder, cycle: Cycle, x: Value, signed: boolean): [Value, Value] {
  const { op, args } = x;
  const wide = (narrow: Value) => b.resize(narrow, I64, signed);
  if (op === Op.SExt || op === Op.ZExt) return startAndStep(b, cycle, args[0], flagFor(x) === Flag.NoSignedWrap);
  if (op === Op.Phi) return [wide(args[0]), wide(args[1].args[1])];
  const inner = varyingOperand(cycle, x)!;
  const other = wide(args[inner === args[0] ? 1 : 0]);
  const [start, step] = startAndStep(b, cycle, inner, signed);
  return [b.binary(op, start, other), op === Op.Add ? step : b.binary(op, step, other)];
}

function stepPointer(b: Builder, cycle: Cycle, address: Value): void {
  const { type, args } = address;
  const { header } = cycle;
  b.position = address.position;
  const [first, step] = atEndOf(b, header.preds[0], () => {
    const [start, step] = startAndStep(b, cycle, args[1], false);
    return [b.make(Op.PtrAdd, type, [args[0], start]), step];
  });
  b.block = header;
  const phi = addPhi(b, type, [first]);
  phi.args.push(atEndOf(b, lastWorkingBlock(cycle), () => b.append(b.create(Op.PtrAdd, type, [phi, step]))));
  address.replacement = phi;
}

/** An empty latch stays empty, so that the loop's test can branch straight to the header. */
const lastWorkingBlock = ({ last }: Cycle): Block =>
  last.values.length === 1 && last.preds.length === 1 && last.preds[0].cycle === last.cycle ? last.preds[0] : last;

export function stepPointers(body: Body, context: LowerContext): void {
  let b: Builder | null = null;
  for (const cycle of body.cycles) {
    if (cycle.irreducible) continue;
    const addresses: Value[] = listOf();
    // Only what runs on every trip.
    for (let block = cycle.last; block !== cycle.header.dominator; block = block.dominator!) {
      if (block.cycle !== cycle) continue;
      for (const value of block.values) {
        if (value.op !== Op.PtrAdd || value.type.bits !== 64) continue;
        const [base, offset] = value.args;
        // A 32-bit offset goes into the instruction as it is.
        if (offset.op === Op.ZExt || !isInvariant(cycle, base)) continue;
        if (followsCounter(cycle, offset, 0, MAX_DEPTH)) addresses.push(value);
      }
    }
    if (addresses.length === 0 || addresses.length > MAX_POINTERS) continue;
    b ??= new Builder(body, context, applyRule);
    for (const address of addresses) stepPointer(b, cycle, address);
  }
  if (b !== null) removeDeadCode(body);
}
