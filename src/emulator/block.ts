import { WavecError } from "../error.ts";
import { decode } from "../isa/decoder.ts";
import { Instruction } from "../isa/instruction.ts";
import { mnemonic } from "../isa/opcode.ts";
import { NONE } from "../isa/operand.ts";
import type { Target } from "../isa/target.ts";
import { applyVgprBanks } from "../isa/vgpr-banks.ts";
import { listOf } from "../lists.ts";
import { hex } from "../numbers.ts";
import { bind } from "./bind/index.ts";
import { Site } from "./bind/site.ts";
import { nextRecord } from "./core/records.ts";
import { costOf } from "./costs.ts";
import type { Kernel } from "./kernel.ts";
import { Places } from "./places.ts";

/** Waves switch only between blocks, so none is long. */
const MAX_INSTRUCTIONS = 256;

/** Stands in for the epilog that a driver appends to a shader. */
function endOfProgram(target: Target): { instruction: Instruction; dwords: number } {
  return { instruction: new Instruction(target.opcode(mnemonic("s_endpgm"))!, NONE, []), dwords: 1 };
}

/** Instructions that run one after another in one mode, ready to run. Only the last can jump, stop or change the mode. */
export class Block {
  readonly address: number;
  readonly mode: number;
  /** The address after it. */
  end: number;
  readonly instructions: Instruction[] = listOf();
  readonly addresses: number[] = [];
  /** Where its records start and end. */
  readonly firstRecord = nextRecord();
  endOfRecords = 0;
  /** While it is filled: the place of the mask whose quads are listed at its end, or -1. */
  listed = -1;
  /** The core may go on to the next block, since no step stops the wave or changes its mode. */
  canChain = true;
  /** Its instructions, but for waits, nops and hints. */
  work = 0;
  /** Without stalls or a taken branch. */
  cycles = 0;

  constructor(address: number, mode: number) {
    this.address = address;
    this.mode = mode;
    this.end = address;
  }

  get last(): { instruction: Instruction; address: number } {
    return { instruction: this.instructions.at(-1)!, address: this.addresses.at(-1)! };
  }

  fill(kernel: Kernel): this {
    const { target, image } = kernel;
    const { joins } = image.survey(target);
    const code = image.codeAt(this.address);
    for (let ended = false; !ended && this.instructions.length < MAX_INSTRUCTIONS; ) {
      const address = this.end;
      const decoded =
        address === kernel.epilog
          ? endOfProgram(target)
          : code && address < code.end
            ? decode(code.words, (address - code.start) >> 2, target)
            : null;
      if (decoded === null && this.instructions.length > 0) break;
      if (decoded === null) {
        const problem = code && address < code.end ? `no instruction of ${target.chip.name}` : "outside the code";
        const place = new Places(image).describe(address);
        throw new WavecError(`execution reaches ${hex(address)} (${place}), which is ${problem}`);
      }
      const { instruction, dwords } = decoded;
      applyVgprBanks(instruction, this.mode, target);
      this.end += dwords * 4;
      this.instructions.push(instruction);
      this.addresses.push(address);
      const site = new Site(kernel, instruction, address, this);
      bind(site);
      const { cycles, isWork } = costOf(instruction, target.generation);
      this.cycles += cycles;
      if (isWork) this.work++;
      ended = site.endsBlock || joins.has(this.end);
    }
    this.endOfRecords = nextRecord();
    return this;
  }
}
