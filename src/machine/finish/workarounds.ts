// Faults and demands of single chips that change more than the distance between two instructions.
import { HardwareRegister, HWREG, packHwreg } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { Instruction } from "../../isa/instruction.ts";
import { Format, mnemonic } from "../../isa/opcode.ts";
import { codeOf, isVgpr, NONE, type Operand, operand, Reg, vgpr } from "../../isa/operand.ts";
import { controlInstruction } from "../../isa/sync/counters.ts";
import { aluWait } from "../../isa/sync/hazard-fixes.ts";
import { VM_VSRC } from "../../isa/sync/hazard-rule.ts";
import { Kind, kindsOf } from "../../isa/sync/kinds.ts";
import type { Target } from "../../isa/target.ts";
import { perTarget } from "./code.ts";
import type { FinishInput } from "./input.ts";
import { replaceInstructions } from "./insertions.ts";

const S_ENDPGM = mnemonic("s_endpgm");
const S_NOP = mnemonic("s_nop");
const S_SETPRIO = mnemonic("s_setprio");
const S_SETREG_IMM32 = mnemonic("s_setreg_imm32_b32");
const S_WAITCNT_EXPCNT = mnemonic("s_waitcnt_expcnt");
const V_NOP = mnemonic("v_nop");
const V_SWAP = mnemonic("v_swap_b32");
const DS_ASYNC_ARRIVE = mnemonic("ds_atomic_async_barrier_arrive_b64");
const SHIFTS_64 = ["v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64"].map(mnemonic);

/** gfx12's status and exception flags. */
const LATE_HARDWARE_REGISTERS = [2, 4, 17, 18];
const REPLAY_MODE_BIT = 25;
const NORMAL_PRIORITY = 2;

interface Workaround {
  readonly on: (target: Target) => boolean;
  /** What takes the place of `instructions[at]`, or null to leave it. */
  readonly replace: (instructions: Instruction[], at: number, code: FinishInput) => Instruction[] | null;
}

const WORKAROUNDS: readonly Workaround[] = [
  { on: (target) => target.has(Feature.Shift64HighRegisterBug), replace: moveShiftAmount },
  { on: (target) => target.has(Feature.RequiredExportPriority), replace: yieldAfterExports },
  { on: (target) => target.generation >= 12, replace: settleStatus },
  { on: (target) => target.has(Feature.VgprMsb), replace: isolateModeChangesAndArrivals },
];

const workaroundsOf = perTarget((target) => WORKAROUNDS.filter((workaround) => workaround.on(target)));

export function applyWorkarounds(code: FinishInput): void {
  const { blocks, target } = code;
  for (const { replace } of workaroundsOf(target)) {
    for (const block of blocks) {
      const { instructions } = block;
      let out: Instruction[] | null = null;
      for (let at = 0; at < instructions.length; at++) {
        const replacement = replace(instructions, at, code);
        if (replacement !== null) out ??= instructions.slice(0, at);
        if (replacement !== null) out!.push(...replacement);
        else out?.push(instructions[at]);
      }
      if (out !== null) replaceInstructions(block, out, target);
    }
  }
  if (!code.isKernel) return;
  if (target.has(Feature.RequiredExportPriority) && blocks.some((block) => block.instructions.some(isExport))) {
    blocks[0].instructions.unshift(controlInstruction(target, S_SETPRIO, NORMAL_PRIORITY));
  }
  if (target.has(Feature.TranslationCounter)) {
    // The waits on xcnt assume the mode in which a fault can replay several groups of accesses.
    const setMode = controlInstruction(target, S_SETREG_IMM32, packHwreg(HardwareRegister.Mode, REPLAY_MODE_BIT, 1));
    setMode.sources.push(operand(Reg.Literal));
    setMode.literal = 1;
    blocks[0].instructions.unshift(setMode);
  }
}

/** A 64-bit shift reads its amount as a pair, so it goes wrong where that is the last register that the wave has. */
function moveShiftAmount(
  instructions: Instruction[],
  at: number,
  { target, vgprs }: FinishInput,
): Instruction[] | null {
  const shift = instructions[at];
  if (!SHIFTS_64.includes(shift.opcode.id) || !isVgpr(shift.sources[0])) return null;
  const amount = codeOf(shift.sources[0]) - Reg.V0;
  if (amount % 8 !== 7 || amount + 1 < vgprs) return null;

  // Swap the last pair with one that the shift doesn't use.
  const pairOf = (value: Operand): number => (isVgpr(value) ? (codeOf(value) - Reg.V0) & ~1 : -1);
  const spare = [0, 2, 4].find((pair) => pair !== pairOf(shift.dst) && pair !== pairOf(shift.sources[1]))!;
  const moved = (value: Operand): Operand => (pairOf(value) === amount - 1 ? value - (amount - 1) + spare : value);
  shift.dst = moved(shift.dst);
  shift.sources = shift.sources.map(moved);
  const swap = (half: number): Instruction =>
    new Instruction(target.opcode(V_SWAP)!, vgpr(spare + half), [vgpr(amount - 1 + half), vgpr(spare + half)]);
  return [swap(0), swap(1), shift, swap(0), swap(1)];
}

const isExport = (instruction: Instruction | undefined): boolean => instruction?.opcode.format === Format.Export;

/** A wave must give way to others after its exports, or they can starve. */
function yieldAfterExports(instructions: Instruction[], at: number, { target }: FinishInput): Instruction[] | null {
  const next: Instruction | undefined = instructions[at + 1];
  if (!isExport(instructions[at]) || isExport(next)) return null;
  const lower = controlInstruction(target, S_SETPRIO, 0);
  const nops = [controlInstruction(target, S_NOP, 0), controlInstruction(target, S_NOP, 0)];
  if (next?.opcode.id === S_ENDPGM) return [instructions[at], lower, ...nops];
  const drain = new Instruction(target.opcode(S_WAITCNT_EXPCNT)!, NONE, [operand(Reg.Null)]);
  return [instructions[at], lower, drain, ...nops, controlInstruction(target, S_SETPRIO, NORMAL_PRIORITY)];
}

/** Status bits are up to date only once every ALU operation has finished. */
function settleStatus(instructions: Instruction[], at: number, { target }: FinishInput): Instruction[] | null {
  const instruction = instructions[at];
  if ((kindsOf(instruction.opcode) & Kind.GetReg) === 0) return null;
  const isLate = LATE_HARDWARE_REGISTERS.includes(HWREG.id.get(instruction.immediate));
  return isLate ? [aluWait(target, 0xffff), instruction] : null;
}

/** A change of mode can reach the two vector operations before it, and an arrival can pass its neighbours. */
function isolateModeChangesAndArrivals(
  instructions: Instruction[],
  at: number,
  { target }: FinishInput,
): Instruction[] | null {
  const instruction = instructions[at];
  if (instruction.opcode.id === DS_ASYNC_ARRIVE)
    return [aluWait(target, VM_VSRC), instruction, aluWait(target, VM_VSRC)];
  if ((kindsOf(instruction.opcode) & Kind.SetReg) === 0) return null;
  if (HWREG.id.get(instruction.immediate) !== HardwareRegister.Mode) return null;
  return [controlInstruction(target, V_NOP, 0), controlInstruction(target, V_NOP, 0), instruction];
}
