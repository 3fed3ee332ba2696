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
import { AddressSpace, F16, F32, F64, I1, I32, I64, pointerType, type Type, TypeKind } from "../ir/types.ts";
import { atomicMnemonic } from "../isa/atomics.ts";
import { Feature } from "../isa/chips.ts";
import { mapped } from "../lists.ts";
import type { Builder } from "./builder.ts";
import type { LowerContext } from "./context.ts";
import { fromDwords, toDwords, toInteger } from "./dwords.ts";
import { appendAccess } from "./expand/fat-pointers.ts";
import { propagateNaN } from "./expand/floats.ts";
import { accessedPointer, atomicPointer, atomicType, isConstantSpace, load, store } from "./expand/memory.ts";
import { ifElse, repeat } from "./flow.ts";
import { integerOf, isWhole, isZero, lowMask } from "./values.ts";

const { Eq, Ne, Uge, Ugt } = IntPredicate;

const IS_PRIVATE = intrinsic("amdgcn.is.private");

const FLOAT_NAMES: Partial<Record<AtomicOp, string>> = {
  [AtomicOp.FAdd]: "add",
  [AtomicOp.FMax]: "max",
  [AtomicOp.FMin]: "min",
};

const BITWISE = [AtomicOp.And, AtomicOp.Or, AtomicOp.Xor];

export const BINARY_OPS: Partial<Record<AtomicOp, Op>> = {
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

/** The operations whose operands can be combined, each with the 32-bit operand that changes nothing. */
export const IDENTITIES: Partial<Record<AtomicOp, number>> = {
  [AtomicOp.Add]: 0,
  [AtomicOp.Sub]: 0,
  [AtomicOp.Or]: 0,
  [AtomicOp.Xor]: 0,
  [AtomicOp.UMax]: 0,
  [AtomicOp.And]: -1,
  [AtomicOp.UMin]: -1,
  [AtomicOp.Max]: -(2 ** 31),
  [AtomicOp.Min]: 2 ** 31 - 1,
};

/** The lanes' operands can be combined into one, if they turn out to share an address. */
export function isCombinable({ type, args, flags, imm, imm2 }: Value): boolean {
  const { space } = args[0].type;
  if ((type !== I32 && type !== I64) || flags & Flag.Volatile || imm < type.size) return false;
  return IDENTITIES[atomicOpOf(imm2)] !== undefined && (space === AddressSpace.Global || space === AddressSpace.Local);
}

/** PCIe carries only add, swap and compare-and-swap, so other operations must be known to stay off it. */
function reachesMemory({ target }: LowerContext, { flags, imm2, type }: Value): boolean {
  if (flags & Flag.NoFineGrainedMemory || target.has(Feature.EmulatedSystemAtomics)) return true;
  const isNear = (flags & Flag.NoRemoteMemory) !== 0;
  if (!target.has(Feature.FineGrainedAgentAtomics)) return isNear && !type.element.isFloat;
  return isNear || scopeOf(imm2) !== Scope.System;
}

/** Whether one instruction does this AtomicRmw. One on a small integer may also be done on its whole dword. */
function hasNativeAtomic(context: LowerContext, value: Value): boolean {
  const { target } = context;
  const { type } = value;
  const { space } = value.args[0].type;
  const operation = atomicOpOf(value.imm2);
  if (operation === AtomicOp.Xchg || operation === AtomicOp.Add) return isWhole(type) && type.bits >= 32;
  const isLocal = space === AddressSpace.Local || space === AddressSpace.Region;
  if (!isLocal && !reachesMemory(context, value)) return false;
  let segment = space !== AddressSpace.Flat && target.has(Feature.GlobalInstructions) ? "global" : "flat";
  if (space === AddressSpace.BufferFat) segment = "buffer";
  const has = (name: string, suffix: string): boolean =>
    target.opcode(atomicMnemonic(isLocal ? "ds" : segment, name, suffix, true)) !== undefined;

  if (!type.element.isFloat) {
    if (!isWhole(type) || operation === AtomicOp.Nand) return false;
    if (type.bits < 32) return BITWISE.includes(operation);
    if (operation !== AtomicOp.USubCond && operation !== AtomicOp.USubSat) return true;
    return (
      type === I32 && segment !== "buffer" && has(operation === AtomicOp.USubCond ? "cond_sub" : "sub_clamp", "u32")
    );
  }
  const name = FLOAT_NAMES[operation];
  if (name === undefined) return false;
  const addsInMemory = operation === AtomicOp.FAdd && !isLocal;
  if (addsInMemory && !target.has(Feature.AtomicAddF32Returns)) return false;
  if (type.kind === TypeKind.Vector && type.count === 2 && type.bits === 32) {
    return name === "add" && segment !== "buffer" && has("pk_add", type.element === F16 ? "f16" : "bf16");
  }
  if (addsInMemory && type === F32) {
    const mayFlush = value.flags & Flag.IgnoreDenormalMode || context.floatMode.denormals32 === 0;
    if (!mayFlush && !target.has(Feature.AtomicAddF32Denormals)) return false;
  }
  return (type === F32 || type === F64) && has(name, `f${type.bits}`);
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
      const elements = mapped(old.args, (element, i) => propagateNaN(b, op, element, x.args[i], 0));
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

/** The dword that holds a small value, and the value's place in it. */
function enclosingDword(b: Builder, { args, imm: alignment }: Value, bits: number): { pointer: Value; shift: Value } {
  const [pointer] = args;
  if (bits >= 32 || alignment >= 4) return { pointer, shift: b.int(0) };
  const address = toInteger(b, pointer);
  const shift = b.shl(b.and(b.low(address), 3), 3);
  return { pointer: b.cast(Op.IntToPtr, pointer.type, b.and(address, -4)), shift };
}

const withOperation = (info: number, operation: AtomicOp): number =>
  atomicInfo(orderingOf(info), scopeOf(info), isOneSpace(info), operation);

/** Selection takes whole dwords only: a pair of floats as one, and a small integer with bits that change nothing. */
function useInstruction(b: Builder, atomic: Value, type: Type): Value {
  if (isWhole(type) && type.bits >= 32) return appendAccess(b, b.copy(atomic, type, atomic.args));
  const { pointer, shift } = enclosingDword(b, atomic, type.bits);
  const x = atomic.args[1];
  let operand = type.bits === 32 ? reinterpret(b, x, I32) : b.shl(b.resize(x, I32), shift);
  if (atomicOpOf(atomic.imm2) === AtomicOp.And) operand = b.or(operand, b.not(b.shl(b.int(lowMask(type.bits)), shift)));
  const whole = b.copy(atomic, I32, [pointer, operand]);
  whole.imm = 4;
  if (type.bits < 32) return b.resize(b.lshr(appendAccess(b, whole), shift), type);
  whole.imm2 = withOperation(atomic.imm2, type.element === F16 ? AtomicOp.AddHalves : AtomicOp.AddBFloats);
  return reinterpret(b, appendAccess(b, whole), type);
}

/** Swaps in `change` of the old value until no one else got between. A small value is a field of its dword. */
function swapUntilDone(b: Builder, atomic: Value, type: Type, change: (old: Value) => Value): Value {
  const bits = atomicType(b, type);
  const word = bits.bits < 32 ? I32 : bits;
  const { pointer, shift } = enclosingDword(b, atomic, bits.bits);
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
    const failed = b.icmp(Ne, seen, expected);
    if (b.body.symbol.convention !== "amdgpu_ps") return { next: [seen], again: failed };
    // Helper lanes skip the swap, and would never see it succeed.
    return { next: [seen], again: b.and(failed, b.call(intrinsic("amdgcn.live.mask"), I1, [])) };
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
  const shared = () => (isNative ? useInstruction(b, atomic, type) : swapUntilDone(b, atomic, type, change));
  return mustAvoidScratch(atomic) ? ifElse(b, b.call(IS_PRIVATE, I1, [pointer]), plain, shared) : shared();
}

function resolvePointer(b: Builder, atomic: Value): void {
  const pointer = accessedPointer(b, atomic.args[0], atomic.flags);
  if (!isConstantSpace(pointer.type)) atomic.args[0] = atomicPointer(b, atomic, pointer);
}

export function lowerAtomicRmw(b: Builder, value: Value): Value {
  resolvePointer(b, value);
  // A read by way of `or 0` needs no loop as an addition.
  if (
    value.type.bits >= 32 &&
    isZero(value.args[1]) &&
    [AtomicOp.Or, AtomicOp.Xor, AtomicOp.Sub].includes(atomicOpOf(value.imm2))
  ) {
    value.imm2 = withOperation(value.imm2, AtomicOp.Add);
  }
  // One loop for the wave takes far fewer trips, so `combineAtomics` is left to make it.
  if (b.context.optimize > 0 && isCombinable(value) && needsSwapLoop(b.context, value)) return b.append(value);
  return expandAtomicRmw(b, value);
}

export const needsSwapLoop = (context: LowerContext, atomic: Value): boolean => !hasNativeAtomic(context, atomic);

export function expandAtomicRmw(b: Builder, value: Value): Value {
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
