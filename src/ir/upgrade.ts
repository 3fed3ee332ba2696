import { listOf } from "../lists.ts";
import type { Block, Body, Value } from "./body.ts";
import { NameIndex } from "./intrinsics/table.ts";
import { findByPrefix, Intrinsic, intrinsic } from "./intrinsics.ts";
import type { FunctionSymbol } from "./module.ts";
import { AtomicOp, atomicInfo, Flag, Op, Ordering, Scope } from "./ops.ts";
import {
  AddressSpace,
  BF16,
  F16,
  F32,
  I1,
  I16,
  I32,
  pointerType,
  shapedLike,
  type Type,
  TypeKind,
  vectorType,
} from "./types.ts";

// Old spellings, and those of people who write IR by hand, become what LLVM 22 would have. Typed pointers are the
// exception: the type grammar reads them as opaque ones.

const SHADER_TYPES = ["amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs"];

export function upgradeFunction(symbol: FunctionSymbol): void {
  const shaderType = symbol.attributes.get("ShaderType");
  if (shaderType && symbol.convention === "ccc") symbol.convention = SHADER_TYPES[Number(shaderType)] ?? "ccc";
  if (!SHADER_TYPES.includes(symbol.convention)) return;
  symbol.params = symbol.params.map((param) => {
    if (param.pointee !== null || !param.attributes.has("byval")) return param;
    const attributes = new Map(param.attributes).set("inreg", "");
    attributes.delete("byval");
    return { attributes, pointee: null };
  });
}

/** Makes the instructions that go before the one being upgraded. That one changes in place, so its uses stay right. */
class Rewriter {
  readonly body: Body;
  readonly value: Value;
  readonly args: Value[];
  private readonly block: Block;

  constructor(body: Body, block: Block, value: Value) {
    this.body = body;
    this.block = block;
    this.value = value;
    this.args = value.args;
  }

  add(op: Op, type: Type, args: Value[], data: unknown = null): Value {
    const added = this.body.create(op, type, args, this.value.position);
    added.data = data;
    added.block = this.block;
    this.block.values.push(added);
    return added;
  }

  cast(value: Value, type: Type): Value {
    return value.type === type ? value : this.add(Op.BitCast, type, [value]);
  }

  int(number: number): Value {
    return this.body.constant(I32, number);
  }

  flag(constant: Value): Value {
    return this.body.constant(I1, constant.imm === 0 ? 0 : 1);
  }

  become(op: Op, args: Value[]): Value {
    return Object.assign(this.value, { op, args, data: null, imm: 0, imm2: 0 });
  }

  becomeCall(name: string, args: Value[]): void {
    this.become(Op.Intrinsic, args).data = intrinsic(name);
  }
}

type Upgrade = (rewriter: Rewriter) => void;

const renamed =
  (name: string): Upgrade =>
  (r) =>
    r.becomeCall(name, r.args);

/** The barycentric coordinate, operand `index`, used to be passed as its bits. */
const withFloatCoordinate =
  (name: string, index: number): Upgrade =>
  (r) =>
    r.becomeCall(name, r.args.with(index, r.cast(r.args[index], F32)));

const withoutClamp =
  (name: string): Upgrade =>
  (r) =>
    r.becomeCall(name, [...r.args, r.body.constant(I1, 0)]);

/** By the numbers that the old intrinsics took. */
const ORDERINGS: Record<number, Ordering | undefined> = {
  2: Ordering.Monotonic,
  4: Ordering.Acquire,
  5: Ordering.Release,
  6: Ordering.AcquireRelease,
};

/** Operands: the pointer and the value, and sometimes an ordering, a scope that never worked, and "volatile". */
const atomic =
  (operation: AtomicOp): Upgrade =>
  (r) => {
    const [pointer, operand, ordering, , isVolatile] = r.args;
    // Pairs of bfloat were passed as pairs of i16.
    const type =
      operand.type.kind === TypeKind.Vector && operand.type.element === I16
        ? shapedLike(operand.type, BF16)
        : operand.type;
    const args = [pointer, r.cast(operand, type)];
    const access = type === operand.type ? r.become(Op.AtomicRmw, args) : r.add(Op.AtomicRmw, type, args);
    if (type !== operand.type) r.become(Op.BitCast, [access]);
    const stated = ordering?.op === Op.Constant ? ORDERINGS[ordering.imm] : undefined;
    access.imm = type.size;
    access.imm2 = atomicInfo(stated ?? Ordering.SequentiallyConsistent, Scope.Agent, false, operation);
    access.flags = isVolatile && (isVolatile.op !== Op.Constant || isVolatile.imm !== 0) ? Flag.Volatile : 0;
    if (pointer.type.space === AddressSpace.Flat) access.flags |= Flag.NotPrivate;
    if (pointer.type.space === AddressSpace.Local) return;
    access.flags |=
      Flag.NoFineGrainedMemory | (operation === AtomicOp.FAdd && type === F32 ? Flag.IgnoreDenormalMode : 0);
  };

function interpolate(r: Rewriter): void {
  const [channel, attribute, m0, pair] = r.args;
  const coordinate = (index: number): Value => r.cast(r.add(Op.ExtractElement, I32, [pair, r.int(index)]), F32);
  const first = r.add(Op.Intrinsic, F32, [coordinate(0), channel, attribute, m0], intrinsic("amdgcn.interp.p1"));
  r.becomeCall("amdgcn.interp.p2", [first, coordinate(1), channel, attribute, m0]);
}

function packHalves(r: Rewriter): void {
  r.become(Op.BitCast, [r.add(Op.Intrinsic, vectorType(F16, 2), r.args, intrinsic("amdgcn.cvt.pkrtz"))]);
}

function exportValues(r: Rewriter): void {
  const [enabled, validMask, done, target, compressed, ...values] = r.args;
  const data = compressed.imm === 0 ? values : values.slice(0, 2).map((value) => r.cast(value, vectorType(F16, 2)));
  r.becomeCall(compressed.imm === 0 ? "amdgcn.exp" : "amdgcn.exp.compr", [
    target,
    enabled,
    ...data,
    r.flag(done),
    r.flag(validMask),
  ]);
}

const ATOMIC = "any <- ptr $0 ...";

/** Names and signatures as in `Table`. */
const OLD_INTRINSICS: [names: string, signature: string, upgrade: Upgrade][] = [
  ["amdgcn.atomic.inc", ATOMIC, atomic(AtomicOp.UIncWrap)],
  ["amdgcn.atomic.dec", ATOMIC, atomic(AtomicOp.UDecWrap)],
  ["amdgcn.atomic.cond.sub.u32", ATOMIC, atomic(AtomicOp.USubCond)],
  ["amdgcn.global.atomic.csub", ATOMIC, atomic(AtomicOp.USubSat)],
  ["amdgcn.{ds.,global.atomic.,flat.atomic.}fadd", ATOMIC, atomic(AtomicOp.FAdd)],
  ["amdgcn.{ds.,global.atomic.,flat.atomic.}fmin", ATOMIC, atomic(AtomicOp.FMin)],
  ["amdgcn.{ds.,global.atomic.,flat.atomic.}fmax", ATOMIC, atomic(AtomicOp.FMax)],
  ["amdgcn.ldexp", "fp <- $0 i32", (r) => r.become(Op.Ldexp, r.args)],
  ["amdgcn.alignbit", "i32 <- i32 i32 i32", (r) => r.become(Op.FShr, r.args)],
  ["flt.rounds", "i32 <-", renamed("get.rounding")],
  ["experimental.stepvector", "vec <-", renamed("stepvector")],
  ["experimental.vector.reverse", "vec <- $0", renamed("vector.reverse")],
  ["experimental.vector.extract", "vec <- vec i64#", renamed("vector.extract")],
  ["experimental.vector.insert", "vec <- $0 vec i64#", renamed("vector.insert")],
  ["amdgcn.wmma.i32.16x16x64.iu8", "int <- i1# int i1# $1 $0 i1# i1#", withoutClamp("amdgcn.wmma.i32.16x16x64.iu8")],
  [
    "amdgcn.swmmac.i32.16x16x128.iu8",
    "int <- i1# int i1# int $0 int i1# i1#",
    withoutClamp("amdgcn.swmmac.i32.16x16x128.iu8"),
  ],
  ["amdgcn.{v.,}interp.p1", "f32 <- i32 i32# i32# i32", withFloatCoordinate("amdgcn.interp.p1", 0)],
  ["amdgcn.{v.,}interp.p2", "f32 <- f32 i32 i32# i32# i32", withFloatCoordinate("amdgcn.interp.p2", 1)],
  ["SI.fs.constant", "f32 <- i32# i32# i32", (r) => r.becomeCall("amdgcn.interp.mov", [r.int(2), ...r.args])],
  ["SI.fs.interp", "f32 <- i32# i32# i32 v2i32", interpolate],
  ["SI.packf16", "i32 <- f32 f32", packHalves],
  ["SI.export", "<- i32# i32# i32# i32# i32# f32 f32 f32 f32", exportValues],
];

let oldNames: NameIndex<(typeof OLD_INTRINSICS)[number]> | null = null;
const oldRows = new Map<string, Intrinsic>();
const upgrades = new Map<unknown, Upgrade>();

function oldRowOf(name: string): Intrinsic | undefined {
  if (!oldNames) {
    oldNames = new NameIndex();
    for (const entry of OLD_INTRINSICS) oldNames.add(entry[0], entry);
  }
  const entry = oldNames.get(name);
  if (entry && !oldRows.has(name)) {
    const row = new Intrinsic(name, { properties: "reads writes", signature: entry[1] });
    oldRows.set(name, row);
    upgrades.set(row, entry[2]);
  }
  return oldRows.get(name);
}

/** The row of an intrinsic that LLVM has since dropped or changed. */
export const findOldIntrinsic = (symbol: string): Intrinsic | undefined => findByPrefix(symbol, oldRowOf);

/** IR that is written for any target has its stack in the flat address space. */
const isFlatAlloca = (value: Value): boolean => value.op === Op.Alloca && value.type.space === AddressSpace.Flat;

function moveToPrivate(r: Rewriter): void {
  const alloca = r.add(Op.Alloca, pointerType(AddressSpace.Private), r.args, r.value.data);
  alloca.imm = r.value.imm;
  r.become(Op.AddrSpaceCast, [alloca]).flags = Flag.NonNegative;
}

/** Rewrites calls of old intrinsics, and flat allocas. The reader asks for it only where it saw one. */
export function upgradeBody(body: Body): void {
  for (const block of body.blocks) {
    const values = block.values;
    block.values = listOf();
    for (const value of values) {
      const upgrade = isFlatAlloca(value) ? moveToPrivate : upgrades.get(value.data);
      upgrade?.(new Rewriter(body, block, value));
      block.values.push(value);
    }
  }
}
