// Compiles formulas to code for four lanes at a time.
//
// Integers wrap at 32 bits here, where JavaScript's are exact, so a formula may let a sum or product grow past that
// only on its way to the result or into a bitwise operator. Floats are rounded to their own type at each step.
import { type Expression, parseFormula } from "../core/formula.ts";
import { type Code, choose, get, i32, type Operation, set, simd, V128, v128, when } from "../core/wasm.ts";

/** A `bool` is all ones or all zeros. */
export type Kind = "int" | "uint" | "bool" | "f32" | "f64";

export interface Vector {
  kind: Kind;
  /** One for each 128 bits: four doubles take two. */
  parts: Code[];
  /** What a 64-bit integer has besides its lower dwords. */
  high?: Vector;
  flag?: Vector;
}

export type Value = Vector | number;

/** The opcodes for signed integers, unsigned integers, singles and doubles. */
const ARITHMETIC: Record<string, readonly number[]> = {
  "+": [174, 174, 228, 240],
  "-": [177, 177, 229, 241],
  "*": [181, 181, 230, 242],
  "/": [0, 0, 231, 243],
  negate: [161, 161, 225, 237],
  "Math.abs": [160, 0, 224, 236],
  "Math.min": [182, 183, 232, 244],
  "Math.max": [184, 185, 233, 245],
  "Math.sqrt": [0, 0, 227, 239],
  "Math.ceil": [0, 0, 103, 116],
  "Math.floor": [0, 0, 104, 117],
  "Math.trunc": [0, 0, 105, 122],
  roundToEven: [0, 0, 106, 148],
};

const COMPARISONS: Record<string, readonly number[]> = {
  "===": [55, 55, 65, 71],
  "!==": [56, 56, 66, 72],
  "<": [57, 58, 67, 73],
  ">": [59, 60, 68, 74],
  "<=": [61, 62, 69, 75],
  ">=": [63, 64, 70, 76],
};

const COLUMNS: readonly Kind[] = ["int", "uint", "f32", "f64"];
const BITWISE: Record<string, Operation> = { "&": v128.and, "|": v128.or, "^": v128.xor, "~": v128.not };
const LOGICAL: Record<string, Operation> = { "&&": v128.and, "||": v128.or, "!": v128.not };

/** By one amount for all lanes, and of one lane. */
const SHIFTS: Record<string, [Operation, Operation]> = {
  "<<": [simd(171), i32.shiftLeft],
  ">>": [simd(172), i32.shiftRightSigned],
  ">>>": [simd(173), i32.shiftRight],
};

const EVEN_DWORDS = v128.shuffle(0, 2, 4, 6);
const ODD_DWORDS = v128.shuffle(1, 3, 5, 7);
const LOWER_PAIRS = v128.shuffle(0, 4, 1, 5);
const UPPER_PAIRS = v128.shuffle(2, 6, 3, 7);
const PROMOTE = simd(95);
const DEMOTE = simd(94);

/** Builds what a function of the formulas' scope computes. */
export type Primitive = string | ((vectors: Vectors, ...operands: Value[]) => Value);

export const vector = (kind: Kind, ...parts: Code[]): Vector => ({ kind, parts });

export class Vectors {
  /** Runs once, before the loop. */
  readonly setup: Code[] = [];
  readonly body: Code[] = [];
  /** The type of each variable. */
  readonly locals: Code[] = [];
  private readonly parameters: number;
  private readonly primitives: Record<string, Primitive>;
  private readonly constants = new Map<string, Code>();

  constructor(parameters: number, primitives: Record<string, Primitive>) {
    this.parameters = parameters;
    this.primitives = primitives;
  }

  local(type: Code): number {
    return this.parameters + this.locals.push(type) - 1;
  }

  /** Computes a vector now, for many uses. */
  hold(code: Code, into = this.body): Code {
    const local = this.local(V128);
    into.push(set(local, code));
    return get(local);
  }

  held(value: Value): Value {
    return typeof value === "number" ? value : { ...value, parts: value.parts.map((part) => this.hold(part)) };
  }

  /** Replaces a held value by what `mend` builds, whose code runs only if some lane meets a condition. */
  mendIfAny(condition: Value, value: Vector, mend: () => Value): Vector {
    const locals = value.parts.map(() => this.local(V128));
    const assign = ({ parts }: Vector): Code => parts.map((part, index) => set(locals[index], part)).join("");
    const start = this.body.length;
    const mended = assign(mend() as Vector);
    const code = this.body.splice(start).join("") + mended;
    this.body.push(when(v128.anyTrue(this.convert(condition, "bool").parts[0]), code, assign(value)));
    return vector(value.kind, ...locals.map(get));
  }

  constant(values: Int32Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>): Code {
    const code = v128.constant(values.buffer);
    if (!this.constants.has(code)) this.constants.set(code, this.hold(code, this.setup));
    return this.constants.get(code)!;
  }

  /** The code of an integer, or of a single's bits. */
  bits(value: Value): Code {
    return typeof value !== "number" && value.kind === "f32" ? value.parts[0] : this.convert(value, "int").parts[0];
  }

  /** Four 64-bit values, from their lower and upper dwords. */
  join(low: Value, high: Value): Code[] {
    const halves = [this.hold(this.bits(low)), this.hold(this.bits(high))];
    return [LOWER_PAIRS(...halves), UPPER_PAIRS(...halves)];
  }

  split(parts: Code[]): Vector {
    const held = parts.map((part) => this.hold(part));
    return { ...vector("int", EVEN_DWORDS(...held)), high: vector("int", ODD_DWORDS(...held)) };
  }

  convert(value: Value, kind: Kind): Vector {
    if (typeof value === "number") {
      if (kind === "f64") return vector(kind, ...new Array(2).fill(this.constant(new Float64Array(2).fill(value))));
      if (kind === "f32") return vector(kind, this.constant(new Float32Array(4).fill(value)));
      return vector(kind, this.constant(new Int32Array(4).fill(kind === "bool" ? -Number(value !== 0) : value)));
    }
    const [code] = value.parts;
    if (value.kind === kind) return value;
    if (kind === "bool") return this.apply("!==", value, 0) as Vector;
    if (value.kind === "bool") return this.convert(vector("int", simd(ARITHMETIC.negate[0])(code)), kind);
    switch (`${value.kind} ${kind}`) {
      case "int uint":
      case "uint int":
        return { ...value, kind };
      case "int f32":
      case "uint f32":
        return vector(kind, simd(value.kind === "int" ? 250 : 251)(code));
      case "f32 int":
      case "f32 uint":
        return vector(kind, simd(kind === "int" ? 248 : 249)(code));
      case "f32 f64": {
        const singles = this.hold(code);
        return vector(kind, PROMOTE(singles), PROMOTE(v128.shuffle(2, 3, 2, 3)(singles, singles)));
      }
      case "f64 f32":
        return vector(kind, v128.shuffle(0, 1, 4, 5)(...value.parts.map((part) => DEMOTE(part))));
      default:
        throw new Error(`a formula turns ${value.kind} into ${kind}`);
    }
  }

  call(text: string, ...operands: Value[]): Value {
    const { parameters, body } = parseFormula(text);
    const scope = new Map<string, Value>();
    for (const [index, { name, initial }] of parameters.entries()) {
      scope.set(name, this.held(initial === null ? operands[index] : this.evaluate(initial, scope)));
    }
    return this.evaluate(body, scope);
  }

  private evaluate(expression: Expression, scope: Map<string, Value>): Value {
    if (expression.kind === "number") return expression.value;
    if (expression.kind === "name") return scope.get(expression.name)!;
    return this.apply(expression.name, ...expression.operands.map((operand) => this.evaluate(operand, scope)));
  }

  apply(name: string, ...operands: Value[]): Value {
    const [first, second, third] = operands;
    if (name === "negate" && typeof first === "number") return -first;
    if (name in SHIFTS) return vector(name === ">>>" ? "uint" : "int", this.shift(name, this.bits(first), second));
    if (name in BITWISE) return vector("int", BITWISE[name](...operands.map((operand) => this.bits(operand))));
    if (name in LOGICAL)
      return vector("bool", LOGICAL[name](...operands.map((each) => this.convert(each, "bool").parts[0])));
    if (name.startsWith("rare.")) return NaN;
    if (name === "?") return this.select(this.convert(first, "bool").parts[0], second, third);
    if (name in ARITHMETIC) {
      if (third !== undefined) return this.apply(name, this.apply(name, first, second), third);
      return this.operate(ARITHMETIC[name], operands);
    }
    if (name in COMPARISONS) {
      const { parts } = this.operate(COMPARISONS[name], operands);
      return vector("bool", parts.length === 2 ? EVEN_DWORDS(...parts) : parts[0]);
    }
    const primitive = this.primitives[name];
    return typeof primitive === "string" ? this.call(primitive, ...operands) : primitive(this, ...operands);
  }

  private operate(opcodes: readonly number[], operands: Value[]): Vector {
    const kind = commonKind(operands);
    const alike = operands.map((operand) => this.convert(operand, kind).parts);
    const operation = simd(opcodes[COLUMNS.indexOf(kind)]);
    return vector(kind, ...alike[0].map((_, part) => operation(...alike.map((parts) => parts[part]))));
  }

  private select(condition: Code, yes: Value, no: Value): Vector {
    const kind = commonKind([yes, no]);
    const masks = kind === "f64" ? this.join(vector("int", condition), vector("int", condition)) : [condition];
    const [yesParts, noParts] = [this.convert(yes, kind).parts, this.convert(no, kind).parts];
    const parts = masks.map((mask, part) => v128.select(yesParts[part], noParts[part], mask));
    // The lanes that give up need no flag.
    return { kind, parts, flag: Number.isNaN(no) ? (yes as Vector).flag : undefined };
  }

  /** WebAssembly shifts all lanes by one amount, which is nearly always what they have. */
  private shift(name: string, code: Code, by: Value): Code {
    const [together, alone] = SHIFTS[name];
    if (typeof by === "number") return by === 0 ? code : together(code, i32.constant(by));
    const [value, amounts] = [this.hold(code), this.hold(this.bits(by))];
    const first = v128.lane(amounts, 0);
    let each = value;
    for (let lane = 0; lane < 4; lane++)
      each = v128.withLane(each, lane, alone(v128.lane(value, lane), v128.lane(amounts, lane)));
    return this.hold(choose(V128, v128.allTrue(v128.equal(amounts, v128.splat(first))), together(value, first), each));
  }
}

function commonKind(operands: Value[]): Kind {
  return COLUMNS.findLast((kind) => operands.some((each) => typeof each !== "number" && each.kind === kind)) ?? "int";
}
