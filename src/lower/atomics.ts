// Atomic operations that the chip lacks, or can't be trusted with, become loops around a compare-and-swap.
import type { Value } from "../ir/body.ts";
import { intrinsic } from "../ir/intrinsics.ts";
import {
  AtomicOp,
  atomicInfo,
  atomicOpOf,
  Flag,
  IntPredicate,
  isOneSpace,
  Op,
  Ordering,
  orderingOf,
  Scope,
  scopeOf,
} from "../ir/ops.ts";
import { AddressSpace, F32, F64, I1, I32, pointerType, type Type } from "../ir/types.ts";
import { Feature } from "../isa/chips.ts";
import { mnemonic } from "../isa/opcode.ts";
import type { Builder } from "./builder.ts";
import type { LowerContext } from "./context.ts";
import { fromDwords, toDwords, toInteger } from "./dwords.ts";
import { appendAccess } from "./expand/fat-pointers.ts";
import { propagateNaN } from "./expand/floats.ts";
import { accessedPointer, atomicType, isConstantSpace, load, store } from "./expand/memory.ts";
import { ifElse, repeat } from "./flow.ts";
import { integerOf, isWhole, isZero, lowMask } from "./values.ts";

const { Eq, Ne, Uge, Ugt } = IntPredicate;

const IS_PRIVATE = intrinsic("amdgcn.is.private");

const FLOAT_NAMES: Partial<Record<AtomicOp, string>> = {
  [AtomicOp.FAdd]: "add",
  [AtomicOp.FMax]: "max",
  [AtomicOp.FMin]: "min",
};

const BINARY_OPS: Partial<Record<AtomicOp, Op>> = {
  [AtomicOp.Add]: Op.Add,
  [AtomicOp.Sub]: Op.Sub,
  [AtomicOp.And]: Op.And,
  [AtomicOp.Or]: Op.Or,
  [AtomicOp.Xor]: Op.Xor,
  [AtomicOp.Max]: Op.SMax,
  [AtomicOp.Min]: Op.SMin,
  [AtomicOp.UMax]: Op.UMax,
  [AtomicOp.UMin]: Op.UMin,
  [AtomicOp.FAdd]: Op.FAdd,
  [AtomicOp.FSub]: Op.FSub,
  [AtomicOp.FMax]: Op.MaxNum,
  [AtomicOp.FMin]: Op.MinNum,
  [AtomicOp.USubSat]: Op.USubSat,
};

/** PCIe carries only add, swap and compare-and-swap, so other operations must be known to stay off it. */
function reachesMemory({ target }: LowerContext, { flags, imm2, type }: Value): boolean {
  if (flags & Flag.NoFineGrainedMemory || target.has(Feature.EmulatedSystemAtomics)) return true;
  const isNear = (flags & Flag.NoRemoteMemory) !== 0;
  if (!target.has(Feature.FineGrainedAgentAtomics)) return isNear && !type.isFloat;
  return isNear || scopeOf(imm2) !== Scope.System;
}

/** Whether one instruction does this AtomicRmw. */
export function hasNativeAtomic(context: LowerContext, value: Value): boolean {
  const { target } = context;
  const { type } = value;
  const { space } = value.args[0].type;
  const operation = atomicOpOf(value.imm2);
  if (!isWhole(type) || type.bits < 32) return false;
  if (operation === AtomicOp.Xchg || operation === AtomicOp.Add) return true;
  const isLocal = space === AddressSpace.Local || space === AddressSpace.Region;
  if (!isLocal && !reachesMemory(context, value)) return false;
  if (type !== F32 && type !== F64) return operation !== AtomicOp.Nand && operation < AtomicOp.USubCond;

  const name = FLOAT_NAMES[operation];
  if (name === undefined) return false;
  if (isLocal) return target.opcode(mnemonic(`ds_${name}_rtn_f${type.bits}`)) !== undefined;
  if (operation === AtomicOp.FAdd && type === F32) {
    const mayFlush = value.flags & Flag.IgnoreDenormalMode || context.floatMode.denormals32 === 0;
    if (!target.has(Feature.AtomicAddF32Returns)) return false;
    if (!mayFlush && !target.has(Feature.AtomicAddF32Denormals)) return false;
  }
  let segment = space !== AddressSpace.Flat && target.has(Feature.GlobalInstructions) ? "global" : "flat";
  if (space === AddressSpace.BufferFat) segment = "buffer";
  const suffix = type === F64 && operation !== AtomicOp.FAdd ? "_num" : "";
  return target.opcode(mnemonic(`${segment}_atomic_${name}${suffix}_f${type.bits}`)) !== undefined;
}

/** What an AtomicRmw leaves in memory. */
function update(b: Builder, operation: AtomicOp, old: Value, x: Value): Value {
  switch (operation) {
    case AtomicOp.Xchg:
      return x;
    case AtomicOp.Nand:
      return b.not(b.and(old, x));
    case AtomicOp.FMaximum:
    case AtomicOp.FMinimum: {
      const op = operation === AtomicOp.FMaximum ? Op.MaxNum : Op.MinNum;
      if (old.type.element === old.type) return propagateNaN(b, op, old, x, 0);
      const elements = old.args.map((element, i) => propagateNaN(b, op, element, x.args[i], 0));
      return b.parts(old.type, elements);
    }
    case AtomicOp.UIncWrap:
      return b.select(b.icmp(Uge, old, x), b.constant(old.type, 0), b.add(old, 1));
    case AtomicOp.UDecWrap:
      return b.select(b.or(b.icmp(Eq, old, 0), b.icmp(Ugt, old, x)), x, b.add(old, -1));
    case AtomicOp.USubCond:
      return b.select(b.icmp(Uge, old, x), b.sub(old, x), old);
    default:
      return b.binary(BINARY_OPS[operation]!, old, x);
  }
}

const reinterpret = (b: Builder, x: Value, type: Type): Value =>
  x.type === type ? x : fromDwords(b, type, toDwords(b, x));

/** A failed swap releases nothing. */
function orderingOnFailure(ordering: Ordering): Ordering {
  if (ordering === Ordering.Release) return Ordering.Monotonic;
  return ordering === Ordering.AcquireRelease ? Ordering.Acquire : ordering;
}

/** Swaps in `change` of the old value until no one else got between. A small value is a field of its dword. */
function swapUntilDone(b: Builder, atomic: Value, type: Type, change: (old: Value) => Value): Value {
  const bits = atomicType(b, type);
  const word = bits.bits < 32 ? I32 : bits;
  let pointer = atomic.args[0];
  let shift = b.int(0);
  if (word !== bits && atomic.imm < 4) {
    const address = toInteger(b, pointer);
    shift = b.shl(b.and(b.low(address), 3), 3);
    pointer = b.cast(Op.IntToPtr, pointer.type, b.and(address, -4));
  }
  const fieldOf = (whole: Value) => reinterpret(b, b.resize(b.lshr(whole, shift), bits), type);
  const ordering = orderingOf(atomic.imm2);
  const [scope, oneSpace] = [scopeOf(atomic.imm2), isOneSpace(atomic.imm2)];
  const [old] = repeat(b, [load(b, word, pointer, word.size)], ([expected]) => {
    let changed = b.resize(reinterpret(b, change(fieldOf(expected)), bits), word);
    if (word !== bits)
      changed = b.or(b.and(expected, b.not(b.shl(b.int(lowMask(bits.bits)), shift))), b.shl(changed, shift));
    const swap = b.copy(atomic, word, [pointer, expected, changed]);
    swap.imm = word.size;
    if (swap.op !== Op.CmpXchg)
      swap.imm2 = atomicInfo(ordering, scope, oneSpace, AtomicOp.Xchg, orderingOnFailure(ordering));
    swap.op = Op.CmpXchg;
    const seen = appendAccess(b, swap);
    return { next: [seen], again: b.icmp(Ne, seen, expected) };
  });
  return fieldOf(old);
}

/** A 64-bit flat atomic that lands in scratch does nothing. */
export const mustAvoidScratch = ({ args, flags }: Value): boolean =>
  args[0].type.space === AddressSpace.Flat && args[1].type.bits === 64 && !(flags & Flag.NotPrivate);

/** The old value of an AtomicRmw or CmpXchg on a `type`. */
function lowerAtomic(b: Builder, atomic: Value, type: Type, isNative: boolean, change: (old: Value) => Value): Value {
  const pointer = atomic.args[0];
  const { space } = pointer.type;
  const plain = () => {
    const own = b.cast(Op.AddrSpaceCast, pointerType(AddressSpace.Private), pointer);
    const old = load(b, type, own, atomic.imm, atomic.flags & Flag.Volatile);
    store(b, change(old), own, atomic.imm, atomic.flags & Flag.Volatile);
    return old;
  };
  if (space === AddressSpace.Private) return plain();
  if (atomic.imm < type.storeSize) throw b.error("an atomic operation must be aligned to its size");
  const shared = () =>
    isNative ? appendAccess(b, b.copy(atomic, type, atomic.args)) : swapUntilDone(b, atomic, type, change);
  return mustAvoidScratch(atomic) ? ifElse(b, b.call(IS_PRIVATE, I1, [pointer]), plain, shared) : shared();
}

function resolvePointer(b: Builder, atomic: Value): void {
  const pointer = accessedPointer(b, atomic.args[0], atomic.flags);
  if (!isConstantSpace(pointer.type)) atomic.args[0] = pointer;
}

export function lowerAtomicRmw(b: Builder, value: Value): Value {
  resolvePointer(b, value);
  // A read by way of `or 0` needs no loop as an addition.
  if (isZero(value.args[1]) && [AtomicOp.Or, AtomicOp.Xor, AtomicOp.Sub].includes(atomicOpOf(value.imm2))) {
    value.imm2 = atomicInfo(orderingOf(value.imm2), scopeOf(value.imm2), isOneSpace(value.imm2), AtomicOp.Add);
  }
  const change = (old: Value) => update(b, atomicOpOf(value.imm2), old, value.args[1]);
  return lowerAtomic(b, value, value.type, hasNativeAtomic(b.context, value), change);
}

export function lowerCompareExchange(b: Builder, value: Value): Value {
  resolvePointer(b, value);
  const [, expected, replacement] = value.args;
  const { type } = expected;
  const isNative = type.bits >= 32 && isWhole(integerOf(type.bits));
  const change = (old: Value) => b.select(b.icmp(Eq, old, expected), replacement, old);
  const old = lowerAtomic(b, value, type, isNative, change);
  return b.parts(value.type, [old, b.icmp(Eq, old, expected)]);
}
