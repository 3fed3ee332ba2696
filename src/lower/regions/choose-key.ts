// Chooses what an implicit loop is keyed on: the fewest dwords from which the operands can be computed again.

import { isRepeatable, LARGEST_EXPRESSION } from "../../analysis/invariance.ts";
import { variesAt } from "../../analysis/uniformity.ts";
import type { Block, Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { I32 } from "../../ir/types.ts";
import { listOf } from "../../lists.ts";
import { dwordCount, isWhole } from "../values.ts";

export interface KeyChoice {
  sources: Value[];
  /** The instructions between the sources and the operands, in order. */
  steps: Value[];
}

/** Keying on its operands instead would part lanes that agree on its result, and so make more passes. */
function losesBits({ op, args, type }: Value): boolean {
  switch (op) {
    // An address goes into a descriptor in fields.
    case Op.And:
      return args[0].op !== Op.ExtractElement;
    case Op.LShr:
      return args[0].op !== Op.ExtractElement && type.bits <= 32;
    case Op.Trunc:
      return type !== I32;
    default:
      return op === Op.AShr || op === Op.ICmp || op === Op.FCmp || (op >= Op.FPTrunc && op <= Op.FPToSI) || isLossy(op);
  }
}

const isLossy = (op: Op): boolean => (op >= Op.SMin && op <= Op.Ctpop) || op === Op.UMulHigh || op === Op.SMulHigh;

const costOf = ({ type }: Value): number => (isWhole(type) || type.element === I32 ? dwordCount(type) : Infinity);

/**
 * Moves a cut back from the operands, one instruction at a time and latest first, and keeps the first of the
 * narrowest. `order` gives each instruction's place by id.
 */
export function chooseKey(operands: Value[], block: Block, order: Int32Array): KeyChoice {
  let cut = [...new Set(operands)];
  const passed: Value[] = listOf();
  let best = { sources: cut, stepCount: 0, cost: Infinity };
  for (;;) {
    const cost = cut.reduce((sum, value) => sum + costOf(value), 0);
    if (cost < best.cost) best = { sources: cut, stepCount: passed.length, cost };
    const open = cut.filter((value) => value.block !== null && isRepeatable(value) && !losesBits(value));
    if (cost === 1 || open.length === 0 || passed.length === LARGEST_EXPRESSION) break;
    const latest = open.reduce((a, b) => (order[a.id] > order[b.id] ? a : b));
    const inputs = latest.args.filter((arg) => variesAt(arg, block));
    // It is divergent by nature.
    if (inputs.length === 0) break;
    passed.push(latest);
    cut = [...new Set([...cut.filter((value) => value !== latest), ...inputs])];
  }
  return { sources: best.sources, steps: passed.slice(0, best.stepCount).reverse() };
}
