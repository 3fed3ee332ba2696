// Address arithmetic in the form PtrAdd(PtrAdd(base, variable part), constant), and casts of pointers.
import { fillsLowZeros, leadingZeros, trailingZeros } from "../../analysis/known-bits.ts";
import { Trait, type Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { AddressSpace, I32, I64, type Type, TypeKind } from "../../ir/types.ts";
import type { Builder } from "../builder.ts";
import { fromInteger, toInteger } from "../dwords.ts";
import { integerOf, isConstant, isPowerOfTwo, isWhole, isZero, log2, offsetTypeOf, signedOf } from "../values.ts";
import { advanceFat, isFat } from "./fat-pointers.ts";

const NO_WRAP = Flag.NoUnsignedWrap;

/** How far `peel` looks into an index. */
const PEEL_DEPTH = 4;

/** Constants are pulled out of an index only while they suit an instruction's offset field. */
const MAX_OFFSET_64 = 4095;
const MAX_OFFSET_32 = 65535;

/** How the value being peeled reaches the width of the pointer. */
enum Extension {
  None,
  Zero,
  Sign,
}

/** The constant that the last call of `peel` took off, and whether every operation it passed was free of unsigned wrap. */
let peeled = 0;
let peeledFlags = 0;

function distributes(x: Value, extension: Extension): boolean {
  if (x.op === Op.Or) return (x.flags & Flag.Disjoint) !== 0 || fillsLowZeros(x);
  if (extension === Extension.None) return true;
  if (!(x.flags & (extension === Extension.Sign ? Flag.NoSignedWrap : NO_WRAP)) && fillsLowZeros(x)) return true;
  // Without its constant, a signed sum or product could overflow where the whole did not.
  if (extension === Extension.Sign)
    return x.op === Op.Add && isConstant(x.args[1]) && (x.flags & Flag.NoSignedWrap) !== 0;
  if (x.flags & NO_WRAP) return true;
  return x.op === Op.Add && leadingZeros(x.args[0]) > 0 && leadingZeros(x.args[1]) > 0;
}

/** Of a sum that may wrap, only the part of the constant that fills known zeros can go. */
function peelLowBits(b: Builder, x: Value, scale: number, limit: number): Value {
  const [variable, { imm }] = x.args;
  const low = imm & (2 ** Math.min(trailingZeros(variable), 12) - 1);
  if (low === 0 || Math.abs(peeled + low * scale) > limit) return x;
  peeled += low * scale;
  peeledFlags = 0;
  return b.add(variable, imm - low);
}

/**
 * `(i + constant) + base` in a signed index. Less a positive constant the sum can't grow too large, and it can't grow
 * too small if one of its terms is not negative.
 */
function peelSignedSum(b: Builder, sum: Value, scale: number, limit: number): Value {
  for (let side = 0; side < 2 && sum.flags & Flag.NoSignedWrap; side++) {
    const inner = sum.args[side];
    if ((inner.op !== Op.Add && inner.op !== Op.Or) || !isConstant(inner.args[1])) continue;
    const [variable, constant] = inner.args;
    const term = signedOf(constant) * scale;
    if (constant.imm <= 0 || Math.abs(peeled + term) > limit || !distributes(inner, Extension.Sign)) continue;
    if (leadingZeros(variable) === 0 && leadingZeros(sum.args[1 - side]) === 0) continue;
    peeled += term;
    peeledFlags = 0;
    return b.make(Op.Add, sum.type, sum.args.with(side, variable), Flag.NoSignedWrap);
  }
  return sum;
}

/** `x` without its constant term, which goes to `peeled`. `scale` is what that term will be multiplied by. */
function peel(b: Builder, x: Value, scale: number, extension: Extension, limit: number, depth: number): Value {
  const { op, args } = x;
  if (depth === 0) return x;
  if (op === Op.ZExt || op === Op.SExt) {
    if (extension !== Extension.None || args[0].type !== I32) return x;
    const inner = peel(b, args[0], scale, op === Op.ZExt ? Extension.Zero : Extension.Sign, limit, depth);
    return inner === args[0] ? x : b.cast(op, x.type, inner);
  }
  if (op === Op.Add && extension === Extension.Sign && !isConstant(args[1])) return peelSignedSum(b, x, scale, limit);
  if (op === Op.Add && isConstant(args[1]) && !distributes(x, extension)) return peelLowBits(b, x, scale, limit);
  if ((op !== Op.Add && op !== Op.Or && op !== Op.Shl && op !== Op.Mul) || !distributes(x, extension)) return x;
  const isSum = op === Op.Add || op === Op.Or;
  const noWrap = op === Op.Or || extension === Extension.Zero ? NO_WRAP : x.flags & NO_WRAP;
  let left = args[0];
  let right = args[1];
  if (!isConstant(right)) {
    if (!isSum || extension === Extension.Sign) return x;
    left = peel(b, left, scale, extension, limit, depth - 1);
    right = peel(b, right, scale, extension, limit, depth - 1);
  } else if (isSum) {
    const term = signedOf(right) * scale;
    const allowsNegative = limit === MAX_OFFSET_64 && extension !== Extension.Zero;
    if (Math.abs(peeled + term) > limit || (signedOf(right) < 0 && !allowsNegative)) return x;
    peeled += term;
    peeledFlags &= term < 0 ? 0 : noWrap;
    return peel(b, left, scale, extension, limit, depth - 1);
  } else {
    const factor = op === Op.Shl ? 2 ** right.imm : signedOf(right);
    if (factor > 0) left = peel(b, left, scale * factor, extension, limit, depth - 1);
  }
  if (left === args[0] && right === args[1]) return x;
  peeledFlags &= noWrap;
  return b.binary(isSum ? Op.Add : op, left, right, noWrap & peeledFlags);
}

function scaled(b: Builder, index: Value, size: number, flags: number): Value {
  if (size === 1) return index;
  return size < 2 ** 31 && isPowerOfTwo(size)
    ? b.binary(Op.Shl, index, log2(size), flags)
    : b.binary(Op.Mul, index, size, flags);
}

export function lowerGetElementPtr(b: Builder, value: Value): Value {
  const { args } = value;
  const pointer = args[0];
  if (!isWhole(pointer.type) && !isFat(pointer.type)) {
    throw b.error(`getelementptr is not supported in address space ${pointer.type.space}`);
  }
  const offsetType = offsetTypeOf(pointer.type);
  const limit = offsetType === I64 ? MAX_OFFSET_64 : MAX_OFFSET_32;
  let flags = value.flags & (NO_WRAP | Flag.InBounds);
  let variable: Value | null = null;
  let constant = 0;
  let type = value.data as Type;
  for (let i = 1; i < args.length; i++) {
    if (i > 1 && type.kind === TypeKind.Struct) {
      constant += type.offsets[args[i].imm];
      type = type.members[args[i].imm];
      continue;
    }
    if (i > 1) type = type.element;
    let index = b.resize(args[i], offsetType, true);
    if (isConstant(index) && Math.abs(signedOf(index) * type.size) < 2 ** 48) {
      constant += signedOf(index) * type.size;
      continue;
    }
    peeled = 0;
    peeledFlags = NO_WRAP;
    index = peel(b, index, type.size, Extension.None, limit, PEEL_DEPTH);
    constant += peeled;
    index = b.strides.reduce(b, index);
    if (peeledFlags === 0) flags = 0;
    const term = scaled(b, index, type.size, flags & NO_WRAP);
    variable = variable === null ? term : b.binary(Op.Add, variable, term, flags & NO_WRAP);
  }
  if (variable === null) return offsetBy(b, pointer, constant, flags);
  // Once terms change places, a partial sum stays in bounds only if none of them is negative.
  if (constant !== 0 && !(flags & NO_WRAP)) flags = 0;
  return offsetBy(b, b.make(Op.PtrAdd, pointer.type, [pointer, variable], flags), constant, flags);
}

export function offsetBy(b: Builder, pointer: Value, bytes: number, flags = Flag.InBounds | NO_WRAP): Value {
  if (bytes === 0) return pointer;
  return b.make(Op.PtrAdd, pointer.type, [pointer, b.constant(offsetTypeOf(pointer.type), bytes)], flags);
}

function hasSeveralTerms(base: Value, offset: Value): boolean {
  const index = offset.op === Op.Shl || offset.op === Op.Mul ? offset.args[0] : offset;
  return base.op === Op.PtrAdd || index.op === Op.Add;
}

export function lowerPtrAdd(b: Builder, value: Value): Value {
  const { type } = value;
  const base = value.args[0];
  const offset = value.args[1];
  if (isZero(offset)) return base;
  if (isFat(type)) return advanceFat(b, base, offset);
  if (isConstant(base)) {
    if (isConstant(offset)) return fromInteger(b, b.add(toInteger(b, base), offset), type);
    // A variable's fixed address goes to the offset field.
    return b.make(Op.PtrAdd, type, [fromInteger(b, offset, type), toInteger(b, base)], value.flags & NO_WRAP);
  }
  if (type.bits === 64 && !isConstant(offset) && hasSeveralTerms(base, offset)) b.body.traits |= Trait.AddressSums;
  if (base.op !== Op.PtrAdd) return b.place(value);
  const [root, first] = base.args;
  const shared = value.flags & base.flags;
  if (isConstant(first)) {
    if (isConstant(offset)) return b.make(Op.PtrAdd, type, [root, b.add(first, offset)], shared);
    const flags = shared & NO_WRAP ? shared : 0;
    return b.make(Op.PtrAdd, type, [b.make(Op.PtrAdd, type, [root, offset], flags), first], flags);
  }
  // One 32-bit offset can go with a scalar base.
  if (first.op === Op.ZExt && offset.op === Op.ZExt && leadingZeros(first) > 32 && leadingZeros(offset) > 32) {
    return b.make(Op.PtrAdd, type, [root, b.add(first, offset)], shared);
  }
  return b.place(value);
}

export function lowerPtrToInt(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (type.bits !== x.type.bits || !isWhole(x.type)) return b.resize(toInteger(b, x), type);
  if (isConstant(x)) return b.body.constant(type, x.imm, x.imm2);
  if (x.op === Op.Undef) return b.undefined(type);
  if (x.op === Op.PtrAdd && x.args[0].op === Op.IntToPtr) return b.add(x.args[0].args[0], x.args[1]);
  return x.op === Op.IntToPtr ? x.args[0] : b.place(value);
}

export function lowerIntToPtr(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (type.bits !== x.type.bits || !isWhole(type)) return fromInteger(b, b.resize(x, integerOf(type.bits)), type);
  if (isConstant(x)) return b.body.constant(type, x.imm, x.imm2);
  if (x.op === Op.Undef) return b.undefined(type);
  return x.op === Op.PtrToInt && x.args[0].type === type ? x.args[0] : b.place(value);
}

const isSegment = ({ space }: Type): boolean => space === AddressSpace.Local || space === AddressSpace.Private;

/** Whether pointers of two address spaces can reach the same memory. */
function overlap(a: Type, b: Type): boolean {
  if (a.space === AddressSpace.Region || b.space === AddressSpace.Region) return false;
  return isSegment(a) || isSegment(b) ? a.space === AddressSpace.Flat || b.space === AddressSpace.Flat : true;
}

export function lowerAddressSpaceCast(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (x.type === type) return x;
  if (isFat(type) && x.type.space === AddressSpace.BufferResource) return b.parts(type, [b.int(0), ...x.args]);
  if (!isWhole(type) || !isWhole(x.type)) {
    throw b.error(`addrspacecast from address space ${x.type.space} to ${type.space} is not supported`);
  }
  // Optimizers leave such casts in the branch that a test of the address space rules out. They give poison.
  if (x.op === Op.Undef || !overlap(x.type, type)) return b.undefined(type);
  const own = inOwnSpace(b, x);
  if (own.type === type) return own;
  if (x.op === Op.Alloca || (isConstant(x) && x.type.bits === 32 && x.imm !== -1)) value.flags |= Flag.NonNegative;
  return b.place(value);
}

/** How many steps of arithmetic a flat pointer is traced through. */
const TRACE_DEPTH = 6;

/** A flat pointer that is about to be accessed, in the space that it was cast from where that is known. */
export function inOwnSpace(b: Builder, pointer: Value, depth = TRACE_DEPTH): Value {
  if (pointer.type.space !== AddressSpace.Flat || depth === 0) return pointer;
  if (pointer.op === Op.AddrSpaceCast) return pointer.args[0];
  if (pointer.op === Op.Select) {
    const [x, y] = [inOwnSpace(b, pointer.args[1], depth >> 1), inOwnSpace(b, pointer.args[2], depth >> 1)];
    return x.type === y.type && x.type !== pointer.type ? b.select(pointer.args[0], x, y) : pointer;
  }
  if (pointer.op !== Op.PtrAdd) return pointer;
  const base = inOwnSpace(b, pointer.args[0], depth - 1);
  if (base.type === pointer.type) return pointer;
  return b.make(Op.PtrAdd, base.type, [base, b.resize(pointer.args[1], integerOf(base.type.bits))], pointer.flags);
}
