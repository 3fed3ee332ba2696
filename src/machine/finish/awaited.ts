// Lets most vector ALU operations pass the search for waits without a footprint.
import type { Instruction } from "../../isa/instruction.ts";
import { OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, type Operand, Reg } from "../../isa/operand.ts";
import { digestOf } from "../../isa/sync/footprint.ts";
import type { InFlight } from "../../isa/sync/in-flight.ts";
import { Kind } from "../../isa/sync/kinds.ts";

const UNNAMED_OPERANDS =
  OpcodeFlag.ReadsM0 | OpcodeFlag.WritesM0 | OpcodeFlag.ReadsScc | OpcodeFlag.WritesScc | OpcodeFlag.WritesExec;

/** Digests of the registers that memory operations in flight are using. */
export class AwaitedRegisters {
  private scalars = 0;
  private vectors = 0;

  update({ pending }: InFlight): void {
    this.scalars = this.vectors = 0;
    for (let i = 0; i < pending.length; i++) {
      const { from, digest } = pending[i];
      if (from < 2 * Reg.V0) this.scalars |= digest;
      else this.vectors |= digest;
    }
  }

  /** False if the instruction surely waits for none of them. */
  mayDelay(instruction: Instruction, kinds: number): boolean {
    const { opcode, sources, dst, sdst, paired } = instruction;
    if ((kinds & (Kind.Valu | Kind.Indexed)) !== Kind.Valu || opcode.flags & UNNAMED_OPERANDS) return true;
    for (let slot = 0; slot < sources.length; slot++) if (this.mayHold(sources[slot])) return true;
    return this.mayHold(dst) || this.mayHold(sdst) || (paired !== null && this.mayDelay(paired, kinds));
  }

  private mayHold(value: Operand): boolean {
    const code = codeOf(value);
    const awaited = code >= Reg.V0 ? this.vectors : code < Reg.Zero ? this.scalars : 0;
    return (awaited & digestOf(2 * code, 2 * (code + dwordsOf(value)))) !== 0;
  }
}
