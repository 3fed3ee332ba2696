import type { Block, Body, Cycle } from "../ir/body.ts";
import { appended } from "../lists.ts";

/** An edge of the function, as seen on one level. */
export class Arc {
  /** Null if the edge leaves the cycle that this level is. */
  readonly to: LevelNode | null;
  readonly target: Block;
  /** For an arc that leaves its level: the same edge on the level above. */
  above: Arc | null = null;
  /** For an arc of a cycle: lanes may take it while others stay in the cycle. */
  leavesEarly = false;
  /** In a shortcut: how many edges it stands for. */
  count = 1;

  constructor(to: LevelNode | null, target: Block) {
    this.to = to;
    this.target = target;
  }
}

export enum NodeKind {
  Block,
  /** A whole cycle, seen from the level around it. */
  Cycle,
  /** Where the lanes that took a back edge wait for the next trip. */
  Repeat,
}

export class LevelNode {
  readonly kind: NodeKind;
  /** Arcs lead to higher ranks. */
  readonly rank: number;
  /** The block, or the cycle's header. */
  readonly block: Block;
  /** The cycle that is its level, or null outside all cycles. */
  readonly level: LevelNode | null;
  arcs: Arc[] = [];
  arcsIn = 0;
  /** The arcs that leave the nodes which only this one leads to. Following them skips those nodes. */
  shortcut: Arc[];
  /** The nodes that the shortcut skips, each of which stands for those that it skips. */
  skipped: LevelNode[] | null = null;
  /** It leads to too many nodes for a shortcut, so none skips it. */
  fansOut = false;
  /** Of a cycle. */
  repeat: LevelNode | null = null;

  // The state of a search for joins.
  label = 0;
  /** For an irreducible cycle: the entries that labels have reached. */
  arrivals: { target: Block; label: number }[] | null = null;
  /** Its edges out of the level are known to leave early. */
  isPartial = false;
  /** For a cycle: a branch that gave it early exits which have not been followed yet. */
  staleBy: Block | null = null;
  /** While a shortcut is made: its arc to this node. */
  pendingArc: Arc | null = null;

  constructor(kind: NodeKind, rank: number, block: Block, level: LevelNode | null) {
    this.kind = kind;
    this.rank = rank;
    this.block = block;
    this.level = level;
    this.shortcut = this.arcs;
  }

  get isIrreducible(): boolean {
    return this.kind === NodeKind.Cycle && this.cycle.irreducible;
  }

  /** The cycle that a `Cycle` or `Repeat` node belongs to. */
  get cycle(): Cycle {
    return this.block.cycle!;
  }
}

const MAX_SHORTCUT = 8;

/**
 * A body as a set of acyclic graphs: one for each cycle's trip and one for the whole. On each of these levels a cycle
 * within it is a single node, whose arcs are the edges that leave it.
 */
export class LevelGraph {
  /** By block index. */
  readonly blockNodes: LevelNode[] = [];

  constructor(body: Body) {
    const nodes: LevelNode[] = [];
    const add = (kind: NodeKind, block: Block, level: LevelNode | null): LevelNode => {
      nodes.push(new LevelNode(kind, nodes.length, block, level));
      return nodes[nodes.length - 1];
    };
    let level: LevelNode | null = null;
    for (const block of body.blocks) {
      if (block.cycle?.header === block) level = add(NodeKind.Cycle, block, level);
      this.blockNodes.push(add(NodeKind.Block, block, level));
      for (; level?.cycle.last === block; level = level.level) level.repeat = add(NodeKind.Repeat, level.block, level);
    }
    for (const block of body.blocks) {
      const succs = block.succs;
      if (succs.length > 2) for (const succ of new Set(succs)) this.addEdge(block, succ);
      else for (let i = 0; i < succs.length; i++) if (i === 0 || succs[1] !== succs[0]) this.addEdge(block, succs[i]);
    }
    for (let rank = nodes.length - 1; rank > 0; rank--) findShortcut(nodes[rank]);
  }

  /** The node on a level that is, or holds, a block. */
  nodeOn(level: LevelNode | null, block: Block): LevelNode {
    let node = this.blockNodes[block.index];
    while (node.level !== level) node = node.level!;
    return node;
  }

  private addEdge(from: Block, target: Block): void {
    let node = this.blockNodes[from.index];
    let below: Arc | null = null;
    for (;;) {
      const level = node.level;
      const stays = level === null || level.cycle.contains(target);
      const to = !stays ? null : level?.block === target ? level.repeat : this.nodeOn(level, target);
      const arc = new Arc(to, target);
      node.arcs = appended(node.arcs, arc);
      node.shortcut = node.arcs;
      if (below) below.above = arc;
      if (to) {
        to.arcsIn++;
        if (to.isIrreducible) this.countSideEntry(to, target);
        return;
      }
      below = arc;
      node = level!;
    }
  }

  /** Lanes can arrive at these nodes from outside their level, so no shortcut may skip them. */
  private countSideEntry(cycle: LevelNode, target: Block): void {
    for (let node = this.blockNodes[target.index]; node !== cycle; node = node.level!) node.arcsIn++;
  }
}

/** Absorbs each node whose arcs all come from this one or from what it has absorbed. Later nodes must have theirs. */
function findShortcut(node: LevelNode): void {
  const arcs = node.arcs;
  if (arcs.length === 0 || (arcs.length === 1 && (arcs[0].to === null || arcs[0].to.arcsIn > 1))) return;
  let reached: Arc[] = [];
  let skipped: LevelNode[] = [];
  let left = 0;
  for (let next = 0, more = arcs; ; more = skipped[next++].shortcut) {
    for (const { to, target, count } of more) {
      if (to === null) continue;
      // Which entry of an irreducible cycle an arc takes matters, so those are never merged.
      let arc = to.isIrreducible ? null : to.pendingArc;
      if (arc === null) {
        arc = new Arc(to, target);
        arc.count = 0;
        to.pendingArc = arc;
        reached = appended(reached, arc);
        left++;
      }
      arc.count += count;
      if (arc.count === to.arcsIn && to.kind !== NodeKind.Repeat && !to.fansOut) {
        arc.count = 0;
        skipped = appended(skipped, to);
        left--;
      }
    }
    if (next === skipped.length) break;
  }
  for (const arc of reached) arc.to!.pendingArc = null;
  node.fansOut = left > MAX_SHORTCUT;
  if (node.fansOut) return;
  node.shortcut = reached.filter((arc) => arc.count > 0);
  node.skipped = skipped;
}
