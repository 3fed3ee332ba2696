import type { RelocationKind } from "../../isa/instruction.ts";
import { RELOCATION_TYPES } from "../elf.ts";
import type { Place, Scanner } from "./scanner.ts";
import type { AsmSymbol } from "./symbols.ts";

export type Step =
  | bigint
  | { step: "symbol"; symbol: AsmSymbol; kind: RelocationKind | null }
  | { step: "apply"; operator: string; count: number };

/** In postfix order, so that evaluating a long one doesn't recurse. */
export interface Expression {
  steps: Step[];
  place: Place;
  position: number;
}

/** What names mean where an expression stands. */
export interface Scope {
  /** "." is the current address, and "1b" and "1f" are the nearest numbered labels. */
  symbol(name: string): AsmSymbol;
}

/** As in the GNU assembler, which binds bitwise operators tighter than addition. */
const PRECEDENCE = new Map(
  ["||", "&&", "== != <> < <= > >=", "+ -", "| ! ^ &", "* / % << >>"].flatMap((level, index) =>
    level.split(" ").map((operator) => [operator, index + 1] as const),
  ),
);

const FUNCTIONS = new Map([
  ["max", 0],
  ["or", 0],
  ["alignto", 2],
  ["totalnumvgprs", 2],
  ["extrasgprs", 3],
]);

const OPERATOR = /\|\||&&|[=!<>]=|<>|<<|>>|[-+|!^&*/%<>]/y;
const NUMBERED_LABEL = /\d+[bf](?![\w.])/y;
const INTEGER = /(?:0x[\da-f]+|0b[01]+|\d+)(?![\w.])/iy;
const CHARACTER = /'[^\\']'/y;
const RELOCATION = /@[\w@]+/y;
const MAX_NESTING = 200;

/** With `inBars`, a `|` outside parentheses ends it, as in `|x|`. */
export function parseExpression(scanner: Scanner, scope: Scope, inBars = false): Expression {
  scanner.peek();
  const { position } = scanner;
  const parser = new ExpressionParser(scanner, scope);
  parser.binary(1, inBars);
  return { steps: parser.steps, place: scanner, position };
}

class ExpressionParser {
  readonly steps: Step[] = [];
  private readonly scanner: Scanner;
  private readonly scope: Scope;
  private nesting = 0;

  constructor(scanner: Scanner, scope: Scope) {
    this.scanner = scanner;
    this.scope = scope;
  }

  binary(least: number, inBars: boolean): void {
    const { scanner } = this;
    this.operand();
    for (;;) {
      const before = scanner.position;
      const operator = scanner.match(OPERATOR);
      const precedence = operator && !(inBars && operator[0] === "|") ? PRECEDENCE.get(operator)! : 0;
      if (precedence < least) {
        scanner.position = before;
        return;
      }
      this.binary(precedence + 1, inBars);
      this.steps.push({ step: "apply", operator: operator!, count: 2 });
    }
  }

  private operand(): void {
    const { scanner } = this;
    if (++this.nesting > MAX_NESTING) throw scanner.error(`an expression may nest ${MAX_NESTING} deep at most`);
    const next = scanner.peek();
    if (scanner.take("(")) {
      this.binary(1, false);
      scanner.expect(")");
    } else if (next !== "" && "+-~!".includes(next)) {
      scanner.position++;
      this.operand();
      this.steps.push({ step: "apply", operator: `unary${next}`, count: 1 });
    } else if (next >= "0" && next <= "9") {
      this.number();
    } else {
      this.named();
    }
    this.nesting--;
  }

  private number(): void {
    const { scanner } = this;
    const start = scanner.position;
    const label = scanner.match(NUMBERED_LABEL);
    if (label) {
      this.steps.push({ step: "symbol", symbol: this.scope.symbol(label), kind: null });
      return;
    }
    const digits = scanner.match(INTEGER);
    if (!digits || /^0\d*[89]/.test(digits)) throw scanner.error("expected an integer", start);
    const value = digits.length > 80 ? null : BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
    if (value === null || value >> 64n) throw scanner.error("this number needs more than 64 bits", start);
    this.steps.push(BigInt.asIntN(64, value));
  }

  private named(): void {
    const { scanner, steps } = this;
    const character = scanner.match(CHARACTER);
    if (character) {
      steps.push(BigInt(character.charCodeAt(1)));
      return;
    }
    const start = scanner.position;
    const name = scanner.optionalName();
    if (!name) throw scanner.error("expected an expression");
    const arity = FUNCTIONS.get(name);
    if (arity !== undefined && scanner.take("(")) {
      let count = 0;
      do {
        this.binary(1, false);
        count++;
      } while (scanner.take(","));
      scanner.expect(")");
      if (arity && count !== arity) throw scanner.error(`${name} takes ${arity} arguments`, start);
      steps.push({ step: "apply", operator: name, count });
      return;
    }
    const kind =
      scanner.text[scanner.position] === "@" ? (scanner.match(RELOCATION)?.slice(1).toLowerCase() ?? "") : null;
    if (kind !== null && !Object.hasOwn(RELOCATION_TYPES, kind))
      throw scanner.error(`unknown relocation @${kind}`, start);
    steps.push({ step: "symbol", symbol: this.scope.symbol(name), kind: kind as RelocationKind | null });
  }
}
