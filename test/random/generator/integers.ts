import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32, intType, shapedLike, type Type, TypeKind } from "../../../src/ir/types.ts";
import type { Builder, Operand, Statement } from "./builder.ts";

export const INTEGER_PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];

/** A scalar or vector of integers of three bits or more. */
function someType({ random, context: { palette } }: Builder): Type {
  return random.pick(palette.all.filter(({ element }) => element.kind === TypeKind.Int && element !== I1));
}

/** A value with only its `bits` low bits free, so that known-bits reasoning has work. */
const masked = (b: Builder, type: Type, bits: number): Operand =>
  b.binary("and", b.pick(type), (1n << BigInt(bits)) - 1n);

/** Sometimes zero- or sign-extended from fewer bits. */
function maybeNarrow(b: Builder, type: Type): Operand {
  const width = type.element.bits;
  const bits = Math.min(b.random.pick([8, 16, 23, 24, 25, 32]), width - 1);
  if (b.random.chance(0.5)) return b.pick(type);
  return b.random.chance(0.5) ? masked(b, type, bits) : b.binary("ashr", b.pick(type), width - bits);
}

function shiftAmount(b: Builder, type: Type): Operand {
  const width = type.element.bits;
  if (b.random.chance(0.5)) return b.constant(type, b.random.below(width));
  return masked(b, type, Math.floor(Math.log2(width)));
}

function division(b: Builder): Operand {
  const type = someType(b);
  const op = b.random.pick(["udiv", "sdiv", "urem", "srem"]);
  const dividend = maybeNarrow(b, type);
  if (b.random.chance(0.4)) {
    const constant = b.randomConstant(type.element).text;
    return b.binary(op, dividend, constant === "0" || constant === "-1" ? 3 : BigInt(constant));
  }
  if (op[0] === "u" && b.random.chance(0.2))
    return b.binary(op, dividend, b.binary("shl", b.constant(type, 1), shiftAmount(b, type)));
  const divisor = maybeNarrow(b, type);
  const isSafe = b.compare("ugt", b.binary("add", divisor, 1), 1);
  return b.binary(op, dividend, b.select(isSafe, divisor, 3));
}

function withOverflow(b: Builder): Operand {
  const type = b.random.pick(b.context.palette.integers);
  const name = b.random.pick(["uadd", "sadd", "usub", "ssub", "umul", "smul"]);
  const pair = `{ ${typeName(type)}, i1 }`;
  const both = b.define(b.intrinsicCall(pair, `${name}.with.overflow`, [type], [maybeNarrow(b, type), b.pick(type)]));
  b.keep(b.emit(I1, `extractvalue ${pair} ${both}, 1`));
  return b.emit(type, `extractvalue ${pair} ${both}, 0`);
}

function countBits(b: Builder): Operand {
  const type = someType(b);
  const name = b.random.pick(["ctlz", "cttz"]);
  const value = b.binary(name === "ctlz" ? "lshr" : "shl", b.pick(type), shiftAmount(b, type));
  if (b.random.chance(0.6)) return b.intrinsic(type, name, [value, b.constant(I1, 0)]);
  const count = b.intrinsic(type, name, [value, b.constant(I1, 1)]);
  return b.select(b.compare("ne", value, 0), count, b.random.pick([-1, type.element.bits]));
}

/** Shapes that a selector fuses into one instruction. */
const IDIOMS: ((b: Builder, type: Type) => Operand)[] = [
  (b, type) => b.binary("add", b.binary("mul", maybeNarrow(b, type), maybeNarrow(b, type)), b.pickOrConstant(type)),
  (b, type) =>
    b.binary(b.random.pick(["add", "or"]), b.binary("shl", b.pick(type), shiftAmount(b, type)), b.pick(type)),
  (b, type) => {
    const field = (1n << BigInt(b.random.between(1, type.element.bits))) - 1n;
    return b.binary("and", b.binary(b.random.pick(["lshr", "ashr"]), b.pick(type), shiftAmount(b, type)), field);
  },
  (b, type) => b.binary("ashr", b.binary("shl", b.pick(type), shiftAmount(b, type)), shiftAmount(b, type)),
  (b, type) => b.binary(b.random.pick(["and", "or", "xor"]), b.binary("xor", b.pick(type), -1), b.pick(type)),
  (b, type) => {
    const mask = b.pickOrConstant(type);
    const kept = b.binary("and", b.pick(type), b.binary("xor", mask, -1));
    return b.binary("or disjoint", b.binary("and", b.pick(type), mask), kept);
  },
  (b, type) => {
    const sign = b.random.pick(["s", "u"]);
    const raised = b.intrinsic(type, `${sign}max`, [b.pick(type), b.randomConstant(type)]);
    return b.intrinsic(type, `${sign}min`, [raised, b.pickOrConstant(type)]);
  },
  (b, type) => {
    const [x, y] = [b.pick(type), b.pickOrConstant(type)];
    return b.select(b.compare(b.random.pick(INTEGER_PREDICATES), x, y), x, y);
  },
  (b, type) => {
    const carry = b.cast(b.random.pick(["zext", "sext"]), b.pick(shapedLike(type, I1)), type);
    return b.binary(b.random.pick(["add", "sub", "and"]), b.pick(type), carry);
  },
  (b, type) => {
    const bits = Math.floor((type.element.bits - 1) / 2);
    return b.binary(
      b.random.pick(["add nuw nsw", "sub nsw", "mul nuw nsw"]),
      masked(b, type, bits),
      masked(b, type, bits),
    );
  },
];

function highProduct(b: Builder): Operand {
  const extension = b.random.pick(["zext", "sext"]);
  const [x, y] = [b.pick(I32), b.pickOrConstant(I32)].map((value) => b.cast(extension, value, intType(64)));
  const product = b.binary("mul", x, y);
  return b.random.chance(0.5) ? b.binary("add", product, b.pick(x.type)) : b.resize(b.binary("lshr", product, 32), I32);
}

function typed(weight: number, write: (b: Builder, type: Type) => Operand): Statement {
  return { weight, write: (b) => write(b, someType(b)) };
}

const BINARY_INTRINSICS = ["smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];

export const INTEGER_STATEMENTS: Statement[] = [
  typed(14, (b, type) => {
    const op = b.random.pick(["add", "add", "sub", "mul", "and", "or", "xor"]);
    return b.random.chance(0.1)
      ? b.binary(op, b.randomConstant(type), b.pick(type))
      : b.binary(op, b.pick(type), b.pickOrConstant(type));
  }),
  typed(5, (b, type) => b.binary(b.random.pick(["shl", "lshr", "ashr"]), b.pick(type), shiftAmount(b, type))),
  typed(4, (b, type) => b.compare(b.random.pick(INTEGER_PREDICATES), maybeNarrow(b, type), b.pickOrConstant(type))),
  typed(4, (b, type) => b.intrinsic(type, b.random.pick(BINARY_INTRINSICS), [b.pick(type), b.pickOrConstant(type)])),
  typed(8, (b, type) => b.random.pick(IDIOMS)(b, type)),
  typed(1, (b, type) => b.intrinsic(type, "abs", [b.pick(type), b.constant(I1, 0)])),
  typed(2, (b, type) => {
    const names = type.element.bits % 16 ? ["ctpop", "bitreverse"] : ["ctpop", "bitreverse", "bswap"];
    return b.intrinsic(type, b.random.pick(names), [b.pick(type)]);
  }),
  typed(2, (b, type) => {
    const operands = [b.pick(type), b.pick(type), b.pickOrConstant(type)];
    return b.intrinsic(type, b.random.pick(["fshl", "fshr"]), operands);
  }),
  typed(5, (b, type) => {
    const other = shapedLike(type, b.random.pick([...b.context.palette.integers, I1]));
    const [from, to] = b.random.chance(0.5) ? [type, other] : [other, type];
    return b.resize(b.pick(from), to, b.random.pick(["zext", "sext"]));
  }),
  typed(1, (b, type) => {
    const result = shapedLike(type, I32);
    return b.intrinsic(result, b.random.pick(["scmp", "ucmp"]), [b.pick(type), b.pickOrConstant(type)], [result, type]);
  }),
  {
    weight: 4,
    write: (b) => b.binary(b.random.pick(["and", "or", "xor", "and", "or", "add"]), b.pick(I1), b.pickOrConstant(I1)),
  },
  { weight: 1, write: (b) => b.compare(b.random.pick(INTEGER_PREDICATES), b.pick(I1), b.pick(I1)) },
  { weight: 2, write: (b) => b.select(b.pick(I1), b.pickOrConstant(I1), b.pickOrConstant(I1)) },
  typed(1, (b, type) =>
    b.intrinsic(type, b.random.pick(["ushl.sat", "sshl.sat"]), [b.pick(type), shiftAmount(b, type)]),
  ),
  { weight: 1, write: countBits },
  { weight: 1, write: withOverflow },
  { weight: 1, needs: ({ features }) => features.has("i64"), write: highProduct },
  { weight: 3, needs: ({ features }) => features.has("division"), write: division },
];
