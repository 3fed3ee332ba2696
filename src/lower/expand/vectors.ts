// Vectors and aggregates are lists of parts, so most of their operations make no code.
import { trailingZeros } from "../../analysis/known-bits.ts";
import type { Value } from "../../ir/body.ts";
import { Flag, IntPredicate, Op } from "../../ir/ops.ts";
import { I32, TypeKind } from "../../ir/types.ts";
import { listOf, mapped, slotsFor } from "../../lists.ts";
import type { Builder } from "../builder.ts";
import { fromDwords, toDword, toDwords } from "../dwords.ts";
import { foldSelect } from "../fold.ts";
import { isConstant, isWhole, log2, lowMask, unsignedOf } from "../values.ts";
import { isPacked, lowerPacked } from "./packed.ts";

/** Past this many elements, testing the index's bits is shorter than comparing it with each. */
const LONGEST_SELECT_CHAIN = 8;

/** The operands of one lane of a vector operation. Scalar operands serve every lane. */
export function laneArgs(args: Value[], lane: number): Value[] {
  const own = args.slice();
  for (let i = 0; i < own.length; i++) if (own[i].type.kind === TypeKind.Vector) own[i] = own[i].args[lane];
  return own;
}

export function scalarize(b: Builder, value: Value): Value {
  const { type } = value;
  const packed = lowerPacked(b, value);
  if (packed !== null) return packed;
  const elements = slotsFor(type.count, value);
  for (let lane = 0; lane < type.count; lane++) {
    elements[lane] = b.lower(b.copy(value, type.element, laneArgs(value.args, lane)));
  }
  return b.parts(type, elements);
}

export function lowerSelect(b: Builder, value: Value): Value {
  if (isWhole(value.type)) return foldSelect(b, value);
  if (value.type.kind === TypeKind.Vector) return scalarize(b, value);
  const [condition, x, y] = value.args;
  const parts = x.args.slice();
  for (let i = 0; i < parts.length; i++) parts[i] = b.select(condition, parts[i], y.args[i]);
  return b.parts(value.type, parts);
}

/** What an insertion at `index` has just put among these, or null. */
function insertedAt(choices: Value[], index: Value): Value | null {
  const isSwapped = ({ op, args }: Value, i: number) => {
    const test = op === Op.Select && args[1] === choices[0].args[1] ? args[0] : null;
    const isEquality = test?.op === Op.ICmp && test.imm === IntPredicate.Eq && test.args[0] === index;
    return isEquality && isConstant(test.args[1]) && test.args[1].imm === i;
  };
  return choices.every(isSwapped) ? choices[0].args[1] : null;
}

function pick(b: Builder, choices: Value[], index: Value): Value {
  const inserted = insertedAt(choices, index);
  if (inserted !== null) return inserted;
  if (choices.length <= LONGEST_SELECT_CHAIN) {
    return choices.reduce((result, choice, i) => b.select(b.icmp(IntPredicate.Eq, index, i), choice, result));
  }
  let level = choices;
  for (let bit = 1; level.length > 1; bit *= 2) {
    const isOdd = b.icmp(IntPredicate.Ne, b.and(index, bit), 0);
    const next: Value[] = listOf();
    for (let i = 0; i < level.length; i += 2) next.push(b.select(isOdd, level[i + 1] ?? level[i], level[i]));
    level = next;
  }
  return level[0];
}

/** The dword of a packed vector that holds an element, and the bit at which it starts there. */
function placeOf(b: Builder, index: Value, bits: number): [Value, Value] {
  const perDword = 32 / bits;
  const isSplit = index.op === Op.Or && isConstant(index.args[1]) && index.args[1].imm >>> 0 < perDword;
  const [start, field] = isSplit ? index.args : [index, b.int(0)];
  if (trailingZeros(start) >= log2(perDword)) return [b.lshr(start, log2(perDword)), b.int(field.imm * bits)];
  return [b.lshr(index, log2(perDword)), b.shl(b.and(index, perDword - 1), log2(bits))];
}

export function lowerExtractElement(b: Builder, value: Value): Value {
  const vector = value.args[0];
  const { type } = value;
  const index = isConstant(value.args[1]) ? value.args[1] : b.resize(value.args[1], I32);
  if (isConstant(index)) return vector.args[unsignedOf(index)] ?? b.undefined(type);
  if (type.bits !== 8 && type.bits !== 16) return pick(b, vector.args, index);
  const [which, shift] = placeOf(b, index, type.bits);
  return fromDwords(b, type, [b.lshr(pick(b, toDwords(b, vector), which), shift)]);
}

/** Changes one field of the dword that holds the element, and puts that dword back. */
function insertField(b: Builder, vector: Value, element: Value, index: Value): Value {
  const dwords = toDwords(b, vector);
  const [which, shift] = placeOf(b, index, element.type.bits);
  const mask = b.shl(b.int(lowMask(element.type.bits)), shift);
  const changed = b.or(b.and(b.shl(toDword(b, element), shift), mask), b.and(pick(b, dwords, which), b.not(mask)));
  const results = dwords.map((dword, i) => b.select(b.icmp(IntPredicate.Eq, which, i), changed, dword));
  return fromDwords(b, vector.type, dwords.length === 1 ? [changed] : results);
}

export function lowerInsertElement(b: Builder, value: Value): Value {
  const elements = value.args[0].args.slice();
  const element = value.args[1];
  const index = isConstant(value.args[2]) ? value.args[2] : b.resize(value.args[2], I32);
  if (!isConstant(index)) {
    const { bits } = element.type;
    if ((bits === 8 || bits === 16) && isPacked(value.args[0])) return insertField(b, value.args[0], element, index);
    for (const [i, old] of elements.entries()) elements[i] = b.select(b.icmp(IntPredicate.Eq, index, i), element, old);
  } else if (unsignedOf(index) < elements.length) elements[index.imm] = element;
  return b.parts(value.type, elements);
}

export function lowerShuffle(b: Builder, value: Value): Value {
  const first = value.args[0].args;
  const second = value.args[1].args;
  const mask = value.data as number[];
  const elements = slotsFor(mask.length, value);
  for (let i = 0; i < mask.length; i++) {
    const lane = mask[i];
    if (lane < 0) elements[i] = b.undefined(value.type.element);
    else elements[i] = lane < first.length ? first[lane] : second[lane - first.length];
  }
  return b.parts(value.type, elements);
}

export const lowerExtractValue = (value: Value): Value =>
  (value.data as number[]).reduce((whole, index) => whole.args[index], value.args[0]);

export function lowerInsertValue(b: Builder, value: Value): Value {
  const path = value.data as number[];
  const insert = (whole: Value, depth: number): Value => {
    if (depth === path.length) return value.args[1];
    return b.parts(whole.type, whole.args.with(path[depth], insert(whole.args[path[depth]], depth + 1)));
  };
  return insert(value.args[0], 0);
}

const POISON_FLAGS = Flag.NoUnsignedWrap | Flag.NoSignedWrap | Flag.Exact | Flag.Disjoint | Flag.NonNegative;

/** As far as known bits and address folding look. */
const FLAG_DEPTH = 6;

function distrustFlags(x: Value, depth: number): void {
  if (x.block === null || x.type.isFloat) return;
  if (x.op < Op.Alloca) x.flags &= ~POISON_FLAGS;
  // A range makes poison too. An intrinsic without operands is bounded by the launch.
  else if (x.args.length > 0) x.bound = 0;
  if (x.op >= Op.Alloca && x.op !== Op.Intrinsic) return;
  if (depth > 0 && x.args.length <= 4) for (const arg of x.args) distrustFlags(arg, depth - 1);
}

/** Registers always hold some value. What is left to do is to keep later folds from assuming it is not poison. */
export function freeze(b: Builder, x: Value): Value {
  if (x.op === Op.Undef) return b.constant(x.type, 0);
  if (!isWhole(x.type)) {
    const parts = mapped(x.args, (part) => freeze(b, part));
    return b.parts(x.type, parts);
  }
  distrustFlags(x, FLAG_DEPTH);
  return x;
}
