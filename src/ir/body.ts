import { WavecError } from "../error.ts";
import { listOf } from "../lists.ts";
import { ConstantTable } from "./constant-table.ts";
import { MAX_INITIALIZER_VALUES, MAX_VALUES } from "./limits.ts";
import type { FunctionSymbol, Module } from "./module.ts";
import { Op } from "./ops.ts";
import { type Type, TypeKind } from "./types.ts";

export const NO_ARGS = listOf<Value>();

/** Every instruction, argument and constant has this one shape. `Op` says what the payload fields hold. */
export class Value {
  /** Dense within its body, for side tables. */
  readonly id: number;
  op: Op;
  type: Type;
  args: Value[];
  block: Block | null = null;
  flags = 0;
  imm = 0;
  imm2 = 0;
  data: unknown = null;
  /** What `!range`, `range()` or the work-group size says of a load or call: see `boundBits`. 0 says nothing. */
  bound = 0;
  /** Byte offset of its source text. What lowering makes has the position of what it replaces. */
  position: number;
  /** May differ between the active lanes. True until uniformity analysis proves otherwise. */
  divergent = true;
  /** Set by a pass that replaces this value; that pass also rewrites the uses. */
  replacement: Value | null = null;

  constructor(id: number, op: Op, type: Type, args: Value[], position: number) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.args = args;
    this.position = position;
  }
}

/** How the instruction before a block's jump takes lanes away. */
export enum LaneLoss {
  None,
  Demote,
  Kill,
}

export class Block {
  /** Its place in `Body.blocks`. */
  index: number;
  phis: Value[] = listOf();
  /** All but the phis. The last one is the terminator. */
  values: Value[] = listOf();
  /** One entry per edge, so a block can appear twice. */
  preds: Block[] = listOf();
  succs: Block[] = listOf();
  /** Byte offset of its label, or of its first instruction. */
  position: number;
  /** The innermost cycle that holds it. Set by `orderBlocks`. */
  cycle: Cycle | null = null;
  /** The immediate dominator, and the interval that holds those of the blocks it dominates. Set by `findDominators`. */
  dominator: Block | null = null;
  treeStart = 0;
  treeEnd = 0;
  /** Set by `splitAtKills`. */
  loss = LaneLoss.None;

  constructor(index: number, position: number) {
    this.index = index;
    this.position = position;
  }

  get terminator(): Value {
    return this.values[this.values.length - 1];
  }

  dominates(other: Block): boolean {
    return this.treeStart <= other.treeStart && other.treeStart < this.treeEnd;
  }
}

/** A strongly connected run of blocks, from `header` to `last`. Only edges to a header go backwards. */
export class Cycle {
  readonly header: Block;
  last: Block;
  parent: Cycle | null = null;
  /** 1 for an outermost cycle. */
  depth = 1;
  /** Has an entry other than its header. */
  irreducible = false;
  /** Lanes may leave it on different trips. Set by uniformity analysis. */
  divergentExit = false;
  /** A marked cycle whose passes each end with the lanes that began them. Set when selection starts. */
  isWaterfall = false;

  constructor(header: Block) {
    this.header = header;
    this.last = header;
  }

  contains(block: Block): boolean {
    return this.header.index <= block.index && block.index <= this.last.index;
  }
}

/** Makes values with dense ids. Initializers and metadata have a pool of their own. */
export class ValuePool {
  valueCount = 0;
  /** How many more it may make. */
  protected room = MAX_INITIALIZER_VALUES;

  /** A value that is in no block yet. */
  create(op: Op, type: Type, args: Value[], position: number): Value {
    this.room -= 1 + (args.length >> 4);
    if (this.room < 0) throw this.overflow(position);
    return new Value(this.valueCount++, op, type, args, position);
  }

  protected overflow(_position: number): WavecError {
    return new WavecError(`a constant holds more than ${MAX_INITIALIZER_VALUES} values`);
  }

  /** `low` and `high` are its bits as int32s, zero beyond the type's width. */
  constant(type: Type, low: number, high = 0): Value {
    return this.newConstant(type, low, high);
  }

  protected newConstant(type: Type, low: number, high: number): Value {
    const value = this.create(Op.Constant, type, NO_ARGS, 0);
    // One float stored here would make V8 box these fields of every value.
    value.imm = low | 0;
    value.imm2 = high | 0;
    value.divergent = false;
    return value;
  }

  /** The low bits of a whole number, in a type of up to 64 bits. */
  integer(type: Type, number: number): Value {
    const { bits } = type;
    if (bits <= 32) return this.constant(type, number & (-1 >>> (32 - bits)));
    return this.constant(type, number | 0, Math.floor(number / 2 ** 32) & (-1 >>> (64 - bits)));
  }

  /** An integer of any width. The bits that do not fit are dropped. */
  bigConstant(type: Type, number: bigint): Value {
    const bits = BigInt.asUintN(type.bits, number);
    const low = Number(BigInt.asIntN(32, bits)) | 0;
    const high = Number(BigInt.asIntN(32, bits >> 32n)) | 0;
    if (type.bits <= 64) return this.constant(type, low, high);
    const value = this.newConstant(type, low, high);
    value.data = bits;
    return value;
  }

  /** Any constant that is not a number. */
  compound(op: Op, type: Type, args: Value[], position: number): Value {
    const value = this.create(op, type, args, position);
    value.divergent = false;
    return value;
  }

  zero(type: Type): Value {
    if (type.bits === 0 || type.kind === TypeKind.Vector) return this.compound(Op.Zero, type, NO_ARGS, 0);
    return type.bits > 64 ? this.bigConstant(type, 0n) : this.constant(type, 0);
  }
}

/** What a lowered body may hold, so that a pass with nothing to do needn't look. */
export enum Trait {
  Atomics = 1 << 0,
  GlobalLoads = 1 << 1,
  /** A call or an intrinsic that needs an operand in SGPRs. */
  ScalarOperands = 1 << 2,
  /** A call that may be merged with an equal one, and more than one such. */
  MergeableCall = 1 << 3,
  MergeableCalls = 1 << 4,
  /** A 64-bit address with several variable terms. */
  AddressSums = 1 << 5,
}

/** The code of one function. */
export class Body extends ValuePool {
  readonly symbol: FunctionSymbol;
  /** Locates errors. */
  readonly source: Pick<Module, "error">;
  params: Value[] = listOf();
  /** The entry comes first. */
  blocks: Block[] = listOf();
  /** Outer cycles before those in them. Set by `orderBlocks`. */
  cycles: Cycle[] = listOf();
  /** It has a kill or a demote; it has whole-wave or strict whole-quad code. Set by `legalize`. */
  losesLanes = false;
  gainsLanes = false;
  /** Bits of `Trait`. Set by `legalize`. */
  traits = 0;
  /** Some of its code came straight from a front end. Set by `simplifyFrontEndCode`. */
  isUnoptimized = false;
  readonly constants = new ConstantTable();

  constructor(symbol: FunctionSymbol, source: Pick<Module, "error">) {
    super();
    this.symbol = symbol;
    this.source = source;
    this.room = MAX_VALUES;
  }

  override constant(type: Type, low: number, high = 0): Value {
    let value = this.constants.get(type, low | 0, high | 0);
    if (value === undefined) {
      value = this.newConstant(type, low, high);
      this.constants.add(value);
    }
    return value;
  }

  protected override overflow(position: number): WavecError {
    const { name, position: start } = this.symbol;
    return this.source.error(
      position || start,
      `@${name} needs more than the ${MAX_VALUES} values that a function may have`,
    );
  }
}

/** Records that only the low `bits` of an integer can be set. The width is kept too, so retyping it voids this. */
export function boundBits(value: Value, bits: number): void {
  if (bits < boundedBits(value)) value.bound = (value.type.bits << 8) | bits;
}

/** Lets `kept` stand for an equal value, whose users must not meet the poison of a range that only `kept` has. */
export function standingFor(kept: Value, other: Value): Value {
  kept.bound = other.bound === 0 || kept.bound === 0 ? 0 : Math.max(kept.bound, other.bound);
  return kept;
}

export const boundedBits = (value: Value): number =>
  value.bound >> 8 === value.type.bits ? value.bound & 255 : value.type.bits;
