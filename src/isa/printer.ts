import { firstForm, missingForm } from "./encoder.ts";
import type { CodeBlock, Instruction } from "./instruction.ts";
import { Format } from "./opcode.ts";
import { syntaxOf } from "./syntax/index.ts";
import type { Target } from "./target.ts";

export { printSymbol } from "./syntax/numbers.ts";

/** The instruction as llvm-mc writes it. `labelOf` names a branch's `target`; without both, its offset is printed. */
export function printInstruction(inst: Instruction, target: Target, labelOf?: (block: CodeBlock) => string): string {
  const form = firstForm(inst);
  const text = printOne(inst, form, target, inst.target === null ? undefined : labelOf?.(inst.target));
  return inst.paired === null ? text : `${text} :: ${printOne(inst.paired, form + 1, target, undefined)}`;
}

/** llvm-mc leaves two spaces after a sampling operation with scattered addresses. */
const hasWideGap = ({ opcode, sources }: Instruction, target: Target): boolean =>
  sources.length > 4 && opcode.format === Format.Image && opcode.sources[1] !== null && target.generation < 12;

function printOne(inst: Instruction, form: number, target: Target, label: string | undefined): string {
  const { mnemonic, operands, options } = syntaxOf(inst.opcode, form, target) ?? missingForm(inst, form, target);
  let text = mnemonic;
  let separator = hasWideGap(inst, target) ? "  " : " ";
  for (let index = 0; index < operands.length; index++) {
    const operand = label !== undefined && index === operands.length - 1 ? label : operands[index].print(inst);
    if (operand === "") continue;
    text += separator + operand;
    separator = ", ";
  }
  let named = "";
  for (let index = 0; index < options.length; index++) named += options[index].print(inst);
  return named !== "" && operands.length === 0 && inst.opcode.traits.has("widegap") ? `${text} ${named}` : text + named;
}
