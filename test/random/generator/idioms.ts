// Expressions that peepholes look for, and near misses of them: a changed operation or leaf, or one more use of a part.
import {
  F16,
  F32,
  I1,
  I8,
  I16,
  I32,
  intType,
  shapedLike,
  type Type,
  TypeKind,
  vectorType,
} from "../../../src/ir/types.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { INTEGER_PREDICATES } from "./integers.ts";
import { loadInput } from "./memory.ts";
import { times } from "./random.ts";

type Tree = string | [op: string, ...operands: Tree[]];

const parse = (text: string): Tree =>
  JSON.parse(
    text
      .replace(/[^ ()]+/g, '"$&"')
      .replaceAll("(", "[")
      .replaceAll(")", "]")
      .replaceAll(" ", ","),
  );

/** A leaf's name stands for one value throughout. `?` is any operation of its arity. */
interface Language {
  /** By arity. */
  ops: string[][];
  leaves: string[];
  leaf(name: string): Operand;
  apply(op: string, operands: Operand[]): Operand;
}

const SYMMETRIC = /^(f?add|f?mul|and|or|xor|.?m(in|ax)(num)?)$/;
const NEAR_MISS = 0.05;

function expand(b: Builder, root: Tree, language: Language, mayShare: boolean): Operand {
  const { random } = b;
  const leaves = new Map<string, Operand>();
  const visit = (tree: Tree): Operand => {
    if (typeof tree === "string") {
      const name = random.chance(NEAR_MISS) ? random.pick(language.leaves) : tree;
      if (!leaves.has(name)) leaves.set(name, language.leaf(name));
      return leaves.get(name)!;
    }
    const [written, ...parts] = tree;
    const op = written === "?" || random.chance(NEAR_MISS) ? random.pick(language.ops[parts.length]) : written;
    const operands = parts.map(visit);
    if (SYMMETRIC.test(op) && random.chance(0.3)) operands.reverse();
    const result = language.apply(op, operands);
    return mayShare && tree !== root && random.chance(NEAR_MISS) ? b.keep(result) : result;
  };
  return visit(root);
}

/** x, y and z vary; k and j are masks; s and t are shifts; l and m are narrow loads. */
const INTEGER_IDIOMS = [
  ...["(? (? x y) z)", "(? (? x k) y)", "(? (? x k) j)", "(? (? x s) (? y k))", "(? (? x) (? y))", "(? (? x y))"],
  ...["(? (? (? x y) x) y)", "(? (? (lshr x s) k) (? (ashr y t)))", "(? (? (? x s)) k)", "(? (? x) k)"],
  ...["(and (lshr x s) k)", "(ashr (shl x s) t)", "(lshr (shl x s) t)", "(shl (lshr x s) t)", "(shl (add x y) s)"],
  ...["(add (mul (sext24 x) (sext24 y)) z)", "(add (mul (zext24 x) (zext24 y)) z)", "(add (shl x s) y)"],
  ...["(xor (and (xor x y) z) y)", "(or (and x k) (and y (not k)))", "(or (and x z) (and y (not z)))"],
  ...["(smin (smax x k) j)", "(umax (umin x k) j)", "(xor (smin x 0) x)", "(smax (smin x y) z)", "(add (ctpop x) y)"],
  ...["(or (and x 65535) (shl y 16))", "(or (lshr x 16) (shl y 16))", "(or (lshr x 16) (and y -65536))"],
  ...["(or l (shl m 16))", "(or (zext16 (? x y)) (shl (? y z) 16))", "(or (shl x s) (lshr y t))"],
  ...["(or (or (zext8 x) (shl (zext8 y) 8)) (shl z 16))", "(sub (umax x y) (umin x y))", "(sub (xor x (ashr x 31)) z)"],
  ...["(eq x 0 1 x)", "(? (and x k) 0 y z)", "(? x y x y)", "(? x k x j)", "(? x y (xor z -2147483648) z)"],
  ...["(? x y (sub x y) 0)", "(? (add x y) x -1 (add x y))", "(slt x 0 (sub 0 x) x)", "(? z y (? x k) x)"],
  ...["(or (and (or x y) z) (and x y))", "(xor (and (xor x y) z) (and x y))", "(mul (div x y) (? z k))"],
  ...["(? x (flag y z))", "(? x (mask y z))", "(xor y (and (xor x y) (mask x y)))", "(ashr (mask x y) s)"],
  ...["(? (flag x y) 0 y z)", "(? (mask x y) 0 y z)", "(? (? (flag x y) (flag y z)) 0 x z)"],
].map(parse);

const MASKS = [0, 1, 2, 3, 4, 64, 0x7f, 0x80, 0xff, 0xff00, 0xff0000, 0x7fff, 0x8000, 0xffff, 0x10000, 0xffffff];
const WIDE_MASKS = [-1, -2, -256, -65536, 0x00ff00ff, 2 ** 31, 2 ** 31 - 1, 2 ** 32, 2 ** 32 - 1, -(2 ** 32)];
const SHIFTS = [1, 2, 3, 4, 8, 8, 15, 16, 16, 16, 24, 24, 31, 32, 48, 63];
const INTEGER_OPS = [
  [],
  ["not", "ctpop", "zext8", "sext8", "zext16", "sext16", "zext24", "sext24", "zext32", "sext32"],
  "add add sub mul and and or or xor xor shl lshr ashr smin smax umin umax flag mask div".split(" "),
  [],
  INTEGER_PREDICATES,
];

function integerLeaf(b: Builder, type: Type, name: string): Operand {
  const { random } = b;
  if (/\d/.test(name)) return b.constant(type, Number(name));
  if ("kj".includes(name)) return b.constant(type, random.pick(random.chance(0.6) ? MASKS : WIDE_MASKS));
  if ("st".includes(name)) return b.constant(type, random.pick(SHIFTS));
  if ("xyz".includes(name) || type.kind === TypeKind.Vector) return b.pick(type);
  return b.resize(loadInput(b, random.pick([I16, I16, I8])), type, random.pick(["zext", "zext", "sext"]));
}

function applyInteger(b: Builder, op: string, [x, y, ...choices]: Operand[]): Operand {
  const { type } = x;
  const width = type.element.bits;
  if (choices.length) return b.select(b.compare(op, x, y), choices[0], choices[1]);
  if (op === "not") return x.number === undefined ? b.binary("xor", x, -1) : b.constant(type, ~x.number);
  if (/^(ctpop|[su]m(in|ax))$/.test(op)) return b.intrinsic(type, op, y ? [x, y] : [x]);
  if (op === "flag" || op === "mask")
    return b.cast(op === "flag" ? "zext" : "sext", b.compare(b.random.pick(INTEGER_PREDICATES), x, y), type);
  if (/sh[lr]/.test(op)) {
    const mask = 2 ** Math.floor(Math.log2(width)) - 1;
    return b.binary(op, x, y.number === undefined ? b.binary("and", y, mask) : y.number & BigInt(mask));
  }
  if (op === "div") {
    const divisor = b.random.chance(0.7) ? b.random.pick([2, 3, 4, 10]) : b.binary("add", b.binary("and", y, 1), 2);
    // Narrower types can't hold these divisors.
    return width < 8 ? x : b.binary(b.random.pick(["udiv", "sdiv", "urem", "srem"]), x, divisor);
  }
  if (y) return b.binary(op, x, y);
  return b.resize(b.resize(x, shapedLike(type, intType(Number(op.slice(4))))), type, op.slice(0, 4));
}

function integerIdiom(b: Builder): Operand {
  const { random, context } = b;
  const types = context.palette.all.filter(({ element }) => element.kind === TypeKind.Int && element !== I1);
  const type = random.chance(0.5) ? I32 : random.pick(types);
  const language: Language = {
    ops: INTEGER_OPS,
    leaves: [..."xyzkjstl"],
    leaf: (name) => integerLeaf(b, type, name),
    apply: (op, operands) => applyInteger(b, op, operands),
  };
  return expand(b, random.pick(INTEGER_IDIOMS), language, true);
}

/** x, y and z vary; h and g are widened halves; u is a converted byte; k is a constant. */
const FLOAT_IDIOMS = [
  ...["(? (? x y) z)", "(? (? x) (? y))", "(? (? (? x y)) z)", "(? (? x k) y)", "(? (? x y) k)", "(? (? x) y (? z))"],
  ...["(fadd (fmul x y) z)", "(fsub z (fmul x y))", "(fsub (fmul x y) z)", "(fadd (fneg (fmul x k)) z)"],
  ...["(fma h g z)", "(fma h g h)", "(? h x)", "(? h g)", "(fadd (fmul h g) x)", "(? (? h) k g)", "(? u x)"],
  ...["(minnum (maxnum (? x y) 0) 1)", "(maxnum (minnum (? x y z) 1) 0)", "(minnum (maxnum x -2) 4)"],
  ...["(fmul (? x y) 2)", "(fmul (? x y) 0.5)", "(maxnum (maxnum x y) z)", "(minnum (maxnum x y) (? z))"],
  ...["(? x y x y)", "(? x 0 (fneg x) x)", "(? x k y (? z))", "(fneg (? x y))", "(fneg (? x y z))"],
].map(parse);

const FLOAT_OPS = [
  [],
  ["fneg", "fneg", "fabs", "canonicalize", "floor"],
  ["fadd", "fsub", "fmul", "fmul", "minnum", "maxnum"],
  ["fma"],
  ["olt", "ogt", "ole", "ult", "uge", "oeq"],
];
const FAST_MATH = ["contract", "contract", "nnan", "nsz", "nnan nsz ninf", "fast"];

/** Under 2 in size, so that no idiom makes a NaN. A `whole` one is from -2 to 1, so that none rounds either. */
function floatVariable(b: Builder, type: Type, whole: boolean): Operand {
  if (whole) return b.cast("sitofp", b.binary("ashr", b.pick(shapedLike(type, I32)), 30), type);
  const { bits } = type.element;
  const small = (integer: Type, top: bigint): Operand => {
    const cleared = b.binary("and", b.pick(integer), ~top);
    // Setting the next four bits of the exponent keeps products far from the denormals.
    return b.context.features.has("flushing") ? b.binary("or", cleared, (top >> 4n) * 15n) : cleared;
  };
  if (type.bits !== 16) return b.cast("bitcast", small(shapedLike(type, intType(bits)), 1n << BigInt(bits - 2)), type);
  const pair = b.cast("bitcast", small(I32, 0x40004000n), vectorType(type, 2));
  return b.emit(type, `extractelement ${pair}, i32 ${b.random.below(2)}`);
}

function floatLeaf(b: Builder, type: Type, name: string, whole: boolean): Operand {
  if (/\d/.test(name)) return b.constant(type, Number(name));
  if (name === "k") return b.constant(type, b.random.pick([0, -0, 1, -1, 2, 0.5, 4, 3]));
  if (type !== F32 || "xyz".includes(name)) return floatVariable(b, type, whole);
  if (name !== "u") return b.cast("fpext", floatVariable(b, F16, whole), type);
  return b.cast("uitofp", b.binary("and", b.binary("lshr", b.pick(I32), 8 * b.random.below(4)), 255), type);
}

function applyFloat(b: Builder, op: string, operands: Operand[], flags: string): Operand {
  const [x, y, ...choices] = operands;
  if (choices.length === 2) return b.select(b.compare(`${flags}${op}`, x, y), choices[0], choices[1]);
  if (op === "fneg") return b.emit(x.type, `fneg ${flags}${x}`);
  if (/^f(add|sub|mul)$/.test(op)) return b.binary(`${op} ${flags}`.trim(), x, y);
  return b.emit(x.type, b.intrinsicCall(x.type, op, [x.type], operands).replace("call ", `call ${flags}`));
}

/** With fast-math flags, everything is exact but the sign of a zero, which a conversion to an integer hides. */
function floatExpression(b: Builder, type: Type, flags: string): Operand {
  const language: Language = {
    ops: FLOAT_OPS,
    leaves: [..."xyzkh"],
    leaf: (name) => floatLeaf(b, type, name, flags !== ""),
    apply: (op, operands) => applyFloat(b, op, operands, flags),
  };
  return expand(b, b.random.pick(FLOAT_IDIOMS), language, flags === "");
}

const someFloatType = ({ random, context }: Builder): Type =>
  random.pick([F32, ...context.palette.all.filter(({ element }) => element.isFloat)]);

function floatIdiom(b: Builder): Operand {
  const type = someFloatType(b);
  return b.cast("bitcast", floatExpression(b, type, ""), shapedLike(type, intType(type.element.bits)));
}

function fastMathIdiom(b: Builder): Operand {
  const type = someFloatType(b);
  const result = floatExpression(b, type, `${b.random.pick(FAST_MATH)} `);
  return b.cast("fptosi", b.binary("fmul", result, 4), shapedLike(type, I32));
}

/** Two results as the halves of a dword. */
function packedIdiom(b: Builder): Operand {
  const halves = times(2, () => b.cast("fptrunc", floatExpression(b, b.random.pick([F16, F32]), ""), F16));
  const pair = halves.reduce(
    (vector, half, index) => b.emit(vector.type, `insertelement ${vector}, ${half}, i32 ${index}`),
    new Operand(vectorType(F16, 2), "poison", true),
  );
  return b.cast("bitcast", pair, I32);
}

export const IDIOM_STATEMENTS: Statement[] = [
  { weight: 40, needs: ({ features }) => features.has("idioms"), write: integerIdiom },
  { weight: 10, needs: ({ features }) => features.has("idioms") && features.has("float"), write: floatIdiom },
  { weight: 4, needs: ({ features }) => features.has("idioms") && features.has("half"), write: packedIdiom },
  { weight: 6, needs: ({ features }) => features.has("fast-math"), write: fastMathIdiom },
];
