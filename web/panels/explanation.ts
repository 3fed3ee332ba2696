// The chain from a source of divergence to the value under the cursor.
import type { ChainStep, Explanation } from "../../src/index.ts";
import { button, byId, element, placeholder } from "../dom.ts";
import type { GoTo } from "./messages.ts";

/** Of a longer chain only the two ends show. */
const STEPS_AT_EACH_END = 100;

function stepRow({ kind, why, text, line }: ChainStep, goTo: GoTo): HTMLElement {
  const parts = [
    Object.assign(element("code", "", text), { title: text }),
    element("span", "why", why),
    element("span", "line", line ? `line ${line}` : ""),
  ];
  return element(
    "li",
    kind,
    button("row step", () => line && goTo({ line }), ...parts),
  );
}

function describe({ text, divergent, chain }: Explanation, goTo: GoTo): HTMLElement[] {
  const verdict = divergent ? "divergent" : "uniform";
  const heading = element("h2", "verdict", element("span", `tag ${verdict}`, verdict), element("code", "", text));
  if (!divergent) return [heading, element("p", "aside", "All the lanes that run this together agree on it.")];
  const hidden = chain.length - 2 * STEPS_AT_EACH_END;
  const rows = (steps: ChainStep[]): HTMLElement[] => steps.map((step) => stepRow(step, goTo));
  const list = element("ol", "chain", ...rows(hidden > 0 ? chain.slice(0, STEPS_AT_EACH_END) : chain));
  if (hidden > 0) list.append(element("li", "aside", `${hidden} more steps`), ...rows(chain.slice(-STEPS_AT_EACH_END)));
  return [heading, list];
}

export function showExplanations(explanations: Explanation[], goTo: GoTo): void {
  const parts = explanations.flatMap((explanation) => describe(explanation, goTo));
  if (parts.length === 0) parts.push(placeholder("Click a shaded value to see why it differs between lanes."));
  byId("explanation").replaceChildren(...parts);
}
