// Compiles the common shapes of operations that have a formula into WebAssembly SIMD.
import { SDWA, SdwaSelect, SdwaUnused } from "../../isa/controls.ts";
import { Modifier } from "../../isa/instruction.ts";
import { addFunction, Parameter } from "../core/index.ts";
import type { Code } from "../core/wasm.ts";
import { F32, F64, Rounding } from "../floats.ts";
import type { ValueType } from "../meanings/table.ts";
import { fieldOf, flushesDenormals, isHalf, operandTypes, RANGES, roundingOf, type Shape } from "../shape.ts";
import { type Frame, loadScc, ScalarFrame, TO_BYTES, VectorFrame } from "./frames.ts";
import { PRIMITIVES } from "./primitives.ts";
import { type Value, type Vector, Vectors, vector } from "./vectors.ts";

const TYPES: readonly string[] = ["i16", "u16", "i32", "u32", "f32", "f64", "b64", "bit"];

function hasSimdForm(shape: Shape): boolean {
  const { meaning, modifiers } = shape;
  const { formula, result } = meaning;
  if (formula === undefined || roundingOf(shape) !== Rounding.Nearest) return false;
  if (![...operandTypes(meaning), result].every((type) => TYPES.includes(type))) return false;
  if (modifiers & (Modifier.OutputScale * 3)) return false;
  // Only a 16-bit sum is still exact in 32 bits.
  return (modifiers & Modifier.Clamp) === 0 || (isHalf(result) && !formula.includes("*"));
}

/** The number of the function for a shape, or 0 if it has none. */
export function compileSimd(shape: Shape): number {
  if (!hasSimdForm(shape)) return 0;
  const operation = new Operation(shape);
  const code = operation.build();
  return addFunction(shape.meaning.name, operation.vectors.locals, TO_BYTES + code);
}

class Operation {
  readonly vectors = new Vectors(Parameter.Count, PRIMITIVES);
  private readonly shape: Shape;
  private readonly frame: Frame;

  constructor(shape: Shape) {
    this.shape = shape;
    this.frame = new (shape.scalar ? ScalarFrame : VectorFrame)(this.vectors);
  }

  build(): Code {
    const { meaning } = this.shape;
    const isPacked = meaning.traits.includes("packed");
    const hasPairs = isPacked && meaning.result === "f32";
    const sources = operandTypes(meaning).map((type, index) => this.frame.load(hasPairs ? "b64" : type, index));
    if (hasPairs) this.applyToPairs(sources);
    else if (isPacked) this.applyToHalves(sources);
    else this.apply(sources);
    return this.frame.finish();
  }

  private has(modifier: Modifier, source = 0): boolean {
    return (this.shape.modifiers & (modifier << source)) !== 0;
  }

  private compute(operands: Value[][]): Vector {
    const { meaning } = this.shape;
    const types: readonly string[] = operandTypes(meaning);
    let source = 0;
    const values = meaning.parameters.flatMap((type): Value[] => {
      if (types.includes(type)) return operands[source++];
      return [type === "scc" ? loadScc() : Number(type === "clamp" && this.has(Modifier.Clamp))];
    });
    return this.vectors.call(meaning.formula!, ...values) as Vector;
  }

  private apply(sources: Vector[][]): void {
    const { vectors, shape, frame } = this;
    const { result } = shape.meaning;
    const value = this.compute(
      operandTypes(shape.meaning).map((type, index) => this.read(type, index, sources[index])),
    );
    if (result === "bit" || shape.meaning.traits.includes("flag"))
      frame.setFlag((value.flag ?? value).parts[0], result === "bit");
    if (result === "bit") return;
    const encoded = result === "f32" || result === "f64" ? this.encodeFloat(result, value) : value;
    const dwords = result.endsWith("64") ? [encoded, encoded.high!] : [this.place(this.clamp(encoded))];
    const held = dwords.map((dword) => vectors.held(dword));
    if (shape.meaning.traits.includes("nonzero")) {
      frame.setFlag(
        (vectors.call("(low, high) => (low | high) !== 0", held[0], held[1] ?? 0) as Vector).parts[0],
        false,
      );
    }
    frame.store(held);
  }

  private applyToHalves(sources: Vector[][]): void {
    const types = operandTypes(this.shape.meaning);
    const half = (select: Modifier, negate: Modifier): Value => {
      const operands = sources.map(([low], index) => {
        const bits = this.has(select, index) ? this.vectors.apply(">>", low, 16) : low;
        return this.decode(types[index], this.has(negate, index) ? this.vectors.apply("^", bits, 0x8000) : bits, 0);
      });
      return this.clamp(this.compute(operands));
    };
    const halves = [half(Modifier.OpSel, Modifier.Neg), half(Modifier.OpSelHi, Modifier.Abs)];
    this.frame.store([this.vectors.call("(lower, upper) => (lower & 0xffff) | (upper << 16)", ...halves)]);
  }

  private applyToPairs(sources: Vector[][]): void {
    const single = (select: Modifier, negate: Modifier): Value => {
      const operands = sources.map((pair, index) => {
        const bits = pair[Number(this.has(select, index))];
        return this.decode("f32", this.has(negate, index) ? this.vectors.apply("^", bits, 1 << 31) : bits, 0);
      });
      return this.vectors.held(this.encodeFloat("f32", this.compute(operands)));
    };
    this.frame.store([single(Modifier.OpSel, Modifier.Neg), single(Modifier.OpSelHi, Modifier.Abs)]);
  }

  private read(type: ValueType, source: number, [low, high]: Vector[]): Value[] {
    const { vectors } = this;
    const { sdwa } = this.shape;
    if (type === "bit") return [low];
    let top: Value = type.endsWith("64") ? high : low;
    const select = (source === 0 ? SDWA.src0Select : SDWA.src1Select).get(sdwa);
    if (isHalf(type) && this.has(Modifier.OpSel, source)) top = vectors.apply(">>", top, 16);
    else if (sdwa >= 0 && source < 2 && select < SdwaSelect.Dword) {
      const [offset, width] = fieldOf(select);
      const shift = (source === 0 ? SDWA.src0SignExtend : SDWA.src1SignExtend).get(sdwa) ? ">>" : ">>>";
      top = vectors.apply(shift, vectors.apply("<<", top, 32 - offset - width), 32 - width);
    }
    const sign = isHalf(type) ? 0x8000 : 1 << 31;
    if (this.has(Modifier.Abs, source)) top = vectors.apply("&", top, ~sign);
    if (this.has(Modifier.Neg, source)) top = vectors.apply("^", top, sign);
    return this.decode(type, top, low);
  }

  /** `top` is the dword with the sign. */
  private decode(type: ValueType, top: Value, low: Value): Value[] {
    const { vectors } = this;
    if (type === "b64") return [low, top];
    if (type === "i16") return [vectors.call("(bits) => (bits << 16) >> 16", top)];
    if (type === "u16") return [vectors.apply("&", top, 0xffff)];
    if (type !== "f32" && type !== "f64") return [vectors.convert(top, type === "u32" ? "uint" : "int")];
    const value = type === "f32" ? vector(type, vectors.bits(top)) : vector(type, ...vectors.join(low, top));
    return [flushesDenormals(this.shape, type, "inputs") ? this.flush(value) : value];
  }

  private flush(value: Vector): Vector {
    const { minNormal } = value.kind === "f32" ? F32 : F64;
    return this.vectors.call("(x, least) => Math.abs(x) < least ? x * 0 : x", value, minNormal) as Vector;
  }

  /** Gives up at a NaN, whose bits depend on the host. */
  private encodeFloat(type: "f32" | "f64", result: Value): Vector {
    const { vectors } = this;
    const rounded = vectors.held(vectors.convert(result, type)) as Vector;
    this.frame.giveUpIf((vectors.apply("!==", rounded, rounded) as Vector).parts[0]);
    const { parts } = flushesDenormals(this.shape, type, "results") ? this.flush(rounded) : rounded;
    return type === "f32" ? vector("int", parts[0]) : vectors.split(parts);
  }

  private clamp(value: Value): Value {
    if (!this.has(Modifier.Clamp)) return value;
    const range = RANGES[this.shape.meaning.result as keyof typeof RANGES];
    return this.vectors.call("(x, least, most) => Math.max(least, Math.min(x | 0, most))", value, ...range);
  }

  /** Puts a narrow result in its part of the destination. */
  private place(result: Value): Value {
    const { vectors } = this;
    const { sdwa, meaning, clearsHalf } = this.shape;
    const narrow = isHalf(meaning.result);
    const bits = narrow ? vectors.apply("&", result, 0xffff) : result;
    const upper = this.has(Modifier.OpSelDst);
    let select = !narrow ? SdwaSelect.Dword : upper ? SdwaSelect.Word1 : SdwaSelect.Word0;
    let unused = clearsHalf && !upper ? SdwaUnused.Pad : SdwaUnused.Preserve;
    if (sdwa >= 0) [select, unused] = [SDWA.dstSelect.get(sdwa), SDWA.dstUnused.get(sdwa)];
    if (select >= SdwaSelect.Dword) return bits;
    const [offset, width] = fieldOf(select);
    if (unused === SdwaUnused.SignExtend)
      return vectors.call("(x, up, at) => ((x << up) >> up) << at", bits, 32 - width, offset);
    const mask = (2 ** width - 1) << offset;
    const field = vectors.apply("&", vectors.apply("<<", bits, offset), mask);
    if (unused === SdwaUnused.Pad) return field;
    return vectors.apply("|", field, vectors.apply("&", this.frame.old(), ~mask));
  }
}
