// Inline assembly: its constraints become operands. Its text is assembled once registers are known.

import type { Value } from "../ir/body.ts";
import { Op } from "../ir/ops.ts";
import { I1 } from "../ir/types.ts";
import { Feature } from "../isa/features.ts";
import { operand, Reg } from "../isa/operand.ts";
import { listOf, mapped, tabulate } from "../lists.ts";
import type { LoweredAsm } from "../lower/inline-asm.ts";
import { FIRST_SAVED_AGPR } from "../machine/frame.ts";
import { Bank, define, isVector, Kind, type Loan, type Temp, Trait } from "../machine/mir.ts";
import { S, V } from "../machine/mnemonics.ts";
import { alignUp } from "../numbers.ts";
import { chooseConstraints } from "./asm-choices.ts";
import { type Constraint, isHalf, parseConstraint } from "./asm-constraints.ts";
import { AsmStatement, statementOf, type WrittenConstraint } from "./asm-statement.ts";
import { changesM0, needM0 } from "./graphics/m0.ts";
import { constraintsOf } from "./inputs.ts";
import * as word from "./scalar-or-vector.ts";
import { dwordsOf, type Rules, type Selector } from "./selector.ts";

/** Nothing is kept in these from one instruction to the next, or else they are not the program's to overwrite. */
const IGNORED_CLOBBERS = /^\{(memory|s?cc|m0|exec\w*|dirflag|fpsr|flags|xnack_mask\w*|t[bm]a\w*|ttmp.*)\}$/;

/** Those that are reserved, and room for operands and for aligning tuples. */
const SGPRS_LEFT = 24;

/** A copy that only the assembly uses, so that its constraint bears on nothing else. */
export function copyInto(s: Selector, bank: Bank, value: Temp): Temp {
  const copy = (part: Temp): Temp => {
    if (bank === Bank.Vector) return s.emit(V.mov_b32, [part]).dst!;
    return s.emit(isVector(part) ? V.readfirstlane_b32 : S.mov_b32, [part]).dst!;
  };
  return s.fn.tuple(mapped(s.partsOf(value), copy));
}

const bankOf = ({ kind }: Constraint): Bank => (kind === "v" ? Bank.Vector : Bank.Scalar);

/** AGPRs and special registers are not allocated: values are copied to and from them around the assembly. */
const isOutsideAllocation = ({ kind }: Constraint): boolean => kind === "a" || kind === "special";

const rangeName = (file: string, first: number, dwords: number): string =>
  dwords > 1 ? `${file}[${first}:${first + dwords - 1}]` : `${file}${first}`;

const joined = (s: Selector, values: Temp[]): Temp =>
  values.length === 1 ? values[0] : s.fn.tuple(values.flatMap((value) => value.parts));

class AsmCall {
  private readonly s: Selector;
  private readonly statement: AsmStatement;
  private readonly constraints = constraintsOf([], []);
  private readonly args: Temp[] = listOf();
  private readonly outputs: Constraint[] = [];
  /** For each output, its value, or null until it is copied out of its register. */
  private readonly results: (Temp | null)[] = [];
  /** For each operand of the text: its spelling, or its place among the allocated outputs or inputs. */
  private readonly operands: (string | { isInput: boolean; index: number })[] = [];
  private nextAgpr: number = Reg.A0;
  private nextSlot = 0;
  /** In dwords. */
  private scalarResults = 0;
  private m0: Temp | null = null;

  constructor(s: Selector, statement: AsmStatement) {
    this.s = s;
    this.statement = statement;
  }

  select(value: Value): Temp | null {
    const { s } = this;
    const asm = value.data as LoweredAsm;
    const { outputs, inputs, clobbers, clobbersMemory, namesM0 } = this.statement;
    if (inputs.length !== value.args.length || (outputs.length > 1 && outputs.length !== asm.outputDwords.length))
      throw s.refuse("the constraints of this inline assembly don't match its type");
    for (let index = 0; index < outputs.length; index++) {
      const own = outputs.length > 1 ? asm.outputDwords[index] : dwordsOf(value.type);
      this.addOutput(this.supported(outputs[index]), value.type === I1 ? s.target.maskDwords : own);
    }
    const allocatedOutputs = this.constraints.results.length;
    for (let index = 0; index < inputs.length; index++) this.addInput(inputs[index], value.args[index]);
    for (const clobber of clobbers) this.addClobber(clobber);

    const hasEffect = asm.hasSideEffects || clobbersMemory || this.results.includes(null);
    const traits = Trait.Barrier | Trait.EarlyClobber | (hasEffect || outputs.length === 0 ? Trait.Effect : 0);
    const inst = s.append(Kind.InlineAsm, s.pseudo, null, this.args, traits);
    this.constraints.text = this.renumbered(allocatedOutputs);
    this.constraints.position = value.position;
    inst.data = this.constraints;
    inst.immediate = allocatedOutputs;
    if (this.m0 !== null) needM0(s, inst, this.m0);
    if (namesM0) changesM0(s, inst);
    if (this.constraints.results.length > 0) {
      inst.dst = joined(s, this.constraints.results);
      define(inst.dst, inst);
    }
    s.fn.frame.usesLds = true;
    const results = mapped(this.results, (result, index) => this.valueOf(this.outputs[index], result));
    return outputs.length > 0 ? joined(s, results) : null;
  }

  private supported({ text, constraint }: WrittenConstraint): Constraint {
    if (constraint !== null && (constraint.kind !== "a" || this.s.target.has(Feature.Agprs))) return constraint;
    const [, file, last] = /([vsa])(?:\[\d+:)?(\d+)\]?\}/.exec(text) ?? [];
    if (constraint === null && file !== undefined) {
      const { chip, maxSgprs } = this.s.target;
      const most = file === "s" ? maxSgprs : 256;
      if (Number(last) >= most)
        throw this.s.refuse(
          `${text} needs ${Number(last) + 1} ${file.toUpperCase()}GPRs, but ${chip.name} has ${most}`,
        );
    }
    throw this.s.refuse(`the inline assembly constraint "${text}" is not supported`);
  }

  /** Makes sure that the function has the registers that an operand names. */
  private claim(constraint: Constraint, dwords: number): void {
    const { register, name } = constraint;
    if (dwords > 1 && isHalf(constraint)) throw this.s.refuse(`${name} can't hold ${dwords} dwords`);
    for (let code = register; register >= 0 && code < register + dwords; code++) {
      if (!this.s.fn.frame.admit(code)) throw this.s.refuse(`inline assembly can't use ${name} in this function`);
      this.s.fn.frame.named.push(code);
    }
  }

  private isReserved({ kind, register }: Constraint, dwords: number): boolean {
    if (kind !== "s" || register < 0) return false;
    return !tabulate(dwords, (index) => register + index).every((code) => this.s.fn.frame.isAllocatable(code));
  }

  private placeOutside(constraint: Constraint, dwords: number): Constraint {
    const { s } = this;
    if (constraint.kind === "special") {
      if (dwords > constraint.dwords) throw s.refuse(`${constraint.name} can't hold ${dwords} dwords`);
      return { ...constraint, dwords };
    }
    const { frame } = s.fn;
    const register = constraint.register >= 0 ? constraint.register : this.takeAgprs(dwords);
    const first = register - Reg.A0;
    if (!frame.admitAgprs(first + dwords, s.target)) throw s.refuse("this inline assembly needs more than 256 AGPRs");
    if (!frame.isKernel && s.target.has(Feature.UnifiedRegisterFile)) {
      for (let code = Math.max(register, Reg.A0 + FIRST_SAVED_AGPR); code < register + dwords; code++)
        if (!frame.clobbered.includes(code)) frame.clobbered.push(code);
    }
    return { kind: "a", register, dwords, name: rangeName("a", first, dwords) };
  }

  /** The next run of AGPRs that the statement does not name. */
  private takeAgprs(dwords: number): number {
    let first = alignUp(this.nextAgpr, 2);
    while (this.statement.namedAgprs.some((code) => code >= first && code < first + dwords)) first += 2;
    this.nextAgpr = first + dwords;
    return first;
  }

  private loanOf(code: number): Loan {
    const { frame, target } = this.s.fn;
    const { loans } = this.constraints;
    const known = loans.find((loan) => loan.code === code);
    if (known !== undefined) return known;
    const slot = this.statement.isInert || frame.mayOverwrite(code) ? -1 : this.nextSlot++;
    if (slot >= 0 && code >= target.maxSgprs) throw this.s.refuse(`${target.chip.name} has no s${code}`);
    const loan = { code, input: -1, output: -1, slot };
    loans.push(loan);
    frame.scalarSlots = Math.max(frame.scalarSlots, this.nextSlot);
    frame.namedSgprs = Math.max(frame.namedSgprs, code + 1);
    return loan;
  }

  private addResult(constraint: Constraint, register: number, dwords: number): Temp {
    const result = this.s.fn.temp(bankOf(constraint), dwords);
    result.fixed = register;
    if (result.bank === Bank.Scalar) this.scalarResults += dwords;
    this.constraints.results.push(result);
    this.constraints.ties.push(-1);
    return result;
  }

  private addOutput(constraint: Constraint, dwords: number): void {
    if (constraint.kind === "i" || constraint.kind === "tied") throw this.s.refuse("an output must be a register");
    if (isOutsideAllocation(constraint)) {
      const placed = this.placeOutside(constraint, dwords);
      this.outputs.push(placed);
      this.results.push(null);
      this.operands.push(placed.name);
      return;
    }
    const { register, name } = constraint;
    const { results } = this.constraints;
    this.outputs.push(constraint);
    if (this.isReserved(constraint, dwords)) {
      this.operands.push(rangeName("s", register, dwords));
      this.results.push(this.s.fn.tuple(tabulate(dwords, (index) => this.addScalarResult(constraint, index))));
      return;
    }
    this.claim(constraint, dwords);
    this.operands.push(isHalf(constraint) ? name : { isInput: false, index: results.length });
    const otherHalf = isHalf(constraint) ? results.find(({ fixed }) => fixed === register) : undefined;
    this.results.push(otherHalf ?? this.addResult(constraint, register, dwords));
  }

  private addScalarResult(constraint: Constraint, index: number): Temp {
    const code = constraint.register + index;
    if (this.s.fn.frame.isAllocatable(code)) return this.addResult(constraint, code, 1);
    this.loanOf(code).output = this.constraints.results.length;
    return this.addResult(constraint, -1, 1);
  }

  private addInput(written: WrittenConstraint, arg: Value): void {
    const { s } = this;
    const temp = s.get(arg);
    const stated = this.supported(written);
    const isAnywhere = this.statement.isInert && (stated.kind === "special" || this.isReserved(stated, temp.dwords));
    const own = isAnywhere ? parseConstraint("s")! : stated;
    const constraint = own.kind === "tied" ? this.outputs[own.register] : own;
    const tied = own.kind === "tied" ? this.results[own.register] : null;
    if (constraint === undefined || (tied !== null && tied.dwords !== temp.dwords))
      throw s.refuse(`the inline assembly constraint "${written.text}" names no output of its size`);
    if (isOutsideAllocation(constraint)) this.copyIn(this.placeOutside(constraint, temp.dwords), temp);
    else if (this.isReserved(constraint, temp.dwords)) this.addReservedInput(constraint, temp);
    else if (isHalf(constraint)) this.addHalfInput(constraint, temp);
    else this.addAllocatedInput(written, constraint, arg, tied);
  }

  private addReservedInput({ register }: Constraint, value: Temp): void {
    const { s, args } = this;
    this.operands.push(rangeName("s", register, value.dwords));
    for (const [index, part] of s.partsOf(value).entries()) {
      const isLent = !s.fn.frame.isAllocatable(register + index);
      if (isLent) this.loanOf(register + index).input = args.length;
      this.constraints.registers.push(isLent ? -1 : register + index);
      args.push(copyInto(s, Bank.Scalar, part));
    }
  }

  /** Two of them may share a VGPR. */
  private addHalfInput(constraint: Constraint, value: Temp): void {
    const { s, args } = this;
    const { register, name } = constraint;
    const { registers } = this.constraints;
    this.claim(constraint, value.dwords);
    this.operands.push(name);
    const bits = name.endsWith("h") ? word.shiftLeft(s, value, s.constant(16)) : word.and(s, value, s.constant(0xffff));
    const slot = registers.includes(register) ? registers.indexOf(register) : registers.push(register) - 1;
    args[slot] = copyInto(s, Bank.Vector, slot < args.length ? word.or(s, args[slot], bits) : bits);
  }

  private addAllocatedInput(written: WrittenConstraint, constraint: Constraint, arg: Value, tied: Temp | null): void {
    const { s, args } = this;
    const temp = s.get(arg);
    this.operands.push({ isInput: true, index: args.length });
    this.constraints.registers.push(constraint.register);
    if (constraint.kind === "i") {
      if (arg.op !== Op.Constant) throw s.refuse(`the inline assembly constraint "${written.text}" needs a constant`);
      const spare = 32 - Math.min(arg.type.bits, 32);
      args.push(temp.dwords === 1 && !arg.type.isFloat ? s.constant((temp.low << spare) >> spare) : temp);
      return;
    }
    if (tied !== null) this.constraints.ties[this.constraints.results.indexOf(tied)] = args.length;
    this.claim(constraint, temp.dwords);
    const bank = bankOf(constraint);
    if (constraint.register >= 0) args.push(copyInto(s, bank, temp));
    else if (temp.bank === bank) args.push(temp);
    // Where it is only read, one copy serves all its readers.
    else if (tied === null && temp.dwords === 1 && bank === Bank.Vector) args.push(s.op(V.mov_b32, [temp]));
    else args.push(copyInto(s, bank, temp));
  }

  private addClobber(written: WrittenConstraint): void {
    const { text } = written;
    const { frame } = this.s.fn;
    this.operands.push(text.slice(1, -1));
    if (text.startsWith("{flat_scratch")) frame.usesFlatScratch = true;
    if (text.startsWith("{flat_scratch") || IGNORED_CLOBBERS.test(text)) return;
    const clobber = this.supported(written);
    if (clobber.kind === "a") this.placeOutside(clobber, clobber.dwords);
    if (isOutsideAllocation(clobber)) return;
    const { isInert } = this.statement;
    const room = frame.maxSgprs - (frame.avoided?.size ?? 0) - SGPRS_LEFT;
    for (let code = clobber.register; code < clobber.register + clobber.dwords; code++) {
      const isTaken = this.constraints.results.some(
        ({ fixed, dwords }) => code >= fixed && code < fixed + dwords && fixed >= 0,
      );
      if (isTaken) continue;
      const isCrowded = code < Reg.VccLo && this.scalarResults >= room;
      if (isCrowded && isInert) continue;
      if (!isInert) frame.named.push(code);
      // An operand that may be anywhere could be in a lent register.
      if (frame.admit(code) && (!isCrowded || this.hasUnnamedScalars)) this.addResult(clobber, code, 1);
      else if (isInert) continue;
      else if (code < Reg.V0) this.loanOf(code);
      else throw this.s.refuse(`inline assembly can't use ${clobber.name} in this function`);
    }
  }

  private get hasUnnamedScalars(): boolean {
    const { results, registers } = this.constraints;
    return (
      results.some(({ bank, fixed }) => bank === Bank.Scalar && fixed < 0) ||
      this.args.some(({ bank }, index) => bank === Bank.Scalar && registers[index] < 0)
    );
  }

  private copyIn({ kind, register, name }: Constraint, value: Temp): void {
    const { s } = this;
    this.operands.push(name);
    if (register === Reg.M0) this.m0 = value;
    else if (kind !== "a") throw s.refuse(`${name} can't be an input of inline assembly`);
    else
      for (const [index, part] of s.partsOf(value).entries())
        s.write(V.accvgpr_write_b32, s.fn.physical(operand(register + index), 1), [part]);
  }

  private valueOf(output: Constraint, result: Temp | null): Temp {
    if (result === null) return this.copyOut(output);
    return output.name.endsWith(".h") ? word.shiftRight(this.s, result, this.s.constant(16)) : result;
  }

  private copyOut({ kind, register, dwords }: Constraint): Temp {
    const { s } = this;
    const parts = tabulate(dwords, (index) => {
      const result = s.fn.temp(kind === "a" ? Bank.Vector : Bank.Scalar);
      s.write(kind === "a" ? V.accvgpr_read_b32 : S.mov_b32, result, [s.fn.physical(operand(register + index), 1)]);
      return result;
    });
    return s.fn.tuple(parts);
  }

  /** Spells out the operands that are not allocated, and numbers the others anew. */
  private renumbered(allocatedOutputs: number): string {
    let text = "";
    for (const { before, written, operand, modifier } of this.statement.mentions) {
      const found = this.operands[operand];
      if (found === undefined) throw this.s.refuse(`inline assembly has no operand ${written}`);
      if (typeof found === "string") text += before + found;
      else text += `${before}\${${found.index + (found.isInput ? allocatedOutputs : 0)}${modifier}}`;
    }
    return text + this.statement.rest;
  }
}

export const INLINE_ASM_RULES: Rules = {
  [Op.InlineAsm]: (s, value) => {
    s.asmStatements ??= new Map();
    const asm = value.data as LoweredAsm;
    let statement = statementOf(s.asmStatements, asm);
    if (statement.hasChoices) {
      const inputs = mapped(value.args, (arg) => s.get(arg));
      statement = new AsmStatement(asm.text, chooseConstraints(asm.constraints, inputs));
    }
    return new AsmCall(s, statement).select(value);
  },
};
