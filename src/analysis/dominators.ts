import type { Body } from "../ir/body.ts";
import { searchDepthFirst } from "./depth-first.ts";
import { IntTable } from "./int-table.ts";

const tables = Array.from({ length: 7 }, () => new IntTable());

/**
 * Sets each block's `dominator` and tree interval, by Lengauer and Tarjan's method. `Block.index` must be right.
 * An unreachable block has no dominator, and dominates nothing.
 */
export function findDominators(body: Body): void {
  const { blocks, nodeOf, parent } = searchDepthFirst(body.blocks);
  const count = blocks.length;
  const semi = tables[0].sized(count);
  const ancestor = tables[1].sized(count);
  const best = tables[2].sized(count);
  const dominator = tables[3].sized(count);
  const bucket = tables[4].sized(count);
  const nextInBucket = tables[5].sized(count);
  const path = tables[6].sized(count);
  for (let node = 0; node < count; node++) {
    semi[node] = node;
    best[node] = node;
    ancestor[node] = -1;
    bucket[node] = -1;
  }

  for (let node = count - 1; node > 0; node--) {
    for (const pred of blocks[node].preds) {
      const from = nodeOf[pred.index];
      if (from >= 0) semi[node] = Math.min(semi[node], semi[lowestAbove(from, ancestor, best, semi, path)]);
    }
    nextInBucket[node] = bucket[semi[node]];
    bucket[semi[node]] = node;
    const above = parent[node];
    ancestor[node] = above;
    for (let waiting = bucket[above]; waiting >= 0; waiting = nextInBucket[waiting]) {
      const lowest = lowestAbove(waiting, ancestor, best, semi, path);
      dominator[waiting] = semi[lowest] < semi[waiting] ? lowest : above;
    }
    bucket[above] = -1;
  }
  for (let node = 1; node < count; node++) {
    if (dominator[node] !== semi[node]) dominator[node] = dominator[dominator[node]];
  }

  for (const block of body.blocks) {
    block.dominator = null;
    block.treeStart = 0;
    block.treeEnd = 0;
  }
  const size = tables[0].filled(count, 1);
  for (let node = count - 1; node > 0; node--) size[dominator[node]] += size[node];
  // Until a block's children are placed, its `treeEnd` is where the next one goes.
  blocks[0].treeEnd = 1;
  for (let node = 1; node < count; node++) {
    const block = blocks[node];
    const above = blocks[dominator[node]];
    block.dominator = above;
    block.treeStart = above.treeEnd;
    block.treeEnd = block.treeStart + 1;
    above.treeEnd += size[node];
  }
}

/** The node with the least semidominator on the linked path above `node`, which it compresses. */
function lowestAbove(node: number, ancestor: Int32Array, best: Int32Array, semi: Int32Array, path: Int32Array): number {
  if (ancestor[node] < 0) return node;
  let length = 0;
  for (let at = node; ancestor[ancestor[at]] >= 0; at = ancestor[at]) path[length++] = at;
  while (length > 0) {
    const at = path[--length];
    const above = ancestor[at];
    if (semi[best[above]] < semi[best[at]]) best[at] = best[above];
    ancestor[at] = ancestor[above];
  }
  return best[node];
}
