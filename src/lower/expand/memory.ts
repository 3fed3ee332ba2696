// Loads and stores of any type as accesses to bytes, shorts and dwords; stack objects.

import { trailingZeros } from "../../analysis/known-bits.ts";
import type { Value } from "../../ir/body.ts";
import { Effect, type Intrinsic } from "../../ir/intrinsics.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { AddressSpace, I1, I8, I16, I32, pointerType, type Type, VOID } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { listOf } from "../../lists.ts";
import { type Builder, tupleType } from "../builder.ts";
import { elementsOf, fromDwords, toDwords } from "../dwords.ts";
import {
  alignAt,
  integerOf,
  isComposite,
  isConstant,
  isWhole,
  lowMask,
  memberOffset,
  partCount,
  partType,
  signedOf,
  unsignedOf,
} from "../values.ts";
import { inOwnSpace, offsetBy } from "./addresses.ts";
import { appendAccess, isFat } from "./fat-pointers.ts";
import { waveMaximum } from "./wave.ts";

const MAX_TUPLE = 32;
const WIDEST_ACCESS = 16;

const PRIVATE_POINTER = pointerType(AddressSpace.Private);

export const isConstantSpace = ({ space }: Type): boolean =>
  space === AddressSpace.Constant || space === AddressSpace.Constant32;

/** The pointer that an access should go through. */
export function accessedPointer(b: Builder, pointer: Value, flags: number): Value {
  if (!isWhole(pointer.type) && !isFat(pointer.type))
    throw b.error(`memory access in address space ${pointer.type.space} is not supported`);
  return flags & Flag.Volatile || b.context.optimize === 0 ? pointer : inOwnSpace(b, pointer);
}

/** Where other lanes can reach scratch, an atomic access of it must be a real one, which only a flat instruction is. */
export function atomicPointer(b: Builder, atomic: Value, pointer: Value): Value {
  if (pointer.type.space !== AddressSpace.Private || !b.context.target.has(Feature.GloballyAddressableScratch))
    return pointer;
  atomic.flags |= Flag.NotPrivate;
  return b.cast(Op.AddrSpaceCast, pointerType(AddressSpace.Flat), pointer);
}

export function load(b: Builder, type: Type, pointer: Value, align: number, flags = 0, info = 0): Value {
  const value = b.create(Op.Load, type, [pointer]);
  value.imm = align | 0;
  value.imm2 = info;
  value.flags = flags;
  return lowerLoad(b, value);
}

export function store(b: Builder, x: Value, pointer: Value, align: number, flags = 0): Value {
  const value = b.create(Op.Store, VOID, [x, pointer]);
  value.imm = align | 0;
  value.flags = flags;
  return lowerStore(b, value);
}

/** A piece of a load or store, `offset` bytes into it. */
function pieceOf(b: Builder, access: Value, offset: number, type: Type, stored: Value | null = null): Value {
  const pointer = offsetBy(b, access.args[access.args.length - 1], offset);
  const piece = b.copy(access, type, stored === null ? [pointer] : [stored, pointer]);
  piece.imm = alignAt(access.imm, offset);
  return piece;
}

/** Resolves the pointer of a load or store, and notes what follows from its space. */
function prepareAccess(b: Builder, access: Value): void {
  const at = access.args.length - 1;
  let pointer = accessedPointer(b, access.args[at], access.flags);
  if (access.imm2 !== 0) pointer = atomicPointer(b, access, pointer);
  if (access.op === Op.Load || !isConstantSpace(pointer.type)) access.args[at] = pointer;
  const { space } = pointer.type;
  // No other lane can see private memory.
  if (space === AddressSpace.Private) access.imm2 = 0;
  // The addresses of LDS variables are known by now, and wide accesses need alignment.
  if (space === AddressSpace.Local && access.imm < WIDEST_ACCESS) {
    access.imm = Math.max(access.imm, Math.min(2 ** trailingZeros(pointer), WIDEST_ACCESS) | 0);
  }
}

function placeLoad(b: Builder, value: Value): Value {
  const isFixed = isConstantSpace(value.args[0].type) && value.imm2 === 0 && !(value.flags & Flag.Volatile);
  if (isFixed || (value.flags & Flag.Invariant && value.imm2 === 0)) value.flags |= Flag.NoClobber;
  if (value.flags & Flag.Volatile) value.flags &= ~Flag.NoClobber;
  return isFixed ? b.place(value) : appendAccess(b, value);
}

/** The pointers that the hardware provides are dword-aligned. */
const isAlignedInput = (pointer: Value): boolean =>
  pointer.op === Op.Intrinsic && pointer.args.length === 0 && (pointer.data as Intrinsic).effects === Effect.None;

/** Scalar loads fetch whole dwords. Gives the field of its dword that a small constant load is, or null if unknown. */
function loadFromDword(b: Builder, value: Value): Value | null {
  const pointer = value.args[0];
  if (!isConstantSpace(pointer.type) || value.imm2 !== 0 || value.flags & Flag.Volatile) return null;
  if (value.imm >= 4) return load(b, I32, pointer, value.imm, value.flags);
  const hasOffset = pointer.op === Op.PtrAdd && isConstant(pointer.args[1]);
  if (!isAlignedInput(hasOffset ? pointer.args[0] : pointer)) return null;
  const skipped = hasOffset ? signedOf(pointer.args[1]) & 3 : 0;
  if (skipped + value.type.storeSize > 4) return null;
  const start = hasOffset ? offsetBy(b, pointer.args[0], signedOf(pointer.args[1]) - skipped, pointer.flags) : pointer;
  return b.lshr(load(b, I32, start, 4, value.flags), 8 * skipped);
}

export function lowerLoad(b: Builder, value: Value): Value {
  const { type } = value;
  b.requireCode(type);
  prepareAccess(b, value);
  if (isComposite(type)) {
    const members: Value[] = listOf();
    for (let i = 0; i < partCount(type); i++) {
      members.push(lowerLoad(b, pieceOf(b, value, memberOffset(type, i), partType(type, i))));
    }
    return b.parts(type, members);
  }
  const size = type.storeSize;
  const field = size < 4 ? loadFromDword(b, value) : null;
  if (field !== null) return fromDwords(b, type, [field]);
  return isWhole(type) && type !== I1 ? placeLoad(b, value) : loadAsDwords(b, value);
}

function loadAsDwords(b: Builder, value: Value): Value {
  const { type } = value;
  const size = type.storeSize;
  if (value.imm2 !== 0)
    return fromDwords(b, type, toDwords(b, placeLoad(b, pieceOf(b, value, 0, atomicType(b, type)))));

  // Reading on to the end of an aligned dword can't fault.
  const roundsUp = value.imm >= 4 && size > 2 && !(value.flags & Flag.Volatile);
  const count = roundsUp ? (size + 3) >> 2 : size >> 2;
  let dwords: Value[] = listOf();
  for (let i = 0; i < count; i += MAX_TUPLE) {
    const more = elementsOf(b, placeLoad(b, pieceOf(b, value, 4 * i, tupleType(Math.min(MAX_TUPLE, count - i)))));
    dwords = i === 0 ? more : dwords.concat(more);
  }
  const tail = (offset: number, type: Type) => b.resize(lowerLoad(b, pieceOf(b, value, 4 * count + offset, type)), I32);
  const left = size - 4 * count;
  if (left === 3) dwords.push(b.or(tail(0, I16), b.shl(tail(2, I8), 16)));
  else if (left > 0) dwords.push(tail(0, left === 2 ? I16 : I8));
  return fromDwords(b, type, dwords);
}

/** The integer that one atomic access moves. */
export function atomicType(b: Builder, type: Type): Type {
  const integer = integerOf(8 * type.storeSize);
  if (!isWhole(integer)) throw b.error(`an atomic access of ${type.storeSize} bytes is not supported`);
  return integer;
}

export function lowerStore(b: Builder, value: Value): Value {
  const { type } = value.args[0];
  prepareAccess(b, value);
  return isWhole(type) && type !== I1 ? appendAccess(b, value) : storeInPieces(b, value);
}

function storeInPieces(b: Builder, value: Value): Value {
  const x = value.args[0];
  const { type } = x;
  if (isComposite(type)) {
    for (const [i, member] of x.args.entries()) lowerStore(b, pieceOf(b, value, memberOffset(type, i), VOID, member));
    return value;
  }
  const size = type.storeSize;
  const dwords = toDwords(b, x);
  // Padding in the last byte is stored as zeros.
  if (type.bits % 8 !== 0) dwords.push(b.and(dwords.pop()!, lowMask(type.bits & 31)));
  const write = (offset: number, piece: Value) => appendAccess(b, pieceOf(b, value, offset, VOID, piece));
  if (value.imm2 !== 0) return write(0, fromDwords(b, atomicType(b, type), dwords));
  const count = size >> 2;
  for (let i = 0; i < count; i += MAX_TUPLE) write(4 * i, b.tuple(dwords.slice(i, Math.min(i + MAX_TUPLE, count))));
  if (size & 2) write(4 * count, b.resize(dwords[count], I16));
  if (size & 1) write(size - 1, b.resize(b.lshr(dwords[count], size & 2 ? 16 : 0), I8));
  return value;
}

/** A stack object for the whole of the function. */
export function addStackObject(b: Builder, type: Type, bytes: number, align: number): Value {
  const object = b.create(Op.Alloca, PRIVATE_POINTER, [b.int(1)]);
  object.data = type;
  object.imm = align | 0;
  object.imm2 = bytes | 0;
  const entry = b.body.blocks[0];
  if (b.block === entry) return b.append(object);
  object.block = entry;
  entry.values.splice(-1, 0, object);
  return object;
}

export function lowerAlloca(b: Builder, value: Value): Value {
  const type = value.data as Type;
  const count = isConstant(value.args[0]) ? value.args[0] : b.resize(value.args[0], I32);
  const align = Math.max(value.imm, type.size >= 4 ? 4 : 1);
  let object: Value;
  // Outside cycles it runs once at most, so it can have a fixed place.
  if (isConstant(count) && b.block.cycle === null) {
    const bytes = unsignedOf(count) * type.size;
    if (bytes >= 2 ** 31)
      throw b.error(`this alloca of ${bytes} bytes is larger than the stack, which has less than 2 GiB`);
    object = addStackObject(b, type, bytes, align);
  } else {
    // A wave has one stack pointer.
    const bytes = waveMaximum(b, b.mul(b.resize(count, I32), type.size));
    object = b.append(b.copy(value, PRIVATE_POINTER, [bytes]));
    object.imm2 = -1;
  }
  return b.cast(Op.AddrSpaceCast, value.type, object);
}
