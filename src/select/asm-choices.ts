// Constraints that leave a choice: several letters, as in "vi", or alternatives for the whole statement, as in "v|s".
import { Bank, isVector, type Temp } from "../machine/mir.ts";
import { parseConstraint } from "./asm-constraints.ts";

const CODE = /\{.*?\}|\^..|\d+|./g;
const ANY_OPERAND = ["i", "s", "v"];

const codesOf = (text: string): string[] =>
  (text.match(CODE) ?? []).flatMap((code) => (code === "X" ? ANY_OPERAND : code));

export const leavesChoice = (text: string): boolean =>
  text.includes("|") || (parseConstraint(text) === null && codesOf(text).length > 1);

/** Whether a constraint for constants takes this one for certain. All of them take the inline integers. */
function takesConstant(code: string, { bank, dwords, low }: Temp): boolean {
  return bank === Bank.Constant && (code === "i" || code === "n" || (dwords === 1 && low >= -16 && low <= 64));
}

/** A constant if it fits, or else the first kind of register that can hold the value. `input` is null for an output. */
function bestCode(text: string, input: Temp | null): string | undefined {
  const codes = codesOf(text).filter((code) => parseConstraint(code) !== null);
  const kindOf = (code: string): string => parseConstraint(code)!.kind;
  const fits = (code: string): boolean => kindOf(code) !== "s" || input === null || !isVector(input);
  return (
    codes.find((code) => kindOf(code) === "i" && input !== null && takesConstant(code, input)) ??
    codes.find((code) => kindOf(code) !== "i" && fits(code))
  );
}

/** The constraints with all choices made, by the first alternative that suits every operand. */
export function chooseConstraints(constraints: string, inputs: Temp[]): string {
  let next = 0;
  const operands = constraints.split(",").map((item) => {
    const [, prefix, rest] = /^\s*(=&?|~|%?)(.*?)\s*$/s.exec(item)!;
    const isInput = !/^[=~]/.test(prefix);
    return { prefix, alternatives: rest.split("|"), input: isInput ? (inputs[next++] ?? null) : null };
  });
  const count = Math.max(...operands.map(({ alternatives }) => alternatives.length));
  for (let index = 0; index < count; index++) {
    const chosen = operands.map(({ prefix, alternatives, input }) => {
      const text = alternatives[index] ?? alternatives[0];
      const code = alternatives.length > 1 || leavesChoice(text) ? bestCode(text, input) : text;
      return code && prefix + code;
    });
    if (!chosen.includes(undefined)) return chosen.join(",");
  }
  return constraints;
}
