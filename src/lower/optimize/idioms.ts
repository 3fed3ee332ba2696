// Long ways in which front ends and their libraries spell one operation. These see source IR, vectors included.

import type { Body, Value } from "../../ir/body.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import { I1, TypeKind } from "../../ir/types.ts";
import { sameValue } from "../../ir/values.ts";
import { mapped } from "../../lists.ts";
import { PACKED_FLOAT_OPS, PACKED_INTEGER_OPS } from "../expand/packed.ts";
import { isConstant, isZero } from "../values.ts";

const { Ne, Ugt, Ult, Sgt, Slt } = IntPredicate;

/** By predicate, what `x predicate y ? x : y` and `x predicate y ? y : x` are. */
const EXTREMES: Partial<Record<IntPredicate, Op[]>> = {
  [Ugt]: [Op.UMax, Op.UMin],
  [Ult]: [Op.UMin, Op.UMax],
  [Sgt]: [Op.SMax, Op.SMin],
  [Slt]: [Op.SMin, Op.SMax],
  [IntPredicate.Uge]: [Op.UMax, Op.UMin],
  [IntPredicate.Ule]: [Op.UMin, Op.UMax],
  [IntPredicate.Sge]: [Op.SMax, Op.SMin],
  [IntPredicate.Sle]: [Op.SMin, Op.SMax],
};

/** All ones where a condition holds, and zero elsewhere. */
const isMask = ({ op, args }: Value): boolean => op === Op.SExt && args[0].type.element === I1;

const isZeros = (x: Value): boolean => x.op === Op.Zero || isZero(x);

/** The operand of a binary operation that is not `one`; null if neither is `one`. */
const otherThan = ({ args }: Value, one: Value): Value | null =>
  sameValue(args[0], one) ? args[1] : sameValue(args[1], one) ? args[0] : null;

function become(value: Value, op: Op, args: Value[]): void {
  value.op = op;
  value.args = args;
  value.flags = 0;
}

/** `y ^ ((x ^ y) & mask)` chooses between `x` and `y`. The `&` has become a select by now. */
function findMaskedChoice(body: Body, value: Value, masked: Value, y: Value): boolean {
  if (masked.op !== Op.Select || !isZeros(masked.args[2])) return false;
  const [condition, difference] = masked.args;
  let x = difference.op === Op.Xor ? otherThan(difference, y) : null;
  if (difference === y) x = body.zero(y.type);
  if (x !== null) become(value, Op.Select, [condition, x, y]);
  return x !== null;
}

function findExtreme(value: Value): void {
  const [condition, x, y] = value.args;
  const ops =
    condition.op === Op.ICmp && x.type.element.kind === TypeKind.Int && EXTREMES[condition.imm as IntPredicate];
  if (!ops) return;
  const [left, right] = condition.args;
  if (sameValue(left, x) && sameValue(right, y)) become(value, ops[0], [x, y]);
  else if (sameValue(left, y) && sameValue(right, x)) become(value, ops[1], [x, y]);
}

/** The condition that a comparison of its own extension with zero gives back, or null. */
function testedCondition({ imm: predicate, args: [x, y] }: Value): Value | null {
  const isExtended = (x.op === Op.ZExt || x.op === Op.SExt) && x.args[0].type.element === I1;
  return isExtended && isZeros(y) && (predicate === Ne || (predicate === Slt && isMask(x))) ? x.args[0] : null;
}

const isLane = (index: Value, lane: number): boolean => isConstant(index) && index.imm === lane && index.imm2 === 0;

/** A vector of 16-bit elements that one operation fills, lane by lane, becomes that operation on whole vectors. */
function findVectorOperation(value: Value): void {
  const { type } = value;
  const model = value.args[1];
  const ops = type.element.isFloat ? PACKED_FLOAT_OPS : PACKED_INTEGER_OPS;
  if (type.element.bits !== 16 || !ops.includes(model.op) || model.block === null) return;
  const vectors = mapped(model.args, (arg) => (arg.op === Op.ExtractElement ? arg.args[0] : arg));
  if (vectors.some((vector) => vector.type !== type)) return;
  let insert = value;
  for (let lane = type.count - 1; lane >= 0; lane--, insert = insert.args[0]) {
    if (insert.op !== Op.InsertElement || !isLane(insert.args[2], lane)) return;
    const { op, flags, args } = insert.args[1];
    const isOwnLane = (arg: Value, i: number) =>
      arg.op === Op.ExtractElement && sameValue(arg.args[0], vectors[i]) && isLane(arg.args[1], lane);
    if (op !== model.op || flags !== model.flags || !args.every(isOwnLane)) return;
  }
  become(value, model.op, vectors);
  value.flags = model.flags;
}

/** Rewrites an instruction in place, or gives an earlier value that stands for it. */
export function shortenIdiom(body: Body, value: Value): Value | null {
  const [x, y] = value.args;
  switch (value.op) {
    case Op.AShr:
      return isMask(x) ? x : null;
    case Op.And:
      if (isMask(y)) become(value, Op.Select, [y.args[0], x, body.zero(value.type)]);
      else if (isMask(x)) become(value, Op.Select, [x.args[0], y, body.zero(value.type)]);
      break;
    case Op.Xor:
      if (isZeros(x) || isZeros(y)) return isZeros(x) ? y : x;
      if (findMaskedChoice(body, value, x, y) || findMaskedChoice(body, value, y, x)) findExtreme(value);
      break;
    case Op.Select:
      findExtreme(value);
      break;
    case Op.ICmp:
      return testedCondition(value);
    case Op.InsertElement:
      findVectorOperation(value);
  }
  return null;
}
