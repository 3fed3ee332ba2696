// Puts operands into the text of inline assembly, and assembles it.

import { WavecError } from "../../error.ts";
import type { CodeBlock } from "../../isa/instruction.ts";
import { printRegister } from "../../isa/syntax/operands.ts";
import { assembleInline } from "../../object/index.ts";
import { Bank, type Constraints, type Inst, type MachineFunction, type Temp } from "../mir.ts";

const constantText = ({ dwords, low, high }: Temp): string =>
  String(dwords === 1 ? low : (BigInt(high) << 32n) | BigInt(low >>> 0));

export function assembleTemplate(fn: MachineFunction, inst: Inst): CodeBlock[] {
  const { text, position, placed } = inst.data as Constraints;
  const operands = [
    ...placed.slice(0, inst.immediate).map(printRegister),
    ...inst.args.map((arg, slot) =>
      arg.bank === Bank.Constant ? constantText(arg) : printRegister(inst.sources[slot]),
    ),
  ];
  const filled = text.replace(
    /\$(?:\$|\{:(\w+)\}|(\d+)|\{(\d+)(?::(\w))?\})/g,
    (whole, special, bare, braced, modifier) => {
      if (whole === "$$") return "$";
      if (special !== undefined) return special === "comment" ? ";" : special === "private" ? ".L" : String(position);
      const operand = operands[Number(bare ?? braced)];
      if (operand === undefined) throw fn.error(`inline assembly has no operand ${whole}`, position);
      return modifier === "n" ? `-(${operand})` : operand;
    },
  );
  try {
    return assembleInline(filled, fn.target);
  } catch (error) {
    if (!(error instanceof WavecError)) throw error;
    throw fn.error(`in inline assembly: ${error.message}: ${error.excerpt?.trim() ?? filled}`, position);
  }
}
