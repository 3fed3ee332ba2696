import type { Location } from "../error.ts";

const EXCERPT_WIDTH = 160;

/** An input's control characters must not drive the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\t\n]/gu, "?");

const COLOURS = { bold: "1", red: "1;31", green: "1;32", cyan: "36" };

export const paint = (text: string, colour: keyof typeof COLOURS, isColoured: boolean): string =>
  isColoured ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;

function showExcerpt(excerpt: string, column: number, isColoured: boolean): string[] {
  const start = excerpt.length > EXCERPT_WIDTH ? Math.max(column - EXCERPT_WIDTH / 2, 0) : 0;
  const shown = printable(excerpt.slice(start, start + EXCERPT_WIDTH).trimEnd());
  if (column < 1) return [shown];
  const indent = shown.slice(0, column - 1 - start).replace(/[^\t]/gu, " ");
  return [shown, indent + paint("^", "green", isColoured)];
}

/** "file:line:column: error: message", then the line with a caret, then what to do. */
export function formatError(
  error: Location & { message: string; hint?: string },
  isColoured = false,
  label = "error",
): string {
  const heading = paint(`${label}:`, label === "error" ? "red" : "cyan", isColoured);
  const show = (text: string, colour: keyof typeof COLOURS): string => paint(printable(text), colour, isColoured);
  const place = [error.file ?? "wavec", error.line, error.column].filter((part) => part !== undefined).join(":");
  const lines = [`${show(`${place}:`, "bold")} ${heading} ${show(error.message, "bold")}`];
  if (error.excerpt) lines.push(...showExcerpt(error.excerpt, error.column ?? 0, isColoured));
  if (error.hint) lines.push(show(error.hint.replace(/^/gm, "  "), "cyan"));
  return `${lines.join("\n")}\n`;
}
