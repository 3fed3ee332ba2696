// An unrolled loop indexes by `base + (i + k) * stride` for k = 0, 1, 2... Each such index is one addition past the last.
import { fillsLowZeros } from "../../analysis/known-bits.ts";
import type { Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { I32 } from "../../ir/types.ts";
import type { Builder } from "../builder.ts";
import { reaches } from "../value-table.ts";
import { isConstant, isSame } from "../values.ts";

/** `value` is `base + (counter + step) * stride`. Without a counter, that part is 0. */
interface StridedIndex {
  value: Value;
  base: Value;
  counter: Value | null;
  step: number;
  stride: Value;
}

/** A few arrays may be walked at once. */
const REMEMBERED = 8;

/** `disjoint` is not enough: where it is false, the index is poison, but the next one must still be right. */
const addsConstant = (x: Value): boolean => (x.op === Op.Add ? isConstant(x.args[1]) : fillsLowZeros(x));

function readProduct(value: Value, base: Value, product: Value): StridedIndex | null {
  if (product.op !== Op.Mul && product.op !== Op.Shl) return null;
  const [left, right] = product.args;
  if (isConstant(right)) {
    return { value, base, counter: null, step: product.op === Op.Mul ? right.imm : 1 << right.imm, stride: left };
  }
  if (product.op === Op.Shl) return null;
  const [factor, stride] = addsConstant(right) && !addsConstant(left) ? [right, left] : [left, right];
  if (!addsConstant(factor)) return { value, base, counter: factor, step: 0, stride };
  return { value, base, counter: factor.args[0], step: factor.args[1].imm, stride };
}

export class StrideReducer {
  private readonly recent: StridedIndex[] = [];

  /** An index, from the last one like it where there is one. */
  reduce(b: Builder, index: Value): Value {
    const { op, args, type } = index;
    if (op === Op.SExt || op === Op.ZExt || (op === Op.Add && isConstant(args[1]) && args[0].op === Op.Add)) {
      const inner = op === Op.Add ? this.reduceSum(b, args[0]) : this.reduce(b, args[0]);
      return inner === args[0] ? index : b.make(op, type, args.with(0, inner));
    }
    return this.reduceSum(b, index);
  }

  private reduceSum(b: Builder, sum: Value): Value {
    if (sum.op !== Op.Add || sum.type !== I32 || isConstant(sum.args[1])) return sum;
    const found = readProduct(sum, sum.args[0], sum.args[1]) ?? readProduct(sum, sum.args[1], sum.args[0]);
    if (found === null) return sum;
    const { recent } = this;
    const at = recent.findIndex(
      ({ base, counter, stride }) => stride === found.stride && counter === found.counter && isSame(base, found.base),
    );
    const last = at < 0 ? null : recent.splice(at, 1)[0];
    if (recent.push(found) > REMEMBERED) recent.shift();
    if (last === null || !reaches(last.value.block!, b.block)) return sum;
    const distance = (found.step - last.step) | 0;
    // A longer step is a product of its own.
    if (distance !== 0 && distance !== 1) return sum;
    found.value = distance === 0 ? last.value : b.add(last.value, found.stride);
    return found.value;
  }
}
