import { DEPCTR_NO_WAIT } from "../controls.ts";
import { Instruction } from "../instruction.ts";
import { mnemonic } from "../opcode.ts";
import { codeOf, operand, Reg } from "../operand.ts";
import type { Target } from "../target.ts";
import { Counter, controlInstruction, Wait } from "./counters.ts";
import { Fix } from "./hazard-rule.ts";
import type { HazardRule } from "./hazards.ts";

const S_NOP = mnemonic("s_nop");
const V_NOP = mnemonic("v_nop");
const S_WAITCNT_DEPCTR = mnemonic("s_waitcnt_depctr");
const S_MOV_B32 = mnemonic("s_mov_b32");
const S_MOV_B64 = mnemonic("s_mov_b64");
const V_MOV_B32 = mnemonic("v_mov_b32");

/** Every chip takes this many wait states in one `s_nop`. */
const LONGEST_NOP = 8;

/** `s_waitcnt_depctr` that drains the fields whose bits are set in `fields`. */
export const aluWait = (target: Target, fields: number): Instruction =>
  controlInstruction(target, S_WAITCNT_DEPCTR, DEPCTR_NO_WAIT & ~fields);

/** Appends what ends a hazard of `rule` before `second`, which is `shortfall` too close. */
export function fixInstructions(
  rule: HazardRule,
  shortfall: number,
  second: Instruction,
  target: Target,
  out: Instruction[],
): void {
  switch (rule.fix) {
    case Fix.Nops:
      for (let left = shortfall; left > 0; left -= LONGEST_NOP) {
        out.push(controlInstruction(target, S_NOP, Math.min(left, LONGEST_NOP) - 1));
      }
      break;
    case Fix.VectorNops:
      for (let left = shortfall; left > 0; left--) out.push(controlInstruction(target, V_NOP, 0));
      break;
    case Fix.AluWait:
    case Fix.OwnWait:
      out.push(aluWait(target, rule.depctr));
      break;
    case Fix.VectorMove: {
      // The permute's source is about to be read anyway, so no load is on its way there.
      const register = operand(codeOf(second.sources[0]));
      out.push(new Instruction(target.opcode(V_MOV_B32)!, register, [register]));
      break;
    }
    case Fix.ScalarMove:
      out.push(new Instruction(target.opcode(S_MOV_B32)!, operand(Reg.Null), [operand(Reg.Zero)]));
      break;
    case Fix.StoreWait:
      new Wait().require(Counter.Store, 0).emit(target, out);
      break;
    case Fix.RewriteVcc:
      out.push(new Instruction(target.opcode(S_MOV_B64)!, operand(Reg.VccLo, 2), [operand(Reg.VccLo, 2)]));
      break;
  }
}
