// A formula is an arrow function in a small part of JavaScript: operators, `?:`, calls, and parameters with defaults,
// which name intermediate values.

export type Expression =
  | { kind: "number"; value: number }
  | { kind: "name"; name: string }
  /** An operator or a function. */
  | { kind: "apply"; name: string; operands: Expression[] };

export interface Formula {
  parameters: { name: string; initial: Expression | null }[];
  body: Expression;
}

/** From the loosest binding. */
const OPERATORS = ["||", "&&", "|", "^", "&", "=== !==", "< <= > >=", "<< >> >>>", "+ -", "* /"];
const LEVELS = new Map(OPERATORS.flatMap((names, level) => names.split(" ").map((name) => [name, level] as const)));
const UNARY = new Map([
  ["-", "negate"],
  ["~", "~"],
  ["!", "!"],
]);
const TOKEN = /[\w.]+|>>>|[=!]==|=>|\+\+|[-+&|]=|<<|>>|[<>]=|&&|\|\||\S/g;

export class Parser {
  private readonly tokens: string[];
  private at = 0;

  constructor(text: string) {
    this.tokens = text.match(TOKEN)!;
  }

  formula(): Formula {
    const parameters = this.list(() => ({
      name: this.take(),
      initial: this.accept("=") ? this.expression() : null,
    }));
    this.expect("=>");
    const body = this.expression();
    this.expect(undefined);
    return { parameters, body };
  }

  protected peek(): string {
    return this.tokens[this.at];
  }

  protected take(): string {
    return this.tokens[this.at++];
  }

  protected accept(token: string | undefined): boolean {
    const isThere = this.tokens[this.at] === token;
    if (isThere) this.at++;
    return isThere;
  }

  protected expect(token: string | undefined): void {
    if (this.accept(token)) return;
    throw new Error(`${token} must follow ${this.tokens.slice(0, this.at).slice(-20).join(" ")}`);
  }

  protected list<Item>(item: () => Item, open = "(", close = ")"): Item[] {
    const items: Item[] = [];
    this.expect(open);
    do items.push(item());
    while (this.accept(","));
    this.expect(close);
    return items;
  }

  protected expression(): Expression {
    const condition = this.binary(0);
    if (!this.accept("?")) return condition;
    const yes = this.expression();
    this.expect(":");
    return { kind: "apply", name: "?", operands: [condition, yes, this.expression()] };
  }

  /** Takes operators of this level and those that bind tighter. */
  private binary(least: number): Expression {
    let left = this.operand();
    for (let level = LEVELS.get(this.peek()) ?? -1; level >= least; level = LEVELS.get(this.peek()) ?? -1) {
      left = { kind: "apply", name: this.take(), operands: [left, this.binary(level + 1)] };
    }
    return left;
  }

  private operand(): Expression {
    const token = this.tokens[this.at];
    if (token === "(") return this.list(() => this.expression())[0];
    this.at++;
    if (UNARY.has(token)) return { kind: "apply", name: UNARY.get(token)!, operands: [this.operand()] };
    if (/^\d/.test(token)) return { kind: "number", value: Number(token) };
    const name: Expression = { kind: "name", name: token };
    if (this.peek() === "[")
      return { kind: "apply", name: "[]", operands: [name, ...this.list(() => this.expression(), "[", "]")] };
    if (this.peek() !== "(") return name;
    return { kind: "apply", name: token, operands: this.list(() => this.expression()) };
  }
}

const parsed = new Map<string, Formula>();

export function parseFormula(text: string): Formula {
  if (!parsed.has(text)) parsed.set(text, new Parser(text).formula());
  return parsed.get(text)!;
}
