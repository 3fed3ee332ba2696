import type { Block } from "../ir/body.ts";
import { IntTable } from "./int-table.ts";

/** A depth-first spanning tree. Its nodes are preorder numbers. Its tables last until the next search. */
export interface SpanningTree {
  /** The reachable blocks, by node. */
  blocks: Block[];
  /** By block index; -1 for an unreachable block. */
  nodeOf: Int32Array;
  parent: Int32Array;
  /** One past the node's last descendant. */
  end: Int32Array;
}

const nodes = new IntTable();
const parents = new IntTable();
const ends = new IntTable();
const remaining = new IntTable();

/** Visits the last successor first, as LLVM does when it picks the headers of irreducible cycles. */
export function searchDepthFirst(all: readonly Block[]): SpanningTree {
  const nodeOf = nodes.filled(all.length, -1);
  const parent = parents.sized(all.length);
  const end = ends.sized(all.length);
  const left = remaining.sized(all.length);
  const blocks = [all[0]];
  nodeOf[0] = 0;
  parent[0] = -1;
  left[0] = all[0].succs.length;
  for (let node = 0; node >= 0; ) {
    if (left[node] === 0) {
      end[node] = blocks.length;
      node = parent[node];
      continue;
    }
    const next = blocks[node].succs[--left[node]];
    if (nodeOf[next.index] >= 0) continue;
    parent[blocks.length] = node;
    node = blocks.length;
    nodeOf[next.index] = node;
    left[node] = next.succs.length;
    blocks.push(next);
  }
  return { blocks, nodeOf, parent, end };
}
