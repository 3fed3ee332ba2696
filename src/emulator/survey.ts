// A quick look at all of a kernel's code before any is decoded. Each dword counts as the start of an instruction, since
// a jump may land there, so this finds more than there is but never less.
import { decode, marksDpp, peekOpcode } from "../isa/decoder.ts";
import { Encoding } from "../isa/instruction.ts";
import { Format, OpcodeFlag } from "../isa/opcode.ts";
import { Kind, kindsOf } from "../isa/sync/index.ts";
import type { Target } from "../isa/target.ts";

const FORMATS = (1 << Format.Sopp) | (1 << Format.Vop3p) | (1 << Format.LdsDirect);

/** Most code has none of these, and their hazards start at nearly every vector instruction. */
const RARE_KINDS = Kind.LdsDirect | Kind.Matrix | Kind.Dpp;

export class Survey {
  /** The `Kind`s that the code may have. */
  kinds = ~RARE_KINDS;
  /** Where a branch may go. Blocks end there, so that no instruction is in two. */
  readonly joins = new Set<number>();

  add(words: Int32Array, start: number, target: Target): void {
    for (let at = 0; at < words.length; at++) {
      if (marksDpp(words[at] & 0x1ff) && (isDpp(words, at, target) || (at > 0 && isDpp(words, at - 1, target))))
        this.kinds |= Kind.Dpp;
      const opcode = peekOpcode(words, at, FORMATS, target);
      if (opcode === null) continue;
      this.kinds |= kindsOf(opcode);
      if (opcode.flags & OpcodeFlag.Branch) this.joins.add(start + 4 * (at + 1 + ((words[at] << 16) >> 16)));
    }
  }
}

function isDpp(words: Int32Array, at: number, target: Target): boolean {
  const decoded = decode(words, at, target);
  return decoded !== null && decoded.instruction.encoding >= Encoding.Dpp16;
}
