// Writes the JavaScript that applies a meaning to one lane: it reads the sources, calls `compute` and stores the result.
// Only numbers and names from wavec's own tables go into that text.
import { SDWA, SdwaSelect, SdwaUnused } from "../isa/controls.ts";
import { Modifier } from "../isa/instruction.ts";
import { MODE } from "../isa/mode.ts";
import { Field } from "./core/records.ts";
import { Rounding } from "./floats.ts";
import type { Context, Trait, ValueType } from "./meanings/table.ts";
import { ROW, Slot } from "./registers.ts";
import { fieldOf, flushesDenormals, isHalf, operandTypes, RANGES, roundingOf, type Shape } from "./shape.ts";

type Element = "i16" | "u16" | "i32" | "u32" | "f16" | "bf16" | "f32" | "f64" | "b64";

const CONTEXTS: Record<Context, (shape: Shape) => string> = {
  scc: () => `R[base + ${Slot.Scc}]`,
  lane: () => "lane",
  clamp: ({ modifiers }) => (modifiers & Modifier.Clamp ? "1" : "0"),
  immediate: () => `R[record + ${Field.Immediate}]`,
  signs: ({ modifiers }) => `${modifiers & 7}`,
  opsel: ({ modifiers }) => `${(modifiers / Modifier.OpSel) & 15}`,
  saturates: ({ mode }) => `${MODE.saturatesF16.get(mode)}`,
  signals: () => "0",
};

/** Of each float's bits, or its upper dword: infinity, and the bit that makes a NaN quiet. */
const FLOATS: Partial<Record<Element, { format: string; infinity: number; quiet: number }>> = {
  f16: { format: "F16", infinity: 0x7c00, quiet: 0x200 },
  bf16: { format: "BF16", infinity: 0x7f80, quiet: 0x40 },
  f32: { format: "F32", infinity: 0x7f800000, quiet: 0x400000 },
  f64: { format: "F64", infinity: 0x7ff00000, quiet: 0x80000 },
};

const elementOf = (type: ValueType): Element => type.replace("x2", "") as Element;
const isWide = (type: Element): boolean => type.endsWith("64");

/** A source as the code has it: its value's variables, and expressions for its bits after modifiers. */
interface Input {
  type: Element;
  values: string[];
  bits: string;
  /** The lower dword of 64 bits. */
  low: string;
}

/** In the text, `R` and `F` are the registers as integers and floats, and `at0` to `at3` this lane's sources. */
export class LaneCode {
  readonly lines: string[] = [];
  private readonly shape: Shape;
  private names = 0;

  constructor(shape: Shape) {
    this.shape = shape;
    if (this.has("packed")) this.applyToHalves();
    else this.apply();
  }

  private has(trait: Trait): boolean {
    return this.shape.meaning.traits.includes(trait);
  }

  private modifier(bit: Modifier, source = 0): boolean {
    return (this.shape.modifiers & (bit << source)) !== 0;
  }

  private name(expression: string): string {
    const name = `x${this.names++}`;
    this.lines.push(`let ${name} = ${expression};`);
    return name;
  }

  private apply(): void {
    const { result } = this.shape.meaning;
    const inputs = operandTypes(this.shape.meaning).map((type, source) => this.readOperand(type, source));
    const value = this.call(inputs);
    if (this.has("flag")) this.setFlag("extra.flag");
    if (this.has("nonzero")) this.setFlag(`(${value} | ${result === "b64" ? "extra.high" : 0}) !== 0 ? 1 : 0`);
    if (result === "bit") this.setFlag(`${value} ? 1 : 0`);
    else if (result.endsWith("x2")) this.storePair(elementOf(result), [value, this.name("UPPER[0]")], [[], []]);
    else this.store(elementOf(result), value, inputs.flat());
  }

  private applyToHalves(): void {
    const halves = operandTypes(this.shape.meaning).map((type, source) => this.readHalves(elementOf(type), source));
    const inputs = [0, 1].map((half) => halves.map((source) => source[half]));
    const values = inputs.map((half) => this.call(half.map((input) => [input])));
    this.storePair(elementOf(this.shape.meaning.result), values, inputs);
  }

  private setFlag(bit: string): void {
    this.lines.push(this.shape.scalar ? `R[base + ${Slot.Scc}] = ${bit};` : `flags |= (${bit}) << lane;`);
  }

  private call(inputs: Input[][]): string {
    let source = 0;
    const values = this.shape.meaning.parameters.flatMap((type) => {
      if (type === "signals" && MODE.ieee.get(this.shape.mode)) return signalsOf(inputs.flat());
      if (type in CONTEXTS) return CONTEXTS[type as Context](this.shape);
      return inputs[source++].flatMap((input) => input.values);
    });
    return this.name(`compute(${values.join(", ")})`);
  }

  private readOperand(type: ValueType, source: number): Input[] {
    if (type === "bit") return [{ type: "i32", values: [`(mask${source} >>> lane) & 1`], bits: "", low: "" }];
    if (type.endsWith("x2")) return this.readHalves(elementOf(type), source);
    let element = elementOf(type);
    if (type === "mix" || type === "mixbf") {
      element = !this.modifier(Modifier.OpSelHi, source) ? "f32" : type === "mix" ? "f16" : "bf16";
    }
    const signed = !this.shape.meaning.parameters.includes("signs");
    const absolute = signed && this.modifier(Modifier.Abs, source);
    const negated = signed && this.modifier(Modifier.Neg, source);
    const low = `R[at${source}]`;
    if (isWide(element)) return [this.decode(element, `R[at${source} + next${source}]`, absolute, negated, low)];
    const upper = isHalf(element) && this.modifier(Modifier.OpSel, source);
    return [this.decode(element, upper ? `(${low} >> 16)` : this.selectSdwa(low, source), absolute, negated)];
  }

  private readHalves(type: Element, source: number): Input[] {
    const half = (select: Modifier, negate: Modifier): Input => {
      const upper = type === "f32" ? `R[at${source} + next${source}]` : `(R[at${source}] >> 16)`;
      return this.decode(
        type,
        this.modifier(select, source) ? upper : `R[at${source}]`,
        false,
        this.modifier(negate, source),
      );
    };
    return [half(Modifier.OpSel, Modifier.Neg), half(Modifier.OpSelHi, Modifier.Abs)];
  }

  private selectSdwa(dword: string, source: number): string {
    const { sdwa } = this.shape;
    const select = (source === 0 ? SDWA.src0Select : SDWA.src1Select).get(sdwa);
    if (sdwa < 0 || source > 1 || select >= SdwaSelect.Dword) return dword;
    const [offset, width] = fieldOf(select);
    const shift = (source === 0 ? SDWA.src0SignExtend : SDWA.src1SignExtend).get(sdwa) ? ">>" : ">>>";
    return `((${dword} << ${32 - offset - width}) ${shift} ${32 - width})`;
  }

  private decode(type: Element, raw: string, absolute: boolean, negated: boolean, low = ""): Input {
    const sign = isHalf(type) ? 0x8000 : 1 << 31;
    let bits = absolute ? `(${raw} & ${~sign})` : raw;
    if (negated) bits = `(${bits} ^ ${sign})`;
    if (type === "b64") return { type, values: [this.name(low), this.name(bits)], bits, low };
    const asFloat = raw.startsWith("R[") ? `F${raw.slice(1)}` : `singleOf(${raw})`;
    let value = {
      i16: `(${bits} << 16) >> 16`,
      u16: `${bits} & 0xffff`,
      i32: bits,
      u32: `${bits} >>> 0`,
      f16: `halfOf(${bits})`,
      bf16: `brainOf(${bits})`,
      f32: `${negated ? "-" : ""}${absolute ? `Math.abs(${asFloat})` : asFloat}`,
      f64: `doubleOf(${low}, ${bits})`,
    }[type];
    if (flushesDenormals(this.shape, type, "inputs")) value = `flush(${value}, ${FLOATS[type]!.format}.minNormal)`;
    return { type, values: [this.name(value)], bits, low };
  }

  /** Rounds, scales, clamps and flushes a float result in place. */
  private finishFloat(type: Element, value: string): void {
    const { modifiers, mode, alwaysScales } = this.shape;
    const { format } = FLOATS[type]!;
    const update = (expression: string): number => this.lines.push(`${value} = ${expression};`);
    const scale = [1, 2, 4, 0.5][(modifiers / Modifier.OutputScale) & 3];
    const scales =
      scale !== 1 && !MODE.ieee.get(mode) && (alwaysScales || flushesDenormals(this.shape, type, "results"));
    if (scales) update(`${value} * ${scale}`);
    if (type === "f16" && MODE.saturatesF16.get(mode)) {
      update(`Number.isFinite(${value}) ? Math.max(-F16.max, Math.min(${value}, F16.max)) : ${value}`);
    }
    if (type === "f32" && roundingOf(this.shape) === Rounding.Nearest) update(`Math.fround(${value})`);
    else if (type !== "f64") update(`roundInto(${value}, ${format}, ${roundingOf(this.shape)})`);
    if (scales) update(`flush(${value}, ${format}.minNormal) + 0`);
    else if (flushesDenormals(this.shape, type, "results")) update(`flush(${value}, ${format}.minNormal)`);
    if (modifiers & Modifier.Clamp) {
      update(`${value} > 0 ? Math.min(${value}, 1) : ${MODE.dx10Clamp.get(mode) ? 0 : `${value} <= 0 ? 0 : NaN`}`);
    }
  }

  /** The bits of a result of 32 bits or fewer. */
  private encode(type: Element, value: string, inputs: Input[]): string {
    if (!FLOATS[type]) {
      const [min, max] = RANGES[type as keyof typeof RANGES];
      return this.modifier(Modifier.Clamp) ? `Math.max(${min}, Math.min(${value}, ${max}))` : value;
    }
    this.finishFloat(type, value);
    const encode = type === "f32" ? "bitsOfSingle" : type === "f16" ? "bitsOfHalf" : "bitsOfBrain";
    return this.name(`${value} === ${value} ? ${encode}(${value}) : ${nanOf(type, inputs)}`);
  }

  private store(type: Element, value: string, inputs: Input[]): void {
    if (type === "b64") this.storeWide(value, "extra.high");
    else if (type === "f64") this.storeDouble(value, inputs);
    else if (this.shape.sdwa >= 0) this.storeSdwa(type, this.encode(type, value, inputs));
    else if (isHalf(type)) this.storeHalf(this.encode(type, value, inputs));
    else if (type !== "f32") this.lines.push(`R[to] = ${this.encode(type, value, inputs)};`);
    else {
      this.finishFloat(type, value);
      this.lines.push(`if (${value} === ${value}) F[to] = ${value}; else R[to] = ${nanOf(type, inputs)};`);
    }
  }

  private storeWide(low: string, high: string): void {
    this.lines.push(`R[to] = ${low}; R[to + ${this.shape.scalar ? 1 : ROW}] = ${high};`);
  }

  private storeDouble(value: string, inputs: Input[]): void {
    this.finishFloat("f64", value);
    const low = firstNan("f64", inputs, (input) => input.low, "0");
    this.lines.push(`if (${value} === ${value}) DOUBLE[0] = ${value};`);
    this.lines.push(`else { WORDS[0] = ${low}; WORDS[1] = ${nanOf("f64", inputs)}; }`);
    this.storeWide("WORDS[0]", "WORDS[1]");
  }

  private storeHalf(bits: string): void {
    const upper = this.has("upper") || this.modifier(Modifier.OpSelDst);
    if (upper) this.lines.push(`R[to] = (R[to] & 0xffff) | (${bits} << 16);`);
    else this.lines.push(`R[to] = ${this.shape.clearsHalf ? 0 : "(R[to] & ~0xffff)"} | (${bits} & 0xffff);`);
  }

  private storePair(type: Element, values: string[], inputs: Input[][]): void {
    const [lower, upper] = values.map((value, half) => this.encode(type, value, inputs[half]));
    if (type === "f32") this.storeWide(lower, upper);
    else this.lines.push(`R[to] = (${lower} & 0xffff) | (${upper} << 16);`);
  }

  private storeSdwa(type: Element, result: string): void {
    const select = SDWA.dstSelect.get(this.shape.sdwa);
    const [offset, width] = select >= SdwaSelect.Dword ? [0, 32] : fieldOf(select);
    const mask = (2 ** width - 1) << offset;
    const bits = isHalf(type) ? `(${result} & 0xffff)` : result;
    const padded = `((${bits} << ${offset}) & ${mask})`;
    const unused = SDWA.dstUnused.get(this.shape.sdwa);
    if (unused === SdwaUnused.Preserve) this.lines.push(`R[to] = (R[to] & ${~mask}) | ${padded};`);
    else if (unused === SdwaUnused.Pad) this.lines.push(`R[to] = ${padded};`);
    else this.lines.push(`R[to] = ((${bits} << ${32 - width}) >> ${32 - width}) << ${offset};`);
  }
}

const isNan = (input: Input): string => `${input.values[0]} !== ${input.values[0]}`;

function firstNan(type: Element, inputs: Input[], pick: (input: Input) => string, otherwise: string): string {
  const alike = inputs.filter((input) => input.type === type);
  return `(${alike.map((input) => `${isNan(input)} ? ${pick(input)} : `).join("")}${otherwise})`;
}

/** A NaN result is the first NaN source, made quiet, or else the default NaN, which is negative. */
function nanOf(type: Element, inputs: Input[]): string {
  const { infinity, quiet } = FLOATS[type]!;
  const converted = inputs.filter((input) => input.type !== type && FLOATS[input.type]);
  const sign = isHalf(type) ? 0x8000 : 1 << 31;
  const signOf = (input: Input): string => `${input.bits} & ${isHalf(input.type) ? 0x8000 : 1 << 31} ? ${sign} : 0`;
  const otherwise = `${converted.map((input) => `${isNan(input)} ? (${signOf(input)}) : `).join("")}${sign}`;
  return `${firstNan(type, inputs, (input) => input.bits, otherwise)} | ${infinity | quiet}`;
}

function signalsOf(inputs: Input[]): string {
  const signals = (input: Input): string => `${isNan(input)} && !(${input.bits} & ${FLOATS[input.type]!.quiet})`;
  return inputs.map((input, source) => `(${signals(input)} ? ${1 << source} : 0)`).join(" | ");
}
