// Small questions that several finishing passes ask.
import type { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { OpcodeFlag } from "../../isa/opcode.ts";
import { NONE } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";

export const fallsThrough = ({ instructions }: CodeBlock): boolean =>
  instructions.length === 0 || (instructions[instructions.length - 1].opcode.flags & OpcodeFlag.NoFallThrough) === 0;

/** Of a `Kind.Transfer`: it saves an address to come back to. */
export const isCall = (instruction: Instruction): boolean => instruction.dst !== NONE;

/** Makes a target's tables and scratch objects once. */
export function perTarget<T>(make: (target: Target) => T): (target: Target) => T {
  const made = new Map<Target, T>();
  return (target) => {
    let value = made.get(target);
    if (value === undefined) {
      value = make(target);
      made.set(target, value);
    }
    return value;
  };
}
