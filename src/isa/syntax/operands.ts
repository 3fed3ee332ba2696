// Registers, and the sources and results that hold them.
import { SDWA } from "../controls.ts";
import { Feature } from "../features.ts";
import { Encoding, type Instruction, Modifier } from "../instruction.ts";
import { Format, Kind, type Opcode, type OperandInfo } from "../opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand, operand, Reg } from "../operand.ts";
import { KIND_NAMES, KIND_OF, registerName, registerNumbers, specialRegister } from "../registers.ts";
import { isFloat, runsOnVectorUnit } from "../rows.ts";
import type { Target } from "../target.ts";
import { parseNumber, printNumber } from "./numbers.ts";
import type { Positional } from "./parts.ts";
import type { Scanner } from "./scanner.ts";

const NUMBERED = /(v|s|acc|a|ttmp)(?:(\d+)(?=\.[lh]\b|[^\w.$]|$)|\s*\[)/y;
const HALF = /\.[lh]\b/y;

/** Each file's first code and size. */
const FILES: Record<string, [Reg, number]> = {
  v: [Reg.V0, 256],
  s: [Reg.S0, 106],
  a: [Reg.A0, 256],
  acc: [Reg.A0, 256],
  ttmp: [Reg.Ttmp0, 16],
};

/** Those such as `v7` that have been read, which mean the same on every chip. */
const plainRegisters = new Map<string, Operand>();

export const printRegister = (value: Operand): string =>
  value === NONE ? "off" : registerName(codeOf(value), dwordsOf(value));

export function seesRegister(scanner: Scanner): boolean {
  NUMBERED.lastIndex = scanner.position;
  return NUMBERED.test(scanner.text) || scanner.sees("[") || specialRegister(scanner.peekWord()) !== undefined;
}

/** `usualDwords` is the width of a register such as `null`, which has any. */
function parseRegister(scanner: Scanner, usualDwords: number, target: Target): Operand {
  const start = scanner.position;
  const value = scanner.sees("[") ? parseRegisterList(scanner, target) : parseOneRegister(scanner, usualDwords, target);
  const { numbers } = registerNumbers(target.chip);
  const code = codeOf(value);
  const isScalarRun = code < Reg.M0 && numbers[code + dwordsOf(value) - 1] < 0;
  if (numbers[code] < 0 || isScalarRun) scanner.fail(`${target.chip.name} has no ${printRegister(value)}`, start);
  return value;
}

function parseOneRegister(scanner: Scanner, usualDwords: number, target: Target): Operand {
  const start = scanner.position;
  const word = scanner.peekWord();
  const plain = plainRegisters.get(word);
  if (plain !== undefined) {
    scanner.word();
    return plain;
  }
  const match = scanner.peek(NUMBERED);
  if (match === null) {
    const special = specialRegister(scanner.word()) ?? scanner.fail("expected a register", start);
    return operand(special.code, special.dwords || usualDwords || 1);
  }
  scanner.moveTo(start + match[0].length);
  const [base, size] = FILES[match[1]];
  let first = Number(match[2]);
  let last = first;
  if (match[2] === undefined) {
    first = scanner.integer(0, size - 1);
    last = scanner.eat(":") ? scanner.integer(first, first + 31) : first;
    scanner.expect("]");
  }
  const mayRunOver = base === Reg.V0 && target.has(Feature.VgprMsb);
  if ((mayRunOver ? first : last) >= size) scanner.fail(`the last of these registers is ${match[1]}${size - 1}`, start);
  const value = operand(base + first, last - first + 1);
  if (first < size && word === match[1] + first) plainRegisters.set(word, value);
  return value;
}

/** Such as `[s0, s1]`. */
function parseRegisterList(scanner: Scanner, target: Target): Operand {
  scanner.expect("[");
  let value = parseOneRegister(scanner, 1, target);
  while (scanner.eat(",")) {
    const start = scanner.position;
    const next = parseOneRegister(scanner, 1, target);
    const follows =
      codeOf(next) === codeOf(value) + dwordsOf(value) && KIND_OF[codeOf(next)] === KIND_OF[codeOf(value)];
    if (!follows) scanner.fail("the registers of a list must be consecutive", start);
    value += operand(0, dwordsOf(next));
  }
  scanner.expect("]");
  return value;
}

function checkKind(scanner: Scanner, code: number, info: OperandInfo, start: number): void {
  if (KIND_OF[code] & info.kinds) return;
  scanner.fail(
    `expected ${KIND_NAMES.filter((_, bit) => ((info.kinds & ~Kind.LdsDirect) >> bit) & 1).join(" or ")}`,
    start,
  );
}

/** Reads a register that suits `info`. Where its width may vary, the parser checks it later. */
export function parseSuitable(scanner: Scanner, opcode: Opcode, info: OperandInfo, target: Target): Operand {
  const start = scanner.position;
  const value = parseRegister(scanner, info.dwords, target);
  const code = codeOf(value);
  const dwords = dwordsOf(value);
  checkKind(scanner, code, info, start);
  const mayVary = info.dwords === 0 || (opcode.format === Format.Mubuf && KIND_OF[code] !== Kind.Sgpr);
  if (dwords !== info.dwords && !mayVary) {
    scanner.fail(info.dwords === 1 ? "expected one register" : `expected ${info.dwords} registers`, start);
  }
  let alignment = 1;
  if (code < Reg.M0) alignment = dwords > 2 ? 4 : dwords;
  else if (KIND_OF[code] !== Kind.Sgpr && dwords > 1 && target.has(Feature.AlignedVgprs)) {
    alignment = opcode.traits.has("unaligned") ? 1 : 2;
  }
  if (code % alignment !== 0) scanner.fail(`these registers must start at a multiple of ${alignment}`, start);
  return value;
}

/** Reads `.l` or `.h`, and gives `bit` for the latter. */
function parseHalf(scanner: Scanner, value: Operand, info: OperandInfo, bit: number): number {
  if (!scanner.sees(".") || scanner.peek(HALF) === null) return 0;
  if (!info.isHalf || KIND_OF[codeOf(value)] !== Kind.Vgpr) scanner.fail("this operand has no halves");
  return scanner.word() === ".h" ? bit : 0;
}

/** Without `Feature.HalfRegisterNames`, only an upper half that no `op_sel` can say is named. */
function halfSuffix(inst: Instruction, info: OperandInfo, bit: number, target: Target): string {
  if (!info.isHalf) return "";
  if (target.has(Feature.HalfRegisterNames)) return inst.modifiers & bit ? ".h" : ".l";
  return inst.modifiers & bit & ~inst.opcode.modifiers ? ".h" : "";
}

export function result(opcode: Opcode, key: "dst" | "sdst", target: Target): Positional {
  const info = opcode[key]!;
  const fixedDwords = opcode.format < Format.Ds ? info.dwords : 0;
  return {
    print(inst) {
      if (inst[key] === NONE) return "";
      const name = registerName(codeOf(inst[key]), fixedDwords || dwordsOf(inst[key]));
      return name + halfSuffix(inst, info, Modifier.OpSelDst, target);
    },
    parse(scanner, inst) {
      inst[key] = parseSuitable(scanner, opcode, info, target);
      inst.modifiers |= parseHalf(scanner, inst[key], info, Modifier.OpSelDst);
    },
  };
}

/** A register, or `off`. */
export function address(opcode: Opcode, index: number, target: Target): Positional {
  return {
    print: (inst) => printRegister(inst.sources[index] ?? NONE),
    parse(scanner, inst) {
      inst.sources[index] = scanner.eatWord("off")
        ? NONE
        : parseSuitable(scanner, opcode, opcode.sources[index]!, target);
    },
  };
}

const SIGN_EXTEND = [SDWA.src0SignExtend, SDWA.src1SignExtend];

export function source(opcode: Opcode, index: number, encoding: number, target: Target): Positional {
  const info = opcode.sources[index]!;
  const fixedDwords = opcode.format < Format.Ds ? info.dwords : 0;
  // Packed math lists its negations after the operands.
  const hasSigns =
    runsOnVectorUnit(opcode.format) && index < 3 && (opcode.format !== Format.Vop3p || opcode.traits.has("mix"));
  const neg = hasSigns ? Modifier.Neg << index : 0;
  const abs = hasSigns ? Modifier.Abs << index : 0;
  const upper = Modifier.OpSel << index;
  const isNegatedFloat = isFloat(info.type) && (opcode.modifiers & neg) !== 0;
  const signExtend = encoding === Encoding.Sdwa && index < 2 && !isNegatedFloat ? SIGN_EXTEND[index].of(1) : 0;

  function parsePlain(scanner: Scanner, inst: Instruction, inBars: boolean): void {
    const start = scanner.position;
    if (seesRegister(scanner) || (info.kinds & (Kind.Constant | Kind.Literal)) === 0) {
      inst.sources[index] = parseSuitable(scanner, opcode, info, target);
      inst.modifiers |= parseHalf(scanner, inst.sources[index], info, upper);
      return;
    }
    const code = parseNumber(scanner, inst, info, inBars, target);
    checkKind(scanner, code, info, start);
    inst.sources[index] = operand(code, info.dwords);
  }

  return {
    print(inst) {
      const code = codeOf(inst.sources[index]);
      const kind = KIND_OF[code];
      const isNumber = kind === Kind.Constant || kind === Kind.Literal;
      const isSigned = (inst.modifiers & (neg | abs)) !== 0;
      let text = isNumber
        ? printNumber(inst, code, info, target, isSigned)
        : registerName(code, fixedDwords || dwordsOf(inst.sources[index]));
      if (kind === Kind.Vgpr) text += halfSuffix(inst, info, upper, target);
      if (inst.modifiers & abs) text = `|${text}|`;
      if (inst.modifiers & neg) text = isNumber && !(inst.modifiers & abs) ? `neg(${text})` : `-${text}`;
      return inst.control & signExtend ? `sext(${text})` : text;
    },
    parse(scanner, inst) {
      const start = scanner.position;
      const extended = scanner.eatCall("sext");
      const negCall = scanner.eatCall("neg");
      const negated = negCall || eatMinus(scanner);
      const absCall = scanner.eatCall("abs");
      const bars = !absCall && scanner.eat("|");
      parsePlain(scanner, inst, bars);
      if (bars) scanner.expect("|");
      for (const isOpen of [absCall, negCall, extended]) if (isOpen) scanner.expect(")");

      const wanted = (negated ? Modifier.Neg << index : 0) | (absCall || bars ? Modifier.Abs << index : 0);
      if (wanted & ~((neg | abs) & opcode.modifiers) || (extended && !signExtend)) {
        scanner.fail("this operand takes no such modifier", start);
      }
      inst.modifiers |= wanted;
      if (extended) inst.control |= signExtend;
    },
  };
}

/** Takes a minus that negates an operand, not one that starts a number. */
function eatMinus(scanner: Scanner): boolean {
  const start = scanner.position;
  if (scanner.eat("-") && (seesRegister(scanner) || scanner.sees("|") || scanner.peekWord() === "abs")) return true;
  scanner.position = start;
  return false;
}
