// memcpy, memmove and memset: straight code while short, else loops.
import type { Value } from "../../ir/body.ts";
import { Flag, IntPredicate, Op } from "../../ir/ops.ts";
import { AddressSpace, I8, I32, I64, type Type, vectorType } from "../../ir/types.ts";
import type { Builder } from "../builder.ts";
import { fromDwords } from "../dwords.ts";
import { ifElse, repeat } from "../flow.ts";
import { alignAt, integerOf, isConstant, isZero, offsetTypeOf, unsignedOf } from "../values.ts";
import { offsetBy } from "./addresses.ts";
import { isFat } from "./fat-pointers.ts";
import { accessedPointer, load, store } from "./memory.ts";

const { Ne, Sgt, Ugt, Ult } = IntPredicate;

const CHUNK = 16;
const LONGEST_STRAIGHT = 256;
/** A copy loads this much before it stores, to overlap the loads without holding many registers. */
const BATCH = 64;

/** A copy or a fill. */
interface Transfer {
  target: Value;
  targetAlign: number;
  flags: number;
  /** What to store `offset` bytes in, where the offset is a multiple of `step`. */
  read(type: Type, offset: Value, step: number): Value;
}

const pieceType = (bytes: number): Type => (bytes < 8 ? integerOf(8 * bytes) : vectorType(I32, bytes >> 2));

function advance(b: Builder, pointer: Value, offset: Value): Value {
  if (isConstant(offset)) return offsetBy(b, pointer, unsignedOf(offset));
  const bytes = b.resize(offset, offsetTypeOf(pointer.type));
  return b.make(Op.PtrAdd, pointer.type, [pointer, bytes], Flag.InBounds | Flag.NoUnsignedWrap);
}

function write(b: Builder, transfer: Transfer, x: Value, offset: Value, step: number): void {
  store(b, x, advance(b, transfer.target, offset), alignAt(transfer.targetAlign, step), transfer.flags);
}

function transferStraight(b: Builder, transfer: Transfer, start: number, end: number, batch: number): void {
  for (let at = start; at < end; ) {
    const pieces: [Value, number][] = [];
    for (const stop = Math.min(end, at + batch); at < stop; ) {
      const bytes = stop - at >= 4 ? Math.min(CHUNK, (stop - at) & ~3) : Math.min(2, stop - at);
      pieces.push([transfer.read(pieceType(bytes), b.constant(I64, at), at), at]);
      at += bytes;
    }
    for (const [piece, offset] of pieces) write(b, transfer, piece, b.constant(I64, offset), offset);
  }
}

/** Moves the bytes from `start` up to `end` in pieces of `step`, which divides both. */
function transferByLoop(
  b: Builder,
  transfer: Transfer,
  start: Value,
  end: Value,
  step: number,
  backwards: boolean,
): void {
  const [first, last] = backwards ? [end, start] : [start, end];
  const loop = () => {
    repeat(b, [first], ([position]) => {
      const next = b.add(position, backwards ? -step : step);
      const offset = backwards ? next : position;
      write(b, transfer, transfer.read(pieceType(step), offset, step), offset, step);
      return { next: [next], again: b.icmp(Ne, next, last) };
    });
    return null;
  };
  ifElse(b, b.icmp(Ult, start, end), loop, () => null);
}

function transferAll(b: Builder, transfer: Transfer, length: Value, backwards: boolean, batch: number): null {
  if (isConstant(length) && unsignedOf(length) <= LONGEST_STRAIGHT) {
    transferStraight(b, transfer, 0, length.imm, batch);
    return null;
  }
  const split = b.and(length, -CHUNK);
  const moveTail = () => {
    if (isConstant(length)) transferStraight(b, transfer, unsignedOf(split), unsignedOf(length), CHUNK);
    else transferByLoop(b, transfer, split, length, 1, backwards);
  };
  if (backwards) moveTail();
  transferByLoop(b, transfer, b.constant(length.type, 0), split, CHUNK, backwards);
  if (!backwards) moveTail();
  return null;
}

/** In 32 bits where that is enough. */
function lengthOf(b: Builder, length: Value, pointers: Value[]): Value {
  const fits = length.type.bits <= 32 || (isConstant(length) && length.imm2 === 0);
  return b.resize(length, fits || pointers.some((pointer) => offsetTypeOf(pointer.type) === I32) ? I32 : I64);
}

const GLOBAL_SPACES = [
  AddressSpace.Flat,
  AddressSpace.Global,
  AddressSpace.Constant,
  AddressSpace.Constant32,
  AddressSpace.BufferFat,
];

const reachesGlobal = ({ type }: Value): boolean => GLOBAL_SPACES.includes(type.space);

const canOverlap = (x: Value, y: Value): boolean =>
  x.type === y.type ||
  x.type.space === AddressSpace.Flat ||
  y.type.space === AddressSpace.Flat ||
  (reachesGlobal(x) && reachesGlobal(y));

/** A fat pointer is an offset, and then a resource that starts with its base. */
const lowerAddress = (b: Builder, pointer: Value): Value =>
  isFat(pointer.type) ? b.add(pointer.args[0], pointer.args[1]) : b.cast(Op.PtrToInt, I32, pointer);

/** Where the two don't overlap, either answer will do. */
function liesAbove(b: Builder, target: Value, source: Value): Value {
  const isOffset = ({ type }: Value): boolean => isFat(type) || type.space === AddressSpace.Constant32;
  if (isOffset(target) || isOffset(source))
    return b.icmp(Sgt, b.sub(lowerAddress(b, target), lowerAddress(b, source)), 0);
  const common = target.type.space === AddressSpace.Flat ? source.type : target.type;
  return b.icmp(Ugt, b.cast(Op.AddrSpaceCast, common, target), b.cast(Op.AddrSpaceCast, common, source));
}

const flagsOf = (call: Value): number => (isZero(call.args[3]) ? 0 : Flag.Volatile);

/** The reader leaves the alignments of the target and source in `imm` and `imm2`. */
export function lowerCopy(b: Builder, call: Value, mayOverlap: boolean): Value {
  const flags = flagsOf(call);
  const target = accessedPointer(b, call.args[0], flags);
  const source = accessedPointer(b, call.args[1], flags);
  const length = lengthOf(b, call.args[2], [target, source]);
  const transfer: Transfer = {
    target,
    targetAlign: call.imm || 1,
    flags,
    read: (type, offset, step) => load(b, type, advance(b, source, offset), alignAt(call.imm2 || 1, step), flags),
  };
  const isShort = isConstant(length) && unsignedOf(length) <= LONGEST_STRAIGHT;
  const overlaps = mayOverlap && canOverlap(target, source);
  if (!overlaps || isShort) transferAll(b, transfer, length, false, overlaps ? LONGEST_STRAIGHT : BATCH);
  else {
    const move = (backwards: boolean) => () => transferAll(b, transfer, length, backwards, BATCH);
    ifElse(b, liesAbove(b, target, source), move(true), move(false));
  }
  return call;
}

/** Its length counts copies of the pattern. */
export function lowerPatternFill(b: Builder, call: Value): Value {
  const [pointer, pattern, count] = call.args;
  const { size } = pattern.type;
  const end = b.mul(b.resize(count, offsetTypeOf(pointer.type)), size);
  const transfer = { target: pointer, targetAlign: call.imm || 1, flags: flagsOf(call), read: () => pattern };
  if (size > 0) transferByLoop(b, transfer, b.constant(end.type, 0), end, size, false);
  return call;
}

export function lowerFill(b: Builder, call: Value): Value {
  const flags = flagsOf(call);
  const target = accessedPointer(b, call.args[0], flags);
  const dword = b.mul(b.resize(call.args[1], I32), 0x01010101);
  const read = (type: Type) => (type === I8 ? call.args[1] : fromDwords(b, type, [dword, dword, dword, dword]));
  transferAll(
    b,
    { target, targetAlign: call.imm || 1, flags, read },
    lengthOf(b, call.args[2], [target]),
    false,
    BATCH,
  );
  return call;
}
