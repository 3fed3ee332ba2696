import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32, intType, shapedLike, type Type } from "../../../src/ir/types.ts";
import type { Builder, Operand, Statement } from "./builder.ts";

// Only operations with one right answer are here: no fast-math flags or approximate functions.

const PREDICATES = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"];
const ROUNDINGS = ["floor", "ceil", "trunc", "rint", "roundeven", "round"];
const EXTREMES = ["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"];

/** Sometimes under the negation and absolute value that become source modifiers. */
function modified(b: Builder, type: Type): Operand {
  let value = b.pick(type);
  if (b.random.chance(0.15)) value = b.intrinsic(type, "fabs", [value]);
  return b.random.chance(0.15) ? b.emit(type, `fneg ${value}`) : value;
}

const source = (b: Builder, type: Type): Operand =>
  b.random.chance(0.25) ? b.randomConstant(type) : modified(b, type);

/** Keeps NaNs, but none that signals. */
function quiet(b: Builder, value: Operand): Operand {
  return b.select(b.compare("ord", value, value), value, Number.NaN);
}

const someInteger = (b: Builder, shape: Type): Type => shapedLike(shape, b.random.pick(b.context.palette.integers));

function toInteger(b: Builder, type: Type): Operand {
  const result = someInteger(b, type);
  const op = b.random.pick(["fptosi", "fptoui"]);
  const value = op === "fptoui" ? b.intrinsic(type, "fabs", [b.pick(type)]) : modified(b, type);
  if (b.random.chance(0.2)) return b.intrinsic(result, `${op}.sat`, [b.pick(type)], [result, type]);
  const largestPower = type.element.bits === 16 ? 15 : 127;
  const limit = 2 ** Math.min(result.element.bits - Number(op === "fptosi"), largestPower);
  const isInRange = b.compare("olt", b.intrinsic(type, "fabs", [value]), limit);
  return b.cast(op, b.select(isInRange, value, 1), result);
}

function scale(b: Builder, type: Type): Operand {
  const power = b.binary("ashr", b.pick(shapedLike(type, I32)), b.random.pick([14, 21, 24, 28]));
  return b.intrinsic(type, "ldexp", [modified(b, type), power], [type, power.type]);
}

function split(b: Builder, type: Type): Operand {
  const powerType = shapedLike(type, I32);
  const value = b.pick(type);
  const finite = b.select(b.compare("olt", b.intrinsic(type, "fabs", [value]), Number.POSITIVE_INFINITY), value, 5);
  const pair = `{ ${typeName(type)}, ${typeName(powerType)} }`;
  const both = b.define(b.intrinsicCall(pair, "frexp", [type, powerType], [finite]));
  b.keep(b.emit(powerType, `extractvalue ${pair} ${both}, 1`));
  return b.emit(type, `extractvalue ${pair} ${both}, 0`);
}

function typed(weight: number, write: (b: Builder, type: Type) => Operand): Statement {
  return {
    weight,
    needs: ({ palette }) => palette.floats.length > 0,
    write: (b) => write(b, b.random.pick(b.context.palette.all.filter(({ element }) => element.isFloat))),
  };
}

export const FLOAT_STATEMENTS: Statement[] = [
  typed(9, (b, type) => b.binary(b.random.pick(["fadd", "fsub", "fmul"]), source(b, type), modified(b, type))),
  typed(3, (b, type) => b.intrinsic(type, "fma", [modified(b, type), source(b, type), source(b, type)])),
  typed(2, (b, type) => b.binary("fdiv", source(b, type), source(b, type))),
  typed(1, (b, type) => b.binary("frem", source(b, type), source(b, type))),
  typed(1, (b, type) => b.intrinsic(type, "sqrt", [modified(b, type)])),
  typed(1, modified),
  typed(3, (b, type) => b.compare(b.random.pick(PREDICATES), modified(b, type), source(b, type))),
  typed(2, (b, type) => b.intrinsic(type, b.random.pick([...ROUNDINGS, "canonicalize"]), [modified(b, type)])),
  typed(2, (b, type) => {
    const operands = [
      quiet(b, modified(b, type)),
      b.random.chance(0.3) ? b.randomConstant(type) : quiet(b, b.pick(type)),
    ];
    return b.intrinsic(type, b.random.pick(EXTREMES), operands);
  }),
  typed(1, (b, type) => {
    const [x, y] = [modified(b, type), source(b, type)];
    return b.select(b.compare(b.random.pick(PREDICATES), x, y), x, y);
  }),
  typed(1, (b, type) => b.intrinsic(type, "copysign", [source(b, type), b.withoutNaN(modified(b, type))])),
  typed(1, (b, type) => {
    // The two kinds of NaN go together, since an operation may give either.
    const classes = (b.random.below(256) << 2) | b.random.pick([0, 3]);
    return b.intrinsic(shapedLike(type, I1), "is.fpclass", [modified(b, type), b.constant(I32, classes)], [type]);
  }),
  typed(3, (b, type) => {
    const result = shapedLike(type, b.random.pick(b.context.palette.floats));
    if (result.bits === type.bits) return modified(b, type);
    return b.cast(result.bits < type.bits ? "fptrunc" : "fpext", modified(b, type), result);
  }),
  typed(2, (b, type) => {
    const from = b.random.chance(0.1) ? shapedLike(type, I1) : someInteger(b, type);
    return b.cast(b.random.pick(["sitofp", "uitofp"]), b.pick(from), type);
  }),
  typed(1, (b, type) => b.cast("bitcast", b.withoutNaN(b.pick(type)), shapedLike(type, intType(type.element.bits)))),
  typed(1, (b, type) => {
    // The product is exact, so it does not matter whether the two are fused.
    const small = (): Operand => b.cast("sitofp", b.binary("ashr", b.pick(shapedLike(type, I32)), 28), type);
    return b.intrinsic(type, "fmuladd", [small(), small(), source(b, type)]);
  }),
  typed(1, (b, type) => {
    const [inner, outer] = b.random.pick([
      ["maxnum", "minnum"],
      ["minnum", "maxnum"],
    ]);
    const bounds = b.random.pick([
      [0, 1],
      [-2, 4],
      [0.5, 255],
    ]);
    const bound = (name: string): Operand => b.constant(type, bounds[Number(name === "minnum")]);
    const value = b.binary("fadd", modified(b, type), source(b, type));
    return b.intrinsic(type, outer, [b.intrinsic(type, inner, [value, bound(inner)]), bound(outer)]);
  }),
  typed(2, toInteger),
  typed(1, scale),
  typed(1, split),
];
