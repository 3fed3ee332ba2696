import type { Location } from "../error.ts";

const EXCERPT_WIDTH = 160;

/** An input's control characters must not drive the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\t\n]/gu, "?");

function showExcerpt(excerpt: string, column = 0): string[] {
  const start = excerpt.length > EXCERPT_WIDTH ? Math.max(column - EXCERPT_WIDTH / 2, 0) : 0;
  const shown = excerpt.slice(start, start + EXCERPT_WIDTH).trimEnd();
  if (column < 1) return [shown];
  const indent = shown.slice(0, column - 1 - start).replace(/[^\t]/gu, " ");
  return [shown, `${indent}^`];
}

/** "file:line:column: error: message", then the line with a caret, then what to do. */
export function formatError(error: Location & { message: string; hint?: string }): string {
  const place = [error.file ?? "wavec", error.line, error.column].filter((part) => part !== undefined).join(":");
  const lines = [`${place}: error: ${error.message}`];
  if (error.excerpt) lines.push(...showExcerpt(error.excerpt, error.column));
  if (error.hint) lines.push(error.hint.replace(/^/gm, "  "));
  return `${printable(lines.join("\n"))}\n`;
}

export { counted } from "../words.ts";
