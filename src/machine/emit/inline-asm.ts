// Puts operands into the text of inline assembly, and assembles it.

import { WavecError } from "../../error.ts";
import { CodeBlock, type Instruction } from "../../isa/instruction.ts";
import { codeOf, dwordsOf, isVgpr, type Operand, Reg, sgpr } from "../../isa/operand.ts";
import { printRegister } from "../../isa/syntax/operands.ts";
import { mapped } from "../../lists.ts";
import { assembleInline } from "../../object/index.ts";
import { Transfer } from "../memory-ops.ts";
import { Bank, type Constraints, type Inst, type MachineFunction, type Temp } from "../mir.ts";
import { S } from "../mnemonics.ts";
import { accessLane } from "./stack.ts";
import type { Writer } from "./writer.ts";

const constantText = ({ dwords, low, high }: Temp): string =>
  String(dwords === 1 ? low : (BigInt(high) << 32n) | BigInt(low >>> 0));

const BLANK_LINE = /^[ \t]*(;.*)?$/;
/** A vector ALU operation on operands and numbers, which names no register itself. */
const PLAIN_LINE = /^[ \t]*v_\w+[ \t]+\$\{\d+\}([ \t]*,[ \t]*(\$\{\d+\}|-?\d+|0x[\da-f]+))*[ \t]*(;.*)?$/i;

/** Each of these VGPRs fits wherever another does. */
const isInterchangeable = (value: Operand): boolean =>
  isVgpr(value) && dwordsOf(value) === 1 && codeOf(value) < Reg.V0 + 128;

/** The code of a text, and the operands that it was assembled with. */
interface Model {
  instructions: Instruction[];
  operands: Operand[];
}

function renamed({ instructions, operands }: Model, actual: readonly Operand[]): Instruction[] {
  const rename = (value: Operand): Operand =>
    isInterchangeable(value) ? (actual[operands.indexOf(value)] ?? value) : value;
  return mapped(instructions, (each) => each.withOperands(rename(each.dst), each.sources.map(rename)));
}

/** Macros repeat one statement hundreds of times. A plain one is assembled once for all its choices of VGPRs. */
export class InlineAssembler {
  private readonly fn: MachineFunction;
  /** By text, and then by what else than those choices tells statements apart. Null for a text that isn't plain. */
  private readonly models = new Map<string, Map<string, Model> | null>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  assemble(inst: Inst): CodeBlock[] {
    const { text, placed } = inst.data as Constraints;
    const block = new CodeBlock(0);
    if (BLANK_LINE.test(text)) return [block];
    const models = this.modelsOf(text);
    if (models === null) return assembleTemplate(this.fn, inst);

    const operands = placed.slice(0, inst.immediate).concat(inst.sources);
    let key = "";
    for (let index = 0; index < operands.length; index++) {
      const value = operands[index];
      const arg = index < inst.immediate ? undefined : inst.args[index - inst.immediate];
      if (arg?.bank === Bank.Constant) key += `c${constantText(arg)}`;
      else key += isInterchangeable(value) ? `v${operands.indexOf(value)}` : `r${value}`;
    }
    const model = models.get(key) ?? { instructions: assembleTemplate(this.fn, inst)[0].instructions, operands };
    models.set(key, model);
    block.instructions = renamed(model, operands);
    return [block];
  }

  private modelsOf(text: string): Map<string, Model> | null {
    let models = this.models.get(text);
    if (models === undefined) {
      models = text.split("\n").every((line) => PLAIN_LINE.test(line) || BLANK_LINE.test(line)) ? new Map() : null;
      this.models.set(text, models);
    }
    return models;
  }
}

export function lendRegisters(w: Writer, { data, sources }: Inst): void {
  for (const { code, input, slot } of (data as Constraints).loans) {
    if (slot >= 0) accessLane(w, Transfer.Store, sgpr(code), slot);
    if (input >= 0) w.put(S.mov_b32, sgpr(code), [sources[input]]);
  }
}

export function reclaimRegisters(w: Writer, { data }: Inst): void {
  const { loans, placed } = data as Constraints;
  for (const { code, output, slot } of loans) {
    if (output >= 0) w.put(S.mov_b32, placed[output], [sgpr(code)]);
    if (slot >= 0) accessLane(w, Transfer.Load, sgpr(code), slot);
  }
}

function assembleTemplate(fn: MachineFunction, inst: Inst): CodeBlock[] {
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
