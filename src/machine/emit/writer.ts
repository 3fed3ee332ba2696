// Appends final instructions to a list.

import { inlineConstant, is16Bit } from "../../isa/constants.ts";
import { pickEncoding } from "../../isa/encoder.ts";
import { Instruction } from "../../isa/instruction.ts";
import { DataType, Kind, type Mnemonic } from "../../isa/opcode.ts";
import { NONE, type Operand, operand, Reg, sgpr } from "../../isa/operand.ts";
import { printInstruction } from "../../isa/printer.ts";
import type { Target } from "../../isa/target.ts";
import { listOf } from "../../lists.ts";
import type { Frame } from "../frame.ts";
import type { MachineFunction } from "../mir.ts";
import { type MaskOps, S } from "../mnemonics.ts";

export const LITERAL = operand(Reg.Literal);

export class Writer {
  readonly fn: MachineFunction;
  readonly target: Target;
  readonly frame: Frame;
  readonly ops: MaskOps;
  readonly exec: Operand;
  out: Instruction[] = listOf();
  usesSpare = false;
  /** The offset in the frame that the first spare SGPR still holds the address of, or -1. */
  spareOffset = -1;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.target = fn.target;
    this.frame = fn.frame;
    this.ops = fn.maskOps;
    this.exec = operand(Reg.ExecLo, fn.target.maskDwords);
  }

  get last(): Instruction | undefined {
    return this.out[this.out.length - 1];
  }

  /** SGPRs that hold nothing from one machine SSA instruction to the next. */
  spare(dwords = 1): Operand {
    this.usesSpare = true;
    this.spareOffset = -1;
    return sgpr(this.frame.spare, dwords);
  }

  put(id: Mnemonic, dst: Operand, sources: Operand[]): Instruction {
    return this.push(new Instruction(this.target.opcode(id)!, dst, sources));
  }

  /** As `put`, with a 32-bit constant in place of the source that is `NONE`. */
  putWith(id: Mnemonic, dst: Operand, sources: Operand[], bits: number): Instruction {
    const instruction = new Instruction(this.target.opcode(id)!, dst, sources);
    this.setConstant(instruction, sources.indexOf(NONE), bits, bits >> 31);
    return this.push(instruction);
  }

  push(instruction: Instruction): Instruction {
    if (!pickEncoding(instruction, this.target)) {
      const message = `${this.target.chip.name} has no encoding for ${printInstruction(instruction, this.target)}`;
      throw this.fn.error(message, instruction.position >= 0 ? instruction.position : undefined);
    }
    this.out.push(instruction);
    return instruction;
  }

  setConstant(instruction: Instruction, slot: number, low: number, high: number): void {
    const { type, dwords, implied, kinds } = instruction.opcode.sources[slot]!;
    const mayBeInline = implied !== "literal" && (kinds & Kind.Constant) !== 0;
    const code = mayBeInline ? inlineConstant(type, low, high, this.target) : -1;
    instruction.sources[slot] = operand(code >= 0 ? code : Reg.Literal, Math.max(dwords, 1));
    if (code < 0) instruction.literal = (type === DataType.F64 ? high : is16Bit(type) ? low & 0xffff : low) | 0;
  }

  /** A scalar move. Two in a row become one where they make a 64-bit move. */
  moveScalar(to: number, source: Operand, bits = 0): void {
    const { last } = this;
    const code = source === NONE ? inlineConstant(DataType.B32, bits, 0, this.target) : source & 0xfff;
    if (last?.opcode.id === S.mov_b32 && (last.dst ^ sgpr(to)) === 1 && to <= Reg.VccHi) {
      const lastCode = last.sources[0] & 0xfff;
      const [low, high] = to & 1 ? [lastCode, code] : [code, lastCode];
      if (isWidening(low, high)) {
        this.out.pop();
        this.put(S.mov_b64, sgpr(to & ~1, 2), [operand(low, 2)]);
        return;
      }
    }
    if (source !== NONE) this.put(S.mov_b32, sgpr(to), [source]);
    else if (code < 0 && bits === (bits << 16) >> 16) this.put(S.movk_i32, sgpr(to), []).immediate = bits & 0xffff;
    else this.putWith(S.mov_b32, sgpr(to), [NONE], bits);
  }
}

const MINUS_ONE = 193;

/** Whether one 64-bit operand with the code `low` has these two halves. */
function isWidening(low: number, high: number): boolean {
  if (low >= 0 && low < Reg.VccHi) return low % 2 === 0 && high === low + 1;
  if (low >= Reg.Zero && low < MINUS_ONE) return high === Reg.Zero;
  return low >= MINUS_ONE && low < MINUS_ONE + 16 && high === MINUS_ONE;
}
