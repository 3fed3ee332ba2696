// Inline assembly: its constraints become operands. Its text is assembled once registers are known.
import type { Value } from "../ir/body.ts";
import type { InlineAsm } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { I1 } from "../ir/types.ts";
import { Reg } from "../isa/operand.ts";
import { Bank, define, isVector, Kind, type Temp, Trait } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { constraintsOf } from "./inputs.ts";
import { dwordsOf, type Rules, type Selector } from "./selector.ts";

interface Wanted {
  bank: Bank;
  /** A `Reg` code, or -1 for any register of the bank. */
  register: number;
  dwords: number;
}

const BANKS: Record<string, Bank> = { v: Bank.Vector, s: Bank.Scalar, r: Bank.Scalar };
const IMMEDIATES = /^(i|n|I|J|A|B|C|DA|DB)$/;
const NAMED: Record<string, [register: number, dwords: number]> = {
  vcc: [Reg.VccLo, 2],
  vcc_lo: [Reg.VccLo, 1],
  vcc_hi: [Reg.VccHi, 1],
};
/** Nothing is kept in these from one instruction to the next. */
const HARMLESS_CLOBBERS = /^\{(memory|scc|cc|m0|exec|exec_lo|exec_hi|dirflag|fpsr|flags)\}$/;

function parseConstraint(s: Selector, text: string): Wanted {
  if (Object.hasOwn(BANKS, text)) return { bank: BANKS[text], register: -1, dwords: 0 };
  const name = /^\{(.*)\}$/.exec(text)?.[1] ?? "";
  if (Object.hasOwn(NAMED, name)) return { bank: Bank.Scalar, register: NAMED[name][0], dwords: NAMED[name][1] };
  const [, file, single, first = single, last = first] = /^([vs])(?:(\d+)|\[(\d+)(?::(\d+))?\])$/.exec(name) ?? [];
  if (file === undefined) throw s.refuse(`the inline assembly constraint "${text}" is not supported`);
  const register = Number(first) + (file === "v" ? Reg.V0 : 0);
  const dwords = Number(last) - Number(first) + 1;
  for (let code = register; code < register + dwords; code++) {
    const exists = file === "v" || code < Reg.VccLo;
    if (!exists || !s.fn.frame.isAllocatable(code))
      throw s.refuse(`inline assembly can't use ${name} in this function`);
  }
  return { bank: BANKS[file], register, dwords };
}

/** A copy that only the assembly uses, so that its constraint bears on nothing else. */
function copyInto(s: Selector, bank: Bank, value: Temp): Temp {
  const copy = (part: Temp): Temp => {
    if (bank === Bank.Vector) return s.emit(V.mov_b32, [part]).dst!;
    return s.emit(isVector(part) ? V.readfirstlane_b32 : S.mov_b32, [part]).dst!;
  };
  return s.fn.tuple(s.partsOf(value).map(copy));
}

function selectInlineAsm(s: Selector, value: Value): Temp | null {
  const { fn } = s;
  const asm = value.data as InlineAsm & { outputDwords?: number[] };
  const constraints = constraintsOf([], []);
  const { registers, results, ties } = constraints;
  const args: Temp[] = [];
  const addResult = ({ bank, register }: Wanted, dwords: number): void => {
    const result = fn.temp(bank, dwords);
    result.fixed = register;
    results.push(result);
    ties.push(-1);
  };

  const items = asm.constraints.split(",").filter(Boolean);
  const outputs = items.filter((item) => item.startsWith("="));
  outputs.forEach((item, index) => {
    const dwords =
      value.type === I1 ? s.target.maskDwords : outputs.length > 1 ? asm.outputDwords![index] : dwordsOf(value.type);
    addResult(parseConstraint(s, item.replace(/^=&?/, "")), dwords);
  });
  for (const item of items.filter((each) => !/^[=~]/.test(each))) {
    const arg = value.args[args.length];
    const temp = s.get(arg);
    if (IMMEDIATES.test(item)) {
      if (arg.op !== Op.Constant) throw s.refuse(`the inline assembly constraint "${item}" needs a constant`);
      const spare = 32 - Math.min(arg.type.bits, 32);
      registers.push(-1);
      args.push(temp.dwords === 1 && !arg.type.isFloat ? s.constant((temp.low << spare) >> spare) : temp);
      continue;
    }
    const tied = /^\d+$/.test(item) ? results[Number(item)] : undefined;
    if (tied !== undefined) ties[Number(item)] = args.length;
    const { bank, register } = tied ? { bank: tied.bank, register: tied.fixed } : parseConstraint(s, item);
    registers.push(register);
    args.push(register < 0 && temp.bank === bank ? temp : copyInto(s, bank, temp));
  }
  const outputParts = results.flatMap((result) => result.parts);
  for (const item of items.filter((each) => each.startsWith("~") && !HARMLESS_CLOBBERS.test(each.slice(1)))) {
    const clobber = parseConstraint(s, item.slice(1));
    for (let index = 0; index < clobber.dwords; index++)
      addResult({ ...clobber, register: clobber.register + index }, 1);
  }

  const hasEffect = asm.hasSideEffects || outputs.length === 0 || items.includes("~{memory}");
  const traits = Trait.Barrier | Trait.EarlyClobber | (hasEffect ? Trait.Effect : 0);
  const inst = s.append(Kind.InlineAsm, s.pseudo, null, args, traits);
  inst.data = { ...constraints, text: asm.text, position: value.position };
  inst.immediate = outputs.length;
  if (results.length > 0) {
    inst.dst = fn.tuple(results.flatMap((result) => result.parts));
    define(inst.dst, inst);
  }
  fn.frame.usesLds = true;
  return outputs.length > 0 ? fn.tuple(outputParts) : null;
}

export const INLINE_ASM_RULES: Rules = { [Op.InlineAsm]: selectInlineAsm };
