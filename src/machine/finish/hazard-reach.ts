// Finds where a hazard could matter. Most never meet their second instruction, and so need no tracking.
import { IntTable } from "../../analysis/int-table.ts";
import { type CodeBlock, Encoding, type Instruction } from "../../isa/instruction.ts";
import { OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, Reg } from "../../isa/operand.ts";
import { Role } from "../../isa/sync/footprint.ts";
import { Link } from "../../isa/sync/hazard-rule.ts";
import { type HazardRule, ruleBit } from "../../isa/sync/hazards.ts";
import { Kind, kindsOf } from "../../isa/sync/kinds.ts";

/** A fix may be an ALU operation that the code had none of. */
const FIX_KINDS = Kind.Valu | Kind.Salu;

const kindTable = new IntTable();
const ruleTable = new IntTable();

function allKindsOf({ opcode, encoding, dst, target }: Instruction): number {
  let kinds = kindsOf(opcode);
  if (encoding >= Encoding.Dpp16) kinds |= Kind.Dpp;
  if (target !== null) kinds |= Kind.Branch;
  if (codeOf(dst) >> 1 === Reg.ExecLo >> 1 || opcode.flags & OpcodeFlag.WritesExec) kinds |= Kind.WritesExec;
  return kinds;
}

/** The kinds of instruction that an open hazard of `rule` has a bearing on. `next` is the rule after it. */
function kindsAffected(rule: HazardRule, next: HazardRule | undefined): number {
  const own = rule.second.kinds | Kind.Transfer;
  if (next === undefined || next.link === Link.None) return own;
  const writesExec = next.first.kinds === Kind.Salu && next.first.roles === Role.WriteExec;
  return own | (writesExec ? Kind.WritesExec : next.first.kinds);
}

export class HazardReach {
  /** The `Kind` bits of all instructions, block after block. */
  readonly kinds: Int32Array;
  /** By block: where it starts in `kinds`. */
  readonly starts: number[] = [0];
  readonly allKinds: number;
  /** By block: the kinds that may run after it. */
  private readonly kindsAfter: number[];
  /** By block: its own kinds. */
  private readonly kindsWithin: number[];

  constructor(blocks: readonly CodeBlock[]) {
    for (const { instructions, index } of blocks) this.starts.push(this.starts[index] + instructions.length);
    this.kinds = kindTable.sized(this.starts[blocks.length]);
    this.kindsAfter = this.starts.slice();
    this.kindsWithin = this.starts.slice();
    let later = FIX_KINDS;
    let earliestTarget = blocks.length;
    for (let index = blocks.length - 1; index >= 0; index--) {
      const { instructions } = blocks[index];
      let within = 0;
      for (let i = 0; i < instructions.length; i++) {
        const kinds = allKindsOf(instructions[i]);
        this.kinds[this.starts[index] + i] = kinds;
        within |= kinds;
        if (kinds & Kind.Branch) earliestTarget = Math.min(earliestTarget, instructions[i].target?.index ?? 0);
      }
      this.kindsAfter[index] = earliestTarget <= index ? -1 : later;
      this.kindsWithin[index] = within;
      later |= within;
    }
    this.allKinds = later;
  }

  /** For each of `kinds`, the `ruleBit`s of the hazards that it may start close enough to what they bear on. */
  rulesToStart(rules: readonly HazardRule[]): Int32Array {
    const { kinds, starts, kindsAfter, kindsWithin } = this;
    const toStart = ruleTable.filled(starts[starts.length - 1], 0);
    for (let number = 0; number < rules.length; number++) {
      const { first, distance, counts } = rules[number];
      const affected = kindsAffected(rules[number], rules.at(number + 1));
      const bit = ruleBit(number);
      for (let block = 0; block + 1 < starts.length; block++) {
        const goesOn = (kindsAfter[block] & affected) !== 0;
        if ((kindsWithin[block] & first.kinds) === 0 || (!goesOn && (kindsWithin[block] & affected) === 0)) continue;
        const restarts = goesOn ? affected | Kind.Branch : affected;
        let left = goesOn ? distance : 0;
        for (let at = starts[block + 1] - 1; at >= starts[block]; at--) {
          if (left > 0 && kinds[at] & first.kinds) toStart[at] |= bit;
          if (kinds[at] & restarts) left = distance;
          else if (kinds[at] & counts) left--;
        }
      }
    }
    return toStart;
  }
}
