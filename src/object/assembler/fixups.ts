import { Binding, RELOCATION_TYPES, RelocationType, relocationWidth, type Section } from "../elf.ts";
import { type Evaluator, isConstant, type Result } from "./evaluate.ts";
import type { Expression } from "./expression.ts";
import { fits, store } from "./output.ts";
import { errorAt } from "./scanner.ts";

/** Bytes whose value is known only at the end of the text, or only to the linker. */
export interface Fixup {
  section: Section;
  offset: number;
  width: number;
  use: "data" | "literal" | "branch";
  expression: Expression;
}

/** The offset in dwords of a branch to a label in its own section. */
export function branchOffset({ section, offset }: Fixup, { plus, minus, kind, constant }: Result): number | undefined {
  if (plus?.section !== section || minus || kind) return undefined;
  return (plus.value + Number(constant) - offset - 4) / 4;
}

const refusal = ({ expression }: Fixup, message: string): Error =>
  errorAt(expression.place, expression.position, message);

/** Stores a fixup's value, or leaves a relocation for it. */
export function resolveFixup(fixup: Fixup, evaluator: Evaluator): void {
  const { section, offset, width, use } = fixup;
  const result = evaluator.evaluate(fixup.expression)!;
  const value = knownValue(fixup, result, evaluator);
  if (value !== undefined) {
    if (!fits(value, width)) throw refusal(fixup, `${value} does not fit in ${8 * width} bits`);
    store(section, offset, width, value);
    return;
  }
  const { plus: symbol, minus, kind } = result;
  if (!symbol || (minus && (minus.section !== section || kind))) {
    throw refusal(fixup, "no relocation can express this difference");
  }
  if (!symbol.isDefined && !symbol.isAssigned && (symbol.temporary || (use === "branch" && !symbol.hasBinding))) {
    throw refusal(fixup, `the label ${symbol.name} is not defined`);
  }
  const type = relocationType(fixup, result);
  const addend = Number(result.constant) + (minus ? offset - minus.value : 0);
  if (!Number.isSafeInteger(addend)) throw refusal(fixup, "this offset from a symbol is too large");
  if (relocationWidth(type) > width)
    throw refusal(fixup, `${width} bytes cannot hold this reference to ${symbol.name}`);
  section.relocations.push({ offset, type, symbol, addend });
}

/** The value, where the linker has no say in it. */
function knownValue(fixup: Fixup, result: Result, evaluator: Evaluator): bigint | undefined {
  const { plus, minus, kind, constant } = result;
  if (isConstant(result)) return constant;
  if (!plus || minus) return undefined;
  if (kind) {
    const own = kind.startsWith("abs") ? evaluator.valueOf(plus)! : result;
    if (!isConstant(own)) return undefined;
    const value = own.constant + constant;
    return kind === "abs64" ? value : BigInt.asUintN(32, kind === "abs32@hi" ? value >> 32n : value);
  }
  if (fixup.use === "data" || plus.section !== fixup.section) return undefined;
  if (fixup.use === "literal") {
    return plus.binding === Binding.Local ? BigInt(plus.value - fixup.offset) + constant : undefined;
  }
  const dwords = branchOffset(fixup, result)!;
  if (!Number.isInteger(dwords)) throw refusal(fixup, "this branch goes to an address that is no multiple of 4");
  if (dwords !== (dwords << 16) >> 16)
    throw refusal(fixup, `this branch spans ${dwords} dwords, more than 16 bits hold`);
  return BigInt(dwords);
}

function relocationType({ use, width }: Fixup, { minus, kind }: Result): RelocationType {
  if (use === "branch") return RelocationType.Rel16;
  if (kind) return RELOCATION_TYPES[kind];
  // In an instruction, a bare symbol means its distance from the literal.
  if (minus || use === "literal") return width === 8 ? RelocationType.Rel64 : RelocationType.Rel32;
  return width === 8 ? RelocationType.Abs64 : RelocationType.Abs32;
}
