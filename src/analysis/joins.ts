import type { Block, Body, Cycle } from "../ir/body.ts";
import { type Arc, LevelGraph, type LevelNode } from "./level-graph.ts";

/** Hears what follows from a divergent branch. It may hear the same thing again. */
export interface JoinListener {
  /** Lanes can come to a block together by different edges. */
  onJoin(block: Block, branch: Block): void;
  /** Lanes can leave a cycle early, by an edge that leaves no cycle around it if `isOutermost`. */
  onDivergentExit(cycle: Cycle, isOutermost: boolean): void;
}

const UNLABELLED = 0;

/**
 * Most graphs take a few steps per block. A few, such as thousands of branches into one chain of blocks, would take
 * quadratic time; past this many steps every join and every cycle's exit is taken to be divergent.
 */
export const stepLimit = (body: Body): number => 1_000_000 + 32 * body.blocks.length;

/** How many times edges leave or enter a cycle, which is what a `LevelGraph` costs to make. */
function countCrossings(body: Body): number {
  let crossings = 0;
  for (const block of body.blocks) {
    for (const succ of block.succs) {
      let from = block.cycle;
      let to = succ.cycle;
      for (; from !== to && crossings <= stepLimit(body); crossings++) {
        if ((from?.depth ?? 0) > (to?.depth ?? 0)) from = from!.parent;
        else to = to!.parent;
      }
    }
  }
  return crossings;
}

/**
 * Finds where lanes that a branch has parted meet again. Each way out of the branch gets a label, and labels flow
 * through the branch's level in order. A node that two labels reach is a join and starts a label of its own. The
 * search ends when one node is left: all the lanes still on the level pass through it. Those that left the level
 * before that left their cycle early, which makes the cycle a divergent branch on the level above.
 */
export class JoinFinder {
  private readonly body: Body;
  /** Null once the steps have run out. */
  private graph: LevelGraph | null;
  private stepsLeft: number;
  private readonly listener: JoinListener;
  /** The labelled nodes, as a heap by rank. */
  private readonly frontier: LevelNode[] = [];
  private readonly staleCycles: LevelNode[] = [];
  /** Irreducible cycles that lanes enter at different blocks. */
  private readonly splitCycles: LevelNode[] = [];
  private labels = UNLABELLED;
  /** The branch that the current search goes back to. */
  private origin: Block;

  constructor(body: Body, listener: JoinListener) {
    this.body = body;
    this.stepsLeft = stepLimit(body) - countCrossings(body);
    this.graph = this.stepsLeft > 0 ? new LevelGraph(body) : null;
    this.listener = listener;
    this.origin = body.blocks[0];
    if (!this.graph) this.giveUp();
  }

  followBranch(block: Block): void {
    if (!this.graph) return;
    const node = this.graph.blockNodes[block.index];
    this.origin = block;
    for (const arc of node.arcs) this.send(node, arc, ++this.labels);
    this.search();
  }

  /** Follows the early exits of one cycle that has new ones. Returns false if there is none. */
  followExits(): boolean {
    const node = this.staleCycles.pop();
    if (!node || !this.graph) return false;
    this.origin = node.staleBy!;
    node.staleBy = null;
    // The lanes that are last in the cycle take one of its other exits together. That only parts them from others on
    // this level if an early exit stays on it.
    const last = ++this.labels;
    const othersStay = node.arcs.some((arc) => arc.leavesEarly && arc.to !== null);
    for (const arc of node.arcs) {
      if (arc.leavesEarly) this.send(node, arc, ++this.labels);
      else if (othersStay) this.send(node, arc, last);
    }
    this.search();
    return true;
  }

  private send(from: LevelNode, arc: Arc, label: number): void {
    if (arc.to) this.arrive(arc.to, arc.target, label);
    else this.leaveEarly(from.level!, arc.above!);
  }

  private arrive(node: LevelNode, target: Block, label: number): void {
    this.stepsLeft--;
    if (node.label === UNLABELLED) {
      node.label = label;
      push(this.frontier, node);
      if (node.isIrreducible) node.arrivals = [{ target, label }];
      return;
    }
    const isJoin = node.label !== label;
    if (isJoin) node.label = ++this.labels;
    if (node.isIrreducible) node.arrivals!.push({ target, label });
    else if (isJoin) this.listener.onJoin(target, this.origin);
  }

  private search(): void {
    this.flow();
    for (let cycle = this.splitCycles.pop(); cycle; cycle = this.splitCycles.pop()) {
      for (const { target, label } of cycle.arrivals!) this.arrive(this.graph!.nodeOn(cycle, target), target, label);
      this.flow();
    }
    if (this.stepsLeft < 0) this.giveUp();
  }

  private giveUp(): void {
    this.graph = null;
    for (const block of this.body.blocks) if (block.preds.length > 1) this.listener.onJoin(block, this.origin);
    for (const cycle of this.body.cycles) this.listener.onDivergentExit(cycle, true);
  }

  private flow(): void {
    const frontier = this.frontier;
    while (frontier.length > 0) {
      const node = pop(frontier);
      const label = node.label;
      node.label = UNLABELLED;
      if (node.arrivals && node.arrivals[0].label !== label) this.splitCycles.push(node);
      if (frontier.length === 0) return;
      if (node.level && !node.isPartial) this.markPartial(node, node.level);
      for (const arc of node.shortcut) if (arc.to) this.arrive(arc.to, arc.target, label);
    }
  }

  /** Only some of a trip's lanes run this node and those that it skips, so their exits are early. */
  private markPartial(first: LevelNode, level: LevelNode): void {
    const work = [first];
    for (let node = work.pop(); node; node = work.pop()) {
      if (node.isPartial) continue;
      node.isPartial = true;
      for (const arc of node.arcs) if (arc.to === null) this.leaveEarly(level, arc.above!);
      if (node.skipped) for (const skipped of node.skipped) work.push(skipped);
    }
  }

  private leaveEarly(cycle: LevelNode, exit: Arc): void {
    if (exit.leavesEarly) return;
    exit.leavesEarly = true;
    if (!cycle.staleBy) this.staleCycles.push(cycle);
    cycle.staleBy = this.origin;
    this.listener.onDivergentExit(cycle.cycle, exit.to !== null);
  }
}

function push(heap: LevelNode[], node: LevelNode): void {
  let at = heap.length;
  for (; at > 0 && heap[(at - 1) >> 1].rank > node.rank; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = node;
}

function pop(heap: LevelNode[]): LevelNode {
  const first = heap[0];
  const moved = heap.pop()!;
  if (heap.length === 0) return first;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1].rank < heap[child].rank) child++;
    if (heap[child].rank > moved.rank) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = moved;
  return first;
}
