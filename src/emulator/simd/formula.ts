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
const LEVELS = ["||", "&&", "|", "^", "&", "=== !==", "< <= > >=", "<< >> >>>", "+ -", "* /"].map((level) =>
  level.split(" "),
);
const UNARY = new Map([
  ["-", "negate"],
  ["~", "~"],
  ["!", "!"],
]);
const TOKEN = /[\w.]+|>>>|[=!]==|=>|<<|>>|[<>]=|&&|\|\||\S/g;

class Parser {
  private readonly tokens: string[];
  private at = 0;

  constructor(text: string) {
    this.tokens = text.match(TOKEN)!;
  }

  formula(): Formula {
    const parameters = this.list(() => ({
      name: this.tokens[this.at++],
      initial: this.accept("=") ? this.expression() : null,
    }));
    this.expect("=>");
    const body = this.expression();
    this.expect(undefined);
    return { parameters, body };
  }

  private accept(token: string | undefined): boolean {
    const isThere = this.tokens[this.at] === token;
    if (isThere) this.at++;
    return isThere;
  }

  private expect(token: string | undefined): void {
    if (!this.accept(token)) throw new Error(`${this.tokens.join(" ")}: token ${this.at} is not ${token}`);
  }

  private list<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    this.expect("(");
    do items.push(item());
    while (this.accept(","));
    this.expect(")");
    return items;
  }

  private expression(): Expression {
    const condition = this.binary(0);
    if (!this.accept("?")) return condition;
    const yes = this.expression();
    this.expect(":");
    return { kind: "apply", name: "?", operands: [condition, yes, this.expression()] };
  }

  private binary(level: number): Expression {
    if (level === LEVELS.length) return this.operand();
    let left = this.binary(level + 1);
    while (LEVELS[level].includes(this.tokens[this.at])) {
      left = { kind: "apply", name: this.tokens[this.at++], operands: [left, this.binary(level + 1)] };
    }
    return left;
  }

  private operand(): Expression {
    const token = this.tokens[this.at];
    if (token === "(") return this.list(() => this.expression())[0];
    this.at++;
    if (UNARY.has(token)) return { kind: "apply", name: UNARY.get(token)!, operands: [this.operand()] };
    if (/^\d/.test(token)) return { kind: "number", value: Number(token) };
    if (this.tokens[this.at] !== "(") return { kind: "name", name: token };
    return { kind: "apply", name: token, operands: this.list(() => this.expression()) };
  }
}

const parsed = new Map<string, Formula>();

export function parseFormula(text: string): Formula {
  if (!parsed.has(text)) parsed.set(text, new Parser(text).formula());
  return parsed.get(text)!;
}
