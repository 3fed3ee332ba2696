import { Feature } from "../isa/chips.ts";
import { DEPCTR_NO_WAIT } from "../isa/controls.ts";
import { encodedDwords } from "../isa/encoder.ts";
import { Instruction } from "../isa/instruction.ts";
import { type Mnemonic, mnemonic, OpcodeFlag } from "../isa/opcode.ts";
import { NONE, type Operand, operand, Reg, sgpr } from "../isa/operand.ts";
import type { Target } from "../isa/target.ts";

const S_ADDC = mnemonic("s_addc_u32");
const S_BITCMP1 = mnemonic("s_bitcmp1_b32");
const S_BITSET0 = mnemonic("s_bitset0_b32");
const S_BRANCH = mnemonic("s_branch");
const S_GETPC = mnemonic("s_getpc_b64");
const S_SETPC = mnemonic("s_setpc_b64");
const S_WAIT_ALU = mnemonic("s_waitcnt_depctr");
const S_WAIT_XCNT = mnemonic("s_wait_xcnt");

const ZERO = operand(Reg.Zero);
const MINUS_ONE = operand(193);
const WAIT_FOR_VMEM_SOURCES = DEPCTR_NO_WAIT & ~0x1c;
const WAIT_FOR_SALU_RESULTS = DEPCTR_NO_WAIT & ~1;

export function withImmediate(target: Target, id: Mnemonic, immediate: number): Instruction {
  const instruction = new Instruction(target.opcode(id)!, NONE, []);
  instruction.immediate = immediate;
  return instruction;
}

export interface LongBranch {
  instructions: Instruction[];
  /** The one whose literal is to be the distance in bytes from `origin` to the target. */
  adder: Instruction;
  /** In dwords before `adder`. */
  origin: number;
}

/**
 * What stands for a branch that 16 bits can't reach. SCC survives it: the first addition carries it into the
 * address's lowest bit, from where it is read back.
 */
export function longBranch(branch: Instruction, forward: boolean, spareSgprs: number, target: Target): LongBranch {
  const make = (id: Mnemonic, dst: Operand, ...sources: Operand[]): Instruction =>
    new Instruction(target.opcode(id)!, dst, sources);
  const [low, high, pair] = [sgpr(spareSgprs), sgpr(spareSgprs + 1), sgpr(spareSgprs, 2)];

  // Memory operations in flight may still have to read the spare registers.
  const before: Instruction[] = [];
  if (target.has(Feature.VmemToScalarWriteHazard))
    before.push(withImmediate(target, S_WAIT_ALU, WAIT_FOR_VMEM_SOURCES));
  if (target.has(Feature.TranslationCounter)) before.push(withImmediate(target, S_WAIT_XCNT, 0));
  // From gfx11 on, a scalar write to a register that a vector instruction has read must be waited for.
  const settle = target.generation >= 11 ? [withImmediate(target, S_WAIT_ALU, WAIT_FOR_SALU_RESULTS)] : [];

  const adder = make(S_ADDC, low, low, operand(Reg.Literal));
  // Any value that is no inline constant, until layout knows the distance.
  adder.literal = 1 << 30;
  const jump = [
    ...before,
    make(S_GETPC, pair),
    ...settle,
    adder,
    make(S_ADDC, high, high, forward ? ZERO : MINUS_ONE),
    ...settle,
    make(S_BITCMP1, NONE, low, ZERO),
    make(S_BITSET0, low, ZERO, low),
    ...settle,
    make(S_SETPC, NONE, pair),
  ];
  const origin = settle.length;
  if (branch.opcode.flags & OpcodeFlag.NoFallThrough) return { instructions: jump, adder, origin };

  const taken = new Instruction(branch.opcode, branch.dst, branch.sources);
  taken.immediate = 1;
  const length = jump.reduce((dwords, instruction) => dwords + encodedDwords(instruction, target), 0);
  return { instructions: [taken, withImmediate(target, S_BRANCH, length), ...jump], adder, origin };
}
