// Where pointers come from: symbols, the stack, and casts between address spaces.

import type { Value } from "../ir/body.ts";
import type { Global } from "../ir/module.ts";
import { Flag, IntPredicate, Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import type { RelocationKind, SymbolReference } from "../isa/instruction.ts";
import { operand, Reg, sgpr } from "../isa/operand.ts";
import { listOf } from "../lists.ts";
import { isPreemptible } from "../lower/module/index.ts";
import { STACK_ALIGNMENT, STACK_POINTER } from "../machine/frame.ts";
import { Bank, Kind, type Temp } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { alignUp } from "../numbers.ts";
import { highBitsOfShortPointers, scalarAddressOf } from "./addresses.ts";
import { chooseByCompare, maskOfCompare } from "./conditions.ts";
import { QUEUE } from "./inputs.ts";
import { describeAccess, emitAccess } from "./memory.ts";
import * as word from "./scalar-or-vector.ts";
import type { Rules, Selector } from "./selector.ts";
import { add64 } from "./wide.ts";

function loadConstant(s: Selector, base: Temp, offset: number, bytes: number): Temp {
  const access = describeAccess(AddressSpace.Constant, bytes, bytes, false);
  access.invariant = true;
  return emitAccess(s, scalarAddressOf(s, base, offset), access, null).dst!;
}

/** A constant that the loader fills in. */
export function relocatedDword(s: Selector, symbol: string, kind: RelocationKind): Temp {
  const inst = s.append(Kind.Address, s.pseudo, s.fn.temp(Bank.Scalar), listOf());
  inst.data = { symbol, kind, addend: 0 } satisfies SymbolReference;
  return inst.dst!;
}

function selectGlobal(s: Selector, value: Value): Temp {
  const global = value.data as Global;
  if (s.context.absoluteAddresses || global.space === AddressSpace.Local) {
    const low = relocatedDword(s, global.name, "abs32@lo");
    return value.type.bits === 32 ? low : s.fn.pair(low, relocatedDword(s, global.name, "abs32@hi"));
  }
  const known = s.symbols.get(global);
  if (known?.block === s.block) return s.slice(known.address, 0, value.type.bits >> 5);
  const throughTable = isPreemptible(global);
  let address = s.fn.temp(Bank.Scalar, 2);
  const reference: SymbolReference = { symbol: global.name, kind: throughTable ? "gotpcrel" : "rel32", addend: 0 };
  s.append(Kind.Address, s.pseudo, address, listOf()).data = reference;
  if (throughTable) address = loadConstant(s, address, 0, 8);
  s.symbols.set(global, { block: s.block, address });
  return s.slice(address, 0, value.type.bits >> 5);
}

/** Gives a static alloca its place. In a function, only the stack's own alignment comes for free. */
export function placeAlloca(s: Selector, value: Value): void {
  const { frame } = s.fn;
  if (frame.isKernel || value.imm <= STACK_ALIGNMENT) {
    s.inputs.frameOffsets.set(value, frame.allocate(value.imm2, Math.max(value.imm, 4)));
    return;
  }
  const start = s.inputs.frameAddress(frame.allocate(value.imm2 + value.imm - STACK_ALIGNMENT, STACK_ALIGNMENT));
  s.temps[value.id] = roundUp(s, start, value.imm);
}

const roundUp = (s: Selector, x: Temp, alignment: number): Temp =>
  word.and(s, word.add(s, x, s.constant(alignment - 1)), s.constant(-alignment));

export function setStackPointer(s: Selector, address: Temp): void {
  const scaled = word.shiftLeft(s, address, s.constant(Math.log2(s.fn.frame.stackScale)));
  s.write(S.mov_b32, s.fn.physical(sgpr(STACK_POINTER), 1), [scaled]);
}

function selectAlloca(s: Selector, value: Value): Temp {
  const offset = s.inputs.frameOffsets.get(value);
  if (offset !== undefined) return s.inputs.frameAddress(offset);
  if (value.imm2 >= 0) return s.temps[value.id]!;
  const start = roundUp(s, s.inputs.stackAddress(STACK_POINTER), alignUp(value.imm, STACK_ALIGNMENT));
  setStackPointer(s, word.add(s, start, roundUp(s, s.get(value.args[0]), STACK_ALIGNMENT)));
  return start;
}

/** Without aperture registers: offsets in the hidden arguments, and before code object v5 in the queue. */
const APERTURES = {
  [AddressSpace.Local]: { register: Reg.SharedBase, hidden: 196, queue: 0x40 },
  [AddressSpace.Private]: { register: Reg.PrivateBase, hidden: 192, queue: 0x44 },
};
type Segment = keyof typeof APERTURES;

/** The upper dword of the flat addresses that reach LDS or private memory. */
function aperture(s: Selector, space: Segment): Temp {
  const { register, hidden, queue } = APERTURES[space];
  if (s.target.has(Feature.ApertureRegisters)) return s.high(s.inputs.read(register, 2));
  if (s.context.codeObjectVersion < 5) return loadConstant(s, s.inputs.scalar(QUEUE), queue, 4);
  return loadConstant(s, s.inputs.implicitArguments(), hidden, 4);
}

/** Then a flat address of private memory is the wave's base, with the lane's number from this bit of its upper dword. */
const hasGlobalScratch = (s: Selector, space: AddressSpace): boolean =>
  space === AddressSpace.Private && s.target.has(Feature.GloballyAddressableScratch);
const SCRATCH_LANE_BIT = 20;

export function isInSegment(s: Selector, pointer: Temp, space: Segment): Temp {
  if (!hasGlobalScratch(s, space)) return maskOfCompare(s, IntPredicate.Eq, s.high(pointer), aperture(s, space));
  const difference = word.xor(s, s.high(pointer), s.inputs.read(Reg.FlatScratchBaseHi));
  return maskOfCompare(s, IntPredicate.Ult, difference, s.constant(64 << SCRATCH_LANE_BIT));
}

function toFlat(s: Selector, pointer: Temp, space: Segment): Temp {
  if (space === AddressSpace.Private) s.fn.frame.usesFlatScratch = true;
  if (!hasGlobalScratch(s, space)) return s.fn.pair(pointer, aperture(s, space));
  const lane = s.op(V.mbcnt_lo_u32_b32, [s.constant(-1), s.zero]);
  const base = s.fn.pair(s.inputs.read(Reg.FlatScratchBaseLo), s.inputs.read(Reg.FlatScratchBaseHi));
  return add64(s, base, s.fn.pair(pointer, word.shiftLeft(s, lane, s.constant(SCRATCH_LANE_BIT))));
}

const isSegment = (space: AddressSpace): space is Segment => space in APERTURES;

/** The null of LDS and private memory is -1. */
function selectCast(s: Selector, { args: [source], type, flags }: Value): Temp {
  const from = source.type.space;
  const to = type.space;
  const pointer = s.get(source);
  const isNonNull = (flags & Flag.NonNegative) !== 0;
  const segmentNull = s.constant(-1);
  const flatNull = s.fn.constant64(0, 0);
  if (isSegment(from) && to === AddressSpace.Flat) {
    const flat = toFlat(s, pointer, from);
    return isNonNull ? flat : chooseByCompare(s, IntPredicate.Ne, pointer, segmentNull, flat, flatNull);
  }
  if (from === AddressSpace.Flat && isSegment(to)) {
    const base = hasGlobalScratch(s, to) ? s.fn.physical(operand(Reg.FlatScratchBaseLo), 1) : s.zero;
    const offset = word.subtract(s, s.low(pointer), base);
    return isNonNull ? offset : chooseByCompare(s, IntPredicate.Ne, pointer, flatNull, offset, segmentNull);
  }
  if (source.type.bits === 64 && type.bits === 64) return pointer;
  return to === AddressSpace.Constant32 ? s.low(pointer) : s.fn.pair(pointer, s.constant(highBitsOfShortPointers(s)));
}

export const POINTER_RULES: Rules = {
  [Op.Global]: selectGlobal,
  [Op.Alloca]: selectAlloca,
  [Op.AddrSpaceCast]: selectCast,
};
