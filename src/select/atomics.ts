// Atomic operations that are one instruction. Lowering has made loops of the others.
import type { Value } from "../ir/body.ts";
import { AtomicOp, atomicOpOf, Op } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { atomicMnemonic } from "../isa/atomics.ts";
import { Feature } from "../isa/features.ts";
import { MemoryModifier } from "../isa/instruction.ts";
import { Format, type Mnemonic } from "../isa/opcode.ts";
import { memoryRules } from "../machine/finish/memory-model.ts";
import { dataSlot, MEMORY_PREFIXES } from "../machine/memory-ops.ts";
import { ABSENT, Bank, Kind, type Temp, Trait } from "../machine/mir.ts";
import { type Address, vectorAddress } from "./addresses.ts";
import { needM0 } from "./graphics/m0.ts";
import { emitCode } from "./memory.ts";
import { dwordsOf, type Rules, type Selector } from "./selector.ts";

/** The operation, and the letter of its type. */
const NAMES: Partial<Record<AtomicOp, [string, string]>> = {
  [AtomicOp.Xchg]: ["swap", "b"],
  [AtomicOp.Add]: ["add", "u"],
  [AtomicOp.Sub]: ["sub", "u"],
  [AtomicOp.And]: ["and", "b"],
  [AtomicOp.Or]: ["or", "b"],
  [AtomicOp.Xor]: ["xor", "b"],
  [AtomicOp.Max]: ["max", "i"],
  [AtomicOp.Min]: ["min", "i"],
  [AtomicOp.UMax]: ["max", "u"],
  [AtomicOp.UMin]: ["min", "u"],
  [AtomicOp.FAdd]: ["add", "f"],
  [AtomicOp.FMax]: ["max", "f"],
  [AtomicOp.FMin]: ["min", "f"],
  [AtomicOp.UIncWrap]: ["inc", "u"],
  [AtomicOp.UDecWrap]: ["dec", "u"],
  [AtomicOp.USubCond]: ["cond_sub", "u"],
  [AtomicOp.USubSat]: ["sub_clamp", "u"],
  [AtomicOp.AddHalves]: ["pk_add", "f"],
  [AtomicOp.AddBFloats]: ["pk_add", "bf"],
};

const atomicFor = (format: Format, name: string, type: string, returns: boolean): Mnemonic =>
  atomicMnemonic(format === Format.Ds ? "ds" : MEMORY_PREFIXES[format]!, name, type, returns);

function atomicAddress(s: Selector, pointer: Value): Address {
  if (pointer.type.space !== AddressSpace.Region || !s.target.has(Feature.Gds)) return vectorAddress(s, pointer, 0);
  return { format: Format.Ds, args: [s.get(pointer), ABSENT, ABSENT], offset: 0, modifiers: MemoryModifier.Gds };
}

function emitAtomic(s: Selector, value: Value, id: Mnemonic, at: Address, returns: boolean): Temp | null {
  const { space } = value.args[0].type;
  const rules = memoryRules(s.target, { kind: "rmw", info: value.imm2, space, flags: value.flags, returns });
  const dwords = dwordsOf(value.type);
  // A buffer atomic returns into its data.
  const isTied = returns && at.format === Format.Mubuf;
  const dst = returns ? s.fn.temp(Bank.Vector, isTied ? at.args[dataSlot(at.format)].dwords : dwords) : null;
  if (rules.before.length > 0) emitCode(s, rules.before);
  const inst = s.append(Kind.Op, s.opcode(id), dst, at.args, Trait.Effect | Trait.Barrier | (isTied ? Trait.Tied : 0));
  inst.immediate = at.offset;
  inst.modifiers = at.modifiers | rules.modifiers;
  if (space === AddressSpace.Region) needM0(s, inst, s.constant(s.context.gdsSize()));
  if (rules.after.length > 0) emitCode(s, rules.after);
  return dst && s.slice(dst, 0, dwords);
}

function selectAtomic(s: Selector, value: Value): Temp | null {
  const [name, letter] = NAMES[atomicOpOf(value.imm2)]!;
  const at = atomicAddress(s, value.args[0]);
  at.args[dataSlot(at.format)] = s.get(value.args[1]);
  const alwaysReturns = name === (at.format === Format.Ds ? "swap" : "sub_clamp");
  const returns = s.uses[value.id] > 0 || alwaysReturns;
  const type = letter + (name === "pk_add" ? 16 : value.type.bits);
  return emitAtomic(s, value, atomicFor(at.format, name, type, returns), at, returns);
}

function selectCompareAndSwap(s: Selector, value: Value): Temp | null {
  const at = atomicAddress(s, value.args[0]);
  const expected = s.get(value.args[1]);
  const replacement = s.get(value.args[2]);
  const returns = s.uses[value.id] > 0;
  const named = (name: string): Mnemonic => atomicFor(at.format, name, `b${value.type.bits}`, returns);
  if (at.format !== Format.Ds) {
    at.args[dataSlot(at.format)] = s.fn.tuple([...s.partsOf(replacement), ...s.partsOf(expected)]);
    return emitAtomic(s, value, named("cmpswap"), at, returns);
  }
  // gfx11 renamed the instruction when it swapped its operands.
  const isNew = s.has(named("cmpstore"));
  at.args = isNew ? [at.args[0], replacement, expected] : [at.args[0], expected, replacement];
  return emitAtomic(s, value, named(isNew ? "cmpstore" : "cmpst"), at, returns);
}

export const ATOMIC_RULES: Rules = { [Op.AtomicRmw]: selectAtomic, [Op.CmpXchg]: selectCompareAndSwap };
