// Lays out the control-flow graph of one function.
import { Graph as DagreGraph, layout } from "@dagrejs/dagre";
import { type BlockUniformity, WavecError } from "../../src/index.ts";
import { counted } from "../../src/words.ts";
import type { Graph, GraphEdge, GraphNode, Point, RequestOf } from "../protocol.ts";
import { analyze } from "./uniformity.ts";

/** Layout takes more than linear time, and nobody could read more. */
const MAX_BLOCKS = 300;
const MAX_EDGES = 600;
const MAX_NAME = 28;
/** In pixels, a little more than the page's fonts need. */
const [NAME_LETTER, DETAIL_LETTER, PADDING] = [7.9, 6.3, 26];

function nodeOf({ name: whole, line, definitions, terminator, successors }: BlockUniformity): GraphNode {
  const name = whole.length > MAX_NAME ? `${whole.slice(0, MAX_NAME - 1)}…` : whole;
  const divergent = definitions.filter((fact) => fact.divergent).length;
  const details = counted(definitions.length + 1, "instruction") + (divergent > 0 ? `, ${divergent} divergent` : "");
  const branch = successors.length < 2 ? null : terminator.divergent ? "divergent" : "uniform";
  const width = PADDING + Math.max(NAME_LETTER * name.length, DETAIL_LETTER * Math.max(details.length, 17));
  return { x: 0, y: 0, width, height: branch ? 66 : 49, name, details, line, lastLine: terminator.line, branch };
}

function edgeText({ terminator, successors }: BlockUniformity, slot: number): string {
  if (/^switch/.test(terminator.text)) return slot === 0 ? "default" : "";
  return successors.length === 2 ? String(slot === 0) : "";
}

/** The library leaves room for an edge from a block to itself, but its points for one make no loop. */
function loopBeside({ x, y, width }: GraphNode, labelX = x + width / 2 + 30): Point[] {
  const [right, reach] = [x + width / 2, 20];
  return [
    { x: right, y: y + reach },
    { x: labelX, y: y + reach },
    { x: labelX, y: y - reach },
    { x: right, y: y - reach },
  ];
}

export function layOutGraph(request: RequestOf<"graph">): Graph {
  const blocks = analyze(request).find(({ name }) => name === request.function)?.blocks;
  if (blocks === undefined) throw new WavecError("No function is defined.");
  const edgeCount = blocks.reduce((count, { successors }) => count + new Set(successors).size, 0);
  if (blocks.length > MAX_BLOCKS || edgeCount > MAX_EDGES) {
    const size = `${blocks.length} blocks and ${edgeCount} edges`;
    throw new WavecError(`This function has ${size}. A graph shows up to ${MAX_BLOCKS} and ${MAX_EDGES}.`);
  }

  const graph = new DagreGraph();
  graph.setGraph({ nodesep: 36, ranksep: 44, marginx: 24, marginy: 24 });
  // The library keeps its nodes in plain objects, so they go by number and not by the user's names.
  const ids = new Map(blocks.map(({ name }, index) => [name, String(index)]));
  const nodes = blocks.map(nodeOf);
  for (const [index, node] of nodes.entries()) graph.setNode(String(index), node);
  for (const [index, block] of blocks.entries()) {
    const divergent = nodes[index].branch === "divergent";
    for (const [slot, successor] of block.successors.entries()) {
      const text = edgeText(block, slot);
      const size = text === "" ? {} : { width: DETAIL_LETTER * text.length, height: 12, labelpos: "c" };
      graph.setEdge(String(index), ids.get(successor)!, { ...size, text, divergent });
    }
  }
  layout(graph);

  const edges = graph.edges().map((edge): GraphEdge => {
    const { points, text, x, y, divergent } = graph.edge(edge);
    const label = text === "" ? null : { text, x, y };
    return { points: edge.v === edge.w ? loopBeside(nodes[Number(edge.v)], x) : points, label, divergent };
  });
  const { width, height } = graph.graph();
  return { width, height, nodes, edges };
}
