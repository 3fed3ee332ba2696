// Compiles the common shapes of operations that have a formula into WebAssembly loops over four lanes at a time.
import { SDWA, SdwaSelect, SdwaUnused } from "../../isa/controls.ts";
import { Modifier } from "../../isa/instruction.ts";
import { F32, F64, Rounding } from "../floats.ts";
import type { ValueType } from "../meanings/table.ts";
import { REGISTER_MEMORY, ROW, Slot } from "../registers.ts";
import { fieldOf, flushesDenormals, isHalf, operandTypes, RANGES, roundingOf, type Shape } from "../shape.ts";
import { PRIMITIVES } from "./primitives.ts";
import { type Value, type Vector, Vectors, vector } from "./vectors.ts";
import {
  type Code,
  type Compiled,
  callEntry,
  get,
  I32,
  I64,
  type Imports,
  i32,
  i64,
  instantiate,
  leave,
  repeat,
  set,
  v128,
  when,
} from "./wasm.ts";

/** A loop's parameters. All but the first three are places. */
enum Parameter {
  Loop,
  Halves,
  Base,
  Exec,
  Dst,
  Sdst,
  Source0,
  Count = 9,
}

const TYPES: readonly string[] = ["i16", "u16", "i32", "u32", "f32", "f64", "b64", "bit"];
const ROW_BYTES = ROW * 4;

let imports: Imports | undefined;

/** Runs a loop, and returns 1 if it left the lanes in `Slot.Unfinished` undone. One entry keeps the call site fast. */
export let runLoop: Compiled;

/** The number of the loop for a shape, or 0 if it has none. */
export function compileSimdLoop(shape: Shape): number {
  const { meaning, modifiers } = shape;
  const hasPlainTypes = [...operandTypes(meaning), meaning.result].every((type) => TYPES.includes(type));
  // Only a 16-bit sum is still exact in 32 bits.
  const canClamp = isHalf(meaning.result) && !meaning.formula?.includes("*");
  if (meaning.formula === undefined || shape.scalar || !hasPlainTypes || roundingOf(shape) !== Rounding.Nearest)
    return 0;
  if (meaning.traits.includes("packed") && !isHalf(meaning.result)) return 0;
  if (modifiers & (Modifier.OutputScale * 3) || (modifiers & Modifier.Clamp && !canClamp)) return 0;
  if (imports === undefined) {
    imports = { memory: REGISTER_MEMORY, table: new WebAssembly.Table({ element: "anyfunc", initial: 1 }) };
    const forwarded = Array.from({ length: Parameter.Count }, (_, parameter) => get(parameter));
    runLoop = instantiate(Parameter.Count, [], callEntry(get(Parameter.Loop), ...forwarded), imports);
  }
  const loop = new Loop(shape);
  const code = loop.build();
  return imports.table.grow(1, instantiate(Parameter.Count, loop.vectors.locals, code, imports));
}

const addressOf = (place: Code): Code => i32.shiftLeft(i32.add(get(Parameter.Base), place), i32.constant(2));
const isWave32 = (): Code => i32.less(get(Parameter.Halves), i32.constant(2));

/** A source, as the loop loads it. */
interface Loaded {
  low: Value;
  high: Value;
}

class Loop {
  readonly vectors = new Vectors(Parameter.Count, PRIMITIVES);
  private readonly shape: Shape;
  /** The byte offset of these four lanes in a row. */
  private readonly offset = this.vectors.local(I32);
  /** The bits of exec from these lanes on. */
  private readonly rest = this.vectors.local(I64);
  private readonly flags = this.vectors.local(I64);
  private readonly dst = this.vectors.local(I32);
  private readonly active: Code;

  constructor(shape: Shape) {
    this.shape = shape;
    this.active = this.expand(get(this.rest));
  }

  build(): Code {
    const { meaning } = this.shape;
    const { setup, body } = this.vectors;
    const sources = operandTypes(meaning).map((type, index) => this.load(type, index));
    if (meaning.traits.includes("packed")) this.applyToHalves(sources);
    else this.apply(sources);

    const exec = addressOf(get(Parameter.Exec));
    const hasActive = i32.and(i32.wrap(get(this.rest)), i32.constant(15));
    const advance = [
      set(this.offset, i32.add(get(this.offset), i32.constant(16))),
      set(this.rest, i64.shiftRight(get(this.rest), i64.constant(4))),
    ];
    const masks =
      meaning.result === "bit"
        ? [Parameter.Dst, Parameter.Sdst]
        : meaning.traits.includes("flag")
          ? [Parameter.Sdst]
          : [];
    return [
      set(this.rest, i64.load(exec)),
      when(isWave32(), set(this.rest, i64.extend(i32.wrap(get(this.rest))))),
      set(this.dst, addressOf(get(Parameter.Dst))),
      setup,
      repeat([when(hasActive, body), advance], i32.isZero(i64.isZero(get(this.rest)))),
      masks.map((place) => [
        when(isWave32(), i32.store(addressOf(get(place)), i32.wrap(get(this.flags)))),
        when(i32.isZero(isWave32()), i64.store(addressOf(get(place)), get(this.flags))),
      ]),
      i32.constant(0),
    ];
  }

  private get lane(): Code {
    return i64.extend(i32.shiftRight(get(this.offset), i32.constant(2)));
  }

  /** The lowest four bits of a mask, as a `bool`. */
  private expand(mask: Code): Code {
    const bits = this.vectors.constant(Int32Array.of(1, 2, 4, 8));
    return this.vectors.hold(v128.equal(v128.and(v128.splat(i32.wrap(mask)), bits), bits));
  }

  /** A scalar is copied four times into a slot, from which the loop never moves on. */
  private load(type: ValueType, index: number): Loaded {
    const { vectors } = this;
    const place = get(Parameter.Source0 + index);
    if (type === "bit") {
      const mask = vectors.local(I64);
      vectors.setup.push(set(mask, i64.load(addressOf(place))));
      return { low: vector("bool", this.expand(i64.shiftRight(get(mask), this.lane))), high: 0 };
    }
    const [start, spread] = [vectors.local(I32), vectors.local(I32)];
    const dwords = type.endsWith("64") ? [0, 1] : [0];
    const slot = addressOf(i32.constant(Slot.Splats + 4 * index));
    const splats = dwords.map((dword) => v128.store(slot, dword * ROW_BYTES, v128.loadSplat(get(start), dword * 4)));
    vectors.setup.push(
      set(start, addressOf(place)),
      set(spread, i32.constant(-1)),
      when(i32.less(place, i32.constant(Slot.Permuted)), splats, set(start, slot), set(spread, i32.constant(0))),
    );
    const address = i32.add(get(start), i32.and(get(this.offset), get(spread)));
    const [low, high = 0] = dwords.map((dword) => vector("int", vectors.hold(v128.load(address, dword * ROW_BYTES))));
    return { low, high };
  }

  private has(modifier: Modifier, source = 0): boolean {
    return (this.shape.modifiers & (modifier << source)) !== 0;
  }

  private compute(operands: Value[][]): Vector {
    const { meaning } = this.shape;
    const types: readonly string[] = operandTypes(meaning);
    let source = 0;
    const values = meaning.parameters.flatMap((type) =>
      types.includes(type) ? operands[source++] : Number(type === "clamp" && this.has(Modifier.Clamp)),
    );
    return this.vectors.call(meaning.formula!, ...values) as Vector;
  }

  private apply(sources: Loaded[]): void {
    const { vectors, shape } = this;
    const { result } = shape.meaning;
    const value = this.compute(
      operandTypes(shape.meaning).map((type, index) => this.read(type, index, sources[index])),
    );
    const flag = result === "bit" ? value : value.flag;
    if (flag !== undefined) {
      const bits = i64.extend(v128.signBits(v128.and(flag.parts[0], this.active)));
      vectors.body.push(set(this.flags, i64.or(get(this.flags), i64.shiftLeft(bits, this.lane))));
    }
    if (result === "bit") return;
    const encoded = result === "f32" || result === "f64" ? this.encodeFloat(result, value) : value;
    if (result.endsWith("64")) this.store(encoded, encoded.high!);
    else this.store(this.place(this.clamp(encoded)));
  }

  private applyToHalves(sources: Loaded[]): void {
    const types = operandTypes(this.shape.meaning);
    const half = (select: Modifier, negate: Modifier): Value => {
      const operands = sources.map(({ low }, index) => {
        const bits = this.has(select, index) ? this.vectors.apply(">>", low, 16) : low;
        return this.decode(types[index], this.has(negate, index) ? this.vectors.apply("^", bits, 0x8000) : bits, 0);
      });
      return this.clamp(this.compute(operands));
    };
    const halves = [half(Modifier.OpSel, Modifier.Neg), half(Modifier.OpSelHi, Modifier.Abs)];
    this.store(this.vectors.call("(lower, upper) => (lower & 0xffff) | (upper << 16)", ...halves));
  }

  private read(type: ValueType, source: number, { low, high }: Loaded): Value[] {
    const { vectors } = this;
    const { sdwa } = this.shape;
    if (type === "bit") return [low];
    let top = type.endsWith("64") ? high : low;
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

  /** Leaves the loop at a NaN, whose bits depend on the host. */
  private encodeFloat(type: "f32" | "f64", result: Value): Vector {
    const { vectors } = this;
    const rounded = vectors.held(vectors.convert(result, type)) as Vector;
    const isNan = (vectors.apply("!==", rounded, rounded) as Vector).parts[0];
    const unfinished = i64.store(addressOf(i32.constant(Slot.Unfinished)), i64.shiftLeft(get(this.rest), this.lane));
    vectors.body.push(when(v128.anyTrue(v128.and(isNan, this.active)), unfinished, leave(i32.constant(1))));
    const { parts } = flushesDenormals(this.shape, type, "results") ? this.flush(rounded) : rounded;
    return type === "f32" ? vector("int", parts[0]) : vectors.split(parts);
  }

  private clamp(value: Value): Value {
    if (!this.has(Modifier.Clamp)) return value;
    const range = RANGES[this.shape.meaning.result as keyof typeof RANGES];
    return this.vectors.call("(x, least, most) => Math.max(least, Math.min(x | 0, most))", value, ...range);
  }

  private old(dword: number): Code {
    return v128.load(i32.add(get(this.dst), get(this.offset)), dword * ROW_BYTES);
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
    return vectors.apply("|", field, vectors.apply("&", vector("int", this.old(0)), ~mask));
  }

  private store(...dwords: Value[]): void {
    const { vectors } = this;
    for (const [dword, value] of dwords.entries()) {
      const merged = v128.select(vectors.bits(value), this.old(dword), this.active);
      vectors.body.push(v128.store(i32.add(get(this.dst), get(this.offset)), dword * ROW_BYTES, merged));
    }
  }
}
