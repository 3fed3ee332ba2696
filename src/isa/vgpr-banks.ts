// gfx1250 has 1,024 VGPRs: the mode register holds the top two bits of each operand's number.
import { Feature } from "./chips.ts";
import type { Instruction } from "./instruction.ts";
import { MODE } from "./mode.ts";
import { Format, OpcodeFlag } from "./opcode.ts";
import { isVgpr, type Operand } from "./operand.ts";
import type { Target } from "./target.ts";

const DST = 0;

/** Which of the four banks, the destination's first, each source slot uses, where that isn't their order. */
const SLOT_BANKS: Partial<Record<Format, readonly number[]>> = {
  [Format.Flat]: [1, 0, 2],
  [Format.Global]: [1, 0, 2],
  [Format.Scratch]: [1, 0, 2],
  [Format.Mubuf]: [1, 0, 0, DST],
  [Format.Mtbuf]: [1, 0, 0, DST],
};

/** Rewrites a freshly decoded instruction to name the registers that it reaches in this mode. */
export function applyVgprBanks(instruction: Instruction, mode: number, target: Target): void {
  const banks = MODE.vgprBanks.get(mode);
  if (banks === 0 || !target.has(Feature.VgprMsb)) return;
  const raise = (value: Operand, bank: number): Operand =>
    isVgpr(value) ? value + ((banks >> (2 * bank)) & 3) * 256 : value;
  const { opcode, sources, paired } = instruction;
  instruction.sources = sources.map((value, slot) => {
    const isTied = opcode.flags & OpcodeFlag.TiedDestination && slot === sources.length - 1;
    return raise(value, isTied ? DST : (SLOT_BANKS[opcode.format]?.[slot] ?? slot + 1));
  });
  instruction.dst = raise(instruction.dst, DST);
  if (paired !== null) applyVgprBanks(paired, mode, target);
}
