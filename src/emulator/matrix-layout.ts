// Where the elements of a dense matrix product lie in a wave's registers. An item is one element of a lane.
import { MFMA } from "../isa/controls.ts";
import type { Target } from "../isa/target.ts";

export interface MatrixLayout {
  /** The lanes whose items, side by side, are the row of A and the column of B for one item of the result. */
  factorLanes(lane: number, item: number): { a: number[]; b: number[] };
  readonly factorItems: number;
  readonly resultItems: number;
}

const range = (count: number, make: (index: number) => number): number[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** `size` is both sides of the result, and `depth` the length of a row of A. */
export function mfmaLayout(
  size: number,
  depth: number,
  factorItems: number,
  resultItems: number,
  height: number,
  control: number,
): MatrixLayout {
  const blocks = (resultItems * 64) / (size * size);
  const blocksPerItem = Math.ceil((64 * height) / (size * size));
  const groupsPerItem = 64 / blocksPerItem / size;
  const groups = size / (height * groupsPerItem);
  const span = 64 >> MFMA.cbsz.get(control);
  const fromA = (lane: number): number => ((lane % span) + span * MFMA.abid.get(control)) % 64;
  const pattern = MFMA.blgp.get(control);
  const fromB = (lane: number): number =>
    pattern >= 4 ? (lane % 16) + 16 * (pattern - 4) : [lane, lane % 32, (lane % 32) + 32, (lane + 16) % 64][pattern];
  return {
    factorItems,
    resultItems,
    factorLanes(lane, item) {
      const [laneGroup, itemGroup] = [Math.floor(lane / size), Math.floor(item / height)];
      const row = (item % height) + height * ((laneGroup % groupsPerItem) + groupsPerItem * (itemGroup % groups));
      const block = Math.floor(laneGroup / groupsPerItem) + blocksPerItem * Math.floor(itemGroup / groups);
      const start = (part: number): number => size * (block + blocks * part);
      return {
        a: range(depth / factorItems, (part) => fromA(start(part) + row)),
        b: range(depth / factorItems, (part) => fromB(start(part) + (lane % size))),
      };
    },
  };
}

/** The result is 16 by 16. On gfx11, each 16 lanes hold a copy of all of A and B. */
export function wmmaLayout(depth: number, factorItems: number, { generation, waveSize }: Target): MatrixLayout {
  return {
    factorItems,
    resultItems: 256 / waveSize,
    factorLanes(lane, item) {
      const group = lane >> 4;
      if (generation === 11) return { a: [group * 16 + item * (waveSize / 16) + group], b: [lane] };
      const row = item + 8 * (group & 1) + 4 * (group >> 1);
      return {
        a: range(depth / factorItems, (part) => 16 * part + row),
        b: range(depth / factorItems, (part) => 16 * part + (lane & 15)),
      };
    },
  };
}
