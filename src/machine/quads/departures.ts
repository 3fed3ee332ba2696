// Whether lanes that computed a value may be missing where it is used.
import { type Block as IrBlock, LaneLoss } from "../../ir/body.ts";
import type { MachineFunction, Station } from "../mir.ts";

/** The last block that can run between `from` and a visit to `to`, without passing `from` again. */
function lastBetween(from: IrBlock | null, to: IrBlock): number {
  let last = to.index - 1;
  for (let cycle = to.cycle; cycle !== null && (from === null || !cycle.contains(from)); cycle = cycle.parent) {
    last = cycle.last.index;
  }
  return last;
}

/** `to` runs in one pass of a waterfall loop, and `from` before the pass's lanes are chosen. */
function entersPass(from: IrBlock | null, to: IrBlock): boolean {
  for (let { cycle } = to; cycle !== null; cycle = cycle.parent) {
    if (cycle.isWaterfall && (from === null || from.index <= cycle.header.index)) return true;
  }
  return false;
}

export class Departures {
  private readonly stations: Station[];
  /** For each block, how many blocks before it end in a kill. */
  private readonly killsBefore: number[] = [0];

  constructor({ stations }: MachineFunction) {
    this.stations = stations;
    for (const { source } of stations) {
      this.killsBefore.push(this.killsBefore[source.index] + Number(source.loss === LaneLoss.Kill));
    }
  }

  /** Lanes may wait elsewhere while the block runs. */
  othersWait(block: IrBlock): boolean {
    const { waiting } = this.stations[block.index];
    return (waiting.length > 0 && waiting[waiting.length - 1] > block.index) || entersPass(null, block);
  }

  followsKill(block: IrBlock): boolean {
    return this.killsBefore[lastBetween(null, block) + 1] > 0;
  }

  /** Some lanes that ran `from` may have parked or been killed when `to`, which it dominates, runs. */
  between(from: IrBlock, to: IrBlock): boolean {
    if (from === to) return false;
    if (entersPass(from, to)) return true;
    const last = lastBetween(from, to);
    if (this.killsBefore[last + 1] > this.killsBefore[from.index]) return true;
    const parksHere = (pred: IrBlock): boolean => pred.index <= last && from.dominates(pred);
    const { waiting } = this.stations[to.index];
    return waiting.some((index) => index > to.index && this.stations[index].source.preds.some(parksHere));
  }

  /** The nearest dominator of `to` that all the lanes of `from` still run together. */
  lastTogether(from: IrBlock, to: IrBlock): IrBlock {
    let block = to;
    while (this.between(from, block)) block = block.dominator!;
    return block;
  }
}
