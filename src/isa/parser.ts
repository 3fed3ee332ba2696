import { EXPORT } from "./controls.ts";
import { decode } from "./decoder.ts";
import { encode } from "./encoder.ts";
import { Feature } from "./features.ts";
import { formOf, hasShortForm } from "./forms.ts";
import { Encoding, emptySources, Instruction, MemoryModifier } from "./instruction.ts";
import { DualForm, isWide } from "./layouts.ts";
import { DataType, Format, type Opcode, OpcodeFlag } from "./opcode.ts";
import { codeOf, NONE, type Operand, operand, Reg } from "./operand.ts";
import { restrictionBroken } from "./restrictions.ts";
import { isBuffer, isFlat, runsOnVectorUnit } from "./rows.ts";
import { pairEncoding, pairProblem, vectorProblem } from "./rules.ts";
import { syntaxOf } from "./syntax/index.ts";
import { DPP_PATTERN_NAMES } from "./syntax/lanes.ts";
import { findOpcode } from "./syntax/names.ts";
import { narrowLiteral, withSignedConstant } from "./syntax/numbers.ts";
import { printRegister } from "./syntax/operands.ts";
import type { Option, Syntax } from "./syntax/parts.ts";
import { type ParseContext, Scanner } from "./syntax/scanner.ts";
import { opcodeBySpelling } from "./table.ts";
import type { Target } from "./target.ts";
import { atomicReturns } from "./widths.ts";

export type { Evaluated, ExpressionUse, ParseContext } from "./syntax/scanner.ts";

/**
 * Reads one instruction, without a label or comment. What it returns encodes as written; anything else is a
 * `WavecError` with a column.
 */
export function parseInstruction(text: string, target: Target, context?: ParseContext): Instruction {
  const scanner = new Scanner(text, context);
  const inst = scanner.sees("v_dual_") ? parsePair(scanner, target) : parseSingle(scanner, target);
  if (scanner.position < text.length) scanner.fail("only v_dual_ instructions come in pairs");
  return inst;
}

const SUFFIX = /_(e64_dpp|e32|e64|sdwa|dpp)$/;
const USES_DPP16 = new RegExp(`[\\s,](${DPP_PATTERN_NAMES.join("|")})\\b`);
const USES_DPP8 = /[\s,]dpp8\s*:/;
const USES_SDWA = /[\s,]((dst_sel|dst_unused|src[01]_sel)\s*:|sext\s*\()/;
const USES_ANY = new RegExp([USES_DPP16, USES_DPP8, USES_SDWA].map(({ source }) => source).join("|"));

/** The encodings that the text allows, the shortest first. */
function candidateEncodings(text: string, suffix: string): Encoding[] {
  if (suffix === "e32") return [Encoding.Short];
  if (suffix === "" && !USES_ANY.test(text)) return [Encoding.Short, Encoding.Vop3];
  if (suffix === "sdwa" || (suffix === "" && USES_SDWA.test(text))) return [Encoding.Sdwa];
  const isDpp8 = USES_DPP8.test(text);
  let both = isDpp8 ? [Encoding.Dpp8, Encoding.Vop3Dpp8] : [Encoding.Dpp16, Encoding.Vop3Dpp16];
  if (!suffix.endsWith("dpp") && !isDpp8 && !USES_DPP16.test(text)) both = [Encoding.Short, Encoding.Vop3];
  return suffix.startsWith("e64") ? both.slice(1) : both;
}

interface Meaning {
  opcode: Opcode;
  suffix: string;
}

/** By mnemonic in lower case. */
const meaningsByTarget = new WeakMap<Target, Map<string, Meaning>>();

function meaningOf(scanner: Scanner, written: string, start: number, target: Target): Meaning {
  let meanings = meaningsByTarget.get(target);
  if (meanings === undefined) {
    meanings = new Map();
    meaningsByTarget.set(target, meanings);
  }
  const known = meanings.get(written);
  if (known !== undefined) return known;
  const name = written.toLowerCase();
  const opcode = findOpcode(scanner, name.replace(SUFFIX, ""), start, target);
  const meaning = { opcode, suffix: SUFFIX.exec(name)?.[1] ?? "" };
  // A copy of the name, since a slice would keep the whole source alive.
  meanings.set([...name].join(""), meaning);
  return meaning;
}

function parseSingle(scanner: Scanner, target: Target): Instruction {
  const start = scanner.position;
  const written = scanner.word();
  const { opcode, suffix } = meaningOf(scanner, written, start, target);
  const isVector = runsOnVectorUnit(opcode.format);
  let encodings = isVector || suffix !== "" ? candidateEncodings(scanner.text, suffix) : [Encoding.Short];
  encodings = encodings.filter((encoding) => formOf(opcode, encoding, target) !== null);
  if (encodings.length === 0 || (suffix === "e32" && isVector && !hasShortForm(opcode))) {
    scanner.fail(`${opcode.name} has no such encoding on ${target.chip.name}`, start);
  }

  if (suffix.startsWith("e64") && scanner.countOperands() < syntaxOf(opcode, encodings[0], target)!.operands.length) {
    scanner.fail(`too few operands for ${written}`, scanner.text.length);
  }

  // The longest encoding's text includes that of the others.
  const { inst, given } = parseParts(scanner, opcode, syntaxOf(opcode, encodings.at(-1)!, target)!, target);
  if (isVector) {
    if (given.some(({ names }) => names.includes("op_sel"))) encodings = encodings.slice(-1);
    chooseEncoding(scanner, inst, encodings, start, target);
  }
  const problem = restrictionBroken(inst, target);
  if (problem !== undefined) scanner.fail(problem, start);
  checkRoundTrip(scanner, inst, start, target);
  return inst;
}

function chooseEncoding(
  scanner: Scanner,
  inst: Instruction,
  encodings: Encoding[],
  start: number,
  target: Target,
): void {
  const folded = encodings[0] === Encoding.Short && hasShortForm(inst.opcode) ? withSignedConstant(inst, target) : null;
  if (folded !== null && vectorProblem(folded, Encoding.Short, target) === null) Object.assign(inst, folded);
  let problem: string | null = null;
  for (const encoding of encodings) {
    const isOwn = hasShortForm(inst.opcode) || encoding !== Encoding.Vop3;
    inst.encoding = isOwn ? encoding : Encoding.Short;
    if (isWide(encoding) || !hasShortForm(inst.opcode)) narrowLiteral(inst);
    problem = vectorProblem(inst, inst.encoding, target);
    if (problem === null) return;
  }
  scanner.fail(problem!, start);
}

function parseParts(
  scanner: Scanner,
  opcode: Opcode,
  syntax: Syntax,
  target: Target,
): { inst: Instruction; given: Option[] } {
  const inst = new Instruction(opcode, NONE, emptySources(opcode));
  let missing = syntax.operands.length - scanner.countOperands();
  // A flat atomic that says it returns has its result, so what it lacks is its base.
  const keepsResult = opcode.format === Format.Flat && /_RETURN\b/.test(scanner.text);
  for (let index = 0; index < syntax.operands.length; index++) {
    const part = syntax.operands[index];
    if (part.omit !== undefined && missing > 0 && !(keepsResult && index === 0)) {
      part.omit(inst);
      missing--;
      continue;
    }
    if (scanner.atEnd()) scanner.fail(`too few operands for ${opcode.name}`);
    part.parse(scanner, inst);
    scanner.eat(",");
  }

  const given: Option[] = [];
  while (!scanner.atEnd()) {
    const start = scanner.position;
    const name = scanner.word();
    const option = syntax.options.find(({ names }) => names.includes(name));
    if (option === undefined) {
      scanner.fail(
        name === "" ? "unexpected text" : `${opcode.name} takes no ${name} here on ${target.chip.name}`,
        start,
      );
    }
    if (given.includes(option)) scanner.fail(`${name} is given twice`, start);
    given.push(option);
    option.parse(scanner, inst, name);
    scanner.eat(",");
  }
  for (const option of syntax.options) {
    if (given.includes(option)) continue;
    if (option.isRequired) scanner.fail(`expected ${option.names[0]}`);
    option.omit?.(inst);
  }
  fillImplied(inst, target);
  return { inst, given };
}

function fillImplied(inst: Instruction, target: Target): void {
  const { opcode, sources } = inst;
  if (opcode.format === Format.Vopc && inst.dst === NONE) inst.dst = operand(Reg.ExecLo, target.maskDwords);
  opcode.sources.forEach((info, index) => {
    if (info?.implied === "tied") sources[index] = inst.dst;
    else if (info?.type === DataType.LaneMask && sources[index] === NONE)
      sources[index] = operand(Reg.VccLo, target.maskDwords);
  });
  if ((opcode.format === Format.Smem || isFlat(opcode.format)) && codeOf(sources[1]) === Reg.Null) sources[1] = NONE;
  if (
    opcode.flags & OpcodeFlag.Atomic &&
    opcode.flags & OpcodeFlag.TiedDestination &&
    atomicReturns(inst.modifiers, target)
  ) {
    inst.dst = sources[isBuffer(opcode.format) ? 3 : 2];
  }
  if (opcode.traits.has("gds")) inst.modifiers |= MemoryModifier.Gds;
  if (opcode.traits.has("lds") && opcode.format === Format.Mubuf) inst.modifiers |= MemoryModifier.Lds;
  if (opcode.format === Format.Export && EXPORT.compressed.get(inst.control)) {
    inst.sources = [sources[0], sources[0], sources[2], sources[2]];
  }
}

const words = new Int32Array(8);

/** Fields decide the widths of some operands, and share bits with others: the bits must say what the text said. */
function checkRoundTrip(scanner: Scanner, inst: Instruction, start: number, target: Target): void {
  words.fill(0);
  encode(inst, target, words, 0);
  const decoded =
    decode(words, 0, target)?.instruction ?? scanner.fail("these operands and modifiers don't go together", start);
  const { sources } = decoded;
  const isOldImage = inst.opcode.format === Format.Image && target.generation < 10;
  if (sources.length !== inst.sources.length)
    scanner.fail(`the modifiers call for ${sources.length - 3} address operands`, start);
  requireSame(scanner, inst.dst, decoded.dst, start);
  for (let index = 0; index < sources.length; index++) {
    const hasAnyWidth = isOldImage && index === 3 && codeOf(inst.sources[index]) === codeOf(sources[index]);
    if (!hasAnyWidth) requireSame(scanner, inst.sources[index], sources[index], start);
  }
}

function requireSame(scanner: Scanner, written: Operand, decoded: Operand, start: number): void {
  if (written === decoded) return;
  const [wanted, found] = [printRegister(decoded), printRegister(written)];
  scanner.fail(`the other operands and modifiers call for ${wanted}, not ${found}`, start);
}

function parsePair(scanner: Scanner, target: Target): Instruction {
  const start = scanner.position;
  const x = parseHalf(scanner, DualForm.X, target);
  scanner.expect("::");
  const y = parseHalf(scanner, DualForm.Y, target);
  const encoding = x.encoding ?? y.encoding ?? pairEncoding(x.inst, y.inst, target);
  const reported = encoding !== -1 ? encoding : target.has(Feature.Vopd3) ? Encoding.Vop3 : Encoding.Short;
  const problem = pairProblem(x.inst, y.inst, reported, target);
  if (problem !== null) scanner.fail(problem, start);
  x.inst.encoding = reported;
  x.inst.paired = y.inst;
  return x.inst;
}

function parseHalf(scanner: Scanner, form: DualForm, target: Target): { inst: Instruction; encoding?: Encoding } {
  const start = scanner.position;
  const name = scanner.word();
  if (!name.startsWith("v_dual_")) scanner.fail("expected a v_dual_ instruction", start);
  if (!target.has(Feature.Vopd) || target.waveSize !== 32) scanner.fail("VOPD needs wave32 on gfx11 or later", start);
  const opcode = opcodeBySpelling(target, name) ?? findOpcode(scanner, name.replace("dual_", ""), start, target);
  const syntax = syntaxOf(opcode, form + 2, target) ?? syntaxOf(opcode, form, target);
  if (syntax === null) scanner.fail(`${name} can't be this half of a pair on ${target.chip.name}`, start);
  // Only VOPD3 has a field for a lane mask.
  const byMask = scanner.countOperands() > 3 ? Encoding.Vop3 : Encoding.Short;
  const encoding = opcode.sources[2]?.type === DataType.LaneMask ? byMask : undefined;
  return { inst: parseParts(scanner, opcode, syntax, target).inst, encoding };
}
