// Dense MFMA and WMMA. They ignore exec. Products are summed as doubles and rounded once, which hardware needn't do.
import { Family } from "../../isa/chips.ts";
import { MFMA } from "../../isa/controls.ts";
import { Modifier } from "../../isa/instruction.ts";
import { DataType } from "../../isa/opcode.ts";
import { dwordsOf } from "../../isa/operand.ts";
import {
  BF16,
  bitsOfBrain,
  bitsOfHalf,
  bitsOfSingle,
  brainOf,
  DOUBLE,
  doubleOf,
  F16,
  fmaDouble,
  halfOf,
  Rounding,
  roundInto,
  singleOf,
  WORDS,
} from "../floats.ts";
import { type MatrixLayout, mfmaLayout, wmmaLayout } from "../matrix-layout.ts";
import { saturate, signedField, unsignedField } from "../meanings/bits.ts";
import { SMALL_FLOATS, smallFloatOf } from "../meanings/small-floats.ts";
import { REGISTERS, ROW } from "../registers.ts";
import type { Source } from "../step.ts";
import type { Wave } from "../wave.ts";
import { read, type Site } from "./site.ts";

const NAME = /^v_(mfma|wmma)_(bf16f32|[a-z]+\d+)_(\d+)x\3x(\d+)_?(?:\d+b_)?([a-z]+\d+)(?:_(fp8|bf8))?$/;

const DECODERS: Record<string, (low: number, high: number) => number> = {
  f16: halfOf,
  bf16: brainOf,
  f32: singleOf,
  xf32: (bits) => singleOf(bits & ~0x1fff),
  f64: doubleOf,
};

const widthOf = (type: string): number => Number(/\d+$/.exec(type)![0]);

/** A matrix operand: item `n` starts at bit `first + n * stride` of a lane's registers. */
interface Matrix {
  source: Source;
  first: number;
  stride: number;
  decode: (low: number, high: number, item: number) => number;
}

function decoderOf(site: Site, type: string, signed: boolean): (low: number, high: number) => number {
  const width = widthOf(type);
  if (type.startsWith("i")) return (bits) => (signed ? signedField : unsignedField)(bits, 0, width);
  const small = SMALL_FLOATS[site.target.family === Family.Gfx942 ? `${type}_fnuz` : type];
  return small === undefined ? DECODERS[type] : (bits) => smallFloatOf(bits, small);
}

/** By lane, then item. A constant is every item. */
function readMatrix(wave: Wave, { source, first, stride, decode }: Matrix, items: number, into: Float64Array): void {
  for (let lane = 0, next = 0; lane < wave.halves * 32; lane++) {
    for (let item = 0, bit = first; item < items; item++, bit += stride) {
      const at = wave.base + source.at + (bit >> 5) * ROW + lane;
      if (source.spread === 0) into[next++] = decode(read(wave, source), source.high, item);
      else into[next++] = decode(REGISTERS[at] >> bit, REGISTERS[at + ROW], item);
    }
  }
}

function writeItem(at: number, shift: number, type: string, value: number): void {
  if (type === "f64") {
    DOUBLE[0] = value;
    [REGISTERS[at], REGISTERS[at + ROW]] = Number.isNaN(value) ? [0, 0x7ff80000] : WORDS;
  } else if (type === "f32") REGISTERS[at] = Number.isNaN(value) ? 0x7fc00000 : bitsOfSingle(value);
  else if (type === "i32") REGISTERS[at] = value;
  else {
    const rounded = roundInto(value, type === "f16" ? F16 : BF16, Rounding.Nearest);
    const bits = type === "f16" ? bitsOfHalf(rounded) : bitsOfBrain(rounded);
    REGISTERS[at] = (REGISTERS[at] & ~(0xffff << shift)) | (bits << shift);
  }
}

/** For each item of the result, where its factors start among the items of A and of B, in pairs. */
function listFactors(layout: MatrixLayout, lanes: number): Int32Array {
  const starts: number[] = [];
  for (let lane = 0; lane < lanes; lane++) {
    for (let item = 0; item < layout.resultItems; item++) {
      const { a, b } = layout.factorLanes(lane, item);
      for (const [part, from] of a.entries()) starts.push(from * layout.factorItems, b[part] * layout.factorItems);
    }
  }
  return Int32Array.from(starts);
}

const factorLists = new Map<string, Int32Array>();
const [A, B, C] = [64, 64, 32].map((items) => new Float64Array(64 * items));

export function bindMatrix(site: Site): boolean {
  const parts = NAME.exec(site.name);
  if (parts === null || parts[5] === "f4") return false;
  const { instruction, target } = site;
  const { sources, dst, opcode, control, modifiers } = instruction;
  const [, family, resultName, size, depth, aType, bType = aType] = parts;
  const [resultType, addendType] = resultName === "bf16f32" ? ["bf16", "f32"] : [resultName, resultName];
  const isDouble = resultType === "f64";
  const factorItems = (dwordsOf(sources[0]) * 32) / widthOf(aType);
  const negates = opcode.traits.has("negate");
  const broadcasts = negates ? 0 : control;
  const layout =
    family === "wmma"
      ? wmmaLayout(Number(depth), factorItems, target)
      : mfmaLayout(
          Number(size),
          Number(depth),
          factorItems,
          dwordsOf(dst) / (isDouble ? 2 : 1),
          isDouble ? 1 : 4,
          broadcasts,
        );
  const key = `${site.name} ${target.generation} ${target.waveSize} ${broadcasts}`;
  if (!factorLists.has(key)) factorLists.set(key, listFactors(layout, target.waveSize));

  const has = (modifier: Modifier, source: number): boolean => (modifiers & (modifier << source)) !== 0;
  const matrixOf = (index: number, type: string): Matrix => {
    const plain = decoderOf(site, type, !type.startsWith("iu") || has(Modifier.Neg, index));
    const negated = negates
      ? ((MFMA.blgp.get(control) >> index) & 1) !== 0
      : !type.startsWith("i") && has(Modifier.Neg, index);
    // `neg_hi` negates the upper halves of a factor, but takes the addend's absolute value.
    const negatesOdd = widthOf(type) === 16 && index < 2 ? has(Modifier.Abs, index) : negated;
    const absolute = index === 2 && has(Modifier.Abs, index);
    const decode = (low: number, high: number, item: number): number => {
      const value = absolute ? Math.abs(plain(low, high)) : plain(low, high);
      return (item & 1 ? negatesOdd : negated) ? -value : value;
    };
    return { source: site.source(sources[index], constantTypeOf(type)), ...spacingOf(site, type, index === 2), decode };
  };
  const matrices = [matrixOf(0, aType), matrixOf(1, bType), matrixOf(2, addendType)];
  const result = { at: site.place(dst), ...spacingOf(site, resultType, true) };
  const factors = factorLists.get(key)!;
  const { resultItems } = layout;
  const clamps = (modifiers & Modifier.Clamp) !== 0 && resultType === "i32";

  site.emit((wave) => {
    readMatrix(wave, matrices[0], factorItems, A);
    readMatrix(wave, matrices[1], factorItems, B);
    readMatrix(wave, matrices[2], resultItems, C);
    const count = target.waveSize * resultItems;
    accumulate(factors, count, factorItems, isDouble);
    for (let index = 0; index < count; index++) {
      const bit = result.first + (index % resultItems) * result.stride;
      const at = wave.base + result.at + (bit >> 5) * ROW + Math.floor(index / resultItems);
      writeItem(at, bit & 31, resultType, clamps ? saturate(C[index], -(2 ** 31), 2 ** 31 - 1) : C[index]);
    }
  });
  return true;
}

function constantTypeOf(type: string): DataType {
  return type === "f64" ? DataType.F64 : type === "f16" ? DataType.F16 : type === "bf16" ? DataType.BF16 : DataType.F32;
}

/** On gfx11, a 16-bit sum has a register to itself, and `op_sel` picks the half. */
function spacingOf({ target, instruction }: Site, type: string, isSum: boolean): { first: number; stride: number } {
  const width = widthOf(type);
  if (!isSum || width !== 16 || target.generation !== 11) return { first: 0, stride: width };
  return { first: instruction.modifiers & (Modifier.OpSel << 2) ? 16 : 0, stride: 32 };
}

function accumulate(factors: Int32Array, count: number, items: number, isDouble: boolean): void {
  const perResult = factors.length / count;
  for (let index = 0, next = 0; index < count; index++) {
    let sum = C[index];
    for (const end = next + perResult; next < end; next += 2) {
      for (let item = 0, a = factors[next], b = factors[next + 1]; item < items; item++, a++, b++) {
        sum = isDouble ? fmaDouble(A[a], B[b], sum) : sum + A[a] * B[b];
      }
    }
    C[index] = sum;
  }
}
