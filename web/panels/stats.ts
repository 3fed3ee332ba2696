// A card of statistics for each function, and the line of them in the footer.
import type { FunctionStats } from "../../src/index.ts";
import { occupancyText, statsRows } from "../../src/report/stats-text.ts";
import { counted } from "../../src/words.ts";
import { button, byId, element, placeholder } from "../dom.ts";
import type { GoTo } from "./messages.ts";

const MAX_CARDS = 200;

function figure(value: number | string, label: string): HTMLElement {
  return element("div", "figure", element("b", "", value.toLocaleString("en")), element("span", "", label));
}

function waveSlots({ occupancy: { waves, most } }: FunctionStats): HTMLElement {
  return element(
    "div",
    "slots",
    ...Array.from({ length: most }, (_, slot) => element("i", slot < waves ? "filled" : "")),
  );
}

function mixBar({ mix }: FunctionStats): HTMLElement {
  const shares = Object.entries(mix).flatMap(([name, count]) => {
    const share = element("i", `mix-${name}`);
    share.title = `${count} ${name}`;
    share.style.flexGrow = String(count);
    return count > 0 ? [share] : [];
  });
  const keys = shares.map(({ className, title }) => element("span", className, title));
  return element("div", "", element("div", "mix", ...shares), element("div", "keys", ...keys));
}

function card(stats: FunctionStats, goTo: GoTo): HTMLElement {
  const { name, cpu, waveSize, vgprs, sgprs, instructions, isKernel, occupancy, peak } = stats;
  const rich: Record<string, (text: string) => (Node | string)[]> = {
    mix: () => [mixBar(stats)],
    occupancy: (text) => [waveSlots(stats), text],
    peak: (text) => [peak?.line ? button("link", () => goTo(peak), text) : text],
  };
  const rows = statsRows(stats)
    .filter(([label]) => label !== "registers" || stats.agprs > 0)
    .flatMap(([label, text]) => [element("dt", "", label), element("dd", "", ...(rich[label]?.(text) ?? [text]))]);
  const figures = [figure(vgprs, "VGPRs"), figure(sgprs, "SGPRs"), figure(instructions, "instructions")];
  if (isKernel) figures.push(figure(`${occupancy.waves} / ${occupancy.most}`, "waves a SIMD"));
  return element(
    "article",
    "card",
    element(
      "header",
      "",
      element("h2", "", element("code", "", name)),
      element("span", "aside", `${cpu}, wave${waveSize}`),
    ),
    element("div", "figures", ...figures),
    element("dl", "", ...rows),
  );
}

export function showStats(functions: FunctionStats[], goTo: GoTo): void {
  const cards = functions.slice(0, MAX_CARDS).map((stats) => card(stats, goTo));
  if (functions.length > MAX_CARDS) cards.push(placeholder(`And ${functions.length - MAX_CARDS} more.`));
  if (functions.length === 0) cards.push(placeholder("No function is defined."));
  byId("stats").replaceChildren(...cards);
}

export function showSummary(stats: FunctionStats | undefined): void {
  const parts = stats && [
    element("code", "", stats.name),
    element("span", "", counted(stats.vgprs, "VGPR")),
    element("span", "", counted(stats.sgprs, "SGPR")),
    element("span", "", counted(stats.size, "byte")),
    element("span", "", stats.isKernel && occupancyText(stats.occupancy)),
  ];
  byId("summary").replaceChildren(...(parts ?? []));
}
