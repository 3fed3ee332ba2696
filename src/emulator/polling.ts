import { decode } from "../isa/decoder.ts";
import type { Instruction } from "../isa/instruction.ts";
import { canonicalName, OpcodeFlag } from "../isa/opcode.ts";
import { codeOf, dwordsOf, NONE, type Operand } from "../isa/operand.ts";
import type { Step } from "./step.ts";
import type { Wave } from "./wave.ts";

/** How far past a load the end of its loop is looked for, in bytes. */
const LONGEST_POLL = 256;

const covers = (result: Operand, register: Operand): boolean =>
  result !== NONE && codeOf(register) >= codeOf(result) && codeOf(register) < codeOf(result) + dwordsOf(result);

/** Whether a load of LDS waits for a flag: it is in a short loop that has no store and leaves its address alone. */
export function polls({ dispatch }: Wave, load: Step): boolean {
  const { image, target } = dispatch.kernel;
  const code = image.codeAt(load.address)!;
  const [address] = load.instruction.sources;
  const disturbs = ({ opcode, dst, paired }: Instruction): boolean =>
    (opcode.flags & OpcodeFlag.Store) !== 0 || covers(dst, address) || covers(paired?.dst ?? NONE, address);
  // Follows the code from the load, through the first branch that goes back to it or before it.
  let hasTurned = false;
  for (let at = load.address; Math.abs(at - load.address) < LONGEST_POLL && at >= code.start; ) {
    const decoded = decode(code.words, (at - code.start) >> 2, target);
    if (decoded === null || disturbs(decoded.instruction)) return false;
    const { opcode, immediate } = decoded.instruction;
    at += decoded.dwords * 4;
    const destination = at + ((immediate << 16) >> 16) * 4;
    if (!hasTurned && /^s_c?branch/.test(canonicalName(opcode.id)) && destination <= load.address) {
      [at, hasTurned] = [destination, true];
    }
    if (at === load.address) return true;
  }
  return false;
}
