// Draws the control-flow graph of one function of the IR.
import { byId, element, placeholder, svg } from "../dom.ts";
import type { Graph, GraphEdge, GraphNode, Point, Reply } from "../protocol.ts";
import type { GoTo } from "./messages.ts";

const pair = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;

/** Rounds each corner of the line. */
function curveThrough(points: Point[]): string {
  const curves = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2];
    const isLast = index === points.length - 3;
    return `Q${pair(point)} ${pair(isLast ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return `M${pair(points[0])} ${curves.join(" ") || `L${pair(points[1])}`}`;
}

function arrowhead(kind: string): SVGElement {
  const shape = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 9, markerHeight: 9, orient: "auto" };
  const attributes = { ...shape, id: `arrow-${kind}`, class: kind, markerUnits: "userSpaceOnUse" };
  return svg("marker", attributes, svg("path", { d: "M0 .5 8 4 0 7.5z" }));
}

function drawEdge({ points, label, divergent }: GraphEdge): SVGElement {
  const kind = divergent ? "parting" : "plain";
  const path = svg("path", { d: curveThrough(points), "marker-end": `url(#arrow-${kind})` });
  return svg("g", { class: `edge ${kind}` }, path, label && svg("text", { x: label.x, y: label.y }, label.text));
}

function drawNode({ x, y, width, height, name, details, line, lastLine, branch }: GraphNode, goTo: GoTo): SVGElement {
  const attributes = {
    class: branch === "divergent" ? "node parting" : "node",
    transform: `translate(${pair({ x: x - width / 2, y: y - height / 2 })})`,
    tabindex: 0,
    role: "button",
    "data-first": line,
    "data-last": lastLine,
  };
  const node = svg(
    "g",
    attributes,
    svg("rect", { width, height, rx: 7 }),
    svg("text", { class: "name", x: 12, y: 21 }, name),
    svg("text", { class: "details", x: 12, y: 38 }, details),
    branch && svg("text", { class: "branch", x: 12, y: 55 }, `${branch} branch`),
  );
  node.addEventListener("click", () => line && goTo({ line }));
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    node.dispatchEvent(new Event("click"));
  });
  return node;
}

export function showGraph({ value: graph, problem }: Reply<Graph>, goTo: GoTo): void {
  if (problem) {
    byId("graph").replaceChildren(placeholder(problem.message));
    return;
  }
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${graph.width} ${graph.height}`, role: "group", "aria-label": "Control-flow graph" },
    svg("defs", {}, arrowhead("plain"), arrowhead("parting")),
    ...graph.edges.map(drawEdge),
    ...graph.nodes.map((node) => drawNode(node, goTo)),
  );
  drawing.style.width = `calc(${graph.width}px * var(--zoom, 1))`;
  byId("graph").replaceChildren(element("div", "drawing", drawing));
}

/** Marks the block that holds a line. */
export function markBlock(line: number): void {
  for (const node of byId("graph").querySelectorAll<SVGElement>(".node"))
    node.classList.toggle("current", Number(node.dataset.first) <= line && line <= Number(node.dataset.last));
}

export function setUpZoom(): void {
  const zoom = byId<HTMLInputElement>("zoom");
  zoom.addEventListener("input", () => byId("graph").style.setProperty("--zoom", String(zoom.valueAsNumber / 100)));
}
