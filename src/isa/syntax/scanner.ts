import { WavecError } from "../../error.ts";
import type { SymbolReference } from "../instruction.ts";

/** What an expression stands for. */
export type ExpressionUse = "operand" | "branch" | "field";

export interface Evaluated {
  /**
   * Undefined if it isn't known yet. An operand then becomes a literal 0, a branch keeps an immediate of 0, and a
   * field is an error.
   */
  value: number | bigint | undefined;
  /** Where the expression ends. */
  end: number;
  reference?: SymbolReference;
}

/** Lets an assembler supply symbols, labels and expressions. */
export interface ParseContext {
  /** Reads what is neither a register nor a lone number. `inBars`: a `|` ends it. A branch's value is its immediate. */
  evaluate(text: string, position: number, use: ExpressionUse, inBars: boolean): Evaluated;
}

const WORD = /[A-Za-z_.$][\w.$]*/y;
/** A decimal number that is plainly all of an expression. Most are, and need no BigInt. */
const LONE_NUMBER = /(?:0|[1-9]\d{0,8})(?=[,:\])]| [a-z]|$)/y;
const INTEGER = /([+-]?)\s*(0x[\da-f]+|0b[01]+|\d+)(?![\w.$])/iy;
const FLOAT = /([+-]?)\s*((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(?![\w.$])/iy;
const OPERATOR = /\s*[-+*/%&^<>=!]/y;

/** A position in one instruction's text. It always rests on a token, never on a space. */
export class Scanner {
  readonly text: string;
  position = 0;
  private readonly context: ParseContext | undefined;
  /** The last word that was peeked at, since an operand is tried as several things. */
  private wordStart = -1;
  private lastWord = "";

  constructor(text: string, context: ParseContext | undefined) {
    this.text = text;
    this.context = context;
    this.moveTo(0);
  }

  moveTo(position: number): void {
    const { text } = this;
    while (position < text.length && text.charCodeAt(position) <= 32) position++;
    this.position = position;
  }

  fail(message: string, position = this.position, hint?: string): never {
    throw new WavecError(message, { column: position + 1 }, hint);
  }

  /** Whether the instruction, or this half of a pair, is over. */
  atEnd(): boolean {
    return this.position >= this.text.length || this.sees("::");
  }

  sees(token: string): boolean {
    const { text, position } = this;
    if (position >= text.length || text.charCodeAt(position) !== token.charCodeAt(0)) return false;
    return token.length === 1 || text.startsWith(token, position);
  }

  eat(token: string): boolean {
    if (!this.sees(token)) return false;
    this.moveTo(this.position + token.length);
    return true;
  }

  expect(token: string): void {
    if (!this.eat(token)) this.fail(`expected "${token}"`);
  }

  /** `pattern` is sticky. */
  peek(pattern: RegExp, position = this.position): RegExpExecArray | null {
    pattern.lastIndex = position;
    return pattern.exec(this.text);
  }

  /** What the sticky `pattern` matches next, or "". It makes no array, as `peek` does. */
  private peekText(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    return pattern.test(this.text) ? this.text.slice(this.position, pattern.lastIndex) : "";
  }

  /** The name that comes next, or "". */
  peekWord(): string {
    if (this.wordStart !== this.position) {
      this.wordStart = this.position;
      this.lastWord = this.peekText(WORD);
    }
    return this.lastWord;
  }

  word(): string {
    const word = this.peekWord();
    this.moveTo(this.position + word.length);
    return word;
  }

  eatWord(word: string): boolean {
    return this.sees(word) && this.peekWord() === word && this.eat(word);
  }

  /** Takes `name(`. */
  eatCall(name: string): boolean {
    const start = this.position;
    if (this.eatWord(name) && this.eat("(")) return true;
    this.position = start;
    return false;
  }

  /** Takes one of `names` and gives its index, or takes nothing and gives -1. */
  eatOneOf(names: readonly (string | undefined)[]): number {
    const word = this.peekWord();
    const index = word === "" ? -1 : names.indexOf(word);
    if (index >= 0) this.word();
    return index;
  }

  oneOf(names: readonly (string | undefined)[]): number {
    const index = this.eatOneOf(names);
    return index >= 0 ? index : this.fail(`expected one of ${names.filter(Boolean).join(", ")}`);
  }

  float(): number | undefined {
    const match = this.peek(FLOAT);
    if (match === null) return undefined;
    this.moveTo(this.position + match[0].length);
    return Number(match[1] + match[2]);
  }

  expression(use: ExpressionUse, inBars = false): { value: bigint | undefined; reference?: SymbolReference } {
    const match = this.peek(INTEGER);
    if (match !== null) {
      const end = this.position + match[0].length;
      const goesOn = this.peek(OPERATOR, end) !== null || (!inBars && this.peek(/\s*\|/y, end) !== null);
      const digits = match[2].replace(/^0(?=[0-7]+$)/, "0o");
      if (!goesOn) {
        if (digits.length > 66 || BigInt(digits) >> 64n) this.fail("the number has more than 64 bits");
        this.moveTo(end);
        return { value: BigInt.asIntN(64, match[1] === "-" ? -BigInt(digits) : BigInt(digits)) };
      }
    }
    if (this.context === undefined || this.atEnd()) {
      this.fail(use === "operand" ? "expected a register or a number" : "expected a number");
    }
    const { value, end, reference } = this.context.evaluate(this.text, this.position, use, inBars);
    this.moveTo(end);
    return { value: value === undefined ? undefined : BigInt.asIntN(64, BigInt(value)), reference };
  }

  integer(min: number, max: number): number {
    const start = this.position;
    const digits = this.peekText(LONE_NUMBER);
    this.moveTo(start + digits.length);
    const value = digits === "" ? this.expression("field").value : Number(digits);
    if (value === undefined) this.fail("this value must be known here", start);
    if (value < min || value > max) this.fail(`expected a number from ${min} to ${max}`, start);
    return Number(value);
  }

  /** `[a, b, ...]`, of numbers up to `max`. */
  list(max: number, minLength: number, maxLength = minLength): number[] {
    const start = this.position;
    const items: number[] = [];
    this.expect("[");
    do items.push(this.integer(0, max));
    while (this.eat(","));
    this.expect("]");
    if (items.length < minLength || items.length > maxLength) this.fail(`expected ${maxLength} numbers`, start);
    return items;
  }

  /** How many comma-separated operands are left. */
  countOperands(): number {
    let depth = 0;
    let count = this.atEnd() ? 0 : 1;
    const { text } = this;
    for (let at = this.position; at < text.length; at++) {
      const character = text[at];
      if (character === ":" && text[at + 1] === ":") break;
      if (character === "(" || character === "[") depth++;
      else if (character === ")" || character === "]") depth--;
      else if (character === "," && depth === 0) count++;
    }
    return count;
  }
}
