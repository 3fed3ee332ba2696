// Errors and remarks, each a button that leads to its line.
import type { Remark } from "../../src/index.ts";
import { button, byId, type Child, element, placeholder } from "../dom.ts";
import type { Problem } from "../protocol.ts";

export type GoTo = (place: Pick<Problem, "line" | "column" | "inLaunch">) => void;

const MAX_REMARKS = 200;

/** Messages put instructions between backticks. */
const withCode = (message: string): Child[] =>
  message.split(/`([^`]*)`/).map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));

export function messageRow(label: string, problem: Problem, goTo: GoTo): HTMLElement {
  const { message, hint, line } = problem;
  const parts = [
    element("span", `tag ${label}`, label),
    element("span", "text", ...withCode(message), hint && element("small", "", hint)),
    element("span", "line", line ? `line ${line}` : ""),
  ];
  return line ? button("row message", () => goTo(problem), ...parts) : element("div", "row message", ...parts);
}

function show(rows: HTMLElement[], count: number, isError: boolean): void {
  byId("messages").replaceChildren(...rows);
  const badge = byId("message-count");
  badge.textContent = String(count);
  badge.hidden = count === 0;
  badge.classList.toggle("error", isError);
}

export const showError = (problem: Problem, goTo: GoTo): void => show([messageRow("error", problem, goTo)], 1, true);

export function showRemarks(remarks: Remark[], goTo: GoTo): void {
  const rows = remarks
    .slice(0, MAX_REMARKS)
    .flatMap((remark) => [
      messageRow(remark.kind, remark, goTo),
      ...remark.notes.map((note) => messageRow("note", note, goTo)),
    ]);
  if (remarks.length > MAX_REMARKS) rows.push(placeholder(`And ${remarks.length - MAX_REMARKS} more.`));
  if (remarks.length === 0) rows.push(placeholder("No errors, waterfall loops, spills or allocas in scratch."));
  show(rows, remarks.length, false);
}
