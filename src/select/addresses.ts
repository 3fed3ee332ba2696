// Turns a pointer into the address operands of a memory instruction.
import { leadingZeros, signBits, trailingZeros } from "../analysis/known-bits.ts";
import type { Value } from "../ir/body.ts";
import type { ParamInfo } from "../ir/module.ts";
import { Flag, Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { MemoryModifier } from "../isa/instruction.ts";
import { Format } from "../isa/opcode.ts";
import { operand, Reg, sgpr } from "../isa/operand.ts";
import type { OffsetRange } from "../isa/target.ts";
import { ABSENT, Bank, isConstant, isVector, type Temp } from "../machine/mir.ts";
import { S } from "../machine/mnemonics.ts";
import { add } from "./scalar-or-vector.ts";
import type { Selector } from "./selector.ts";
import { addOffset64 } from "./wide.ts";

export interface Address {
  format: Format;
  /** All the instruction's sources, with no data yet. */
  args: Temp[];
  offset: number;
  modifiers: number;
}

const DS_OFFSETS: OffsetRange = { min: 0, max: 0xffff };
const NO_OFFSETS: OffsetRange = { min: 0, max: 0 };
/** The last dword of a buffer resource that spans all memory, as 32-bit data. */
const UNBOUNDED_BUFFER = 0xf000;

/** Whether a pointer is another plus a constant that fits in 32 bits. */
export function hasConstantOffset({ op, args, type }: Value): boolean {
  return op === Op.PtrAdd && args[1].op === Op.Constant && (type.bits === 32 || args[1].imm2 === args[1].imm >> 31);
}

export const baseOf = (pointer: Value): Value => (hasConstantOffset(pointer) ? pointer.args[0] : pointer);
export const offsetOf = (pointer: Value): number => (hasConstantOffset(pointer) ? pointer.args[1].imm : 0);

/** The part of an offset that the instruction holds. Nearby accesses then share the rest. */
function held(offset: number, { min, max }: OffsetRange): number {
  if (offset >= min && offset <= max) return offset;
  return offset & max;
}

const address = (format: Format, args: Temp[], offset: number, modifiers = 0): Address => ({
  format,
  args,
  offset,
  modifiers,
});

function widePointer(s: Selector, pointer: Value): Temp {
  const temp = s.get(pointer);
  return temp.dwords === 2 ? temp : s.fn.pair(temp, s.constant(highBitsOfShortPointers(s)));
}

export const highBitsOfShortPointers = (s: Selector): number =>
  Number(s.context.node.symbol.attributes.get("amdgpu-32bit-address-high-bits") ?? 0);

/** For a pointer that is a scalar one plus a signed or unsigned dword, those two. */
function scalarPlusDword(s: Selector, pointer: Value, isSigned = false): [base: Temp, offset: Temp] | null {
  if (pointer.op !== Op.PtrAdd || pointer.type.bits !== 64) return null;
  const base = s.get(pointer.args[0]);
  if (isVector(base)) return null;
  const offset = s.get(pointer.args[1]);
  const fits = isSigned
    ? signBits(pointer.args[1]) > 32
    : isConstant(s.high(offset), 0) || leadingZeros(pointer.args[1]) >= 32;
  return fits ? [base, s.low(offset)] : null;
}

/** All 32-bit pointers are offsets from one base, so none needs an upper dword beside it. */
function shortPointerAsOffset(s: Selector, pointer: Value): [base: Temp, offset: Temp] | null {
  if (!s.target.has(Feature.SmemBothOffsets)) return null;
  const high = highBitsOfShortPointers(s) | 0;
  const lowest = 31 - Math.clz32(high & -high);
  // Drivers put them at the top of memory, where one instruction can make the base.
  const isTop = high >> lowest === -1;
  const base = isTop ? s.op(S.bfm_b64, [s.constant(32 - lowest), s.constant(32 + lowest)]) : s.fn.constant64(0, high);
  return [base, s.get(pointer)];
}

export function scalarAddressOf(s: Selector, base: Temp, offset: number): Address {
  const { max } = s.target.smemOffsets;
  const own = offset % 4 === 0 ? held(offset, { min: 0, max }) : 0;
  return address(Format.Smem, [addOffset64(s, base, offset - own), ABSENT, ABSENT], own);
}

/** It lies among the bytes that a parameter is said to point to, and no object wraps around. */
function isInsideArgument(pointer: Value): boolean {
  const base = baseOf(pointer);
  const { op, data } = base.op === Op.IntToPtr ? base.args[0] : base;
  const size = op === Op.Argument ? (data as ParamInfo).attributes.get("dereferenceable") : undefined;
  return size !== undefined && offsetOf(pointer) >= 0 && offsetOf(pointer) < Number(size);
}

/** The scalar unit ignores the two lowest bits of each part of an address, and not only those of their sum. */
const hasAlignedTerms = ({ op, args }: Value): boolean => op === Op.PtrAdd && trailingZeros(args[1]) >= 2;

function splitScalarAddress(s: Selector, pointer: Value): [base: Temp, offset: Temp] | null {
  if (pointer.type.bits === 32) return shortPointerAsOffset(s, pointer);
  return hasAlignedTerms(pointer) ? scalarPlusDword(s, pointer) : null;
}

export function scalarAddress(s: Selector, pointer: Value, extra: number): Address {
  const wraps =
    pointer.type.bits === 32 && !(pointer.flags & (Flag.NoUnsignedWrap | Flag.InBounds)) && !isInsideArgument(pointer);
  const base = wraps ? pointer : baseOf(pointer);
  const offset = extra + (wraps ? 0 : offsetOf(pointer));
  const fits =
    offset === 0 || (s.target.has(Feature.SmemBothOffsets) && offset > 0 && offset <= s.target.smemOffsets.max);
  const maySplit = fits && offset % 4 === 0 && offsetOf(pointer) % 4 === 0;
  const split = maySplit ? splitScalarAddress(s, base) : null;
  if (split === null || split[1].bank === Bank.Constant) return scalarAddressOf(s, widePointer(s, base), offset);
  return address(Format.Smem, [split[0], split[1], ABSENT], offset);
}

function globalAddress(s: Selector, base: Value, offset: number): Address {
  const { target } = s;
  if (target.has(Feature.GlobalInstructions)) {
    const own = held(offset, target.globalOffsets);
    const split = scalarPlusDword(s, base, target.has(Feature.SignedLaneOffsets));
    if (split !== null) return address(Format.Global, [split[1], addOffset64(s, split[0], offset - own), ABSENT], own);
    const pointer = addOffset64(s, widePointer(s, base), offset - own);
    return address(Format.Global, isVector(pointer) ? [pointer, ABSENT, ABSENT] : [s.zero, pointer, ABSENT], own);
  }
  if (target.has(Feature.FlatInstructions)) return flatAddress(s, base, offset);
  const own = held(offset, target.bufferOffsets);
  const resource = s.fn.tuple([s.zero, s.zero, s.zero, s.constant(UNBOUNDED_BUFFER)]);
  const pointer = addOffset64(s, widePointer(s, base), offset - own);
  return address(Format.Mubuf, [pointer, resource, s.zero, ABSENT], own, MemoryModifier.Addr64);
}

function flatAddress(s: Selector, base: Value, offset: number, mayFold = true): Address {
  const range = mayFold && s.target.has(Feature.FlatOffsets) ? s.target.flatOffsets : NO_OFFSETS;
  // Rounding a negative offset down could take the base out of its aperture.
  const own = offset < range.min ? 0 : held(offset, range);
  return address(Format.Flat, [addOffset64(s, widePointer(s, base), offset - own), ABSENT, ABSENT], own);
}

function localAddress(s: Selector, base: Value, offset: number): Address {
  const pointer = s.get(base);
  const isFixed = pointer.bank === Bank.Constant;
  const total = isFixed ? (pointer.low + offset) | 0 : offset;
  const mayFold = total >= 0 && (isFixed || s.target.has(Feature.DsUsableOffset) || leadingZeros(base) > 0);
  const own = mayFold ? held(total, DS_OFFSETS) : 0;
  s.fn.frame.usesLds = true;
  return address(Format.Ds, [add(s, isFixed ? s.zero : pointer, s.constant(total - own)), ABSENT, ABSENT], own);
}

/**
 * An offset from a stack register, or from nothing where that is -1, plus `index` unless that is `ABSENT`.
 * Only one of the register and the index may be given.
 */
function privateAddress(s: Selector, register: number, index: Temp, offset: number, mayFold: boolean): Address {
  const { fn, target } = s;
  const range = fn.frame.usesBuffer ? target.bufferOffsets : { min: 0, max: target.scratchOffsets.max };
  const own = mayFold && offset >= 0 ? held(offset, range) : 0;
  let base = register < 0 ? ABSENT : fn.physical(sgpr(register), 1);
  let rest = index;
  if (own !== offset) {
    const start = register >= 0 ? s.inputs.stackAddress(register) : index === ABSENT ? s.zero : index;
    rest = add(s, start, s.constant(offset - own));
    base = ABSENT;
  }
  if (fn.frame.usesBuffer) {
    const resource = fn.physical(sgpr(fn.frame.scratchResource, 4), 4);
    const modifiers = rest === ABSENT ? 0 : MemoryModifier.Offen;
    return address(Format.Mubuf, [rest, resource, base === ABSENT ? zeroOffset(s) : base, ABSENT], own, modifiers);
  }
  if (isVector(rest)) return address(Format.Scratch, [rest, ABSENT, ABSENT], own);
  if (rest !== ABSENT) base = rest;
  else if (base === ABSENT && !target.has(Feature.ScratchWithoutAddress)) base = s.zero;
  return address(Format.Scratch, [ABSENT, base, ABSENT], own);
}

export const zeroOffset = (s: Selector): Temp =>
  s.target.has(Feature.RestrictedSoffset) ? s.fn.physical(operand(Reg.Null), 1) : s.zero;

export const stackAddress = (s: Selector, register: number, offset: number): Address =>
  privateAddress(s, register, ABSENT, offset, true);

export function privateAddressOf(s: Selector, pointer: Temp, offset: number, mayFold: boolean): Address {
  if (pointer.bank === Bank.Constant) return stackAddress(s, -1, (pointer.low + offset) | 0);
  return privateAddress(s, -1, pointer, offset, mayFold);
}

/** The address `extra` bytes after a pointer, for a vector memory or LDS instruction. */
export function vectorAddress(s: Selector, pointer: Value, extra: number): Address {
  const base = baseOf(pointer);
  const offset = offsetOf(pointer) + extra;
  // The hardware tells spaces apart, and checks bounds, before it adds the offset.
  const baseIsValid = base === pointer || (pointer.flags & Flag.InBounds) !== 0;
  switch (pointer.type.space) {
    case AddressSpace.Global:
    case AddressSpace.Constant:
      return globalAddress(s, base, offset);
    case AddressSpace.Constant32:
      return globalAddress(s, pointer, extra);
    case AddressSpace.Flat:
      s.fn.frame.usesLds = true;
      return flatAddress(s, base, offset, baseIsValid);
    case AddressSpace.Local:
      return localAddress(s, base, offset);
    case AddressSpace.Private: {
      const slot = s.inputs.frameOffsets.get(base);
      if (slot !== undefined) return stackAddress(s, s.fn.frame.base, slot + offset);
      const isPositive = base === pointer || (pointer.flags & Flag.NoUnsignedWrap) !== 0 || leadingZeros(base) > 0;
      return privateAddressOf(s, s.get(base), offset, isPositive || s.target.generation >= 12);
    }
    default:
      throw s.refuse(`memory in address space ${pointer.type.space} is not supported`);
  }
}
