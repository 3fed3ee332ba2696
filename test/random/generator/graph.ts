import type { Features } from "./features.ts";
import { type Random, times } from "./random.ts";

/** A block to be. Its last successor is always later in the order, and only the first can be earlier. */
export class Node {
  index = -1;
  readonly preds: Node[] = [];
  readonly succs: Node[] = [];
  /** Every work-item comes here equally often, so it may hold a barrier. */
  convergent = false;
  /** The node that opens the innermost waterfall region around it. */
  region: Node | null = null;
  /** It ends by opening a region. */
  opens = false;
  /** It starts by closing the region that this other node opens. */
  closes: Node | null = null;

  get loopsBack(): boolean {
    return this.succs.length > 0 && this.succs[0].index <= this.index;
  }
}

/** Lays out nested ifs, loops and switches, then spoils their structure with extra edges. */
class GraphBuilder {
  readonly nodes: Node[] = [];
  private readonly random: Random;
  private readonly features: Features;
  private loopsLeft: number;
  private readonly openers: Node[] = [];

  constructor(random: Random, features: Features, loops: number) {
    this.random = random;
    this.features = features;
    this.loopsLeft = features.has("loops") ? loops : 0;
  }

  append(...preds: Node[]): Node {
    const node = new Node();
    node.index = this.nodes.push(node) - 1;
    node.region = this.openers.at(-1) ?? null;
    for (const pred of preds) pred.succs.push(node);
    return node;
  }

  takeLoop(): boolean {
    return this.loopsLeft-- > 0;
  }

  /** Continues from `start` with about `size` blocks, and returns the last. */
  sequence(start: Node, size: number): Node {
    const { random, features } = this;
    if (size <= 0) return start;
    const inner = random.between(1, size);
    const arm = (share: number): Node => this.sequence(this.append(start), Math.floor(inner / share) - 1);
    const shape = random.pick(["if", "if", "if-else", "if-else", "loop", "loop", "while", "switch", "waterfall"]);
    let end: Node;
    if ((shape === "loop" || shape === "while") && this.takeLoop()) {
      const header = this.append(start);
      const latch = shape === "loop" ? this.sequence(header, inner - 1) : this.sequence(this.append(header), inner - 2);
      latch.succs.push(header);
      end = shape === "loop" ? this.append(latch) : this.append(latch, header);
    } else if (shape === "switch" && features.has("switches")) {
      const ends = times(random.between(2, 5), () => arm(4));
      end = this.append(...ends);
      // Several cases may share a target, and some go straight to the end.
      start.succs.push(...times(random.below(6), () => random.pick([...start.succs, end])));
    } else if (shape === "waterfall" && features.has("regions") && this.openers.length < 2) {
      const opener = this.append(start);
      opener.opens = true;
      this.openers.push(opener);
      const last = this.append(this.sequence(this.append(opener), inner - 1));
      this.openers.pop();
      end = this.append(last);
      end.closes = opener;
    } else if (!features.has("branches")) end = this.append(start);
    else end = shape === "if-else" ? this.append(arm(2), arm(2)) : this.append(arm(1), start);
    return this.sequence(end, size - inner - 1);
  }

  /** Gives some of the plain jumps from `first` on a second target. */
  addGotos(first: number, mayReturn: boolean): void {
    const { random, features } = this;
    const nodes = this.nodes.slice(first);
    const density = random.pick([0.15, 0.4, 0.9]);
    for (const node of nodes.filter(({ succs }) => succs.length === 1 && random.chance(density))) {
      // A waterfall region has one entry and one exit.
      if (node.opens || node.succs[0].closes) continue;
      if (mayReturn && !node.region && features.has("returns") && random.chance(0.25)) this.append(node);
      else if (features.has("gotos")) {
        const target = random.pick(nodes.slice(1).filter(({ region, closes }) => region === node.region && !closes));
        if (!target) continue;
        if (target.index <= node.index && !this.takeLoop()) continue;
        node.succs.unshift(target);
        if (!features.has("irreducible") && !isReducible(this.nodes)) node.succs.shift();
      }
    }
  }
}

/** For each node, the nodes that dominate it, itself included. */
export function findDominators(nodes: Node[]): Set<Node>[] {
  const dominators = nodes.map((node) => new Set([node]));
  for (const removed of nodes) {
    const reached = new Set(removed === nodes[0] ? [] : [nodes[0]]);
    for (const node of reached) for (const succ of node.succs) if (succ !== removed) reached.add(succ);
    for (const node of nodes) if (!reached.has(node)) dominators[node.index].add(removed);
  }
  return dominators;
}

function isReducible(nodes: Node[]): boolean {
  const dominators = findDominators(nodes);
  return nodes.every((node) => !node.loopsBack || dominators[node.index].has(node.succs[0]));
}

export interface GraphShape {
  blocks: number;
  loops: number;
  /** Sequences in a row, with a convergent node between each two. */
  phases: number;
}

/** The nodes of a function, each after at least one of its preds. */
export function randomGraph(random: Random, features: Features, { blocks, loops, phases }: GraphShape): Node[] {
  const graph = new GraphBuilder(random, features, loops);
  let last = graph.append();
  for (let phase = 1; phase <= phases; phase++) {
    const start = graph.append(last);
    last = graph.sequence(start, Math.ceil(blocks / phases));
    graph.addGotos(start.index, phase === phases);
    if (phase === phases) break;
    last = graph.append(last);
    last.convergent = true;
    if (random.chance(0.3) && graph.takeLoop()) last.succs.push(start);
  }
  for (const node of graph.nodes) for (const succ of node.succs) succ.preds.push(node);
  return graph.nodes;
}
