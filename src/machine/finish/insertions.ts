import { encodedDwords } from "../../isa/encoder.ts";
import type { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { mnemonic } from "../../isa/opcode.ts";
import type { Target } from "../../isa/target.ts";

const S_GETPC = mnemonic("s_getpc_b64");

/**
 * Gives a block a new list of instructions, which has the old ones in their order. An address that is formed from
 * `s_getpc` counts the bytes since then in its addend, so that is corrected for what came or went in between.
 */
export function replaceInstructions(block: CodeBlock, instructions: Instruction[], target: Target): void {
  const old = block.instructions;
  if (instructions === old) return;
  block.instructions = instructions;
  for (let i = 0; i < instructions.length; i++) {
    if (instructions[i].reference === null) continue;
    shiftAddends(old, -1, target);
    shiftAddends(instructions, 1, target);
    return;
  }
}

function shiftAddends(instructions: Instruction[], sign: number, target: Target): void {
  let bytes = -1;
  for (const instruction of instructions) {
    const { reference } = instruction;
    if (bytes >= 0 && reference !== null && !reference.kind.startsWith("abs")) {
      const { symbol, kind, addend } = reference;
      instruction.reference = { symbol, kind, addend: addend + sign * bytes };
    }
    if (instruction.opcode.id === S_GETPC) bytes = 0;
    else if (bytes >= 0) bytes += 4 * encodedDwords(instruction, target);
  }
}
