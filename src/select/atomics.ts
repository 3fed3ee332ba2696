// Atomic operations that are one instruction. Lowering has made loops of the others.
import type { Value } from "../ir/body.ts";
import { AtomicOp, atomicOpOf, Op } from "../ir/ops.ts";
import { Format, type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { dataSlot, MEMORY_PREFIXES } from "../machine/memory-ops.ts";
import { Bank, Kind, type Temp, Trait } from "../machine/mir.ts";
import { type Address, vectorAddress } from "./addresses.ts";
import { emitCode, rulesFor } from "./memory.ts";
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
};

function atomicFor(format: Format, name: string, type: string, returns: boolean): Mnemonic {
  if (format === Format.Ds)
    return mnemonic(`ds_${name === "swap" ? "storexchg" : name}${returns ? "_rtn" : ""}_${type}`);
  const suffix = type === "f64" && name !== "add" ? "_num" : "";
  return mnemonic(`${MEMORY_PREFIXES[format]}_atomic_${name}${suffix}_${type}`);
}

function emitAtomic(s: Selector, value: Value, id: Mnemonic, at: Address, returns: boolean): Temp | null {
  const rules = rulesFor(s, value, "rmw", value.args[0].type.space);
  const dwords = dwordsOf(value.type);
  // A buffer atomic returns into its data.
  const isTied = returns && at.format === Format.Mubuf;
  const dst = returns ? s.fn.temp(Bank.Vector, isTied ? at.args[dataSlot(at.format)].dwords : dwords) : null;
  if (rules.before.length > 0) emitCode(s, rules.before);
  const inst = s.append(Kind.Op, s.opcode(id), dst, at.args, Trait.Effect | Trait.Barrier | (isTied ? Trait.Tied : 0));
  inst.immediate = at.offset;
  inst.modifiers = at.modifiers | rules.modifiers;
  if (rules.after.length > 0) emitCode(s, rules.after);
  return dst && s.slice(dst, 0, dwords);
}

function selectAtomic(s: Selector, value: Value): Temp | null {
  const [name, letter] = NAMES[atomicOpOf(value.imm2)]!;
  const at = vectorAddress(s, value.args[0], 0);
  at.args[dataSlot(at.format)] = s.get(value.args[1]);
  const returns = s.uses[value.id] > 0 || (at.format === Format.Ds && name === "swap");
  return emitAtomic(s, value, atomicFor(at.format, name, letter + value.type.bits, returns), at, returns);
}

function selectCompareAndSwap(s: Selector, value: Value): Temp | null {
  const at = vectorAddress(s, value.args[0], 0);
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
