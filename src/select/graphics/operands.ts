// What buffer and image operations have in common: descriptors, cache bits, 16-bit data and the status dword.

import type { Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { AddressSpace } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import type { Mnemonic, Opcode } from "../../isa/opcode.ts";
import { NOT_LDS } from "../../isa/sync/counters.ts";
import { listOf, mapped, slotsFor, tabulate } from "../../lists.ts";
import { memoryRules } from "../../machine/finish/memory-model.ts";
import { Bank, type Inst, isVector, Kind, type MemoryAccess, type Temp, Trait } from "../../machine/mir.ts";
import { V } from "../../machine/mnemonics.ts";
import { describeAccess, emitCode } from "../memory.ts";
import { and, or, shiftLeft, shiftRight } from "../scalar-or-vector.ts";
import type { Selector } from "../selector.ts";

export const nameOf = (call: Value): string => `llvm.${(call.data as Intrinsic).name}`;

/** Lowering leaves the shape of a call's result in `imm`, and that of its first operand in `imm2`. */
export const elementBits = (shape: number): number => shape & 255;
export const elementCount = (shape: number): number => (shape >> 8) & 0xffff;
export const isBfloat = (shape: number): boolean => shape >> 24 !== 0;
export const bitsOf = (shape: number): number => elementBits(shape) * elementCount(shape);

/** The instruction that an intrinsic stands for. */
export function opcodeFor(s: Selector, call: Value, id: Mnemonic): Opcode {
  const opcode = s.target.opcode(id);
  if (opcode === undefined) throw s.refuse(`${s.target.chip.name} has no instruction for this ${nameOf(call)}`);
  return opcode;
}

/** An operand that is the same in all lanes. Lowering has put a loop around operations where it might not be. */
export function uniformOperand(s: Selector, call: Value, index: number): Temp {
  const temp = s.get(call.args[index]);
  if (call.args[index].divergent && isVector(temp)) {
    throw s.refuse(`operand ${index + 1} of ${nameOf(call)} must be the same in all lanes`);
  }
  return temp;
}

/** An operand that may be undefined, in which case any VGPR will do. */
export function vectorOperand(s: Selector, value: Value): Temp {
  if (value.op === Op.Aggregate) return s.fn.tuple(mapped(value.args, (part) => vectorOperand(s, part)));
  if (value.op !== Op.Undef || value.type.bits > 32) return s.get(value);
  return s.append(Kind.Undefined, s.pseudo, s.fn.temp(Bank.Vector), listOf()).dst!;
}

const VOLATILE = 1 << 31;
const isVolatile = (policy: number): boolean => (policy & VOLATILE) !== 0;
export const isSwizzled = (s: Selector, policy: number): boolean =>
  (policy & (s.target.has(Feature.TemporalHints) ? 64 : 8)) !== 0;

/** The `MemoryModifier`s for an intrinsic's cache policy. Bits that the chip lacks are dropped. */
export function cacheBits({ target }: Selector, policy: number): number {
  if (target.has(Feature.TemporalHints)) {
    const nonVolatile = policy & 32 && target.has(Feature.TranslationCounter) ? MemoryModifier.NonVolatile : 0;
    return ((policy & 7) * MemoryModifier.TemporalHint) | (((policy >> 3) & 3) * MemoryModifier.Scope) | nonVolatile;
  }
  const dlc = policy & 4 && target.generation >= 10 ? MemoryModifier.Dlc : 0;
  const sc1 = policy & 16 && target.has(Feature.UnifiedRegisterFile) ? MemoryModifier.Sc1 : 0;
  return (policy & (MemoryModifier.Glc | MemoryModifier.Slc)) | dlc | sc1;
}

/** An access whose bytes the instruction's offset doesn't tell. */
export function opaqueAccess(isStore: boolean): MemoryAccess {
  const access = describeAccess(AddressSpace.Global, 16, 4, isStore);
  access.scattered = true;
  return access;
}

/** Makes the instruction just emitted a load or store with this cache policy. */
export function finishAccess(s: Selector, inst: Inst, access: MemoryAccess, policy: number): void {
  inst.data = access;
  inst.modifiers |= cacheBits(s, policy);
  access.plain &&= !isVolatile(policy);
  inst.traits |= Trait.Memory | (access.isStore || !access.plain ? Trait.Effect : 0);
  if (access.isStore) inst.traits |= Trait.NoHelpers;
  if (!isVolatile(policy)) return;
  const kind = access.isStore ? "store" : "load";
  const rules = memoryRules(s.target, { kind, info: 0, space: access.space, flags: Flag.Volatile, returns: false });
  inst.modifiers |= rules.modifiers & ~NOT_LDS;
  if (rules.after.length > 0) emitCode(s, rules.after);
}

/** An atomic returns the old value into its data. */
export function emitAtomic(s: Selector, call: Value, opcode: Opcode, args: Temp[], data: Temp, policy: number): Inst {
  const returns = s.uses[call.id] > 0;
  if (returns && opcode.traits.has("noreturn"))
    throw s.refuse(`${nameOf(call)} can't return a value on ${s.target.chip.name}`);
  const returnBit = s.target.has(Feature.TemporalHints) ? MemoryModifier.TemporalHint : MemoryModifier.Glc;
  const traits = Trait.Effect | Trait.Barrier | Trait.NoHelpers | (returns ? Trait.Tied : 0);
  const inst = s.append(Kind.Op, opcode, returns ? s.fn.temp(Bank.Vector, data.dwords) : null, args, traits);
  inst.modifiers = (cacheBits(s, policy) & ~returnBit) | (returns ? returnBit : 0);
  return inst;
}

/** How many registers so many channels of a formatted access take. */
export const channelDwords = (s: Selector, channels: number, isD16: boolean): number =>
  isD16 && !s.target.has(Feature.UnpackedD16) ? (channels + 1) >> 1 : channels;

/** Early chips keep each 16-bit channel in a register of its own. */
export function spreadHalves(s: Selector, data: Temp, channels: number): Temp {
  if (!s.target.has(Feature.UnpackedD16)) return data;
  const halves = s
    .partsOf(data)
    .flatMap((dword) => [and(s, dword, s.constant(0xffff)), shiftRight(s, dword, s.constant(16))]);
  return s.fn.tuple(halves.slice(0, channels));
}

const LOWER_HALVES = 0x05040100;

function packHalves(s: Selector, low: Temp, high: Temp): Temp {
  if (isVector(low) || isVector(high)) return s.op(V.perm_b32, [high, low, s.constant(LOWER_HALVES)]);
  return or(s, and(s, low, s.constant(0xffff)), shiftLeft(s, high, s.constant(16)));
}

/** Two 16-bit values to a dword. */
export function inPairs(s: Selector, halves: Temp[]): Temp[] {
  const dwords: Temp[] = listOf();
  for (let index = 0; index < halves.length; index += 2) {
    dwords.push(index + 1 < halves.length ? packHalves(s, halves[index], halves[index + 1]) : halves[index]);
  }
  return dwords;
}

/** As `inPairs`, for coordinates that a derivative also reads in the lanes of a quad that have branched away. */
export function pairsForQuads(s: Selector, halves: Value[]): Temp[] {
  return tabulate((halves.length + 1) >> 1, (index) => {
    const pair = halves.slice(2 * index, 2 * index + 2);
    const pack = (): Temp =>
      inPairs(
        s,
        mapped(pair, (half) => s.get(half)),
      )[0];
    return pair.some((half) => isVector(s.temps[half.id] ?? s.zero)) ? s.besideDefinition(pair, pack) : pack();
  });
}

/** Where AGPRs share the file, the bit that asks for a status picks them. */
export function requireStatus(s: Selector, call: Value): void {
  if (s.target.has(Feature.UnifiedRegisterFile))
    throw s.refuse(`${nameOf(call)} has no status on ${s.target.chip.name}`);
}

export const zeros = (s: Selector, dwords: number): Temp => s.fn.tuple(slotsFor(dwords, s.zero));

/** A load's result of `dwords`, where those past `loaded` were not fetched. A `status` comes last. */
export function loadResult(s: Selector, loaded: Temp[], dwords: number, status: Temp | null): Temp {
  const parts = loaded.slice(0, dwords);
  while (parts.length < dwords) parts.push(s.zero);
  if (status !== null) parts.push(status);
  return s.fn.tuple(parts);
}

/** A bit for each dword of a tuple that is read. */
export function usedDwords(s: Selector, tuple: Value): number {
  s.graphics.usedDwords ??= findUsedDwords(s);
  return s.graphics.usedDwords[tuple.id];
}

function findUsedDwords({ fn, uses }: Selector): Int32Array {
  const used = new Int32Array(uses.length);
  for (const { source } of fn.stations) {
    for (const phi of source.phis) for (const arg of phi.args) used[arg.id] = -1;
    for (const { op, args } of source.values) {
      if (op === Op.ExtractElement) used[args[0].id] |= 1 << args[1].imm;
      else for (let index = 0; index < args.length; index++) used[args[index].id] = -1;
    }
  }
  return used;
}

/** How many dwords of a tuple reach up to the last one that is read; at least one. */
export const neededDwords = (s: Selector, tuple: Value, dwords: number): number =>
  dwords === 1 ? 1 : Math.min(Math.max(32 - Math.clz32(usedDwords(s, tuple)), 1), dwords);
