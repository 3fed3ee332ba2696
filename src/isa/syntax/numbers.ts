// Constants and literals as text.
import { constantBits, inlineConstant, inlineInteger, is16Bit, is64Bit, isInlineConstant } from "../constants.ts";
import { Feature } from "../features.ts";
import { type Instruction, Modifier, type SymbolReference } from "../instruction.ts";
import { DataType, Kind, type OperandInfo } from "../opcode.ts";
import { codeOf, NONE, operand, Reg } from "../operand.ts";
import { specialRegister } from "../registers.ts";
import type { Target } from "../target.ts";
import type { Scanner } from "./scanner.ts";

const INLINE_FLOATS = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
const INVERSE_TWO_PI = Reg.Half + 8;

const unsignedHex = (value: number): string => `0x${(value >>> 0).toString(16)}`;

/** A symbol's name, in quotes where it could be read as something else. */
export function printSymbol(name: string): string {
  const isReserved = /^((v|s|a|acc|ttmp)\d+(\.[lh])?|v|s|a|acc|ttmp|off|neg|abs|sext|lit|lit64|\.)$/.test(name);
  if (/^(?!\.\d)[A-Za-z_.][\w.$]*$/.test(name) && !isReserved && specialRegister(name) === undefined) return name;
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

function printReference({ symbol, kind, addend }: SymbolReference): string {
  const variant = kind === "abs32" ? "" : `@${kind}`;
  return printSymbol(symbol) + variant + (addend > 0 ? `+${addend}` : addend < 0 ? `${addend}` : "");
}

/** The inline constant that the text of these bits would be read as, or -1. */
function inlineForText(inst: Instruction, info: OperandInfo, low: number, high: number, target: Target): number {
  if ((info.kinds & Kind.Constant) === 0) return -1;
  if (inst.opcode.traits.has("splat") && inlineInteger(low) < 0) {
    const code = low >>> 16 === (low & 0xffff) ? inlineConstant(DataType.F16, low, 0, target) : -1;
    return code >= Reg.Half ? code : -1;
  }
  if (info.type === DataType.B16) return inlineConstant(DataType.B32, low, 0, target);
  return inlineConstant(info.type, low, high, target);
}

/** A source that is an inline constant or the literal. `isSigned`: it has `neg` or `abs`. */
export function printNumber(
  inst: Instruction,
  code: number,
  info: OperandInfo,
  target: Target,
  isSigned = false,
): string {
  const { type } = info;
  if (code < Reg.Half) return `${constantBits(code, type)}`;
  if (code === INVERSE_TWO_PI && is64Bit(type)) return "0.15915494309189532";
  if (code <= INVERSE_TWO_PI) return INLINE_FLOATS[code - Reg.Half];
  if (inst.reference !== null) return printReference(inst.reference);
  if (code === Reg.Literal64) return printLiteral64(inst, info, target);

  const bits = is16Bit(type) ? inst.literal & 0xffff : inst.literal;
  if ((info.kinds & Kind.Constant) === 0 && info.implied === null) {
    // Where there are no inline constants, a literal is written as one would be.
    const alike = inlineConstant(type, bits, 0, target);
    if (alike >= 0) return printNumber(inst, alike, info, target);
  }
  const inline =
    type === DataType.F64 ? inlineForText(inst, info, 0, bits, target) : inlineForText(inst, info, bits, 0, target);
  const looksInline = inline >= 0 || (type === DataType.F64 && bits >= 0 && inlineInteger(bits) >= 0);
  if (isSigned && type === DataType.F64 && !looksInline) return printDouble(bits);
  return looksInline && info.implied === null ? `lit(${unsignedHex(bits)})` : unsignedHex(bits);
}

/** llvm-mc puts a sign on a double only if it is written as one. */
function printDouble(high: number): string {
  scratch.setBigInt64(0, BigInt(high) << 32n);
  const value = scratch.getFloat64(0);
  return Number.isFinite(value) && value !== 0 ? value.toExponential() : unsignedHex(high);
}

function printLiteral64(inst: Instruction, info: OperandInfo, target: Target): string {
  const { literal, literalHigh } = inst;
  const text = `0x${BigInt.asUintN(64, (BigInt(literalHigh) << 32n) | BigInt(literal >>> 0)).toString(16)}`;
  const isAlwaysWide = inst.opcode.sources.some((source) => source?.implied === "literal");
  if (info.type === DataType.F64 && isAlwaysWide && literal === 0) {
    const looksInline = literalHigh === 0 || inlineForText(inst, info, 0, literalHigh, target) >= 0;
    if (!looksInline) return unsignedHex(literalHigh);
  }
  const looksNarrow =
    literalHigh === 0 || (info.type === DataType.F64 && (literal === 0 || literalHigh === literal >> 31));
  return looksNarrow || inlineForText(inst, info, literal, literalHigh, target) >= 0 ? `lit64(${text})` : text;
}

const scratch = new DataView(new ArrayBuffer(8));

/** Rounds to the nearest 16-bit float with that many fraction bits; undefined if it is too large or too small. */
function toNarrowFloat(value: number, fractionBits: number): number | undefined {
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const bias = (1 << (14 - fractionBits)) - 1;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), 1 - bias);
  const scaled = Math.abs(value) / 2 ** (exponent - fractionBits);
  const rounded = scaled % 2 === 0.5 ? Math.floor(scaled) : Math.round(scaled);
  const bits = ((exponent + bias - 1) << fractionBits) + rounded;
  const underflows = bits < 1 << fractionBits && rounded !== scaled;
  return underflows || !(bits < (2 * bias + 1) << fractionBits) ? undefined : sign | bits;
}

/** A float's bits in an operand of this type. */
function floatBits(value: number, type: DataType): [low: number, high: number] | undefined {
  if (is64Bit(type)) {
    scratch.setFloat64(0, value);
    return [scratch.getInt32(4), scratch.getInt32(0)];
  }
  const isBrain = type === DataType.BF16 || type === DataType.PackedBF16;
  if (isBrain && Math.fround(value) === Math.fround(0.15915494)) return [constantBits(INVERSE_TWO_PI, type), 0];
  if (isBrain || type === DataType.F16 || type === DataType.PackedF16) {
    const bits = toNarrowFloat(value, isBrain ? 7 : 10);
    return bits === undefined ? undefined : [bits, 0];
  }
  scratch.setFloat32(0, value);
  return Number.isFinite(scratch.getFloat32(0)) ? [scratch.getInt32(0), 0] : undefined;
}

/** Reads a number or an expression, gives its `Reg` code, and stores any literal in `inst`. */
export function parseNumber(
  scanner: Scanner,
  inst: Instruction,
  info: OperandInfo,
  inBars: boolean,
  target: Target,
): number {
  const start = scanner.position;
  const { type } = info;
  const forcedDwords = scanner.eatCall("lit") ? 1 : scanner.eatCall("lit64") ? 2 : 0;
  const float = scanner.float();
  const { value, reference } =
    float === undefined ? scanner.expression("operand", inBars && !forcedDwords) : { value: 0n };
  if (forcedDwords) scanner.expect(")");
  const mayBeWide = is64Bit(type) && target.has(Feature.Literal64);
  const store = (code: number, low: number, high: number): number => {
    const hasOther = inst.sources.some((source) => codeOf(source) === Reg.Literal || codeOf(source) === Reg.Literal64);
    const differs = inst.literal !== low || inst.literalHigh !== high || value === undefined || inst.reference !== null;
    if (hasOther && differs) scanner.fail("an instruction can have only one literal", start);
    inst.literal = low;
    inst.literalHigh = high;
    inst.reference = reference ?? null;
    return code;
  };
  if (value === undefined) return store(mayBeWide ? Reg.Literal64 : Reg.Literal, 0, 0);

  const tooLarge = (): never => scanner.fail("the number doesn't fit this operand", start);
  let [low, high] = [Number(BigInt.asIntN(32, value)), Number(value >> 32n)];
  const fitsDword = float === undefined && (high === 0 || high === low >> 31);
  if (float !== undefined) [low, high] = floatBits(float, type) ?? tooLarge();
  else if (is16Bit(type) ? value < -0x8000 || value > 0xffff : !is64Bit(type) && !fitsDword) tooLarge();

  let inline = inlineForText(inst, info, low, high, target);
  if (float !== undefined && inst.opcode.traits.has("splat")) inline = inlineConstant(type, low, 0, target);
  // An integer that is no inline constant gives the upper half of a double.
  if (type === DataType.F64 && fitsDword && forcedDwords < 2 && (inline < 0 || forcedDwords === 1)) {
    [low, high] = [0, low];
    inline = inlineForText(inst, info, low, high, target);
  }
  if (inline >= 0 && forcedDwords === 0) return inline;
  if (!is64Bit(type)) return store(Reg.Literal, is16Bit(type) ? low & 0xffff : low, 0);

  if (type !== DataType.F64 && float !== undefined) tooLarge();
  const isAlwaysWide = inst.opcode.sources.some((source) => source?.implied === "literal");
  const losesBits = type === DataType.F64 ? low !== 0 : high !== 0 || low < 0;
  if (mayBeWide && (losesBits || forcedDwords === 2 || isAlwaysWide)) return store(Reg.Literal64, low, high);
  if (float === undefined && !fitsDword) tooLarge();
  return store(Reg.Literal, type === DataType.F64 ? high : low, 0);
}

/** The short encodings have no `neg` and `abs`: a copy with those applied to a constant first source, or null. */
export function withSignedConstant(inst: Instruction, target: Target): Instruction | null {
  const signs = inst.modifiers & (Modifier.Neg | Modifier.Abs);
  const code = codeOf(inst.sources[0] ?? NONE);
  const type = inst.opcode.sources[0]?.type;
  const isNumber = code === Reg.Literal || isInlineConstant(code);
  if (signs === 0 || !isNumber || inst.reference !== null || (type !== DataType.F16 && type !== DataType.F32))
    return null;
  if (inst.opcode.sources.some((info) => info!.implied === "literal")) return null;

  const sign = type === DataType.F16 ? 0x8000 : 1 << 31;
  let bits = code === Reg.Literal ? inst.literal : constantBits(code, type);
  if (signs & Modifier.Abs) bits &= ~sign;
  if (signs & Modifier.Neg) bits ^= sign;
  const inline = inlineConstant(type, bits, 0, target);
  const copy = inst.withOperands(inst.dst, inst.sources.with(0, operand(inline >= 0 ? inline : Reg.Literal)));
  copy.literal = inline >= 0 ? 0 : bits;
  copy.modifiers &= ~signs;
  return copy;
}

/** For encodings without 64-bit literals: makes such a literal a 32-bit one, if one stands for the same text. */
export function narrowLiteral(inst: Instruction): void {
  const slot = inst.sources.findIndex((source) => codeOf(source) === Reg.Literal64);
  if (slot < 0) return;
  const isDouble = inst.opcode.sources[slot]!.type === DataType.F64;
  if (isDouble ? inst.literal !== 0 : inst.literalHigh !== 0 && inst.literalHigh !== inst.literal >> 31) return;
  inst.sources = inst.sources.map(
    (source) => source + (codeOf(source) === Reg.Literal64 ? Reg.Literal - Reg.Literal64 : 0),
  );
  if (isDouble) inst.literal = inst.literalHigh;
  inst.literalHigh = 0;
}
