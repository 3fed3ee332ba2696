// Loads, stores and fences. An access is cut into the pieces that its alignment and the chip allow.

import type { Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { Flag, Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import type { Instruction } from "../isa/instruction.ts";
import { Format } from "../isa/opcode.ts";
import { listOf } from "../lists.ts";
import { alignAt } from "../lower/values.ts";
import { type MemoryRules, memoryRules } from "../machine/finish/memory-model.ts";
import { dataSlot, memoryOp, Transfer } from "../machine/memory-ops.ts";
import { type Inst, Kind, type MemoryAccess, type Temp, Trait } from "../machine/mir.ts";
import { type Address, baseOf, offsetOf, scalarAddress, vectorAddress } from "./addresses.ts";
import { narrow, or, shiftLeft, shiftRight } from "./scalar-or-vector.ts";
import type { Rules, Selector } from "./selector.ts";

/** Runs finished instructions at this point, and lets nothing move across them. */
export function emitCode(s: Selector, code: readonly Instruction[]): void {
  s.append(Kind.Code, s.pseudo, null, listOf(), Trait.Effect | Trait.Barrier).data = code;
}

export const describeAccess = (space: AddressSpace, bytes: number, align: number, isStore: boolean): MemoryAccess => ({
  space,
  bytes,
  align,
  isStore,
  invariant: false,
  plain: true,
  padded: false,
  scattered: false,
});

/** One load, or with `data` one store. */
export function emitAccess(s: Selector, at: Address, access: MemoryAccess, data: Temp | null, modifiers = 0): Inst {
  const id = memoryOp(at.format, data === null ? Transfer.Load : Transfer.Store, access.bytes);
  if (data !== null) at.args[dataSlot(at.format)] = data;
  const isShared = access.invariant && access.bytes >= 4;
  const known = isShared ? s.find(id, at.args, at.modifiers | modifiers, at.offset) : null;
  if (known !== null) return known;
  const inst = s.emit(id, at.args, at.modifiers | modifiers);
  // One stored double would make V8 box this field in every instruction.
  inst.immediate = at.offset | 0;
  inst.data = access;
  inst.traits |= Trait.Memory | (access.isStore || !access.plain ? Trait.Effect : 0);
  if (data === null && access.bytes < 4) narrow(inst.dst!, access.bytes * 8);
  return isShared ? s.remember(inst) : inst;
}

/** The most of `bytes` that one instruction can move. */
function pieceSize(s: Selector, space: AddressSpace, bytes: number, align: number): number {
  const { target } = s;
  let most = 16;
  let needsAlignment = !s.context.allowsUnaligned || !target.has(Feature.UnalignedBufferAccess);
  if (space === AddressSpace.Local) {
    most = Math.min(Math.max(align, 4), target.has(Feature.Ds128) ? 16 : 8);
    needsAlignment = !s.context.allowsUnaligned || !target.has(Feature.UnalignedDsAccess);
  } else if (space === AddressSpace.Private || (space === AddressSpace.Flat && target.generation < 9)) {
    if (s.fn.frame.usesBuffer) most = 4;
    needsAlignment ||= s.fn.frame.usesBuffer || !target.has(Feature.UnalignedScratchAccess);
  } else if (space === AddressSpace.Flat && target.has(Feature.LdsMisalignedBug)) {
    most = Math.min(Math.max(align, 4), 16);
  }
  if (needsAlignment && align < 4) most = align;
  const size = Math.min(bytes, most);
  return size === 3 || (size === 12 && !target.has(Feature.Dwordx3)) ? (size * 2) / 3 : size;
}

function rulesFor(s: Selector, value: Value, kind: "load" | "store" | "rmw" | "fence", space: number): MemoryRules {
  const returns = s.uses[value.id] > 0;
  return memoryRules(s.target, {
    kind,
    info: value.imm2,
    space,
    flags: value.flags,
    returns,
    graphics: s.context.isGraphicsDriver,
  });
}

const isPlain = ({ flags, imm2 }: Value): boolean => imm2 === 0 && !(flags & Flag.Volatile);

/** The hardware's own blocks of arguments have room after them. */
function isPadded(pointer: Value): boolean {
  const { op, data } = baseOf(pointer);
  return op === Op.Intrinsic && (data as Intrinsic).name === "amdgcn.kernarg.segment.ptr";
}

/** Adds to `parts` the first dwords of a load that are preloaded kernel arguments. */
function takePreloaded(s: Selector, pointer: Value, bytes: number, parts: Temp[]): void {
  for (let offset = 0; offset < bytes; offset += 4) {
    const dword = s.inputs.preloaded(offsetOf(pointer) + offset);
    if (dword === null) return;
    parts.push(dword);
  }
}

function scalarLoad(s: Selector, value: Value): Temp {
  const [pointer] = value.args;
  const bytes = Math.max(value.type.storeSize, 4);
  const parts: Temp[] = listOf();
  if (s.context.preload !== null && isPadded(pointer)) takePreloaded(s, pointer, bytes, parts);
  for (let offset = 4 * parts.length; offset < bytes; ) {
    const size = Math.min(1 << (31 - Math.clz32(bytes - offset)), s.fn.frame.widestScalarLoad);
    const access = describeAccess(pointer.type.space, size, alignAt(value.imm, offset), false);
    access.invariant = true;
    access.padded = isPadded(pointer);
    for (const part of emitAccess(s, scalarAddress(s, pointer, offset), access, null).dst!.parts) parts.push(part);
    offset += size;
  }
  return s.fn.tuple(parts);
}

/** The size of the piece of a load or store that starts at `offset`. */
function sizeAt(s: Selector, value: Value, space: AddressSpace, bytes: number, offset: number): number {
  const align = alignAt(value.imm, offset);
  // An atomic can't be cut into the dwords that scratch wants, and scratch has no other observer.
  if (value.imm2 !== 0 && space === AddressSpace.Flat && align >= bytes) return bytes;
  const size = pieceSize(s, space, offset % 4 === 0 ? bytes - offset : Math.min(bytes - offset, align), align);
  if (value.imm2 !== 0 && size < bytes) throw s.refuse("one instruction can't do this atomic access");
  return size;
}

/** Emits one piece, within what the memory model puts around it. */
function emitPiece(s: Selector, value: Value, pointer: Value, offset: number, size: number, data: Temp | null): Inst {
  const { space } = pointer.type;
  const at = vectorAddress(s, pointer, offset);
  const access = describeAccess(space, size, alignAt(value.imm, offset), data !== null);
  access.plain = isPlain(value);
  access.invariant = access.plain && data === null && (value.flags & Flag.NoClobber) !== 0;
  const rules = rulesFor(s, value, data === null ? "load" : "store", space);
  if (rules.before.length > 0) emitCode(s, rules.before);
  const inst = emitAccess(s, at, access, data, rules.modifiers);
  if (rules.after.length > 0) emitCode(s, rules.after);
  return inst;
}

function selectLoad(s: Selector, value: Value): Temp {
  const [pointer] = value.args;
  const { space } = pointer.type;
  const isGlobal =
    space === AddressSpace.Global || space === AddressSpace.Constant || space === AddressSpace.Constant32;
  const isStable = (value.flags & Flag.NoClobber) !== 0 && isPlain(value) && !(value.flags & Flag.NonTemporal);
  const bytes = value.type.storeSize;
  if (isGlobal && isStable && !value.divergent) {
    if (value.imm >= 4) return scalarLoad(s, value);
    if (bytes <= value.imm && s.has(memoryOp(Format.Smem, Transfer.Load, bytes))) {
      const access = describeAccess(space, bytes, value.imm, false);
      access.invariant = true;
      return emitAccess(s, scalarAddress(s, pointer, 0), access, null).dst!;
    }
  }

  const parts: Temp[] = listOf();
  for (let offset = 0, size = 0; offset < bytes; offset += size) {
    size = sizeAt(s, value, space, bytes, offset);
    const loaded = emitPiece(s, value, pointer, offset, size, null).dst!;
    if (size === bytes) return loaded;
    if (offset % 4 === 0) parts.push(...loaded.parts);
    else parts.push(or(s, shiftLeft(s, loaded, s.constant((offset % 4) * 8)), parts.pop()!));
  }
  return s.fn.tuple(parts);
}

function selectStore(s: Selector, value: Value): null {
  const [stored, pointer] = value.args;
  if (stored.op === Op.Undef && isPlain(value)) return null;
  const data = s.get(stored);
  const bytes = stored.type.storeSize;
  for (let offset = 0, size = 0; offset < bytes; offset += size) {
    size = sizeAt(s, value, pointer.type.space, bytes, offset);
    const dwords = s.slice(data, offset >> 2, Math.max(size >> 2, 1));
    const piece = offset % 4 === 0 ? dwords : shiftRight(s, dwords, s.constant((offset % 4) * 8));
    emitPiece(s, value, pointer, offset, size, piece);
  }
  return null;
}

export const MEMORY_RULES: Rules = {
  [Op.Load]: selectLoad,
  [Op.Store]: selectStore,
  [Op.Fence]: (s, value) => {
    const { before, after } = rulesFor(s, value, "fence", AddressSpace.Flat);
    emitCode(s, listOf(...before, ...after));
    return null;
  },
};
