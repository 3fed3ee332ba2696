import { Feature } from "../../isa/chips.ts";
import type { RelocationKind } from "../../isa/instruction.ts";
import { extraSgprs } from "../../isa/occupancy.ts";
import type { Target } from "../../isa/target.ts";
import type { Expression } from "./expression.ts";
import { errorAt } from "./scanner.ts";
import type { AsmSymbol } from "./symbols.ts";

/** `plus@kind - minus + constant`. */
export interface Result {
  constant: bigint;
  plus: AsmSymbol | null;
  minus: AsmSymbol | null;
  kind: RelocationKind | null;
  /** It holds a distance between labels. As in LLVM, such a value is never an inline constant. */
  fromLayout: boolean;
}

export const constantResult = (constant: bigint, fromLayout = false): Result => ({
  constant: BigInt.asIntN(64, constant),
  plus: null,
  minus: null,
  kind: null,
  fromLayout,
});

export const isConstant = (result: Result): boolean => !result.plus && !result.minus;

const truth = (condition: boolean): bigint => (condition ? -1n : 0n);
const larger = (a: bigint, b: bigint): bigint => (a - b > 0n ? a : b);
const roundUp = (value: bigint, align: bigint): bigint => ((value + align - 1n) / align) * align;

const OPERATIONS: Record<string, (values: bigint[], target: Target) => bigint> = {
  "unary~": ([a]) => ~a,
  "unary!": ([a]) => BigInt(!a),
  "||": ([a, b]) => BigInt(!!(a || b)),
  "&&": ([a, b]) => BigInt(!!(a && b)),
  "==": ([a, b]) => truth(a === b),
  "!=": ([a, b]) => truth(a !== b),
  "<>": ([a, b]) => truth(a !== b),
  "<": ([a, b]) => truth(a < b),
  "<=": ([a, b]) => truth(a <= b),
  ">": ([a, b]) => truth(a > b),
  ">=": ([a, b]) => truth(a >= b),
  "|": ([a, b]) => a | b,
  "!": ([a, b]) => a | ~b,
  "^": ([a, b]) => a ^ b,
  "&": ([a, b]) => a & b,
  "*": ([a, b]) => a * b,
  "/": ([a, b]) => a / b,
  "%": ([a, b]) => a % b,
  "<<": ([a, b]) => a << (b & 63n),
  ">>": ([a, b]) => BigInt.asUintN(64, a) >> (b & 63n),
  max: (values) => values.reduce(larger),
  or: (values) => values.reduce((a, b) => a | b),
  alignto: ([value, align]) => roundUp(value, align),
  totalnumvgprs: ([agprs, vgprs], target) =>
    agprs && target.has(Feature.UnifiedRegisterFile) ? roundUp(vgprs, 4n) + agprs : larger(agprs, vgprs),
  extrasgprs: ([vcc, flatScratch], target) => BigInt(extraSgprs(target, !!vcc, !!flatScratch)),
};

const DIVISIONS = new Set(["/", "%", "alignto"]);

export class Evaluator {
  /** Set once the whole text is read: what is undefined now stays so. */
  final = false;
  private readonly target: Target;

  constructor(target: Target) {
    this.target = target;
  }

  /** Undefined, until `final`, if it depends on a symbol that is not defined yet. */
  evaluate(expression: Expression): Result | undefined {
    const stack: Result[] = [];
    for (const step of expression.steps) {
      let result: Result | undefined;
      if (typeof step === "bigint") result = constantResult(step);
      else if (step.step === "apply") result = this.apply(expression, step.operator, stack.splice(-step.count));
      else if (step.kind) result = { ...constantResult(0n), plus: step.symbol, kind: step.kind };
      else result = this.valueOf(step.symbol);
      if (!result) return undefined;
      stack.push(result);
    }
    return stack[0];
  }

  /** The value of an expression that must be a plain number by now. */
  constant(expression: Expression): bigint {
    const result = this.evaluate(expression);
    if (result && isConstant(result)) return result.constant;
    const name = (result?.plus ?? result?.minus)?.name;
    const reason = name ? `, but this depends on the symbol ${name}` : " that is known by this line";
    throw errorAt(expression.place, expression.position, `expected a number${reason}`);
  }

  valueOf(symbol: AsmSymbol): Result | undefined {
    if (symbol.expression && !symbol.result) this.resolve(symbol);
    if (symbol.isAssigned) return symbol.result;
    return symbol.isDefined || this.final ? { ...constantResult(0n), plus: symbol } : undefined;
  }

  /** Evaluates the symbols that `root` depends on, and then it, without recursion. */
  private resolve(root: AsmSymbol): void {
    const path = [{ symbol: root, next: 0 }];
    const seen = new Set([root]);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const expression = top.symbol.expression!;
      const step = expression.steps[top.next++];
      if (step === undefined) path.pop()!.symbol.result = this.evaluate(expression);
      if (typeof step !== "object" || step.step !== "symbol" || step.kind || step.symbol.result) continue;
      const used = step.symbol;
      const awaited = used.awaited ?? used;
      if (!this.final && !awaited.isDefined && !awaited.isAssigned) {
        for (const { symbol } of path) symbol.awaited = awaited;
        return;
      }
      if (!used.expression) continue;
      if (seen.has(used))
        throw errorAt(expression.place, expression.position, `${used.name} is defined in terms of itself`);
      seen.add(used);
      path.push({ symbol: used, next: 0 });
    }
  }

  private apply({ place, position }: Expression, operator: string, operands: Result[]): Result {
    const [first, second] = operands;
    let result: Result | undefined;
    if (operator === "unary+") result = first;
    else if (operator === "unary-") result = add(constantResult(0n), first, true);
    else if (operator === "+" || operator === "-") result = add(first, second, operator === "-");
    else if (operands.every(isConstant)) {
      if (DIVISIONS.has(operator) && second.constant === 0n) throw errorAt(place, position, "division by zero");
      const values = operands.map(({ constant }) => constant);
      const fromLayout = operands.some((operand) => operand.fromLayout);
      result = constantResult(OPERATIONS[operator](values, this.target), fromLayout);
    }
    if (result) return result;
    const symbol = operands.map(({ plus, minus }) => plus ?? minus).find(Boolean)!;
    const reason = symbol.isDefined
      ? `no relocation can express this use of ${symbol.name}`
      : `${symbol.name} is not defined`;
    throw errorAt(place, position, reason);
  }
}

/** Undefined if the sum has more symbols than a relocation can hold. */
function add(left: Result, right: Result, subtract: boolean): Result | undefined {
  const [plus, minus] = subtract ? [right.minus, right.plus] : [right.plus, right.minus];
  if ((left.plus && plus) || (left.minus && minus) || (subtract && right.kind)) return undefined;
  const sum = constantResult(left.constant + (subtract ? -right.constant : right.constant));
  sum.plus = left.plus ?? plus;
  sum.minus = left.minus ?? minus;
  sum.kind = left.kind ?? right.kind;
  sum.fromLayout = left.fromLayout || right.fromLayout;
  if (sum.kind || !sum.plus?.section || sum.plus.section !== sum.minus?.section) return sum;
  return constantResult(sum.constant + BigInt(sum.plus.value - sum.minus.value), true);
}
