// Statistics in words, for the command and the playground.
import { counted } from "../words.ts";
import { isBetter, type Measure, type MeasureChange, type StatsComparison } from "./compare-stats.ts";
import type { FunctionStats, Peak } from "./function-stats.ts";
import type { Demands, Limit, Occupancy } from "./occupancy-limits.ts";

const LIMIT_NAMES: Record<Limit, string> = {
  vgprs: "VGPRs",
  sgprs: "SGPRs",
  lds: "LDS",
  workgroup: "the work-group's size",
};

const AMOUNTS: Record<keyof Demands, (amount: number) => string> = {
  vgprs: (amount) => counted(amount, "VGPR"),
  sgprs: (amount) => counted(amount, "SGPR"),
  lds: (amount) => `${counted(amount, "byte")} of LDS`,
};

export function occupancyText({ waves, most, limitedBy, next }: Occupancy): string {
  const count = `${waves} of ${most} waves`;
  if (limitedBy.length === 0) return count;
  const limited = `${count}, limited by ${limitedBy.map((limit) => LIMIT_NAMES[limit]).join(" and ")}`;
  if (next === null) return limited;
  const shed = Object.entries(next.shed).map(([name, amount]) => AMOUNTS[name as keyof Demands](amount));
  return `${limited}; shed ${shed.join(" and ")} for ${next.waves}`;
}

function peakText({ vgprs, offset, instruction, line, source }: Peak): string {
  const place = line > 0 ? `line ${line}` : `+0x${offset.toString(16)}`;
  const origin = source ? ` (${source.file}:${source.line})` : "";
  return `${counted(vgprs, "VGPR")} live at ${place}${origin}: ${instruction}`;
}

/** A label and its text for each fact. */
export function statsRows(stats: FunctionStats): [string, string][] {
  const { vgprs, agprs, sgprs, spilledVgprs, spilledSgprs, scratch, peak } = stats;
  const unknown = "not stated";
  const mix = Object.entries(stats.mix).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  const withAgprs = agprs > 0 ? ` (with ${counted(agprs, "AGPR")})` : "";
  const growth = stats.dynamicStack ? ", and a dynamic stack" : "";
  const spills = `${AMOUNTS.vgprs(spilledVgprs ?? 0)}, ${AMOUNTS.sgprs(spilledSgprs ?? 0)}`;
  const rows: [string, string][] = [
    ["registers", `${AMOUNTS.vgprs(vgprs)}${withAgprs}, ${AMOUNTS.sgprs(sgprs)}`],
    ["spills", spilledVgprs === null ? unknown : spills],
    ["scratch", scratch === null ? unknown : `${counted(scratch, "byte")} a lane${growth}`],
    ["LDS", counted(stats.lds, "byte")],
    ["size", `${counted(stats.size, "byte")}, ${counted(stats.instructions, "instruction")}`],
    ["mix", mix.join(", ")],
  ];
  if (stats.isKernel) rows.push(["occupancy", occupancyText(stats.occupancy)]);
  if (peak !== null) rows.push(["peak", peakText(peak)]);
  return rows;
}

export function printStats(functions: readonly FunctionStats[]): string {
  const print = (stats: FunctionStats): string => {
    const rows = statsRows(stats).map(([label, text]) => `  ${label.padEnd(10)} ${text}\n`);
    return `${stats.name} (${stats.cpu}, wave${stats.waveSize})\n${rows.join("")}`;
  };
  return functions.map(print).join("\n");
}

const MEASURE_NAMES: Partial<Record<Measure, string>> = {
  size: "bytes",
  vgprs: "VGPRs",
  sgprs: "SGPRs",
  spilledVgprs: "spilled VGPRs",
  spilledSgprs: "spilled SGPRs",
  lds: "LDS",
};

const nameOf = ({ measure }: MeasureChange): string => MEASURE_NAMES[measure] ?? measure;

function percentage({ before, after }: MeasureChange): string {
  if (before === after || before === 0) return "";
  return `${after > before ? "+" : ""}${((100 * (after - before)) / before).toFixed(1)}%`;
}

/** The first column is aligned left, and the others right. */
function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map(String));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return cells.map((row) => `  ${row.map(pad).join("  ").trimEnd()}\n`).join("");
}

export function printComparison({ functions, totals, onlyBefore, onlyAfter }: StatsComparison): string {
  const changed = functions.filter(({ changes }) => changes.length > 0);
  const sections = changed.map(({ name, changes }) => {
    const verdict = (change: MeasureChange): string => (isBetter(change) ? "better" : "worse");
    const rows = changes.map((each) => [nameOf(each), each.before, "->", each.after, percentage(each), verdict(each)]);
    return `${name}\n${table(rows)}`;
  });
  if (onlyBefore.length > 0) sections.push(`only in the first: ${onlyBefore.join(", ")}\n`);
  if (onlyAfter.length > 0) sections.push(`only in the second: ${onlyAfter.join(", ")}\n`);
  const sums = totals.map((each) => [nameOf(each), each.before, each.after, percentage(each), each.better, each.worse]);
  const summary = `${counted(functions.length, "function")} in both, ${changed.length} changed\n`;
  const header = ["", "first", "second", "change", "better", "worse"];
  return [...sections, summary + (functions.length > 0 ? table([header, ...sums]) : "")].join("\n");
}
