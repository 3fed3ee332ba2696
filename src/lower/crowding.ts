// Refuses a function that is far past the limit on live registers, before selection spends seconds on it.
import type { Body } from "../ir/body.ts";
import { MAX_LIVE_ENTRIES, tooManyLive } from "../ir/limits.ts";

/** Selection folds some values away, so only a count this far past the limit settles the matter. */
const CERTAINLY_TOO_MANY = 4 * MAX_LIVE_ENTRIES;

/** A value is live into each dominator of a use that lies below its definition. */
export function refuseCrowded({ blocks, valueCount, symbol, source }: Body): void {
  if (blocks.length * valueCount <= CERTAINLY_TOO_MANY) return;
  const depths = new Int32Array(blocks.length);
  const spans = new Int32Array(valueCount);
  let entries = 0;
  for (const { index, dominator, values } of blocks) {
    if (dominator !== null) depths[index] = depths[dominator.index] + 1;
    for (const { args } of values) {
      for (const { id, block } of args) {
        if (block === null) continue;
        const span = depths[index] - depths[block.index];
        if (span <= spans[id]) continue;
        entries += span - spans[id];
        spans[id] = span;
      }
    }
  }
  if (entries > CERTAINLY_TOO_MANY) throw source.error(symbol.position, tooManyLive(blocks.length));
}
