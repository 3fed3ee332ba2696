// A quick look at all of a kernel's code before any is decoded. Each dword counts as the start of an instruction, since
// a jump may land there, so this finds more than there is but never less.
import { decode, marksDpp, patternOf, peekOpcode } from "../isa/decoder.ts";
import { Encoding } from "../isa/instruction.ts";
import { Format, type Opcode, OpcodeFlag } from "../isa/opcode.ts";
import { Kind, kindsOf } from "../isa/sync/index.ts";
import type { Target } from "../isa/target.ts";

/** Most code has none of these, and their hazards start at nearly every vector instruction. */
const RARE_KINDS = Kind.LdsDirect | Kind.Matrix | Kind.Dpp;

export class Survey {
  /** The `Kind`s that the code may have. */
  kinds = ~RARE_KINDS;
  /** Where a branch may go. Blocks end there, so that no instruction is in two. */
  readonly joins = new Set<number>();

  add(words: Int32Array, start: number, target: Target): void {
    const control = patternOf(Format.Sopp, target);
    const packed = patternOf(Format.Vop3p, target);
    const direct = patternOf(Format.LdsDirect, target);
    for (let at = 0; at < words.length; at++) {
      const word = words[at];
      if (marksDpp(word & 0x1ff) && (isDpp(words, at, target) || isDpp(words, at - 1, target))) this.kinds |= Kind.Dpp;
      // Padding repeats one dword.
      const isControl = (word & control.mask) === control.bits && (at === 0 || word !== words[at - 1]);
      if (isControl || (word & packed.mask) === packed.bits || (word & direct.mask) === direct.bits)
        this.note(peekOpcode(words, at, target), start + 4 * (at + 1 + ((word << 16) >> 16)));
    }
  }

  private note(opcode: Opcode | null, destination: number): void {
    if (opcode === null) return;
    this.kinds |= kindsOf(opcode);
    if (opcode.flags & OpcodeFlag.Branch) this.joins.add(destination);
  }
}

function isDpp(words: Int32Array, at: number, target: Target): boolean {
  const decoded = at < 0 ? null : decode(words, at, target);
  return decoded !== null && decoded.instruction.encoding >= Encoding.Dpp16;
}
