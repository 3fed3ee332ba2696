import type { CodeBlock, Instruction } from "./instruction.ts";
import type { Target } from "./target.ts";

export function printInstruction(inst: Instruction, _target: Target, _labelOf?: (block: CodeBlock) => string): string {
  return inst.opcode.name;
}
