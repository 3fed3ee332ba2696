import type { Instruction } from "../isa/instruction.ts";
import { printInstruction } from "../isa/printer.ts";
import type { Dispatch } from "./dispatch.ts";
import type { Place } from "./places.ts";
import { listLanes } from "./transfer.ts";
import type { Wave } from "./wave.ts";

/** An instruction that ran. */
export interface ProfileRow extends Place {
  text: string;
  /** How often a wave ran it. */
  count: number;
  /** The lanes that were on as it started, summed over those times. */
  lanes: number;
}

export class Profile {
  private readonly tallies = new Map<number, { instruction: Instruction; count: number; lanes: number }>();

  /** Comes before the instruction runs. */
  count(wave: Wave, instruction: Instruction, address: number): void {
    const tally = this.tallies.get(address) ?? { instruction, count: 0, lanes: 0 };
    if (tally.count++ === 0) this.tallies.set(address, tally);
    tally.lanes += listLanes(wave);
  }

  /** In the order of the code. */
  rows({ places, kernel }: Dispatch): ProfileRow[] {
    return [...this.tallies]
      .sort(([a], [b]) => a - b)
      .map(([address, { instruction, count, lanes }]) => {
        return { ...places.at(address), text: printInstruction(instruction, kernel.target), count, lanes };
      });
  }
}
