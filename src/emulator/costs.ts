// The cost model: what instructions take, and when memory answers.
import { Message } from "../isa/controls.ts";
import type { Instruction } from "../isa/instruction.ts";
import { canonicalName, mnemonic, type Opcode, OpcodeFlag } from "../isa/opcode.ts";
import { Kind, kindsOf } from "../isa/sync/index.ts";

export const TAKEN_BRANCH_CYCLES = 8;
const SLOW_CYCLES = 4;

export function latencyOf(opcode: Opcode): number {
  const kinds = kindsOf(opcode);
  return kinds & Kind.Vmem ? 320 : kinds & Kind.Ds ? 32 : 40;
}

const HINT = /^s_(delay_alu|clause|code_end)$|prefetch/;
const IDLE = /^(s_wait|s_nop|v_nop)/;
const MULTIPLY = /^v_(mul_(lo|hi)_[iu]32|mad_(nc_)?[iu]64_[iu]32|mad_u32|mul_u64)$/;

export interface Cost {
  readonly cycles: number;
  /** Whether it counts as an executed instruction. */
  readonly isWork: boolean;
}

const FREE: Cost = { cycles: 0, isWork: false };
const [S_NOP, S_SENDMSG] = [mnemonic("s_nop"), mnemonic("s_sendmsg")];
const costs = new Map<Opcode, Cost>();

function costOfOpcode(opcode: Opcode): Cost {
  const name = canonicalName(opcode.id);
  if (HINT.test(name)) return FREE;
  const isHeavy = (opcode.flags & (OpcodeFlag.Transcendental | OpcodeFlag.Double)) !== 0 || MULTIPLY.test(name);
  return { cycles: isHeavy && kindsOf(opcode) & Kind.Valu ? SLOW_CYCLES : 1, isWork: !IDLE.test(name) };
}

export function costOf({ opcode, immediate, paired }: Instruction, generation: number): Cost {
  if (opcode.id === S_NOP) return { cycles: (immediate & 0xffff) + 1, isWork: false };
  if (opcode.id === S_SENDMSG && generation >= 11 && immediate === Message.DeallocVgprs) return FREE;
  let cost = costs.get(opcode);
  if (cost === undefined) {
    cost = costOfOpcode(opcode);
    costs.set(opcode, cost);
  }
  const second = paired && costOf(paired, generation);
  return second && second.cycles > cost.cycles ? second : cost;
}
