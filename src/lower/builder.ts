import type { WavecError } from "../error.ts";
import { type Block, type Body, NO_ARGS, type Value } from "../ir/body.ts";
import { doubleWords } from "../ir/floats.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { type FloatPredicate, type IntPredicate, Op } from "../ir/ops.ts";
import { F64, I1, I32, I64, type Type, TypeKind, vectorType } from "../ir/types.ts";
import type { Feature } from "../isa/chips.ts";
import { listOf, tabulate } from "../lists.ts";
import type { LowerContext } from "./context.ts";
import { noteTraits } from "./effects.ts";
import { StrideReducer } from "./optimize/strides.ts";
import { ValueTable } from "./value-table.ts";
import { dwordOf, floatBits, integerConstant, isWhole, isWide, partCount, partType, scalarCount } from "./values.ts";

/** A value, or a number that stands for a constant of the other operand's type. */
export type Operand = Value | number;

/** Turns an operation whose operands are lowered into legal code, and returns what stands for its result. */
export type Rule = (b: Builder, value: Value) => Value;

const MAX_SCALARS = 16384;

const PAIR = vectorType(I32, 2);

/**
 * Appends legal code to a block. It takes any operation on any type and expands it on the spot, so an expansion may
 * use operations that need expanding themselves. A value of a type that selection lacks is held as *parts*: an
 * `Aggregate` in no block, which never reaches the output.
 */
export class Builder {
  readonly body: Body;
  readonly context: LowerContext;
  block: Block;
  /** The source position that new values get. */
  position = 0;
  readonly strides = new StrideReducer();
  private readonly rule: Rule;
  private readonly table: ValueTable;
  private undefinedValues: Map<Type, Value> | null = null;

  constructor(body: Body, context: LowerContext, rule: Rule) {
    this.body = body;
    this.context = context;
    this.block = body.blocks[0];
    this.rule = rule;
    this.table = new ValueTable(body.valueCount);
  }

  has(feature: Feature): boolean {
    return this.context.target.has(feature);
  }

  error(message: string, hint?: string): WavecError {
    return this.context.module.error(this.position, message, hint);
  }

  /** A value in no block, to be handed to `lower`, `place` or `append`. */
  create(op: Op, type: Type, args: Value[]): Value {
    return this.body.create(op, type, args, this.position);
  }

  /** As `create`, with the operation and payload of `model`. */
  copy(model: Value, type: Type, args: Value[]): Value {
    const value = this.create(model.op, type, args);
    value.flags = model.flags;
    value.imm = model.imm;
    value.imm2 = model.imm2;
    value.data = model.data;
    return value;
  }

  lower(value: Value): Value {
    return this.rule(this, value);
  }

  /** Adds a legal instruction. */
  append(value: Value): Value {
    value.block = this.block;
    this.block.values.push(value);
    if (value.op >= Op.Load && value.op < Op.Jump) noteTraits(this.body, value);
    return value;
  }

  /** Adds a legal, pure instruction, unless an equal one is at hand. */
  place(value: Value): Value {
    return this.table.findOrAdd(value, this.block) ?? this.append(value);
  }

  /** The result of a legal operation, if it has been computed already and promises nothing by its flags. */
  atHand(op: Op, x: Value, y: Value): Value | null {
    const known = this.table.find(this.create(op, x.type, [x, y]), this.block);
    return known?.flags === 0 ? known : null;
  }

  make(op: Op, type: Type, args: Value[], flags = 0): Value {
    const value = this.create(op, type, args);
    value.flags = flags;
    return this.rule(this, value);
  }

  call(row: Intrinsic, type: Type, args: Value[]): Value {
    const value = this.create(Op.Intrinsic, type, args);
    value.data = row;
    return this.rule(this, value);
  }

  // Constants and parts

  parts(type: Type, parts: Value[]): Value {
    return this.create(Op.Aggregate, type, parts);
  }

  /** An integer is sign-extended to the type. Every element of a vector or aggregate gets the number. */
  constant(type: Type, number: number): Value {
    if (type === I32) return this.int(number);
    if (!isWhole(type)) return this.splitConstant(type, number);
    if (type === F64) {
      const words = doubleWords(number);
      return this.body.constant(type, words[0], words[1]);
    }
    if (type.isFloat) return this.body.constant(type, floatBits(type, number));
    return integerConstant(this.body, type, number);
  }

  private splitConstant(type: Type, number: number): Value {
    this.requireCode(type);
    if (type.kind === TypeKind.BFloat) return this.cast(Op.FPTrunc, type, this.constant(F64, number));
    const parts: Value[] = listOf();
    for (let i = 0; i < partCount(type); i++) {
      const part = isWide(type) ? Math.floor(number / 2 ** (32 * Math.min(i, 2))) : number;
      parts.push(this.constant(partType(type, i), part));
    }
    return this.parts(type, parts);
  }

  int(number: number): Value {
    return this.body.constant(I32, number | 0);
  }

  /** An integer of any width. */
  big(type: Type, bits: bigint): Value {
    if (isWhole(type)) return this.body.bigConstant(type, bits);
    const part = (i: number) => (isWide(type) ? this.int(dwordOf(bits, i)) : this.big(partType(type, 0), bits));
    return this.parts(type, tabulate(partCount(type), part));
  }

  undefined(type: Type): Value {
    this.undefinedValues ??= new Map();
    const known = this.undefinedValues.get(type);
    if (known !== undefined) return known;
    this.requireCode(type);
    const value = this.create(isWhole(type) ? Op.Undef : Op.Aggregate, type, isWhole(type) ? NO_ARGS : []);
    if (!isWhole(type)) for (let i = 0; i < partCount(type); i++) value.args.push(this.undefined(partType(type, i)));
    this.undefinedValues.set(type, value);
    return value;
  }

  requireCode(type: Type): void {
    if (type.kind === TypeKind.Foreign && type.bits === 0)
      throw this.error(`values of type ${type.name} have no code on AMD GPUs`);
    if (scalarCount(type) > MAX_SCALARS) {
      throw this.error(`a value may hold at most ${MAX_SCALARS} scalars`, "copy larger objects with llvm.memcpy");
    }
  }

  private like(model: Value, operand: Operand): Value {
    return typeof operand === "number" ? this.constant(model.type, operand) : operand;
  }

  // Arithmetic

  unary(op: Op, x: Value): Value {
    return this.make(op, x.type, [x]);
  }

  binary(op: Op, x: Value, y: Operand, flags = 0): Value {
    return this.make(op, x.type, [x, this.like(x, y)], flags);
  }

  add(x: Value, y: Operand): Value {
    return this.binary(Op.Add, x, y);
  }

  sub(x: Value, y: Operand): Value {
    return this.binary(Op.Sub, x, y);
  }

  negate(x: Value): Value {
    return this.sub(this.constant(x.type, 0), x);
  }

  mul(x: Value, y: Operand): Value {
    return this.binary(Op.Mul, x, y);
  }

  and(x: Value, y: Operand): Value {
    return this.binary(Op.And, x, y);
  }

  or(x: Value, y: Operand): Value {
    return this.binary(Op.Or, x, y);
  }

  xor(x: Value, y: Operand): Value {
    return this.binary(Op.Xor, x, y);
  }

  not(x: Value): Value {
    return this.xor(x, -1);
  }

  /** The amount of a shift may have any width. */
  private shift(op: Op, x: Value, amount: Operand): Value {
    if (amount === 0) return x;
    return this.binary(op, x, typeof amount === "number" ? amount : this.resize(amount, x.type));
  }

  shl(x: Value, amount: Operand): Value {
    return this.shift(Op.Shl, x, amount);
  }

  lshr(x: Value, amount: Operand): Value {
    return this.shift(Op.LShr, x, amount);
  }

  ashr(x: Value, amount: Operand): Value {
    return this.shift(Op.AShr, x, amount);
  }

  /** All ones if negative, else zero. */
  signMask(x: Value): Value {
    return this.ashr(x, x.type.bits - 1);
  }

  /** Ctlz or Cttz. */
  countZeros(op: Op, x: Value, zeroIsPoison = false): Value {
    return this.make(op, x.type, [x, this.constant(I1, Number(zeroIsPoison))]);
  }

  fadd(x: Value, y: Operand): Value {
    return this.binary(Op.FAdd, x, y);
  }

  fsub(x: Value, y: Operand): Value {
    return this.binary(Op.FSub, x, y);
  }

  fmul(x: Value, y: Operand): Value {
    return this.binary(Op.FMul, x, y);
  }

  fma(x: Value, y: Operand, z: Operand, flags = 0): Value {
    return this.make(Op.Fma, x.type, [x, this.like(x, y), this.like(x, z)], flags);
  }

  fneg(x: Value): Value {
    return this.unary(Op.FNeg, x);
  }

  fabs(x: Value): Value {
    return this.unary(Op.FAbs, x);
  }

  ldexp(x: Value, exponent: Operand): Value {
    return this.binary(Op.Ldexp, x, typeof exponent === "number" ? this.int(exponent) : exponent);
  }

  icmp(predicate: IntPredicate, x: Value, y: Operand): Value {
    return this.compare(Op.ICmp, predicate, x, y);
  }

  fcmp(predicate: FloatPredicate, x: Value, y: Operand): Value {
    return this.compare(Op.FCmp, predicate, x, y);
  }

  private compare(op: Op, predicate: number, x: Value, y: Operand): Value {
    const value = this.create(op, I1, [x, this.like(x, y)]);
    value.imm = predicate;
    return this.rule(this, value);
  }

  select(condition: Value, x: Value, y: Operand): Value {
    return this.make(Op.Select, x.type, [condition, x, this.like(x, y)]);
  }

  /** One of two constants. */
  choose(condition: Value, type: Type, x: number, y: number): Value {
    return this.select(condition, this.constant(type, x), y);
  }

  // Casts

  cast(op: Op, type: Type, x: Value): Value {
    return x.type === type ? x : this.make(op, type, [x]);
  }

  bitcast(x: Value, type: Type): Value {
    return this.cast(Op.BitCast, type, x);
  }

  /** Truncates or extends an integer. */
  resize(x: Value, type: Type, signed = false): Value {
    return this.cast(type.bits < x.type.bits ? Op.Trunc : signed ? Op.SExt : Op.ZExt, type, x);
  }

  /** A float in another precision. */
  convert(x: Value, type: Type): Value {
    return this.cast(type.bits < x.type.bits ? Op.FPTrunc : Op.FPExt, type, x);
  }

  // Halves of an i64, and tuples

  low(x: Value): Value {
    return this.cast(Op.Trunc, I32, x);
  }

  high(x: Value): Value {
    if (x.op === Op.Constant) return this.int(x.imm2);
    if (x.op === Op.Undef) return this.undefined(I32);
    if (x.op === Op.ZExt) return this.int(0);
    if (x.op === Op.SExt) return this.signMask(x.args[0]);
    return this.element(this.asPair(x), 1);
  }

  join(low: Value, high: Value): Value {
    if (high.op === Op.Constant && low.op === Op.Constant) return this.body.constant(I64, low.imm, high.imm);
    if (high.op === Op.Constant && high.imm === 0) return this.resize(low, I64);
    const whole = high.op === Op.ExtractElement && high.args[1].imm === 1 ? high.args[0] : null;
    if (whole?.op === Op.BitCast && low.op === Op.Trunc && low.args[0] === whole.args[0]) return low.args[0];
    return this.fromPair(this.tuple([low, high]), I64);
  }

  /** The tuple of a 64-bit number. */
  asPair(x: Value): Value {
    if (x.op === Op.BitCast) return x.args[0].type === PAIR ? x.args[0] : this.asPair(x.args[0]);
    return this.place(this.create(Op.BitCast, PAIR, [x]));
  }

  fromPair(pair: Value, type: Type): Value {
    if (pair.op === Op.BitCast) return this.bitcast(pair.args[0], type);
    return this.place(this.create(Op.BitCast, type, [pair]));
  }

  /** The tuple of some dwords, or the only one. */
  tuple(dwords: Value[]): Value {
    if (dwords.length === 1) return dwords[0];
    if (dwords.length === 0) throw this.error("an empty struct or array can't be an operand here");
    const source = dwords[0].op === Op.ExtractElement ? dwords[0].args[0] : null;
    let isAllOfSource = source !== null && source.type.count === dwords.length;
    for (let i = 0; isAllOfSource && i < dwords.length; i++) {
      const { op, args } = dwords[i];
      isAllOfSource = op === Op.ExtractElement && args[0] === source && args[1].imm === i;
    }
    return isAllOfSource ? source! : this.place(this.create(Op.Aggregate, tupleType(dwords.length), dwords));
  }

  /** A dword of what `tuple` or an instruction made. */
  element(tuple: Value, index: number, type = I32): Value {
    if (tuple.type === I32) return tuple;
    if (tuple.op === Op.Aggregate) return tuple.args[index];
    if (tuple.op === Op.BitCast && index === 0 && tuple.args[0].type === I64) return this.low(tuple.args[0]);
    return this.place(this.create(Op.ExtractElement, type, [tuple, this.int(index)]));
  }
}

export const tupleType = (dwords: number): Type => (dwords === 1 ? I32 : vectorType(I32, dwords));
