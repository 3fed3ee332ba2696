import { type Block, type Body, Cycle } from "../ir/body.ts";
import { MAX_NESTING } from "../ir/limits.ts";
import { Op } from "../ir/ops.ts";
import { listOf } from "../lists.ts";
import { type SpanningTree, searchDepthFirst } from "./depth-first.ts";
import { IntTable } from "./int-table.ts";

const NONE = -1;
/** The entry has no predecessors, so its node can stand for the level outside every cycle. */
const TOP = 0;

enum Kind {
  Plain,
  Header,
  IrreducibleHeader,
}

/** The cycle nest over the nodes of a spanning tree. Seen from outside, a header stands for its whole cycle. */
interface Nest {
  kind: Int32Array;
  /** The header of the cycle around the node; for a header, of the one around its own. */
  level: Int32Array;
  /** A node's outgoing edges are numbered from here. */
  firstEdge: Int32Array;
  /** What an edge holds back: its target, or the outermost cycle that it enters. NONE for a back edge. */
  holds: Int32Array;
  /** How many edges hold a node back. */
  waits: Int32Array;
}

const tables = Array.from({ length: 14 }, () => new IntTable());

/**
 * Finds the cycles and orders the blocks: each cycle is contiguous, and only edges to a header go backwards.
 * Drops unreachable blocks. The result depends on the edges alone, not on the order that the blocks had.
 */
export function orderBlocks(body: Body): void {
  const all = body.blocks;
  for (let i = 0; i < all.length; i++) all[i].index = i;
  const tree = searchDepthFirst(all);
  if (tree.blocks.length < all.length) dropUnreachable(all, tree);
  placeBlocks(body, tree, findNest(tree));
}

function dropUnreachable(all: readonly Block[], { blocks, nodeOf }: SpanningTree): void {
  const isLive = (block: Block): boolean => nodeOf[block.index] >= 0;
  for (const block of blocks) {
    const preds = block.preds;
    if (preds.every(isLive)) continue;
    for (const phi of block.phis) phi.args = phi.args.filter((_, i) => isLive(preds[i]));
    block.preds = preds.filter(isLive);
  }
  for (const block of all) {
    if (isLive(block)) continue;
    block.treeStart = 0;
    block.treeEnd = 0;
  }
}

/** Havlak's method: from the innermost header outwards, collapse all that reaches a back edge into the header. */
function findNest({ blocks, nodeOf, end }: SpanningTree): Nest {
  const count = blocks.length;
  const kind = tables[0].filled(count, Kind.Plain);
  const level = tables[1].filled(count, TOP);
  const waits = tables[2].filled(count, 0);
  const firstEdge = tables[3].sized(count);
  const collapsed = tables[4].sized(count);
  const work = tables[5].sized(count);
  // Each node heads a list of its back edges and one of the other edges into it.
  const backEdges = tables[6].filled(count, NONE);
  const inEdges = tables[7].filled(count, NONE);
  let edgeCount = 0;
  for (let node = 0; node < count; node++) {
    collapsed[node] = node;
    firstEdge[node] = edgeCount;
    edgeCount += blocks[node].succs.length;
  }
  const source = tables[8].sized(edgeCount);
  const nextEdge = tables[9].sized(edgeCount);
  const holds = tables[10].sized(edgeCount);
  for (let node = 0, edge = 0; node < count; node++) {
    for (const succ of blocks[node].succs) {
      const target = nodeOf[succ.index];
      const isBack = target <= node && node < end[target];
      const list = isBack ? backEdges : inEdges;
      source[edge] = node;
      holds[edge] = isBack ? NONE : target;
      nextEdge[edge] = list[target];
      list[target] = edge++;
    }
  }

  for (let header = count - 1; header > TOP; header--) {
    if (backEdges[header] === NONE) continue;
    kind[header] = Kind.Header;
    let pending = 0;
    for (let edge = backEdges[header]; ; edge = inEdges[work[--pending]]) {
      while (edge !== NONE) {
        const next = nextEdge[edge];
        const from = source[edge];
        if (from < header || from >= end[header]) {
          kind[header] = Kind.IrreducibleHeader;
          holds[edge] = header;
          nextEdge[edge] = inEdges[header];
          inEdges[header] = edge;
        } else {
          const member = representative(collapsed, from);
          if (member !== header) {
            collapsed[member] = header;
            level[member] = header;
            work[pending++] = member;
          }
        }
        edge = next;
      }
      if (pending === 0) break;
    }
  }
  for (let edge = 0; edge < edgeCount; edge++) if (holds[edge] !== NONE) waits[holds[edge]]++;
  return { kind, level, firstEdge, holds, waits };
}

function representative(collapsed: Int32Array, start: number): number {
  let node = start;
  while (collapsed[node] !== node) {
    collapsed[node] = collapsed[collapsed[node]];
    node = collapsed[node];
  }
  return node;
}

/** A topological sort of each level. The node that became ready last goes first, which keeps regions together. */
function placeBlocks(body: Body, tree: SpanningTree, nest: Nest): void {
  const { blocks, nodeOf } = tree;
  const { kind, level, firstEdge, holds, waits } = nest;
  const ready = tables[11].filled(blocks.length, NONE);
  const nextReady = tables[12].sized(blocks.length);
  const preheaderOf = tables[13].filled(blocks.length, NONE);
  const order: Block[] = [];
  const returns: Block[] = [];
  body.cycles = listOf();
  let cycle: Cycle | null = null;
  let current = TOP;
  ready[TOP] = TOP;
  nextReady[TOP] = NONE;
  for (;;) {
    const node = ready[current];
    if (node === NONE) {
      if (cycle === null) break;
      cycle.last = order[order.length - 1];
      cycle = cycle.parent;
      current = level[current];
      continue;
    }
    ready[current] = nextReady[node];
    const block = blocks[node];
    if (kind[node] !== Kind.Plain) {
      if (preheaderOf[node] !== NONE) order.push(blocks[preheaderOf[node]]);
      cycle = openCycle(block, cycle, kind[node] === Kind.IrreducibleHeader);
      if (cycle.depth > MAX_NESTING)
        throw body.source.error(block.position, `loops are nested more than ${MAX_NESTING} deep`);
      body.cycles.push(cycle);
      current = node;
    }
    block.cycle = cycle;
    if (block.succs.length === 0 && block.terminator.op === Op.Return) returns.push(block);
    else if (mustWaitForSideEntries(node, tree, nest)) preheaderOf[nodeOf[block.succs[0].index]] = node;
    else order.push(block);
    for (let edge = firstEdge[node] + block.succs.length - 1; edge >= firstEdge[node]; edge--) {
      const held = holds[edge];
      if (held === NONE || --waits[held] > 0) continue;
      nextReady[held] = ready[level[held]];
      ready[level[held]] = held;
    }
  }
  for (const block of returns) order.push(block);
  for (let i = 0; i < order.length; i++) order[i].index = i;
  body.blocks = order;
}

function openCycle(header: Block, parent: Cycle | null, irreducible: boolean): Cycle {
  const cycle = new Cycle(header);
  cycle.parent = parent;
  cycle.depth = parent ? parent.depth + 1 : 1;
  cycle.irreducible = irreducible;
  return cycle;
}

/** True for the preheader of an irreducible cycle, which goes after the blocks that enter it from the side. */
function mustWaitForSideEntries(node: number, { blocks, nodeOf, end, parent }: SpanningTree, nest: Nest): boolean {
  const succs = blocks[node].succs;
  if (succs.length !== 1 || nest.kind[node] !== Kind.Plain) return false;
  const header = nodeOf[succs[0].index];
  if (nest.kind[header] !== Kind.IrreducibleHeader || parent[header] !== node) return false;
  return succs[0].preds.every((pred) => {
    const from = nodeOf[pred.index];
    return from === node || (from >= header && from < end[header]);
  });
}
