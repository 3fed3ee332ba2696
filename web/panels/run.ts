// What the launches gave: findings, buffers, printed text and pictures.
import { counted } from "../../src/words.ts";
import { byId, element, placeholder } from "../dom.ts";
import type { LaunchOutcome, Reply, ShownBuffer, ShownPicture } from "../protocol.ts";
import { type GoTo, messageRow } from "./messages.ts";

const ROW_LENGTH = 8;

function bufferTable({ name, type, count, elements, wrong }: ShownBuffer): HTMLElement {
  const table = element("table", "buffer");
  for (let start = 0; start < elements.length; start += ROW_LENGTH) {
    const cells = elements
      .slice(start, start + ROW_LENGTH)
      .map((text, column) => element("td", wrong.includes(start + column) ? "wrong" : "", text));
    table.append(element("tr", "", element("th", "", String(start)), ...cells));
  }
  const extent = `${count} × ${type}${elements.length < count ? `, the first ${elements.length}` : ""}`;
  const title = element("h3", "", element("code", "", name), element("span", "aside", extent));
  return element("section", "", title, element("div", "scrolls", table));
}

function pictureFigure({ name, width, height, rgba }: ShownPicture): HTMLElement {
  const canvas = Object.assign(element("canvas", ""), {
    width,
    height,
    role: "img",
    ariaLabel: `The pixels of ${name}`,
  });
  canvas.getContext("2d")!.putImageData(new ImageData(rgba, width, height), 0, 0);
  const title = element("h3", "", element("code", "", name), element("span", "aside", `${width} × ${height} pixels`));
  return element("section", "", title, canvas);
}

function card(outcome: LaunchOutcome, goTo: GoTo): HTMLElement {
  const { name, passed, instructions, cycles, problems, buffers, pictures, printed } = outcome;
  const verdict = element("span", passed ? "tag passed" : "tag error", passed ? "passed" : "failed");
  const cost = `${instructions.toLocaleString("en")} instructions, ${cycles.toLocaleString("en")} cycles`;
  return element(
    "article",
    "card",
    element("header", "", element("h2", "", verdict, name), element("span", "aside", cost)),
    ...problems.map((problem) => messageRow("error", problem, goTo)),
    ...pictures.map(pictureFigure),
    printed && element("section", "", element("h3", "", "printed"), element("pre", "", printed)),
    ...buffers.map(bufferTable),
  );
}

const MAX_CARDS = 20;

export function showOutcomes({ value: outcomes, problem }: Reply<LaunchOutcome[]>, goTo: GoTo): void {
  if (problem) {
    byId("run").replaceChildren(element("article", "card", messageRow("error", problem, goTo)));
    return;
  }
  const failedFirst = outcomes.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  const cards = failedFirst.slice(0, MAX_CARDS).map((outcome) => card(outcome, goTo));
  if (outcomes.length > MAX_CARDS) cards.push(placeholder(`And ${counted(outcomes.length - MAX_CARDS, "other")}.`));
  byId("run").replaceChildren(...cards);
}

export const showRunNotice = (text: string): void => byId("run").replaceChildren(placeholder(text));
