import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32, intType, shapedLike, type Type, vectorType } from "../../../src/ir/types.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { loadInput } from "./memory.ts";
import { times } from "./random.ts";

const REDUCTIONS = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];

function elementIndex(b: Builder, { count }: Type): Operand {
  if (b.random.chance(0.5)) return b.constant(I32, b.random.below(count));
  const index = b.binary("and", b.pick(I32), Math.max(count - 1, 7));
  return b.intrinsic(I32, "umin", [index, b.constant(I32, count - 1)]);
}

/** Too long for a chain of selects to be the best way to index it. */
function longVector(b: Builder): Operand {
  const element = b.random.pick(b.context.palette.integers.filter(({ bits }) => [8, 16, 32, 64].includes(bits)));
  const type = vectorType(element, b.random.pick(element.bits === 64 ? [8, 16] : [16, 16, 32]));
  let vector = loadInput(b, type);
  for (let left = b.random.below(3); left > 0; left--)
    vector = b.emit(type, `insertelement ${vector}, ${b.pickOrConstant(element)}, ${elementIndex(b, type)}`);
  return b.emit(element, `extractelement ${vector}, ${elementIndex(b, type)}`);
}

function shuffle(b: Builder, type: Type): Operand {
  const count = b.random.chance(0.7) ? type.count : b.random.between(2, 6);
  const mask = times(count, () => `i32 ${b.random.below(2 * type.count)}`).join(", ");
  const operands = `${b.pick(type)}, ${b.pickOrConstant(type)}`;
  return b.emit(vectorType(type.element, count), `shufflevector ${operands}, <${count} x i32> <${mask}>`);
}

function regroup(b: Builder, type: Type): Operand {
  const width = b.random.pick([8, 16, 32, 64].filter((bits) => type.bits % bits === 0)) ?? type.bits;
  const other = width === type.bits ? intType(width) : vectorType(intType(width), type.bits / width);
  const [from, to] = b.random.chance(0.5) ? [type, other] : [other, type];
  return b.cast("bitcast", b.withoutNaN(b.pick(from)), to);
}

function reduce(b: Builder, type: Type): Operand {
  const { element } = type;
  if (element.isFloat) return b.intrinsic(element, "vector.reduce.fadd", [b.pick(element), b.pick(type)], [type]);
  return b.intrinsic(element, `vector.reduce.${b.random.pick(REDUCTIONS)}`, [b.pick(type)], [type]);
}

/** Chooses between two structs, and takes a field of the winner. */
function throughStruct(b: Builder): Operand {
  const [first, second] = times(2, () => b.random.pick(b.context.palette.all));
  const struct = `{ ${typeName(first)}, [2 x ${typeName(second)}] }`;
  const fields = [
    { path: "0", type: first },
    { path: "1, 0", type: second },
    { path: "1, 1", type: second },
  ];
  const build = (): string =>
    fields.reduce(
      (whole, { path, type }) =>
        b.random.chance(0.2) ? whole : b.define(`insertvalue ${struct} ${whole}, ${b.pick(type)}, ${path}`),
      "zeroinitializer",
    );
  const chosen = b.define(`select ${b.pick(I1)}, ${struct} ${build()}, ${struct} ${build()}`);
  const { path, type } = b.random.pick(fields);
  return b.emit(type, `extractvalue ${struct} ${chosen}, ${path}`);
}

function select(b: Builder): Operand {
  const type = b.random.pick(b.context.palette.all);
  const condition = b.pick(b.random.chance(0.5) ? shapedLike(type, I1) : I1);
  return b.select(condition, b.pickOrConstant(type), b.pickOrConstant(type));
}

/** A phi or register may hold poison that no work-item ever looks at. */
function aroundPoison(b: Builder): Operand {
  const type = b.random.pick(b.context.palette.all);
  const condition = b.pick(I1);
  const partial = b.select(condition, b.pick(type), new Operand(type, "poison", true));
  return b.emit(type, `freeze ${b.select(condition, partial, b.pick(type))}`);
}

function onVector(weight: number, write: (b: Builder, type: Type) => Operand): Statement {
  return {
    weight,
    needs: ({ palette }) => palette.vectors.length > 0,
    write: (b) => write(b, b.random.pick(b.context.palette.vectors)),
  };
}

export const COMPOSITE_STATEMENTS: Statement[] = [
  onVector(3, (b, type) => b.emit(type.element, `extractelement ${b.pick(type)}, ${elementIndex(b, type)}`)),
  onVector(3, (b, type) => {
    return b.emit(type, `insertelement ${b.pick(type)}, ${b.pickOrConstant(type.element)}, ${elementIndex(b, type)}`);
  }),
  onVector(1, longVector),
  onVector(2, shuffle),
  onVector(2, regroup),
  onVector(1, reduce),
  { weight: 2, needs: ({ features }) => features.has("aggregates"), write: throughStruct },
  { weight: 7, write: select },
  { weight: 1, write: aroundPoison },
];
