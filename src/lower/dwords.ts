// The bits of any value as dwords, and back. Every bitcast, memory access and call goes through these.
import type { Value } from "../ir/body.ts";
import { Flag, Op } from "../ir/ops.ts";
import { F64, I32, I64, type Type, TypeKind } from "../ir/types.ts";
import { slotsFor } from "../lists.ts";
import { type Builder, tupleType } from "./builder.ts";
import {
  dwordCount,
  integerOf,
  isComposite,
  isConstant,
  isWhole,
  isWide,
  lowMask,
  partCount,
  partType,
} from "./values.ts";

/** A scalar's bits as an integer of its width. */
export function toInteger(b: Builder, x: Value): Value {
  const { type } = x;
  if (type.kind === TypeKind.Int) return x;
  if (type.kind === TypeKind.BFloat) return x.args[0];
  const integer = integerOf(type.bits);
  if (isWide(type)) return b.parts(integer, x.args);
  return b.cast(type.kind === TypeKind.Pointer ? Op.PtrToInt : Op.BitCast, integer, x);
}

export function fromInteger(b: Builder, x: Value, type: Type): Value {
  if (type.kind === TypeKind.Int) return x;
  if (type.kind === TypeKind.BFloat) return b.parts(type, [x]);
  if (isWide(type)) return b.parts(type, x.args);
  return b.cast(type.kind === TypeKind.Pointer ? Op.IntToPtr : Op.BitCast, type, x);
}

/** A scalar of up to 32 bits in an i32 whose other bits are unspecified. */
export function toDword(b: Builder, x: Value): Value {
  const integer = toInteger(b, x);
  if (!isWhole(integer.type)) return integer.args[0];
  if (integer.op === Op.Undef) return b.undefined(I32);
  if (integer.op === Op.Trunc && integer.type !== I32 && integer.args[0].type === I32) return integer.args[0];
  return b.resize(integer, I32);
}

/** Adds the dwords of a value to `out`. Bits past its width are unspecified. Each member of an aggregate starts a dword. */
export function toDwords(b: Builder, x: Value, out: Value[] = []): Value[] {
  const { type } = x;
  if (type.kind === TypeKind.Vector && type.element.bits % 32 !== 0) packElements(b, x, out);
  else if (type.kind === TypeKind.Vector || isComposite(type)) for (const part of x.args) toDwords(b, part, out);
  else if (type.bits <= 32) out.push(toDword(b, x));
  else if (!isWhole(type)) for (const part of x.args) toDwords(b, part, out);
  else if (type === F64 && x.block !== null && x.op !== Op.BitCast) {
    const pair = b.asPair(x);
    out.push(b.element(pair, 0), b.element(pair, 1));
  } else {
    const integer = toInteger(b, x);
    out.push(b.low(integer), b.high(integer));
  }
  return out;
}

/** Adds bit fields to the dword that they are gathered in. */
class FieldPacker {
  /** The fields so far, or null. */
  private dword: Value | null = null;
  /** While all the fields so far already lie at their places in one dword, that dword. */
  private source: Value | null = null;
  private filled = 0;
  private readonly b: Builder;
  private readonly out: Value[];

  constructor(b: Builder, out: Value[]) {
    this.b = b;
    this.out = out;
  }

  /** The low `width` bits of `field` come next. */
  add(field: Value, width: number): void {
    const { b, filled } = this;
    const room = 32 - filled;
    if (field.op !== Op.Undef) this.merge(field, Math.min(width, room));
    this.filled += width;
    if (width < room) return;
    this.flush();
    if (width > room) this.add(field.op === Op.Undef ? field : b.lshr(field, room), width - room);
  }

  private merge(field: Value, width: number): void {
    const { b, filled } = this;
    const isShiftedDown = field.op === Op.LShr && isConstant(field.args[1]) && field.args[1].imm === filled;
    const source = filled === 0 ? field : isShiftedDown ? field.args[0] : null;
    if (source !== null && this.dword === null && (this.source === null || this.source === source)) {
      this.source = source;
      return;
    }
    const below = this.source;
    if (below?.op === Op.LShr && isConstant(below.args[1]) && below.args[1].imm === width && filled + width === 32) {
      this.source = b.make(Op.FShr, I32, [field, below.args[0], below.args[1]]);
      return;
    }
    if (this.source !== null) this.dword = b.and(this.source, lowMask(filled));
    this.source = null;
    let placed: Value;
    if (source !== null) placed = b.and(source, lowMask(width) << filled);
    else placed = b.shl(filled + width === 32 ? field : b.and(field, lowMask(width)), filled);
    this.dword = this.dword === null ? placed : b.binary(Op.Or, this.dword, placed, Flag.Disjoint);
  }

  flush(): void {
    if (this.filled > 0) this.out.push(this.source ?? this.dword ?? this.b.undefined(I32));
    this.dword = null;
    this.source = null;
    this.filled = 0;
  }
}

function packElements(b: Builder, vector: Value, out: Value[]): void {
  const { bits } = vector.type.element;
  const packer = new FieldPacker(b, out);
  for (const element of vector.args) {
    if (bits < 32) packer.add(toDword(b, element), bits);
    else for (const [i, dword] of toDwords(b, element).entries()) packer.add(dword, Math.min(32, bits - 32 * i));
  }
  packer.flush();
}

/** The dword that starts at a bit, of which `width` bits matter. */
function fieldAt(b: Builder, dwords: Value[], bit: number, width: number): Value {
  const dword = dwords[bit >> 5];
  const shift = bit & 31;
  if (shift + width > 32) return b.make(Op.FShr, I32, [dwords[(bit >> 5) + 1], dword, b.int(shift)]);
  return dword.op === Op.Undef ? dword : b.lshr(dword, shift);
}

/** The value whose bits start at `bit` of `dwords`. */
export function fromDwords(b: Builder, type: Type, dwords: Value[], bit = 0): Value {
  const { bits } = type;
  b.requireCode(type);
  if (type.kind === TypeKind.Vector || isComposite(type)) {
    const parts = slotsFor(partCount(type), dwords[0]);
    for (let i = 0, at = bit; i < parts.length; i++) {
      const part = partType(type, i);
      parts[i] = fromDwords(b, part, dwords, at);
      at += type.kind === TypeKind.Vector ? part.bits : 32 * countDwords(part);
    }
    return b.parts(type, parts);
  }
  if (bits <= 32) return fromInteger(b, b.resize(fieldAt(b, dwords, bit, bits), integerOf(bits)), type);
  const own = slotsFor(dwordCount(type), dwords[0]);
  for (let i = 0; i < own.length; i++) own[i] = fieldAt(b, dwords, bit + 32 * i, Math.min(32, bits - 32 * i));
  const container = own.length === 2 ? b.join(own[0], own[1]) : b.parts(integerOf(32 * own.length), own);
  return fromInteger(b, b.resize(container, integerOf(bits)), type);
}

/** How many dwords `toDwords` gives. */
export function countDwords(type: Type): number {
  if (type.kind === TypeKind.Array) return type.count * countDwords(type.element);
  if (type.kind !== TypeKind.Struct) return dwordCount(type);
  return type.members.reduce((sum, member) => sum + countDwords(member), 0);
}

export function elementsOf(b: Builder, tuple: Value): Value[] {
  const dwords = slotsFor(tuple.type.bits >> 5, tuple);
  for (let i = 0; i < dwords.length; i++) dwords[i] = b.element(tuple, i);
  return dwords;
}

/** The legal type in which an instruction takes or gives a value: its own, or else its dwords. */
export const registerType = (type: Type): Type =>
  isWhole(type) ? type : type.kind === TypeKind.BFloat ? partType(type, 0) : tupleType(countDwords(type));

export function toRegisters(b: Builder, x: Value): Value {
  if (isWhole(x.type)) return x;
  if (x.data !== null) return x.data as Value;
  if (x.type.kind === TypeKind.Vector && x.type.element === I32) return b.tuple(x.args.slice());
  return x.type.kind === TypeKind.BFloat ? x.args[0] : b.tuple(toDwords(b, x));
}

/** The same parts, packed here and now. `toRegisters` then gives those registers, wherever it is asked. */
export function withRegisters(b: Builder, x: Value): Value {
  const packed = b.parts(x.type, x.args);
  packed.data = toRegisters(b, x);
  return packed;
}

export function fromRegisters(b: Builder, x: Value, type: Type): Value {
  if (isWhole(type)) return x;
  return type.kind === TypeKind.BFloat ? b.parts(type, [x]) : fromDwords(b, type, elementsOf(b, x));
}

export function lowerBitCast(b: Builder, value: Value): Value {
  const { type } = value;
  const x = value.args[0];
  if (x.type === type) return x;
  if (!isWhole(type) || !isWhole(x.type)) return fromDwords(b, type, toDwords(b, x));
  if (isConstant(x)) return b.body.constant(type, x.imm, x.imm2);
  if (x.op === Op.Undef) return b.undefined(type);
  if (x.op !== Op.BitCast) return b.place(value);
  const source = x.args[0];
  if (source.type.kind !== TypeKind.Vector) return b.bitcast(source, type);
  return type.bits === 64 ? b.fromPair(source, type) : b.place(value);
}

/** An integer from its dwords, lowest first. */
export const integerFrom = (b: Builder, dwords: Value[]): Value =>
  dwords.length === 2 ? fromDwords(b, I64, dwords) : b.parts(integerOf(32 * dwords.length), dwords);
