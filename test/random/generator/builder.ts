import { typeName } from "../../../src/ir/type-name.ts";
import { BF16, F32, I1, I32, intType, shapedLike, type Type, TypeKind, vectorType } from "../../../src/ir/types.ts";
import type { Target } from "../../../src/isa/target.ts";
import type { Features } from "./features.ts";
import type { Table } from "./globals.ts";
import { type Random, times } from "./random.ts";
import { type Palette, suffix } from "./types.ts";

/** Prints with its type; `text` is without. A pointer always addresses `SLOT_BYTES` that only its work-item uses. */
export class Operand {
  readonly type: Type;
  readonly text: string;
  /** Made from uniform values only. Control flow may still make it divergent. */
  uniform: boolean;
  used = false;
  /** Of an integer constant, in every element. */
  number: bigint | undefined;

  constructor(type: Type, text: string, uniform: boolean, number?: bigint) {
    this.number = number;
    this.type = type;
    this.text = text;
    this.uniform = uniform;
  }

  toString(): string {
    return `${typeName(this.type)} ${this.text}`;
  }
}

export const SLOT_BYTES = 64;
export const SLOT_ALIGN = 16;
/** Of the kernel's input buffer, and of the constant `@table`. */
export const INPUT_WORDS = 64;

export interface Signature {
  /** Functions that differ only in their bodies. */
  names: string[];
  convention: string;
  /** They follow the checksum and the pointer to the input. */
  params: Type[];
  /** Of each parameter, such as "signext"; or empty. */
  attributes: string[];
  /** What every call passes as variable arguments. */
  variadics: Type[] | null;
  shape: "graph" | "counted" | "recursive";
  /** Returned beside the checksum. */
  result: Type | null;
}

/** What the functions of one program share. */
export interface Context {
  random: Random;
  features: Features;
  palette: Palette;
  declarations: Set<string>;
  callees: Signature[];
  tables: Table[];
  /** The size of a work-group on each axis. */
  group: number[];
  /** A count for a program of full size, scaled down for a small one. */
  few(count: number): number;
  /** Without one, a program has nothing that only some chips can run, but for flat pointers. */
  target?: Target;
}

const FLOAT_CONSTANTS = [
  0,
  -0,
  0.5,
  -0.5,
  1,
  -1,
  2,
  -2,
  4,
  -4,
  1.5,
  3,
  0.125,
  -7.25,
  10,
  255,
  1000,
  2 ** -14,
  2 ** -20,
];

function floatText(value: number): string {
  const [bits] = new BigUint64Array(Float64Array.of(value).buffer);
  return `0x${bits.toString(16).toUpperCase().padStart(16, "0")}`;
}

/** Writes the instructions of one function, and knows which values they may use. */
export class Builder {
  readonly context: Context;
  readonly random: Random;
  /** Of the current block. */
  lines: string[] = [];
  /** The values that dominate the current place, oldest first. */
  scope: Operand[] = [];
  /** While set, only uniform values are picked. */
  uniform = false;
  /** Everything observed so far. Work-items return or store it. */
  checksum!: Operand;
  /** Points to read-only global memory. */
  input!: Operand;
  /** Private arrays that are only indexed, so that they can live in registers. */
  readonly arrays: { pointer: Operand; element: Type; count: number }[] = [];
  isKernel = false;
  private names = 0;

  constructor(context: Context) {
    this.context = context;
    this.random = context.random;
  }

  /** A function of the graphics convention, and all that it calls, is given no ids and no records of the launch. */
  get hasInputs(): boolean {
    return this.isKernel || !this.context.features.has("graphics-calls");
  }

  name(): string {
    return `%v${this.names++}`;
  }

  /** An instruction whose result is no `Operand`, such as a struct. Returns its name. */
  define(instruction: string): string {
    const name = this.name();
    this.lines.push(`${name} = ${instruction}`);
    return name;
  }

  emit(type: Type, instruction: string): Operand {
    return new Operand(type, this.define(instruction), this.uniform);
  }

  /** Offers a value to later instructions. */
  keep(operand: Operand): Operand {
    this.scope.push(operand);
    return operand;
  }

  binary(op: string, a: Operand, b: Operand | bigint | number): Operand {
    return this.emit(a.type, `${op} ${a}, ${this.operandOf(a.type, b).text}`);
  }

  compare(predicate: string, a: Operand, b: Operand | bigint | number): Operand {
    const op = a.type.element.isFloat ? "fcmp" : "icmp";
    return this.emit(shapedLike(a.type, I1), `${op} ${predicate} ${a}, ${this.operandOf(a.type, b).text}`);
  }

  select(condition: Operand, a: Operand, b: Operand | bigint | number): Operand {
    return this.emit(a.type, `select ${condition}, ${a}, ${this.operandOf(a.type, b)}`);
  }

  cast(op: string, value: Operand, type: Type): Operand {
    return value.type === type ? value : this.emit(type, `${op} ${value} to ${typeName(type)}`);
  }

  resize(value: Operand, type: Type, extension = "zext"): Operand {
    return this.cast(type.bits < value.type.bits ? "trunc" : extension, value, type);
  }

  /** Declares an intrinsic, and returns the text of a call to it. */
  intrinsicCall(result: Type | string, name: string, overloads: Type[], args: Operand[]): string {
    const callee = `${typeof result === "string" ? result : typeName(result)} @${["llvm", name, ...overloads.map(suffix)].join(".")}`;
    this.context.declarations.add(`declare ${callee}(${args.map(({ type }) => typeName(type)).join(", ")})`);
    return `call ${callee}(${args.join(", ")})`;
  }

  intrinsic(type: Type, name: string, args: Operand[], overloads = [type]): Operand {
    return this.emit(type, this.intrinsicCall(type, name, overloads, args));
  }

  /** The same number in every element. */
  constant(type: Type, value: bigint | number): Operand {
    if (type.kind === TypeKind.Vector) {
      const element = this.constant(type.element, value);
      return new Operand(type, `splat (${element})`, true, element.number);
    }
    if (type.isFloat) return new Operand(type, floatText(Number(value)), true);
    const bits = BigInt.asIntN(type.bits, BigInt(value));
    return new Operand(type, type === I1 ? String(bits !== 0n) : String(bits), true, bits);
  }

  /** Favours the edges: inline constants, powers of two and their neighbours. */
  randomConstant(type: Type): Operand {
    const { random } = this;
    if (type.kind === TypeKind.Vector) {
      return new Operand(type, `<${times(type.count, () => this.randomConstant(type.element)).join(", ")}>`, true);
    }
    if (type.isFloat) return this.constant(type, random.pick(FLOAT_CONSTANTS));
    const power = 1n << BigInt(random.below(type.bits));
    const small = BigInt(random.between(-18, 66));
    return this.constant(type, random.pick([small, small, power, power - 1n, -power, random.bits(type.bits)]));
  }

  /** A value in scope that passes `test`, more often a recent one. */
  find(test: (type: Type) => boolean): Operand | undefined {
    const { random } = this;
    const all = this.scope.filter(({ type, uniform }) => test(type) && (uniform || !this.uniform));
    const found = random.pick(random.chance(0.5) ? all.slice(-4) : all);
    if (found) found.used = true;
    return found;
  }

  /** A value of any type but a pointer. It is no constant. */
  pick(type: Type): Operand {
    const isFresh = type !== I32 && this.random.chance(0.15);
    const found = !isFresh && this.find((each) => each === type);
    if (found) return this.withoutDenormals(found);
    const derived = this.derive(type);
    // Offering it to others gives one value several roles.
    if (this.random.chance(0.3)) this.keep(derived).used = true;
    return this.withoutDenormals(derived);
  }

  pickOrConstant(type: Type): Operand {
    return this.random.chance(0.25) ? this.randomConstant(type) : this.pick(type);
  }

  /** Makes a value of a type out of i32s. */
  private derive(type: Type): Operand {
    const { random } = this;
    if (type.kind === TypeKind.Vector) {
      let vector = new Operand(type, "poison", true);
      for (let index = 0; index < type.count; index++) {
        vector = this.emit(type, `insertelement ${vector}, ${this.pickOrConstant(type.element)}, i32 ${index}`);
      }
      return vector;
    }
    if (type.isFloat) {
      if (random.chance(0.2)) return this.cast("bitcast", this.pick(intType(type.bits)), type);
      const small = this.binary("ashr", this.pick(I32), random.between(18, 26));
      return this.binary("fmul", this.cast("sitofp", small, type), random.pick([0.0625, 0.75, 1.375]));
    }
    const word = this.pick(I32);
    if (type === I1) return this.compare("ne", this.binary("and", word, 1 << random.below(8)), 0);
    const resized = this.resize(word, type, random.pick(["zext", "sext"]));
    return type.bits > 32 && random.chance(0.8) ? this.binary("mul", resized, random.bits(type.bits) | 1n) : resized;
  }

  /** Where denormals may or may not be flushed, replaces all that is small enough to lead to one. */
  private withoutDenormals(value: Operand): Operand {
    const { type } = value;
    if (!this.context.features.has("flushing") || (type.element !== F32 && type.element !== BF16)) return value;
    return this.select(this.compare("ugt", this.intrinsic(type, "fabs", [value]), 2 ** -20), value, 0);
  }

  /** Replaces NaNs, whose bits the IR leaves open. */
  withoutNaN(value: Operand): Operand {
    if (!value.type.element.isFloat) return value;
    return this.select(this.compare("ord", value, value), this.withoutDenormals(value), 3);
  }

  /** Folds every bit of a value into the checksum. */
  observe(value: Operand): void {
    value.used = true;
    if (value.type.kind === TypeKind.Pointer) {
      this.observe(this.emit(I32, `load i32, ${value}, align 4`));
      return;
    }
    const { type } = value;
    if (type.kind === TypeKind.Vector && this.random.chance(0.5)) {
      for (let index = 0; index < type.count; index++) {
        this.observe(this.emit(type.element, `extractelement ${value}, i32 ${index}`));
      }
      return;
    }
    const plain = this.withoutNaN(value);
    const isWords = type.kind === TypeKind.Vector && type.bits > 32 && type.bits % 32 === 0;
    const bits = this.cast("bitcast", plain, isWords ? vectorType(I32, type.bits / 32) : intType(type.bits));
    for (let shift = 0; shift < type.bits; shift += 32) {
      const word = isWords
        ? this.emit(I32, `extractelement ${bits}, i32 ${shift / 32}`)
        : this.resize(shift ? this.binary("lshr", bits, shift) : bits, I32);
      this.checksum = this.binary("xor", this.binary("mul", this.checksum, 0x01000193), word);
    }
  }

  private operandOf(type: Type, value: Operand | bigint | number): Operand {
    return value instanceof Operand ? value : this.constant(type, value);
  }
}

/** A kind of statement. `write` returns the value that it made, if any. */
export interface Statement {
  weight: number;
  needs?: (context: Context) => boolean;
  /** Its result differs between work-items whatever its operands are. */
  divergent?: boolean;
  write(builder: Builder): Operand | undefined;
}
