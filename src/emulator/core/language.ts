// Compiles the core's functions to WebAssembly. They are written in a small part of JavaScript: `const`, `let`,
// assignments, `if`, `for`, `return` and the expressions of formulas, all on integers that wrap.
//
// `HEAP[at]` is a dword and `WIDE[at]` two. A value that comes from `WIDE` or `wide` has 64 bits, as has whatever is
// computed from one. A first parameter such as `[a, b]` takes the address of a record, and names its first dwords.
import { type Expression, Parser } from "./formula.ts";
import {
  accessAt,
  bytes,
  type Code,
  call,
  callEntry,
  choose,
  type Definition,
  drop,
  get,
  I32,
  I64,
  i32,
  i64,
  leave,
  repeat,
  set,
  when,
} from "./wasm.ts";

interface Typed {
  code: Code;
  type: Code;
}

/** The opcodes for 32 and 64 bits. */
const OPERATORS: Record<string, [number, number]> = {
  "+": [0x6a, 0x7c],
  "-": [0x6b, 0x7d],
  "*": [0x6c, 0x7e],
  "&": [0x71, 0x83],
  "|": [0x72, 0x84],
  "^": [0x73, 0x85],
  "<<": [0x74, 0x86],
  ">>": [0x75, 0x87],
  ">>>": [0x76, 0x88],
  trailingZeros: [0x68, 0x7a],
};

const COMPARISONS: Record<string, [number, number]> = {
  "===": [0x46, 0x51],
  "!==": [0x47, 0x52],
  "<": [0x48, 0x53],
  ">": [0x4a, 0x55],
  "<=": [0x4c, 0x57],
  ">=": [0x4e, 0x59],
  isAbove: [0x4b, 0x56],
};

/** By byte address. */
const ACCESSES: Record<string, number> = { load32: 0x28, store32: 0x36, store8: 0x3a, store16: 0x3b };

const narrow = (code: Code): Typed => ({ code, type: I32 });

function convert({ code, type }: Typed, to: Code): Code {
  return type === to ? code : to === I32 ? i32.wrap(code) : i64.extendSigned(code);
}

/** Numbers, and enums whose members are named as in `State.Pc`. */
export type Constants = Record<string, number | Record<string, unknown>>;

class Compiler extends Parser {
  private readonly constants: Constants;
  /** The functions so far, after the imported ones. One can call those before it. */
  private readonly functions: string[];
  private readonly variables = new Map<string, { index: number; type: Code }>();
  private types: Code[] = [];

  constructor(text: string, constants: Constants, imported: string[]) {
    super(text.replace(/\/\/.*/g, ""));
    this.constants = constants;
    this.functions = [...imported];
  }

  definitions(): Definition[] {
    const definitions: Definition[] = [];
    while (this.accept("function")) definitions.push(this.definition());
    this.expect(undefined);
    return definitions;
  }

  private definition(): Definition {
    const name = this.take();
    this.variables.clear();
    this.types = [];
    let fields: string[] = [];
    const parameters = this.list(() => {
      if (this.peek() !== "[") return this.declare(this.take(), I32);
      fields = this.list(() => this.take(), "[", "]");
      return this.declare("record", I32);
    }).length;
    const record = i32.shiftLeft(get(0), i32.constant(2));
    const reads = fields.map((field, index) => set(this.declare(field, I32), i32.load(record, index * 4)));
    const body = reads.join("") + this.statement() + i32.constant(0);
    this.functions.push(name);
    return { name, parameters, locals: this.types.slice(parameters), body };
  }

  private declare(name: string, type: Code): number {
    const index = this.types.push(type) - 1;
    this.variables.set(name, { index, type });
    return index;
  }

  private statement(): Code {
    if (this.accept("{")) {
      let statements = "";
      while (!this.accept("}")) statements += this.statement();
      return statements;
    }
    if (this.accept("if")) {
      const [condition] = this.list(() => this.dword());
      return when(condition, this.statement(), this.accept("else") ? this.statement() : "");
    }
    if (this.accept("for")) return this.loop();
    const code = this.accept("return") ? leave(this.dword()) : this.simpleStatement();
    this.expect(";");
    return code;
  }

  private loop(): Code {
    this.expect("(");
    const start = this.accept(";") ? "" : this.statement();
    const condition = this.dword();
    this.expect(";");
    const advance = this.simpleStatement();
    this.expect(")");
    return start + when(condition, repeat(this.statement() + advance, condition));
  }

  private simpleStatement(): Code {
    if (this.accept("const") || this.accept("let")) {
      const name = this.take();
      this.expect("=");
      const { code, type } = this.evaluate(this.expression());
      return set(this.declare(name, type), code);
    }
    const target = this.expression();
    if (target.kind === "apply" && target.name !== "[]") {
      const { code } = this.evaluate(target);
      return target.name in ACCESSES ? code : drop(code);
    }
    const operator = this.take();
    let value: Expression = operator === "++" ? { kind: "number", value: 1 } : this.expression();
    if (operator !== "=") value = { kind: "apply", name: operator[0], operands: [target, value] };
    if (target.kind === "apply") return this.element(target.operands, this.evaluate(value)).code;
    const { index, type } = this.variables.get((target as { name: string }).name)!;
    return set(index, convert(this.evaluate(value), type));
  }

  private dword(): Code {
    return convert(this.evaluate(this.expression()), I32);
  }

  private constantOf(expression: Expression): number | undefined {
    if (expression.kind === "number") return expression.value;
    if (expression.kind === "apply" || this.variables.has(expression.name)) return undefined;
    const [name, member] = expression.name.split(".");
    const value = member === undefined ? this.constants[name] : (this.constants[name] as Constants)[member];
    if (typeof value !== "number") throw new Error(`the core has no ${expression.name}`);
    return value;
  }

  /** Reads `HEAP[index]` or `WIDE[index]`, or with a value writes it. Constant terms become the access's offset. */
  private element([array, index]: Expression[], value?: Typed): Typed {
    const type = (array as { name: string }).name === "WIDE" ? I64 : I32;
    let [offset, sum] = [0, null as Code | null];
    const add = (term: Expression): void => {
      if (term.kind === "apply" && term.name === "+") term.operands.forEach(add);
      else if (this.constantOf(term) !== undefined) offset += this.constantOf(term)!;
      else {
        const code = convert(this.evaluate(term), I32);
        sum = sum === null ? code : i32.add(sum, code);
      }
    };
    add(index);
    const address = sum === null ? i32.constant(0) : i32.shiftLeft(sum, i32.constant(2));
    const opcode = (value === undefined ? 0x28 : 0x36) + Number(type === I64);
    const stored = value === undefined ? "" : convert(value, type);
    return { code: address + stored + bytes(opcode) + accessAt(offset * 4), type };
  }

  private evaluate(expression: Expression): Typed {
    const constant = this.constantOf(expression);
    if (constant !== undefined) return narrow(i32.constant(constant | 0));
    if (expression.kind !== "apply") {
      const { index, type } = this.variables.get((expression as { name: string }).name)!;
      return { code: get(index), type };
    }
    if (expression.name === "[]") return this.element(expression.operands);
    const operands = expression.operands.map((operand) => this.evaluate(operand));
    return this.apply(expression.name, operands);
  }

  private apply(name: string, operands: Typed[]): Typed {
    const type = operands.some((operand) => operand.type === I64) ? I64 : I32;
    const alike = operands.map((operand) => convert(operand, type));
    const [first, second, third] = alike;
    const all = alike.join("");
    if (name in OPERATORS) return { code: all + bytes(OPERATORS[name][Number(type === I64)]), type };
    if (name in COMPARISONS) return narrow(all + bytes(COMPARISONS[name][Number(type === I64)]));
    if (name in ACCESSES) return narrow(all + bytes(ACCESSES[name]) + accessAt(0));
    switch (name) {
      case "negate":
        return this.apply("-", [narrow(i32.constant(0)), operands[0]]);
      case "~":
        return this.apply("^", [narrow(i32.constant(-1)), operands[0]]);
      case "&&":
        return narrow(choose(I32, first, second, i32.constant(0)));
      case "||":
        return narrow(choose(I32, first, i32.constant(1), second));
      case "?":
        // Both sides are computed.
        return { code: i32.select(second, third, operands[0].code), type };
      case "wide":
        return { code: i64.join(first, second), type: I64 };
      case "callEntry":
        return narrow(callEntry(first, alike.slice(1).join("")));
    }
    if (!this.functions.includes(name)) throw new Error(`the core has no function ${name}`);
    const dwords = operands.map((operand) => convert(operand, I32));
    return narrow(call(this.functions.indexOf(name), dwords.join("")));
  }
}

/** Every function takes and returns 32-bit integers, and returns 0 at its end. */
export const compileFunctions = (text: string, constants: Constants, imported: string[]): Definition[] =>
  new Compiler(text, constants, imported).definitions();
