// What a statement of inline assembly says, whatever its operands are.
import type { InlineAsm } from "../ir/module.ts";
import { leavesChoice } from "./asm-choices.ts";
import { type Constraint, parseConstraint } from "./asm-constraints.ts";

/** A line with more than blanks and a comment. */
const INSTRUCTION = /^[^\S\n\r]*[^\s;]/m;
const OPERAND = /\$(?:\$|(\d+)|\{(\d+)(:\w)?\})/g;

export interface WrittenConstraint {
  /** Without its "=", "&", "%" or "~". */
  text: string;
  constraint: Constraint | null;
}

/** A place where the text names an operand. */
interface Mention {
  /** The text since the mention before. */
  before: string;
  written: string;
  operand: number;
  modifier: string;
}

export class AsmStatement {
  readonly constraints: string;
  readonly outputs: WrittenConstraint[] = [];
  readonly inputs: WrittenConstraint[] = [];
  readonly clobbers: WrittenConstraint[] = [];
  readonly mentions: Mention[] = [];
  /** The text after the last mention. */
  readonly rest: string;
  /** It has no instructions, so it neither reads nor writes the registers that it names. */
  readonly isInert: boolean;
  readonly namesM0: boolean;
  readonly clobbersMemory: boolean;
  /** Its constraints must go through `chooseConstraints` first. */
  readonly hasChoices: boolean = false;
  /** The `Reg` codes of the AGPRs that it names. */
  readonly namedAgprs: number[] = [];

  constructor(text: string, constraints: string) {
    this.constraints = constraints;
    this.isInert = !INSTRUCTION.test(text);
    this.namesM0 = /\bm0\b/i.test(`${constraints} ${text}`);
    for (const written of constraints.split(",")) {
      const item = written.trim();
      if (item === "") continue;
      const bare = item.replace(/^(=&?|~|%)/, "");
      const constraint = parseConstraint(bare);
      const list = item[0] === "=" ? this.outputs : item[0] === "~" ? this.clobbers : this.inputs;
      list.push({ text: bare, constraint });
      this.hasChoices ||= leavesChoice(bare);
      for (let index = 0; constraint?.kind === "a" && index < constraint.dwords; index++)
        this.namedAgprs.push(constraint.register + index);
    }
    this.clobbersMemory = this.clobbers.some((clobber) => clobber.text === "{memory}");

    let end = 0;
    for (const match of text.matchAll(OPERAND)) {
      const [written, bare, braced, modifier = ""] = match;
      if (written === "$$") continue;
      this.mentions.push({ before: text.slice(end, match.index), written, operand: Number(bare ?? braced), modifier });
      end = match.index + written.length;
    }
    this.rest = text.slice(end);
  }
}

/** Macros repeat one statement hundreds of times, so each is read once. */
export function statementOf(known: Map<string, AsmStatement>, asm: InlineAsm): AsmStatement {
  const earlier = known.get(asm.text);
  if (earlier?.constraints === asm.constraints) return earlier;
  const statement = new AsmStatement(asm.text, asm.constraints);
  known.set(asm.text, statement);
  return statement;
}
